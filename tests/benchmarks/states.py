"""Times the state-vector elements against their targets.

MC_TEST_DATA names the folder with circuits/. gpu-passes needs CuPy, and cpu needs qsimcirq.
"""

import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from timing import RESULT, folder, launch, play, report, scratch

STATE_BYTES = 8 << 30


def published(name: str) -> str:
    return os.path.join(os.environ["MC_TEST_DATA"], "circuits", name)


def circuit_seconds(source: str, circuit: str) -> float:
    """The best of three, from starting on the state to the end of the last gate."""
    times = []
    for _ in range(3):
        launch(f"statesrc {source} ! statecircuit location={circuit} ! statenorm ! h5sink")
        with h5py.File(RESULT) as file:
            times.append(file.attrs["circuit_seconds"] + file.attrs["state_seconds"])
    return float(min(times))


def unfamiliar_circuits(qubits: int) -> dict[str, str]:
    """Files of kinds of circuit that the targets do not name."""
    rng = np.random.default_rng(0)
    pairs = [[(a, a + step) for a in range(qubits - step) if a // step % 2 == odd] for step in (1, 6) for odd in (0, 1)]
    families = {
        "fourier": [
            f"h {a}" if a == b else f"cp {b} {a} {np.pi / 2 ** (b - a)}"
            for a in range(qubits)
            for b in range(a, qubits)
        ],
        "fsim": [
            gate
            for cycle in range(12)
            for gate in [f"{rng.choice(['x_1_2', 'y_1_2', 'hz_1_2'])} {a}" for a in range(qubits)]
            + [f"fs {a} {b} 1.5 0.5" for a, b in pairs[cycle % 4]]
        ],
        "scattered": [
            gate
            for a, b in (rng.permutation(qubits)[:2] for _ in range(200))
            for gate in (f"rxy {a} {rng.random()} 1", f"cnot {a} {b}")
        ],
    }
    for name, gates in families.items():
        Path(folder.name, name).write_text("\n".join([str(qubits), *(f"{i} {gate}" for i, gate in enumerate(gates))]))
    return {name: scratch(name) for name in families}


def least_seconds(line: str) -> float:
    return min(launch(f"{line} ! h5sink").seconds for _ in range(3))


def gpu_circuits() -> None:
    circuit = f"{published('circuit_q30')} depth=20"
    most = 0.1 if "H200" in launch("statesrc qubits=1 ! h5sink").device else 0.14
    report("circuit_q30, depth 20", circuit_seconds("qubits=30", circuit), "s", most=most)
    report("the same from a full state", circuit_seconds("qubits=30 init=uniform", circuit), "s")
    report("the same in double precision", circuit_seconds("qubits=30 type=c128", circuit), "s")
    report("circuit_q30, depth 100", circuit_seconds("qubits=30", published("circuit_q30")), "s")
    report("circuit_q24, depth 20", circuit_seconds("qubits=24", f"{published('circuit_q24')} depth=20"), "s")
    for name, path in unfamiliar_circuits(30).items():
        report(f"{name}, 30 qubits, from a full state", circuit_seconds("qubits=30 init=uniform", path), "s")


def gpu_samples() -> None:
    for qubits, samples, most in (24, "1e5", 1), (30, "1e6", 10):
        line = f"statesrc qubits={qubits} ! statecircuit location={published(f'circuit_q{qubits}')} depth=20"
        report(
            f"{samples} samples, {qubits} qubits",
            1e3 * least_seconds(f"{line} ! statesampler samples={samples}"),
            "ms",
            most=most,
        )


def gpu_memory() -> None:
    def used() -> float:
        query = ["nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits"]
        return float(subprocess.check_output(query).split()[0]) * 2**20

    def peak(qubits: int) -> float:
        line = f"statesrc qubits={qubits} ! statescale factor=2 ! statemeasure ! statesampler samples=1e9 ! histreduce"
        return launch(f"{line} column=bits bins=mean ! histsink", used).most_seen

    report("memory over that of a tiny state, in states", (peak(30) - peak(10)) / STATE_BYTES, "", most=1.05)


def bandwidth() -> float:
    """The best of copying, filling and summing."""
    import cupy

    def rate(work: Callable[[], Any], states: int) -> float:
        work()
        cupy.cuda.Device().synchronize()
        began = time.perf_counter()
        for _ in range(10):
            work()
        cupy.cuda.Device().synchronize()
        return 10 * states * STATE_BYTES / (time.perf_counter() - began)

    one, other = cupy.ones((2, STATE_BYTES // 8))
    rates = {
        "copy": rate(lambda: cupy.copyto(one, other), 2),
        "fill": rate(lambda: one.fill(1.5), 1),
        "sum": rate(one.sum, 1),
    }
    for name, value in rates.items():
        report(f"bandwidth of CuPy's {name}", value, "B/s")
    return max(rates.values())


def gpu_passes() -> None:
    """Each is the time that 200 more of it add to a chain."""
    ceiling = bandwidth()
    source = "statesrc qubits=30 init=uniform"

    def wall(line: str) -> float:
        return min(play(line)[0] for _ in range(2))

    def chained(stage: str) -> Callable[[int], str]:
        return lambda count: f"{source} ! " + f"{stage} ! " * count + "fakesink"

    def branches(count: int, branch: str) -> str:
        return f"{source} ! tee name=a {source} ! tee name=b " + " ".join(branch.format(i) for i in range(count))

    # The states that each must move, and qsim's milliseconds on an H200.
    passes: dict[str, tuple[Callable[[int], str], float, float]] = {
        "norm": (lambda count: f"{source} ! tee name=a" + " a. ! statenorm ! fakesink async=false" * count, 1, 2.36),
        "inner product": (
            lambda count: branches(count, "a. ! statedot name=d{0} ! fakesink async=false b. ! d{0}."),
            2,
            3.99,
        ),
        "add": (
            lambda count: (
                f"{source} ! "
                + "".join(f"stateadd name=s{i} ! " for i in range(count))
                + f"fakesink {source} ! tee name=b "
                + " ".join(f"b. ! s{i}." for i in range(count))
            ),
            3,
            7.98,
        ),
        "scale": (chained("statescale factor=1j"), 2, 6.98),
        "collapse the top qubit": (chained("statecollapse qubits=29 values=1"), 2, 7.97),
        "collapse the lowest": (chained("statecollapse qubits=0 values=1"), 3, 7.97),
        "measure the top qubit": (chained("statemeasure qubits=29"), 2.5, 7.97),
    }
    for name, (line, states, theirs) in passes.items():
        seconds = (wall(line(201)) - wall(line(1))) / 200
        report(f"{name} (qsim on an H200: {theirs})", 1e3 * seconds, "ms")
        report("its share of the bandwidth", states * STATE_BYTES / seconds / ceiling, "", least=0.9)


def cpu() -> None:
    import qsim

    source = "device=cpu threads=1 qubits=24"
    circuits = {f"circuit_q24, depth {depth}": (published("circuit_q24"), depth) for depth in (20, 100)}
    for name, (path, depth) in (
        circuits | {name: (path, 10**6) for name, path in unfamiliar_circuits(24).items()}
    ).items():
        ours = circuit_seconds(source, f"{path} depth={depth}")
        report(
            f"{name}, {ours:.3g} s, over qsimcirq",
            qsim.best_seconds(Path(path).read_text(), depth) / ours,
            "×",
            least=2,
        )
    report("1e6 samples from 24 qubits", least_seconds(f"statesrc {source} init=uniform ! statesampler"), "s")


SECTIONS = {
    "gpu-circuits": gpu_circuits,
    "gpu-samples": gpu_samples,
    "gpu-memory": gpu_memory,
    "gpu-passes": gpu_passes,
    "cpu": cpu,
}
