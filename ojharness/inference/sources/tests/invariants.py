"""Candidate invariants of a list. Each can weigh one occurrence of the list as evidence for itself.

Evidence is in bits: an occurrence that would keep the invariant by chance once in 2**k tries gives about k.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations, islice
from operator import add, eq, ge, le, mul
from typing import Any, ClassVar, Literal

from msgspec import Struct

from ojharness.contract.language.list_functions import among_pair_sums, balanced
from ojharness.contract.language.rules.convex import check_convex
from ojharness.contract.language.rules.graphs import check_acyclic, check_connected, check_simple
from ojharness.contract.language.rules.parents import check_parents
from ojharness.inference.layout.formulas import is_position
from ojharness.inference.layout.walk import Table

_PAIRED_COLUMNS, _COMPARED_COLUMNS = 4, 5  # Of a wide table, only the first are set against others.
_LEAST_FOR_DISTINCT = 0.5  # Bits. Setters like repeats, so even huge values say something by having none.
_MOST_BITS = 4.0  # That one coincidence may count for.
_MOST_BITS_IF_COMMON = 3.0  # The same, for a kind that hand-made examples often have.
_LEAST_RANGE = 10  # Values are taken to come from at least so many, however few the examples show.
_MOST_ORDERED = 20  # The orders of so many values are evidence enough.
_PROGRESSION_CHECKED = 50  # Elements.

Empties = Mapping[str, set[int]]  # The values that each name had where a list was empty.
Link = Literal["sum", "max", "min", "member", "pair sum", "lengths"]


class Occurrence:
    """One occurrence of a list, with the integers around it."""

    def __init__(
        self,
        table: Table,
        integers: Mapping[str, list[int]],
        lengths: Mapping[str, list[int]],
        inner: list[list["Occurrence"]],
    ) -> None:
        self.rows, self.tokens, self.integers = table.rows, table.columns, integers
        self.lengths = lengths  # Of the columns that may be words.
        self.inner = inner  # For each list in its rows, the occurrence in each row.
        self.before = {name: value for name, value in table.outer.items() if not is_position(name)}
        self.beside: dict[str, int] = {}  # The single values of the record that holds it, earlier or later.
        self.lengths_beside: dict[str, int] = {}  # Those of its words.

    @property
    def words(self) -> list[str]:
        return [name for name in self.tokens if name not in self.integers]

    def pairs(self, columns: Sequence[str]) -> list[Any]:
        return [*zip(self.integers[columns[0]], self.integers[columns[1]], strict=True)]

    @cached_property
    def grid(self) -> Sequence[Sequence[int]]:
        """Its cells, if its rows are words or arrays of one length. A character is given by its code."""
        rows: Sequence[Sequence[int]] = []
        if len(self.tokens) == 1 and not self.inner:
            [words] = self.tokens.values()
            rows = words if all(map(bytes.isascii, words)) else []
        elif not self.tokens and len(self.inner) == 1:
            rows = [next(iter(row.integers.values()), []) for row in self.inner[0]]
        return rows if all(rows) and len(set(map(len, rows))) == 1 else []


class Invariant(Struct, frozen=True):
    """A rule about some columns of a list."""

    columns: tuple[str, ...]

    # The evidence that makes it a guess. Invariants of which many are tried need more.
    BITS: ClassVar[float] = 3
    OCCASIONS: ClassVar[int] = 1

    def weigh(self, seen: Occurrence) -> float | None:
        """How unlikely it is to hold here by chance, in bits. None if it is false.

        Raises KeyError where one of its names holds no integer.
        """
        raise NotImplementedError

    def holds_when_empty(self, empties: Empties) -> bool:
        """Whether it also held where the list had no rows."""
        return True


class Distinct(Invariant, frozen=True):
    """No two rows agree in all the columns."""

    def weigh(self, seen: Occurrence) -> float | None:
        columns: list[Sequence[Any]] = [seen.integers.get(name, seen.tokens[name]) for name in self.columns]
        if len(set(zip(*columns, strict=True) if len(columns) > 1 else columns[0])) < seen.rows:
            return None
        if all(map(_is_arithmetic_progression, columns)):
            return 0.0
        if not all(name in seen.integers for name in self.columns):  # Names usually are distinct.
            return min(seen.rows - 1.0, _MOST_BITS_IF_COMMON) if len(columns) == 1 else _LEAST_FOR_DISTINCT
        room = math.prod(max(max(column) - min(column) + 1, _LEAST_RANGE) for column in columns)
        return max(_LEAST_FOR_DISTINCT, math.comb(seen.rows, 2) / min(room, 10**18) / math.log(2))


class Sorted(Invariant, frozen=True):
    """A column never falls, or never rises."""

    is_descending: bool

    def weigh(self, seen: Occurrence) -> float | None:
        values = seen.integers[self.columns[0]]
        if not all(map(ge if self.is_descending else le, values, islice(values, 1, None))):
            return None
        if _is_arithmetic_progression(values):
            return 0.0
        return math.log2(math.factorial(min(len(set(values)), _MOST_ORDERED))) / 2


class Permutation(Invariant, frozen=True):
    """A column has each number from `base` on exactly once."""

    base: int

    def weigh(self, seen: Occurrence) -> float | None:
        values = seen.integers[self.columns[0]]
        if (
            min(values) != self.base
            or max(values) != self.base + seen.rows - 1
            or len(set(values)) < seen.rows
        ):
            return None
        return 0.0 if _is_arithmetic_progression(values) else seen.rows - 1.0


class Parents(Invariant, frozen=True):
    """A column gives the parent of each node of a tree but the root."""

    root: int

    def weigh(self, seen: Occurrence) -> float | None:
        # Random parents form a tree once in as many tries as there are nodes.
        return None if check_parents(seen.integers[self.columns[0]], self.root) else math.log2(seen.rows + 1)


class Differ(Invariant, frozen=True):
    """Two fields are never equal in a row."""

    def weigh(self, seen: Occurrence) -> float | None:
        first, second = (seen.integers[name] for name in self.columns)
        if any(map(eq, first, second)):
            return None
        lows, highs = (min(first), min(second)), (max(first), max(second))
        if min(highs) <= max(lows):
            return 0.0
        return seen.rows / min(max(highs[0] - lows[0], highs[1] - lows[1], _LEAST_RANGE), 10**18)


class SumIs(Invariant, frozen=True):
    """A column always has the same sum."""

    total: int | str  # A constant, or an earlier name.

    def weigh(self, seen: Occurrence) -> float | None:
        total = sum(seen.integers[self.columns[0]])
        if isinstance(self.total, int):
            return 1.0 if total == self.total else None
        return (
            min(math.log2(abs(total) + 1), _MOST_BITS_IF_COMMON) if total == seen.before[self.total] else None
        )

    def holds_when_empty(self, empties: Empties) -> bool:
        return isinstance(self.total, str) and empties.get(self.total) == {0}


class SumWithin(Invariant, frozen=True):
    """The sum of a column is at most an earlier value."""

    limit: str

    def weigh(self, seen: Occurrence) -> float | None:
        total, limit = sum(seen.integers[self.columns[0]]), seen.before[self.limit]
        return float(total == limit) if total <= limit else None


class Simple(Invariant, frozen=True):
    """Two columns are the edges of a graph without loops or repeats."""

    def weigh(self, seen: Occurrence) -> float | None:
        return None if check_simple(seen.pairs(self.columns)) else seen.rows


class Acyclic(Invariant, frozen=True):
    """Two columns are the edges of a directed graph without cycles."""

    def weigh(self, seen: Occurrence) -> float | None:
        # Each edge beyond those of a tree had a chance to close a cycle.
        if check_acyclic(seen.pairs(self.columns)):
            return None
        nodes = {*seen.integers[self.columns[0]], *seen.integers[self.columns[1]]}
        return max(seen.rows - len(nodes) + 1, 0)


class Connected(Invariant, frozen=True):
    """Two columns are edges that connect as many nodes as an earlier value says."""

    nodes: str
    base: int

    def weigh(self, seen: Occurrence) -> float | None:
        fault = check_connected(seen.pairs(self.columns), base=self.base, nodes=seen.before[self.nodes])
        return None if fault else seen.rows

    def holds_when_empty(self, empties: Empties) -> bool:
        return self.nodes in empties and empties[self.nodes] <= {0, 1}


class Balanced(Invariant, frozen=True):
    """Each word of a column is a balanced sequence of brackets."""

    BITS = 5

    def weigh(self, seen: Occurrence) -> float | None:
        words = set(seen.tokens[self.columns[0]])
        if any(word.translate(None, b"()[]{}<>") or not balanced(word.decode()) for word in words):
            return None
        return sum(1.5 * math.log2(len(word)) for word in words if word)


class Computed(Invariant, frozen=True):
    """The first field is the sum or the product of the other two."""

    sign: Literal["+", "*"]
    BITS = 11

    def weigh(self, seen: Occurrence) -> float | None:
        results, first, second = (seen.integers[name] for name in self.columns)
        if not all(map(eq, results, map(add if self.sign == "+" else mul, first, second))):
            return None
        telling = {c for c, a, b in zip(results, first, second, strict=True) if min(abs(a), abs(b)) > 1}
        return sum(map(_bits_of, telling))


class _NeedsRows(Invariant, frozen=True):
    def holds_when_empty(self, empties: Empties) -> bool:
        return False


class Convex(_NeedsRows, frozen=True):
    """Two columns are the corners of a convex polygon, in order."""

    direction: int  # 1 is counterclockwise, -1 clockwise, and 0 either.
    BITS = 6

    def weigh(self, seen: Occurrence) -> float | None:
        # Even points in convex position have just two orders that go round.
        if check_convex(seen.pairs(self.columns), self.direction):
            return None
        return math.log2(math.factorial(min(seen.rows, _MOST_ORDERED) - 1) / 2) + (seen.rows - 3) / 2


class EndIs(_NeedsRows, frozen=True):
    """The first or the last element is always the same."""

    position: int  # 0 or -1.
    value: int
    BITS = 10
    OCCASIONS = 4

    def weigh(self, seen: Occurrence) -> float | None:
        values = seen.integers[self.columns[0]]
        if values[self.position] != self.value:
            return None
        return 0.0 if _is_arithmetic_progression(values) else _surprise(values.count(self.value), seen.rows)


class CornerIs(_NeedsRows, frozen=True):
    """A corner of a grid is always the same."""

    row: int  # 0 or -1, like the next.
    column: int
    value: int
    BITS = 8
    OCCASIONS = 3

    def weigh(self, seen: Occurrence) -> float | None:
        grid = seen.grid
        if not grid or grid[self.row][self.column] != self.value:
            return None
        return _surprise(sum(row.count(self.value) for row in grid), len(grid) * len(grid[0]))


class Linked(Invariant, frozen=True):
    """A single value beside the list follows from it."""

    link: Link
    single: str
    BITS = 10
    OCCASIONS = 3

    def weigh(self, seen: Occurrence) -> float | None:
        number = seen.beside[self.single]
        if self.link == "lengths":
            if sum(map(len, seen.tokens[self.columns[0]])) != number:
                return None
            return min(math.log2(number), _MOST_BITS) if 1 < seen.rows < number else 0.0
        values = seen.integers[self.columns[0]]
        if not _LINKS[self.link](values, number):
            return None
        if self.link == "sum":
            return _bits_of(number) if seen.rows > 1 and seen.rows != number else 0.0
        # How seldom a number in the range of the list is one of those that would do.
        hits = seen.rows if self.link in ("max", "min") else len(set(values))
        hits = max(math.comb(hits, 2), 1) if self.link == "pair sum" else hits
        return min(max(math.log2(max(values) - min(values) + 1) - math.log2(hits) - 1, 0.0), _MOST_BITS)

    def holds_when_empty(self, empties: Empties) -> bool:
        return self.link in ("sum", "lengths") and empties.get(self.single) == {0}


_LINKS: dict[Link, Callable[[list[int], int], bool]] = {
    "sum": lambda values, number: sum(values) == number,
    "max": lambda values, number: max(values) == number,
    "min": lambda values, number: min(values) == number,
    "member": lambda values, number: number in values,
    "pair sum": among_pair_sums,
}


def invariants_about(seen: Occurrence) -> Iterator[Invariant]:
    """All the invariants worth weighing for a list, given the first occurrence that has rows."""
    names, integers = tuple(seen.tokens), tuple(seen.integers)
    if names:
        yield from (Distinct((name,)) for name in names)
        yield from (Distinct(names[:2]), Distinct(names))
    for name in integers:
        yield from (Sorted((name,), is_descending) for is_descending in (False, True))
        for base in (0, 1):
            yield from (Permutation((name,), base), Parents((name,), base))
    yield from map(Differ, combinations(integers[:_PAIRED_COLUMNS], 2))
    yield from (Balanced((name,)) for name in seen.words)
    compared = integers[:_COMPARED_COLUMNS]
    for result in compared:
        for operands in combinations([name for name in compared if name != result], 2):
            yield from (Computed((result, *operands), "+"), Computed((result, *operands), "*"))
    ends = integers[:2]
    if len(ends) == 2 and ends == names[:2]:
        yield from (Simple(ends), Acyclic(ends))
        yield from (Connected(ends, nodes, base) for nodes in seen.before for base in (0, 1))
        yield from (Convex(ends, direction) for direction in (0, 1, -1))
    if len(names) == len(integers) == 1:
        values = seen.integers[names[0]]
        yield SumIs(names, sum(values))
        for name in seen.before:
            yield from (SumIs(names, name), SumWithin(names, name))
        yield from (EndIs(names, end, values[end]) for end in (0, -1) if not seen.inner)
    for row, column in ((0, 0), (-1, -1), (0, -1), (-1, 0)) if seen.grid else ():
        yield CornerIs(names, row, column, seen.grid[row][column])
    for single in seen.beside:
        yield from (Linked((name,), "lengths", single) for name in seen.words)
        yield from (Linked((name,), link, single) for name in compared for link in _LINKS)


def _is_arithmetic_progression(values: Sequence[Any]) -> bool:
    """Whether the values are like `1 2 3 4 5`, which keeps many rules and promises none."""
    if not isinstance(values[0], int) or len(values) < 3:
        return len(values) < 2
    step = values[1] - values[0]
    return all(value == values[0] + step * at for at, value in enumerate(values[:_PROGRESSION_CHECKED]))


def _bits_of(number: int) -> float:
    """The evidence in hitting a number exactly."""
    return min(math.log2(abs(number) + 1), _MOST_BITS)


def _surprise(alike: int, cells: int) -> float:
    """The evidence in one cell having a value that so many of the cells have."""
    return min(math.log2(cells / alike), _MOST_BITS_IF_COMMON)
