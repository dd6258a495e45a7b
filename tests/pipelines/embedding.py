"""The examples of embedding give the closed forms, and the library adds nothing to what they print."""

import os
import re
import sys
from pathlib import Path

import numpy as np
from harness import Skip, command, main, on_both_devices

BUILD = Path(os.environ["GST_MC_BUILD"])


@on_both_devices
def test_c():
    result = command([BUILD / "tests/embed", "1e6"])
    assert result.returncode == 0 and not result.stderr, result.stderr
    found = {m[0]: (float(m[1]), float(m[2])) for m in re.findall(r"modes (. . .): (.*) \+/- (.*)", result.stdout)}
    exact = {"0 1 2": 1 / 3, "0 0 0": 2 / 9, "1 1 1": 2 / 9, "2 2 2": 2 / 9}
    assert len(found) == 10
    assert all(abs(value - exact.get(modes, 0)) <= 4 * error + 1e-5 for modes, (value, error) in found.items())


def test_c_reports_an_error():
    result = command([BUILD / "tests/embed", "many"])
    assert result.returncode == 1 and "samples=many" in result.stderr and not result.stdout


def test_python():
    if not (BUILD / "elements/GstMc-1.0.typelib").exists():
        raise Skip("built without introspection")
    result = command([sys.executable, Path(__file__).resolve().parents[2] / "pipelines/embed.py"])
    assert result.returncode == 0 and not result.stderr, result.stderr
    value, error = (np.array(line.split()[1:], float) for line in result.stdout.splitlines())
    unitary, _ = np.linalg.qr(np.random.default_rng(0).normal(size=(8, 8, 2)) @ [1, 1j])
    assert (abs(value - (abs(unitary[:, :3]) ** 2).sum(1)) < 4 * error).all() and error.max() < 0.002


main(globals())
