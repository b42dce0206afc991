"""The one loop of every search: strategies propose rounds of files, workers try them, strategies observe."""

import time
from collections import deque
from collections.abc import Callable, Sequence

from ojharness.judging.context import WorkerContext
from ojharness.scheduling.pool import Pool
from ojharness.search.cold_sample import OPENING_FILES, ColdSample
from ojharness.search.differential import ProgramPair
from ojharness.search.running_round import RunningRound
from ojharness.search.strategy import Observation, Outcome, Reaction, Strategy
from ojharness.search.tally import Budget, Tally

BATCH_S, REMOTE_BATCH_S = 0.1, 0.5


class Driver:
    """Runs a search. The strategies take turns, a round each, until they or the budget run out."""

    def __init__(
        self,
        pool: Pool[WorkerContext],
        strategies: Sequence[Strategy],
        *,
        batch_s: float = BATCH_S,
        on_progress: Callable[[Tally, Budget], None] | None = None,
        tally: Tally | None = None,
        first_pool: Pool[WorkerContext] | None = None,
        opening_files: int = OPENING_FILES,
    ) -> None:
        """Drivers that share a `tally` share their budget. A `first_pool` runs the first round.

        Many of the first `opening_files` are run cold as well, and a few of the rest.
        """
        self.tally = tally or Tally()
        self._pool, self._batch_s, self._on_progress = pool, batch_s, on_progress
        self._turns = deque(strategies)  # The first is the one whose round is under way.
        self._round: RunningRound | None = None
        self._has_holes = False
        self._first_pool = first_pool
        self._opening_files, self._observed = opening_files, 0

    @property
    def has_ended(self) -> bool:
        return not self._turns

    @property
    def is_complete(self) -> bool:
        """Whether every file that the strategies had was dealt with."""
        return self.has_ended and not self._has_holes

    def next_report(self, pair: ProgramPair | None, budget: Budget) -> Observation | None:
        """The next observation that a strategy reports, or None at the end.

        Without a pair, files are only made. The workers are idle when it returns, so that the caller can
        time a run. The time between two calls does not count.
        """
        started = time.monotonic() - self.tally.seconds
        try:
            report = self._search(pair, budget, started)
            if self._round:
                self._round.wait_for_jobs()
            return report
        finally:
            self.tally.seconds = time.monotonic() - started

    def _search(self, pair: ProgramPair | None, budget: Budget, started: float) -> Observation | None:
        tally = self.tally

        def show_progress() -> None:
            tally.seconds = time.monotonic() - started
            if self._on_progress:
                self._on_progress(tally, budget)

        while running := self._current_round():
            deadline, files = started + tally.seconds_allowed(budget), budget.files - tally.proposed
            observation = running.take(pair, files, budget.most_bytes, deadline, show_progress)
            if observation is None:
                break
            self._observed += 1
            reaction = self._turns[0].observe(observation)
            if reaction is Reaction.RETRY:
                tally.retries += 1
            elif observation.outcome is not Outcome.NO_MORE:
                tally.add(observation)
            if reaction is Reaction.RETRY or observation.outcome is Outcome.NO_MORE or running.is_over:
                self._end_round(running)
            if reaction is Reaction.REPORT:
                return observation
        return None

    def _current_round(self) -> RunningRound | None:
        while self._round is None and self._turns:
            if (plan := self._turns[0].propose()) and plan.numbers:
                sample = ColdSample(self._observed + 1 - plan.numbers.start, self._opening_files)
                self._round = RunningRound(self._first_pool or self._pool, plan, self._batch_s, sample)
                self._first_pool = None
            else:
                self._turns.popleft()
        return self._round

    def _end_round(self, running: RunningRound) -> None:
        """What workers saw past this point is dropped: with fewer workers they would not have seen it."""
        running.wait_for_jobs()
        self._has_holes |= running.has_holes
        self._round = None
        self._turns.rotate(-1)
