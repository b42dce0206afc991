"""Generators of Xiangqi positions. `size` sets the most pieces, from two at 0 to seven at 1.

A kind of position that needs more pieces than `size` allows gets a few more.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count
from random import Random
from typing import TypeVar

from _xiangqi_layout import BIT, MOST_PIECES, NEAR_PALACE, Layout, post, sources
from _xiangqi_scenes import MOST_SCREENS, Scene, screens_on, some_of, stage
from xiangqi import BLACK_PALACE, POINTS, RED_PALACE, Case, Point, pack, path, screens_needed, steps

__all__ = [  # noqa: RUF022 (simplest first)
    "random",
    "checkmate",
    "escape",
    "lone_guard",
    "blocked",
    "capture",
    "lookalike",
    "crowded",
    "leftovers",
    "facing",
    "sweep",
    "exhaustive",
]

T = TypeVar("T")

MIX_UPS = (("H", "R"), ("H", "C"), ("R", "H"), ("R", "C"), ("C", "H"), ("C", "R"))


def random(rng: Random, size: float = 1.0) -> Case:
    """A legal position: one piece gives check, and the others stand anywhere."""
    return _scattered(rng, size, crowd=False)


def checkmate(rng: Random, size: float = 1.0, by: str = "any", pieces: int | str = "any") -> Case:
    """A mate. `by` (R, H or C) is a piece that gives check; `pieces` (2 to 7) is how many red has."""
    kinds = _kinds("by", by, "RHC")
    if pieces == "any":
        return _closed_in(rng, _allowances(size), _pick(rng, kinds), way_out=False).case()
    if not isinstance(pieces, int) or not 2 <= pieces <= MOST_PIECES:
        raise ValueError(f"pieces must be a whole number from 2 to 7, not {pieces!r}")
    if pieces == 2 and "R" not in kinds:
        raise ValueError("with pieces=2 only a chariot can mate, so use by=R or more pieces")
    kind = "R" if pieces == 2 else _pick(rng, kinds)
    while True:
        layout = _closed_in(rng, (pieces,), kind, way_out=False)
        layout.add_bystanders(pieces)
        if len(layout.red) == pieces:
            return layout.case()


def escape(rng: Random, size: float = 1.0) -> Case:
    """A check with exactly one way out."""
    return _closed_in(rng, _allowances(size), "", way_out=True).case()


def lone_guard(rng: Random, size: float = 1.0, kind: str = "any") -> Case:
    """A mate in which one piece of `kind` (G, R, H or C) is all that covers some step."""
    kind = _pick(rng, _kinds("kind", kind, "GRHC"))
    return _decided_by(rng, size, kind, screens_needed(kind))[0].case()


def blocked(rng: Random, size: float = 1.0, kind: str = "any") -> Case:
    """One way out, because a piece of `kind` (G, R, H or C) is blocked or has the wrong number of screens."""
    kind = _pick(rng, _kinds("kind", kind, "GRHC"))
    return _decided_by(rng, size, kind, _spoiling_screens(rng, kind))[0].case()


def capture(rng: Random, size: float = 1.0) -> Case:
    """The answer hangs on taking a piece, which is either protected or only seems to be."""
    kind = _pick(rng, "GRHC")
    screens = screens_needed(kind) if rng.random() < 0.5 else 1 - screens_needed(kind)
    return _decided_by(rng, size, kind, screens, victim=True)[0].case()


def lookalike(rng: Random, size: float = 1.0) -> Case:
    """One way out, which some piece would cover if it moved like a piece of another kind."""
    kind, mistaken_for = _pick(rng, MIX_UPS)
    return _decided_by(rng, size, kind, screens_needed(mistaken_for), moves_like=mistaken_for)[0].case()


def crowded(rng: Random, size: float = 1.0) -> Case:
    """A legal position with its pieces packed round the palace, or along the lines through the general."""
    return _scattered(rng, size, crowd=True)


def leftovers(rng: Random, size: float = 1.0) -> list[Case]:
    """A position, then the same one without its last piece, which has the other answer."""
    while True:
        kind = _pick(rng, "RHC")
        # Remove either the only guard of a step, or the only blocker of one.
        remove_guard = kind == "C" or rng.random() < 0.4
        layout, scene = _decided_by(rng, size, kind, screens_needed(kind) if remove_guard else 1)
        last = scene.source if remove_guard else next(iter(scene.extras))
        rest = Layout(rng, layout.general)
        for point, piece in layout.red.items():
            if point != last:
                rest.add(post(layout.general, piece, point))
        if rest.is_legal() and rest.is_mate() != remove_guard:
            second = rest.case()
            first = pack(layout.general, {last: layout.red[last]})
            first["pieces"][:0] = [piece.copy() for piece in second["pieces"]]
            first["n"] = len(first["pieces"])
            return [first, second]


def facing(rng: Random, size: float = 1.0) -> Case:
    """Not legal: the generals face each other. Every step is covered, yet black wins by flying first."""
    allowances = _allowances(size)
    for attempt in count():
        general = _pick(rng, BLACK_PALACE)
        red_general = (rng.randint(8, 10), general[1])
        layout = Layout(rng, general, allowances[min(attempt, len(allowances) - 1)])
        layout.add(post(general, "G", red_general))
        layout.keep_clear(path("G", red_general, general) or ())
        if layout.close_in():
            break
    return _with_bystanders(rng, layout, allowances[0]).case()


def sweep() -> Iterator[Case]:
    """Each piece, direction, distance, screen and blocker, in a position where it decides the answer."""
    from _xiangqi_sweep import sweep_cases  # On demand: every stress run loads this file.

    yield from sweep_cases()


def exhaustive() -> Iterator[Case]:
    """Every legal position with up to three red pieces, fewest pieces first."""
    from _xiangqi_exhaustive import small_positions

    yield from small_positions()


def _scattered(rng: Random, size: float, crowd: bool) -> Case:
    most = _allowances(size)[0]
    pieces = most if crowd else 2 + int(rng.random() * (most - 1))
    while True:
        general = _pick(rng, BLACK_PALACE)
        layout = Layout(rng, general, pieces)
        layout.add(post(general, "G", _pick(rng, RED_PALACE)))
        if layout.attack(general):
            layout.scatter(pieces, _pick(rng, _crowds(general)) if crowd else POINTS)
            if layout.is_legal():
                return layout.case()


@cache
def _crowds(general: Point) -> list[Sequence[Point]]:
    row, col = general
    ring = [(r, c) for r, c in NEAR_PALACE if abs(r - row) <= 2 and abs(c - col) <= 2]
    cross = [(r, c) for r, c in POINTS if r == row or c == col]
    return [ring, NEAR_PALACE, cross, [(r, c) for r, c in POINTS if 4 <= c <= 6]]


def _closed_in(rng: Random, allowances: Sequence[int], checker: str, way_out: bool) -> Layout:
    attempt = 0
    while True:
        general = _pick(rng, BLACK_PALACE)
        layout = Layout(rng, general, allowances[min(attempt, len(allowances) - 1)])
        spared = BIT[_pick(rng, steps(general))] if way_out else 0
        if (
            layout.add_red_general(spared)
            and layout.attack(general, checker, spared)
            and layout.close_in(spared)
        ):
            return _with_bystanders(rng, layout, allowances[0])
        attempt += 1


def _decided_by(
    rng: Random, size: float, kind: str, screens: int, victim: bool = False, moves_like: str = ""
) -> tuple[Layout, Scene]:
    """A position that hangs on whether a piece of `kind`, behind `screens` pieces, attacks a step."""
    allowances = _allowances(size)
    attempt = 0
    while True:
        general = _pick(rng, BLACK_PALACE)
        step = _pick(rng, steps(general))
        # Direction first, or the long column below the palace would crowd out the short lines.
        source, between, free = _pick(rng, _pick(rng, _lines(general, step, moves_like or kind, screens)))
        extras = screens_on(rng, some_of(rng, free, screens)) if screens else {}
        if victim:
            extras[step] = _pick(rng, "RHC")
        scene = Scene(general, step, kind, source, extras, between)
        most = allowances[min(attempt, len(allowances) - 1)]
        if layout := stage(rng, scene, min(MOST_PIECES, max(most, 3 + len(extras)))):
            return _with_bystanders(rng, layout, allowances[0]), scene
        attempt += 1


@cache
def _lines(
    general: Point, step: Point, kind: str, screens: int
) -> list[list[tuple[Point, Sequence[Point], Sequence[Point]]]]:
    """By direction: each source with room for the screens, its path to the step, and the free part of it."""
    by_direction: dict[object, list[tuple[Point, Sequence[Point], Sequence[Point]]]] = {}
    for source in sources(kind, step):
        between = path(kind, source, step) or ()
        free = [point for point in between if point != general]
        if source != general and len(free) >= screens:
            direction = source if kind == "H" else (source[0] == step[0], source < step)
            by_direction.setdefault(direction, []).append((source, between, free))
    return list(by_direction.values())


def _spoiling_screens(rng: Random, kind: str) -> int:
    if kind == "H":
        return 1
    return _pick(rng, (0, 0, 0, 0, 2, 2, 2, 3, MOST_SCREENS) if kind == "C" else (1, 1, 1, 2))


def _with_bystanders(rng: Random, layout: Layout, most: int) -> Layout:
    """Leave half of all positions bare, since a bystander can hide a fault as well as show one."""
    if len(layout.red) < most and rng.random() < 0.5:
        layout.add_bystanders(most - int(rng.random() * (most - len(layout.red))))
    return layout


@cache
def _allowances(size: float) -> tuple[int, ...]:
    """The most pieces for each attempt in turn. It grows, so that a size that is too small cannot hang."""
    if not isinstance(size, int | float) or not 0 <= size <= 1:
        raise ValueError(f"size must be a number from 0 to 1, not {size!r}")
    return tuple(most for most in range(2 + round(5 * size), MOST_PIECES + 1) for _ in range(most // 2))


def _kinds(parameter: str, value: str, allowed: str) -> str:
    if value == "any":
        return allowed
    if value not in tuple(allowed):
        raise ValueError(f"{parameter} must be one of {', '.join(allowed)} or any, not {value!r}")
    return value


def _pick(rng: Random, options: Sequence[T]) -> T:
    """`rng.choice` at half the cost."""
    return options[int(rng.random() * len(options))]
