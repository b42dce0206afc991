"""Signs that an input of our own making is not legal, where no validator can say so.

Both programs were written for legal inputs. So an input is no evidence if one of them reads past its end, or
if the right solution does something undefined on it. Each check is used only if the samples pass it.
"""

from collections.abc import Sequence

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


def stop_reading(context: WorkerContext, programs: Programs, samples: Sequence[bytes]) -> tuple[Source, ...]:
    """Those of the two programs that pay no heed to what follows a sample."""
    sources = filter(None, (programs.oracle, programs.submission))
    return tuple(
        source
        for source in sources
        if not any(_heeds_more(context.warm(), source, programs.test, data) for data in samples)
    )


def is_clean(context: WorkerContext, programs: Programs, samples: Sequence[bytes]) -> bool:
    """Whether the oracle has a debug build, which finds no fault on any sample."""
    oracle = programs.oracle
    if oracle is None or not has_debug_build(oracle):
        return False
    return not any(_undefined_behaviour(context, oracle, programs.test, data) for data in samples)


def objection(
    context: WorkerContext, programs: Programs, checks: CrossChecks, data: bytes, verdict: Verdict
) -> str:
    """Why the submission's failure on this input is no evidence, or nothing."""
    for source in checks.readers:
        is_costly = source == programs.submission and verdict not in (Verdict.WA, Verdict.RTE)
        if not is_costly and _heeds_more(context, source, programs.test, data):
            return f"{source.path} reads past the end of the input"
    if checks.debugs_oracle and programs.oracle:
        return _undefined_behaviour(context, programs.oracle, programs.test, data)
    return ""


def _heeds_more(context: WorkerContext, source: Source, test: Test, data: bytes) -> bool:
    """Whether more text after the input changes what a program does, and always in the same way."""
    program = JudgedProgram(context, source)

    def behaviour(given: bytes) -> object:
        attempt = program.judge_ending(test, given)
        if attempt.verdict == Verdict.AC:
            return attempt.output.read()
        return attempt.verdict, program.runner.build.last_words(attempt.stats.stderr).partition(":")[0]

    try:
        plain, followed = behaviour(data), behaviour(data + _JUNK)
        return plain != followed and all(behaviour(data + _JUNK) == followed for _ in range(_REPEATS))
    except JudgeFault:
        return False


def _undefined_behaviour(context: WorkerContext, oracle: Source, test: Test, data: bytes) -> str:
    from ojharness.judging.failing_line.debug_runs import Debugger

    try:
        run = Debugger(context, oracle).run(test, data, None, 0.0, TUNING.debug_run_s)
    except JudgeFault:
        return ""
    culprits = run.culprits_behind(Verdict.AC) if run else []
    return f"{oracle.path} fails under the sanitizers: {culprits[0].cause}" if culprits else ""
