"""Runs launch lines and test functions, and reports in TAP."""

import os
import subprocess
import sys
import tempfile
import traceback


class Skip(Exception):
    pass


def launch(line, **options):
    return subprocess.run(["gst-launch-1.0", "-q", *line.split()], capture_output=True, text=True, **options)


def run(line):
    result = launch(line)
    assert result.returncode == 0 and not result.stderr, (line, result.stderr)


def refused(line, cause, **options):
    result = launch(line, **options)
    assert result.returncode > 0 and cause in result.stderr, (line, cause, result.returncode, result.stderr)


def data_file(name):
    folder = os.environ.get("MC_TEST_DATA", "")
    if not os.path.isdir(folder):
        raise Skip("the meson option 'data' names no folder")
    return os.path.join(folder, name)


def main(names):
    tests = {name: test for name, test in names.items() if name.startswith("test_")}
    failed = False
    print(f"1..{len(tests)}")
    for number, (name, test) in enumerate(tests.items(), 1):
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            try:
                test()
                print(f"ok {number} {name}")
            except Skip as reason:
                print(f"ok {number} {name} # SKIP {reason}")
            except Exception:
                traceback.print_exc()
                print(f"not ok {number} {name}")
                failed = True
            os.chdir("/")
    sys.exit(failed)
