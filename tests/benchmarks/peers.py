"""The same work in other libraries: pip install thewalrus perceval-quandela piquasso"""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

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


def walrus_permanents(size: int) -> float:
    import thewalrus

    matrix = haar(size)
    return per_core(lambda count: [thewalrus.perm(matrix) for _ in range(count)])


def perceval_samples(photons: int, modes: int) -> float:
    import perceval

    modes = min(modes, PERCEVAL_MODES)
    backend = perceval.Clifford2017Backend()
    backend.set_circuit(perceval.Unitary(perceval.Matrix(haar(modes))))
    backend.set_input_state(perceval.BasicState([1] * photons + [0] * (modes - photons)))
    return per_core(backend.samples)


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
