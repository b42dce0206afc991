"""From a failing input to the smallest one, confirmed by ordinary cold runs and diagnosed."""

import time
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from ojharness.errors import JudgeFault
from ojharness.execution.supervisors.protocol import Stop
from ojharness.judging.attempt import Attempt
from ojharness.judging.cases import MAX_DRAWINGS, cases_in
from ojharness.judging.comparison import output_digest
from ojharness.judging.context import WorkerContext
from ojharness.judging.evidence import describe_failure
from ojharness.judging.legality import Legality
from ojharness.judging.locate_case import BADLY_JOINED, LEAK, is_only_joined
from ojharness.model import Problem, Verdict
from ojharness.results import Failure
from ojharness.search.differential import DifferentialTest, ProgramPair, judge_error

UNSTEADY = (
    "The program gives different results on this one input: "
    "look for uninitialised memory or unseeded randomness."
)

_REPEATS, _REPEAT_S = 12, 0.3
_RETRIES, _RETRY_S = 50, 2.0
_SHORT_LIMIT_S = 0.05  # An endless loop shows at any limit, and a short one makes each try cheap.


class Counterexample(Struct, frozen=True):
    data: bytes
    failure: Failure
    answer: bytes = b""
    minimal: bool = False


def confirm(
    context: WorkerContext,
    pair: ProgramPair,
    data: bytes,
    verdict: Verdict | None = None,
    thorough: bool = True,
) -> Counterexample | None:
    """The failure as cold runs show it, or None if they do not. With a `verdict`, no other will do."""
    differential = DifferentialTest(context, pair, cold=True)
    try:
        answer, started = differential.answer(data), time.monotonic()
        outcomes: set[tuple[Verdict, str]] = set()
        failed: Attempt | None = None
        for runs in range(1, _RETRIES + 1):
            attempt = differential.judge(data, answer)
            outcomes.add(_outcome(context.problem, attempt))
            if attempt.verdict == Verdict.JE or (
                attempt.verdict != Verdict.AC and verdict in (None, attempt.verdict)
            ):
                failed = failed or attempt
            elapsed = time.monotonic() - started
            if Verdict.TLE in (verdict, attempt.verdict):
                break  # A time is taken once, alone.
            if (
                failed and (not thorough or runs >= _REPEATS or (runs > 1 and elapsed > _REPEAT_S))
            ) or elapsed > _RETRY_S:
                break
        if failed is None:
            return None
        differential.vouch_for_oracle(failed)
        failure = describe_failure(differential.program, failed, whole_input=True)
        diagnosis = UNSTEADY if len(outcomes) > 1 else _leak(differential, failed) if thorough else ""
        return Counterexample(data, replace(failure, diagnosis=diagnosis), answer.read())
    except JudgeFault as fault:
        return Counterexample(data, judge_error(str(fault), data))


def minimize(
    context: WorkerContext,
    pair: ProgramPair,
    legality: Legality,
    found: Counterexample,
    seconds: float,
    on_better: Callable[[bytes], None] | None = None,
) -> Counterexample:
    """`found` must be confirmed already: it is what remains if nothing smaller holds up."""
    verdict, deadline = found.failure.verdict, time.monotonic() + seconds
    if verdict == Verdict.TLE:
        return _minimize_timeout(context, pair, legality, found, deadline, on_better)
    for cold in (False, True):
        differential = DifferentialTest(context, pair, cold=cold)
        steps, minimal = _descend(
            context, legality, found.data, _failing(differential.play_at_once, verdict), deadline, on_better
        )
        if best := confirm(context, pair, steps[-1], verdict):
            unsteady = found.failure.diagnosis == UNSTEADY and not best.failure.diagnosis
            failure = replace(best.failure, diagnosis=UNSTEADY) if unsteady else best.failure
            return replace(best, failure=failure, minimal=minimal and failure.diagnosis != UNSTEADY)
        if not differential.program.runner.warm:
            break  # Otherwise the fork server may have misled us.
    return found


def _minimize_timeout(
    context: WorkerContext,
    pair: ProgramPair,
    legality: Legality,
    found: Counterexample,
    deadline: float,
    on_better: Callable[[bytes], None] | None,
) -> Counterexample:
    limits = context.problem.limits
    hasty = DifferentialTest(context, pair, limits=replace(limits, time_s=min(limits.time_s, _SHORT_LIMIT_S)))
    halfway = (time.monotonic() + deadline) / 2
    steps, minimal = _descend(context, legality, found.data, _failing(hasty.play, Verdict.TLE), halfway, None)
    fails = _failing(DifferentialTest(context, pair).play, Verdict.TLE)
    if len(steps) > 1 and not fails(steps[-1]):
        # It is slow and not stuck, so back up to where it is too slow.
        good, bad = 0, len(steps) - 1
        while bad - good > 1 and time.monotonic() < deadline:
            middle = (good + bad) // 2
            good, bad = (middle, bad) if fails(steps[middle]) else (good, middle)
        steps, minimal = _descend(context, legality, steps[good], fails, deadline, on_better)
    best = confirm(context, pair, steps[-1], Verdict.TLE) if steps[-1] != found.data else found
    return replace(best, minimal=minimal) if best else found


def _failing(play: Callable[[bytes], Attempt], verdict: Verdict) -> Callable[[bytes], bool]:
    def fails(data: bytes) -> bool:
        try:
            attempt = play(data)
        except JudgeFault:
            return False
        # A time just over the limit would not be over it on every run.
        return attempt.verdict == verdict and (verdict != Verdict.TLE or attempt.stats.stop != Stop.EXITED)

    return fails


def _descend(
    context: WorkerContext,
    legality: Legality,
    data: bytes,
    fails: Callable[[bytes], bool],
    deadline: float,
    on_better: Callable[[bytes], None] | None,
) -> tuple[list[bytes], bool]:
    """Ever smaller failing inputs, from `data` to the best, and whether that is a fixed point."""
    problem, steps = context.problem, [data]

    def attempt(candidate: bytes) -> bool:
        if legality.validators_objection(context.warm(), candidate) or not fails(candidate):
            return False
        # Keep only steps that are well apart, since a large input may take thousands.
        if len(steps) > 1 and len(steps[-1]) > 0.9 * len(steps[-2]):
            steps.pop()
        steps.append(candidate)
        if on_better:
            on_better(candidate)
        return True

    if legality.contract is None:
        from ojharness.search.text_shrinker import shrink_text

        shrink_text(data, attempt, deadline)
        return steps, False  # Without a layout, no input is known to be the smallest.
    from ojharness.contract.shrink.shrinker import shrink

    cases = cases_in(problem, data)
    check = legality.check_excusing(cases)
    simplify = problem.rules.function("simplify") if problem.rules else None
    return steps, shrink(
        legality.contract, cases, attempt, check=check, simplify=simplify, deadline=deadline
    ).minimal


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
    alone = [differential.play(write(problem.input, [case])) for case in cases]
    if any(one.verdict != Verdict.AC for one in alone):
        return ""
    if attempt.verdict == Verdict.WA and is_only_joined(attempt, alone):
        return BADLY_JOINED
    return LEAK.format(*(("case 2", "case 1") if len(cases) == 2 else ("each case", "the others")))
