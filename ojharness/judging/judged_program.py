"""Running one program on tests and ruling on what it did."""

from collections.abc import Callable, Generator, Sequence
from itertools import zip_longest

from ojharness.errors import JudgeFault
from ojharness.execution.runner import Runner
from ojharness.execution.streams import Output
from ojharness.judging.attempt import Attempt
from ojharness.judging.context import WorkerContext
from ojharness.judging.problem_types import type_of
from ojharness.judging.problem_types.problem_type import require_room
from ojharness.judging.testdata import answer_of, input_of
from ojharness.judging.vetting import vetted
from ojharness.model import Limits, Source, Test


class JudgedProgram:
    """A program that is built and confined, and gives an `Attempt` for each input."""

    def __init__(
        self,
        context: WorkerContext,
        source: Source,
        limits: Limits | None = None,
        *,
        is_right: bool = False,
        runner: Runner | None = None,
    ) -> None:
        """One that `is_right` is only asked for its answers, and may print them. Raises CompileError."""
        self.context, self.problem, self.source = context, context.problem, source
        self.problem_type = type_of(context.problem)
        self.problem_type.takes_printed_output = is_right
        self.problem_type.submission = source
        self.runner = runner or context.runner(source, limits)

    def judge(self, test: Test, data: bytes, answer: Output | None) -> Attempt:
        """Without an answer, and with no checker to ask, only the ending is judged."""
        return self.judge_meanwhile(test, data, lambda: answer)

    def judge_ending(self, test: Test, data: bytes) -> Attempt:
        """AC unless it crashes or passes a limit. `check` may look at its output later."""
        try:
            self.problem_type.start(self.runner, test, data)
            attempt = self.problem_type.finish(self.context, self.runner, test, data, None)
            require_room(attempt)
            return attempt
        except JudgeFault as fault:
            return Attempt.of_fault(test, data, None, fault)
        finally:
            self.runner.abandon()

    def judge_meanwhile(self, test: Test, data: bytes, solve: Callable[[], Output | None]) -> Attempt:
        """As `judge`, with the answer worked out while the program runs."""
        return self._vetted(self.problem_type.judge(self.context, self.runner, test, data, solve))

    def check(self, attempt: Attempt) -> Attempt:
        """The last word on an attempt that has finished."""
        return self._vetted(self.problem_type.check(self.context, attempt))

    def _vetted(self, attempt: Attempt) -> Attempt:
        return vetted(self.context, self.problem_type, self.source, attempt)

    def judge_each(self, tests: Sequence[Test]) -> Generator[Attempt, None, None]:
        """Stored tests in order. While one runs, the next is read, and the last may be checked."""
        problem, problem_type, runner = self.problem, self.problem_type, self.runner
        data, is_started = input_of(problem, tests[0]), False
        try:
            for test, following in zip_longest(tests, tests[1:]):
                answer = None
                try:
                    if not is_started:
                        problem_type.start(runner, test, data)
                    answer = answer_of(problem, test)
                    next_data = input_of(problem, following) if following else b""
                    attempt = problem_type.finish(self.context, runner, test, data, answer)
                    if is_started := following is not None and problem_type.checks_beside_next_run:
                        problem_type.start(runner, following, next_data)
                    attempt = self.check(attempt)
                except JudgeFault as fault:
                    attempt, is_started = Attempt.of_fault(test, data, answer, fault), False
                    next_data = input_of(problem, following) if following else b""
                yield attempt
                data = next_data
        finally:
            runner.abandon()
