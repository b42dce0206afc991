"""Failures that are more likely illegal than not. A report lists them as leads, and gives no verdict.

A program is made for the real bounds. So where it fails only on far larger values or sizes than the samples
have, that mostly shows the bounds to be lower. There are exceptions: an overflow, a value near the usual
bound of 1e9, recursion that goes too deep, and a size that the programs' own arrays provide for.
"""

from collections.abc import Collection

from msgspec import Struct

from ojharness.execution.debugging.variants import has_debug_build
from ojharness.inference.assumptions import Assumption, OutOfRange
from ojharness.inference.sources.pins import SIZES
from ojharness.judging.context import WorkerContext
from ojharness.judging.evidence import Evidence
from ojharness.model import Verdict
from ojharness.search.cross_checks import debug_culprits
from ojharness.search.matchup import Programs
from ojharness.search.steps import Steps
from ojharness.search.tuning import TUNING

_INT_LIMIT = 2**31


class Doubts(Struct, frozen=True):
    """The far-fetched assumptions of a failure."""

    always: list[Assumption] = []
    unless_overflow: list[Assumption] = []


def doubts_about(steps: Steps, assumed: Collection[Assumption], verdict: Verdict) -> Doubts:
    """Those of a shrunk failure's assumptions that are far-fetched."""
    always, sizes, values = list[Assumption](), list[OutOfRange](), list[OutOfRange]()
    for one in assumed:
        if (reach := steps.reach_of(one)) is None:
            continue
        if reach.is_far_fetched and not (reach.most_value and steps.hints.reads_64_bits):
            always.append(one)
        elif isinstance(one, OutOfRange) and max(reach.most_size, reach.most_value) > TUNING.modest:
            domain = steps.envelope.domain_of(one.subject)
            if domain.kind in SIZES:
                sizes.append(one)
            elif not domain.ends["high"].formulas or reach.most_size <= TUNING.modest:
                values.append(one)  # Any other has only grown with the size that bounds it.
    is_hinted = bool(steps.hints.ceilings)
    if not is_hinted and verdict != Verdict.RTE:
        always += sizes
    if verdict == Verdict.WA:
        is_near_bound = any(max(one.value, -one.value) >= TUNING.near_usual_bound for one in values)
        return Doubts(always, [] if is_near_bound else [*values])
    if sizes and is_hinted:
        return Doubts(always)
    return Doubts(always, [*values]) if verdict == Verdict.RTE else Doubts([*always, *values])


def overflows(context: WorkerContext, programs: Programs, found: Evidence) -> bool:
    """Whether the answer does not fit in 32 bits, or the sanitizers see the submission overflow."""
    words = (word.removeprefix(b"-") for word in found.answer.split())
    is_wide = any(word.isdigit() and (len(word) > 10 or int(word) >= _INT_LIMIT) for word in words)
    if not has_debug_build(programs.submission):
        return is_wide and programs.submission.language.family != "python"
    if is_wide:
        return True
    culprits = debug_culprits(context, programs.submission, programs.test, found.input)
    return any(culprit.is_arithmetic for culprit in culprits)
