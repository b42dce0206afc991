"""`neighbours_differ(a)`, met by replacing each element or character that equals the one before it."""

from collections.abc import Sequence
from typing import Any

from ojharness.contract.language.expressions import Env, Term, term_function
from ojharness.contract.language.sampling.state import DeadEnd, DrawState
from ojharness.contract.mend.mending import FAILURES, Mending
from ojharness.contract.mend.operands import Nodes, Operand
from ojharness.contract.mend.scale import DrawerOf

_SPARES = 8


class Neighbours:
    """Meets `neighbours_differ`. The replacements are few, so a list of equal values comes to alternate."""

    def __init__(self, term: Term, nodes: Nodes, drawer: DrawerOf) -> None:
        self._goal, self._operand = term_function(term), Operand(term[1], nodes, drawer)

    def fix(self, mending: Mending) -> bool:
        operand, env = self._operand, mending.env
        if not operand.scale:
            return False
        changes: Env = {}
        try:
            values = operand.values(env)
            if operand.series:
                values = _alternated(values, self._spare_values(env, mending.draw), mending.draw)
            else:
                letters = operand.scale.domain.symbol.letters.replace(" ", "")
                values = ["".join(_alternated(values[0], letters[:_SPARES], mending.draw))]
        except FAILURES:
            return False
        operand.put(values, changes, env)
        return mending.attempt(changes, self._goal)

    def _spare_values(self, env: Env, draw: DrawState | None) -> list[Any]:
        scale, series = self._operand.scale, self._operand.series
        assert scale and series
        if scale.domain.length or not series.is_uniform:
            return []
        low, high = scale.drawer.window(draw, env, 2) if draw and not scale.options else scale.bounds(env)
        values = map(scale.from_steps, range(low, min(high + 1, low + _SPARES)))
        return [value for value in values if scale.allows(value, env)]


def _alternated(old: Sequence[Any], spares: Sequence[Any], draw: DrawState | None) -> list[Any]:
    values = list(old)
    for at in range(1, len(values)):
        if values[at] == values[at - 1]:
            if not (others := [spare for spare in spares if spare != values[at]]):
                raise DeadEnd
            values[at] = draw.rng.choice(others) if draw else others[0]
    return values
