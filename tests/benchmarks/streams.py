"""Times the generators and integration against their targets.

The GPU sections need CuPy and PyTorch, and the CPU ones SciPy.
"""

import os
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from timing import launch, play, rate, report

SQUARES = "+".join(f"x{i}^2" for i in range(8))
INTEGRALS = {1: "expression=sin(x) upper=pi/2", 8: f"expression=exp(-({SQUARES}))"}


def stream_rate(settings: str, points: float, dims: int = 1) -> float:
    """Values a second into fakesink. The set-up, timed as a stream of one point, is left out."""

    def seconds(samples: int) -> float:
        return sorted(play(f"rngsrc {settings} dims={dims} samples={samples} ! fakesink")[0] for _ in range(5))[2]

    return points * dims / (seconds(int(points)) - seconds(1))


def peer_rate(work: Callable[[], Any], count: int, wait: Callable[[], Any] = lambda: None, repeats: int = 10) -> float:
    """The best of three."""
    times = []
    for _ in range(4):
        began = time.perf_counter()
        for _ in range(repeats):
            work()
        wait()
        times.append(time.perf_counter() - began)
    return count * repeats / min(times[1:])


def gpu_streams() -> None:
    import cupy
    from cupy_backends.cuda.libs import curand

    count = 1 << 30
    floats = cupy.empty(count, cupy.float32)
    wait = cupy.cuda.Device().synchronize
    ceiling = max(
        peer_rate(fill, count, wait) for fill in (partial(floats.fill, 1.5), partial(floats.data.memset, 1, 4 * count))
    )
    report("write bandwidth", 4 * ceiling, "B/s")
    for name, kind in ("philox", curand.CURAND_RNG_PSEUDO_PHILOX4_32_10), ("sobol", curand.CURAND_RNG_QUASI_SOBOL32):
        theirs = peer_rate(
            partial(curand.generateUniform, curand.createGenerator(kind), floats.data.ptr, count), count, wait
        )
        for dims in 1, 3, 100:
            ours = stream_rate(
                f"type=f32 generator={name}", 2**32 if name == "sobol" and dims < 100 else 1e11 / dims, dims
            )
            report(f"{name}, dims={dims}, {ours:.3g}/s, over cuRAND", ours / theirs, "×", least=1)
            report(f"{name}, dims={dims}, of the bandwidth", ours / ceiling, "", least=0.9)
    for name in "lcg", "lfg", "taus", "hybrid":
        ours = stream_rate(f"type=f32 generator={name}", 2**32 if name == "lcg" else 5e10)
        report(f"{name}, {ours:.3g}/s, of the bandwidth", ours / ceiling, "", least=0.5)
    report("scrambled sobol floats", stream_rate("type=f32 generator=sobol scramble=true", 3e10), "/s")
    report("halton doubles, dims=8", stream_rate("generator=halton", 1e9, 8), "/s")
    report("philox doubles", stream_rate("", 2e10), "/s")
    report("normal doubles", stream_rate("distribution=normal", 5e9), "/s")
    report("uniformtest", rate("rngsrc generator=hybrid samples={samples} ! uniformtest ! histsink", 1e11), "/s")


def cupy_integrals(dims: int, count: int) -> dict[str, Callable[[], Any]]:
    import cupy
    import torch

    draw = cupy.random.RandomState(0, cupy.cuda.curand.CURAND_RNG_PSEUDO_PHILOX4_32_10).random_sample
    if dims == 1:
        return {
            "CuPy": lambda: cupy.sin(draw(count) * (np.pi / 2)).sum(),
            "PyTorch": lambda: torch.rand(count, dtype=torch.float64, device="cuda").mul_(np.pi / 2).sin_().sum(),
        }
    return {
        "CuPy": lambda: cupy.exp(-sum(x * x for x in draw((dims, count)))).sum(),
        "PyTorch": lambda: (
            torch.rand(dims, count, dtype=torch.float64, device="cuda").square_().sum(0).neg_().exp_().sum()
        ),
    }


def gpu_integrals() -> None:
    import cupy

    for dims, integral in INTEGRALS.items():
        count = (1 << 28) // dims
        peers = {
            name: peer_rate(work, count, cupy.cuda.Device().synchronize)
            for name, work in cupy_integrals(dims, count).items()
        }
        ours = rate(f"integratefused {integral} samples={{samples}} ! histsink", 2e11 / dims)
        for name, theirs in peers.items():
            report(f"dims={dims}, {ours:.3g}/s, over {name}'s {theirs:.3g}", ours / theirs, "×", least=3)
        for generator in "sobol", "halton", "hybrid":
            line = f"integratefused {integral} generator={generator} samples={{samples}} ! histsink"
            report(f"dims={dims}, {generator}", rate(line, 5e10 / dims, 0.2), "/s")
        report(
            f"dims={dims}, staged",
            rate(f"rngsrc dims={dims} samples={{samples}} ! mcintegrate {integral} ! histsink", 5e10 / dims),
            "/s",
        )


def cpu() -> None:
    from scipy.stats import qmc

    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    warnings.simplefilter("ignore")
    one = "device=cpu threads=1"
    random = np.random.default_rng(0)
    count = 1 << 17
    for name, kind in ("f64", np.float64), ("f32", np.float32):
        theirs = peer_rate(partial(random.random, dtype=kind, out=np.empty(count, kind)), count, repeats=200)
        ours = stream_rate(f"{one} type={name}", 1e9)
        report(f"philox {name}, {ours:.3g}/s, over NumPy", ours / theirs, "×", least=3)
    for dims in 1, 8, 100:
        for name, engine, least, values in ("sobol", qmc.Sobol, 2, 1e9), ("halton", qmc.Halton, 5, 2e8):
            theirs = peer_rate(
                partial(engine(dims, scramble=False).random, count // dims), count // dims * dims, repeats=30
            )
            ours = stream_rate(f"{one} generator={name}", values / dims, dims)
            report(f"{name}, dims={dims}, {ours:.3g}/s, over SciPy", ours / theirs, "×", least=least)
    peers = {
        1: lambda: np.sin(random.random(count) * (np.pi / 2)).sum(),
        8: lambda: np.exp(-np.square(random.random((8, count // 8))).sum(0)).sum(),
    }
    for dims, integral in INTEGRALS.items():
        theirs = peer_rate(peers[dims], count // dims, repeats=100)
        ours = rate(f"integratefused {one} {integral} samples={{samples}} ! histsink", 1e9 / dims)
        report(f"integral, dims={dims}, {ours:.3g}/s, over NumPy", ours / theirs, "×", least=2)
    for settings in "generator=hybrid", "generator=lfg", "generator=sobol scramble=true", "distribution=normal":
        report(settings, stream_rate(f"{one} {settings}", 1e8), "/s")
    report("uniformtest", rate(f"rngsrc {one} samples={{samples}} ! uniformtest ! histsink", 3e8), "/s")


def memory() -> None:
    for line in (
        "rngsrc samples={} ! uniformtest",
        "rngsrc samples={} ! mcintegrate expression=x",
        "integratefused samples={} expression=x",
    ):
        small, large = (launch(f"{line.format(samples)} ! histsink").host_bytes for samples in ("1e7", "2e9"))
        report(f"{line.format('2e9')[:40]}, over 1e7", large / small, "×", most=1.1)


SECTIONS = {"gpu-streams": gpu_streams, "gpu-integrals": gpu_integrals, "cpu": cpu, "memory": memory}
