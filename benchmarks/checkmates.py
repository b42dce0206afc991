"""Distinct Xiangqi mates, against rejection sampling

To be fair, the sampler wastes no draw on a shared point or a third chariot, tests a position with the
generator's own bit masks, and builds a case only for a mate.
"""

import time
from collections.abc import Callable, Iterator
from random import Random

from benchmarks.tools import Figure
from tests.bundled.bundled import Case, load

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


def figures() -> Iterator[Figure]:
    built, sampled = rates()
    detail = f"{built:,.0f} and {sampled:,.0f} distinct mates/s"
    yield Figure("`checkmate`", built / sampled, "times as fast", detail, least=3)
