"""histestimate gives the numbers that histsink writes, and only for finished work."""

import os
import signal
from glob import glob
from pathlib import Path

import h5py
import numpy as np
from harness import attribute, launch, main, on_both_devices, read, refused, run
from signals import end, start, wait_until

TABLES = "multifilesink location=table-%04d"
BOTH = f"tee name=t ! histsink location=out.h5 t. ! histestimate ! {TABLES}"
SMALL = "unitarysrc modes=6 ! bmctefused p=3 samples=5000"
SEVERAL = "unitarysrc modes=6 count=3 ! bmctefused p=3 samples=5000"
HISTOGRAMS = [
    SMALL,
    f"{SMALL} bins=pair weight=none",
    f"{SMALL} bins=pattern",
    f"{SMALL} groups=0-1;2-4",
    f"{SMALL} shard=0/3",
    "unitarysrc modes=6 ! bmctefused p=3 samples=1",
    f"{SEVERAL} bins=pair",
    f"{SEVERAL} over=problems",
    f"{SEVERAL} over=problems bins=pattern",
    f"{SEVERAL} over=problems shard=0/2",
    "unitarysrc modes=5 ! fockenum p=3",
    "unitarysrc modes=5 ! bosonsampler p=3 transmission=0.7 samples=3000 ! histreduce bins=pattern",
    "rngsrc samples=5000 batch=700 ! queue ! histreduce range=0.1,0.8 num-bins=7",
    "rngsrc samples=5000 dims=3 ! histreduce",
    "rngsrc samples=50 dims=2 type=u32 ! histreduce",
    "rngsrc samples=5000 ! uniformtest",
    "isingsrc chimera=1x2 ! annealer reads=200 sweeps=5 ! histreduce",
    "census k=6",
    "integratefused expression=exp(x0*x1) generator=sobol samples=65536",
]


def tables():
    return sorted(glob("table-*"))


def columns_in_file():
    """Those of each problem, as histestimate has them."""
    with h5py.File("out.h5") as file:
        group = file["histogram"]
        results = [group[name][()] for name in ("value", "error", "count") if name in group]
        labels = [group["bin"][()]]
        if "other_bin" in group:
            labels = np.meshgrid(group["bin"][()], group["other_bin"][()], indexing="ij")
        problems = zip(*results, strict=True) if group["value"].dims[0].keys() == ["problem"] else [results]
        return [[*labels, *each] for each in problems]


def assert_same_as_file(line, tolerance=0):
    expected = columns_in_file()
    assert len(tables()) == len(expected), line
    for name, columns in zip(tables(), expected, strict=True):
        table, place = Path(name).read_bytes(), 0
        assert len(table) == sum(column.nbytes for column in columns), line
        for column in columns:
            given = np.frombuffer(table, column.dtype, column.size, place)
            assert np.allclose(given, column.ravel(), rtol=tolerance, atol=0, equal_nan=True), (line, given, column)
            place += column.nbytes
        os.remove(name)


@on_both_devices
def test_same_as_histsink():
    for line in HISTOGRAMS:
        run(f"{line} ! {BOTH.replace('out.h5', 'out-0.h5')}")
        os.rename("out-0.h5", "out.h5")
        assert_same_as_file(line)


def test_keys_ascend():
    for kind in ("u32", "f32"):
        run(f"rngsrc samples=20000 dims=3 type={kind} ! histreduce bins=distinct ! histsink location=out.h5")
        assert read("histogram/bin").tolist() == sorted(read("histogram/bin").tolist())


def test_merged_shards():
    for shard in range(2):
        run(f"{SEVERAL} over=problems shard={shard}/2 ! histsink location=part-%d.h5")
    run(f"histmerge location=part-*.h5 ! {BOTH}")
    assert_same_as_file("histmerge")


def test_problems_list_their_own_patterns():
    run(f"unitarysrc modes=9 count=3 ! bmctefused p=3 samples=40 bins=pattern ! {BOTH}")
    for name, values in zip(tables(), read("histogram/value"), strict=True):
        table, met = Path(name).read_bytes(), values > 0
        assert not met.all() and table.startswith(read("histogram/bin")[met].tobytes() + values[met].tobytes())


def test_blank_problems():
    balanced = np.array([[1, 1], [1, -1]]) / 2**0.5
    np.save("in.npy", [balanced] * 12)
    run(f"unitarysrc location=in.npy ! bmctefused p=2 samples=1 ! {BOTH}")
    assert 0 < np.isnan(read("histogram/value")[:, 0]).sum() < 12
    assert_same_as_file("blank")


@on_both_devices
def test_stopped_early():
    for line in (
        "integratefused expression=sin(x) samples=1e12 tolerance=1e-3",
        "rngsrc samples=1e12 ! queue ! mcintegrate expression=sin(x) tolerance=1e-3",
        "isingsrc chimera=1x1 ! annealer reads=1e9 sweeps=20 target=0 stop-at-target=true ! histreduce",
    ):
        run(f"{line} ! {BOTH}")
        assert attribute("stopped_early") == 1
        assert_same_as_file(line)


def test_live_ends_in_the_result():
    line = "unitarysrc modes=6 ! modesampler p=3 samples=1000 batch=100 ! identity sleep-time=100000 ! histreduce"
    run(f"{line} ! tee name=t ! histsink location=out.h5 t. ! histestimate live=true ! {TABLES}")
    counted = [np.fromfile(name, np.int64)[-6:].sum() for name in tables()]
    assert len(counted) > 2 and counted == sorted(set(counted)) and counted[-1] == 3000
    for name in tables()[:-1]:
        os.remove(name)
    assert_same_as_file(line)


def interrupt(samples, *options):
    """Once there is a running estimate."""
    Path("running").unlink(missing_ok=True)
    process = start(
        f"unitarysrc ! bmctefused samples={samples} ! tee name=t ! queue ! histestimate ! {TABLES} "
        "t. ! queue ! histestimate live=true ! multifilesink location=running",
        *options,
    )
    wait_until(Path("running").exists, process)
    return end(process, signal.SIGINT)


def test_interrupted():
    for options in ([], ["-e"]):
        process = interrupt("1e17", *options)
        assert process.returncode == 1 and "histestimate: interrupted" in process.said and not tables(), process.said


def test_endless():
    process = interrupt("inf")
    assert process.returncode == 1 and "gst-launch -e" in process.said and not tables(), process.said
    process = interrupt("inf", "-e")
    assert process.returncode == 0 and len(tables()) == 1, process.said
    assert np.isclose(np.fromfile(tables()[0])[36:72].sum(), 6)


def test_beside_a_sink_that_resumes():
    work = (
        "unitarysrc modes=6 count=2 ! modesampler p=3 samples=2000 batch=100 ! identity sleep-time=40000 ! histreduce"
    )
    line = (
        f"{work} ! tee name=t ! queue ! histsink checkpoint=0.01 location=out.h5 t. ! queue ! histestimate ! {TABLES}"
    )
    process = start(line)
    wait_until(lambda: glob("out.h5.*.checkpoint.partial"), process)
    end(process, signal.SIGKILL)
    assert launch(line).returncode == 0 and attribute("resumed_samples") > 0
    assert_same_as_file(line, 1e-12)


def test_beside_a_stock_sink():
    """It would fill its queue while the pipeline waited for the first estimate."""
    rows = "rngsrc samples=1e5 batch=100 ! tee name=t ! queue max-size-buffers=2 ! filesink location=rows"
    assert launch(f"{rows} t. ! queue ! histreduce ! histestimate ! {TABLES}", timeout=100).returncode == 0
    assert np.isclose(np.fromfile(tables()[0])[1], np.fromfile("rows").mean())


def test_refusals():
    for after in ("h5sink location=out.h5", "queue ! h5sink location=out.h5", "histsink location=out.h5"):
        refused(f"{SMALL} ! histestimate ! {after}", "put histsink in its place")
    refused("rngsrc ! histestimate ! fakesink", "takes a histogram")
    refused(f"{SMALL} ! histestimate", "goes nowhere")
    refused(f"{SEVERAL} ! identity drop-probability=1 ! histestimate ! fakesink", "the output is incomplete")
    many = "unitarysrc modes=6 count=200 ! bmctefused p=3 samples=10"
    refused(f"{many} ! identity drop-probability=0.3 ! histestimate ! fakesink", "rows were lost")
    assert not os.listdir()


main(globals())
