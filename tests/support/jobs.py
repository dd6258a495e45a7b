"""A job of each family, and comparing their result files."""

import json
from pathlib import Path

import h5py
import numpy as np

# {work} is scaled by the test, and {shard} is the creator's setting. The number is about a second's work for a core.
JOBS = {
    "bmcte": ("unitarysrc ! bmctefused samples={work} bins=pair {shard} ! histsink", 2e7),
    "patterns": ("unitarysrc modes=7 count=3 ! bmctefused p=4 samples={work} bins=pattern {shard} ! histsink", 5e6),
    "averaged": (
        "unitarysrc modes=9 count=40 ! bmctebin samples={work} over=problems optimize=false {shard} ! histsink",
        2e5,
    ),
    "problems": ("unitarysrc modes=60 count=30 ! bmctefused p=3 samples={work} bins=pair {shard} ! histsink", 2e6),
    "exact": (
        "unitarysrc modes=20 count=2 ! bosonsampler p=9 min-detected=7 transmission=0.8 samples={work} {shard}"
        " ! h5sink",
        2e5,
    ),
    "reads": ("isingsrc location=model.json ! annealer reads={work} sweeps=300 target=-60 {shard} ! h5sink", 4e4),
    "energies": ("isingsrc chimera=2x2 ! annealer reads={work} sweeps=300 {shard} ! histreduce ! histsink", 8e4),
    "integral": (
        "integratefused expression=exp(x0*x1)+(x2<0.3) generator=sobol samples={work} {shard} ! histsink",
        2e8,
    ),
    "staged": (
        "rngsrc dims=2 start=5 samples={work} {shard} ! mcintegrate expression=1e9+sin(9*x0*x1) ! histsink",
        1e8,
    ),
    "census": ("census k=12 start=1e9 end={end} {shard} ! histsink", 7e8),
    "shots": (
        "statesrc location=state.npy ! statemeasure qubits=1 ! statesampler samples={work} {shard}"
        " ! histreduce ! histsink",
        1e7,
    ),
}
OF_THE_RUN = (
    "seconds", "_seconds", "seconds_to_target", "time_to_solution", "resumed_samples", "merged_shards", "job",
    "device", "launch_line", ".location", ".checkpoint", ".threads", ".batch",
)  # fmt: skip


def write_inputs():
    rng = np.random.default_rng(0)
    model = {
        "type": "BinaryQuadraticModel",
        "variable_type": "SPIN",
        "variable_labels": [f"s{i}" for i in range(40)],
        "offset": 0,
        "linear_biases": [0] * 40,
        "quadratic_head": list(range(40)) * 3,
        "quadratic_tail": [(i + step) % 40 for step in (1, 7, 11) for i in range(40)],
        "quadratic_biases": rng.normal(size=120).tolist(),
    }
    Path("model.json").write_text(json.dumps(model))
    np.save("state.npy", rng.normal(size=256))


def line_of(name, seconds, shard=""):
    line, rate = JOBS[name]
    work = max(50, int(rate * seconds)) | 1
    return line.format(work=work, end=10**9 + work, shard=shard)


def contents(path):
    found = {}
    with h5py.File(path) as file:
        file.visititems(lambda name, item: found.update({name: item[()]}) if isinstance(item, h5py.Dataset) else None)
        return found | {f"@{name}": value for name, value in file.attrs.items() if not name.endswith(OF_THE_RUN)}


def assert_same(expected, actual, but=(), exact=("table/", "inputs/")):
    """Whole numbers and the groups in `exact` exactly, and the rest to rounding."""
    expected, actual = contents(expected), contents(actual)
    assert set(expected) <= set(actual), set(expected) - set(actual)
    for name, value in expected.items():
        if name in but:
            continue
        if np.asarray(value).dtype.kind in "fc" and not name.startswith(exact):
            tolerance = 1e-9 * np.max(np.abs(value), initial=0) if name.startswith("sums/") else 0
            assert np.allclose(actual[name], value, rtol=1e-8, atol=tolerance, equal_nan=True), (
                name,
                value,
                actual[name],
            )
        else:
            assert np.array_equal(actual[name], value), (name, value, actual[name])
