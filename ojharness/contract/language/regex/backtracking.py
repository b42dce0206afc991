"""Which expressions can keep a backtracking matcher busy for ever. Exported validators have no other kind."""

import math
from itertools import combinations, takewhile
from typing import assert_never

from ojharness.contract.language.regex.shapes import Chain, Either, Letter, Loop, Shape, characters

_MOST_WAYS = math.log(10**6)
_LONG = 10_000  # What an unbounded repeat is taken to count to.


def is_catastrophic(shape: Shape) -> bool:
    """It errs toward yes."""
    return _ways(shape, set()) > _MOST_WAYS


def _ways(shape: Shape, after: set[str]) -> float:
    """The logarithm of a bound on the ways to match one text, if any of the characters `after` may follow.

    A choice counts unless the characters ahead decide it.
    """
    match shape:
        case Letter():
            return 0
        case Chain():
            total = 0.0
            for part in reversed(shape.parts):
                total += _ways(part, after)
                after = _ahead(part, after)
            return total
        case Either():
            decided = all(_differ(a, b, after) for a, b in combinations(shape.options, 2))
            inner = max(_ways(option, after) for option in shape.options)
            return inner if decided else inner + math.log(len(shape.options))
        case Loop():
            first, most = characters(shape.body, leading=True), shape.most
            most = shape.least + _LONG if most == math.inf else most
            decided = shape.body.shortest > 0 and first.isdisjoint(after)
            inner = most * _ways(shape.body, after | first if most > 1 else after)
            return inner if decided else inner + math.log(most - shape.least + 1)
        case _:
            assert_never(shape)


def _ahead(shape: Shape, after: set[str]) -> set[str]:
    """The characters that can come next where the shape begins."""
    first = characters(shape, leading=True)
    return first if shape.shortest else first | after


def _differ(a: Shape, b: Shape, after: set[str]) -> bool:
    """Whether no text begins like both."""
    if (a.shortest or b.shortest) and _ahead(a, after).isdisjoint(_ahead(b, after)):
        return True
    return any(x.isdisjoint(y) for x, y in zip(_opening(a), _opening(b), strict=False))


def _opening(shape: Shape) -> list[set[str]]:
    parts = shape.parts if isinstance(shape, Chain) else (shape,)
    return [characters(part) for part in takewhile(lambda part: isinstance(part, Letter), parts)]
