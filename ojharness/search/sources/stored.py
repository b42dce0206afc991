"""Inputs that exist already: a problem's stored tests, and those of earlier searches."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ojharness.base.diagnostics import Code, Diagnostics
from ojharness.judging.context import WorkerContext
from ojharness.judging.evidence import KEPT_BYTES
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


class AnsweredInputs:
    """The new inputs that some searches against one oracle have made, so that the next need not make them."""

    def __init__(self) -> None:
        self.candidates: dict[bytes, Candidate] = {}
        self._room = TUNING.most_held_bytes

    def add(self, candidate: Candidate, seen: Observation) -> None:
        is_whole = seen.answer is not None and len(seen.answer) < KEPT_BYTES
        if is_whole and seen.data not in self.candidates and len(seen.data) < self._room:
            self._room -= len(seen.data) + len(seen.answer or b"")
            make = partial(_given_file, GeneratedFile(seen.data, seen.cases, seen.answer))
            origin = Origin(candidate.origin.title, candidate.origin.legality, candidate.origin.is_ours)
            self.candidates[seen.data] = Candidate(make, origin, candidate.shaped)


class EarlierInputs(InputSource):
    """The answered inputs, in their order and ahead of all others."""

    share = 1e9

    def __init__(self, answered: AnsweredInputs) -> None:
        self._candidates = iter(list(answered.candidates.values()))

    def propose(self) -> Candidate | None:
        return next(self._candidates, None)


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
