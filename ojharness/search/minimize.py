"""From a failing input to the smallest one that fails in the same way."""

from __future__ import annotations

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from ojharness.errors import JudgeFault
from ojharness.execution.streams import Output
from ojharness.judging.context import WorkerContext
from ojharness.judging.evidence import Evidence
from ojharness.judging.legality import Legality
from ojharness.model import Verdict
from ojharness.results import READABLE_BYTES
from ojharness.scheduling.pool import InlinePool, Pool
from ojharness.search.confirm import UNSTEADY, confirm, dispute
from ojharness.search.differential import DifferentialTest, ProgramPair
from ojharness.search.failing import Trial

if TYPE_CHECKING:
    from ojharness.contract import Contract
    from ojharness.search.descent import OnBetter
    from ojharness.suites.inputs.shaped import ShapedFile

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
    deadline = time.monotonic() + seconds
    if found.verdict == Verdict.TLE:
        return _minimize_timeout(context, pair, legality, found, deadline, on_better, shaped, workers)
    # Only a failure pays for loading these.
    from ojharness.search.cutting import HUGE_BYTES
    from ojharness.search.descent import descend_on_all_cores

    first = Trial(pair, legality, found.verdict, pace=found.pace)
    if pair.warm and pair.has_warm_launcher and not _shows_warm(context, pair, found):
        first = replace(first, pair=replace(pair, warm=False))
    for trial in _ever_warier(first):
        deadline = max(deadline, time.monotonic() + seconds / 2)  # A second try is not left without time.
        remade, start = shaped, found.input
        if shaped and len(start) > HUGE_BYTES:
            from ojharness.search.regrowing import regrow

            fails, halfway = trial.failing(context), (time.monotonic() + deadline) / 2
            remade, start = regrow(context, shaped, fails, halfway, exact=True) or (shaped, start)
        steps, minimal = descend_on_all_cores(context, trial, workers, start, deadline, on_better)
        if best := _upheld(context, pair, legality, found, steps[-1], workers):
            if found.diagnosis == UNSTEADY and not best.diagnosis:
                best = replace(best, diagnosis=UNSTEADY)
            is_minimal = minimal and best.diagnosis != UNSTEADY
            return Counterexample(best, is_minimal, remade if steps[-1] == start else None)
    return Counterexample(found, False, shaped)


def _shows_warm(context: WorkerContext, pair: ProgramPair, found: Evidence) -> bool:
    """Whether a warm run fails as the cold one did. If not, warm runs would pass every smaller input too."""
    answer = None if found.unanswered else Output(found.answer)
    try:
        return DifferentialTest(context, pair).judge(found.input, answer).verdict == found.verdict
    except JudgeFault:
        return False


def _ever_warier(trial: Trial) -> Iterator[Trial]:
    """Each is for when the result of the one before does not hold up."""
    pair, validators = trial.pair, trial.legality.validators
    if pair.witnesses and validators:  # On legal inputs, right solutions seldom disagree.
        yield replace(trial, pair=replace(pair, witnesses=()))
    yield trial
    if (pair.warm and pair.has_warm_launcher) or validators:
        yield replace(trial, cold=True)


def _upheld(
    context: WorkerContext,
    pair: ProgramPair,
    legality: Legality,
    found: Evidence,
    data: bytes,
    workers: Pool[WorkerContext] | None,
) -> Evidence | None:
    """The failure on a shrunk input, if cold runs show it and nobody objects."""
    if data == found.input:
        return confirm(context, pair, data, found.verdict)
    helpers = workers if workers and workers.size > 1 else InlinePool(context)
    shrunk = replace(found, input=data)
    objections = [helpers.submit(_is_refused, legality, data)] if legality.validators else []
    objections += [helpers.submit(dispute, pair, shrunk)] if pair.witnesses else []
    best = confirm(context, pair, data, found.verdict)
    return None if any(list(map(helpers.result_of, objections))) else best


def _is_refused(context: WorkerContext, legality: Legality, data: bytes) -> bool:
    """While shrinking, the validators were only asked warm."""
    return legality.validators_objection(context.cold(), data) is not None


def _minimize_timeout(
    context: WorkerContext,
    pair: ProgramPair,
    legality: Legality,
    found: Evidence,
    deadline: float,
    on_better: OnBetter | None,
    shaped: ShapedFile | None,
    workers: Pool[WorkerContext] | None,
) -> Counterexample:
    from ojharness.search.cutting import HUGE_BYTES
    from ojharness.search.timeouts import TimeoutShrinker

    shrinker = TimeoutShrinker(context, pair, legality, deadline)
    remade, start = shrinker.cut(found.input, shaped)
    is_small = len(start) <= HUGE_BYTES or (legality.contract is None and not shaped)
    data, minimal = shrinker.shrink(start, workers, on_better) if is_small else (start, False)
    if data == found.input:
        return Counterexample(found, minimal, remade if data == start else None)
    best = confirm(context, pair, data, Verdict.TLE, timed=shrinker.timed_on(data))
    if best and best.verdict == Verdict.TLE and not _is_refused(context, legality, data):
        return Counterexample(best, minimal, remade if data == start else None)
    return Counterexample(found, False, shaped)


def is_always_long(contract: Contract, legal_input: bytes) -> bool:
    """Whether even the simplest input is past READABLE_BYTES, as with a large board of a fixed size."""
    from ojharness.contract import read, write
    from ojharness.contract.edit.shrink.shrinker import shrink

    cases = read(contract, legal_input, strict=False)
    simplest = shrink(contract, cases, lambda _: True, deadline=time.monotonic() + _SIMPLEST_S)
    return simplest.minimal and len(write(contract, simplest.cases)) > READABLE_BYTES
