"""Runs that are killed, interrupted or out of room lose nothing. MC_TEST_KILLS asks for more than a few kills."""

import os
import random
import resource
import signal
import subprocess
import time
from collections import Counter
from glob import glob
from math import factorial
from pathlib import Path

import h5py
import numpy as np
from harness import Skip, attribute, command, launch, main, on_both_devices, on_gpu, read, refused, run
from jobs import JOBS, assert_same, line_of, write_inputs
from signals import end, start, wait_until

OFTEN = "checkpoint=0.02"
SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT)
DAYS = "unitarysrc ! bmctefused samples=1e17"
ROWS = "unitarysrc ! bosonsampler p=8 samples=150000 batch=1000 ! identity sleep-time=3000"


def checkpoints(location="out.h5"):
    return glob(f"{location}.*.checkpoint.partial")


def kill_after(line, condition=checkpoints, how=signal.SIGKILL):
    process = start(line)
    wait_until(condition, process)
    return end(process, how)


def kill_until_done(line, location, seconds, rng, tally):
    """`seconds` is what an undisturbed run takes."""
    while True:
        how = rng.choice(SIGNALS)
        process = start(f"{line} {OFTEN} location={location}", *rng.choice([[], ["-e"]]))
        try:
            process.wait(rng.uniform(0, 0.7) * seconds)
        except subprocess.TimeoutExpired:
            tally[how.name] += 1
        end(process, how)
        assert "WARNING" not in process.said and "Sanitizer" not in process.said, process.said
        tally["resumed"] += "resuming from its checkpoint" in process.said
        if location.endswith(".h5") and os.path.exists(f"{location}.partial"):
            assert attribute("complete", f"{location}.partial") == 0
        if os.path.exists(location):
            return
        assert process.returncode != 0
        seconds *= 1.1


def undisturbed(line):
    began = time.monotonic()
    run(line)
    return time.monotonic() - began


@on_both_devices
def test_kills_at_random_moments():
    """A GPU is slowed by small batches, so that the same work has moments to be killed at."""
    write_inputs()
    rng, tally = random.Random(int(os.environ.get("MC_TEST_SEED", 1))), Counter()
    size, rows, points = (0.05, 26, 10) if os.environ.get("MC_TEST_PRELOAD") else (0.4, 29, 14)
    np.save("m.npy", np.random.default_rng(0).normal(size=(rows, rows)))
    lines = {name: line_of(name, size, "threads=1") for name in JOBS} | {
        "permanent": "matrixsrc location=m.npy threads=1 ! ryser ! h5sink",
        "orbits": f"census k={points} threads=1 ! histsink",
        "rounds": "isingsrc chimera=4x4 ! annealer stop-at-target=true target=-1e9 reads=900 batch=50 threads=1"
        " ! h5sink",
    }
    if os.environ["GST_MC_DEVICE"] == "cuda":
        lines = {name: line_of(name, 1, f"batch={int(JOBS[name][1]) // 2000}") for name in JOBS}
    seconds = {name: undisturbed(f"{line} location={name}.h5") for name, line in lines.items()}
    while not tally or sum(tally[how.name] for how in SIGNALS) < int(os.environ.get("MC_TEST_KILLS", 0)):
        for name, line in lines.items():
            kill_until_done(line, "out.h5", seconds[name], rng, tally)
            assert_same(f"{name}.h5", "out.h5", but=["table/permanent"])
            if name == "permanent":
                assert np.allclose(read("table/permanent"), read("table/permanent", "permanent.h5"), rtol=1e-10, atol=0)
            for path in glob("out.h5*"):
                os.remove(path)
    print(f"# {dict(tally)}")
    assert tally["resumed"] > 0


@on_both_devices
def test_a_checkpoint_is_made_by_default():
    first = kill_after(f"{DAYS} ! histsink location=out.h5")
    assert "resuming" not in first.said and not os.path.exists("out.h5")
    saved = os.stat(*checkpoints()).st_ino
    line = f"{DAYS} threads=1 batch=1e5 ! histsink location=out.h5 {OFTEN}"
    second = kill_after(line, lambda: os.stat(*checkpoints()).st_ino != saved, signal.SIGINT)
    assert "out.h5: resuming from its checkpoint" in second.said and "the same line carries on" in second.said
    assert (
        second.returncode == 1
        and attribute("samples", "out.h5.partial") >= attribute("resumed_samples", "out.h5.partial") > 0
    )
    assert sorted(os.listdir()) == sorted(["out.h5.partial", *checkpoints()])


@on_both_devices
def test_a_large_permanent_carries_on():
    size = 39 if os.environ["GST_MC_DEVICE"] == "cuda" else 31
    if os.environ.get("MC_TEST_PRELOAD"):
        raise Skip("it would take minutes under the sanitizer")
    left, right = np.exp(1j * np.random.default_rng(0).uniform(0, 7, (2, size)))
    np.save("m.npy", np.outer(left, right))
    line = f"matrixsrc location=m.npy threads=2 ! ryser ! h5sink {OFTEN} location=out.h5"
    assert "the same line carries on" in kill_after(line, how=signal.SIGINT).said
    assert "resuming" in command(["gst-launch-1.0", *line.split()]).stdout
    assert np.allclose(read("table/permanent"), [float(factorial(size)) * np.prod(left * right)], rtol=1e-10, atol=0)


def test_other_jobs_leave_a_checkpoint_alone():
    line = "unitarysrc location=u.npy ! modesampler p=1 samples=999 batch=1 {} ! identity sleep-time=500"
    line += f" ! h5sink {OFTEN} location=out.h5"
    np.save("u.npy", np.eye(2))
    kill_after(line.format(""))
    (saved,) = checkpoints()
    before = Path(saved).read_bytes()
    run(line.format("seed=1"))
    np.save("u.npy", np.eye(2)[::-1])
    run(line.format(""))
    assert attribute("resumed_samples") == 0 and (read("table/modes") == 1).all() and Path(saved).read_bytes() == before
    np.save("u.npy", np.eye(2))
    run(line.format(""))
    assert attribute("resumed_samples") > 0 and (read("table/modes") == 0).all() and not checkpoints()


def has_rows(location):
    return lambda: any(os.path.getsize(path) > 1 << 20 for path in glob(f"{location}.*.data.partial"))


@on_both_devices
def test_sinks_at_different_places():
    line = (
        f"{ROWS} ! tee name=t ! queue ! histreduce ! tee name=u ! histsink location=a{{0}}.h5 {OFTEN}"
        f" u. ! histsink location=b{{0}}.h5 checkpoint=0.3 t. ! h5sink location=c{{0}}.h5 checkpoint=0.07"
        f" t. ! h5sink location=d{{0}}.csv {OFTEN}"
    )
    run(line.format("whole").replace("sleep-time=3000", ""))
    # Now and then the kill finds them all at one place.
    for _ in range(9):
        kill_after(line.format("").replace("3000", "20000"), lambda: checkpoints("b.h5") and has_rows("c.h5")())
        run(line.format(""))
        for name in "abc":
            assert_same(f"{name}whole.h5", f"{name}.h5")
        assert Path("d.csv").read_bytes() == Path("dwhole.csv").read_bytes()
        assert not glob("*.partial"), os.listdir()
        if len({attribute("resumed_samples", f"{name}.h5") for name in "abc"} - {0}) > 1:
            return
    raise AssertionError("the sinks never resumed at different places")


def test_a_stock_sink_gets_every_row():
    line = f"{ROWS} ! tee name=t ! h5sink location=out.h5 {OFTEN} t. ! queue ! filesink location=raw"
    kill_after(line)
    run(line)
    assert attribute("resumed_samples") > 0 and Path("raw").read_bytes() == read("table/modes").tobytes()


def test_a_damaged_checkpoint_is_not_trusted():
    for location, victim in (("out.h5", "checkpoint"), ("out.h5", "data"), ("out.csv", "data")):
        line = f"{ROWS} ! h5sink {OFTEN} location="
        run(line + location.replace("out", "whole"))
        process = start(line.replace("3000", "20000") + location)
        wait_until(has_rows(location), process)
        end(process, signal.SIGINT)
        (path,) = glob(f"{location}.*.{victim}.partial")
        with open(path, "r+b") as file:
            file.seek(os.path.getsize(path) // 4)
            file.write(bytes(os.path.getsize(path) // 3))
        result = command(["gst-launch-1.0", *(line + location).split()])
        assert result.returncode == 0 and "is damaged" in result.stdout + result.stderr
    assert_same("whole.h5", "out.h5")
    assert Path("out.csv").read_bytes() == Path("whole.csv").read_bytes()


@on_both_devices
def test_endless_runs_end_with_control_c():
    for line, options in (
        ("unitarysrc ! bmctefused samples=inf ! histsink", []),
        ("integratefused expression=x samples=inf ! queue ! histsink", ["-e"]),
        ("isingsrc chimera=1x1 ! annealer reads=inf ! h5sink", ["-e"]),
    ):
        process = start(f"{line} {OFTEN} location=out.h5", *options)
        wait_until(checkpoints, process)
        assert end(process, signal.SIGINT).returncode == 0, process.said
        assert attribute("complete") == attribute("stopped_early") == 1 and os.listdir() == ["out.h5"]
        assert attribute("samples") == attribute("samples_per_problem") > 0


def test_a_partial_table_is_not_padded_into_a_whole_one():
    refused(
        "unitarysrc count=3 ! modesampler samples=10 batch=4 ! identity error-after=5 ! h5sink location=a.h5", "Failed"
    )
    refused("h5src location=a.h5.partial ! h5sink location=out.h5", "fewer rows than the others")


def test_what_a_kill_leaves_is_swept():
    for name in ("out.h5.A1B2C3.partial", "out.h5.mine.partial"):
        Path(name).touch()
    run("census k=2 ! histsink location=out.h5")
    assert sorted(os.listdir()) == ["out.h5", "out.h5.mine.partial"]


def test_a_full_disk():
    """A limit on the size of files fails writes as a full disk does."""

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (3 << 20, 3 << 20))

    for location in ("out.h5", "out.csv"):
        line = f"{ROWS} ! h5sink {OFTEN} location="
        run(line + location.replace("out", "whole"))
        Path(location).write_text("earlier")
        for _ in range(2):
            refused(
                line + location, f"cannot write {location}: File too large", preexec_fn=limit, restore_signals=False
            )
        assert Path(location).read_text() == "earlier"
        result = command(["gst-launch-1.0", *(line + location).split()])
        assert result.returncode == 0 and "resuming" in result.stdout and "damaged" not in result.stdout
    assert_same("whole.h5", "out.h5")
    assert attribute("resumed_samples") > 30000 and Path("out.csv").read_bytes() == Path("whole.csv").read_bytes()


def test_a_read_only_folder():
    os.mkdir("locked", 0o555)
    without_privilege = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)
    result = command(
        [*without_privilege, "gst-launch-1.0", *f"{DAYS} ! histsink location=locked/out.h5".split()], timeout=60
    )
    assert result.returncode > 0 and "cannot write locked/out.h5: Permission denied" in result.stderr


def test_a_reader_and_a_second_writer():
    line = "unitarysrc ! bmctefused samples=999 seed={} ! histsink location=out.h5"
    run(line.format(1))
    with h5py.File("out.h5") as reader:
        other = start(f"{DAYS} ! histsink location=out.h5")
        run(line.format(2))
        assert reader.attrs["bmctefused.seed"] == 1 and reader["histogram/value"][:].sum() > 0
    wait_until(checkpoints, other)
    assert "out.h5.partial" in end(other, signal.SIGINT).said and attribute("bmctefused.seed") == 2
    refused(
        f"{DAYS} ! tee name=t ! histsink location=%d.h5 t. ! histsink location=./0.h5", "another sink is writing it"
    )


@on_gpu
def test_running_out_of_device_memory():
    """Each branch holds on to a copy of the state."""
    branches = " ".join(
        f"t. ! statescale factor=2 ! d{i}.other s. ! statedot name=d{i} ! h5sink location={i}.h5" for i in range(40)
    )
    result = launch(
        f"statesrc qubits=29 ! tee name=t {branches} statesrc qubits=29 ! identity sleep-time=9000000 ! tee name=s",
        timeout=120,
    )
    assert result.returncode > 0 and "B free" in result.stderr and not os.listdir(), result.stderr


main(globals())
