"""./dev python3 tests/benchmarks/run.py [NAME...]

Without a name, prints the table of docs/speed.md. A name is a module, such as sweeps, or one of its sections, such as
sweeps.census. Sections that start with gpu are left out without one.
"""

import importlib
import sys
import time

from timing import device, has_gpu

MODULES = ["table", "sweeps", "bmcte", "exact", "annealing", "streams", "states", "census", "longruns"]

print(device())
for argument in sys.argv[1:] or ["table"]:
    module, _, chosen = argument.partition(".")
    sections = importlib.import_module(module).SECTIONS if module in MODULES else {}
    if not sections or (chosen and chosen not in sections):
        sys.exit(f"{argument}: choose from {', '.join(sections or MODULES)}")
    for name in [chosen] if chosen else sections:
        if has_gpu() or not name.startswith("gpu"):
            began = time.perf_counter()
            sections[name]()
            print(f"{module}.{name} took {time.perf_counter() - began:.0f} s", file=sys.stderr)
