"""The passes that need a contract: remaking a shape, cutting, and the contract's own shrinker."""

import math
import time
from functools import partial
from itertools import count, takewhile
from random import Random

from msgspec.structs import replace

from ojharness.contract import Contract, read, write
from ojharness.contract.analysis.sizes import sizes_of
from ojharness.contract.edit.mutate.cuts import Window, as_legal_file, halvings
from ojharness.contract.edit.shrink.shrinker import shrink
from ojharness.contract.language.inventory import Inventory
from ojharness.judging.cases import simpler_cases
from ojharness.results import READABLE_BYTES
from ojharness.search.reduction.reducer import Reducer
from ojharness.search.tuning import TUNING
from ojharness.suites.inputs.generators import DrawTooSlow, Refused
from ojharness.suites.inputs.shaped import ShapedFile, full_size_of

_WINDOWS = (Window(0.0), Window(1.0), Window(is_roomy=True), Window(), Window())


def regrow(reducer: Reducer, *, exact: bool = True) -> None:
    """Make a huge file's shape again, at the first of a few sizes that fails. If `exact`, then bisect."""
    if (shaped := reducer.shaped) is None or len(reducer.data) <= TUNING.huge_bytes:
        return
    full = full_size_of(shaped.contract)
    top = min(shaped.recipe.size or full, full) if exact else full
    deadline, tried = reducer.halfway, set[int]()
    good, bad = 0, top
    sizes = list(takewhile(lambda size: size < top, (TUNING.growth_factor**power for power in count(1))))
    for size in sizes if exact else [*sizes, top]:
        if _attempt_shaped(reducer, shaped.at_size(size), deadline, tried):
            bad = size
            break
        good = size
    while exact and bad - good > 1 and time.monotonic() < deadline:
        # A program that fails only at the very bound is the usual case, so that is asked first.
        middle = bad - 1 if bad == top else (good + bad) // 2
        if _attempt_shaped(reducer, shaped.at_size(middle), deadline, tried):
            bad = middle
        else:
            good = middle


def drop_shapes(reducer: Reducer) -> None:
    """Make random the shapes that the failure can do without, so that those left are its cause."""
    from ojharness.contract.generate.shapes.subjects import Kind, subjects_of

    if (shaped := reducer.shaped) is None:
        return
    sizing = {one.name for one in subjects_of(shaped.contract) if one.kind in (Kind.SIZE, Kind.CASES)}
    names = [name for name, _ in shaped.recipe.shapes if name not in sizing]
    tried = {hash(reducer.data)}
    for dropped in (names, *([name] for name in names)):
        shaped = reducer.shaped or shaped
        shapes = tuple(one for one in shaped.recipe.shapes if one[0] not in dropped)
        if shapes != shaped.recipe.shapes:
            _attempt_shaped(
                reducer,
                replace(shaped, recipe=replace(shaped.recipe, shapes=shapes)),
                reducer.deadline,
                tried,
            )


def _attempt_shaped(reducer: Reducer, shaped: ShapedFile, deadline: float, tried: set[int]) -> bool:
    if time.monotonic() > deadline:
        return False
    try:
        data = shaped.make(reducer.context).data
    except (Refused, DrawTooSlow):
        return False
    if hash(data) in tried:
        return data == reducer.data
    tried.add(hash(data))
    return reducer.attempt(data, shaped)


def cut(reducer: Reducer) -> None:
    """Try small parts of a huge input, from the smallest up.

    The shrinker halves from above, and pays for a huge file with each try. Here most tries are tiny.
    """
    contract = reducer.legality.contract
    if contract is None or len(reducer.data) <= TUNING.huge_bytes or not reducer.cases:
        return
    accepts, rng = reducer.legality.check_excusing(reducer.cases), Random(0)
    deadline = min(reducer.halfway, time.monotonic() + (TUNING.stall_s / 2 if reducer.is_ours else math.inf))
    for window in _WINDOWS:
        parts = takewhile(
            lambda _: time.monotonic() < deadline, halvings(contract, reducer.cases, rng, window)
        )
        for part in reversed(list(parts)):
            if time.monotonic() > deadline:
                return
            data = as_legal_file(contract, part)
            if (
                data
                and part != reducer.cases
                and (accepts is None or accepts(part))
                and reducer.attempt(data)
            ):
                break
        if len(reducer.data) <= TUNING.huge_bytes or time.monotonic() > deadline:
            return


def shrink_cases(reducer: Reducer) -> None:
    """Run the contract's shrinker: drop cases, remove elements, and lower values."""
    legality, rules = reducer.legality, reducer.context.problem.rules
    if legality.contract is None or not (reducer.cases or legality.contract.min_cases == 0):
        return

    def attempt(candidate: bytes) -> bool:
        # A guessed range of decimals has many places, and its least value is not the plainest.
        is_longer_guess = legality.is_inferred and len(candidate) > len(reducer.data)
        return not is_longer_guess and reducer.attempt(candidate)

    accepts = legality.check_excusing(reducer.cases)
    if legality.is_guess and not reducer.is_ours and _may_hide_promises(legality.contract):
        shrink(legality.contract, reducer.cases, attempt, deadline=reducer.deadline, keeps_values=True)
        if len(reducer.data) <= READABLE_BYTES:
            return
    simplify = partial(simpler_cases, rules) if rules else None
    shrunk = shrink(
        legality.contract,
        reducer.cases,
        attempt,
        accepts=accepts,
        simplify=simplify,
        deadline=reducer.deadline,
    )
    reducer.is_minimal = shrunk.minimal


def _may_hide_promises(contract: Contract) -> bool:
    """Whether it has so many numbers that there may be a promise among them, such as "inside" or "coprime".

    Lowering them would break it, and make a readable input no easier to read.
    """
    sizes = sizes_of(contract)
    numbers = {node.name for node in Inventory(contract.body).values if node.domain.symbol.kind != "word"}
    return len(numbers - sizes.names - sizes.indexed.keys()) > TUNING.free_values


def shortest_length(contract: Contract, legal_input: bytes) -> int:
    """The length of the simplest input that the contract allows, or 0 if that cannot be told quickly."""
    cases = read(contract, legal_input, strict=False)
    simplest = shrink(contract, cases, lambda _: True, deadline=time.monotonic() + TUNING.alone_s)
    return len(write(contract, simplest.cases)) if simplest.minimal else 0
