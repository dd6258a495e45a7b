"""The jobs of the table: between them they use every element. Each comes with the same work done by a peer."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import h5py
import numpy as np
import peers
from sweeps import graphs, write_circuit, write_graph
from timing import has_gpu, play, scratch

HISTOGRAM = "histsink location={}.h5", "histestimate ! appsink name=out"
TABLE = "h5sink location={}.h5", "appsink name=out"
STREAM = "fakesink", "fakesink"


@dataclass
class Job:
    name: str
    line: str
    ends: tuple[str, str]  # for gst-launch, and for an application
    peer: str
    seconds: Callable[[], float]  # the peer's
    operations: float = 0  # the least arithmetic in double precision, or twice as much in single
    moved: float = 0  # the least bytes to and from memory


def sized(cpu: float, gpu: float) -> int:
    return int(gpu if has_gpu() else cpu)


def array_library() -> tuple[str, Any]:
    if not has_gpu():
        return "NumPy", np
    import cupy

    return "CuPy", cupy


def quoted(seconds: float) -> Callable[[], float]:
    """For a peer that is not on PyPI: its figure on an H200."""
    return lambda: seconds


def at_rate(count: float, rate: Callable[..., float], *arguments: object) -> Callable[[], float]:
    return lambda: count / rate(*arguments)


def glynn(size: int) -> float:
    """Multiplications and additions for a complex permanent, with a row taken out."""
    return 2.5 * size * 2.0**size


def bmcte() -> Iterator[Job]:
    library, xp = array_library()
    peer, rate = ("a plain kernel†", lambda: 2.9e8) if has_gpu() else ("plain C", peers.plain_bmcte)
    stages = "! gather ! ryser ! bmcteweight ! histreduce"
    for name, chain, count in (
        ("fused", "bmctefused samples={}", sized(1e7, 3e9)),
        ("as a program", "bmctebin samples={}", sized(1e7, 3e9)),
        ("staged", "modesampler samples={} " + stages, sized(3e6, 5e8)),
    ):
        line = f"unitarysrc ! {chain.format(count)}"
        yield Job(f"BMCTE {name}, p=6, {count:.0e} samples", line, HISTOGRAM, peer, at_rate(count, rate), 930 * count)
    count = sized(1e7, 1e9)
    columns = xp.asarray(peers.haar(36)[:, :6])
    edges = xp.cumsum(abs(columns.T) ** 2, 1)
    piece = count // 100

    def gathered() -> Any:
        return columns[xp.stack([xp.searchsorted(edge[:-1], xp.random.random(piece)) for edge in edges], 1)]

    line = f"unitarysrc ! modesampler samples={count} ! gather"
    yield Job(
        f"Draw and gather {count:.0e} matrices",
        line,
        STREAM,
        library,
        lambda: 100 * peers.timed(gathered),
        0,
        600 * count,
    )
    yield Job("A Haar unitary, N=1,000", "unitarysrc modes=1000", TABLE, "SciPy", lambda: peers.scipy_haar(1000))


def permanents() -> Iterator[Job]:
    random = np.random.default_rng(0)
    size = sized(26, 36)
    np.save(scratch("one.npy"), random.normal(size=(size, size, 2)) @ [1, 1j])
    peer, seconds = (
        ("SUperman†", quoted(0.87)) if has_gpu() else ("The Walrus", at_rate(1, peers.walrus_permanents, size))
    )
    yield Job(
        f"One permanent, n={size}",
        f"matrixsrc location={scratch('one.npy')} ! ryser",
        TABLE,
        peer,
        seconds,
        glynn(size),
    )
    if has_gpu():
        return
    stack = 1.0 * (random.random((100000, 8, 8)) < 0.6)
    np.save(scratch("stack.npy"), stack)
    line = f"matrixsrc location={scratch('stack.npy')} ! ryser"
    yield Job(
        "1e5 permanents of 0 and 1, n=8",
        line,
        TABLE,
        "The Walrus",
        lambda: 1e5 / peers.walrus_permanents(8, stack[0]),
        1e8,
    )


def sampling() -> Iterator[Job]:
    for photons, count, theirs in (6, sized(1e6, 5e8), 4.3e5), (16, sized(2000, 5e5), 490):
        yield Job(
            f"{count:.0e} exact samples, p={photons}",
            f"unitarysrc modes={photons**2} ! bosonsampler p={photons} samples={count} ! histreduce",
            HISTOGRAM,
            "Perceval, one core†" if has_gpu() else "Perceval",
            quoted(count / theirs) if has_gpu() else at_rate(count, peers.perceval_samples, photons, photons**2),
            2 * glynn(photons) * count,
        )
    if has_gpu():
        yield Job("All 4.7e5 patterns, p=6", "unitarysrc modes=24 ! fockenum p=6", HISTOGRAM, "", quoted(0))
    else:
        line = "unitarysrc modes=24 ! fockenum p=6"
        yield Job("All 4.7e5 patterns, p=6", line, HISTOGRAM, "Perceval", lambda: peers.perceval_distribution(6, 24))
    count = sized(5e3, 2e5)
    np.save(scratch("seen.npy"), np.random.default_rng(0).multinomial(16, np.ones(36) / 36, count))
    yield Job(
        f"Probabilities of {count:.0e} patterns, p=16",
        f"unitarysrc ! patternsrc p=16 location={scratch('seen.npy')} ! bosonprob",
        TABLE,
        "GBSKernels†" if has_gpu() else "The Walrus",
        quoted(count / 5e5) if has_gpu() else lambda: count / peers.walrus_permanents(16),
        1.25 * glynn(16) * count,
    )


def annealing() -> Iterator[Job]:
    edges = graphs(5000)
    for graph, reads in (
        ("ring", 1),
        ("ring", sized(64, 8192)),
        ("scale-free", sized(64, 1000)),
        ("star", sized(64, 1000)),
        ("dense", sized(64, 1000)),
    ):
        source, spins = write_graph(graph, edges[graph], False), int(np.max(edges[graph])) + 1
        attempts = 3000 * reads * spins
        peer, seconds = "dwave-samplers", at_rate(reads, peers.dwave_reads, scratch(graph), 3000)
        if has_gpu():
            # Its rate is known only for sparse graphs.
            peer, seconds = (
                "OpenJij's kernel†",
                quoted((graph != "dense") * attempts / (2.1e10 if reads > 1 else 1.3e8)),
            )
        yield Job(
            f"{reads:,} × 3,000 sweeps, {graph}, {spins:,} spins",
            f"{source} ! annealer reads={reads} sweeps=3000",
            TABLE,
            peer,
            seconds,
            0 if graph == "dense" else attempts * (10 + len(edges[graph]) / spins),
        )


def streams() -> Iterator[Job]:
    library, xp = array_library()
    count, piece = sized(3e8, 1e11), sized(1e5, 1e8)
    draw = xp.random.default_rng(0).random if xp is np else xp.random.RandomState(0, 161).random_sample

    def in_pieces(work: Callable[[], Any], total: int) -> Callable[[], float]:
        return lambda: total / piece * peers.timed(work)

    line, some = f"rngsrc samples={count}", count // 3
    yield Job(
        f"{count:.0e} random doubles",
        line,
        STREAM,
        library,
        in_pieces(lambda: draw(piece), count),
        0,
        8 * count * has_gpu(),
    )
    histogram = in_pieces(lambda: xp.bincount((draw(piece) * 100).astype(xp.int32)), some)
    yield Job(
        f"Uniformity of {some:.0e}",
        f"rngsrc samples={some} ! uniformtest",
        HISTOGRAM,
        library,
        histogram,
        0,
        16 * some * has_gpu(),
    )
    sine = "expression=sin(x)"
    for name, chain in (
        ("fused", f"integratefused {sine} samples={some}"),
        ("staged", f"rngsrc samples={some} ! mcintegrate {sine}"),
    ):
        theirs = in_pieces(lambda: xp.sin(draw(piece)).sum(), some)
        yield Job(f"∫ sin x {name}, {some:.0e} points", chain, HISTOGRAM, library, theirs, 30 * some)


def states() -> Iterator[Job]:
    library, xp = array_library()
    qubits = sized(26, 30)
    source, size = f"statesrc qubits={qubits} init=uniform", 8 << qubits
    wanted = np.random.default_rng(0).integers(1 << qubits, size=10000)
    with open(scratch("bitstrings"), "w") as file:
        file.writelines(f"{index:0{qubits}b}\n" for index in wanted)

    def state() -> Any:
        return xp.full(1 << qubits, 2 ** (-qubits / 2), xp.complex64)

    def on_a_state(work: Callable[[Any], Any]) -> Callable[[], float]:
        return lambda: peers.timed(lambda: work(state()))

    def norm(vector: Any) -> Any:
        return xp.vdot(vector, vector).real

    def project(vector: Any) -> Any:
        vector.reshape(-1, 2, 32)[:, 0] = 0
        return xp.multiply(vector, norm(vector) ** -0.5, out=vector)

    def sample(vector: Any) -> Any:
        return xp.searchsorted(xp.cumsum(abs(vector) ** 2, dtype=float), xp.sort(xp.random.random(10**6)))

    second = f"name=both {source} ! both. both."
    passes: list[tuple[str, str, tuple[str, str], Callable[[Any], Any], float]] = [
        ("Norm", "statenorm", TABLE, norm, 2),
        ("Inner product", f"statedot {second}", TABLE, lambda v: xp.vdot(v, state()), 4),
        (
            "Add and scale",
            f"stateadd {second} ! statescale factor=1j",
            STREAM,
            lambda v: xp.multiply(xp.add(v, state(), out=v), 1j, out=v),
            7,
        ),
        (
            "Set and collapse",
            "stateset qubits=0 values=1 amplitude=0 ! statecollapse qubits=5 values=1",
            STREAM,
            lambda v: (v[1::2].fill(0), project(v)),
            5,
        ),
        ("Measure a qubit", "statemeasure qubits=5", STREAM, lambda v: (norm(v), project(v)), 3.5),
        ("1e6 samples", "statesampler", TABLE, sample, 2),
        (
            "1e4 probabilities",
            f"stateprob location={scratch('bitstrings')}",
            TABLE,
            lambda v: abs(v[xp.asarray(wanted)]) ** 2 / norm(v),
            2,
        ),
    ]
    for name, chain, ends, work, moves in passes:
        yield Job(
            f"{name}, {qubits} qubits",
            f"{source} ! {chain}",
            ends,
            library,
            on_a_state(work),
            0,
            moves * size,
        )


def circuits() -> Iterator[Job]:
    qubits = sized(24, 30)
    published = os.path.join(os.environ.get("MC_TEST_DATA", ""), "circuits", f"circuit_q{qubits}")
    if os.path.exists(published):
        line = f"statesrc qubits={qubits} ! statecircuit location={published} depth=20"
        theirs = ("qsim†", quoted(0.2)) if has_gpu() else ("qsimcirq", lambda: peers.qsim_circuit(published, 20))
        yield Job(f"`circuit_q{qubits}` to depth 20", line, STREAM, *theirs)
    for name, gate in ("cz", "cz {} {}"), ("fSim", "fs {} {} 1.5 0.5"):
        turns = [f"rxy {q} {q / 7} 1" for q in range(qubits)]
        steps = [(1, 0), (1, 1), (6, 0), (6, 1)] * 3
        gates = [
            g
            for step, odd in steps
            for g in turns + [gate.format(a, a + step) for a in range(qubits - step) if a // step % 2 == odd]
        ]
        line = f"statesrc qubits={qubits} ! {write_circuit(qubits, gates)}"
        peer, seconds = ("", quoted(0)) if has_gpu() else ("qsimcirq", lambda: peers.qsim_circuit(scratch("circuit")))
        yield Job(f"12 cycles with {name}, {qubits} qubits", line, STREAM, peer, seconds, 12 * qubits * 2.0**qubits)


def census() -> Iterator[Job]:
    for name, chain, k, count in (
        ("fused", "census method=enumerate {}", 10, sized(3e8, 2.3e10)),
        ("fused", "census method=enumerate {}", 56, sized(1e7, 3e9)),
        ("staged", "subsetsrc {} ! gf2classify ! histreduce", 10, sized(1e7, 2e9)),
    ):
        peer, seconds = (
            ("a warp for each†", quoted(count / 4.8e8))
            if has_gpu()
            else ("elimination", at_rate(count, peers.elimination, k))
        )
        yield Job(
            f"Census {name}, k={k}, {count:.0e} sets", chain.format(f"k={k} end={count}"), HISTOGRAM, peer, seconds
        )


def files() -> Iterator[Job]:
    """These run on the host whatever the device."""
    rows, text, shards = scratch("rows.h5"), scratch("rows.txt"), scratch("part-%d.h5")

    def save(name: str, work: Callable[[Any], Any]) -> Callable[[], float]:
        return lambda: peers.timed(lambda: work(name))

    def write_hdf5(name: str) -> None:
        with h5py.File(name, "w") as file:
            file["u"] = np.random.default_rng(0).random((5000000, 8))
        peers.sync(name)

    def read_hdf5(name: str) -> Any:
        with h5py.File(name) as file:
            return file["table/u"][:].mean(0)

    def add_up(name: str) -> Any:
        """With the checks and sums that a merge cannot do without."""
        files = [h5py.File(name % shard) for shard in range(100)]
        assert len({(file.attrs["job"], file.attrs["complete"]) for file in files}) == 1
        assert len({file.attrs["shard"] for file in files}) == files[0].attrs["shards"]
        return [sum(file["sums"][part][()] for file in files) for part in ("moments", "weights", "rows")]

    ends = (f"h5sink location={rows}",) * 2
    yield Job("Write 320 MB of HDF5", "rngsrc dims=8 samples=5e6", ends, "h5py", save(scratch("peer.h5"), write_hdf5))
    yield Job("Read and average it", f"h5src location={rows} ! histreduce", HISTOGRAM, "h5py", save(rows, read_hdf5))
    numbers = save(
        scratch("peer.txt"), lambda name: np.savetxt(name, np.random.default_rng(0).random((1500, 1500)), "%.17g")
    )
    yield Job(
        "Write 2e6 numbers as text", "rngsrc dims=1500 samples=1500", (f"h5sink location={text}",) * 2, "NumPy", numbers
    )
    yield Job(
        "Read them", f"matrixsrc location={scratch('peer.txt')}", STREAM, "NumPy", save(scratch("peer.txt"), np.loadtxt)
    )
    for shard in range(100):
        play(f"unitarysrc ! bmctefused samples=1e4 shard={shard}/100 ! histsink location={shards}")
    yield Job("Merge 100 shards", f"histmerge location={shards}", HISTOGRAM, "h5py", save(shards, add_up))
    picture = ("pngenc ! filesink location={}.png", "appsink name=out")
    yield Job(
        "Draw a figure", "unitarysrc ! bmctefused samples=1e4 ! histplot", picture, "Matplotlib", peers.matplotlib_bars
    )


def every_job() -> Iterator[Job]:
    for family in bmcte, permanents, sampling, annealing, streams, states, circuits, census:
        yield from family()
    if not has_gpu():
        yield from files()
