"""Turning conditions into bounds, so that `n <= 100` or `v == u + 1` is met by construction."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from ojharness.contract.compile.scopes import scope_after
from ojharness.contract.compile.tightening import bounds
from ojharness.contract.compile.tightening.bounds import Side
from ojharness.contract.compile.tightening.rewrite import Rewrite
from ojharness.contract.compile.tightening.room import unwritten_conditions
from ojharness.contract.language.domains.choices import Choices
from ojharness.contract.language.domains.domain import Domain, Ranged
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.domains.patterns import Patterns
from ojharness.contract.language.domains.strings import Strings
from ojharness.contract.language.expressions import (
    Expr,
    Term,
    conjuncts_of,
    names_in,
    subterms,
    term_function,
)
from ojharness.contract.language.rules.each import Each
from ojharness.contract.language.rules.graphs import Connected, Tree
from ojharness.contract.language.symbols import Scope
from ojharness.contract.language.tree import Array, Field, Item, Line, Repeat, Tagged, Total
from ojharness.contract.mend.mending import holds

_SCANNED = 150_000  # So many values below a bound are tried.


class Contradiction(Exception):
    """No value of a name is left. It says which demands clash."""


class _Fact(NamedTuple):
    """Something that holds of a value, and the rule that says so."""

    term: Term
    rule: str


class _Bound(NamedTuple):
    """A bound, the rule or the declaration that gives it, and all that it follows from."""

    expression: Expr
    origin: str
    grounds: str


class Tighten(Rewrite):
    """Narrows each domain to what the rules leave of it.

    Inside a list only the `own` rules become bounds, since dependent columns are slower to draw. One that
    `is_thorough` also heeds conditions that are not written, and remainders.
    """

    def __init__(
        self,
        own: Collection[str],
        totals: Sequence[Total],
        is_thorough: bool = False,
        divides_products: bool = True,
    ) -> None:
        self._own, self._is_thorough, self._divides_products = own, is_thorough, divides_products
        self._of_totals = [
            _Fact(
                ("<=", total.term.term, ("const", total.limit)),
                f"a total of {total.term.text} up to {total.limit}",
            )
            for total in totals
            if total.term.least >= 0
        ]

    def tags(self, tagged: Tagged, scope: Scope) -> Choices:
        refusals = {
            tag: [fact.rule for fact in _facts([tagged.variant(tag)]) if _is_false(fact.term, {})]
            for tag in tagged.tags.options
        }
        options: Any = tuple(tag for tag, rules in refusals.items() if not rules)
        if not options:
            rules = dict.fromkeys(rule for rules in refusals.values() for rule in rules)
            raise Contradiction(f"no row of the kinds {tagged.tags.describe()} keeps {' and '.join(rules)}")
        return Choices(options)

    def domain(self, node: Field | Array, scope: Scope, rest: Sequence[Item]) -> Domain:
        name, domain = node.name, node.domain
        if isinstance(node, Array):
            facts = [_Fact(rule.keys[0].term, rule.text) for rule in node.rules if isinstance(rule, Each)]
            facts, rest = [*facts, *_facts_on_extremes(name, rest[0])], ()
        else:
            facts = [*_facts(rest), *self._of_totals]
            facts += [_Fact(*found) for found in unwritten_conditions(rest) if self._is_thorough]
        if isinstance(domain, Choices):
            return _allowed_choices(name, domain, facts)
        if isinstance(domain, Integers):
            return self._ranged(node, ("name", name), facts, scope, rest)
        if isinstance(domain, Strings) and isinstance(node, Field) and not isinstance(domain, Patterns):
            return self._ranged(node, ("len", ("name", name)), facts, scope, rest)
        return domain

    def _ranged(
        self, node: Field | Array, subject: Term, facts: list[_Fact], scope: Scope, rest: Sequence[Item]
    ) -> Domain:
        domain, declared = node.domain, f"{node.name}: {node.domain.describe()}"
        assert isinstance(domain, Ranged)
        found = {
            "low": [_Bound(domain.low, declared, declared)],
            "high": [_Bound(domain.high, declared, declared)],
        }
        for side, bound in _implied(node, subject, facts, scope, rest):
            if self._divides_products or not _divides_by_a_name(bound.expression.term):
                found[side].append(bound)
        for low in found["low"]:
            for high in found["high"]:
                if bounds.least_gap(low.expression, high.expression) > 0:
                    clash = " and ".join(dict.fromkeys((low.grounds, high.grounds)))
                    raise Contradiction(f"no value of {node.name} keeps {clash}")
        is_in_list = any(known[0] == "#" for known in scope)
        sides: tuple[Side, ...] = ("low", "high")
        lowest, highest = (
            bounds.tightest(
                side,
                [
                    one.expression
                    for one in found[side]
                    if not is_in_list or one.origin in (declared, *self._own)
                ],
            )
            for side in sides
        )
        if self._is_thorough and not highest.names:
            highest = _highest_that_holds(subject, [fact.term for fact in facts], highest)
        return replace(domain, low=lowest, high=highest)


def _implied(
    node: Field | Array, subject: Term, facts: list[_Fact], scope: Scope, rest: Sequence[Item]
) -> Iterator[tuple[Side, _Bound]]:
    """Only values that are sure to follow can bound this one: a list may be empty, and an `if` false."""
    fields = [
        part for item in rest if isinstance(item, Line) for part in item.parts if isinstance(part, Field)
    ]
    wider = scope | {node.name: node.domain.symbol} | scope_after(fields)
    ranges = {one.name: one.domain.bounds for one in fields if isinstance(one.domain, Integers)}
    # A later range may use this very value, and then only its widest extent can serve.
    widest = {name: (_number(low.least), _number(high.most)) for name, (low, high) in ranges.items()}
    for fact in facts:
        if subject[0] == "name" and names_in(fact.term).count(node.name) > 1:
            yield (
                "high",
                _Bound(_number(bounds.highest_possible(fact.term, node.name, wider)), fact.rule, fact.rule),
            )
        for side, term in bounds.implied_bounds(fact.term, subject, wider):
            beside = [f"{one.name}: {one.domain.describe()}" for one in fields if one.name in names_in(term)]
            for later in (ranges, widest):
                known = bounds.without_later_names(term, side, later, wider)
                if expression := known and bounds.expression(known, scope):
                    yield side, _Bound(expression, fact.rule, " with ".join([fact.rule, *beside]))


def _highest_that_holds(subject: Term, conditions: list[Term], high: Expr) -> Expr:
    """The bound lowered to a value that keeps conditions such as `len(s) % 2 == 1`, if one is near."""
    [name], is_length = names_in(subject), subject[0] == "len"
    tests = [term_function(term) for term in conditions if _is_only_about(subject, term)]
    for value in range(high.most, max(high.most - _SCANNED, -1), -1) if tests else ():
        env = {name: range(value) if is_length else value}
        if all(holds(test, env) for test in tests):
            return high if value == high.most else _number(value)
    return high


def _divides_by_a_name(term: Term) -> bool:
    return any(part[0] == "//" and names_in(part[2]) for part in subterms(term))


def _is_only_about(subject: Term, condition: Term) -> bool:
    uses = [*subterms(condition)].count(subject)
    return uses > 0 and uses == len(names_in(condition))


def _number(value: int) -> Expr:
    return Expr(str(value), ("const", value), (), value, value)


def _facts(items: Sequence[Item]) -> Iterator[_Fact]:
    for item in items:
        for condition in item.conditions if isinstance(item, Line | Repeat) else ():
            yield from (_Fact(term, condition.text) for term in conjuncts_of(condition.term))
        if isinstance(item, Repeat) and (count := item.extent.count):
            for rule in item.rules:
                if isinstance(rule, Connected) and rule.nodes and rule.nodes.least > 0:
                    sign = "==" if isinstance(rule, Tree) else ">="
                    yield _Fact((sign, count.term, ("-", rule.nodes.term, ("const", 1))), rule.text)


def _facts_on_extremes(name: str, line: Item) -> Iterator[_Fact]:
    """`max(a) <= 9` holds of every element."""
    for fact in _facts([line]):
        match fact.term:
            case "or", ("==", ("len", ("name", whole)), ("const", 0)), (
                sign,
                (extreme, ("name", same)),
                limit,
            ):
                is_bound = (extreme, sign[0]) in (("largest", "<"), ("smallest", ">"))
                if is_bound and whole == same == name and name not in names_in(limit):
                    yield _Fact((sign, ("name", name), limit), fact.rule)


def _allowed_choices(name: str, domain: Choices, facts: list[_Fact]) -> Choices:
    options: Any = tuple(
        option for option in domain.options if not any(_is_false(fact.term, {name: option}) for fact in facts)
    )
    if not options:
        rules = dict.fromkeys(
            fact.rule for fact in facts if names_in(fact.term) and {*names_in(fact.term)} == {name}
        )
        raise Contradiction(f"no value keeps {name}: {domain.describe()} and {' and '.join(rules)}")
    return Choices(options)


def _is_false(term: Term, env: dict[str, Any]) -> bool:
    """Where these values alone decide it."""
    try:
        return env.keys() == {*names_in(term)} and not term_function(term)(env)
    except ArithmeticError:
        return False
