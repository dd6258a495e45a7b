"""Times launch lines, and prints each figure beside its target."""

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


def main(sections: dict[str, Callable[[], None]]) -> None:
    """Runs the sections named on the command line, or all. Those that start with gpu need one."""
    device = launch("unitarysrc ! bmctefused device=auto samples=1 ! histsink").device
    print(device)
    for name in sys.argv[1:] or sections:
        if name not in sections:
            sys.exit(f"the sections are {', '.join(sections)}")
        if device.startswith("cuda") or not name.startswith("gpu"):
            sections[name]()
