"""The code in docs/extending.md is that of pipelines/extend. This needs no install."""

from harness import main
from user import EXAMPLE, blocks_of


def test_page_has_the_whole_element():
    source = (EXAMPLE / "diphoton.c").read_text()
    assert "\n".join(blocks_of("extending.md", "c")) == source[source.index("#include") :]
    assert source.count("\n") < 100


def test_page_has_the_build_file():
    assert blocks_of("extending.md", "meson") == [(EXAMPLE / "meson.build").read_text()]


main(globals())
