"""The one interface through which jobs are run.

A job is a module-level function and plain data. It is called as `function(context, *arguments)`, where the
context is whatever the process that runs it keeps from job to job.
"""

from __future__ import annotations

import contextlib
import itertools
import math
import os
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, Self, TypeVar

from ojharness.errors import JudgeError

P = ParamSpec("P")
T = TypeVar("T")

Job = tuple[Callable[..., Any], tuple[Any, ...], dict[str, Any]]  # A function, its arguments and keywords.

WORKER_START_S = 0.1  # About what a new worker needs to load. Less work than this is done without one.


class OutOfTime(Exception):
    """A pool's deadline has passed while somebody waited for a job."""


class Context(Protocol):
    """What a process keeps from job to job."""

    @property
    def isolation(self) -> str | None: ...

    def close(self) -> None: ...


class Setup(Protocol):
    """Plain data from which any process can open a context."""

    def open(self) -> Context: ...


C = TypeVar("C", bound=Context)


def usable_cores() -> int:
    """The cores that we may run on, less what a container's CPU quota withholds."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    try:
        with open("/sys/fs/cgroup/cpu.max") as file:
            quota, period = map(int, file.read().split())
        return max(1, min(cores, quota // period))
    except (OSError, ValueError):
        return cores


class Pool(ABC, Generic[C]):
    """Runs up to `size` jobs at once. Each job has a ticket, by which its result is claimed."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.levels: set[str] = set()  # Of the sandboxes that jobs have used.
        self.deadline = math.inf  # On the monotonic clock. No job is waited for beyond it.
        self._tickets = itertools.count()
        self._waiting: set[int] = set()
        self._finished: dict[int, Any] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def submit(
        self, function: Callable[Concatenate[C, P], Any], *arguments: P.args, **keywords: P.kwargs
    ) -> int:
        ticket = next(self._tickets)
        self._waiting.add(ticket)
        self._start(ticket, (function, arguments, keywords))
        return ticket

    def next_done(self) -> tuple[int, Any]:
        """The ticket and result of any finished job. A job's exception is raised here."""
        while True:
            ticket, result = self._finished.popitem() if self._finished else self._collect_in_time()
            if ticket in self._waiting:
                self._waiting.remove(ticket)
                if isinstance(result, BaseException):
                    raise result
                return ticket, result

    def result_of(self, ticket: int) -> Any:
        while ticket not in self._finished:
            self._finished.update([self._collect_in_time()])
        self._waiting.remove(ticket)
        if isinstance(result := self._finished.pop(ticket), BaseException):
            raise result
        return result

    def peek(self, ticket: int) -> Any:
        """Its result or exception, if that has been collected already. It is still to be claimed."""
        return self._finished.get(ticket)

    def call(self, function: Callable[Concatenate[C, P], T], *arguments: P.args, **keywords: P.kwargs) -> T:
        result: T = self.result_of(self.submit(function, *arguments, **keywords))
        return result

    def map(self, function: Callable[..., T], arguments: Iterable[tuple[Any, ...]]) -> Iterator[T]:
        """Results in order, with every worker kept busy."""
        tickets: deque[int] = deque()
        try:
            for each in arguments:
                tickets.append(self.submit(function, *each))
                if len(tickets) >= 8 * self.size:
                    yield self.result_of(tickets.popleft())
            while tickets:
                yield self.result_of(tickets.popleft())
        finally:  # After an error nobody wants the rest, and the next caller must not be handed them.
            self._waiting.difference_update(tickets)

    def drain(self) -> None:
        """Wait for the jobs under way, and drop their results."""
        while self._waiting:
            self.next_done()

    def settle(self, seconds: float) -> None:
        """Drop the jobs under way. Those that do not end within so long are stopped."""
        self.deadline = time.monotonic() + seconds
        with contextlib.suppress(OutOfTime, JudgeError):
            self.drain()
        self.deadline = math.inf
        self.abandon()

    def abandon(self) -> None:
        """Drop every job whose result has not been taken."""
        self._waiting.clear()
        self._finished.clear()
        self._cancel()

    def _collect_in_time(self) -> tuple[int, Any]:
        if self.deadline < math.inf and not self._has_result_within(self.deadline - time.monotonic()):
            raise OutOfTime
        return self._collect()

    def _has_result_within(self, seconds: float) -> bool:
        """A pool that cannot wait for a while says whether there is any time left."""
        return seconds > 0

    def _ran_under(self, level: str | None) -> None:
        self.levels.update([level] if level else [])

    @abstractmethod
    def _start(self, ticket: int, job: Job) -> None: ...

    @abstractmethod
    def _collect(self) -> tuple[int, Any]:
        """Wait for a job to end, and give its result or its exception."""

    @abstractmethod
    def _cancel(self) -> None: ...

    @abstractmethod
    def close(self) -> None: ...


class InlinePool(Pool[C]):
    """Runs jobs in this process, one at a time: nothing to start, and nothing to copy."""

    def __init__(self, context: C) -> None:
        super().__init__(1)
        self._context = context
        self.is_busy = False  # Whether we are inside one of its jobs.
        self._queue: deque[tuple[int, Job]] = deque()

    def _start(self, ticket: int, job: Job) -> None:
        self._queue.append((ticket, job))

    def _collect(self) -> tuple[int, Any]:
        ticket, (function, arguments, keywords) = self._queue.popleft()
        was_busy, self.is_busy = self.is_busy, True
        try:
            return ticket, function(self._context, *arguments, **keywords)
        except Exception as error:
            return ticket, error
        finally:
            self.is_busy = was_busy
            self._ran_under(self._context.isolation)

    def _cancel(self) -> None:
        self._queue.clear()

    def close(self) -> None:
        self._context.close()
