"""Files that claim huge sizes, or are laborious to read, are refused or simply work under a cap of 1 GB."""

import os
import resource
from pathlib import Path

import h5py
import numpy as np
from harness import Skip, launch, main

CAP = 10**9
MARKET = "%%MatrixMarket matrix"
READERS = [
    "unitarysrc location={}",
    "matrixsrc location={}",
    "isingsrc problem=ising location={}",
    "unitarysrc modes=4 ! patternsrc location={}",
    "unitarysrc modes=4 ! patternsrc layout=modes location={}",
    "statesrc location={}",
    "isingsrc chimera=1x1 ! annealer reads=1 sweeps=2 initial={}",
]
UNITARY, MATRIX, MODEL, PATTERNS, MODES, STATE, SPINS = READERS
# Each thread takes address space, and the cap must not depend on the number of cores.
os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}


def check(reader, name, cause=None):
    """With a cause, even an empty one, it must be refused; without, it may also work."""
    if os.environ.get("MC_TEST_PRELOAD"):
        raise Skip("the sanitizer has its own use of memory")
    line = f"{reader.format(name)} ! fakesink"
    result = launch(line, timeout=60, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)))
    is_refused = result.returncode > 0 and result.stderr.startswith("ERROR") and (cause or "") in result.stderr
    assert is_refused or (cause is None and result.returncode == 0), (line, cause, result.returncode, result.stderr)


def check_text(reader, text, cause=None):
    Path("input").write_text(text)
    check(reader, "input", cause)


def claim_npy(shape, data_bytes, descr="<f8", fortran_order=False):
    """The data are a hole in the file, which takes no space."""
    name = "x".join(map(str, shape)) + ".npy"
    with open(name, "wb") as file:
        np.lib.format.write_array_header_1_0(file, {"descr": descr, "fortran_order": fortran_order, "shape": shape})
        file.truncate(file.tell() + data_bytes)
    return name


def test_npy_without_its_data():
    for shape in ((2**14, 2**14), (2**40,), (2**40, 2**40), (2**70, 1)):
        for reader in READERS:
            check(reader, claim_npy(shape, 64), "cannot read")


def test_npy_of_no_entries():
    for shape in ((2**58, 0, 0), (2**58, 0), (0, 2**63), (2, 0, 2**63)):
        for reader in READERS:
            check(reader, claim_npy(shape, 0), "cannot read")


def test_npy_larger_than_memory():
    for shape in ((2**14, 2**14), (23169, 23169), (1, 2**30), (2**29, 4)):
        for reader in READERS:
            check(reader, claim_npy(shape, shape[0] * shape[1], "|u1"), "")
    check(MATRIX, claim_npy((2**14, 2**14), 2**31, fortran_order=True), "out of memory")


def test_npy_with_a_huge_header():
    Path("input").write_bytes(b"\x93NUMPY\2\0\xff\xff\xff\x7f{")
    for size in (100, 2**31 + 100):
        os.truncate("input", size)
        check(MATRIX, "input", "header")


def test_hdf5_with_unallocated_extents():
    for shape in ((2**14, 2**14), (2**29, 2**29), (1, 2**40), (2**40, 4), (2**40,), (2**40, 0, 0), (2**62, 2**62)):
        name = "x".join(map(str, shape)) + ".h5"
        with h5py.File(name, "w") as file:
            file.create_dataset("table/spins", shape, "f8", chunks=(1,) * len(shape), maxshape=(None,) * len(shape))
        for reader in READERS:
            check(reader, name, "")


def test_too_many_spins():
    with h5py.File("spins.h5", "w") as file:
        file.create_dataset("table/spins", (2**40, 8), "i1", chunks=(1024, 8), fillvalue=1)
    check(SPINS, "spins.h5", "limit")
    check(SPINS, claim_npy((2**27, 8), 2**30, "|u1"), "out of memory")


def test_matrix_market():
    for reader in (UNITARY, MATRIX, MODEL):
        check_text(reader, f"{MARKET} coordinate real general\n1e12 1e12 1\n1 1 1\n", "must be a whole number from 0")
        check_text(reader, f"{MARKET} coordinate real general\n2 2 9e15\n1 1 1\n", "cut short")
        check_text(reader, f"{MARKET} array real general\n16384 16384\n1\n", "")
        check_text(reader, f"{MARKET} coordinate complex general\n16384 16384 1\n1 1 1 0\n", "")
    check_text(MODEL, f"{MARKET} coordinate real general\n{2**25} {2**25} 2\n1 2 1\n", "cut short")


def test_counted_triples_and_qbsolv():
    for header in ("{} {}", "p qubo 0 {} 0 {}"):
        reader = "isingsrc problem=qubo location={}"
        check_text(reader, header.format(2**40, 1) + "\n1 2 1\n", f"from 0 to {2**25}")
        check_text(reader, header.format(3, 2**40) + "\n1 2 1\n", f"from 0 to {2**28}")
        check_text(reader, header.format(2**25, 2**28) + "\n1 2 1\n", "cut short")
        check_text(reader, header.format(2**25, 1) + "\n1 2 1\n")


def test_circuits():
    reader = "statesrc qubits=2 ! statecircuit location={}"
    check_text(reader, f"{2**40}\n0 h 0\n", "number of qubits, from 1 to 48")
    check_text(reader, "48\n0 h 47\n", "48")
    check_text(reader, f"2\n{2**64 - 1} h 0\n")


def test_raw_dumps():
    check_text("statesrc layout=qsim qubits=48 location={}", "0" * 256, "has 256 bytes")
    os.truncate("input", 8 << 30)
    check("statesrc layout=qsim qubits=30 location={}", "input", "B free")
    check(MATRIX, "input", "cannot read input")


def test_text_is_read_in_linear_time():
    """In quadratic time, each would outlast the timeout."""
    check_text(MATRIX, "\u2212" * 4_000_000, "no line of numbers")
    check_text(MATRIX, "a 1\na b 1\n" * 400_000 + "a\n", "no line of numbers")
    check_text(MODEL, "#" * 1_000_000 + "vartype n", "no line of two variables")


main(globals())
