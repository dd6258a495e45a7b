"""Times launch lines, and prints each figure beside its target."""

import functools
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass

import h5py

folder = tempfile.TemporaryDirectory()
RESULT = os.path.join(folder.name, "out.h5")


def program(name: str) -> str:
    return os.path.join(os.environ["GST_MC_BUILD"], "tests", name)


def scratch(name: str) -> str:
    return os.path.join(folder.name, name)


@dataclass
class Run:
    device: str
    samples: int
    seconds: float
    wall: float
    host_bytes: int
    most_seen: float


def launch(line: str, watch: Callable[[], float] | None = None) -> Run:
    """The line ends in a sink, which is given its location here. `watch` is read all through the run."""
    most_seen = 0.0
    start = time.perf_counter()
    process = subprocess.Popen(["gst-launch-1.0", "-q", *line.split(), f"location={RESULT}"])
    while not (ended := os.wait4(process.pid, os.WNOHANG if watch else 0))[0] and watch:
        most_seen = max(most_seen, watch())
    wall = time.perf_counter() - start
    process.returncode = ended[1]
    if process.returncode != 0:
        sys.exit(f"failed: {line}")
    with h5py.File(RESULT) as file:
        return Run(
            file.attrs["device"],
            int(file.attrs["samples"]),
            float(file.attrs["seconds"]),
            wall,
            ended[2].ru_maxrss * 1024,
            most_seen,
        )


@functools.cache
def player() -> subprocess.Popen[str]:
    return subprocess.Popen([program("player")], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def play(line: str) -> tuple[float, float]:
    """In an application that is already running: the seconds from start to end, and those of them spent setting up."""
    process = player()
    assert process.stdin and process.stdout
    print(line, file=process.stdin, flush=True)
    answer = process.stdout.readline()
    if not answer[:1].isdigit():
        raise RuntimeError(f"{line}: {answer}")
    wall, setup = map(float, answer.split())
    return wall, setup


def working_seconds(line: str) -> float:
    wall, setup = play(line)
    return wall - setup


def played_rate(line: str, seconds: float = 0.05, least: float = 1, most: float = 1e13) -> float:
    """Counts a second, for a line with {count} in it. The count grows until the work takes about that long."""
    count = least
    while True:
        taken = min(working_seconds(line.format(count=round(count))) for _ in range(2))
        if taken >= 0.5 * seconds or count >= most:
            return round(count) / taken
        count = min(most, count * min(300, seconds / taken))


def rate(line: str, guess: float, seconds: float = 0.5) -> float:
    """Samples a second. The line has {samples} in it; it is run again if the guess made it too short."""
    while True:
        run = launch(line.format(samples=max(1, round(guess * seconds))))
        guess = run.samples / run.seconds
        if run.seconds >= 0.3 * seconds:
            return guess


def report(work: str, measured: float, unit: str, least: float | None = None, most: float | None = None) -> None:
    verdict = ""
    if least is not None:
        verdict = f"at least {least:.3g}: {'met' if measured >= least else 'MISSED'}"
    if most is not None:
        verdict = f"at most {most:.3g}: {'met' if measured <= most else 'MISSED'}"
    print(f"{work:52} {measured:9.3g} {unit:10} {verdict}", flush=True)


@functools.cache
def device() -> str:
    return launch("unitarysrc ! bmctefused samples=1 ! histsink").device


def has_gpu() -> bool:
    return device().startswith("cuda")
