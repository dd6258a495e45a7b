"""The same work in other libraries.

pip install thewalrus perceval-quandela piquasso dwave-samplers qsimcirq scipy matplotlib, and cupy for a GPU
"""

import io
import os
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from timing import program

# Perceval's states hold no more.
PERCEVAL_MODES = 256


def haar(modes: int) -> Any:
    q, r = np.linalg.qr(np.random.default_rng(0).normal(size=(modes, modes, 2)) @ [1, 1j])
    return q * np.diag(r) / abs(np.diag(r))


def per_core(work: Callable[[int], object]) -> float:
    """Items for each second of processor time, since not every library can be held to one thread."""
    work(1)
    count = 1
    while True:
        start = time.process_time()
        work(count)
        seconds = time.process_time() - start
        if seconds > 0.4:
            return count / seconds
        count *= 3


def timed(work: Callable[[], object]) -> float:
    """The best of at least three, with waiting for the GPU."""
    times: list[float] = []
    while len(times) < 3 or sum(times) < 0.1:
        began = time.perf_counter()
        work()
        if "cupy" in sys.modules:
            sys.modules["cupy"].cuda.Device().synchronize()
        times.append(time.perf_counter() - began)
    if "cupy" in sys.modules:
        sys.modules["cupy"].get_default_memory_pool().free_all_blocks()
    return min(times)


def sync(name: str) -> None:
    with open(name) as file:
        os.fsync(file.fileno())


def plain_bmcte() -> float:
    return max(float(subprocess.check_output([program("baseline"), "6", "36", "2e5"])) for _ in range(3))


def elimination(k: int) -> float:
    return float(subprocess.check_output([program("elimination"), str(k)]))


def scipy_haar(modes: int) -> float:
    from scipy.stats import unitary_group

    return timed(lambda: unitary_group.rvs(modes))


def dwave_reads(name: str, sweeps: int) -> float:
    """A second, without reading the file."""
    import dimod
    from dwave.samplers import SimulatedAnnealingSampler

    model = dimod.BinaryQuadraticModel({}, {(int(i), int(j)): value for i, j, value in np.loadtxt(name)}, 0, "SPIN")
    return 2 / timed(lambda: SimulatedAnnealingSampler().sample(model, num_reads=2, num_sweeps=sweeps))


def qsim_circuit(name: str, depth: int = sys.maxsize) -> float:
    import qsim

    with open(name) as file:
        return qsim.best_seconds(file.read(), depth)


def matplotlib_bars() -> float:
    from matplotlib.figure import Figure

    def draw() -> None:
        figure = Figure((8, 5))
        figure.subplots().bar(range(36), np.ones(36), yerr=0.1)
        figure.savefig(io.BytesIO(), format="raw")

    return timed(draw)


def walrus_permanents(size: int, matrix: Any = None) -> float:
    import thewalrus

    matrix = haar(size) if matrix is None else matrix
    return per_core(lambda count: [thewalrus.perm(matrix) for _ in range(count)])


def perceval_backend(name: str, photons: int, modes: int) -> Any:
    import perceval

    backend = getattr(perceval, name)()
    backend.set_circuit(perceval.Unitary(perceval.Matrix(haar(modes))))
    backend.set_input_state(perceval.BasicState([1] * photons + [0] * (modes - photons)))
    return backend


def perceval_samples(photons: int, modes: int) -> float:
    return per_core(perceval_backend("Clifford2017Backend", photons, min(modes, PERCEVAL_MODES)).samples)


def perceval_distribution(photons: int, modes: int) -> float:
    return timed(lambda: perceval_backend("SLOSBackend", photons, modes).all_prob())


def piquasso_samples(photons: int, modes: int) -> float:
    import piquasso

    program = piquasso.Program(
        instructions=[
            piquasso.NumberState([1] * photons + [0] * (modes - photons)),
            piquasso.Interferometer(haar(modes)),
            piquasso.ParticleNumberMeasurement(),
        ]
    )
    simulator = piquasso.SamplingSimulator(d=modes)
    return per_core(lambda count: simulator.execute(program, shots=count))
