"""Counts such as `count(grid, "S") == 1`, restored after an edit, or the row of S could never go."""

from collections import Counter
from typing import Any

from ojharness.contract.language.expressions import Env
from ojharness.contract.language.tallies import Tally


def with_counts_mended(tally: Tally, value: Any, env: Env) -> Any:
    """A list or word with as many cells of each counted value as the tally demands.

    Surplus cells get the simplest value that is not counted. Missing ones take the first plain cells.
    """
    cells, domain = tally.cells(value), tally.cell.domain
    quotas, present = tally.quotas(env, len(cells)), Counter(cells)
    if all(low <= present[wanted] <= high for wanted, (low, high) in quotas.items()):
        return value
    first, last = domain.simplest_steps, domain.widest_steps[1]
    simplest = map(domain.from_steps, range(first, min(last, first + len(quotas)) + 1))
    roomiest = max(quotas, key=lambda wanted: quotas[wanted][1])
    plain = next((cell for cell in simplest if cell not in quotas), roomiest)
    for wanted, (_, high) in quotas.items():
        holding = [at for at, cell in enumerate(cells) if cell == wanted]
        for at in holding[max(high, 0) :]:
            cells[at] = plain
    free = [at for at, cell in enumerate(cells) if cell == plain or cell not in quotas]
    free.sort(key=lambda at: cells[at] != plain)
    lacking = []
    for wanted, (low, _) in quotas.items():
        lacking += [wanted] * (min(low, len(cells)) - present[wanted])
    for at, wanted in zip(free, lacking, strict=False):
        cells[at] = wanted
    return tally.with_cells(value, cells)
