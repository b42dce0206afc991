"""The rules that every occurrence of a list has kept, and how unlikely it is that they did so by chance."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations, islice
from operator import eq, ge, le
from typing import Any, NamedTuple

from ojharness.contract.rules.graphs import check_acyclic, check_connected, check_simple
from ojharness.contract.rules.parents import check_parents
from ojharness.inference.layout.formulas import is_position
from ojharness.inference.layout.walk import Table

_PER_TABLE = 0.5  # Setters like repeats, so even a list of huge values says something by having none.
_PAIRED_COLUMNS = 4


class Claim(NamedTuple):
    """A rule that may hold. Its subjects are columns, but a graph begins with its list."""

    kind: str
    subjects: tuple[str, ...]
    detail: str | int = ""


_Test = Callable[[], float | None]  # The evidence in bits, or None if the claim is false.


class Structure:
    """The claims about one list that no occurrence has refuted."""

    def __init__(self) -> None:
        self.bits: dict[Claim, float] = {}
        self._is_first = True
        self._beside_empty: dict[str, set[int]] | None = None  # The values of names when it had no rows.

    def see_empty(self, outer: Mapping[str, int]) -> None:
        self._beside_empty = self._beside_empty or {}
        for name, value in outer.items():
            self._beside_empty.setdefault(name, set()).add(max(min(value, 2), -1))

    def standing(self) -> dict[Claim, float]:
        return {claim: bits for claim, bits in self.bits.items() if self._holds_when_empty(claim)}

    def _holds_when_empty(self, claim: Claim) -> bool:
        if self._beside_empty is None or claim.kind not in ("connected", "sum"):
            return True
        allowed = {0, 1} if claim.kind == "connected" else {0}
        return self._beside_empty.get(claim.subjects[-1], {2}) <= allowed

    def see(self, table: Table, integers: Mapping[str, list[int]]) -> None:
        """A claim stays only while every table bears on it, so none outlives its integers."""
        standing = {}
        for claim, test in _claims(table, integers):
            if (self._is_first or claim in self.bits) and (bits := test()) is not None:
                standing[claim] = self.bits.get(claim, 0.0) + bits
        self.bits, self._is_first = standing, False


def _claims(table: Table, integers: Mapping[str, list[int]]) -> Iterator[tuple[Claim, _Test]]:
    names = tuple(table.columns)
    for key in dict.fromkeys([*zip(names), names[:2], names] if names else ()):
        yield (
            Claim("distinct", key),
            partial(_distinct, [integers.get(one, table.columns[one]) for one in key]),
        )
    for name, values in integers.items():
        yield Claim("sorted", (name,)), partial(_in_order, values, le)
        yield Claim("sorted", (name,), "-"), partial(_in_order, values, ge)
        for base in (0, 1):
            yield Claim("permutation", (name,), base), partial(_permutation, values, base)
            yield Claim("parents", (name,), base), partial(_parents, values, base)
    for first, second in combinations(islice(integers, _PAIRED_COLUMNS), 2):
        yield Claim("differ", (first, second)), partial(_differ, integers[first], integers[second])
    outer = {name: value for name, value in table.outer.items() if not is_position(name)}
    if len(names) == len(integers) == 1:
        yield from _sums(names[0], sum(integers[names[0]]), outer)
    if len(integers) >= 2:
        u, v = islice(integers, 2)
        ends = integers[u], integers[v]
        yield Claim("simple", (table.name, u, v)), partial(_graph, check_simple, ends)
        yield Claim("acyclic", (table.name, u, v)), partial(_acyclic, ends)
        for name, nodes in outer.items():
            for base in (0, 1):
                check = partial(check_connected, base=base, nodes=nodes)
                yield Claim("connected", (table.name, u, v, name), base), partial(_graph, check, ends)


def _sums(name: str, total: int, outer: Mapping[str, int]) -> Iterator[tuple[Claim, _Test]]:
    yield Claim("sum", (name,), total), lambda: 1.0
    for other, value in outer.items():
        if value == total:
            yield Claim("sum", (name, other)), lambda: min(math.log2(abs(total) + 1), 3.0)
        if value >= total:
            yield Claim("sum within", (name, other)), partial(float, value == total)


def is_lazy(values: Sequence[Any]) -> bool:
    """Samples are full of `1 2 3 4 5`, which keeps many rules and promises none."""
    if not isinstance(values[0], int) or len(values) < 3:
        return len(values) < 2
    step = values[1] - values[0]
    return all(value == values[0] + step * at for at, value in enumerate(values[:50]))


def _distinct(columns: list[Sequence[Any]]) -> float | None:
    rows = len(columns[0])
    if len(set(zip(*columns, strict=True) if len(columns) > 1 else columns[0])) < rows:
        return None
    if all(map(is_lazy, columns)):
        return 0.0
    if not all(isinstance(column[0], int) for column in columns):
        return min(rows - 1.0, 3.0) if len(columns) == 1 else _PER_TABLE  # Names usually are distinct.
    room = math.prod(max(max(column) - min(column) + 1, 10) for column in columns)
    return max(_PER_TABLE, rows * (rows - 1) / 2 / min(room, 10**18) / math.log(2))


def _in_order(values: list[int], compare: Callable[[int, int], bool]) -> float | None:
    if not all(map(compare, values, islice(values, 1, None))):
        return None
    return 0.0 if is_lazy(values) else math.log2(math.factorial(min(len(set(values)), 20))) / 2


def _permutation(values: list[int], base: int) -> float | None:
    if (min(values), max(values)) != (base, base + len(values) - 1) or len(set(values)) < len(values):
        return None
    return 0.0 if is_lazy(values) else float(len(values) - 1)


def _parents(values: list[int], root: int) -> float | None:
    """Random parents form a tree once in as many tries as there are nodes."""
    return None if check_parents(values, root) else math.log2(len(values) + 1)


def _differ(first: list[int], second: list[int]) -> float | None:
    if any(map(eq, first, second)):
        return None
    overlap = min(max(first), max(second)) - max(min(first), min(second))
    return (
        len(first) / min(max(max(first) - min(first), max(second) - min(second), 10), 10**18) * (overlap > 0)
    )


def _graph(check: Callable[[list[Any]], object], ends: tuple[list[int], list[int]]) -> float | None:
    return None if check([*zip(*ends, strict=True)]) else float(len(ends[0]))


def _acyclic(ends: tuple[list[int], list[int]]) -> float | None:
    """Each edge beyond those of a tree had a chance to close a cycle."""
    if check_acyclic([*zip(*ends, strict=True)]):
        return None
    return float(max(len(ends[0]) - len({*ends[0], *ends[1]}) + 1, 0))
