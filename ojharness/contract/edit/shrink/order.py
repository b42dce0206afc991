"""The total order in which the shrinker descends, and the single values (cells) that it is made of."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from ojharness.contract.analysis.places import places
from ojharness.contract.language.domains.domain import Domain
from ojharness.contract.language.list_memory import remembering_lists
from ojharness.contract.language.tables import column_of, integer_columns
from ojharness.contract.language.tree import Array, Case, Contract, Repeat


class Order(NamedTuple):
    """How simple some cases are. It is compared field by field, and less is simpler.

    A cell is nontrivial if it does not hold its simplest value.
    """

    cases: int
    size: int  # Rows, values and characters.
    nontrivial: int  # The number of nontrivial cells.
    distance: int  # The sum of `distances`.
    positions: list[int]  # Of the nontrivial cells of grids: up and to the left is simpler.
    distances: list[int]  # How far each cell is from its simplest value, in reading order.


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


@remembering_lists()
def order_of(contract: Contract, cases: Sequence[Case]) -> Order:
    """Measure how simple some cases are."""
    size = 0
    offsets: list[int] = []
    positions: list[int] = []
    simplest: dict[int, tuple[Domain, int]] = {}  # By identity, since hashing a domain walks its bounds.
    for index, case in enumerate(cases):
        env = contract.header_of(case)
        for node, holder, key, _ in places(contract.items_of(index), case, env, enter_tables=False):
            value = holder[key]
            if isinstance(node, Repeat):
                size += len(value)
                offsets += _table_offsets(node, value)
                continue
            domain = node.domain
            if id(domain) not in simplest:
                simplest[id(domain)] = domain, domain.simplest_steps
            zero = simplest[id(domain)][1]
            values = value if isinstance(node, Array) else (value,)
            if domain.length:
                size += len(values)
            run = domain.offsets(values, zero)
            if isinstance(holder, list) and isinstance(value, list | str):  # A row of a grid.
                positions += [position for position, offset in enumerate(run, len(offsets)) if offset]
            offsets += run
    # Of two numbers equally far from the simplest, the positive one is simpler.
    distances = [2 * offset if offset >= 0 else 1 - 2 * offset for offset in offsets]
    nontrivial = len(offsets) - offsets.count(0)
    return Order(len(cases), size + len(offsets), nontrivial, sum(distances), positions, distances)


def _table_offsets(repeat: Repeat, rows: list[Any]) -> Iterator[int]:
    """How far each integer of a table is from its simplest value, row by row."""
    columns = []
    for name, domain in integer_columns(repeat):
        columns.append(domain.offsets(column_of(repeat, rows, name), domain.simplest_steps))
    return chain.from_iterable(zip(*columns, strict=True))


def cells_of(contract: Contract, cases: Sequence[Case]) -> Iterator[Cell]:
    """Every single value and every character of the cases, in reading order."""
    for index, case in enumerate(cases):
        for node, holder, key, _ in places(contract.items_of(index), case, contract.header_of(case)):
            if isinstance(node, Repeat):
                continue
            name, domain, zero = node.name, node.domain, node.domain.simplest_steps
            keys: Sequence[str | int] = (key,)
            if isinstance(node, Array):
                holder, keys = holder[key], range(len(holder[key]))
            for at in keys:
                if domain.length:
                    for char, letter in enumerate(holder[at]):
                        yield Cell(index, holder, at, char, name, domain, domain.to_steps(letter), zero)
                else:
                    yield Cell(index, holder, at, None, name, domain, domain.to_steps(holder[at]), zero)
