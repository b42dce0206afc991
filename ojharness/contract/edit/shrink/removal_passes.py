"""Passes that take things away: cases, positions of a dimension, and nontrivial values."""

from collections.abc import Iterator, Sequence
from itertools import combinations, count, product

from ojharness.contract.analysis.sizes import sizes_of
from ojharness.contract.edit.shrink.dimensions import Dimension, contents, dimensions_of, removals
from ojharness.contract.edit.shrink.state import ShrinkState, push_to_largest
from ojharness.contract.language.tree import Case, Contract

_ALL_PAIRS = 12  # Up to this length every pair of positions is tried, not only neighbours.
_LONG = 64  # Beyond this many positions or cases, edits that cost a call or a rebuild for each are skipped.
_LARGE = 5000  # From this size of input on, removing a whole dimension at once seldom works.
_BISECT_AT_PARTS = 8  # Where blocks have become this fine, a long dimension first has its length bisected.
_BLOCKS_PER_PART = 4  # Work that would take more calls than this for each part waits for a finer sweep.
_MOST_CROSSED = 6  # `remove_across` pairs up the first so many dimensions,
_ALL_CROSSINGS = 25  # and tries every pair of their positions if there are no more than this.


def _blocks(length: int, width: int) -> Iterator[range]:
    """Cut a length into blocks, from the back, so that a removal does not move those still to come.

    A small remainder is left to finer sweeps: it would cost a full-size call for almost no gain.
    """
    return (range(max(stop - width, 0), stop) for stop in range(length, (width - 1) // 2, -width))


def _width(length: int, parts: int) -> int:
    """The width of a block, if a length is cut into so many parts."""
    return max(1, -(-length // parts))


def drop_cases(state: ShrinkState) -> None:
    """Remove blocks of cases: halves, then quarters, down to single ones."""
    width = len(state.cases)
    while width > 1:
        width = _width(min(width, len(state.cases)), 2)
        for block in _blocks(len(state.cases), width):
            if rest := state.cases[: block.start] + state.cases[block.stop :]:
                state.attempt(rest)


def drop_case_pairs(state: ShrinkState) -> None:
    """Remove two cases at once."""
    for pair in _pairs(len(state.cases)):
        rest = [case for index, case in enumerate(state.cases) if index not in pair]
        if rest and state.attempt(rest):
            return


def remove_in_blocks(state: ShrinkState) -> None:
    """Remove blocks of positions and reset blocks of values, in ever finer sweeps.

    Coarse blocks of every size and every name come before fine blocks of any. Otherwise one list that cannot
    shrink yet would be tried element by element while the rest is still large.
    """
    parts = 1 if state.order.size < _LARGE else 2
    while True:
        before = state.order
        coarse = _drop_blocks(state, parts)
        if _fell_by_a_quarter(before.size, state.order.size) and state.order < before:
            continue  # Blocks of this width still pay.
        coarse |= _clear_blocks(state, parts)
        if _fell_by_a_quarter(before.nontrivial, state.order.nontrivial) and state.order < before:
            continue
        if not coarse:
            return
        parts *= 2


def _fell_by_a_quarter(before: int, after: int) -> bool:
    return after * 4 <= before * 3


def _drop(state: ShrinkState, ordinal: int, positions: Sequence[int]) -> bool:
    """Attempt to remove positions from `state.dimensions[ordinal]`. Returns whether that succeeded."""
    state.check_deadline()
    if not positions or ordinal >= len(state.dimensions):
        return False
    dimension = state.dimensions[ordinal]
    if len(positions) > dimension.spare or positions[-1] >= dimension.length:
        return False
    is_in_header = dimension.key in state.contract.shared and not dimension.nested
    if is_in_header and 1 < len(state.cases) <= _LONG:
        # Each case gets its indices renumbered, and loses the same positions.
        each = [
            removals(state.contract, one, dimension._replace(holder=one), positions) for one in state.cases
        ]
        if any(map(state.attempt, zip(*each, strict=False))):
            return True
    candidates = removals(state.contract, state.cases[dimension.case], dimension, positions)
    return any(state.attempt_case(dimension.case, case) for case in candidates)


def _drop_blocks(state: ShrinkState, parts: int) -> bool:
    """Cut each dimension into `parts` blocks, and try to remove each. Returns whether finer ones exist."""
    coarse = False
    crowded = sum(dimension.nested for dimension in state.dimensions) > _BLOCKS_PER_PART * parts
    for ordinal in count():
        if ordinal >= len(state.dimensions):  # Each success may change how many there are.
            break
        dimension = state.dimensions[ordinal]
        if dimension.spare <= 0:
            continue
        if dimension.nested and crowded:  # Most of these rows are about to go.
            coarse = True
            continue
        if parts == _BISECT_AT_PARTS and dimension.length > _LONG:
            _cut_tail(state, ordinal)
            dimension = state.dimensions[ordinal]
        length = dimension.length
        width = max(1, min(_width(length, parts), dimension.spare))
        coarse |= width > 1
        if width < _width(length, parts) and length > parts * width * _BLOCKS_PER_PART:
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

    def attempt(cut: int) -> bool:
        return _drop(state, ordinal, range(length - cut, state.dimensions[ordinal].length))

    push_to_largest(attempt, spare, thorough=False)


def _nontrivial_by_name(state: ShrinkState) -> list[list[int]]:
    """For each name that is no size, the positions of its nontrivial cells."""
    sizes = sizes_of(state.contract).names
    nontrivial: dict[str, list[int]] = {}
    for position, cell in enumerate(state.cells):
        if cell.steps != cell.simplest and cell.name not in sizes:
            nontrivial.setdefault(cell.name, []).append(position)
    return list(nontrivial.values())


def _clear(state: ShrinkState, positions: Sequence[int]) -> bool:
    """Attempt to reset these cells to their simplest values."""
    cells = state.cells
    return positions[-1] < len(cells) and state.attempt_steps({at: cells[at].simplest for at in positions})


def _clear_blocks(state: ShrinkState, parts: int) -> bool:
    """Like `_drop_blocks`, but the blocks are of each name's nontrivial cells, which are reset."""
    coarse = False
    for nontrivial in _nontrivial_by_name(state):
        width = _width(len(nontrivial), parts)
        coarse |= width > 1
        for block in _blocks(len(nontrivial), width):
            _clear(state, nontrivial[block.start : block.stop])
    return coarse


def _pairs(length: int) -> Iterator[Sequence[int]]:
    if length <= _ALL_PAIRS:
        return combinations(range(length), 2)
    return ((start, start + 1) for start in range(length - 1))


def remove_pairs(state: ShrinkState) -> None:
    """Remove or reset what can only go together: matching brackets, or a stone at each end of a row."""
    for ordinal, dimension in enumerate(state.dimensions):
        if dimension.spare <= 1:
            continue
        lists, refused = contents(dimension), None
        groups = list(_pairs(dimension.length))
        if dimension.length <= _LONG:
            groups += [range(at, at + 3) for at in range(dimension.length - 2)]  # Three neighbours.
        for positions in groups:
            content = lists and [[values[at] for at in positions] for values in lists]
            if dimension.length > _ALL_PAIRS and content and content == refused:
                continue
            if _drop(state, ordinal, positions):
                return
            refused = content
    for nontrivial in _nontrivial_by_name(state):
        if any(_clear(state, [nontrivial[at] for at in pair]) for pair in _pairs(len(nontrivial))):
            return


def remove_across(state: ShrinkState) -> None:
    """Remove a position from each of two sizes, for a fault that needs a square grid or equal lengths."""
    outer = [dimension for dimension in state.dimensions if dimension.spare > 0 and not dimension.nested]
    for first, second in combinations(outer[:_MOST_CROSSED], 2):
        if first.length * second.length <= _ALL_CROSSINGS and first.case == second.case:
            crossings = list(product(range(first.length), range(second.length)))
        else:
            crossings = [(first.length - 1, second.length - 1), (0, 0)]
        for in_first, in_second in crossings:
            state.check_deadline()
            cases = _without_position(state.contract, state.cases, first, in_first)
            if cases:
                cases = _without_position(state.contract, cases, second, in_second)
            if cases and state.attempt(cases):
                return


def _without_position(
    contract: Contract, cases: list[Case], wanted: Dimension, position: int
) -> list[Case] | None:
    """The cases without one position of the case-level dimension that has the place of `wanted`."""
    index = wanted.case
    for dimension in dimensions_of(contract, [cases[index]]):
        if dimension.key == wanted.key and not dimension.nested and position < dimension.length:
            for case in removals(contract, cases[index], dimension, (position,)):
                return [*cases[:index], case, *cases[index + 1 :]]
    return None
