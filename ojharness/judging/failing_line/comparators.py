"""Comparators that hold for equal elements, as far as a pattern can tell."""

import re
from itertools import islice
from typing import NamedTuple

_SORTING = re.compile(r"\b(sort|stable_sort|nth_element|priority_queue|set|map)\s*[(<]")
# A lambda, an `operator<` or a function, up to a `<=` or `>=` it returns.
_LOOSE = re.compile(
    r"(?:\]|operator\s*(?:<|\(\))|\b(?!(?:if|for|while|switch)\b)(\w+))\s*\([^()]{0,300}\)[^{};()]{0,60}\{"
    r"[^{}]{0,1000}?\breturn\b[^;{}]{0,300}?(?<![<>])([<>]=)(?!>)"
)
_MOST = 100


class LooseComparator(NamedTuple):
    """One that returns `<=` or `>=`."""

    name: str
    operator: str
    first_line: int
    line: int  # Of the operator.

    @property
    def looks_like_one(self) -> bool:
        """Any other function may return `<=` for its own reasons."""
        return not self.name or bool(re.search(r"(?i)cmp|comp|less|order", self.name))


def loose_comparators(code: str) -> list[LooseComparator]:
    """`code` has no comments."""
    if not _SORTING.search(code):
        return []
    return [
        LooseComparator(
            found[1] or "", found[2], *(code.count("\n", 0, at) + 1 for at in (found.start(), found.start(2)))
        )
        for found in islice(_LOOSE.finditer(code), _MOST)
    ]


def comparator_of(code: str, line: int) -> LooseComparator | None:
    """The one that the call on this line names or spells out, or else the only one."""
    loose, words = loose_comparators(code), re.findall(r"\w+", "".join(code.split("\n")[line - 1 : line]))
    named = [one for one in loose if one.name in words or one.first_line <= line <= one.line]
    likely = [one for one in loose if one.looks_like_one]
    return named[0] if named else likely[0] if len(likely) == 1 else None
