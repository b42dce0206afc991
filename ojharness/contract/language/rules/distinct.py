"""`distinct(a)`, `distinct(x, y)`"""

import math
from collections.abc import Callable
from typing import Any

from ojharness.contract.language.expressions import Env
from ojharness.contract.language.rules.rule import Breach, Columns, ListPlan, Rule
from ojharness.contract.language.sampling.numbers import pick_different
from ojharness.contract.language.sampling.state import DeadEnd, DrawState


def check_distinct(keys: list[Any]) -> Breach:
    """Each key is put in a tuple, which mixes its hash: a test's numbers may be chosen to collide."""
    if len(set(zip(keys))) < len(keys):
        first: dict[Any, int] = {}
        for index, key in enumerate(keys):
            if first.setdefault((key,), index) != index:
                return index, f"it repeats element {first[(key,)]}"
    return None


class Distinct(Rule, frozen=True):
    """The rule that no two elements have the same keys."""

    KEYWORD = "distinct"
    COMPARES_LISTS = BLAMES_BY_PREFIX = True

    @property
    def check(self) -> Callable[..., Breach]:
        return check_distinct

    def build(self, plan: ListPlan, draw: DrawState, env: Env, count: int) -> Columns:
        """Different points of the product of the fields' ranges."""
        names = self.key_names
        if plan.is_filtered or not plan.free.issuperset(names):
            return {}
        if any(plan.drawers[name].is_sparse for name in names):
            return {names[0]: plan.drawers[names[0]].different(draw, env, count)} if len(names) == 1 else {}
        side = math.ceil(count ** (1 / len(names)))
        windows = [plan.drawers[name].window(draw, env, side) for name in names]
        if math.prod(high - low + 1 for low, high in windows) < count:
            windows = [plan.drawers[name].window(draw, env, count) for name in names]
        points = math.prod(high - low + 1 for low, high in windows)
        if points < count:
            raise DeadEnd(f"there are too few different values of {' and '.join(names)}")
        codes = pick_different(draw.rng, points, count)
        columns = {}
        for name, (low, high) in zip(names, windows, strict=True):
            width = high - low + 1
            columns[name] = plan.drawers[name].values([low + code % width for code in codes], draw, env)
            codes = [code // width for code in codes]
        return columns

    def screens_rows(self, built: Columns) -> bool:
        return not all(name in built for name in self.key_names)

    def admits(self, key: tuple[Any, ...], earlier: set[tuple[Any, ...]]) -> bool:
        return key not in earlier

    @property
    def defeats_building(self) -> bool:
        return not all(self.key_names)
