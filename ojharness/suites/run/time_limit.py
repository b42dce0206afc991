"""Time limits that follow from how long solutions take: inferred for a package, or suggested to a setter."""

import contextlib
import math
import os
import re
from collections.abc import Sequence

from msgspec.structs import replace

from ojharness.base.blobs import fingerprint
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.units import show_seconds
from ojharness.errors import JudgeFault, UsageError
from ojharness.execution.builds import build_state
from ojharness.execution.isolation.levels import requested_level
from ojharness.execution.supervisors.protocol import Stop
from ojharness.model import Language, Problem, Solution, Test, Verdict
from ojharness.options import Options, with_limits
from ojharness.session import Session
from ojharness.suites.run.grader import grade
from ojharness.suites.run.progress import SubmissionProgress, timeouts
from ojharness.suites.run.submissions import own_solutions

HEADROOM = 2.0  # A right solution should need at most half of the limit,
MARGIN = 1.5  # and a too-slow one at least this many times the limit.
_MEASURING_LIMIT_S = 60.0
_BY_WALL = (Stop.WALL, Stop.ENDLESS)
_ROUND_LIMITS = (0.25, 0.5, 1, 1.5, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 60)


def settle_limits(problem: Problem, options: Options, deadline: float = math.inf) -> Problem:
    """The problem under the user's limits, and with a time limit even if its package states none.

    Raises OutOfTime if that is still being measured at the `deadline`, on the monotonic clock.
    """
    _require_stated(problem, options)
    problem = with_limits(problem, options)
    if (rule := problem.time_inference) is None:
        return problem
    measured = replace(problem, limits=replace(problem.limits, time_s=_MEASURING_LIMIT_S))
    slowest = _slowest_right_time(measured, options, rule.resolution / rule.multiplier, deadline)
    seconds = max(1, math.ceil(slowest * rule.multiplier / rule.resolution)) * rule.resolution
    note = (
        f"the time limit of {show_seconds(seconds)} is inferred: "
        f"{rule.multiplier:g} times the slowest solution's {show_seconds(slowest)}, rounded up"
    )
    limits = replace(problem.limits, time_s=seconds)
    return replace(problem, limits=limits, time_inference=None).with_notes(note)


def _require_stated(problem: Problem, options: Options) -> None:
    """Refuse to judge under our defaults where the problem has settings of its own that we did not read."""
    stated = {
        "--time-limit": options.time_limit is not None,
        "--memory-limit": options.memory_limit is not None,
        "--checker": bool(options.checker or options.interactor or options.ignore_case)
        or options.tolerance is not None,
        "--interactor": options.interactor is not None,
    }
    for unread in problem.unread_settings:
        if not unread.flags:
            raise UsageError(unread.cause)
        if missing := [flag for flag in unread.flags if not stated[flag]]:
            raise UsageError(f"{unread.cause}, or pass {' and '.join(missing)}")


def _slowest_right_time(problem: Problem, options: Options, negligible_s: float, deadline: float) -> float:
    """Up to `negligible_s`, it gives the lowest limit that there is."""
    from ojharness.suites.run.kept_results import KeptResults

    solutions = [one for one in own_solutions(problem, Diagnostics()) if one.sets_time_limit]
    unconfined = requested_level(options.no_sandbox) == "none"
    sources = [one.source for one in solutions]
    measured = fingerprint("slowest", solutions, problem.tests, options.scheduler or os.uname().nodename)

    def key() -> str:
        """Not the same before and after their first builds, which tell what they depend on."""
        return fingerprint(measured, [build_state(source, unconfined=unconfined) for source in sources])

    with contextlib.closing(KeptResults(problem, "", reuse=True)) as kept:
        if (known := kept.get(key(), float)) is not None:
            return known
        with Session(problem, options, generates=deadline < math.inf) as session:  # Workers can be stopped.
            session.pool.deadline = deadline
            peaks = [peak for progress in _measure(session, solutions) if (peak := _peak(progress))]
            if not peaks:
                raise UsageError(
                    f"{problem.id} states no time limit, "
                    "and has no accepted solution that runs here to infer "
                    "one from; pass --time-limit"
                )
            # Those times were taken under load, so the ones that may decide are taken again, alone.
            slowest, is_lasting = 0.0, True
            for seconds, index, progress in sorted(peaks, key=lambda peak: -peak[0]):
                if seconds > slowest:
                    test = progress.tests[index]
                    [alone] = _timed(session, [progress.solution], [test])
                    again = alone.outcomes[0]
                    slowest = max(
                        slowest, seconds if again.verdict == Verdict.JE else min(seconds, again.cpu_s)
                    )
                    is_lasting &= not again.was_crowded or slowest <= negligible_s
        kept.put([(key(), slowest)] if is_lasting else [])
        return slowest


def _timed(
    session: Session, solutions: Sequence[Solution], tests: Sequence[Test]
) -> list[SubmissionProgress]:
    return grade(session, solutions, tests, timeouts(1), explain=False, scored=False)


def _measure(session: Session, solutions: Sequence[Solution]) -> list[SubmissionProgress]:
    """Each on the tests where it may not be too slow."""
    graded: list[SubmissionProgress] = []
    for pattern in dict.fromkeys(one.timed_tests for one in solutions):
        tests = [test for test in session.problem.tests if re.fullmatch(pattern or "(?s).*", test.name)]
        alike = [one for one in solutions if one.timed_tests == pattern]
        graded += _timed(session, alike, tests)
    for progress in graded:  # Its slowest test may be the one that was not judged.
        fault = progress.evidence() if progress.solution.is_meant_to_pass else None
        if fault and fault.verdict == Verdict.JE and not progress.missing_toolchain:
            raise JudgeFault(f"cannot infer the time limit from {progress.source.path}: {fault.message}")
    return graded


def _peak(progress: SubmissionProgress) -> tuple[float, int, SubmissionProgress] | None:
    """The slowest test that it finished."""
    times = [
        (outcome.cpu_s, index)
        for index, outcome in progress.counted()
        if outcome.verdict not in (Verdict.TLE, Verdict.JE)
    ]
    return (*max(times), progress) if times else None


def limit_needed(language: Language, cpu_s: float) -> float:
    """The problem's limit under which this language gets just that much time."""
    return max(0.0, cpu_s - language.extra_time) / language.time_factor


def suggest_limit(graded: Sequence[SubmissionProgress]) -> tuple[float | None, str]:
    """A round limit between the slowest right solution and the fastest that is meant to be too slow."""
    right, slow = [], []
    for progress in graded:
        outcomes = [outcome for _, outcome in progress.counted()]
        if not outcomes:
            continue
        peak = max(
            outcomes, key=lambda outcome: outcome.wall_s if outcome.stop in _BY_WALL else outcome.cpu_s
        )
        needed = limit_needed(progress.source.language, peak.cpu_s)
        if progress.solution.expectations[0].required == (Verdict.TLE,):
            slow += [] if peak.stop in _BY_WALL else [(needed, bool(peak.stop), progress.source.path)]
        elif progress.first_failure is None:
            right.append((needed, progress.source.path))
    if not right:
        return None, ""
    needed, path = max(right)
    advice = f"the slowest right solution ({os.path.basename(path)}) needs {show_seconds(needed)}"
    fitting = [seconds for seconds in _ROUND_LIMITS if seconds >= HEADROOM * needed] or [
        math.ceil(HEADROOM * needed)
    ]
    if slow:
        fastest, was_stopped, path = min(slow)
        advice += f", and the fastest too-slow one ({os.path.basename(path)}) "
        advice += f"{'over ' if was_stopped else ''}{show_seconds(fastest)}"
        fitting = [seconds for seconds in fitting if seconds * MARGIN <= fastest * 1.001]
        if not fitting:
            remedy = "measure under a higher --time-limit" if was_stopped else "add larger tests"
            return None, f"{advice}; no limit is safely between them, so {remedy}"
    return float(next((seconds for seconds in fitting if seconds >= 1), fitting[-1])), advice
