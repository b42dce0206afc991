"""The steps of an export: ready the tests, place the solutions, and write the package."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import count_of
from ojharness.commands.export.destination import write_folder, write_zip
from ojharness.commands.export.package import Package, RenderPage
from ojharness.errors import UsageError
from ojharness.model import Problem, Solution, Test
from ojharness.options import Options, with_limits
from ojharness.problems.formats.kattis.writer_target import VERSIONS, Target
from ojharness.problems.testlib_stand_in import has_testlib_stand_in
from ojharness.results import FilesWritten, SubmissionResult
from ojharness.session import Session
from ojharness.suites.run.suite import has_no_verdict, prepare_tests, select_tests
from ojharness.suites.run.testlib_header import require_testlib


def export(
    problem: Problem,
    out: Path,
    options: Options,
    version: str = "legacy",
    render_page: RenderPage | None = None,
) -> FilesWritten:
    """`out` becomes the package. It must be new, empty, or an untouched export of this problem.

    `render_page` makes the statement that DOMjudge shows to teams.
    """
    if version not in VERSIONS:
        raise UsageError(f"there is no format '{version}'; choose {' or '.join(VERSIONS)}")
    if problem.kind == "kattis":
        raise UsageError(f"{problem.id} is a Kattis package already")
    problem = with_limits(problem, options)
    is_zip = out.suffix.lower() == ".zip"
    tests = [test for test in select_tests(problem, ()) if not test.advisory]
    if not tests:
        raise UsageError(f"{problem.id} has only advisory tests, and a package holds none of those")
    if problem.scoring and not (problem.scoring.points or any(test.points for test in tests)):
        note = "no test is worth any points, so the package is not scored"
        problem = replace(problem, scoring=None).with_notes(note)
    package = Package(problem, tests, Target(version, is_for_domjudge=is_zip), render_page)
    doubtful = [one for one in problem.solutions if package.submissions.must_be_run(one)]
    has_stand_in = any(has_testlib_stand_in(helper.source) for helper in problem.helpers)
    runs_programs = has_stand_in or bool(doubtful) or any(test.answer is None for test in tests)
    units = max(1, len(doubtful) * len(tests))
    with Session(problem, options, units=units, runs_programs=runs_programs) as session:
        if has_stand_in:  # The package would carry it, and it may not be enough.
            require_testlib(session)
        tests = prepare_tests(session, tests)
        if blind := [test for test in tests if has_no_verdict(problem, test)]:
            raise UsageError(f"{blind[0].input.name} has no answer, and there is no reference to give one")
        if left_out := len(problem.tests) - len(tests):
            session.note(f"left out {count_of(left_out, 'advisory test')}")
        diagnostics = Diagnostics()
        entries = package.entries(tests, _results_of(session, doubtful, tests), diagnostics)
        changes = (write_zip if is_zip else write_folder)(out, problem.id, entries)
        session.diagnostics.extend(diagnostics)
        if not is_zip and not re.fullmatch(r"[a-z0-9]+", name := out.resolve().name):
            session.note(f"Kattis wants a package's folder named with a-z and 0-9 only, unlike '{name}'")
        return FilesWritten(problem=problem.id, folder=str(out), **changes._asdict(), notes=session.notes)


def _results_of(
    session: Session, solutions: Sequence[Solution], tests: Sequence[Test]
) -> dict[str, SubmissionResult]:
    """By path, for those that this machine can run."""
    if not solutions:
        return {}
    from ojharness.suites.run.grader import grade
    from ojharness.suites.run.progress import FIRST_FAILURE
    from ojharness.suites.run.submissions import own_solutions

    paths = {one.source.path for one in solutions}
    ready = [one for one in own_solutions(session.problem, Diagnostics()) if one.source.path in paths]
    graded = grade(session, ready, tests, FIRST_FAILURE, explain=False)
    return {one.source.path: one.result(session.problem) for one in graded if not one.missing_toolchain}
