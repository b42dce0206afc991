"""The values that one name takes over a list, and a single value, as whole numbers that can be set."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ojharness.contract.language.domains.choices import Choices
from ojharness.contract.language.domains.drawer import ValueDrawer
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.expressions import Env, Term, position_name
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.rules.distinct import Distinct
from ojharness.contract.language.rules.permutation import Permutation
from ojharness.contract.language.rules.sorted import Sorted
from ojharness.contract.language.tree import Array, Field, Repeat

DrawerOf = Callable[[Field | Array], ValueDrawer]


class Scale:
    """The values of one name that its domain and its pin allow. Steps ascend with the numbers."""

    def __init__(self, node: Field | Array, drawer: DrawerOf) -> None:
        self.domain, self.drawer = node.domain, drawer(node)
        self.complain = node.domain.complaint_function()
        self.is_number = node.domain.symbol.kind != "word"
        self.is_plain = isinstance(node.domain, Integers)  # Its values are their own steps.
        self.options: list[Any] = []
        self.to_steps: Callable[[Any], int] = node.domain.to_steps
        self.from_steps: Callable[[int], Any] = node.domain.from_steps
        if isinstance(node.domain, Choices):
            self.options = sorted(node.domain.allowed_by(self.drawer.pin))
            self.to_steps, self.from_steps = self.options.index, self.options.__getitem__

    def bounds(self, env: Env) -> tuple[int, int]:
        """Of the steps, or of a word's length."""
        return (0, len(self.options) - 1) if self.options else self.drawer.bounds(env)

    def allows(self, value: Any, env: Env) -> bool:
        if not self.domain.length:
            return self.drawer.allows(value, env)
        (low, high), pin = self.bounds(env), self.drawer.pin
        is_pinned_away = pin and pin.words and value not in pin.words
        return low <= len(value) <= high and not is_pinned_away and not self.complain(value, env)


class Series:
    """An array, a list of single values, or one field of a list of records."""

    def __init__(self, node: Array | Repeat, field: str | None) -> None:
        self.node, self.field = node, field
        self.name = field or node.single or ""
        inside = Inventory(node.body if isinstance(node, Repeat) else ())
        declared: list[Field | Array | Repeat] = [*inside.values, *inside.lists]
        self.element = node if isinstance(node, Array) else _named(self.name, declared)
        own = {position_name(node.name), *(one.name for one in declared)}
        bounds = self.element.domain.bounds if isinstance(self.element, Field | Array) else ()
        self.is_uniform = all(own.isdisjoint(bound.names) for bound in bounds)
        self.is_size = self.name in inside.steering_names | inside.bounding_names
        rules = [rule for rule in node.rules if rule.key_names == [self.name]]
        self.is_distinct = any(isinstance(rule, Distinct | Permutation) for rule in rules)
        keys = [rule.keys[0].term for rule in node.rules if isinstance(rule, Sorted)]
        name = ("name", self.name)
        self.direction = 1 if name in keys else -1 if ("-", ("const", 0), name) in keys else 0

    def values(self, rows: list[Any]) -> list[Any]:
        return [row[self.field] for row in rows if self.field in row] if self.field else rows

    def with_values(self, rows: list[Any], values: list[Any]) -> list[Any]:
        if not (field := self.field):
            return values
        new = iter(values)
        return [row | {field: next(new)} if field in row else row for row in rows]


def list_and_field(term: Term) -> tuple[str, str | None]:
    """For a term that is a list or a column. The name is empty for any other."""
    if term[0] == "column":
        return term[1][1], term[2][1]
    return term[1] if term[0] == "name" else "", None


def _named(name: str, nodes: list[Field | Array | Repeat]) -> Field | Array | Repeat | None:
    return next((node for node in nodes if node.name == name), None)
