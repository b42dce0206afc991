"""Positions that go through the range of each rule, where chance would need many thousands."""

from collections.abc import Hashable, Iterator
from random import Random

from _xiangqi_layout import BIT, MOST_PIECES, Layout, sources
from _xiangqi_scenes import MOST_SCREENS, Scene, screens_on, some_of, stage
from xiangqi import BLACK_PALACE, Case, Pieces, Point, path, screens_needed, steps

TRIES = 40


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
    attempts = (stage(rng, scene, MOST_PIECES) for _ in range(TRIES))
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
            yield from _lookalikes(rng, general, step)


def _lookalikes(rng: Random, general: Point, step: Point) -> Iterator[Scene]:
    """A horse where a chariot or a cannon would attack the step, and those two where a horse would."""
    for kind, moves_like in ("H", "R"), ("H", "C"), ("R", "H"), ("C", "H"):
        for source in sources(moves_like, step):
            between = path(moves_like, source, step) or ()
            free = [point for point in between if point != general]
            if len(free) >= screens_needed(moves_like):
                screens = screens_on(rng, some_of(rng, free, screens_needed(moves_like)))
                yield Scene(general, step, kind, source, screens, between)


def _all_extras(rng: Random, kind: str, source: Point, step: Point, free: list[Point]) -> Iterator[Pieces]:
    # A chariot can block a horse, but in a line it would attack the step itself.
    blockers = "RHC" if kind == "H" else "HC"
    rows_of_screens: list[Pieces] = [{}, *({point: screen} for point in free for screen in blockers)]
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
    if path(kind, source, step) is None:
        return {("lookalike", kind, _direction("R" if kind == "H" else "H", source, step), len(extras))}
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
    else:
        features.add(("missed target", attack, step))
    if len(screens) <= 1:
        features.add(("distance and screen", attack, len(between), *screens))
        features |= {("screen kind", attack, extras[between[index]]) for index in screens}
    for point in extras.keys() - {step, *between}:
        offset = (point[0] - source[0], point[1] - source[1])
        features.add(("false blocker", attack, offset if kind == "H" else _direction(kind, source, point)))
    return features
