"""Counts such as `count(grid, "S") == 1`, met by changing cells of what was drawn."""

from collections import Counter
from collections.abc import Callable
from random import Random
from typing import Any

from ojharness.contract.generate.draw_list import DrawPart
from ojharness.contract.generate.read_back import as_contract, read_back
from ojharness.contract.language.domains.drawer import ValueDrawer
from ojharness.contract.language.expressions import Env, count_cells, evaluator
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.sampling.numbers import pick
from ojharness.contract.language.sampling.state import DeadEnd, DrawState
from ojharness.contract.language.tallies import Quotas, Tally, comparisons_in, tallies_of
from ojharness.contract.language.tree import Array, Case, Field, Line, Repeat


def count_repair(item: Line | Repeat, drawer: Callable[[Field | Array], ValueDrawer]) -> DrawPart | None:
    """A step that changes a drawn item as its counts call for. None if it has no such condition."""
    inventory = Inventory([item])
    fields = {field.name: drawer(field) for field in inventory.fields if isinstance(item, Line)}
    # A count that is read after its grid follows the grid.
    follows = [
        (one, name)
        for one in comparisons_in(item.conditions)
        if one.of_grid and one.sign == "==" and (name := one.limit.name or "") in fields
        if all(tally.name != one.name for tally in tallies_of(item))
    ]
    plans = [(tally, drawer(tally.cell)) for tally in tallies_of(item)]
    if not plans and not follows:
        return None
    alone = as_contract((item,))

    def plant(draw: DrawState, record: Case, env: Env) -> None:
        changes = {name: count_cells(env[one.name], evaluator(one.wanted)(env)) for one, name in follows}
        if not all(fields[name].allows(value, env) for name, value in changes.items()):
            raise DeadEnd(f"the count in the grid is no value for {' and '.join(changes)}")
        for tally, cells in plans:
            changes[tally.name] = _planted(tally, cells, draw, env)
        if any(record[name] != value for name, value in changes.items()):
            record.update(changes)
            read_back(alone, record, env)

    return plant


def _planted(tally: Tally, drawer: ValueDrawer, draw: DrawState, env: Env) -> Any:
    """The word, array or grid with as many of each counted value as its conditions allow."""
    value, rng = env[tally.name], draw.rng
    cells = tally.cells(value)
    quotas, present = tally.quotas(env, len(cells)), Counter(cells)
    if all(low <= present[wanted] <= high for wanted, (low, high) in quotas.items()):
        return value
    targets = _targets(rng, quotas, present, len(cells))
    if not targets or not all(
        _may_plant(tally, drawer, wanted, env) for wanted in targets if targets[wanted] > present[wanted]
    ):
        rules = dict.fromkeys(one.wanted.text for one in tally.comparisons)
        raise DeadEnd(f"{' and '.join(rules)} cannot be met")
    free = [at for at, cell in enumerate(cells) if cell not in quotas]
    # Fillers are copies of the other cells where there are any, which keeps the density of the grid.
    fillers = [cells[at] for at in free if cells[at] != " "] or _fillers(tally, drawer, quotas, draw, env)
    for wanted, target in targets.items():
        if (surplus := present[wanted] - target) > 0:
            freed = rng.sample([at for at, cell in enumerate(cells) if cell == wanted], surplus)
            for at, filler in zip(freed, rng.choices(fillers or [wanted], k=surplus), strict=True):
                cells[at] = filler
            free += freed
    lacking = [wanted for wanted, target in targets.items() for _ in range(target - present[wanted])]
    for at, wanted in zip(rng.sample(free, len(lacking)), lacking, strict=True):
        cells[at] = wanted
    return tally.with_cells(value, cells)


def _targets(rng: Random, quotas: Quotas, present: Counter[Any], cells: int) -> dict[Any, int]:
    """How many cells each counted value is to have; nothing if they cannot all fit."""
    spare = cells - sum(low for low, _ in quotas.values())
    if spare < 0 or any(low > high for low, high in quotas.values()):
        return {}
    targets = {}
    for wanted, (low, high) in quotas.items():
        target = pick(rng, low, high) if present[wanted] > high else max(present[wanted], low)
        targets[wanted] = min(target, low + spare)
        spare -= targets[wanted] - low
    return targets


def _may_plant(tally: Tally, drawer: ValueDrawer, wanted: Any, env: Env) -> bool:
    """Whether the pins allow it. The domain has its say when the result is read back."""
    if tally.cell.domain.length:
        is_letter = len(wanted) == 1 and wanted in (tally.cell.domain.symbol.letters or wanted)
        return is_letter and not (drawer.pin and drawer.pin.words)
    return not drawer.pin or drawer.allows(wanted, env)


def _fillers(tally: Tally, drawer: ValueDrawer, quotas: Quotas, draw: DrawState, env: Env) -> list[Any]:
    """The first values of the domain that are not counted, or else the counted one that has the most room."""
    domain = tally.cell.domain
    if not domain.length:
        low, high = drawer.bounds(env)
        values = drawer.values(list(range(low, min(high, low + len(quotas)) + 1)), draw, env)
    elif drawer.pin and drawer.pin.words:
        return []
    else:
        values = [domain.from_steps(steps) for steps in range(min(domain.widest_steps[1], len(quotas)) + 1)]
    return [value for value in values if value not in quotas] or [
        max(quotas, key=lambda value: quotas[value][1])
    ]
