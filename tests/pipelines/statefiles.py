"""Files of states and of bitstrings."""

import os
from pathlib import Path

import h5py
import numpy as np
from harness import attribute, main, on_both_devices, read, refused, run
from quantum import random_state

SINK = "h5sink location=out.h5"


def loaded(options):
    run(f"statesrc {options} ! {SINK}")
    return read("state")


def blocks(state):
    padded = np.pad(state, (0, max(0, 32 - len(state)))).reshape(-1, 32)
    return np.hstack([padded.real, padded.imag]).tobytes()


@on_both_devices
def test_every_format_returns_the_state():
    rng = np.random.default_rng(1)
    for qubits, dtype, name in ((1, np.complex64, "c64"), (4, np.complex128, "c128"), (20, np.complex64, "c64")):
        state = random_state(rng, qubits).astype(dtype)
        np.save("a.npy", state)
        run("statesrc location=a.npy ! tee name=t ! h5sink location=a.h5 t. ! h5sink location=a.qsim")
        assert Path("a.qsim").read_bytes() == blocks(state)
        for options in ("location=a.h5", f"location=a.qsim qubits={qubits} type={name}"):
            again = loaded(options)
            assert again.dtype == dtype and np.array_equal(again, state), options


def test_text_and_dumps_of_any_name():
    state = random_state(np.random.default_rng(2), 6)
    np.save("a.npy", state)
    run(
        "statesrc location=a.npy ! tee name=t ! h5sink location=a.csv t. ! h5sink location=a.txt"
        " t. ! h5sink location=dump layout=qsim"
    )
    for options in ("location=a.csv", "location=a.txt", "location=dump layout=qsim qubits=6 type=c128"):
        assert np.array_equal(loaded(options), state), options


def test_arrays_from_other_programs():
    state = np.array([1, 2, 0, 4, 5, 6, 7, 8])
    for array, dtype in (
        (state, np.complex128),
        (state.astype(">f4"), np.complex64),
        (np.asfortranarray(state.astype("c16")[:, None]), np.complex128),
        (state.astype("c8")[None], np.complex64),
    ):
        np.save("a.npy", array)
        with h5py.File("a.h5", "w") as file:
            file["run/psi"] = array
        for options in ("location=a.npy", "location=a.h5", "location=a.h5 dataset=run/psi qubits=3"):
            again = loaded(options)
            assert again.dtype == dtype and np.array_equal(again, state), (array, options)
    assert loaded("location=a.npy type=c128").dtype == np.complex128


def test_bad_states():
    for name, array in {"three": np.ones(3), "square": np.eye(4), "nan": [1, np.nan], "huge": [1, 1e200]}.items():
        np.save(name, array)
    Path("a.qsim").write_bytes(blocks(np.ones(32, np.complex64)))
    Path("nan.qsim").write_bytes(blocks(np.array([0, 0, np.nan, 0], np.complex64)))
    Path("pairs.txt").write_text("1 0\n0 1\n")
    run("statesrc qubits=2 ! statenorm ! h5sink location=norm.h5")
    for options, cause in {
        "three.npy": "holds 3 amplitudes",
        "square.npy": "a vector has 1",
        "nan.npy": "entry 1 is nan",
        "huge.npy type=c64": "amplitude 1 is not finite in complex64",
        "huge.npy qubits=2": "qubits=2: huge.npy holds 1",
        "huge.npy init=zero": "choose one",
        "huge.npy layout=qsim qubits=1": "not a raw dump",
        "missing.npy": "No such file",
        "norm.h5": "a result file without a state",
        "pairs.txt": "name real and imaginary parts",
        "a.qsim": "set qubits",
        "a.qsim qubits=6": "has 256 bytes, but a dump of 6 qubits in complex64 has 512",
        "a.qsim qubits=3": "holds more than 3 qubits",
        "nan.qsim qubits=2": "amplitude 2 is not finite",
    }.items():
        refused(f"statesrc location={options} ! {SINK}", cause)
    refused("unitarysrc ! h5sink location=u.qsim", "only for states")
    assert not os.path.exists("out.h5") and not os.path.exists("u.qsim")


LOOK_UP = f"statesrc qubits=4 init=uniform ! stateprob location=bits ! {SINK}"


def test_bitstrings_as_people_save_them():
    for text in (
        "1000\n0011\n0110\n",
        "\ufeff1000 \r\n\r\n0011\r\n0110",
        "Shots of run 2\nbitstring\n1000\n0011\n0110\n",
        '"1000"\n"0011"\n"0110"\n',
        "q0,q1,q2,q3\n1,0,0,0\n0,0,1,1\n0,1,1,0\n",
        "[[1 0 0 0]\n [0 0 1 1]\n [0 1 1 0]]\n",
    ):
        Path("bits").write_text(text, newline="")
        run(LOOK_UP)
        assert read("table/bits").tolist() == [1, 12, 6], text


def test_shots_are_scored():
    np.save("a.npy", random_state(np.random.default_rng(3), 10))
    run("statesrc location=a.npy ! statesampler samples=1e4 ! h5sink location=shots.h5")
    run(f"statesrc location=a.npy ! stateprob location=shots.h5 ! {SINK}")
    assert np.array_equal(read("table/bits"), read("table/bits", "shots.h5")) and abs(attribute("xeb") - 1) < 0.2
    refused(f"statesrc qubits=9 ! stateprob location=shots.h5 ! {SINK}", "shots of 9 qubits")


def test_bad_bitstrings():
    for text, cause in {
        "1000\n001\n": "line 2 has 3 bits, but the state has 4 qubits",
        "1" * 70: "line 1 has 70 bits",
        "O110\n1000\n": "line 1: 'O110' is not made of 0 and 1",
        "1000\nend\n": "line 2: 'end' is not made of 0 and 1",
        "100,1\n": "line 1 has 2 cells",
        "bits\n": "holds no bitstrings",
    }.items():
        Path("bits").write_text(text)
        refused(LOOK_UP, cause)


main(globals())
