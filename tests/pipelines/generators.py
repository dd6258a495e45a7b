"""rngsrc and uniformtest."""

import math
import os
import re
import statistics
import subprocess
import warnings

import h5py
import numpy as np
from harness import attribute, command, environment, main, on_both_devices, on_gpu, read, refused, run
from recurrences import lagged, lcg, philox, take, tausworthe
from scipy import stats

PSEUDO = ["philox", "lcg", "lfg", "taus", "hybrid"]
ALL = [*PSEUDO, "halton", "sobol", "halton scramble=true", "sobol scramble=true"]
TESTS = ["chi_squared_p", "ks_p", "serial_p", "correlation_p"]


def draw(settings):
    run(f"rngsrc {settings} ! h5sink location=out.h5")
    return read("table/u")


def words(settings):
    return draw(f"type=u32 {settings}").ravel().tolist()


@on_both_devices
def test_known_answers():
    assert words("samples=4") == [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]
    assert words(f"seed={2**40 + 5} start={4 * (2**33 + 7)} samples=4") == philox(2**40 + 5, 2**33 + 7)
    assert words("generator=lcg samples=4") == [0x3C6EF35F, 0x47502932, 0xD1CCF6E9, 0xAAF95334]
    assert words("generator=lcg state=77 samples=3000") == take(3000, lcg(77))
    assert words("generator=taus state=2,8 samples=3000") == take(3000, tausworthe(0, 2), tausworthe(1, 8))
    state = 858228033, 728354164, 2782359688
    hybrid = words(f"generator=hybrid state={state[0]},{state[1]},{state[2]},0 samples=3000")
    assert hybrid == take(3000, *(tausworthe(*pair) for pair in enumerate(state)), lcg(0))
    assert take(3, iter(hybrid), lcg(0)) == [802792108, 4084684829, 2342628799]
    for lag in 2, 22, 127:
        found = words(f"generator=lfg lag={lag} state=9 samples=1024")
        assert found[:512] == take(512, lagged(9, lag)) and not set(found[:512]) & set(found[512:])
        assert all(found[i] == (next(lcg(found[i - 1])) + found[i - lag]) % 2**32 for i in range(512 + lag, 1024))


@on_both_devices
def test_far_starts_come_round_to_the_state():
    assert words(f"generator=lcg state=123 start={2**32 - 1} samples=1") == [123]
    period = (2**31 - 1) * (2**29 - 1)
    first, second = next(tausworthe(0, 99)), next(tausworthe(1, 999))
    assert words(f"generator=taus state={first},{second} start={period - 1} samples=1") == [first ^ second]


@on_both_devices
def test_quasi_random_points_are_scipys():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for dims, start, count in (1, 0, 5000), (1111, 0, 300), (7, 70001, 999):
            expected = stats.qmc.Sobol(dims, scramble=False).random(start + count)[start:]
            assert (draw(f"generator=sobol dims={dims} start={start} samples={count}") == expected).all()
            expected = stats.qmc.Halton(dims, scramble=False).random(start + count)[start:]
            assert np.allclose(draw(f"generator=halton dims={dims} start={start} samples={count}"), expected, 0, 1e-15)
        # Point 2^(k+1) − 1 is direction number k alone, and the last of those come from the recurrence.
        directions = stats.qmc.Sobol(1111, scramble=False, bits=32)._sv
        for k in 13, 20, 31:
            assert words(f"generator=sobol dims=1111 start={2 ** (k + 1) - 1} samples=1") == directions[:, k].tolist()
    assert draw("generator=halton base=5 dims=2 start=25 samples=1").tolist() == [[1 / 125, 31 / 49]]
    assert draw(f"generator=halton base=3 start={3**24} samples=1") == 1 / 3**25


@on_both_devices
def test_each_scramble_keeps_the_strata():
    for generator, strata in ("sobol", [256, 256]), ("halton", [256, 243]), ("halton base=6", [216, 343]):
        points = draw(f"generator={generator} scramble=true dims=2 samples={32 * 343}").reshape(-1, 32, 2)
        for dim, count in enumerate(strata):
            assert (np.arange(count) == np.sort((points[:count, :, dim] * count).astype(int), axis=0).T).all()
        assert len(np.unique(points[0])) == 64
    for generator in "sobol", "halton":
        first = draw(f"generator={generator} scramble=true dims=300 samples=32")
        assert stats.kstest(first.ravel(), "uniform").pvalue > 0.001
    net = (draw("generator=sobol scramble=true scrambles=1 dims=2 samples=256") * 16).astype(int)
    assert len(np.unique(net, axis=0)) == 256


@on_both_devices
def test_values_follow_from_words():
    for generator in "lcg", "hybrid", "sobol scramble=true":
        raw = np.array(words(f"generator={generator} samples=999"))
        assert (draw(f"generator={generator} samples=999").ravel() == (raw + 0.5) / 2**32).all()
        assert (draw(f"generator={generator} samples=999 type=f32").ravel() == (raw // 512 + 0.5) / 2**23).all()
    low, high = np.reshape(words("samples=1998"), (-1, 2)).T
    assert (draw("samples=999").ravel() == (high * 2**20 + low // 2**12 + 0.5) / 2**52).all()
    for word in 0, 0xFFFFFF80, 0xFFFFFFFF:
        state = (word - 1013904223) * pow(1664525, -1, 2**32) % 2**32
        assert all(0 < draw(f"generator=lcg state={state} samples=1 type={kind}") < 1 for kind in ("f32", "f64"))


@on_both_devices
def test_normal_values():
    for settings in "samples=50001", "generator=halton start=1 samples=99", f"generator=halton start={2**38} samples=3":
        expected = [statistics.NormalDist().inv_cdf(u) for u in draw(settings).ravel()]
        assert np.allclose(draw(f"{settings} distribution=normal").ravel(), expected, 1e-14, 1e-15)
    expected = stats.norm.ppf((np.array(words("samples=999")) + 0.5) / 2**32)
    assert np.allclose(draw("samples=999 distribution=normal type=f32").ravel(), expected, 1e-7, 0)


@on_both_devices
def test_batches_threads_and_starts_change_no_bit():
    for number, generator in enumerate(ALL):
        settings = f"generator={generator} seed=3 dims={1 + number % 3 * 2} type={['f64', 'f32', 'u32'][number // 3]}"
        whole = draw(f"{settings} samples=40961 threads=1")
        assert (draw(f"{settings} samples=40961 batch=777 threads=2") == whole).all(), settings
        assert (draw(f"{settings} start=12345 samples=9001") == whole[12345:21346]).all(), settings


@on_gpu
def test_the_device_changes_no_bit():
    for generator in ALL:
        for kind, dims, start in ("f64", 1, 0), ("f32", 1, 0), ("u32", 6, 2**29 + 1):
            settings = f"generator={generator} type={kind} dims={dims} start={start} samples=40961"
            assert (draw(settings) == draw(f"{settings} device=cpu")).all(), settings


def test_the_instruction_set_changes_no_bit():
    for generator in "philox", "philox type=f32", "sobol scramble=true", "halton", "halton scramble=true":
        results = []
        for isa in "baseline", "avx2", "":
            os.environ["GST_MC_ISA"] = isa
            results.append(draw(f"generator={generator} dims=3 start=5 samples=999"))
        assert (results[0] == results[1]).all() and (results[0] == results[2]).all()


def test_seeds_give_unrelated_streams():
    for generator in *PSEUDO, "sobol scramble=true":
        assert not set(words(f"generator={generator} seed=1 samples=999")) & set(
            words(f"generator={generator} seed=2 samples=999")
        )


def test_a_pipe_gets_all_that_it_reads():
    line = ["gst-launch-1.0", "-q", "rngsrc", "type=u32", "!", "fdsink"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, env=environment()) as process:
        piped = np.frombuffer(process.stdout.read(4 * 3000000), np.uint32)
        process.kill()
    assert (piped == draw("type=u32 samples=3e6").ravel()).all()
    with open("words", "wb") as file:
        subprocess.run(line, stdout=file, env=environment(), check=True)
    assert os.path.getsize("words") == 4000000


@on_both_devices
def test_floats_are_summed_in_double():
    run(f"rngsrc generator=sobol type=f32 samples={2**26} ! histreduce ! histsink location=out.h5")
    assert abs(read("histogram/value")[0] - (0.5 - 2**-24)) < 1e-12


def judge(values):
    """Sends values of our own through uniformtest."""
    draw(f"samples={len(values)}")
    with h5py.File("out.h5", "r+") as file:
        file["table/u"][:, 0] = values
    run("h5src location=out.h5 ! uniformtest ! histsink location=judged.h5")
    return {test: attribute(test, "judged.h5") for test in TESTS}


@on_both_devices
def test_statistics_are_scipys():
    for settings, bins in (
        ("samples=100001 dims=3 batch=7777", 100),
        ("samples=3000 type=f32", 7),
        ("samples=1e6 type=u32", 70000),
    ):
        values = draw(settings).ravel()
        values = (values + 0.5) / 2**32 if values.dtype == np.uint32 else values.astype(float)
        run(f"rngsrc {settings} ! uniformtest num-bins={bins} ! histsink location=out.h5")
        counts = np.bincount((values * bins).astype(int), minlength=bins)
        assert (read("histogram/count") == counts).all() and np.allclose(read("histogram/value"), counts / len(values))
        assert np.allclose([attribute("chi_squared"), attribute("chi_squared_p")], stats.chisquare(counts), 1e-3)
        ks = stats.kstest(values, "uniform")
        assert 0 <= ks.statistic - attribute("ks") <= 2**-14 and abs(ks.pvalue - attribute("ks_p")) < 0.03
        cells = (values * 16).astype(int)
        good = (
            stats.chisquare(np.bincount(cells[:-1] * 16 + cells[1:]))[0] - stats.chisquare(np.bincount(cells[:-1]))[0]
        )
        assert np.allclose([attribute("serial"), attribute("serial_p")], [good, stats.chi2.sf(good, 240)], 1e-9)
        assert abs(attribute("correlation") - np.corrcoef(values[:-1], values[1:])[0, 1]) < 0.3 / math.sqrt(len(values))


def test_sparse_bins_give_no_p_value():
    run("rngsrc samples=100 ! uniformtest num-bins=1e5 ! histsink location=out.h5")
    assert math.isnan(attribute("chi_squared_p")) and attribute("ks_p") > 0.001


def test_philox_has_uniform_p_values():
    chains = [f"rngsrc seed={seed} samples=2e4 ! uniformtest ! histsink location={seed}.h5" for seed in range(200)]
    for first in range(0, 200, 25):
        run(" ".join(chains[first : first + 25]))
    for test in TESTS:
        assert stats.kstest([attribute(test, f"{seed}.h5") for seed in range(200)], "uniform").pvalue > 0.005, test


@on_both_devices
def test_slight_faults_are_rejected():
    random = np.random.default_rng(1)
    fair = random.random(1000000)
    assert min(judge(fair).values()) > 0.001
    biased = judge(fair**1.015)
    assert biased["chi_squared_p"] < 1e-6 and biased["ks_p"] < 1e-6
    normal = random.normal(size=1000001)
    correlated = judge(stats.norm.cdf((normal[1:] + 0.02 * normal[:-1]) / math.hypot(1, 0.02)))
    assert correlated["serial_p"] < 1e-6 and correlated["correlation_p"] < 1e-6 and correlated["ks_p"] > 0.001
    with h5py.File("out.h5", "r+") as file:
        file["table/u"][5:7, 0] = 1, np.nan
    refused("h5src location=out.h5 ! uniformtest ! histsink location=bad.h5", "2 values are not from 0")


def test_results_are_posted():
    line = "gst-launch-1.0 -m rngsrc generator=hybrid ! uniformtest ! histsink location=out.h5"
    message = re.findall(r"mc-uniformity.*", command(line.split()).stdout)[-1]
    assert all(float(re.search(rf" {test}=\(double\)([^,;]+)", message)[1]) == attribute(test) for test in TESTS)


def test_bad_settings():
    causes = {
        "generator=lcg samples=5e9": "period of generator=lcg",
        "generator=lcg dims=3 samples=2e9": "1431655765 points",
        f"generator=sobol start={2**32 - 2} samples=4": "4294967296 points",
        "generator=sobol dims=2000": "at most 1111",
        "generator=taus state=1,8": "word 1 must be from 2",
        "generator=hybrid state=5": "has 4 words",
        "generator=sobol distribution=normal": "start=1",
        "type=u32 distribution=normal": "type=f64",
        "scramble=true": "only for halton and sobol",
        "generator=sobol scramble=true scrambles=12": "power of two",
        "lag=5": "only for generator=lfg",
        "generator=halton base=1": "base=1",
    }
    for settings, cause in causes.items():
        refused(f"rngsrc {settings} ! fakesink", cause)
    refused("rngsrc distribution=normal ! uniformtest ! fakesink", "uniform values")
    refused("unitarysrc ! modesampler ! uniformtest ! fakesink", "put rngsrc before it")


main(globals())
