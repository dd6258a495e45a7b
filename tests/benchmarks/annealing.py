"""Times the annealer against its targets. MC_TEST_DATA names the folder with the G-set and droplet instances.

gpu-dense needs simulated-bifurcation, and cpu needs dwave-samplers and openjij, all from PyPI.
"""

import math
import os
import statistics
import time
from collections.abc import Callable
from typing import Any

import h5py
import numpy as np
from timing import RESULT, launch, report, scratch

# The best-known cut, and half of simulated bifurcation's published time to it.
CUTS = {
    "G1": (11624, 16e-3),
    "G11": (564, 1.7e-3),
    "G18": (992, 0.19),
    "G22": (13359, 0.21),
    "G32": (1410, 1.8),
    "G43": (6660, 2.9e-3),
}
SEEDS = 20


def instance(name: str) -> str:
    problem, suffix = ("maxcut", "") if name.startswith("G") else ("ising", "_001")
    return f"location={os.environ['MC_TEST_DATA']}/ising/{name}{suffix}.txt problem={problem}"


def anneal(source: str, settings: str, columns: str = "") -> tuple[float, Any]:
    """The file's seconds, and its energies."""
    run = launch(f"isingsrc {source} ! annealer {settings} ! h5sink {columns}")
    return run.seconds, stored("table/energy")


def stored(path: str) -> Any:
    with h5py.File(RESULT) as file:
        return file[path][()] if "/" in path else file.attrs[path]


def attempts(source: str, settings: str, reads: int, sweeps: int, slices: int = 1) -> float:
    seconds, _ = anneal(source, f"reads={reads} sweeps={sweeps} {settings}")
    return reads * sweeps * slices * len(stored("inputs/labels")) / seconds


def gpu_rates() -> None:
    for reads in 8192, 1000:
        rows = [
            ("Chimera, SA", attempts("chimera=16x16", "", reads, 20000), 4e11),
            ("Chimera, SQA", attempts("chimera=16x16", "trotter=8", reads, 2500, 8), 4e11),
            ("G81", attempts(instance("G81"), "", reads, 30000), 2e12),
            ("G81, given beta", attempts(instance("G81"), "beta=0.6,3", reads, 5000), None),
        ]
        for name, rate, least in rows:
            report(f"{name}, {reads} reads", rate, "attempts/s", least=least if reads > 1000 else None)


def gpu_cuts() -> None:
    """The slowest seed stands for 99%. Were the times exponential, 99% would take ln 100 times their mean."""
    for name, (cut, most) in CUTS.items():
        times = []
        for seed in range(SEEDS):
            times.append(anneal(instance(name), f"target={cut} stop-at-target=true seed={seed}")[0])
            assert stored("best_objective") >= cut
        report(f"{name}, slowest of {SEEDS} seeds", max(times), "s", most=most)
        report(f"{name}, mean × ln 100", statistics.mean(times) * math.log(100), "s", most=most)


def gpu_droplets() -> None:
    for name, seconds, most in ("droplet512", 2, -846.959), ("droplet2048", 10, -3336.7733 * 0.999):
        taken, energies = anneal(instance(name), f"time-limit={seconds}")
        verdict = "met" if energies.min() <= most else "MISSED"
        print(f"{name}: {energies.min():.4f} in {taken:.2f} s, at most {most:.4f}: {verdict}")


def time_to_match(source: str, settings: str, energy: float) -> float:
    """With the fewest sweeps, in steps of √2, whose mean energy is as low."""
    for step in range(10, 32):
        seconds, energies = anneal(source, f"{settings} sweeps={round(2 ** (step / 2))}")
        if energies.mean() <= energy:
            return seconds
    return math.inf


def gpu_dense() -> None:
    import simulated_bifurcation as sb
    import torch

    couplings = np.triu(np.random.default_rng(0).choice([-1, 1], (2000, 2000)), 1).astype(np.int8)
    path = scratch("dense.npy")
    np.save(path, couplings)
    model = sb.build_model(torch.tensor(couplings, dtype=torch.float32), device="cuda")
    model.minimize(domain="spin", max_steps=10, verbose=False)
    cases = [
        ("defaults", 128, 10000, 0.01, True),
        ("1,000 steps", 1024, 1000, 0.01, False),
        ("5,000 steps, slow pump", 1024, 5000, 0.002, False),
    ]
    for name, agents, steps, slope, stops_early in cases:
        sb.set_env(pressure_slope=slope)
        began = time.perf_counter()
        _, energies = model.minimize(
            domain="spin", agents=agents, max_steps=steps, best_only=False, verbose=False, early_stopping=stops_early
        )
        mean = float(energies.mean())
        theirs = time.perf_counter() - began
        ours = time_to_match(f"location={path} problem=ising", f"reads={agents}", mean)
        report(f"over SB, {name}: {mean:.0f} in {theirs:.2f} s", theirs / ours, "×", least=2)


def cpu() -> None:
    import dimod
    import openjij
    from dwave.samplers import SimulatedAnnealingSampler

    peers: dict[str, Callable[..., Any]] = {
        "dwave-samplers": SimulatedAnnealingSampler().sample,
        "openjij": openjij.SASampler().sample,
    }
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    for name in "G22", "G55", "droplet2048":
        anneal(instance(name), "device=cpu sweeps=0 reads=1")
        model = dimod.BinaryQuadraticModel("SPIN")
        for i, j, value in zip(
            *(stored(f"inputs/{part}").tolist() for part in ("row", "column", "value")), strict=True
        ):
            model.add_linear(i, value) if i == j else model.add_quadratic(i, j, value)
        for peer, sample in peers.items():
            began = time.perf_counter()
            mean = sample(model, num_reads=64, num_sweeps=1000).record.energy.mean()
            theirs = time.perf_counter() - began
            ours = time_to_match(instance(name), "device=cpu threads=1 reads=64", mean)
            report(f"{name} over {peer}: {mean:.0f} in {theirs:.2f} s", theirs / ours, "×", least=5)


def sizes() -> None:
    """The largest models promised, from start to exit."""
    path = scratch("large.npy")
    np.save(path, np.triu(np.random.default_rng(0).integers(0, 2, (20000, 20000), np.int8) * 2 - 1, 1))
    for name, source in (
        ("1e7 spins, sparse", "chimera=1118x1118"),
        ("2e4 spins, dense", f"location={path} problem=ising"),
    ):
        run = launch(f"isingsrc {source} ! annealer reads=32 sweeps=100 ! h5sink")
        report(f"{name}, 32 reads of 100 sweeps", run.wall, "s")
        report(f"{name}, of which annealing", float(stored("annealing_seconds")), "s")
        report(f"{name}, host memory", run.host_bytes / 1e9, "GB")


SECTIONS = {
    "gpu-rates": gpu_rates,
    "gpu-cuts": gpu_cuts,
    "gpu-droplets": gpu_droplets,
    "gpu-dense": gpu_dense,
    "cpu": cpu,
    "sizes": sizes,
}
