"""Passes that keep the shape of a case and make its values simpler."""

from collections.abc import Callable, Hashable, Iterable
from itertools import combinations, count, pairwise

from ojharness.contract.analysis.places import lists_in
from ojharness.contract.analysis.sizes import sizes_of
from ojharness.contract.edit.shrink.order import Cell, order_of
from ojharness.contract.edit.shrink.state import ShrinkState, push_to_largest
from ojharness.contract.language.domains.choices import Choices
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.tree import Case, Contract, Frame, Repeat

_ALL_PAIRS = 12  # Up to this many values every pair is tried, not only neighbours.
_FEW_CELLS = 40  # Up to this many cells, neighbours of any names are exchanged.

CellGroup = dict[int, Cell]  # By their positions in `ShrinkState.cells`.


def _groups(
    state: ShrinkState, key: Callable[[Cell], Hashable], nontrivial_only: bool = True
) -> list[CellGroup]:
    """Group the cells by a key. Sizes are left out: changing one moves every cell after it."""
    sizes = sizes_of(state.contract).names
    groups: dict[Hashable, CellGroup] = {}
    for position, cell in enumerate(state.cells):
        if cell.name not in sizes and (cell.distance or not nontrivial_only):
            groups.setdefault(key(cell), {})[position] = cell
    return list(groups.values())


def _is_current(state: ShrinkState, group: CellGroup) -> bool:
    """Whether these cells are still as they were, which a success since may have changed."""
    cells = state.cells
    return all(
        at < len(cells) and (cells[at].name, cells[at].steps) == (cell.name, cell.steps)
        for at, cell in group.items()
    )


def _lower(state: ShrinkState, group: CellGroup, thorough: bool = True) -> None:
    """Move cells toward their simplest values, all by the same amount."""
    if _is_current(state, group):
        most = min(cell.distance for cell in group.values())

        def attempt(amount: int) -> bool:
            return state.attempt_steps({at: cell.closer(amount) for at, cell in group.items()})

        push_to_largest(attempt, most, thorough)


def replace_lists(state: ShrinkState) -> None:
    """Replace each list by a simpler one that its rules propose."""
    if not any(node.rules for node in Inventory(state.contract.body).lists):
        return
    for index in range(len(state.cases)):
        for node in lists_in(state.contract.items_of(index), state.cases[index]):
            for rule in node.rules:
                case = state.cases[index]
                for simpler in rule.simpler(case[node.name]):
                    if state.attempt_case(index, case | {node.name: simpler}):
                        break


def lower_equal_values(state: ShrinkState) -> None:
    """Lower equal values together, since they often have to stay equal."""
    keys: list[Callable[[Cell], Hashable]] = [
        # All integers go together, whatever their ranges.
        lambda cell: (cell.steps, "integer" if isinstance(cell.domain, Integers) else cell.domain),
        lambda cell: (cell.steps, cell.name),
    ]
    for key in keys:
        for group in _groups(state, key):
            if len(group) > 1:
                _lower(state, group)


def lower_each_value(state: ShrinkState) -> None:
    """Move each cell in turn toward its simplest value. A negative one first tries its opposite."""
    for position in count():
        if position >= len(state.cells):  # Each success may change how many there are.
            break
        cell = state.cells[position]
        if cell.steps < cell.simplest and state.attempt_steps({position: -cell.steps}):
            cell = state.cells[position]
        if cell.distance:
            _lower(state, {position: cell})
        if isinstance(cell.domain, Choices) and len(cell.domain.options) <= _ALL_PAIRS:
            # A later choice is simpler too if it has fewer values after it; the order refuses the others.
            for later in range(cell.steps + 1, len(cell.domain.options)):
                if state.attempt_steps({position: later}):
                    break


def lower_together(state: ShrinkState) -> None:
    """Lower all values of a name by the same amount, which keeps their differences."""
    for group in _groups(state, lambda cell: (cell.case, cell.name)):
        if len(group) > 1:
            _lower(state, group, thorough=False)
            if any(cell.steps < 0 for cell in group.values()) and _is_current(state, group):
                state.attempt_steps({at: -cell.steps for at, cell in group.items()})


def slide_grids(state: ShrinkState) -> None:
    """Move all the nontrivial cells of a grid up, then to the left."""
    for vertical in (True, False):
        for group in _groups(state, lambda cell: (cell.case, cell.name), nontrivial_only=False):
            _slide(state, group, vertical)


def _slide(state: ShrinkState, group: CellGroup, vertical: bool) -> None:
    positions, cells = list(group), list(group.values())
    columns = [cell.key if cell.char is None else cell.char for cell in cells]
    nontrivial = [index for index, cell in enumerate(cells) if cell.distance]
    if (
        not nontrivial
        or not all(isinstance(column, int) for column in columns)
        or not _is_current(state, group)
    ):
        return
    width = max(map(int, columns)) + 1
    if vertical:
        stride, most = width, nontrivial[0] // width
    else:
        stride, most = 1, min(int(columns[at]) for at in nontrivial)
    cleared = {positions[at]: cells[at].simplest for at in nontrivial}
    filled = dict(cleared)

    def attempt(amount: int) -> bool:
        moved = {positions[at - amount * stride]: cells[at].steps for at in nontrivial}
        filled.update(dict.fromkeys(moved, cells[0].simplest))  # An earlier success may have filled these.
        return state.attempt_steps(filled | moved)

    push_to_largest(attempt, most, thorough=False)


def sort_values(state: ShrinkState) -> None:
    """Sort the values of each name, the simplest first."""
    for group in _groups(state, lambda cell: (cell.case, cell.name), nontrivial_only=False):
        if _is_current(state, group):
            ordered = sorted(group.values(), key=lambda cell: cell.distance)
            state.attempt_steps({at: cell.steps for at, cell in zip(group, ordered, strict=True)})


def sort_rows(state: ShrinkState) -> None:
    """Put the lower end of each edge first, then the rows of each list in order."""
    for edit in (_oriented, _in_order):
        for index in range(len(state.cases)):
            case = state.cases[index]
            for node in lists_in(state.contract.items_of(index), case):
                if isinstance(node, Repeat) and not node.single:
                    case = state.cases[index]
                    state.attempt_case(index, case | {node.name: edit(node, case.get(node.name, []))})


def _oriented(repeat: Repeat, rows: list[Case]) -> list[Case]:
    for rule in repeat.rules:
        if rule.interchangeable:
            u, v = rule.interchangeable
            return [row | {u: min(row[u], row[v]), v: max(row[u], row[v])} for row in rows]
    return rows


def _in_order(repeat: Repeat, rows: list[Case]) -> list[Case]:
    row_layout = Contract(Frame(), repeat.body)
    if Inventory(repeat.body).branches:
        return rows  # Their layout may depend on names outside them.
    return sorted(rows, key=lambda row: order_of(row_layout, [row]).distances)


def exchange_labels(state: ShrinkState) -> None:
    """Swap two values everywhere, which renames the nodes of a graph or the letters of a string."""
    for group in _groups(state, lambda cell: (cell.case, cell.domain), nontrivial_only=False):
        values = sorted({cell.steps for cell in group.values()})
        if len(values) > _ALL_PAIRS:
            continue
        for a, b in combinations(values, 2):
            changes = {at: a + b - cell.steps for at, cell in group.items() if cell.steps in (a, b)}
            if state.attempt_steps(changes):
                return


def edit_pairs(state: ShrinkState) -> None:
    """Lower two values together, move value from one to the other, or exchange them."""
    nontrivial = [at for group in _groups(state, lambda cell: None) for at in group]
    pairs: Iterable[tuple[int, int]] = combinations(nontrivial, 2)
    if len(nontrivial) > _ALL_PAIRS:
        pairs = [pair for group in _groups(state, lambda cell: cell.name) for pair in pairwise(group)]
    size = state.order.size
    for first, second in pairs:
        for edit in (_lower_pair, _move_value, _exchange):
            if state.order.size != size:
                return
            edit(state, first, second)


def exchange_neighbours(state: ShrinkState) -> None:
    """In a small input, swap neighbouring cells where that brings the simpler one forward."""
    if len(state.cells) > _FEW_CELLS:
        return
    for position in range(len(state.cells) - 1):
        if position + 1 < len(state.cells):
            _exchange(state, position, position + 1)


def _lower_pair(state: ShrinkState, first: int, second: int) -> None:
    _lower(state, {at: state.cells[at] for at in (first, second)}, thorough=False)


def _move_value(state: ShrinkState, first: int, second: int) -> None:
    """Move an amount from one cell to another. That keeps their sum, and may let the first one go."""
    a, b = state.cells[first], state.cells[second]
    if a.domain == b.domain and not isinstance(a.domain, Choices) and a.char is None:
        low, high = b.domain.widest_steps
        room = high - b.steps if a.steps > a.simplest else b.steps - low

        def attempt(amount: int) -> bool:
            return state.attempt_steps(
                {first: a.closer(amount), second: b.steps + a.steps - a.closer(amount)}
            )

        push_to_largest(attempt, min(a.distance, room), thorough=False)


def _exchange(state: ShrinkState, first: int, second: int) -> None:
    a, b = state.cells[first], state.cells[second]
    if a.domain == b.domain and a.distance > b.distance:
        state.attempt_steps({first: b.steps, second: a.steps})
