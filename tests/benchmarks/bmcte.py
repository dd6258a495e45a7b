"""BMCTE through whole pipelines."""

import os
import statistics
import subprocess

import peers
from timing import launch, rate, report

STAGES = "gather ! ryser ! bmcteweight ! histreduce"


def fused(photons: int, modes: int, settings: str, samples: str = "{samples}") -> str:
    return f"unitarysrc modes={modes} ! bmctefused p={photons} samples={samples} {settings} ! histsink"


def staged(photons: int, modes: int, settings: str, samples: str = "{samples}") -> str:
    return f"unitarysrc modes={modes} ! modesampler p={photons} samples={samples} {settings} ! {STAGES} ! histsink"


def operations(photons: int) -> float:
    return 3.0 * photons * (1 << photons) + 200


def gpu_targets() -> None:
    for work, line, target in [
        ("fused, p=6, N=36", fused(6, 36, "device=cuda"), 1e10),
        ("fused, p=6, N=36, bins=pair", fused(6, 36, "device=cuda bins=pair"), 4e9),
        ("fused, p=8, N=64", fused(8, 64, "device=cuda"), 1.5e9),
        ("fused, p=12, N=144", fused(12, 144, "device=cuda"), 6e7),
        ("staged, p=6, N=36", staged(6, 36, "device=cuda"), 1e9),
    ]:
        report(work, rate(line, target, 1), "samples/s", least=target)
    walls = [launch("unitarysrc ! bmctefused p=6 ! histsink").wall for _ in range(5)]
    report("the headline command, start to exit", statistics.median(walls), "s", most=0.6)


def gpu_sizes() -> None:
    for photons in 2, 4, 5, 7, 9, 10, 11, 13, 14, 16, 20, 24:
        line = fused(photons, photons**2, "device=cuda")
        report(f"fused, p={photons}, N={photons**2}", rate(line, 1e13 / operations(photons), 0.3), "samples/s")
    for modes, bins in (
        (6, "mode"),
        (64, "mode"),
        (144, "mode"),
        (400, "mode"),
        (2048, "mode"),
        (144, "pair"),
        (36, "pattern"),
    ):
        report(
            f"fused, p=6, N={modes}, bins={bins}",
            rate(fused(6, modes, f"device=cuda bins={bins}"), 5e9, 0.3),
            "samples/s",
        )


def device_megabytes() -> float:
    query = ["nvidia-smi", "--id=0", "--query-gpu=memory.used", "--format=csv,noheader,nounits"]
    return float(subprocess.check_output(query)) * 2**20 / 1e6


def gpu_memory() -> None:
    idle = device_megabytes()
    for name, line, samples in (
        ("fused", fused, "1e9"),
        ("fused", fused, "2e10"),
        ("staged", staged, "2e8"),
        ("staged", staged, "2e9"),
    ):
        run = launch(line(6, 36, "device=cuda", samples), device_megabytes)
        report(f"{name}, {samples} samples, device memory with CUDA's own", run.most_seen - idle, "MB", most=2000)
        report(f"{name}, {samples} samples, host memory", run.host_bytes / 1e6, "MB", most=500)


def cpu() -> None:
    plain = peers.plain_bmcte()
    one = max(rate(fused(6, 36, "device=cpu threads=1"), 2e7) for _ in range(3))
    report("plain C, p=6, one core", plain, "samples/s")
    report("fused, p=6, one core", one, "samples/s", least=10 * plain)
    report("staged, p=6, one core", rate(staged(6, 36, "device=cpu threads=1"), 1e7), "samples/s")
    for threads in 2, 4, 8, 16, 32, 64:
        if threads <= len(os.sched_getaffinity(0)):
            line = fused(6, 36, f"device=cpu threads={threads}")
            report(f"fused, p=6, {threads} threads", rate(line, one * threads) / one, "× one core")


SECTIONS = {"gpu-targets": gpu_targets, "gpu-sizes": gpu_sizes, "gpu-memory": gpu_memory, "cpu": cpu}
