"""Jobs that try one program on many inputs whose answers are known. A warm run proves nothing."""

import math
import time
from collections.abc import Iterator, Sequence
from itertools import takewhile

from msgspec.structs import replace

from ojharness.errors import JudgeFault
from ojharness.execution.streams import Output
from ojharness.execution.supervisors.protocol import Stop
from ojharness.judging.attempt import Attempt
from ojharness.judging.context import WorkerContext
from ojharness.model import Verdict
from ojharness.search.confirm import confirm, dispute
from ojharness.search.counterexample import Counterexample
from ojharness.search.differential import PLAIN_FAILURES, DifferentialTest
from ojharness.search.matchup import Matchup
from ojharness.search.tuning import TUNING
from ojharness.suites.run.jobs import SHOWN_OUTPUT, TestOutcome, outcome_of

Trial = tuple[bytes, bytes]  # An input and its answer.

_PASSED = TestOutcome(Verdict.AC)


def first_failure(
    context: WorkerContext, matchup: Matchup, trials: Sequence[Trial], seconds: float = math.inf
) -> tuple[int, TestOutcome | None]:
    """How many leading inputs the program passes within so long, and how it fails the next, if it does.

    A time just over the limit counts as a pass: it would not be over it on every run.
    """
    passed = 0
    for outcome in _outcomes(DifferentialTest(context, matchup), trials, seconds):
        is_marginal = outcome.verdict == Verdict.TLE and outcome.stop == Stop.EXITED
        if outcome.verdict != Verdict.AC and not is_marginal:
            return passed, outcome
        passed += 1
    return passed, None


def fall_to_find(
    context: WorkerContext, matchup: Matchup, finds: Sequence[Counterexample]
) -> Counterexample | None:
    """The first of some finds that the program fails on, once a cold run has shown that."""
    passed, failure = first_failure(
        context, matchup, [(one.evidence.input, one.evidence.answer) for one in finds]
    )
    return _confirmed(context, matchup, finds[passed]) if failure else None


def _confirmed(context: WorkerContext, matchup: Matchup, found: Counterexample) -> Counterexample | None:
    """The same input as a counterexample for the matchup's program, if that fails on it in a cold run."""
    evidence = confirm(context, matchup, found.evidence.input)
    return replace(found, evidence=evidence) if evidence and evidence.verdict != Verdict.JE else None


def follow_alarm(
    context: WorkerContext,
    matchup: Matchup,
    finds: Sequence[Counterexample],
    alarm: Counterexample,
    seconds: float,
) -> Counterexample | None:
    """A find that the program falls to, or else the alarm's own input, shrunk for so long, if it holds up."""
    from ojharness.search.reduction.pipeline import minimize

    if alarm.evidence.verdict in PLAIN_FAILURES:
        found = fall_to_find(context, matchup, finds)
    else:  # Each run may take the whole limit, so the likeliest find gets its cold run at once.
        alike = [one for one in finds if one.evidence.verdict not in PLAIN_FAILURES]
        found = _confirmed(context, matchup, alike[0]) if alike else None
    if found:
        return found
    if matchup.trust.legality.objection(context.warm(), alarm.evidence.input) or dispute(
        context, matchup, alarm.evidence
    ):
        return None
    if (found := _confirmed(context, matchup, alarm)) is None:
        return None
    best = minimize(context, matchup, found, seconds)
    return best if best.blames_submission else found


def outcomes_on(
    context: WorkerContext, matchup: Matchup, trials: Sequence[Trial], seconds: float
) -> list[TestOutcome]:
    """The program's outcome on each of the leading inputs that it gets to within so long."""
    return list(_outcomes(DifferentialTest(context, matchup), trials, seconds))


def _outcomes(
    differential: DifferentialTest, trials: Sequence[Trial], seconds: float
) -> Iterator[TestOutcome]:
    deadline, done, in_series = math.inf, 0, differential.submission_runs_in_series
    while done < len(trials):
        if repeated := in_series and _repeated_answers(
            differential, trials[done : done + TUNING.series_files]
        ):
            yield from [_PASSED] * repeated
        else:
            attempt = _attempt(differential, *trials[done])
            outcome = outcome_of(differential.program, attempt)
            in_series &= outcome.verdict != Verdict.AC  # It may spell its answers in another way.
            is_wrong = outcome.verdict == Verdict.WA
            yield replace(outcome, output=attempt.output.read(SHOWN_OUTPUT)) if is_wrong else outcome
        done += repeated or 1
        deadline = min(deadline, time.monotonic() + seconds)  # The first run has also opened the jail.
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
