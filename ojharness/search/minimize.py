"""From a failing input to the smallest one that fails in the same way."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from ojharness.judging.context import WorkerContext
from ojharness.judging.evidence import Evidence
from ojharness.judging.legality import Legality
from ojharness.model import Verdict
from ojharness.results import READABLE_BYTES
from ojharness.scheduling.pool import Pool
from ojharness.search.confirm import UNSTEADY, confirm
from ojharness.search.differential import ProgramPair
from ojharness.search.failing import Trial

if TYPE_CHECKING:
    from ojharness.contract import Contract
    from ojharness.generation.shaped import ShapedFile
    from ojharness.search.descent import OnBetter

_SIMPLEST_S = 1.0


class Counterexample(Struct, frozen=True):
    """A confirmed failure with its whole input, after any shrinking."""

    evidence: Evidence
    minimal: bool = False  # Whether shrinking reached its fixed point.
    shaped: ShapedFile | None = None  # What makes this very input, if a recipe does.


def minimize(
    context: WorkerContext,
    pair: ProgramPair,
    legality: Legality,
    found: Evidence,
    seconds: float,
    on_better: OnBetter | None = None,
    shaped: ShapedFile | None = None,
    workers: Pool[WorkerContext] | None = None,
) -> Counterexample:
    """`found` must be confirmed already: it is what remains if nothing smaller holds up.

    `workers` must be idle. They change only how soon it is done.
    """
    # Only a failure pays for loading these.
    from ojharness.search.cutting import HUGE_BYTES
    from ojharness.search.descent import descend_on_all_cores

    deadline, start = time.monotonic() + seconds, found.input

    def is_legal(data: bytes) -> bool:
        """So far the validators have only been asked warm."""
        return data == found.input or not legality.validators_objection(context.cold(), data)

    if found.verdict == Verdict.TLE:
        from ojharness.search.timeouts import TimeoutShrinker

        shrinker = TimeoutShrinker(context, pair, legality, deadline)
        remade, start = shrinker.cut(start, shaped)
        is_small = len(start) <= HUGE_BYTES or (legality.contract is None and not shaped)
        data, minimal = shrinker.shrink(start, workers, on_better) if is_small else (start, False)
        timed = shrinker.timed_on(data)
        best = confirm(context, pair, data, Verdict.TLE, timed=timed) if data != found.input else found
        if best and best.verdict == Verdict.TLE and is_legal(data):
            return Counterexample(best, minimal, remade if data == start else None)
        return Counterexample(found, False, shaped)
    for cold in (False, True):
        trial = Trial(pair, legality, found.verdict, cold, pace=found.pace)
        remade, start = shaped, found.input
        if shaped and len(start) > HUGE_BYTES:
            from ojharness.search.regrowing import regrow

            halfway = (time.monotonic() + deadline) / 2
            remade, start = regrow(context, shaped, trial.failing(context), halfway, exact=True) or (
                shaped,
                start,
            )
        steps, minimal = descend_on_all_cores(context, trial, workers, start, deadline, on_better)
        if (best := confirm(context, pair, steps[-1], found.verdict)) and is_legal(steps[-1]):
            if found.diagnosis == UNSTEADY and not best.diagnosis:
                best = replace(best, diagnosis=UNSTEADY)
            return Counterexample(
                best, minimal and best.diagnosis != UNSTEADY, remade if steps[-1] == start else None
            )
        if not (pair.may_start_warm or legality.validators):
            break  # Otherwise a warm launcher may have misled us.
    return Counterexample(found, False, shaped)


def is_always_long(contract: Contract, legal_input: bytes) -> bool:
    """Whether even the simplest input is past READABLE_BYTES, as with a large board of a fixed size."""
    from ojharness.contract import read, write
    from ojharness.contract.shrink.shrinker import shrink

    cases = read(contract, legal_input, strict=False)
    simplest = shrink(contract, cases, lambda _: True, deadline=time.monotonic() + _SIMPLEST_S)
    return simplest.minimal and len(write(contract, simplest.cases)) > READABLE_BYTES
