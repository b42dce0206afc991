"""Spreading a search over the workers, so that it finds the same file however many there are."""

import heapq
import math
import time
from collections import Counter

from ojharness.base.text import count_of
from ojharness.judging.cases import situation_names
from ojharness.search.batch import FIRST_FILES, Lead, Trial, try_files
from ojharness.search.differential import ProgramPair
from ojharness.search.size_schedule import OracleLimit, SizeSchedule
from ojharness.session import Session

DEFAULT_S = 10.0
_REFUND_S, _MOST_REFUNDS = 1.0, 10
_JOB_S = 0.1
_REMOTE_JOB_S = 0.5
_MOST_FILES = 2000  # In one job.
_UNSIZED_TIMEOUTS = 3  # After so many, with most files unanswered, the brute force counts as broken.


class Search:
    """Jobs end in any order, but their results are taken in the order of the files."""

    def __init__(
        self,
        session: Session,
        pair: ProgramPair,
        schedule: SizeSchedule,
        seconds: float | None,
        files: int | None,
    ) -> None:
        self.session, self.pair, self.schedule = session, pair, schedule
        self._is_default_budget = seconds is None and files is None and not schedule.calls[0].finite
        self.budget_s = DEFAULT_S if self._is_default_budget else seconds or math.inf
        self.end = files or 1 << 62  # The first file that is not wanted.
        self.files = self.cases = 0
        self.seconds = 0.0
        self.complete = False
        self.situations = Counter(dict.fromkeys(situation_names(session.problem), 0))
        self.ceilings: list[OracleLimit] = []
        self.unanswered = 0
        self._settled = 0  # Every file before this one is dealt with.
        self._next = 0
        self._gaps: list[tuple[int, int]] = []  # A heap of ranges that jobs handed back.
        self._running: dict[int, tuple[range, float]] = {}
        self._finished: dict[int, Trial] = {}
        self._batch = 1
        self._most_bytes = math.inf
        self._digests: dict[int, list[str]] = {}

    def next_lead(self) -> Lead | None:
        """The first failing file after the last one returned, or None once the budget is spent."""
        pool, resumed = self.session.pool, time.monotonic() - self.seconds
        try:
            while True:
                self.seconds = time.monotonic() - resumed
                lead = self._settle()
                if lead is None:
                    while (
                        len(self._running) < pool.size and self.seconds < self.budget_s and self._start_job()
                    ):
                        pass
                    self._report()
                if lead or not self._running:
                    break
                self._take(*pool.next_done())
            while self._running:  # What follows needs the machine to itself.
                self._take(*pool.next_done())
            # When time runs out, a job may have left files undone before one that failed.
            while lead is None and self._finished:
                self._settled = min(self._finished)
                lead = self._settle()
            return lead
        finally:
            self.seconds = time.monotonic() - resumed

    def stop_within(self, files: int, seconds: float) -> None:
        self.end = min(self.end, self._settled + files)
        self.budget_s = min(self.budget_s, self.seconds + seconds)

    def prefer_smaller_than(self, size: int) -> None:
        self._most_bytes = size - 1

    def notes(self) -> list[str]:
        slow = f"{self.pair.oracle.path} is too slow" if self.pair.oracle else ""
        tightest = {(one.call, bool(one.cases), one.size is None): one for one in self.ceilings}
        notes = list({f"{slow} {ceiling.in_words(self.schedule)}": None for ceiling in tightest.values()})
        if self.unanswered:
            notes.append(f"{slow} for {count_of(self.unanswered, 'file')}, which went untried")
        for which, digests in self._digests.items():
            call = self.schedule.calls[which]
            if (
                len(digests) >= FIRST_FILES // 2
                and len(set(digests)) == 1
                and (call.program or call.is_function)
            ):
                how = ", which is its first argument" if call.program else ""
                notes.append(f"{call.name} made the same input every time: it seems to ignore its seed{how}")
        return notes

    def _start_job(self) -> bool:
        leads = [trial.lead.index for trial in self._finished.values() if trial.lead]
        start, stop = self._gaps[0] if self._gaps else (self._next, self.end)
        if start >= min([self.end, *leads]):
            return False
        fair_share = max(1, (self.end - start) // self.session.pool.size)
        indices = range(start, min(stop, self.end, start + min(self._batch, fair_share)))
        if self._gaps:
            heapq.heappop(self._gaps)
            if indices.stop < stop:
                heapq.heappush(self._gaps, (indices.stop, stop))
        else:
            self._next = indices.stop
        seconds = min(2 * self._job_s, self.budget_s - self.seconds)
        ticket = self.session.pool.submit(
            try_files, self.pair, self.schedule, indices, self.ceilings[:], self._most_bytes, seconds
        )
        self._running[ticket] = indices, time.monotonic()
        return True

    @property
    def _job_s(self) -> float:
        return _REMOTE_JOB_S if self.session.options.scheduler else _JOB_S

    def _take(self, ticket: int, trial: Trial) -> None:
        indices, started = self._running.pop(ticket)
        done = trial.stop - trial.start
        self._batch = max(
            1, min(int(self._job_s * done / (time.monotonic() - started)), 4 * done, _MOST_FILES)
        )
        self.files += trial.files
        self.cases += trial.cases
        self.situations.update(trial.situations)
        for which, digest in trial.digests:
            self._digests.setdefault(which, []).append(digest)
        self._finished[trial.start] = trial
        if trial.exhausted:
            self.end = min(self.end, trial.stop)
        elif trial.stop < indices.stop:
            heapq.heappush(self._gaps, (trial.stop, indices.stop))

    def _settle(self) -> Lead | None:
        while trial := self._finished.pop(self._settled, None):
            self._settled = trial.stop
            if trial.exhausted:
                self.complete = not self._gaps or self._gaps[0][0] >= self.end
            if (
                trial.lead
                and trial.lead.index < self.end
                and not self._is_beyond_reach(trial.lead, trial.overwhelmed)
            ):
                return trial.lead
        return None

    def _is_beyond_reach(self, lead: Lead, overwhelmed: int) -> bool:
        if not (overwhelmed and self.pair.brute):
            return False
        if ceiling := OracleLimit.above(self.schedule.step(lead.index)[0], overwhelmed, self.schedule):
            self.ceilings.append(ceiling)
            self._restart_from(lead.index)
            return True
        self.unanswered += 1
        return self.unanswered < _UNSIZED_TIMEOUTS or 2 * self.unanswered < lead.index

    def _restart_from(self, index: int) -> None:
        """Later files were made without the new ceiling, and with fewer workers they would not have been."""
        while self._running:
            self._take(*self.session.pool.next_done())
        self._finished.clear()
        self._gaps.clear()
        self._settled = self._next = index
        # Nobody asked for this budget, so it need not pay for learning the brute force's limits.
        self.budget_s += _REFUND_S if self._is_default_budget and len(self.ceilings) <= _MOST_REFUNDS else 0

    def _report(self) -> None:
        if not self.session.options.listener:
            return
        detail = (
            f"{self.files:,} files, {self.cases:,} cases, "
            f"{self.cases / max(self.seconds, 0.001):,.0f} cases/s"
        )
        if self.situations:
            detail += f", {sum(map(bool, self.situations.values()))} of {len(self.situations)} situations"
        share = max(self.seconds / self.budget_s, self._settled / self.end)
        self.session.report("searching", share, 1 if share > 1e-9 else None, detail)
