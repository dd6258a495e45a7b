"""Given patterns and their probabilities, and tables that are read back."""

import functools
import math
from pathlib import Path

import h5py
import numpy as np
from harness import attribute, data_file, main, on_both_devices, read, refused, run
from optics import brute_force, haar, histogram, noisy, permanent

SCORE = "bosonprob ! h5sink location=out.h5"


def probability(source, settings):
    run(f"unitarysrc {source} ! patternsrc {settings} ! {SCORE}")
    return read("table/probability")[0]


@on_both_devices
def test_published():
    source = f"location={data_file('matrices/boson_sampling_example_U4.npy')}"
    assert abs(probability(source, "input=1,1,0,1 output=1,1,0,1") - 0.174689160486) < 1e-12
    assert abs(probability(source, "input=1,1,0,1 output=|2,0,0,1>") - 0.106441927246) < 1e-12


@on_both_devices
def test_crowded_splitter():
    assert abs(probability("kind=fourier modes=2", "input=20,20 output=20,20") - 0.031045401134178974) < 1e-14
    assert abs(read("table/log_ratio")[0] - math.log(0.031045401134178974 * 2**40 / math.comb(40, 20))) < 1e-11
    assert probability("kind=fourier modes=2", "input=20,20 output=19,21") == 0


@on_both_devices
def test_every_pattern():
    unitary = haar(5)
    np.save("u.npy", unitary)
    ideal = functools.cache(lambda entering: brute_force(unitary, entering))
    for entering, visibility in (
        ((0, 2, 3, 4), 1),
        ((0, 2, 3, 4), 0.6),
        ((1,), 0.6),
        ((1, 1, 1, 4), 1),
        ((1, 1, 1, 4), 0),
    ):
        patterns = list(ideal(entering))
        np.save("seen.npy", np.array(patterns)[:, ::-1])
        run(
            f"unitarysrc location=u.npy ! patternsrc input={','.join(map(str, np.bincount(entering, minlength=5)))} "
            f"location=seen.npy layout=modes batch=9 ! bosonprob indistinguishability={visibility} "
            "! h5sink location=out.h5"
        )
        expected, apart = (
            np.array([noisy(ideal, entering, 1, v)[pattern] for pattern in patterns]) for v in (visibility, 0)
        )
        assert np.allclose(read("table/probability"), expected, 1e-10, 0)
        assert np.allclose(read("table/log_ratio"), np.log(expected / apart), 0, 1e-10)


@on_both_devices
def test_forbidden_patterns():
    Path("seen.csv").write_text("a,b,count\n2,0,40\n1,1,7\n0,2,50\n")
    run(f"unitarysrc kind=fourier modes=2 ! patternsrc location=seen.csv ! {SCORE}")
    assert read("table/log_ratio")[1] == -math.inf and read("table/count").tolist() == [40, 7, 50]
    assert (attribute("allowed"), attribute("forbidden")) == (90, 7)
    assert math.isclose(attribute("log_ratio_sum"), 90 * math.log(2))

    # In a shallow mesh most patterns have no path, though no row or column of their matrix need be empty.
    source = "unitarysrc kind=mesh modes=10 depth=3"
    run(f"{source} ! fockenum p=9 ! histsink location=exact.h5")
    np.save("seen.npy", read("histogram/occupation", "exact.h5"))
    exact = read("histogram/value", "exact.h5")
    run(f"{source} ! patternsrc location=seen.npy ! {SCORE}")
    assert np.allclose(read("table/probability"), exact, 1e-6, 1e-20)
    assert 0 < attribute("forbidden") == (exact == 0).sum()


@on_both_devices
def test_unlikely_patterns_of_a_weak_coupler():
    energies, states = np.linalg.eigh(np.eye(20, k=1) + np.eye(20, k=-1))
    np.save("u.npy", states * np.exp(1j * energies) @ states.T)
    patterns = np.sort([np.random.default_rng(seed).permutation(20)[:10] for seed in range(30)])
    np.save("seen.npy", patterns)
    run(f"unitarysrc location=u.npy ! patternsrc location=seen.npy layout=modes ! {SCORE}")
    blocks = read("inputs/unitary")[patterns, :10]
    exact = [math.log(abs(permanent(block)) ** 2 / permanent(abs(block) ** 2).real) for block in blocks]
    assert np.allclose(read("table/log_ratio"), exact, 0, 1e-8)


@on_both_devices
def test_evidence_tells_bosons_apart():
    for visibility, sign in (1, 1), (0, -1):
        run(f"unitarysrc ! bosonsampler samples=500 indistinguishability={visibility} ! h5sink location=seen.csv")
        run(f"unitarysrc ! patternsrc location=seen.csv ! {SCORE}")
        assert sign * attribute("log_ratio_sum") > 100
        assert math.isclose(attribute("log_ratio_sum"), read("table/log_ratio").sum())


def test_forms_of_a_pattern_file():
    for text, settings in [
        ("2,0,1,5\n0,1,2,1000", ""),
        ("\ufeffRun 5\r\n\r\nA;B;C;Counts;\r\n2;0;1;5;\r\n;;;;\r\n0;1;2;1000;\r\n", ""),
        ("count\tm0\tm1\tm2\r5\t2\t0\t1\r1e3\t0\t1\t2\r", ""),
        ("# measured\n 2  0  1    5.0\n 0  1  2 1000.0 # most\n", ""),
        ("|2,0,1>: 5\n|0,1,2>: 1000\n", ""),
        ('state,count\n"[2, 0, 1]",5\n"[0, 1, 2]",1000\n', ""),
        (",0,1,2,count\n0,2,0,1,5\n1,0,1,2,1000\n", ""),
        ("shot,a,b,c,count\nfirst,2,0,1,5\nsecond,0,1,2,1000\n", ""),
        ("# four measured triple coincidences\n2,0,0,5\n1,2,2,1000\n", "layout=modes p=3"),
        ('pattern,count\n"[0, 0, 2]",5\n"[1, 2, 2]",1000\n', "layout=modes"),
        ('count,state\n5,"|2,0,1>"\n1000,"|0,1,2>"\n', ""),
        ("0,1,2,count\n2,0,1,5\n0,1,2,1000\n", ""),
        ("{\n\t|2,0,1>: 5\n\t|0,1,2>: 1000\n}\n", ""),
        ("x,y,z,count\n2,0,0,5\n1,2,2,1000\n", "layout=modes"),
    ]:
        Path("seen").write_bytes(text.encode())
        run(f"unitarysrc modes=3 ! patternsrc location=seen {settings} ! h5sink location=out.h5")
        assert read("table/modes").tolist() == [[0, 0, 2], [1, 2, 2]] and read("table/count").tolist() == [5, 1000], (
            text
        )


def test_rows_that_do_not_fit():
    for text, settings, cause in [
        ("1,1,0\n\n1,0,0\n", "", "line 3: the pattern has 1 photons where 2 enter"),
        ("1,1,0\n", "p=3", "line 1: the pattern has 2 photons where 3 enter"),
        ("1,1,0\n1,1\n", "", "line 2 has 2 numbers"),
        ("1,x,0\n1,1,0\n", "", "line 1: 'x'"),
        ("x,1,0\n1,1,0\n", "", "line 1: 'x'"),
        ("1,1,0,x\n1,1,0\n", "", "line 1: 'x'"),
        ("a,b,c,time\n1,1,0,1700\n", "", "if 'time' holds counts"),
        ("n_0,n_1,n_2\n1,1,0\n", "layout=modes", "are occupation numbers"),
        ("1;1;0;1.000\n", "", "decimals or thousands"),
        ("1,1,0\n#DIV/0!,1,0\n", "", "line 2: '#DIV/0!'"),
        ("3,-1,0\n", "", "-1 is not a number of photons"),
        ("1,1,0,0.5\n", "", "0.5 is not a count"),
        ("1;1;0;1,000\n", "", "decimals or thousands"),
        ("0,1\n", "", "set layout=modes"),
        ("1,3\n", "layout=modes", "3 is not one of the unitary's modes"),
        ("nothing here\n", "", "no line of numbers"),
    ]:
        Path("seen").write_text(text)
        refused(f"unitarysrc modes=3 ! patternsrc location=seen {settings} ! {SCORE}", cause)


@on_both_devices
def test_counts_repeat_their_rows():
    rows = np.array([[2, 0, 1, 5], [0, 1, 2, 9], [1, 1, 1, 0], [2, 0, 1, 2]])
    np.save("counted.npy", rows)
    np.save("each.npy", np.repeat(rows[:, :3], rows[:, 3], axis=0).astype("u1"))
    for bins in "bins=pair", "bins=pattern", "column=log_ratio":
        for name in "counted", "each":
            run(
                f"unitarysrc modes=3 ! patternsrc location={name}.npy ! bosonprob ! histreduce {bins} "
                f"! histsink location={name}.h5"
            )
        for path in "histogram/value", "histogram/error", "sums/rows":
            assert np.allclose(read(path, "counted.h5"), read(path, "each.h5"), 1e-12, 0)


def contents(file):
    with h5py.File(file) as groups:
        return {
            f"{group}/{name}": (array.shape, array[()].tobytes())
            for group in ("table", "inputs")
            for name, array in groups[group].items()
        }


@on_both_devices
def test_tables_are_read_back():
    for count in 1, 3:
        run(
            f"unitarysrc modes=6 count={count} ! modesampler p=3 samples=5001 ! gather ! ryser ! bmcteweight "
            "! tee name=t "
            "! h5sink location=rows.h5 t. ! histreduce bins=pair ! histsink location=direct.h5"
        )
        run(
            "h5src location=rows.h5 batch=700 ! tee name=t ! h5sink location=again.h5 t. ! histreduce bins=pair "
            "! histsink location=out.h5"
        )
        assert contents("rows.h5") == contents("again.h5") and attribute("modesampler.p", "again.h5") == 3
        assert np.allclose(read("histogram/error"), read("histogram/error", "direct.h5"), 1e-10, 0)

    run("unitarysrc modes=4 ! bosonsampler p=2 samples=999 ! h5sink location=rows.h5")
    run(f"h5src location=rows.h5 ! {SCORE}")
    run("unitarysrc modes=4 ! fockenum p=2 ! histsink location=exact.h5")
    exact = histogram(file="exact.h5")
    assert np.allclose(read("table/probability"), [exact[tuple(row)] for row in read("table/modes")])
    refused("h5src location=exact.h5 ! fakesink", "no table")

    with h5py.File("rows.h5", "a") as file:
        file.attrs.update(samples=500, complete=0)
    run("h5src location=rows.h5 ! h5sink location=out.h5")
    assert (read("table/modes") == read("table/modes", "rows.h5")[:500]).all()
    with h5py.File("rows.h5", "a") as file:
        file["table/modes"][3, 1] = 4
    refused(f"h5src location=rows.h5 ! {SCORE}", "modes from 0 to 3")
    with h5py.File("rows.h5", "a") as file:
        file.attrs["format_version"] = 2
    refused("h5src location=rows.h5 ! fakesink", "format version 2")


main(globals())
