"""Finds the launch lines, Python snippets and links of Markdown pages and of the opening comments of C sources."""

import re
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
LAUNCH = "gst-launch-1.0"
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def text_of(path):
    """With continued lines joined."""
    text = path.read_text()
    if path.suffix == ".c":
        comment = text[: text.index("*/")] if text.startswith("/*") else ""
        text = re.sub(r"^[/ ]\* ?", "", comment, flags=re.MULTILINE)
    return re.sub(r" *\\\n *", " ", text)


def cells_of(row):
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", row)[1:-1]]


def tabled_lines(text):
    """The rows of tables that have a column headed by the launcher's name, as (cells, what that column holds)."""
    for table in re.findall(r"(?:^\|.*\n)+", text, re.MULTILINE):
        header, _, *rows = map(cells_of, table.splitlines())
        for column in (place for place, title in enumerate(header) if LAUNCH in title):
            yield from ((cells, cells[column].strip("`")) for cells in rows)


def steps_of(path):
    """("launch", arguments) and ("python", source), in the order of the page. What precedes the launcher is dropped."""
    text = text_of(path)
    found = [(text.index(line), "launch", line) for _, line in tabled_lines(text)]
    found += [(block.start(), "python", block[2]) for block in FENCED.finditer(text) if block[1] == "python"]
    for line in re.finditer(rf"{re.escape(LAUNCH)} +([^`\n]* ! [^`\n]*)", text):
        if path.suffix == ".c":
            assert not re.match(r"\n\S", text[line.end() :]), f"{path}: a launch line is wrapped without a backslash"
        found.append((line.start(), "launch", line[1].strip()))
    return [step[1:] for step in sorted(found)]


def prose_of(page):
    return FENCED.sub("", page.read_text())


def links_of(page):
    """Those that stay within the project."""
    prose = re.sub(r"^    .*|`[^`\n]*`", "", prose_of(page), flags=re.MULTILINE)
    return [target for target in re.findall(r"\]\(([^)\s]+)\)", prose) if not re.match(r"\w+:", target)]


def anchors_of(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
