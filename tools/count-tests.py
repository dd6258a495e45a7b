"""Prints the totals of the test runs in the given build folders and TAP files. Fails if a test did or one has none."""

import json
import sys
from pathlib import Path


def programs_of(build: Path) -> list[dict[str, str]]:
    if build.is_file():
        return [{"stdout": build.read_text(), "result": "OK"}]
    log = build / "meson-logs" / "testlog.json"
    return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []


def main(builds: list[Path]) -> None:
    passed = failed = skipped = 0
    for build in builds:
        programs = programs_of(build)
        failed += not programs
        for program in programs:
            lines = program["stdout"].splitlines()
            skips = sum(line.startswith("ok ") and "# SKIP" in line for line in lines)
            passed += sum(line.startswith("ok ") for line in lines) - skips
            skipped += skips
            # A program that aborts reports no line for the test that failed.
            failed += max(sum(line.startswith("not ok ") for line in lines), program["result"] not in ("OK", "SKIP"))
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    sys.exit(failed > 0)


main([Path(name) for name in sys.argv[1:]])
