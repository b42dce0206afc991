"""A submission against the program that knows the answers, on inputs that are in no suite."""

from msgspec import Struct

from ojharness.blobs import Blob
from ojharness.checking.bench import Bench
from ojharness.checking.oracle import Oracle, OracleFailed
from ojharness.checking.referee import Attempt, Referee, check_output
from ojharness.execution.streams import Output
from ojharness.model import Limits, Problem, Source, Test, Verdict
from ojharness.results import Failure
from ojharness.text import decode


class Pairing(Struct, frozen=True):
    submission: Source
    oracle: Source | None  # An interactive problem needs none.
    test: Test  # How to judge: its input and answer are empty.
    brute: bool = False  # Whether the oracle may be too slow for large inputs.
    warm: bool = True


def blank_test(problem: Problem) -> Test:
    """A package may set its checker's flags by group, and the last group is the likeliest to be general."""
    model = problem.tests[-1] if problem.tests else Test("", Blob.of(b""))
    return Test("search", Blob.of(b""), None, False, model.comparison, model.checker_args, args=model.args)


class Duel:
    def __init__(
        self, bench: Bench, pairing: Pairing, *, cold: bool = False, limits: Limits | None = None
    ) -> None:
        warm = pairing.warm and not cold
        self.bench, self.test = bench, pairing.test
        self.referee = Referee(bench, pairing.submission, warm=warm, limits=limits)
        self._oracle = (
            Oracle(bench, pairing.oracle, warm=warm, brute=pairing.brute) if pairing.oracle else None
        )

    def answer(self, data: bytes) -> Output:
        return self._oracle.solve(self.test, data) if self._oracle else Output()

    def play(self, data: bytes) -> Attempt:
        """Raises OracleFailed."""
        return self.referee.judge(self.test, data, self.answer(data))

    def play_at_once(self, data: bytes) -> Attempt:
        """Both programs at the same time, for when a core is free. The oracle's failure is JE."""
        return self.referee.judge_meanwhile(self.test, data, lambda: self.answer(data))

    def vouch_for_oracle(self, attempt: Attempt) -> None:
        """A rejection says nothing about the submission if the reference would get it too."""
        problem = self.bench.problem
        if self._oracle is None:
            return
        if problem.interactor:
            ruling = Referee(self.bench, self._oracle.source).judge(self.test, attempt.data, Output()).ruling
        elif attempt.answer and (problem.checkers or problem.check_function):
            ruling = check_output(self.bench, self.test, attempt.data, attempt.answer, attempt.answer)
        else:
            return
        if ruling.verdict != Verdict.AC:
            raise OracleFailed(
                f"the reference {self._oracle.source.path} gets {ruling.verdict} itself: {ruling.message}"
            )


def judges_fault(message: str, data: bytes) -> Failure:
    return Failure(verdict=Verdict.JE, message=message, input=decode(data))
