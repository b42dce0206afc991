"""`p: 2..1e9` with the rule `prime(p)`"""

from __future__ import annotations

from typing import Any

from ojharness.contract.language.domains.domain import Domain
from ojharness.contract.language.domains.drawer import Role, ValueDrawer
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.domains.sparse import SparseDrawer, SparseIntegers
from ojharness.contract.language.expressions import Env
from ojharness.contract.language.primality import is_prime, prime, prime_near
from ojharness.contract.language.sampling.numbers import between
from ojharness.contract.language.sampling.state import DeadEnd, DrawState


def require_prime(file: Any, name: str, value: int) -> int:
    file.require(prime(value), f"{name}: {value} is not prime")
    return value


class Primes(SparseIntegers, frozen=True):
    """The primes of a range."""

    HELPERS = (require_prime, prime)

    @classmethod
    def among(cls, domain: Domain) -> Primes | None:
        return cls(domain.low, domain.high) if type(domain) is Integers else None

    def describe(self) -> str:
        return f"primes in {self.range_text}"

    @property
    def member(self) -> str:
        return "prime"

    @property
    def quality(self) -> str:
        return "prime"

    def has(self, value: int) -> bool:
        return is_prime(value)

    def near(self, value: int, low: int, high: int) -> int | None:
        return prime_near(value, low, high)

    def validator_call(self, name: str) -> str:
        return f"require_prime(file, {name!r}, {super().validator_call(name)})"

    def drawer(self, role: Role) -> ValueDrawer:
        return _PrimeDrawer(role, self)


class _PrimeDrawer(SparseDrawer):
    """Random primes."""

    def different(self, draw: DrawState, env: Env, count: int) -> list[Any]:
        # Primes near n are ln(n) apart on average, so this width holds about three times as many as needed.
        ample = 2 * count * self.bounds(env)[1].bit_length()
        low, high = self.window(draw, env, ample)
        if high - low < ample:
            primes = list(filter(prime, range(low, high + 1)))
            if len(primes) < count:
                raise DeadEnd(f"there are too few different values of {self.name}")
            return draw.rng.sample(primes, count)
        found: dict[int | None, None] = {}
        for _ in range(20 * count):
            found[prime_near(between(draw.rng, low, high), low, high)] = None
            if len(found) == count:
                return list(found)
        raise DeadEnd(f"there are too few different values of {self.name}")
