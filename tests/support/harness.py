"""Runs launch lines and test functions, and reports in TAP."""

import functools
import os
import shlex
import subprocess
import sys
import tempfile
import traceback

import h5py


class Skip(Exception):
    pass


def environment():
    """An instrumented plugin needs the sanitizer's runtime loaded before everything else."""
    return os.environ | {"LD_PRELOAD": os.environ.get("MC_TEST_PRELOAD", "")}


def command(arguments, **options):
    return subprocess.run(arguments, capture_output=True, text=True, errors="replace", env=environment(), **options)


def launch(line, **options):
    return command(["gst-launch-1.0", "-q", *shlex.split(line)], **options)


def run(line):
    result = launch(line)
    assert result.returncode == 0 and not result.stderr, (line, result.stderr)


def refused(line, cause, **options):
    result = launch(line, **options)
    assert result.returncode > 0 and cause in result.stderr, (line, cause, result.returncode, result.stderr)


def read(path, file="out.h5"):
    with h5py.File(file) as contents:
        return contents[path][()]


def attribute(name, file="out.h5"):
    with h5py.File(file) as contents:
        return contents.attrs[name]


@functools.cache
def has_gpu():
    return launch("unitarysrc ! modesampler samples=1 device=cuda ! fakesink").returncode == 0


def on_both_devices(test):
    """The test is run twice, and device=auto means each in turn."""
    test.devices = ["cpu", "cuda"]
    return test


def on_gpu(test):
    test.devices = ["cuda"]
    return test


def data_file(name):
    folder = os.environ.get("MC_TEST_DATA", "")
    if not os.path.isdir(folder):
        raise Skip("the meson option 'data' names no folder")
    return os.path.join(folder, name)


def main(names):
    """Arguments choose the tests whose names contain one of them."""
    tests = {
        f"{name}/{device}": test
        for name, test in names.items()
        for device in getattr(test, "devices", ["cpu"])
        if name.startswith("test_") and any(part in f"{name}/{device}" for part in sys.argv[1:] or [""])
    }
    failed = False
    print(f"1..{len(tests)}")
    for number, (name, test) in enumerate(tests.items(), 1):
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            try:
                os.environ["GST_MC_DEVICE"] = name.split("/")[1]
                if name.endswith("cuda") and not has_gpu():
                    raise Skip("there is no GPU")
                test()
                print(f"ok {number} {name}", flush=True)
            except Skip as reason:
                print(f"ok {number} {name} # SKIP {reason}")
            except Exception:
                traceback.print_exc()
                print(f"not ok {number} {name}", flush=True)
                failed = True
            os.chdir("/")
    sys.exit(failed)
