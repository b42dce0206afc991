"""Builds a board from patterns and noise, and never lets an unplanned five onto it.

A pattern is text laid along a line: `x` is a stone of the colour in question, `o` one of the other colour,
`.` an empty point, and `_` anything but `x`. Only `.` and `_` may hang over the edge of the board.
"""

from collections.abc import Iterable
from functools import cache
from random import Random

from gomoku import (
    BLACK,
    DIRECTIONS,
    SHIFTS,
    SIZE,
    STRIDE,
    WHITE,
    WHOLE_BOARD,
    Case,
    Point,
    Run,
    bit,
    fives_along,
    on_board,
    pack,
)

# Masks are built on a board with spare rows above it, so that a pattern may begin off the edge.
MARGIN = 3 * STRIDE * SIZE


def other(colour: int) -> int:
    return BLACK + WHITE - colour


@cache
def starts(direction: str, length: int) -> tuple[Point, ...]:
    """Every point from which `length` points in this direction stay on the board."""
    down, right = DIRECTIONS[direction]
    rows = range(length, SIZE + 1) if down < 0 else range(1, SIZE + 1 - down * (length - 1))
    return tuple((row, col) for row in rows for col in range(1, SIZE + 1 - right * (length - 1)))


@cache
def edge_starts(direction: str, length: int) -> tuple[Point, ...]:
    """The starts of runs that touch an edge with one of their ends."""
    runs = (Run(BLACK, direction, start, length) for start in starts(direction, length))
    return tuple(run.start for run in runs if not (on_board(run.point(-1)) and on_board(run.point(length))))


def span(pattern: str) -> int:
    """The distance from a pattern's first stone to its last, both included."""
    return len(pattern.strip("._"))


def wrapped(point: Point) -> list[Point]:
    """Where a program without a bounds check lands: modulo 19, or in a flat array by rows or by columns."""
    row, col = point[0] - 1, point[1] - 1
    landings = [(row % SIZE, col % SIZE), (row + col // SIZE, col % SIZE), (row % SIZE, col + row // SIZE)]
    return [(r + 1, c + 1) for r, c in landings]


@cache
def _masks(pattern: str, direction: str) -> tuple[int, int, int, int]:
    """The own stones, the other stones, and where each is barred, with the first stone at bit MARGIN."""
    down, right = DIRECTIONS[direction]
    lead = len(pattern) - len(pattern.lstrip("._"))

    def mask(symbols: str) -> int:
        places = (index - lead for index, symbol in enumerate(pattern) if symbol in symbols)
        return sum(1 << (MARGIN + place * (down * STRIDE + right)) for place in places)

    return mask("x"), mask("o"), mask("o._"), mask("x.")


def _all_fives(stones: int) -> tuple[int, ...]:
    return (
        fives_along(stones, 1),
        fives_along(stones, STRIDE),
        fives_along(stones, STRIDE + 1),
        fives_along(stones, STRIDE - 1),
    )


def count_fives(stones: int) -> int:
    return sum(map(int.bit_count, _all_fives(stones)))


class Layout:
    """A board under construction, with its one five, if it has any, laid first."""

    def __init__(self, five: Run | None = None) -> None:
        self.five = five
        self.stones = {BLACK: 0, WHITE: 0}
        self.barred = {BLACK: 0, WHITE: 0}
        self._planned: dict[int, tuple[int, ...]] = dict.fromkeys(self.stones, (0, 0, 0, 0))
        if five:
            self._planned[five.colour] = _all_fives(sum(map(bit, five.points())))
            self.lay("_xxxxx_", five.colour, five.direction, five.start)

    def lay(self, pattern: str, colour: int, direction: str, start: Point) -> bool:
        """Lay a pattern with its first stone on `start`, unless it does not fit."""
        down, right = DIRECTIONS[direction]
        row, col = start
        last = span(pattern) - 1
        if not (on_board(start) and on_board((row + last * down, col + last * right))):
            return False
        shift = MARGIN - (row - 1) * STRIDE - (col - 1)
        own, others, no_own, no_others = _masks(pattern, direction)
        return self._add(colour, own >> shift, others >> shift, no_own >> shift, no_others >> shift)

    def put(self, colour: int, points: Iterable[Point], not_at: Iterable[Point] = ()) -> bool:
        """Put stones on `points` and bar their colour from `not_at`, unless they do not fit."""
        own = sum(map(bit, set(points)))
        return self._add(colour, own, 0, sum(map(bit, filter(on_board, set(not_at)))), own)

    def _add(self, colour: int, own: int, others: int, no_own: int, no_others: int) -> bool:
        stones, barred, rival = self.stones, self.barred, other(colour)
        own |= stones[colour]
        others |= stones[rival]
        no_own |= barred[colour]
        no_others |= barred[rival]
        if own & no_own or others & no_others or _all_fives(own) != self._planned[colour]:
            return False
        if others != stones[rival] and _all_fives(others) != self._planned[rival]:
            return False
        stones[colour], stones[rival], barred[colour], barred[rival] = own, others, no_own, no_others
        return True

    def add_noise(self, rng: Random, points: int, black: int) -> None:
        """The last step: fill the free `points`, with black those in `black` and with white the rest."""
        stones, barred = self.stones, self.barred
        noise = points & WHOLE_BOARD & ~stones[BLACK] & ~stones[WHITE]
        stones[BLACK] |= noise & (black | barred[WHITE]) & ~barred[BLACK]
        stones[WHITE] |= noise & ~stones[BLACK] & ~barred[WHITE]
        # Recolouring keeps a full board full, but may make new fives. Later rounds remove stones, which ends.
        rounds = 0
        while self._break_fives(rng, noise, recolour=rounds < 50):
            rounds += 1

    def _break_fives(self, rng: Random, noise: int, recolour: bool) -> bool:
        """Change one stone of noise in each unplanned five. Was there any?"""
        stones = self.stones
        found = False
        for colour, planned in self._planned.items():
            for shift, keep in zip(SHIFTS.values(), planned, strict=True):
                heads = fives_along(stones[colour], shift) & ~keep
                while heads:
                    found = True
                    head = heads & -heads
                    heads ^= head
                    loose = [stone for index in range(5) if (stone := head << index * shift) & noise]
                    # Prefer a stone that may take the other colour, so as to leave no hole.
                    loose = [stone for stone in loose if not stone & self.barred[other(colour)]] or loose
                    stone = loose[int(rng.random() * len(loose))]
                    stones[colour] &= ~stone
                    if recolour:
                        stones[other(colour)] |= stone & ~self.barred[other(colour)]
        return found

    def case(self) -> Case:
        return pack(self.stones)
