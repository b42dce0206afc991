"""Arithmetic on bounds: the range of a term, and which of several bounds is the tightest."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from typing import Literal

from ojharness.contract.language.expressions import OPERATIONS, Expr, Term, leaves_of, names_in
from ojharness.contract.language.symbols import Scope, Symbol, combined_bounds

Side = Literal["low", "high"]

OPPOSITE: dict[Side, Side] = {"low": "high", "high": "low"}
ONE: Term = ("const", 1)
_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "//": 2, "%": 2, "**": 3}


def number(value: int) -> Expr:
    return Expr(str(value), ("const", value), (), value, value)


def reach(term: Term, scope: Scope) -> Symbol | None:
    """The range of a term. None unless it is arithmetic on integers that are in scope."""
    kind = term[0]
    if kind == "const":
        return Symbol("integer", term[1], term[1]) if isinstance(term[1], int) else None
    if kind == "name":
        return symbol if (symbol := scope.get(term[1])) and symbol.kind == "integer" else None
    if kind == "len":
        whole = scope.get(term[1][1]) if term[1][0] == "name" else None
        return whole and Symbol("integer", max(whole.least, 0), whole.most)
    if kind not in (*_PRECEDENCE, "min", "max", "abs"):
        return None
    operands = [symbol for operand in term[1:] if (symbol := reach(operand, scope))]
    if len(operands) < len(term) - 1:
        return None
    if kind == "abs":
        return Symbol("integer", 0, max(-operands[0].least, operands[0].most))
    return Symbol("integer", *combined_bounds(kind, *operands))


def expression(term: Term, scope: Scope) -> Expr | None:
    if (symbol := reach(term, scope)) is None:
        return None
    return Expr(_text(term), term, tuple(dict.fromkeys(names_in(term))), symbol.least, symbol.most)


def least_gap(upper: Expr, lower: Expr) -> int:
    """A lower bound on `upper - lower` over all inputs."""
    difference = _linear(upper.term)
    difference.subtract(_linear(lower.term))
    is_constant = not any(factor for term, factor in difference.items() if term != ONE)
    return int(difference[ONE]) if is_constant else upper.least - lower.most


def implies(side: Side, one: Expr, other: Expr) -> bool:
    """Whether a value that keeps one bound is sure to keep the other."""
    function = "max" if side == "low" else "min"
    if other.term in leaves_of(one.term, (function,)):
        return True
    return (least_gap(one, other) if side == "low" else least_gap(other, one)) >= 0


def tightest(side: Side, bounds: Sequence[Expr]) -> Expr:
    """One bound that implies all of these. Of two that are equally tight, the earlier stays."""
    kept: list[Expr] = []
    for bound in bounds:
        if not any(implies(side, one, bound) for one in kept):
            kept = [*(one for one in kept if not implies(side, bound, one)), bound]
    return reduce(lambda left, right: _extreme("max" if side == "low" else "min", left, right), kept)


def _extreme(function: str, left: Expr, right: Expr) -> Expr:
    ends = combined_bounds(function, *(Symbol("integer", one.least, one.most) for one in (left, right)))
    names = tuple(dict.fromkeys((*left.names, *right.names)))
    return Expr(f"{function}({left.text}, {right.text})", (function, left.term, right.term), names, *ends)


def _linear(term: Term) -> Counter[Term]:
    """The factor of each summand. Anything but a sum or a whole number is a summand of its own."""
    if term[0] == "const" and isinstance(term[1], int):
        return Counter({ONE: term[1]})
    if term[0] not in ("+", "-"):
        return Counter({term: 1})
    total = _linear(term[1])
    if term[0] == "+":
        total.update(_linear(term[2]))
    else:
        total.subtract(_linear(term[2]))
    return total


def fold(operation: str, left: Term, right: Term) -> Term:
    """The term `left OPERATION right` with its constants worked out, so that messages show `n - 1`."""
    if left[0] == right[0] == "const":
        return "const", OPERATIONS[operation](left[1], right[1])
    if operation in "+-" and right[0] == "const":
        shift = right[1] if operation == "+" else -right[1]
        if left[0] in ("+", "-") and left[2][0] == "const":
            left, shift = left[1], shift + (left[2][1] if left[0] == "+" else -left[2][1])
        return ("+" if shift > 0 else "-", left, ("const", abs(shift))) if shift else left
    if operation == "+" and left[0] == "const":
        return fold("+", right, left)
    return left if operation in ("*", "//") and right == ONE else (operation, left, right)


def _text(term: Term, outer: int = 0) -> str:
    kind = term[0]
    if kind in ("const", "name"):
        word = str(term[1])
        return f"index({word[1:]})" if word[0] == "#" else word
    if (own := _PRECEDENCE.get(kind)) is None:
        return f"{kind}({', '.join(map(_text, term[1:]))})"
    text = f"{_text(term[1], own + (kind == '**'))} {kind} {_text(term[2], own + 1)}"
    return f"({text})" if own < outer else text
