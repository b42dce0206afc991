"""`compare`: many solutions on one suite, with who fails alike, who disagrees and who is fastest."""

import contextlib
from collections import Counter
from collections.abc import Sequence

from ojharness.base.blobs import PathName
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import count_of
from ojharness.classroom.fault_groups import group_by_fault
from ojharness.commands.compare.disagreements import find_disagreements
from ojharness.commands.compare.timing import time_solutions
from ojharness.errors import JudgeFault, UsageError
from ojharness.model import Problem, Test
from ojharness.options import Options
from ojharness.results import CompareResult
from ojharness.search.sources.draws import Draws, drawn_files
from ojharness.search.tally import Budget
from ojharness.session import Session
from ojharness.suites.build.make_test import numbered
from ojharness.suites.inputs.generators import default_mix
from ojharness.suites.run.grader import grade
from ojharness.suites.run.kept_results import kept_results
from ojharness.suites.run.progress import EVERY_TEST, SubmissionProgress, timeouts
from ojharness.suites.run.submissions import collect, own_solutions
from ojharness.suites.run.suite import has_no_verdict, keep, prepare_tests, select_tests
from ojharness.suites.run.summary import drop_unrunnable, summary
from ojharness.suites.run.time_limit import settle_limits, suggest_limit

TIMEOUTS = 2  # After so many, a solution's other tests are skipped.
_GENERATED_FILES = 40


def compare(
    problem: Problem,
    paths: Sequence[PathName],
    options: Options,
    *,
    every_test: bool = False,
    strict: bool = False,
    globs: Sequence[str] = (),
    lang: str | None = None,
    fresh: bool = False,
    repeat: int | None = None,
    groups: bool = True,
) -> CompareResult:
    if repeat is not None and repeat != 0 and not 3 <= repeat <= 1000:
        raise UsageError(f"--repeat must be 0, or from 3 to 1,000 so that there is a spread, and is {repeat}")
    diagnostics = Diagnostics()
    solutions = (
        collect(problem, paths, lang, diagnostics) if paths else own_solutions(problem, diagnostics, lang)
    )
    if not solutions:
        raise UsageError(f"{problem.id} has no solutions of its own; name the ones to compare")
    generates = not (problem.tests or problem.test_faults) and bool(problem.input or problem.generators)
    tests = [] if generates else select_tests(problem, globs)
    problem = settle_limits(problem, options)
    with (
        Session(problem, options, [one.source for one in solutions], generates=generates) as session,
        contextlib.closing(kept_results(session, reuse=not fresh)) as kept,
    ):
        session.diagnostics.extend(diagnostics)
        tests = prepare_tests(session, _generate_tests(session) if generates else tests, strict=strict)
        if blind := sum(has_no_verdict(problem, test) for test in tests):
            session.note(
                f"there is no answer for {count_of(blind, 'test')}, "
                "where AC says only that a program ran to its end"
            )
        graded = grade(session, solutions, tests, EVERY_TEST if every_test else timeouts(TIMEOUTS), kept)
        graded = graded if paths else drop_unrunnable(session, graded)
        faults = group_by_fault(session, graded, kept) if groups else []
        disagreements = find_disagreements(session, graded, tests)
        timings, timed_tests = time_solutions(session, graded, tests, repeat)
        suggested, advice = suggest_limit(graded) if not blind else (None, "")
        return CompareResult(
            groups=faults,
            telling_tests=[tests[index].name for index in _telling_tests(graded, len(tests))],
            disagreements=disagreements,
            timings=timings,
            timed_tests=timed_tests,
            suggested_time_limit_s=suggested,
            time_limit_advice=advice,
            **summary(session, tests, graded),
        )


def _generate_tests(session: Session) -> list[Test]:
    draws, tests = Draws(default_mix(session.problem), 0), list[Test]()
    for made in drawn_files(session, draws, Budget(files=_GENERATED_FILES)):
        if made.evidence:
            raise JudgeFault(made.evidence.message)
        name = f"generated/{numbered(len(tests), _GENERATED_FILES)}"
        tests.append(Test(name, keep(made.data, name)))
    if not tests:
        raise UsageError(
            f"{session.problem.id} has no tests, and every input that was drawn for it was refused"
        )
    session.note(f"{session.problem.id} has no tests, so {len(tests)} small ones were generated")
    return tests


def _telling_tests(graded: Sequence[SubmissionProgress], count: int) -> list[int]:
    """Greedily, the test that parts the most pairs of solutions that are still together."""
    rows = {
        tuple(
            (outcome.verdict, outcome.digest) if (outcome := outcomes.get(index)) else None
            for index in range(count)
        )
        for progress in graded
        if (outcomes := dict(progress.counted()))
    }
    columns = {column: index for index, column in reversed(list(enumerate(zip(*rows, strict=True))))}
    classes: list[object] = [0] * len(rows)
    chosen: list[int] = []
    while len(set(classes)) < len(rows):

        def pairs_together(column: tuple[object, ...], classes: list[object] = classes) -> tuple[int, int]:
            sizes = Counter(zip(classes, column, strict=True)).values()
            return sum(size * size for size in sizes), columns[column]

        best = min(columns, key=pairs_together)
        chosen.append(columns.pop(best))
        labels: dict[object, int] = {}
        classes = [labels.setdefault(pair, len(labels)) for pair in zip(classes, best, strict=True)]
    return sorted(chosen)
