"""The annealer as a search: its answers, records and ways of stopping."""

import math
import re
import signal
import subprocess
import time
from fractions import Fraction

import numpy as np
import xarray
from harness import attribute, command, data_file, environment, main, on_both_devices, read, refused, run
from ising import energies, frustrated, states, write

RING = [(0, 1, 1), (1, 2, 2), (2, 3, 3), (3, 4, 4), (0, 4, 5), (0, 0, 0.25)]
OUTPUT = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
GLASS = "isingsrc chimera=3x3 couplings=bimodal"


def anneal(source, settings=""):
    run(f"{source} ! annealer {settings} ! h5sink location=out.h5")
    return read("table/energy")


def stored_terms():
    return list(zip(read("inputs/row"), read("inputs/column"), read("inputs/value"), strict=True))


def dense_source(count, seed=0, whole=True):
    random = np.random.default_rng(seed)
    np.save(
        "dense.npy", np.triu(random.choice([-1, 1], (count, count)) if whole else random.normal(size=(count, count)))
    )
    return "isingsrc location=dense.npy problem=ising"


@on_both_devices
def test_trivial_models():
    for terms, lowest in ([], 0), ([(0, 0, -2.5)], -2.5), ([(0, 1, 0), (1, 2, 0), (2, 3, 0), (3, 3, 0)], 0):
        for method in "sa", "sqa", "pt":
            assert (anneal(write(terms), f"method={method} reads=40 sweeps=50") == lowest).all()
            assert 0 < attribute("first_beta") <= attribute("last_beta") < math.inf


@on_both_devices
def test_schedules_follow_the_scale():
    fields = [(i, i, -0.0007 if i % 3 == 0 else 0.0003) for i in range(12)]
    assert np.isclose(anneal(write(fields)), -0.0052, rtol=1e-12, atol=0).all()
    for settings in "", *(f"trotter={slices}" for slices in (1, 2, 3, 5)), "trotter=3 s=0,1":
        shares = []
        for scale in 1, 1e-9, 1e150:
            energy = anneal(write([(i, j, value * scale) for i, j, value in RING]), f"reads=2000 {settings}")
            shares.append(np.isclose(energy, -13.25 * scale, rtol=1e-12, atol=0).mean())
        assert min(shares) > 0.4 and max(shares) - min(shares) < 0.06, (settings, shares)


@on_both_devices
def test_domain_walls_meet():
    for precision in "packed", "single":
        energy = anneal(write([(i, (i + 1) % 8, -1) for i in range(8)]), f"precision={precision}")
        assert (energy == -8).mean() > 0.98


@on_both_devices
def test_small_costs_among_large_penalties():
    """The largest independent set of a grid is a chessboard."""
    edges = [(i, j) for i in range(36) for j in (i + 1, i + 6) if j < 36 and (j == i + 6 or j % 6 > 0)]
    energy = anneal(write([(i, j, 1e12) for i, j in edges] + [(i, i, -1) for i in range(36)], vartype="BINARY"))
    assert attribute("precision") == "double" and (energy == -18).mean() > 0.8


@on_both_devices
def test_schedules_begin_above_every_freezing_point():
    """A ferromagnet feels a weak field only while it orders, and a strong minority freezes long before the rest."""
    ferromagnet = [(i, j, -1 if i != j else 1) for i in range(60) for j in range(i, 60)]
    assert (anneal(write(ferromagnet), "sweeps=3000") == -1830).mean() > 0.75
    core = [(i, j, 30 * value) for i, j, value in frustrated(16, 0, whole=False) if i != j]
    anneal(write(core + [(i, i + 1, 1) for i in range(16, 3000)]), "reads=64")
    assert np.isclose(energies(core, read("table/spins")), energies(core, states(16)).min()).mean() > 0.7


@on_both_devices
def test_every_method_finds_ground_states():
    for seed in range(2):
        terms = frustrated(14, seed, whole=seed == 0)
        lowest = energies(terms, states(14)).min()
        for method in "sa", "sqa", "pt":
            energy = anneal(write(terms), f"method={method} reads=64 sweeps=200")
            assert np.allclose(energy, energies(terms, read("table/spins")), rtol=0, atol=1e-12)
            assert np.isclose(energy, lowest).mean() > 0.3 and attribute("method") == method


@on_both_devices
def test_dense_models_with_every_method():
    source = dense_source(60, whole=False)
    lowest = []
    for method in "sa", "sqa", "pt":
        energy = anneal(source, f"method={method} reads=33 sweeps=150")
        assert np.allclose(energy, energies(stored_terms(), read("table/spins")))
        lowest.append(energy.min())
    assert np.ptp(lowest) < 1e-9


@on_both_devices
def test_dense_arithmetics_agree_on_whole_numbers():
    """Past the sweep at which sums in floating point are made anew."""
    source = dense_source(200)
    results = [anneal(source, f"reads=8 sweeps=1100 beta=0.05 precision={p}") for p in ("packed", "single", "double")]
    assert (results[0] == results[1]).all() and (results[0] == results[2]).all() and np.ptp(results[0]) > 0


@on_both_devices
def test_energies_are_rounded_once():
    terms = [(i, j, value * 10.0 ** (i - j)) for i, j, value in frustrated(9, 5, whole=False)] + [
        (0, 1, 1e6),
        (1, 0, -1e6),
    ]
    energy = anneal(write(terms), "beta=0 sweeps=1 reads=50")
    for spins, found in zip(read("table/spins").tolist(), energy, strict=True):
        assert found == float(sum(Fraction(value) * spins[i] * (spins[j] if i != j else 1) for i, j, value in terms))


@on_both_devices
def test_objectives_in_every_sense():
    terms = frustrated(8, 6, whole=False)
    write(terms)
    with open("model.coo") as file, open("bare.txt", "w") as bare:
        bare.writelines(file.readlines()[1:])
    formulas = {
        "ising": lambda s: energies(terms, s),
        "qubo": lambda x: sum(value * x[:, i] * x[:, j] for i, j, value in terms),
        "maxcut": lambda s: sum(value * (s[:, i] != s[:, j]) for i, j, value in terms),
    }
    for problem, formula in formulas.items():
        every = formula((states(8) + 1) // 2 if problem == "qubo" else states(8))
        for sense, best, sign in ("min", every.min(), 1), ("max", every.max(), -1):
            energy = anneal(f"isingsrc location=bare.txt problem={problem} sense={sense}", f"target={float(best)!r}")
            objective = read("table/objective")
            assert np.allclose(objective, formula(read("table/spins"))) and np.isclose(
                attribute("best_objective"), best
            )
            total = sum(value for _, _, value in terms)
            assert np.allclose(energy, sign * (2 * objective - total if problem == "maxcut" else objective))
            assert attribute("successes") == np.isclose(objective, best).sum() > 0


@on_both_devices
def test_a_seed_repeats_and_its_reads_differ():
    source = write([(i, i + 1, 1) for i in range(0, 16, 2)])
    results = []
    for seed in 1, 1, 2:
        assert (anneal(source, f"seed={seed}") == -8).all()
        results.append(read("table/spins"))
    assert (results[0] == results[1]).all() and (results[0] != results[2]).mean() > 0.4
    assert len(np.unique(results[0], axis=0)) > 140


@on_both_devices
def test_the_arrangement_of_work_changes_no_read():
    """Few reads of a large model are split among processors in other ways than many."""
    cases = [
        ("isingsrc chimera=48x48", "sweeps=4", 1200),
        ("isingsrc chimera=100x100 couplings=bimodal", "sweeps=4", 100),
        ("isingsrc chimera=4x4 fields=true", "sweeps=20 trotter=3", 4500),
        (GLASS, "sweeps=35 method=pt", 100),
        (dense_source(70, whole=False), "sweeps=20", 1200),
    ]
    for source, settings, many in cases:
        energy = anneal(source, f"{settings} reads={many} threads=1")
        spins = read("table/spins")
        for others, reads in ("threads=2", 20), ("batch=7", 70):
            assert (anneal(source, f"{settings} {others} reads={reads}") == energy[:reads]).all()
            assert (read("table/spins") == spins[:reads]).all()


@on_both_devices
def test_more_reads_help_within_a_word():
    energy = anneal("isingsrc chimera=4x4 couplings=bimodal", "reads=6400 sweeps=100").reshape(-1, 32)
    assert attribute("precision") == "packed"
    assert 0.7 < 32 * energy.mean(axis=1).var() / energy.var() < 1.5
    spins = read("table/spins").astype(float)
    within, between = (np.abs((spins * np.roll(spins, shift, axis=0)).mean(axis=1)).mean() for shift in (1, 32))
    assert abs(within - between) < 0.01


@on_both_devices
def test_cluster_moves_help():
    source = "isingsrc chimera=6x6 couplings=normal"
    helped, plain = (anneal(source, f"method=pt reads=32 sweeps=500 cluster-moves={on}") for on in ("true", "false"))
    assert helped.mean() < plain.mean() - plain.std() / 2


@on_both_devices
def test_a_target_is_scored_and_stops_nothing():
    lowest = anneal(GLASS).min()
    energy = anneal(GLASS, f"target={lowest} reads=2000 sweeps=20 batch=300")
    p = (energy <= lowest).mean()
    assert len(energy) == 2000 and 0 < p < 0.9 and attribute("success_probability") == p
    assert np.isclose(attribute("success_probability_error"), np.sqrt(p * (1 - p) / 2000), rtol=0.05)
    each = attribute("annealing_seconds") / 2000
    assert each * math.log(0.01) / math.log(1 - p) <= attribute("time_to_solution") <= attribute("seconds")
    assert attribute("best_read") == energy.argmin() and attribute("method") == "sa"
    anneal(GLASS, f"target={lowest - 1}")
    assert attribute("success_probability") == 0 and attribute("time_to_solution") == math.inf


@on_both_devices
def test_stopping_at_a_target():
    source = "isingsrc chimera=4x4"
    lowest = float(anneal(source, "method=pt reads=32").min())
    for effort in "", "sweeps=100", "reads=1e9":
        energy = anneal(source, f"target={lowest!r} stop-at-target=true {effort}")
        assert energy.argmin() // 32 == len(energy) // 32 - 1 and energy.min() <= lowest
        assert attribute("complete") and attribute("stopped_early") and attribute("samples") == len(energy)
        assert (anneal(source, f"target={lowest!r} stop-at-target=true {effort} batch=50 threads=1") == energy).all()
    assert len(anneal(source, "target=-1e9 stop-at-target=true reads=70")) == 70
    assert (read("table/sweeps") == 1000).all()


@on_both_devices
def test_a_time_limit_hurries_the_schedule():
    source = "isingsrc chimera=8x8"
    quenched = anneal(source, "sweeps=2 reads=32").mean()
    for settings in "", "sweeps=1e9 reads=32", "sweeps=1e9 reads=32 method=pt", "sweeps=50":
        began = time.monotonic()
        energy = anneal(source, f"time-limit=0.5 {settings}")
        assert time.monotonic() - began < 20 and attribute("complete")
        assert energy.mean() < quenched - 10 and 0 < read("table/sweeps").max() < 1e8


@on_both_devices
def test_initial_states():
    source = write(RING)
    given = states(5)[[3, 9, 30]]
    np.savetxt("start.csv", given, "%d", ",")
    np.save("start.npy", given)
    np.savetxt("column.txt", given[0], "%d")
    run(f"{source} ! annealer initial=start.csv sweeps=0 reads=3 ! h5sink location=saved.h5")
    run(f"{source} ! annealer initial=start.csv sweeps=0 reads=3 ! h5sink location=saved.csv")
    for name in "start.csv", "start.npy", "saved.h5", "saved.csv":
        energy = anneal(source, f"initial={name} sweeps=0 reads=100")
        assert (read("table/spins") == np.resize(given, (100, 5))).all() and (energy[:3] == energies(RING, given)).all()
    anneal(source, "initial=column.txt sweeps=0 trotter=3")
    assert (read("table/spins") == given[0]).all()
    for vartype, start, value in ("SPIN", "up", 1), ("SPIN", "down", -1), ("BINARY", "up", 1), ("BINARY", "down", 0):
        anneal(write(RING, vartype=vartype), f"initial={start} sweeps=0")
        assert (read("table/spins") == value).all()
    refused(
        f"{source} ! annealer initial=start.csv ! fakesink", "row 1 holds -1, but this model's variables are 0 or 1"
    )
    refused(f"{GLASS} ! annealer initial=start.npy ! fakesink", "row 1 has 5 values, but the model has 72")


@on_both_devices
def test_histograms_of_energies():
    values, counts = np.unique(anneal(GLASS, "sweeps=5 reads=999"), return_counts=True)
    for line in (
        f"{GLASS} ! annealer sweeps=5 reads=999 ! histreduce column=energy",
        "h5src location=out.h5 ! histreduce",
    ):
        run(f"{line} ! histsink location=counts.h5")
        assert (read("histogram/bin", "counts.h5") == values).all()
        assert (read("histogram/count", "counts.h5") == counts).all()
    run("h5src location=out.h5 ! histreduce column=spins bins=mean ! histsink location=means.h5")
    assert np.allclose(read("histogram/value", "means.h5"), read("table/spins").mean(axis=0))


def test_xarray_names_the_axes():
    anneal(GLASS)
    with xarray.open_dataset("out.h5", group="table", engine="h5netcdf") as table:
        assert table["spins"].dims == ("sample", "variable")


def test_the_best_so_far_is_posted():
    line = f"gst-launch-1.0 -m {GLASS} ! annealer sweeps=3 batch=4 ! h5sink location=out.h5"
    posted = [
        float(found) for found in re.findall(r"mc-best.*energy=\(double\)([-\d.]+)", command(line.split()).stdout)
    ]
    assert posted == np.unique(np.minimum.accumulate(read("table/energy"))[3::4])[::-1].tolist()


@on_both_devices
def test_a_long_read_can_be_interrupted():
    for source, method in ("isingsrc chimera=8x8", "sa"), (GLASS, "pt"), (dense_source(300), "sqa"):
        line = f"{source} ! annealer sweeps=2e9 method={method} ! h5sink location=out.h5"
        with subprocess.Popen(["gst-launch-1.0", *line.split()], **OUTPUT, env=environment()) as process:
            next(text for text in process.stdout if "PLAYING" in text)
            time.sleep(0.7)
            process.send_signal(signal.SIGINT)
            try:
                assert "interrupted" in process.communicate(timeout=20)[1] and process.returncode == 1
            finally:
                process.kill()


def test_bad_settings():
    causes = {
        "beta=-1": "beta=-1: must be",
        "beta=0,1 interpolation=geometric": "above 0",
        "beta=1,,2": "beta=1,,2",
        "s=1.5": "from 0 to 1",
        "gamma=nan": "gamma=nan",
        "trotter=0": "trotter=0",
        "method=sa trotter=4": "trotter is only for method=sqa",
        "gamma=1 temperatures=4": "temperatures is only for method=pt",
        "stop-at-target=true": "needs a target",
        "target=best": "target=best",
        "reads=0": "reads=0",
        "time-limit=-1": "time-limit=-1",
        "initial=missing.csv": "missing.csv",
        "precision=packed": "whole multiples",
    }
    for settings, cause in causes.items():
        refused(f"isingsrc chimera=2x2 ! annealer {settings} ! h5sink location=out.h5", cause)
    refused("unitarysrc ! annealer ! fakesink", "must follow isingsrc")
    refused("isingsrc chimera=2x2 ! bmctefused ! fakesink", "unitary")


@on_both_devices
def test_published_answers():
    answers = [
        ("g05_60.0", "problem=maxcut", 536),
        ("t2g10_5555", "problem=maxcut", 6049461),
        ("bqp50-1.sparse", "problem=qubo", -2098),
        ("bqp500-1.sparse", "problem=qubo", -116586),
        ("be100.1.sparse", "problem=qubo", -19412),
        ("bqp50_1.qubo", "sense=max", 2098),
        ("bqp50_1.qubo", "", -5176),
        ("karate.mtx", "problem=maxcut", 61),
        ("G1_strayJ.txt", "problem=maxcut", 11624),
        ("G11.txt", "problem=maxcut", 564),
    ]
    for name, settings, answer in answers:
        anneal(f"isingsrc location={data_file('ising/' + name)} {settings}")
        assert abs(attribute("best_objective") - answer) < 1e-3, name
    anneal(f"isingsrc location={data_file('ising/droplet128_001.txt')} problem=ising", "method=pt reads=32")
    assert abs(attribute("best_objective") + 210.9333) < 1e-3
    anneal(f"isingsrc location={data_file('ising/chimera2048.01.qubo')}", "sweeps=10")
    assert attribute("problem") == "qubo" and set(np.unique(read("table/spins"))) == {0, 1}
    refused(f"isingsrc location={data_file('ising/coo_qubo.qubo')} ! fakesink", "line 11: it is cut short")


main(globals())
