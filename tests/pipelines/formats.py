"""Files that NumPy and h5py write are read, and ours open in h5py, xarray and NumPy."""

import os
import resource
import signal
from pathlib import Path

import h5py
import numpy as np
import xarray
from harness import main, read, refused, run

random = np.random.default_rng(1)


def unitaries(count, modes):
    return np.linalg.qr(random.normal(size=(count, modes, modes, 2)) @ [1, 1j])[0]


def loaded(settings):
    run(f"unitarysrc {settings} ! h5sink location=out.h5")
    return read("inputs/unitary")


def test_npy_types_and_orders():
    stack = unitaries(3, 5)
    orthogonal = np.linalg.qr(random.normal(size=(5, 5)))[0]
    permutation = np.eye(5)[[2, 0, 1, 4, 3]]
    cases = [(stack, kind, 1e-14) for kind in ("<c16", ">c16", "clongdouble")] + [(stack[0], ">c8", 1e-6)]
    cases += [(orthogonal, "f8", 1e-14), (orthogonal, ">f4", 1e-6), (orthogonal, "f2", 1e-3)]
    cases += [(permutation, kind, 0) for kind in ("bool", "u1", ">u2")] + [
        (-permutation, kind, 0) for kind in ("i1", ">i4", "i8")
    ]
    for array, kind, tolerance in cases:
        for order in "CF":
            np.save("u.npy", np.array(array, dtype=kind, order=order))
            assert abs(loaded("location=u.npy") - array).max() <= tolerance, (kind, order)
    for version in (2, 0), (3, 0):
        with open("u.bin", "wb") as file:
            np.lib.format.write_array(file, stack, version)
        assert (loaded("location=u.bin count=2 transpose=true") == stack[:2].transpose(0, 2, 1)).all()


def test_bad_npy():
    line = "unitarysrc location=u.npy ! h5sink location=out.h5"
    with_nan = np.eye(3)
    with_nan[1, 2] = np.nan
    for array, cause in [
        (np.ones(4), "has 1 axis"),
        (np.ones((2, 3)), "2×3"),
        (np.ones((0, 2, 2)), "no matrices"),
        (np.array([["a"]]), "not a type of number"),
        (with_nan, "entry [1, 2] of matrix 0 is nan"),
        (0.8 * np.eye(3), "not unitary"),
        (np.array([np.eye(2), np.ones((2, 2))]), "matrix 1: the matrix is not unitary"),
    ]:
        np.save("u.npy", array)
        refused(line, cause)
    whole = Path("u.npy").read_bytes()
    for length in 7, 40, len(whole) - 1:
        Path("u.npy").write_bytes(whole[:length])
        refused(line, "cut short")
    assert not os.path.exists("out.h5")


def test_rounded_matrix_is_repaired():
    rounded = unitaries(1, 9)[0].round(3)
    np.save("u.npy", rounded)
    left, _, right = np.linalg.svd(rounded)
    assert abs(loaded("location=u.npy") - left @ right).max() < 1e-13
    assert np.isclose(read("inputs/deviation"), abs(rounded @ rounded.conj().T - np.eye(9)).max())


def test_hdf5_input():
    stack = unitaries(2, 4)
    with h5py.File("u.h5", "w") as file:
        file["chip/U"] = stack
        file["note"] = "text"
    assert (loaded("location=u.h5") == stack).all()
    assert (loaded("location=out.h5") == stack).all()

    with h5py.File("u.h5", "a") as file:
        file["named"] = np.rec.fromarrays([stack[0].imag, stack[0].real], names="imag,real")
        file["real"] = np.eye(3, dtype="i4")
    assert (loaded("location=u.h5 dataset=named") == stack[0]).all()
    assert (loaded("location=u.h5 dataset=/real") == np.eye(3)).all()
    refused("unitarysrc location=u.h5 ! fakesink", "one of its matrices: chip/U, named, real")
    refused("unitarysrc location=u.h5 dataset=V ! fakesink", "no dataset V")
    refused("unitarysrc location=u.h5 dataset=real modes=4 ! fakesink", "has 3")
    refused("unitarysrc location=u.h5 dataset=real count=2 ! fakesink", "holds only 1")


def test_xarray_names_every_axis():
    for settings, axes in [
        ("bins=mode", ("bin",)),
        ("bins=pair", ("bin", "other_bin")),
        ("bins=pattern", ("index",)),
        ("groups=0-1;2", ("index",)),
    ]:
        for count, leading in (1, ()), (3, ("problem",)):
            run(f"unitarysrc modes=5 count={count} ! bmctefused p=2 samples=999 {settings} ! histsink location=out.h5")
            with xarray.open_dataset("out.h5", group="histogram", engine="h5netcdf") as histogram:
                assert histogram["value"].dims == histogram["error"].dims == leading + axes
                assert (histogram["value"].values == read("histogram/value")).all()


def test_attributes():
    run("unitarysrc seed=18446744073709551615 ! bmctefused p=010 samples=2.5e3 weight=RAW ! histsink location=100%s.h5")
    with h5py.File("100%s.h5") as file:
        attributes = dict(file.attrs)
    expected = {"format_version": 1, "complete": 1, "samples": 2500, "resumed_samples": 0, "weight": "raw"}
    expected |= {"bmctefused.p": 10, "unitarysrc.seed": 2**64 - 1, "histsink.location": "100%s.h5"}
    assert {name: attributes[name] for name in expected} == expected
    assert attributes["device"].startswith(("cpu", "cuda"))
    assert 0 < attributes["seconds"] < 60 and 0 < attributes["setup_seconds"] < 60


def test_histograms_equal_numpy():
    run(
        "unitarysrc modes=5 ! modesampler p=3 samples=5000 ! tee name=m "
        "! histreduce bins=pattern ! histsink location=p.h5 "
        "m. ! gather ! ryser ! bmcteweight ! tee name=w ! h5sink location=out.h5 "
        "w. ! histreduce column=weight range=0.5,4 num-bins=7 ! histsink location=w.h5 "
        "w. ! histreduce column=permanent ! histsink location=a.h5"
    )
    patterns, counts = np.unique(np.sort(read("table/modes")), axis=0, return_counts=True)
    assert (read("histogram/bin", "p.h5") == patterns).all()
    assert (read("histogram/count", "p.h5") == counts).all()
    assert (read("histogram/occupation", "p.h5") == [np.bincount(row, minlength=5) for row in patterns]).all()

    weights = read("table/weight")
    assert (read("histogram/count", "w.h5") == np.histogram(weights, 7, (0.5, 4))[0]).all()
    assert np.allclose(read("histogram/bin", "w.h5"), np.arange(0.75, 4, 0.5))
    assert np.allclose(read("histogram/outside", "w.h5"), [np.mean(weights < 0.5), np.mean(weights > 4)])
    assert np.isclose(read("histogram/value", "a.h5") @ [1, 1j], np.average(read("table/permanent"), weights=weights))


def test_text_equals_hdf5():
    sinks = "tee name=t ! {0} location=out.h5 t. ! {0} location=out.CSV t. ! {0} location=out.txt"
    run("unitarysrc modes=3 count=2 ! bmctefused p=2 bins=pair samples=99 ! " + sinks.format("histsink"))
    table = np.genfromtxt("out.CSV", delimiter=",", names=True)
    assert table.dtype.names == ("problem", "bin", "other_bin", "value", "error")
    assert (np.loadtxt("out.txt")[:, :3] == list(np.ndindex(2, 3, 3))).all()
    assert (table["error"] == read("histogram/error").ravel()).all()

    run(
        "unitarysrc modes=3 ! modesampler p=2 samples=9999 ! gather ! ryser ! "
        + sinks.format("h5sink columns=permanent,modes")
    )
    assert Path("out.CSV").read_text().startswith("permanent_re,permanent_im,n_0,n_1,n_2\n")
    rows = np.loadtxt("out.txt")
    assert (rows[:, :2] @ [1, 1j] == read("table/permanent")).all()
    assert (rows[:, 2:] == [np.bincount(row, minlength=3) for row in read("table/modes")]).all()


def test_text_keeps_every_bit():
    values = np.random.default_rng(0).integers(0, 0x7FF << 52, 10000).view(float) * np.resize([1, -1], 10000)
    values[:6] = 0, 5e-324, 1e15, 1e17, 1e-5, np.finfo(float).max
    for style, separator in ("%.17g", ","), ("%+.18e", "\t"), ("%.40E", " "):
        np.savetxt("in.txt", values.reshape(100, 100), style, separator)
        run("matrixsrc location=in.txt ! h5sink location=out.csv")
        assert Path("out.csv").read_text().split()[1].split(",") == [f"{value:.17g}" for value in values]


def test_raw_sink():
    run(
        "unitarysrc ! modesampler samples=999 batch=100 ! tee name=t "
        "! queue ! filesink location=raw t. ! queue ! h5sink location=out.h5"
    )
    assert (np.fromfile("raw", np.int32) == read("table/modes").ravel()).all()


def test_replacing_a_file():
    run("unitarysrc modes=2 ! h5sink location=real.h5")
    os.chmod("real.h5", 0o600)
    os.symlink("real.h5", "out.h5")
    with h5py.File("out.h5") as held:
        run("unitarysrc modes=3 ! h5sink location=out.h5")
        assert held["inputs/unitary"][()].shape == (2, 2)
    assert read("inputs/unitary", "real.h5").shape == (3, 3)
    assert os.path.islink("out.h5") and os.stat("real.h5").st_mode & 0o777 == 0o600
    assert sorted(os.listdir()) == ["out.h5", "real.h5"]


def test_no_room():
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (10000, 10000))

    for name in "out.h5", "out.csv":
        for line in "modesampler ! h5sink", "bmctefused bins=pair samples=99 ! histsink":
            Path(name).write_text("earlier")
            refused(
                f"unitarysrc ! {line} location={name}", f"cannot write {name}: File too large", preexec_fn=limit_files
            )
            assert Path(name).read_text() == "earlier"
    assert sorted(os.listdir()) == ["out.csv", "out.h5"]


main(globals())
