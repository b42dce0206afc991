"""Sharing out the tests of many programs among the workers, and running doubtful ones again alone."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ojharness.base.blobs import fingerprint
from ojharness.base.units import show_bytes
from ojharness.execution.builds import stack_ceiling
from ojharness.execution.supervisors.protocol import Stop
from ojharness.grading.jobs import JOB_S, Compiled, Mark, compile_source, mark_tests
from ojharness.grading.progress import Patience, Sheet
from ojharness.grading.suite import warn_of_large_answer
from ojharness.judging.scoring import blocks_of
from ojharness.model import Solution, Test, Verdict
from ojharness.scheduling.local import usable_cores
from ojharness.session import Session

if TYPE_CHECKING:
    from ojharness.grading.kept_results import Store

_MOST_TESTS = 512  # In one job.


def grade(
    session: Session,
    solutions: Sequence[Solution],
    tests: Sequence[Test],
    patience: Patience,
    store: Store | None = None,
    *,
    explain: bool = True,
) -> list[Sheet]:
    blocks = blocks_of(session.problem.scoring, tests)
    sheets = [Sheet(solution, tests, blocks, patience) for solution in solutions]
    if not session.options.scheduler and stack_ceiling() < session.problem.limits.memory_bytes:
        session.note(
            f"the stack is limited to {show_bytes(stack_ceiling())} by `ulimit -Hs`; deep recursion may crash"
        )
    _Grader(session, sheets, tests, store, explain).finish()
    for sheet in sheets:
        if sheet.first_failure is not None and sheet.marks[sheet.first_failure].verdict == Verdict.OLE:
            warn_of_large_answer(session, tests[sheet.first_failure])
    return sheets


class _Grader:
    def __init__(
        self, session: Session, sheets: list[Sheet], tests: Sequence[Test], store: Store | None, explain: bool
    ) -> None:
        self.session, self.pool = session, session.pool
        self.sheets, self.tests, self.store, self.explain = sheets, tests, store, explain
        self.test_keys = [fingerprint(replace(test, name="")) for test in tests] if store else []
        self.source_keys: dict[Sheet, str] = {}
        self.batch = dict.fromkeys(sheets, 1)  # How many tests the next job gets.
        self.running: dict[int, tuple[Sheet, list[int], float]] = {}
        self.doubtful: dict[Sheet, set[int]] = {sheet: set() for sheet in sheets}
        self.confirmed_stops: dict[Sheet, set[Stop]] = {sheet: set() for sheet in sheets}

    def finish(self) -> None:
        while True:
            self._run_side_by_side()
            if not sum(map(self._recheck, self.sheets)):
                break
        for sheet in self.sheets if self.explain else ():
            index = sheet.first_failure
            if index is not None and (mark := sheet.marks[index]).failure is None:
                again = self._run_alone(sheet, index)
                if again.verdict == mark.verdict:
                    self._record(sheet, {index: replace(mark, failure=again.failure)})

    def _run_side_by_side(self) -> None:
        active = [sheet for sheet in self.sheets if sheet.left]
        total = len(self.sheets) * len(self.tests)
        while True:
            while len(self.running) < self.pool.size and self._start_one(active):
                pass
            if not self.running:
                return
            working = next(iter(self.running.values()))[0]
            stage = "judging" if working.compiled else "compiling"
            under_way = sum(len(indices) for _, indices, _ in self.running.values())
            self.session.report(
                stage, total - sum(one.left for one in active) - under_way, total, working.source.path
            )
            ticket, outcome = self.pool.next_done()
            sheet, indices, started = self.running.pop(ticket)
            if isinstance(outcome, Compiled):
                self._compiled(sheet, outcome)
            else:
                pace = (time.monotonic() - started) / len(outcome)
                self.batch[sheet] = max(1, min(int(JOB_S / 2 / pace), 8 * len(outcome), _MOST_TESTS))
                sheet.give_back(indices[len(outcome) :])
                marks = dict(zip(indices, outcome, strict=False))
                if self.pool.size > 1:
                    self.doubtful[sheet] |= {index for index, mark in marks.items() if mark.near_limit}
                self._record(sheet, marks)
            busy = {one for one, _, _ in self.running.values()}
            active = [one for one in active if one.left or one in busy]

    def _start_one(self, active: list[Sheet]) -> bool:
        """A program that nobody is working on comes first, since each worker needs its own jail for it."""
        busy = {sheet for sheet, _, _ in self.running.values()}
        for shared in (False, True):
            for sheet in active:
                if (sheet in busy) != shared or (shared and sheet.compiled is None):
                    continue
                if sheet.compiled is None:
                    ticket, indices = self.pool.submit(compile_source, sheet.source), []
                elif indices := sheet.take(min(self.batch[sheet], -(-sheet.left // self.pool.size))):
                    explain = self.explain and (
                        sheet.first_failure is None or indices[0] < sheet.first_failure
                    )
                    tests = [self.tests[index] for index in indices]
                    ticket = self.pool.submit(
                        mark_tests, sheet.source, tests, sheet.patience.verdicts, explain
                    )
                else:
                    continue
                self.running[ticket] = sheet, indices, time.monotonic()
                return True
        return False

    def _compiled(self, sheet: Sheet, compiled: Compiled) -> None:
        sheet.compiled = compiled
        if self.store and not compiled.verdict:
            self.source_keys[sheet] = fingerprint(sheet.source, compiled.toolchain)
            for index, test_key in enumerate(self.test_keys):
                if mark := self.store.get(self.source_keys[sheet] + test_key, Mark):
                    sheet.record(index, replace(mark, reused=True))

    def _record(self, sheet: Sheet, marks: dict[int, Mark]) -> None:
        for index, mark in marks.items():
            sheet.record(index, mark)
        if self.store:
            self.store.put(
                (self.source_keys[sheet] + self.test_keys[index], mark)
                for index, mark in marks.items()
                if mark.verdict != Verdict.JE and index not in self.doubtful[sheet]
            )

    def _recheck(self, sheet: Sheet) -> bool:
        """Run the marks that load may have changed again, alone. Returns whether there were any."""
        doubtful = self.doubtful[sheet]
        indices = sorted(filter(sheet.counts, doubtful))
        for index in indices:
            doubtful.remove(index)
            mark = sheet.marks[index]
            if not self._is_settled(sheet, index):
                self.session.report(
                    "timing again, alone", detail=f"{sheet.source.path} on {self.tests[index].name}"
                )
                mark = self._run_alone(sheet, index)
                self.confirmed_stops[sheet] |= {mark.stop} - {Stop.EXITED}
            self._record(sheet, {index: mark})
        return bool(indices)

    def _is_settled(self, sheet: Sheet, index: int) -> bool:
        """Far over the limit, as it has already been when alone, and with no score hanging on it."""
        overloaded = self.pool.size > usable_cores() and not self.session.options.scheduler
        decided = sheet.first_failure is not None and sheet.first_failure < index
        is_repeat = sheet.marks[index].stop in self.confirmed_stops[sheet]
        return decided and is_repeat and not (overloaded or self.session.problem.scoring)

    def _run_alone(self, sheet: Sheet, index: int) -> Mark:
        return self.pool.call(mark_tests, sheet.source, [self.tests[index]], (), self.explain)[0]
