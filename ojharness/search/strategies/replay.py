"""The stored tests, smallest first."""

from collections.abc import Sequence
from functools import partial

from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality
from ojharness.judging.problem_types import type_of
from ojharness.judging.testdata import input_of, legal_tests
from ojharness.model import Problem, Test
from ojharness.search.strategy import Observation, Outcome, Proposal, Reaction, Round, Strategy
from ojharness.suites.inputs.generators import GeneratedFile

SMALL_BYTES = (
    4096  # A failure on a larger test takes a while to shrink, so new small inputs get a turn first.
)

_ROUND_TESTS = 32  # A round's tests travel with each of its jobs.


class Replay(Strategy):
    """Each test is judged with its own flags, and against its stored answer."""

    def __init__(self, problem: Problem, *, has_oracle: bool) -> None:
        needs_no_answer = has_oracle or not type_of(problem).has_answers
        usable = [test for test in legal_tests(problem) if test.answer or needs_no_answer]
        self.tests = sorted(usable, key=lambda test: test.input.size)
        self.small = sum(test.input.size <= SMALL_BYTES for test in self.tests)
        self._problem = problem
        self._start = 0
        self._notes: list[str] = []

    def propose(self) -> Round | None:
        stop = self.small if self._start < self.small else len(self.tests)
        start, self._start = self._start, min(self._start + _ROUND_TESTS, stop)
        proposals = [self._proposal(test) for test in self.tests[start : self._start]]
        return Round(range(start, self._start), partial(_nth, proposals, start))

    def _proposal(self, test: Test) -> Proposal:
        # With no contract, whatever is stored counts, as it does for `run`.
        is_bound = self._problem.input is not None
        legality = Legality.of_test(self._problem, test).relaxed(not is_bound)
        return Proposal(partial(_stored_file, test, legality), test.name, legality, test=test)

    def observe(self, observation: Observation) -> Reaction:
        evidence, name = observation.evidence, self.tests[observation.number].name
        if evidence and observation.outcome in (Outcome.ILLEGAL, Outcome.TOO_MUCH_FOR_ORACLE):
            self._notes = self._notes or [f"the test {name} was passed over: {evidence.message}"]
            return Reaction.GO_ON
        return Reaction.REPORT if evidence else Reaction.GO_ON

    def notes(self) -> list[str]:
        return self._notes


def _nth(proposals: Sequence[Proposal], start: int, number: int) -> Proposal:
    return proposals[number - start]


def _stored_file(test: Test, legality: Legality, context: WorkerContext) -> GeneratedFile:
    data = input_of(context.problem, test)
    return GeneratedFile(legality.tidy(data) if legality.contract else data)
