"""Times the census against its targets."""

from math import comb

import peers
from timing import launch, report


def range_rate(chain: str, k: int, sets: float) -> float:
    start = comb(63, k - 1) // 2
    run = launch(chain.format(f"k={k} start={start} end={start + int(sets)}") + " ! histsink")
    return run.samples / run.seconds


def gpu() -> None:
    run = launch("census k=10 method=enumerate ! histsink")
    report("enumerate k=10", run.seconds, "s", most=1)
    report("the same, start to exit", run.wall, "s")
    for k in 12, 20, 32, 50:
        report(f"enumerate k={k}", range_rate("census {}", k, 2e10), "sets/s")
    report("staged k=10", range_rate("subsetsrc {} ! gf2classify ! histreduce", 10, 1e9), "sets/s")


def cpu() -> None:
    for k in 10, 20, 32, 50:
        plain = peers.elimination(k)
        ours = range_rate("census {} device=cpu threads=1", k, 3e8)
        report(f"one core, k={k}, {ours:.3g}/s, over elimination", ours / plain, "×", least=20)
    staged = "subsetsrc {} device=cpu threads=1 ! gf2classify ! histreduce"
    report("one core, staged k=10", range_rate(staged, 10, 2e7), "sets/s")


def orbits() -> None:
    for k, seconds in (10, None), (16, 5), (20, 60), (24, None):
        run = launch(f"census k={k} method=orbits threads=2 ! histsink")
        report(f"orbits k={k}, two cores, start to exit", run.wall, "s", most=seconds)
        report("its memory", run.host_bytes / 1e6, "MB", most=1000)


SECTIONS = {"gpu": gpu, "cpu": cpu, "orbits": orbits}
