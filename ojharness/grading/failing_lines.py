"""Adding the failing line to the evidence against compiled programs, once their verdicts are settled."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from ojharness.errors import JudgeFault, UsageError
from ojharness.judging.context import WorkerContext
from ojharness.judging.evidence import Evidence
from ojharness.judging.testdata import input_of
from ojharness.model import Source, Test, Verdict
from ojharness.results import Location
from ojharness.session import Session

if TYPE_CHECKING:
    from ojharness.grading.progress import SubmissionProgress

CRASHES = (Verdict.RTE, Verdict.MLE)  # The stack counts as memory, so its overflow may be either.

_COMPILED = ("c", "rust")
_MOST_S = 10.0
_MOST_WARNINGS = 4


class Traced(NamedTuple):
    """What a debug build showed on one input."""

    locations: list[Location]
    shortcoming: str = ""
    builds: Sequence[Source] = ()


def locate_crashes(session: Session, graded: Sequence[SubmissionProgress]) -> None:
    """Gives each one's first failure its line, if that is a crash."""
    crashed = [
        (progress, index, evidence)
        for progress in graded
        if (index := progress.first_failure) is not None
        and (evidence := progress.evidence())
        and evidence.verdict in CRASHES
        and _lacks_line(progress.source, evidence)
    ]
    if not crashed:
        return
    session.report("finding the failing line")
    jobs = (
        (one.source, one.tests[index], None, one.outcomes[index].cpu_s, True) for one, index, _ in crashed
    )
    for (progress, index, evidence), traced in zip(
        crashed, list(session.pool.map(_trace, jobs)), strict=True
    ):
        doubts = [] if traced.locations else session.pool.call(_doubts, progress.source)
        outcome = replace(progress.outcomes[index], evidence=_with_lines(session, evidence, traced, doubts))
        progress.outcomes[index] = outcome


def with_failing_line(session: Session, source: Source, test: Test, found: Evidence) -> Evidence:
    """For a counterexample, which holds its whole input. A wrong answer gets what looks undefined."""
    if found.verdict not in (*CRASHES, Verdict.WA) or not _lacks_line(source, found):
        return found
    session.report("finding the failing line")
    pool, has_crashed = session.pool, found.verdict in CRASHES
    tracing = pool.submit(
        _trace, source, test, found.input, found.pace.submission_s if found.pace else 0, has_crashed
    )
    doubts = [] if has_crashed else pool.call(_doubts, source)
    traced: Traced = pool.result_of(tracing)
    if has_crashed and not traced.locations:
        doubts = pool.call(_doubts, source)
    return _with_lines(session, found, traced, doubts)


def prepare_debugging(session: Session, sources: Sequence[Source], tests: Sequence[Test]) -> None:
    """For `--debug`: compiles both builds side by side, and refuses if there can be no sanitizers."""
    from ojharness.grading.jobs import compile_source

    checked = [source for source in sources if source.language.family == "c"]
    session.report("compiling")
    tickets = [
        (session.pool.submit(_prepare, one, tests[0].input.size), session.pool.submit(compile_source, one))
        for one in checked
    ]
    for debug, plain in tickets:
        traced: Traced = session.pool.result_of(debug)
        if session.pool.result_of(plain).verdict is None and traced.shortcoming:
            raise UsageError(f"--debug: {traced.shortcoming}")
        session.builds_too(traced.builds)


def _lacks_line(source: Source, evidence: Evidence) -> bool:
    family = source.language.family
    return family in _COMPILED and not (evidence.location or (source.is_debugged and family == "c"))


def _with_lines(session: Session, evidence: Evidence, traced: Traced, doubts: list[Location]) -> Evidence:
    if traced.shortcoming:
        session.note(f"the failing line may be missed: {traced.shortcoming}")
    session.builds_too(traced.builds)
    taken = {(one.path, one.line) for one in traced.locations}
    warnings = [*traced.locations[1:], *(one for one in doubts if (one.path, one.line) not in taken)]
    return evidence.located(next(iter(traced.locations), None), warnings[:_MOST_WARNINGS])


def _trace(
    context: WorkerContext, source: Source, test: Test, data: bytes | None, plain_s: float, has_crashed: bool
) -> Traced:
    from ojharness.execution.debugging.variants import has_debug_build
    from ojharness.judging.failing_line.debug_runs import Debugger

    if not has_debug_build(source):
        return Traced([])
    debugger = Debugger(context, source)
    try:
        run = debugger.run(
            test, input_of(context.problem, test) if data is None else data, None, plain_s, _MOST_S
        )
    except JudgeFault as fault:
        return Traced([], str(fault))
    culprits = [one for one in run.culprits if has_crashed or not one.is_shortage] if run else []
    return Traced([one.location for one in culprits if one.location], debugger.shortcoming, debugger.used)


def _doubts(context: WorkerContext, source: Source) -> list[Location]:
    from ojharness.execution.debugging.variants import has_debug_build
    from ojharness.judging.failing_line.compiler_doubts import doubts_about

    try:
        return (
            doubts_about(source, context.sandbox)
            if source.language.family == "c" and has_debug_build(source)
            else []
        )
    except JudgeFault:
        return []


def _prepare(context: WorkerContext, source: Source, input_bytes: int) -> Traced:
    from ojharness.execution.debugging.variants import has_debug_build
    from ojharness.execution.toolchains import MissingToolchain
    from ojharness.judging.failing_line.debug_runs import Debugger

    try:
        if not has_debug_build(source):
            return Traced([], f"{source.path} needs GCC or clang on Linux for a debug build")
    except MissingToolchain:
        return Traced([])
    debugger = Debugger(context, source)
    debugger.compile_for(input_bytes)
    return Traced([], debugger.shortcoming, debugger.used)
