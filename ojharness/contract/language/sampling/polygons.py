"""Strictly convex polygons with their corners in 0..width by 0..height, counterclockwise."""

from __future__ import annotations

import heapq
import math
from functools import lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING

from ojharness.contract.language.sampling.numbers import between, pick

if TYPE_CHECKING:
    from random import Random

Point = tuple[int, int]

_MISFITS = 50  # Directions that may be too long before the box counts as full.
_MOST_ON_AN_ELLIPSE = 3000


def roomy_side(corners: int) -> int:
    """The side of a square that is sure to hold so many corners."""
    return math.isqrt(corners**3 // 27) + 2


def corners_that_fit(width: int, height: int, wanted: int) -> int:
    """Up to `wanted`. The true maximum may be a few more."""
    if min(width, height) >= roomy_side(wanted):
        return wanted
    return min(wanted, 2 * len(_shortest_directions(width, height, -(-wanted // 2))))


def random_polygon(rng: Random, width: int, height: int, corners: int) -> list[Point]:
    """The corners must fit. Any subset of a convex polygon's corners is convex too."""
    points: list[Point] = []
    if corners <= _MOST_ON_AN_ELLIPSE and rng.random() < 0.7:
        points = _hull(_scattered(rng, width, height, corners))
    if len(points) < corners:
        sides = -(-corners // 2) + rng.choice((0, between(rng, 0, corners // 2 + 2)))
        points = _stretched(rng, list(_shortest_directions(width, height, sides)), width, height)
    return [points[at] for at in sorted(rng.sample(range(len(points)), corners))]


def smallest_polygon(corners: int) -> list[Point]:
    side = roomy_side(corners)
    return _polygon(list(_shortest_directions(side, side, -(-corners // 2))))[:corners]


@lru_cache(maxsize=4)
def _shortest_directions(width: int, height: int, count: int) -> tuple[Point, ...]:
    """Up to `count` sides, no two parallel, that fit in the box with their opposites. The axes come first."""
    if min(width, height) < 1:
        return ()
    found, misfits = [(1, 0), (0, 1)], 0
    spare_x, spare_y = width - 1, height - 1
    waiting = [(height + width, 1, 1)]  # By the share of the box that each takes.
    while len(found) < count and misfits < _MISFITS:
        cost, x, y = heapq.heappop(waiting)
        heapq.heappush(waiting, (cost + height, x + 1, y))
        if x == 1:
            heapq.heappush(waiting, (cost + width, 1, y + 1))
        for side in ((x, y), (-x, y)) if math.gcd(x, y) == 1 else ():
            if x <= spare_x and y <= spare_y:
                found.append(side)
                spare_x, spare_y = spare_x - x, spare_y - y
            else:
                misfits += 1
    return tuple(found[: max(count, 2)])


def _polygon(directions: list[Point]) -> list[Point]:
    """The polygon that has each direction and its opposite for sides, pushed against both axes."""
    half = [directions[0], *sorted(directions[1:], key=lambda side: -side[0] / side[1])]
    sides = half + [(-x, -y) for x, y in half]
    xs, ys = ([0, *accumulate(side[axis] for side in sides[:-1])] for axis in (0, 1))
    left = min(xs)
    return [(x - left, y) for x, y in zip(xs, ys, strict=True)]


def _stretched(rng: Random, directions: list[Point], width: int, height: int) -> list[Point]:
    used_x, used_y = sum(abs(x) for x, _ in directions), sum(y for _, y in directions)
    fills = rng.random() < 0.6
    scale_x, scale_y = (most if fills else pick(rng, 1, most) for most in (width // used_x, height // used_y))
    spare_x, spare_y = width - used_x * scale_x, height - used_y * scale_y
    # What is left of the box goes to the sides along the axes, or else is a margin.
    sides = [(x * scale_x, y * scale_y) for x, y in directions]
    if fills:
        return _polygon([(scale_x + spare_x, 0), (0, scale_y + spare_y), *sides[2:]])
    left, bottom = pick(rng, 0, spare_x), pick(rng, 0, spare_y)
    return [(x + left, y + bottom) for x, y in _polygon(sides)]


def _scattered(rng: Random, width: int, height: int, corners: int) -> list[Point]:
    if corners < 8 and rng.random() < 0.6:
        return [(pick(rng, 0, width), pick(rng, 0, height)) for _ in range(3 * corners)]
    points, one = [], 2**52
    for _ in range(2 * corners):
        # A point of the unit circle, by arithmetic alone: `cos` may round otherwise on another machine.
        slope = 2 * rng.random() - 1
        x = rng.choice((1, -1)) * (1 - slope * slope) / (1 + slope * slope)
        y = 2 * slope / (1 + slope * slope)
        points.append((width * int((1 + x) * one) >> 53, height * int((1 + y) * one) >> 53))
    return points


def _hull(points: list[Point]) -> list[Point]:
    ordered, hull = sorted(set(points)), []
    for sweep in (ordered, ordered[::-1]):
        chain: list[Point] = []
        for x, y in sweep:
            while len(chain) > 1:
                (ax, ay), (bx, by) = chain[-2:]
                if (bx - ax) * (y - by) > (by - ay) * (x - bx):
                    break
                chain.pop()
            chain.append((x, y))
        hull += chain[:-1]
    return hull
