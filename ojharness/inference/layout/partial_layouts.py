"""A layout under way, with how far it has read each example."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ojharness.inference.layout.formulas import SLOT_PREFIX, Formula
from ojharness.inference.layout.shapes import (
    Layout,
    LineShape,
    Shape,
    Until,
    counts_in,
)


class Progress(NamedTuple):
    """How far one example has been read."""

    lines: list[bytes]
    at: int
    numbers: dict[str, int]

    def tokens(self, ahead: int = 0) -> list[bytes]:
        """The tokens of the next line, or of the one so many lines further on."""
        return self.lines[self.at + ahead].split() if ahead < self.left else []

    @property
    def left(self) -> int:
        """How many lines are unread."""
        return len(self.lines) - self.at


class Partial(NamedTuple):
    """The start of a layout. Inside a block, it has read the first row of each example's block."""

    items: Layout
    examples: tuple[Progress, ...]
    outside: Partial | None = None  # What came before the block.
    extent: Formula | Until | None = None  # Of the block.
    rows: int = 1  # The most that the block may have.
    is_cases: bool = False  # Whether its rows are cases, which know nothing of how many they are.

    @property
    def next_name(self) -> str:
        """The slot of the next line or list."""
        return f"{self.outside.next_name + '_' if self.outside else SLOT_PREFIX}{len(self.items)}"

    @property
    def depth(self) -> int:
        return self.outside.depth + 1 if self.outside else 0

    @property
    def doubtful_blocks(self) -> int:
        """How many blocks are open, but for one that may be the whole file with its count or last line."""
        if not self.outside:
            return 0
        if self.outside.outside:
            return self.outside.doubtful_blocks + 1
        if isinstance(self.extent, Formula):
            return int(not self.extent.is_name or self.outside.items != (LineShape(self.extent.names),))
        return int(bool(self.outside.items) or self.extent == Until())

    @property
    def has_room(self) -> bool:
        """Whether each example has enough lines for all the rows of the block, were they a line longer."""
        if not self.outside or not isinstance(self.extent, Formula):
            return True
        lines = 1 + sum(
            isinstance(one, LineShape) and bool(one.head) and not one.picture for one in self.items
        )
        return all(
            lines * (self.extent.value(example.numbers) or 0) <= example.left + 1
            for example in self.outside.examples
        )

    @property
    def used(self) -> frozenset[str]:
        """The names that count something already."""
        own = [*counts_in(self.items), *([self.extent] if isinstance(self.extent, Formula) else [])]
        outer = self.outside.used if self.outside else frozenset()
        return outer.union(name for formula in own for name in formula.names)

    @property
    def position(self) -> object:
        """A key that is equal for partial layouts which have read the same lines, in the same blocks."""
        opened = self.outside and self.extent and (self.outside.position, self.extent, self.is_cases)
        return opened, tuple(example.at for example in self.examples)


class PendingList(NamedTuple):
    """A list whose rows have not been looked at yet, since the search never comes to most lists."""

    extent: Formula | Until
    lengths: Sequence[int]


class SharedLine(NamedTuple):
    """The shapes of one line with brackets or commas."""

    shapes: Layout


# A cost, the partial layout to go on from, and what to append to it. That may turn out not to fit.
Move = tuple[float, Partial, Shape | PendingList | SharedLine | None]
