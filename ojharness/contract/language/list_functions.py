"""What expressions can ask of a list or a word. Exported validators get a copy of each function."""

from collections.abc import Callable
from math import gcd
from typing import Any

TAG = "type"  # The key under which a row keeps its tag.


def cell(values: Any, position: int) -> Any:
    if not 1 <= position <= len(values):
        raise ArithmeticError(f"the position is not in 1..{len(values)}")
    return values[position - 1]


def field_of(row: Any, name: str) -> Any:
    return row[name]


def column(rows: Any, name: str) -> list[Any]:
    """Of tagged rows, only some may have the field."""
    return [row[name] for row in rows if name in row]


def lengths(values: Any) -> list[int]:
    return list(map(len, values))


def largest(values: Any) -> Any:
    if not values:
        raise ArithmeticError("the list is empty")
    return max(values)


def smallest(values: Any) -> Any:
    if not values:
        raise ArithmeticError("the list is empty")
    return min(values)


def among(values: Any, wanted: Any) -> bool:
    return wanted in values


def among_pair_sums(values: Any, wanted: Any) -> bool:
    earlier = set()
    for value in values:
        if wanted - value in earlier:
            return True
        earlier.add(value)
    return False


def balanced(text: str) -> bool:
    """Characters other than brackets are ignored."""
    closers = {"(": ")", "[": "]", "{": "}", "<": ">"}
    due = []
    for char in text:
        if char in closers:
            due.append(closers[char])
        elif char in ")]}>" and (not due or due.pop() != char):
            return False
    return not due


def gcd_of(values: Any) -> int:
    divisor = 0
    for value in values:
        divisor = gcd(divisor, value)
    return divisor


def symmetric(rows: Any) -> bool:
    """A grid that is not square is not symmetric."""
    if any(len(row) != len(rows) for row in rows):
        return False
    return all(tuple(row) == cells for row, cells in zip(rows, zip(*rows)))  # noqa: B905


def diagonal(rows: Any, wanted: Any) -> bool:
    return all(row[at] == wanted for at, row in enumerate(rows) if at < len(row))


def neighbours_differ(values: Any) -> bool:
    return all(values[at - 1] != values[at] for at in range(1, len(values)))


def alone(value: Any) -> list[Any]:
    return [value]


def chained(first: Any, second: Any) -> list[Any]:
    return [*first, *second]


def all_distinct(values: Any) -> bool:
    """Each value is put in a tuple, which mixes its hash: a test's numbers may be chosen to collide."""
    return len(set(zip(values))) == len(values)


LIST_FUNCTIONS: tuple[Callable[..., Any], ...] = (
    *(cell, field_of, column, lengths, largest, smallest),
    *(among, among_pair_sums, balanced),
    *(gcd_of, symmetric, diagonal, neighbours_differ, alone, chained, all_distinct),
)
