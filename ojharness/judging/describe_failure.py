"""From a failed attempt to what a person needs to see: the input drawn and explained, and the difference."""

from __future__ import annotations

from ojharness.base.text import decode
from ojharness.execution.streams import Output
from ojharness.judging.attempt import Attempt
from ojharness.judging.cases import MAX_DRAWINGS, cases_in, describe_cases
from ojharness.judging.comparison import Mismatch, show_token
from ojharness.judging.diff import excerpt
from ojharness.judging.evidence import KEPT_BYTES, Evidence, FailingLine
from ojharness.judging.hints.of_runs import run_hint
from ojharness.judging.judged_program import JudgedProgram
from ojharness.model import Verdict

_STDERR_CHARS = 2000
_SHORT_RESULT_BYTES = 60


def describe_failure(
    program: JudgedProgram, attempt: Attempt, *, whole_input: bool = False, drawn: bool = True
) -> Evidence:
    """The attempt as it stands, with every case that it holds."""
    problem, ruling = program.problem, attempt.ruling
    answer = attempt.answer or Output()
    cases = (
        cases_in(problem, attempt.data) if drawn and problem.rules and len(attempt.data) < KEPT_BYTES else []
    )
    cases = cases if len(cases) <= MAX_DRAWINGS else []
    stderr = program.runner.build.in_users_words(decode(attempt.stats.stderr)).rstrip()
    if len(stderr) > _STDERR_CHARS:  # A stack trace names its cause first (Java) or last (Python).
        stderr = stderr.partition("\n")[0][:200] + "\n…\n" + stderr[-_STDERR_CHARS:].split("\n", 1)[-1]
    mismatch = ruling.mismatch
    if ruling.verdict == Verdict.WA and not mismatch and program.problem_type.has_answers:
        mismatch = Mismatch(0, 0, "")  # A checker program does not say where, so show both from the top.
    comparison = problem.comparison_for(attempt.test)
    message = ruling.message
    if ruling.mismatch and comparison.mode != "json":
        message = _contrast(answer, attempt.output, message)
    elif ruling.mismatch and max(answer.size, attempt.output.size) <= _SHORT_RESULT_BYTES:
        mismatch = None  # The message holds both results whole.
    data = attempt.data if whole_input else attempt.data[:KEPT_BYTES]
    confined = program.context.sandbox.level != "none"
    hint = run_hint(problem, program.runner.build, attempt, confined=confined)
    evidence = Evidence(
        verdict=ruling.verdict,
        input=data,
        answer=answer.read(None if whole_input else KEPT_BYTES),
        output=attempt.output.read(KEPT_BYTES),
        truncated=attempt.output.size > KEPT_BYTES
        or (not whole_input and max(len(attempt.data), answer.size) > KEPT_BYTES),
        message=message,
        drawings=describe_cases(problem, "draw", cases),
        explanation="".join(describe_cases(problem, "explain", cases[-1:])),
        hint=hint,
        stderr=stderr,
        conversation=list(attempt.conversation),
        diff=excerpt(comparison, answer, attempt.output, mismatch) if mismatch else None,
        is_from_warm_run=program.context.starts_warm,
    )
    location = attempt.locations[0] if attempt.locations else _location_in_stderr(program, attempt)
    return evidence.located(location, list(attempt.locations[1:]))


def _location_in_stderr(program: JudgedProgram, attempt: Attempt) -> FailingLine | None:
    """A wrong answer may have one too: a thread can die alone."""
    if not attempt.stats.stderr or attempt.verdict not in (Verdict.RTE, Verdict.MLE, Verdict.WA):
        return None
    from ojharness.judging.failing_line.own_lines import OwnLines
    from ojharness.judging.failing_line.traces import location_in_trace

    lines = OwnLines(program.source, program.runner.build.folder)
    return location_in_trace(lines, decode(attempt.stats.stderr))


def _contrast(answer: Output, output: Output, otherwise: str) -> str:
    """Short answers read best whole: `expected 1 / 3 2, got 0`."""
    if max(answer.size, output.size) > 30 or answer.read().split() == output.read().split():
        return otherwise
    expected, got = (b" / ".join(side.read().strip().split(b"\n")) for side in (answer, output))
    wanted, printed = (show_token(side) if side else "no output" for side in (expected, got))
    return f"expected {wanted}, got {printed}"
