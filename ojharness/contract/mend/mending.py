"""A record that is being changed to meet its conditions."""

from collections.abc import Callable
from typing import Any

from ojharness.contract.language.expressions import Env, Evaluator, holds
from ojharness.contract.language.faults import InputFault
from ojharness.contract.language.sampling.state import DeadEnd, DrawState
from ojharness.contract.language.tree import Case

FAILURES = (DeadEnd, InputFault, ArithmeticError, ValueError)  # What a change that cannot be made raises.


class Mending:
    """One record being mended. With a `draw`, changes are random; without, they are the simplest."""

    __slots__ = ("changed", "draw", "env", "kept", "record")

    def __init__(self, record: Case, env: Env, draw: DrawState | None) -> None:
        self.record, self.env, self.draw = record, env, draw
        self.changed: set[str] = set()
        self.kept: list[Evaluator] = []  # What no change may break.

    def attempt(self, changes: dict[str, Any], goal: Evaluator | None) -> bool:
        """Give some names new values, unless that misses the goal or breaks what is to be kept."""
        env = self.env
        old = {name: env[name] for name in changes}
        env.update(changes)
        for test in [goal, *self.kept] if goal else self.kept:
            if not holds(test, env):
                env.update(old)
                return False
        self.record.update(changes)
        self.changed.update(changes)
        return True


Fix = Callable[[Mending], bool]  # It tries to make one condition true.
