#!/usr/bin/python3
"""Prints the element reference, docs/elements.md, from the plugins that GStreamer finds. Run it through ./dev."""

import re
import sys
from collections import Counter, defaultdict
from typing import Any, NamedTuple

import gi

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

PACKAGE = "gst-montecarlo"
# A setting that is the same in so many elements stands once, at the top.
COMMON_FROM = 6
OPENING = """# Elements

<!-- Generated; edit the elements' settings instead, and run: ./dev tools/describe-elements.py >docs/elements.md -->

This is what `gst-inspect-1.0` says of each element. Counts may be typed as `1000000` or `1e6`.
"""


class Setting(NamedTuple):
    name: str
    default: str
    meaning: str


class Element(NamedTuple):
    name: str
    summary: str
    settings: list[Setting]


def described(text: str | None, what: str) -> str:
    """A description, escaped for Markdown. Ranges that only restate the size of a type are left out."""
    if not text or text.startswith((" (", "(null)")):
        sys.exit(f"{what} has no description")
    text = re.sub(r" to (9223372036854775807|18446744073709551615|1\.79769e\+308)\b", "", text)
    return re.sub(r"([|*<])", r"\\\1", text)


def setting_of(element: str, spec: Any) -> Setting:
    value = spec.default_value
    default = "" if value is None else f"`{str(value).lower() if isinstance(value, bool) else value}`"
    return Setting(spec.name, default, described(spec.blurb, f"{element}'s {spec.name}"))


def element_of(factory: Any) -> Element:
    name = factory.get_name()
    specs = [spec for spec in factory.create(None).list_properties() if spec.owner_type.name.startswith("GstMc")]
    summary = described(factory.get_metadata("description"), name)
    return Element(name, summary, sorted(setting_of(name, spec) for spec in specs))


def families() -> dict[str, list[Element]]:
    """By the description of their plugin."""
    registry = Gst.Registry.get()
    plugins = [plugin for plugin in registry.get_plugin_list() if plugin.get_source() == PACKAGE]
    if not plugins:
        sys.exit(f"GStreamer finds no plugin of {PACKAGE}; run this through ./dev")
    return {
        described(plugin.get_description(), plugin.get_name()): sorted(
            map(element_of, registry.get_feature_list_by_plugin(plugin.get_name()))
        )
        for plugin in sorted(plugins, key=lambda plugin: plugin.get_name())
    }


def link(name: str) -> str:
    return f"[`{name}`](#{name})"


def print_table(settings: list[Setting]) -> None:
    if settings:
        print("\n| Setting | Default | Meaning |\n|---|---|---|")
    for setting in settings:
        print(f"| `{setting.name}` | {setting.default} | {setting.meaning} |")


def print_element(element: Element, homes: dict[Setting, str]) -> None:
    """`homes` has the link to where each setting is explained, and gains the ones that are explained here."""
    borrowed = defaultdict(list)
    for setting in element.settings:
        if setting in homes:
            borrowed[homes[setting]].append(f"`{setting.name}`")
    print(f"\n### {element.name}\n\n{element.summary}.")
    for home, names in borrowed.items():
        print(f"It has {', '.join(names)} as in {home}.")
    own = [setting for setting in element.settings if setting not in homes]
    print_table(own)
    homes.update(dict.fromkeys(own, link(element.name)))


def main() -> None:
    Gst.init(None)
    by_family = families()
    uses = Counter(setting for elements in by_family.values() for element in elements for setting in element.settings)
    common = sorted(setting for setting, count in uses.items() if count >= COMMON_FROM)

    print(f"{OPENING}\n| Family | Elements |\n|---|---|")
    for family, elements in by_family.items():
        print(f"| {family} | {', '.join(link(element.name) for element in elements)} |")
    print("\n## Common settings")
    print_table(common)
    homes = dict.fromkeys(common, "[common settings](#common-settings)")
    for family, elements in by_family.items():
        print(f"\n## {family}")
        for element in elements:
            print_element(element, homes)


main()
