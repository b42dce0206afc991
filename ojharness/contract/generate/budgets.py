"""Sums of sizes, such as `sum(len(word)) <= 1e5`. Drawn freely, such a list might not fit in memory."""

from collections import Counter
from collections.abc import Callable

from ojharness.contract.bounds.sums import Budget, range_of_limit
from ojharness.contract.generate.draw_list import DrawPart
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.expressions import (
    TAG,
    Env,
    evaluator,
    names_in,
    position_name,
    term_function,
)
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.sampling.numbers import between
from ojharness.contract.language.sampling.state import DrawState
from ojharness.contract.language.series import Series
from ojharness.contract.language.tree import Array, Case, Contract, Field, Repeat, Tagged
from ojharness.contract.mend.scale import DrawerOf
from ojharness.contract.mend.spreading import Room, with_sum

# So many times a budget may be drawn and then cut, which keeps some words far longer than others.
_SURPLUS = 4

MakeList = Callable[[DrawPart], DrawPart]  # From the drawer of a row to that of the list.


class BudgetedList:
    """A list that keeps near a budget while it is drawn. Mending then meets the budget exactly."""

    def __init__(self, budgets: list[Budget], contract: Contract, drawer: DrawerOf) -> None:
        self.node, self.drawer = budgets[0].series.node, drawer
        self.limits = {budget: _limit_function(budget, contract) for budget in budgets}
        self.sizes: dict[Field, list[Budget]] = {}
        self.lengths: list[Budget] = []
        for budget in budgets:
            if size := _size_in_row(budget):
                self.sizes.setdefault(size, []).append(budget)
            elif budget.of_lengths and not (budget.sign[0] == ">" and _is_pinned(budget, drawer)):
                self.lengths.append(budget)

    def around(self, make_list: MakeList, row: DrawPart) -> DrawPart:
        """The drawer of the list, which plans the sizes of its rows and caps the lengths of its words."""
        if not (self.sizes or self.lengths):
            return make_list(row)
        position, extent = position_name(self.node.name), self.node.extent
        foreign = self.sizes_by_other_kinds()

        def draw_row(draw: DrawState, record: Case, env: Env) -> None:
            for size in self.sizes:
                record[size.name] = draw.planned[size.name][env[position] - 1]
            row(draw, record, env)
            for name in foreign[record[TAG]] if foreign else ():
                del record[name]

        draw_rows = make_list(draw_row if self.sizes else row)

        def draw_list(draw: DrawState, record: Case, env: Env) -> None:
            count = max(evaluator(extent.count)(env) if extent.count else extent.most, 1)
            for size, budgets in self.sizes.items():
                draw.spend(count)
                draw.planned[size.name] = self.plan(size, budgets, count, draw, env)
            caps, draw.caps = draw.caps, dict(draw.caps)
            for budget in self.lengths:
                name = budget.series.name
                cap = max(_SURPLUS * self.limits[budget](env)[1] // count, _shortest(budget))
                draw.caps[name] = min(cap, caps.get(name, cap))
            try:
                return draw_rows(draw, record, env)
            finally:
                draw.caps = caps

        return draw_list

    def sizes_by_other_kinds(self) -> dict[int | str, set[str]]:
        """For each tag, the planned sizes that its rows do not have."""
        if not isinstance(self.node, Repeat) or not isinstance(tagged := self.node.body[0], Tagged):
            return {}
        names = {size.name for size in self.sizes}
        return {
            tag: names - {field.name for field in Inventory([variant]).fields}
            for tag, variant in zip(tagged.tags.spellings().values(), tagged.variants, strict=True)
        }

    def plan(self, size: Field, budgets: list[Budget], count: int, draw: DrawState, env: Env) -> list[int]:
        """The size of each row. A size cannot change once its row is drawn, so all are chosen first."""
        drawer = self.drawer(size)
        values, room = drawer.many(draw, env, count), Room(*drawer.bounds(env))
        total = sum(values)
        for budget in budgets:
            least, most = self.limits[budget](env)
            if budget.sign[0] != ">" and total > (most := most - (budget.sign == "<")):
                is_slack = budget.sign != "==" and draw.rng.random() < 0.3
                total = between(draw.rng, most // 2, most) if is_slack else most
            if budget.sign[0] != "<":
                total = max(total, least + (budget.sign == ">"))
        low, high = room.sums(count)
        values = with_sum(values, min(max(total, low), high), room, evenly=True)
        draw.rng.shuffle(values)
        return values


def _limit_function(budget: Budget, contract: Contract) -> Callable[[Env], tuple[int, int]]:
    """A function that gives the least and the most that the limit can be, given the values so far."""
    compute, names = term_function(budget.limit), names_in(budget.limit)
    fields = Inventory(contract.body).fields
    uses = Counter(field.name for field in fields)
    reach = range_of_limit(budget, {one.name: one.domain.symbol for one in fields if uses[one.name] == 1})

    def limits(env: Env) -> tuple[int, int]:
        try:
            if all(name in env for name in names):
                return (value := int(compute(env))), value
        except ArithmeticError:
            pass
        return reach.least, reach.most

    return limits


def _is_pinned(budget: Budget, drawer: DrawerOf) -> bool:
    return isinstance(element := budget.series.element, Field | Array) and drawer(element).pin is not None


def _shortest(budget: Budget) -> int:
    element = budget.series.element
    if isinstance(element, Field) or (isinstance(element, Array) and element is budget.series.node):
        return element.domain.symbol.least + 1
    return element.extent.least + 1 if element else 1


def _size_in_row(budget: Budget) -> Field | None:
    """The k of a row such as `k a[k]`, if the budget is on it or on the length that it gives."""
    node, element, name = budget.series.node, budget.series.element, budget.series.name
    if not isinstance(node, Repeat) or not node.extent.count:
        return None
    if budget.of_lengths and isinstance(element, Field):
        ends = element.domain.length
        name = (ends[0].name or "") if ends and ends[0] == ends[1] else ""
    elif budget.of_lengths and isinstance(element, Array | Repeat):
        name = element.extent.name or ""
    size = Series(node, name)
    is_planned = name and size.is_size and size.is_uniform
    if is_planned and isinstance(size.element, Field) and type(size.element.domain) is Integers:
        return size.element
    return None
