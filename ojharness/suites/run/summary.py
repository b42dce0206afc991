"""What graded programs add up to in a result record."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from ojharness.errors import UsageError
from ojharness.execution.programs.legacy_text import guessed_encoding_doubt, kept_bytes_doubt
from ojharness.judging.problem_types import type_of
from ojharness.model import Test, Verdict
from ojharness.results import SubmissionResult
from ojharness.session import Session
from ojharness.suites.run.progress import SubmissionProgress, results_of
from ojharness.suites.run.totals import has_scores, with_totals


def summary(session: Session, tests: Sequence[Test], graded: Sequence[SubmissionProgress]) -> dict[str, Any]:
    """The fields of a `RunResult`."""
    problem = session.problem
    if problem.scoring and len(tests) < len(problem.tests):
        session.note("tests that were not chosen score nothing")
    counted = [test.name for test in tests if not test.advisory]
    submissions = with_totals(problem, counted, results_of(problem, graded))
    if has_scores(submissions) and any(one.score is None for one in submissions if _is_cut_short(one, tests)):
        session.note("a program whose tests were not all run has no total score; --all runs them")
    return {
        "problem": problem.id,
        "isolation": session.isolation,
        "submissions": submissions,
        "checker": type_of(replace(problem, tests=tuple(tests))).judge_name(),
        "time_limit_s": problem.limits.time_s,
        "memory_limit_bytes": problem.limits.memory_bytes,
        "test_names": [test.name for test in tests],
        "max_score": problem.scoring.points if problem.scoring else None,
        "notes": session.notes,
    }


def _is_cut_short(result: SubmissionResult, tests: Sequence[Test]) -> bool:
    return 0 < len(result.tests) + len(result.advisories) < len(tests)


def require_a_known_encoding(graded: Sequence[SubmissionProgress]) -> None:
    """Refuse the command if its encoding has kept every program from getting a verdict."""
    causes = []
    for progress in graded:
        evidence = progress.evidence()
        if evidence is None or evidence.verdict != Verdict.JE:
            return
        doubt = guessed_encoding_doubt(progress.source) or kept_bytes_doubt(progress.source)
        if not (doubt and evidence.message.startswith(doubt)):
            return
        causes.append(evidence.message)
    if causes:
        raise UsageError(causes[0])


def drop_unrunnable(session: Session, graded: Sequence[SubmissionProgress]) -> list[SubmissionProgress]:
    """A problem's own solutions, less those whose toolchain is missing."""
    for progress in graded:
        if progress.missing_toolchain:
            session.diagnostics.warning(f"skipped {progress.source.path}: {progress.missing_toolchain}")
    return [progress for progress in graded if not progress.missing_toolchain]
