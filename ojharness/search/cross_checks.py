"""Signs that an input of our own making is not legal, where no validator can say so.

Both programs were written for legal inputs. So an input is no evidence if one of them reads past its end, or
if the right solution does something undefined on it. A sign that a sample shows too means nothing.
"""

from collections.abc import Callable, Iterator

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


def _is_undefined(context: WorkerContext, source: Source, test: Test, data: bytes) -> str:
    from ojharness.judging.failing_line.debug_runs import Debugger

    try:
        run = Debugger(context, source).run(test, data, None, 0.0, TUNING.debug_run_s)
    except JudgeFault:
        return ""
    culprits = run.culprits_behind(Verdict.AC) if run else []
    return f"fails under the sanitizers: {culprits[0].cause}" if culprits else ""
