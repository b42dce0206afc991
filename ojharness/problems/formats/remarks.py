"""Accounting for every key and file of a package: each is used, or else the user is told."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ojharness.base.text import clip
from ojharness.base.yamlnodes import Node
from ojharness.errors import UsageError, did_you_mean

_MOST_UNUSED = 60
_NULLS = ("", "~", "null", "Null", "NULL")


class Remarks:
    """What a reader has to say about a package besides its content."""

    def __init__(self) -> None:
        self.notes: list[str] = []
        self._warnings: list[str] = []
        self._unused: dict[str, None] = {}

    def ignore(self, what: Path | str, why: str) -> None:
        """For what its author may have meant to count."""
        self.notes.append(message := f"ignored {what}: {why}")
        self._warnings.append(message)

    def skip(self, path: str, error: UsageError) -> None:
        """For a solution that cannot be loaded."""
        self.notes.append(f"skipped {error}" if path in str(error) else f"skipped {path}: {error}")

    def leave_unused(self, name: str) -> None:
        """For what only describes the problem, or serves other tools."""
        self._unused[name] = None

    def fields(
        self, node: Node | None, used: Collection[str], unused: Collection[str] = ()
    ) -> dict[str, Node]:
        """The `used` keys of a mapping that have a value. Empty arguments count: they undo inherited ones."""
        found = {}
        for key, value in node.pairs() if node else ():
            name = key.text()
            if name in unused:
                self.leave_unused(name)
            elif name not in used:
                hint = did_you_mean(name, [*used, *unused]).partition("; expected")[0]
                self.ignore(key.where, f"the key '{clip(name, 40)}' has no meaning here{hint}")
            elif value.value not in _NULLS:
                found[name] = value
            elif name.endswith(("flags", "args")):
                found[name] = replace(value, value="")
        return found

    def of_problem(self) -> dict[str, Any]:
        """The fields of a `Problem`."""
        unused = list(self._unused)
        if len(unused) > _MOST_UNUSED:
            unused[_MOST_UNUSED:] = [f"{len(unused) - _MOST_UNUSED:,} more"]
        notes = tuple(dict.fromkeys(self.notes))
        return {"notes": notes, "warnings": tuple(self._warnings), "unused": tuple(unused)}
