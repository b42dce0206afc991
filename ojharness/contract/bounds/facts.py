"""Facts: the comparisons that a contract's rules state, in a form that can be solved for a name."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ojharness.contract.bounds.arithmetic import ONE
from ojharness.contract.language.expressions import Term, conjuncts_of, names_in
from ojharness.contract.language.rules.each import Each
from ojharness.contract.language.rules.graphs import Connected, Tree
from ojharness.contract.language.tree import Array, Item, Line, Repeat, Total


class Fact(NamedTuple):
    """A condition that every legal input keeps, and the text of the rule from which it follows."""

    term: Term
    rule: str


def stated_facts(items: Sequence[Item]) -> Iterator[Fact]:
    """The conditions of these lines and lists, and the number of edges that a connected graph needs."""
    for item in items:
        if not isinstance(item, Line | Repeat):
            continue
        for condition in item.conditions:
            yield from (Fact(term, condition.text) for term in conjuncts_of(condition.term))
        if isinstance(item, Repeat) and (count := item.extent.count):
            for rule in item.rules:
                if isinstance(rule, Connected) and rule.nodes and rule.nodes.least > 0:
                    sign = "==" if isinstance(rule, Tree) else ">="
                    yield Fact((sign, count.term, ("-", rule.nodes.term, ONE)), rule.text)


def facts_of_totals(totals: Sequence[Total]) -> list[Fact]:
    """One case alone must keep each total, unless another case can take something away from it."""
    return [
        Fact(
            ("<=", total.term.term, ("const", total.limit)),
            f"a total of {total.term.text} up to {total.limit}",
        )
        for total in totals
        if total.term.least >= 0
    ]


def facts_of_elements(array: Array, line: Item) -> Iterator[Fact]:
    """What holds of each element of an array, by a rule such as `a != 0` or `max(a) <= 9`."""
    name = array.name
    yield from (Fact(rule.keys[0].term, rule.text) for rule in array.rules if isinstance(rule, Each))
    is_empty = ("==", ("len", ("name", name)), ("const", 0))
    for fact in stated_facts([line]):
        match fact.term:  # `max(a) <= 9` is compiled to `len(a) == 0 or largest(a) <= 9`.
            case "or", guard, (sign, (extreme, ("name", whole)), limit) if guard == is_empty:
                is_bound = (extreme, sign[0]) in (("largest", "<"), ("smallest", ">"))
                if is_bound and whole == name and name not in names_in(limit):
                    yield Fact((sign, ("name", name), limit), fact.rule)


def lists_of(item: Item) -> list[Array | Repeat]:
    """The arrays of a line, or the list that the item is."""
    if isinstance(item, Line):
        return [part for part in item.parts if isinstance(part, Array)]
    return [item] if isinstance(item, Repeat) else []
