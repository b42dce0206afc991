"""The jobs that compile a program and judge it on tests."""

import contextlib
import os
import re
import time
from collections.abc import Sequence
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.text import decode
from ojharness.errors import JudgeFault
from ojharness.execution.builds import CompileError, build
from ojharness.execution.programs.legacy_text import guessed_encoding_doubt
from ojharness.execution.runner import Runner
from ojharness.execution.stage import PristineRunner
from ojharness.execution.supervisors.protocol import RunStats, Stop
from ojharness.execution.toolchains import MissingToolchain
from ojharness.judging.attempt import Attempt
from ojharness.judging.comparison import output_digest
from ojharness.judging.context import WorkerContext
from ojharness.judging.evidence import Evidence, Hint
from ojharness.judging.forked_program import ForkedProgram
from ojharness.judging.judged_program import JudgedProgram
from ojharness.judging.problem_types import type_of
from ojharness.judging.problem_types.batch import Batch
from ojharness.model import Source, Test, Verdict
from ojharness.problems.hooks.process import paths_read_by

JOB_S = 0.5  # A job hands back what it has after this long, so that progress shows and work is shared.
SHOWN_OUTPUT = 4096
_THROWN = rb"(?m)(?:^[\w.]*(?:Error|Exception)\b|^Exception in thread \S+ \S+|instance of '|^panic: ).*"
_NEAR_LIMIT = 0.9


class CompileOutcome(Struct, frozen=True):
    """What came of compiling one program."""

    build: str = ""  # Changes with anything that went into it.
    verdict: Verdict | None = None  # CE or JE, if it cannot be run.
    message: str = ""
    hint: str = ""
    missing: bool = False  # Whether its toolchain is.

    def evidence(self) -> Evidence | None:
        if self.verdict is None:
            return None
        return Evidence(verdict=self.verdict, message=self.message, hint=Hint(self.hint))


class TestOutcome(Struct, frozen=True):
    """What came of one program on one test. It is small, so that it can be sent and kept."""

    verdict: Verdict
    cpu_s: float = 0.0
    wall_s: float = 0.0
    memory_bytes: int = 0
    message: str = ""
    score: float | None = None
    stop: Stop = Stop.EXITED
    near_limit: bool = False  # Whether load on the machine could have changed the verdict.
    digest: str = ""  # Of a failure, or of an output that has no answer.
    output: bytes = (
        b""  # Its start, where there is no answer, or where programs are compared with each other.
    )
    evidence: Evidence | None = None
    reused: bool = False
    was_crowded: bool = False
    wrote_files: bool = False
    stderr: str = ""  # Only under `--debug`.
    rests_on_data: bool = False  # Whether a check function has read files, which no key of a result covers.

    @property
    def is_lasting(self) -> bool:
        """Whether a later run on a quiet, healthy machine would give it too. Only then is it kept."""
        is_narrow_timeout = self.verdict == Verdict.TLE and self.stop == Stop.EXITED
        return not (
            self.verdict == Verdict.JE or self.rests_on_data or (is_narrow_timeout and self.was_crowded)
        )


def compile_source(context: WorkerContext, source: Source, for_tests: bool = False) -> CompileOutcome:
    """`for_tests` makes it ready for `judge_tests` alone, which may not need a build in the cache."""
    try:
        is_staged = for_tests and bool(_runner_for_verdicts(context, source))
        if is_staged and not context.runners.keeps_builds:
            return CompileOutcome()
        return CompileOutcome(os.path.basename(build(source, context.sandbox, is_loaded=is_staged).folder))
    except CompileError as error:
        from ojharness.judging.hints.of_builds import compile_hint

        if not str(error).isascii() and (doubt := guessed_encoding_doubt(source)):  # It quotes such text.
            return CompileOutcome("", Verdict.JE, f"{doubt}\n{error}")
        return CompileOutcome("", Verdict.CE, str(error), compile_hint(source, str(error)))
    except (MissingToolchain, JudgeFault) as error:
        return CompileOutcome("", Verdict.JE, str(error), missing=isinstance(error, MissingToolchain))


def judge_tests(
    context: WorkerContext, source: Source, tests: Sequence[Test], stop_on: Sequence[Verdict], explain: bool
) -> list[TestOutcome]:
    """Outcomes for the leading tests, at least one. With `explain`, the first failure has its evidence."""
    limits = tests[0].limits
    context = context.under_limits(limits)
    tests = list(takewhile(lambda test: test.limits == limits, tests))  # One runner serves them.
    try:
        program = _program(context, source)
    except (CompileError, MissingToolchain, JudgeFault) as error:  # It has compiled on another machine.
        return [TestOutcome(Verdict.JE, message=str(error))]
    outcomes: list[TestOutcome] = []
    first_failure: tuple[int, Attempt] | None = None
    deadline = time.monotonic() + JOB_S
    with contextlib.closing(program.judge_each(tests)) as attempts:
        for attempt in attempts:
            outcomes.append(outcome_of(program, attempt))
            if context.on_output:
                context.on_output(attempt.test, attempt.output)
            counts = attempt.verdict != Verdict.AC and not attempt.test.advisory
            if counts and explain and first_failure is None:
                first_failure = len(outcomes) - 1, attempt
            if (counts and attempt.verdict in stop_on) or time.monotonic() > deadline:
                break
    if first_failure:
        from ojharness.judging.locate_case import explain_test

        index, attempt = first_failure
        try:
            evidence = explain_test(program, attempt)
        except JudgeFault as fault:  # A broken drawing must not hide the verdict.
            message = attempt.ruling.message
            evidence = Evidence(
                verdict=attempt.verdict, test=attempt.test.name, message=message, diagnosis=str(fault)
            )
        outcomes[index] = replace(outcomes[index], evidence=evidence)
    if context.problem.check_function and paths_read_by(context.problem.check_function.module):
        return [replace(outcome, rests_on_data=True) for outcome in outcomes]
    return outcomes


def _program(context: WorkerContext, source: Source) -> JudgedProgram:
    if source.is_debugged and source.language.family == "c":
        from ojharness.judging.debugged_program import DebuggedProgram

        return DebuggedProgram(context, source)
    runner = _runner_for_verdicts(context, source)
    kind = ForkedProgram if isinstance(runner, PristineRunner) else JudgedProgram
    return kind(context, source, runner=runner)


def _runner_for_verdicts(context: WorkerContext, source: Source) -> Runner | None:
    may_fork = isinstance(type_of(context.problem), Batch) and not source.is_debugged
    return context.runners.for_verdicts(source, context.problem.limits, may_fork=may_fork)


def _manner_of_failing(stats: RunStats) -> str:
    """The ending, and the exception if one is named, less the numbers that vary with the input."""
    if stats.stop in (Stop.WALL, Stop.ENDLESS):
        return stats.stop.name
    if stats.stop or not stats.exit_code:
        return ""
    thrown = re.findall(_THROWN, stats.stderr)
    cause = re.sub(r"[0-9]+", "", decode(thrown[-1][:200])) if thrown else ""
    return f"{stats.exit_code} {cause}"


def outcome_of(program: JudgedProgram, attempt: Attempt) -> TestOutcome:
    stats, ruling = attempt.stats, attempt.ruling
    near_limit = ruling.verdict == Verdict.TLE or stats.cpu_s > _NEAR_LIMIT * program.runner.limits.time_s
    digest, output = "", b""
    if ruling.verdict == Verdict.WA or (ruling.verdict == Verdict.AC and attempt.answer is None):
        comparison = program.problem.comparison_for(attempt.test)
        digest = output_digest(comparison, attempt.output) + (ruling.message if attempt.conversation else "")
        output = attempt.output.read(SHOWN_OUTPUT) if attempt.answer is None else b""
    elif ruling.verdict in (Verdict.RTE, Verdict.TLE):
        digest = _manner_of_failing(stats)
    figures = stats.cpu_s, stats.wall_s, stats.memory_bytes
    outcome = TestOutcome(
        ruling.verdict, *figures, ruling.message, ruling.score, stats.stop, near_limit, digest, output
    )
    stderr = program.runner.build.in_users_words(decode(stats.stderr)) if program.source.is_debugged else ""
    return replace(outcome, was_crowded=stats.was_crowded, wrote_files=stats.wrote_files, stderr=stderr)
