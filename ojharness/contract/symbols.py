"""What is known of a value before any input is read: its kind and its bounds."""

from __future__ import annotations

from msgspec import Struct

from ojharness.contract.expressions import MAX_BITS, power
from ojharness.contract.tree import (
    Array,
    Choices,
    Domain,
    Field,
    Integers,
    Item,
    Line,
    Repeat,
    Strings,
    Tagged,
)

HUGE: int = 2**MAX_BITS  # Bounds saturate here.


class Symbol(Struct, frozen=True):
    """`least` and `most` bound a number's value, or the length of a word or a list."""

    kind: str  # integer, decimal, word, list, record or truth.
    least: int = 0
    most: int = 1
    options: tuple[int, ...] | tuple[str, ...] = ()
    element: Symbol | None = None


Scope = dict[str, Symbol]


def symbol_of(domain: Domain) -> Symbol:
    if isinstance(domain, Choices):
        numbers = [option if isinstance(option, int) else len(option) for option in domain.options]
        kind = "integer" if isinstance(domain.options[0], int) else "word"
        return Symbol(kind, min(numbers), max(numbers), domain.options)
    kind = "integer" if isinstance(domain, Integers) else "word" if isinstance(domain, Strings) else "decimal"
    return Symbol(kind, domain.low.least, domain.high.most)


def list_symbol(node: Array | Repeat) -> Symbol:
    if isinstance(node, Array):
        element = symbol_of(node.domain)
    elif isinstance(node.body[0], Tagged):
        element = Symbol("record", options=node.body[0].tags.options)
    else:
        element = scope_after(node.body)[node.single] if node.single else Symbol("record")
    return Symbol("list", max(node.count.least, 0), node.count.most, element=element)


def scope_after(items: tuple[Item, ...]) -> Scope:
    """The names that `items` always give a value."""
    scope: Scope = {}
    for item in items:
        for node in item.parts if isinstance(item, Line) else [item]:
            if isinstance(node, Field):
                scope[node.name] = symbol_of(node.domain)
            elif isinstance(node, Array | Repeat):
                scope[node.name] = list_symbol(node)
    return scope


def combined_bounds(operation: str, left: Symbol, right: Symbol) -> tuple[int, int]:
    """Bounds on the result of an arithmetic operation. They may be wide, but never too narrow."""
    a, b, c, d = left.least, left.most, right.least, right.most
    reach = max(abs(a), abs(b))
    if operation == "+":
        ends = [a + c, b + d]
    elif operation == "-":
        ends = [a - d, b - c]
    elif operation == "*":
        ends = [a * c, a * d, b * c, b * d]
    elif operation == "//":
        ends = [a // c, a // d, b // c, b // d] if c > 0 or d < 0 else [-reach, reach]
    elif operation == "%":
        ends = [min(c + 1, 0), max(d - 1, 0)]
    elif operation == "**":
        top = max(_power(reach, d), 1)
        ends = [_power(a, c) if a > 0 else 0 if a == 0 else -top, top]
    else:
        ends = [min(a, c), min(b, d)] if operation == "min" else [max(a, c), max(b, d)]
    ends = [max(-HUGE, min(end, HUGE)) for end in ends]
    return min(ends), max(ends)


def _power(base: int, exponent: int) -> int:
    if base > 1 and (base.bit_length() - 1) * exponent > MAX_BITS:
        return HUGE
    return power(base, max(exponent, 0))
