"""The named situations of a board of The Game."""

from __future__ import annotations

from collections.abc import Iterator

from gomoku import (
    BLACK,
    COLOURS,
    DIGITS,
    SHIFTS,
    SIZE,
    WHITE,
    WHOLE_BOARD,
    Case,
    Run,
    bit,
    fives_along,
    on_board,
    runs,
    unpack,
)

SITUATIONS: tuple[str, ...] = (
    "black wins",
    "white wins",
    "nobody wins",
    "empty board",
    "full board",
    "horizontal five",
    "vertical five",
    "falling five",
    "rising five",
    "five touches the top edge",
    "five touches the bottom edge",
    "five touches the left edge",
    "five touches the right edge",
    "five in a corner",
    "five closed at both ends",
    "five, a gap, then its colour again",
    "overline beside a five",
    "overline crosses the five",
    "overline in line with the five",
    "longest run is four",
    "six does not win",
    "seven to nine do not win",
    "ten or more do not win",
    "overline from edge to edge",
    "overline touches an edge",
    "five with a gap",
    "five broken by the other colour",
    "five only by wrapping round an edge",
)


def situations(case: Case) -> list[str]:
    found = set(_of_board(case))
    return [name for name in SITUATIONS if name in found]


def _of_board(case: Case) -> Iterator[str]:
    stones = unpack(case)
    if not any(stones.values()):
        yield "empty board"
    if all(map(all, case["board"])):
        yield "full board"
    long_runs = list(runs(stones, 5))
    overlines = [run for run in long_runs if run.length > 5]
    five = next((run for run in long_runs if run.length == 5), None)
    if five:
        yield from _of_five(five, stones, overlines)
        return
    yield "nobody wins"
    if not overlines and any(runs(stones, 4)):
        yield "longest run is four"
    for run in overlines:
        yield from _of_overline(run)
    yield from _of_broken_fives(stones)
    cells = b"".join(map(bytes, case["board"]))
    if any(_five_across_rows(cells, colour) for colour in COLOURS):
        yield "five only by wrapping round an edge"


def _of_five(five: Run, stones: dict[int, int], overlines: list[Run]) -> Iterator[str]:
    def holds(index: int, colour: int) -> bool:
        point = five.point(index)
        return on_board(point) and bool(stones[colour] & bit(point))

    yield f"{COLOURS[five.colour]} wins"
    yield f"{five.direction} five"
    for row, col in (five.start, five.point(4)):
        edges = {"top": row == 1, "bottom": row == SIZE, "left": col == 1, "right": col == SIZE}
        yield from (f"five touches the {edge} edge" for edge, touches in edges.items() if touches)
        if sum(edges.values()) == 2:
            yield "five in a corner"
    other = BLACK + WHITE - five.colour
    if holds(-1, other) and holds(5, other):
        yield "five closed at both ends"
    if any(holds(far, five.colour) and not holds(near, other) for near, far in ((-1, -2), (5, 6))):
        yield "five, a gap, then its colour again"
    if not overlines:
        return
    own_points = set(five.points())
    line = {five.point(index) for index in range(-SIZE, SIZE)}
    for run in overlines:
        if run.direction == five.direction and run.start in line:
            yield "overline in line with the five"
        elif run.colour == five.colour and not own_points.isdisjoint(run.points()):
            yield "overline crosses the five"
        else:
            yield "overline beside a five"


def _of_overline(run: Run) -> Iterator[str]:
    if run.length == 6:
        yield "six does not win"
    else:
        yield "seven to nine do not win" if run.length < 10 else "ten or more do not win"
    open_ends = on_board(run.point(-1)) + on_board(run.point(run.length))
    if open_ends < 2:
        yield "overline touches an edge" if open_ends else "overline from edge to edge"


def _of_broken_fives(stones: dict[int, int]) -> Iterator[str]:
    """Five points in a line, of which an inner one lacks the colour of the other four."""
    for colour, own in stones.items():
        other = stones[BLACK + WHITE - colour]
        for shift in SHIFTS.values():
            flanked = (own << shift) & (own >> shift) & ~own
            before, after = own << 2 * shift, own >> 2 * shift
            holes = flanked & (before & after | before & (before << shift) | after & (after >> shift))
            if holes & other:
                yield "five broken by the other colour"
            if holes & ~other & WHOLE_BOARD:
                yield "five with a gap"


def _five_across_rows(cells: bytes, colour: int) -> bool:
    """Would a program that keeps the board in one flat array see a five, where there is no true one?"""
    own = int(cells.translate(DIGITS[colour]), 2)
    return any(fives_along(own, shift) for shift in (1, SIZE - 1, SIZE + 1))
