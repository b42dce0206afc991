"""The drawers of a case, as the usual ones but with shapes."""

from collections.abc import Callable

from ojharness.contract.generate.draw_case import DrawerBuilder
from ojharness.contract.generate.draw_list import DrawPart
from ojharness.contract.generate.fitted_columns import constant_names
from ojharness.contract.generate.shapes.lists import ListShaper
from ojharness.contract.generate.shapes.shaping import Shaping
from ojharness.contract.generate.shapes.values import ValueShaper
from ojharness.contract.language.expressions import TAG, Env, Expr, conjuncts_of, evaluator
from ojharness.contract.language.faults import InputFault
from ojharness.contract.language.sampling.state import DeadEnd, DrawState
from ojharness.contract.language.tree import Array, Case, Contract, Field, Line, Repeat, Tagged

_TRIES, _LONG = 60, 100


class ShapeBuilder(DrawerBuilder):
    """A maker of drawers for one file."""

    def __init__(self, contract: Contract, pins: tuple[tuple[str, str], ...], shaping: Shaping) -> None:
        super().__init__(contract, pins)
        self.shaping = shaping

    def shaper(self, node: Field | Array) -> ValueShaper:
        return ValueShaper(node, self.drawer(node), self.shaping)

    def value(self, field: Field | Array) -> DrawPart:
        name, shaper, unshaped, shaping = field.name, self.shaper(field), super().value(field), self.shaping

        def draw_field(draw: DrawState, record: Case, env: Env) -> None:
            if name in record or shaping.is_suspended:
                unshaped(draw, record, env)
            else:
                record[name] = env[name] = shaper.one(draw, env)

        return draw_field

    def list_drawer(self, node: Array | Repeat, row: DrawPart) -> ListShaper:
        first = node.body[0] if isinstance(node, Repeat) else None
        tags = first.tags.allowed_by(self.pins.get(TAG)) if isinstance(first, Tagged) else ()
        constant = constant_names(self.contract)
        return ListShaper(node, row, self.length_role(node), self.shaper, self.shaping, tags, constant)

    def guarded(self, step: DrawPart, item: Line | Repeat) -> DrawPart:
        """Under a limit such as `n*m <= 1e5` all numbers give way alike. Mending would flatten the last."""
        mended, shaping = super().guarded(step, item), self.shaping
        if not _only_limits_single_values(item):
            return mended
        even = self._near_shapes(step, item.conditions, mended)
        return lambda draw, record, env: (even if len(shaping.lists) == 1 else mended)(draw, record, env)

    def until_true(self, step: DrawPart, item: Line | Repeat) -> DrawPart:
        return self._near_shapes(step, item.conditions, super().until_true(step, item))

    def _near_shapes(self, step: DrawPart, conditions: tuple[Expr, ...], unshaped: DrawPart) -> DrawPart:
        """Numbers that break a condition come as near to their shapes as it allows."""
        shaping = self.shaping
        names = {name for condition in conditions for name in condition.names}
        tests = [evaluator(condition) for condition in conditions]

        def draw_nearest(draw: DrawState, record: Case, env: Env) -> None:
            spent = draw.spent

            def attempt(given: Case) -> tuple[Case, bool]:
                draw.spent, drawn = spent, record | given
                try:
                    step(draw, drawn, env)
                    return drawn, all(holds(env) for holds in tests)
                except (DeadEnd, InputFault):
                    return drawn, False

            if shaping.is_suspended:
                return unshaped(draw, record, env)
            wanted, holds = attempt({})
            if holds:
                return record.update(wanted)
            if any(isinstance(value := env.get(name), list | str) and len(value) > _LONG for name in names):
                with shaping.suspended():  # Each try may rework a long list, so there is only one more.
                    drawn, holds = attempt({})
                if not holds:
                    raise DeadEnd(f"{' and '.join(condition.text for condition in conditions)} does not hold")
                return record.update(drawn)
            are_numbers = all(type(value) is int for name, value in wanted.items() if name not in record)
            numbers = {name: wanted[name] for name in wanted if name not in record} if are_numbers else {}
            if len(shaping.lists) == 1 and (near := _nearest(numbers, lambda given: attempt(given)[1], draw)):
                return record.update(attempt(near)[0])
            draw.spent = spent
            with shaping.suspended():
                return unshaped(draw, record, env)

        return draw_nearest


def _only_limits_single_values(item: Line | Repeat) -> bool:
    signs = {term[0] for condition in item.conditions for term in conjuncts_of(condition.term)}
    is_single = isinstance(item, Line) and not any(isinstance(part, Array) for part in item.parts)
    return is_single and bool(signs) and signs <= {"<", "<=", ">", ">="}


def _nearest(wanted: dict[str, int], holds: Callable[[Case], bool], draw: DrawState) -> Case | None:
    """Any values that hold, which then move toward the wanted ones: all together, and each by itself."""
    rng = draw.rng

    def lowered(effort: int) -> Case:
        """At first a little, for a parity. Then by ever larger factors."""
        factor = rng.randint(1, 2 ** (effort // 3)) if effort > 10 else 1
        return {
            name: value // rng.choice((1, factor, factor)) + rng.randint(-2, 2)
            for name, value in wanted.items()
        }

    best = next(filter(holds, map(lowered, range(_TRIES if wanted else 0))), None)
    if not best:
        return None
    for names in [list(wanted), *([name] for name in wanted)]:
        best = _moved_toward(best, wanted, names, holds)
    return best


def _moved_toward(best: Case, wanted: Case, names: list[str], holds: Callable[[Case], bool]) -> Case:
    """Bisects between values that hold and the wanted ones, changing only these names."""
    far = wanted
    while True:
        middle = best | {name: _halfway(best[name], far[name]) for name in names}
        if middle == best:
            return best
        # The neighbour gets past a condition on parity.
        beside = middle | {name: middle[name] - 1 for name in names if middle[name] - 1 > best[name]}
        if reached := next(filter(holds, (middle, beside)), None):
            best = reached
        elif all(middle[name] == far[name] for name in names):
            return best
        else:
            far = middle


def _halfway(near: int, far: int) -> int:
    """The middle, rounded toward `far`."""
    return (near + far + 1) // 2 if far > near else (near + far) // 2
