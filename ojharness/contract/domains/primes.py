"""`p: 2..1e9` with the rule `prime(p)`"""

from __future__ import annotations

from typing import Any

from ojharness.contract.domains.domain import Complaint, Domain, ParseColumn
from ojharness.contract.domains.drawer import RangeDrawer, Role, ValueDrawer
from ojharness.contract.domains.integers import Integers
from ojharness.contract.expressions import Env, evaluator
from ojharness.contract.faults import InputFault, show
from ojharness.contract.primality import is_prime, prime, prime_near
from ojharness.contract.sampling.numbers import between
from ojharness.contract.sampling.state import DeadEnd, DrawState


def require_prime(file: Any, name: str, value: int) -> int:
    file.require(prime(value), f"{name}: {value} is not prime")
    return value


class Primes(Integers, frozen=True):
    """The primes of a range. As a domain, the rule is met by every value that is drawn or shrunk."""

    HELPERS = (require_prime, prime)

    @classmethod
    def among(cls, domain: Domain) -> Primes | None:
        return cls(domain.low, domain.high) if type(domain) is Integers else None

    def describe(self) -> str:
        return f"primes in {self.range_text}"

    def complaint_function(self) -> Complaint:
        out_of_range = super().complaint_function()
        return lambda value, env: (
            out_of_range(value, env) or (None if is_prime(value) else f"{show(value)} is not prime")
        )

    def spellings(self) -> dict[bytes, Any]:
        return {text: value for text, value in super().spellings().items() if is_prime(value)}

    def column_parser(self, checked: bool) -> ParseColumn:
        parse_integers = super().column_parser(checked)

        def parse_all(tokens: list[bytes], env: Env) -> list[Any] | None:
            values = parse_integers(tokens, env)
            return values if not checked or (values and all(map(is_prime, values))) else None

        return parse_all

    def validator_call(self, name: str) -> str:
        return f"require_prime(file, {name!r}, {super().validator_call(name)})"

    def drawer(self, role: Role) -> ValueDrawer:
        return _PrimeDrawer(role, self.low, self.high)

    @property
    def simplest_steps(self) -> int:
        return prime_near(0, *self.widest_steps) or 2

    def attainable(self, bound: int, env: Env) -> int:
        return self.nearest(bound, env)

    def all_nearest(self, values: list[int], env: Env) -> list[int]:
        low, high = evaluator(self.low)(env), evaluator(self.high)(env)
        primes = [found for value in values if (found := prime_near(value, low, high))]
        if len(primes) < len(values):
            raise InputFault("domain", f"{self.range_text} holds no prime")
        return primes


class _PrimeDrawer(RangeDrawer):
    """Random primes. A step stands for the prime next below it."""

    is_sparse = True

    def bounds(self, env: Env) -> tuple[int, int]:
        low, high = self.low(env), self.high(env)
        if self.pin and self.pin.span:
            low, high = max(low, self.pin.span[0]), min(high, self.pin.span[1])
        first, last = prime_near(low, low, high), prime_near(high, low, high)
        if not first or not last:
            raise DeadEnd(f"no prime is left for {self.name}")
        if self.pin and self.pin.end:
            return (first, first) if self.pin.end == "min" else (last, last)
        return first, last

    def values(self, steps: list[int], draw: DrawState, env: Env) -> list[Any]:
        low, high = self.bounds(env)
        return [prime_near(step, low, high) for step in steps]

    def allows(self, value: Any, env: Env) -> bool:
        return super().allows(value, env) and is_prime(value)

    def allows_all(self, values: list[Any], env: Env) -> bool:
        return super().allows_all(values, env) and all(map(is_prime, values))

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
