"""Problems in which the program is run several times on one test."""

import os
from collections.abc import Sequence

from msgspec.structs import replace

from ojharness.base.text import clip, count_of, decode
from ojharness.errors import JudgeFault, UsageError
from ojharness.execution.runner import Runner
from ojharness.execution.streams import Contents, Output
from ojharness.execution.supervisors.protocol import RunStats
from ojharness.judging.attempt import Attempt
from ojharness.judging.context import WorkerContext
from ojharness.judging.helpers import NEXT_PASS, run_checker
from ojharness.judging.problem_types.batch import Batch
from ojharness.judging.problem_types.helper_led import HelperLed
from ojharness.judging.problem_types.interactive import Interactive
from ojharness.model import Problem, Test, Verdict

_SHOWN_PASSES, _SHOWN_LINES, _SHOWN_BYTES = 3, 8, 4096
_STDERR_BYTES = 16384


class MultiPass(HelperLed):
    """After each pass, a checker or an interactor may leave the input of another, in `nextpass.in`.

    The program starts afresh each time, in an empty folder and under the full limits. The helper keeps its
    feedback folder.
    """

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        helper = problem.interactor or next(iter(problem.checkers), None)
        if helper is None or helper.protocol != "kattis":
            raise UsageError(
                f"{problem.id} is multi-pass, so only a Kattis output validator can judge it: "
                "leave out --checker, --float and --ignore-case"
            )
        self._helper = helper
        self._one_pass = Interactive(problem, helper) if problem.interactor else Batch(problem)
        self.judged_by = self._one_pass.judged_by

    def finish(
        self, context: WorkerContext, runner: Runner, test: Test, data: bytes, answer: Output | None
    ) -> Attempt:
        context = context.cold()
        given, figures = data, None
        feedback: Contents = ()
        transcripts: list[Sequence[str]] = []
        for number in range(1, self.problem.passes + 1):
            try:
                attempt = self._run_pass(context, runner, test, given, answer, feedback)
            except JudgeFault as fault:
                raise type(fault)(f"pass {number}: {fault}") from None
            figures = over_all_passes(figures, attempt, number)
            lines = attempt.conversation if self.problem.interactor else as_conversation(attempt)
            transcripts = [*transcripts, [f"--- pass {number}", *lines]][-_SHOWN_PASSES:]
            ruling, judge = attempt.ruling, None
            if ruling.verdict == Verdict.AC:
                judge = context.helper(self._helper.source, self.judged_by)
            else:
                ruling = replace(ruling, message=f"pass {number}: {ruling.message}")
            if judge is None or (following := judge.left_behind(NEXT_PASS)) is None:
                shown = [line for transcript in transcripts for line in transcript]
                return Attempt(test, data, answer, ruling, figures, attempt.output, shown)
            given, feedback = following.read(), _feedback_of(judge)
            if self.between_passes:
                self.between_passes()
        raise JudgeFault(
            f"the {self.judged_by} {self._helper.source.path} asks for pass {self.problem.passes + 1}, "
            f"and limits.validation_passes allows {self.problem.passes}"
        )

    def judge_name(self) -> str:
        return f"{self._one_pass.judge_name()}, in up to {self.problem.passes:,} passes"

    def _run_pass(
        self,
        context: WorkerContext,
        runner: Runner,
        test: Test,
        data: bytes,
        answer: Output | None,
        feedback: Contents,
    ) -> Attempt:
        if isinstance(self._one_pass, Interactive):
            return self._one_pass.finish(context, runner, test, data, answer, feedback)
        self._one_pass.start(runner, test, data)
        attempt = self._one_pass.finish(context, runner, test, data, answer)
        if attempt.verdict != Verdict.AC:
            return attempt
        ruling = run_checker(context, self._helper, test, data, answer or Output(), attempt.output, feedback)
        return replace(attempt, ruling=ruling)


def _feedback_of(judge: Runner) -> Contents:
    """All that it keeps for the next pass."""
    kept: list[tuple[str, Output]] = []
    for folder, _, names in os.walk(judge.jail.scratch / "feedback"):
        inner = os.path.relpath(folder, judge.jail.scratch)
        paths = [path for name in names if (path := f"{inner}/{name}") != NEXT_PASS]
        kept += [
            (f"{inner}/", Output()),
            *((path, file) for path in paths if (file := judge.left_behind(path))),
        ]
    return kept


def over_all_passes(earlier: RunStats | None, attempt: Attempt, number: int) -> RunStats:
    """The last pass's ending, with the slowest one's time, the largest memory, and all standard error."""
    last = attempt.stats
    if earlier is None:
        return last
    slowest = last if attempt.verdict == Verdict.TLE or last.cpu_s >= earlier.cpu_s else earlier
    # What an earlier pass printed must not be taken for the cause of a crash.
    before = b"" if attempt.verdict in (Verdict.RTE, Verdict.MLE) else earlier.stderr
    if before and last.stderr:
        before = b"%s\n--- pass %d\n" % (before.rstrip(b"\n"), number)
    return replace(
        last,
        cpu_s=slowest.cpu_s,
        wall_s=slowest.wall_s,
        asleep_s=slowest.asleep_s,
        memory_bytes=max(earlier.memory_bytes, last.memory_bytes),
        stderr=before[-_STDERR_BYTES:] + last.stderr,
        wrote_files=earlier.wrote_files or last.wrote_files,
        shortage=earlier.shortage or last.shortage,
    )


def as_conversation(attempt: Attempt) -> list[str]:
    """The start of a pass's input and output, marked as in a conversation."""
    shown = []
    for arrow, text in (("<", Output(attempt.data)), (">", attempt.output)):
        lines = text.read(_SHOWN_BYTES).splitlines(keepends=True)[:_SHOWN_LINES]
        shown += [f"{arrow} {clip(decode(line).rstrip(), 200)}" for line in lines]
        if left := text.size - sum(map(len, lines)):
            shown.append(f"{arrow} … {count_of(left, 'more byte')}")
    return shown
