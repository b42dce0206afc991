"""Running a submission and its oracle on one input, and judging between them."""

from __future__ import annotations

import copy
import math
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.text import clip, on_one_line
from ojharness.errors import JudgeFault
from ojharness.execution.streams import Output
from ojharness.judging.attempt import Attempt
from ojharness.judging.context import WorkerContext
from ojharness.judging.judged_program import JudgedProgram
from ojharness.judging.oracle import Oracle, OracleFailed, OracleOverwhelmed
from ojharness.judging.problem_types.batch import Batch
from ojharness.judging.rulings import ACCEPTED, Ruling
from ojharness.judging.scoring import has_grader
from ojharness.judging.testdata import answer_of, blank_test
from ojharness.model import Source, Test, Verdict
from ojharness.search.candidate import Doubt
from ojharness.search.matchup import Matchup

ENDINGS = (Verdict.RTE, Verdict.TLE, Verdict.MLE, Verdict.OLE)  # The verdicts that need no answer.
PLAIN_FAILURES = (Verdict.WA, Verdict.RTE)  # Those that are quick to try for again.


class Agreed(Struct, frozen=True, gc=False):
    """What both programs have printed, and the CPU time that each took."""

    output: bytes
    submissions_s: float
    oracles_s: float


class DifferentialTest:
    """The programs of a matchup, built and ready to be tried on any input."""

    def __init__(
        self, context: WorkerContext, matchup: Matchup, *, cold: bool = False, time_s: float | None = None
    ) -> None:
        """`time_s` is a shorter time limit for the submission alone."""
        programs, self.trust, self.goal = matchup.programs, matchup.trust, matchup.goal
        context = context.warm() if self.trust.warm and not cold else context.cold()
        problem, self.is_inferred = context.problem, self.trust.legality.is_inferred
        contract = self.trust.legality.contract if self.is_inferred else problem.input
        if problem.leaves_comparison_open:  # The setup may have learnt one from the samples.
            problem = replace(problem, comparison=problem.comparison_for(programs.test))
        self.context = replace(context, problem=replace(problem, input=contract, limits=programs.limits))
        self.test, self._stored, oracle = programs.test, programs.stored, programs.oracle
        self._limits = replace(programs.limits, time_s=min(time_s or math.inf, programs.limits.time_s))
        self.program = JudgedProgram(self.context, programs.submission, self._limits)
        self.oracle = Oracle(self.context, oracle, brute=self.trust.is_brute) if oracle else None

    def on_test(self, stored: Test | None, data: bytes) -> DifferentialTest:
        """The same, but set to judge a stored test whose input is `data`."""
        if stored is None:
            return self
        other = copy.copy(self)
        other.test, other._stored = blank_test(self.context.problem, stored), (stored, data)
        other.trust = self.trust.of_known_input()
        if stored.limits:
            other._limits = stored.limits
            other.program = JudgedProgram(self.context, self.program.source, stored.limits)
        return other

    def cold(self) -> DifferentialTest:
        """The same, but the submission and the checker start cold."""
        other = copy.copy(self)
        other.context = self.context.cold()
        other.program = JudgedProgram(other.context, self.program.source, self._limits)
        return other

    def answer(self, data: bytes, *, hasty: bool = False, is_tiny: bool = False) -> Output | None:
        """The right answer to an input, or None if nothing knows it. Raises OracleFailed."""
        if self._stored and self._has_stored_answer(data):
            return answer_of(self.context.problem, self._stored[0])
        if self.oracle:
            return self.oracle.solve(self.test, data, hasty=hasty, is_tiny=is_tiny)
        return None if self.program.problem_type.has_answers else Output()

    def _has_stored_answer(self, data: bytes) -> bool:
        """Whether the input is a test's own. Its answer need not be one that the checker would accept."""
        return self._stored is not None and self._stored[0].answer is not None and data == self._stored[1]

    def excuses(self, fault: OracleFailed) -> bool:
        """Whether a crash or a timeout of the submission counts where the oracle fails so.

        Under an inferred contract, a right solution that fails is a sign that the input is not legal.
        """
        is_overwhelmed = isinstance(fault, OracleOverwhelmed)
        if not self.is_inferred:
            return self.trust.is_brute or is_overwhelmed
        if self.trust.needs_oracle:
            return False
        return self.trust.is_brute and (is_overwhelmed or bool(self.context.problem.validators))

    def answer_if_any(self, data: bytes, *, hasty: bool = False) -> tuple[Output | None, OracleFailed | None]:
        """The answer, or the failure that is excused. Any other is raised."""
        try:
            return self.answer(data, hasty=hasty), None
        except OracleFailed as fault:
            if not self.excuses(fault):
                raise
            return None, fault

    def judge(self, data: bytes, answer: Output | None) -> Attempt:
        """Run the submission. Without an answer, only how it ends is judged."""
        if answer is None and self.program.problem_type.has_answers:
            return self.program.judge_ending(self.test, data)
        # A helper that leads the run cannot do without a stored test's answer.
        attempt = _unless_undecided(self.program.judge(self.test, data, answer or self.answer(data)))
        if attempt.verdict == Verdict.JE and self._lacks_answer_file(data):
            message = f"{attempt.ruling.message}; does it need an answer file? A new input's is empty"
            return replace(attempt, ruling=Ruling(Verdict.JE, message))
        return self._with_full_marks_required(attempt)

    @property
    def submission_runs_in_series(self) -> bool:
        is_plain = type(self.program.problem_type) is Batch and not any(self.context.problem.io_files)
        return bool(is_plain and self.program.runner.residence and not self.test.files)

    @property
    def runs_in_series(self) -> bool:
        """Whether `agreements` can give any."""
        compares = not (self.goal.is_slowest or self.goal.only_answers)
        return bool(
            compares and self.submission_runs_in_series and self.oracle and self.oracle.runner.residence
        )

    def agreements(self, inputs: Sequence[bytes]) -> list[Agreed | None]:
        """For some of the leading inputs, the output if both programs print the very same. It is quick.

        None leaves the verdict open.
        """
        assert self.oracle
        answers = self.oracle.runner.run_series(inputs, self.test.args)
        outputs = self.program.runner.run_series(inputs[: len(answers)], self.test.args) if answers else []
        return [
            Agreed(answer, cpu_s, oracles_s) if output == answer else None
            for (oracles_s, answer), (cpu_s, output) in zip(answers, outputs, strict=False)
        ]

    def _lacks_answer_file(self, data: bytes) -> bool:
        is_led = self.context.problem.kind == "kattis" and not self.program.problem_type.has_answers
        return is_led and not self._has_stored_answer(data)

    def with_answer(self, attempt: Attempt, answer: Output | None) -> Attempt:
        """Judge in full an attempt that was judged without its answer."""
        if answer is None or attempt.answer is not None:
            return attempt
        checked = _unless_undecided(self.program.check(replace(attempt, answer=answer)))
        return self._with_full_marks_required(checked)

    def dispute(self, data: bytes, answer: Output | None, verdict: Verdict) -> str:
        """Why a failure may not be the submission's fault, or nothing."""
        if doubt := self.cross_check(data, answer, verdict):
            return doubt.reason
        return self.ask_witnesses(data, answer, verdict)

    def cross_check(self, data: bytes, answer: Output | None, verdict: Verdict) -> Doubt | None:
        """A sign that an input of our own making is not legal."""
        if not (self.trust.cross_checks and self.program.problem_type.has_answers):
            return None
        from ojharness.search.cross_checks import CrossChecker

        return CrossChecker(self, self.trust.cross_checks).doubt(data, answer, verdict)

    def ask_witnesses(self, data: bytes, answer: Output | None, verdict: Verdict) -> str:
        """How a right solution fails on the input too, or nothing."""
        verdicts = []
        for witness in self.trust.witnesses:
            try:
                verdicts.append(theirs := self._verdict_of(witness, data, answer))
            except JudgeFault as fault:
                return str(fault)
            if theirs in PLAIN_FAILURES:
                oracle = self.oracle.source.path if self.oracle else "the interactor"
                return f"{witness.path} gets {theirs} against {oracle} on `{_start_of(data)}`"
        is_doubtful = (
            verdict in (Verdict.TLE, Verdict.MLE) and self.is_inferred and self.trust.expects_quick_oracle
        )
        if not (is_doubtful and self.oracle) or Verdict.AC in verdicts:
            return ""
        if self._verdict_of(self.oracle.source, data, answer) == Verdict.AC:
            return ""
        return f"none of them keeps the limits on `{_start_of(data)}`"

    def fails_companions(self, data: bytes, answer: Output | None) -> bool:
        """Whether each of the goal's companions gives a wrong answer or crashes."""
        programs = (JudgedProgram(self.context, source) for source in self.goal.companions)
        attempts = (program.judge(self.test, data, answer or self.answer(data)) for program in programs)
        return all(attempt.verdict in PLAIN_FAILURES for attempt in attempts)

    def _verdict_of(self, source: Source, data: bytes, answer: Output | None) -> Verdict:
        program = JudgedProgram(self.context, source, is_right=True)
        if answer is None and program.problem_type.has_answers:
            return program.judge_ending(self.test, data).verdict
        return _unless_undecided(program.judge(self.test, data, answer or self.answer(data))).verdict

    def try_input(self, data: bytes) -> Attempt:
        return self.judge(data, self.answer(data))

    def try_side_by_side(self, data: bytes) -> Attempt:
        """Run both programs at the same time, for when a core is free. The oracle's failure is JE."""
        attempt = self.program.judge_meanwhile(self.test, data, lambda: self.answer(data))
        return self._with_full_marks_required(_unless_undecided(attempt))

    def require_oracle_to_pass(self, attempt: Attempt) -> None:
        """Raise OracleFailed if the reference would be rejected too, which says nothing of the submission."""
        if self.oracle and (ruling := self._oracles_ruling(attempt)).verdict != Verdict.AC:
            path = self.oracle.source.path
            raise OracleFailed(f"the reference {path} gets {ruling.verdict} itself: {ruling.message}")

    def _oracles_ruling(self, attempt: Attempt) -> Ruling:
        if self.oracle is None or self._has_stored_answer(attempt.data):
            return ACCEPTED
        return self.program.problem_type.rule_on_reference(self.context, self.oracle.source, attempt)

    def _with_full_marks_required(self, attempt: Attempt) -> Attempt:
        score = attempt.ruling.score
        if (
            attempt.verdict != Verdict.AC
            or score is None
            or self.oracle is None
            or has_grader(self.context.problem.scoring)  # Only it knows whether more is better.
            or self._has_stored_answer(attempt.data)
        ):
            return attempt
        best = self._oracles_ruling(attempt).score
        if (
            best is not None
            and (score - best if self.context.problem.lower_is_better else best - score) <= 1e-9
        ):
            return attempt
        message = f"it scores {score:g}, and the reference " + ("full marks" if best is None else f"{best:g}")
        return replace(attempt, ruling=Ruling(Verdict.WA, message, score))


def _unless_undecided(attempt: Attempt) -> Attempt:
    """An output that may be one of several right answers is no failure."""
    return replace(attempt, ruling=ACCEPTED) if attempt.ruling.is_undecided else attempt


def _start_of(data: bytes) -> str:
    """An input on one line, for a message."""
    return clip(on_one_line(data[:200]), 80)
