"""Permanents and exact samples.

The sections that start with cpu need the libraries that peers.py names.
"""

import subprocess

import numpy as np
import peers
from timing import launch, program, rate, report, scratch

MATRICES = scratch("matrices.npy")


def on_device(device: str, threads: int, sizes: list[int]) -> list[float]:
    return [
        float(line)
        for line in subprocess.check_output([program("permanents"), device, *map(str, [threads, *sizes])]).split()
    ]


def from_file(settings: str, size: int, count: int) -> float:
    np.save(MATRICES, np.random.default_rng(0).random((count, size, 2 * size)).view(complex) - (0.5 + 0.5j))
    return count / launch(f"matrixsrc location={MATRICES} {settings} ! ryser ! h5sink columns=permanent").seconds


def sampler(photons: int, modes: int, settings: str, samples: str = "{samples}") -> str:
    return f"unitarysrc modes={modes} ! bosonsampler p={photons} samples={samples} {settings} ! histreduce ! histsink"


def gpu_permanents() -> None:
    single = {30: 6.7e-3, 32: 28e-3, 36: 0.43, 40: 7.8}
    for size, target in single.items():
        report(f"one permanent from a file, n={size}", 1 / from_file("device=cuda", size, 1), "s", most=target)
    batches = {6: None, 8: 2.1e9, 10: None, 12: 9e7, 14: None, 16: 4e6, 18: None, 20: 1.6e5, 24: None, 30: None}
    for (size, least), measured in zip(batches.items(), on_device("cuda", 0, list(batches)), strict=True):
        report(f"permanents on the device, n={size}", measured, "per s", least=least)
    for size, count in (8, 200000), (16, 100000):
        report(f"permanents from a file, n={size}", from_file("device=cuda", size, count), "per s")


def gpu_samples() -> None:
    for photons, target in (6, 1e9), (10, 6e7), (16, 1e6), (20, 5e4), (30, 30):
        line = sampler(photons, photons**2, "device=cuda")
        report(f"exact samples, p={photons}, N={photons**2}", rate(line, target), "samples/s", least=target)
    report("40 photons in 60 modes, mean of 10", launch(sampler(40, 60, "device=cuda", "10")).seconds / 10, "s", most=4)
    for samples in "1e6", "1e9":
        report(
            f"{samples} exact samples, host memory",
            launch(sampler(6, 36, "device=cuda", samples)).host_bytes / 1e6,
            "MB",
        )


def gpu_noise() -> None:
    for photons, modes, settings, guess in [
        (3, 6, "", 3e9),
        (6, 1024, "", 1e9),
        (13, 26, "", 1e7),
        (20, 20, "", 5e5),
        (24, 100, "transmission=0.5", 1e6),
        (8, 16, "transmission=0.7 indistinguishability=0.9 g2=0.02 detector=threshold", 3e8),
        (6, 12, "postselect=[0,1]==1&[2,3]==1&[4,5]==1", 3e7),
    ]:
        line = sampler(photons, modes, f"device=cuda {settings}")
        report(f"p={photons}, N={modes} {settings[:36]}", rate(line, guess, 0.3), "samples/s")


def cpu_permanents() -> None:
    for size in 6, 8, 12, 16, 20, 24:
        walrus = peers.walrus_permanents(size)
        (ours,) = on_device("cpu", 1, [size])
        piped = max(from_file("device=cpu threads=1", size, min(round(ours / 4), 300000)) for _ in range(2))
        report(f"n={size}, The Walrus", walrus, "per s")
        report(f"n={size}, one core, in memory", ours, "per s", least=20 * walrus)
        report(f"n={size}, one core, from a file", piped, "per s", least=20 * walrus)


def cpu_samples() -> None:
    for photons in 6, 10, 16, 20:
        theirs = peers.perceval_samples(photons, photons**2), peers.piquasso_samples(photons, photons**2)
        ours = max(rate(sampler(photons, photons**2, "device=cpu threads=1"), 6 * max(theirs)) for _ in range(2))
        report(f"p={photons}, Perceval", theirs[0], "samples/s")
        report(f"p={photons}, Piquasso", theirs[1], "samples/s")
        report(f"p={photons}, one core", ours, "samples/s", least=5 * max(theirs))


SECTIONS = {
    # First, because a child's peak memory starts from this process's.
    "gpu-samples": gpu_samples,
    "gpu-permanents": gpu_permanents,
    "gpu-noise": gpu_noise,
    "cpu-permanents": cpu_permanents,
    "cpu-samples": cpu_samples,
}
