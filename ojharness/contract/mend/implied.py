"""What promises about later lines leave of a single value, such as an even n for `balanced(s)`."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from ojharness.contract.language.domains.brackets import Brackets
from ojharness.contract.language.domains.domain import Domain
from ojharness.contract.language.domains.drawer import Pin
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.domains.multiples import Multiples
from ojharness.contract.language.expressions import Expr, Term, names_in
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.rules.convex import Convex
from ojharness.contract.language.sampling.polygons import corners_that_fit
from ojharness.contract.language.symbols import HUGE, Symbol, combined_bounds
from ojharness.contract.language.tallies import relations_in
from ojharness.contract.language.tree import Array, Contract, Field, Line, Repeat
from ojharness.contract.mend.series import Series, list_and_field

_MOST_CORNERS = 2_500_000  # More would not fit in a generated file.


class Narrowed(NamedTuple):
    """The values of a name that can be part of a legal case, and the rules that forbid the others."""

    domain: Integers
    rules: tuple[str, ...]


class _Limit(NamedTuple):
    name: str | None
    rule: str
    least: int = -HUGE
    most: int = HUGE
    remainder: tuple[int, int] | None = None  # After its modulus.


class Budget(NamedTuple):
    """`sum(...) SIGN limit`, over numbers or lengths."""

    series: Series
    of_lengths: bool
    sign: str
    limit: Term


def budgets_in(terms: list[Term], node: Array | Repeat) -> Iterator[Budget]:
    for sign, left, right in (relation for term in terms for relation in relations_in(term)):
        if left[0] == "sum" and node.name not in names_in(right):
            of_lengths = left[1][0] == "lengths"
            name, field = list_and_field(left[1][1] if of_lengths else left[1])
            if name == node.name:
                yield Budget(Series(node, field), of_lengths, sign, right)


def reach_of(term: Term, contract: Contract) -> Symbol:
    """Bounds on a term of numbers and single values; for any other they say nothing."""
    if term[0] == "const":
        return Symbol("integer", math.floor(term[1]), math.ceil(term[1]))
    if term[0] in ("+", "-", "*", "//", "min", "max"):
        return Symbol("integer", *combined_bounds(term[0], *(reach_of(one, contract) for one in term[1:])))
    found = [field for field in Inventory(contract.body).fields if term == ("name", field.name)]
    return found[0].domain.symbol if len(found) == 1 else Symbol("integer", -HUGE, HUGE)


@lru_cache(maxsize=64)
def narrowed_values(contract: Contract, pins: tuple[tuple[str, Pin], ...] = ()) -> Mapping[str, Narrowed]:
    """Only for integers outside any list or `if`, and only from promises that every case must keep."""
    uses = Counter(node.name for node in Inventory(contract.body).values)
    fields = [part for item in contract.body if isinstance(item, Line) for part in item.parts]
    limits, narrowed = list(_limits(contract, dict(pins))), {}
    for field in fields:
        if not isinstance(field, Field) or uses[field.name] > 1 or type(old := field.domain) is not Integers:
            continue
        own = [one for one in limits if one.name == field.name]
        own = [one for one in own if one.remainder or one.least > old.low.least or one.most < old.high.most]
        if own:
            low = _tightened("max", old.low, max(one.least for one in own))
            high = _tightened("min", old.high, min(one.most for one in own))
            remainder = next((one.remainder for one in own if one.remainder), None)
            domain = Multiples(low, high, *remainder) if remainder else Integers(low, high)
            narrowed[field.name] = Narrowed(domain, tuple(dict.fromkeys(one.rule for one in own)))
    return narrowed


def _tightened(function: str, bound: Expr, constant: int) -> Expr:
    least, most = combined_bounds(
        function, Symbol("integer", bound.least, bound.most), Symbol("integer", constant, constant)
    )
    if (least, most) == (bound.least, bound.most):
        return bound
    term = (function, bound.term, ("const", constant)) if bound.names else ("const", least)
    return Expr(f"{function}({bound.text}, {constant})", term, bound.names, least, most)


def _limits(contract: Contract, pins: dict[str, Pin]) -> Iterator[_Limit]:
    for item in contract.body:
        if not isinstance(item, Line | Repeat):
            continue
        for value in Inventory([item]).values:
            if isinstance(word := value.domain, Brackets) and word.low == word.high and not word.fillers:
                yield _Limit(word.low.name, f"balanced({value.name})", remainder=(2, 0))
        lists = [item] if isinstance(item, Repeat) else Inventory([item]).lists
        for condition in item.conditions:
            yield from _remainders(condition)
            for node in lists:
                for budget in budgets_in([condition.term], node):
                    yield from _counts_within(budget, reach_of(budget.limit, contract), condition.text)
        for node in lists:
            yield from _corners(node, pins)
            for total in contract.frame.totals:
                for budget in budgets_in([("<=", total.term.term, ("const", total.limit))], node):
                    rule = f"the total of {total.term.text}"
                    yield from _counts_within(budget, reach_of(budget.limit, contract), rule)


def _remainders(condition: Expr) -> Iterator[_Limit]:
    for relation in relations_in(condition.term):
        match relation:
            case "==", ("%", ("name", name), ("const", int(modulus))), ("const", int(remainder)):
                if 0 <= remainder < modulus:
                    yield _Limit(name, condition.text, remainder=(modulus, remainder))


def _counts_within(budget: Budget, limit: Symbol, rule: str) -> Iterator[_Limit]:
    node, element = budget.series.node, budget.series.element
    is_partial = isinstance(node, Repeat) and not all(isinstance(item, Line) for item in node.body)
    if is_partial or not (isinstance(element, Field) or element is node) or isinstance(element, Repeat):
        return
    assert element
    each = element.domain.symbol
    if budget.sign in ("==", "<=", "<") and each.least > 0:
        yield _Limit(
            node.extent.name,
            rule,
            most=(limit.most - (budget.sign == "<" and each.kind != "decimal")) // each.least,
        )
    if budget.sign in ("==", ">=", ">") and each.most > 0 and limit.least > 0:
        yield _Limit(node.extent.name, rule, least=-(-limit.least // each.most))


def _corners(node: Array | Repeat, pins: dict[str, Pin]) -> Iterator[_Limit]:
    for rule in node.rules:
        if isinstance(rule, Convex) and isinstance(node, Repeat):
            domains = {field.name: field.domain for field in Inventory(node.body).fields}
            width, height = (_width(domains[name], pins.get(name)) for name in rule.key_names)
            wanted = min(node.extent.most, _MOST_CORNERS)
            most = corners_that_fit(width, height, wanted)
            yield _Limit(node.extent.name, rule.text, 3, most if most < wanted else HUGE)


def _width(domain: Domain, pin: Pin | None) -> int:
    low, high = domain.widest_steps
    if pin and pin.span:
        low, high = max(low, domain.to_steps(pin.span[0])), min(high, domain.to_steps(pin.span[1]))
    return high - low
