"""Students' programs: which of a student's is meant, and what mark it earns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ojharness.base.diagnostics import Diagnostics
from ojharness.classroom.entry_point import Candidate, Programs, listed
from ojharness.judging.testdata import is_public
from ojharness.model import Problem, Solution, Test, Verdict
from ojharness.problems.formats.solutions import ACCEPTED
from ojharness.results import SubmissionResult, judge_errors
from ojharness.session import Session
from ojharness.suites.run.grader import grade
from ojharness.suites.run.progress import EVERY_TEST, SubmissionProgress, timeouts
from ojharness.suites.run.submissions import submitted
from ojharness.suites.run.suite import keep

if TYPE_CHECKING:
    from ojharness.suites.run.kept_results import KeptResults

FULL_MARKS = 100.0  # Of a problem without points.

_TRIAL_TESTS = 3


def full_marks(problem: Problem) -> float | None:
    return problem.scoring.points if problem.scoring else FULL_MARKS


def mark_of(problem: Problem, tests: Sequence[Test], result: SubmissionResult) -> float | None:
    """Without points, each test has an equal share. A fault of the judge gives no mark, not a low one."""
    if judge_errors(result):
        return None
    if problem.scoring:
        return result.score or 0.0
    if not (counted := sum(not test.advisory for test in tests)):
        return FULL_MARKS * (result.verdict == Verdict.AC)
    return round(FULL_MARKS * tests_passed(tests, result) / counted, 2)


def tests_passed(tests: Sequence[Test], result: SubmissionResult) -> int:
    counted = {test.name for test in tests if not test.advisory}
    return sum(test.verdict == Verdict.AC and test.name in counted for test in result.tests)


def as_solution(
    problem: Problem, candidate: Candidate, keeps_language: bool, diagnostics: Diagnostics
) -> Solution:
    """Its larger files wait in the cache, since a class's programs are held to the end."""
    said = Diagnostics()
    source = submitted(problem, candidate.source, said, keep_language=keeps_language)
    guesses = candidate.source.notes  # `choose` tells those.
    diagnostics.extend(one for one in said if one.message not in guesses)
    files = tuple((name, keep(blob.read(), blob.name)) for name, blob in source.files)
    return Solution(replace(source, files=files), (ACCEPTED,))


def judge_for_marks(
    session: Session,
    solutions: Sequence[Solution],
    tests: Sequence[Test],
    kept: KeptResults | None,
    *,
    every_test: bool = False,
) -> list[SubmissionProgress]:
    """A test is skipped only after a timeout in a group that can then score no more."""
    has_shares = session.problem.scoring is None
    rule = EVERY_TEST if has_shares or every_test else timeouts(1)
    return grade(session, solutions, tests, rule, kept, has_shares=has_shares)


def choose(
    session: Session,
    programs: Programs,
    solutions: Sequence[Solution],
    tests: Sequence[Test],
    kept: KeptResults | None,
) -> tuple[int, list[str]]:
    """Which of the candidates to grade, and an account of that choice.

    The samples decide first, and then the ranks. Where neither does, all the tests do.
    """

    def best_on(trial: Sequence[Test], among: list[int]) -> tuple[list[int], float]:
        rivals = [solutions[at] for at in among]
        tried = grade(session, rivals, trial, timeouts(1), kept, explain=False, scored=False)
        passes = [_passes(progress) for progress in tried]
        return [at for at, own in zip(among, passes, strict=True) if own == max(passes)], max(passes)

    left, why = list(range(len(solutions))), ""
    if left[1:]:
        samples = [test for test in tests if is_public(test)]
        left, passes = best_on(
            samples or sorted(tests, key=lambda test: test.input.size)[:_TRIAL_TESTS], left
        )
        if not left[1:]:
            why = f", which does best on the {'samples' if samples else 'smallest tests'}"
        elif passes:
            left = [at for at in left if programs.candidates[at].rank == programs.candidates[left[0]].rank]
    if left[1:]:
        left, _ = best_on(tests, left)
        why = "" if left[1:] else ", which does best on all the tests"
    best = left[0]
    chosen = programs.candidates[best]
    others = [name for name in programs.rivals if name not in chosen.parts]
    notes = [f"graded {chosen.name}{why}, and not {listed(others)}"] if others else []
    return best, [*notes, *programs.unread, *chosen.source.encoding_notes]


def _passes(progress: SubmissionProgress) -> float:
    """How many tests it passed. One that the judge failed on gives way only to one that passed them all."""
    verdicts = [outcome.verdict for _, outcome in progress.counted()]
    if Verdict.JE in verdicts or (progress.compiled and progress.compiled.verdict == Verdict.JE):
        return len(progress.tests) - 0.5
    return verdicts.count(Verdict.AC)


def passed_over(programs: Programs, tests: Sequence[Test], result: SubmissionResult) -> Sequence[str]:
    """Why the program that was judged may not be the one meant, so that its mark cannot stand."""
    if result.verdict == Verdict.AC:
        return ()
    passed = {test.name for test in result.tests if test.verdict == Verdict.AC}
    is_plausible = passed and all(test.name in passed for test in tests if is_public(test))
    return programs.unread if is_plausible else [*programs.unread, *programs.untried]
