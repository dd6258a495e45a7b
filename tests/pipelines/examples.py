"""The scripts in pipelines/ do what they say."""

import math
import re
from pathlib import Path

import numpy as np
from harness import attribute, command, main, read

EXAMPLES = Path(__file__).resolve().parents[2] / "pipelines"


def run_example(name):
    result = command([EXAMPLES / name])
    assert result.returncode == 0, result.stderr


def test_dip():
    run_example("hom-dip.sh")
    delay, coincidences, error = np.loadtxt("hom-dip.csv", delimiter=",", skiprows=1).T
    assert len(delay) == 9 and (abs(coincidences - (1 - 0.96 * np.exp(-(delay**2))) / 2) < 4 * error).all()


def test_lossy_chip():
    run_example("lossy-chip.sh")
    assert (read("histogram/occupation", "lossy-chip.h5").reshape(16, 4, 2).sum(2) == 1).all()
    assert attribute("attempts", "lossy-chip.h5") > 20000 / 0.7**4


def test_validation():
    run_example("validate.sh")
    assert attribute("log_ratio_sum", "validation.h5") > 100 and attribute("allowed", "validation.h5") == 1000


def test_hard_glass():
    run_example("hard-glass.sh")
    assert read("histogram/bin", "hard-glass.h5")[0] == attribute("target", "hard-glass.h5")
    assert 0 < read("histogram/count", "hard-glass.h5")[0] == attribute("successes", "hard-glass.h5") < 1000


def test_ball():
    run_example("ball.sh")
    plain, even = (np.loadtxt(f"ball-{name}.csv", delimiter=",", skiprows=1) for name in ("philox", "sobol"))
    assert (
        all(abs(value - 8 * np.pi**2 / 15) < 4 * error for _, value, error in (plain, even))
        and even[2] < plain[2] / 1.5
    )


def test_ghz():
    run_example("ghz.sh")
    index, share, error, _ = np.loadtxt("ghz-counts.csv", delimiter=",", skiprows=1).T
    assert index.tolist() == [0, 65535] and (abs(share - 0.5) < 4 * error).all()
    assert np.allclose(np.loadtxt("ghz-overlap.csv", delimiter=",", skiprows=1), [0.5**0.5, 0])


def test_census():
    run_example("census.sh")
    counts = np.loadtxt("census-orbits.txt", np.int64, skiprows=1, comments="total")[:, 4]
    assert len(counts) > 3 and counts.sum() == math.comb(63, 7)


def test_every_script_is_run_by_a_test():
    """A test gives the name to run_example, or has it in a path, as those that need a cluster do."""
    tests = "".join(path.read_text() for path in EXAMPLES.parent.glob("tests/*/*.py"))
    tested = set(re.findall(r'(?:run_example\("|EXAMPLES / "|"pipelines/)([^"]+)"', tests))
    scripts = {path.name for path in EXAMPLES.iterdir() if path.suffix in (".sh", ".py")}
    assert scripts and scripts <= tested, scripts - tested


main(globals())
