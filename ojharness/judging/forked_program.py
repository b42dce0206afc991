"""A Python program whose stored tests are tried in forks of a pristine interpreter."""

from collections.abc import Generator, Sequence
from functools import partial

from ojharness.execution.stage import PristineRunner
from ojharness.judging.attempt import Attempt
from ojharness.judging.judged_program import JudgedProgram
from ojharness.judging.testdata import answer_of, input_of
from ojharness.model import Test, Verdict


class ForkedProgram(JudgedProgram):
    """A fork's attempt stands only if it passes, well within the limits. Otherwise a cold run decides."""

    runner: PristineRunner

    def judge_each(self, tests: Sequence[Test]) -> Generator[Attempt, None, None]:
        for test in tests:
            yield self._judge_stored(test)

    def _judge_stored(self, test: Test) -> Attempt:
        runner, data = self.runner, input_of(self.problem, test)
        judge = partial(self.judge_meanwhile, test, data, partial(answer_of, self.problem, test))
        outlook = runner.outlook
        if was_forked := outlook.is_good:
            with runner.forking():
                attempt = judge()
            if attempt.verdict == Verdict.AC and runner.is_well_within_limits(attempt.stats):
                outlook.failures_in_a_row = 0
                return attempt
        attempt = judge()
        has_passed = attempt.verdict == Verdict.AC
        outlook.was_quick = runner.is_well_within_limits(attempt.stats)
        outlook.failures_in_a_row = 0 if has_passed else outlook.failures_in_a_row + 1
        outlook.has_misled |= was_forked and has_passed and outlook.was_quick
        return attempt
