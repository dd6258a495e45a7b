"""What a run shows while it works, and the line that its file keeps."""

import os
import pty
import re
import shlex
import subprocess
from pathlib import Path

import numpy as np
from harness import attribute, command, environment, main, read, run

SLOW = "isingsrc chimera=8x8 ! annealer time-limit=2.5"


def on_a_terminal(arguments):
    ours, theirs = pty.openpty()
    process = subprocess.Popen(arguments, stdout=theirs, stderr=theirs, env=environment() | {"TERM": "xterm"})
    os.close(theirs)
    shown = b""
    with open(ours, "rb", buffering=0) as terminal:
        try:
            while piece := terminal.read(4096):
                shown += piece
        except OSError:
            pass
    assert process.wait() == 0, shown
    return shown.decode()


def test_bar_and_summary():
    shown = on_a_terminal(["gst-launch-1.0", *f"{SLOW} ! h5sink location=out.h5".split()])
    shares = [int(share) for share in re.findall(r"\[#+\.*\] (\d+)%, \S+/s, \d s left", shown)]
    # Under the sanitizers, one launch of sweeps can take most of the run.
    assert len(shares) > (0 if os.environ.get("MC_TEST_PRELOAD") else 1), shown
    assert shares == sorted(shares) and shares[0] > 30, shown
    assert re.search(rf"out.h5: {attribute('samples')} samples in 2\.?\d* s .* on cpu", shown), shown
    assert f"best_objective = {attribute('best_objective'):.10g}" in shown


def test_summary_with_a_stock_sink():
    assert "rngsrc: 1000 samples" in on_a_terminal(["gst-launch-1.0", "rngsrc", "samples=1000", "!", "fakesink"])


def test_silent_otherwise():
    line = ["integratefused", "expression=x", "!", "histsink", "location=out.h5"]
    assert "integral = 0." in on_a_terminal(["gst-launch-1.0", *line])
    assert on_a_terminal(["gst-launch-1.0", "-q", "--no-position", *line]) == ""
    assert command(["gst-launch-1.0", *line]).stderr == ""
    embedded = on_a_terminal([Path(os.environ["GST_MC_BUILD"], "tests/embed"), "1000"])
    assert all(re.match(r"modes |\d+%", line) for line in embedded.splitlines())


def test_progressreport():
    line = "unitarysrc ! bmctefused samples=1e13 ! progressreport update-freq=1 ! histsink location=out.h5"
    process = subprocess.Popen(["gst-launch-1.0", "-q", *line.split()], stdout=subprocess.PIPE, env=environment())
    reports = [process.stdout.readline().decode() for _ in range(3)]
    process.kill()
    process.wait()
    done, total = map(int, re.search(r"(\d+) / (\d+) seconds", reports[-1]).groups())
    assert 0 < done < 60 and total > 100, reports


def repeats(line, path, **variables):
    """The recorded line gives the same file from a shell, without the first run's variables."""
    first = subprocess.run(["gst-launch-1.0", "-q", *line], env=environment() | variables)
    assert first.returncode == 0
    (name,) = Path().glob("*.h5")
    recorded, job, values = attribute("launch_line", name), attribute("job", name), read(path, name)
    name.unlink()
    again = command(["sh", "-c", recorded])
    assert again.returncode == 0, (recorded, again.stderr)
    assert (attribute("launch_line", name), attribute("job", name)) == (recorded, job)
    assert np.allclose(read(path, name), values, rtol=1e-12)
    name.unlink()
    return recorded


def test_launch_line():
    line = "unitarysrc seed=3 transpose=true ! bmctebin p=3 groups=[0,1],[2,3] samples=1e3 ! histsink location=out.h5"
    repeats(line.split(), "histogram/value")
    line = (
        "rngsrc samples=99 shard=auto ! tee name=t ! queue ! ( identity ! h5sink location=%d.h5 ) t. ! queue ! fakesink"
    )
    recorded = repeats(line.split(), "table/u", OMPI_COMM_WORLD_RANK="1", OMPI_COMM_WORLD_SIZE="3")
    assert sorted(recorded.split()) == sorted(
        ["gst-launch-1.0", "rngsrc", "samples=99", "shard=1/3", "!", "h5sink", "location=%d.h5"]
    )


def test_launch_line_with_second_inputs():
    line = (
        "statesrc qubits=2 init=uniform ! stateadd name=s factor=1j ! tee name=t ! statedot name=d "
        "! h5sink location=out.h5 t. ! statescale factor=2 ! d. statesrc qubits=2 ! s."
    )
    repeats(line.split(), "table/dot")


def test_launch_line_with_stock_elements():
    np.arange(4.0).tofile("raw data")
    caps = "application/x-mc-array,type=float64,shape=<2,2>"
    rest = "! matrixsrc ! multiqueue ! ryser ! funnel ! h5sink location=out.h5"
    repeats(["filesrc", "location=raw data", "!", caps, *rest.split()], "table/permanent")


def test_launch_line_keeps_text():
    name = r"""a b!$(c) 'd' \"e\" \\f;é.h5"""
    recorded = repeats(["integratefused", "expression=x * (1 - x)", "!", "histsink", f'location="{name}"'], "sums/rows")
    assert "$(c)" in recorded and len(shlex.split(recorded)) == 6


def test_launch_line_of_an_input():
    run("rngsrc samples=9 ! h5sink location=rows.h5")
    run("h5src location=rows.h5 ! histreduce ! histsink location=out.h5")
    assert attribute("input_launch_line") == attribute("launch_line", "rows.h5") != attribute("launch_line")


main(globals())
