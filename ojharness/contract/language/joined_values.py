"""A word of values that are joined without spaces, cut into those values."""

from __future__ import annotations

from collections.abc import Sequence

from ojharness.contract.language.tree import Part, Word


def texts_around(word: Sequence[Part]) -> list[str]:
    """The fixed texts before, between and after the values. The first and the last may be empty."""
    texts = [""]
    for part in word:
        if isinstance(part, Word):
            texts[-1] += part.text
        else:
            texts.append("")
    return texts


def cut_joined(word: str, texts: list[str]) -> list[str] | None:
    """What stands between the texts. A value's first character is never a cut: `-1--2` is -1 and -2."""
    first, *between, last = texts
    if not word.startswith(first) or not word.endswith(last):
        return None
    values, start, stop = [], len(first), len(word) - len(last)
    for text in between:
        cut = word.find(text, start + 1, stop)
        if cut < 0:
            return None
        values.append(word[start:cut])
        start = cut + len(text)
    return [*values, word[start:stop]] if start < stop else None


def picture_of(word: Sequence[Part]) -> str:
    """The word as a file has it, with names in place of the values."""
    return "".join(part.text if isinstance(part, Word) else part.name for part in word)
