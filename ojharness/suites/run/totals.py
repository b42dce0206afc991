"""The scores that a checker gave on single tests, and their totals, where no groups add them up."""

import math
from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from ojharness.judging.printed_scores import printed_score
from ojharness.judging.scores import as_number
from ojharness.model import Problem, Verdict
from ojharness.results import SubmissionResult, TestResult

# What a program has on one test. A run that is `unjudged` says nothing about it: it got JE, or was skipped.
Entry = float | Literal["failed", "unjudged"]


def with_totals(
    problem: Problem, names: Sequence[str], results: Sequence[SubmissionResult]
) -> list[SubmissionResult]:
    """The results, each with the sum of its scores on the named tests. Unchanged if no test has a score."""
    if problem.scoring:
        return list(results)
    if any(helper.protocol == "testlib" for helper in (*problem.checkers, problem.interactor) if helper):
        results = [replace(one, tests=list(map(_with_printed_score, one.tests))) for one in results]
    if not has_scores(results):
        return list(results)
    if _gives_shares(problem, results):
        results = [replace(one, tests=list(map(_with_full_share, one.tests))) for one in results]
    sums = totals([entries_of(one, names) for one in results], problem.lower_is_better)
    return [replace(one, score=total) for one, total in zip(results, sums, strict=True)]


def has_scores(results: Sequence[SubmissionResult]) -> bool:
    return any(test.score is not None for one in results for test in one.tests)


def entries_of(result: SubmissionResult, names: Sequence[str]) -> list[Entry]:
    if result.verdict == Verdict.CE:
        return ["failed"] * len(names)
    entries = {test.name: _entry(test) for test in result.tests}
    return [entries.get(name, "unjudged") for name in names]


def totals(rows: Sequence[Sequence[Entry]], lower_is_better: bool) -> list[float | None]:
    """The sum of each row. A failed run adds 0 where no score is worse than that, and else leaves no sum."""
    has_negatives = any(score < 0 for row in rows for score in scores_in(row))
    zero_is_worst = not (lower_is_better or has_negatives)
    sums: list[float | None] = []
    for row in rows:
        is_known = "unjudged" not in row and (zero_is_worst or "failed" not in row)
        sums.append(sum_of(scores_in(row)) if is_known else None)
    return sums


def scores_in(entries: Sequence[Entry]) -> list[float]:
    return [entry for entry in entries if not isinstance(entry, str)]


def sum_of(scores: Sequence[float]) -> float | None:
    """None if it is too large for a float."""
    try:
        return math.fsum(scores)
    except OverflowError:
        return None


def _entry(test: TestResult) -> Entry:
    if test.score is not None and test.verdict in (Verdict.AC, Verdict.WA):  # The latter is partial credit.
        return test.score
    return "unjudged" if test.verdict in (Verdict.AC, Verdict.JE) else "failed"


def _with_printed_score(test: TestResult) -> TestResult:
    """A scorer's number is no part of its verdict, and comes as its message."""
    if test.verdict == Verdict.AC and test.score is None and (printed := printed_score(test.message)):
        return replace(test, score=as_number(printed))
    return test


def _gives_shares(problem: Problem, results: Sequence[SubmissionResult]) -> bool:
    """Whether scores run from 0 to 1, so that an output which is simply accepted has 1."""
    if problem.check_function or problem.checker_scores in ("fraction", "percent"):
        return True
    scored = [test for one in results for test in one.tests if test.score is not None]
    return all(test.verdict == Verdict.WA and 0 <= (test.score or 0) < 1 for test in scored)


def _with_full_share(test: TestResult) -> TestResult:
    return replace(test, score=1.0) if test.verdict == Verdict.AC and test.score is None else test
