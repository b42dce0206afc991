"""Small random changes to one case."""

import copy
from collections.abc import Callable, Sequence
from random import Random

from ojharness.contract.analysis.places import places
from ojharness.contract.analysis.sizes import sizes_of
from ojharness.contract.edit.mutate.cuts import without_positions
from ojharness.contract.edit.shrink.dimensions import contents, dimensions_of
from ojharness.contract.edit.shrink.order import Cell, cells_of
from ojharness.contract.edit.shrink.rebuild import rebuild, rebuild_under
from ojharness.contract.language.tree import Case, Contract, Field

_REPEAT_CASE_CHANCE = 0.15  # How often an edit of a file of several cases repeats one of them.
_NARROW_RANGE = 30  # A range of so few values is covered well by uniform draws.


def mutated(contract: Contract, cases: Sequence[Case], rng: Random, edits: int) -> list[Case]:
    """Apply `edits` random mutators, each to a random case.

    In the result, lists follow their counts and values their bounds, but a rule may be broken.
    """
    cases = list(cases)
    for _ in range(edits if cases else 0):
        index = rng.randrange(len(cases))
        if contract.multi_case and rng.random() < _REPEAT_CASE_CHANCE and len(cases) != contract.max_cases:
            cases.insert(rng.randint(0, len(cases)), cases[index])
            continue
        editor = _Editor(contract, cases[index], rng)
        if editor.cells:
            rng.choice(_MUTATORS)(editor)
        cases = _with_case(contract, cases, index, editor.case)
    return cases


def with_value(contract: Contract, cases: Sequence[Case], rng: Random, name: str, steps: int) -> list[Case]:
    """Set one random value of a name to `steps`, and make whatever depends on it fit."""
    index = rng.randrange(len(cases))
    editor = _Editor(contract, cases[index], rng)
    if cells := [cell for cell in editor.cells if cell.name == name and cell.char is None]:
        _set_cell(rng.choice(cells), steps)
    return _with_case(contract, list(cases), index, editor.case)


def _with_case(contract: Contract, cases: list[Case], index: int, edited: Case) -> list[Case]:
    """Put an edited case at `index`, if it can be rebuilt. Cases that cannot follow its header are lost."""
    case = rebuild(contract, edited)
    if case is None:
        return cases
    header = contract.header_of(case)
    if not header:
        return [*cases[:index], case, *cases[index + 1 :]]
    rebuilt = [rebuild_under(contract, header, other) for other in cases]
    rebuilt[index] = case
    return [old | new for old, new in zip(cases, rebuilt, strict=True) if new is not None]


def _set_cell(cell: Cell, steps: int) -> None:
    """Change a cell in place, to the value nearest to `steps` that its domain can ever hold."""
    low, high = cell.domain.widest_steps
    value = cell.domain.from_steps(min(max(steps, low), high))
    if cell.char is not None:
        word = cell.holder[cell.key]
        value = word[: cell.char] + value + word[cell.char + 1 :]
    cell.holder[cell.key] = value


class _Editor:
    """A copy of a case, with a method for each mutator. Only one may be called: `cells` then goes stale."""

    def __init__(self, contract: Contract, case: Case, rng: Random) -> None:
        self.contract, self.case, self.rng = contract, copy.deepcopy(case), rng
        self.cells = list(cells_of(contract, [self.case]))
        sizes = sizes_of(contract).names
        self._non_sizes = [cell for cell in self.cells if cell.name not in sizes] or self.cells

    def _peers(self) -> list[Cell]:
        """The cells of one random name. A lone value is so chosen as often as a whole list."""
        name = self.rng.choice([*dict.fromkeys(cell.name for cell in self._non_sizes)])
        return [cell for cell in self._non_sizes if cell.name == name]

    def nudge(self) -> None:
        """Move a value up or down by a little."""
        cell = self.rng.choice(self._peers())
        _set_cell(cell, cell.steps + self.rng.choice((-1, 1)) * self.rng.choice((1, 1, 1, 2, 3, 10)))

    def redraw(self) -> None:
        """Replace a value by a bound, one like its peers, a random one, its double or its half."""
        peers = self._peers()
        cell = self.rng.choice(peers)
        low, high = cell.domain.widest_steps
        near = self.rng.randint(min(one.steps for one in peers), max(one.steps for one in peers))
        scaled = self.rng.randint(0, 1 << self.rng.randint(0, max(high, -low).bit_length()))
        choices = (
            low,
            high,
            near,
            near,
            self.rng.randint(low, high),
            scaled,
            cell.steps * 2,
            cell.steps // 2,
        )
        is_wide = high - low > _NARROW_RANGE
        _set_cell(cell, self.rng.choice(choices) if is_wide else self.rng.randint(low, high))

    def copy_peer(self) -> None:
        """Make a value equal to another of the same name."""
        peers = self._peers()
        _set_cell(self.rng.choice(peers), self.rng.choice(peers).steps)

    def derive(self) -> None:
        """Compute a value from others. Programs go wrong where one equals another, or a sum of others."""
        cell = self.rng.choice(self._peers())
        numbers = [one for one in self.cells if one.char is None] or self.cells
        first, second = self.rng.choice(numbers), self.rng.choice(numbers)
        a, b = first.steps, second.steps
        total = sum(one.steps for one in numbers if one.name == first.name)
        value = self.rng.choice((a, a, a + b, abs(a - b), a * b, total, total // 2, -a))
        _set_cell(cell, value + self.rng.choice((0, 0, 0, -1, 1)))

    def exchange(self) -> None:
        """Swap two values of the same name."""
        peers = self._peers()
        first, second = self.rng.choice(peers), self.rng.choice(peers)
        _set_cell(first, second.steps)
        _set_cell(second, first.steps)

    def transfer(self) -> None:
        """Move an amount from one value to another of the same name, which keeps their sum."""
        if len(peers := self._peers()) > 1:
            giver, taker = self.rng.sample(peers, 2)
            amount = self.rng.randint(1, max(giver.distance, 1))
            _set_cell(giver, giver.steps - amount)
            _set_cell(taker, taker.steps + amount)

    def rescale(self) -> None:
        """Scale or shift all values of one name, or of all names, which keeps their order."""
        cells = self._peers() if self.rng.random() < 0.5 else self._non_sizes
        factor = self.rng.choice((2, 3, 10, 1000, self.rng.randint(2, 100)))
        spread = max(cell.distance for cell in cells)
        change: Callable[[int], int] = self.rng.choice(
            (
                lambda steps: steps * factor,
                lambda steps: steps // factor,
                lambda steps: steps * min(factor, 30) // max(spread, 1),
                lambda steps: steps + factor,
                lambda steps: steps - spread // 2,
            )
        )
        for cell in cells:
            if cell.char is None:
                _set_cell(cell, change(cell.steps))

    def fill(self) -> None:
        """Make a stretch of a name's values equal to the first of them."""
        peers = self._peers()
        start = self.rng.randrange(len(peers))
        for cell in peers[start : self.rng.randint(start, len(peers)) + 1]:
            _set_cell(cell, peers[start].steps)

    def reorder(self) -> None:
        """Swap two elements of a list. Half of the time, also reverse or shuffle it."""
        found = places(self.contract.body, self.case, {})
        lists = [holder[key] for node, holder, key, _ in found if not isinstance(node, Field)]
        if lists and (rows := self.rng.choice(lists)):
            first, second = self.rng.randrange(len(rows)), self.rng.randrange(len(rows))
            rows[first], rows[second] = rows[second], rows[first]
            then = self.rng.choice(("reverse", "shuffle", "stop", "stop"))
            if then == "reverse":
                rows.reverse()
            elif then == "shuffle":
                self.rng.shuffle(rows)

    def remove(self) -> None:
        """Take one position out of a dimension."""
        if dimensions := [one for one in dimensions_of(self.contract, [self.case]) if one.spare > 0]:
            dimension = self.rng.choice(dimensions)
            at = self.rng.randrange(dimension.length)
            self.case = without_positions(self.contract, self.case, dimension, range(at, at + 1)) or self.case

    def grow(self) -> None:
        """Lengthen a dimension by a copy of some neighbouring positions, or by what `rebuild` fills in."""
        if not (dimensions := list(dimensions_of(self.contract, [self.case]))):
            return
        dimension = self.rng.choice(dimensions)
        holder, key, length = dimension.holder, dimension.key, dimension.length
        start, at = self.rng.randrange(max(length, 1)), self.rng.randint(0, length)
        stop = min(start + self.rng.choice((1, 1, 2, length)), length)
        whole = holder[key]
        if not isinstance(whole, int):
            holder[key] = whole[:at] + whole[start:stop] + whole[at:]
            return
        for rows in contents(dimension) or ():
            rows[at:at] = rows[start:stop]
        holder[key] += max(stop - start, 1)


# One is drawn uniformly, so those that are listed several times are used more often.
_MUTATORS: tuple[Callable[[_Editor], None], ...] = (
    *[_Editor.nudge, _Editor.redraw] * 3,
    *[_Editor.derive, _Editor.grow] * 2,
    *(_Editor.copy_peer, _Editor.exchange, _Editor.transfer, _Editor.rescale, _Editor.fill),
    *(_Editor.reorder, _Editor.remove),
)
