"""Different values for a list whose rows have conditions too, where drawing row by row would run out."""

from ojharness.contract.generate.fitted_columns import LegalRows
from ojharness.contract.language.expressions import Env
from ojharness.contract.language.rules.distinct import Distinct
from ojharness.contract.language.rules.permutation import Permutation
from ojharness.contract.language.rules.rule import Columns, ListPlan
from ojharness.contract.language.sampling.state import DeadEnd, DrawState
from ojharness.contract.language.tree import Array, Repeat

_CROWDED = 4  # With more values than this for each row, a random row is soon a new one.
_TRADES = 60


def crowded_columns(node: Array | Repeat, plan: ListPlan, draw: DrawState, env: Env, count: int) -> Columns:
    """The keys of a `distinct` or a `permutation`. Nothing if the list is not of that kind, or has room."""
    rule = next((rule for rule in plan.rules if rule.BUILD_ORDER < 2 or isinstance(rule, Distinct)), None)
    if not isinstance(rule, Distinct | Permutation) or any(one.BUILD_ORDER == 0 for one in plan.rules):
        return {}
    names = rule.key_names
    is_constrained = plan.is_filtered or not plan.free.issuperset(names)
    if not is_constrained or len(names) > 2 or not plan.integers.issuperset(names):
        return {}
    rows = LegalRows(node, plan, names, env)
    if not rows.is_decidable:
        return {}
    if not rows.is_placed:
        chosen = _sampled(rows, draw, count) if isinstance(rule, Distinct) else []
    elif len(names) > 1 or names[0] not in plan.free:
        chosen = []
    elif isinstance(rule, Permutation):
        chosen = _traded(rule.build(plan, draw, env, count)[names[0]], rows, draw)
    else:
        span = rows.span(1)
        is_crowded = count <= span.stop - span.start <= _CROWDED * count
        chosen = _traded(draw.rng.sample(span, count), rows, draw) if is_crowded else []
    return {name: [row[side] for row in chosen] for side, name in enumerate(names)} if chosen else {}


def _sampled(rows: LegalRows, draw: DrawState, count: int) -> list[tuple[int, ...]]:
    """Some of all the legal rows, or none if there are too many to list."""
    firsts, most = rows.span(1), _CROWDED * count
    if firsts.stop - firsts.start > most:
        return []
    candidates: list[tuple[int, ...]] = []
    for first in firsts:
        if len(rows.names) == 1:
            candidates.append((first,))
            continue
        seconds = rows.span(1, first)
        if len(candidates) + seconds.stop - seconds.start > most:
            return []
        candidates += [(first, second) for second in seconds]
    legal = [row for row in candidates if rows.fits(1, row)]
    if len(legal) < count:
        raise DeadEnd(f"there are too few different values of {' and '.join(rows.names)}")
    return draw.rng.sample(legal, count)


def _traded(values: list[int], rows: LegalRows, draw: DrawState) -> list[tuple[int, ...]]:
    """Each value that is illegal at its position trades places with another. Nothing if one cannot."""
    for at in range(len(values)):
        if rows.fits(at + 1, values[at : at + 1]):
            continue
        for _ in range(_TRADES):
            other = draw.rng.randrange(len(values))
            if rows.fits(at + 1, [values[other]]) and rows.fits(other + 1, [values[at]]):
                values[at], values[other] = values[other], values[at]
                break
        else:
            return []
    return [(value,) for value in values]
