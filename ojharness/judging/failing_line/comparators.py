"""Comparators that hold for equal elements, as far as a pattern can tell."""

import re
from typing import NamedTuple

_SORTING = re.compile(r"\b(sort|stable_sort|nth_element|priority_queue|set|map)\s*[(<]")
# A lambda, an `operator<` or a function that is named like a comparator, up to a `<=` or `>=` it returns.
_LOOSE = re.compile(
    r"(?i)(?:\]|operator\s*(?:<|\(\))|\b(\w*(?:cmp|comp|less|order)\w*))\s*\([^()]*\)[^{};]*\{"
    r"[^{}]*?\breturn\b[^;{}]*?(?<![<>])([<>]=)(?!>)"
)


class LooseComparator(NamedTuple):
    """One that returns `<=` or `>=`."""

    name: str
    operator: str
    first_line: int
    line: int  # Of the operator.


def loose_comparators(code: str) -> list[LooseComparator]:
    """`code` has no comments."""
    if not _SORTING.search(code):
        return []
    return [
        LooseComparator(
            found[1] or "", found[2], *(code.count("\n", 0, at) + 1 for at in (found.start(), found.start(2)))
        )
        for found in _LOOSE.finditer(code)
    ]


def comparator_of(code: str, line: int) -> LooseComparator | None:
    """The one that the call on this line names or spells out, or else the only one."""
    loose, words = loose_comparators(code), re.findall(r"\w+", "".join(code.split("\n")[line - 1 : line]))
    named = [one for one in loose if one.name in words or one.first_line <= line <= one.line]
    return next(iter(named or loose), None) if named or len(loose) == 1 else None
