"""Pools that several threads share: each job gets a pool of one process to itself."""

import contextvars
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Generic, TypeVar, cast

from ojharness.base.own_process import LIFELINE, Dismissed
from ojharness.errors import UsageError
from ojharness.scheduling.pool import WORKER_START_S, C, InlinePool, Pool, Setup, usable_cores

T = TypeVar("T")


class _Lane(Generic[C]):
    """A pool, with the context variables under which any thread uses it."""

    def __init__(self, open_pool: Callable[[], Pool[C]], lifeline: int) -> None:
        self._open_pool = open_pool
        self._pool: Pool[C] | None = None
        self._variables = contextvars.Context()
        self._variables.run(LIFELINE.set, os.dup(lifeline))

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        self._pool = self._pool or self._variables.run(self._open_pool)
        return self._variables.run(self._pool.call, function, *arguments)

    def close(self) -> None:
        if self._pool:
            self._variables.run(self._pool.close)
        os.close(self._variables[LIFELINE] or -1)


class Lanes(Generic[C]):
    """Runs up to `size` jobs at once. Without a cluster, the first lane is this process.

    The others are workers. None starts until jobs have waited for about as long as that takes.
    """

    def __init__(self, setup: Setup, size: int | None, scheduler: str | None) -> None:
        self._setup, self.size = setup, size or usable_cores()
        self._cluster = None
        if scheduler:
            from ojharness.scheduling.cluster import ClusterPool

            self._cluster = ClusterPool[C](setup, scheduler, size)
            self.size = self._cluster.size
        self._threads = ThreadPoolExecutor(self.size, "judge")
        self._changed = threading.Condition()
        self._lanes: list[_Lane[C]] = []
        self._idle: list[_Lane[C]] = []
        self._lifeline, self._cut = os.pipe()
        self._patience_s = 0.0 if scheduler else WORKER_START_S
        self._is_closed = self._is_reserved = False

    @property
    def opened(self) -> int:
        return len(self._lanes)

    def require_open(self) -> None:
        if self._is_closed:
            raise UsageError("the runner is closed")

    def start(self, work: Callable[..., T], *arguments: object) -> Future[T]:
        """Have a thread do work that makes `call`s, once earlier work has begun."""
        with self._changed:
            self.require_open()
            return self._threads.submit(work, *arguments)

    def call(self, function: Callable[..., T], *arguments: Any, alone: bool = False) -> T:
        """A job's result. If it is to run `alone`, it waits for the others to end, and none starts."""
        lane = self._take(alone)
        try:
            return lane.call(function, *arguments)
        except Dismissed:
            raise UsageError("the runner is closed") from None
        finally:
            with self._changed:
                self._idle.append(lane)
                self._is_reserved &= not alone
                self._changed.notify_all()

    def close(self) -> None:
        """Stop the jobs under way, and drop those that wait."""
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()
        os.close(self._cut)
        self._threads.shutdown(cancel_futures=True)
        for lane in self._lanes:
            lane.close()
        os.close(self._lifeline)
        if self._cluster:
            self._cluster.close()

    def _take(self, alone: bool) -> _Lane[C]:
        with self._changed:
            while not self._is_closed and (self._is_reserved or not (self._idle or self._may_open())):
                started = time.monotonic()
                self._changed.wait(self._patience_s if self._patience_s > 0 else None)
                self._patience_s -= time.monotonic() - started
            if alone:
                self._is_reserved = True
                self._changed.wait_for(lambda: self._is_closed or len(self._idle) == len(self._lanes))
            self.require_open()
            if self._idle:
                return self._idle.pop()  # The last to have worked has the warm jails.
            self._lanes.append(_Lane(self._open_worker if self._lanes else self._open_first, self._lifeline))
            return self._lanes[-1]

    def _may_open(self) -> bool:
        return not self._lanes or (len(self._lanes) < self.size and self._patience_s <= 0)

    def _open_first(self) -> Pool[C]:
        return self._cluster.lane() if self._cluster else InlinePool(cast(C, self._setup.open()))

    def _open_worker(self) -> Pool[C]:
        from ojharness.scheduling.local import LocalPool

        return self._cluster.lane() if self._cluster else LocalPool(self._setup, 1)
