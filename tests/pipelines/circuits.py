"""statecircuit against a plain simulator, closed forms and published amplitudes; and its files."""

import os
from pathlib import Path

import numpy as np
from harness import attribute, data_file, main, on_both_devices, on_gpu, read, refused, run
from quantum import ground, random_circuit, random_state, simulate

TOLERANCES = {"c64": 1e-5, "c128": 1e-13}
BELL = "2\n0 h 0\n1 cnot 0 1\n2 rz 1 0.5\n"


def final_state(text, source, options=""):
    Path("circuit").write_text(text, newline="")
    run(f"statesrc {source} ! statecircuit location=circuit {options} ! h5sink location=out.h5")
    return read("state")


def check_circuit(text, start, types=TOLERANCES):
    """`start` is a state, or a number of qubits in |0…0⟩."""
    is_ground = isinstance(start, int)
    np.save("start.npy", start)
    expected = simulate(text, ground(start) if is_ground else start)
    for name in types:
        state = final_state(text, f"qubits={start} type={name}" if is_ground else f"location=start.npy type={name}")
        assert np.linalg.norm(state - expected) < TOLERANCES[name], (name, np.linalg.norm(state - expected), text[:300])


@on_both_devices
def test_random_circuits_of_every_gate():
    rng = np.random.default_rng(1)
    for qubits in (1, 2, 3, 5, 9, 10, 12, 17):
        check_circuit(random_circuit(rng, qubits, 300), random_state(rng, qubits))


@on_both_devices
def test_circuits_from_the_ground_state_skip_only_zeros():
    rng = np.random.default_rng(2)
    for qubits, gates in ((4, 10), (17, 12), (18, 60), (18, 200)):
        check_circuit(random_circuit(rng, qubits, gates), qubits)


def test_every_instruction_set():
    rng = np.random.default_rng(3)
    try:
        for os.environ["GST_MC_ISA"] in ("baseline", "avx2"):
            check_circuit(random_circuit(rng, 16, 400), random_state(rng, 16))
    finally:
        del os.environ["GST_MC_ISA"]


@on_both_devices
def test_each_pair_of_places():
    """Lanes, registers and the rest of a tile each have their own code."""
    rng = np.random.default_rng(4)
    pairs = [(a, b) for a in range(11) for b in range(11) if a != b]
    lines = [f"0 rz {a} 0.{b}1\n0 fs {a} {b} 0.7 1.9\n0 c {a} ry {b} 1.1\n0 cz {a} {b}" for a, b in pairs]
    check_circuit("\n".join(["11", *lines]), random_state(rng, 11))


@on_both_devices
def test_long_circuits_keep_their_norm():
    rng = np.random.default_rng(5)
    text = random_circuit(rng, 6, 12000, ("rx", "hz_1_2", "cz", "t", "ry"), controlled=0)
    expected = simulate(text, ground(6))
    assert np.linalg.norm(final_state(text, "qubits=6") - expected) < 2e-5
    assert np.linalg.norm(final_state(text, "qubits=6 type=c128") - expected) < 1e-11


@on_both_devices
def test_diagonal_circuits():
    rng = np.random.default_rng(6)
    check_circuit(random_circuit(rng, 12, 2500, ("cp", "cz", "rz", "p")), random_state(rng, 12))
    check_circuit("3\n", random_state(rng, 3))


@on_both_devices
def test_fourier_transform():
    qubits, lines = 19, []
    for high in reversed(range(qubits)):
        lines += [f"0 h {high}", *(f"0 cp {low} {high} {np.pi / 2 ** (high - low)}" for low in range(high))]
    lines += [f"0 sw {low} {qubits - 1 - low}" for low in range(qubits // 2)]
    start = random_state(np.random.default_rng(7), qubits)
    np.save("start.npy", start)
    state = final_state("\n".join([str(qubits), *lines]), "location=start.npy")
    assert np.linalg.norm(state - np.fft.fft(start, norm="ortho")) < 1e-13


def test_threads_change_nothing():
    text = random_circuit(np.random.default_rng(8), 19, 300)
    states = [final_state(text, f"qubits=19 init=uniform threads={threads}") for threads in (1, 3)]
    assert np.array_equal(*states)


def check_published(name, qubits, expected):
    Path("bits").write_text("0" * qubits + "\n1" + "0" * (qubits - 1))
    run(
        f"statesrc qubits={qubits} ! statecircuit location={data_file('circuits/' + name)} depth=20"
        " ! stateprob location=bits ! h5sink location=out.h5"
    )
    assert np.allclose(read("table/amplitude"), expected, rtol=2e-5, atol=0)


@on_both_devices
def test_published_amplitudes_of_24_qubits():
    check_published("circuit_q24", 24, [-1.934613e-05 - 7.639779e-05j, 5.227795e-06 - 2.952791e-04j])


@on_gpu
def test_published_amplitudes_of_30_qubits():
    check_published("circuit_q30", 30, [1.487197e-05 + 2.816167e-05j, 1.876769e-05 + 7.319023e-06j])


@on_both_devices
def test_measurements_in_a_circuit():
    rng = np.random.default_rng(9)
    parts = [random_circuit(rng, 12, 150).splitlines()[1:] for _ in range(3)]
    lines = [*parts[0], "0 m 3 11", *parts[1], "0 m 0", *parts[2]]
    text = "\n".join(["12", *(f"{time} {line.split(maxsplit=1)[1]}" for time, line in enumerate(lines))])
    seen = set()
    for seed in range(4):
        state = final_state(text, "qubits=12 type=c128", f"seed={seed}")
        assert read("inputs/measured").tolist() == [2056, 1]
        assert np.linalg.norm(state - simulate(text, ground(12), read("inputs/outcome"))) < 1e-13
        seen.add(tuple(read("inputs/outcome")))
    assert len(seen) > 1


def test_measurements_of_one_time_are_one():
    final_state("3\n0 x 2\n1 m 0\n1 m 2\n2 m 1\n", "qubits=3")
    assert read("inputs/measured").tolist() == [5, 2] and read("inputs/outcome").tolist() == [4, 0]


def test_depth_includes_its_time():
    for depth in range(3):
        expected = simulate("\n".join(BELL.splitlines()[: depth + 2]), ground(2))
        assert np.allclose(final_state(BELL, "qubits=2", f"depth={depth}"), expected)
        assert attribute("gates") == depth + 1 and attribute("circuit_seconds") > 0
    assert np.array_equal(final_state("2\n5 x 0\n5 m 0\n1 x 1\n", "qubits=2", "depth=4"), [0, 0, 1, 0])


def test_circuits_as_people_save_them():
    clean = final_state(BELL, "qubits=2")
    for text in (
        BELL.replace("\n", "  \r\n"),
        BELL.upper().rstrip(),
        "\ufeffA Bell pair\n\n" + BELL.replace("\n", " # a comment\n\n"),
        "2 qubits, 1 x cz\n2024 run\n" + BELL,
        BELL.replace(" ", "\t"),
        BELL.replace("\n", "\t\n").replace("t ", "t\t"),
        BELL.replace(" ", ","),
        BELL.replace(" ", ";").replace(".", ","),
    ):
        assert np.array_equal(final_state(text, "qubits=2"), clean), text


def test_bad_lines_are_named():
    line = "statesrc qubits=3 ! statecircuit location=circuit depth=5 ! h5sink location=out.h5"
    for bad, cause in {
        "2 hadamard 0": "'hadamard' is not a gate",
        "9 h 3": "'3' is not a qubit from 0 to 2",
        "2 h -1": "'-1' is not a qubit",
        "2 h 0.5": "'0.5' is not a qubit",
        "2 cz 1 1": "qubit 1 is named twice",
        "2 c 1 x 1": "qubit 1 is named twice",
        "2 rx 0": "rx takes 1 qubit and 1 angle, but is given 1 value",
        "2 h 0 1": "h takes 1 qubit and 0 angles, but is given 2 values",
        "2 rx 0 nan": "'nan' is not a finite number",
        "2 rx 0 pi/2": "'pi/2' is not a finite number",
        "2 c 0 m 1": "a measurement cannot be controlled",
        "2 c x 1": "'x' is not a qubit",
        "2 m": "'' is not a qubit",
        "2": "'' is not a gate",
        "h 0": "'h' is not a time",
        "0 x 0": "its time is 0, but qubit 0 already has a gate at 1",
    }.items():
        Path("circuit").write_text(f"3\n\n1 h 0\n{bad}\n")
        refused(line, f"circuit: line 4: {cause}")
    for text, cause in {
        "": "begins with the number of qubits",
        "0 h 0\n": "line 1 must hold only the number of qubits",
        "0 c 1 x 0\n3\n": "line 1 must hold only the number of qubits",
        "3 qubits\n0 h 0\n": "line 2 must hold only the number of qubits",
        "4\n0 h 0\n": "is for 4 qubits, but the state has 3",
    }.items():
        Path("circuit").write_text(text)
        refused(line, cause)
    assert os.listdir() == ["circuit"]


main(globals())
