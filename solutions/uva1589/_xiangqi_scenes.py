"""Positions whose answer hangs on one question: does this piece attack this step of the general?

Every other step is covered, and no other piece attacks the step in question. So a program that gets
the one question wrong prints the wrong answer, whichever way it errs.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from _xiangqi_layout import BIT, Layout, post
from xiangqi import RED_PALACE, Pieces, Point

MOST_SCREENS = 4


class Scene(NamedTuple):
    general: Point
    step: Point
    kind: str
    source: Point
    # Pieces on the path, on the step itself, or where a faulty program might look for a blocker.
    extras: Pieces
    # Points to leave empty, unless an extra stands there.
    clear: Sequence[Point]


def stage(rng: Random, scene: Scene, most: int) -> Layout | None:
    """One attempt to build the rest of a position round a scene."""
    general, step, kind, source, extras, clear = scene
    if source == general or general in extras:
        return None
    layout = Layout(rng, general, most)
    lead = post(general, kind, source)
    # Without its aim at the step, the layout reports what the *other* pieces do to that point.
    layout.add(lead._replace(aims=tuple(aim for aim in lead.aims if aim[0] != BIT[step])))
    red_general = source if kind == "G" else None
    for point, extra in extras.items():
        if extra == "G" and red_general is None:
            red_general = point
        elif extra not in layout.spare:
            return None
        layout.add(post(general, extra, point))
    layout.keep_clear((step, *clear))
    placed = layout.shield(red_general) if red_general else layout.add_red_general(BIT[step])
    return layout if placed and layout.close_in(BIT[step]) else None


def some_of(rng: Random, points: Sequence[Point], count: int) -> list[Point]:
    """`count` of the points, in their own order."""
    if count == 1:
        return [points[int(rng.random() * len(points))]]
    return sorted(rng.sample(points, count), key=points.index)


def screens_on(rng: Random, places: Sequence[Point]) -> Pieces:
    """Pieces for `places`, listed from source to step, of kinds that leave the step unattacked."""
    screens = {}
    for behind, point in enumerate(reversed(places)):
        # A chariot nearest to the step would attack it, and so would a cannon second nearest.
        kinds = "HC" if behind == 0 else "HR" if behind == 1 else "RRHCC"
        if behind and point in RED_PALACE:
            kinds += "GG"
        screens[point] = kinds[int(rng.random() * len(kinds))]
    return screens
