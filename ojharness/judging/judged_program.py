"""Running one program on a test and ruling on what it did."""

from collections.abc import Callable, Generator, Sequence

from msgspec import Struct

from ojharness.errors import JudgeFault
from ojharness.execution.runner import Runner
from ojharness.execution.streams import Contents, Output
from ojharness.execution.supervisors.protocol import Caps, RunStats, Stop
from ojharness.judging.comparison import compare, name_of
from ojharness.judging.context import WorkerContext
from ojharness.judging.helpers import call_check_function, run_checker
from ojharness.judging.rulings import ACCEPTED, Ruling, rule_on_ending
from ojharness.judging.testdata import answer_of, input_of
from ojharness.model import Limits, Problem, Source, Test, Verdict

_NO_STATS = RunStats(Stop.NOT_STARTED, 0, 0.0, 0.0, 0, 0, b"")


class Attempt(Struct, frozen=True):
    """One run, with everything needed to explain it."""

    test: Test
    data: bytes
    answer: Output | None
    ruling: Ruling
    stats: RunStats
    output: Output
    conversation: Sequence[str] = ()

    @property
    def verdict(self) -> Verdict:
        return self.ruling.verdict


class JudgedProgram:
    def __init__(self, context: WorkerContext, source: Source, *, limits: Limits | None = None) -> None:
        """Raises CompileError."""
        self.context, self.problem, self.source = context, context.problem, source
        self.runner = context.runner(source, limits)

    def judge_each(self, tests: Sequence[Test]) -> Generator[Attempt, None, None]:
        """The tests in order. While one runs, the one before is checked and the one after is read."""
        problem = self.problem
        if problem.interactor or problem.checkers or problem.check_function or problem.io_files[1]:
            for test in tests:  # A checker's work must not compete with the program that is being timed.
                yield self.judge(test, input_of(problem, test), answer_of(problem, test))
            return
        data = input_of(problem, tests[0])
        running = False
        try:
            for index, test in enumerate(tests):
                following = tests[index + 1] if index + 1 < len(tests) else None
                try:
                    if not running:
                        start_on(self.runner, problem, test, data)
                    answer = answer_of(problem, test)
                    next_data = input_of(problem, following) if following else b""
                    stats, output = self.runner.finish()
                    if running := following is not None:
                        start_on(self.runner, problem, following, next_data)
                    yield Attempt(
                        test, data, answer, self._rule(test, data, answer, stats, output), stats, output
                    )
                except JudgeFault as fault:
                    running, next_data = False, input_of(problem, following) if following else b""
                    yield _faulted(test, data, None, fault)
                data = next_data
        finally:
            self.runner.abandon()

    def judge(self, test: Test, data: bytes, answer: Output | None) -> Attempt:
        """Without an answer, and with no checker to ask, only the ending is judged."""
        try:
            if self.problem.interactor:
                return self._converse(test, data, answer)
            stats, output = run_on(self.runner, self.problem, test, data)
            return Attempt(test, data, answer, self._rule(test, data, answer, stats, output), stats, output)
        except JudgeFault as fault:
            return _faulted(test, data, answer, fault)

    def judge_meanwhile(self, test: Test, data: bytes, solve: Callable[[], Output]) -> Attempt:
        """As `judge`, with the answer worked out while the program runs."""
        if self.problem.interactor or self.problem.io_files[1]:
            return self.judge(test, data, solve())
        start_on(self.runner, self.problem, test, data)
        try:
            answer = solve()
            stats, output = self.runner.finish()
            return Attempt(test, data, answer, self._rule(test, data, answer, stats, output), stats, output)
        except JudgeFault as fault:
            return _faulted(test, data, None, fault)
        finally:
            self.runner.abandon()

    def _rule(
        self, test: Test, data: bytes, answer: Output | None, stats: RunStats, output: Output
    ) -> Ruling:
        ending = rule_on_ending(stats, self.runner.limits, self.source.language)
        return ending or check_output(self.context, test, data, answer, output)

    def _converse(self, test: Test, data: bytes, answer: Output | None) -> Attempt:
        from ojharness.judging.problem_types.conversation import Conversation

        conversation = Conversation(self.context, self.runner, test)
        ruling, stats = conversation.hold(data, answer or Output())
        if ruling.verdict == Verdict.AC and (self.problem.checkers or self.problem.check_function):
            report = conversation.interactor.left_behind("output") or Output()
            ruling = check_output(self.context.cold(), test, data, answer, report)
        return Attempt(test, data, answer, ruling, stats, Output(), conversation.last_lines())


def start_on(runner: Runner, problem: Problem, test: Test, data: bytes, caps: Caps | None = None) -> None:
    files: Contents = (
        (*test.files, (problem.io_files[0], Output(data))) if problem.io_files[0] else test.files
    )
    runner.start(data, test.args, files, caps)


def run_on(
    runner: Runner, problem: Problem, test: Test, data: bytes, caps: Caps | None = None
) -> tuple[RunStats, Output]:
    start_on(runner, problem, test, data, caps)
    stats, output = runner.finish()
    if problem.io_files[1]:
        output = runner.left_behind(problem.io_files[1]) or Output()
    return stats, output


def check_output(
    context: WorkerContext, test: Test, data: bytes, answer: Output | None, output: Output
) -> Ruling:
    problem = context.problem
    if problem.check_function:
        return call_check_function(problem, problem.check_function, test, data, answer or Output(), output)
    ruling = ACCEPTED
    for checker in problem.checkers:
        ruling = run_checker(context, checker, test, data, answer or Output(), output)
        if ruling.verdict != Verdict.AC:
            break
    if problem.checkers or answer is None:
        return ruling
    mismatch = compare(problem.comparison_for(test), answer, output)
    return Ruling(Verdict.WA, mismatch.message, mismatch=mismatch) if mismatch else ACCEPTED


def checker_name(problem: Problem) -> str:
    if problem.interactor:
        return f"interactor {problem.interactor.source.path.rpartition('/')[2]}"
    if hook := problem.check_function:
        return f"{hook.module.name}.py:{hook.name}"
    programs = [checker.source.path.rpartition("/")[2] for checker in problem.checkers]
    own = {name_of(problem.comparison_for(test)): None for test in problem.tests[:1000]}
    return "; ".join(programs or own or [name_of(problem.comparison)])


def _faulted(test: Test, data: bytes, answer: Output | None, fault: JudgeFault) -> Attempt:
    return Attempt(test, data, answer, Ruling(Verdict.JE, str(fault)), _NO_STATS, Output())
