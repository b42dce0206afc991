"""What a shape is asked for."""

from random import Random

from msgspec import Struct

from ojharness.contract.generate.shapes.landmarks import Landmarks
from ojharness.contract.language.sampling.numbers import between, uniform


class Span(Struct, frozen=True):
    """So many steps between two bounds. What a shape puts outside them is moved to the nearer one."""

    rng: Random
    low: int
    high: int
    count: int
    scale: int = 1000  # One magnitude for the whole file.
    landmarks: Landmarks | None = None

    @property
    def width(self) -> int:
        return self.high - self.low

    @property
    def one(self) -> int:
        """The value nearest to 1."""
        return self.nearest(1)

    def nearest(self, value: int) -> int:
        return min(max(value, self.low), self.high)

    def any(self) -> int:
        return between(self.rng, self.low, self.high)

    def uniform(self, low: int | None = None, high: int | None = None) -> list[int]:
        """Within the span, or within a part of it."""
        first = self.low if low is None else self.nearest(low)
        return uniform(self.rng, first, self.high if high is None else self.nearest(high), self.count)

    def repeating(self, *values: int) -> list[int]:
        return (list(values) * (self.count // len(values) + 1))[: self.count]

    def rising(self, count: int) -> list[int]:
        """So many values, evenly spread from bound to bound."""
        low, width, gaps = self.low, self.width, max(count - 1, 1)
        return [low + width * at // gaps for at in range(count)]
