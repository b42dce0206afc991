"""`run`: verdicts for submissions on the stored tests."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from ojharness.checking.referee import checker_name
from ojharness.errors import UsageError
from ojharness.model import Problem, Test
from ojharness.results import RunResult
from ojharness.text import count_of
from ojharness.workflows.entrants import PathName, collect, must_pass
from ojharness.workflows.grading import grade
from ojharness.workflows.session import Options, Session
from ojharness.workflows.sheet import EVERY_TEST, FIRST_FAILURE, Sheet, results_of
from ojharness.workflows.suite import has_no_verdict, prepare_tests, select_tests
from ojharness.workflows.time_limit import settle_limits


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
) -> RunResult:
    notes: list[str] = []
    solutions = must_pass(collect(problem, paths, lang, notes))
    tests = select_tests(problem, globs)
    problem = settle_limits(problem, options)
    sources = [one.source for one in solutions]
    with (
        Session(problem, options, sources, units=len(solutions) * len(tests)) as session,
        contextlib.ExitStack() as stack,
    ):
        session.notes += notes
        tests = prepare_tests(session, tests, strict=strict)
        _account_for_missing_answers(session, tests)
        store = None
        if resume:
            from ojharness.workflows.store import Store

            store = stack.enter_context(contextlib.closing(Store(problem, session.isolation, reuse=True)))
        sheets = grade(session, solutions, tests, EVERY_TEST if every_test else FIRST_FAILURE, store)
        if all(sheet.missing_toolchain for sheet in sheets):
            raise UsageError(f"{sheets[0].source.path}: {sheets[0].missing_toolchain}")
        return RunResult(**summary(session, tests, sheets))


def summary(session: Session, tests: Sequence[Test], sheets: Sequence[Sheet]) -> dict[str, Any]:
    """The fields of a `RunResult`."""
    problem = session.problem
    if problem.scoring and len(tests) < len(problem.tests):
        session.note("tests that were not chosen score nothing")
    return {
        "problem": problem.id,
        "isolation": session.isolation,
        "submissions": results_of(problem, sheets),
        "checker": checker_name(replace(problem, tests=tuple(tests))),
        "time_limit_s": problem.limits.time_s,
        "memory_limit_bytes": problem.limits.memory_bytes,
        "test_names": [test.name for test in tests],
        "max_score": problem.scoring.points if problem.scoring else None,
        "notes": session.notes,
    }


def drop_unrunnable(session: Session, sheets: Sequence[Sheet]) -> list[Sheet]:
    """A problem's own solutions, less those whose toolchain is missing."""
    for sheet in sheets:
        if sheet.missing_toolchain:
            session.note(f"skipped {sheet.source.path}: {sheet.missing_toolchain}")
    return [sheet for sheet in sheets if not sheet.missing_toolchain]


def _account_for_missing_answers(session: Session, tests: Sequence[Test]) -> None:
    blind = [test for test in tests if has_no_verdict(session.problem, test)]
    if len(blind) == len(tests):
        raise UsageError(
            f"{blind[0].input.name}: no test has an answer, and there is no reference; "
            "`judge compare` shows where solutions disagree"
        )
    if blind:
        session.note(
            f"{count_of(len(blind), 'test')} without an answer, "
            f"such as {blind[0].name}, can fail only by a crash or a limit"
        )
