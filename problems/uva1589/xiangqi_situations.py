"""The named situations of a Xiangqi position. A rule is named only where it decides the answer."""

from __future__ import annotations

from collections.abc import Iterator

from xiangqi import NAMES, Case, Pieces, Point, attackers, escapes, generals_face, path, steps, unpack

SITUATIONS: tuple[str, ...] = (
    "checkmate",
    "one way out",
    "several ways out",
    "facing generals",
    "double check",
    "general in a corner",
    "general on a side",
    "general in the centre",
    "mate by chariot",
    "mate by horse",
    "mate by cannon",
    "only a chariot covers a step",
    "only a horse covers a step",
    "only a cannon covers a step",
    "only the red general covers a step",
    "protected piece beside the general",
    "attack through the general's old point",
    "both pieces of a kind needed",
    "safe point just outside the palace",
    "escapes by capture",
    "chariot blocked",
    "horse leg blocked",
    "red general blocked",
    "cannon without a screen",
    "cannon with two screens",
    "cannon with three or more screens",
    "the general was the only screen",
)
PLACES = {2: "general in a corner", 3: "general on a side", 4: "general in the centre"}
BLOCKED = {"R": "chariot blocked", "H": "horse leg blocked", "G": "red general blocked"}


def situations(case: Case) -> list[str]:
    found = set(_of_position(*unpack(case)))
    return [name for name in SITUATIONS if name in found]


def _of_position(general: Point, red: Pieces) -> Iterator[str]:
    if generals_face(general, red):
        yield "facing generals"
        return
    yield PLACES[len(steps(general))]
    checks = attackers(red, general)
    if len(checks) > 1:
        yield "double check"
    ways_out = escapes(general, red)
    if not ways_out:
        yield "checkmate"
        yield from (f"mate by {NAMES[red[source]]}" for source in checks)
        yield from _of_mate(general, red)
    elif len(ways_out) == 1:
        yield "one way out"
        yield from _of_only_escape(general, red, ways_out[0])
    else:
        yield "several ways out"


def _of_mate(general: Point, red: Pieces) -> Iterator[str]:
    needed = set()
    for step in steps(general):
        if step in red:
            yield "protected piece beside the general"
        source, *others = attackers(red, step)
        if not others:
            kind = red[source]
            needed.add(source)
            yield f"only {'the' if kind == 'G' else 'a'} {NAMES[kind]} covers a step"
            if general in (path(kind, source, step) or ()):
                yield "attack through the general's old point"
    if len({red[source] for source in needed}) < len(needed):
        yield "both pieces of a kind needed"
    row, col = general
    on_board = ((row + 1, col), (row, col - 1), (row, col + 1))
    if any(point not in steps(general) and not attackers(red, point) for point in on_board):
        yield "safe point just outside the palace"


def _of_only_escape(general: Point, red: Pieces, way_out: Point) -> Iterator[str]:
    if way_out in red:
        yield "escapes by capture"
    for source, kind in red.items():
        between = path(kind, source, way_out)
        if between is None:
            continue
        screens = len(red.keys() & between)
        if kind != "C":
            yield BLOCKED[kind]
        elif screens == 0:
            yield "the general was the only screen" if general in between else "cannon without a screen"
        else:
            yield "cannon with two screens" if screens == 2 else "cannon with three or more screens"
