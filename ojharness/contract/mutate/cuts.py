"""Parts of an input that are inputs themselves."""

from collections.abc import Iterator, Sequence
from random import Random

from ojharness.contract.codec.reader import read
from ojharness.contract.codec.writer import write
from ojharness.contract.faults import InputError
from ojharness.contract.shrink.dimensions import Dimension, dimensions_of, removals
from ojharness.contract.tree import Case, Contract

_MOST_REMOVALS = 60
_CHECKED_LENGTH = 300  # Up to this length, each way to remove is tested against the rules.


def as_legal_file(contract: Contract, cases: Sequence[Case]) -> bytes | None:
    """None if the cases break the contract."""
    try:
        read(contract, data := write(contract, cases), strict=False)
    except InputError:
        return None
    return data


def cut(
    contract: Contract, cases: Sequence[Case], rng: Random, size: int, at: float | None = None
) -> list[Case]:
    """A few of the cases, with no count or length above `size` where that can be helped.

    `at` is where the part that stays lies, from 0 for the start to 1 for the end. Otherwise chance decides.
    """
    kept = max(min(len(cases), size if at is not None else rng.randint(1, 3)), contract.min_cases)
    start = _start(len(cases) - kept, rng, at)
    chosen = list(cases[start : start + kept])
    if contract.header:
        return chosen  # Its lists are shared, so no one case can lose a part of them.
    return [_cut_case(contract, case, rng, size, at) for case in chosen]


def halvings(
    contract: Contract, cases: Sequence[Case], rng: Random, at: float | None
) -> Iterator[list[Case]]:
    """Ever smaller cuts, each made from the last, so that all cost about as much as the first."""
    size = max([len(cases), *(dimension.length for dimension in dimensions_of(contract, cases))])
    while size > 1:
        size = size // 4 if size > 1000 else size * 2 // 3
        yield (cases := cut(contract, cases, rng, size, rng.random() if at is None else at))


def _start(room: int, rng: Random, at: float | None) -> int:
    return round(max(room, 0) * (rng.choice((0, 1, rng.random())) if at is None else at))


def _cut_case(contract: Contract, case: Case, rng: Random, size: int, at: float | None) -> Case:
    stuck = set()
    for _ in range(_MOST_REMOVALS):
        long = (
            (number, dimension)
            for number, dimension in enumerate(dimensions_of(contract, [case]))
            if dimension.length > size and dimension.spare > 0 and number not in stuck
        )
        if not (found := next(long, None)):
            break
        number, dimension = found
        excess = min(dimension.length - size, dimension.spare)
        before = _start(excess, rng, at)
        # The end goes first. The start follows in a later turn, if this one leaves it.
        positions = range(dimension.length - excess + before, dimension.length) or range(before)
        if at is not None and 0 < before < excess:
            at = 1.0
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
