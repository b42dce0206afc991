"""What is known of a value before any input is read: its kind and its bounds."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from ojharness.contract.language.expressions import MAX_BITS, Expr, power

HUGE: int = 2**MAX_BITS  # Bounds saturate here.


Kind = Literal["integer", "decimal", "word", "list", "record", "truth"]


class Symbol(Struct, frozen=True):
    """What the compiler knows of a name or an expression.

    `least` and `most` bound a number's value, or the length of a word or a list.
    """

    kind: Kind
    least: int = 0
    most: int = 1
    options: tuple[int, ...] | tuple[str, ...] = ()
    element: Symbol | None = None
    declared: tuple[Expr, Expr] | None = None  # The range of an integer or a length, as the spec has it.
    fields: tuple[tuple[str, Symbol], ...] = ()  # The names in the rows of a list.
    letters: str = ""  # All that a word may hold, if that is known.
    constant: int | str | None = None  # The value of `type` within one kind of tagged row.

    @property
    def innermost(self) -> Symbol:
        """The single values that it holds, at whatever depth."""
        return self.element.innermost if self.element else self


Scope = dict[str, Symbol]

# What a name must stand for: a list, as in sum(a); a list or a word, as in a[1]; or a list of those.
Need = Literal["elements", "positions", "lengths"]


def meets(symbol: Symbol, need: Need) -> bool:
    if need == "lengths":
        return symbol.element is not None and symbol.element.kind in ("list", "word")
    return symbol.kind == "list" or (need == "positions" and symbol.kind == "word" and not symbol.options)


def rows_with(name: str, need: Need, scope: Scope) -> str | None:
    """The latest list whose rows have this field, if one row's value alone cannot meet the need."""
    if name in scope:
        return None
    for rows, symbol in reversed(scope.items()):
        if (field := dict(symbol.fields).get(name)) and not meets(field, need):
            return rows
    return None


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
    elif operation == "gcd":  # It divides any operand that is not 0.
        reaches = [max(abs(one.least), abs(one.most)) for one in (left, right)]
        limits = [most for most, one in zip(reaches, (left, right), strict=True) if one.least * one.most > 0]
        ends = [1, min(limits)] if limits else [0, max(reaches)]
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
