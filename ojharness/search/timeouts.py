"""Shrinking an input that takes too long. Each try costs the time limit, so it need not get small."""

import time
from functools import partial

from msgspec.structs import replace

from ojharness.contract import write
from ojharness.judging.attempt import Attempt
from ojharness.judging.cases import cases_in
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality
from ojharness.model import Verdict
from ojharness.scheduling.pool import Pool
from ojharness.search.cutting import HUGE_BYTES, cut_down
from ojharness.search.descent import OnBetter, descend, descend_on_all_cores
from ojharness.search.differential import ProgramPair
from ojharness.search.failing import Trial
from ojharness.search.regrowing import plainest, regrow
from ojharness.suites.inputs.shaped import ShapedFile

_SHORT_LIMIT_S = 0.05  # An endless loop shows at any limit, and a short one makes each try cheap.
_FIRST_TRY_S = 4.0
_TIMEOUTS_WAITED_FOR = 5


class TimeoutShrinker:
    """A run that ends by itself, if late, does not count: it might pass the next time."""

    def __init__(
        self, context: WorkerContext, pair: ProgramPair, legality: Legality, deadline: float
    ) -> None:
        self._context, self._pair, self._legality, self._deadline = context, pair, legality, deadline
        self._limits = pair.limits or context.problem.limits
        self._latest: Attempt | None = None
        trial = Trial(pair, legality, Verdict.TLE, cold=True)
        self._fails, self._is_legal_and_fails = (
            trial.failing(context, self._keep),
            trial.open(context, self._keep),
        )

    def timed_on(self, data: bytes) -> Attempt | None:
        """A cold run that timed out on this input, which spares waiting for another."""
        return self._latest if self._latest and self._latest.data == data else None

    def cut(self, data: bytes, shaped: ShapedFile | None) -> tuple[ShapedFile | None, bytes]:
        """A huge input's shape at a smaller size, or else a part of it."""
        context, legality = self._context, self._legality
        if len(data) <= HUGE_BYTES:
            return shaped, data
        if shaped:
            shaped, data = regrow(context, shaped, self._fails, self._halfway(), exact=False) or (
                shaped,
                data,
            )
            return plainest(context, shaped, self._fails, self._soon()) or (shaped, data)
        if not (
            legality.contract and (cases := cases_in(replace(context.problem, input=legality.contract), data))
        ):
            return None, data
        accepts = legality.check_excusing(cases)
        part = cut_down(legality.contract, cases, accepts, self._is_legal_and_fails, self._soon())
        return None, data if part is cases else write(legality.contract, part)

    def shrink(
        self, data: bytes, workers: Pool[WorkerContext] | None, on_better: OnBetter | None
    ) -> tuple[bytes, bool]:
        """For a small input. It also says whether nothing smaller fails."""
        context, pair, fails = self._context, self._pair, self._fails
        short = replace(self._limits, time_s=min(self._limits.time_s, _SHORT_LIMIT_S))
        while_stuck = partial(
            descend_on_all_cores, context, Trial(pair, self._legality, Verdict.TLE, limits=short), workers
        )
        steps, minimal = while_stuck(data, self._soon(), None)
        if len(steps) == 1 or (minimal and fails(steps[-1])):
            return steps[-1], minimal
        if not minimal and fails(steps[-1]):
            further, minimal = while_stuck(steps[-1], self._deadline, None)
            return (further[-1], minimal) if fails(further[-1]) else (steps[-1], False)
        # It is slow and not stuck, so back up to where it is too slow.
        deadline = min(
            self._deadline, time.monotonic() + max(_TIMEOUTS_WAITED_FOR * self._limits.time_s, _FIRST_TRY_S)
        )
        good, bad = 0, len(steps) - 1
        while bad - good > 1 and time.monotonic() < deadline:
            middle = (good + bad) // 2
            good, bad = (middle, bad) if fails(steps[middle]) else (good, middle)
        # These runs are the evidence, so each has the machine to itself.
        steps, minimal = descend(
            context,
            self._legality,
            pair.starts_legal,
            steps[good],
            self._is_legal_and_fails,
            deadline,
            on_better,
        )
        return steps[-1], minimal

    def _keep(self, attempt: Attempt) -> None:
        self._latest = attempt

    def _halfway(self) -> float:
        return (time.monotonic() + self._deadline) / 2

    def _soon(self) -> float:
        return min(self._halfway(), time.monotonic() + _FIRST_TRY_S)
