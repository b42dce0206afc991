"""Trying out values for a few fields of a row, without drawing the rest of it."""

from collections.abc import Sequence

from ojharness.contract.language.expressions import Env, Expr, evaluator
from ojharness.contract.language.faults import InputFault
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.rules.each import Each
from ojharness.contract.language.rules.rule import ListPlan
from ojharness.contract.language.sampling.state import DeadEnd
from ojharness.contract.language.tree import Array, Repeat


class LegalRows:
    """Which values a few fields may have together in a row."""

    def __init__(self, node: Array | Repeat, plan: ListPlan, names: Sequence[str]) -> None:
        self.plan, self.names = plan, names
        inside = Inventory(node.body if isinstance(node, Repeat) else ())
        values = [node] if isinstance(node, Array) else inside.values
        others = {value.name for value in values} - {*names}
        tests = [one for one in inside.promises if isinstance(one, Expr)]
        tests += [rule.keys[0] for rule in node.rules if isinstance(rule, Each)]
        tests = [test for test in tests if others.isdisjoint(test.names)]
        bounds = [bound for value in values if value.name in names for bound in value.domain.bounds]
        # Whether their bounds can be computed without the other fields, and whether the position matters.
        self.is_decidable = all(others.isdisjoint(bound.names) for bound in bounds)
        self.is_placed = any(plan.position in one.names for one in (*tests, *bounds))
        self._tests = list(map(evaluator, tests))
        self._drawers = [plan.drawers[name] for name in names]

    def fits(self, env: Env, position: int, row: Sequence[int]) -> bool:
        """Whether the fields may have these values in the row at this position, counted from 1."""
        env[self.plan.position] = position
        try:
            for drawer, value in zip(self._drawers, row, strict=True):
                env[drawer.name] = value
                if not drawer.allows(value, env):
                    return False
            return all(holds(env) for holds in self._tests)
        except (DeadEnd, InputFault):
            return False

    def span(self, env: Env, position: int, *earlier: int) -> range:
        """What the bounds leave for the next field."""
        env[self.plan.position] = position
        env.update(zip(self.names, earlier, strict=False))
        try:
            low, high = self._drawers[len(earlier)].bounds(env)
        except (DeadEnd, InputFault):
            return range(0)
        return range(low, high + 1)
