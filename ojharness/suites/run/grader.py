"""Sharing out the tests of many programs among the workers, and running doubtful ones again alone."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ojharness.base.blobs import fingerprint
from ojharness.base.ulimits import describe_limit, hard_limit
from ojharness.execution.supervisors.protocol import Stop
from ojharness.judging.scoring import blocks_of, has_grader
from ojharness.model import Solution, Test, Verdict
from ojharness.scheduling.pool import usable_cores
from ojharness.session import Session
from ojharness.suites.run.jobs import JOB_S, CompileOutcome, TestOutcome, compile_source, judge_tests
from ojharness.suites.run.progress import SkipRule, SubmissionProgress
from ojharness.suites.run.suite import warn_of_large_answer
from ojharness.suites.run.testlib_header import require_testlib
from ojharness.suites.run.twins import Twins

if TYPE_CHECKING:
    from ojharness.suites.run.kept_results import KeptResults

_MOST_TESTS = 512  # In one job.


def grade(
    session: Session,
    solutions: Sequence[Solution],
    tests: Sequence[Test],
    skip_rule: SkipRule,
    kept: KeptResults | None = None,
    *,
    explain: bool = True,
    scored: bool = True,
    has_shares: bool = False,
) -> list[SubmissionProgress]:
    """Unless the results are to be `scored`, the tests are one block and no grader is asked.

    If it `has_shares`, each test is worth part of a mark, though the problem has no points.
    """
    blocks = blocks_of(session.problem.scoring if scored else None, tests)
    graded = [SubmissionProgress(solution, tests, blocks, skip_rule) for solution in solutions]
    for flag in "" if session.options.scheduler else "svd":
        if hard_limit(flag) < session.problem.limits.memory_bytes:
            session.note(f"{describe_limit(flag)}, which is less than the problem's memory limit")
    _Grader(session, graded, tests, kept, explain, has_shares).finish()
    if any(one.verdict == Verdict.JE for progress in graded for one in progress.outcomes.values()):
        require_testlib(session)
    if scored and has_grader(session.problem.scoring):
        _ask_graders(session, graded)
    for progress in graded:
        if (
            progress.first_failure is not None
            and progress.outcomes[progress.first_failure].verdict == Verdict.OLE
        ):
            warn_of_large_answer(session, tests[progress.first_failure])
        if session.problem.forbids_writing and any(one.wrote_files for one in progress.outcomes.values()):
            session.note(
                f"{progress.source.path} writes files, which its package forbids without allow_file_writing; "
                "that is not enforced here"
            )
    return graded


def _ask_graders(session: Session, graded: Sequence[SubmissionProgress]) -> None:
    """Their answers are never kept, so an edit to a grader needs no test to be run again."""
    from ojharness.judging.graders import score_with_graders

    problem, judged = session.problem, [progress for progress in graded if progress.outcomes]
    jobs = [(problem.scoring, progress.test_results(problem)) for progress in judged]
    for progress, scoresheet in zip(judged, session.pool.map(score_with_graders, jobs), strict=True):
        progress.scoresheet = scoresheet


class _Grader:
    """One grading under way: it keeps the workers busy until no program needs another test."""

    def __init__(
        self,
        session: Session,
        graded: list[SubmissionProgress],
        tests: Sequence[Test],
        kept: KeptResults | None,
        explain: bool,
        has_shares: bool,
    ) -> None:
        self.session, self.pool, self.has_shares = session, session.pool, has_shares
        self.graded, self.tests, self.kept, self.explain = graded, tests, kept, explain
        self.test_keys = [fingerprint(replace(test, name="")) for test in tests] if kept else []
        # The checkers and the interactor as they are built now, with any outside header that they use.
        judges = [*session.problem.checkers, *filter(None, [session.problem.interactor])] if kept else []
        self.judges = [one.build for one in self.pool.map(compile_source, ((one.source,) for one in judges))]
        self.twins = Twins(tests)
        self.source_keys: dict[SubmissionProgress, str] = {}
        self.batch = dict.fromkeys(graded, 1)  # How many tests the next job gets.
        self.running: dict[int, tuple[SubmissionProgress, list[int], float]] = {}
        self.doubtful: dict[SubmissionProgress, set[int]] = {progress: set() for progress in graded}
        # For each way of being stopped when alone, the size of the least input that did it.
        self.confirmed_stops: dict[SubmissionProgress, dict[Stop, int]] = {one: {} for one in graded}

    def finish(self) -> None:
        if len(self.graded) == 1 and (only := self.graded[0]).left:  # Here, while the workers are loading.
            self.session.report("compiling", detail=only.source.path)
            self._compiled(only, self.session.here.call(compile_source, only.source, True))
        while True:
            self._run_side_by_side()
            if not sum(map(self._recheck, self.graded)):
                break
        for progress in self.graded if self.explain else ():
            index = progress.first_failure
            if index is not None and (outcome := progress.outcomes[index]).evidence is None:
                again = self._run_alone(progress, index)
                if again.verdict == outcome.verdict:
                    self._record(progress, {index: replace(outcome, evidence=again.evidence)})

    def _run_side_by_side(self) -> None:
        active = [progress for progress in self.graded if progress.left]
        total = len(self.graded) * len(self.tests)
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
            ticket, result = self.pool.next_done()
            progress, indices, started = self.running.pop(ticket)
            if isinstance(result, CompileOutcome):
                self._compiled(progress, result)
            else:
                pace = (time.monotonic() - started) / len(result)
                self.batch[progress] = max(1, min(int(JOB_S / 2 / pace), 8 * len(result), _MOST_TESTS))
                progress.give_back(indices[len(result) :])
                outcomes = dict(zip(indices, result, strict=False))
                if self.pool.size > 1:
                    self.doubtful[progress] |= {
                        index for index, outcome in outcomes.items() if outcome.near_limit
                    }
                self._record(progress, outcomes)
            busy = {one for one, _, _ in self.running.values()}
            active = [one for one in active if one.left or one in busy]

    def _start_one(self, active: list[SubmissionProgress]) -> bool:
        """A program that nobody is working on comes first, since each worker needs its own jail for it."""
        busy = {progress for progress, _, _ in self.running.values()}
        for shared in (False, True):
            for progress in active:
                if (progress in busy) != shared or (shared and progress.compiled is None):
                    continue
                if progress.compiled is None:
                    ticket, indices = self.pool.submit(compile_source, progress.source, True), []
                elif indices := progress.take(min(self.batch[progress], -(-progress.left // self.pool.size))):
                    explain = self.explain and (
                        progress.first_failure is None or indices[0] < progress.first_failure
                    )
                    tests = [self.tests[index] for index in indices]
                    ticket = self.pool.submit(
                        judge_tests, progress.source, tests, progress.skip_rule.verdicts, explain
                    )
                else:
                    continue
                self.running[ticket] = progress, indices, time.monotonic()
                return True
        return False

    def _compiled(self, progress: SubmissionProgress, compiled: CompileOutcome) -> None:
        progress.compiled = compiled
        if self.kept and not compiled.verdict:
            self.source_keys[progress] = fingerprint(progress.source, compiled.build, self.judges)
            for index, test_key in enumerate(self.test_keys):
                if outcome := self.kept.get(self.source_keys[progress] + test_key, TestOutcome):
                    progress.record(index, replace(outcome, reused=True))

    def _record(self, progress: SubmissionProgress, outcomes: dict[int, TestOutcome]) -> None:
        outcomes = self._for_twins(progress, outcomes) | outcomes
        for index, outcome in outcomes.items():
            progress.record(index, outcome)
        if self.kept:
            self.kept.put(
                (self.source_keys[progress] + self.test_keys[index], outcome)
                for index, outcome in outcomes.items()
                if outcome.is_lasting and index not in self.doubtful[progress]
            )

    def _for_twins(
        self, progress: SubmissionProgress, outcomes: dict[int, TestOutcome]
    ) -> dict[int, TestOutcome]:
        """What follows from these outcomes for tests that have none yet."""
        return {
            twin: outcome
            for index, outcome in outcomes.items()
            if index not in self.doubtful[progress]
            for twin in self.twins.sharing(index, outcome)
            if twin not in progress.outcomes
        }

    def _recheck(self, progress: SubmissionProgress) -> bool:
        """Run alone the tests whose outcome load may have changed. Returns whether there were any."""
        doubtful = self.doubtful[progress]
        indices = sorted(filter(progress.counts, doubtful))
        for index in indices:
            doubtful.remove(index)
            outcome = progress.outcomes[index]
            if not self._is_settled(progress, index):
                self.session.report(
                    "timing again, alone", detail=f"{progress.source.path} on {self.tests[index].name}"
                )
                outcome = self._run_alone(progress, index)
                if outcome.stop != Stop.EXITED:
                    stops, size = self.confirmed_stops[progress], self.tests[index].input.size
                    stops[outcome.stop] = min(size, stops.get(outcome.stop, size))
            self._record(progress, {index: outcome})
        return bool(indices)

    def _is_settled(self, progress: SubmissionProgress, index: int) -> bool:
        """Far over the limit, as it has already been when alone, and with no points hanging on it.

        Where a share of a mark does, that must have been on an input that is no larger.
        """
        overloaded = self.pool.size > usable_cores() and not self.session.options.scheduler
        decided = progress.first_failure is not None and progress.first_failure < index
        least = self.confirmed_stops[progress].get(progress.outcomes[index].stop)
        is_repeat = least is not None and not (self.has_shares and self.tests[index].input.size < least)
        return decided and is_repeat and not (overloaded or self.session.problem.scoring)

    def _run_alone(self, progress: SubmissionProgress, index: int) -> TestOutcome:
        return self.pool.call(judge_tests, progress.source, [self.tests[index]], (), self.explain)[0]
