"""Evidence for promises that random values seldom keep: brackets, polygons, fixed cells, computed values."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations, islice
from operator import add, mul
from typing import Any, NamedTuple

from ojharness.contract.list_functions import among_pair_sums, balanced
from ojharness.contract.rules.convex import check_convex
from ojharness.inference.layout.shapes import Layout, ListShape
from ojharness.inference.layout.walk import FILE, Table
from ojharness.inference.sources.tests.structure import Claim, is_lazy

_COLUMNS = 5  # Of a table, so many are compared.
_MOST_BITS = 4.0  # That one coincidence may count for.
_SUMMARIES: dict[str, Callable[[list[int]], int]] = {"sum": sum, "max": max, "min": min}

_Test = Callable[[], float | None]  # The evidence in bits, or None if the claim is false.


class Evidence(NamedTuple):
    """How unlikely it is that a claim held by chance, and on how many occasions that showed."""

    bits: float = 0.0
    occasions: int = 0


class _Occurrence(NamedTuple):
    """A list, kept until the record around it has been read."""

    words: Mapping[str, list[bytes]]
    integers: Mapping[str, list[int]]


class Promises:
    """The claims that no example has refuted, for each table."""

    def __init__(self, layout: Layout) -> None:
        self.claims: dict[str, dict[Claim, Evidence]] = {}
        self.word_totals: dict[str, list[int]] = defaultdict(list)  # The two largest sums of lengths.
        self._children: dict[str, list[str]] = defaultdict(list)
        self._waiting: dict[str, list[_Occurrence]] = {}
        self._grids: dict[str, ListShape] = {}
        self._note_children(layout, FILE)

    def _note_children(self, layout: Layout, parent: str) -> None:
        for shape in layout:
            if isinstance(shape, ListShape):
                self._note_children(shape.body, shape.name)
                if (row := shape.row) and row.run and row.run.is_array and not (row.head or row.tail):
                    self._grids[row.run.name] = shape
            run = getattr(shape, "run", None)
            if child := shape if isinstance(shape, ListShape) else run if run and run.is_array else None:
                self._children[parent].append(child.name)
                self._waiting[child.name] = []

    def see(self, table: Table, integers: Mapping[str, list[int]]) -> None:
        words = {name: tokens for name, tokens in table.columns.items() if name not in integers}
        for name, tokens in words.items():
            self.word_totals[name] = sorted([*self.word_totals[name], sum(map(len, tokens))])[-2:]
        children = {name: self._waiting[name] for name in self._children.get(table.name, ())}
        if table.rows:
            self._weigh(table.name, _of_rows(words, integers))
        self._weigh(f"{table.name} whole", _of_list(table, integers, list(children.values())))
        for child, occurrences in children.items():
            for row, occurrence in enumerate(occurrences):
                numbers = {name: values[row] for name, values in islice(integers.items(), 2 * _COLUMNS)}
                self._weigh(f"{child} beside", _beside(occurrence, numbers))
            self._waiting[child] = []
        if table.name in self._waiting:
            self._waiting[table.name].append(_Occurrence(words, integers))

    def grid_of(self, array: str) -> ListShape | None:
        """The list whose rows are nothing but this array."""
        return self._grids.get(array)

    def standing(self, table: str) -> dict[Claim, Evidence]:
        keys = (table, f"{table} whole", f"{table} beside")
        return {claim: evidence for key in keys for claim, evidence in self.claims.get(key, {}).items()}

    def _weigh(self, key: str, tests: Iterable[tuple[Claim, _Test]]) -> None:
        before = self.claims.get(key)
        if before == {}:
            return
        self.claims[key] = standing = {}
        for claim, test in tests:
            if (before is None or claim in before) and (bits := test()) is not None:
                old = before[claim] if before else Evidence()
                standing[claim] = Evidence(old.bits + bits, old.occasions + (bits > 0))


def _of_rows(
    words: Mapping[str, list[bytes]], integers: Mapping[str, list[int]]
) -> Iterator[tuple[Claim, _Test]]:
    for name, tokens in words.items():
        yield Claim("balanced", (name,)), partial(_balanced, tokens)
    names = list(integers)[:_COLUMNS]
    for result in names:
        for first, second in combinations([name for name in names if name != result], 2):
            columns = integers[result], integers[first], integers[second]
            for sign, compute in (("+", add), ("*", mul)):
                yield Claim("computed", (result, first, second), sign), partial(_computed, compute, *columns)


def _of_list(
    table: Table, integers: Mapping[str, list[int]], children: list[list[_Occurrence]]
) -> Iterator[tuple[Claim, _Test]]:
    if not table.rows:
        return
    if len(integers) >= 2 and list(integers)[:2] == list(table.columns)[:2]:
        x, y = islice(integers, 2)
        for direction in (0, 1, -1):
            yield Claim("convex", (x, y), direction), partial(_convex, integers[x], integers[y], direction)
    grid: Sequence[Sequence[Any]] = []
    if len(table.columns) == 1 and not children:
        [(name, tokens)] = table.columns.items()
        if values := integers.get(name):
            for end in (0, -1):
                yield Claim("end", (name, str(end)), values[end]), partial(_end, values, end)
        grid = tokens if all(map(bytes.isascii, tokens)) else []
    elif not table.columns and len(children) == 1:
        grid = [next(iter(one.integers.values()), []) for one in children[0]]
    if grid and all(grid) and len(set(map(len, grid))) == 1:
        for row, column in ((0, 0), (-1, -1), (0, -1), (-1, 0)):
            cell = grid[row][column]
            claim = Claim("corner", (str(row), str(column)), chr(cell) if table.columns else cell)
            yield claim, partial(_corner, grid, cell)


def _beside(occurrence: _Occurrence, numbers: Mapping[str, int]) -> Iterator[tuple[Claim, _Test]]:
    """A list against the single values of its record, whether they come before it or after."""
    for other, number in numbers.items():
        for name, tokens in occurrence.words.items():
            yield Claim("lengths", (name, other)), partial(_lengths, tokens, number)
        for name, values in islice(occurrence.integers.items(), _COLUMNS):
            for kind in _SUMMARIES:
                yield Claim(kind, (name, other)), partial(_summary, kind, values, number)
            yield Claim("in", (name, other)), partial(_member, values, number)
            yield Claim("pair", (name, other)), partial(_pair, values, number)


def _balanced(tokens: list[bytes]) -> float | None:
    if any(token.translate(None, b"()[]{}<>") or not balanced(token.decode()) for token in tokens):
        return None
    return sum(1.5 * math.log2(len(token)) for token in set(tokens) if token)


def _computed(
    compute: Callable[[int, int], int], results: list[int], first: list[int], second: list[int]
) -> float | None:
    if any(map(int.__ne__, results, map(compute, first, second))):
        return None
    telling = {c for c, a, b in zip(results, first, second, strict=True) if min(abs(a), abs(b)) > 1}
    return sum(min(math.log2(abs(result) + 1), _MOST_BITS) for result in telling)


def _convex(xs: list[int], ys: list[int], direction: int) -> float | None:
    """Even points in convex position have just two orders that go round. Samples are full of rectangles."""
    if check_convex([*zip(xs, ys, strict=True)], direction):
        return None
    return math.log2(math.factorial(min(len(xs), 20) - 1) / 2) + (len(xs) - 3) / 2


def _surprise(others: int, cells: int) -> float:
    """That one cell has a value which so many of the other cells have."""
    return min(math.log2(cells / (others + 1)), 3.0)


def _end(values: list[int], end: int) -> float:
    return 0.0 if is_lazy(values) else _surprise(values.count(values[end]) - 1, len(values))


def _corner(grid: Sequence[Sequence[Any]], cell: Any) -> float:
    return _surprise(sum(row.count(cell) for row in grid) - 1, len(grid) * len(grid[0]))


def _lengths(tokens: list[bytes], number: int) -> float | None:
    if sum(map(len, tokens)) != number:
        return None
    return min(math.log2(number), _MOST_BITS) if 1 < len(tokens) < number else 0.0


def _summary(kind: str, values: list[int], number: int) -> float | None:
    if _SUMMARIES[kind](values) != number:
        return None
    if kind == "sum":
        return min(math.log2(abs(number) + 1), _MOST_BITS) * (len(values) > 1 and number != len(values))
    return _rarity(values, len(values))


def _member(values: list[int], number: int) -> float | None:
    return _rarity(values, len(set(values))) if number in values else None


def _pair(values: list[int], number: int) -> float | None:
    return _rarity(values, math.comb(len(set(values)), 2)) if among_pair_sums(values, number) else None


def _rarity(values: list[int], hits: int) -> float:
    """That a number in the range of a list is one of so many."""
    return min(max(math.log2(max(values) - min(values) + 1) - math.log2(max(hits, 1)) - 1, 0.0), _MOST_BITS)
