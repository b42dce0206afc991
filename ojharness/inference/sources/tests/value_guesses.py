"""The domain of each name, from what a survey saw of it."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import dropwhile, pairwise

from ojharness.inference.domains import Kind
from ojharness.inference.facts import (
    FROM_TESTS,
    Choices,
    Decimals,
    Fact,
    Form,
    Integers,
    Joined,
    Letters,
    Pattern,
    Spelling,
    length_of,
)
from ojharness.inference.layout.formulas import GROWING, SLOT_PREFIX, Formula
from ojharness.inference.layout.shapes import LineShape, Rest, counts_in, lists_in, nodes_in
from ojharness.inference.outline import Place
from ojharness.inference.rounding import Number, nearly_round, round_up
from ojharness.inference.sources.tests.bounds import (
    BoundContext,
    ChosenBound,
    exact_length,
    lower_bounds,
    upper_bounds,
)
from ojharness.inference.sources.tests.columns import Column, are_spelled, is_digit_word
from ojharness.inference.sources.tests.guess import Guess, Limit
from ojharness.inference.sources.tests.relations import Comparison, Relations
from ojharness.inference.sources.tests.survey import Survey, rows_of
from ojharness.inference.sources.tests.words import alphabet_of, choices_of, pattern_of
from ojharness.inference.terms import Name, Term, Word, shifted

_LEAST_CEILING = 10  # A widened range goes at least so far.
_SEPARATORS = frozenset(":/-,.()")
_NOON, _LAST_HOUR, _LAST_MINUTE = 12, 23, 59
_LONGEST_PADDED = 4  # Digits of a number with leading zeros.
_DIGITS_OF_A_WORD = 4  # Beyond the first two of each, in numbers that are as long as an earlier value says.
_FEW_CHOICES, _REPEATS = 8, 6  # Integers are choices if they are so few, and each comes so often on average.


class ValueGuesses:
    """`values` has a guess for each name that the tests hold. The guessers of rules may refine it."""

    def __init__(self, survey: Survey, places: Sequence[Place], hidden: Collection[str]) -> None:
        """No bound uses the `hidden` names."""
        self._survey, self._is_scarce = survey, survey.is_scarce
        self._has_seen_all = survey.shows_bounds and not survey.is_partial
        self._hidden = set(hidden)
        self._first = next((place.name for place in places if place.name not in hidden), "")
        self._previous = {second.name: first.name for first, second in pairwise(places)}
        self.sizes = {name for formula in counts_in(survey.layout) for name in formula.names}
        self._places = {place.name: place for place in places}
        lines = [node for node in nodes_in(survey.layout) if isinstance(node, LineShape)]
        self._alone = {line.head[0] for line in lines if len(line.head) == 1 and not (line.run or line.tail)}
        self.values: dict[str, Guess] = {}
        self._lists: dict[str, Guess] = {}  # The lengths of those that have no count.
        self._lengths = {place.name: self._exact_length(place) for place in places}
        self.sizes |= {name for one in self._lengths.values() if one for name in one.comparison.formula.names}
        for place in places:
            self._guess(place)
            if place.name not in self.values or not self.values[place.name].is_plain_integer:
                self._hidden.add(place.name)
        for first, second in pairwise(places) if self._is_scarce else ():
            self._share_ceiling(first, second)
        for place in places if self._is_scarce else ():
            self._count_from_zero(place)
        for node in lists_in(survey.layout):
            if not isinstance(node.extent, Formula) and (seen := survey.rows.get(node.name)):
                key = rows_of(node.name)
                place = Place(key, "", None)
                self._lists[node.name] = self._ranged(Kind.LIST, Integers(), seen, place)

    def facts(self) -> Iterator[Fact]:
        for name, guess in self.values.items():
            for spelling in dict.fromkeys([guess.spelling, *self._plain_spellings(name)]):
                yield Form(name, spelling, FROM_TESTS)
            yield from guess.bounds(self._places[name].length if guess.kind is Kind.WORD else Name(name))
        for name, guess in self._lists.items():
            yield from guess.bounds(length_of(name))

    def seen(self) -> dict[Term, tuple[Number, ...]]:
        """The least and the most of each subject, whichever spelling wins in the end."""
        seen = {length_of(name): guess.seen for name, guess in self._lists.items()}
        for name, guess in self.values.items():
            if not (column := self._survey.columns[name]).tokens:  # It is a part of a joined word.
                seen[Name(name)] = guess.seen
                continue
            seen[self._places[name].length] = column.lengths
            if column.has_numbers:
                seen[Name(name)] = tuple(map(_whole_if_possible, column.numbers))
        return seen

    def _plain_spellings(self, name: str) -> Iterator[Spelling]:
        """The other ways to read a column, for when a stated bound does not suit the likeliest."""
        column = self._survey.columns[name]
        if column.tokens and column.is_integer:
            yield Integers()
        if column.tokens:
            yield _letters(column, self._places[name])

    def _comparisons(self, relations: Relations) -> list[Comparison]:
        return [one for one in relations.comparisons if self._hidden.isdisjoint(one.formula.names)]

    def _context(self, place: Place, seen: Sequence[Number]) -> BoundContext:
        span, is_size = (int(seen[0]), int(seen[1])), place.name in self.sizes
        return BoundContext(
            span,
            self.sizes,
            place.own_counts,
            self._later_counts(place),
            self._first,
            self._previous.get(place.name, ""),
            place.holder is not None,
            is_size,
            self._is_scarce,
        )

    def _later_counts(self, place: Place) -> set[str]:
        """The names that count the lists after a place."""
        later = [*dropwhile(place.__ne__, self._places.values())][1:]
        return {name for other in later for name in other.own_counts}

    def _exact_length(self, place: Place) -> ChosenBound | None:
        column = self._survey.columns[place.name]
        if not column.tokens or place.name in self.sizes or (column.is_number and not column.is_digits):
            return None
        comparisons = self._comparisons(self._survey.widths[place.name])
        exact = exact_length(comparisons, self._context(place, column.lengths))
        if not exact or not column.is_integer or are_spelled(column.distinct):
            return exact
        # A number of two digits after a 2 is no word, unless that goes on through other lengths.
        if not self._is_scarce:
            return exact if column.lengths[0] < column.lengths[1] else None
        is_named = exact.comparison.formula.is_name and exact.offset == 0
        digits = sum(len(token) - 2 for token in column.distinct if len(token.rstrip(b"0")) > 2)
        return exact if is_named and digits >= _DIGITS_OF_A_WORD and not place.in_array else None

    def _guess(self, place: Place) -> None:
        column = self._survey.columns[place.name]
        if column.tokens:
            self.values[place.name] = self._likeliest(place, column)

    def _share_ceiling(self, first: Place, second: Place) -> None:
        """Give the first of two fields the ceiling of the second, if that is an index and both keep it.

        In a few rows `l r`, the values of l are too small to show their own.
        """
        one, other = self.values.get(first.name), self.values.get(second.name)
        if not (one and other and first.holder and first.table == second.table):
            return
        if one.kind is not Kind.INTEGER or not one.is_plain_integer or other.kind is not Kind.INTEGER:
            return
        if one.seen[0] < 0 or any(name not in first.own_counts for name in one.high.bounding_names):
            return
        tops = other.high.formulas
        for comparison in self._survey.relations[first.name].comparisons:
            formula = comparison.formula
            is_outer = not comparison.by_row and formula.names[0] not in first.own_counts
            if is_outer and tops == (formula.term,) and comparison.above.is_kept:
                one.high = Limit(one.high.constant, tops, is_sure=other.high.is_sure)
                if self._keeps_order(first, second):
                    other.low.formulas = (Name(first.name),)

    def _count_from_zero(self, place: Place) -> None:
        """Let an index that never reaches n stop at n-1, if other indices below n show a 0."""
        guess = self.values.get(place.name)
        if not (guess and guess.kind is Kind.INTEGER and place.holder):
            return
        for one in self._survey.relations[place.name].comparisons:
            if guess.high.formulas != (one.formula.term,) or one.above.is_touched or not one.above.is_kept:
                continue
            last = (shifted(one.formula.term, -1),)
            if any(other.high.formulas == last and other.seen[0] == 0 for other in self.values.values()):
                guess.high.formulas, guess.low.constant, guess.low.caps = last, 0, False

    def _keeps_order(self, first: Place, second: Place) -> bool:
        """Whether the second has no floor yet, and is never below the first."""
        comparisons = self._survey.relations[second.name].comparisons
        is_kept = any(one.formula.term == Name(first.name) and one.below.is_kept for one in comparisons)
        return is_kept and not self.values[second.name].low.formulas

    def _likeliest(self, place: Place, column: Column) -> Guess:
        """Guess the domain of one column, trying the most telling types first."""
        name, is_word = place.name, is_digit_word(column, is_alone=place.name in self._alone)
        if exact := self._lengths[name]:
            low, high = (Limit(None, (exact.term,), is_sure=exact.is_plainly_a_length) for _ in range(2))
            return Guess(Kind.WORD, _letters(column), low, high, column.lengths)
        if column.is_integer and (name in self.sizes or not is_word):
            return self._integers(place, column)
        if column.is_number and not column.is_digits:
            return self._decimals(column)
        if _is_padded(column) and not column.is_integer:
            return _as_seen(column, Integers(column.lengths[1]))
        word = None if place.in_array else _fixed_word(column)
        if word:
            return _rangeless(Joined((word,)))
        if not place.run and column.outline and _is_joined(column):
            return _rangeless(self._join(name, column))
        if not column.is_digits and column.lengths[0] > 0:
            spelling = choices_of(column) or pattern_of(column)
            if spelling:
                return _rangeless(spelling)
        if column.is_number and column.lengths[0] < column.lengths[1] and not is_word:
            return _rangeless(Pattern(f"[1-9][0-9]{{0,{math.ceil(nearly_round(column.lengths[1])) - 1}}}"))
        return self._ranged(Kind.WORD, _letters(column, place), column.lengths, place)

    def _integers(self, place: Place, column: Column) -> Guess:
        options = sorted(map(int, column.distinct))
        is_choice = (
            len(options) <= min(_FEW_CHOICES, column.tokens / _REPEATS) and place.name not in self.sizes
        )
        if is_choice and options[-1] - options[0] >= len(options) and self._has_seen_all:
            return _rangeless(Choices(tuple(map(str, options))))
        kind = Kind.SIZE if place.name in self.sizes else Kind.INTEGER
        return self._ranged(kind, Integers(), column.numbers, place, _is_a_code(column))

    def _decimals(self, column: Column) -> Guess:
        low, high = column.numbers
        if self._is_scarce:
            low, high = -round_up(-low) if low < 0 else min(low, 1), round_up(high)
        ends = Limit(_whole_if_possible(low)), Limit(_whole_if_possible(high))
        return Guess(Kind.DECIMAL, Decimals(*column.places), *ends, column.numbers)

    def _join(self, name: str, column: Column) -> Joined:
        """Split a word such as `12:30`, and guess each of its numbers."""
        parts: list[Name | Word] = []
        for index, (kind, segment) in enumerate(zip(column.outline or (), column.segments, strict=True)):
            if kind != "0":
                parts.append(Word(min(segment.alphabet)))
                continue
            part = Name(f"{name}{SLOT_PREFIX}{index}")
            parts.append(part)
            width = segment.lengths[0]
            is_plain = segment.is_integer and (width == 1 or width < segment.lengths[1])
            self.values[part.name] = _as_seen(segment, Integers(0 if is_plain else width))
        if self._is_scarce and all(part == Word(":") for part in parts if isinstance(part, Word)):
            _widen_to_clock([self.values[part.name] for part in parts if isinstance(part, Name)])
        return Joined(tuple(parts))

    def _is_below(self, first: ChosenBound, second: ChosenBound) -> bool:
        """Whether the earlier domains say that the first is the tighter of two bounds."""
        low, high = first.comparison.formula, second.comparison.formula
        if first is second or not high.is_name or not {*low.names, *high.names} <= self.values.keys():
            return False
        if first.term in self.values[high.names[0]].low.formulas and second.offset >= 0:
            return True
        tops = {Name(low.names[0]), *self.values[low.names[0]].high.formulas}
        return (
            high.term in tops
            and low.template not in GROWING
            and (first.offset <= second.offset or not low.is_name)
        )

    def _ranged(
        self,
        kind: Kind,
        spelling: Spelling,
        seen: Sequence[Number],
        place: Place,
        is_code: bool = False,
    ) -> Guess:
        """Guess both ends of a range: the likely formulas, and constants from what was seen."""
        context = self._context(place, seen)._replace(is_size=kind is not Kind.INTEGER)
        relations = (self._survey.widths if kind is Kind.WORD else self._survey.relations)[place.name]
        is_flag = is_code and kind is Kind.INTEGER and context.seen[1] <= 1
        comparisons = [] if is_flag else self._comparisons(relations)
        if kind is Kind.WORD:  # Lengths are small, so they lie below any number by chance.
            comparisons = [one for one in comparisons if len(one.above.met_at) > 2 and one.above.is_met]
        uppers = upper_bounds(comparisons, context)
        lowers = lower_bounds(comparisons, context, is_index=bool(uppers and place.holder))
        uppers = [one for one in uppers if not any(self._is_below(other, one) for other in uppers)] or uppers
        low, high = context.seen
        is_constant = low == high and self._survey.columns[place.name].tokens >= 3 and kind is Kind.WORD
        is_complete = is_constant or (is_code and kind is Kind.INTEGER and not uppers)
        if not self._survey.shows_bounds and not is_complete:
            low, high = _widened(low, high)
        else:
            low = int(nearly_round(low)) if low < 0 else low
            high = int(nearly_round(high))
            if kind is not Kind.INTEGER and low > _LEAST_CEILING and not is_constant:
                low = 2  # Such tests were all made large, and say nothing of the least size.
        caps_high = self._has_seen_all and all(one.span[1] > 2 * max(high, 1) for one in uppers)
        caps_low = all(one.span[0] < low for one in lowers)
        is_sure = bool(uppers) and all(
            one.is_an_index(context) if self._is_scarce else one.is_met_again_and_again for one in uppers
        )
        bottom, top = _limit(low, lowers, caps_low), _limit(high, uppers, caps_high)
        top.is_sure = is_sure and kind is Kind.INTEGER
        return Guess(kind, spelling, bottom, top, tuple(seen))


def _widen_to_clock(parts: Sequence[Guess]) -> None:
    """Let a few words such as `09:30` go through all the minutes, and all the hours if they are such."""
    first, *others = parts
    if not all(one.spelling == Integers(2) and one.seen[1] <= _LAST_MINUTE for one in others):
        return
    for one in others:
        one.low, one.high = Limit(0), Limit(_LAST_MINUTE)
    if _NOON < first.seen[1] <= _LAST_HOUR:
        first.low, first.high = Limit(0), Limit(_LAST_HOUR)


def _limit(constant: int, chosen: Sequence[ChosenBound], caps: bool) -> Limit:
    return Limit(constant, tuple(one.term for one in chosen), caps and bool(chosen))


def _rangeless(spelling: Spelling) -> Guess:
    return Guess(Kind.FIXED, spelling, Limit(), Limit())


def _as_seen(column: Column, spelling: Integers) -> Guess:
    low, high = map(int, column.numbers)
    return Guess(Kind.INTEGER, spelling, Limit(low), Limit(high), (low, high))


def _whole_if_possible(number: Number) -> Number:
    return int(number) if number == int(number) else number


def _is_padded(column: Column) -> bool:
    shortest, longest = column.lengths
    has_one_width = shortest == longest and 1 < longest <= _LONGEST_PADDED
    return column.is_digits and has_one_width and len(column.alphabet) > 2


def _widened(low: int, high: int) -> tuple[int, int]:
    """Stretch the range that a few examples show to round ends."""
    ceiling = max(round_up(max(high, -low)), _LEAST_CEILING)
    return (-ceiling if low < 0 else min(low, 1)), (ceiling if high > 0 or low >= 0 else high)


def _is_a_code(column: Column) -> bool:
    """Whether a few small values come so often that there seem to be no others, as with 0 and 1."""
    values = len(column.distinct)
    if values not in (2, 3) or column.tokens < 2 * values:
        return False
    low, high = column.numbers
    return low >= 0 and high <= 3


def _is_joined(column: Column) -> bool:
    """Whether the tokens are numbers with fixed separators between them, such as `12:30`."""
    numbers = [one for kind, one in zip(column.outline or (), column.segments, strict=True) if kind == "0"]
    fits = all(one.numbers and (one.is_integer or one.lengths[0] == one.lengths[1]) for one in numbers)
    separators = [one.alphabet for one in column.segments if one not in numbers]
    return (
        len(numbers) > 1
        and fits
        and all(len(separator) == 1 and separator <= _SEPARATORS for separator in separators)
    )


def _fixed_word(column: Column) -> Word | None:
    word = min(column.distinct).decode(errors="replace")
    is_fixed = len(column.distinct) == 1 and column.tokens >= 3 and re.fullmatch(r"[!-&(-~]{1,30}", word)
    return Word(word) if is_fixed else None


def _letters(column: Column, place: Place | None = None) -> Letters:
    is_text = place is not None and place.run is not None and place.run.extent is Rest.TEXT
    return Letters(alphabet_of(column), is_text or " " in column.alphabet)
