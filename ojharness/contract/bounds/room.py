"""Facts that are implied but not written: a list must fit its rules, and a range hold a value."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce

from ojharness.contract.bounds.arithmetic import ONE
from ojharness.contract.bounds.facts import Fact, lists_of
from ojharness.contract.language.domains.brackets import Brackets
from ojharness.contract.language.domains.domain import Domain
from ojharness.contract.language.domains.drawer import Pin
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.expressions import Term, leaves_of, position_name
from ojharness.contract.language.inventory import Inventory, scalars_of
from ojharness.contract.language.rules.convex import Convex
from ojharness.contract.language.rules.distinct import Distinct
from ojharness.contract.language.rules.graphs import Forest, Simple
from ojharness.contract.language.rules.intervals import IntervalRule
from ojharness.contract.language.rules.rule import Rule
from ojharness.contract.language.sampling.polygons import corners_that_fit
from ojharness.contract.language.tallies import relations_in
from ojharness.contract.language.tree import Array, Field, Item, Line, Repeat

_MOST_CORNERS = 2_500_000  # More would not fit in a generated file.


def facts_of_room(items: Sequence[Item], pins: Mapping[str, Pin]) -> Iterator[Fact]:
    """What must hold before these items for them to have any legal values."""
    yield from _room_for_different_values(items)
    for item in items:
        for part in item.parts if isinstance(item, Line) else ():
            if isinstance(part, Field) and isinstance(domain := part.domain, Integers):
                yield Fact(("<=", domain.low.term, domain.high.term), f"{part.name}: {domain.describe()}")
        if isinstance(item, Line | Repeat):
            yield from _even_lengths(item)
        for node in lists_of(item):
            yield from _room_for_rows(node, pins)


def _room_for_rows(node: Array | Repeat, pins: Mapping[str, Pin]) -> Iterator[Fact]:
    if not (count := node.extent.count) or not node.rules:
        return
    row = _Row(node)
    for rule in node.rules:
        if most := row.most_under(rule):
            yield Fact(("<=", count.term, most), rule.text)
        if isinstance(rule, Convex):
            domains = {field.name: field.domain for field in scalars_of(node)}
            width, height = (_width(domains[name], pins.get(name)) for name in rule.key_names)
            wanted = min(node.extent.most, _MOST_CORNERS)
            yield Fact((">=", count.term, ("const", 3)), rule.text)
            if (corners := corners_that_fit(width, height, wanted)) < wanted:
                yield Fact(("<=", count.term, ("const", corners)), rule.text)


def _width(domain: Domain, pin: Pin | None) -> int:
    low, high = domain.widest_steps
    if pin and pin.span:
        low, high = max(low, domain.to_steps(pin.span[0])), min(high, domain.to_steps(pin.span[1]))
    return high - low


def _even_lengths(item: Line | Repeat) -> Iterator[Fact]:
    """A word of nothing but balanced brackets has an even length."""
    for value in Inventory([item]).values:
        if isinstance(word := value.domain, Brackets) and word.low == word.high and not word.fillers:
            parity = ("%", word.low.term, ("const", 2))
            yield Fact(("==", parity, ("const", 0)), f"balanced({value.name})")


def _room_for_different_values(items: Sequence[Item]) -> Iterator[Fact]:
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
            together = reduce(lambda left, right: ("+", left, right), counts)
            yield Fact(("<=", together, width), condition.text)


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
            return _half(("*", width, ("-", width, ONE)))
        if isinstance(rule, Forest):
            return "max", ("-", width, ONE), ("const", 0)
        if isinstance(rule, IntervalRule) and (length := self._least_distance(*names)) is not None:
            gap = rule.overhang + 1
            if gap >= 0 and length + gap > 0:
                most = "//", ("+", width, ("const", gap - 1)), ("const", length + gap)
                return "max", most, ("const", 0)
        return None

    def _different_tuples(self, names: list[str]) -> Term | None:
        if len(names) == 2 and (width := self.width(names)):
            if (distance := self._least_distance(*names)) is not None:
                return _half(("*", width, ("-" if distance else "+", width, ONE)))
            first, second = (("name", name) for name in names)
            are_alike = self._domains[names[0]] == self._domains[names[1]]
            if are_alike and {("!=", first, second), ("!=", second, first)} & {*self._conditions}:
                return "*", width, ("-", width, ONE)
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
        width: Term = high.term if low.term == ONE else ("+", ("-", high.term, low.term), ONE)
        return width if high.least + 1 >= low.most else ("max", width, ("const", 0))

    def _least_distance(self, first: str, second: str) -> int | None:
        """The least that `second - first` is, if it is known never to be negative."""
        upper = ("name", second)
        relations = [relation for term in self._conditions for relation in relations_in(term)]
        relations += [(">=", upper, self._domains[second].low.term)]
        distances = []
        for sign, left, right in relations:
            if left == upper and sign in (">", ">="):
                match right:
                    case "name", name if name == first:
                        distances.append(int(sign == ">"))
                    case "+", ("name", name), ("const", offset) if name == first and offset >= 0:
                        distances.append(int(offset))
        return max(distances, default=None)


def _half(term: Term) -> Term:
    return "//", term, ("const", 2)
