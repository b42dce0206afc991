"""Whether a failure is real: it must show in ordinary cold runs. Those also tell what kind it is."""

import time

from msgspec.structs import replace

from ojharness.errors import JudgeFault
from ojharness.judging.attempt import Attempt
from ojharness.judging.cases import MAX_DRAWINGS, cases_in
from ojharness.judging.comparison import output_digest
from ojharness.judging.context import WorkerContext
from ojharness.judging.describe_failure import describe_failure
from ojharness.judging.evidence import Evidence, Pace
from ojharness.judging.locate_case import BADLY_JOINED, LEAK, is_only_joined
from ojharness.model import Problem, Verdict
from ojharness.search.differential import ENDINGS, DifferentialTest, ProgramPair

UNSTEADY = (
    "The program gives different results on this one input: "
    "look for uninitialised memory or unseeded randomness."
)
_REPEATS, _REPEAT_S = 12, 0.3
# Slow to start, and as random warm as cold. Not Java: a JVM picks the order of `Set.of` once.
_SLOW_TO_START = ("python", "javascript")
_RETRIES, _RETRY_S = 50, 2.0


def confirm(
    context: WorkerContext,
    pair: ProgramPair,
    data: bytes,
    verdict: Verdict | None = None,
    thorough: bool = True,
    *,
    timed: Attempt | None = None,
) -> Evidence | None:
    """The failure as cold runs show it, or None if they do not. With a `verdict`, no other will do.

    `timed` is a cold run on this input that timed out with nothing else running.
    """
    differential = DifferentialTest(context, pair, cold=True)
    try:
        (answer, excuse), started = differential.answer_if_any(data), time.monotonic()
        outcomes: set[tuple[Verdict, str]] = set()
        failed: Attempt | None = None
        for runs in range(1, _RETRIES + 1):
            attempt = replace(timed, answer=answer) if timed else differential.judge(data, answer)
            outcomes.add(_outcome(context.problem, attempt))
            if attempt.verdict == Verdict.JE or (
                attempt.verdict != Verdict.AC and verdict in (None, attempt.verdict)
            ):
                failed = failed or attempt
            elapsed = time.monotonic() - started
            if excuse and verdict not in ENDINGS and attempt.verdict == Verdict.AC:
                raise excuse
            if Verdict.TLE in (verdict, attempt.verdict):
                break  # A time is taken once, alone.
            is_slow_to_start = differential.program.source.language.family in _SLOW_TO_START
            if (
                failed
                and thorough
                and runs == 1
                and is_slow_to_start
                and _repeats_warm(context, pair, failed)
            ):
                break
            if (
                failed and (not thorough or runs >= _REPEATS or (runs > 1 and elapsed > _REPEAT_S))
            ) or elapsed > _RETRY_S:
                break
        if failed is None:
            return None
        oracle = differential.oracle
        pace = Pace(failed.stats.own_s, oracle.latest_s if oracle else 0)
        differential.require_oracle_to_pass(failed)
        evidence = describe_failure(differential.program, failed, whole_input=True)
        may_leak = thorough and not excuse
        diagnosis = UNSTEADY if len(outcomes) > 1 else _leak(differential, failed) if may_leak else ""
        unanswered = "" if answer is not None else excuse.briefly if excuse else "no right solution was asked"
        return replace(evidence, diagnosis=diagnosis, unanswered=unanswered, pace=pace)
    except JudgeFault as fault:
        return Evidence.of_fault(fault, data)


def dispute(context: WorkerContext, pair: ProgramPair, seen: Evidence) -> str:
    """`DifferentialTest.dispute` as a job."""
    differential = DifferentialTest(context, pair)
    try:
        return differential.dispute(seen.input, differential.answer_if_any(seen.input)[0], seen.verdict)
    except JudgeFault:
        return ""


def _repeats_warm(context: WorkerContext, pair: ProgramPair, failed: Attempt) -> bool:
    """Whether warm runs all end as a cold one did. In these languages, chance shows in them just as well."""
    if not pair.warm:
        return False
    differential, expected = DifferentialTest(context, pair), _outcome(context.problem, failed)
    deadline = time.monotonic() + _REPEAT_S
    for _ in range(_REPEATS - 1):
        if _outcome(context.problem, differential.judge(failed.data, failed.answer)) != expected:
            return False
        if time.monotonic() > deadline:
            break
    return True


def _outcome(problem: Problem, attempt: Attempt) -> tuple[Verdict, str]:
    if attempt.verdict != Verdict.WA:
        return attempt.verdict, ""
    return attempt.verdict, output_digest(problem.comparison_for(attempt.test), attempt.output)


def _leak(differential: DifferentialTest, attempt: Attempt) -> str:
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
