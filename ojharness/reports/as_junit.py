"""JUnit XML, in which a failure is whatever makes the command fail."""

import io
from collections.abc import Iterator, Sequence

from junitparser import Error, JUnitXml, Skipped, TestCase, TestSuite
from junitparser import Failure as Failed

from ojharness.base.text import clip, printable
from ojharness.model import Verdict
from ojharness.reports.wording import condition, first_line, score_of
from ojharness.results import (
    CompareResult,
    Failure,
    ProblemCheck,
    Report,
    RunResult,
    StressResult,
    SubmissionResult,
    VerifyResult,
)


def render_junit(report: Report) -> bytes:
    document = JUnitXml("judge")
    for suite in _suites(report):
        suite.update_statistics()
        document.append(suite)
    document.update_statistics()
    del document._elem.attrib["skipped"]  # Jenkins' schema has it for a suite, but not for the whole.
    document.write(written := io.BytesIO())
    return written.getvalue() + b"\n"


def _suites(report: Report) -> Iterator[TestSuite]:
    if isinstance(report, CompareResult):
        splits = [
            _case(split.test, report.problem, 0, Failed("the solutions disagree", "disagreement"))
            for split in report.disagreements
        ]
        yield _suite(report.problem, report.isolation, [*_verdicts(report), *splits])
    elif isinstance(report, RunResult):
        for submission in report.submissions:
            suite = _suite(submission.path, report.isolation, list(_tests(report, submission)))
            if submission.score is not None:
                suite.add_property("score", score_of(submission.score, report.max_score))
            yield suite
    elif isinstance(report, VerifyResult):
        for check in report.problems:
            yield _suite(
                check.problem,
                report.isolation,
                [_findings(check), *(_verdicts(check.run) if check.run else ())],
            )
    elif isinstance(report, StressResult):
        found = report.counterexample
        case = _case(
            report.submission,
            report.problem,
            report.seconds,
            _outcome(found.verdict, found.message, found, report.assumes) if found else None,
        )
        yield _suite(report.problem, report.isolation, [case])


def _suite(name: str, isolation: str, cases: list[TestCase]) -> TestSuite:
    suite = TestSuite(printable(name, keep=""))
    suite.add_property("isolation", isolation)
    for case in cases:
        suite.append(case)
    return suite


def _case(name: str, group: str, seconds: float, outcome: Failed | Error | Skipped | None) -> TestCase:
    case = TestCase(printable(name, keep=""), printable(group, keep=""), round(seconds, 3))
    if outcome is not None:
        case.result = [outcome]
    return case


def _outcome(
    verdict: Verdict, message: str, failure: Failure | None, assumes: Sequence[str] = ()
) -> Failed | Error:
    headline = f"{verdict} {condition(assumes)}".rstrip()
    outcome = (Error if verdict == Verdict.JE else Failed)(
        printable(f"{headline}: {first_line(message)}"), str(verdict)
    )
    names = ("input", "expected", "got", "explanation", "diagnosis", "hint", "stderr")
    details = [f"{name}:\n{clip(text, 4000)}" for name in names if (text := getattr(failure, name, ""))]
    if assumes:
        details.insert(1 if failure and failure.input else 0, "\n".join(["legal if:", *assumes]))
    places = filter(None, (failure.location, *failure.warnings)) if failure else ()
    lines = [f"{at.path}:{at.line}: {at.message}\n    {at.code}" for at in places]
    outcome.text = printable(
        "\n".join([message, *lines, *details, *(failure.conversation if failure else ())])
    )
    return outcome


def _tests(result: RunResult, submission: SubmissionResult) -> Iterator[TestCase]:
    failure = submission.failure
    if failure and failure.test is None:
        yield _case("compile", submission.path, 0, _outcome(failure.verdict, failure.message, failure))
    ran = {test.name: test for test in submission.tests}
    advisories = {test.name: f"advisory {test.verdict}: {test.message}" for test in submission.advisories}
    for name in result.test_names:
        if (test := ran.get(name)) is None:
            yield _case(name, submission.path, 0, Skipped(printable(advisories.get(name, "not run"))))
        elif test.verdict == Verdict.AC:
            case = _case(name, submission.path, test.cpu_s, None)
            if test.stderr:
                case.system_err = printable(test.stderr)
            yield case
        else:
            evidence = failure if failure and failure.test == name else None
            yield _case(
                name,
                submission.path,
                test.cpu_s,
                _outcome(test.verdict, submission.message if evidence else test.message, evidence),
            )


def _verdicts(result: RunResult) -> Iterator[TestCase]:
    for one in result.submissions:
        words = f"expected {one.expected}" + (f"; {one.message}" if one.message else "")
        outcome = None if one.as_expected else _outcome(one.verdict, words, one.failure)
        case = _case(one.path, result.problem, sum(test.cpu_s for test in one.tests), outcome)
        case.system_out = one.verdict + (
            f", score {score_of(one.score, result.max_score)}" if one.score is not None else ""
        )
        yield case


def _findings(check: ProblemCheck) -> TestCase:
    errors = [finding.message for finding in check.findings if finding.level == "error"]
    outcome = (
        (Error if check.judge_error else Failed)(printable(first_line(errors[0])), "verify")
        if errors
        else None
    )
    case = _case("tests, generators and checker", check.problem, 0, outcome)
    case.system_out = printable(
        "\n".join(f"{finding.level}: {finding.message}" for finding in check.findings)
    )
    return case
