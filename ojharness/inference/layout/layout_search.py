"""The cheapest layouts that parse some examples, by a best-first search through all of them at once."""

from __future__ import annotations

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, count

from ojharness.inference.layout.moves import closings_of, lists_for, moves_from
from ojharness.inference.layout.partial_layouts import Move, Partial, PendingList, Progress, SharedLine
from ojharness.inference.layout.shapes import (
    Layout,
    ListShape,
    Rest,
    Shape,
    lists_in,
)
from ojharness.inference.layout.walk import Misfit, Walker

_UNREAD = 6.0  # What the whole of the examples is expected to cost, so that progress is tried first.
_UNREAD_LATER = 3.0  # The first layout to read everything is often a catch-all, and a better one is slower.
_OPEN_BLOCK = 1.0  # Most blocks fail at their second row, so what is inside one waits behind plain lists.
_SLACK = 2.5  # Layouts that cost so much more than the cheapest are still weighed against it.
_DOUBT = 2  # How much harder to look while all that has been found is a catch-all.
_MOST_LAYOUTS = 40
_WAYS_TO_A_PLACE = 4  # Layouts that have read the same lines are much alike in what can follow.
_MOST_WORK, _WORK_FOR_RIVALS, _WORK_OF_MOVES = 12_000, 1200, 8  # In shapes tried.
_LINES_PER_WORK = 1000
# Counts are sought among the pairs of the names so far. Few searches that try more come to a layout.
_MOST_PAIRS, _MOST_NAMES = 15_000, 8


def cheapest_layouts(
    examples: Sequence[list[bytes]], *, is_hasty: bool = False
) -> list[tuple[float, Layout]]:
    """Find layouts that read all the examples, with their costs.

    The list is empty if none was found within a fixed amount of work.
    """
    start = Partial((), tuple(Progress(lines, 0, {}) for lines in examples))
    order = count()
    frontier: list[tuple[float, int, Move]] = [(0.0, next(order), (0.0, start, None))]
    visits: Counter[object] = Counter()
    found: list[tuple[float, Layout]] = []
    work, most_work, unread = 0, _MOST_WORK, _UNREAD
    cost_limit = math.inf  # What costs more is of no interest.
    work_of_a_list = sum(map(len, examples)) // _LINES_PER_WORK
    pairs, most_pairs = 0, _MOST_PAIRS if is_hasty else math.inf
    while frontier and work < most_work and pairs < most_pairs and len(found) < _MOST_LAYOUTS:
        priority, _, (cost, before, addition) = heapq.heappop(frontier)
        if priority > cost_limit:
            break
        moves: Iterable[Move] = ()
        work += 1
        if isinstance(addition, ListShape | PendingList):
            work += work_of_a_list
        if isinstance(addition, PendingList):
            work += _WORK_OF_MOVES
            pairs += min(len(before.examples[0].numbers) + 1, _MOST_NAMES) ** 2
            moves = lists_for(before, addition)
        elif (partial := _extended(before, addition) if addition else before) is None:
            continue
        elif partial.outside is None and not any(example.left for example in partial.examples):
            found.append((cost, partial.items))
            doubt = _DOUBT if _takes_any_lines(partial.items) else 1
            cost_limit = min(cost_limit, cost + _SLACK * doubt)
            most_work = min(most_work, work + _WORK_FOR_RIVALS * doubt**2)
            if unread != _UNREAD_LATER:
                unread = _UNREAD_LATER
                frontier = sorted((_priority(move, unread), at, move) for _, at, move in frontier)
        else:
            position = partial.position
            visits[position] += 1
            # Only the later rows of a block tell apart the ways to read its first, so each gets its turn.
            moves = closings_of(partial)
            if visits[position] <= _WAYS_TO_A_PLACE:
                work += _WORK_OF_MOVES
                moves = chain(moves, moves_from(partial))
        for more, following, next_addition in moves:
            move = cost + more, following, next_addition
            heapq.heappush(frontier, (_priority(move, unread), next(order), move))
    return found


def _takes_any_lines(layout: Layout) -> bool:
    """Whether the layout is a catch-all: it has a list whose rows may hold anything."""
    rows = [node.row for node in lists_in(layout) if isinstance(node, ListShape) and node.row]
    return any(row.run and row.run.extent in (Rest.TEXT, Rest.VALUES) for row in rows)


def _priority(move: Move, unread: float) -> float:
    """The cost so far, plus an estimate for the lines that are left. The least is tried first."""
    cost, partial, addition = move
    return cost + unread * _share_unread(partial, addition) + _OPEN_BLOCK * partial.doubtful_blocks


def _share_unread(partial: Partial, addition: Shape | PendingList | SharedLine | None) -> float:
    """Roughly what share of all lines is unread after a move.

    The other rows of a block are taken to be like its first.
    """
    if isinstance(addition, ListShape):
        return 0.0  # Its `PendingList` has waited for its turn already.
    lines = sum(len(example.lines) for example in partial.examples) or 1
    ahead = 0  # The lines that the addition reads.
    if isinstance(addition, PendingList):
        ahead = sum(addition.lengths)
    elif addition:
        ahead = len(partial.examples)
    unread = sum(example.left for example in partial.examples) - ahead
    if partial.outside:
        unread -= (sum(example.left for example in partial.outside.examples) - unread) * (partial.rows - 1)
    return max(unread, 0) / lines


def _extended(partial: Partial, addition: Shape | SharedLine) -> Partial | None:
    """Append a line or a list, and read it in each example. None if one does not fit."""
    shapes = addition.shapes if isinstance(addition, SharedLine) else (addition,)
    examples = []
    for lines, at, numbers in partial.examples:
        walker, known = Walker(lines, at), dict(numbers)
        try:
            walker.read(shapes, known, {})
        except Misfit:
            return None
        examples.append(Progress(lines, walker.at, known))
    return partial._replace(items=partial.items + shapes, examples=tuple(examples))
