"""`n: 1..99` where the rules leave only every second value, or every k-th."""

from __future__ import annotations

from typing import Any

from ojharness.contract.language.domains.drawer import RangeDrawer, Role, ValueDrawer
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.expressions import Env, evaluator
from ojharness.contract.language.sampling.state import DrawState


class Multiples(Integers, frozen=True):
    """The integers of a range that leave one remainder. No spec declares it: tools derive it from rules."""

    modulus: int
    remainder: int

    def rounded_down(self, value: int) -> int:
        return value - (value - self.remainder) % self.modulus

    def rounded_up(self, value: int) -> int:
        return value + (self.remainder - value) % self.modulus

    def drawer(self, role: Role) -> ValueDrawer:
        return _MultipleDrawer(role, self)

    def all_nearest(self, values: list[int], env: Env) -> list[int]:
        low = self.rounded_up(evaluator(self.low)(env))
        return [max(low, self.rounded_down(value)) for value in super().all_nearest(values, env)]


class _MultipleDrawer(RangeDrawer):
    """A step stands for the value next below it."""

    def __init__(self, role: Role, domain: Multiples) -> None:
        super().__init__(role, domain.low, domain.high)
        self.domain = domain

    def steps_within(self, low: Any, high: Any) -> tuple[int, int]:
        return self.domain.rounded_up(low), self.domain.rounded_down(high)

    def values(self, steps: list[int], draw: DrawState, env: Env) -> list[Any]:
        return list(map(self.domain.rounded_down, steps))

    def allows(self, value: Any, env: Env) -> bool:
        return super().allows(value, env) and value == self.domain.rounded_down(value)
