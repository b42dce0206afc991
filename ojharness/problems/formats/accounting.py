"""Accounting for every key and file of a package: each is used, or else the user is told."""

from collections.abc import Collection
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.diagnostics import Code, Diagnostics
from ojharness.base.text import clip
from ojharness.base.yamlnodes import Node
from ojharness.errors import UsageError, nearest_spelling

Fields = dict[str, Node]  # A mapping's values by key.

_NULLS = ("", "~", "null", "Null", "NULL")


def is_null(node: Node) -> bool:
    return node.value in _NULLS and not node.is_quoted


def report_ignored(diagnostics: Diagnostics, what: Path | str, why: str) -> None:
    """Warns of a key or file that the package's author may have meant to count."""
    diagnostics.warning(f"ignored {what}: {why}")


def report_skipped(diagnostics: Diagnostics, path: str, error: UsageError) -> str:
    """Warns of a solution that cannot be loaded, and returns the message, which names its path once."""
    message = f"skipped {error}" if path in str(error) else f"skipped {path}: {error}"
    diagnostics.warning(message)
    return message


def report_unused(diagnostics: Diagnostics, name: str) -> None:
    """Notes a key or file that only describes the problem, or serves other tools."""
    diagnostics.note(name, code=Code.UNUSED)


def used_fields(
    diagnostics: Diagnostics, node: Node | None, used: Collection[str], unused: Collection[str] = ()
) -> Fields:
    """The `used` keys of a mapping that have a value. Every other key is reported.

    Empty arguments count as a value, since they undo inherited ones.
    """
    found = {}
    for key, value in node.pairs() if node else ():
        name = key.text()
        if name in unused:
            report_unused(diagnostics, name)
        elif name not in used:
            hint = nearest_spelling(name, [*used, *unused])
            report_ignored(diagnostics, key.where, f"the key '{clip(name, 40)}' has no meaning here{hint}")
        elif value.value not in _NULLS:
            found[name] = value
        elif name.endswith(("flags", "args")):
            found[name] = replace(value, value="")
    return found
