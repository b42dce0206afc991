"""The patterns of phrases.toml. Each is compiled when a text first has a word that it needs."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ojharness.inference.sources.statement import sentences

_BOOK = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8"))
_PIECES = {
    "names": sentences.NAMES,
    "number": sentences.NUMBER,
    "literal": sentences.LITERAL,
    "relation": sentences.RELATION,
    "quantity": sentences.QUANTITY,
    "value": sentences.VALUE,
    "formula": sentences.FORMULA,
    "number_word": [word for word in sentences.NUMBER_WORDS if word.isascii()],
    **_BOOK["pieces"],
}
# A part of a pattern that a match need not have as it is written. Of nested groups, it is the innermost.
_NOT_LITERAL = re.compile(r"\\.|\[[^\]]*\]|\{\w*,?\w*\}|\([^()\[\\]*\)|\w[?*]")


class Saying:
    """One way to say a thing, as a regular expression that is compiled only when it is needed."""

    def __init__(self, pattern: str) -> None:
        self._pattern = pattern

    @cached_property
    def _needed_word(self) -> str:
        """A word that every match has, or "". A text without it needs no search."""
        text, changes = self._pattern, 1
        while changes:
            text, changes = _NOT_LITERAL.subn("#", text)
        return "" if "|" in text else max(re.findall(r"\w+", text), key=len, default="")

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        return re.compile(_expanded(self._pattern))

    def matches(self, text: str) -> Iterator[re.Match[str]]:
        return self._regex.finditer(text) if self._needed_word in text else iter(())


class Phrase(NamedTuple):
    """The conditions that some words put on their subject `x`."""

    conditions: list[str]
    sayings: list[Saying]


@cache
def cue(name: str) -> re.Pattern[str]:
    """An entry of [cues], as one pattern."""
    return re.compile(_expanded(_BOOK["cues"][name]))


def _expanded(pattern: str | list[str]) -> str:
    alternatives = pattern if isinstance(pattern, str) else "|".join(pattern)
    return re.sub(r"\{([a-z_]+)\}", lambda piece: _piece(piece[1]), alternatives)


@cache
def _piece(name: str) -> str:
    return f"(?:{_expanded(_PIECES[name])})"


def _sayings(entry: dict[str, Any]) -> list[Saying]:
    frames = _BOOK["qualities"]["say"]
    qualities = [frame.replace("QUALITY", word) for word in entry.get("qualities", ()) for frame in frames]
    return [*map(Saying, qualities + entry.get("say", []))]


def _table(name: str) -> dict[str, list[Saying]]:
    return {key: [*map(Saying, patterns)] for key, patterns in _BOOK[name].items()}


OF_WORDS = [Phrase(entry["means"], _sayings(entry)) for entry in _BOOK["of_words"]]
OF_NUMBERS = [Phrase(entry["means"], _sayings(entry)) for entry in _BOOK["of_numbers"]]
PROMISES = {name: _sayings(entry) for name, entry in _BOOK["promises"].items()}
ALIASES = _sayings(_BOOK["aliases"])
ALPHABETS, QUANTITIES, GRAPHS = _table("alphabets"), _table("quantities"), _table("graphs")
FILLER = frozenset(_BOOK["words"]["filler"].split())
