"""A statement's arithmetic in the contract language, which has no fractions, roots or rounding."""

import math
from decimal import Decimal
from fractions import Fraction

from ojharness.inference.terms import Call, Name, Term, Word, call, shifted, value_of

# The functions that are passed on as they are: operators, the contract's functions, and those of claims.
_KEPT = (
    *("+", "-", "*", "//", "%", "**", "neg"),
    *("min", "max", "abs", "gcd", "len", "sum", "cell", "index", "count"),
    *("bars", "total", "letter", "char"),
)
_LARGEST_BASE, _LARGEST_EXPONENT = 10**4, 1000  # Of a power that is computed.


class NotUnderstood(Exception):
    """A formula or a phrase says something that cannot be made a fact."""


def simplified(term: Term, *, rounds_up: bool = False) -> Term:
    """Fold the constants, and round each division down or up. Raises NotUnderstood.

    A power too large to compute, such as `10**200000`, stays as it is.
    """
    if isinstance(term, int | Decimal | Name | Word):
        return term
    if (exact := _exact(term)) is not None:
        return int(exact) if exact.denominator == 1 else Decimal(exact.numerator) / exact.denominator
    match term:
        case Call("floor" | "ceil" as rounding, (inner,)):
            return simplified(inner, rounds_up=rounding == "ceil")
        case Call("binom", (whole, 2)):
            return simplified(call("/", call("*", whole, shifted(whole, -1)), 2))
        case Call("/", (above, below)):
            above, below = simplified(above), simplified(below)
            if rounds_up and isinstance(below, int):
                above = shifted(above, below - 1)
            elif rounds_up:
                above = shifted(call("+", above, below), -1)
            return call("//", above, below)
        case Call("+" | "-" as sign, (rest, int(number))):
            return shifted(simplified(rest, rounds_up=rounds_up), number if sign == "+" else -number)
        case Call(function, operands) if function in _KEPT:
            return Call(function, tuple(simplified(operand, rounds_up=rounds_up) for operand in operands))
    raise NotUnderstood


def _exact(term: Term) -> Fraction | None:
    """The value of a term without names."""
    if isinstance(term, int | Decimal):
        return Fraction(term)
    if not isinstance(term, Call):
        return None
    values = [value for operand in term.operands if (value := _exact(operand)) is not None]
    if not values or len(values) < len(term.operands):
        return None
    match term.function, values:
        case "/", [above, below]:
            return above / below if below else None
        case "**", [base, exponent]:
            is_small = abs(exponent) <= _LARGEST_EXPONENT and abs(base) <= _LARGEST_BASE
            return base ** int(exponent) if is_small and exponent.denominator == 1 and base else None
        case "floor" | "ceil", [value]:
            return Fraction(math.floor(value) if term.function == "floor" else math.ceil(value))
        case "sqrt", [value]:
            return Fraction(math.isqrt(int(value))) if value >= 0 else None
    known: dict[Term, Fraction] = {Name(str(at)): value for at, value in enumerate(values)}
    result = value_of(Call(term.function, tuple(known)), known)
    return result if isinstance(result, Fraction) else None


def count_between(first: Term, last: Term) -> Term:
    """How many indices there are from one to the other."""
    first, last = simplified(first), simplified(last)
    (added, more), (taken, less) = _addends(last), _addends(first)
    for one in set(added) & set(taken):  # As from line N+2 to line N+Q+1.
        added.remove(one)
        taken.remove(one)
    whole: Term = added[0] if added else 0
    for sign, terms in (("+", added[1:]), ("-", taken)):
        for one in terms:
            whole = call(sign, whole, one)
    return shifted(whole, more - less + 1)


def _addends(whole: Term) -> tuple[list[Term], int]:
    """A sum as its terms with names, and its number."""
    match whole:
        case int():
            return [], whole
        case Call("+", (left, right)):
            (first, more), (second, number) = _addends(left), _addends(right)
            return first + second, more + number
        case Call("-", (left, int(number))):
            terms, more = _addends(left)
            return terms, more - number
    return [whole], 0
