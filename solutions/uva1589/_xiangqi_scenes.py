"""Positions whose answer hangs on one question: does this piece attack this step of the general?

Every other step is covered, and no other piece attacks the step in question. So a program that gets
the one question wrong prints the wrong answer, whichever way it errs.
"""

from collections.abc import Hashable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from _xiangqi_layout import BIT, MOST_PIECES, Layout, post, sources
from xiangqi import BLACK_PALACE, RED_PALACE, Case, Pieces, Point, path, screens_needed, steps

MOST_SCREENS = 4
SWEEP_TRIES = 40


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


def sweep_cases() -> Iterator[Case]:
    """A small set of scenes that shows every feature which any scene shows, chosen greedily."""
    rng = Random(1589)
    candidates = [(scene, _features(scene)) for scene in _all_scenes(rng)]
    rng.shuffle(candidates)
    seen: set[Hashable] = set()
    layouts = []
    for fewest_new in (5, 4, 3, 2, 1):
        remaining = []
        for scene, features in candidates:
            if len(features - seen) < fewest_new:
                remaining.append((scene, features))
            elif layout := _stage_if_possible(rng, scene):
                seen |= features
                layouts.append(layout)
        candidates = remaining
    for layout in layouts[::3]:
        layout.add_bystanders(MOST_PIECES)
    for layout in sorted(layouts, key=lambda layout: len(layout.red)):
        yield layout.case()


def _stage_if_possible(rng: Random, scene: Scene) -> Layout | None:
    attempts = (stage(rng, scene, MOST_PIECES) for _ in range(SWEEP_TRIES))
    return next(filter(None, attempts), None)


def _all_scenes(rng: Random) -> Iterator[Scene]:
    for general in BLACK_PALACE:
        for step in steps(general):
            for kind in "GRHC":
                for source in sources(kind, step):
                    between = path(kind, source, step) or ()
                    free = [point for point in between if point != general]
                    for extras in _all_extras(rng, kind, source, step, free):
                        yield Scene(general, step, kind, source, extras, between)


def _all_extras(rng: Random, kind: str, source: Point, step: Point, free: list[Point]) -> Iterator[Pieces]:
    rows_of_screens: list[Pieces] = [{}, *({point: screen} for point in free for screen in "HC")]
    for count in range(2, min(len(free), MOST_SCREENS) + 1):
        rows_of_screens.append(screens_on(rng, some_of(rng, free, count)))
    for screens in rows_of_screens:
        yield screens
        # Chariots, horses and cannons to capture: all three where there is no screen, else one.
        for victim in rng.choice("RHC") if screens else "RHC":
            yield {**screens, step: victim}
    if len(free) >= screens_needed(kind):
        screens = screens_on(rng, some_of(rng, free, screens_needed(kind)))
        for point in _false_blockers(kind, source, step):
            if point in BIT and point not in free:
                yield {**screens, point: rng.choice("RHC")}


def _false_blockers(kind: str, source: Point, step: Point) -> list[Point]:
    """For a horse the points round its jump; for the others, the points just past both ends of the line."""
    (row, col), (step_row, step_col) = source, step
    if kind == "H":
        box = [
            (r, c)
            for r in range(min(row, step_row), max(row, step_row) + 1)
            for c in range(min(col, step_col), max(col, step_col) + 1)
        ]
        around = [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
        return [point for point in dict.fromkeys(box + around) if point not in (source, step)]
    down, right = _direction(kind, source, step)
    return [(row - down, col - right), (step_row + down, step_col + right)]


def _direction(kind: str, source: Point, step: Point) -> Point:
    down, right = step[0] - source[0], step[1] - source[1]
    distance = 1 if kind == "H" else abs(down + right)
    return down // distance, right // distance


def _features(scene: Scene) -> set[Hashable]:
    """What a scene would test. Each tuple is one point in the range of one rule."""
    general, step, kind, source, extras, between = scene
    attack = kind, _direction(kind, source, step)
    screens = [index for index, point in enumerate(between) if point in extras]
    hits = len(screens) == screens_needed(kind)
    victim = extras.get(step, "")
    general_side = _direction("R", general, step)
    on_edge = source[0] in (1, 10) or source[1] in (1, 9)
    features: set[Hashable] = {
        ("step by attacker", general, step, kind, hits),
        ("step by victim", general, step, victim, hits),
        ("victim by attacker", kind, victim, hits),
        ("screens by approach", attack, min(len(screens), 3), general_side, bool(victim) and kind != "H"),
        ("screen count", attack, len(screens)),
    }
    if kind in "GH":
        features.add(("whole move", kind, source, step, hits))
    elif hits:
        features |= {("source", kind, source), ("target", attack, step, on_edge)}
    if len(screens) <= 1:
        features.add(("distance and screen", attack, len(between), *screens))
        features |= {("screen kind", attack, extras[between[index]]) for index in screens}
    for point in extras.keys() - {step, *between}:
        offset = (point[0] - source[0], point[1] - source[1])
        features.add(("false blocker", attack, offset if kind == "H" else _direction(kind, source, point)))
    return features
