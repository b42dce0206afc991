"""The predicate of a reduction: whether a candidate is legal, and fails in the same way."""

import contextlib
import math
import time
from collections.abc import Callable

from msgspec import Struct

from ojharness.errors import JudgeFault
from ojharness.execution.supervisors.protocol import Stop
from ojharness.judging.attempt import Attempt
from ojharness.judging.context import WorkerContext
from ojharness.judging.evidence import Pace
from ojharness.judging.problem_types import type_of
from ojharness.model import Verdict
from ojharness.search.differential import ENDINGS, DifferentialTest
from ojharness.search.matchup import Matchup
from ojharness.search.tuning import TUNING

Fails = Callable[[bytes], bool]

OnFailure = Callable[[Attempt], None]


class _Both:
    """Whether two conditions hold. The one whose refusals have come cheaper is asked first."""

    def __init__(self, *conditions: Fails) -> None:
        self._seconds = dict.fromkeys(conditions, 0.0)
        self._refusals = dict.fromkeys(conditions, 1)

    def __call__(self, data: bytes) -> bool:
        for holds in sorted(self._seconds, key=lambda one: self._seconds[one] / self._refusals[one]):
            started = time.monotonic()
            does_hold = holds(data)
            self._seconds[holds] += time.monotonic() - started
            if not does_hold:
                self._refusals[holds] += 1
                return False
        return True


class Predicate(Struct, frozen=True):
    """All that a process needs to say whether a candidate is legal and fails in the same way."""

    matchup: Matchup
    verdict: Verdict
    cold: bool = False
    time_s: float | None = None  # A shorter limit than the real one, for the submission alone.
    pace: Pace | None = None  # Of the failing run. A candidate that takes far longer is given up.

    def open(self, context: WorkerContext, on_failure: OnFailure | None = None) -> Fails:
        """Start its programs, and give it as a function."""
        legality, fails = self.matchup.trust.legality, self._fails_in_time(context, on_failure)
        # A timeout is cold for its timing. Otherwise a warm launcher has misled us, perhaps a validator's.
        checking = context.cold() if self.cold and self.verdict != Verdict.TLE else context.warm()

        def is_legal(data: bytes) -> bool:
            return not legality.validators_objection(checking, data, hasty=True)

        if self.pace and legality.validators and type_of(context.problem).has_answers:
            return _Both(fails, is_legal)
        return lambda data: is_legal(data) and fails(data)  # An illegal input could cost a timeout.

    def _fails_in_time(self, context: WorkerContext, on_failure: OnFailure | None) -> Fails:
        differential = DifferentialTest(context, self.matchup, cold=self.cold, time_s=self.time_s)
        fails = _failing(differential, self.verdict, on_failure)
        if self.pace is None or not differential.program.problem_type.has_answers:
            return fails  # In a conversation, time is also the other side's.
        runners = differential.program.runner, differential.oracle.runner if differential.oracle else None

        def fails_in_time(data: bytes) -> bool:
            with contextlib.ExitStack() as stack:
                for runner, taken in zip(runners, self.pace or (), strict=True):
                    if runner and taken:
                        stack.enter_context(runner.hurried(TUNING.slack_s + TUNING.patience * taken))
                return fails(data)

        return fails_in_time


def _failing(differential: DifferentialTest, verdict: Verdict, on_failure: OnFailure | None) -> Fails:
    """A function that says whether an input gets this very verdict, beyond doubt."""
    is_brute = differential.trust.is_brute
    # A written contract vouches for an input, and a brute force would only be waited for.
    asks_oracle = not is_brute or differential.is_inferred
    # Where legality is inferred, a timeout counts only if a right solution keeps the limit.
    hasty = is_brute or (differential.is_inferred and verdict == Verdict.TLE)
    too_large = math.inf

    def try_ending(data: bytes) -> Attempt:
        nonlocal too_large
        attempt = differential.judge(data, None)
        if attempt.verdict != verdict or not asks_oracle or len(data) > too_large:
            return attempt
        answer, excuse = differential.answer_if_any(data, hasty=hasty)
        too_large = len(data) / 4 if excuse else too_large
        return differential.with_answer(attempt, answer)

    def fails(data: bytes) -> bool:
        if data in differential.goal.withheld:
            return False
        try:
            attempt = try_ending(data) if verdict in ENDINGS else differential.try_side_by_side(data)
            # A time just over the limit would not be over it on every run.
            if attempt.verdict != verdict or (verdict == Verdict.TLE and attempt.stats.stop == Stop.EXITED):
                return False
            if not differential.fails_companions(data, attempt.answer):
                return False
            differential.require_oracle_to_pass(attempt)
            if differential.dispute(data, attempt.answer, verdict):
                return False
        except JudgeFault:
            return False
        if on_failure:
            on_failure(attempt)
        return True

    return fails
