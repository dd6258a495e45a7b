"""tidy-database.py BUILD FOLDER: writes a compilation database for clang-tidy there, and prints the files in it.

A file that is built for several instruction sets appears once, with the widest. CUDA files, which meson leaves out,
are added where the build has CUDA.
"""

import json
import re
import sys
from pathlib import Path


def main(build: Path, folder: Path) -> None:
    entries = json.loads((build / "compile_commands.json").read_text())
    by_file = {str((build / entry["file"]).resolve()): entry for entry in entries}
    driver = next((entry["command"] for name, entry in by_file.items() if name.endswith("cuda_driver.c")), None)
    for source in Path("kernels").resolve().glob("*/*.cu") if driver else []:
        includes = " ".join(re.findall(r"-I\S+|-isystem ?\S+", driver or ""))
        command = f"clang++ -x cuda --cuda-host-only -Wno-unknown-cuda-version -std=c++20 {includes} -c {source}"
        by_file[str(source)] = {"directory": str(build), "file": str(source), "command": command}
    (folder / "compile_commands.json").write_text(json.dumps(list(by_file.values())))
    print("\n".join(by_file))


main(Path(sys.argv[1]), Path(sys.argv[2]))
