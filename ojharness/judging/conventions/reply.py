"""What a finished checker or interactor left, and the steps from that to a ruling."""

from typing import NamedTuple

from ojharness.base.text import clip, decode
from ojharness.errors import JudgeFault
from ojharness.execution.runner import Runner
from ojharness.execution.supervisors.protocol import RunStats
from ojharness.judging.rulings import MESSAGE_BYTES, Ruling, describe_exit
from ojharness.judging.scores import ROUNDING
from ojharness.judging.testlib import has_crashed
from ojharness.model import Problem, Test, Verdict

KEPT_BYTES = 1 << 16
_NEW_INPUTS_POINTS = 100.0


def worth_of(test: Test) -> float:
    """The points that a helper is told a test has. An input that is no test has none of its own."""
    return _NEW_INPUTS_POINTS if test.points is None else test.points


class Reply(NamedTuple):
    """A helper that has ended, with the test that it judged."""

    problem: Problem
    test: Test
    role: str
    runner: Runner
    stats: RunStats
    printed: str = ""  # A checker's standard output. An interactor's went to the program.

    @property
    def culprit(self) -> str:
        return f"the {self.role} {self.runner.build.source.path}"

    @property
    def code(self) -> int:
        return self.stats.exit_code

    @property
    def stderr(self) -> str:
        return decode(self.stats.stderr)

    @property
    def worth(self) -> float:
        return worth_of(self.test)

    def file(self, name: str) -> str:
        """The start of a file that it wrote. Empty if there is none."""
        found = self.runner.left_behind(name)
        return decode(found.read(KEPT_BYTES)).strip() if found else ""

    def require_exit(self, *codes: int) -> None:
        """Raises JudgeFault for any other ending. Without `codes`, only for a signal or an exception."""
        is_known = self.code in codes if codes else self.code >= 0
        if not is_known or (self.code and has_crashed(self.stderr)):
            cause = f"failed: {describe_exit(self.code)}"
            raise self.fault(self.runner.build.with_last_words(cause, self.stats.stderr, MESSAGE_BYTES))

    def fault(self, what: str) -> JudgeFault:
        return JudgeFault(f"{self.culprit} {what}")

    def all_or_nothing(self, is_accepted: bool, message: str = "") -> Ruling:
        return self.award(is_accepted, self.worth if is_accepted else 0, message)

    def award(self, is_accepted: bool, points: float, message: str = "") -> Ruling:
        """`points` are out of `worth`. The convention says whether a part of them is an acceptance."""
        if not 0 <= points <= self.worth + ROUNDING:
            raise self.fault(f"gave {points:g} points on a test that is worth {self.worth:g}")
        message = clip(message.strip(), MESSAGE_BYTES)
        if not (is_accepted or points):
            return Ruling(Verdict.WA, message or f"rejected by the {self.role}")
        if points < self.worth - ROUNDING:
            message = message or f"{points:g} of {self.worth:g} points"
        verdict = Verdict.AC if is_accepted or self.problem.compares_scores else Verdict.WA
        return Ruling(verdict, message, points / self.worth if self.test.points is None else float(points))
