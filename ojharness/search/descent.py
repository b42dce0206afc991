"""Ever smaller legal inputs, by whatever the problem's contract and validators allow."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from ojharness.contract import Contract
from ojharness.contract.analysis.sizes import sizes_of
from ojharness.contract.edit.shrink.shrinker import shrink
from ojharness.contract.edit.shrink.state import OutOfTime
from ojharness.contract.language.inventory import Inventory
from ojharness.judging.cases import cases_in, simpler_cases
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality
from ojharness.results import READABLE_BYTES
from ojharness.scheduling.pool import Pool
from ojharness.search.cutting import HUGE_BYTES, cut_down
from ojharness.search.failing import Fails, Trial
from ojharness.search.lookahead import Lookahead
from ojharness.search.text_shrinker import shrink_text

_MOST_FREE_VALUES = 2
_UNREADABLE_BYTES, _STALL_S = 10_000, 4.0

OnBetter = Callable[[bytes], None]


def descend_on_all_cores(
    context: WorkerContext,
    trial: Trial,
    workers: Pool[WorkerContext] | None,
    data: bytes,
    deadline: float,
    on_better: OnBetter | None,
) -> tuple[list[bytes], bool]:
    with Lookahead(context, trial, workers) as fails:
        return descend(context, trial.legality, trial.pair.starts_legal, data, fails, deadline, on_better)


def descend(
    context: WorkerContext,
    legality: Legality,
    starts_legal: bool,
    data: bytes,
    fails: Fails,
    deadline: float,
    on_better: OnBetter | None,
) -> tuple[list[bytes], bool]:
    """Ever smaller failing inputs, from `data` to the best, and whether that is a fixed point.

    Only `fails` runs programs, the validators included.
    """
    problem, steps = context.problem, [data]
    gained_at, gained_to = time.monotonic(), len(data)

    def attempt(candidate: bytes) -> bool:
        nonlocal gained_at, gained_to
        # Our own large input that no longer gets smaller needs its size, and nobody will read it.
        is_stalled = (
            not starts_legal and gained_to > _UNREADABLE_BYTES and time.monotonic() > gained_at + _STALL_S
        )
        if is_stalled:
            raise OutOfTime
        # A guessed range of decimals has many places, and its least value is not the plainest.
        if legality.is_inferred and len(candidate) > len(steps[-1]):
            return False
        if not fails(candidate):
            return False
        # Keep only steps that are well apart, since a large input may take thousands.
        if len(steps) > 1 and len(steps[-1]) > 0.9 * len(steps[-2]):
            steps.pop()
        steps.append(candidate)
        if len(candidate) < 0.9 * gained_to:
            gained_at, gained_to = time.monotonic(), len(candidate)
        if on_better:
            on_better(candidate)
        return True

    cases = cases_in(replace(problem, input=legality.contract), data)
    if legality.contract is None or (legality.is_inferred and not cases):
        if legality.validators:
            with suppress(OutOfTime):
                shrink_text(data, attempt, deadline)
        return steps, False  # Without a layout, no input is known to be the smallest.

    accepts = legality.check_excusing(cases)
    if len(data) > HUGE_BYTES:
        halfway = (time.monotonic() + deadline) / 2
        halfway = halfway if starts_legal else min(halfway, gained_at + _STALL_S / 2)
        try:
            cases = cut_down(legality.contract, cases, accepts, attempt, halfway)
        except OutOfTime:
            return steps, False
    if starts_legal and legality.is_guess and _may_hide_promises(legality.contract):
        cases = shrink(legality.contract, cases, attempt, deadline=deadline, keeps_values=True).cases
        if len(steps[-1]) <= READABLE_BYTES:
            return steps, False
    simplify = partial(simpler_cases, problem.rules) if problem.rules else None
    return steps, shrink(
        legality.contract, cases, attempt, accepts=accepts, simplify=simplify, deadline=deadline
    ).minimal


def _may_hide_promises(contract: Contract) -> bool:
    """Among many values there tends to be a promise that no test shows, such as "inside" or "coprime".

    Lowering them would break it, and make a readable input no easier to read.
    """
    sizes = sizes_of(contract)
    numbers = {node.name for node in Inventory(contract.body).values if node.domain.symbol.kind != "word"}
    return len(numbers - sizes.names - sizes.indexed.keys()) > _MOST_FREE_VALUES
