"""How the values of one name are drawn. Each domain has a subclass that turns steps into its values."""

from abc import ABC, abstractmethod
from decimal import Decimal
from typing import Any

from msgspec import Struct

from ojharness.base.yamlnodes import Node
from ojharness.contract.language.expressions import Env, Expr, evaluator
from ojharness.contract.language.parse_expression import parse_range
from ojharness.contract.language.sampling.numbers import pick, pick_many, pick_size
from ojharness.contract.language.sampling.state import DeadEnd, DrawState
from ojharness.contract.language.symbols import Kind
from ojharness.errors import UsageError


class Pin(Struct, frozen=True):
    """What a user demands of a name: an end of its domain, a range of numbers or lengths, or some values."""

    end: str | None = None
    span: tuple[int | Decimal, int | Decimal] | None = None
    words: tuple[int | str, ...] = ()


def parse_span(text: str, kinds: tuple[Kind, ...]) -> tuple[int | Decimal, int | Decimal] | None:
    try:
        low, high = parse_range(Node(text, "", 1, 1), {}, kinds)
    except UsageError:
        return None
    return low.term[1], high.term[1]


class Role(Struct, frozen=True):
    """What the generator knows of a name besides its domain."""

    name: str
    is_size: bool  # It counts something, so the cap on sizes holds for it.
    is_index: bool  # It points into something, so the cap on magnitudes does not.
    pin: Pin | None


class ValueDrawer(ABC):
    """A source of random values for one name. It draws steps, and `values` turns them into values."""

    steps_per_unit = 1  # A cap on magnitudes is given in units.
    is_sparse = False  # Different steps may give the same value.

    def __init__(self, role: Role) -> None:
        self.name = role.name
        self.is_size = role.is_size
        self.is_index = role.is_index
        self.pin = role.pin

    @abstractmethod
    def bounds(self, env: Env) -> tuple[int, int]:
        """The legal steps (or lengths) that the pin allows."""

    @abstractmethod
    def values(self, steps: list[int], draw: DrawState, env: Env) -> list[Any]: ...

    def allows(self, value: Any, env: Env) -> bool:
        """Whether a value that a rule calls for is legal here."""
        low, high = self.bounds(env)
        return bool(low <= value <= high)

    def allows_all(self, values: list[Any], env: Env) -> bool:
        return self.allows(min(values), env) and self.allows(max(values), env)

    def window(self, draw: DrawState, env: Env, at_least: int = 1) -> tuple[int, int]:
        """The bounds under the caps on size and magnitude, but with room for `at_least` values."""
        low, high = self.bounds(env)
        if self.is_size:
            high = min(high, draw.caps.get(self.name, high))
            if low > high:
                raise DeadEnd(f"the total leaves too little for {self.name}")
            if draw.size is not None and not self.pin:
                high = min(high, max(draw.size, low + at_least - 1))
            return low, high
        if draw.magnitude is None or self.is_index or self.pin:
            return low, high
        centre, reach = min(max(0, low), high), draw.magnitude * self.steps_per_unit
        reach = max(
            reach, at_least - 1 if at_least > min(high, centre + reach) - max(low, centre - reach) + 1 else 0
        )
        return max(low, centre - reach), min(high, centre + reach)

    def one_step(self, draw: DrawState, env: Env) -> int:
        low, high = self.window(draw, env)
        if self.is_size:
            return pick_size(draw.rng, low, high, draw.size is not None)
        return pick(draw.rng, low, high)

    def different(self, draw: DrawState, env: Env, count: int) -> list[Any]:
        """So many different values. Only a sparse drawer is asked for them."""
        raise NotImplementedError

    def one(self, draw: DrawState, env: Env) -> Any:
        return self.values([self.one_step(draw, env)], draw, env)[0]

    def many(self, draw: DrawState, env: Env, count: int) -> list[Any]:
        low, high = self.window(draw, env)
        return self.values(pick_many(draw.rng, low, high, count), draw, env)


class RangeDrawer(ValueDrawer):
    """A drawer for a domain that lies between two expressions."""

    def __init__(self, role: Role, low: Expr, high: Expr) -> None:
        super().__init__(role)
        self.low, self.high = evaluator(low), evaluator(high)

    def steps_within(self, low: Any, high: Any) -> tuple[int, int]:
        return low, high

    def bounds(self, env: Env) -> tuple[int, int]:
        low, high = self.low(env), self.high(env)
        if self.pin and self.pin.span:
            low, high = max(low, self.pin.span[0]), min(high, self.pin.span[1])
        low, high = self.steps_within(low, high)
        if low > high:
            raise DeadEnd(f"no value is left for {self.name}")
        if self.pin and self.pin.end:
            return (low, low) if self.pin.end == "min" else (high, high)
        return low, high
