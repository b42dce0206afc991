"""Whether a failure is real: it must show in ordinary cold runs. Those also tell what kind it is."""

import time
from collections.abc import Iterator

from msgspec.structs import replace

from ojharness.errors import JudgeFault
from ojharness.execution.streams import Output
from ojharness.judging.attempt import Attempt
from ojharness.judging.cases import MAX_DRAWINGS, cases_in
from ojharness.judging.comparison import output_digest
from ojharness.judging.context import WorkerContext
from ojharness.judging.describe_failure import describe_failure
from ojharness.judging.evidence import Evidence, Pace
from ojharness.judging.locate_case import BADLY_JOINED, LEAK, is_only_joined
from ojharness.model import Problem, Verdict
from ojharness.search.differential import ENDINGS, DifferentialTest
from ojharness.search.matchup import Matchup
from ojharness.search.tuning import TUNING

UNSTEADY = (
    "The program gives different results on this one input: "
    "look for uninitialised memory or unseeded randomness."
)
# Slow to start, and as random warm as cold. Not Java: a JVM picks the order of `Set.of` once.
_SLOW_TO_START = ("python", "javascript")

_Outcomes = set[tuple[Verdict, str]]


def confirm(
    context: WorkerContext,
    matchup: Matchup,
    data: bytes,
    verdict: Verdict | None = None,
    *,
    diagnoses: bool = False,
    timed: Attempt | None = None,
) -> Evidence | None:
    """The failure as cold runs show it, or None if they do not. With a `verdict`, no other will do.

    If it `diagnoses`, further runs tell whether the program is unsteady or leaks state between cases.
    `timed` is a cold run on this input that timed out with nothing else running.
    """
    differential = DifferentialTest(context, matchup, cold=True)
    try:
        answer, excuse = differential.answer_if_any(data)
        outcomes: _Outcomes = set()
        attempts = [replace(timed, answer=answer)] if timed else _runs(differential, data, answer)
        for attempt in attempts:
            outcomes.add(_outcome(context.problem, attempt))
            if attempt.verdict == Verdict.JE or (
                attempt.verdict != Verdict.AC and verdict in (None, attempt.verdict)
            ):
                break
            if excuse and verdict not in ENDINGS and attempt.verdict == Verdict.AC:
                raise excuse
            if Verdict.TLE in (verdict, attempt.verdict):
                return None  # A time is taken once, alone.
        else:
            return None
        pace = Pace(attempt.stats.own_s, differential.oracle.latest_s if differential.oracle else 0)
        if diagnoses and len(outcomes) == 1 and attempt.verdict != Verdict.TLE:
            outcomes |= _outcomes_of_repeats(context, matchup, attempt)
        differential.require_oracle_to_pass(attempt)
        evidence = describe_failure(differential.program, attempt, whole_input=True)
        diagnosis = UNSTEADY if len(outcomes) > 1 else ""
        if diagnoses and not (diagnosis or excuse):
            diagnosis = _leak(differential, attempt)
        lack = excuse.briefly if excuse else "no right solution was asked"
        return replace(evidence, diagnosis=diagnosis, unanswered=lack if answer is None else "", pace=pace)
    except JudgeFault as fault:
        return Evidence.of_fault(fault, data)


def verdict_on(context: WorkerContext, matchup: Matchup, data: bytes) -> Verdict:
    """The verdict of one cold run. It is JE if the output could not be checked."""
    try:
        differential = DifferentialTest(context, matchup, cold=True)
        answer, _ = differential.answer_if_any(data)
        verdict = differential.judge(data, answer).verdict
    except JudgeFault:
        return Verdict.JE
    return Verdict.JE if answer is None and verdict == Verdict.AC else verdict


def dispute(context: WorkerContext, matchup: Matchup, seen: Evidence) -> str:
    """`DifferentialTest.dispute` as a job."""
    differential = DifferentialTest(context, matchup)
    try:
        return differential.dispute(seen.input, differential.answer_if_any(seen.input)[0], seen.verdict)
    except JudgeFault:
        return ""


def _runs(
    differential: DifferentialTest,
    data: bytes,
    answer: Output | None,
    most: int = TUNING.retries,
    seconds: float = TUNING.retry_s,
) -> Iterator[Attempt]:
    """Runs on one input: at least one, and at most so many within so long."""
    deadline = time.monotonic() + seconds
    for _ in range(most):
        yield differential.judge(data, answer)
        if time.monotonic() > deadline:
            return


def _outcomes_of_repeats(context: WorkerContext, matchup: Matchup, failed: Attempt) -> _Outcomes:
    """How further runs end. Warm ones will do where they show chance just as well, and all agree."""

    def repeats(*, cold: bool) -> _Outcomes:
        differential = DifferentialTest(context, matchup, cold=cold)
        runs = _runs(differential, failed.data, failed.answer, TUNING.repeats, TUNING.repeat_s)
        return {_outcome(context.problem, attempt) for attempt in runs}

    same = {_outcome(context.problem, failed)}
    is_slow_to_start = matchup.programs.submission.language.family in _SLOW_TO_START
    if is_slow_to_start and matchup.trust.warm and repeats(cold=False) == same:
        return same
    return repeats(cold=True)


def _outcome(problem: Problem, attempt: Attempt) -> tuple[Verdict, str]:
    if attempt.verdict != Verdict.WA:
        return attempt.verdict, ""
    return attempt.verdict, output_digest(problem.comparison_for(attempt.test), attempt.output)


def _leak(differential: DifferentialTest, attempt: Attempt) -> str:
    """The diagnosis for a file whose cases all pass alone, or nothing."""
    problem = differential.context.problem
    if not problem.input or problem.input.min_cases > 1 or attempt.verdict not in (Verdict.WA, Verdict.RTE):
        return ""
    from ojharness.contract import write

    cases = cases_in(problem, attempt.data)
    if not 2 <= len(cases) <= 10 * MAX_DRAWINGS:
        return ""
    alone = [differential.try_input(write(problem.input, [case])) for case in cases]
    if any(one.verdict != Verdict.AC for one in alone):
        return ""
    if attempt.verdict == Verdict.WA and is_only_joined(attempt, alone):
        return BADLY_JOINED
    return LEAK.format(*(("case 2", "case 1") if len(cases) == 2 else ("each case", "the others")))
