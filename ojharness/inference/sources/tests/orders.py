"""Habits of order, such as `k <= n`, `l < r` and `len(t) <= len(s)`, less those that follow from others."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum, auto
from itertools import pairwise
from typing import NamedTuple

from ojharness.inference.domains import Kind
from ojharness.inference.facts import length_of
from ojharness.inference.layout.formulas import LESS_ONE, PRODUCT, Formula, position_in
from ojharness.inference.layout.shapes import ListShape
from ojharness.inference.outline import Place, places_in
from ojharness.inference.sources.tests.guess import Guess
from ojharness.inference.sources.tests.relations import Comparison
from ojharness.inference.sources.tests.survey import Survey
from ojharness.inference.sources.tests.word_invariants import NoLonger, SameLength, WithinWord
from ojharness.inference.terms import Call, Name, Term, call

_FOR_STRICT = 3  # Occasions without equality, after which a ceiling may be exclusive.
_FOR_A_RARE_KIND = 3  # Occasions.


class Odds(IntEnum):
    """How often a kind of habit is a constraint of its problem, the likeliest first."""

    OFTEN = auto()
    SOMETIMES = auto()
    SELDOM = auto()


class Order(NamedTuple):
    """That one value is at most another, or less."""

    less: Term
    more: Term
    is_strict: bool = False
    odds: Odds = Odds.OFTEN

    @property
    def condition(self) -> Term:
        return call("<" if self.is_strict else "<=", self.less, self.more)


def _implies(orders: Iterable[Order], wanted: Order) -> bool:
    """Whether a chain of the orders leads to the wanted one."""
    links = list(orders)
    reached = [(wanted.less, False)]  # What it is at most, each with whether it is less.
    for value, is_strict in reached:
        for link in links:
            step = link.more, is_strict or link.is_strict
            if link.less == value and step not in reached:
                reached.append(step)
    return (wanted.more, True) in reached or (not wanted.is_strict and (wanted.more, False) in reached)


class Orders:
    """`habits` are the orders that every example keeps, and that the guessed bounds do not give."""

    def __init__(self, survey: Survey, places: Sequence[Place], values: dict[str, Guess]) -> None:
        self._survey, self._values = survey, values
        self._places = {place.name: place for place in places if place.name in values}
        self._first = next(iter(self._places), "")
        self._previous = {second: first for first, second in pairwise(self._places)}
        known = [*self._of_bounds()]
        self.habits: list[Order] = []
        for order in sorted(self._candidates(), key=lambda one: one.odds):
            standing = [*known, *self.habits]
            if not _implies(standing, order) and not _implies(standing, Order(order.more, order.less)):
                self.habits.append(order)
        for order in self.habits[::-1]:
            if _implies([*known, *(other for other in self.habits if other != order)], order):
                self.habits.remove(order)

    def set_apart(self, condition: Term) -> bool:
        """Whether it is an `x != y` that follows from a strict order."""
        match condition:
            case Call("!=", (first, second)):
                orders = [*self._of_bounds(), *self.habits]
                return any(
                    _implies(orders, Order(*pair, True)) for pair in ((first, second), (second, first))
                )
        return False

    def _of_bounds(self) -> Iterator[Order]:
        for name, place in self._places.items():
            guess = self._values[name]
            subject = place.length if guess.kind is Kind.WORD else Name(name)
            for limit in guess.high.formulas:
                match limit:
                    case Call("-", (rest, 1)):
                        yield Order(subject, rest, is_strict=True)
                    case _:
                        yield Order(subject, limit)
            for limit in guess.low.formulas:
                match limit:
                    case Call("+", (rest, 1)):
                        yield Order(rest, subject, is_strict=True)
                    case _:
                        yield Order(limit, subject)

    def _is_integer(self, name: str) -> bool:
        return name in self._places and self._values[name].is_plain_integer

    def _is_word(self, name: str) -> bool:
        is_ranged = name in self._places and self._values[name].kind is Kind.WORD
        return is_ranged and not self._places[name].in_array

    def _is_size(self, name: str) -> bool:
        return self._values[name].kind is Kind.SIZE

    def _candidates(self) -> Iterator[Order]:
        for name, place in self._places.items():
            if self._is_integer(name):
                for one in self._survey.relations[name].comparisons:
                    yield from self._of_integer(place, one)
            elif self._is_word(name) and not self._values[name].is_exact:
                for one in self._survey.widths[name].comparisons:
                    yield from self._of_length(place, one)
        for table in dict.fromkeys(place.table for place in self._places.values()):
            yield from self._of_words(table)

    def _of_integer(self, place: Place, one: Comparison) -> Iterator[Order]:
        formula, is_below = one.formula, one.above.is_kept
        if formula.is_name and self._is_integer(other := formula.names[0]):
            if is_below and (odds := self._odds_of_ceiling(place, other, one)):
                is_strict = one.above.offset == -1 and one.occasions >= _FOR_STRICT
                is_strict = is_strict and not self._is_size(place.name)
                yield Order(Name(place.name), Name(other), is_strict, odds)
            if one.below.is_kept and (odds := self._odds_of_floor(place, other, one)):
                is_strict = not one.below.is_touched and not self._is_size(place.name)
                if self._values[place.name].seen[0] < one.span[1] + is_strict:
                    yield Order(Name(other), Name(place.name), is_strict, odds)
        elif is_below and self._is_an_area(place, one):
            are_sizes = self._is_size(place.name) or all(map(self._is_size, formula.names))
            yield Order(Name(place.name), formula.term, odds=Odds.OFTEN if are_sizes else Odds.SELDOM)
        elif is_below and one.above.is_touched and self._lists_parents(place, formula):
            yield Order(Name(place.name), formula.term, odds=Odds.SOMETIMES)

    def _odds_of_ceiling(self, place: Place, other: str, one: Comparison) -> Odds | None:
        """How often an earlier value like `other` is a ceiling of such values. None if hardly ever."""
        guess, is_single = self._values[place.name], not place.holder
        is_second = other == self._first == self._previous.get(place.name)
        if guess.seen[0] < 0 or self._values[other].seen[0] < 0:
            return None
        if guess.seen[1] <= one.span[0] and not (is_second and not self._is_size(place.name)):
            return None  # The ranges say as much. But `k <= n` is too common to go when n gets smaller.
        if not is_single and not one.by_row:
            if guess.high.formulas and other not in guess.high.bounding_names:
                return None  # It has a likelier ceiling.
            is_usual = other == self._first or self._is_size(other)
            return (Odds.OFTEN if is_usual else Odds.SOMETIMES) if one.comes_near else None
        if self._is_size(place.name):
            return Odds.SELDOM if one.occasions > 1 and other == self._first else None
        if is_single and (other == self._first or self._is_size(other)):
            return Odds.OFTEN
        is_next = is_single and other == self._previous.get(place.name)
        return Odds.SELDOM if is_next and one.occasions >= _FOR_A_RARE_KIND else None

    def _odds_of_floor(self, place: Place, other: str, one: Comparison) -> Odds | None:
        """The same for a floor, as in `l <= r`."""
        if not one.by_row or self._is_size(other):
            return None
        if other != self._previous.get(place.name) or one.occasions < 2:
            return None
        if self._is_size(place.name):
            return Odds.SELDOM if one.occasions >= _FOR_A_RARE_KIND else None
        return Odds.OFTEN if place.holder else Odds.SOMETIMES

    def _is_an_area(self, place: Place, one: Comparison) -> bool:
        """Whether it compares a single value with the product of the first two, and neither is a ceiling."""
        names = one.formula.names
        if one.formula.template is not PRODUCT or place.holder or names != (*self._places,)[:2]:
            return False
        plain = [other for other in self._survey.relations[place.name].comparisons if other.formula.is_name]
        return (
            all(map(self._is_integer, names))
            and self._values[place.name].seen[1] > one.span[0]
            and not any(other.above.is_kept for other in plain if other.formula.names[0] in names)
        )

    @staticmethod
    def _lists_parents(place: Place, formula: Formula) -> bool:
        """Whether it is the position in a list of n-1 values, each of which may name an earlier node."""
        rows = place.holder
        return (
            rows is not None
            and not (isinstance(rows, ListShape) and len([*places_in(rows.body)]) > 1)
            and formula.is_name
            and formula.names == (position_in(rows.name),)
            and isinstance(rows.extent, Formula)
            and rows.extent.template is LESS_ONE
        )

    def _of_length(self, place: Place, one: Comparison) -> Iterator[Order]:
        other = one.formula.names[0]
        if not (one.formula.is_name and self._is_integer(other)) or other in place.own_counts:
            return
        if one.above.is_kept and one.comes_near and self._values[place.name].seen[1] > one.span[0]:
            yield Order(place.length, Name(other), odds=Odds.SOMETIMES)

    def _of_words(self, table: str) -> Iterator[Order]:
        standing = self._survey.invariants.standing(table)
        for invariant, evidence in standing.items():
            match invariant:
                case NoLonger(columns=[short, long]) if self._is_word(short) and self._is_word(long):
                    are_same = SameLength((short, long)) in standing or SameLength((long, short)) in standing
                    may_cross = self._values[short].seen[1] > self._values[long].seen[0]
                    if evidence.supports(invariant) and may_cross and not are_same:
                        yield Order(length_of(short), length_of(long), odds=Odds.SOMETIMES)
                case WithinWord(columns=[name], word=word) if self._is_integer(name) and self._is_word(word):
                    guess, text = self._values[name], self._values[word]
                    is_free = not (self._is_size(name) or text.is_exact) and guess.seen[0] >= 0
                    if is_free and evidence.bits and guess.seen[1] > text.seen[0]:
                        yield Order(Name(name), length_of(word))
