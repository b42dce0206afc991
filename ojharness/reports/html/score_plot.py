"""Where the marks of a scoreboard's plot go: each program's relative score on each input."""

import math
from typing import NamedTuple

from ojharness.results import Scoreboard, Standing

WIDTH, HEIGHT = 900, 300
LEFT, RIGHT, TOP, FLOOR = 70, 890, 12, 236  # Of the axes. Failed runs have a lane of their own below them.
FAILED_LANE = 258
MOST_PROGRAMS = 8  # So many colours can be told apart.


class Mark(NamedTuple):
    """One run."""

    x: float
    y: float
    test: str
    relative: float
    has_failed: bool


class Plot(NamedTuple):
    """The labelled heights of the axis, and the marks of the best programs."""

    ticks: list[tuple[float, str]]
    series: list[tuple[Standing, list[Mark]]]
    radius: float
    has_failures: bool


def plot(board: Scoreboard) -> Plot:
    """Inputs are sorted by the leader's advantage over the second, so the wins and losses stand apart."""
    shown = [one for one in board.standings if any(score is not None for score in one.scores)][:MOST_PROGRAMS]
    scored = [
        relative or 0.0
        for one in shown
        for score, relative in zip(one.scores, one.relatives, strict=True)
        if score is not None
    ]
    step = _tick_step(1 - min(scored, default=0.0))
    steps = max(1, math.ceil((1 - min(scored, default=0.0)) / step - 1e-9))

    def height(relative: float) -> float:
        return round(TOP + (1 - relative) / (step * steps) * (FLOOR - TOP), 1)

    def advantage(at: int) -> float:
        return (shown[0].relatives[at] or 0) - (shown[1].relatives[at] or 0) if len(shown) > 1 else 0

    order = sorted(range(len(board.tests)), key=advantage, reverse=True)
    slot = (RIGHT - LEFT) / max(1, len(order))
    radius = max(1.5, min(4.5, slot / 2))
    series = []
    for number, one in enumerate(shown):
        shift = (number - (len(shown) - 1) / 2) * min(radius, slot / (len(shown) + 1))  # Ties stay visible.
        marks = []
        for place, at in enumerate(order):
            if (relative := one.relatives[at]) is not None:
                x, has_failed = round(LEFT + (place + 0.5) * slot + shift, 1), one.scores[at] is None
                y = FAILED_LANE if has_failed else height(relative)
                marks.append(Mark(x, y, board.tests[at], relative, has_failed))
        series.append((one, marks))
    ticks = [
        (height(1 - step * count), f"{round(100 - 100 * step * count, 8):.10g}%")
        for count in range(steps + 1)
    ]
    return Plot(ticks, series, radius, any(one.failed for one in shown))


def _tick_step(span: float) -> float:
    """A round step, of which at most five cover the span."""
    span = max(span, 1e-8) if span else 0.05
    power = 10.0 ** math.floor(math.log10(span / 5))
    return next(power * factor for factor in (1, 2, 5, 10) if 5 * power * factor >= span * (1 - 1e-9))
