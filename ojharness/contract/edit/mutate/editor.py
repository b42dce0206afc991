"""The mutators: each is one small random change to a case."""

from collections.abc import Callable
from itertools import pairwise
from random import Random
from typing import Any

from ojharness.contract.analysis.places import places
from ojharness.contract.analysis.sizes import sizes_of
from ojharness.contract.edit.mutate.cuts import without_positions
from ojharness.contract.edit.shrink.dimensions import contents, dimensions_of
from ojharness.contract.edit.shrink.order import Cell, cells_of
from ojharness.contract.language.sampling.numbers import pick_many
from ojharness.contract.language.tree import Case, Contract, Field

_NARROW_RANGE = 30  # A range of so few values is covered well by uniform draws.


def set_cell(cell: Cell, steps: int) -> None:
    """Change a cell in place, to the value nearest to `steps` that its domain can ever hold."""
    low, high = cell.domain.widest_steps
    value = cell.domain.from_steps(min(max(steps, low), high))
    if cell.char is not None:
        word = cell.holder[cell.key]
        value = word[: cell.char] + value + word[cell.char + 1 :]
    cell.holder[cell.key] = value


def _set_cells(cells: list[Cell], steps: list[int]) -> None:
    for cell, wanted in zip(cells, steps, strict=True):
        set_cell(cell, wanted)


def _copied(value: Any) -> Any:
    """A deep copy of a case or a part of one. It is several times quicker than `copy.deepcopy`."""
    if isinstance(value, dict):
        return {key: _copied(one) for key, one in value.items()}
    return [_copied(one) for one in value] if isinstance(value, list) else value


class Editor:
    """A copy of a case, with a method for each mutator. Only one may be called: `cells` then goes stale."""

    def __init__(self, contract: Contract, case: Case, rng: Random, name: str = "") -> None:
        """With a `name`, the mutators that change values change those of that name."""
        self.contract, self.case, self.rng = contract, _copied(case), rng
        self.cells = list(cells_of(contract, [self.case]))
        sizes = sizes_of(contract).names
        named = [cell for cell in self.cells if cell.name == name] if name else []
        self._non_sizes = named or [cell for cell in self.cells if cell.name not in sizes] or self.cells

    def _peers(self) -> list[Cell]:
        """The cells of one random name. A lone value is so chosen as often as a whole list."""
        name = self.rng.choice([*dict.fromkeys(cell.name for cell in self._non_sizes)])
        return [cell for cell in self._non_sizes if cell.name == name]

    def _lists(self) -> list[list[Any]]:
        found = places(self.contract.body, self.case, {})
        return [holder[key] for node, holder, key, _ in found if not isinstance(node, Field)]

    def nudge(self) -> None:
        """Move a value up or down by a little."""
        cell = self.rng.choice(self._peers())
        set_cell(cell, cell.steps + self.rng.choice((-1, 1)) * self.rng.choice((1, 1, 1, 2, 3, 10)))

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
        set_cell(cell, self.rng.choice(choices) if is_wide else self.rng.randint(low, high))

    def copy_peer(self) -> None:
        """Make a value equal to another of the same name."""
        peers = self._peers()
        set_cell(self.rng.choice(peers), self.rng.choice(peers).steps)

    def derive(self) -> None:
        """Compute a value from others. Programs go wrong where one equals another, or a sum of others."""
        cell = self.rng.choice(self._peers())
        numbers = [one for one in self.cells if one.char is None] or self.cells
        first, second = self.rng.choice(numbers), self.rng.choice(numbers)
        a, b = first.steps, second.steps
        total = sum(one.steps for one in numbers if one.name == first.name)
        value = self.rng.choice((a, a, a + b, abs(a - b), a * b, total, total // 2, -a))
        set_cell(cell, value + self.rng.choice((0, 0, 0, -1, 1)))

    def exchange(self) -> None:
        """Swap two values of the same name."""
        peers = self._peers()
        first, second = self.rng.choice(peers), self.rng.choice(peers)
        set_cell(first, second.steps)
        set_cell(second, first.steps)

    def transfer(self) -> None:
        """Move an amount from one value to another of the same name, which keeps their sum."""
        if len(peers := self._peers()) > 1:
            giver, taker = self.rng.sample(peers, 2)
            amount = self.rng.randint(1, max(giver.distance, 1))
            set_cell(giver, giver.steps - amount)
            set_cell(taker, taker.steps + amount)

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
                set_cell(cell, change(cell.steps))

    def fill(self) -> None:
        """Make a stretch of a name's values equal to the first of them."""
        peers = self._peers()
        start = self.rng.randrange(len(peers))
        for cell in peers[start : self.rng.randint(start, len(peers)) + 1]:
            set_cell(cell, peers[start].steps)

    def reorder(self) -> None:
        """Swap two elements of a list. Half of the time, also reverse or shuffle it."""
        if (lists := self._lists()) and (rows := self.rng.choice(lists)):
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

    def redraw_all(self) -> None:
        """Replace all values of a name, within the range that they have or the whole of theirs."""
        peers = self._peers()
        own = min(cell.steps for cell in peers), max(cell.steps for cell in peers)
        low, high = self.rng.choice((own, own, peers[0].domain.widest_steps))
        _set_cells(peers, pick_many(self.rng, low, high, len(peers)))

    def shuffle(self) -> None:
        """Put the values of a name in a random order."""
        peers = self._peers()
        _set_cells(peers, self.rng.sample([cell.steps for cell in peers], len(peers)))

    def make_power(self) -> None:
        """Make a number a perfect power or its neighbour, where roots and logarithms round the wrong way."""
        cell, rng = self.rng.choice(self._peers()), self.rng
        high = cell.domain.widest_steps[1]
        bases = [one.steps for one in self.cells if one.char is None and 1 < one.steps * one.steps <= high]
        if high < _NARROW_RANGE or cell.char is not None:
            return
        root = rng.randint(2, max(int(min(high, 2**128) ** (1 / rng.choice((2, 2, 3)))), 2))
        base = abs(rng.choice((rng.choice(bases or [2]), rng.choice((2, 3, 5, 10)), root)))
        powers = [base]
        while powers[-1] * base <= high + 1:
            powers.append(powers[-1] * base)
        set_cell(cell, rng.choice((powers[-1], rng.choice(powers))) + rng.choice((0, 0, -1, -1, 1)))

    def repeat_row(self) -> None:
        """Put copies of one element of a list in place of some others."""
        if lists := [rows for rows in self._lists() if len(rows) > 1]:
            rows = self.rng.choice(lists)
            row = self.rng.choice(rows)
            for at in self.rng.sample(range(len(rows)), self.rng.randint(2, len(rows))):
                rows[at] = _copied(row)

    def repeat_piece(self) -> None:
        """Make a name's values, or its characters, go on as copies of the first few."""
        peers = self._peers()
        period = self.rng.choice((self.rng.randint(1, 3), max(len(peers) // 2, 1)))
        for at in range(period, len(peers)):
            set_cell(peers[at], peers[at % period].steps)

    def repeat_elsewhere(self) -> None:
        """Give the values of one name to another, in their order or backward."""
        peers = self._peers()
        others = [cell for cell in self._non_sizes if cell.name != peers[0].name]
        if others := [cell for cell in others if (cell.char is None) == (peers[0].char is None)]:
            name = self.rng.choice(others).name
            copies = [cell for cell in others if cell.name == name]
            if self.rng.random() < 0.2:
                copies.reverse()
            for cell, peer in zip(copies, peers, strict=False):
                set_cell(cell, peer.steps)

    def sort(self) -> None:
        """Put the values of a name in ascending order."""
        peers = self._peers()
        _set_cells(peers, sorted(cell.steps for cell in peers))

    def sort_down(self) -> None:
        """Put the values of a name in descending order."""
        peers = self._peers()
        _set_cells(peers, sorted((cell.steps for cell in peers), reverse=True))

    def make_distinct(self) -> None:
        """Move each repeated value of a name to the nearest one that is free."""
        taken: set[int] = set()
        for cell in self._peers():
            low, high = cell.domain.widest_steps
            near = (cell.steps + sign * step for step in range(len(taken) + 1) for sign in (1, -1))
            steps = next((one for one in near if low <= one <= high and one not in taken), cell.steps)
            taken.add(steps)
            set_cell(cell, steps)

    def make_ascending(self) -> None:
        """Make the values of a name rise strictly."""
        self.make_distinct()
        changed = {cell.name for cell in self._non_sizes}
        self._non_sizes = [cell for cell in cells_of(self.contract, [self.case]) if cell.name in changed]
        self.sort()

    def lower(self) -> None:
        """Move all values of a name toward the simplest, as a limit on their sum may demand."""
        divisor = self.rng.choice((2, 4, 16))
        for cell in self._peers():
            set_cell(cell, cell.closer(cell.distance - cell.distance // divisor))

    def order_pairs(self) -> None:
        """Swap each value of a name with the one after it, if that is smaller and has another name."""
        name = self._peers()[0].name
        for cell, following in pairwise(self.cells):
            if cell.name == name != following.name and cell.steps > following.steps:
                _set_cells([cell, following], [following.steps, cell.steps])

    def balance(self) -> None:
        """Make one value the sum of all values of another name, or make that sum 0."""
        cell = self.rng.choice(self._peers())
        name = self.rng.choice(self.cells).name
        total = sum(one.steps for one in self.cells if one.name == name)
        set_cell(cell, cell.steps - total if name == cell.name else total)


Mutator = Callable[[Editor], None]

# One is drawn uniformly, so those that are listed several times are used more often.
USUAL: tuple[Mutator, ...] = (
    *[Editor.nudge, Editor.redraw] * 3,
    *[Editor.derive, Editor.grow] * 2,
    *(Editor.copy_peer, Editor.exchange, Editor.transfer, Editor.rescale, Editor.fill),
    *(Editor.reorder, Editor.remove),
)
REPEATING: tuple[Mutator, ...] = (
    *[Editor.repeat_row, Editor.repeat_elsewhere] * 2,
    *(Editor.repeat_piece, Editor.grow),
)
# These change one name and little else, so some of them are likely to keep a promise that nobody has stated.
SWEEPING: tuple[Mutator, ...] = (Editor.redraw, Editor.rescale, Editor.redraw_all, Editor.shuffle)
GENTLE: tuple[Mutator, ...] = (*SWEEPING, Editor.nudge, Editor.exchange, Editor.transfer)
# Each makes a case keep one of the usual promises.
MENDING: tuple[Mutator, ...] = (
    *(Editor.sort, Editor.sort_down, Editor.make_distinct, Editor.make_ascending),
    *(Editor.lower, Editor.order_pairs, Editor.balance, Editor.redraw),
)
