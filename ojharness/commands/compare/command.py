"""`compare`: many solutions on one suite: who fails alike, who disagrees, who is fastest, who scores best."""

import contextlib
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from ojharness.base.blobs import PathName
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import count_of
from ojharness.classroom.fault_groups import group_by_fault
from ojharness.commands.compare import inputs, score_mode
from ojharness.commands.compare.disagreements import find_disagreements
from ojharness.commands.compare.scoreboard import scoreboard
from ojharness.commands.compare.timing import time_solutions
from ojharness.errors import UsageError
from ojharness.judging.scores import has_full_marks
from ojharness.model import Problem, Solution, Test
from ojharness.options import Options, require_within
from ojharness.problems.formats.native.generate_list import MAX_FILES
from ojharness.results import CompareResult, Goal
from ojharness.session import Session
from ojharness.suites.inputs.generators import find_generator
from ojharness.suites.run.grader import grade
from ojharness.suites.run.kept_results import KeptResults, kept_results
from ojharness.suites.run.progress import EVERY_TEST, SubmissionProgress, results_of, timeouts
from ojharness.suites.run.submissions import collect, must_pass, own_solutions
from ojharness.suites.run.suite import has_no_verdict, prepare_tests, select_tests
from ojharness.suites.run.summary import drop_unrunnable, summary
from ojharness.suites.run.time_limit import settle_limits, suggest_limit
from ojharness.suites.run.totals import has_scores, with_totals

TIMEOUTS = 2  # After so many, a solution's other tests are skipped, unless there are scores to add up.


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
    score: Goal | None = None,
    generator: str | None = None,
    files: int | None = None,
    seed: int | None = None,
) -> CompareResult:
    _check_flags(repeat, score, files)
    diagnostics = Diagnostics()
    solutions = (
        collect(problem, paths, lang, diagnostics) if paths else own_solutions(problem, diagnostics, lang)
    )
    if not solutions:
        raise UsageError(f"{problem.id} has no solutions of its own; name the ones to compare")
    is_asked_to_generate = generator is not None or files is not None
    if score and not is_asked_to_generate:
        problem = inputs.with_bare_inputs(problem)
    generates = is_asked_to_generate or _has_only_generators(problem)
    if is_asked_to_generate and globs:
        raise UsageError("--test chooses among stored tests, so it does not go with --generator or --files")
    if seed is not None and not generates:
        raise UsageError("--seed is for generated inputs; add --generator or --files")
    if score and not (generates or problem.tests or problem.test_faults):
        raise UsageError(f"{problem.id} has no inputs; name a folder of them, or pass --generator PROGRAM")
    call = find_generator(problem, generator, {}) if is_asked_to_generate or (generates and score) else None
    tests = [] if generates else select_tests(problem, globs)
    original = problem = settle_limits(problem, options)
    if score:
        problem, solutions = score_mode.as_scored(problem, score), must_pass(solutions)
    elif is_asked_to_generate:
        problem = replace(problem, scoring=None)  # Its groups hold only stored tests.
    with (
        Session(problem, options, [one.source for one in solutions], generates=generates) as session,
        contextlib.closing(kept_results(session, reuse=not fresh)) as kept,
    ):
        session.diagnostics.extend(diagnostics)
        if generates:
            inputs.require_new_inputs(session, solutions)
            seed = seed or 0
            if call:
                tests = inputs.generated_tests(session, call, files or inputs.FILES, seed)
            else:
                tests = inputs.small_tests(session, seed)
        tests = prepare_tests(session, tests, strict=strict)
        if blind := sum(has_no_verdict(problem, test) for test in tests):
            session.note(
                f"there is no answer for {count_of(blind, 'test')}, "
                "where AC says only that a program ran to its end"
            )
        if score:
            tests = score_mode.scored_tests(session, original, tests)
            graded = score_mode.grade_by_score(session, solutions, tests, kept)
        else:
            graded = _grade(session, solutions, tests, kept, every_test)
        graded = graded if paths else drop_unrunnable(session, graded)
        faults = group_by_fault(session, _faulty(problem, graded), kept) if groups and not score else []
        disagreements = find_disagreements(session, graded, tests)
        # A heuristic takes as long as it is allowed, so its speed says little.
        timings, timed_tests = time_solutions(session, graded, tests, (repeat or 0) if score else repeat)
        suggested, advice = (None, "") if blind or score else suggest_limit(graded)
        fields, board = summary(session, tests, graded), None
        if score or (problem.scoring is None and has_scores(fields["submissions"])):
            counted = [test.name for test in tests if not test.advisory]
            board = scoreboard(fields["submissions"], counted, "min" if problem.lower_is_better else "max")
            board = inputs.with_input_files(board, tests, are_stored=not generates)
        telling = _telling_tests(graded, len(tests), by_output=board is None)
        return CompareResult(
            groups=faults,
            telling_tests=[tests[index].name for index in telling],
            disagreements=disagreements,
            timings=timings,
            timed_tests=timed_tests,
            suggested_time_limit_s=suggested,
            time_limit_advice=advice,
            scoreboard=board,
            seed=seed,
            **fields,
        )


def _check_flags(repeat: int | None, score: Goal | None, files: int | None) -> None:
    if repeat is not None and repeat != 0 and not 3 <= repeat <= 1000:
        raise UsageError(f"--repeat must be 0, or from 3 to 1,000 so that there is a spread, and is {repeat}")
    if score not in (None, "max", "min"):
        raise UsageError(f"score must be 'max' or 'min', and is {score!r}")
    require_within("--files", files, MAX_FILES)


def _has_only_generators(problem: Problem) -> bool:
    if problem.tests or problem.test_faults:
        return False
    return bool(problem.input or problem.generators or any(entry.program for entry in problem.plan))


def _grade(
    session: Session,
    solutions: Sequence[Solution],
    tests: Sequence[Test],
    kept: KeptResults,
    every_test: bool,
) -> list[SubmissionProgress]:
    """Skips tests after timeouts, and makes up for that if the checker turns out to give scores."""
    graded = grade(session, solutions, tests, EVERY_TEST if every_test else timeouts(TIMEOUTS), kept)
    problem = session.problem
    cut_short = [one for one in graded if 0 < len(one.counted()) < len(tests)]
    if (
        problem.scoring
        or not cut_short
        or not has_scores(with_totals(problem, [], results_of(problem, graded)))
    ):
        return graded
    again = grade(session, [one.solution for one in cut_short], tests, EVERY_TEST, kept)
    completed = dict(zip(cut_short, again, strict=True))
    for earlier, later in completed.items():
        for index in earlier.outcomes.keys() & later.outcomes.keys():  # Not reused, if they were just run.
            later.outcomes[index] = replace(later.outcomes[index], reused=earlier.outcomes[index].reused)
    return [completed.get(one, one) for one in graded]


def _faulty(problem: Problem, graded: Sequence[SubmissionProgress]) -> list[SubmissionProgress]:
    """Leaves out the programs whose first failure is only a low score, where no score is the right one."""

    def only_scores_low(progress: SubmissionProgress) -> bool:
        if (index := progress.first_failure) is None or progress.outcomes[index].score is None:
            return False
        if problem.scoring or problem.check_function:
            return False
        return not has_full_marks(progress.tests[index], problem.checker_scores)

    return [progress for progress in graded if not only_scores_low(progress)]


def _telling_tests(graded: Sequence[SubmissionProgress], count: int, *, by_output: bool) -> list[int]:
    """Greedily, the test that parts the most pairs of solutions that are still together."""
    rows = {
        tuple(
            (outcome.verdict, outcome.digest if by_output else "")
            if (outcome := outcomes.get(index))
            else None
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
