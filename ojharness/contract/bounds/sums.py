"""Limits on the sum over a list, such as `sum(len(word)) <= 1e5`, and the lengths that they leave it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ojharness.contract.bounds.arithmetic import reach
from ojharness.contract.bounds.facts import Fact, lists_of
from ojharness.contract.language.expressions import Term, names_in
from ojharness.contract.language.series import Series, list_and_field
from ojharness.contract.language.symbols import HUGE, Scope, Symbol
from ojharness.contract.language.tallies import relations_in
from ojharness.contract.language.tree import Array, Field, Item, Line, Repeat


class Budget(NamedTuple):
    """`sum(...) SIGN limit`, over the numbers of a list or over the lengths of its elements."""

    series: Series
    of_lengths: bool
    sign: str
    limit: Term


def budgets_in(terms: Iterable[Term], node: Array | Repeat) -> Iterator[Budget]:
    """The budgets that these conditions set for one list."""
    for sign, left, right in (relation for term in terms for relation in relations_in(term)):
        if left[0] != "sum" or node.name in names_in(right):
            continue
        summed = left[1]
        of_lengths = summed[0] == "lengths"
        name, field = list_and_field(summed[1] if of_lengths else summed)
        if name == node.name:
            yield Budget(Series(node, field), of_lengths, sign, right)


def range_of_limit(budget: Budget, scope: Scope) -> Symbol:
    """Whole numbers between which its limit lies. They are huge if nothing is known."""
    limit = budget.limit
    if limit[0] == "const":
        return Symbol("integer", math.floor(limit[1]), math.ceil(limit[1]))
    decimals = {name: replace(one, kind="integer") for name, one in scope.items() if one.kind == "decimal"}
    return reach(limit, scope | decimals) or Symbol("integer", -HUGE, HUGE)


def facts_of_budgets(items: Sequence[Item], known: Sequence[Fact], scope: Scope) -> Iterator[Fact]:
    """How few and how many elements each list can have, under the budgets among the `known` facts."""
    for node in (node for item in items for node in lists_of(item)):
        if not (count := node.extent.count):
            continue
        for fact in known:
            for budget in budgets_in([fact.term], node):
                for sign, length in _lengths_within(budget, range_of_limit(budget, scope)):
                    yield Fact((sign, count.term, ("const", length)), fact.rule)


def _lengths_within(budget: Budget, limit: Symbol) -> Iterator[tuple[str, int]]:
    """Bounds on the length of the list, each as a sign and a number."""
    node, element = budget.series.node, budget.series.element
    if isinstance(node, Array):
        each = node.domain.symbol
    elif isinstance(element, Field) and all(isinstance(item, Line) for item in node.body):
        each = element.domain.symbol
    else:  # Some rows may add nothing.
        return
    if budget.sign in ("==", "<=", "<") and each.least > 0:
        most = limit.most - 1 if budget.sign == "<" and each.kind != "decimal" else limit.most
        yield "<=", most // each.least
    if budget.sign in ("==", ">=", ">") and each.most > 0 and limit.least > 0:
        yield ">=", -(-limit.least // each.most)
