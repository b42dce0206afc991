"""`run`: verdicts for submissions on the stored tests."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ojharness.base.blobs import PathName
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import count_of
from ojharness.errors import UsageError
from ojharness.execution.toolchains import MissingToolchain
from ojharness.model import Problem
from ojharness.options import Options
from ojharness.results import RunResult
from ojharness.session import Session
from ojharness.suites.run.failing_lines import locate_crashes, prepare_debugging
from ojharness.suites.run.grader import grade
from ojharness.suites.run.progress import EVERY_TEST, FIRST_FAILURE, SubmissionProgress
from ojharness.suites.run.submissions import collect, must_pass
from ojharness.suites.run.suite import account_for_missing_answers, prepare_tests, select_tests
from ojharness.suites.run.summary import require_a_known_encoding, summary
from ojharness.suites.run.time_limit import settle_limits

if TYPE_CHECKING:
    from ojharness.classroom.feedback.disclosure import Feedback


def run(
    problem: Problem,
    paths: Sequence[PathName],
    options: Options,
    *,
    every_test: bool = False,
    strict: bool = False,
    globs: Sequence[str] = (),
    lang: str | None = None,
    resume: bool = False,
    debug: bool = False,
    on_feedback: Callable[[Feedback], None] | None = None,
    against: PathName | None = None,
) -> RunResult:
    """With `on_feedback`, the paths are one student's files, and it is given what that student may see."""
    diagnostics = Diagnostics()
    student = None
    if on_feedback:
        from ojharness.classroom.feedback.one_student import OneStudent

        student = OneStudent(problem, paths, lang, diagnostics, on_feedback, against)
        problem = student.problem
    elif against is not None:
        raise UsageError("run takes --against only with --gradescope; stress compares two programs")
    solutions = student.candidates if student else must_pass(collect(problem, paths, lang, diagnostics))
    solutions = [replace(one, source=replace(one.source, is_debugged=debug)) for one in solutions]
    tests = select_tests(problem, globs)
    problem = settle_limits(problem, options)
    sources = [one.source for one in solutions]
    units = None if student else len(solutions) * (len(tests) + debug)
    with (
        Session(problem, options, sources, units=units, generates=bool(student)) as session,
        contextlib.ExitStack() as stack,
    ):
        session.diagnostics.extend(diagnostics)
        tests = prepare_tests(session, tests, strict=strict)
        account_for_missing_answers(session, tests)
        if debug:
            prepare_debugging(session, sources, tests)
        kept = None
        if resume:
            from ojharness.suites.run.kept_results import KeptResults

            kept = stack.enter_context(
                contextlib.closing(KeptResults(problem, session.isolation, reuse=True))
            )
        if student:
            graded = [student.judge(session, solutions, tests, kept, every_test=every_test)]
        else:
            graded = grade(session, solutions, tests, EVERY_TEST if every_test else FIRST_FAILURE, kept)
        if all(progress.missing_toolchain for progress in graded):
            raise MissingToolchain(f"{graded[0].source.path}: {graded[0].missing_toolchain}")
        if student:
            student.tell(session, graded[0])
        else:
            require_a_known_encoding(graded)
        locate_crashes(session, graded)
        if debug:
            _account_for_unchecked_tests(session, graded)
        return RunResult(**summary(session, tests, graded))


def _account_for_unchecked_tests(session: Session, graded: Sequence[SubmissionProgress]) -> None:
    from ojharness.judging.debugged_program import UNCHECKED

    for progress in graded:
        names = [progress.tests[index].name for index, one in progress.counted() if one.message == UNCHECKED]
        if names:
            session.note(
                f"{progress.source.path} on {count_of(len(names), 'test')}, such as {names[0]}: {UNCHECKED}"
            )
