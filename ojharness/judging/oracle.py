"""The program that gives the right answers: the reference, or one named with --against."""

from msgspec.structs import replace

from ojharness.errors import JudgeFault, MachineFault
from ojharness.execution.machine_trouble import lack_of_room
from ojharness.execution.programs.legacy_text import guessed_encoding_doubt
from ojharness.execution.runner import SCRATCH_BYTES
from ojharness.execution.streams import Output
from ojharness.judging.context import WorkerContext
from ojharness.judging.problem_types import type_of
from ojharness.judging.rulings import rule_on_ending
from ojharness.model import Limits, Source, Test, Verdict

_HASTY_S, _LEAST_S = 0.5, 5.0
_TINY_S, _TINY_FACTOR = 0.2, 4
_LACKS = {Verdict.TLE: "is too slow for it", Verdict.MLE: "runs out of memory on it"}


class OracleFailed(JudgeFault):
    """The oracle gave no answer."""

    briefly = ""  # For a note: the program's name, and what became of it.


class OracleOverwhelmed(OracleFailed):
    """It ran out of time or memory, which for a brute force says only that the input is too large."""


class Oracle:
    """A right program, run for its answers under roomier limits than a submission gets."""

    def __init__(self, context: WorkerContext, source: Source, *, brute: bool = False) -> None:
        """A `brute` force is given up on early. A reference gets room: only its answers matter here."""
        limits, roomy = context.problem.limits, context.problem.helper_limits
        seconds = max(limits.time_s, 1.0) if brute else max(5 * limits.time_s, _LEAST_S)
        memory = max(limits.memory_bytes, roomy.memory_bytes // 2)
        self._problem_type, self.source = type_of(context.problem), source
        allowed = Limits(seconds, memory, max(limits.output_bytes, roomy.output_bytes))
        self.runner = context.helper(source, "reference", allowed)
        self._tiny_times: dict[str, float] = context.memo.setdefault("times on tiny files", {})
        hasty_s = _HASTY_S if brute else max(limits.time_s, 1.0)
        self._encoding_doubt = guessed_encoding_doubt(source)
        self.latest_s = 0.0  # What its last answer took.
        self._hasty_caps = replace(self.runner.caps, cpu_s=hasty_s + source.language.extra_time)

    def solve(self, test: Test, data: bytes, *, hasty: bool = False, is_tiny: bool = False) -> Output:
        """`hasty` gives up sooner, for a file that can as well be replaced by another.

        On one that `is_tiny`, a few times what other tiny files took is enough.
        """
        caps, usual = self._hasty_caps if hasty else None, self._tiny_times.get(self.source.path)
        if caps and is_tiny and usual is not None:
            caps = replace(caps, cpu_s=min(caps.cpu_s, _TINY_S + _TINY_FACTOR * usual))
        solved = self._problem_type.solve(self.runner, test, data, caps)
        if solved is None:
            return Output()
        stats, output = solved
        if stats.wrote_files and (full := lack_of_room(SCRATCH_BYTES)):
            raise MachineFault(f"{full}, which may have spoiled the answer of {self.source.path}")
        ending = rule_on_ending(stats, self.runner.limits, self.source.language)
        if ending is None and stats.shortage:
            raise MachineFault(f"{stats.shortage}, which may have spoiled the answer of {self.source.path}")
        if ending is None:
            if self._encoding_doubt and not all(chunk.isascii() for chunk in (data, *output.chunks())):
                raise JudgeFault(f"{self.source.path} cannot give the answers: {self._encoding_doubt}")
            self.latest_s = stats.own_s
            if is_tiny:
                self._tiny_times[self.source.path] = max(stats.cpu_s, usual or 0)
            return output
        cause = self.runner.build.with_last_words(ending.message, stats.stderr)
        lack = _LACKS.get(ending.verdict)
        fault = (OracleOverwhelmed if lack else OracleFailed)(
            f"the reference {self.source.path} failed: {cause}"
        )
        fault.briefly = f"{self.source.path} {lack or f'crashes on it: {cause}'}"
        raise fault
