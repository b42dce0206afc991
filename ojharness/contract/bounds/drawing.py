"""The bounds within which a generator draws, and what they tell other tools of single integers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from ojharness.contract.bounds.arithmetic import number, tightest
from ojharness.contract.bounds.facts import Fact, stated_facts
from ojharness.contract.bounds.rewrite import is_in_list
from ojharness.contract.bounds.room import facts_of_room
from ojharness.contract.bounds.sums import facts_of_budgets
from ojharness.contract.bounds.tighten import Bound, Contradiction, Tighten, can_be_mended, widest
from ojharness.contract.language.domains.choices import Choices
from ojharness.contract.language.domains.domain import Domain, Ranged
from ojharness.contract.language.domains.drawer import Pin
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.domains.multiples import Multiples
from ojharness.contract.language.expressions import TAG, Expr, Term, holds, names_in, subterms, term_function
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.scopes import scope_after
from ojharness.contract.language.symbols import Scope
from ojharness.contract.language.tallies import relations_in
from ojharness.contract.language.tree import Array, Contract, Field, Item, Line, Tagged, Total

_SCANNED = 150_000  # So many values below an upper bound are tried against conditions that give no bound.


class Tightened(NamedTuple):
    """A contract whose domains hold what its rules imply. It is for drawing, and never for reading."""

    contract: Contract
    reasons: Mapping[str, Sequence[str]]  # For each name that was narrowed, the rules that did it.


class Narrowed(NamedTuple):
    """The values of a name that can be part of a legal case, and the rules that forbid the others."""

    domain: Integers
    rules: tuple[str, ...]


@lru_cache(maxsize=64)
def tightened_for_drawing(contract: Contract, pins: tuple[tuple[str, Pin], ...] = ()) -> Tightened:
    tighten = _TightenForDrawing(contract.frame.totals, dict(pins))
    body = tighten.tightened(contract.body)
    header, largest = body[: len(contract.header)], Inventory(body).largest_size
    return Tightened(replace(contract, body=body, header=header, largest_size=largest), tighten.reasons)


@lru_cache(maxsize=64)
def narrowed_values(contract: Contract) -> Mapping[str, Narrowed]:
    """The integers outside any list or `if` to which the rules give a fixed limit or a remainder."""
    tight, reasons = tightened_for_drawing(contract)
    uses = Counter(node.name for node in Inventory(contract.body).values)
    narrowed = {}
    for field, tight_field in zip(_outer_fields(contract), _outer_fields(tight), strict=True):
        old, new = field.domain, tight_field.domain
        if field.name not in reasons or uses[field.name] > 1 or type(old) is not Integers:
            continue
        assert isinstance(new, Integers)
        low, high = old.low, old.high
        if new.low.least > low.least:
            low = tightest("low", [low, number(new.low.least)])
        if new.high.most < high.most:
            high = tightest("high", [high, number(new.high.most)])
        if (domain := replace(new, low=low, high=high)) != old:
            narrowed[field.name] = Narrowed(domain, tuple(reasons[field.name]))
    return narrowed


def _outer_fields(contract: Contract) -> list[Field]:
    parts = [part for item in contract.body if isinstance(item, Line) for part in item.parts]
    return [part for part in parts if isinstance(part, Field)]


class _TightenForDrawing(Tighten):
    """It also heeds facts that are not written, remainders and pins.

    A contradiction leaves its name as declared. It may lie under an `if` or in a list that can be empty, and
    if not, the generator names the rule when it gives up.
    """

    PASSES = 4  # For chains such as `a < b < c < d`.

    def __init__(self, totals: Sequence[Total], pins: Mapping[str, Pin]) -> None:
        super().__init__(totals)
        self._pins = pins

    def facts(self, node: Field | Array, scope: Scope, rest: Sequence[Item]) -> list[Fact]:
        facts = super().facts(node, scope, rest)
        if isinstance(node, Array):
            return facts
        known = scope | {node.name: node.domain.symbol} | scope_after(rest)
        return [*facts, *facts_of_budgets(rest, facts, known), *facts_of_room(rest, self._pins)]

    def usable(self, bound: Bound, node: Field | Array, scope: Scope, rest: Sequence[Item]) -> Expr | None:
        # Under `c == a*b`, most c and a would leave no b at all, whereas mending computes c.
        if _is_factor_in_equation(node.name, bound.fact) and can_be_mended(node, bound.fact, rest[0]):
            return widest(bound)
        # Under `k <= n`, the pin `k=max` asks for the largest k of all, and it is n that must follow.
        pin = self._pins.get(node.name)
        is_stated = isinstance(node, Array) or bound.fact in stated_facts(rest)
        if pin and is_stated and (pin.end or not is_in_list(scope)):
            declared = {name for end in node.domain.bounds for name in end.names}
            if not {*bound.expression.names} <= declared | self._pins.keys():
                return widest(bound)
            return bound.expression
        return super().usable(bound, node, scope, rest)

    def tags(self, tagged: Tagged, scope: Scope) -> Choices:
        try:
            return tagged.tags if self._names_its_values(TAG) else super().tags(tagged, scope)
        except Contradiction:
            return tagged.tags

    def domain(self, node: Field | Array, scope: Scope, rest: Sequence[Item]) -> Domain:
        try:
            return node.domain if self._names_its_values(node.name) else super().domain(node, scope, rest)
        except Contradiction:
            return node.domain

    def ranged(
        self, node: Field | Array, subject: Term, facts: list[Fact], scope: Scope, rest: Sequence[Item]
    ) -> Ranged:
        domain = super().ranged(node, subject, facts, scope, rest)
        own = [fact for fact in facts if _is_only_about(subject, fact.term)]
        if type(domain) is Integers and not is_in_list(scope):
            domain = self._with_remainder(node.name, domain, own)
        if own and not domain.high.names:
            high = _highest_that_holds(subject, tuple(own), domain.high)
            for fact in own if high != domain.high else ():
                self.note(node.name, fact.rule)
            domain = replace(domain, high=high)
        return domain

    def _names_its_values(self, name: str) -> bool:
        """Whether a pin lists the values to draw. They stay, so that a rule which forbids them is named."""
        pin = self._pins.get(name)
        return bool(pin and pin.words and not pin.end)

    def _with_remainder(self, name: str, domain: Integers, facts: list[Fact]) -> Integers:
        """Only every k-th value, if a fact says so, as `n % 2 == 0` does."""
        for fact in facts:
            for relation in relations_in(fact.term):
                match relation:
                    case "==", ("%", ("name", _), ("const", int(modulus))), ("const", int(remainder)):
                        if 0 <= remainder < modulus:
                            self.note(name, fact.rule)
                            return Multiples(domain.low, domain.high, modulus, remainder)
        return domain


def _is_factor_in_equation(name: str, fact: Fact) -> bool:
    products = [term for term in subterms(fact.term) if term[0] == "*"]
    return fact.term[0] == "==" and any(name in names_in(product) for product in products)


def _is_only_about(subject: Term, condition: Term) -> bool:
    uses = [*subterms(condition)].count(subject)
    return uses > 0 and uses == len(names_in(condition))


@lru_cache(maxsize=256)
def _highest_that_holds(subject: Term, facts: tuple[Fact, ...], high: Expr) -> Expr:
    """The bound lowered to a value that keeps conditions such as `len(s) % 2 == 1`, if one is near."""
    [name], is_length = names_in(subject), subject[0] == "len"
    tests = [term_function(fact.term) for fact in facts]
    for value in range(high.most, max(high.most - _SCANNED, -1), -1):
        env = {name: range(value) if is_length else value}
        if all(holds(test, env) for test in tests):
            return high if value == high.most else number(value)
    return high
