"""The names that a piece of layout makes known to what follows it."""

from collections.abc import Iterable
from typing import assert_never

from ojharness.contract.symbols import Scope, Symbol
from ojharness.contract.tree import Array, Conditional, Field, Item, Line, Part, Repeat, Tagged, Word


def list_symbol(node: Array | Repeat) -> Symbol:
    if isinstance(node, Array):
        element = node.domain.symbol
    elif isinstance(node.body[0], Tagged):
        element = Symbol("record", options=node.body[0].tags.options)
    else:
        element = scope_after(node.body)[node.single] if node.single else Symbol("record")
    return Symbol("list", max(node.extent.least, 0), node.extent.most, element=element)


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
