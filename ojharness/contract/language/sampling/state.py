"""What one attempt at a random case carries along, and how it fails."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from random import Random


class DeadEnd(Exception):
    """The values drawn so far cannot be completed to a legal case."""


class DrawState:
    """The state of one attempt at a case."""

    __slots__ = (
        "caps",
        "magnitude",
        "may_repair",
        "planned",
        "rng",
        "room",
        "shares",
        "size",
        "spent",
        "stops_at_limits",
    )

    def __init__(self, rng: Random, room: int, *, stops_at_limits: bool = False) -> None:
        self.rng = rng
        self.room = room  # The most values that the case may have.
        self.stops_at_limits = stops_at_limits  # A value that breaks a limit is put right on it.
        self.size: int | None = None
        self.magnitude: int | None = None
        self.may_repair = True  # Whether values that break a condition are changed to meet it.
        self.caps: dict[str, int] = {}  # What the file's totals leave for a name.
        self.shares: dict[str, int] = {}  # What they leave for a sum over a list.
        self.planned: dict[str, list[int]] = {}  # For a size in the rows of a list, its value in each.
        self.spent = 0  # Values drawn so far.

    def spend(self, values: int) -> None:
        if self.spent + values > self.room:
            raise DeadEnd(f"a case would have more than {self.room:,} values")
        self.spent += values
