"""Spreading one round over the workers, and taking what they saw in the round's own order."""

import heapq
import time
from collections.abc import Callable

from ojharness.judging.context import WorkerContext
from ojharness.scheduling.pool import Pool
from ojharness.search.batch import ends_batch, try_batch
from ojharness.search.cold_sample import ColdSample
from ojharness.search.differential import ProgramPair
from ojharness.search.strategy import Observation, Round

_MOST_FILES = 2000  # In one job.


class RunningRound:
    """A round under way. Its jobs end in any order, and are sized to take about `batch_s` each."""

    def __init__(self, pool: Pool[WorkerContext], plan: Round, batch_s: float, sample: ColdSample) -> None:
        self._pool, self._plan, self._batch_s, self._sample = pool, plan, batch_s, sample
        self.position = plan.numbers.start  # The number that is to be taken next.
        self.has_holes = False  # Whether numbers were left out because time ran out.
        self._waiting = [(plan.numbers.start, plan.numbers.stop)]  # A heap of the ranges that no job has.
        self._running: dict[int, tuple[range, float]] = {}
        self._seen: dict[int, Observation] = {}
        self._batch_ends: set[int] = set()  # The numbers in `_seen` after which nothing may be wanted.
        self._batch_size = 1

    @property
    def is_over(self) -> bool:
        return self.position >= self._plan.numbers.stop

    def take(
        self,
        pair: ProgramPair | None,
        files: int,
        most_bytes: float,
        deadline: float,
        on_wait: Callable[[], None],
    ) -> Observation | None:
        """The next observation, or None if `files` are used up or the deadline has passed without one."""
        stop = min(self.position + files, self._plan.numbers.stop)
        while self.position < stop and self.position not in self._seen:
            while len(self._running) < self._pool.size and self._start_job(pair, stop, most_bytes, deadline):
                pass
            if self._running:
                on_wait()
                self._collect()
            elif not self._skip_hole(stop):
                return None
        if self.position >= stop:
            return None
        self._batch_ends.discard(self.position)
        self.position += 1
        return self._seen.pop(self.position - 1)

    def wait_for_jobs(self) -> None:
        """Afterwards the workers are idle. What they saw is kept."""
        while self._running:
            self._collect()

    def _start_job(self, pair: ProgramPair | None, stop: int, most_bytes: float, deadline: float) -> bool:
        now = time.monotonic()
        if now >= deadline or not self._waiting or self._waiting[0][0] >= min([stop, *self._batch_ends]):
            return False
        start, end = heapq.heappop(self._waiting)
        fair_share = max(1, (stop - start) // self._pool.size)
        numbers = range(start, min(end, start + min(self._batch_size, fair_share)))
        self._give_back(numbers.stop, end)
        batch, seconds = Round(numbers, self._plan.proposal), min(2 * self._batch_s, deadline - now)
        ticket = self._pool.submit(try_batch, batch, pair, most_bytes, seconds, self._sample)
        self._running[ticket] = numbers, now
        return True

    def _collect(self) -> None:
        ticket, observations = self._pool.next_done()
        numbers, started = self._running.pop(ticket)
        done = len(observations)
        fitting = int(self._batch_s * done / (time.monotonic() - started))
        self._batch_size = max(1, min(fitting, 4 * done, _MOST_FILES))
        self._seen.update(zip(numbers, observations, strict=False))
        if ends_batch(observations[-1]):
            self._batch_ends.add(observations[-1].number)
        self._give_back(numbers.start + done, numbers.stop)

    def _give_back(self, start: int, stop: int) -> None:
        if start < stop:
            heapq.heappush(self._waiting, (start, stop))

    def _skip_hole(self, stop: int) -> bool:
        """When time runs out, a job may have left files undone before one that failed."""
        if (later := min(self._seen, default=stop)) >= stop:
            return False
        self.position, self.has_holes = later, True
        while self._waiting and self._waiting[0][0] < later:
            heapq.heappop(self._waiting)
        return True
