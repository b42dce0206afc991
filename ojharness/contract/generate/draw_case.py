"""One random case, drawn in reading order."""

from collections.abc import Sequence
from functools import lru_cache
from typing import assert_never

from msgspec.structs import replace

from ojharness.contract.analysis.sizes import sizes_of
from ojharness.contract.generate.budgets import BudgetedList
from ojharness.contract.generate.draw_list import DrawPart, ListDrawer
from ojharness.contract.generate.fitted_columns import constant_names
from ojharness.contract.generate.pins import length_name, parse_pins
from ojharness.contract.generate.plant_counts import with_counts
from ojharness.contract.generate.plant_values import with_values
from ojharness.contract.language.domains.drawer import Role, ValueDrawer
from ojharness.contract.language.expressions import TAG, Env, Expr, evaluator
from ojharness.contract.language.faults import InputFault
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.sampling.state import DeadEnd, DrawState
from ojharness.contract.language.tree import (
    Array,
    Case,
    Conditional,
    Contract,
    Field,
    Item,
    Line,
    Part,
    Repeat,
    Tagged,
    Word,
)
from ojharness.contract.mend.implied import budgets_in, narrowed_values
from ojharness.contract.mend.sites import sites_of

_LINE_TRIES = 20


@lru_cache(maxsize=64)
def case_drawers(contract: Contract, pins: tuple[tuple[str, str], ...]) -> tuple[DrawPart, DrawPart]:
    """One for the header, and one for the lines of a case."""
    builder = DrawerBuilder(contract, pins)
    return builder.body(contract.header), builder.body(contract.own_lines)


class DrawerBuilder:
    """A maker of drawers for the nodes of one contract."""

    def __init__(self, contract: Contract, pins: tuple[tuple[str, str], ...]) -> None:
        self.sizes = sizes_of(contract)
        self.pins = parse_pins(contract, pins)
        self.contract, self.sites = contract, sites_of(contract)
        self.narrowed = narrowed_values(contract, tuple(self.pins.items()))

    def drawer(self, node: Field | Array) -> ValueDrawer:
        name, sizes = node.name, self.sizes
        return node.domain.drawer(Role(name, name in sizes.names, name in sizes.indexed, self.pins.get(name)))

    def body(self, items: tuple[Item, ...]) -> DrawPart:
        return _in_turn([self.item(item) for item in items])

    def item(self, item: Item) -> DrawPart:
        match item:
            case Line():
                return self.guarded(_in_turn([*filter(None, map(self.part, item.parts))]), item)
            case Repeat():
                return self.guarded(self.elements(item, self.body(item.body)), item)
            case Tagged():
                return self.tagged(item)
            case Conditional():
                holds, body = evaluator(item.condition), self.body(item.body)
                return lambda draw, record, env: body(draw, record, env) if holds(env) else None
            case _:
                assert_never(item)

    def guarded(self, step: DrawPart, item: Line | Repeat) -> DrawPart:
        if item.conditions:
            step = with_counts(step, item, self.drawer)
        if site := self.sites.get(item):
            step = with_values(step, site, self.drawer)
        return self.until_true(step, item.conditions) if item.conditions else step

    def until_true(self, step: DrawPart, conditions: tuple[Expr, ...]) -> DrawPart:
        return _until_true(step, conditions)

    def part(self, part: Part) -> DrawPart | None:
        match part:
            case Word():
                return None
            case Field():
                return self.field(part)
            case Array():
                return self.elements(part, self.field(part))
            case _:
                assert_never(part)

    def list_drawer(self, node: Array | Repeat, row: DrawPart) -> ListDrawer:
        return ListDrawer(node, row, self.drawer, self.length_role(node))

    def length_role(self, node: Array | Repeat) -> Role:
        return Role(node.name, is_size=True, is_index=False, pin=self.pins.get(length_name(node.name)))

    def elements(self, node: Array | Repeat, row: DrawPart) -> DrawPart:
        def make_list(row: DrawPart) -> DrawPart:
            drawer = self.list_drawer(node, row)
            if self.contract.is_narrowed:
                drawer.is_fitted, drawer.constant = True, constant_names(self.contract)
            drawer.fills_crowds = self.contract.constructs_first
            return _blaming(drawer.draw, [rule.text for rule in node.rules]) if node.rules else drawer.draw

        sites = [site for site in self.sites.values() if any(node == one for _, one in site.nodes().values())]
        terms = [term for site in sites for term in site.terms]
        if not (budgets := list(budgets_in(terms, node))):
            return make_list(row)
        texts = [
            promise.text
            for promise in Inventory(self.contract.body).promises
            if isinstance(promise, Expr) and any(budgets_in([promise.term], node))
        ]
        step = BudgetedList(budgets, self.contract, self.drawer).around(make_list, row)
        return _blaming(step, texts) if texts else step

    def field(self, field: Field | Array) -> DrawPart:
        plain = self.value(field)
        if not (narrowed := self.narrowed.get(field.name)):
            return plain
        low, high = narrowed.domain.reach
        note = (
            f", which leaves {field.name} in {low}..{high}"
            if narrowed.domain.bounds != field.domain.bounds
            else ""
        )
        within = _blaming(
            self.value(replace(field, domain=narrowed.domain)), narrowed.rules, note * (low <= high)
        )
        return lambda draw, record, env: (within if draw.plants_all_counts else plain)(draw, record, env)

    def value(self, field: Field | Array) -> DrawPart:
        name, drawer = field.name, self.drawer(field)

        def draw_field(draw: DrawState, record: Case, env: Env) -> None:
            if name not in record:
                record[name] = drawer.one(draw, env)
            elif not drawer.allows(record[name], env):
                raise DeadEnd(f"a rule needs a value of {name} that its domain lacks")
            env[name] = record[name]

        return draw_field

    def tagged(self, tagged: Tagged) -> DrawPart:
        tags = tagged.tags.allowed_by(self.pins.get(TAG))
        variants = {tag: self.item(tagged.variant(tag)) for tag in tags}

        def draw_tagged(draw: DrawState, record: Case, env: Env) -> None:
            record[TAG] = draw.rng.choice(tags)
            variants[record[TAG]](draw, record, env)

        return draw_tagged


def _in_turn(steps: list[DrawPart]) -> DrawPart:
    def draw_all(draw: DrawState, record: Case, env: Env) -> None:
        for step in steps:
            step(draw, record, env)

    return steps[0] if len(steps) == 1 else draw_all


def _blaming(step: DrawPart, rules: Sequence[str], note: str = "") -> DrawPart:
    """Its dead ends name the rules."""

    def draw_or_blame(draw: DrawState, record: Case, env: Env) -> None:
        try:
            step(draw, record, env)
        except DeadEnd as dead_end:
            if any(rule in str(dead_end) for rule in rules) or " does not hold" in str(dead_end):
                raise
            raise DeadEnd(f"{dead_end} under {' and '.join(rules)}{note}") from None

    return draw_or_blame


def _until_true(step: DrawPart, conditions: tuple[Expr, ...]) -> DrawPart:
    tests = [(evaluator(condition), f"{condition.text} does not hold") for condition in conditions]

    def objection(draw: DrawState, env: Env) -> str:
        try:
            for holds, cause in tests:
                if not holds(env):
                    return cause
        except InputFault as fault:
            if not draw.plants_all_counts:  # To go on would change the files that chance gives.
                raise
            return fault.message
        return ""

    def draw_again(draw: DrawState, record: Case, env: Env) -> None:
        spent = draw.spent
        for _ in range(_LINE_TRIES):
            draw.spend(1)
            attempt = dict(record)
            step(draw, attempt, env)
            if not (cause := objection(draw, env)):
                record.update(attempt)
                return
            if draw.spent > spent + 1000:
                break
        raise DeadEnd(cause)

    return draw_again
