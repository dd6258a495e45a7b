"""Every launch line of the README, the docs and the elements' opening comments runs and leaves a result. Links resolve,
and the element reference is what the plugins say.

The lines of a page run in order in one folder. An input that no earlier line wrote is made to suit its reader."""

import functools
import glob
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
from harness import environment, main, run
from pages import LAUNCH, TOP, anchors_of, links_of, steps_of

SLOWDOWN = int(os.environ.get("MC_TEST_SLOWDOWN", "1"))
# Lines that are meant for a GPU, or to be watched, are cut down to this.
MOST_SAMPLES = 10**7 // SLOWDOWN
ENDLESS_SECONDS = 1 + SLOWDOWN
PATIENCE_SECONDS = 60 * SLOWDOWN

PAGES = [TOP / "README.md", *sorted(TOP.glob("docs/*.md"))]
SOURCES = sorted(TOP.glob("elements/*/*.c"))
# These exist only once they are built against an installed library, whose tests run their lines.
TUTORIAL_ELEMENTS = {path.stem for path in TOP.glob("pipelines/*/*.c")}
random = np.random.default_rng(0)


def setting(line, name, default=None):
    found = re.search(rf"\b{name}=(\S+)", line)
    return found[1] if found else default


def write_array(name, array):
    if name.endswith(".h5"):
        with h5py.File(name, "w") as file:
            file["array"] = array
    else:
        (np.save if name.endswith(".npy") else np.savetxt)(name, array)


def write_unitary(name, line):
    modes = len(setting(line, "input", "0," * 7).split(","))
    write_array(name, np.linalg.qr(random.normal(size=(modes, modes, 2)) @ [1, 1j])[0])


def write_patterns(name, line):
    photons = [int(count) for count in setting(line, "input", "1,1,0,0,0,0,0,0").split(",")]
    np.savetxt(name, [random.permutation(photons) for _ in range(9)], "%d", ",")


def write_model(name, line):
    ring = range(12)
    if name.endswith(".npy"):
        np.save(name, np.triu(random.normal(size=(12, 12))))
    elif name.endswith(".json"):
        Path(name).write_text(
            f'{{"type": "BinaryQuadraticModel", "variable_type": "SPIN", "variable_labels": {list(ring)}, "offset": 0,'
            f' "linear_biases": {[1] * 12}, "quadratic_head": [0], "quadratic_tail": [1], "quadratic_biases": [1]}}'
        )
    else:
        Path(name).write_text("12 12\n" + "".join(f"{i + 1} {(i + 1) % 12 + 1} 1\n" for i in ring))


def qubits_in(line):
    return int(setting(line, "qubits", 3))


def write_circuit(name, line):
    qubits = qubits_in(line)
    Path(name).write_text(f"{qubits}\n0 h 0\n" + "".join(f"{q} cnot {q - 1} {q}\n" for q in range(1, qubits)))


def write_results(job, name, _):
    shards = ["shard=0/2", "shard=1/2"] if "*" in name else [""]
    for shard in shards:
        run(f"unitarysrc ! {job.format(shard)} location={name.replace('*', '%d')}")


WRITERS = {
    "unitarysrc": write_unitary,
    "matrixsrc": write_unitary,
    "patternsrc": write_patterns,
    "isingsrc": write_model,
    "statesrc": lambda name, line: write_array(name, random.normal(size=2 ** qubits_in(line))),
    "statecircuit": write_circuit,
    "stateprob": lambda name, line: Path(name).write_text(f"{'0' * qubits_in(line)}\n{'1' * qubits_in(line)}\n"),
    "h5src": functools.partial(write_results, "modesampler samples=99 {} ! h5sink"),
    "histmerge": functools.partial(write_results, "bmctefused samples=99 {} ! histsink"),
}


def locations_in(line):
    """(element, file) for each location, which belongs to the last word before it that is not a setting."""
    element = None
    for word in shlex.split(line, comments=True):
        if word.startswith("location="):
            yield element, word.removeprefix("location=")
        elif "=" not in word:
            element = word


def files_named(location):
    return glob.glob(re.sub(r"%\d*d", "*", location))


def assert_readable(name):
    if name.endswith(".h5"):
        with h5py.File(name) as file:
            assert file.attrs["complete"] == 1 and {"histogram", "table", "state", "inputs"} & set(file), name
    elif name.endswith((".csv", ".txt")):
        assert re.search(r"^-?\d", Path(name).read_text(), re.MULTILINE), name
    elif name.endswith(".png"):
        picture = Path(name).read_bytes()
        assert picture.startswith(b"\x89PNG") and picture.count(b"IEND") == 1, name
    else:
        assert os.path.getsize(name) > 0, name


def cut_down(samples):
    return samples[0] if float(samples[1]) <= MOST_SAMPLES else f"samples={MOST_SAMPLES}"


def run_line(line):
    """Through a shell, as a reader would, so that the line's quoting is tested too."""
    line, piped, _ = line.partition(" | ")
    line = re.sub(r"\bsamples=([\d.e]+)", cut_down, line).replace("autovideosink", "fakesink")
    results = [location for element, location in locations_in(line) if element.endswith("sink")]
    for element, location in locations_in(line):
        if not element.endswith("sink") and not files_named(location):
            assert element in WRITERS, f"nothing makes {location} for {element}; write it in an earlier line"
            WRITERS[element](location, line)
    earlier = {name: os.stat(name).st_mtime_ns for name in os.listdir()}

    stop = f"--preserve-status -s INT {ENDLESS_SECONDS}" if "=inf" in line else f"-s KILL {PATIENCE_SECONDS}"
    script = f'timeout --foreground {stop} env LD_PRELOAD="${{MC_TEST_PRELOAD:-}}" {LAUNCH} {line}'
    if piped:
        # The reader leaves an endless stream, so only what it got counts.
        script += " 2>/dev/null | head -c 99999 >piped && test $(wc -c <piped) = 99999"
    ended = subprocess.run(["bash", "-uc", script], capture_output=True, text=True, errors="replace")
    said = ended.stdout + ended.stderr
    assert ended.returncode == 0 and not re.search("WARNING|CRITICAL", said), (line, ended.returncode, said)
    for location in results:
        written = [name for name in files_named(location) if os.stat(name).st_mtime_ns != earlier.get(name)]
        assert written, (line, "wrote no", location)
        for name in written:
            assert_readable(name)


def run_python(*arguments):
    """The interpreter frees little at its exit, so leaks are not looked for."""
    variables = environment()
    variables["ASAN_OPTIONS"] = variables.get("ASAN_OPTIONS", "") + ":detect_leaks=0"
    ended = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, env=variables)
    assert ended.returncode == 0, (arguments, ended.stderr)
    return ended.stdout


def run_steps(path):
    for kind, text in steps_of(path):
        if kind == "launch" and not TUTORIAL_ELEMENTS & set(text.split()):
            run_line(text)
        elif kind == "python" and path.name == "README.md":
            run_python("-c", text)


def test_the_readme_has_lines_and_a_snippet():
    assert {kind for kind, _ in steps_of(TOP / "README.md")} == {"launch", "python"}


def test_links_resolve():
    broken = []
    for page in *PAGES, TOP / "CHANGELOG.md":
        for link in links_of(page):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and target.suffix == ".md" and anchor not in anchors_of(target)):
                broken.append((page.name, link))
    assert not broken, broken


@functools.cache
def reference():
    """The tool fails if an element or a setting has no description."""
    return run_python(TOP / "tools" / "describe-elements.py")


def test_the_element_reference_is_current():
    assert (TOP / "docs" / "elements.md").read_text() == reference(), (
        "docs/elements.md has drifted from the plugins. Regenerate it with: "
        "./dev tools/describe-elements.py >docs/elements.md"
    )


def test_every_element_opens_with_a_line_that_uses_it():
    elements = re.findall(r"^### (\w+)", reference(), re.MULTILINE)
    sources = {path.stem: path for path in SOURCES}
    assert "unitarysrc" in elements
    for element in elements:
        assert any(element in line.split() for _, line in steps_of(sources[element])), element


def has_lines(path):
    return LAUNCH in path.read_text() and steps_of(path)


main(
    globals() | {f"test_{path.name}": functools.partial(run_steps, path) for path in PAGES + SOURCES if has_lines(path)}
)
