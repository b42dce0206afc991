"""Jobs that try one program on many inputs whose answers are known. They run warm, so they prove nothing."""

import time
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ojharness.errors import JudgeFault
from ojharness.execution.streams import Output
from ojharness.judging.attempt import Attempt
from ojharness.judging.context import WorkerContext
from ojharness.model import Verdict
from ojharness.search.differential import DifferentialTest
from ojharness.search.matchup import Matchup
from ojharness.search.tuning import TUNING
from ojharness.suites.run.jobs import TestOutcome, outcome_of

Trial = tuple[bytes, bytes]  # An input and its answer.

_PASSED = TestOutcome(Verdict.AC)


def first_failure(
    context: WorkerContext, matchup: Matchup, trials: Sequence[Trial], seconds: float
) -> tuple[int, bool]:
    """How many of the leading inputs the program passes within so long, and whether it fails the next."""
    passed = 0
    for outcome in _outcomes(DifferentialTest(context, matchup), trials, seconds):
        if outcome.verdict != Verdict.AC:
            return passed, True
        passed += 1
    return passed, False


def outcomes_on(
    context: WorkerContext, matchup: Matchup, trials: Sequence[Trial], seconds: float
) -> list[TestOutcome]:
    """The program's outcome on each of the leading inputs that it gets to within so long."""
    return list(_outcomes(DifferentialTest(context, matchup), trials, seconds))


def _outcomes(
    differential: DifferentialTest, trials: Sequence[Trial], seconds: float
) -> Iterator[TestOutcome]:
    deadline, done, in_series = time.monotonic() + seconds, 0, differential.submission_runs_in_series
    while done < len(trials):
        if repeated := in_series and _repeated_answers(
            differential, trials[done : done + TUNING.series_files]
        ):
            yield from [_PASSED] * repeated
        else:
            outcome = outcome_of(differential.program, _attempt(differential, *trials[done]))
            in_series &= outcome.verdict != Verdict.AC  # It may spell its answers in another way.
            yield outcome
        done += repeated or 1
        if time.monotonic() > deadline:
            return


def _repeated_answers(differential: DifferentialTest, trials: Sequence[Trial]) -> int:
    """On how many of the leading small inputs a resident prints the very answer. It is quick."""
    small = list(takewhile(lambda data: len(data) <= TUNING.large_bytes, (data for data, _ in trials)))
    outputs = differential.program.runner.run_series(small, differential.test.args) if small else []
    differing = (at for at, (_, output) in enumerate(outputs) if output != trials[at][1])
    return next(differing, len(outputs))


def _attempt(differential: DifferentialTest, data: bytes, answer: bytes) -> Attempt:
    try:
        return differential.judge(data, Output(answer))
    except JudgeFault as fault:
        return Attempt.of_fault(differential.test, data, None, fault)
