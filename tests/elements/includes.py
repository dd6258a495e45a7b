"""Includes point one way, and never from one family to another."""

import re
from pathlib import Path

from harness import main

TOP = Path(__file__).resolve().parents[2]
# A folder may include from itself and from those before it. Any other is a family, and comes after these in its layer.
SHARED = {
    "kernels": ["core", "random", "histogram", "permanent"],
    "elements": ["base", "formats"],
    "plugins": [],
}


def rank(path):
    # meson generates this one, and it includes nothing.
    if path == Path("kernels/config.h"):
        return 0, -1
    layer, folder = path.parts[:2]
    return list(SHARED).index(layer), [*SHARED[layer], folder].index(folder)


def includes(pattern):
    sources = [path for layer in SHARED for path in (TOP / layer).rglob("*") if re.match(r"\.(c|h)", path.suffix)]
    assert len(sources) > 100
    for source in sources:
        for name in re.findall(rf"^#\s*include {pattern}", source.read_text(), re.MULTILINE):
            yield source.relative_to(TOP), Path(name)


def test_direction():
    for source, header in includes('"(.*/.*)"'):
        assert header.parent == source.parent or rank(header) < rank(source), f"{source} includes {header}"


def test_kernels_know_no_gstreamer():
    assert not [source for source, _ in includes("<(gst/.*)>") if source.parts[0] == "kernels"]


main(globals())
