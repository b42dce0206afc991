"""The names that a piece of layout makes known to what follows it."""

from collections.abc import Iterable
from typing import assert_never

from ojharness.contract.language.expressions import TAG
from ojharness.contract.language.symbols import Scope, Symbol
from ojharness.contract.language.tree import Array, Conditional, Field, Item, Line, Part, Repeat, Tagged, Word


def list_symbol(node: Array | Repeat) -> Symbol:
    fields: Scope = {}
    if isinstance(node, Array):
        element = node.domain.symbol
    elif isinstance(node.body[0], Tagged):
        element = Symbol("record", options=node.body[0].tags.options)
        fields = scope_after(node.body[0].variants) | {TAG: node.body[0].tags.symbol}
    else:
        fields = scope_after(node.body)
        element = fields[node.single] if node.single else Symbol("record")
    least, most = max(node.extent.least, 0), node.extent.most
    declared = (count, count) if (count := node.extent.count) else None
    return Symbol("list", least, most, element=element, declared=declared, fields=tuple(fields.items()))


def scope_after(nodes: Iterable[Item | Part]) -> Scope:
    """The names that `nodes` always give a value."""
    scope: Scope = {}
    for node in nodes:
        match node:
            case Line():
                scope |= scope_after(node.parts)
            case Field():
                scope[node.name] = node.domain.symbol
            case Array() | Repeat():
                scope[node.name] = list_symbol(node)
            case Word() | Tagged() | Conditional():
                pass
            case _:
                assert_never(node)
    return scope
