"""Runs both sides of each row of docs/migrating.md and compares them: ./dev python3 tests/benchmarks/migrating.py

It needs `pip install perceval-quandela openjij dwave-samplers qsimcirq h5py`.
"""

import os
import shlex
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import exqalibur
import h5py
import numpy as np
from timing import folder

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from pages import TOP, steps_of, tabled_lines  # noqa: E402

PAGE = TOP / "docs" / "migrating.md"
MOST_ERRORS = 5
# What the page's snippets define.
names: dict[str, Any] = {"exqalibur": exqalibur}


def read(result: str, path: str) -> Any:
    with h5py.File(result) as file:
        return file.attrs[path[1:]] if path.startswith("@") else file[path][()]


def same_counts(theirs: dict[Any, int], ours: dict[Any, int]) -> bool:
    pairs = [(theirs.get(key, 0), ours.get(key, 0)) for key in theirs.keys() | ours.keys()]
    return sum(theirs.values()) == sum(ours.values()) and all(
        abs(a - b) <= MOST_ERRORS * np.sqrt(a + b) for a, b in pairs
    )


def by_pattern(result: str, path: str) -> dict[Any, Any]:
    return dict(zip(map(tuple, read(result, "histogram/occupation")), read(result, path), strict=True))


def same_distribution(theirs: Any, result: str) -> bool:
    ours, exact = by_pattern(result, "histogram/value"), {tuple(state): p for state, p in theirs["results"].items()}
    gaps = [abs(ours.get(key, 0) - exact.get(key, 0)) for key in ours.keys() | exact.keys()]
    if result == "probs.h5":
        return bool(max(gaps) < 1e-9)
    samples = read(result, "@samples")
    gaps.append(abs(samples / read(result, "@attempts") - theirs["global_perf"]))
    return bool(max(gaps) < MOST_ERRORS * 0.5 / np.sqrt(samples))


def same_energies(theirs: Any, result: str) -> bool:
    """The peer's model gives our spins our energies."""
    model = names["dimod"].BQM(names["Q"], "BINARY") if result == "qubo.h5" else names["bqm"]
    rows = read(result, "table/spins"), read(result, "inputs/labels").tolist()
    ours = read(result, "table/energy")
    return len(ours) == len(theirs) and np.allclose(model.energies(rows), ours)


def same_lowest(theirs: Any, result: str) -> bool:
    return same_energies(theirs, result) and bool(np.isclose(theirs.first.energy, read(result, "@best_energy")))


def same_temperature(theirs: Any, result: str) -> bool:
    a, b = theirs.record.energy, read(result, "table/energy")
    error = np.sqrt((a.var() + b.var()) / len(a))
    return same_energies(theirs, result) and bool(abs(a.mean() - b.mean()) < MOST_ERRORS * error)


def same_state(theirs: Any, result: str) -> bool:
    return bool(np.allclose(theirs.final_state_vector, read(result, "state"), atol=1e-6))


# By the file that a row's pipeline writes.
CHECKS: dict[str, Callable[[Any, str], Any]] = {
    **dict.fromkeys(["probs.h5", "noisy.h5", "selected.h5"], same_distribution),
    "samples.csv": lambda theirs, result: same_counts(
        Counter(map(tuple, theirs["results"])), Counter(map(tuple, np.loadtxt(result, int, delimiter=",", skiprows=1)))
    ),
    "counts.h5": lambda theirs, result: same_counts(
        {tuple(state): count for state, count in theirs["results"].items()}, by_pattern(result, "histogram/count")
    ),
    "one.h5": lambda theirs, result: np.allclose(theirs, read(result, "table/probability")),
    "permanent.h5": lambda theirs, result: np.allclose(theirs, read(result, "table/permanent")),
    **dict.fromkeys(["sa.h5", "qubo.h5", "sqa.h5"], same_lowest),
    **dict.fromkeys(["warm.h5", "held.h5", "neal.h5"], same_temperature),
    "levels.h5": lambda theirs, result: np.isclose(theirs.first.energy, read(result, "histogram/bin")[0]),
    **dict.fromkeys(["state.h5", "started.h5"], same_state),
    "shots.h5": lambda theirs, result: same_counts(
        theirs, dict(zip(read(result, "histogram/bin"), read(result, "histogram/count"), strict=True))
    ),
    "amplitudes.h5": lambda theirs, result: np.allclose(theirs, read(result, "table/amplitude"), atol=1e-6),
    "norm.h5": lambda theirs, result: np.allclose(theirs, 1 - 2 * read(result, "table/norm"), atol=1e-6),
}


def main() -> None:
    os.chdir(folder.name)
    for kind, text in steps_of(PAGE):
        if kind == "python":
            exec(text, names)
    failed = False
    for (call, _), line in tabled_lines(PAGE.read_text()):
        subprocess.run(["gst-launch-1.0", "-q", *shlex.split(line)], check=True)
        result = line.rpartition("location=")[2]
        agree = CHECKS[result](eval(call.strip("`"), names), result)
        print("agrees " if agree else "DIFFERS", call)
        failed |= not agree
    sys.exit(failed)


main()
