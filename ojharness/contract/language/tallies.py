"""Conditions on how often a value occurs, such as `count(grid, "S") == 1`, for tools that must meet them."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import Any

from msgspec import Struct

from ojharness.contract.language.expressions import Env, Expr, Term, evaluator, names_in
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.tree import Array, Field, Line, Repeat, Word

Quotas = dict[Any, tuple[int, int]]  # For each counted value, the fewest and the most cells that may hold it.

_MIRRORED = {"==": "==", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


class Comparison(Struct, frozen=True):
    """`count(name, wanted) SIGN limit`"""

    name: str
    wanted: Expr
    sign: str
    limit: Expr
    of_grid: bool


class Tally(Struct, frozen=True):
    """The counts that are demanded of one word, array or grid."""

    name: str
    cell: Field | Array  # What declares its cells, or their characters.
    comparisons: tuple[Comparison, ...]

    @property
    def of_grid(self) -> bool:
        return self.comparisons[0].of_grid

    def quotas(self, env: Env, cells: int) -> Quotas:
        quotas: Quotas = {}
        for comparison in self.comparisons:
            wanted, limit, sign = (
                evaluator(comparison.wanted)(env),
                evaluator(comparison.limit)(env),
                comparison.sign,
            )
            low, high = quotas.get(wanted, (0, cells))
            if sign in ("==", ">=", ">"):
                low = max(low, int(limit) + (sign == ">"))
            if sign in ("==", "<=", "<"):
                high = min(high, int(limit) - (sign == "<"))
            quotas[wanted] = low, high
        return quotas

    def cells(self, value: Any) -> list[Any]:
        return list(chain.from_iterable(value) if self.of_grid else value)

    def with_cells(self, value: Any, cells: list[Any]) -> Any:
        """A value of the same shape that holds these cells."""
        rows, start = [], 0
        for row in value if self.of_grid else [value]:
            run = cells[start : start + len(row)]
            rows.append("".join(run) if isinstance(row, str) else run)
            start += len(row)
        return rows if self.of_grid else rows[0]


def comparisons_in(conditions: tuple[Expr, ...]) -> Iterator[Comparison]:
    for condition in conditions:
        for sign, left, right in relations_in(condition.term):
            if left[0] in ("count", "count_cells") and left[1][0] == "name":
                name = left[1][1]
                wanted, limit = (
                    Expr(condition.text, term, names_in(term), 0, 0) for term in (left[2], right)
                )
                if name not in wanted.names + limit.names:
                    yield Comparison(name, wanted, sign, limit, left[0] == "count_cells")


def relations_in(term: Term) -> Iterator[tuple[str, Term, Term]]:
    """The comparisons that must all hold, each from both sides."""
    if term[0] == "and":
        yield from chain(relations_in(term[1]), relations_in(term[2]))
    elif term[0] in _MIRRORED:
        yield term[0], term[1], term[2]
        yield _MIRRORED[term[0]], term[2], term[1]


@lru_cache(maxsize=256)
def tallies_of(item: Line | Repeat) -> tuple[Tally, ...]:
    """Those on the values that this line or list reads."""
    tallies = []
    for node in item.parts if isinstance(item, Line) else (item,):
        if isinstance(node, Word):
            continue
        found = [one for one in comparisons_in(item.conditions) if one.name == node.name]
        found = [one for one in found if one.of_grid] or found
        if found and (not isinstance(node, Repeat) or node.single):
            cell = Inventory(node.body).values[0] if isinstance(node, Repeat) else node
            counts_characters = isinstance(node, Field) or (found[0].of_grid and _holds_words(node))
            if counts_characters == bool(cell.domain.length):
                tallies.append(Tally(node.name, cell, tuple(found)))
    return tuple(tallies)


def _holds_words(grid: Array | Repeat) -> bool:
    return isinstance(grid, Array) or not Inventory(grid.body).lists
