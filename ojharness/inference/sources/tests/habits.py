"""Habits: conditions that a few examples all keep and that statements often promise, but that may be chance.

A kind of condition is here if real problems have it often enough. One that a guessed rule, a bound or
another habit implies is left out, and of the rest only the likeliest few are kept.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ojharness.inference.domains import Kind
from ojharness.inference.facts import Rule, length_of
from ojharness.inference.layout.shapes import ListShape, Rest
from ojharness.inference.outline import Place
from ojharness.inference.sources.tests.evidence import Evidence
from ojharness.inference.sources.tests.guess import Guess
from ojharness.inference.sources.tests.invariants import Convex, Distinct, Invariant, Sorted
from ojharness.inference.sources.tests.orders import Odds, Orders
from ojharness.inference.sources.tests.survey import Survey
from ojharness.inference.sources.tests.word_invariants import SameLength, StartsWith
from ojharness.inference.terms import Call, Name, Term, Word, call, term

_MOST_HABITS = 4
_FOR_SORTED, _FOR_DISTINCT, _FOR_ONE_FIELD = 1.5, 1.0, 2.0  # Bits.
_FOR_A_POLYGON = 2.0  # Bits: one of four corners.
_FOR_A_DIGIT = 2  # Different words, none with a leading zero.


class Habit(NamedTuple):
    """A condition, with how often such a one is meant."""

    condition: Term
    odds: Odds


def habits_of(
    survey: Survey,
    places: Sequence[Place],
    values: dict[str, Guess],
    rules: Sequence[Rule],
    doubtful: Sequence[Term],
) -> tuple[Term, ...]:
    """The likeliest habits, first to last. `doubtful` are conditions that fell short of being `rules`.

    Many tests have none: what they all keep is a rule.
    """
    if not survey.is_scarce or survey.is_partial:
        return ()
    orders = Orders(survey, places, values)
    found = [Habit(order.condition, order.odds) for order in orders.habits]
    found += _Finder(survey, places, values, rules).habits()
    found += [Habit(one, Odds.SELDOM) for one in doubtful if not orders.set_apart(one)]
    likeliest = dict.fromkeys(habit.condition for habit in sorted(found, key=lambda one: one.odds))
    return (*likeliest,)[:_MOST_HABITS]


class _Finder:
    """Finds the habits of lists and of words."""

    def __init__(
        self, survey: Survey, places: Sequence[Place], values: dict[str, Guess], rules: Sequence[Rule]
    ) -> None:
        self._survey, self._values = survey, values
        self._places = {place.name: place for place in places if place.name in values}
        self._rules = [rule.condition for rule in rules if isinstance(rule.condition, Call)]

    def habits(self) -> Iterator[Habit]:
        for table, holder in {place.table: place.holder for place in self._places.values()}.items():
            standing = {
                invariant: evidence
                for invariant, evidence in self._survey.invariants.standing(table).items()
                if self._places.keys() >= set(invariant.columns)
            }
            is_graph = self._has_rule(table, "tree", "simple", "convex", "convex_cw", "convex_ccw")
            for invariant, evidence in standing.items():
                yield from self._of_words(invariant, evidence)
            if holder and holder.name == table and holder.extent is not Rest.VALUES and not is_graph:
                yield from self._sorted(table, standing)
                yield from self._polygon(table, standing)
                yield from self._distinct(table, standing)
        yield from self._without_leading_zeros()

    def _has_rule(self, name: str, *functions: str) -> bool:
        """Whether one of these functions is a rule about the name."""
        return any(rule.function in functions and Name(name) in rule.operands for rule in self._rules)

    def _is_integer(self, name: str) -> bool:
        return self._values[name].is_plain_integer and self._values[name].kind is Kind.INTEGER

    def _is_word(self, name: str) -> bool:
        return self._values[name].kind is Kind.WORD and not self._places[name].in_array

    def _fields(self, table: str) -> tuple[str, ...]:
        return tuple(name for name, place in self._places.items() if place.table == table)

    def _sorted(self, table: str, standing: dict[Invariant, Evidence]) -> Iterator[Habit]:
        """The first column of a list never falls."""
        name = self._fields(table)[0]
        evidence = standing.get(Sorted((name,), False))
        if not evidence or evidence.bits < _FOR_SORTED or not self._is_integer(name):
            return
        if not self._has_rule(name, "sorted", "permutation", "parents"):
            yield Habit(call("sorted", Name(name)), Odds.SOMETIMES)

    def _polygon(self, table: str, standing: dict[Invariant, Evidence]) -> Iterator[Habit]:
        """Rows of two integers go round a convex polygon, all in one direction. Any triangle does."""
        fields = self._fields(table)
        if len(fields) != 2 or not all(map(self._is_integer, fields)):
            return
        for direction, function in ((1, "convex_ccw"), (-1, "convex_cw")):
            if (evidence := standing.get(Convex(fields, direction))) and evidence.bits >= _FOR_A_POLYGON:
                yield Habit(call(function, Name(table)), Odds.OFTEN)

    def _distinct(self, table: str, standing: dict[Invariant, Evidence]) -> Iterator[Habit]:
        """The likeliest key of a list: a field that plainly never repeats, or else its first two."""
        fields = self._fields(table)
        if any(self._has_rule(name, "distinct", "permutation") for name in fields):
            return
        holder = self._places[fields[0]].holder
        if isinstance(holder, ListShape) and (not holder.row or holder.row.run):
            return
        keys = [(fields[:1], _FOR_ONE_FIELD if fields[1:] else self._bits_for_a_list(fields[0]))]
        keys += [(fields[:2], 0.0)] if fields[1:] else []
        for key, needed in keys:
            evidence = standing.get(Distinct(key))
            if evidence and evidence.bits and evidence.bits >= needed and all(map(self._may_be_a_key, key)):
                yield Habit(call("distinct", *map(Name, key)), Odds.OFTEN)
                return

    def _bits_for_a_list(self, name: str) -> float:
        """A list of indices is often a set, so that any evidence will do."""
        return 0.0 if self._values[name].high.formulas else _FOR_DISTINCT

    def _may_be_a_key(self, name: str) -> bool:
        """Whether it holds integers, or words that are no rows of a grid."""
        guess = self._values[name]
        return self._is_integer(name) or (guess.kind is Kind.WORD and not guess.is_exact)

    def _of_words(self, invariant: Invariant, evidence: Evidence) -> Iterator[Habit]:
        if not all(map(self._is_word, invariant.columns)):
            return
        match invariant:
            case SameLength(columns=[first, second]) if evidence.bits:
                if not self._values[second].is_exact:
                    yield Habit(call("==", length_of(first), length_of(second)), Odds.OFTEN)
            case StartsWith(columns=[word], first=char) if evidence.supports(invariant):
                if char.isalnum() and not self._survey.columns[word].is_digits:
                    yield Habit(term("s[1] == c", s=Name(word), c=Word(char.decode())), Odds.SELDOM)

    def _without_leading_zeros(self) -> Iterator[Habit]:
        for name in filter(self._is_word, self._places):
            column = self._survey.columns[name]
            is_numeral = column.is_integer and "0" in column.alphabet and not column.has_zero
            if is_numeral and len(column.distinct) >= _FOR_A_DIGIT and not self._is_grid_row(name):
                yield Habit(term('s[1] != "0"', s=Name(name)), Odds.SOMETIMES)

    def _is_grid_row(self, name: str) -> bool:
        return self._places[name].holder is not None and self._values[name].is_exact
