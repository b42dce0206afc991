"""The quick way down from a huge failing input: try its small parts first."""

import time
from collections.abc import Callable
from itertools import takewhile
from random import Random

from ojharness.contract import Accepts, Case, Contract
from ojharness.contract.edit.mutate.cuts import Window, as_legal_file, halvings

HUGE_BYTES = 2000  # Below this, the shrinker's own removals are as quick.
_WINDOWS = (Window(0.0), Window(1.0), Window(is_roomy=True), Window(), Window())


def cut_down(
    contract: Contract,
    cases: list[Case],
    accepts: Accepts | None,
    fails: Callable[[bytes], bool],
    deadline: float,
) -> list[Case]:
    """The smallest part that was found to fail, or the whole.

    The shrinker halves from above, and pays for a huge file with each try. Here most tries are tiny.
    """
    rng = Random(0)
    for window in _WINDOWS:
        parts = takewhile(lambda _: time.monotonic() < deadline, halvings(contract, cases, rng, window))
        for part in reversed(list(parts)):
            if time.monotonic() > deadline:
                return cases
            data = as_legal_file(contract, part)
            if data and part != cases and (accepts is None or accepts(part)) and fails(data):
                if len(data) <= HUGE_BYTES:
                    return part
                cases = part
                break
    return cases
