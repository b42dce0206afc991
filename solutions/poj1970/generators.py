"""Generators of boards of The Game. `size` runs from a handful of stones at 0 to a crowded board at 1.

`winner` is 0 (nobody), 1 (black), 2 (white) or `any`.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from random import Random
from typing import TypeVar

from _gomoku_layout import Layout, count_fives, edge_starts, other, span, starts
from _gomoku_patterns import (
    FOURS,
    GAPS,
    NEIGHBOURS,
    across,
    lay_crossing,
    lay_neighbour,
    lay_phantom_sixths,
    lay_wrapped_five,
    overhanging,
    overline,
)
from gomoku import BLACK, DIRECTIONS, SHIFTS, SIZE, STRIDE, WHITE, WHOLE_BOARD, Case, Point, Run, pack

__all__ = [  # noqa: RUF022 (simplest first)
    "win",
    "random",
    "fours",
    "overlines",
    "gaps",
    "wraps",
    "crossings",
    "decoys",
    "leftovers",
    "game",
    "full",
    "sweep",
]

T = TypeVar("T")

BITS = SIZE * STRIDE
COLOURS = (BLACK, WHITE)
DIRECTION_NAMES = tuple(DIRECTIONS)
MOST_PATTERNS = 24
MOST_MOVES = 200
# Sixes and sevens show the commonest faults, so they get extra weight.
OVERLINES = tuple(map(overline, (6, 6, 6, 6, 6, 7, 7, *range(6, SIZE + 1))))


def win(rng: Random, size: float = 1.0, winner: int | str = "any", direction: str = "any") -> Case:
    """A five among random stones, often on an edge. `direction`: horizontal, vertical, falling or rising."""
    if direction not in ("any", *DIRECTIONS):
        raise ValueError(f"direction must be one of {', '.join(DIRECTIONS)} or any, not {direction!r}")
    layout = _layout(rng, winner, always_won=True, direction=direction)
    return _with_noise(rng, layout, _amount(rng, size))


def random(rng: Random, size: float = 1.0, winner: int | str = "any") -> Case:
    """Random stones of any density and any mix of colours, with one five or none."""
    return _with_noise(rng, _layout(rng, winner), max(_amount(rng, size), 1 / 64))


def fours(rng: Random, size: float = 1.0, winner: int | str = "any") -> Case:
    """Runs of four: open, closed by the other colour, or against an edge."""
    return _near_misses(rng, size, winner, FOURS)


def overlines(rng: Random, size: float = 1.0, winner: int | str = "any", length: int | str = "any") -> Case:
    """Runs that are too long to win. `length` is from 6 to 19."""
    if length == "any":
        return _near_misses(rng, size, winner, OVERLINES)
    if not isinstance(length, int) or not 6 <= length <= SIZE:
        raise ValueError(f"length must be a whole number from 6 to 19, not {length!r}")
    return _near_misses(rng, size, winner, (overline(length),))


def gaps(rng: Random, size: float = 1.0, winner: int | str = "any") -> Case:
    """Fives that are broken by an empty point, or by a stone of the other colour."""
    return _near_misses(rng, size, winner, GAPS)


def wraps(rng: Random, size: float = 1.0, winner: int | str = "any") -> Case:
    """Stones that make a five, or spoil the true one, only for a program that runs off an edge."""
    layout = _layout(rng, winner, on_edge=1.0)
    if layout.five:
        lay_phantom_sixths(layout, layout.five)

    def lay() -> bool:
        direction = _pick(rng, DIRECTION_NAMES)
        start = overhanging(direction, _pick(rng, edge_starts(direction, 5)), _pick(rng, (1, 2, 3, 4)))
        return lay_wrapped_five(layout, Run(_pick(rng, COLOURS), direction, start, 5), _pick(rng, (0, 1, 2)))

    _repeat(lay, _amount(rng, size) * 10)
    return layout.case()


def crossings(rng: Random, size: float = 1.0, winner: int | str = "any") -> Case:
    """A five that shares stones with fours and overlines of its own colour."""
    layout = _layout(rng, winner, always_won=True)
    five = layout.five
    assert five

    def lay() -> bool:
        length = _pick(rng, (4, 4, 6, 6, 6, 7, 9))
        # Shared ends matter most: a scan meets both runs at the same stone.
        stone = _pick(rng, (0, 0, 0, 1, 2, 3, 4, 4))
        own_stone = _pick(rng, (0, 0, length - 1, int(rng.random() * length)))
        return lay_crossing(layout, five, stone, _pick(rng, across(five.direction)), length, own_stone)

    _repeat(lay, _amount(rng, size) * 6)
    return layout.case()


def decoys(rng: Random, size: float = 1.0, winner: int | str = "any") -> Case:
    """A five with near misses in its own line and all round it."""
    layout = _layout(rng, winner, always_won=True, on_edge=0.2)
    five = layout.five
    assert five
    for before in (True, False):
        lay_neighbour(layout, five, _pick(rng, NEIGHBOURS), before)

    def lay() -> bool:
        row, col = five.point(2)
        start = (row - 5 + int(rng.random() * 11), col - 6 + int(rng.random() * 9))
        pattern = _pick(rng, _pick(rng, (FOURS, GAPS, OVERLINES[:10])))
        return layout.lay(pattern, _pick(rng, COLOURS), _pick(rng, DIRECTION_NAMES), start)

    _repeat(lay, _amount(rng, size) * 12)
    return layout.case()


def leftovers(rng: Random, size: float = 1.0) -> list[Case]:
    """Two boards with runs in the same place, so that whatever is kept from the first spoils the second."""
    colour, direction = _pick(rng, COLOURS), _pick(rng, DIRECTION_NAMES)
    line = Run(colour, direction, _place(rng, direction, 6, on_edge=0.3), 6)
    boards = []
    for length in _pick(rng, ((5, 4), (5, 4), (6, 5), (6, 5), (5, 5), (4, 5), (5, 6), (4, 4))):
        start = line.point(int(rng.random() * (7 - length)))
        layout = Layout(Run(colour, direction, start, 5) if length == 5 else None)
        layout.lay("." + "x" * length + ".", colour, direction, start)
        boards.append(_with_noise(rng, layout, _amount(rng, size) / 4))
    return boards


def game(rng: Random, size: float = 1.0) -> Case:
    """A board that alternate play reaches: black moves first, and play stops at the first five."""
    moves = 9 + int(_amount(rng, size) * MOST_MOVES)
    # Nobody defends, so players pass up wins until this move. In some games it never comes.
    first_win = moves * 1.2 * rng.random()
    stones = {BLACK: 0, WHITE: 0}
    free = WHOLE_BOARD
    steps = [sign * shift for shift in SHIFTS.values() for sign in (1, -1)]
    # Each player extends a line from its last stone, and now and then turns or goes elsewhere.
    last = dict.fromkeys(COLOURS, int(rng.random() * BITS))
    heading = {colour: _pick(rng, steps) for colour in COLOURS}
    played = [last[BLACK]]
    colour = BLACK
    while len(played) <= moves:
        point = last[colour] + heading[colour]
        if point < 0 or not free >> point & 1 or rng.random() < 0.35:
            last[colour] = _pick(rng, played) if rng.random() < 0.9 else int(rng.random() * BITS)
            heading[colour] = _pick(rng, steps)
            continue
        last[colour] = point
        made = count_fives(stones[colour] | 1 << point)
        if made > 1 or (made and len(played) < first_win):
            continue
        stones[colour] |= 1 << point
        if made:
            break
        free ^= 1 << point
        played.append(point)
        colour = other(colour)
    return pack(stones)


def full(rng: Random, size: float = 1.0, winner: int | str = "any") -> Case:
    """No empty point: on the whole board at size 1, and in a smaller square below that."""
    side = 5 + round((SIZE - 5) * _checked(size))
    layout = _layout(rng, winner)
    top, left = (int(rng.random() * (SIZE + 1 - side)) for _ in range(2))
    square = sum(((1 << side) - 1) << (row * STRIDE + left) for row in range(top, top + side))
    layout.add_noise(rng, square, rng.getrandbits(BITS))
    return layout.case()


def sweep() -> Iterator[Case]:
    """A five on every line and at every extreme, then each near miss in each direction at each edge."""
    from _gomoku_sweep import sweep_cases  # On demand: every stress run loads this file.

    yield from sweep_cases()


def _layout(
    rng: Random, winner: int | str, always_won: bool = False, direction: str = "any", on_edge: float = 0.4
) -> Layout:
    """An empty board, or one with just the winner's five."""
    allowed = COLOURS if always_won else (0, *COLOURS)
    if winner == "any":
        # Near misses bite hardest where no true five can be found first.
        winner = _pick(rng, COLOURS if always_won else (0, 0, 0, 0, *COLOURS))
    elif winner not in allowed:
        raise ValueError(f"winner must be one of {', '.join(map(str, allowed))} or any, not {winner!r}")
    if not winner:
        return Layout()
    if direction == "any":
        direction = _pick(rng, DIRECTION_NAMES)
    return Layout(Run(int(winner), direction, _place(rng, direction, 5, on_edge), 5))


def _place(rng: Random, direction: str, length: int, on_edge: float) -> Point:
    chance = rng.random()
    if chance >= on_edge:
        return _pick(rng, starts(direction, length))
    return _pick(rng, _corners(direction, length) if chance < on_edge / 3 else edge_starts(direction, length))


@cache
def _corners(direction: str, length: int) -> list[Point]:
    """The starts at which both loops of a scan are at a bound."""
    places = starts(direction, length)
    (top, left), (bottom, right) = places[0], places[-1]
    return [(top, left), (top, right), (bottom, left), (bottom, right)]


def _near_misses(rng: Random, size: float, winner: int | str, patterns: Sequence[str]) -> Case:
    layout = _layout(rng, winner)

    def lay() -> bool:
        pattern, direction = _pick(rng, patterns), _pick(rng, DIRECTION_NAMES)
        start = _place(rng, direction, span(pattern), on_edge=0.4)
        return layout.lay(pattern, _pick(rng, COLOURS), direction, start)

    _repeat(lay, _amount(rng, size) * MOST_PATTERNS)
    return layout.case()


def _repeat(lay: Callable[[], bool], more: float) -> None:
    """Lay one thing for certain, then try for `more`."""
    while not lay():
        pass
    for _ in range(round(more)):
        lay()


def _with_noise(rng: Random, layout: Layout, density: float) -> Case:
    if density:
        black_share = _pick(rng, (0.5, 0.5, 0.5, 0.25, 0.75, 0.0, 1.0))
        # A dense board of one colour is mostly fives, and would lose its stones again.
        layout.add_noise(
            rng, _bits(rng, density * (0.9 if black_share == 0.5 else 0.6)), _bits(rng, black_share)
        )
    return layout.case()


def _bits(rng: Random, share: float) -> int:
    """Random bits of which `share` are set, to the nearest 256th: one draw for each of its binary digits."""
    if share >= 1:
        return WHOLE_BOARD
    digits, result = round(share * 256), 0
    for place in range(8):
        draw = rng.getrandbits(BITS)
        result = result | draw if digits >> place & 1 else result & draw
    return result


def _amount(rng: Random, size: float) -> float:
    return _checked(size) * rng.random()


def _checked(size: float) -> float:
    if not isinstance(size, int | float) or not 0 <= size <= 1:
        raise ValueError(f"size must be a number from 0 to 1, not {size!r}")
    return size


def _pick(rng: Random, options: Sequence[T]) -> T:
    """`rng.choice` at half the cost."""
    return options[int(rng.random() * len(options))]
