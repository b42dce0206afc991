"""A pool of worker processes on this machine."""

import threading
import time
from collections import deque
from typing import Any

from ojharness.base.own_process import await_readable
from ojharness.scheduling.pool import WORKER_START_S, C, InlinePool, Job, Pool, Setup, usable_cores
from ojharness.scheduling.worker import Worker, WorkerDied

_FORKS_S = 0.03  # About what a fork needs to open its jails.


class LocalPool(Pool[C]):
    """Starts workers as they are needed. A job whose worker dies is tried once more.

    Given a pool `here`, it begins without workers, and runs its jobs there. Workers start once that has taken
    about as long as they need to load, and take over when the first has answered. If they may be forks, which
    need not load, they take over sooner.
    """

    def __init__(
        self, setup: Setup, size: int, here: InlinePool[C] | None = None, *, may_fork: bool = False
    ) -> None:
        super().__init__(size)
        self._setup, self._here, self._may_fork = setup, here, may_fork
        self._patience_s = WORKER_START_S
        self._idle: list[Worker] = []
        self._running: dict[Worker, tuple[int, Job]] = {}
        self._queue: deque[tuple[int, Job]] = deque()
        self._dismissed: list[Worker] = []
        self._retried: set[int] = set()

    def warm_up(self, workers: int, *, forked: bool = False) -> None:
        """Start workers before they have work, so that they load side by side."""
        while len(self._idle) + len(self._running) < min(workers, self.size):
            self._idle.append(Worker(self._setup, forked=forked))

    def _start(self, ticket: int, job: Job) -> None:
        self._queue.append((ticket, job))
        if self._here is None:
            self._dispatch()

    def _dispatch(self) -> None:
        while self._queue and len(self._running) < self.size - bool(self._here):
            # The last to have worked comes first: its jails are the warm ones.
            worker = self._idle.pop() if self._idle else Worker(self._setup)
            self._running[worker] = self._queue.popleft()
            worker.send(self._running[worker][1])

    def _hand_over(self) -> None:
        """From now on, only workers run jobs."""
        self._here = None
        self._dispatch()

    def _has_answer_within(self, seconds: float) -> bool:
        return bool(await_readable([worker.connection for worker in self._running], seconds))

    def _has_result_within(self, seconds: float) -> bool:
        self._hand_over()  # A job in this process could not be left at the deadline.
        return self._has_answer_within(seconds)

    def _run_here(self, here: InlinePool[C]) -> tuple[int, Any]:
        """The next job. If it lasts beyond our patience, workers get the others meanwhile."""
        ticket, (function, arguments, keywords) = self._queue.popleft()
        started, timer = time.monotonic(), threading.Timer(self._patience_s, self._dispatch)
        if self._patience_s <= 0:
            self._dispatch()
        elif self._queue and self.size > 1:
            timer.start()
        try:
            return ticket, here.call(function, *arguments, **keywords)
        except Exception as error:
            return ticket, error
        finally:
            timer.cancel()
            if timer.ident:
                timer.join()
            self._patience_s -= time.monotonic() - started
            self.levels |= here.levels

    def _collect(self) -> tuple[int, Any]:
        is_worth_forks = (
            len(self._queue) > 1 and self.size > 1 and self._patience_s < WORKER_START_S - _FORKS_S
        )
        if self._here and self._may_fork and is_worth_forks:
            self.warm_up(usable_cores(), forked=True)
            self._hand_over()
        if self._here and self._queue and not (self._here.is_busy or self._has_answer_within(0)):
            return self._run_here(self._here)
        self._hand_over()
        while True:
            ready = await_readable([worker.connection for worker in self._running])
            worker = next(worker for worker in self._running if worker.connection in ready)
            try:
                result, level = worker.receive()
            except WorkerDied as death:
                ticket, job = self._running.pop(worker)
                worker.close()
                if ticket in self._retried:
                    self._dispatch()
                    return ticket, death
                self._retried.add(ticket)
                self._start(ticket, job)
                continue
            ticket, _ = self._running.pop(worker)
            self._idle.append(worker)
            self._dispatch()
            self._ran_under(level)
            return ticket, result

    def _cancel(self) -> None:
        self._queue.clear()
        for worker in self._running:
            worker.dismiss()
        while len(self._dismissed) > self.size:  # Those have long since ended.
            self._dismissed.pop(0).close()
        self._dismissed += self._running
        self._running.clear()

    def close(self) -> None:
        self._cancel()
        for worker in self._idle:
            worker.dismiss()
        for worker in self._dismissed + self._idle:
            worker.close()
        self._dismissed, self._idle = [], []
