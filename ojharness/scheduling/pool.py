"""The one interface through which workflows run jobs.

A job is a module-level function and plain data. It is called as `function(bench, *arguments)`, where the
bench is whatever the process that runs it keeps warm for the problem.
"""

from __future__ import annotations

import itertools
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from ojharness.execution.isolation.jail import Sandbox
from ojharness.execution.isolation.levels import LEVELS
from ojharness.judging.context import WorkerContext, WorkerSetup

P = ParamSpec("P")
T = TypeVar("T")

Job = tuple[Callable[..., Any], tuple[Any, ...]]


class Pool(ABC):
    def __init__(self, setup: WorkerSetup, size: int) -> None:
        self.setup, self.problem = setup, setup.problem
        self.size = size
        self.levels: set[str] = set()  # Of the sandboxes that jobs have used.
        self._tickets = itertools.count()
        self._waiting: set[int] = set()
        self._finished: dict[int, Any] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def isolation(self) -> str:
        """The weakest level that any job ran under."""
        return next((level for level in reversed(LEVELS) if level in self.levels), "not needed")

    def submit(
        self, function: Callable[Concatenate[WorkerContext, P], Any], *arguments: P.args, **_: P.kwargs
    ) -> int:
        ticket = next(self._tickets)
        self._waiting.add(ticket)
        self._start(ticket, (function, arguments))
        return ticket

    def next_done(self) -> tuple[int, Any]:
        """The ticket and result of any finished job. A job's exception is raised here."""
        while True:
            ticket, result = self._finished.popitem() if self._finished else self._collect()
            if ticket in self._waiting:
                self._waiting.remove(ticket)
                if isinstance(result, BaseException):
                    raise result
                return ticket, result

    def result_of(self, ticket: int) -> Any:
        while ticket not in self._finished:
            self._finished.update([self._collect()])
        self._waiting.remove(ticket)
        if isinstance(result := self._finished.pop(ticket), BaseException):
            raise result
        return result

    def call(
        self, function: Callable[Concatenate[WorkerContext, P], T], *arguments: P.args, **_: P.kwargs
    ) -> T:
        result: T = self.result_of(self.submit(function, *arguments, **_))
        return result

    def map(self, function: Callable[..., T], arguments: Iterable[tuple[Any, ...]]) -> Iterator[T]:
        """Results in order, with every worker kept busy."""
        tickets: deque[int] = deque()
        for each in arguments:
            tickets.append(self.submit(function, *each))
            if len(tickets) >= 8 * self.size:
                yield self.result_of(tickets.popleft())
        while tickets:
            yield self.result_of(tickets.popleft())

    def drain(self) -> None:
        """Wait for the jobs under way, and drop their results."""
        while self._waiting:
            self.next_done()

    def abandon(self) -> None:
        """Drop every job whose result has not been taken."""
        self._waiting.clear()
        self._finished.clear()
        self._cancel()

    @abstractmethod
    def _start(self, ticket: int, job: Job) -> None: ...

    @abstractmethod
    def _collect(self) -> tuple[int, Any]:
        """Wait for a job to end, and give its result or its exception."""

    @abstractmethod
    def _cancel(self) -> None: ...

    @abstractmethod
    def close(self) -> None: ...


class InlinePool(Pool):
    """Runs jobs in this process, one at a time: nothing to start, and nothing to copy."""

    def __init__(self, setup: WorkerSetup, sandbox: Sandbox | None) -> None:
        super().__init__(setup, 1)
        self._context = WorkerContext(setup, sandbox)
        self._queue: deque[tuple[int, Job]] = deque()

    def _start(self, ticket: int, job: Job) -> None:
        self._queue.append((ticket, job))

    def _collect(self) -> tuple[int, Any]:
        ticket, (function, arguments) = self._queue.popleft()
        try:
            return ticket, function(self._context, *arguments)
        except Exception as error:
            return ticket, error
        finally:
            if self._context.used_sandbox:
                self.levels.add(self._context.used_sandbox.level)

    def _cancel(self) -> None:
        self._queue.clear()

    def close(self) -> None:
        self._context.close()
