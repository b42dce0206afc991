"""A condition in a statement's names, as conditions on the slots of a layout."""

from collections.abc import Sequence

from ojharness.inference.sources.statement.arithmetic import NotUnderstood, simplified
from ojharness.inference.sources.statement.elementwise import differing_fields, distinct, promises_of
from ojharness.inference.sources.statement.formulas import ELLIPSIS, base_of, is_constant, members_of
from ojharness.inference.sources.statement.scope import Scope
from ojharness.inference.terms import COMPARISONS, Call, Name, Term, call

_MIRRORED = {">": "<", ">=": "<="}


def resolved(scope: Scope, condition: Term) -> list[Term]:
    """Restate a condition as conditions on slots. Raises NotUnderstood if a contract cannot say it."""
    match condition:
        case Call(">" | ">=" as sign, (left, right)):
            return resolved(scope, call(_MIRRORED[sign], right, left))
        case Call("and", parts):
            return [one for part in parts for one in resolved(scope, part)]
        case Call("in", (value, Call("interval", (low, high, is_low_open, is_high_open)))):
            above = call("<" if is_low_open else "<=", low, value)
            return resolved(scope, call("and", above, call("<" if is_high_open else "<=", value, high)))
        case Call("in", (value, Call("set", members))):
            return _membership(scope, value, members)
        case Call("or", options) if fields := differing_fields(scope, options):
            return [distinct(scope, fields)]
        case Call(sign, (left, right)) if sign in COMPARISONS:
            if promises := promises_of(scope, sign, left, right):
                return promises
            lefts, rights = members_of(left), members_of(right)
            if len(lefts) > 1 and len(lefts) == len(rights) and sign in ("==", "!="):
                parts = tuple(call(sign, *pair) for pair in zip(lefts, rights, strict=True))
                return resolved(scope, Call("and" if sign == "==" else "or", parts))
    return [_rounded(one) for one in scope.in_slots(condition)]


def _membership(scope: Scope, value: Term, members: Sequence[Term]) -> list[Term]:
    if ELLIPSIS in members:
        return resolved(scope, call("in", value, call("interval", members[0], members[-1], 0, 0)))
    if scope.is_cell(value) or not all(map(is_constant, members)):
        options = tuple(call("==", value, one) for one in members)
        return resolved(scope, Call("or", options) if options[1:] else options[0])
    slots = scope.slots([value]) if base_of(value) else []
    if not slots:
        raise NotUnderstood
    return [call("one_of", Name(slot), *map(simplified, members)) for slot in slots]


def _rounded(condition: Term) -> Term:
    """Simplify a condition's arithmetic. A division rounds so that the same integers keep it."""
    match condition:
        case Call(">" | ">=" as sign, (left, right)):
            return _rounded(call(_MIRRORED[sign], right, left))
        case Call("<" | "<=" as sign, (left, right)):
            is_strict = sign == "<"
            return call(
                sign, simplified(left, rounds_up=not is_strict), simplified(right, rounds_up=is_strict)
            )
        case Call("and" | "or" | "not" as connective, parts):
            return Call(connective, tuple(map(_rounded, parts)))
        case Call(function, operands):
            return Call(function, tuple(map(simplified, operands)))
    raise NotUnderstood
