"""Inputs that nothing was tuned for. Each sweep prints rates, and marks a size whose cost for each operation is more
than twice that of the size before it."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
from timing import RESULT, has_gpu, play, played_rate, scratch, working_seconds

PHOTONS = range(1, 25)
STAGES = "gather ! ryser ! bmcteweight ! histreduce"


def show(title: str, points: Iterable[tuple[object, float, float]]) -> None:
    """Each point is a label, a rate and the operations in one item; 0 where they cannot be compared."""
    cells, before = [], 0.0
    for label, rate, operations in points:
        now = rate * operations
        cells.append(f"{label}: {rate:.2g}" + (f" (CLIFF {before / now:.1f}×)" if 0 < 2 * now < before else ""))
        before = now
    print(f"{title}\n    {', '.join(cells)}", flush=True)


def unitary(modes: int) -> str:
    """Any large unitary is as fast to sample, and this one is faster to make."""
    return f"unitarysrc modes={modes} kind={'haar' if modes < 500 else 'fourier'}"


def permanent_operations(size: int) -> float:
    return size * (2.0**size + 30)


def guess(size: int) -> float:
    """A count of permanents that takes some milliseconds."""
    return max(1, (5e10 if has_gpu() else 3e8) / permanent_operations(size))


def photons(stage: str) -> None:
    for modes in 0, 37, 1000, 4096:
        line = "{} ! " + stage + " ! fakesink"
        show(
            f"{stage.split()[0]}, N={modes or 'p'}, samples/s by p",
            (
                (
                    p,
                    played_rate(line.format(unitary(modes or p), f"p={p} samples={{count}}"), least=guess(p)),
                    permanent_operations(p),
                )
                for p in PHOTONS
            ),
        )


def inputs() -> None:
    settings = {
        "one each": "p=12",
        "twos": "input=2,2,2,2,2,2" + ",0" * 31,
        "sixes": "input=6,6" + ",0" * 35,
        "one mode": "input=12" + ",0" * 36,
        "lossy": "p=12 transmission=0.6",
        "partly distinguishable": "p=12 indistinguishability=0.9",
    }
    np.save(scratch("lossy.npy"), 0.8 * np.fft.fft(np.eye(37), norm="ortho"))
    sources = dict.fromkeys(settings, unitary(37)) | {
        "matrix": f"unitarysrc location={scratch('lossy.npy')} lossy=true"
    }
    for stage, names in ("bosonsampler {} ! histreduce", list(sources)), ("bmctefused {}", list(settings)[:4]):
        lines = {
            name: f"{sources[name]} ! {stage.format(settings.get(name, 'p=12') + ' samples={count}')} ! fakesink"
            for name in names
        }
        show(f"{stage.split()[0]}, 12 photons, samples/s", ((name, played_rate(lines[name]), 0) for name in names))


def problems() -> None:
    chains = {
        "made": "",
        "fused": "bmctefused p=3 samples=1000 ! histsink",
        "averaged": "bmctefused p=3 samples=1000 over=problems ! histsink",
        "patterns": "bmctefused p=3 samples=1000 bins=pattern ! histsink",
        "staged": f"modesampler p=3 samples=1000 ! {STAGES} ! histsink",
        "exact": "bosonsampler p=3 samples=1000 ! histreduce ! histsink",
        "shots": "bosonsampler p=3 samples=100 ! h5sink",
        "fockenum": "fockenum p=3 ! histsink",
    }
    line = "unitarysrc modes=8 count=10000 ! {} location=" + RESULT
    show(
        "10,000 unitaries of 8 modes, unitaries/s",
        ((name, 1e4 / play(line.format(chain or "h5sink"))[0], 0) for name, chain in chains.items()),
    )
    counts = {8: 10000, 37: 1000, 63: 300, 64: 300, 200: 30, 1000: 1, 4096: 1}
    made = "unitarysrc modes={} count={} ! fakesink"
    show(
        "Haar unitaries/s by N", ((n, counts[n] / play(made.format(n, counts[n]))[0], n**2 * (n + 100)) for n in counts)
    )


def bins() -> None:
    for kind in "mode", "pair", "pattern":
        line = "{} ! bmctefused p=5 bins={} samples={{count}} ! fakesink"
        sizes = (5, 16, 37, 50, 100, 300, 1000, 4096)[: 6 if kind == "pattern" else 8]
        least = 1e8 if has_gpu() and kind != "pattern" else 3e6
        show(
            f"bins={kind}, p=5, samples/s by N",
            ((n, played_rate(line.format(unitary(n), kind), 0.2, least), 1) for n in sizes),
        )
    line = "unitarysrc modes=64 ! bmctefused p=6 bins=pattern samples={} ! histsink location=" + RESULT
    show("saved patterns/s by samples", ((f"{n:g}", n / play(line.format(n))[0], 1) for n in (1e5, 1e6, 3e6)))


def lengths() -> None:
    chains = {
        "bmctefused": "unitarysrc ! bmctefused samples={}",
        "integratefused": "integratefused expression=sin(x) samples={}",
        "bosonsampler": "unitarysrc modes=6 ! bosonsampler p=2 samples={} ! histreduce",
        "statesampler": "statesrc qubits=3 init=uniform ! statesampler samples={} ! histreduce",
    }
    counts = (100, 1e4, 1e6, 1e8, 1e11) if has_gpu() else (100, 1e4, 1e6, 1e7)
    for name, chain in chains.items():
        line = f"{chain} ! histsink location={RESULT}"
        play(line.format(100))
        show(f"{name}, samples/s by samples", ((f"{n:g}", n / play(line.format(n))[0], 1) for n in counts))


def permanents() -> None:
    random = np.random.default_rng(0)
    kinds = {
        "complex": lambda shape: random.normal(size=shape) + 1j * random.normal(size=shape),
        "real": lambda shape: random.normal(size=shape),
        "0 and 1": lambda shape: 1.0 * (random.random(shape) < 0.6),
    }

    def rate(make: Any, size: int) -> float:
        count = int(np.clip((1e12 if has_gpu() else 2e9) / permanent_operations(size), 1, 1e6 / size**2))
        np.save(scratch("stack.npy"), make((count, size, size)))
        line = f"matrixsrc location={scratch('stack.npy')} ! ryser ! fakesink"
        return count / min(working_seconds(line) for _ in range(2))

    for name, make in kinds.items():
        show(f"{name} permanents/s by n", ((n, rate(make, n), permanent_operations(n)) for n in range(2, 27)))


def write_graph(name: str, edges: Any, is_whole: bool) -> str:
    random = np.random.default_rng(0)
    weights = random.choice([-1, 1], len(edges)) if is_whole else random.normal(size=len(edges))
    np.savetxt(scratch(name), np.column_stack([edges, weights]), "%d %d %.6g")
    return f"isingsrc location={scratch(name)} problem=ising"


def graphs(spins: int) -> dict[str, Any]:
    random = np.random.default_rng(0)
    ends = [0, 1]
    for new in range(2, spins):
        for old in {ends[i] for i in random.integers(len(ends), size=3)}:
            ends += [old, new]
    return {
        "ring": [(i, (i + step) % spins) for i in range(spins) for step in (1, 5, 11)],
        "star": [(0, i) for i in range(1, spins)],
        "scale-free": np.reshape(ends, (-1, 2)),
        "5% dense": np.argwhere(np.triu(random.random((1000, 1000)) < 0.05, 1)),
        "dense": np.transpose(np.triu_indices(300, 1)),
    }


def annealing() -> None:
    for name, edges in graphs(5000).items():
        for is_whole in False, True:
            line = write_graph("graph", edges, is_whole) + " ! annealer reads={} sweeps={{count}} ! fakesink"
            spins = int(np.max(edges)) + 1
            show(
                f"{name}, {'±1' if is_whole else 'real'}, attempts/s by reads",
                (
                    (reads, reads * spins * played_rate(line.format(reads), 0.1, 100, 1e6), 0)
                    for reads in ((1, 32, 256, 1000, 8192, 100000) if has_gpu() else (1, 32, 256, 1000))
                ),
            )


def write_circuit(qubits: int, gates: list[str]) -> str:
    with open(scratch("circuit"), "w") as file:
        file.write("\n".join([str(qubits), *(f"{time} {gate}" for time, gate in enumerate(gates))]))
    return f"statecircuit location={scratch('circuit')}"


def states() -> None:
    def seconds(qubits: int, stages: str) -> float:
        line = f"statesrc qubits={qubits} init=uniform ! {stages} ! fakesink"
        return min(play(line)[0] for _ in range(2))

    def layers(qubits: int) -> list[str]:
        turns = [f"rxy {q} {q / 7} 1" for q in range(qubits)]
        return [g for n in range(10) for g in turns + [f"cz {q} {q + 1}" for q in range(n % 2, qubits - 1, 2)]]

    sizes = [3, 8, 12, 14, 16, 18, 20, 22, 24, *([26, 28, 29, 30, 31] if has_gpu() else [])]
    show(
        "10 layers, circuits/s by qubits", ((n, 1 / seconds(n, write_circuit(n, layers(n))), n * 2.0**n) for n in sizes)
    )
    show("1e6 samples, runs/s by qubits", ((n, 1 / seconds(n, "statesampler"), 2.0**n) for n in sizes))
    top = 29 if has_gpu() else 23
    for gate in "h {0}", "cnot {0} {1}", "fs {0} {1} 1 2":
        pairs = (0, 1), (1, 0), (0, top), (top, 0), (top // 2, top), (top, top - 1)
        show(
            f"{top + 1} qubits and one {gate.split()[0]}, runs/s",
            ((pair, 1 / seconds(top + 1, write_circuit(top + 1, [gate.format(*pair)])), 1) for pair in pairs),
        )


def census() -> None:
    for chain in "census method=enumerate {}", "subsetsrc {} ! gf2classify ! histreduce":
        show(
            f"{chain.split()[0]}, sets/s by k",
            (
                (k, played_rate(f"{chain.format(f'k={k} end={{count}}')} ! fakesink", most=most), 1 - k % 2)
                for k, most in ((8, 5e8), (9, 3e9), (10, 2e10), (11, 1e11), (16, 1e12), (32, 1e12), (33, 1e12))
                + ((44, 1e12), (50, 1e12), (54, 1e11), (56, 3e9), (58, 6e7))
            ),
        )


def streams() -> None:
    generators = ["philox", "lcg", "lfg", "taus", "hybrid", "sobol", "sobol scramble=true"]
    for generator in [*generators, "halton", "halton scramble=true", "philox distribution=normal"]:
        line = f"rngsrc generator={generator} dims={{}} samples={{{{count}}}} ! fakesink"
        rates = ((d, d * played_rate(line.format(d), 0.05, most=2**32 // d), 1) for d in (1, 2, 7, 33, 1000))
        show(f"{generator}, doubles/s by dims", rates)
    for generator in "philox", "sobol", "halton":
        line = f"integratefused generator={generator} expression={{}} samples={{{{count}}}} ! fakesink"
        sums = {d: "+".join(f"x{axis}^2" for axis in range(d)) for d in (1, 2, 3, 7, 16, 33, 64)}
        show(
            f"{generator}, integrated points/s by dims", ((d, played_rate(line.format(sums[d]), 0.05), d) for d in sums)
        )


SECTIONS = {
    "bmcte": partial(photons, "bmctefused {}"),
    "exact": partial(photons, "bosonsampler {} ! histreduce"),
    "inputs": inputs,
    "problems": problems,
    "bins": bins,
    "lengths": lengths,
    "permanents": permanents,
    "annealing": annealing,
    "states": states,
    "census": census,
    "streams": streams,
}
