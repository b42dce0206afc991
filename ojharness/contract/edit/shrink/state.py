"""The state of a shrink: the best input so far, and the gate that every candidate must pass."""

import time
from collections.abc import Callable, Mapping, Sequence
from hashlib import blake2b
from typing import Any

from ojharness.contract.edit.shrink.dimensions import Dimension, dimensions_of
from ojharness.contract.edit.shrink.order import Cell, cells_of, order_of
from ojharness.contract.edit.shrink.rebuild import rebuild, rebuild_under
from ojharness.contract.io.reader import read
from ojharness.contract.io.writer import write, write_header
from ojharness.contract.language.faults import InputError
from ojharness.contract.language.tree import Accepts, Case, Contract

_FEW_AMOUNTS = 10  # A thorough search tries each of so few, since success need not be monotonic.


class OutOfTime(Exception):
    """The deadline has passed."""


class ShrinkState:
    """The simplest failing cases found so far. Passes improve them through the `attempt` methods."""

    def __init__(
        self,
        contract: Contract,
        cases: Sequence[Case],
        fails: Callable[[bytes], bool],
        accepts: Accepts | None,
        deadline: float | None,
    ) -> None:
        self.contract = contract
        self.fails = fails
        self.accepts = accepts
        self.deadline = deadline
        data = write(contract, cases)
        self.cases = read(contract, data, strict=True)
        self.order = order_of(contract, self.cases)
        self.tries = 0
        self.keeps_values = False
        self._seen = {_digest(data)}
        self._cells: list[Cell] | None = None
        self._dimensions: list[Dimension] | None = None

    @property
    def cells(self) -> list[Cell]:
        if self._cells is None:
            self._cells = list(cells_of(self.contract, self.cases))
        return self._cells

    @property
    def dimensions(self) -> list[Dimension]:
        if self._dimensions is None:
            self._dimensions = list(dimensions_of(self.contract, self.cases))
        return self._dimensions

    def check_deadline(self) -> None:
        """Raise OutOfTime if the deadline has passed."""
        if self.deadline is not None and time.monotonic() >= self.deadline:
            raise OutOfTime

    def attempt(self, cases: Sequence[Case]) -> bool:
        """Make `cases` the best if they are new, legal and simpler, and still fail."""
        self.check_deadline()
        try:
            if self.contract.header:
                cases = self._under_one_header(cases)
                if not cases:
                    return False
            data = write(self.contract, cases)
            if (digest := _digest(data)) in self._seen:
                return False
            self._seen.add(digest)
            # Reading the file back proves it legal, whatever the pass that made it had in mind.
            parsed = read(self.contract, data, strict=True)
        except InputError:
            return False
        order = order_of(self.contract, parsed)
        if order >= self.order or (self.accepts and not self.accepts(parsed)):
            return False
        self.check_deadline()
        self.tries += 1
        if not self.fails(data):
            return False
        self.cases, self.order = parsed, order
        self._cells = self._dimensions = None
        return True

    def _under_one_header(self, cases: Sequence[Case]) -> Sequence[Case]:
        """Apply an edit of one case's header to all cases. Empty if some case cannot follow it."""
        contract, old = self.contract, self.contract.header_of(self.cases[0])
        edited = next(
            (one for one in cases if not isinstance(one, dict) or contract.header_of(one) != old), {}
        )
        if edited == {}:
            return cases
        # Writing refuses what a hook got wrong, and fills in the counts that it left out.
        new = contract.header_of(write_header(contract, [edited], []))
        rebuilt = [case if case is edited else rebuild_under(contract, new, case) for case in cases]
        return [] if None in rebuilt else [case for case in rebuilt if case is not None]

    def _rebuilt(self, index: int) -> Case | None:
        contract, case = self.contract, self.cases[index]
        return rebuild_under(contract, contract.header_of(case), case) if index else rebuild(contract, case)

    def attempt_case(self, index: int, case: Case) -> bool:
        """Attempt the best cases with the one at `index` replaced."""
        return self.attempt([*self.cases[:index], case, *self.cases[index + 1 :]])

    def attempt_steps(self, changes: Mapping[int, int]) -> bool:
        """Attempt the best cases with new values in some cells, named by their positions in `cells`."""
        if self.keeps_values:
            return False
        self.check_deadline()
        cells = self.cells
        # By the place of a value: one of its cells, and the new value or a word's new characters.
        edits: dict[tuple[int, str | int], tuple[Cell, Any]] = {}
        for position, steps in changes.items():
            if position >= len(cells):  # An earlier success has made the case smaller.
                return False
            cell = cells[position]
            low, high = cell.domain.widest_steps
            if not low <= steps <= high:
                return False
            spot, value = (id(cell.holder), cell.key), cell.domain.from_steps(steps)
            if cell.char is None:
                edits[spot] = cell, value
            else:
                if spot not in edits:
                    edits[spot] = cell, list(cell.holder[cell.key])
                _, characters = edits[spot]
                characters[cell.char] = value
        # `rebuild` copies, so the best cases are edited in place and then restored, which spares a copy.
        before = [(cell, cell.holder[cell.key]) for cell, _ in edits.values()]
        for cell, value in edits.values():
            cell.holder[cell.key] = value if cell.char is None else "".join(value)
        rebuilt = {index: self._rebuilt(index) for index in {cell.case for cell, _ in before}}
        for cell, value in before:
            cell.holder[cell.key] = value
        candidate = [rebuilt.get(index, case) for index, case in enumerate(self.cases)]
        return None not in candidate and self.attempt([case for case in candidate if case is not None])


def _digest(data: bytes) -> bytes:
    return blake2b(data, digest_size=16).digest()


def push_to_largest(attempt: Callable[[int], bool], most: int, thorough: bool = True) -> None:
    """Find a large amount, up to `most`, at which `attempt` succeeds.

    A few probes come first, so that a value which cannot move costs a few calls and not a whole bisection.
    """
    if most <= 0 or attempt(most):
        return
    probes: Sequence[int]
    if not thorough:
        probes = (1,)
    elif most <= _FEW_AMOUNTS:
        probes = range(most - 1, 0, -1)
    else:
        probes = (most - 1, most - 2, most // 2, most // 10, 2, 1)
    bad = most
    for good in probes:
        if 0 < good < bad and attempt(good):
            break
        bad = min(bad, good)
    else:
        return
    while bad - good > 1:
        middle = (good + bad) // 2
        if attempt(middle):
            good = middle
        else:
            bad = middle
