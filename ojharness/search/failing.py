"""The question that shrinking asks of each candidate."""

import math
from collections.abc import Callable

from ojharness.errors import JudgeFault
from ojharness.execution.supervisors.protocol import Stop
from ojharness.judging.attempt import Attempt
from ojharness.model import Verdict
from ojharness.search.differential import ENDINGS, DifferentialTest

Fails = Callable[[bytes], bool]


def failing(
    differential: DifferentialTest, verdict: Verdict, on_failure: Callable[[Attempt], None] | None = None
) -> Fails:
    """A function that says whether an input gets this very verdict, beyond doubt."""
    # A written contract vouches for an input, and a brute force would only be waited for.
    asks_oracle = not differential.is_brute or differential.is_inferred
    # Where legality is inferred, a timeout counts only if a right solution keeps the limit.
    hasty = differential.is_brute or (differential.is_inferred and verdict == Verdict.TLE)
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
        try:
            attempt = try_ending(data) if verdict in ENDINGS else differential.try_side_by_side(data)
            # A time just over the limit would not be over it on every run.
            if attempt.verdict != verdict or (verdict == Verdict.TLE and attempt.stats.stop == Stop.EXITED):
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
