"""Who made a Kattis problem, and under which licence it may be used."""

import re

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.yamlnodes import Node
from ojharness.errors import did_you_mean
from ojharness.problems.formats.accounting import report_ignored, used_fields

LICENSES = ("unknown", "public domain", "cc0", "cc by", "cc by-sa", "educational", "permission")

_OTHER_CREDITS = ("contributors", "testers", "translators", "packagers", "acknowledgements")


def author_in(fields: dict[str, Node], diagnostics: Diagnostics) -> str:
    """The names alone, from 2025-09's `credits` or else from legacy's `author`."""
    authors = fields.get("credits")
    if authors and isinstance(authors.value, dict):
        authors = used_fields(diagnostics, authors, ["authors"], _OTHER_CREDITS).get("authors")
    return _names(authors or fields.get("author"))


def license_in(fields: dict[str, Node], diagnostics: Diagnostics) -> str:
    """Empty where it is unknown. No verdict depends on it, so a wrong one is no reason to refuse."""
    if (node := fields.get("license")) is None:
        return ""
    name = " ".join(node.value.lower().split()) if isinstance(node.value, str) else ""
    if name not in LICENSES:
        report_ignored(
            diagnostics, node.where, f"the format has no such license{did_you_mean(name, LICENSES)}"
        )
    return name if name in LICENSES[1:] else ""


def _names(people: Node | None) -> str:
    if people is None:
        return ""
    if isinstance(people.value, list):
        return ", ".join(filter(None, map(_names, people.items())))
    if isinstance(people.value, dict):
        return _names(people.fields().get("name"))
    return " ".join(re.sub(r"\s*<[^<>]*@[^<>]*>", "", people.text()).split())
