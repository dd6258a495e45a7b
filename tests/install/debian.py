"""The package and `meson install` work on Debian. ./run hides what this installs from the rest of the system."""

import contextlib
import functools
import os
import re
import shutil
import subprocess
from pathlib import Path

from harness import main
from user import TOP, User, check_headers, check_headline, check_tutorial, plugin_of

SCRATCH = Path(os.environ["MC_TEST_SCRATCH"])
BUILD = Path(os.environ["GST_MC_BUILD"])


def output_of(*arguments):
    """Runs with the caller's variables, which may say where nvcc and the packages are."""
    return subprocess.run(arguments, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


SYSTEM_PLUGINS = Path(output_of("pkg-config", "--variable=pluginsdir", "gstreamer-1.0"))


@functools.cache
def package():
    before = output_of("git", "-C", TOP, "status", "--porcelain", "--ignored")
    path = os.environ.get("MC_TEST_PACKAGE") or output_of(TOP / "tools" / "make-deb", SCRATCH)
    assert output_of("git", "-C", TOP, "status", "--porcelain", "--ignored") == before
    return path


@contextlib.contextmanager
def installed_package():
    output_of("apt-get", "install", "--yes", "--no-install-recommends", package())
    try:
        yield
    finally:
        output_of("dpkg", "--purge", "gst-montecarlo")


@functools.cache
def clone():
    """Without CUDA, which the package has covered, or optimisation. Both take long."""
    source = SCRATCH / "clone"
    options = [*os.getenv("GST_MC_SETUP", "").split(), "-Dcuda=disabled", "-Doptimization=0", "-Dtests=false"]
    output_of("git", "clone", "--quiet", TOP.as_uri(), source)
    output_of("meson", "setup", *options, source / "build", source)
    return source


@contextlib.contextmanager
def installed_clone(user, *options):
    """The clone and its build are out of reach meanwhile."""
    build = clone() / "build"
    output_of("env", f"HOME={user.variables['HOME']}", "meson", "setup", "--reconfigure", *options, build, clone())
    output_of("meson", "install", "-C", build)
    away = clone().rename(SCRATCH / "away")
    try:
        yield
    finally:
        away.rename(clone())
        output_of("ninja", "-C", build, "uninstall")


def test_package_runs_the_headline_and_is_removed():
    user = User("nobody")
    with installed_package():
        check_headline(user, SYSTEM_PLUGINS)
        assert (
            output_of("dpkg-deb", "--field", package(), "Version")
            == user.run("pkg-config --modversion gst-montecarlo").strip()
        )
        assert {path.name for path in BUILD.glob("plugins/*.so")} <= {path.name for path in SYSTEM_PLUGINS.iterdir()}
    assert user.is_refused("unitarysrc ! fakesink", "unitarysrc")


def test_package_has_gpu_code_and_needs_no_driver():
    with installed_package():
        needs = output_of("dpkg-deb", "--field", package(), "Depends") + output_of(
            "ldd", SYSTEM_PLUGINS / "libgstmcboson.so"
        )
        assert "libmckernels" in needs and not re.search("cuda|nvidia|not found", needs)
        has_code = ".nv_fatbin" in output_of("readelf", "--sections", SYSTEM_PLUGINS.parent / "libmckernels.so")
        has_nvcc = any(map(shutil.which, ["nvcc", "/usr/local/cuda/bin/nvcc"]))
        assert has_code == (has_nvcc and "cuda=disabled" not in os.getenv("GST_MC_SETUP", ""))
        result = User().attempt("gst-launch-1.0 -q rngsrc device=cuda ! fakesink")
        assert result.returncode == 0 or (result.returncode > 0 and "device=cuda: " in result.stderr), result


def test_package_can_be_extended():
    with installed_package():
        check_headers(User("nobody"))
        check_tutorial(User("nobody"))


def test_dev_prefers_the_checkout_to_the_package():
    user = User(GST_MC_BUILD=str(BUILD), PATH=os.environ["PATH"])
    with installed_package():
        assert plugin_of(user, "bmctefused").parent == SYSTEM_PLUGINS
        assert plugin_of(user, "bmctefused", TOP / "dev").parent == BUILD / "plugins"
        user.run(
            f"'{TOP}/dev' env LD_DEBUG=libs gst-launch-1.0 unitarysrc ! bmctefused ! histsink location=out.h5 2>log"
        )
    loaded = re.findall(r"calling init: (.*/lib(?:gstmc|gstmontecarlo|mckernels).*)", Path("log").read_text())
    assert len(loaded) >= 4 and all(Path(path).resolve().is_relative_to(BUILD) for path in loaded), loaded


def test_clone_in_the_default_prefix():
    user = User("nobody")
    with installed_clone(user, "--prefix=/usr/local"):
        check_headline(user, SYSTEM_PLUGINS / "gst-montecarlo")
        check_tutorial(user)
    assert user.is_refused("unitarysrc ! fakesink", "unitarysrc")


def test_clone_in_the_home_folder():
    user = User("nobody")
    with installed_clone(user, f"--prefix={Path.cwd()}/.local"):
        check_headline(user, Path.cwd() / ".local/share/gstreamer-1.0/plugins")


def test_clone_in_another_prefix():
    prefix = SCRATCH / "opt"
    user = User("nobody", GST_PLUGIN_PATH=f"{prefix}/lib/gstreamer-1.0", PKG_CONFIG_PATH=f"{prefix}/lib/pkgconfig")
    with installed_clone(user, f"--prefix={prefix}", "--libdir=lib"):
        check_headline(user, prefix / "lib/gstreamer-1.0")
        check_tutorial(user)


main(globals())
