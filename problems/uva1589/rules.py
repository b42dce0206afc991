"""The hooks of Xiangqi: which positions are legal, why an answer is right, and simpler positions to try."""

from __future__ import annotations

from collections.abc import Iterator

from xiangqi import (
    NAMES,
    RED_PALACE,
    Case,
    Pieces,
    Point,
    attackers,
    escapes,
    generals_face,
    pack,
    steps,
    unpack,
)
from xiangqi_drawing import STYLES, draw
from xiangqi_situations import SITUATIONS, situations

__all__ = ["FACING", "SITUATIONS", "STYLES", "draw", "explain", "legal_check", "simplify", "situations"]

FACING = "the generals face each other"


def legal_check(case: Case) -> str | None:
    """None for a legal position, else what is wrong. FACING means that nothing else is."""
    general, red = unpack(case)
    if general in red:
        return f"a red piece stands on the black general's point, {_label(general)}"
    if len(red) != len(case["pieces"]):
        return "two red pieces share a point"
    kinds = "".join(red.values())
    if kinds.count("G") != 1:
        return f"red must have one general, not {kinds.count('G')}"
    red_general = list(red)[kinds.index("G")]
    if red_general not in RED_PALACE:
        return f"the red general at {_label(red_general)} is outside its palace (rows 8-10, columns 4-6)"
    for kind in "RHC":
        if kinds.count(kind) > 2:
            return f"red has {kinds.count(kind)} {NAMES[kind]}s, and may have at most two"
    checks = attackers(red, general)
    if not checks:
        return "black is not in check"
    return FACING if red_general in checks else None


def explain(case: Case) -> str:
    """The ways out, or for a mate what covers each step."""
    general, red = unpack(case)
    if generals_face(general, red):
        return f"{FACING}, so black flies across and takes the red general"
    ways_out = [
        f"by taking the {_piece(red, step)}" if step in red else f"to {_label(step)}"
        for step in escapes(general, red)
    ]
    if ways_out:
        return "the general escapes " + " or ".join(ways_out)
    covered: dict[Point, list[str]] = {}
    for step in steps(general):
        covered.setdefault(attackers(red, step)[0], []).append(_label(step))
    covers = [f"the {_piece(red, source)} covers {' and '.join(held)}" for source, held in covered.items()]
    return "no way out: " + "; ".join(covers)


def simplify(case: Case) -> Iterator[Case]:
    """Changes that need several pieces to move at once."""
    general, red = unpack(case)
    yield pack((general[0], 10 - general[1]), {(row, 10 - col): kind for (row, col), kind in red.items()})
    yield pack(general, dict(sorted(red.items(), key=lambda piece: ("GRHC".index(piece[1]), piece[0]))))

    for up, left in ((1, 0), (0, 1)):
        # The red general keeps its row, and cannot leave its palace.
        slid = {
            (row, max(4, col - left)) if kind == "G" else (row - up, col - left): kind
            for (row, col), kind in red.items()
        }
        fits = len(slid) == len(red) and all(min(point) >= 1 for point in slid)
        if fits and general[0] - up >= 1 and general[1] - left >= 4:
            yield pack((general[0] - up, general[1] - left), slid)

    # From another column the red general may do the work of a piece, or no longer need one as a shield.
    others = {point: kind for point, kind in red.items() if kind != "G"}
    if len(others) > 1:
        for dropped in others:
            kept = {point: kind for point, kind in others.items() if point != dropped}
            yield from (pack(general, {(10, col): "G", **kept}) for col in (4, 5, 6) if (10, col) not in kept)


def _label(point: Point) -> str:
    return f"{point[0]},{point[1]}"


def _piece(red: Pieces, point: Point) -> str:
    return f"{NAMES[red[point]]} at {_label(point)}"
