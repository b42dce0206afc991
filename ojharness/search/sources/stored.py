"""Inputs that exist already: a problem's stored tests, and those of earlier searches."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.diagnostics import Code, Diagnostics
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality
from ojharness.judging.testdata import input_of
from ojharness.model import Problem, Test
from ojharness.search.candidate import Candidate, InputSource, Observation, Origin, Outcome
from ojharness.search.tuning import TUNING
from ojharness.suites.inputs.generators import GeneratedFile

if TYPE_CHECKING:
    from ojharness.search.history import Earlier
    from ojharness.search.setup import SearchSetup

_EARLIER = "an earlier counterexample"


class StoredTests(InputSource):
    """Tests in the given order. Each is judged with its own flags, and against its stored answer."""

    def __init__(self, problem: Problem, tests: Sequence[Test], diagnostics: Diagnostics) -> None:
        self._problem, self._tests = problem, iter(tests)
        self._diagnostics = diagnostics
        self.tried = 0

    def propose(self) -> Candidate | None:
        if (test := next(self._tests, None)) is None:
            return None
        # With no contract, whatever is stored counts, as it does for `run`.
        legality = Legality.of_test(self._problem, test).relaxed(self._problem.input is None)
        origin = Origin(test.name, legality, is_ours=False, is_listed=True, test=test)
        return Candidate(partial(_stored_file, test, legality), origin)

    def observe(self, candidate: Candidate, seen: Observation) -> None:
        self.tried += 1
        is_passed_over = seen.outcome in (Outcome.ILLEGAL, Outcome.BEYOND_ORACLE)
        if seen.evidence and is_passed_over and not self._diagnostics.messages(Code.TEST_PASSED_OVER):
            note = f"the test {candidate.origin.title} was passed over: {seen.evidence.message}"
            self._diagnostics.note(note, code=Code.TEST_PASSED_OVER)


def _stored_file(test: Test, legality: Legality, context: WorkerContext) -> GeneratedFile:
    data = input_of(context.problem, test)
    return GeneratedFile(legality.tidy(data) if legality.contract else data, cases=1)


class AnsweredInput(Struct, frozen=True):
    """An input that a search has made, with its whole answer."""

    data: bytes
    answer: bytes
    cases: int
    candidate: Candidate
    rank: int  # Of its source.


class Suspect(InputSource):
    """An answered input on which the submission seemed to fail. It counts as made by its own source."""

    def __init__(self, answered: AnsweredInput) -> None:
        self.rank, made = answered.rank, GeneratedFile(answered.data, answered.cases, answered.answer)
        self._waiting = [replace(answered.candidate, make=partial(_given_file, made))]

    def propose(self) -> Candidate | None:
        return self._waiting.pop() if self._waiting else None


class EarlierCounterexample(InputSource):
    """An input that has broken a program before. It must be legal by what is known now."""

    def __init__(self, setup: SearchSetup, earlier: Earlier) -> None:
        legality, data = setup.legality, earlier.data
        self._candidate: Candidate | None = None
        if not legality.can_vouch:
            if earlier.generated:
                make = partial(_given_file, GeneratedFile(earlier.generated))
                self._candidate = Candidate(make, Origin(_EARLIER, legality, is_ours=False))
            return
        if setup.caution:
            self.rank = setup.caution.rank_of(data)
            contract = setup.caution.contract_for(data)
            if contract is None or self.rank >= len(TUNING.steps):
                return
            legality = replace(legality, contract=contract)
        origin = Origin(
            _EARLIER, legality, needs_answer=len(data) <= TUNING.large_bytes or bool(setup.caution)
        )
        self._candidate = Candidate(partial(_legal_file, legality, data), origin)

    def propose(self) -> Candidate | None:
        candidate, self._candidate = self._candidate, None
        return candidate


def _legal_file(legality: Legality, data: bytes, _: WorkerContext) -> GeneratedFile:
    """Validators are asked later, and their word outweighs that of an inferred contract."""
    if legality.voucher == "validator":
        return GeneratedFile(data)
    from ojharness.suites.inputs.variation import checked_file

    return checked_file(legality, data)


def _given_file(file: GeneratedFile, _: WorkerContext) -> GeneratedFile:
    return file
