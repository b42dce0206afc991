"""Boards that go through the range of each rule, where chance would need thousands.

A board has only one five, so each is chosen to show much at once. Near misses are packed many to a board.
"""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from itertools import product
from random import Random

from _gomoku_layout import Layout, edge_starts, other, span, starts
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
from gomoku import BLACK, COLOURS, DIRECTIONS, SIZE, Case, Point, Run

# Tries to lay one thing on a board, and says whether it did.
Task = Callable[[Layout], bool]


def sweep_cases() -> Iterator[Case]:
    rng = Random(1970)
    won = [layout for direction in DIRECTIONS for layout in _boards_with_a_five(rng, direction)]
    drawn = list(_boards_of_near_misses(rng))
    rng.shuffle(won)
    # Spread the boards without a winner evenly, so that each follows and precedes a win.
    for index, layout in enumerate(drawn):
        won.insert(index * (len(won) - index) // len(drawn) + index, layout)
    for layout in won:
        yield layout.case()


def _boards_with_a_five(rng: Random, direction: str) -> Iterator[Layout]:
    tasks = _company(direction)
    rng.shuffle(tasks)
    for five in _telling_fives(rng, direction):
        layout = Layout(five)
        lay_phantom_sixths(layout, five)
        _lay_some(layout, tasks, most=4)
        yield layout
    while tasks:
        layout = Layout(Run(rng.choice(list(COLOURS)), direction, rng.choice(starts(direction, 5)), 5))
        if _lay_some(layout, tasks, most=4):
            yield layout


def _telling_fives(rng: Random, direction: str) -> Iterator[Run]:
    """Fives on every line, from every row and column, and in both colours at every extreme."""
    places = starts(direction, 5)
    down, right = DIRECTIONS[direction]
    (top, left), (bottom, far_right) = places[0], places[-1]

    def features(five: Run) -> set[Hashable]:
        row, col = five.start
        sides = (row == top, row == bottom, col == left, col == far_right)
        line = row * right - col * down
        return {("line", line), ("row", row), ("col", col), ("sides", sides, five.colour)}

    fives = [Run(colour, direction, start, 5) for colour in COLOURS for start in places]
    rng.shuffle(fives)
    candidates = {five: features(five) for five in fives}
    unseen = set[Hashable]().union(*candidates.values())
    while unseen:
        best = max(candidates, key=lambda five: len(candidates[five] & unseen))
        unseen -= candidates[best]
        yield best


def _company(direction: str) -> list[Task]:
    """Each neighbour at each end of a five, runs that cross it at each of its stones, and distant ones."""

    def with_five(lay: Callable[..., bool], *details: object) -> Task:
        return lambda layout: lay(layout, layout.five, *details)

    tasks = [with_five(lay_neighbour, text, before) for text in NEIGHBOURS for before in (True, False)]
    for crossing in across(direction):
        tasks += [with_five(lay_crossing, stone, crossing, 6, stone + 1) for stone in range(4)]
        # Runs that share an end with the five meet a scan at the same stone as the five does.
        for stone, length, at_its_start in product((0, 4), (4, 6), (True, False)):
            tasks.append(with_five(lay_crossing, stone, crossing, length, 0 if at_its_start else length - 1))
    tasks += [
        with_five(_lay_distant_six, *details) for details in product(DIRECTIONS, (True, False), (True, False))
    ]
    return tasks


def _lay_distant_six(layout: Layout, five: Run, direction: str, same_colour: bool, earlier: bool) -> bool:
    """Lay an overline that a scan, by rows or by columns, meets before the five or after it."""
    sign = -1 if earlier else 1
    row, col = five.start
    places = [(r, c) for r, c in starts(direction, 6) if sign * (r - row) > 1 and sign * (c - col) > 1]
    colour = five.colour if same_colour else other(five.colour)
    return _lay_anywhere(overline(6), colour, direction, places, layout)


def _boards_of_near_misses(rng: Random) -> Iterator[Layout]:
    tasks = [task for direction in DIRECTIONS for task in _near_misses(rng, direction)]
    while tasks:
        layout = Layout()
        _lay_some(layout, tasks, most=len(tasks))
        yield layout


def _near_misses(rng: Random, direction: str) -> Iterator[Task]:
    """Every pattern against each edge and clear of them all, longest first; then the fives that wrap."""
    patterns = [*map(overline, range(SIZE, 5, -1)), *FOURS, *GAPS]
    for pattern in patterns:
        by_edges: dict[tuple[bool, ...], list[Point]] = {}
        for start in starts(direction, span(pattern)):
            by_edges.setdefault(_edges_met(direction, start, span(pattern)), []).append(start)
        # The commonest faults get both colours and every corner; the other patterns take turns.
        thorough = pattern in (overline(6), overline(7), FOURS[0])
        for edges, places in by_edges.items():
            if thorough or pattern.count("x") > 5 or sum(edges) <= 1:
                for colour in COLOURS if thorough else [rng.choice(list(COLOURS))]:
                    yield partial(_lay_anywhere, pattern, colour, direction, rng.sample(places, len(places)))
    for way, inside in product(range(3), range(1, 5)):
        by_edges = {}
        for start in edge_starts(direction, 5):
            run = Run(rng.choice(list(COLOURS)), direction, overhanging(direction, start, inside), 5)
            if lay_wrapped_five(Layout(), run, way):
                by_edges.setdefault(_edges_met(direction, start, 5), []).append(run.start)
        for edges, places in by_edges.items():
            if sum(edges) == 1:
                yield partial(_wrap_anywhere, way, rng.choice(list(COLOURS)), direction, places)


def _edges_met(direction: str, start: Point, length: int) -> tuple[bool, ...]:
    """Which of the top, bottom, left and right edges a run would cross if it were one longer."""
    run = Run(BLACK, direction, start, length)
    rows, cols = zip(run.point(-1), run.point(length), strict=True)
    return min(rows) < 1, max(rows) > SIZE, min(cols) < 1, max(cols) > SIZE


def _lay_anywhere(pattern: str, colour: int, direction: str, places: list[Point], layout: Layout) -> bool:
    return any(layout.lay(pattern, colour, direction, start) for start in places)


def _wrap_anywhere(way: int, colour: int, direction: str, places: list[Point], layout: Layout) -> bool:
    return any(lay_wrapped_five(layout, Run(colour, direction, start, 5), way) for start in places)


def _lay_some(layout: Layout, tasks: list[Task], most: int) -> int:
    """Do up to `most` of the tasks that fit, and strike them off."""
    done = 0
    for task in tasks.copy():
        if done < most and task(layout):
            tasks.remove(task)
            done += 1
    return done
