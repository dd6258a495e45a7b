"""The operations on state vectors against NumPy, and their samples against the exact distribution."""

import os
import re
import resource
import subprocess
from pathlib import Path

import h5py
import numpy as np
from harness import Skip, attribute, command, environment, main, on_both_devices, on_gpu, read, refused, run
from quantum import collapse, ground, matching, random_state
from scipy import stats

SINK = "h5sink location=out.h5"
# Fewer amplitudes than lanes, less than a chunk, and several levels of sums.
CASES = [(qubits, np.complex64) for qubits in (1, 2, 7, 19)] + [(qubits, np.complex128) for qubits in (1, 4, 13)]


def saved(name, state):
    np.save(name, state)
    return f"statesrc location={name}.npy"


def check_state(expected, dtype, file="out.h5"):
    state = read("state", file)
    assert state.dtype == dtype
    assert np.linalg.norm(state - expected) <= 4 * np.finfo(dtype).eps * np.linalg.norm(expected)


def random_outcome(rng, qubits):
    mask = int(sum(1 << qubit for qubit in rng.choice(qubits, min(qubits, 3), replace=False)))
    return mask, int(rng.integers(2**qubits)) & mask


@on_both_devices
def test_scale_set_and_collapse():
    rng = np.random.default_rng(1)
    for qubits, dtype in CASES:
        state = random_state(rng, qubits).astype(dtype)
        mask, bits = random_outcome(rng, qubits)
        chosen, inside = f"mask={mask:#b} bits={bits:#x}", matching(state, mask, bits)
        expected = {
            "statescale factor=0.5-2j": state * (0.5 - 2j),
            f"stateset {chosen} amplitude=1+3j": np.where(inside, 1 + 3j, state),
            f"stateset {chosen} amplitude=-2 exclude=true": np.where(inside, state, -2),
            f"statecollapse {chosen}": collapse(state.astype(complex), mask, bits),
            "identity": state,
        }
        branches = " ".join(f"t. ! {stage} ! h5sink location={i}.h5" for i, stage in enumerate(expected))
        run(f"{saved('a', state)} ! tee name=t {branches}")
        for i, result in enumerate(expected.values()):
            check_state(result, dtype, f"{i}.h5")


def test_norm_of_an_outcome_at_every_qubit():
    """Lanes, vectors and chunks are each left out in their own way."""
    for dtype in np.complex64, np.complex128:
        state = random_state(np.random.default_rng(3), 14).astype(dtype)
        outcomes = [(1 << qubit | top, 1 << qubit) for qubit in range(13) for top in (0, 1 << 13)]
        branches = " ".join(f"t. ! statenorm mask={m} bits={b} ! h5sink location={m}.h5" for m, b in outcomes)
        for os.environ["GST_MC_ISA"] in "baseline", "avx2", "":
            run(f"{saved('a', state)} ! tee name=t {branches}")
            for mask, bits in outcomes:
                part = state[matching(state, mask, bits)].astype(complex)
                assert np.allclose(read("table/norm", f"{mask}.h5"), np.vdot(part, part).real, 1e-12, 0)


@on_both_devices
def test_norm_dot_and_add():
    rng = np.random.default_rng(2)
    for qubits, dtype in CASES:
        a, b = ((3 * random_state(rng, qubits)).astype(dtype) for _ in range(2))
        mask, bits = random_outcome(rng, qubits)
        run(
            f"{saved('a', a)} ! tee name=a {saved('b', b)} ! tee name=b"
            f" a. ! statenorm ! h5sink location=whole.h5"
            f" a. ! statenorm mask={mask} bits={bits} ! h5sink location=part.h5"
            " a. ! statedot name=dot ! h5sink location=dot.h5 b. ! dot."
            f" a. ! stateadd name=sum factor=2j ! {SINK} b. ! sum.other"
        )
        a, b = a.astype(complex), b.astype(complex)
        assert np.allclose(read("table/norm", "whole.h5"), [np.sum(abs(a) ** 2)], rtol=1e-14, atol=0)
        assert np.allclose(read("table/norm", "part.h5"), np.sum(abs(a[matching(a, mask, bits)]) ** 2), 1e-14, 0)
        assert np.allclose(read("table/dot", "dot.h5"), [np.vdot(a, b)], rtol=0, atol=1e-14)
        check_state(a + 2j * b, dtype)


def test_every_instruction_set():
    try:
        for os.environ["GST_MC_ISA"] in ("baseline", "avx2"):
            test_scale_set_and_collapse()
            test_norm_dot_and_add()
            test_samples_never_land_on_zero()
    finally:
        del os.environ["GST_MC_ISA"]


@on_both_devices
def test_both_inputs_from_one_tee():
    state = random_state(np.random.default_rng(3), 11)
    for queue in ("", "queue !"):
        run(f"{saved('a', state)} ! tee name=t ! {queue} stateadd name=sum ! {SINK} t. ! statescale factor=1j ! sum.")
        check_state(state * (1 + 1j), complex)
    run(f"statesrc location=a.npy ! tee name=t ! sum. t. ! sum. stateadd name=sum ! {SINK}")
    check_state(2 * state, complex)


def test_the_first_chain_is_the_first_input():
    zero, imaginary = "statesrc qubits=2", "statesrc qubits=2 ! statescale factor=1j"
    for line in (
        f"{zero} ! statedot name=d ! {SINK} {imaginary} ! d.",
        f"statedot name=d ! {SINK} {zero} ! d. {imaginary} ! d.",
        f"{zero} ! d. {imaginary} ! d. statedot name=d ! {SINK}",
        f"{imaginary} ! d.other {zero} ! statedot name=d ! {SINK}",
    ):
        run(line)
        assert read("table/dot") == [1j] and attribute("other.statescale.factor") == "1j", line


@on_both_devices
def test_padding_never_counts():
    for qubits, norm in ((1, 0.5), (2, 1)):
        run(f"statesrc qubits={qubits} ! stateset amplitude=0.5 ! statenorm ! {SINK}")
        assert read("table/norm") == [norm]
    run(f"statesrc qubits=2 ! stateset values=00 exclude=true amplitude=1 ! statenorm ! {SINK}")
    assert read("table/norm") == [4]


@on_both_devices
def test_sums_of_26_qubits_lose_nothing():
    run(
        f"statesrc qubits=26 init=uniform ! tee name=t ! statenorm ! {SINK}"
        " t. ! statenorm qubits=25 values=1 ! h5sink location=top.h5"
    )
    assert read("table/norm") == [1] and read("table/norm", "top.h5") == [0.5]


@on_gpu
def test_indices_past_32_bits():
    top = "statesrc qubits=33 ! stateset qubits=1-32 values=" + "1" * 32 + " amplitude=1e3"
    result = command(["gst-launch-1.0", "-q", *f"{top} ! statesampler samples=100 ! {SINK}".split()])
    if " free" in result.stderr:
        raise Skip("the GPU has too little memory")
    assert set(read("table/bits").tolist()) == {2**33 - 2, 2**33 - 1}


def test_repeated_elements_keep_their_settings():
    run(f"statesrc qubits=1 ! statescale factor=2 ! statescale factor=3 ! {SINK}")
    assert [attribute("statescale.factor"), attribute("statescale_2.factor")] == ["2", "3"] and read("state")[0] == 6


def test_qubits_and_values_are_in_the_order_listed():
    for chosen, index in (("qubits=3,0-2 values=1,0,0,1", 12), ("values=1100", 3), ("mask=15 bits=6", 6)):
        run(f"statesrc qubits=4 init=uniform ! statecollapse {chosen} ! {SINK}")
        assert np.flatnonzero(read("state")).tolist() == [index] and attribute("collapsed_norm") == 1 / 16


def fit(counts, probabilities):
    return stats.chisquare(counts, probabilities / probabilities.sum() * counts.sum()).pvalue


@on_both_devices
def test_samples_fit_and_come_in_draw_order():
    rng = np.random.default_rng(4)
    for qubits, dtype in ((1, np.complex64), (6, np.complex128), (15, np.complex64)):
        state = (rng.uniform(1, 3, 2**qubits) * np.exp(7j * rng.random(2**qubits))).astype(dtype)
        run(f"{saved('a', state)} ! statesampler samples=2e6 ! {SINK}")
        bits, weights = read("table/bits").astype(int), abs(state.astype(complex)) ** 2
        assert len(bits) == 2_000_000 and fit(np.bincount(bits, minlength=len(state)), weights) > 1e-3
        top, halves = bits >> (qubits - 1), weights.reshape(2, -1).sum(axis=1)
        assert fit(np.bincount(2 * top[::2] + top[1::2]), np.outer(halves, halves).ravel()) > 1e-3


@on_both_devices
def test_samples_never_land_on_zero():
    rng = np.random.default_rng(5)
    state = np.zeros(2**16, np.complex64)
    places = np.unique([31, 32, 511, 512, 2**16 - 33, *rng.integers(2**16, size=40)])
    state[places] = 1e-25j
    run(f"{saved('a', state)} ! statesampler samples=1e5 ! histreduce ! histsink location=out.h5")
    assert np.array_equal(read("histogram/bin"), places) and read("histogram/count").sum() == 100_000
    assert fit(read("histogram/count"), np.ones(len(places))) > 1e-3


@on_both_devices
def test_only_the_seed_decides_the_samples():
    source, results = saved("a", random_state(np.random.default_rng(6), 12)), []
    for options in ("", "batch=977", "device=cpu threads=3", "seed=1"):
        run(f"{source} ! statesampler samples=40961 {options} ! {SINK}")
        results.append(read("table/bits"))
        assert attribute("device").startswith("cpu" if "cpu" in options else os.environ["GST_MC_DEVICE"])
    assert np.array_equal(results[0], results[1]) and np.array_equal(results[0], results[2])
    assert np.mean(results[0] == results[3]) < 0.01
    with h5py.File("out.h5") as file:
        assert "state" not in file and "inputs" not in file


@on_gpu
def test_states_move_between_devices():
    state = random_state(np.random.default_rng(7), 21)
    for first, second in (("cpu", "cuda"), ("cuda", "cpu")):
        run(
            f"{saved('a', state)} device={first} ! statedot name=d ! {SINK}"
            f" statesrc location=a.npy device={second} ! d."
        )
        assert np.allclose(read("table/dot"), 1, rtol=0, atol=1e-14) and attribute("device").startswith(first)


@on_both_devices
def test_measurement_is_reported_and_collapses():
    state = 2 * random_state(np.random.default_rng(8), 11)
    line = f"{saved('a', state)} ! statemeasure qubits=10,2 seed=3 ! statemeasure mask=6 ! {SINK}"
    printed = command(["gst-launch-1.0", "-m", *line.split()]).stdout
    outcomes, chances = read("inputs/outcome").tolist(), read("inputs/outcome_probability")
    assert read("inputs/measured").tolist() == [1028, 6] and outcomes[0] & 4 == outcomes[1] & 4
    assert [int(bits) for bits in re.findall(r"mc-measurement.* bits=\(guint64\)(\d+)", printed)] == outcomes
    assert attribute("outcome") == outcomes[1] and attribute("measured") == 6
    assert np.isclose(chances[0], np.sum(abs(state[matching(state, 1028, outcomes[0])]) ** 2) / 4)
    check_state(collapse(collapse(state, 1028, outcomes[0]), 6, outcomes[1]), complex)


@on_both_devices
def test_measurements_follow_their_probabilities():
    """One qubit is turned and measured again and again, and changes its value with probability sin²(θ/2)."""
    Path("circuit").write_text("\n".join(["1", *(f"{2 * i} ry 0 1.0\n{2 * i + 1} m 0" for i in range(3000))]))
    run(f"statesrc qubits=1 ! statecircuit location=circuit ! statenorm ! {SINK}")
    changes = np.count_nonzero(np.diff(read("inputs/outcome")))
    assert stats.binomtest(changes, 2999, np.sin(0.5) ** 2).pvalue > 1e-3
    Path("circuit").write_text("\n".join(["2", *(f"{2 * i} ry 1 1.0\n{2 * i + 1} m 0 1" for i in range(3000))]))
    run(f"statesrc qubits=2 ! statecircuit location=circuit ! statenorm ! {SINK}")
    assert stats.binomtest(np.count_nonzero(np.diff(read("inputs/outcome"))), 2999, np.sin(0.5) ** 2).pvalue > 1e-3
    chain = " ! ".join(f"statemeasure qubits={qubit}" for qubit in range(16))
    run(f"statesrc qubits=16 init=uniform ! {chain} ! {SINK}")
    assert 2 <= np.count_nonzero(read("inputs/outcome")) <= 14


@on_both_devices
def test_probabilities_and_score():
    rng = np.random.default_rng(9)
    state = random_state(rng, 12)
    indices = rng.choice(4096, 20000, p=abs(state) ** 2)
    Path("bits").write_text("\n".join(f"{index:012b}"[::-1] for index in indices))
    for dtype, scale in ((np.complex64, 1), (np.complex128, 3)):
        stored = (scale * state).astype(dtype)
        run(f"{saved('a', stored)} ! stateprob location=bits batch=3000 ! {SINK}")
        scores = 4096 * abs(state[indices]) ** 2 - 1
        assert np.array_equal(read("table/bits"), indices) and np.array_equal(read("table/amplitude"), stored[indices])
        assert np.allclose(read("table/probability"), abs(stored[indices]) ** 2, rtol=1e-6, atol=0)
        assert np.allclose([attribute("xeb"), attribute("xeb_error")], [scores.mean(), stats.sem(scores)], 1e-6, 0)
        assert abs(attribute("xeb") - 1) < 0.1
        run(f"statesrc location=a.npy ! stateprob location=bits ! {SINK.replace('out', 'rows')}")
        run("h5src location=rows.h5 ! histreduce column=amplitude ! histsink location=out.h5")
        assert np.allclose(read("histogram/value"), [stored[indices].real.mean(), stored[indices].imag.mean()])


@on_both_devices
def test_impossible_outcomes_are_errors():
    Path("flip").write_text(f"12\n0 rx 0 0.3\n1 cz 0 1\n2 rx 0 {np.pi - 0.3}\n")
    zero = "statesrc qubits=3 ! statescale factor=0"
    for line, cause in {
        "statesrc qubits=3 ! statecollapse qubits=1 values=1": "the outcome is impossible",
        "statesrc qubits=12 ! statecircuit location=flip ! statecollapse mask=1 bits=0": "the outcome is impossible",
        f"{zero} ! statesampler": "the state is zero",
        f"{zero} ! statemeasure": "the state is zero",
        f"{zero} ! statecollapse": "the state is zero",
        "statesrc qubits=3 ! statescale factor=1e30 ! statescale factor=1e30 ! statesampler": "has overflowed",
        "statesrc qubits=3 ! statescale factor=1e30 ! statescale factor=1e30 ! statenorm": "has overflowed",
    }.items():
        refused(f"{line} ! {SINK}", cause)
    assert os.listdir() == ["flip"]
    run(f"statesrc qubits=3 ! statescale factor=1e-20 ! statecollapse values=000 ! {SINK}")
    check_state(ground(3), np.complex64)


def test_bad_settings():
    source = "statesrc qubits=3"
    for line, cause in {
        "statesrc": "set qubits or location",
        "statesrc qubits=0": "qubits=0: must be a whole number from 1 to 48",
        f"{source} ! statescale": "factor is not set",
        f"{source} ! statescale factor=half": "factor=half: must be a finite number",
        f"{source} ! statescale factor=1e60": "is beyond single precision",
        f"{source} ! statenorm qubits=3 values=1": "'3' is not a qubit from 0 to 2",
        f"{source} ! statenorm qubits=1,1 values=11": "qubit 1 is listed twice",
        f"{source} ! statenorm qubits=1": "qubits needs values",
        f"{source} ! statenorm qubits=0,1 values=2,0": "must be a 0 or 1 for each of 2 qubits",
        f"{source} ! statenorm mask=8 bits=0": "has bit 3 set, which is not in the state",
        f"{source} ! statenorm mask=1 bits=2": "has bit 1 set, which is not in the mask",
        f"{source} ! statenorm mask=011 bits=0": "mask=011: must be a whole number",
        f"{source} ! statenorm mask=1 values=1": "use one",
        f"{source} ! statemeasure mask=0": "names no qubit",
        f"{source} ! stateadd": "needs a second input",
        f"statesrc qubits=4 ! d.other {source} ! statedot name=d": "has 3 qubits in complex64, but its second has 4",
        f"unitarysrc ! d.other {source} ! stateadd name=d": "needs the column 'state'",
        "unitarysrc ! statesampler": "put statesrc before it",
        f"{source} ! modesampler": "unitary",
    }.items():
        refused(f"{line} ! {SINK}", cause, timeout=60)
    assert os.listdir() == []


@on_both_devices
def test_a_state_that_cannot_fit_is_refused():
    refused(f"statesrc qubits=44 ! {SINK}", "a state of 44 qubits in complex64 needs 146.4", timeout=60)
    refused(f"statesrc qubits=48 type=c128 ! {SINK}", "B free", timeout=60)


def peak_bytes(line):
    process = subprocess.Popen(["gst-launch-1.0", "-q", *line.split()], env=environment())
    _, process.returncode, usage = os.wait4(process.pid, 0)
    assert process.returncode == 0
    return usage.ru_maxrss * 1024


def test_a_chain_holds_one_state():
    if os.environ.get("MC_TEST_PRELOAD"):
        raise Skip("the sanitizer has its own use of memory")
    line = (
        "statesrc qubits={} init=uniform ! statescale factor=2 ! queue ! stateset mask=1 bits=0 amplitude=0"
        f" ! statemeasure qubits=3 ! statecollapse qubits=4 values=1 ! statesampler samples=1e4 ! {SINK}"
    )
    assert peak_bytes(line.format(27)) - peak_bytes(line.format(26)) < 1.05 * 2**29
    limit = (3 << 30, 3 << 30)
    refused(line.format(29), "needs 4.5", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, limit))


main(globals())
