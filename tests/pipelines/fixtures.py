"""A kept file of each kind, in each released version of the format, still opens whole and means what it did."""

import shutil
from pathlib import Path

import h5py
from harness import main, refused, run
from jobs import assert_same

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
BOSONS = "unitarysrc modes=4 count=2"
TABLE = "h5src location={} ! h5sink"
HISTOGRAM = "histmerge location={} ! histsink"
# The line that made each, and one that reads it. Those of shards were made with shard=0/2 and 1/2.
KINDS = {
    "table": (f"{BOSONS} ! modesampler p=2 samples=5 ! gather ! ryser ! bmcteweight ! h5sink", TABLE),
    "pairs": (f"{BOSONS} ! bmctefused p=2 samples=99 bins=pair ! histsink", HISTOGRAM),
    "patterns": (f"{BOSONS} ! bosonsampler p=2 samples=99 ! histreduce bins=pattern ! histsink", HISTOGRAM),
    "linear": ("rngsrc samples=99 ! histreduce range=0.1,0.9 num-bins=4 ! histsink", HISTOGRAM),
    "integral": ("integratefused expression=x*x samples=999 ! histsink", HISTOGRAM),
    "census": ("census k=4 ! histsink", HISTOGRAM),
    "state": ("statesrc qubits=2 init=uniform ! statescale factor=1j ! h5sink", "statesrc location={} ! h5sink"),
    "unitary": ("unitarysrc modes=3 ! h5sink", "unitarysrc location={} ! h5sink"),
    "integral-*": ("integratefused expression=x*x generator=sobol samples=999 ! histsink", HISTOGRAM),
    "permanent-*": ("unitarysrc modes=3 ! h5sink location=u.h5\nmatrixsrc location=u.h5 ! ryser ! h5sink", TABLE),
}


def arrays_only(path):
    with h5py.File(path, "a") as file:
        file.attrs.clear()
    return path


def test_each_kind_is_read_back_and_made_again():
    for name, (maker, reader) in KINDS.items():
        for line in f"{maker} location=again.h5".splitlines():
            run(line)
        run(reader.format(FIXTURES / f"v1-{name}.h5") + " location=read.h5")
        expected = "again.h5" if "*" in name else shutil.copy(FIXTURES / f"v1-{name}.h5", "kept.h5")
        # Another build or processor rounds differently.
        assert_same(arrays_only(expected), "read.h5", exact=("table/", "inputs/") * (name == "table"))
        assert_same(expected, "again.h5", exact=())


def test_a_newer_version_is_refused():
    for name, (_, reader) in KINDS.items():
        shutil.copy(next(FIXTURES.glob(f"v1-{name}.h5")), "new.h5")
        with h5py.File("new.h5", "a") as file:
            file.attrs["format_version"] = 2
        refused(reader.format("new.h5") + " location=out.h5", "it has format version 2, but this release reads up to 1")


main(globals())
