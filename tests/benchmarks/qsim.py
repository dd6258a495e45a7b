"""Compares statecircuit with qsim on random circuits of every gate: pip install qsimcirq

./dev python3 tests/benchmarks/qsim.py
"""

import os
import sys
import time
from typing import Any

import cirq
import h5py
import numpy as np
import qsimcirq
from timing import RESULT, folder, launch

# Cirq's own gates, wherever one is the same.
GATES: dict[str, tuple[int, Any]] = {
    "id1": (1, lambda: cirq.I),
    "h": (1, lambda: cirq.H),
    "t": (1, lambda: cirq.T),
    "x": (1, lambda: cirq.X),
    "y": (1, lambda: cirq.Y),
    "z": (1, lambda: cirq.Z),
    "s": (1, lambda: cirq.S),
    "x_1_2": (1, lambda: cirq.X**0.5),
    "y_1_2": (1, lambda: cirq.Y**0.5),
    "hz_1_2": (1, lambda: cirq.PhasedXPowGate(phase_exponent=0.25, exponent=0.5)),
    "rx": (1, lambda phi: cirq.rx(phi)),
    "ry": (1, lambda phi: cirq.ry(phi)),
    "rz": (1, lambda phi: cirq.rz(phi)),
    "rxy": (
        1,
        lambda axis, phi: cirq.PhasedXPowGate(phase_exponent=axis / np.pi, exponent=phi / np.pi, global_shift=-0.5),
    ),
    "id2": (2, lambda: cirq.IdentityGate(2)),
    "cz": (2, lambda: cirq.CZ),
    "cnot": (2, lambda: cirq.CNOT),
    "sw": (2, lambda: cirq.SWAP),
    "is": (2, lambda: cirq.ISWAP),
    "fs": (2, lambda theta, phi: cirq.FSimGate(theta, phi)),
    "cp": (2, lambda phi: cirq.cphase(-phi)),
}


def to_cirq(text: str, depth: int = sys.maxsize) -> Any:
    header, *lines = (line.split() for line in text.strip().splitlines())
    # Cirq's first qubit is the highest bit.
    qubits = cirq.LineQubit.range(int(header[0]))[::-1]
    operations = [cirq.I.on_each(qubits)]
    for _, *words in (line for line in lines if int(line[0]) <= depth):
        controls, words = ([qubits[int(words[1])]], words[2:]) if words[0] == "c" else ([], words)
        count, make = GATES[words[0]]
        gate = make(*map(float, words[1 + count :]))(*(qubits[int(word)] for word in words[1 : 1 + count]))
        operations.append(gate.controlled_by(*controls))
    return cirq.Circuit(operations)


def best_seconds(text: str, depth: int) -> float:
    """On one thread at its best fusion size, without the time to translate the circuit."""
    circuit, times = to_cirq(text, depth), []
    for size in range(2, 6):
        simulator = qsimcirq.QSimSimulator(qsimcirq.QSimOptions(size, cpu_threads=1), circuit_memoization_size=1)
        for _ in range(2):
            began = time.perf_counter()
            simulator.compute_amplitudes(circuit, [0])
            times.append(time.perf_counter() - began)
    return min(times)


def random_circuit(rng: Any, qubits: int) -> str:
    lines = [str(qubits)]
    for when in range(400):
        name = rng.choice(list(GATES))
        count, make = GATES[name]
        control, *others = rng.permutation(qubits)
        angles = rng.uniform(-3, 3, make.__code__.co_argcount).tolist()
        lines.append(" ".join(map(str, [when, *["c", control] * (rng.random() < 0.2), name, *others[:count], *angles])))
    return "\n".join(lines)


def compare() -> None:
    path = os.path.join(folder.name, "circuit")
    for qubits in 3, 8, 14, 20:
        text = random_circuit(np.random.default_rng(qubits), qubits)
        with open(path, "w") as circuit:
            circuit.write(text)
        launch(f"statesrc qubits={qubits} ! statecircuit location={path} ! h5sink")
        with h5py.File(RESULT) as file:
            distance = np.linalg.norm(
                file["state"] - qsimcirq.QSimSimulator().simulate(to_cirq(text)).final_state_vector
            )
        print(f"{qubits} qubits: the states differ by {distance:.2g}")
        if distance > 2e-5:
            sys.exit("that is more than rounding")


if __name__ == "__main__":
    compare()
