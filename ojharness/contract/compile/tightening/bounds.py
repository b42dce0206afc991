"""Bounds on integers: those that a condition implies, and which of several is the tightest."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from typing import Literal

from ojharness.contract.language.expressions import OPERATIONS, Expr, Term, names_in, subterms
from ojharness.contract.language.symbols import HUGE, Scope, Symbol, combined_bounds
from ojharness.contract.language.tallies import relations_in

Side = Literal["low", "high"]

OPPOSITE: dict[Side, Side] = {"low": "high", "high": "low"}
_PRECEDENCE = {"+": 1, "-": 1, "*": 2, "//": 2, "%": 2, "**": 3}
_ONE: Term = ("const", 1)


def reach(term: Term, scope: Scope) -> Symbol | None:
    """None unless it is arithmetic on integers that are in scope."""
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


def implied_bounds(condition: Term, subject: Term, scope: Scope) -> Iterator[tuple[Side, Term]]:
    """Bounds that the subject keeps wherever the condition holds. They may use any of its other names."""
    for sign, left, right in relations_in(condition):
        if [*subterms(left)].count(subject) != 1 or subject in subterms(right):
            continue
        if reach(left, scope) and reach(right, scope):
            if sign in ("<=", "<", "=="):
                yield from _isolated(
                    left, "high", _fold("-", right, _ONE) if sign == "<" else right, subject, scope
                )
            if sign in (">=", ">", "=="):
                yield from _isolated(
                    left, "low", _fold("+", right, _ONE) if sign == ">" else right, subject, scope
                )


def highest_possible(condition: Term, name: str, scope: Scope) -> int:
    """For a condition that cannot be solved for the name: above this, the ranges rule it out."""
    low, most = scope[name].least, scope[name].most

    def is_ruled_out(least: int) -> bool:
        rest = scope | {name: Symbol("integer", least, most)}
        return any(
            sign in ("<=", "<", "==")
            and (gap := reach(("-", left, right), rest))
            and gap.least > -(sign == "<")
            for sign, left, right in relations_in(condition)
        )

    high = most
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (low, middle - 1) if is_ruled_out(middle) else (middle, high)
    return high


def _isolated(
    term: Term, side: Side, bound: Term, subject: Term, scope: Scope
) -> Iterator[tuple[Side, Term]]:
    """From a bound on a term to bounds on the subject inside it."""
    if term == subject:
        yield side, bound
    elif term[0] == "abs" and side == "high":
        yield from _isolated(term[1], "high", bound, subject, scope)
        yield from _isolated(term[1], "low", _fold("-", ("const", 0), bound), subject, scope)
    elif len(term) == 3:
        is_first = subject in subterms(term[1])
        inner, other = term[1:] if is_first else term[:0:-1]
        is_positive = bool((symbol := reach(other, scope)) and symbol.least > 0)
        match term[0], side:
            case "+", _:
                bound = _fold("-", bound, other)
            case "-", _ if is_first:
                bound = _fold("+", bound, other)
            case "-", _:
                side, bound = OPPOSITE[side], _fold("-", other, bound)
            case "*", "high" if is_positive:
                bound = _fold("//", bound, other)
            case "*", "low" if is_positive:
                bound = _fold("+", _fold("//", _fold("-", bound, _ONE), other), _ONE)
            case "//", "high" if is_first and is_positive:
                bound = _fold("-", _fold("*", _fold("+", bound, _ONE), other), _ONE)
            case "//", "low" if is_first and is_positive:
                bound = _fold("*", bound, other)
            case ("max", "high") | ("min", "low"):
                pass
            case _:
                return
        yield from _isolated(inner, side, bound, subject, scope)


def without_later_names(
    term: Term, side: Side, later: Mapping[str, tuple[Expr, ...]], scope: Scope
) -> Term | None:
    """The lowest or highest that a term gets over the ranges of values that are yet to be read."""
    if later.keys().isdisjoint(names_in(term)):
        return term
    if term[0] == "name":
        return later[term[1]][side == "high"].term
    symbols = [reach(operand, scope) for operand in term[1:]]
    is_natural = all(symbol and symbol.least >= 0 for symbol in symbols)
    if term[0] in ("+", "min", "max") or (term[0] == "*" and is_natural):
        sides = side, side
    elif term[0] == "-" or (term[0] == "//" and is_natural and symbols[1] and symbols[1].least > 0):
        sides = side, OPPOSITE[side]
    else:
        return None
    left, right = (
        without_later_names(one, its, later, scope) for one, its in zip(term[1:], sides, strict=True)
    )
    if left is None or right is None:
        return None
    # The bound of a name may lie beyond any value that the name can have, and be no fit factor or divisor.
    leasts = [symbol.least if (symbol := reach(one, scope)) else -HUGE for one in (left, right)]
    if term[0] in ("*", "//") and (leasts[0] < 0 or leasts[1] < (term[0] == "//")):
        return None
    return _fold(term[0], left, right)


def least_gap(upper: Expr, lower: Expr) -> int:
    """At least this much lies between them."""
    difference = _linear(upper.term)
    difference.subtract(_linear(lower.term))
    is_constant = not any(factor for term, factor in difference.items() if term != _ONE)
    return int(difference[_ONE]) if is_constant else upper.least - lower.most


def tightest(side: Side, bounds: Sequence[Expr]) -> Expr:
    """Of two that are equally tight, the earlier stays."""
    kept: list[Expr] = []

    def covers(one: Expr, other: Expr) -> bool:
        return (least_gap(one, other) if side == "low" else least_gap(other, one)) >= 0

    for bound in bounds:
        if not any(covers(one, bound) for one in kept):
            kept = [*(one for one in kept if not covers(bound, one)), bound]
    return reduce(lambda left, right: _extreme("max" if side == "low" else "min", left, right), kept)


def _extreme(function: str, left: Expr, right: Expr) -> Expr:
    ends = combined_bounds(function, *(Symbol("integer", one.least, one.most) for one in (left, right)))
    names = tuple(dict.fromkeys((*left.names, *right.names)))
    return Expr(f"{function}({left.text}, {right.text})", (function, left.term, right.term), names, *ends)


def _linear(term: Term) -> Counter[Term]:
    """The factor of each summand. Anything but a sum or a whole number is a summand of its own."""
    if term[0] == "const" and isinstance(term[1], int):
        return Counter({_ONE: term[1]})
    if term[0] not in ("+", "-"):
        return Counter({term: 1})
    total = _linear(term[1])
    (total.update if term[0] == "+" else total.subtract)(_linear(term[2]))
    return total


def _fold(operation: str, left: Term, right: Term) -> Term:
    """With constants worked out, so that messages show `n - 1` and not `n + 1 - 2`."""
    if left[0] == right[0] == "const":
        return "const", OPERATIONS[operation](left[1], right[1])
    if operation in "+-" and right[0] == "const":
        shift = right[1] if operation == "+" else -right[1]
        if left[0] in ("+", "-") and left[2][0] == "const":
            left, shift = left[1], shift + (left[2][1] if left[0] == "+" else -left[2][1])
        return ("+" if shift > 0 else "-", left, ("const", abs(shift))) if shift else left
    if operation == "+" and left[0] == "const":
        return _fold("+", right, left)
    return left if operation in ("*", "//") and right == _ONE else (operation, left, right)


def _text(term: Term, outer: int = 0) -> str:
    kind = term[0]
    if kind in ("const", "name"):
        word = str(term[1])
        return f"index({word[1:]})" if word[0] == "#" else word
    if (own := _PRECEDENCE.get(kind)) is None:
        return f"{kind}({', '.join(map(_text, term[1:]))})"
    text = f"{_text(term[1], own + (kind == '**'))} {kind} {_text(term[2], own + 1)}"
    return f"({text})" if own < outer else text
