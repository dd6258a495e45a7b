"""What someone does with an installed library, away from the checkout and with none of its variables."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
from harness import attribute, read

TOP = Path(__file__).resolve().parents[2]
EXAMPLE = TOP / "pipelines" / "extend"


def blocks_of(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", (TOP / "docs" / page).read_text(), re.M | re.S)


class User:
    """Has the current folder as home, and so a new registry of plugins."""

    def __init__(self, name=None, **variables):
        self.name = name
        self.variables = {"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": str(Path.cwd())} | variables
        if name:
            shutil.chown(".", name)

    def attempt(self, script):
        command = ["bash", "-euo", "pipefail", "-c", script]
        return subprocess.run(command, env=self.variables, user=self.name, capture_output=True, text=True)

    def run(self, script):
        result = self.attempt(script)
        assert result.returncode == 0, (script, result.stdout[-3000:], result.stderr[-3000:])
        return result.stdout

    def is_refused(self, line, cause):
        result = self.attempt(f"gst-launch-1.0 -q {line}")
        return result.returncode > 0 and cause in result.stderr


def plugin_of(user, element, launcher=""):
    return Path(re.search(r"Filename +(.*)", user.run(f"{launcher} gst-inspect-1.0 {element}"))[1]).resolve()


def check_headline(user, folder):
    user.run("gst-launch-1.0 unitarysrc ! bmctefused p=6 ! histsink location=out.h5")
    exact = (abs(read("inputs/unitary")[:, :6]) ** 2).sum(1)
    assert attribute("complete") == 1 and (abs(read("histogram/value") - exact) < 5 * read("histogram/error")).all()
    assert plugin_of(user, "bmctefused").parent == folder.resolve()


def check_headers(user):
    """Each compiles alone, as C and as C++, and the kernels' without GStreamer."""
    folder = Path(user.run("pkg-config --variable=includedir gst-montecarlo").strip()) / "gst-montecarlo"
    assert {path.suffix for path in folder.rglob("*") if path.is_file()} == {".h"}
    for part, module in ("kernels", "gst-montecarlo-kernels"), ("elements", "gst-montecarlo"):
        headers = list((folder / part).rglob("*.h"))
        assert headers
        for number, header in enumerate(headers):
            Path(f"{part}{number}.c").write_text(f"#include <{header.relative_to(folder)}>\n")
        for compiler in "cc", "c++ -x c++":
            user.run(f"{compiler} -fsyntax-only -Wall -Wextra -Werror $(pkg-config --cflags {module}) {part}*.c")


def check_tutorial(user):
    """Types the commands of the page, and compares what they make with closed forms."""
    shutil.copytree(EXAMPLE, ".", dirs_exist_ok=True)
    build, kernels = blocks_of("extending.md", "sh")
    assert "warning" not in user.run(build).lower()
    mass, energy = 134.977, 500
    momentum = np.sqrt(energy**2 - mass**2)
    # The share of decays whose photons are less than an angle apart.
    sines = np.sin(np.linspace(0, 2, 101)[1:] / 2)
    below = np.sqrt(np.maximum(0, energy**2 - (mass / sines) ** 2)) / momentum
    shares = np.diff(below, prepend=0)
    assert (abs(read("histogram/value", "angle.h5") - shares) <= 5 * np.sqrt(shares / 1e6)).all()

    user.variables["GST_PLUGIN_PATH"] = ":".join(filter(None, ["build", user.variables.get("GST_PLUGIN_PATH")]))
    for device in "cpu", "auto":
        user.run(
            f"gst-launch-1.0 rngsrc samples=1e4 batch=999 device={device} ! diphoton mass=3 energy=5"
            " ! queue ! h5sink location=out.h5"
        )
        energies, angles = read("table/energies"), read("table/angle")
        assert np.allclose(energies[:, 0], 0.5 + 4 * read("table/u").ravel()) and np.allclose(energies.sum(1), 5)
        assert np.allclose(2 * energies.prod(1) * (1 - np.cos(angles)), 9) and attribute("diphoton.mass") == 3
    for line, cause in {
        "rngsrc ! diphoton energy=100": "below the mass",
        "rngsrc ! diphoton mass=heavy": "mass=heavy",
        "rngsrc dims=2 ! diphoton": "one double",
        "rngsrc distribution=normal ! diphoton": "must be uniform",
        "subsetsrc k=2 ! diphoton": "rngsrc",
    }.items():
        assert user.is_refused(f"{line} ! fakesink", cause), line

    assert user.run(kernels) == "3628800\n"
    assert "libgst" not in user.run("ldd ./permanent")
