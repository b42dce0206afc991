"""`verify` on the solutions: does each get its verdict and its score, and with some margin?"""

from collections.abc import Sequence

from ojharness.base.diagnostics import Code, Diagnostics
from ojharness.base.text import clip, count_of
from ojharness.base.units import show_seconds
from ojharness.errors import JudgeFault
from ojharness.execution.supervisors.protocol import Stop
from ojharness.judging.checkers import check_output, has_checker
from ojharness.judging.context import WorkerContext
from ojharness.judging.expectations import BestScore, unmet
from ojharness.judging.oracle import Oracle
from ojharness.judging.problem_types import type_of
from ojharness.judging.scoring import excess_in
from ojharness.judging.testdata import answer_of, input_of
from ojharness.model import Source, Test, Verdict
from ojharness.results import RunResult, SubmissionResult, TestResult, judge_errors
from ojharness.session import Session
from ojharness.suites.run.grader import grade
from ojharness.suites.run.progress import SubmissionProgress, best_score, timeouts
from ojharness.suites.run.submissions import own_solutions, reference_of
from ojharness.suites.run.suite import has_no_verdict
from ojharness.suites.run.summary import drop_unrunnable, summary
from ojharness.suites.run.time_limit import HEADROOM, MARGIN

ROBUST_FILES = 3  # A fault that fewer files catch is one edit away from slipping through.


def audit_solutions(session: Session, tests: Sequence[Test], findings: Diagnostics) -> RunResult | None:
    problem = session.problem
    findings.first_few(
        "error", [f"{test.input.name} has no answer" for test in tests if has_no_verdict(problem, test)]
    )
    skip_rule = timeouts(1 if problem.scoring else ROBUST_FILES)
    graded = drop_unrunnable(
        session, grade(session, own_solutions(problem, session.diagnostics), tests, skip_rule)
    )
    if not any(progress.solution.is_meant_to_pass for progress in graded):
        findings.warning("there is no right solution that runs here, so nothing vouches for the answers")
    if not graded:
        return None
    run = RunResult(**{**summary(session, tests, graded), "notes": []})
    best = best_score(problem, run.submissions)
    _audit_judge_errors(session, tests, run.submissions, findings)
    for progress, result in zip(graded, run.submissions, strict=True):
        is_reference = problem.reference is not None and result.path == problem.reference.path
        _audit_score(progress, result, best, findings)
        if judge_errors(result):
            continue
        if is_reference and (
            stale := [test.name for test in result.tests + result.advisories if test.verdict == Verdict.WA]
        ):
            findings.first_few(
                "error",
                [f"the answer to {name} is not what the reference {result.path} gives" for name in stale],
            )
        elif complaint := complaint_about(progress, result, best):
            findings.error(clip(complaint, 1000))
        else:
            _audit_margins(
                progress,
                result,
                findings,
                counts_files=problem.kind == "native" and len(tests) > ROBUST_FILES,
            )
    return run


def _audit_judge_errors(
    session: Session, tests: Sequence[Test], results: Sequence[SubmissionResult], findings: Diagnostics
) -> None:
    """Report each solution's first. A cause that several share is reported once."""
    by_name, reference = {test.name: test for test in tests}, reference_of(session.problem)
    victims: dict[tuple[str, str], list[str]] = {}
    for result in filter(judge_errors, results):
        first = next((test for test in result.tests if test.verdict == Verdict.JE), None)
        cause = (first.name, first.message) if first else ("", result.message)
        victims.setdefault(cause, []).append(result.path)
    for (name, message), paths in victims.items():
        if name and reference and session.pool.call(_has_stale_answer, by_name[name], reference):
            findings.error(
                f"the stored answer to {name} is stale: {message}; "
                f"it accepts the output of {reference.path} once that is the answer, so store that"
            )
        else:
            others = f" and {count_of(len(paths) - 1, 'other solution')}" if paths[1:] else ""
            where = f" on {name}" if name else ""
            findings.error(f"judging {paths[0]}{others}{where}: {message}", code=Code.JUDGE_FAULT)


def _has_stale_answer(context: WorkerContext, test: Test, reference: Source) -> bool:
    """Whether a checker fails on the reference's output, but accepts it once that is the answer too."""
    problem = context.problem
    if not (test.answer and has_checker(problem) and type_of(problem).has_answers):
        return False
    data, is_checked = input_of(problem, test), False
    try:
        output = Oracle(context, reference).solve(test, data)
        is_checked = check_output(context, test, data, output, output).verdict == Verdict.AC
        check_output(context, test, data, answer_of(problem, test), output)
    except JudgeFault:
        return is_checked
    return False


def _audit_score(
    progress: SubmissionProgress, result: SubmissionResult, best: BestScore, findings: Diagnostics
) -> None:
    if result.verdict != Verdict.JE and (excess := excess_in(result.scores)):
        findings.error(f"for {result.path}, {excess}")
    is_right = progress.solution.is_meant_to_pass and result.verdict == Verdict.AC
    most = result.scores[-1].max_score if result.scores and not best.is_lowest else None
    if is_right and most is not None and (score := result.score or 0.0) < most - 1e-4:
        findings.warning(f"{result.path} passes every test, and scores only {score:g} of {most:g}")
    may_score_most = any(
        one.partial or (one.score and not one.tests) for one in progress.solution.expectations
    )  # Then it is held to what they say.
    is_wrong = not progress.solution.is_meant_to_pass and result.failure and result.verdict != Verdict.JE
    if is_wrong and most and best.is_reached_by(result.score or 0.0) and not may_score_most:
        findings.warning(
            f"{result.path} is wrong, and earns {result.score:g} of {most:g} points: it fails only "
            f"{_names(_failed(result))}, for which there are none; `judge harden` seeks a test that counts"
        )


def _audit_margins(
    progress: SubmissionProgress, result: SubmissionResult, findings: Diagnostics, counts_files: bool
) -> None:
    """For a solution that got its verdict: how close it came to another."""
    limit, failed = result.time_limit_s, _failed(result)
    slowest = max(result.tests, key=lambda test: test.cpu_s, default=None)
    taken = f"{show_seconds(result.cpu_s)} of {show_seconds(limit)}" + (
        f" on {slowest.name}" if slowest else ""
    )
    if result.verdict == Verdict.AC:
        if result.cpu_s * HEADROOM > limit:
            findings.warning(f"the time limit is tight: {result.path} takes {taken}")
        if result.advisories:
            findings.warning(f"{result.path} fails the advisory test {result.advisories[0].name}")
        return
    if (
        result.expected == "TLE"
        and all(outcome.stop == Stop.EXITED for _, outcome in progress.counted())
        and result.cpu_s < MARGIN * limit
    ):
        findings.warning(f"the time limit is tight: {result.path} is only just too slow, at {taken}")
    if counts_files and len(failed) < ROBUST_FILES and not result.scores:
        findings.warning(
            f"{result.path} fails on only {count_of(len(failed), 'test file')}: {_names(failed)}"
        )


def _failed(result: SubmissionResult) -> list[TestResult]:
    return [test for test in result.tests if test.verdict != Verdict.AC]


def _names(tests: Sequence[TestResult]) -> str:
    return clip(", ".join(test.name for test in tests), 200)


def complaint_about(progress: SubmissionProgress, result: SubmissionResult, best: BestScore) -> str | None:
    """How a solution misses what is expected of it, if it does."""
    if (cause := unmet(result, progress.solution.expectations, best)) is None:
        return None
    return f"{result.path} should get {result.expected}, and {cause}" + (
        f": {result.message}" if result.message else ""
    )
