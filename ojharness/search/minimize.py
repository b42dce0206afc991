"""From a failing input to the smallest one that fails in the same way."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from ojharness.errors import JudgeFault
from ojharness.execution.supervisors.protocol import Stop
from ojharness.grading.time_limit import MARGIN
from ojharness.judging.attempt import Attempt
from ojharness.judging.cases import cases_in
from ojharness.judging.context import WorkerContext
from ojharness.judging.evidence import Evidence
from ojharness.judging.legality import Legality
from ojharness.model import Limits, Verdict
from ojharness.search.confirm import UNSTEADY, confirm
from ojharness.search.differential import ENDINGS, DifferentialTest, ProgramPair

if TYPE_CHECKING:
    from ojharness.contract import Contract
    from ojharness.generation.shaped import ShapedFile

READABLE_BYTES = 200
HUGE_BYTES = 2000  # Below this, the shrinker's own removals are as quick as cuts.
_TIMEOUTS_WAITED_FOR = 5  # In shrinking an input that is slow, which need not be small.
_CUTTING_S = 4.0

_MOST_FREE_VALUES = 2
_SIMPLEST_S = 1.0
_SHORT_LIMIT_S = 0.05  # An endless loop shows at any limit, and a short one makes each try cheap.

Fails = Callable[[bytes], bool]
OnBetter = Callable[[bytes], None]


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
) -> Counterexample:
    """`found` must be confirmed already: it is what remains if nothing smaller holds up."""
    deadline = time.monotonic() + seconds
    descend = partial(_descend, context, legality, pair.starts_legal and legality.voucher == "guessed")
    if found.verdict == Verdict.TLE:
        fails = _failing(DifferentialTest(context, pair, limits=_with_margin(context, pair)), Verdict.TLE)
        data, remade = _first_cut(context, legality, found, shaped, fails, deadline)
        minimal = False
        if len(data) <= HUGE_BYTES:
            start = data
            data, minimal = _smallest_timeout(context, pair, descend, fails, data, deadline, on_better)
            remade = remade if data == start else None
        best = confirm(context, pair, data, Verdict.TLE) if data != found.input else found
        is_upheld = best and best.verdict == Verdict.TLE
        return (
            Counterexample(best, minimal, remade)
            if best and is_upheld
            else Counterexample(found, False, shaped)
        )
    for cold in (False, True):
        differential = DifferentialTest(context, pair, cold=cold)
        fails = _failing(differential, found.verdict)
        start, remade = _first_cut(context, legality, found, shaped, fails, deadline)
        steps, minimal = descend(start, fails, deadline, on_better)
        if best := confirm(context, pair, steps[-1], found.verdict):
            if found.diagnosis == UNSTEADY and not best.diagnosis:
                best = replace(best, diagnosis=UNSTEADY)
            return Counterexample(
                best, minimal and best.diagnosis != UNSTEADY, remade if steps[-1] == start else None
            )
        if not differential.program.runner.warm:
            break  # Otherwise the warm launcher may have misled us.
    return Counterexample(found, False, shaped)


def _first_cut(
    context: WorkerContext,
    legality: Legality,
    found: Evidence,
    shaped: ShapedFile | None,
    fails: Fails,
    deadline: float,
) -> tuple[bytes, ShapedFile | None]:
    """For a huge input: the same shape at the least size that fails. A timeout gets no finer cuts."""
    data, is_timeout = found.input, found.verdict == Verdict.TLE
    halfway = (time.monotonic() + deadline) / 2
    if len(data) <= HUGE_BYTES:
        return data, shaped
    if shaped:
        from ojharness.search.regrowing import regrow

        shaped, data = regrow(context, shaped, fails, halfway, exact=not is_timeout) or (shaped, data)
    elif is_timeout and (cases := cases_in(replace(context.problem, input=legality.contract), data)):
        from ojharness.contract import write
        from ojharness.search.cutting import cut_down

        def attempt(part: bytes) -> bool:
            return not legality.validators_objection(context.warm(), part, hasty=True) and fails(part)

        assert legality.contract
        soon = min(halfway, time.monotonic() + _CUTTING_S)
        part = cut_down(legality.contract, cases, legality.check_excusing(cases), attempt, soon, HUGE_BYTES)
        data = data if part is cases else write(legality.contract, part)
    return data, shaped


def _with_margin(context: WorkerContext, pair: ProgramPair) -> Limits:
    """An input that is shrunk to just over the time limit would pass on the next run."""
    limits = pair.limits or context.problem.limits
    return replace(limits, time_s=limits.time_s * MARGIN)


def is_always_long(contract: Contract, legal_input: bytes) -> bool:
    """Whether even the simplest input is past READABLE_BYTES, as with a large board of a fixed size."""
    from ojharness.contract import read, write
    from ojharness.contract.shrink.shrinker import shrink

    cases = read(contract, legal_input, strict=False)
    simplest = shrink(contract, cases, lambda _: True, deadline=time.monotonic() + _SIMPLEST_S)
    return simplest.minimal and len(write(contract, simplest.cases)) > READABLE_BYTES


def _smallest_timeout(
    context: WorkerContext,
    pair: ProgramPair,
    descend: Callable[[bytes, Fails, float, OnBetter | None], tuple[list[bytes], bool]],
    fails: Fails,
    data: bytes,
    deadline: float,
    on_better: OnBetter | None,
) -> tuple[bytes, bool]:
    limits = pair.limits or context.problem.limits
    hasty = DifferentialTest(context, pair, limits=replace(limits, time_s=min(limits.time_s, _SHORT_LIMIT_S)))
    halfway = (time.monotonic() + deadline) / 2
    steps, minimal = descend(data, _failing(hasty, Verdict.TLE), halfway, None)
    if len(steps) > 1 and not fails(steps[-1]):
        # It is slow and not stuck, so back up to where it is too slow.
        deadline = min(deadline, time.monotonic() + _TIMEOUTS_WAITED_FOR * limits.time_s)
        good, bad = 0, len(steps) - 1
        while bad - good > 1 and time.monotonic() < deadline:
            middle = (good + bad) // 2
            good, bad = (middle, bad) if fails(steps[middle]) else (good, middle)
        steps, minimal = descend(steps[good], fails, deadline, on_better)
    return steps[-1], minimal


def _failing(differential: DifferentialTest, verdict: Verdict) -> Fails:
    # A written contract vouches for an input, and a brute force would only be waited for.
    asks_oracle = not differential.is_brute or differential.is_inferred
    too_large = math.inf

    def try_ending(data: bytes) -> Attempt:
        nonlocal too_large
        attempt = differential.judge(data, None)
        if attempt.verdict != verdict or not asks_oracle or len(data) > too_large:
            return attempt
        answer, excuse = differential.answer_if_any(data, hasty=differential.is_brute)
        too_large = len(data) / 4 if excuse else too_large
        return differential.with_answer(attempt, answer)

    def fails(data: bytes) -> bool:
        try:
            attempt = try_ending(data) if verdict in ENDINGS else differential.try_side_by_side(data)
            # A time just over the limit would not be over it on every run.
            if attempt.verdict != verdict or (verdict == Verdict.TLE and attempt.stats.stop == Stop.EXITED):
                return False
            differential.require_oracle_to_pass(attempt)
            return not differential.dispute(data, attempt.answer, verdict)
        except JudgeFault:
            return False

    return fails


def _descend(
    context: WorkerContext,
    legality: Legality,
    is_cautious: bool,
    data: bytes,
    fails: Fails,
    deadline: float,
    on_better: OnBetter | None,
) -> tuple[list[bytes], bool]:
    """Ever smaller failing inputs, from `data` to the best, and whether that is a fixed point."""
    problem, steps = context.problem, [data]

    def attempt(candidate: bytes) -> bool:
        if legality.is_inferred and len(candidate) > len(steps[-1]):
            return (
                False  # A guessed range of decimals has many places, and its least value is not the plainest.
            )
        if legality.validators_objection(context.warm(), candidate, hasty=True) or not fails(candidate):
            return False
        # Keep only steps that are well apart, since a large input may take thousands.
        if len(steps) > 1 and len(steps[-1]) > 0.9 * len(steps[-2]):
            steps.pop()
        steps.append(candidate)
        if on_better:
            on_better(candidate)
        return True

    cases = cases_in(replace(problem, input=legality.contract), data)
    if legality.contract is None or (legality.is_inferred and not cases):
        from ojharness.search.text_shrinker import shrink_text

        if legality.validators:
            shrink_text(data, attempt, deadline)
        return steps, False  # Without a layout, no input is known to be the smallest.
    from ojharness.contract.shrink.shrinker import shrink
    from ojharness.search.cutting import cut_down

    check = legality.check_excusing(cases)
    if len(data) > HUGE_BYTES:
        cases = cut_down(
            legality.contract, cases, check, attempt, (time.monotonic() + deadline) / 2, HUGE_BYTES
        )
    if is_cautious and _may_hide_promises(legality.contract):
        cases = shrink(legality.contract, cases, attempt, deadline=deadline, keeps_values=True).cases
        if len(steps[-1]) <= READABLE_BYTES:
            return steps, False
    simplify = problem.rules.function("simplify") if problem.rules else None
    return steps, shrink(
        legality.contract, cases, attempt, check=check, simplify=simplify, deadline=deadline
    ).minimal


def _may_hide_promises(contract: Contract) -> bool:
    """Among many values there tends to be a promise that no test shows, such as "inside" or "coprime".

    Lowering them would break it, and make a readable input no easier to read.
    """
    from ojharness.contract.analysis.sizes import sizes_of
    from ojharness.contract.inventory import Inventory

    sizes = sizes_of(contract)
    numbers = {node.name for node in Inventory(contract.body).values if node.domain.symbol.kind != "word"}
    return len(numbers - sizes.names - sizes.indexed.keys()) > _MOST_FREE_VALUES
