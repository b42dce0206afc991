"""Passes that take things away: cases, positions of a size, and marks."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from ojharness.contract.analysis.sizes import sizes_of
from ojharness.contract.edit.shrink.dimensions import Dimension, contents, dimensions_of, removals
from ojharness.contract.edit.shrink.state import ShrinkState, push
from ojharness.contract.language.tree import Case, Contract

_ALL_PAIRS = 12  # Up to this length every pair of positions is tried, not only neighbours.
_LONG = 64
_LARGE = 5000


def _blocks(length: int, width: int) -> Iterator[range]:
    """From the back, so that a removal does not move the blocks still to come.

    A small remainder is left to finer sweeps: it would cost a full-size call for almost no gain.
    """
    return (range(max(stop - width, 0), stop) for stop in range(length, (width - 1) // 2, -width))


def _width(length: int, parts: int) -> int:
    return max(1, -(-length // parts))


def drop_cases(state: ShrinkState) -> None:
    width = len(state.cases)
    while width > 1:
        width = _width(min(width, len(state.cases)), 2)
        for block in _blocks(len(state.cases), width):
            if rest := state.cases[: block.start] + state.cases[block.stop :]:
                state.attempt(rest)


def drop_case_pairs(state: ShrinkState) -> None:
    for pair in _pairs(len(state.cases)):
        rest = [case for index, case in enumerate(state.cases) if index not in pair]
        if rest and state.attempt(rest):
            return


def remove_in_blocks(state: ShrinkState) -> None:
    """Coarse blocks of every size and every name come before fine blocks of any.

    Otherwise one list that cannot shrink yet would be tried element by element while the rest is still large.
    """
    parts = 1 if state.order.size < _LARGE else 2  # Taking everything at once seldom works.
    while True:
        before = state.order
        coarse = _drop_blocks(state, parts)
        if state.order.size * 4 <= before.size * 3 and state.order < before:
            continue
        coarse |= _clear_blocks(state, parts)
        if state.order.marks * 4 <= before.marks * 3 and state.order < before:
            continue
        if not coarse:
            return
        parts *= 2


def _drop(state: ShrinkState, ordinal: int, positions: Sequence[int]) -> bool:
    state.watch_clock()
    if not positions or ordinal >= len(state.dimensions):
        return False
    dimension = state.dimensions[ordinal]
    if len(positions) > dimension.spare or positions[-1] >= dimension.length:
        return False
    if dimension.key in state.contract.shared and not dimension.nested and 1 < len(state.cases) <= _LONG:
        # A size in the header: each case gets its indices renumbered, and loses the same positions.
        each = [
            removals(state.contract, one, dimension._replace(holder=one), positions) for one in state.cases
        ]
        if any(map(state.attempt, zip(*each, strict=False))):
            return True
    candidates = removals(state.contract, state.cases[dimension.case], dimension, positions)
    return any(state.attempt_case(dimension.case, case) for case in candidates)


def _drop_blocks(state: ShrinkState, parts: int) -> bool:
    """One sweep over each dimension. The result says whether a finer sweep would differ."""
    coarse, ordinal = False, -1
    crowded = sum(dimension.nested for dimension in state.dimensions) > 4 * parts
    while (ordinal := ordinal + 1) < len(state.dimensions):
        dimension = state.dimensions[ordinal]
        if dimension.spare <= 0:
            continue
        if dimension.nested and crowded:  # Most of these rows are about to go.
            coarse = True
            continue
        if parts == 8 and dimension.length > _LONG:
            _cut_tail(state, ordinal)
            dimension = state.dimensions[ordinal]
        length = dimension.length
        width = max(1, min(_width(length, parts), dimension.spare))
        coarse |= width > 1
        if width < _width(length, parts) and length > parts * width * 4:
            coarse = True  # It is nearly at its lower bound, so its blocks are many; they can wait.
            continue
        lists, refused = contents(dimension), None
        for block in _blocks(length, width):
            # Taking out either of two equal neighbours gives the same file.
            content = lists and [values[block.start : block.stop] for values in lists]
            if not content or content != refused:
                refused = None if _drop(state, ordinal, block) else content
    return coarse


def _cut_tail(state: ShrinkState, ordinal: int) -> None:
    """Bisect the length, for a fault that needs a certain size and nothing else."""
    length, spare = state.dimensions[ordinal].length, state.dimensions[ordinal].spare
    push(
        lambda cut: _drop(state, ordinal, range(length - cut, state.dimensions[ordinal].length)),
        spare,
        False,
    )


def _marks_by_name(state: ShrinkState) -> list[list[int]]:
    sizes = sizes_of(state.contract).names
    marks: dict[str, list[int]] = {}
    for position, cell in enumerate(state.cells):
        if cell.steps != cell.simplest and cell.name not in sizes:
            marks.setdefault(cell.name, []).append(position)
    return list(marks.values())


def _clear(state: ShrinkState, positions: Sequence[int]) -> bool:
    cells = state.cells
    return positions[-1] < len(cells) and state.attempt_steps({at: cells[at].simplest for at in positions})


def _clear_blocks(state: ShrinkState, parts: int) -> bool:
    coarse = False
    for marks in _marks_by_name(state):
        width = _width(len(marks), parts)
        coarse |= width > 1
        for block in _blocks(len(marks), width):
            _clear(state, marks[block.start : block.stop])
    return coarse


def _pairs(length: int) -> Iterator[Sequence[int]]:
    if length <= _ALL_PAIRS:
        return combinations(range(length), 2)
    return ((start, start + 1) for start in range(length - 1))


def remove_pairs(state: ShrinkState) -> None:
    """What can only go together: matching brackets, or a stone at each end of a row."""
    for ordinal, dimension in enumerate(state.dimensions):
        lists, refused = contents(dimension), None
        runs = [range(at, at + 3) for at in range(dimension.length - 2)] if dimension.length <= _LONG else []
        for positions in [*_pairs(dimension.length), *runs] if dimension.spare > 1 else []:
            content = lists and [[values[at] for at in positions] for values in lists]
            if dimension.length > _ALL_PAIRS and content and content == refused:
                continue
            if _drop(state, ordinal, positions):
                return
            refused = content
    for marks in _marks_by_name(state):
        if any(_clear(state, [marks[at] for at in pair]) for pair in _pairs(len(marks))):
            return


def remove_across(state: ShrinkState) -> None:
    """One position from each of two sizes, for a fault that needs a square grid or strings of one length."""
    outer = [dimension for dimension in state.dimensions if dimension.spare > 0 and not dimension.nested]
    for first, second in combinations(outer[:6], 2):
        ends = [(first.length - 1, second.length - 1), (0, 0)]
        every = first.length * second.length <= 25 and first.case == second.case
        for a, b in product(range(first.length), range(second.length)) if every else ends:
            state.watch_clock()
            cases = _less(state.contract, state.cases, first, a)
            if (cases := cases and _less(state.contract, cases, second, b)) and state.attempt(cases):
                return


def _less(contract: Contract, cases: list[Case], wanted: Dimension, position: int) -> list[Case] | None:
    """The cases without one position of the case-level dimension that has the place of `wanted`."""
    index = wanted.case
    for dimension in dimensions_of(contract, [cases[index]]):
        if dimension.key == wanted.key and not dimension.nested and position < dimension.length:
            for case in removals(contract, cases[index], dimension, (position,)):
                return [*cases[:index], case, *cases[index + 1 :]]
    return None
