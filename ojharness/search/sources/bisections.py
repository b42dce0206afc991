"""Inputs on both sides of a step of the right answer, found by bisection with the oracle."""

import time
from collections import deque
from collections.abc import Sequence
from functools import partial
from random import Random

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.contract import Case, Contract, InputError, write
from ojharness.contract.analysis.sizes import sizes_of
from ojharness.contract.edit.mutate.editor import Editor, set_cell
from ojharness.contract.edit.mutate.edits import edited
from ojharness.contract.edit.shrink.order import Cell, cells_of
from ojharness.contract.language.domains.domain import Domain
from ojharness.contract.language.inventory import Inventory
from ojharness.errors import JudgeFault
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality
from ojharness.judging.oracle import Oracle
from ojharness.model import Source, Test
from ojharness.search.candidate import Candidate, InputSource, Observation, Origin
from ojharness.search.corpus import Corpus, kind_of_answer
from ojharness.search.tuning import TUNING
from ojharness.suites.inputs.generators import GeneratedFile, Refused
from ojharness.suites.inputs.variation import checked_file, small_cases

_TOO_SLOW = "the oracle was too slow"
_ANSWER_BYTES = 200
_UNUSED = Random(0)  # Moving a cell leaves nothing to chance.


class Bisections(InputSource):
    """Moves one number of a small input until the answer changes, and proposes the inputs around there."""

    first_cost = TUNING.bisection_cost

    def __init__(
        self, legality: Legality, oracle: tuple[Source, Test], corpus: Corpus, seed: int, share: float
    ) -> None:
        self.share, self._oracle, self._corpus, self._rng = share, oracle, corpus, Random(f"{seed} steps")
        self._origin = Origin("a step of the right answer", legality)
        self._sequels = deque[bytes]()
        self._most_bits: int | None = None  # Of a value, where the oracle is slow on large ones.
        self._unmade = 0

    def propose(self) -> Candidate | None:
        legality = self._origin.legality
        if self._sequels:
            return Candidate(partial(_sequel, legality, self._sequels.popleft()), self._origin)
        if self._unmade >= TUNING.most_refusals or self._most_bits == 0:
            return None
        parent, seed = self._corpus.pick_any(self._rng), self._rng.getrandbits(48)
        return Candidate(
            partial(_at_a_step, legality, self._oracle, parent, self._most_bits, seed), self._origin
        )

    def observe(self, candidate: Candidate, seen: Observation) -> None:
        self._unmade = 0 if seen.cases else self._unmade + 1
        self._sequels += seen.sequels
        if seen.reason == _TOO_SLOW:
            self._most_bits = TUNING.bits_for_slow_oracle if self._most_bits is None else 0


def wide_names(contract: Contract) -> set[str]:
    """The numbers that are worth bisecting. A size is not, since a list would have to grow with it."""
    values = Inventory(contract.body).values
    return {node.name for node in values if _is_wide(node.domain)} - sizes_of(contract).names


def _is_wide(domain: Domain) -> bool:
    low, high = domain.widest_steps
    return not domain.length and high - low >= TUNING.least_bisected


def _sequel(legality: Legality, data: bytes, _: WorkerContext) -> GeneratedFile:
    return checked_file(legality, data)


def _at_a_step(
    legality: Legality,
    oracle: tuple[Source, Test],
    parent: Blob | None,
    most_bits: int | None,
    seed: int,
    context: WorkerContext,
) -> GeneratedFile:
    """One side of a step, with its neighbours as sequels. Where there is no step, it is any input."""
    contract, rng = legality.contract, Random(seed)
    assert contract
    cases = small_cases(context, contract, parent, rng)[: max(contract.min_cases, 1)]
    names = wide_names(contract)
    cells = enumerate(cells_of(contract, cases[:1]))
    places = {place: cell for place, cell in cells if cell.name in names and _is_wide(cell.domain)}
    if not places:
        raise Refused()
    place = rng.choice(list(places))
    solver = Oracle(context, oracle[0], brute=True)
    line = _Line(legality, solver, oracle[1], cases, place)
    below, above = line.step_from(_far_values(places[place], most_bits, rng))
    outward = 1 if above > below else -1
    around = [above, below, above + outward, below - outward] if above != below else [below]
    files = [file for file in map(line.file_at, around) if file]
    if not files:
        raise Refused()
    sequels = tuple(dict.fromkeys(file.data for file in files[1:]))
    # A try is two runs, but beside those of a resident, making the input is what counts.
    return replace(files[0], sequels=sequels, extra_runs=line.runs // (1 if solver.runner.residence else 2))


def _far_values(cell: Cell, most_bits: int | None, rng: Random) -> list[int]:
    """Values whose answers may differ. The step will lie near the first, which has any magnitude."""
    low, high = cell.domain.widest_steps
    if most_bits:
        low, high = max(low, cell.simplest - (1 << most_bits)), min(high, cell.simplest + (1 << most_bits))
    reach = 1 << rng.randint(1, (high - low).bit_length())
    scaled = rng.randint(max(low, cell.simplest - reach), min(high, cell.simplest + reach))
    own = min(max(cell.steps, low), high)
    first = rng.choice((own, scaled, rng.randint(low, high)))
    return [first, *rng.sample((low, high, own, rng.randint(low, high)), 4)]


class _Line:
    """The inputs that differ in one cell alone, with their answers."""

    def __init__(self, legality: Legality, oracle: Oracle, test: Test, cases: list[Case], place: int) -> None:
        self._legality, self._oracle, self._test = legality, oracle, test
        self._cases, self._place = cases, place
        self._answers: dict[int, bytes | None] = {}
        self._deadline = time.monotonic() + TUNING.bisection_s
        self.runs = 0

    def step_from(self, values: Sequence[int]) -> tuple[int, int]:
        """Two values side by side whose answers differ, between the first and another. Or the first, twice.

        Where every value has an answer of its own, a step is where the kind of answer changes.
        """
        start = next((one for one in values if self._answer_at(one) is not None), values[0])
        is_smooth = all(self._answer_at(start) != self._answer_at(start + step) for step in (1, -1))

        def differs(value: int) -> bool:
            ours, theirs = self._answer_at(start), self._answer_at(value)
            if is_smooth and ours is not None and theirs is not None:
                return kind_of_answer(ours) != kind_of_answer(theirs)
            return ours != theirs

        near, far = start, next(filter(differs, values), start)
        while abs(far - near) > 1:
            middle = (near + far) // 2
            near, far = (near, middle) if differs(middle) else (middle, far)
        return near, far

    def file_at(self, steps: int) -> GeneratedFile | None:
        """None if that value makes the input illegal."""

        def move(editor: Editor) -> None:
            set_cell(editor.cells[self._place], steps)

        contract = self._legality.contract
        assert contract
        try:
            return checked_file(
                self._legality, write(contract, edited(contract, self._cases, 0, _UNUSED, move))
            )
        except (InputError, Refused):
            return None

    def _answer_at(self, steps: int) -> bytes | None:
        """None for an input that is illegal, or on which the oracle crashes. Their edge is a step too."""
        if steps not in self._answers:
            file, self._answers[steps] = self.file_at(steps), None
            self.runs += 1
            try:
                if file:
                    answer = self._oracle.solve(self._test, file.data, hasty=True)
                    self._answers[steps] = answer.read(_ANSWER_BYTES)
            except JudgeFault:
                pass  # If the input is proposed, this shows again.
            if time.monotonic() > self._deadline:
                raise Refused("", _TOO_SLOW)
        return self._answers[steps]
