"""A copy of an edited case that fits its layout again: lists follow their counts, values their bounds."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from msgspec import Struct

from ojharness.contract.analysis.places import column_of, integer_columns
from ojharness.contract.expressions import evaluator
from ojharness.contract.faults import InputFault
from ojharness.contract.rules import element_name
from ojharness.contract.simplest import from_steps, step_bounds, to_steps
from ojharness.contract.tree import (
    TAG,
    Array,
    Case,
    Choices,
    Contract,
    Decimals,
    Env,
    Expr,
    Field,
    Integers,
    Item,
    Line,
    Repeat,
    Strings,
    Tagged,
    Word,
    is_uniform,
    position_name,
    rows_from,
)

_MAX_PADDING = 64


class Drop(Struct, frozen=True):
    """Positions taken out of the size `name`, whose record `holder` is to be replaced by `smaller`."""

    holder: Case
    smaller: Case
    name: str
    positions: Sequence[int]
    renumber: Mapping[str, Callable[[int], int]]  # For each name that is an index, its new value.
    from_end: bool = False  # Line up a list of n-1 elements with the last n-1 positions.


def rebuild(contract: Contract, case: Case, drop: Drop | None = None) -> Case | None:
    """None if nothing fits. Rules are not checked."""
    try:
        return _Rebuilder(drop).record(contract.body, case, {})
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
    def __init__(self, drop: Drop | None) -> None:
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

    def fill(self, items: tuple[Item, ...], old: Case, new: Case, env: Env) -> None:
        for item in items:
            if isinstance(item, Line):
                for part in item.parts:
                    if not isinstance(part, Word):
                        make = self.array if isinstance(part, Array) else self.value
                        new[part.name] = env[part.name] = make(part, old.get(part.name), env)
            elif isinstance(item, Repeat):
                new[item.name] = env[item.name] = self.rows(item, old.get(item.name), env)
            elif isinstance(item, Tagged):
                new[TAG] = old.get(TAG, item.tags.options[0])
                self.fill((item.variant(new[TAG]),), old, new, env)
            elif evaluator(item.condition)(env):
                self.fill(item.body, old, new, env)

    def rows(self, repeat: Repeat, old: Any, env: Env) -> list[Any]:
        single, position, rows = repeat.single, position_name(repeat.name), self.resized(repeat, old, env)
        if rows and None not in rows and (table := integer_columns(repeat)):
            columns = [
                self.column(name, domain, column_of(repeat, rows, name), env) for name, domain in table
            ]
            return rows_from(repeat, [name for name, _ in table], columns)
        for index, row in enumerate(rows):
            env[position] = index + 1
            new = self.record(repeat.body, {single: row} if single else row or {}, env)
            rows[index] = new[single] if single else new
        return rows

    def array(self, array: Any, old: Any, env: Env) -> list[Any]:
        values = self.resized(array, old, env)
        if values and None not in values and isinstance(array.domain, Integers) and is_uniform(array):
            return self.column(array.name, array.domain, values, env)
        for index, value in enumerate(values):
            env[position_name(array.name)] = index + 1
            values[index] = self.value(array, value, env)
        return values

    def column(self, name: str, domain: Integers, values: list[int], env: Env) -> list[int]:
        if self.drop and name in self.drop.renumber:
            values = list(map(self.drop.renumber[name], values))
        low, high = evaluator(domain.low)(env), evaluator(domain.high)(env)
        if low <= min(values) and max(values) <= high:
            return values
        return [low if value < low else high if value > high else value for value in values]

    def value(self, field: Field | Array, old: Any, env: Env) -> Any:
        """The nearest legal value; the simplest one where there was none."""
        domain = field.domain
        if isinstance(domain, Choices):
            return old if old in domain.options else domain.options[0]
        low, high = evaluator(domain.low)(env), evaluator(domain.high)(env)
        if isinstance(domain, Strings):
            text = self.shortened(old if isinstance(old, str) else "", domain.high, high).rstrip(" ")
            return text + domain.alphabet[0] * _padding(low - len(text))
        if not isinstance(old, int | Decimal):
            old = 0
        elif self.drop and field.name in self.drop.renumber:
            old = self.drop.renumber[field.name](int(old))
        if isinstance(domain, Decimals) and (isinstance(old, int) or not low <= old <= high):
            low, high = step_bounds(low, high, domain)
            return from_steps(min(max(to_steps(old, domain), low), high), domain)
        return low if old < low else high if old > high else old

    def resized(self, node: Array | Repeat, old: Any, env: Env) -> list[Any]:
        """A new list of the right length, with None where it was too short."""
        values: list[Any] = old if isinstance(old, list) else []
        count: int = evaluator(node.count)(env)
        if len(values) <= count:
            return values + [None] * _padding(count - len(values))
        values = self.shortened(values, node.count, count)
        for rule in node.rules:
            if rule.kind == "permutation" and (name := rule.keys[0].name):
                single = element_name(node)
                ranked = sorted(values if single else [row[name] for row in values])
                rank = {value: rule.base + place for place, value in enumerate(ranked)}
                values = [rank[row] if single else row | {name: rank[row[name]]} for row in values]
        return values

    def shortened(self, values: Any, size: Expr, count: int) -> Any:
        drop, excess = self.drop, len(values) - count
        if excess <= 0 or count <= 0 or not drop or drop.name not in size.names:
            return values[: max(count, 0)]
        positions = drop.positions
        shift = drop.holder[drop.name] - len(values) if drop.from_end else 0
        if excess == len(positions) and not shift and positions[-1] < len(values):
            return without(values, positions)
        # A count such as 2*n loses a block in proportion.
        start = min(max((positions[0] - shift) * excess // len(positions), 0), count)
        return without(values, range(start, start + excess))


def _padding(missing: int) -> int:
    if missing > _MAX_PADDING:
        raise InputFault("domain", "the edit would make the case grow")
    return max(missing, 0)
