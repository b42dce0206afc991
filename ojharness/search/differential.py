"""A submission against the program that knows the answers, on inputs that are in no suite."""

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.execution.streams import Output
from ojharness.judging.attempt import Attempt
from ojharness.judging.context import WorkerContext
from ojharness.judging.judged_program import JudgedProgram
from ojharness.judging.oracle import Oracle, OracleFailed
from ojharness.judging.rulings import ACCEPTED, Ruling
from ojharness.model import Limits, Problem, Source, Test, Verdict


class ProgramPair(Struct, frozen=True):
    """A submission, the program that knows the answers, and how to judge between them."""

    submission: Source
    oracle: Source | None  # An interactive problem needs none.
    test: Test  # How to judge: its input and answer are empty.
    brute: bool = False  # Whether the oracle may be too slow for large inputs.
    warm: bool = True  # Whether a search may use warm launchers.


def blank_test(problem: Problem, like: Test | None = None) -> Test:
    """One judged `like` a stored test, or else like the last.

    A package may set its checker's flags by group, and the last group is the likeliest to be general.
    It has no points: what a new input is worth is unknown, so a score is measured against the reference's.
    """
    model = like or (problem.tests[-1] if problem.tests else Test("", Blob.of(b"")))
    return replace(model, name="search", input=Blob.of(b""), answer=None, advisory=False, points=None)


class DifferentialTest:
    """A pair of programs, built and ready to be tried on any input."""

    def __init__(
        self, context: WorkerContext, pair: ProgramPair, *, cold: bool = False, limits: Limits | None = None
    ) -> None:
        context = context.warm() if pair.warm and not cold else context.cold()
        self.context, self.test = context, pair.test
        self.program = JudgedProgram(context, pair.submission, limits)
        self._oracle = Oracle(context, pair.oracle, brute=pair.brute) if pair.oracle else None

    def answer(self, data: bytes, *, hasty: bool = False) -> Output:
        """Raises OracleFailed."""
        return self._oracle.solve(self.test, data, hasty=hasty) if self._oracle else Output()

    def judge(self, data: bytes, answer: Output) -> Attempt:
        return self._with_full_marks_required(self.program.judge(self.test, data, answer))

    def try_input(self, data: bytes) -> Attempt:
        return self.judge(data, self.answer(data))

    def try_side_by_side(self, data: bytes) -> Attempt:
        """Both programs at the same time, for when a core is free. The oracle's failure is JE."""
        attempt = self.program.judge_meanwhile(self.test, data, lambda: self.answer(data))
        return self._with_full_marks_required(attempt)

    def require_oracle_to_pass(self, attempt: Attempt) -> None:
        """A rejection says nothing about the submission if the reference would get it too."""
        if self._oracle and (ruling := self._oracles_ruling(attempt)).verdict != Verdict.AC:
            path = self._oracle.source.path
            raise OracleFailed(f"the reference {path} gets {ruling.verdict} itself: {ruling.message}")

    def _oracles_ruling(self, attempt: Attempt) -> Ruling:
        if self._oracle is None:
            return ACCEPTED
        return self.program.problem_type.rule_on_reference(self.context, self._oracle.source, attempt)

    def _with_full_marks_required(self, attempt: Attempt) -> Attempt:
        score = attempt.ruling.score
        if attempt.verdict != Verdict.AC or score is None or self._oracle is None:
            return attempt
        best = self._oracles_ruling(attempt).score
        if (
            best is not None
            and (score - best if self.context.problem.lower_is_better else best - score) <= 1e-9
        ):
            return attempt
        message = f"it scores {score:g}, and the reference " + ("full marks" if best is None else f"{best:g}")
        return replace(attempt, ruling=Ruling(Verdict.WA, message, score))
