"""YAML as a tree of text with positions.

Every scalar stays text (`NO` is no boolean, `010` is not 8), a repeated key is an error, and each node can
name its file, line and column. The limits keep a hostile file from costing time or memory.
"""

from __future__ import annotations

import contextlib
import functools
import math
import re
from collections.abc import Collection, Iterator
from typing import Any

from msgspec import Struct

from ojharness.base.encodings import to_unix
from ojharness.base.text import clip
from ojharness.errors import UsageError, did_you_mean

MAX_BYTES = 256 * 1024
MAX_DEPTH = 24
MAX_ALIASES = 100
MAX_NODES = 20_000  # With aliases expanded.

_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,3})?")
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Node(Struct, frozen=True):
    """A scalar (`str`), a sequence (`list`) or a mapping (`dict` from key text to key and value nodes)."""

    value: str | list[Node] | dict[str, tuple[Node, Node]]
    file: str
    line: int
    column: int
    is_quoted: bool = False

    @property
    def where(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def error(self, message: str) -> UsageError:
        return UsageError(f"{self.where}: {message}")

    def plain(self) -> object:
        """The tree as strings, lists and dicts, without its positions."""
        if isinstance(self.value, dict):
            return {name: value.plain() for name, (_, value) in self.value.items()}
        return [item.plain() for item in self.value] if isinstance(self.value, list) else self.value

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self._expected("a single value")
        return self.value

    def items(self) -> list[Node]:
        if self.value == "":
            return []
        if not isinstance(self.value, list):
            raise self._expected("a list")
        return self.value

    def one_or_more(self) -> list[Node]:
        """The items of a list, or this node alone."""
        return self.items() if isinstance(self.value, list) or self.value == "" else [self]

    def pairs(self) -> list[tuple[Node, Node]]:
        if self.value == "":
            return []
        if not isinstance(self.value, dict):
            raise self._expected("a mapping (key: value)")
        return list(self.value.values())

    def fields(self, known: Collection[str] | None = None) -> dict[str, Node]:
        """A mapping's values by key. With `known`, any other key is an error."""
        for key, _ in self.pairs():
            if known is not None and key.text() not in known:
                raise key.error(f"unknown key '{clip(key.text(), 40)}'{did_you_mean(key.text(), known)}")
        return {key.text(): value for key, value in self.pairs()}

    def choice(self, known: Collection[str]) -> str:
        if self.text() not in known:
            raise self.error(f"unknown value '{clip(self.text(), 40)}'{did_you_mean(self.text(), known)}")
        return self.text()

    def flag(self) -> bool:
        if self.text().lower() not in _FLAGS:
            raise self._expected("true or false")
        return _FLAGS[self.text().lower()]

    def number(self, least: float = -math.inf) -> float:
        if not _NUMBER.fullmatch(self.text()) or not math.isfinite(value := float(self.text())):
            raise self._expected("a number")
        if value < least:
            raise self._expected(f"a number of at least {least:g}")
        return value

    def integer(self, least: int = 0, most: int = 10**9) -> int:
        value = self.number()
        if value != int(value) or not least <= value <= most:
            raise self._expected(f"a whole number from {least} to {most}")
        return int(value)

    def _expected(self, wanted: str) -> UsageError:
        if isinstance(self.value, str):
            found = f"'{clip(self.value, 40)}'" if self.value else "nothing"
        else:
            found = "a list" if isinstance(self.value, list) else "a mapping"
        return self.error(f"expected {wanted}, found {found}")


@functools.lru_cache(maxsize=8)  # Each call of the API loads its problem again. Nobody changes a node.
def parse_yaml(data: bytes, file: str, *, known_good: bool = False, keeps_spaces: bool = False) -> Node:
    """The one document in `data`. An empty file gives an empty scalar, which reads as an empty mapping.

    The C parser is quicker but its messages are vaguer, so it reads only our own files. `keeps_spaces` is for
    a file whose blocks hold data, in which spaces at the end of a line count.
    """
    import yaml

    if len(data) > MAX_BYTES:
        raise UsageError(f"{file}:1:1: the file is larger than the limit of {MAX_BYTES // 1024} KiB")
    data = to_unix(data)
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{file}:{line}:1: this is not UTF-8 text; save the file as UTF-8") from None
    stripped = "\n".join(line.rstrip(" \t") for line in text.split("\n"))  # YAML refuses a trailing tab.
    if keeps_spaces and stripped != text:
        with contextlib.suppress(yaml.YAMLError):
            return _Composer(file, yaml.parse(text, Loader=yaml.BaseLoader)).document()
    text = stripped
    loader = yaml.CBaseLoader if known_good and yaml.__with_libyaml__ else yaml.BaseLoader
    try:
        return _Composer(file, yaml.parse(text, Loader=loader)).document()
    except yaml.MarkedYAMLError as error:
        place = error.problem_mark or error.context_mark
        where = f"{place.line + 1}:{place.column + 1}" if place else "1:1"
        cause = _slip(text.split("\n")[: place.line + 1] if place else [], str(error.problem))
        raise UsageError(f"{file}:{where}: not valid YAML: {cause}") from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise UsageError(
            f"{file}:{line}:1: not valid YAML: control character {error.character:#04x}"
        ) from None


def _slip(lines: list[str], problem: str) -> str:
    """The parser's words, with the likely cause where they would not lead to it."""
    if "'\\t'" in problem:
        return "a tab: indent with spaces"
    if lines and lines[-1].startswith("```"):
        return "a Markdown fence: remove the ``` lines"
    for number, line in enumerate(lines, 1):
        if "\xa0" in line:
            return f"{problem}; line {number} has a no-break space, which YAML does not take for a space"
    if "unknown escape character" in problem:
        return f"{problem}; put text with a backslash in single quotes"
    if problem.endswith("but got '['") or (lines and "{pattern: [" in lines[-1]):
        return f"{problem}; inside [ ] or {{ }}, quote text that has a bracket"
    return problem


class _Composer:
    """Builds nodes from parser events, so that a limit is met before the rest of the file is parsed."""

    def __init__(self, file: str, events: Iterator[Any]) -> None:
        self.file = file
        self.events = events
        self.anchors: dict[str, tuple[Node, int]] = {}
        self.nodes = 0
        self.aliases = 0

    def document(self) -> Node:
        root: Node | None = None
        for event in self.events:
            if type(event).__name__ == "DocumentStartEvent":
                document = self._compose(next(self.events), 1)
                if root is None:
                    root = document
                elif document.value != "":
                    raise document.error("a second YAML document; the file must hold one")
        return root or Node("", self.file, 1, 1)

    def _compose(self, event: Any, depth: int) -> Node:
        here = Node("", self.file, event.start_mark.line + 1, event.start_mark.column + 1)
        kind = type(event).__name__
        if depth > MAX_DEPTH:
            raise here.error(f"nested deeper than the limit of {MAX_DEPTH} levels")
        if kind == "AliasEvent":
            return self._alias(event.anchor, here)
        before = self.nodes
        self._count(1, here)
        value: Any
        if kind == "ScalarEvent":
            value = event.value
        elif kind == "SequenceStartEvent":
            value = list(self._children(depth))
        else:
            value = self._mapping(self._children(depth))
        node = Node(value, self.file, here.line, here.column, kind == "ScalarEvent" and bool(event.style))
        if event.anchor:
            self.anchors[event.anchor] = node, self.nodes - before
        return node

    def _children(self, depth: int) -> Iterator[Node]:
        while not type(event := next(self.events)).__name__.endswith("EndEvent"):
            yield self._compose(event, depth + 1)

    def _mapping(self, children: Iterator[Node]) -> dict[str, tuple[Node, Node]]:
        pairs: dict[str, tuple[Node, Node]] = {}
        merged: dict[str, tuple[Node, Node]] = {}
        for key in children:
            value = next(children)
            if key.text() == "<<":
                for source in reversed(value.one_or_more()):
                    merged.update((pair[0].text(), pair) for pair in source.pairs())
            elif key.text() in pairs:
                first = pairs[key.text()][0].line
                raise key.error(f"duplicate key '{clip(key.text(), 40)}' (first on line {first})")
            else:
                pairs[key.text()] = key, value
        return merged | pairs

    def _alias(self, anchor: str, here: Node) -> Node:
        self.aliases += 1
        if self.aliases > MAX_ALIASES:
            raise here.error(f"more aliases than the limit of {MAX_ALIASES}")
        if anchor not in self.anchors:
            raise here.error(f"the alias *{anchor} names no finished anchor above it")
        node, size = self.anchors[anchor]
        self._count(size, here)
        return node

    def _count(self, nodes: int, here: Node) -> None:
        self.nodes += nodes
        if self.nodes > MAX_NODES:
            raise here.error(f"more values than the limit of {MAX_NODES:,}, counting what aliases repeat")
