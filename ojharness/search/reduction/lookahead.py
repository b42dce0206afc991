"""Shrinking on all cores, with the very result that one core gives.

A shrinker asks about one candidate at a time, and most answers are no. So a forked copy of this process, the
scout, runs on as if every answer were no, and tells which candidates would follow. Workers try those in
advance. The shrinker itself still hears each true answer in its own order, and the first yes ends the scout.
"""

from __future__ import annotations

import contextlib
import os
import signal
import time
from multiprocessing.connection import Connection, Pipe
from typing import Self

from ojharness.base.own_process import fork_keeping
from ojharness.judging.context import WorkerContext
from ojharness.scheduling.pool import Pool
from ojharness.search.reduction.predicate import Fails, Predicate
from ojharness.search.tuning import TUNING

_OPENED = "opened predicate"  # A key of a worker's memo.
_SMOOTHING, _SCOUT_PATIENCE_S = 0.2, 0.1  # Neither changes a result.


class Lookahead:
    """A predicate as a function that uses the workers. Its caller must stay inside the `with` block."""

    def __init__(self, predicate: Predicate, ask_here: Fails, workers: Pool[WorkerContext] | None) -> None:
        self._predicate, self._ask_here = predicate, ask_here
        self._workers = workers if workers and workers.size > 1 else None
        self._serial = os.urandom(8)
        self._running: dict[int, bytes] = {}
        self._answers: dict[bytes, bool] = {}
        self._scout: tuple[int, Connection] | None = None
        self._master: Connection | None = None  # Only the scout has one.
        self._noes = 0
        self._trying_s = self._making_s = 0.0
        self._began_at = self._answered_at = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if self._master:
            os._exit(0)
        self._end_scout()
        while self._running and not error:  # What follows may time a run.
            self._collect()

    def __call__(self, candidate: bytes) -> bool:
        asked_at = time.monotonic()
        self._making_s += _SMOOTHING * (asked_at - self._answered_at - self._making_s)
        is_foreseen = candidate in self._answers or candidate in self._running.values()
        if not (is_foreseen or self._master):
            self._end_scout()
            if self._is_worth_sharing():
                self._start_scout()
        if self._master:
            self._master.send_bytes(candidate)
            self._master.recv_bytes()
            return False
        if is_foreseen or self._scout:
            answer = self._ask_workers(candidate)
        else:
            answer = self._ask_here(candidate)
            self._note_time(time.monotonic() - asked_at)
        self._noes = 0 if answer else self._noes + 1
        if answer:
            self._end_scout()
            self._answers.clear()
        self._answered_at = time.monotonic()
        return answer

    def _note_time(self, seconds: float) -> None:
        # One slow try, such as the first, says little of the next.
        self._trying_s += _SMOOTHING * (
            min(seconds, 2 * self._trying_s + TUNING.worth_sharing_s) - self._trying_s
        )

    def _is_worth_sharing(self) -> bool:
        """Whether a try costs more than the messages and than making its candidate twice, and most fail."""
        is_costly = self._trying_s >= max(TUNING.worth_sharing_s, 2 * self._making_s)
        is_long = time.monotonic() - self._began_at >= TUNING.alone_s
        return self._workers is not None and is_costly and is_long and self._noes > 1

    def _ask_workers(self, candidate: bytes) -> bool:
        assert self._workers
        while candidate not in self._answers:
            if candidate not in self._running.values():
                self._submit(candidate)
            while len(self._running) < self._workers.size and (later := self._foresee()) is not None:
                if later not in self._answers and later not in self._running.values():
                    self._submit(later)
            self._collect()
        return self._answers.pop(candidate)

    def _submit(self, candidate: bytes) -> None:
        assert self._workers
        self._running[self._workers.submit(_timed_answer, self._predicate, self._serial, candidate)] = (
            candidate
        )

    def _collect(self) -> None:
        assert self._workers
        ticket, (answer, seconds) = self._workers.next_done()
        self._answers[self._running.pop(ticket)] = answer
        self._note_time(seconds)
        if answer:
            self._end_scout()

    def _foresee(self) -> bytes | None:
        """The scout's next candidate, unless it has none or is slow to make it."""
        with contextlib.suppress(EOFError, OSError):
            if self._scout and (line := self._scout[1]).poll(_SCOUT_PATIENCE_S):
                candidate = line.recv_bytes()
                line.send_bytes(b"")
                return candidate
        return None

    def _start_scout(self) -> None:
        ours, theirs = Pipe()
        try:
            pid = fork_keeping(theirs.fileno())
        except OSError:
            return  # Then it goes on alone.
        if pid:
            self._scout = pid, ours
        else:
            self._master = theirs

    def _end_scout(self) -> None:
        if self._scout:
            (pid, line), self._scout = self._scout, None
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
            line.close()


def _timed_answer(
    context: WorkerContext, predicate: Predicate, serial: bytes, candidate: bytes
) -> tuple[bool, float]:
    started = time.monotonic()
    if context.memo.get(_OPENED, (None,))[0] != serial:
        context.memo[_OPENED] = serial, predicate.open(context)
    return context.memo[_OPENED][1](candidate), time.monotonic() - started
