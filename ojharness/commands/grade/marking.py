"""Judging a class's hand-ins, a few at a time, so that its size does not show in memory."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ojharness.classroom.download import Download
from ojharness.classroom.entry_point import Candidate, Programs
from ojharness.classroom.hand_in import HandIn
from ojharness.classroom.marks import as_solution, choose, judge_for_marks, mark_of, passed_over, tests_passed
from ojharness.classroom.reading import read_programs
from ojharness.execution.precompiled.background import make_shared
from ojharness.execution.programs.hidden_files import hidden_imports
from ojharness.execution.programs.languages import Languages
from ojharness.judging.context import WorkerContext
from ojharness.model import Language, Solution, Source, Test, Verdict
from ojharness.options import Progress
from ojharness.results import SubmissionResult, WorkStatus
from ojharness.session import Session
from ojharness.suites.run.jobs import TestOutcome
from ojharness.suites.run.kept_results import KeptResults
from ojharness.suites.run.progress import SubmissionProgress, results_of

KEPT_BYTES = 4096  # Of each text of a failure.

_AT_ONCE = 8  # For each worker.
_PASSING_STARTER = "{} seems to be an unchanged starter file, and counts only since it passes every test"
_PASSED = TestOutcome(Verdict.AC)


class Marked(Struct, kw_only=True):
    """What came of one hand-in."""

    status: WorkStatus
    message: str = ""
    notes: list[str]
    score: float | None = 0.0
    passed: int = 0
    program: str = ""  # Its path among the student's files.
    progress: SubmissionProgress | None = None
    result: SubmissionResult | None = None


class _Chosen(NamedTuple):
    """The one of a student's programs that is to be judged."""

    programs: Programs
    candidate: Candidate
    solution: Solution


class Marker:
    """Marks the hand-ins of one download."""

    def __init__(
        self,
        session: Session,
        download: Download,
        tests: Sequence[Test],
        kept: KeptResults,
        languages: Languages,
        dialect: Language | None,
    ) -> None:
        self._session, self._download, self._tests, self._kept = session, download, tests, kept
        self._languages, self._dialect = languages, dialect

    def mark(self, hand_ins: Sequence[HandIn]) -> dict[HandIn, Marked]:
        size, marked = _AT_ONCE * self._session.pool.size, dict[HandIn, Marked]()
        for start in range(0, len(hand_ins), size):
            batch = hand_ins[start : start + size]
            session = self._showing_students(start, len(batch), len(hand_ins))
            marked |= self._mark_together(session, batch)
            self._session.diagnostics.extend(session.diagnostics)
        return marked

    def _mark_together(self, session: Session, hand_ins: Sequence[HandIn]) -> Iterator[tuple[HandIn, Marked]]:
        ready: list[tuple[Marked, _Chosen]] = []
        for hand_in in hand_ins:
            marked, chosen = self._prepare(session, hand_in)
            ready += [(marked, chosen)] if chosen else []
            yield hand_in, marked
        solutions = [chosen.solution for _, chosen in ready]
        if not session.options.scheduler:
            session.here.call(_precompile_shared, [one.source for one in solutions])
        graded = judge_for_marks(session, solutions, self._tests, self._kept)
        for progress in graded:
            for index, outcome in progress.outcomes.items():
                if outcome.evidence:
                    progress.outcomes[index] = replace(outcome, evidence=outcome.evidence.cut_to(KEPT_BYTES))
        results = results_of(session.problem, graded)
        for (marked, (programs, candidate, _)), progress, result in zip(ready, graded, results, strict=True):
            reasons = [*passed_over(programs, self._tests, result), *self._hindrances(progress, result)]
            if reasons:
                passes = f"{tests_passed(self._tests, result)} of the tests"
                marked.status, marked.score, marked.notes = "unreadable", None, []
                marked.message = f"{'; '.join(reasons)}; {candidate.name} passes {passes}"
            # What passes is no starter file, however many students have it.
            elif candidate.is_starter and result.verdict != Verdict.AC:
                marked.status, marked.message = "no program", "only the starter files, unchanged"
            else:
                marked.program, marked.progress, marked.result = candidate.name, progress, result
                marked.notes += [_PASSING_STARTER.format(candidate.name)] * candidate.is_starter
                marked.score = mark_of(session.problem, self._tests, result)
                marked.passed = tests_passed(self._tests, result)
                # The result has their times, and feedback and grouping ask only about failures.
                progress.outcomes |= {
                    index: _PASSED for index, one in progress.outcomes.items() if one.verdict == Verdict.AC
                }

    def _hindrances(self, progress: SubmissionProgress, result: SubmissionResult) -> list[str]:
        """Why its failure may be ours: a helper module was taken for one of the teacher's programs."""
        if result.verdict not in (Verdict.CE, Verdict.RTE):
            return []
        return [
            f"it needs {os.path.basename(path)}, which is hidden as a solution or a generator may be: "
            "if that is a library, --include it from a folder of its own"
            for path in hidden_imports(progress.source, self._session.problem.own_setup)
        ]

    def _prepare(self, session: Session, hand_in: HandIn) -> tuple[Marked, _Chosen | None]:
        problem = session.problem
        session.report("reading", detail=hand_in.label)
        folder = os.path.join(self._download.path, hand_in.label)
        programs = read_programs(
            hand_in.files, folder, problem, self._languages, self._dialect, hand_in.starter
        )
        score = None if programs.status == "unreadable" else 0.0
        marked = Marked(
            status=programs.status, message=programs.message, notes=list(hand_in.notes), score=score
        )
        if not programs.candidates:
            return marked, None
        solutions = [
            as_solution(problem, one, bool(self._dialect), session.diagnostics) for one in programs.candidates
        ]
        chosen, notes = choose(session, programs, solutions, self._tests, self._kept)
        marked.notes += notes
        return marked, _Chosen(programs, programs.candidates[chosen], solutions[chosen])

    def _showing_students(self, done: int, under_way: int, total: int) -> Session:
        """Progress counts the students of the class, and not the tests of a few."""
        session, listener = self._session.seeing(self._session.problem), self._session.options.listener
        reached = 0.0

        def tell(event: Progress) -> None:
            nonlocal reached
            reached = event.done / event.total if event.total else reached
            if listener:
                detail = event.detail.removeprefix(f"{self._download.path}/")
                listener(Progress(event.stage, done + int(reached * under_way), total, detail))

        session.options = replace(session.options, listener=tell if listener else None)
        return session


def _precompile_shared(context: WorkerContext, sources: Sequence[Source]) -> None:
    make_shared(sources, context.sandbox)
