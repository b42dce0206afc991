"""Turning facts into bounds, so that `n <= 100` or `v == u + 1` is met by construction."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from ojharness.contract.bounds import arithmetic, solve
from ojharness.contract.bounds.arithmetic import Side, number
from ojharness.contract.bounds.facts import Fact, facts_of_elements, facts_of_totals, stated_facts
from ojharness.contract.bounds.rewrite import Rewrite, is_in_list
from ojharness.contract.language.domains.choices import Choices
from ojharness.contract.language.domains.domain import Domain, Ranged
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.domains.patterns import Patterns
from ojharness.contract.language.domains.strings import Strings
from ojharness.contract.language.expressions import Expr, Term, names_in, subterms, term_function
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.scopes import scope_after
from ojharness.contract.language.symbols import Scope
from ojharness.contract.language.tree import Array, Field, Item, Line, Tagged, Total


class Contradiction(Exception):
    """No value of a name is left. It says which demands clash."""


class Bound(NamedTuple):
    """A bound on one value."""

    side: Side
    expression: Expr
    fact: Fact
    grounds: str  # All that it follows from, for messages.


class Tighten(Rewrite):
    """Narrows each domain to what the rules leave of it. The rules stay, so the same inputs are legal.

    A subclass may add `facts`, and may put a wider bound in the place of one with `usable`.
    """

    PASSES = 2  # A later value that one pass has narrowed may narrow an earlier one in the next.

    def __init__(self, totals: Sequence[Total]) -> None:
        self._of_totals = facts_of_totals(totals)
        self.reasons: dict[str, list[str]] = {}  # For each name that was narrowed, the rules that did it.

    def tightened(self, body: tuple[Item, ...]) -> tuple[Item, ...]:
        """The layout with narrower domains. Raises Contradiction."""
        for _ in range(self.PASSES):
            before, body = body, self.body(body, {})
            if body == before:
                break
        return body

    def facts(self, node: Field | Array, scope: Scope, rest: Sequence[Item]) -> list[Fact]:
        if isinstance(node, Array):
            return list(facts_of_elements(node, rest[0]))
        return [*stated_facts(rest), *self._of_totals]

    def usable(self, bound: Bound, node: Field | Array, scope: Scope, rest: Sequence[Item]) -> Expr | None:
        """What goes into the domain for this bound, if anything."""
        # Under `n*m <= 1e5`, the bound `m <= 1e5 // n` would let the first name take all there is. So such
        # a limit is left to mending, which treats both alike.
        if _is_trade_off(bound) and not is_in_list(scope) and can_be_mended(node, bound.fact, rest[0]):
            return widest(bound)
        return bound.expression

    def tags(self, tagged: Tagged, scope: Scope) -> Choices:
        refusals = {
            tag: [fact.rule for fact in stated_facts([tagged.variant(tag)]) if _is_false(fact.term, {})]
            for tag in tagged.tags.options
        }
        options: Any = tuple(tag for tag, rules in refusals.items() if not rules)
        if not options:
            rules = dict.fromkeys(rule for rules in refusals.values() for rule in rules)
            raise Contradiction(f"no row of the kinds {tagged.tags.describe()} keeps {' and '.join(rules)}")
        return Choices(options)

    def domain(self, node: Field | Array, scope: Scope, rest: Sequence[Item]) -> Domain:
        if isinstance(node.domain, Choices):
            return _allowed_choices(node.name, node.domain, self.facts(node, scope, rest))
        if subject := bounded_term(node):
            return self.ranged(node, subject, self.facts(node, scope, rest), scope, rest)
        return node.domain

    def ranged(
        self, node: Field | Array, subject: Term, facts: list[Fact], scope: Scope, rest: Sequence[Item]
    ) -> Ranged:
        """The node's domain between the tightest bounds that the facts give its `subject`."""
        domain = node.domain
        assert isinstance(domain, Ranged)
        implied = list(_implied(node, subject, facts, scope, () if isinstance(node, Array) else rest))
        _refuse_contradiction(node.name, domain, implied)
        found: dict[Side, list[Expr]] = {"low": [domain.low], "high": [domain.high]}
        for bound in implied:
            side = bound.side
            if expression := self.usable(bound, node, scope, rest):
                if not any(arithmetic.implies(side, known, expression) for known in found[side]):
                    self.note(node.name, bound.fact.rule)
                found[side].append(expression)
        low, high = arithmetic.tightest("low", found["low"]), arithmetic.tightest("high", found["high"])
        return replace(domain, low=low, high=high)

    def note(self, name: str, rule: str) -> None:
        if rule not in (rules := self.reasons.setdefault(name, [])):
            rules.append(rule)


class TightenForGroup(Tighten):
    """The bounds of a subtask's contract, with which its tests are read and their coverage is told.

    Inside a list only the group's `own` rules become bounds, and the others keep their own messages.
    """

    def __init__(self, totals: Sequence[Total], own: Collection[str]) -> None:
        super().__init__(totals)
        self._own = own

    def usable(self, bound: Bound, node: Field | Array, scope: Scope, rest: Sequence[Item]) -> Expr | None:
        if is_in_list(scope) and bound.fact.rule not in self._own:
            return None
        return super().usable(bound, node, scope, rest)


def bounded_term(node: Field | Array) -> Term | None:
    """What the bounds of its domain are about, if rules can tighten them: an integer, or a word's length."""
    domain = node.domain
    if isinstance(domain, Integers):
        return "name", node.name
    if isinstance(domain, Strings) and isinstance(node, Field) and not isinstance(domain, Patterns):
        return "len", ("name", node.name)
    return None


def can_be_mended(node: Field | Array, fact: Fact, line: Item) -> bool:
    """Whether the fact is a condition of the rest of an integer's own line, and nothing there needs it."""
    if not (isinstance(node, Field) and isinstance(node.domain, Integers) and fact in stated_facts([line])):
        return False
    later = Inventory([line])
    return not later.lists and node.name not in later.bounding_names


def widest(bound: Bound) -> Expr:
    """The number that the bound is at its loosest."""
    return number(bound.expression.least if bound.side == "low" else bound.expression.most)


def _is_trade_off(bound: Bound) -> bool:
    """Whether it is an upper limit that falls as another value rises."""
    if bound.side == "low" or bound.fact.term[0] == "==":
        return False
    return any(term[0] in ("-", "//") and names_in(term[2]) for term in subterms(bound.expression.term))


def _refuse_contradiction(name: str, domain: Ranged, implied: list[Bound]) -> None:
    declared = f"{name}: {domain.describe()}"
    lows = [(domain.low, declared), *((one.expression, one.grounds) for one in implied if one.side == "low")]
    highs = [(domain.high, declared)]
    highs += [(one.expression, one.grounds) for one in implied if one.side == "high"]
    for low, low_grounds in lows:
        for high, high_grounds in highs:
            if arithmetic.least_gap(low, high) > 0:
                clash = " and ".join(dict.fromkeys((low_grounds, high_grounds)))
                raise Contradiction(f"no value of {name} keeps {clash}")


def _implied(
    node: Field | Array, subject: Term, facts: list[Fact], scope: Scope, rest: Sequence[Item]
) -> Iterator[Bound]:
    """The bounds that follow from the facts, in terms of values that are read earlier.

    Only values that are sure to follow can bound this one: a list may be empty, and an `if` false.
    """
    fields = [
        part for item in rest if isinstance(item, Line) for part in item.parts if isinstance(part, Field)
    ]
    wider = scope | {node.name: node.domain.symbol} | scope_after(fields)
    ranges = {one.name: one.domain.bounds for one in fields if isinstance(one.domain, Integers)}
    # A later range may use this very value, and then only its widest extent can serve.
    extents = {name: (number(low.least), number(high.most)) for name, (low, high) in ranges.items()}
    for fact in facts:
        if subject[0] == "name" and names_in(fact.term).count(node.name) > 1:
            yield Bound("high", number(solve.highest_possible(fact.term, node.name, wider)), fact, fact.rule)
        for side, term in solve.implied_bounds(fact.term, subject, wider):
            beside = [f"{one.name}: {one.domain.describe()}" for one in fields if one.name in names_in(term)]
            for later in (ranges, extents):
                known = solve.without_later_names(term, side, later, wider)
                if expression := known and arithmetic.expression(known, scope):
                    yield Bound(side, expression, fact, " with ".join([fact.rule, *beside]))


def _allowed_choices(name: str, domain: Choices, facts: list[Fact]) -> Choices:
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
    """Whether these values alone make the condition false."""
    try:
        return env.keys() == {*names_in(term)} and not term_function(term)(env)
    except ArithmeticError:
        return False
