"""The passes for an input whose legality is a guess. They put fewer assumptions before fewer bytes."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import TYPE_CHECKING

from ojharness.contract import Case, Contract
from ojharness.contract.edit.mutate.cuts import as_legal_file
from ojharness.contract.edit.mutate.edits import mutated
from ojharness.contract.edit.shrink.rebuild import rebuild
from ojharness.contract.edit.shrink.removal_passes import drop_cases
from ojharness.contract.edit.shrink.state import ShrinkState
from ojharness.results import READABLE_BYTES
from ojharness.search.reduction.passes import cut, shrink_cases
from ojharness.search.reduction.reducer import Reducer
from ojharness.search.tuning import TUNING

if TYPE_CHECKING:
    from ojharness.inference.assumptions import Assumption


def shrink_within_envelope(reducer: Reducer) -> None:
    """Shrink an input so that it assumes nothing new, unless that leaves it too long to read."""
    restraint = reducer.restraint
    assert restraint
    if (assumed := restraint.envelope.assumptions_of(reducer.data)) is None:
        return
    _allow(reducer, assumed)
    if restraint.only_drops_cases:
        _drop_cases(reducer)
        return
    _shrink(reducer, _without_needless(reducer, assumed))
    if restraint.for_readability and len(reducer.data) > READABLE_BYTES:
        _shrink(reducer, [*_assumptions(reducer), *restraint.for_readability])


def cut_within_envelope(reducer: Reducer) -> None:
    """Cut a huge input, for when each try costs too much to do more."""
    assert reducer.restraint
    if not reducer.restraint.only_drops_cases:
        _allow(reducer, [*_assumptions(reducer), *reducer.restraint.for_readability])
        cut(reducer)


def _shrink(reducer: Reducer, assumed: list[Assumption]) -> None:
    """Shrink under some assumptions, and again whenever one of them can then be dropped."""
    while True:
        _allow(reducer, assumed)
        cut(reducer)
        shrink_cases(reducer)
        shrunk = reducer.data
        assumed = _without_needless(reducer, _assumptions(reducer))
        if reducer.data == shrunk:
            return


def _assumptions(reducer: Reducer) -> list[Assumption]:
    assert reducer.restraint
    return reducer.restraint.envelope.assumptions_of(reducer.data) or []


def _allow(reducer: Reducer, assumed: list[Assumption]) -> None:
    assert reducer.restraint
    if contract := reducer.restraint.envelope.contract(assumed):
        reducer.keep_to(contract)


def _without_needless(reducer: Reducer, assumed: list[Assumption]) -> list[Assumption]:
    """Bring the input back into the envelope in each respect that its failure allows. Gives what is left."""
    assert reducer.restraint
    tried: set[Assumption] = set()
    while one := next((one for one in assumed if one not in tried), None):
        tried.add(one)
        _allow(reducer, assumed)
        contract = reducer.restraint.envelope.contract([other for other in assumed if other != one])
        longest = max(len(reducer.data), READABLE_BYTES)
        for candidate in _mended(contract, reducer.cases, longest) if contract else ():
            reducer.watch_clock()
            if reducer.attempt(candidate):
                assumed = _assumptions(reducer)
                break
    return assumed


def _mended(contract: Contract, cases: list[Case], longest: int) -> Iterator[bytes]:
    """Files of a contract that are near these cases: the nearest, and then some edits of it."""
    nearest = [case for case in (rebuild(contract, one) for one in cases) if case is not None]
    rng, made = Random(0), set[bytes]()
    tries = TUNING.mending_tries if longest <= TUNING.huge_bytes else 0
    for edits in (0, *[1, 2, 4] * (tries // 3)) if nearest else ():
        data = as_legal_file(contract, mutated(contract, nearest, rng, edits))
        if data and len(data) > longest and not edits:
            return
        if data and len(data) <= longest and data not in made:
            made.add(data)
            yield data


def _drop_cases(reducer: Reducer) -> None:
    if (contract := reducer.legality.contract) and reducer.cases:
        drop_cases(ShrinkState(contract, reducer.cases, reducer.attempt, None, reducer.deadline))
