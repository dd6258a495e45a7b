"""Names the failures and prints the totals of the test runs in the given build folders and TAP files.

Fails if a test did or a run has none.
"""

import json
import sys
from pathlib import Path

LINES_OF_CAUSE = 15


def programs_of(run: Path) -> list[dict[str, str]]:
    if run.is_file():
        return [{"name": "TAP", "stdout": run.read_text(), "result": "OK"}]
    log = run / "meson-logs" / "testlog.json"
    return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []


def failures_of(program: dict[str, str]) -> list[str]:
    reported = [line for line in program["stdout"].splitlines() if line.startswith("not ok ")]
    # A program that aborts reports no line for the test that failed.
    return reported or ([] if program["result"] in ("OK", "SKIP") else [program["result"]])


def main(runs: list[Path]) -> None:
    passed = skipped = 0
    failures = []
    for run in runs:
        programs = programs_of(run)
        if not programs:
            failures.append(f"{run}: no test ran")
        for program in programs:
            lines = program["stdout"].splitlines()
            skips = sum(line.startswith("ok ") and "# SKIP" in line for line in lines)
            passed += sum(line.startswith("ok ") for line in lines) - skips
            skipped += skips
            if failed := failures_of(program):
                failures += [f"{run}: {program['name']}: {failure}" for failure in failed]
                print(*program.get("stderr", "").splitlines()[-LINES_OF_CAUSE:], sep="\n")
    print(*failures, f"{passed} passed, {len(failures)} failed, {skipped} skipped", sep="\n")
    sys.exit(bool(failures))


main([Path(name) for name in sys.argv[1:]])
