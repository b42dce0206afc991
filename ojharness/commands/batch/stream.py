"""Results in the order of their requests, with a bound on what is held meanwhile."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

from msgspec.structs import replace

from ojharness.commands.batch.judge import Judge
from ojharness.errors import JudgeError, UsageError
from ojharness.model import MIB
from ojharness.results import BadRequest, BatchResult, TestWithOutput
from ojharness.scheduling.lanes import Task

Result = BatchResult | BadRequest

_AHEAD = 4  # Unfinished requests for each lane.
# Finished ones wait behind a slow one. Up to these bounds, the other lanes go on meanwhile.
_MOST_HELD, _MOST_HELD_BYTES = 4096, 128 * MIB
_TEST_BYTES = 300  # The record of one.


class Stream:
    """Requests under way, and results that wait for their turn. One thread uses it."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._in_order: deque[tuple[object, Task[BatchResult]]] = deque()
        self._unfinished: set[Task[BatchResult]] = set()
        self._sizes: dict[Task[BatchResult], int] = {}
        self._bytes = 0

    def __bool__(self) -> bool:
        return bool(self._in_order)

    @property
    def has_result(self) -> bool:
        return bool(self._in_order) and self._in_order[0][1].done()

    @property
    def has_room(self) -> bool:
        is_full = len(self._in_order) >= _MOST_HELD or self._bytes >= _MOST_HELD_BYTES
        return not is_full and len(self._unfinished) < _AHEAD * self._judge.lanes.size

    def put(self, request: object) -> None:
        """A UsageError may stand in place of a request that could not even be read."""
        self._judge.lanes.require_open()
        try:
            if isinstance(request, UsageError):
                raise request
            task, size = self._judge.start(request)
        except UsageError as error:
            task, size = Task(), 0
            task.set_exception(UsageError(str(error)))  # Without its traceback, which holds the request.
        self._in_order.append((request.get("id") if isinstance(request, Mapping) else None, task))
        self._unfinished.add(task)
        self._resize(task, size)

    def wait(self, *others: Future[Any]) -> Iterator[Result]:
        """Until a request or one of the `others` has finished. Gives the results whose turn has come."""
        if not self.has_result:
            wait([*self._unfinished, *others], return_when=FIRST_COMPLETED)
        self._count_finished()
        while self.has_result:
            id, task = self._in_order.popleft()
            self._unfinished.discard(task)
            self._bytes -= self._sizes.pop(task)
            self._judge.lanes.require_open()
            try:
                yield replace(self._judge.result_of(task), id=id)
            except JudgeError as error:
                yield BadRequest(id=id, error=str(error))

    def drop(self) -> None:
        """Stop the requests that are unfinished."""
        for task in self._unfinished:
            self._judge.lanes.stop(task)

    def _count_finished(self) -> None:
        for task in [task for task in self._unfinished if task.done()]:
            self._unfinished.remove(task)
            has_failed = task.cancelled() or task.exception()
            self._resize(task, 0 if has_failed else _bytes_held_by(task.result()))

    def _resize(self, task: Task[BatchResult], size: int) -> None:
        self._bytes += size - self._sizes.get(task, 0)
        self._sizes[task] = size


def _bytes_held_by(result: BatchResult) -> int:
    outputs = sum(len(test.output) for test in result.tests if isinstance(test, TestWithOutput))
    shown = (result.failure.input, result.failure.expected, result.failure.got) if result.failure else ()
    return _TEST_BYTES * len(result.tests) + outputs + sum(map(len, shown))
