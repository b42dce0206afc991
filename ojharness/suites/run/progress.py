"""One program's outcomes on a suite: which tests it still needs, and the result that they add up to."""

import bisect
import heapq
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from ojharness.judging.evidence import Evidence
from ojharness.judging.expectations import BestScore, unmet
from ojharness.judging.scoring import Scoresheet, doubt_about_needs, excess_in, score_groups
from ojharness.model import Problem, Solution, Test, Verdict
from ojharness.results import Failure, SubmissionResult, TestResult
from ojharness.suites.run.jobs import CompileOutcome, TestOutcome
from ojharness.suites.run.suite import has_no_verdict

FAILURES = tuple(verdict for verdict in Verdict if verdict != Verdict.AC)


class SkipRule(Struct, frozen=True):
    """When to skip the rest of a block of tests: once `count` of them have had one of these verdicts."""

    verdicts: tuple[Verdict, ...]
    count: int = 1


FIRST_FAILURE = SkipRule(FAILURES)
EVERY_TEST = SkipRule(())


def timeouts(count: int) -> SkipRule:
    return SkipRule((Verdict.TLE, Verdict.JE), count)


class SubmissionProgress:
    """One program's outcomes so far, and the tests that it still needs.

    What counts depends only on the order of the tests, never on the order in which outcomes arrive.
    """

    def __init__(
        self, solution: Solution, tests: Sequence[Test], blocks: Sequence[str | None], skip_rule: SkipRule
    ) -> None:
        self.solution, self.source = solution, solution.source
        self.tests, self._blocks, self.skip_rule = tests, blocks, skip_rule
        self.compiled: CompileOutcome | None = None
        self.outcomes: dict[int, TestOutcome] = {}
        self.first_failure: int | None = None
        self.scoresheet: Scoresheet | None = None  # Only where a package's own grader has filled it.
        self._waiting = list(range(len(tests)))  # A heap.
        self._passed_over: list[int] = []
        self._failures: dict[str | None, list[int]] = {}

    @property
    def left(self) -> int:
        return len(self._waiting) if self.compiled is None or not self.compiled.verdict else 0

    @property
    def missing_toolchain(self) -> str | None:
        """What to install, if that is why it cannot run."""
        return self.compiled.message if self.compiled and self.compiled.missing else None

    def take(self, most: int) -> list[int]:
        taken: list[int] = []
        while self.left and len(taken) < most:
            index = heapq.heappop(self._waiting)
            if index not in self.outcomes:
                (taken if self.counts(index) else self._passed_over).append(index)
        return taken

    def give_back(self, indices: Sequence[int]) -> None:
        for index in indices:
            heapq.heappush(self._waiting, index)

    def counts(self, index: int) -> bool:
        block = self._blocks[index]
        failures = self._failures.get(block, ())
        return (
            block is None
            or len(failures) < self.skip_rule.count
            or index <= failures[self.skip_rule.count - 1]
        )

    def record(self, index: int, outcome: TestOutcome) -> None:
        failures = self._failures.setdefault(self._blocks[index], [])
        is_revision = index in self.outcomes
        self.outcomes[index] = outcome
        if is_revision:
            failures[:] = [other for other in failures if other != index]
            self.give_back(self._passed_over)
            self._passed_over = []
            self.first_failure = min(filter(self._fails, self.outcomes), default=None)
        if self._fails(index):
            if outcome.verdict in self.skip_rule.verdicts:
                bisect.insort(failures, index)
            if self.first_failure is None or index <= self.first_failure:
                self.first_failure = index
            elif outcome.evidence:  # Only the first is shown, and evidence can be large.
                self.outcomes[index] = replace(outcome, evidence=None)

    def counted(self) -> list[tuple[int, TestOutcome]]:
        return [(index, self.outcomes[index]) for index in sorted(self.outcomes) if self.counts(index)]

    def evidence(self) -> Evidence | None:
        """Against the program, if it does not compile or has failed a test."""
        if self.compiled and self.compiled.verdict:
            return self.compiled.evidence()
        if self.first_failure is None:
            return None
        outcome = self.outcomes[self.first_failure]
        evidence = outcome.evidence or Evidence(verdict=outcome.verdict, message=outcome.message)
        return replace(evidence, test=self.tests[self.first_failure].name)

    def result(self, problem: Problem) -> SubmissionResult:
        limits = self.source.language.allow(problem.limits)
        tests: list[TestResult] = []
        advisories: list[TestResult] = []
        for index, outcome in self.counted():
            is_warning = self.tests[index].advisory and outcome.verdict != Verdict.AC
            (advisories if is_warning else tests).append(_test_result(problem, self.tests[index], outcome))
        failure = evidence.as_failure() if (evidence := self.evidence()) else None
        if self.scoresheet:
            scores, failure = self.scoresheet.groups, self._after_grader(problem, self.scoresheet, failure)
        elif problem.scoring:
            results = {one.name: one for one in tests}
            scores = score_groups(problem.scoring, results)
            if problem.partial_may_pass and (doubt := doubt_about_needs(problem.scoring, results)):
                scores, failure = [], Failure(verdict=Verdict.JE, message=doubt)
        else:
            scores = []
        if problem.strict_scores and (excess := excess_in(scores)):
            failure = Failure(verdict=Verdict.JE, message=excess)
        return SubmissionResult(
            path=self.source.path,
            language=self.source.language.id,
            verdict=failure.verdict if failure else Verdict.AC,
            score=scores[-1].score if scores else None,
            message=headline(failure) if failure else "",
            tests=tests,
            advisories=advisories,
            failure=failure,
            hint=failure.hint if failure else "",
            scores=scores,
            time_limit_s=limits.time_s,
            memory_limit_bytes=limits.memory_bytes,
            expected=self.solution.expectations[0].label,
        )

    def test_results(self, problem: Problem) -> dict[str, TestResult]:
        """Advisory ones too."""
        results = (_test_result(problem, self.tests[index], outcome) for index, outcome in self.counted())
        return {result.name: result for result in results}

    def _after_grader(self, problem: Problem, sheet: Scoresheet, failure: Failure | None) -> Failure | None:
        """The first failure stands, unless a grader fails, forgives it in full, or has its own verdict."""
        if sheet.fault:
            return Failure(verdict=Verdict.JE, message=sheet.fault)
        verdicts = {outcome.verdict for index, outcome in self.counted() if self._fails(index)}
        if verdicts & {Verdict.JE, sheet.verdict} or len(self.tests) < len(problem.tests):
            return failure
        if sheet.verdict == Verdict.AC:
            return None if best_score(problem, []).is_reached_by(sheet.groups[-1].score) else failure
        if failure:
            message = f"{failure.message}; the grader makes it {sheet.verdict}"
            return replace(failure, verdict=sheet.verdict, message=message)
        rejected = next(group.name for group in sheet.groups if not group.passed)
        return Failure(verdict=sheet.verdict, message=f"every test passes, and the grader rejects {rejected}")

    def _fails(self, index: int) -> bool:
        return self.outcomes[index].verdict != Verdict.AC and not self.tests[index].advisory


def results_of(problem: Problem, graded: Sequence[SubmissionProgress]) -> list[SubmissionResult]:
    results = [progress.result(problem) for progress in graded]
    best = best_score(problem, results)
    return [
        replace(result, as_expected=unmet(result, progress.solution.expectations, best) is None)
        for progress, result in zip(graded, results, strict=True)
    ]


def best_score(problem: Problem, results: Sequence[SubmissionResult]) -> BestScore:
    """The problem's own bound, or else the best that a program passing every test has reached."""
    root, is_lowest = problem.scoring, problem.lower_is_better
    bound = None if root is None else root.least if is_lowest else root.points
    reached = [one.score for one in results if one.verdict == Verdict.AC and one.score is not None]
    return BestScore(
        (min if is_lowest else max)(reached, default=None) if bound is None else bound, is_lowest
    )


def _test_result(problem: Problem, test: Test, outcome: TestOutcome) -> TestResult:
    score, passed = outcome.score, outcome.verdict == Verdict.AC
    if score is None and problem.scoring:
        score = (test.points or 0.0) if passed else test.reject_points
    return TestResult(
        name=test.name,
        verdict=outcome.verdict,
        cpu_s=outcome.cpu_s,
        wall_s=outcome.wall_s,
        memory_bytes=outcome.memory_bytes,
        message="no answer to compare with" if passed and has_no_verdict(problem, test) else outcome.message,
        score=score,
        reused=outcome.reused,
        stderr=outcome.stderr,
    )


def headline(failure: Failure) -> str:
    return (f"case {failure.case} of {failure.cases}: " if failure.case else "") + failure.message
