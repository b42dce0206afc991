"""The smallest legal input that still fails: small passes over parsed data, run to a fixed point."""

import copy
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from ojharness.contract.edit.shrink import removal_passes, value_passes
from ojharness.contract.edit.shrink.state import OutOfTime, ShrinkState
from ojharness.contract.language.tree import Accepts, Case, Contract

Simplify = Callable[[Case], Iterable[Case]]
Pass = Callable[[ShrinkState], None]

_USUAL_PASSES = (
    removal_passes.drop_cases,
    removal_passes.remove_in_blocks,
    value_passes.replace_lists,
    value_passes.lower_equal_values,
    value_passes.lower_each_value,
)
# These try many candidates and seldom succeed, so they wait until the usual ones remove nothing more.
_LAST_RESORTS = (
    removal_passes.drop_case_pairs,
    removal_passes.remove_pairs,
    removal_passes.remove_across,
    value_passes.lower_together,
    value_passes.slide_grids,
    value_passes.sort_values,
    value_passes.sort_rows,
    value_passes.exchange_labels,
    value_passes.exchange_neighbours,
    value_passes.edit_pairs,
)


class Shrunk(Struct, frozen=True):
    """The result of a shrink."""

    cases: list[Case]
    minimal: bool  # No pass can improve it; False if the deadline came first.
    tries: int  # Calls of `fails`.


def shrink(
    contract: Contract,
    cases: Sequence[Case],
    fails: Callable[[bytes], bool],
    *,
    accepts: Accepts | None = None,
    simplify: Simplify | None = None,
    deadline: float | None = None,
    keeps_values: bool = False,
) -> Shrunk:
    """Shrink `cases`, which are taken to fail.

    `fails` gets each file at most once, and only if it is legal and simpler than the best so far.
    `accepts` is a further test of legality, and `simplify` proposes a problem's own simpler cases.
    `deadline` is a reading of `time.monotonic()`. With `keeps_values`, things are only taken away.
    """
    if contract.header and not cases:
        return Shrunk([], False, 0)  # Only a case can hold the values of the header.
    state = ShrinkState(contract, cases, fails, accepts, deadline)
    state.keeps_values = keeps_values
    try:
        while _improve(state, simplify):
            pass
    except OutOfTime:
        return Shrunk(state.cases, False, state.tries)
    return Shrunk(state.cases, not keeps_values, state.tries)


def _improve(state: ShrinkState, simplify: Simplify | None) -> bool:
    """Run one round of the passes. Returns whether the best input got simpler."""
    start = state.order
    for run in _allowed(state, _USUAL_PASSES):
        run(state)
    if simplify:
        _run_simplify_hook(state, simplify)
    for run in _allowed(state, _LAST_RESORTS):
        if (state.order.size, state.order.nontrivial) < (start.size, start.nontrivial):
            break
        run(state)
    return state.order < start


def _allowed(state: ShrinkState, passes: Sequence[Pass]) -> list[Pass]:
    return [run for run in passes if not state.keeps_values or run.__module__ == removal_passes.__name__]


def _run_simplify_hook(state: ShrinkState, simplify: Simplify) -> None:
    """Attempt the problem's own edits until none succeeds. The hook gets a copy, which it may change."""
    for index in range(len(state.cases)):
        while any(state.attempt_case(index, case) for case in simplify(copy.deepcopy(state.cases[index]))):
            pass
