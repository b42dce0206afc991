"""The near misses of The Game, and ways to lay them beside a five or round an edge."""

from _gomoku_layout import Layout, wrapped
from gomoku import BLACK, DIRECTIONS, Point, Run, on_board

FOURS = (".xxxx.", "oxxxx.", ".xxxxo", "oxxxxo")
# Five stones or five points, but never five in a row.
GAPS = (
    *(f".{'x' * left}{hole}{'x' * (4 - left)}." for hole in ".o" for left in (1, 2, 3)),
    *(f".{'x' * left}{hole}{'x' * (5 - left)}." for hole in ".o" for left in (1, 2, 3, 4)),
    ".xxxx.xxxx.",
    ".xxxooxx.",
    ".xxxxoooo.",
    ".x.x.x.x.x.",
)
# What may follow a five in its own line, read outward from either end.
NEIGHBOURS = (".", "o", ".x", "ox", ".xxxx_", "oooo.", ".xxxxxx_", "oxxxxxx_", "oooooo")


def overline(length: int) -> str:
    return "." + "x" * length + "."


def lay_neighbour(layout: Layout, five: Run, neighbour: str, before: bool) -> bool:
    """Continue the line of the five at one of its ends."""
    pattern = neighbour[::-1] + "xxxxx" if before else "xxxxx" + neighbour
    start = five.point(-len(neighbour.rstrip("._")) if before else 0)
    return layout.lay(pattern, five.colour, five.direction, start)


def lay_crossing(layout: Layout, five: Run, stone: int, direction: str, length: int, own_stone: int) -> bool:
    """Lay a run whose stone number `own_stone` is the five's stone number `stone`."""
    start = Run(five.colour, direction, five.point(stone), length).point(-own_stone)
    return layout.lay("_" + "x" * length + "_", five.colour, direction, start)


def lay_phantom_sixths(layout: Layout, five: Run) -> None:
    """Put a stone wherever a program that runs off the edge would look for a sixth."""
    for end in (five.point(-1), five.point(5)):
        if not on_board(end):
            for point in filter(on_board, wrapped(end)):
                layout.put(five.colour, [point])


def lay_wrapped_five(layout: Layout, run: Run, way: int) -> bool:
    """Lay a run of five that leaves the board, and comes back in one of the ways of `wrapped`."""
    before, *points, after = (wrapped(run.point(index))[way] for index in range(-1, 6))
    return all(map(on_board, points)) and layout.put(run.colour, points, not_at=(before, after))


def overhanging(direction: str, start: Point, inside: int) -> Point:
    """Slide a five that ends on an edge until only `inside` points are on the board; give its start."""
    run = Run(BLACK, direction, start, 5)
    return run.point(5 - inside if not on_board(run.point(5)) else inside - 5)


def across(direction: str) -> list[str]:
    return [name for name in DIRECTIONS if name != direction]
