"""Conditions that tell the turns of a loop apart, or that compare a row with the one before it."""

from ojharness.inference.sources.validator.algebra import Algebra
from ojharness.inference.sources.validator.findings import LoopList
from ojharness.inference.terms import Call, Name, Term, call, names_in, value_of

_TRIAL_VALUES = (5, 11)  # Each name of a count gets these.
_MOST_TURNS = 30


def truth_by_turn(condition: Term, rows: LoopList | None) -> tuple[bool, bool, bool] | None:
    """Whether a condition such as `i + 1 < n` holds in the first turn, in those between, and in the last."""
    if not rows:
        return None
    count = _MOST_TURNS if rows.count is None else rows.count
    patterns = set()
    for trial in _TRIAL_VALUES:
        known: dict[Term, int] = {Name(name): trial for name in names_in(count)}
        last = value_of(count, known)
        if not isinstance(last, int) or last < 2:
            return None
        turns = [1, *range(2, min(last, _MOST_TURNS)), last]
        truths = [value_of(condition, known | {rows.position: turn}) for turn in turns]
        between = set(truths[1:-1]) or {truths[0] or truths[-1]}  # With two turns it reads one separator.
        if None in truths or len(between) > 1:
            return None
        patterns.add((bool(truths[0]), bool(between.pop()), bool(truths[-1])))
    return patterns.pop() if len(patterns) == 1 else None


def order_rules(condition: Term, algebra: Algebra) -> list[Term]:
    """`sorted(x)` and `distinct(x)`, as far as a comparison of x with `previous(x)` promises them."""
    match condition:
        case Call(">" | ">=" as sign, (left, right)):
            return order_rules(call(sign.replace(">", "<"), right, left), algebra)
        case Call("<=", (Call("+", (left, 1)), right)) if algebra.kind(left) == "integer":
            return order_rules(call("<", left, right), algebra)
        case Call("<" | "<=" as sign, (Call("previous", (earlier,)), Name() as value)) if earlier == value:
            order = call("sorted", value)
        case Call("<" | "<=" as sign, (Name() as value, Call("previous", (earlier,)))) if earlier == value:
            order = call("sorted", call("neg", value))
        case _:
            return []
    return [order, call("distinct", value)] if sign == "<" else [order]
