"""A copy of an edited case that fits its layout again: lists follow their counts, values their bounds."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, assert_never

from msgspec import Struct

from ojharness.contract.bounds.drawing import narrowed_values
from ojharness.contract.edit.shrink.mend_counts import with_counts_mended
from ojharness.contract.edit.shrink.mend_values import menders_of
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.expressions import TAG, Env, evaluator, position_name
from ojharness.contract.language.faults import InputFault
from ojharness.contract.language.form import padding
from ojharness.contract.language.list_memory import remembering_lists
from ojharness.contract.language.tables import column_of, integer_columns, is_uniform, rows_from
from ojharness.contract.language.tallies import tallies_of
from ojharness.contract.language.tree import (
    Array,
    Case,
    Conditional,
    Contract,
    Field,
    Item,
    Line,
    Part,
    Repeat,
    Tagged,
    Word,
)


class Drop(Struct, frozen=True):
    """Positions taken out of the size `name`, whose record `holder` is to be replaced by `smaller`."""

    holder: Case
    smaller: Case
    name: str
    positions: Sequence[int]
    renumber: Mapping[str, Callable[[int], int]]  # For each name that is an index, its new value.
    from_end: bool = False  # Line up a list of n-1 elements with the last n-1 positions.


@remembering_lists()
def rebuild(contract: Contract, case: Case, drop: Drop | None = None) -> Case | None:
    """Copy a case so that it fits the layout, applying `drop`. None if nothing fits.

    Rules are not checked.
    """
    try:
        return _Rebuilder(contract, drop).record(contract.body, case, {})
    except InputFault:
        return None


@remembering_lists()
def rebuild_under(contract: Contract, header: Case, case: Case) -> Case | None:
    """Like `rebuild`, but the case gets a header that is known to fit, and shares its lists."""
    try:
        return header | _Rebuilder(contract, None).record(contract.own_lines, case, header.copy())
    except InputFault:
        return None


def without(values: Any, positions: Sequence[int]) -> Any:
    """A list or a string less some positions, which ascend."""
    if isinstance(positions, range):
        return values[: positions.start] + values[positions.stop :]
    for position in reversed(positions):
        values = values[:position] + values[position + 1 :]
    return values


class _Rebuilder:
    """One walk that copies a case, and applies a `Drop` when it comes to its record."""

    def __init__(self, contract: Contract, drop: Drop | None) -> None:
        self.menders, self.narrowed = menders_of(contract), narrowed_values(contract)
        self.pending = drop
        self.drop: Drop | None = None  # Set while inside the record that loses the positions.

    def record(self, items: tuple[Item, ...], old: Case, env: Env) -> Case:
        new: Case = {}
        if self.pending and old is self.pending.holder:
            self.drop = self.pending
            self.fill(items, self.drop.smaller, new, env)
            self.drop = None
        else:
            self.fill(items, old, new, env)
        return new

    def fill(self, nodes: Iterable[Item | Part], old: Case, new: Case, env: Env) -> None:
        """Copy the values of these nodes from the record `old` to `new`, each made to fit."""
        for node in nodes:
            match node:
                case Field():
                    new[node.name] = env[node.name] = self.value(node, old.get(node.name), env)
                case Line():
                    self.fill(node.parts, old, new, env)
                    self.mend(node, new, env)
                case Array():
                    new[node.name] = env[node.name] = self.array(node, old.get(node.name), env)
                case Repeat():
                    new[node.name] = env[node.name] = self.rows(node, old.get(node.name), env)
                    self.mend(node, new, env)
                case Tagged():
                    new[TAG] = old.get(TAG, node.tags.options[0])
                    self.fill(node.variant(new[TAG]).parts, old, new, env)
                case Conditional():
                    self.fill(node.body if evaluator(node.condition)(env) else (), old, new, env)
                case Word():
                    pass
                case _:
                    assert_never(node)

    def mend(self, item: Line | Repeat, new: Case, env: Env) -> None:
        """Restore the conditions of an item that has just been filled, as far as that can be done."""
        for tally in tallies_of(item) if item.conditions else ():
            new[tally.name] = env[tally.name] = with_counts_mended(tally, new[tally.name], env)
        if item.conditions and self.menders and (mender := self.menders.get(item)):
            mender.mend(new, env, None)

    def rows(self, repeat: Repeat, old: Any, env: Env) -> list[Any]:
        single, position = repeat.single, position_name(repeat.name)
        rows = self.resized(repeat, old, env)
        if rows and None not in rows and (table := integer_columns(repeat)):
            columns = [
                self.column(name, domain, column_of(repeat, rows, name), env) for name, domain in table
            ]
            return rows_from(repeat, [name for name, _ in table], columns)
        for index, row in enumerate(rows):
            env[position] = index + 1
            if single:
                rows[index] = self.record(repeat.body, {single: row}, env)[single]
            else:
                rows[index] = self.record(repeat.body, row or {}, env)
        return rows

    def array(self, array: Array, old: Any, env: Env) -> list[Any]:
        values = self.resized(array, old, env)
        if values and None not in values and isinstance(array.domain, Integers) and is_uniform(array):
            return self.column(array.name, array.domain, values, env)
        for index, value in enumerate(values):
            env[position_name(array.name)] = index + 1
            values[index] = self.value(array, value, env)
        return values

    def column(self, name: str, domain: Integers, values: list[int], env: Env) -> list[int]:
        """Renumber a whole column of integers and bring it within its bounds, faster than one by one."""
        if self.drop and name in self.drop.renumber:
            values = list(map(self.drop.renumber[name], values))
        return domain.all_nearest(values, env)

    def value(self, field: Field | Array, old: Any, env: Env) -> Any:
        """The nearest legal value; the simplest one where there was none."""
        domain = field.domain
        if self.drop and old is not None:
            if domain.length and domain.length[1].names:
                longest = domain.length[1]
                old = self.shortened(old, longest.names, evaluator(longest)(env))
            elif isinstance(domain, Integers) and field.name in self.drop.renumber:
                old = self.drop.renumber[field.name](old)
        if narrowed := self.narrowed.get(field.name):
            return narrowed.domain.nearest(old, env)
        return domain.nearest(old, env)

    def resized(self, node: Array | Repeat, old: Any, env: Env) -> list[Any]:
        """A new list of the right length, with None where it was too short."""
        values: list[Any] = old if isinstance(old, list) else []
        count = node.extent.nearest(len(values), env)
        # A list without a count loses its elements before it gets here, so it is mended at any length.
        if len(values) < count or (len(values) == count and node.extent.count):
            return values + [None] * padding(count - len(values))
        values = self.shortened(values, node.extent.names, count)
        for rule in node.rules:
            values = rule.mended(values, single=bool(node.single))
        return values

    def shortened(self, values: Any, sizes: tuple[str, ...], count: int) -> Any:
        """A list or string cut to `count`. It loses the dropped positions if `sizes` has their name."""
        drop, excess = self.drop, len(values) - count
        if excess <= 0 or count <= 0 or not drop or drop.name not in sizes:
            return values[: max(count, 0)]
        positions = drop.positions
        shift = drop.holder[drop.name] - len(values) if drop.from_end else 0
        if excess == len(positions) and not shift and positions[-1] < len(values):
            return without(values, positions)
        # A count such as 2*n loses a block in proportion.
        start = min(max((positions[0] - shift) * excess // len(positions), 0), count)
        return without(values, range(start, start + excess))
