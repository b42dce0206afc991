"""A pool of worker processes on this machine."""

import os
import select
from collections import deque
from typing import Any

from ojharness.execution.isolation.jail import Sandbox
from ojharness.judging.context import WorkerSetup
from ojharness.scheduling.pool import Job, Pool
from ojharness.scheduling.worker import Worker, WorkerDied


def usable_cores() -> int:
    """The cores that we may run on, less what a container's CPU quota withholds."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    try:
        with open("/sys/fs/cgroup/cpu.max") as file:
            quota, period = map(int, file.read().split())
        return max(1, min(cores, quota // period))
    except (OSError, ValueError):
        return cores


class LocalPool(Pool):
    def __init__(self, setup: WorkerSetup, sandbox: Sandbox | None, size: int) -> None:
        super().__init__(setup, size)
        self._sandbox = sandbox
        self._idle: list[Worker] = []
        self._running: dict[Worker, tuple[int, Job]] = {}
        self._queue: deque[tuple[int, Job]] = deque()
        self._dismissed: list[Worker] = []
        self._retried: set[int] = set()

    def warm_up(self, workers: int) -> None:
        """Start workers before they have work, so that they load side by side."""
        while len(self._idle) + len(self._running) < min(workers, self.size):
            self._idle.append(Worker(self.setup, self._sandbox))

    def _start(self, ticket: int, job: Job) -> None:
        self._queue.append((ticket, job))
        self._dispatch()

    def _dispatch(self) -> None:
        while self._queue and len(self._running) < self.size:
            # The last to have worked comes first: its jails are the warm ones.
            worker = self._idle.pop() if self._idle else Worker(self.setup, self._sandbox)
            self._running[worker] = self._queue.popleft()
            worker.send(self._running[worker][1])

    def _collect(self) -> tuple[int, Any]:
        while True:
            poller = select.poll()
            for worker in self._running:
                poller.register(worker, select.POLLIN)
            ready = poller.poll()[0][0]
            worker = next(worker for worker in self._running if worker.fileno() == ready)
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
            self.levels.update([level] if level else [])
            return ticket, result

    def _cancel(self) -> None:
        self._queue.clear()
        for worker in self._running:
            worker.dismiss()
        self._dismissed += self._running
        self._running.clear()

    def close(self) -> None:
        self._cancel()
        for worker in self._idle:
            worker.dismiss()
        for worker in self._dismissed + self._idle:
            worker.close()
        self._dismissed, self._idle = [], []
