"""Spreading candidates over the workers, and handing back what they saw in the candidates' own order."""

import heapq
import time
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from ojharness.judging.context import WorkerContext
from ojharness.scheduling.pool import Pool
from ojharness.search.candidate import Candidate, InputSource, Observation, Outcome
from ojharness.search.jobs import ends_batch, make_inputs, try_inputs
from ojharness.search.matchup import Matchup
from ojharness.search.tuning import TUNING

_BATCH_GROWTH = 4


class Entry(Struct):
    """A candidate on its way through the workers."""

    source: InputSource
    candidate: Candidate
    is_large: bool  # Whether it may take long. It then gets jobs of its own, and no other input waits for it.
    made: Observation | None = None  # As its maker gave it.
    seen: Observation | None = None  # The same, or what has come of it since.

    @property
    def is_done(self) -> bool:
        return self.seen is not None and self.seen.outcome is not Outcome.PENDING


class _Queue(Struct):
    """The places that wait for one kind of job."""

    places: list[int] = []  # A heap.
    batch_size: int = 1

    def first(self, default: int) -> int:
        return self.places[0] if self.places else default


class _Job(Struct):
    queue: _Queue
    places: list[int]
    started: float


class Workload:
    """The candidates that are proposed and not yet taken. Each has a place, counted from the search's start.

    An input is made by one job and tried by another, so that `screen` can spare it its run in between.
    Jobs end in any order, and are sized to take about `batch_s` each.
    """

    def __init__(
        self, pool: Pool[WorkerContext], batch_s: float, screen: Callable[[Candidate, Observation], None]
    ) -> None:
        self._pool, self._batch_s, self._screen = pool, batch_s, screen
        self._entries: dict[int, Entry] = {}
        self._next = 0  # The place that is to be taken next.
        self._to_make, self._to_try = _Queue(), _Queue()
        self._jobs: dict[int, _Job] = {}
        self._batch_ends: set[int] = set()  # Nothing after these is started until they have been taken.
        self._first_places: dict[bytes, int] = {}  # Of each input that is made and not yet taken.
        self._held_bytes = 0
        self._has_tried = False
        self.has_holes = False  # Whether candidates were left out because time ran out.

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, source: InputSource, candidate: Candidate, *, is_large: bool) -> None:
        place = self._next + len(self._entries)
        self._entries[place] = Entry(source, candidate, is_large)
        heapq.heappush(self._to_make.places, place)

    def cancel(self, source: InputSource) -> None:
        """Give up the waiting candidates of a source that has ended."""
        self.wait_for_jobs()
        for entry in self._entries.values():
            if entry.source is source:
                entry.made = entry.seen = replace(entry.made or Observation(), outcome=Outcome.NO_MORE)
            elif entry.seen and entry.seen.outcome is Outcome.REPEAT:
                entry.seen.outcome = Outcome.PENDING  # It may have repeated one of those.
        self._queue_again()

    def forget_runs(self) -> None:
        """Have the inputs that were tried ahead tried again. The workers must be idle."""
        for entry in self._entries.values():
            entry.seen = entry.made and replace(entry.made)
        self._queue_again()

    def _queue_again(self) -> None:
        self._first_places.clear()
        self._batch_ends = {
            at for at, entry in self._entries.items() if entry.seen and ends_batch(entry.seen)
        }
        waiting = {place: entry for place, entry in self._entries.items() if not entry.is_done}
        self._to_make.places = [place for place, entry in waiting.items() if entry.seen is None]
        self._to_try.places = [place for place, entry in waiting.items() if entry.seen]

    def take(
        self, matchup: Matchup | None, most: int, deadline: float, on_wait: Callable[[], None]
    ) -> Entry | None:
        """The next candidate, once it is done. None if there is none, or if the deadline passes first.

        Only the first `most` are worked on meanwhile.
        """
        while self._entries and not self._entries[self._next].is_done:
            self._start_jobs(matchup, self._next + most, deadline)
            if self._entries[self._next].is_done:
                break
            if self._jobs:
                on_wait()
                self._collect()
                self._start_jobs(matchup, self._next + most, deadline)  # They work while we observe.
            elif not self._skip_to_failure():
                return None
        return self._pop() if self._entries else None

    def wait_for_jobs(self) -> None:
        """Wait until the workers are idle. What they saw is kept."""
        while self._jobs:
            self._collect()

    def _pop(self) -> Entry:
        entry = self._entries.pop(self._next)
        if entry.seen:
            self._held_bytes -= len(entry.seen.data)
            self._first_places.pop(entry.seen.data, None)
        self._batch_ends.discard(self._next)
        self._next += 1
        return entry

    def _start_jobs(self, matchup: Matchup | None, stop: int, deadline: float) -> None:
        """Give each idle worker the earliest work there is."""
        stop = min([stop, self._next + len(self._entries), *self._batch_ends])
        while len(self._jobs) < self._pool.size:
            seconds = min(2 * self._batch_s, deadline - time.monotonic())
            # An input may repeat any before it, so it waits until those are made.
            making = [job.places[0] for job in self._jobs.values() if job.queue is self._to_make]
            unmade = [place for place in making if not self._entries[place].is_large]
            try_stop = min([stop, self._to_make.first(stop), *unmade])
            has_room = self._held_bytes < TUNING.most_held_bytes or self._to_make.first(stop) == self._next
            if self._to_try.first(stop) < try_stop and (seconds > 0 or not self._has_tried):
                self._start_trying(self._batch(self._to_try, try_stop, stop), matchup, seconds)
            elif self._to_make.first(stop) < stop and seconds > 0 and has_room:
                places = self._batch(self._to_make, stop, stop)
                makes = [self._entries[place].candidate.make for place in places]
                ticket = self._pool.submit(make_inputs, makes, matchup, seconds)
                self._jobs[ticket] = _Job(self._to_make, places, time.monotonic())
            else:
                return

    def _batch(self, queue: _Queue, before: int, stop: int) -> list[int]:
        """Take the earliest places off a queue, and leave the other workers their share."""
        size = min(queue.batch_size, (stop - self._next) // self._pool.size)
        places, large = [heapq.heappop(queue.places)], list[int]()
        while len(places) < size and queue.first(before) < before and not self._entries[places[0]].is_large:
            place = heapq.heappop(queue.places)
            (large if self._entries[place].is_large else places).append(place)
        for place in large:
            heapq.heappush(queue.places, place)
        return places

    def _start_trying(self, places: list[int], matchup: Matchup | None, seconds: float) -> None:
        inputs = []
        for place in places:
            candidate, seen = self._entries[place].candidate, self._entries[place].seen
            assert seen
            if self._first_places.setdefault(seen.data, place) < place and not candidate.origin.is_listed:
                seen.outcome = Outcome.REPEAT
            self._screen(candidate, seen)
            if seen.outcome is Outcome.PENDING:
                inputs.append((place, candidate.origin, replace(seen)))
        if inputs:
            self._has_tried = True
            ticket = self._pool.submit(try_inputs, inputs, matchup, seconds)
            self._jobs[ticket] = _Job(self._to_try, [place for place, _, _ in inputs], time.monotonic())

    def _collect(self) -> None:
        ticket, observations = self._pool.next_done()
        job, done = self._jobs.pop(ticket), len(observations)
        if not self._entries[job.places[0]].is_large:
            fitting = int(self._batch_s * done / (time.monotonic() - job.started))
            job.queue.batch_size = max(1, min(fitting, _BATCH_GROWTH * max(done, job.queue.batch_size)))
        for place, seen in zip(job.places, observations, strict=False):
            entry = self._entries[place]
            if entry.seen:
                seen.data = entry.seen.data
            else:
                entry.made = replace(seen)
                self._held_bytes += len(seen.data)
            entry.seen = seen
            if not entry.is_done:
                heapq.heappush(self._to_try.places, place)
        if ends_batch(observations[-1]):
            self._batch_ends.add(job.places[done - 1])
        for place in job.places[done:]:
            heapq.heappush(job.queue.places, place)

    def _skip_to_failure(self) -> bool:
        """When time runs out, candidates may be left undone before one that failed. Pass over those."""
        failed = [at for at, one in self._entries.items() if one.seen and one.seen.outcome is Outcome.FAILED]
        while failed and self._next < failed[0]:
            self.has_holes = True
            self._pop()
        self._queue_again()
        return bool(failed)
