"""`verify`: the setter's check that tests, generators, checker and solutions all agree."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from ojharness.base.diagnostics import SEVERITIES, Code, Diagnostics
from ojharness.commands.verify.audit_checker import audit_checker
from ojharness.commands.verify.audit_solutions import audit_solutions, complaint_about
from ojharness.commands.verify.audit_tests import InputSummary, audit_inputs
from ojharness.commands.verify.audit_tools import (
    audit_build,
    audit_generators,
    audit_junk_inputs,
)
from ojharness.errors import UsageError
from ojharness.execution.toolchains import MissingToolchain
from ojharness.model import Problem, Solution
from ojharness.options import Options
from ojharness.problems import contests as contest
from ojharness.problems.formats.load import workspace_problems
from ojharness.results import Finding, ProblemCheck, VerifyResult
from ojharness.session import Session
from ojharness.suites.run.grader import grade
from ojharness.suites.run.progress import best_score, timeouts
from ojharness.suites.run.suite import prepare_tests, select_tests
from ojharness.suites.run.testlib_header import require_testlib
from ojharness.suites.run.time_limit import settle_limits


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
    return complaint_about(progress, result, best_score(problem, [result]))


def _verify(problem: Problem, options: Options, mutants: bool, save: bool) -> tuple[ProblemCheck, str]:
    findings, check = Diagnostics(), ProblemCheck(problem=problem.id, findings=[])
    problem = replace(problem, vets_checker=False)  # `audit_checker` does, and makes it a finding.
    problem = settle_limits(problem, options) if problem.tests else problem
    with Session(problem, options, generates=True) as session:
        inputs = InputSummary()
        findings.first_few("error", problem.test_faults)
        if not (problem.tests or problem.test_faults):
            findings.error("there are no tests" + ("; run `judge build`" if problem.plan else ""))
        with findings.catching():
            require_testlib(session)  # Nearly every check would fail for that one reason.
            inputs = _audit_without_solutions(session, findings)
        if problem.tests and inputs.readable:
            with findings.catching():
                tests = prepare_tests(session, problem.tests)
                audit_checker(session, tests, findings)
                check = replace(check, run=audit_solutions(session, tests, findings))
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


def _audit_without_solutions(session: Session, findings: Diagnostics) -> InputSummary:
    audits = [audit_build, audit_generators]
    if session.problem.validators:
        from ojharness.commands.verify.audit_validator import audit_validators

        audits += [audit_junk_inputs, audit_validators]
    for audit in audits:
        with findings.catching():
            audit(session, findings)
    return audit_inputs(session, findings)
