"""Spreading candidates over the workers, and handing back what they saw in the candidates' own order."""

import heapq
import math
import time
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from ojharness.judging.context import WorkerContext
from ojharness.scheduling.pool import OutOfTime, Pool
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
    skips_validators: bool = False
    charged: float = 0.0  # What its source has paid for it in advance.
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
    is_large: bool


class Workload:
    """The candidates that are proposed and not yet taken. Each has a place, counted from the search's start.

    An input is made by one job and tried by another, so that `screen` can spare it its run in between.
    Jobs end in any order, and are sized to take about `batch_s` each.
    """

    def __init__(
        self,
        pool: Pool[WorkerContext],
        batch_s: float,
        screen: Callable[[Candidate, Observation], None],
        *,
        overtakes: bool = False,
    ) -> None:
        """If it `overtakes`, small inputs do not wait for a large one, which is taken whenever it is done."""
        self._pool, self._batch_s, self._screen = pool, batch_s, screen
        self._entries: dict[int, Entry] = {}
        self._next = self._end = 0  # The place that is to be taken next, and the one that is to be filled.
        self._overtakes = overtakes
        self._overtaken: list[int] = []
        self._are_small_slow = False  # Whether a small input has taken long, and passed.
        self.cutoff = math.inf  # On the monotonic clock: when jobs are stopped.
        self.was_cut = False  # Whether a run was stopped because time ran out.
        self._to_make, self._to_try = _Queue(), _Queue()
        self._jobs: dict[int, _Job] = {}
        self._batch_ends: set[int] = set()  # Nothing after these is started until they have been taken.
        self._first_places: dict[bytes, int] = {}  # Of each input that is made and not yet taken.
        self._held_bytes = 0
        self._has_tried = False
        self.has_holes = False  # Whether candidates were left out because time ran out.

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, entry: Entry) -> None:
        self._entries[self._end] = entry
        heapq.heappush(self._to_make.places, self._end)
        self._end += 1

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
        while self._entries:
            if (place := self._done_place()) is not None:
                return self._pop(place)
            self._start_jobs(matchup, self._next + most, deadline)
            if self._done_place() is not None:
                continue
            if self._may_overtake():
                self._overtaken.append(self._next)
                self._next += 1
            elif self._jobs:
                on_wait()
                self._collect()
                self._start_jobs(matchup, self._next + most, deadline)  # They work while we observe.
            elif not self._skip_to_failure():
                break
        return None

    def wait_for_jobs(self) -> None:
        """Wait until the workers are idle. What they saw is kept."""
        while self._jobs:
            self._collect()

    def _done_place(self) -> int | None:
        for place in self._overtaken:
            if self._entries[place].is_done:
                return place
        entry = self._entries.get(self._next)
        return self._next if entry and entry.is_done else None

    def _may_overtake(self) -> bool:
        """Listed inputs keep their order, so that the first of them to fail is the one that is reported."""
        entry = self._entries.get(self._next)
        if not (self._overtakes and self._jobs and entry):
            return False
        return entry.is_large and not entry.candidate.origin.is_listed

    def _pop(self, place: int) -> Entry:
        entry = self._entries.pop(place)
        if entry.seen:
            self._held_bytes -= len(entry.seen.data)
            self._first_places.pop(entry.seen.data, None)
        self._batch_ends.discard(place)
        if place == self._next:
            self._next += 1
        else:
            self._overtaken.remove(place)
        return entry

    def _start_jobs(self, matchup: Matchup | None, stop: int, deadline: float) -> None:
        """Give each idle worker the earliest work there is."""
        stop = min([stop, self._end, *self._batch_ends])
        while len(self._jobs) < self._pool.size:
            seconds = min(2 * self._batch_s, deadline - time.monotonic())
            # An input may repeat any before it, so it waits until those are made.
            making = [job.places[0] for job in self._jobs.values() if job.queue is self._to_make]
            unmade = [place for place in making if not self._entries[place].is_large]
            try_stop = min([stop, self._to_make.first(stop), *unmade])
            has_room = self._held_bytes < TUNING.most_held_bytes or self._to_make.first(stop) <= self._next
            if self._to_try.first(stop) < try_stop and (seconds > 0 or not self._has_tried):
                self._start_trying(self._batch(self._to_try, try_stop, stop), matchup, seconds)
            elif self._to_make.first(stop) < stop and seconds > 0 and has_room:
                places = self._batch(self._to_make, stop, stop)
                makes = [self._entries[place].candidate.make for place in places]
                ticket = self._pool.submit(make_inputs, makes, matchup, seconds)
                self._note_job(ticket, self._to_make, places)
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
            entry = self._entries[place]
            candidate, seen = entry.candidate, entry.seen
            assert seen
            seen.skips_validators = entry.skips_validators
            if self._first_places.setdefault(seen.data, place) < place and not candidate.origin.is_listed:
                seen.outcome = Outcome.REPEAT
            self._screen(candidate, seen)
            if seen.outcome is Outcome.PENDING:
                inputs.append((place, candidate.origin, replace(seen)))
        if inputs:
            self._has_tried = True
            ticket = self._pool.submit(try_inputs, inputs, matchup, seconds)
            self._note_job(ticket, self._to_try, [place for place, _, _ in inputs])

    def _note_job(self, ticket: int, queue: _Queue, places: list[int]) -> None:
        entry = self._entries[places[0]]
        is_large = entry.is_large or (entry.seen is not None and len(entry.seen.data) > TUNING.large_bytes)
        self._jobs[ticket] = _Job(queue, places, time.monotonic(), is_large)

    def _next_done(self) -> tuple[int, list[Observation]] | None:
        """None once the jobs have been stopped at the cutoff.

        A small input that takes unusually long is waited for, since it is likely to be a counterexample.
        """
        tries_small = any(job.queue is self._to_try and not job.is_large for job in self._jobs.values())
        is_patient = tries_small and not self._are_small_slow
        self._pool.deadline = math.inf if is_patient else self.cutoff
        try:
            return self._pool.next_done()
        except OutOfTime:
            self._pool.abandon()
            self.was_cut |= any(job.queue is self._to_try for job in self._jobs.values())
            self._jobs.clear()
            self._queue_again()
            return None
        finally:
            self._pool.deadline = math.inf

    def _collect(self) -> None:
        if (result := self._next_done()) is None:
            return
        ticket, observations = result
        job, done = self._jobs.pop(ticket), len(observations)
        if not job.is_large:
            self._are_small_slow |= any(
                seen.outcome is Outcome.PASSED and seen.busy_s > TUNING.overrun_s for seen in observations
            )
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
        for place in [at for at in self._entries if failed and at < failed[0]]:
            self.has_holes = True
            self._pop(place)
        self._queue_again()
        return bool(failed)
