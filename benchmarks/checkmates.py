"""Distinct Xiangqi mates a second: the `checkmate` generator against rejection sampling.

Run it as `python -m benchmarks.checkmates`. To be fair, the sampler wastes no draw on a shared point or a
third chariot, tests a position with the generator's own bit masks, and builds a case only for a mate.
"""

import sys
import time
from collections.abc import Callable
from random import Random

from tests.problems.bundled import Case, load

TARGET = 3.0
ROUNDS = 10
SECONDS_PER_ROUND = 0.1


def sample_a_mate(rng: Random) -> Case:
    """Draw positions of two to seven red pieces until one is a legal mate."""
    tools = load("uva1589").generators
    random = rng.random
    while True:
        general = tools.BLACK_PALACE[int(random() * 9)]
        layout = tools.Layout(rng, general)
        layout.add(tools.post(general, "G", tools.RED_PALACE[int(random() * 9)]))
        layout.scatter(2 + int(random() * 6), tools.POINTS)
        if layout.is_mate() and layout.is_legal():
            case: Case = layout.case()
            return case


def rates() -> tuple[float, float]:
    """Distinct mates per second of CPU time, built and sampled. They take turns, so that load hits both."""
    makers: list[Callable[[Random], Case]] = [load("uva1589").generators.checkmate, sample_a_mate]
    rng = Random(1)
    made: list[set[object]] = [set(), set()]
    spent = [0.0, 0.0]
    for round_number in range(1 + ROUNDS):
        for index, make in enumerate(makers):
            cases: list[Case] = []
            start = time.process_time()
            while (elapsed := time.process_time() - start) < SECONDS_PER_ROUND:
                cases += [make(rng) for _ in range(20)]
            if round_number > 0:  # The first round fills the caches.
                spent[index] += elapsed
                made[index].update(map(_identity, cases))
    return len(made[0]) / spent[0], len(made[1]) / spent[1]


def _identity(case: Case) -> object:
    """The order of the pieces does not make a new mate."""
    return case["black_row"], case["black_col"], frozenset(tuple(piece.values()) for piece in case["pieces"])


def measure() -> float:
    """How many times as fast the generator is."""
    built, sampled = rates()
    return built / sampled


def main() -> int:
    built, sampled = rates()
    print(f"checkmate           {built:8,.0f} distinct mates/s")
    print(f"rejection sampling  {sampled:8,.0f} distinct mates/s")
    print(f"ratio               {built / sampled:8.1f} (target: at least {TARGET:.0f})")
    return 0 if built / sampled >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
