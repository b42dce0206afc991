"""Parts of an input that are inputs themselves."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from ojharness.contract.edit.shrink.dimensions import Dimension, dimensions_of, removals
from ojharness.contract.io.reader import read
from ojharness.contract.io.writer import write
from ojharness.contract.language.faults import InputError
from ojharness.contract.language.tree import Case, Contract

_MOST_REMOVALS = 60  # For one case, which bounds the work where rows have lengths of their own.
_CHECKED_LENGTH = 300  # Up to this length, each way to remove is tested against the rules.
_MOST_RANDOM_CASES = 3  # How many cases a cut keeps at most, if chance places its window.
_LARGE_SIZE = 1000  # Above this, each cut is slow to try, so `halvings` takes larger steps.


def as_legal_file(contract: Contract, cases: Sequence[Case]) -> bytes | None:
    """Write the cases as a file. None if they break the contract."""
    try:
        data = write(contract, cases)
        read(contract, data, strict=False)
    except InputError:
        return None
    return data


class Window(NamedTuple):
    """Which part of an input stays."""

    at: float | None = None  # From 0 for its start to 1 for its end. With None, chance decides.
    is_roomy: bool = False  # Whether the sizes after the first may be its square, as the edges of a graph.

    def start(self, room: int, rng: Random) -> int:
        """Choose how many positions go before the window, if `room` are to go in all."""
        share = rng.choice((0, 1, rng.random())) if self.at is None else self.at
        return round(max(room, 0) * share)


def cut(contract: Contract, cases: Sequence[Case], rng: Random, size: int, window: Window) -> list[Case]:
    """A few of the cases, with no count or length above `size` where that can be helped."""
    wanted = rng.randint(1, _MOST_RANDOM_CASES) if window.at is None else size
    kept = max(min(len(cases), wanted), contract.min_cases)
    start = window.start(len(cases) - kept, rng)
    chosen = list(cases[start : start + kept])
    if contract.header:
        return chosen  # Its lists are shared, so no one case can lose a part of them.
    return [_cut_case(contract, case, rng, size, window) for case in chosen]


def halvings(contract: Contract, cases: Sequence[Case], rng: Random, window: Window) -> Iterator[list[Case]]:
    """Ever smaller cuts, each made from the last, so that all cost about as much as the first."""
    size = max([len(cases), *(dimension.length for dimension in dimensions_of(contract, cases))])
    while size > 1:
        size = size // 4 if size > _LARGE_SIZE else size * 2 // 3
        placed = window._replace(at=rng.random()) if window.at is None else window
        cases = cut(contract, cases, rng, size, placed)
        yield cases


def _cut_case(contract: Contract, case: Case, rng: Random, size: int, window: Window) -> Case:
    """Shorten the dimensions of a case to `size`, one at a time, since each removal changes the others."""
    stuck: set[int] = set()  # By their numbers, the dimensions that could not be shortened.
    begun: set[int] = set()
    for _ in range(_MOST_REMOVALS):
        for number, dimension in enumerate(dimensions_of(contract, [case])):
            allowed = size**2 if window.is_roomy and number > 0 else size
            excess = min(dimension.length - allowed, dimension.spare)
            if excess > 0 and number not in stuck:
                break
        else:
            return case
        # The end goes first, and what is still too much then goes from the start.
        before = excess if number in begun else window.start(excess, rng)
        begun.add(number)
        after = excess - before
        positions = range(dimension.length - after, dimension.length) if after > 0 else range(before)
        smaller = without_positions(contract, case, dimension, positions)
        if smaller is None:
            stuck.add(number)
        else:
            case = smaller
    return case


def without_positions(
    contract: Contract, case: Case, dimension: Dimension, positions: Sequence[int]
) -> Case | None:
    """Remove positions from a dimension, in the first way that works. None if none does.

    The result is checked against the rules only where that is cheap, and one case makes a file.
    """
    for smaller in removals(contract, case, dimension, positions):
        if dimension.length > _CHECKED_LENGTH or contract.min_cases > 1 or as_legal_file(contract, [smaller]):
            return smaller
    return None
