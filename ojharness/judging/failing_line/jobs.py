"""The jobs that look for a failing line. Their own trouble never spoils the result that they add to."""

from collections.abc import Sequence
from typing import NamedTuple

from ojharness.errors import JudgeFault
from ojharness.execution.builds import CompileError
from ojharness.execution.debugging.variants import has_debug_build
from ojharness.execution.toolchains import MissingToolchain
from ojharness.judging.context import WorkerContext
from ojharness.judging.evidence import FailingLine
from ojharness.judging.failing_line.compiler_doubts import doubts_about
from ojharness.judging.failing_line.debug_runs import Debugger
from ojharness.judging.failing_line.roomy_runs import location_with_room
from ojharness.judging.testdata import input_of
from ojharness.model import Source, Test, Verdict

_CRASH_S, _WRONG_ANSWER_S = 10.0, 2.0  # A crash is sure to have a line, and worth the wait.
_TROUBLE = (JudgeFault, MissingToolchain, CompileError)


class Traced(NamedTuple):
    """What a further run showed."""

    locations: list[FailingLine]  # The likeliest cause first.
    shortcoming: str = ""  # What kept it from showing more, if the user can mend that.
    builds: Sequence[Source] = ()


def trace(
    context: WorkerContext, source: Source, test: Test, data: bytes | None, plain_s: float, verdict: Verdict
) -> Traced:
    """Without `data`, on the test's own input. `plain_s` and `verdict` are those of the run that failed."""
    context = context.under_limits(test.limits)
    data = input_of(context.problem, test) if data is None else data
    try:
        if not has_debug_build(source):
            found = location_with_room(context, source, test, data) if verdict == Verdict.MLE else None
            return Traced([found] if found else [])
        debugger = Debugger(context, source)
        run = debugger.run(test, data, None, plain_s, _WRONG_ANSWER_S if verdict == Verdict.WA else _CRASH_S)
    except _TROUBLE as trouble:
        return Traced([], str(trouble))
    culprits = run.culprits_behind(verdict) if run else []
    return Traced([one.location for one in culprits if one.location], debugger.shortcoming, debugger.used)


def find_doubts(context: WorkerContext, source: Source) -> list[FailingLine]:
    try:
        is_asked = source.language.family == "c" and has_debug_build(source)
        return doubts_about(source, context.sandbox) if is_asked else []
    except _TROUBLE:
        return []


def compile_debug_build(context: WorkerContext, source: Source, input_bytes: int) -> Traced:
    """The one that an input of this size will get."""
    try:
        if not has_debug_build(source):
            return Traced([], f"{source.path} needs GCC or clang on Linux for a debug build")
        debugger = Debugger(context, source)
        debugger.compile_for(input_bytes)
    except _TROUBLE:
        return Traced([])  # The plain build reports it.
    return Traced([], debugger.shortcoming, debugger.used)
