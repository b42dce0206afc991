"""Conditions that are implied but not written: a list must fit its rules, and a range hold a value."""

from collections.abc import Iterator, Sequence
from functools import reduce

from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.expressions import Term, position_name
from ojharness.contract.language.inventory import Inventory, scalars_of
from ojharness.contract.language.rules.distinct import Distinct
from ojharness.contract.language.rules.graphs import Forest, Simple
from ojharness.contract.language.rules.intervals import IntervalRule
from ojharness.contract.language.rules.rule import Rule
from ojharness.contract.language.tallies import relations_in
from ojharness.contract.language.tree import Array, Field, Item, Line, Repeat
from ojharness.contract.mend.operands import leaves_of

_ONE: Term = ("const", 1)


def unwritten_conditions(items: Sequence[Item]) -> Iterator[tuple[Term, str]]:
    """Each with the rule or the range from which it follows."""
    yield from _room_for_different_values(items)
    for item in items:
        for node in item.parts if isinstance(item, Line) else [item]:
            if isinstance(node, Field) and isinstance(domain := node.domain, Integers):
                yield ("<=", domain.low.term, domain.high.term), f"{node.name}: {domain.describe()}"
            elif isinstance(node, Array | Repeat) and (count := node.extent.count):
                row = _Row(node)
                for rule in node.rules:
                    if most := row.most_under(rule):
                        yield ("<=", count.term, most), rule.text


def _room_for_different_values(items: Sequence[Item]) -> Iterator[tuple[Term, str]]:
    """Arrays that share a range, and no value, are together no longer than that range."""
    lines = [item for item in items if isinstance(item, Line)]
    arrays = {("name", part.name): part for line in lines for part in line.parts if isinstance(part, Array)}
    for condition in (condition for line in lines for condition in line.conditions):
        if condition.term[0] != "all_distinct":
            continue
        pooled = [arrays[leaf] for leaf in leaves_of(condition.term[1], ("chained",)) if leaf in arrays]
        counts = [
            one.extent.count.term for one in pooled if one.extent.count and one.domain == pooled[0].domain
        ]
        if (
            counts
            and isinstance(pooled[0].domain, Integers)
            and (width := _Row(pooled[0]).width([pooled[0].name]))
        ):
            yield ("<=", reduce(lambda left, right: ("+", left, right), counts), width), condition.text


class _Row:
    """The integers of one row of a list."""

    def __init__(self, node: Array | Repeat) -> None:
        inside = Inventory(node.body if isinstance(node, Repeat) else ())
        self._own = {position_name(node.name), *(value.name for value in inside.values)}
        self._domains = {one.name: one.domain for one in scalars_of(node) if isinstance(one.domain, Integers)}
        self._conditions = [condition.term for line in inside.lines for condition in line.conditions]

    def most_under(self, rule: Rule) -> Term | None:
        """How many rows the rule leaves room for, if that is known."""
        names = rule.key_names
        if not all(name in self._domains for name in names):
            return None
        if isinstance(rule, Distinct):
            return self._different_tuples(names)
        if not (width := self.width(names)):
            return None
        if isinstance(rule, Simple):
            return _half(("*", width, ("-", width, _ONE)))
        if isinstance(rule, Forest):
            return "max", ("-", width, _ONE), ("const", 0)
        if isinstance(rule, IntervalRule) and (length := self._least_distance(*names)) is not None:
            gap = rule.overhang + 1
            if gap >= 0 and length + gap > 0:
                most = "//", ("+", width, ("const", gap - 1)), ("const", length + gap)
                return "max", most, ("const", 0)
        return None

    def _different_tuples(self, names: list[str]) -> Term | None:
        if len(names) == 2 and (width := self.width(names)):
            if (distance := self._least_distance(*names)) is not None:
                return _half(("*", width, ("-" if distance else "+", width, _ONE)))
            first, second = (("name", name) for name in names)
            are_alike = self._domains[names[0]] == self._domains[names[1]]
            if are_alike and {("!=", first, second), ("!=", second, first)} & {*self._conditions}:
                return "*", width, ("-", width, _ONE)
        widths = [width for name in names if (width := self.width([name]))]
        return reduce(lambda left, right: ("*", left, right), widths) if len(widths) == len(names) else None

    def width(self, names: list[str]) -> Term | None:
        """How many values one range has that holds all these fields."""
        domains = [self._domains[name] for name in names]
        lows, highs = {domain.low for domain in domains}, {domain.high for domain in domains}
        if len(names) == 2 and self._least_distance(*names) is not None:
            lows, highs = {domains[0].low}, {domains[1].high}
        if len(lows) > 1 or len(highs) > 1:
            return None
        low, high = lows.pop(), highs.pop()
        if not self._own.isdisjoint(low.names + high.names):
            return None
        width: Term = high.term if low.term == _ONE else ("+", ("-", high.term, low.term), _ONE)
        return width if high.least + 1 >= low.most else ("max", width, ("const", 0))

    def _least_distance(self, first: str, second: str) -> int | None:
        """The least that `second - first` is, if it is known never to be negative."""
        lower, upper = ("name", first), ("name", second)
        relations = [relation for term in self._conditions for relation in relations_in(term)]
        relations += [(">=", upper, self._domains[second].low.term)]
        distances = []
        for sign, left, right in relations:
            if left == upper and sign in (">", ">="):
                if right == lower:
                    distances.append(int(sign == ">"))
                elif right[:2] == ("+", lower) and right[2][0] == "const" and right[2][1] >= 0:
                    distances.append(int(right[2][1]))
        return max(distances, default=None)


def _half(term: Term) -> Term:
    return "//", term, ("const", 2)
