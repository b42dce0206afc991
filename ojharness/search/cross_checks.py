"""Signs that an input of our own making is not legal, where no validator can say so.

Both programs were written for legal inputs. So an input is no evidence if one of them reads past its end, or
if the right solution does something undefined on it, or prints what is no answer. A sign that a sample shows
too means nothing.
"""

import re
from collections.abc import Callable, Iterator

from ojharness.base.text import decode
from ojharness.errors import JudgeFault
from ojharness.execution.debugging.variants import has_debug_build
from ojharness.judging.context import WorkerContext
from ojharness.judging.judged_program import JudgedProgram
from ojharness.model import Source, Test, Verdict
from ojharness.search.matchup import CrossChecks, Programs
from ojharness.search.tuning import TUNING

# Numbers for a program that reads a little too far, and a word to upset one that always reads to the end.
_JUNK = b"3 1 2 1000003 1 2 3 1\n" * 8 + b"junk\n"
_REPEATS = 3  # Runs that must agree, since uninitialised memory changes a result too.

_NO_VALUE = re.compile(rb"(?i)\b(?:inf|infinity|nan|none|null)\b|\A\s*\Z")
_NEGATIVE = re.compile(rb"(?<!\S)-0*\.?0*[1-9]")
# What programs start a minimum with: 1e9, 1e18, 0x3f3f3f3f, 2^30, 2^31-1, 2^60 and the like.
_INFINITIES = {
    str(sign * (number + more)).encode()
    for number in (
        10**9,
        2 * 10**9,
        10**18,
        0x3F3F3F3F,
        0x3F3F3F3F3F3F3F3F,
        2**30,
        2**31 - 1,
        2**60,
        2**62,
        2**63 - 1,
    )
    for sign in (1, -1)
    for more in (0, 7)
}
_LONG_NUMBER = re.compile(rb"[0-9]{5}")

_Sign = Callable[[WorkerContext, Source, Test, bytes], str]


def objection(
    context: WorkerContext, programs: Programs, checks: CrossChecks, data: bytes, verdict: Verdict
) -> str:
    """Why the submission's failure on this input is no evidence, or nothing."""
    for source, sign in _signs(programs, checks, verdict):
        key = "shown by a sample", sign, source, checks.samples
        if not context.memo.get(key) and (reason := sign(context, source, programs.test, data)):
            if key not in context.memo:
                context.memo[key] = any(sign(context, source, programs.test, one) for one in checks.samples)
            if not context.memo[key]:
                return f"{source.path} {reason}"
    return ""


def _signs(programs: Programs, checks: CrossChecks, verdict: Verdict) -> Iterator[tuple[Source, _Sign]]:
    if verdict in (Verdict.WA, Verdict.RTE):  # Any other failure is too slow to repeat.
        yield programs.submission, _reads_past_end
    if programs.oracle:
        yield programs.oracle, _reads_past_end
        yield from (
            (programs.oracle, sign) for sign in (_prints_no_answer, _prints_negative, _prints_infinity)
        )
        if checks.debugs_oracle and has_debug_build(programs.oracle):
            yield programs.oracle, _is_undefined


def _reads_past_end(context: WorkerContext, source: Source, test: Test, data: bytes) -> str:
    """It does if more text after the input changes what it does, and always in the same way."""
    program = JudgedProgram(context, source)

    def behaviour(given: bytes) -> object:
        attempt = program.judge_ending(test, given)
        if attempt.verdict == Verdict.AC:
            return attempt.output.read()
        error = program.runner.build.last_words(attempt.stats.stderr)
        return attempt.verdict, error.partition(":")[0]

    try:
        plain, followed = behaviour(data), behaviour(data + _JUNK)
        does = plain != followed and all(behaviour(data + _JUNK) == followed for _ in range(_REPEATS))
        does = does and all(behaviour(data) != followed for _ in range(_REPEATS))
    except JudgeFault:
        return ""
    return "reads past the end of the input" if does else ""


def _prints_no_answer(context: WorkerContext, source: Source, test: Test, data: bytes) -> str:
    match = _NO_VALUE.search(_output(context, source, test, data))
    if not match or (match[0].strip() and match[0] in data):
        return ""
    return f"prints {decode(match[0]).strip() or 'nothing'}, as it does for no sample"


def _prints_negative(context: WorkerContext, source: Source, test: Test, data: bytes) -> str:
    """Samples nearly always show the -1 of "no answer", where that can be."""
    is_odd = b"-" not in data and _NEGATIVE.search(_output(context, source, test, data))
    return "prints a negative number, as it does for no sample" if is_odd else ""


def _prints_infinity(context: WorkerContext, source: Source, test: Test, data: bytes) -> str:
    if _LONG_NUMBER.search(data) or not (
        odd := _INFINITIES & set(_output(context, source, test, data).split())
    ):
        return ""
    return f"prints {decode(min(odd))}, which seems to stand for no answer"


def _output(context: WorkerContext, source: Source, test: Test, data: bytes) -> bytes:
    try:
        return JudgedProgram(context, source).judge_ending(test, data).output.read()
    except JudgeFault:
        return b"?"


def _is_undefined(context: WorkerContext, source: Source, test: Test, data: bytes) -> str:
    from ojharness.judging.failing_line.debug_runs import Debugger

    try:
        run = Debugger(context, source).run(test, data, None, 0.0, TUNING.debug_run_s)
    except JudgeFault:
        return ""
    culprits = run.culprits_behind(Verdict.AC) if run else []
    return f"fails under the sanitizers: {culprits[0].cause}" if culprits else ""
