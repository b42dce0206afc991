"""`n: 1..1e5` with the rule `power_of(n, 2)`"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from ojharness.contract.language.domains.domain import Domain
from ojharness.contract.language.domains.drawer import Role, ValueDrawer
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.domains.sparse import SparseDrawer, SparseIntegers
from ojharness.contract.language.expressions import Env, power_of
from ojharness.contract.language.sampling.numbers import pick, pick_many, pick_size
from ojharness.contract.language.sampling.state import DeadEnd, DrawState
from ojharness.contract.language.symbols import Symbol


def require_power(file: Any, name: str, value: int, base: int) -> int:
    file.require(power_of(value, base), f"{name}: {value} is not a power of {base}")
    return value


@lru_cache(maxsize=256)
def powers_in(base: int, low: int, high: int) -> list[int]:
    powers = [1]
    while powers[-1] <= high:
        powers.append(powers[-1] * base)
    return powers[bisect_left(powers, low) : -1]


class Powers(SparseIntegers, frozen=True):
    """The powers of a constant in a range."""

    base: int

    HELPERS = (require_power, power_of)

    @classmethod
    def among(cls, domain: Domain, base: int) -> Powers | None:
        return cls(domain.low, domain.high, base) if type(domain) is Integers and base > 1 else None

    def describe(self) -> str:
        return f"powers of {self.base} in {self.range_text}"

    @property
    def symbol(self) -> Symbol:
        powers = powers_in(self.base, *self.widest_steps)
        return replace(super().symbol, least=powers[0], most=powers[-1]) if powers else super().symbol

    @property
    def member(self) -> str:
        return f"power of {self.base}"

    def has(self, value: int) -> bool:
        return power_of(value, self.base)

    def near(self, value: int, low: int, high: int) -> int | None:
        powers = powers_in(self.base, low, high)
        return powers[max(bisect_right(powers, value) - 1, 0)] if powers else None

    def validator_call(self, name: str) -> str:
        return f"require_power(file, {name!r}, {super().validator_call(name)}, {self.base})"

    def drawer(self, role: Role) -> ValueDrawer:
        return _PowerDrawer(role, self)


class _PowerDrawer(SparseDrawer):
    """Random powers. The exponent is drawn, or nearly all would be among the largest few."""

    domain: Powers

    def _powers(self, draw: DrawState, env: Env, at_least: int = 1) -> list[int]:
        powers = powers_in(self.domain.base, *self.bounds(env))
        return powers[: max(bisect_right(powers, self.window(draw, env)[1]), at_least)]

    def one(self, draw: DrawState, env: Env) -> int:
        powers = self._powers(draw, env)
        if self.is_size:
            return powers[pick_size(draw.rng, 0, len(powers) - 1, draw.size is not None)]
        return powers[pick(draw.rng, 0, len(powers) - 1)]

    def many(self, draw: DrawState, env: Env, count: int) -> list[Any]:
        powers = self._powers(draw, env)
        return [powers[at] for at in pick_many(draw.rng, 0, len(powers) - 1, count)]

    def different(self, draw: DrawState, env: Env, count: int) -> list[Any]:
        if len(powers := self._powers(draw, env, count)) < count:
            raise DeadEnd(f"there are too few different values of {self.name}")
        return draw.rng.sample(powers, count)
