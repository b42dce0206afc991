"""What every type of problem provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar

from ojharness.errors import JudgeFault, MachineFault
from ojharness.execution.machine_trouble import lack_of_room
from ojharness.execution.runner import SCRATCH_BYTES, Runner
from ojharness.execution.streams import Output
from ojharness.execution.supervisors.protocol import Caps, RunStats
from ojharness.judging.attempt import Attempt
from ojharness.judging.checkers import has_checker
from ojharness.judging.context import WorkerContext
from ojharness.judging.rulings import Ruling
from ojharness.model import MIB, Problem, Source, Test, Verdict


def require_room(attempt: Attempt) -> None:
    """Raises MachineFault if the machine may be behind a failure.

    A program need not notice an allocation or a write that failed, and a temporary file leaves no trace.
    """
    if attempt.stats.shortage and attempt.verdict in (Verdict.WA, Verdict.RTE, Verdict.TLE, Verdict.OLE):
        raise MachineFault(f"{attempt.stats.shortage}, which may be why the program failed")
    wanted = SCRATCH_BYTES if attempt.stats.wrote_files else MIB
    if attempt.verdict in (Verdict.WA, Verdict.RTE) and (full := lack_of_room(wanted)):
        raise MachineFault(f"{full}, which may be why the program failed")


class ProblemType(ABC):
    """How a program meets a test. A run has three steps: `start`, `finish` and `check`.

    They are apart so that a caller can do other work while the program runs. Each may raise JudgeFault.
    """

    has_answers: ClassVar[bool]  # Whether a right program's output serves as the answer to an input.
    judged_by: str  # What messages call the program that rules.

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.takes_printed_output = False  # Where the problem names a file, and the program leaves none.
        self.submission: Source | None = None  # Some judges show it to their checkers.
        self.between_passes: Callable[[], None] | None = None  # Called while a pass's files are still there.

    @abstractmethod
    def start(self, runner: Runner, test: Test, data: bytes) -> None:
        """Begin whatever can go on without the judge's attention."""

    @abstractmethod
    def finish(
        self, context: WorkerContext, runner: Runner, test: Test, data: bytes, answer: Output | None
    ) -> Attempt:
        """See the run to its end. The attempt is AC unless the run itself decides against it."""

    @abstractmethod
    def check(self, context: WorkerContext, attempt: Attempt) -> Attempt:
        """The last word on an attempt that has finished."""

    @property
    @abstractmethod
    def checks_beside_next_run(self) -> bool:
        """Whether `check` is so light that the next run may be timed while it goes on."""

    @abstractmethod
    def solve(
        self, runner: Runner, test: Test, data: bytes, caps: Caps | None
    ) -> tuple[RunStats, Output] | None:
        """A right program's run, with the answer that it gives. None where there are no answers."""

    @abstractmethod
    def rule_on_reference(self, context: WorkerContext, reference: Source, attempt: Attempt) -> Ruling:
        """What the reference would get in the attempt's place."""

    @abstractmethod
    def rule_on_text(
        self, context: WorkerContext, test: Test, data: bytes, answer: Output | None, text: bytes
    ) -> Ruling:
        """What a program would get that prints `text` and reads nothing."""

    @abstractmethod
    def judge_name(self) -> str:
        """What rules on outputs, as reports name it."""

    def can_judge(self, test: Test) -> bool:
        """Whether anything can tell a right output on the test from a wrong one."""
        return test.answer is not None or has_checker(self.problem) or not self.has_answers

    def judge(
        self,
        context: WorkerContext,
        runner: Runner,
        test: Test,
        data: bytes,
        solve: Callable[[], Output | None],
    ) -> Attempt:
        """All three steps, with `solve` giving the answer while the program runs. A fault is JE."""
        answer = None
        try:
            self.start(runner, test, data)
            answer = solve()
            return self.check(context, self.finish(context, runner, test, data, answer))
        except JudgeFault as fault:
            return Attempt.of_fault(test, data, answer, fault)
        finally:
            runner.abandon()
