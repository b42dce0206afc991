"""The values that one name takes over a list, with what the list's rules say of them."""

from __future__ import annotations

from typing import Any

from ojharness.contract.language.expressions import Term, position_name
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.rules.distinct import Distinct
from ojharness.contract.language.rules.permutation import Permutation
from ojharness.contract.language.rules.sorted import Sorted
from ojharness.contract.language.tree import Array, Field, Repeat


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
        self.direction = 0  # 1 if it is sorted upward, and -1 if downward.
        if name in keys:
            self.direction = 1
        elif ("-", ("const", 0), name) in keys:
            self.direction = -1

    def values(self, rows: list[Any]) -> list[Any]:
        return [row[self.field] for row in rows if self.field in row] if self.field else rows

    def with_values(self, rows: list[Any], values: list[Any]) -> list[Any]:
        if not (field := self.field):
            return values
        new = iter(values)
        return [row | {field: next(new)} if field in row else row for row in rows]


def list_and_field(term: Term) -> tuple[str, str | None]:
    """The name of the list that a term stands for, and its field if it is a column. Else an empty name."""
    match term:
        case "column", (_, rows), (_, field):
            return rows, field
        case "name", name:
            return name, None
    return "", None


def _named(name: str, nodes: list[Field | Array | Repeat]) -> Field | Array | Repeat | None:
    return next((node for node in nodes if node.name == name), None)
