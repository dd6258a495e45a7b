"""Result files of every kind open as they are in h5py, xarray and h5dump, and histograms as NeXus plottable data."""

import functools
import importlib.util
import logging
import os
import re
import subprocess
import tempfile
import warnings
from pathlib import Path
from unittest import TestCase

import h5py
import numpy as np
import xarray
from harness import Skip, main, refused, run
from jobs import write_inputs

PHOTONS = {
    "mode": "bmctefused p=2 samples=999",
    "pair": "bmctefused p=2 samples=999 bins=pair",
    "pattern": "bosonsampler p=2 samples=999 transmission=0.8 ! histreduce bins=pattern",
    "partition": "bmctefused p=2 samples=999 groups=0-1;2",
    "linear": "modesampler p=2 samples=999 ! gather ! ryser ! bmcteweight ! histreduce column=weight range=0,2",
    "mean": "modesampler p=2 samples=999 ! gather ! ryser ! histreduce column=permanent",
    "exact": "fockenum p=2",
}
HISTOGRAMS = {
    f"{name}-{count}": f"unitarysrc modes=5 count={count} ! {line}"
    for name, line in PHOTONS.items()
    for count in (1, 3)
} | {
    "averaged": "unitarysrc modes=5 count=3 ! bmctefused p=2 samples=999 over=problems",
    "compressed": "unitarysrc modes=200 ! bmctefused p=2 samples=99 bins=pattern",
    "energies": "isingsrc location=model.json ! annealer sweeps=9 ! histreduce",
    "spins": "isingsrc chimera=1x1 ! annealer sweeps=9 ! histreduce column=spins",
    "bits": "statesrc qubits=3 init=uniform ! statemeasure qubits=0 ! statesampler samples=99 ! histreduce",
    "census": "census k=6",
    "integral": "integratefused expression=x0*x1 samples=999",
    "uniformity": "rngsrc samples=999 ! uniformtest",
}
OTHERS = {
    "unitaries": "unitarysrc modes=3 count=2",
    "rows": "unitarysrc modes=3 ! modesampler p=2 samples=9 ! gather ! ryser ! bmcteweight",
    "several": "unitarysrc modes=3 count=2 ! bosonsampler p=2 samples=9 ! bosonprob",
    "model": "isingsrc location=model.json",
    "reads": "isingsrc location=model.json ! annealer reads=9 sweeps=9",
    "state": "statesrc qubits=3 init=uniform ! statemeasure qubits=1",
    "dot": "statesrc qubits=3 ! tee name=t t. ! statedot name=d t. ! d. d.",
    "points": "rngsrc dims=2 samples=9 type=f32",
    "sets": "subsetsrc k=2 ! gf2classify",
}
CUT_SHORT = "unitarysrc modes=5 count=3 ! modesampler p=2 samples=99 batch=10 ! identity error-after=15"
FOLDER = tempfile.TemporaryDirectory()


@functools.cache
def results():
    """The paths of the histograms, and those of the other files."""
    os.chdir(FOLDER.name)
    write_inputs()
    for shard in "0/2", "1/2":
        run(f"unitarysrc modes=5 ! bmctefused p=2 samples=99 shard={shard} ! histsink location=histogram-shard%d.h5")
    for name, line in (HISTOGRAMS | {"merged": "histmerge location=histogram-shard*.h5"}).items():
        run(f"{line} ! histsink location=histogram-{name}.h5")
    for name, line in OTHERS.items():
        run(f"{line} ! h5sink location=other-{name}.h5")
    refused(f"{CUT_SHORT} ! histreduce ! histsink checkpoint=0 location=histogram-cut.h5", "Failed after")
    refused(f"{CUT_SHORT} ! h5sink checkpoint=0 location=other-cut.h5", "Failed after")
    histograms, others = (sorted(Path.cwd().glob(f"{kind}-*")) for kind in ("histogram", "other"))
    assert len(histograms) == len(HISTOGRAMS) + 4 and len(others) == len(OTHERS) + 1
    return histograms, others


def every_file():
    return sum(results(), [])


def arrays_of(path):
    """By their paths, without the empty datasets that stand for unlabelled axes."""
    arrays = {}

    def take(name, item):
        if isinstance(item, h5py.Dataset) and not item.attrs.get("NAME", b"").startswith(b"This is a netCDF dim"):
            arrays[name] = item.asstr()[()] if h5py.check_string_dtype(item.dtype) else item[()]

    with h5py.File(path) as file:
        file.visititems(take)
    return arrays


def test_h5py():
    for path in every_file():
        with h5py.File(path) as file:
            attributes = dict(file.attrs)
            assert attributes["complete"] == (path.suffix == ".h5") and attributes["format_version"] == 1, path
            assert all(isinstance(value, (str, np.number)) for value in attributes.values()), path
            for name, array in arrays_of(path).items():
                assert np.asarray(array).dtype.kind in "iufcO", (path, name)
                scales = [[len(scale) for scale in axis.values()] for axis in file[name].dims]
                is_scale = h5py.h5ds.is_scale(file[name].id)
                assert is_scale or scales == [[length] for length in np.shape(array)], (path, name)


def test_xarray():
    for path in every_file():
        for name, array in arrays_of(path).items():
            group, _, variable = name.rpartition("/")
            with warnings.catch_warnings():
                warnings.simplefilter("error", UserWarning)
                with xarray.open_dataset(path, group=group or None, engine="h5netcdf") as opened:
                    np.testing.assert_array_equal(opened[variable].values, array, f"{path} {name}")
                    assert len(set(opened[variable].dims)) == np.ndim(array), (path, name)


def h5dump(*arguments):
    ended = subprocess.run(["h5dump", *arguments], capture_output=True, text=True)
    assert ended.returncode == 0 and not ended.stderr, (arguments, ended.stderr)
    return ended.stdout


def test_h5dump():
    for path in every_file():
        listed = set(re.findall(r'DATASET "(\w+)"', h5dump(path)))
        assert listed >= {os.path.basename(name) for name in arrays_of(path)} != set(), path
    for path in results()[0]:
        h5dump("--dataset=/histogram/value", "--binary=NATIVE", "--output=value.bin", path)
        assert Path("value.bin").read_bytes() == arrays_of(path)["histogram/value"].tobytes(), path


def test_default_attributes_lead_to_the_plot():
    """The steps of the NeXus manual's "Find the plottable data"."""
    for path in results()[0]:
        with h5py.File(path) as file:
            group = file
            while "default" in group.attrs:
                group = group[group.attrs["default"]]
            signal = group[group.attrs["signal"]]
            assert group.attrs["NX_class"] == "NXdata" and signal.name == "/histogram/value", path
            for axis, length in zip(group.attrs["axes"], signal.shape, strict=True):
                assert axis == "." or group[axis].shape == (length,), (path, axis)


def test_silx_plots_histograms():
    if importlib.util.find_spec("silx") is None:
        raise Skip("silx is not installed")
    from silx.io import nxdata

    for path in results()[0]:
        arrays = arrays_of(path)
        with h5py.File(path) as file, TestCase().assertNoLogs("silx", logging.WARNING):
            plot = nxdata.get_default(file)
            assert plot is not None and plot.is_valid, path
            np.testing.assert_array_equal(plot.signal, arrays["histogram/value"], str(path))
            np.testing.assert_array_equal(plot.errors, arrays["histogram/error"], str(path))
            if arrays["histogram/bin"].ndim == 1 and "other_bin" not in plot.group:
                np.testing.assert_array_equal(plot.axes[-1], arrays["histogram/bin"], str(path))


main(globals())
