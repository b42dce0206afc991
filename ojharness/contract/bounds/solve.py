"""Solving a comparison for one of its names: from `a + b <= n` to `b <= n - a`."""

from collections.abc import Iterator, Mapping

from ojharness.contract.bounds.arithmetic import ONE, OPPOSITE, Side, fold, reach
from ojharness.contract.language.expressions import Expr, Term, names_in, subterms
from ojharness.contract.language.symbols import HUGE, Scope, Symbol
from ojharness.contract.language.tallies import relations_in


def implied_bounds(condition: Term, subject: Term, scope: Scope) -> Iterator[tuple[Side, Term]]:
    """Bounds that the subject keeps wherever the condition holds. They may use any of its other names."""
    for sign, left, right in relations_in(condition):
        if [*subterms(left)].count(subject) != 1 or subject in subterms(right):
            continue
        if reach(left, scope) and reach(right, scope):
            if sign in ("<=", "<", "=="):
                yield from _isolated(
                    left, "high", fold("-", right, ONE) if sign == "<" else right, subject, scope
                )
            if sign in (">=", ">", "=="):
                yield from _isolated(
                    left, "low", fold("+", right, ONE) if sign == ">" else right, subject, scope
                )


def highest_possible(condition: Term, name: str, scope: Scope) -> int:
    """An upper bound found by bisection, for a condition such as `n*n <= 100` that cannot be solved."""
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
        yield from _isolated(term[1], "low", fold("-", ("const", 0), bound), subject, scope)
    elif len(term) == 3:
        is_first = subject in subterms(term[1])
        inner, other = (term[1], term[2]) if is_first else (term[2], term[1])
        is_positive = bool((symbol := reach(other, scope)) and symbol.least > 0)
        match term[0], side:
            case "+", _:
                bound = fold("-", bound, other)
            case "-", _ if is_first:
                bound = fold("+", bound, other)
            case "-", _:
                side, bound = OPPOSITE[side], fold("-", other, bound)
            case "*", "high" if is_positive:
                bound = fold("//", bound, other)
            case "*", "low" if is_positive:
                bound = fold("+", fold("//", fold("-", bound, ONE), other), ONE)
            case "//", "high" if is_first and is_positive:
                bound = fold("-", fold("*", fold("+", bound, ONE), other), ONE)
            case "//", "low" if is_first and is_positive:
                bound = fold("*", bound, other)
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
        low, high = later[term[1]]
        return high.term if side == "high" else low.term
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
    return fold(term[0], left, right)
