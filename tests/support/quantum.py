"""A plain simulator of qsim's circuit format, written from the gates' definitions: one full matrix at a time."""

import numpy as np
from scipy.linalg import expm

X = np.array([[0, 1], [1, 0]])
Y = np.array([[0, -1j], [1j, 0]])
Z = np.diag([1, -1])


def fsim(theta, phi):
    c, s = np.cos(theta), -1j * np.sin(theta)
    return np.array([[1, 0, 0, 0], [0, c, s, 0], [0, s, c, 0], [0, 0, 0, np.exp(-1j * phi)]])


# Qubits, angles and the matrix, in which the first qubit named is the higher bit.
GATES = {
    "p": (0, 1, lambda phi: np.exp(1j * phi) * np.eye(1)),
    "id1": (1, 0, lambda: np.eye(2)),
    "h": (1, 0, lambda: (X + Z) / 2**0.5),
    "t": (1, 0, lambda: np.diag([1, 1j**0.5])),
    "x": (1, 0, lambda: X),
    "y": (1, 0, lambda: Y),
    "z": (1, 0, lambda: Z),
    "s": (1, 0, lambda: np.diag([1, 1j])),
    "x_1_2": (1, 0, lambda: 1j**0.5 * expm(-0.25j * np.pi * X)),
    "y_1_2": (1, 0, lambda: 1j**0.5 * expm(-0.25j * np.pi * Y)),
    "hz_1_2": (1, 0, lambda: 1j**0.5 * expm(-0.25j * np.pi * (X + Y) / 2**0.5)),
    "rx": (1, 1, lambda phi: expm(-0.5j * phi * X)),
    "ry": (1, 1, lambda phi: expm(-0.5j * phi * Y)),
    "rz": (1, 1, lambda phi: expm(-0.5j * phi * Z)),
    "rxy": (1, 2, lambda theta, phi: expm(-0.5j * phi * (np.cos(theta) * X + np.sin(theta) * Y))),
    "id2": (2, 0, lambda: np.eye(4)),
    "cz": (2, 0, lambda: np.diag([1, 1, 1, -1])),
    "cnot": (2, 0, lambda: np.eye(4)[[0, 1, 3, 2]]),
    "cx": (2, 0, lambda: np.eye(4)[[0, 1, 3, 2]]),
    "sw": (2, 0, lambda: np.eye(4)[[0, 2, 1, 3]]),
    "is": (2, 0, lambda: fsim(-np.pi / 2, 0)),
    "fs": (2, 2, fsim),
    "cp": (2, 1, lambda phi: fsim(0, phi)),
}


def random_circuit(rng, qubits, gates, names=tuple(GATES), controlled=0.25):
    """Some angles are multiples of π/2 or very near one, where a rotation turns into another kind of gate."""
    lines = [str(qubits)]
    usable = [name for name in names if GATES[name][0] <= qubits]
    for time in range(gates):
        name = rng.choice(usable)
        targets, angles, _ = GATES[name]
        order = rng.permutation(qubits)
        controls = order[targets : targets + rng.integers(1, 4)] if rng.random() < controlled else []
        special = rng.integers(-4, 5, angles) * np.pi / 2 + rng.choice([0, 1e-2, 1e-6])
        values = special if rng.random() < 0.3 else rng.uniform(-7, 7, angles)
        words = [time, *(["c", *controls] if len(controls) else []), name, *order[:targets], *values.tolist()]
        lines.append(" ".join(map(str, words)))
    return "\n".join(lines) + "\n"


def random_state(rng, qubits):
    state = rng.normal(size=2**qubits) + 1j * rng.normal(size=2**qubits)
    return state / np.linalg.norm(state)


def ground(qubits):
    return np.eye(1, 2**qubits, dtype=complex)[0]


def matching(state, mask, bits):
    return np.arange(len(state)) & int(mask) == int(bits)


def collapse(state, mask, bits):
    kept = state * matching(state, mask, bits)
    return kept / np.linalg.norm(kept)


def simulate(text, state, outcomes=()):
    """Each measurement takes the next of the outcomes."""
    header, *lines = (line.split() for line in text.strip().splitlines())
    qubits, outcomes, state = int(header[0]), iter(outcomes), state.astype(complex)
    for _, *words in lines:
        controls = []
        if words[0] == "c":
            words.pop(0)
            while words[0].isdigit():
                controls.append(int(words.pop(0)))
        if words[0] == "m":
            state = collapse(state, sum(1 << int(word) for word in words[1:]), next(outcomes))
            continue
        count, _, matrix = GATES[words[0]]
        axes = [qubits - 1 - qubit for qubit in [*controls, *map(int, words[1 : 1 + count])]]
        view = np.moveaxis(state.reshape([2] * qubits), axes, range(len(axes)))[(1,) * len(controls) + (...,)]
        view[...] = (matrix(*map(float, words[1 + count :])) @ view.reshape(2**count, -1)).reshape(view.shape)
    return state
