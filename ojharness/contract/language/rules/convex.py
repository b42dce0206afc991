"""`convex(points)`, `convex_ccw(points)`, `convex_cw(points)`"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, ClassVar

from ojharness.contract.language.expressions import Env, Expr
from ojharness.contract.language.parse_expression import NUMBERS
from ojharness.contract.language.rules.rule import Breach, Columns, ListPlan, Rule, RuleSite
from ojharness.contract.language.sampling.polygons import (
    corners_that_fit,
    random_polygon,
    roomy_side,
    smallest_polygon,
)
from ojharness.contract.language.sampling.state import DeadEnd, DrawState


def check_convex(points: list[Any], direction: int) -> Breach:
    """`direction` is 1 for counterclockwise, -1 for clockwise, and 0 for either."""
    if len(points) < 3:
        return -1, "a polygon needs 3 points"
    if not all(isinstance(value, int) for value in points[0]):  # Products of decimals would be rounded.
        ratios = [[value.as_integer_ratio() for value in point] for point in points]
        points = [tuple(top * 10**18 // bottom for top, bottom in point) for point in ratios]
    leftmost = 0
    for index, b in enumerate(points):
        a, c = points[index - 1], points[(index + 1) % len(points)]
        turn = (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])
        if not turn:
            return index, "it is in line with its neighbours"
        direction = direction or (1 if turn > 0 else -1)
        if turn * direction < 0:
            return index, "the polygon turns the wrong way here"
        leftmost += b < a and b < c
    return (-1, "the polygon winds more than once") if leftmost > 1 else None


class Convex(Rule, frozen=True):
    """The rule that the rows are the corners of a strictly convex polygon, in order. Its keys are x and y."""

    KEYWORD = "convex"
    PARAMETERS = ("points",)
    TAKES_ROWS = True
    BUILD_ORDER = 0
    DIRECTION: ClassVar[int] = 0

    @classmethod
    def at(cls, site: RuleSite) -> Convex:
        axes = [field for field, symbol in site.row.items() if symbol.kind in NUMBERS][:2]
        if len(axes) < 2:
            raise site.where.node.error(
                f"{cls.KEYWORD} needs a list of rows with two numbers, as in points[n]: x y"
            )
        return cls(site.text, site.expressions(axes, NUMBERS))

    @classmethod
    def implied_lengths(cls, arguments: list[str]) -> list[tuple[str, str]]:
        return [(">=", "3")]

    @property
    def check(self) -> Callable[..., Breach]:
        return check_convex

    @property
    def check_arguments(self) -> tuple[int | Expr, ...]:
        return (self.DIRECTION,)

    def build(self, plan: ListPlan, draw: DrawState, env: Env, count: int) -> Columns:
        if count < 3 or not plan.free.issuperset(self.key_names):
            return {}
        rng, drawers = draw.rng, [plan.drawers[name] for name in self.key_names]
        windows = [drawer.window(draw, env, roomy_side(count) + 1) for drawer in drawers]
        if corners_that_fit(windows[0][1] - windows[0][0], windows[1][1] - windows[1][0], count) < count:
            windows = [drawer.bounds(env) for drawer in drawers]
        width, height = (high - low for low, high in windows)
        if (most := corners_that_fit(width, height, count)) < count:
            raise DeadEnd(f"{self.text} can be built with {most:,} points in these ranges, not {count:,}")
        direction = sum({rule.DIRECTION for rule in plan.rules if isinstance(rule, Convex)})
        points, start = random_polygon(rng, width, height, count), rng.randrange(count)
        points = (points[start:] + points[:start])[:: direction or rng.choice((1, -1))]
        return {
            drawer.name: drawer.values([windows[axis][0] + point[axis] for point in points], draw, env)
            for axis, drawer in enumerate(drawers)
        }

    def simpler(self, rows: list[Any]) -> Iterator[list[Any]]:
        """One coordinate can move only a little before a corner is flat, so all move at once."""
        x, y = self.key_names
        points = [(int(row[x]), int(row[y])) for row in rows]
        small, base = smallest_polygon(len(rows)), [max(key.least, 0) for key in self.keys]
        left, bottom = (min(values) for values in zip(*points, strict=True))
        moved = [(a - left, b - bottom) for a, b in points]
        scaled = [[(a // by, b // by) for a, b in moved] for by in (1 << 16, 256, 16, 2, 1)]
        for shape in (small, small[::-1], *scaled):
            yield [row | {x: base[0] + a, y: base[1] + b} for row, (a, b) in zip(rows, shape, strict=True)]


class Counterclockwise(Convex, frozen=True):
    """A convex polygon that turns left."""

    KEYWORD = "convex_ccw"
    DIRECTION = 1


class Clockwise(Convex, frozen=True):
    """A convex polygon that turns right."""

    KEYWORD = "convex_cw"
    DIRECTION = -1
