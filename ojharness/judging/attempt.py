"""One judged run."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct

from ojharness.errors import JudgeFault
from ojharness.execution.streams import Output
from ojharness.execution.supervisors.protocol import RunStats, Stop
from ojharness.judging.evidence import FailingLine
from ojharness.judging.rulings import Ruling
from ojharness.model import Test, Verdict

_NO_STATS = RunStats(Stop.NOT_STARTED, 0, 0.0, 0.0, 0, 0, b"")


class SubmittedRun(Struct, frozen=True):
    """What some judges tell a checker about the program. It is blank for an output that no run gave."""

    code: bytes = b""
    language: str = ""
    cpu_s: float = 0.0
    memory_bytes: int = 0
    verdict: Verdict = Verdict.AC  # By how the run ended.


NO_RUN = SubmittedRun()


class Attempt(Struct, frozen=True):
    """One run, with everything needed to explain it."""

    test: Test
    data: bytes
    answer: Output | None
    ruling: Ruling
    stats: RunStats
    output: Output
    conversation: Sequence[str] = ()
    locations: Sequence[FailingLine] = ()  # What a debug build found, the likeliest cause first.

    @classmethod
    def of_fault(cls, test: Test, data: bytes, answer: Output | None, fault: JudgeFault) -> Attempt:
        return cls(test, data, answer, Ruling(Verdict.JE, str(fault)), _NO_STATS, Output())

    @property
    def verdict(self) -> Verdict:
        return self.ruling.verdict
