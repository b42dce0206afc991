"""Parts of an input that are inputs themselves."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from ojharness.contract.edit.shrink.dimensions import Dimension, dimensions_of, removals
from ojharness.contract.io.reader import read
from ojharness.contract.io.writer import write
from ojharness.contract.language.faults import InputError
from ojharness.contract.language.tree import Case, Contract

_MOST_REMOVALS = 60
_CHECKED_LENGTH = 300  # Up to this length, each way to remove is tested against the rules.


def as_legal_file(contract: Contract, cases: Sequence[Case]) -> bytes | None:
    """None if the cases break the contract."""
    try:
        read(contract, data := write(contract, cases), strict=False)
    except InputError:
        return None
    return data


class Window(NamedTuple):
    """Which part of an input stays."""

    at: float | None = None  # From 0 for its start to 1 for its end. With None, chance decides.
    is_roomy: bool = False  # Whether the sizes after the first may be its square, as the edges of a graph.

    def start(self, room: int, rng: Random) -> int:
        return round(max(room, 0) * (rng.choice((0, 1, rng.random())) if self.at is None else self.at))


def cut(contract: Contract, cases: Sequence[Case], rng: Random, size: int, window: Window) -> list[Case]:
    """A few of the cases, with no count or length above `size` where that can be helped."""
    kept = max(min(len(cases), rng.randint(1, 3) if window.at is None else size), contract.min_cases)
    start = window.start(len(cases) - kept, rng)
    chosen = list(cases[start : start + kept])
    if contract.header:
        return chosen  # Its lists are shared, so no one case can lose a part of them.
    return [_cut_case(contract, case, rng, size, window) for case in chosen]


def halvings(contract: Contract, cases: Sequence[Case], rng: Random, window: Window) -> Iterator[list[Case]]:
    """Ever smaller cuts, each made from the last, so that all cost about as much as the first."""
    size = max([len(cases), *(dimension.length for dimension in dimensions_of(contract, cases))])
    while size > 1:
        size = size // 4 if size > 1000 else size * 2 // 3
        placed = window._replace(at=rng.random()) if window.at is None else window
        yield (cases := cut(contract, cases, rng, size, placed))


def _cut_case(contract: Contract, case: Case, rng: Random, size: int, window: Window) -> Case:
    stuck, begun = set(), set()
    for _ in range(_MOST_REMOVALS):
        long = (
            (number, dimension, excess)
            for number, dimension in enumerate(dimensions_of(contract, [case]))
            for excess in [
                min(dimension.length - size ** (2 if window.is_roomy and number else 1), dimension.spare)
            ]
            if excess > 0 and number not in stuck
        )
        if not (found := next(long, None)):
            break
        number, dimension, excess = found
        # The end goes first, and what is still too much then goes from the start.
        before = excess if number in begun else window.start(excess, rng)
        begun.add(number)
        positions = range(dimension.length - excess + before, dimension.length) or range(before)
        if (smaller := without_positions(contract, case, dimension, positions)) is None:
            stuck.add(number)
        else:
            case = smaller
    return case


def without_positions(
    contract: Contract, case: Case, dimension: Dimension, positions: Sequence[int]
) -> Case | None:
    for smaller in removals(contract, case, dimension, positions):
        if dimension.length > _CHECKED_LENGTH or contract.min_cases > 1 or as_legal_file(contract, [smaller]):
            return smaller
    return None
