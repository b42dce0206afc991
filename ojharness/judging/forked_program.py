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
        was_forked = runner.is_promising and not runner.has_misled
        if was_forked:
            with runner.forking():
                attempt = judge()
            if self._is_plain_pass(attempt):
                return attempt
        attempt = judge()
        runner.is_promising = self._is_plain_pass(attempt)
        # Or a program that fails at random would get a second chance on every test.
        runner.has_misled |= was_forked and runner.is_promising
        return attempt

    def _is_plain_pass(self, attempt: Attempt) -> bool:
        return attempt.verdict == Verdict.AC and self.runner.is_well_within_limits(attempt.stats)
