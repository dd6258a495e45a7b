"""Permanents of matrices in files, and the forms that those files take."""

import math
from pathlib import Path

import numpy as np
from harness import data_file, main, on_both_devices, on_gpu, read, refused, run
from optics import haar, permanent

LINE = "matrixsrc location={} ! ryser ! h5sink location=out.h5"


def permanents(location):
    run(LINE.format(location))
    return read("table/permanent")


def relative_error(matrix, expected):
    np.save("m.npy", matrix)
    return abs(permanents("m.npy")[0] / expected - 1)


@on_both_devices
def test_cases():
    assert relative_error(np.ones((0, 0)), 1) == relative_error([[2 - 3j]], 2 - 3j) == 0
    assert relative_error(np.full((33, 33), 1 / 33), 6.725516941137578e-14) < 1e-13
    assert relative_error(np.full((24, 24), 0.3), math.factorial(24) * 0.3**24) < 1e-11
    lopsided = np.ones((8, 8))
    lopsided[2] = 1e6
    assert relative_error(lopsided, 4.032e10) < 1e-14 and relative_error(lopsided.T, 4.032e10) < 1e-14
    assert read("table/permanent").dtype == float
    for shape in (51, 51), (2, 3):
        np.save("m.npy", np.ones(shape))
        refused(LINE.format("m.npy"), f"the matrix is {shape[0]}×{shape[1]}")


@on_both_devices
def test_stack():
    stack = np.random.default_rng(1).normal(size=(40, 9, 9, 2)) @ [1, 1j]
    np.save("m.npy", stack)
    assert np.allclose(permanents("m.npy batch=7"), [permanent(matrix) for matrix in stack], 1e-11, 0)


@on_both_devices
def test_large_entries_outside_the_permanent():
    random = np.random.default_rng(3)
    for size in 8, 12, 16, 24:
        banded = np.eye(size) + np.eye(size, k=1) + np.eye(size, k=-1)
        scales = 100.0 ** np.arange(size)
        fibonacci = round(((1 + 5**0.5) / 2) ** (size + 1) / 5**0.5)
        for factor in 1, 1j:
            assert relative_error(factor * banded * scales[:, None] / scales, fibonacci) < 1e-12
            assert (
                relative_error(factor * (np.eye(size) + 100 * np.triu(np.ones(size), 1))[random.permutation(size)], 1)
                < 1e-12
            )
        blocked = random.random((size, size))
        blocked[: size // 2 + 1, : size // 2] = 0
        assert relative_error(blocked, 1) == 1 and read("table/permanent") == 0
    for size in 9, 14:
        wild = (
            random.random((30, size, size)) ** 20
            * (random.random((30, size, size)) < 0.5)
            * 10.0 ** random.integers(-9, 9, size)
        )
        np.save("m.npy", wild)
        assert np.allclose(permanents("m.npy"), [permanent(matrix).real for matrix in wild], 1e-10, 0)


@on_gpu
def test_accuracy_of_large_ones():
    """The bounds are SUperman's errors on the same kind of matrix."""
    for size, bound in (30, 5e-14), (32, 4e-13), (36, 3e-12), (40, 3e-11):
        x, y = np.exp(1j * np.random.default_rng(size).uniform(-0.3, 0.3, (2, size)) * [[1], [10]])
        error = relative_error(np.outer(x, y), math.factorial(size) * x.prod() * y.prod())
        print(f"# n={size}: relative error {error:.2g}")
        assert error <= bound


@on_both_devices
def test_public_files():
    for name, expected in [
        ("u_hom", 0),
        ("u_random_3", -0.2467451848573 + 0.3761440553564j),
        ("u_random_8", -2.534561360472e-3 + 3.086228138810e-3j),
        ("complex.mtx", 8.159152832478977e47),
    ]:
        assert abs(permanents(data_file(f"matrices/{name}"))[0] - expected) <= 1e-12 * abs(expected) + 1e-16
    for name in "u_hom", "u_random_3", "u_random_8", "boson_sampling_example_U4.npy", "unitary_matrix.csv":
        run(f"unitarysrc location={data_file(f'matrices/{name}')} ! h5sink location=out.h5")
        assert read("inputs/deviation") < 2e-3
    assert read("inputs/unitary").shape == (9, 9) and abs(read("inputs/unitary")[0, 0] - (-0.0054 + 0.2077j)) < 1e-3


def loaded(text, name="m.txt"):
    Path(name).write_bytes(text.encode())
    run(f"matrixsrc location={name} ! h5sink location=out.h5")
    return read("table/matrix")[0].tolist()


def test_text_forms():
    for text in [
        "(0.5+1j) (-2+0j)\n(0-0.25j) (3e0-4e0j)",
        "\ufeffMy chip, run 2\r\n\r\n0.5+1i, -2,\r\n-0.25i, 3 - 4i,\r\n,,\r\n",
        "[[0.5+1.j -2.+0.j]\n [-0.-0.25j 3.-4.j]]\n",
        '"0,5+1j";"-2"\n"−0,25j";"3-4j"\n',
        ",0,1\n0,(0.5+1j),(-2+0j)\n1,-0.25j,(3-4j)\n",
        ",Col1_Real,Col1_Imag,Col2_Real,Col2_Imag\nRow1,0.5,1,-2,0\nRow2,0,-0.25,3,-4\n",
        "Re 1\tRe 2\tIm 1\tIm 2\r0,5\t-2\t1\t0\r0\t3\t-0,25\t-4\r",
        "# problem 7\n0.5 + 1.0im  -2.0 + 0.0im\n0.0 - 0.25im  3.0 - 4.0im\n",
        "# im re im re\n1 0.5 0 -2\n-0.25 0 -4 3\n",
        "%%MatrixMarket matrix array complex general\n%row major\n2 2\n0.5 1\n0 -0.25\n-2 0\n3 -4\n",
        "%%MatrixMarket MATRIX Coordinate Complex General\r\n"
        "2 2 5\r\n2 2 1 -4\r\n1 1 .5 1\r\n1 2 -2 0\r\n2 1 0 -.25\r\n2 2 2 0\r\n",
    ]:
        assert loaded(text) == [[0.5 + 1j, -2], [-0.25j, 3 - 4j]], text


def test_market_symmetries():
    for banner, body, expected in [
        ("coordinate pattern symmetric", "2 2 2\n1 1\n2 1", [[1, 1], [1, 0]]),
        ("coordinate complex hermitian", "2 2 2\n1 1 3 0\n2 1 1 2", [[3, 1 - 2j], [1 + 2j, 0]]),
        ("array integer symmetric", "2 2\n1\n2\n3", [[1, 2], [2, 3]]),
        ("array real skew-symmetric", "3 3\n1\n2\n3", [[0, -1, -2], [1, 0, -3], [2, 3, 0]]),
    ]:
        assert loaded(f"%%MatrixMarket matrix {banner}\n{body}") == expected
    assert loaded("2 2 1\n1 2 7\n", "m.mtx") == [[0, 7], [0, 0]]


def test_unnamed_parts():
    unitary = haar(3)
    np.savetxt("u.csv", np.ascontiguousarray(unitary).view(float), delimiter=",")
    run("unitarysrc location=u.csv ! h5sink location=out.h5")
    assert (read("inputs/unitary") == unitary).all()
    refused(LINE.format("u.csv"), "say which are which")
    np.savetxt("u.csv", np.hstack([unitary.real, unitary.imag]), delimiter=",")
    refused("unitarysrc location=u.csv ! h5sink location=out.h5", "no header names them")


def test_own_text_is_read_back():
    for name, count in ("u.csv", 3), ("u.txt", 3), ("u.txt", 1):
        run(f"unitarysrc modes=4 count={count} ! tee name=t ! h5sink location={name} t. ! h5sink location=made.h5")
        run(f"unitarysrc location={name} ! h5sink location=out.h5")
        assert (read("inputs/unitary") == read("inputs/unitary", "made.h5")).all()


def test_damaged_text():
    banner = "%%MatrixMarket matrix coordinate real general\n"
    for text, cause in [
        ("1 2 3\n4 5 6\n", "line 2: it ends after 2 rows of 3"),
        ("1,2\n\n3\n", "line 3 has 1 numbers"),
        ("1,2\n3,nan\n", "line 2: 'nan' is not a finite number"),
        ("1,2\n3,1e999\n", "line 2: '1e999'"),
        ("1,,2\n3,4,5\n6,7,8\n", "line 1: ''"),
        ("(1+2j) (3+4j)\n(5+6j) (7+", "line 2: '7+'"),
        ("re,im,re\n1,2,3\n", "2 real and 1 imaginary"),
        (",2,3\n4,5,6\n7,8,9\n", "line 1: ''"),
        ("(1,2)\t(3,4)\n(1,2)\t(3,4)\n", "'(1,2)'"),
        ("1,2\n(3),4\n", "line 2: '(3)'"),
        ("", "no line of numbers"),
        ("1\0", "UTF-8"),
        (banner + "2 2 3\n1 1 1\n2 2 1\n", "line 4: it is cut short after 2 of 3"),
        (banner + "2 2 1\n1 1 1\n2 2 1\n", "line 4: there are more"),
        (banner + "2 2 1\n0 1 1\n", "line 3: '0' must be a whole number from 1 to 2"),
        (banner + "2 2 1\n1 1\n", "line 3 must have 3"),
        (banner + "99999999 99999999 0\n", "line 2: '99999999'"),
    ]:
        Path("m.txt").write_text(text)
        refused(LINE.format("m.txt"), cause)


main(globals())
