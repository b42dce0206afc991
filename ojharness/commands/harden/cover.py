"""The fewest tests that kill all the programs: a set cover."""

from collections.abc import Hashable, Mapping, Set
from typing import TypeVar

K = TypeVar("K", bound=Hashable)

SMALL_BYTES = 10_000
_MOST_STEPS = 20_000  # The search is exact for dozens of sets, and beyond that keeps the best so far.


def fewest_tests(kills: Mapping[K, Set[object]], sizes: Mapping[K, int]) -> list[K]:
    """The fewest small tests that kill all that small ones can, then the fewest large ones for the rest."""
    small = {test: killed for test, killed in kills.items() if sizes[test] <= SMALL_BYTES}
    done = {program for killed in small.values() for program in killed}
    large = {test: killed - done for test, killed in kills.items() if test not in small}
    return [*fewest_covering(small, sizes), *fewest_covering(large, sizes)]


def fewest_covering(sets: Mapping[K, Set[object]], costs: Mapping[K, int]) -> list[K]:
    """The keys of the sets, the cheapest first. Of equally few, those that cost least in all."""
    keys = sorted(sets, key=costs.__getitem__)
    useful = [key for at, key in enumerate(keys) if not any(sets[key] <= sets[one] for one in keys[:at])]
    members = dict.fromkeys(member for key in useful for member in sets[key])
    holders = {member: [key for key in useful if member in sets[key]] for member in members}
    best, steps = useful, 0

    def price(chosen: list[K]) -> tuple[int, int]:
        return len(chosen), sum(costs[key] for key in chosen)

    def extend(chosen: list[K], left: frozenset[object]) -> None:
        """Some set must hold the member that the fewest hold. The one that gains most is tried first."""
        nonlocal best, steps
        steps += 1
        if not left:
            best = min(best, chosen, key=price)
        elif len(chosen) < len(best) and steps < _MOST_STEPS:
            rarest = min((holders[member] for member in left), key=lambda own: (len(own), keys.index(own[0])))
            for key in sorted(rarest, key=lambda one: -len(left & sets[one])):
                extend([*chosen, key], left - sets[key])

    extend([], frozenset(members))
    return sorted((key for key in best if sets[key]), key=costs.__getitem__)
