"""Running an input again under a debug build."""

from typing import NamedTuple

from msgspec.structs import replace

from ojharness.base.text import decode
from ojharness.execution.builds import CompileError, build
from ojharness.execution.debugging.faults import NO_SYMBOLIZER, TracedFault, faults_of, symbolizer
from ojharness.execution.debugging.variants import (
    Checks,
    debug_build_of,
    missing_sanitizer,
    sanitizer_obstacle,
)
from ojharness.execution.programs.families import endings_of
from ojharness.execution.runner import caps_for
from ojharness.execution.streams import Output
from ojharness.execution.supervisors.protocol import Stop
from ojharness.judging.attempt import Attempt
from ojharness.judging.context import WorkerContext
from ojharness.judging.failing_line.culprit import Culprit, culprits_in
from ojharness.judging.failing_line.own_lines import OwnLines
from ojharness.judging.failing_line.roomy_runs import EXTRA_BYTES
from ojharness.judging.judged_program import JudgedProgram
from ojharness.model import Limits, Source, Test, Verdict

_SMALL_BYTES = 64 * 1024  # Up to here, the library's slow checks are worth a try.
# A run gets so many seconds, and so many times what the plain build took.
_FOR_THOROUGH, _FOR_OTHERS = (1.0, 20), (3.0, 60)


class DebugRun(NamedTuple):
    """What came of one input under a debug build."""

    attempt: Attempt
    culprits: list[Culprit]
    pass_number: int = 1  # Of the first culprit.

    @property
    def is_telling(self) -> bool:
        """Whether it found a fault, or else ran to its end."""
        return self.attempt.stats.stop == Stop.EXITED or any(not one.is_shortage for one in self.culprits)

    def culprits_behind(self, verdict: Verdict) -> list[Culprit]:
        """`verdict` is the plain build's. A shortage counts only if that crashed too."""
        has_crashed = verdict in (Verdict.RTE, Verdict.MLE)
        return [one for one in self.culprits if has_crashed or not one.is_shortage]


class Debugger:
    """The debug builds of one source. Each is compiled when it is first needed."""

    def __init__(self, context: WorkerContext, source: Source) -> None:
        self._context, self._source = context.cold(), replace(source, is_debugged=False)
        self.obstacle = sanitizer_obstacle() if source.language.family == "c" else ""  # Why it lacks them.
        self.used: list[Source] = []
        self._broken: set[Checks] = context.memo.setdefault(("broken debug builds", source), set())

    @property
    def shortcoming(self) -> str:
        """What the user could mend, for better answers."""
        return self.obstacle or ("" if symbolizer() else NO_SYMBOLIZER)

    def compile_for(self, input_bytes: int) -> None:
        next(filter(None, map(self._compiled, self._order(input_bytes))), None)

    def run(
        self, test: Test, data: bytes, answer: Output | None, plain_s: float, most_s: float
    ) -> DebugRun | None:
        """Its runs take up to `most_s` in all. None if no debug build compiles. Raises JudgeFault."""
        result = None
        for checks in self._order(len(data)):
            if source := self._compiled(checks):
                base_s, factor = _FOR_THOROUGH if checks is Checks.THOROUGH else _FOR_OTHERS
                result = self._run(source, test, data, answer, min(base_s + factor * plain_s, most_s))
                is_too_slow = result.attempt.stats.stop == Stop.CPU and not result.is_telling
                if any(one.is_idiom for one in result.culprits):
                    result = None
                    continue
                most_s -= result.attempt.stats.cpu_s
                if not (is_too_slow and checks is Checks.THOROUGH and most_s > 0):
                    break
        return result

    def _order(self, input_bytes: int) -> list[Checks]:
        """The first that suits the program is used."""
        if self._source.language.family != "c":
            return [Checks.SIGNALS]
        if endings_of(self._source.language) == (".c",):
            return [Checks.BARE, Checks.SIGNALS]
        return list(Checks)[input_bytes > _SMALL_BYTES :]

    def _compiled(self, checks: Checks) -> Source | None:
        if checks in self._broken or (self.obstacle and checks is not Checks.SIGNALS):
            return None
        if (source := debug_build_of(self._source, checks)) is None:
            self.obstacle = "a debug build needs a C compiler: install gcc"
            return None
        if source not in self.used:
            try:
                build(source, self._context.sandbox)
            except CompileError as error:  # The library's debug mode lacks some extensions.
                self.obstacle = self.obstacle or missing_sanitizer(source, str(error))
                self._broken |= set() if self.obstacle else {checks}
                return None
            self.used.append(source)
        return source

    def _run(
        self, source: Source, test: Test, data: bytes, answer: Output | None, seconds: float
    ) -> DebugRun:
        limits = self._context.problem.limits
        roomy = Limits(3600, limits.memory_bytes * 3 // 2 + EXTRA_BYTES, limits.output_bytes)
        program = JudgedProgram(self._context, source, roomy)
        runner, stack = program.runner, caps_for(limits).stack_bytes
        runner.caps = replace(runner.caps, cpu_s=seconds, wall_s=2 * seconds, stack_bytes=stack)
        by_pass: list[list[TracedFault]] = []

        def collect_faults() -> None:
            by_pass.append(faults_of(runner, self._context.sandbox))

        program.problem_type.between_passes = collect_faults
        attempt = program.judge(test, data, answer)
        collect_faults()
        lines, stderr = OwnLines(self._source, runner.build.folder), decode(attempt.stats.stderr)
        for number, faults in enumerate(by_pass[:-1], 1):
            if faults and (culprits := culprits_in(faults, lines, stderr)):
                return DebugRun(attempt, culprits, number)
        return DebugRun(attempt, culprits_in(by_pass[-1], lines, stderr), len(by_pass))
