"""One random case, drawn in reading order."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, assert_never

from ojharness.contract.analysis.sizes import sizes_of
from ojharness.contract.bounds.drawing import tightened_for_drawing
from ojharness.contract.bounds.sums import budgets_in
from ojharness.contract.generate.budgets import BudgetedList
from ojharness.contract.generate.draw_list import DrawPart, ListDrawer
from ojharness.contract.generate.fitted_columns import constant_names
from ojharness.contract.generate.pins import length_name, parse_pins
from ojharness.contract.generate.repair_counts import count_repair
from ojharness.contract.generate.repair_values import value_repair
from ojharness.contract.language.domains.drawer import Role, ValueDrawer
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.domains.multiples import Multiples
from ojharness.contract.language.expressions import TAG, Env, Expr, evaluator, holds, names_in, term_function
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
from ojharness.contract.mend.sites import Site, sites_of

_LINE_TRIES = 20
_LINE_WORK = 1000  # After so many values in vain, the whole case is drawn again.


class CaseDrawers(NamedTuple):
    """The functions that draw the parts of a file, and the tightened contract that they follow."""

    contract: Contract
    header: DrawPart
    case: DrawPart
    least_shares: list[int]  # Of each total, the least that a case takes.


@lru_cache(maxsize=64)
def case_drawers(contract: Contract, pins: tuple[tuple[str, str], ...]) -> CaseDrawers:
    return DrawerBuilder(contract, pins).build()


class DrawerBuilder:
    """Makes a drawing function for each node of a contract, within the bounds that its rules imply."""

    def __init__(self, written: Contract, pins: tuple[tuple[str, str], ...]) -> None:
        # A bound that comes from a rule makes no name a size, and a pin speaks of the declared domain.
        self.sizes = sizes_of(written)
        self.pins = parse_pins(written, pins)
        self.contract, self.reasons = tightened_for_drawing(written, tuple(self.pins.items()))
        self.sites = sites_of(self.contract)

    def build(self) -> CaseDrawers:
        contract = self.contract
        shares = [self.least_share(total.term) for total in contract.frame.totals]
        return CaseDrawers(contract, self.body(contract.header), self.body(contract.own_lines), shares)

    def least_share(self, term: Expr) -> int:
        domains = [field.domain for field in Inventory(self.contract.body).fields if field.name == term.name]
        if len(domains) != 1:
            return term.least
        least = max(domains[0].symbol.least, term.least)
        return domains[0].rounded_up(least) if isinstance(domains[0], Multiples) else least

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
                is_there, body = evaluator(item.condition), self.body(item.body)
                return lambda draw, record, env: body(draw, record, env) if is_there(env) else None
            case _:
                assert_never(item)

    def guarded(self, step: DrawPart, item: Line | Repeat) -> DrawPart:
        """`step`, followed by what it takes to meet the conditions of its item."""
        if site := self.sites.get(item):
            repairs = [count_repair(item, self.drawer), value_repair(site, self.drawer)]
            if any(repairs):
                step = _repaired(step, site, [repair for repair in repairs if repair])
        return self.until_true(step, item) if item.conditions else step

    def until_true(self, step: DrawPart, item: Line | Repeat) -> DrawPart:
        return _until_true(step, item)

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
        return ListDrawer(node, row, self.drawer, self.length_role(node), constant_names(self.contract))

    def length_role(self, node: Array | Repeat) -> Role:
        return Role(node.name, is_size=True, is_index=False, pin=self.pins.get(length_name(node.name)))

    def elements(self, node: Array | Repeat, row: DrawPart) -> DrawPart:
        def make_list(row: DrawPart) -> DrawPart:
            drawer = self.list_drawer(node, row)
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
        step = self.value(field)
        if not (rules := self.reasons.get(field.name)):
            return step
        note = ""
        if isinstance(domain := field.domain, Integers) and not (domain.low.names or domain.high.names):
            note = f", which leaves {field.name} in {domain.low.least}..{domain.high.most}"
        return _blaming(step, rules, note)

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
    """`step`, with these rules named in the message of any dead end."""

    def draw_or_blame(draw: DrawState, record: Case, env: Env) -> None:
        try:
            step(draw, record, env)
        except DeadEnd as dead_end:
            if any(rule in str(dead_end) for rule in rules) or " does not hold" in str(dead_end):
                raise
            raise DeadEnd(f"{dead_end} under {' and '.join(rules)}{note}") from None

    return draw_or_blame


def _repaired(step: DrawPart, site: Site, repairs: list[DrawPart]) -> DrawPart:
    """`step`, followed by the repairs if it leaves one of the site's conditions false."""
    tests = [term_function(term) for term in site.terms]
    used = {name for term in site.terms for name in names_in(term)}
    earlier = [name for name, (at, _) in site.nodes().items() if at < len(site.items) - 1 and name in used]

    def draw_and_repair(draw: DrawState, record: Case, env: Env) -> None:
        for name in earlier:  # An attempt that was given up may have changed them.
            env[name] = record[name]
        if site.totals:
            env.update(draw.shares)
        step(draw, record, env)
        for test in tests if draw.may_repair else ():
            if not holds(test, env):
                for repair in repairs:
                    repair(draw, record, env)
                return

    return draw_and_repair


def _until_true(step: DrawPart, item: Line | Repeat) -> DrawPart:
    """`step`, repeated where it leaves a condition false that no bound or mending could meet."""
    tests = [(evaluator(condition), f"{condition.text} does not hold") for condition in item.conditions]
    is_line = isinstance(item, Line)

    def draw_again(draw: DrawState, record: Case, env: Env) -> None:
        spent = draw.spent
        for _ in range(_LINE_TRIES):
            draw.spend(1)
            attempt = dict(record)
            try:
                step(draw, attempt, env)
                for test, failure in tests:
                    if not test(env):
                        cause = failure
                        break
                else:
                    record.update(attempt)
                    return
            except InputFault as fault:
                cause = fault.message
            except DeadEnd as dead_end:
                if not is_line:  # A list has tried its rows again already.
                    raise
                cause = str(dead_end)
            if draw.spent > spent + _LINE_WORK:
                break
        raise DeadEnd(cause)

    return draw_again
