"""Different values for a list whose rows have conditions too, where drawing row by row would run out."""

from ojharness.contract.generate.legal_rows import LegalRows
from ojharness.contract.language.expressions import Env
from ojharness.contract.language.rules.distinct import Distinct
from ojharness.contract.language.rules.permutation import Permutation
from ojharness.contract.language.rules.rule import Columns, ListPlan
from ojharness.contract.language.sampling.state import DeadEnd, DrawState
from ojharness.contract.language.tree import Array, Repeat

_CROWDED = 4  # With more values than this for each row, a random row is soon a new one.
_TRADES = 60


class CrowdedColumns:
    """Builds the keys of a `distinct` or a `permutation` out of the legal rows."""

    def __init__(self, rule: Distinct | Permutation, rows: LegalRows) -> None:
        self._rule, self._rows = rule, rows

    @classmethod
    def of(cls, node: Array | Repeat, plan: ListPlan) -> "CrowdedColumns | None":
        """None if the list is not of that kind, or if its rule can build the columns unaided."""
        rule = next((rule for rule in plan.rules if rule.BUILD_ORDER < 2 or isinstance(rule, Distinct)), None)
        if not isinstance(rule, Distinct | Permutation) or any(one.BUILD_ORDER == 0 for one in plan.rules):
            return None
        names = rule.key_names
        is_constrained = plan.is_filtered or not plan.free.issuperset(names)
        if not is_constrained or len(names) > 2 or not plan.integers.issuperset(names):
            return None
        rows = LegalRows(node, plan, sorted(names, key=list(plan.drawers).index))
        return cls(rule, rows) if rows.is_decidable else None

    def build(self, draw: DrawState, env: Env, count: int) -> Columns:
        """The columns, or none if there is room enough to draw the rows one by one."""
        chosen = self._chosen_rows(draw, env, count)
        if not chosen:
            return {}
        return {name: [row[side] for row in chosen] for side, name in enumerate(self._rows.names)}

    def _chosen_rows(self, draw: DrawState, env: Env, count: int) -> list[tuple[int, ...]]:
        rule, rows = self._rule, self._rows
        if not rows.is_placed:
            return self._sampled(draw, env, count) if isinstance(rule, Distinct) else []
        if len(rows.names) > 1 or rows.names[0] not in rows.plan.free:
            return []
        if isinstance(rule, Permutation):
            return self._traded(rule.build(rows.plan, draw, env, count)[rows.names[0]], draw, env)
        span = rows.span(env, 1)
        is_crowded = count <= span.stop - span.start <= _CROWDED * count
        return self._traded(draw.rng.sample(span, count), draw, env) if is_crowded else []

    def _sampled(self, draw: DrawState, env: Env, count: int) -> list[tuple[int, ...]]:
        """Some of all the legal rows, or none if there are too many to list."""
        rows = self._rows
        firsts, most = rows.span(env, 1), _CROWDED * count
        if firsts.stop - firsts.start > most:
            return []
        candidates: list[tuple[int, ...]] = []
        for first in firsts:
            if len(rows.names) == 1:
                candidates.append((first,))
                continue
            seconds = rows.span(env, 1, first)
            if len(candidates) + seconds.stop - seconds.start > most:
                return []
            candidates += [(first, second) for second in seconds]
        legal = [row for row in candidates if rows.fits(env, 1, row)]
        if len(legal) < count:
            raise DeadEnd(f"there are too few different values of {' and '.join(rows.names)}")
        return draw.rng.sample(legal, count)

    def _traded(self, values: list[int], draw: DrawState, env: Env) -> list[tuple[int, ...]]:
        """The values, after each that is illegal at its position has traded places. None if one cannot."""
        fits = self._rows.fits
        for at in range(len(values)):
            if fits(env, at + 1, [values[at]]):
                continue
            for _ in range(_TRADES):
                other = draw.rng.randrange(len(values))
                if fits(env, at + 1, [values[other]]) and fits(env, other + 1, [values[at]]):
                    values[at], values[other] = values[other], values[at]
                    break
            else:
                return []
        return [(value,) for value in values]
