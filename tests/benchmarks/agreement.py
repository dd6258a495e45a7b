"""Compares noisy samples with Perceval's exact probabilities: ./dev python3 tests/benchmarks/agreement.py

It needs `pip install perceval-quandela`, and fails if any chi-squared is four standard deviations too large.
"""

import math
import os
import sys

import h5py
import numpy as np
import perceval
from peers import haar
from timing import RESULT, folder, launch

MODES = 5
UNITARY = os.path.join(folder.name, "unitary.npy")
Distribution = dict[tuple[int, ...], float]


def theirs(entering: list[int], settings: dict[str, str]) -> tuple[Distribution, float]:
    """The distribution of accepted shots, and the chance of one."""
    noise = perceval.NoiseModel(
        transmittance=float(settings.get("transmission", 1)),
        indistinguishability=float(settings.get("indistinguishability", 1)),
        g2=float(settings.get("g2", 0)),
    )
    processor = perceval.Processor("SLOS", perceval.Unitary(perceval.Matrix(haar(MODES))), noise=noise)
    for mode in range(MODES) if "detector" in settings else []:
        processor.add(mode, perceval.Detector.threshold())
    if "postselect" in settings:
        processor.set_postselection(perceval.PostSelect(settings["postselect"]))
    processor.min_detected_photons_filter(int(settings.get("min-detected", 0)))
    processor.with_input(perceval.BasicState(entering))
    result = processor.probs(precision=0)
    return {tuple(state): p for state, p in result["results"].items()}, result["global_perf"]


def ours(entering: list[int], settings: dict[str, str]) -> tuple[Distribution, float]:
    typed = " ".join(f"{name}={value}" for name, value in settings.items())
    launch(
        f"unitarysrc location={UNITARY} ! bosonsampler input={','.join(map(str, entering))} {typed} "
        "! histreduce bins=pattern ! histsink"
    )
    with h5py.File(RESULT) as file:
        counts = dict(
            zip(map(tuple, file["histogram/occupation"][:].tolist()), file["histogram/count"][:], strict=True)
        )
        return counts, file.attrs["samples"] / file.attrs["attempts"]


def agrees(entering: list[int], settings: dict[str, str]) -> bool:
    (counts, our_rate), (exact, their_rate) = ours(entering, settings), theirs(entering, settings)
    total = sum(counts.values())
    terms = [(counts.get(pattern, 0) - p * total) ** 2 / (p * total) for pattern, p in exact.items() if p * total > 5]
    excess = (sum(terms) - len(terms)) / math.sqrt(2 * len(terms))
    print(
        f"{excess:5.1f} σ over {len(terms):3} patterns, accepted {our_rate:.4f} and {their_rate:.4f}:",
        entering,
        settings,
    )
    return excess < 4 and counts.keys() <= exact.keys() and abs(our_rate / their_rate - 1) < 4 / math.sqrt(total)


def main() -> None:
    np.save(UNITARY, haar(MODES))
    source = {"transmission": "0.7", "indistinguishability": "0.8", "g2": "0.1"}
    cases = [{}, *({name: value} for name, value in source.items()), source]
    cases += [
        source | {"detector": "threshold", "min-detected": "2"},
        source | {"detector": "threshold", "postselect": "[0,1]==1&[2,3]==1"},
    ]
    results = [agrees(entering, case) for entering in ([1, 0, 1, 1, 0], [2, 0, 1, 0, 0]) for case in cases]
    sys.exit(not all(results))


main()
