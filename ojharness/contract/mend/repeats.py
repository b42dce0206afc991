"""`all_distinct(s, t, x)`, met by changing the values that repeat."""

from itertools import islice
from typing import Any

from ojharness.contract.language.expressions import Env, Term, leaves_of, term_function
from ojharness.contract.language.sampling.state import DeadEnd, DrawState
from ojharness.contract.mend.mending import FAILURES, Mending
from ojharness.contract.mend.operands import Nodes, Operand
from ojharness.contract.mend.scale import DrawerOf
from ojharness.contract.mend.spreading import pushed_apart

_TRIES = 60  # For one value that is drawn again.


class Repeats:
    """Meets `all_distinct`. Integers move apart in their order, so `l < r` stays true. Others are redrawn."""

    def __init__(self, term: Term, nodes: Nodes, drawer: DrawerOf) -> None:
        self._goal = term_function(term)
        operands = [Operand(leaf, nodes, drawer) for leaf in leaves_of(term[1], ("chained", "alone"))]
        self._fixed = [operand for operand in operands if not operand.scale]
        self._integers = [operand for operand in operands if operand.is_integer_range]
        self._others = [operand for operand in operands if operand.scale and not operand.is_integer_range]

    def fix(self, mending: Mending) -> bool:
        env = mending.env
        changes: Env = {}
        try:
            taken = {value for operand in self._fixed for value in operand.values(env)}
            for operand in self._others:
                operand.put(_redrawn(operand, taken, mending.draw, env), changes, env)
            self._move_integers(taken, changes, env)
        except FAILURES:
            return False
        return mending.attempt(changes, self._goal)

    def _move_integers(self, taken: set[Any], changes: Env, env: Env) -> None:
        lists = {operand: operand.values(env) for operand in self._integers}
        bounds = {operand: operand.bounds(env) for operand in self._integers}
        pooled = [value for values in lists.values() for value in values]
        highs = [bounds[operand][1] for operand, values in lists.items() for _ in values]
        moved = iter(pushed_apart(pooled, highs, taken))
        for operand, old in lists.items():
            values = list(islice(moved, len(old)))
            if values and min(values) < bounds[operand][0]:
                raise DeadEnd
            if operand.series and operand.series.direction:
                values.sort(reverse=operand.series.direction < 0)
            if values != old:
                operand.put(values, changes, env)


def _redrawn(operand: Operand, taken: set[Any], draw: DrawState | None, env: Env) -> list[Any]:
    """Its values, with new ones for those that are `taken`. All are added to those."""
    assert operand.scale
    drawer, values = operand.scale.drawer, operand.values(env)
    may_draw = not operand.series or operand.series.is_uniform
    for at in range(len(values)):
        for _ in range(_TRIES):
            if values[at] not in taken:
                break
            if not (draw and may_draw):
                raise DeadEnd
            values[at] = drawer.one(draw, env)
        else:
            raise DeadEnd
        taken.add(values[at])
    if operand.series and operand.series.direction:
        values.sort(reverse=operand.series.direction < 0)
    return values
