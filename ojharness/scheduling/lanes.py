"""Pools that several threads share: each job gets a pool of one process to itself."""

from __future__ import annotations

import contextvars
import os
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from functools import partial
from typing import Any, Generic, TypeVar, cast

from ojharness.base.own_process import LIFELINE, Dismissed
from ojharness.errors import UsageError
from ojharness.scheduling.pool import WORKER_START_S, C, InlinePool, Pool, Setup, usable_cores

T = TypeVar("T")


class Task(Future[T]):
    """Work that makes calls on lanes, and can be stopped in the middle of one."""

    is_stopped = False
    lane: _Lane[Any] | None = None  # During a call.


class _Lane(Generic[C]):
    """A pool, with the context variables under which any thread uses it."""

    def __init__(self, open_pool: Callable[[], Pool[C]]) -> None:
        self._open_pool = open_pool
        self._pool: Pool[C] | None = None
        self._lifeline, self._cutter = os.pipe()
        self._is_cut = False
        self._variables = contextvars.Context()
        self._variables.run(LIFELINE.set, self._lifeline)

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Raises CancelledError if the lane is cut meanwhile."""
        self._pool = self._pool or self._variables.run(self._open_pool)
        try:
            return self._variables.run(self._pool.call, function, *arguments)
        except Dismissed:
            self._pool.abandon()
            raise CancelledError from None

    def cut(self) -> None:
        if not self._is_cut:
            self._is_cut = True
            os.write(self._cutter, b".")

    def mend(self) -> None:
        if self._is_cut:
            self._is_cut = False
            os.read(self._lifeline, 1)

    def close(self) -> None:
        if self._pool:
            self._variables.run(self._pool.close)
        os.close(self._lifeline)
        os.close(self._cutter)


class Lanes(Generic[C]):
    """Runs up to `size` jobs at once. Without a cluster, the first lane is this process.

    The others are workers. None starts until jobs have waited for about as long as that takes.
    """

    def __init__(self, setup: Setup, size: int | None, scheduler: str | None) -> None:
        self._setup, self.size, self._pid = setup, size or usable_cores(), os.getpid()
        self._cluster = None
        if scheduler:
            from ojharness.scheduling.cluster import ClusterPool

            self._cluster = ClusterPool[C](setup, scheduler, size)
            self.size = self._cluster.size
        self._changed = threading.Condition()
        self._queue: queue.SimpleQueue[tuple[Task[Any], Callable[[], object]] | None] = queue.SimpleQueue()
        self._tasks: set[Task[Any]] = set()  # The unfinished ones.
        self._threads = 0
        self._lanes: list[_Lane[C]] = []
        self._idle: list[_Lane[C]] = []
        self._patience_s = 0.0 if scheduler else WORKER_START_S
        self._reserved_for: Task[Any] | None = None
        self._is_closed = False

    @property
    def opened(self) -> int:
        return len(self._lanes)

    def require_open(self) -> None:
        if self._is_closed:
            raise UsageError("the runner is closed")
        if self._pid != os.getpid():
            raise UsageError("a runner cannot be used in a fork of its process: open a new one there")

    def start(self, work: Callable[..., T], *arguments: object) -> Task[T]:
        """Have a thread do `work(task, *arguments)`, once earlier work has begun."""
        self.require_open()  # First, since a fork may have inherited the lock while it was held.
        with self._changed:
            self.require_open()
            self._tasks.add(task := Task[T]())
            self._queue.put((task, partial(work, task, *arguments)))
            if self._threads < min(self.size, len(self._tasks)):
                self._threads += 1
                # An executor's threads would keep the interpreter from exiting until all work is done.
                threading.Thread(target=self._serve, name="judge", daemon=True).start()
        return task

    def call(self, task: Task[Any], function: Callable[..., T], *arguments: Any, alone: bool = False) -> T:
        """A job's result. If it is to run `alone`, it waits for the others to end, and none starts."""
        try:
            return self._take(task, alone).call(function, *arguments)
        finally:
            with self._changed:
                if task.lane:
                    task.lane.mend()
                    self._idle.append(task.lane)
                task.lane = None
                if self._reserved_for is task:
                    self._reserved_for = None
                self._changed.notify_all()

    def stop(self, task: Task[Any]) -> None:
        """End its job at once. Unless it has finished, its result is a CancelledError."""
        with self._changed:
            task.is_stopped = True
            task.cancel()
            if task.lane:
                task.lane.cut()
            self._changed.notify_all()

    def close(self) -> None:
        """Stop all work, and end the lanes. In a fork it does nothing: they are its parent's."""
        if self._pid != os.getpid():
            return
        with self._changed:
            self._is_closed = True
            for task in list(self._tasks):
                self.stop(task)
            for _ in range(self._threads):
                self._queue.put(None)
            self._changed.wait_for(lambda: len(self._idle) == len(self._lanes))
        for lane in self._lanes:
            lane.close()
        if self._cluster:
            self._cluster.close()

    def _serve(self) -> None:
        for task, work in iter(self._queue.get, None):
            if task.set_running_or_notify_cancel():
                try:
                    task.set_result(work())
                except BaseException as error:
                    task.set_exception(error)
            with self._changed:
                self._tasks.remove(task)

    def _take(self, task: Task[Any], alone: bool) -> _Lane[C]:
        with self._changed:
            while not task.is_stopped and (self._reserved_for or not (self._idle or self._may_open())):
                started = time.monotonic()
                self._changed.wait(self._patience_s if self._patience_s > 0 else None)
                self._patience_s -= time.monotonic() - started
            if alone and not task.is_stopped:
                self._reserved_for = task
                self._changed.wait_for(lambda: task.is_stopped or len(self._idle) == len(self._lanes))
            if task.is_stopped:
                raise CancelledError
            if not self._idle:
                self._idle.append(_Lane(self._open_worker if self._lanes else self._open_first))
                self._lanes.append(self._idle[-1])
            task.lane = self._idle.pop()  # The last to have worked has the warm jails.
            return task.lane

    def _may_open(self) -> bool:
        return not self._lanes or (len(self._lanes) < self.size and self._patience_s <= 0)

    def _open_first(self) -> Pool[C]:
        return self._cluster.lane() if self._cluster else InlinePool(cast(C, self._setup.open()))

    def _open_worker(self) -> Pool[C]:
        from ojharness.scheduling.local import LocalPool

        return self._cluster.lane() if self._cluster else LocalPool(self._setup, 1)
