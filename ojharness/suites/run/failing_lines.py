"""Adding the failing line to evidence that lacks one, by a further run, once the verdict is settled."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ojharness.errors import UsageError
from ojharness.judging.evidence import Evidence, FailingLine
from ojharness.model import Source, Test, Verdict
from ojharness.session import Session
from ojharness.suites.run.jobs import compile_source
from ojharness.suites.run.progress import SubmissionProgress

if TYPE_CHECKING:
    from ojharness.judging.failing_line.jobs import Traced

# The stack counts as memory, and a loop that lost its end to undefined behaviour may print for ever.
_CRASHES = (Verdict.RTE, Verdict.MLE, Verdict.OLE)
_COMPILED = ("c", "rust")  # The families that have debug builds.
_MOST_WARNINGS = 4


def locate_crashes(session: Session, graded: Sequence[SubmissionProgress]) -> None:
    """Gives each one's first failure its line, if that is a crash."""
    crashed = [
        (progress, index, evidence)
        for progress in graded
        if (index := progress.first_failure) is not None
        and (evidence := progress.evidence())
        and evidence.verdict in _CRASHES
        and _is_worth_a_run(progress.source, evidence)
    ]
    if not crashed:
        return
    from ojharness.judging.failing_line.jobs import find_doubts, trace

    session.report("finding the failing line")
    pool = session.pool
    jobs = [
        (one.source, one.tests[at], None, one.outcomes[at].cpu_s, found.verdict) for one, at, found in crashed
    ]
    # A program that was out of memory gets more, so those run one at a time.
    others = iter(list(pool.map(trace, (job for job in jobs if job[-1] != Verdict.MLE))))
    for (progress, index, found), job in zip(crashed, jobs, strict=True):
        traced = pool.call(trace, *job) if found.verdict == Verdict.MLE else next(others)
        doubts = [] if traced.locations else pool.call(find_doubts, progress.source)
        evidence = _with_lines(session, found, traced, doubts)
        progress.outcomes[index] = replace(progress.outcomes[index], evidence=evidence)


def compile_ahead(session: Session, source: Source, found: Evidence) -> None:
    """What `with_failing_line` will need, while the input is being shrunk."""
    if (
        found.verdict in (*_CRASHES, Verdict.WA)
        and source.language.family in _COMPILED
        and not found.location
    ):
        from ojharness.judging.failing_line.jobs import compile_debug_build, find_doubts

        session.start_aside(compile_debug_build, source, 0)
        if found.verdict == Verdict.WA:
            session.start_aside(find_doubts, source)


def may_show_line(source: Source, found: Evidence) -> bool:
    """Whether `with_failing_line` could add anything."""
    return found.verdict in (*_CRASHES, Verdict.WA) and _is_worth_a_run(source, found)


def with_failing_line(session: Session, source: Source, test: Test, found: Evidence) -> Evidence:
    """For a counterexample, which holds its whole input. A wrong answer gets what looks undefined."""
    from ojharness.judging.failing_line.jobs import find_doubts, trace

    session.report("finding the failing line")
    pool, plain_s = session.pool, found.pace.submission_s if found.pace else 0.0
    tracing = pool.submit(trace, source, test, found.input, plain_s, found.verdict)
    doubts = pool.call(find_doubts, source) if found.verdict == Verdict.WA else None
    traced = pool.result_of(tracing)
    if doubts is None:
        doubts = [] if traced.locations else pool.call(find_doubts, source)
    return _with_lines(session, found, traced, doubts)


def prepare_debugging(session: Session, sources: Sequence[Source], tests: Sequence[Test]) -> None:
    """For `--debug`: compiles both builds side by side, and refuses if there can be no sanitizers."""
    from ojharness.judging.failing_line.jobs import compile_debug_build

    session.report("compiling")
    pool, size = session.pool, tests[0].input.size
    tickets = [
        (pool.submit(compile_debug_build, source, size), pool.submit(compile_source, source))
        for source in sources
        if source.language.family == "c"
    ]
    for debug, plain in tickets:
        traced = pool.result_of(debug)
        if pool.result_of(plain).verdict is None and traced.shortcoming:
            raise UsageError(f"--debug: {traced.shortcoming}")
        session.builds_too(traced.builds)


def _is_worth_a_run(source: Source, evidence: Evidence) -> bool:
    family = source.language.family
    if evidence.location or (source.is_debugged and family == "c"):
        return False
    return family in _COMPILED or bool(family and evidence.verdict == Verdict.MLE)


def _with_lines(session: Session, evidence: Evidence, traced: Traced, doubts: list[FailingLine]) -> Evidence:
    if traced.shortcoming:
        session.note(f"the failing line may be missed: {traced.shortcoming}")
    session.builds_too(traced.builds)
    # On a line that has been caught in the act, only what no sanitizer sees is news.
    taken = {(one.path, one.line) for one in traced.locations}
    news = [one for one in doubts if (one.path, one.line) not in taken or "uninitialized" in one.message]
    warnings = [*traced.locations[1:], *news]
    return evidence.located(next(iter(traced.locations), None), warnings[:_MOST_WARNINGS])
