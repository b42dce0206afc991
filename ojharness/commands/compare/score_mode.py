"""Judging under --score: any number from the checker is a score, and every accepted run needs one."""

from collections.abc import Sequence

from msgspec.structs import replace

from ojharness.base.text import count_of
from ojharness.errors import UsageError
from ojharness.judging.checkers import has_checker
from ojharness.judging.problem_types import type_of
from ojharness.model import Problem, Solution, Test, Verdict
from ojharness.results import Goal
from ojharness.session import Session
from ojharness.suites.run.grader import grade
from ojharness.suites.run.kept_results import KeptResults
from ojharness.suites.run.progress import EVERY_TEST, SubmissionProgress

_FEW_RUNS = 20  # Before more, one run shows whether the checker gives a number at all.
_FULL_MARKS = {"fraction": 1.0, "percent": 100.0}


def as_scored(problem: Problem, goal: Goal) -> Problem:
    """The problem without its groups, and without bounds on a score."""
    if not (has_checker(problem) or problem.interactor):
        raise UsageError(
            f"--score needs a checker that gives a number, and {problem.id} has none; "
            "pass --checker PROGRAM or --interactor PROGRAM"
        )
    if problem.lower_is_better and goal == "max":
        problem = problem.with_notes(
            f"{problem.id} says that lower is better, and --score max overrides that"
        )
    unbounded = replace(problem, scoring=None, checker_scores="unbounded", strict_scores=False)
    return replace(unbounded, compares_scores=True, lower_is_better=goal == "min")


def scored_tests(session: Session, original: Problem, tests: Sequence[Test]) -> list[Test]:
    """The tests that count, each demanding a score. Its `points` are full marks in the checker's own unit."""
    counted = [test for test in tests if not test.advisory and test.score_file != "ignored"] or list(tests)
    if left := len(tests) - len(counted):
        session.note(f"left out {count_of(left, 'test')} that the problem does not score")
    unit = "fraction" if original.check_function and original.scoring else original.checker_scores
    return [
        replace(
            test, score_file="required", advisory=False, points=_FULL_MARKS.get(unit, test.points or None)
        )
        for test in counted
    ]


def grade_by_score(
    session: Session, solutions: Sequence[Solution], tests: Sequence[Test], kept: KeptResults
) -> list[SubmissionProgress]:
    """Runs every program on every test. Raises UsageError if the checker gives no number."""
    if len(solutions) * len(tests) > _FEW_RUNS and _full_marks(session.problem, tests[0]) is None:
        _require_a_number(session, grade(session, solutions[:1], tests[:1], EVERY_TEST, explain=False))
    graded = grade(session, solutions, tests, EVERY_TEST, kept)
    _require_a_number(session, graded)
    _settle_missing_scores(session, graded)
    return graded


def _settle_missing_scores(session: Session, graded: Sequence[SubmissionProgress]) -> None:
    """An output that was accepted without a number has full marks where those are known, and else JE."""
    for progress in graded:
        for index, outcome in progress.counted():
            if outcome.verdict != Verdict.AC or outcome.score is not None:
                continue
            if (full := _full_marks(session.problem, progress.tests[index])) is not None:
                progress.record(index, replace(outcome, score=full))
            else:
                message = f"{_judge(session.problem)} accepted the output, and gave it no score"
                progress.record(index, replace(outcome, verdict=Verdict.JE, message=message))


def _full_marks(problem: Problem, test: Test) -> float | None:
    return None if problem.lower_is_better else test.points


def _require_a_number(session: Session, graded: Sequence[SubmissionProgress]) -> None:
    accepted = [
        (progress, index, outcome)
        for progress in graded
        for index, outcome in progress.counted()
        if outcome.verdict == Verdict.AC
    ]
    if accepted and all(outcome.score is None for _, _, outcome in accepted):
        progress, index, _ = accepted[0]
        raise UsageError(
            f"--score needs a number, and {_judge(session.problem)} gave none when it accepted "
            f"{progress.source.path} on {progress.tests[index].name}; {_advice(session.problem)}"
        )


def _judge(problem: Problem) -> str:
    name = type_of(problem).judge_name()
    return f"the {name}" if problem.interactor else f"the checker {name}"


def _advice(problem: Problem) -> str:
    if problem.check_function:
        return "it must return the score"
    helper = problem.interactor or problem.checkers[0]
    if helper.protocol == "kattis":
        return "it must write score.txt in its feedback folder"
    where = " on standard error" if problem.interactor else ""
    return f"it must print `Score = 123`{where} and exit with 0, or call testlib's quitp"
