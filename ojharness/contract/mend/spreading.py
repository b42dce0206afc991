"""Lists of whole numbers brought to a given sum or extreme, within bounds and in the same order."""

from collections.abc import Callable
from typing import NamedTuple


class Room(NamedTuple):
    """What the numbers of a list must keep to."""

    low: int
    high: int
    gap: int = 0  # 1 if they must differ.

    def sums(self, count: int) -> tuple[int, int]:
        stairs = self.gap * count * (count - 1) // 2
        return count * self.low + stairs, count * self.high - stairs

    @property
    def mirrored(self) -> "Room":
        return Room(-self.high, -self.low, self.gap)


def with_sum(values: list[int], total: int, room: Room, evenly: bool) -> list[int]:
    """The values brought to this total. All change in proportion if `evenly`, or else as few as can."""
    if total > sum(values):
        # The list is reversed too, so that of equal values the last one grows.
        flipped = with_sum([-value for value in reversed(values)], -total, room.mirrored, evenly)
        return [-value for value in reversed(flipped)]
    wanted = total - room.sums(len(values))[0]

    def lower(heights: list[int]) -> list[int]:
        present = sum(heights)
        if present <= wanted:
            return heights
        if not evenly:
            for at, height in enumerate(heights):
                heights[at] -= (cut := min(height, present - wanted))
                present -= cut
            return heights
        heights = [height * wanted // present for height in heights]
        for at in range(len(heights) - (wanted - sum(heights)), len(heights)):
            heights[at] += 1
        return heights

    return _by_rank(values, room, lower)


def with_largest(values: list[int], largest: int, room: Room, evenly: bool) -> list[int]:
    top = largest - room.low - room.gap * (len(values) - 1)

    def level(heights: list[int]) -> list[int]:
        if evenly and heights[-1] > max(top, 0):
            return [height * top // heights[-1] for height in heights]
        return [*(min(height, top) for height in heights[:-1]), top]

    return _by_rank(values, room, level)


def with_smallest(values: list[int], smallest: int, room: Room, evenly: bool) -> list[int]:
    return [-value for value in with_largest([-value for value in values], -smallest, room.mirrored, evenly)]


def pushed_apart(values: list[int], highs: list[int], taken: set[int]) -> list[int]:
    """Different numbers in the same order, none `taken`. They move up, then down to keep their `highs`."""
    order = sorted(range(len(values)), key=lambda at: (values[at], highs[at]))
    moved, floor = list(values), min(values, default=0)
    for at in order:
        floor = max(floor, moved[at])
        while floor in taken:
            floor += 1
        moved[at], floor = floor, floor + 1
    ceiling = floor
    for at in reversed(order):
        ceiling = min(ceiling - 1, moved[at], highs[at])
        while ceiling in taken:
            ceiling -= 1
        moved[at] = ceiling
    return moved


def _by_rank(values: list[int], room: Room, change: Callable[[list[int]], list[int]]) -> list[int]:
    """`change` gets, in ascending order, how far each value is above the least that its rank allows."""
    order = sorted(range(len(values)), key=values.__getitem__)
    low, gap = room.low, room.gap
    heights = change([max(values[at] - low - gap * rank, 0) for rank, at in enumerate(order)])
    changed = list(values)
    for rank, (at, height) in enumerate(zip(order, heights, strict=True)):
        changed[at] = low + gap * rank + height
    return changed
