"""`verify`: the setter's check that tests, generators, checker and solutions all agree."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from ojharness.base.diagnostics import SEVERITIES, Code, Diagnostics
from ojharness.base.text import clip, count_of
from ojharness.base.units import show_seconds
from ojharness.commands.verify.audit_tests import InputSummary, audit_inputs
from ojharness.commands.verify.audit_tools import (
    audit_build,
    audit_checker,
    audit_generators,
    audit_validators,
)
from ojharness.errors import UsageError
from ojharness.execution.supervisors.protocol import Stop
from ojharness.execution.toolchains import MissingToolchain
from ojharness.judging.expectations import BestScore, unmet
from ojharness.judging.scoring import excess_in
from ojharness.model import Problem, Solution, Test, Verdict
from ojharness.options import Options
from ojharness.problems import contests as contest
from ojharness.problems.formats.load import workspace_problems
from ojharness.results import Finding, ProblemCheck, RunResult, SubmissionResult, VerifyResult, judge_errors
from ojharness.session import Session
from ojharness.suites.run.grader import grade
from ojharness.suites.run.progress import SubmissionProgress, best_score, timeouts
from ojharness.suites.run.submissions import own_solutions
from ojharness.suites.run.suite import has_no_verdict, prepare_tests, select_tests
from ojharness.suites.run.summary import drop_unrunnable, summary
from ojharness.suites.run.time_limit import HEADROOM, MARGIN, settle_limits

ROBUST_FILES = 3  # A fault that fewer files catch is one edit away from slipping through.


def verify(
    given: Sequence[contest.Named],
    load: Callable[[contest.Named], Problem],
    options: Options,
    *,
    mutants: bool = False,
    save: bool = False,
) -> VerifyResult:
    """Outside any workspace, and with none given, it checks the bundled problems."""
    if save and not mutants:
        raise UsageError("--save keeps the inputs that --mutants finds, so it needs that flag too")
    named, work = (
        contest.members(given) or [*workspace_problems()],
        partial(_verify, mutants=mutants, save=save),
    )
    checks, isolation = [], "not needed"
    for outcome in (
        [work(load(named[0]), options)]
        if contest.is_alone(given, named)
        else contest.work_on_each(contest.load_each(named, load), options, work)
    ):
        check, isolation = (_broken(outcome), isolation) if isinstance(outcome, contest.Broken) else outcome
        checks.append(check)
    return VerifyResult(ok=all(check.ok for check in checks), isolation=isolation, problems=checks)


def _broken(broken: contest.Broken) -> ProblemCheck:
    findings = [Finding(level="error", message=str(broken.error))]
    return ProblemCheck(problem=broken.id, findings=findings, judge_error=broken.is_judge_error, broken=True)


def check_solution(problem: Problem, solution: Solution, options: Options) -> str | None:
    """What is wrong with one solution's verdict, if anything."""
    with Session(problem, options) as session:
        [progress] = grade(
            session, [solution], prepare_tests(session, select_tests(problem, ())), timeouts(1)
        )
    if progress.missing_toolchain:
        raise MissingToolchain(progress.missing_toolchain)
    result = progress.result(problem)
    return _complaint(progress, result, best_score(problem, [result]))


def _complaint(progress: SubmissionProgress, result: SubmissionResult, best: BestScore) -> str | None:
    if (cause := unmet(result, progress.solution.expectations, best)) is None:
        return None
    return f"{result.path} should get {result.expected}, and {cause}" + (
        f": {result.message}" if result.message else ""
    )


def _verify(problem: Problem, options: Options, mutants: bool, save: bool) -> tuple[ProblemCheck, str]:
    findings, check = Diagnostics(), ProblemCheck(problem=problem.id, findings=[])
    problem = replace(problem, vets_checker=False)  # `audit_checker` does, and makes it a finding.
    problem = settle_limits(problem, options) if problem.tests else problem
    with Session(problem, options, generates=True) as session:
        inputs = InputSummary()
        findings.first_few("error", problem.test_faults)
        if not (problem.tests or problem.test_faults):
            findings.error("there are no tests" + ("; run `judge build`" if problem.plan else ""))
        for audit in (audit_build, audit_generators, audit_validators):
            with findings.catching():
                audit(session, findings)
        with findings.catching():
            inputs = audit_inputs(session, findings)
        if problem.tests and inputs.readable:
            with findings.catching():
                tests = prepare_tests(session, problem.tests)
                audit_checker(session, tests, findings)
                check = replace(check, run=_audit_solutions(session, tests, findings))
                if mutants:
                    from ojharness.commands.verify.mutants import audit_mutants

                    check = replace(check, mutants=audit_mutants(session, tests, findings, save))
        findings.extend(session.diagnostics)
        findings.note(*problem.note_on_unused)
        gravest_first = sorted(findings, key=lambda one: SEVERITIES.index(one.severity))
        check = replace(
            check,
            findings=[Finding(level=one.severity, message=one.message) for one in gravest_first],
            judge_error=any(one.code is Code.JUDGE_FAULT for one in findings),
            tests=len(problem.tests),
            cases=inputs.cases,
            situations=dict(inputs.situations),
            unreached_bounds=inputs.unreached_bounds,
        )
        return check, session.isolation


def _audit_solutions(session: Session, tests: Sequence[Test], findings: Diagnostics) -> RunResult | None:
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
    for progress, result in zip(graded, run.submissions, strict=True):
        is_reference = problem.reference is not None and result.path == problem.reference.path
        _audit_score(progress, result, best, findings)
        if faults := judge_errors(result):
            findings.error(f"judging {result.path}: {faults[0]}", code=Code.JUDGE_FAULT)
        elif is_reference and (
            stale := [test.name for test in result.tests + result.advisories if test.verdict == Verdict.WA]
        ):
            findings.first_few(
                "error",
                [f"the answer to {name} is not what the reference {result.path} gives" for name in stale],
            )
        elif complaint := _complaint(progress, result, best):
            findings.error(clip(complaint, 1000))
        else:
            _audit_margins(
                progress,
                result,
                findings,
                counts_files=problem.kind == "native" and len(tests) > ROBUST_FILES,
            )
    return run


def _audit_score(
    progress: SubmissionProgress, result: SubmissionResult, best: BestScore, findings: Diagnostics
) -> None:
    if result.verdict != Verdict.JE and (excess := excess_in(result.scores)):
        findings.error(f"for {result.path}, {excess}")
    is_right = progress.solution.is_meant_to_pass and result.verdict == Verdict.AC
    most = result.scores[-1].max_score if result.scores and not best.is_lowest else None
    if is_right and most is not None and (score := result.score or 0.0) < most - 1e-4:
        findings.warning(f"{result.path} passes every test, and scores only {score:g} of {most:g}")


def _audit_margins(
    progress: SubmissionProgress, result: SubmissionResult, findings: Diagnostics, counts_files: bool
) -> None:
    """For a solution that got its verdict: how close it came to another."""
    limit, failed = result.time_limit_s, sum(test.verdict != Verdict.AC for test in result.tests)
    if result.verdict == Verdict.AC:
        if result.cpu_s * HEADROOM > limit:
            findings.warning(
                f"the time limit is tight: {result.path} takes "
                f"{show_seconds(result.cpu_s)} of {show_seconds(limit)}"
            )
        if result.advisories:
            findings.warning(f"{result.path} fails the advisory test {result.advisories[0].name}")
        return
    if (
        result.expected == "TLE"
        and all(outcome.stop == Stop.EXITED for _, outcome in progress.counted())
        and result.cpu_s < MARGIN * limit
    ):
        findings.warning(
            f"the time limit is tight: {result.path} is only just too slow, "
            f"at {show_seconds(result.cpu_s)} of {show_seconds(limit)}"
        )
    if counts_files and failed < ROBUST_FILES and not result.scores:
        findings.warning(f"{result.path} fails on only {count_of(failed, 'test file')}")
