"""A layout under way, with how far it has read each example."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ojharness.inference.layout.formulas import MARK, Formula
from ojharness.inference.layout.shapes import (
    Layout,
    Shape,
    Until,
    counts_in,
)


class Position(NamedTuple):
    """How far one example has been read."""

    lines: list[bytes]
    at: int
    numbers: dict[str, int]

    def tokens(self, ahead: int = 0) -> list[bytes]:
        return self.lines[self.at + ahead].split() if ahead < self.left else []

    @property
    def left(self) -> int:
        return len(self.lines) - self.at


class Partial(NamedTuple):
    """The start of a layout. Inside a block, it has read the first row of each example's block."""

    items: Layout
    places: tuple[Position, ...]
    outside: Partial | None = None  # What came before the block.
    extent: Formula | Until | None = None  # Of the block.
    rows: int = 1  # The most that it may have.
    is_cases: bool = False  # Whether its rows are cases, which know nothing of how many they are.

    @property
    def next_name(self) -> str:
        return f"{self.outside.next_name + '_' if self.outside else MARK}{len(self.items)}"

    @property
    def depth(self) -> int:
        return self.outside.depth + 1 if self.outside else 0

    @property
    def used(self) -> frozenset[str]:
        own = [*counts_in(self.items), *([self.extent] if isinstance(self.extent, Formula) else [])]
        outer = self.outside.used if self.outside else frozenset()
        return outer.union(name for formula in own for name in formula.names)

    @property
    def position(self) -> object:
        opened = self.outside and self.extent and (self.outside.position, self.extent, self.is_cases)
        return opened, tuple(place.at for place in self.places)


class Rows(NamedTuple):
    """A list whose rows have not been looked at, since most lists never come within reach."""

    extent: Formula | Until
    lengths: Sequence[int]


Move = tuple[float, Partial, Shape | Rows | None]  # A cost, and what to append, which may not fit.
