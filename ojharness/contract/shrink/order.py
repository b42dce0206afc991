"""The total order in which the shrinker descends, and the single values (cells) that it is made of."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from ojharness.contract.analysis.places import column_of, integer_columns, places
from ojharness.contract.simplest import simplest_steps, to_steps
from ojharness.contract.tree import Array, Case, Contract, Domain, Integers, Repeat, Strings


class Order(NamedTuple):
    """Compared field by field; less is simpler. A mark is a cell that does not hold its simplest value."""

    cases: int
    size: int  # Rows, values and characters.
    marks: int
    distance: int
    positions: list[int]  # Of the marks on grids: up and to the left is simpler.
    distances: list[int]


class Cell(NamedTuple):
    """The value `holder[key]` in a case, or its character at `char`."""

    case: int
    holder: Any
    key: str | int
    char: int | None
    name: str
    domain: Domain
    steps: int
    simplest: int

    @property
    def distance(self) -> int:
        return abs(self.steps - self.simplest)

    def closer(self, amount: int) -> int:
        """Its steps after a move toward the simplest value."""
        return self.steps - amount if self.steps > self.simplest else self.steps + amount


def order_of(contract: Contract, cases: Sequence[Case]) -> Order:
    size = 0
    offsets: list[int] = []
    positions: list[int] = []
    simplest: dict[int, tuple[Domain, int]] = {}  # By identity, since hashing a domain walks its bounds.
    for case in cases:
        for node, holder, key, _ in places(contract.body, case, {}, enter_tables=False):
            value = holder[key]
            if isinstance(node, Repeat):
                size += len(value)
                offsets += _table_offsets(node, value)
                continue
            domain = node.domain
            if id(domain) not in simplest:
                simplest[id(domain)] = domain, simplest_steps(domain)
            zero = simplest[id(domain)][1]
            values = value if isinstance(node, Array) else (value,)
            if isinstance(domain, Strings):
                size += len(values)
                values = "".join(values)
            if isinstance(domain, Integers):
                run = [number - zero for number in values]
            else:
                run = [to_steps(element, domain) - zero for element in values]
            if isinstance(holder, list) and isinstance(value, list | str):  # A row of a grid.
                positions += [position for position, offset in enumerate(run, len(offsets)) if offset]
            offsets += run
    # Of two numbers equally far from the simplest, the positive one is simpler.
    distances = [2 * offset if offset >= 0 else 1 - 2 * offset for offset in offsets]
    marks = len(offsets) - offsets.count(0)
    return Order(len(cases), size + len(offsets), marks, sum(distances), positions, distances)


def _table_offsets(repeat: Repeat, rows: list[Any]) -> Iterator[int]:
    columns = []
    for name, domain in integer_columns(repeat):
        zero = simplest_steps(domain)
        columns.append([number - zero for number in column_of(repeat, rows, name)])
    return chain.from_iterable(zip(*columns, strict=True))


def cells_of(contract: Contract, cases: Sequence[Case]) -> Iterator[Cell]:
    for index, case in enumerate(cases):
        for node, holder, key, _ in places(contract.body, case, {}):
            if isinstance(node, Repeat):
                continue
            name, domain, zero = node.name, node.domain, simplest_steps(node.domain)
            keys: Sequence[str | int] = (key,)
            if isinstance(node, Array):
                holder, keys = holder[key], range(len(holder[key]))
            for at in keys:
                if isinstance(domain, Strings):
                    for char, letter in enumerate(holder[at]):
                        yield Cell(index, holder, at, char, name, domain, to_steps(letter, domain), zero)
                else:
                    yield Cell(index, holder, at, None, name, domain, to_steps(holder[at], domain), zero)
