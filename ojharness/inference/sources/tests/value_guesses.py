"""The domain of each name, from what a survey saw of it."""

import math
import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from msgspec.structs import replace

from ojharness.inference.draft import RANGE, Bound, Kind, Number, Values
from ojharness.inference.layout.formulas import GROWING, Formula
from ojharness.inference.layout.shapes import Rest, counts_in, lists_in
from ojharness.inference.outline import Place
from ojharness.inference.rounding import nearly_round, round_up
from ojharness.inference.sources.tests.bounds import Chosen, Setting, exact_length, lower_bounds, upper_bounds
from ojharness.inference.sources.tests.columns import Column, are_spelled
from ojharness.inference.sources.tests.relations import Comparison
from ojharness.inference.sources.tests.survey import Survey, length_of, width_of
from ojharness.inference.sources.tests.words import alphabet_of, choices_of, pattern_of, quoted

_LEAST_CEILING = 10
_JOINTS = frozenset(":/-,.()")
_LONGEST_PADDED = 4
_FEW_CHOICES, _REPEATS = 8, 6


class ValueGuesses:
    """`values` and `joined` are those of a draft."""

    def __init__(self, survey: Survey, places: Sequence[Place], hidden: Collection[str]) -> None:
        """No bound uses the `hidden` names."""
        self._survey, self._is_scarce = survey, survey.is_scarce
        self._has_seen_all = survey.shows_bounds and not survey.is_partial
        self._hidden = set(hidden)
        self._previous = {second.name: first.name for first, second in pairwise(places)}
        self.sizes = {name for formula in counts_in(survey.layout) for name in formula.names}
        self.values: dict[str, Values] = {}
        self.joined: dict[str, str] = {}
        self._lengths = {place.name: self._exact_length(place) for place in places}
        self.sizes |= {name for one in self._lengths.values() if one for name in one.comparison.formula.names}
        for place in places:
            self._guess(place)
            if place.name not in self.values or self.values[place.name].form != RANGE:
                self._hidden.add(place.name)
        for node in lists_in(survey.layout):
            if not isinstance(node.extent, Formula):
                name, seen = length_of(node.name), survey.rows.get(node.name, (0, 0))
                self.values[name] = self._ranged(Kind.LIST, RANGE, name, seen, Place(name, "", None))

    def _comparisons(self, key: str) -> list[Comparison]:
        comparisons = self._survey.relations[key].comparisons
        return [one for one in comparisons if self._hidden.isdisjoint(one.formula.names)]

    def _setting(self, place: Place, seen: Sequence[Number]) -> Setting:
        span, is_size = (int(seen[0]), int(seen[1])), place.name in self.sizes
        return Setting(
            span,
            self.sizes,
            place.own_counts,
            self._previous.get(place.name, ""),
            is_size,
            self._is_scarce,
        )

    def _exact_length(self, place: Place) -> Chosen | None:
        column = self._survey.columns[place.name]
        if not column.tokens or place.name in self.sizes or (column.is_number and not column.is_digits):
            return None
        # A number of two digits after a 2 is no word, unless that goes on through other lengths.
        is_odd = are_spelled(column.distinct)
        if column.is_integer and not is_odd and (self._is_scarce or column.lengths[0] == column.lengths[1]):
            return None
        return exact_length(self._comparisons(width_of(place.name)), self._setting(place, column.lengths))

    def _guess(self, place: Place) -> None:
        name, column = place.name, self._survey.columns[place.name]
        if not column.tokens:
            self.values[name] = Values(Kind.INTEGER, RANGE, Bound(1), Bound(1))
        elif exact := self._lengths[name]:
            bound = Bound(0, (exact.text,))
            self.values[name] = Values(Kind.WORD, _word_form(column), bound, bound, column.lengths)
        elif column.is_integer and (name in self.sizes or not _is_binary_word(column)):
            self.values[name] = self._integers(place, column)
        elif column.is_number and not column.is_digits:
            self.values[name] = self._decimals(column)
        elif padded := self._padded(column):
            self.values[name] = padded
        elif not place.in_array and (fixed := _fixed_word(column)):
            self.joined[name] = fixed
        elif not place.run and column.outline and _is_joined(column):
            self._join(name, column)
        elif not column.is_digits and (
            form := column.lengths[0] and (choices_of(column) or pattern_of(column))
        ):
            self.values[name] = Values(Kind.FIXED, form)
        elif column.is_number and column.lengths[0] < column.lengths[1] and not _is_binary_word(column):
            self.values[name] = Values(Kind.FIXED, _long_number_form(column))
        else:
            is_text = place.run is not None and place.run.extent is Rest.TEXT
            form = _word_form(column, is_text)
            self.values[name] = self._ranged(Kind.WORD, form, width_of(name), column.lengths, place)

    def _integers(self, place: Place, column: Column) -> Values:
        options = sorted(map(int, column.distinct))
        is_choice = (
            len(options) <= min(_FEW_CHOICES, column.tokens / _REPEATS) and place.name not in self.sizes
        )
        if is_choice and options[-1] - options[0] >= len(options) and self._has_seen_all:
            return Values(Kind.FIXED, " | ".join(map(str, options)))
        kind = Kind.SIZE if place.name in self.sizes else Kind.INTEGER
        return self._ranged(kind, RANGE, place.name, column.numbers, place, _is_a_code(column))

    def _decimals(self, column: Column) -> Values:
        low, high = column.numbers
        if self._is_scarce:
            low, high = min(low, 1) if low > 0 else -round_up(-low) if low else 0, round_up(high)
        low, high = (int(end) if end == int(end) else end for end in (low, high))
        least, most = column.places
        form = f"{{decimal: {RANGE}, places: {most if least == most else f'{least}..{most}'}}}"
        return Values(Kind.DECIMAL, form, Bound(low), Bound(high), column.numbers)

    def _padded(self, column: Column) -> Values | None:
        shortest, longest = column.lengths
        if (
            not column.is_digits
            or not 1 < shortest == longest <= _LONGEST_PADDED
            or len(column.alphabet) <= 2
        ):
            return None
        low, high = map(int, column.numbers)
        form = f"{{integer: {RANGE}, digits: {longest}}}"
        return Values(Kind.INTEGER, form, Bound(low), Bound(high), (low, high))

    def _join(self, name: str, column: Column) -> None:
        self.joined[name] = ""
        for index, (kind, segment) in enumerate(zip(column.outline or (), column.segments, strict=True)):
            self.joined[name] += (piece := f"{name}j{index}") if kind == "0" else min(segment.alphabet)
            if kind == "0":
                low, high = map(int, segment.numbers)
                width = segment.lengths[0]
                is_plain = segment.is_integer and (width == 1 or width < segment.lengths[1])
                form = RANGE if is_plain else f"{{integer: {RANGE}, digits: {width}}}"
                self.values[piece] = Values(Kind.INTEGER, form, Bound(low), Bound(high), (low, high))

    def _is_below(self, first: Chosen, second: Chosen) -> bool:
        """Whether the earlier domains say that the first is the tighter of two bounds."""
        low, high = first.comparison.formula, second.comparison.formula
        if first is second or not high.is_name or not {*low.names, *high.names} <= self.values.keys():
            return False
        if first.text in self.values[high.text].low.formulas and second.offset >= 0:
            return True
        tops = {low.names[0], *self.values[low.names[0]].high.formulas}
        return (
            high.text in tops
            and low.template not in GROWING
            and (first.offset <= second.offset or not low.is_name)
        )

    def _ranged(
        self, kind: Kind, form: str, key: str, seen: Sequence[Number], place: Place, is_code: bool = False
    ) -> Values:
        setting = self._setting(place, seen)._replace(is_size=kind is not Kind.INTEGER)
        comparisons = (
            [] if is_code and kind is Kind.INTEGER and setting.seen[1] <= 1 else self._comparisons(key)
        )
        if kind is Kind.WORD:  # Lengths are small, so they lie below any number by chance.
            comparisons = [one for one in comparisons if len(one.above.met_at) > 2 and one.above.is_met]
        uppers = upper_bounds(comparisons, setting)
        lowers = lower_bounds(comparisons, setting, is_index=bool(uppers and place.holder))
        uppers = [one for one in uppers if not any(self._is_below(other, one) for other in uppers)] or uppers
        low, high = setting.seen
        is_constant = low == high and self._survey.columns[place.name].tokens >= 3 and kind is Kind.WORD
        if not self._survey.shows_bounds and not (
            is_constant or (is_code and kind is Kind.INTEGER and not uppers)
        ):
            low, high = _widened(low, high)
        else:
            low, high = int(nearly_round(low)) if low < 0 else low, int(nearly_round(high))
            if kind is not Kind.INTEGER and low > _LEAST_CEILING and not is_constant:
                low = 2  # Such tests were all made large, and say nothing of the least size.
        caps_high = self._has_seen_all and all(one.span[1] > 2 * max(high, 1) for one in uppers)
        caps_low = all(one.span[0] < low for one in lowers)
        is_sure = bool(uppers) and not self._is_scarce and all(one.is_met_again_and_again for one in uppers)
        top = replace(_bound(high, uppers, caps_high), is_sure=is_sure and kind is Kind.INTEGER)
        return Values(kind, form, _bound(low, lowers, caps_low), top, tuple(seen))


def _bound(constant: int, chosen: Sequence[Chosen], caps: bool) -> Bound:
    return Bound(constant, tuple(one.text for one in chosen), caps and bool(chosen))


def _widened(low: int, high: int) -> tuple[int, int]:
    ceiling = max(round_up(max(high, -low)), _LEAST_CEILING)
    return (-ceiling if low < 0 else min(low, 1)), (ceiling if high > 0 or low >= 0 else high)


def _is_a_code(column: Column) -> bool:
    """Whether a few small values come so often that there seem to be no others, as with 0 and 1."""
    values = len(column.distinct)
    return 1 < values <= 3 and column.tokens >= 2 * values and 0 <= column.numbers[0] < column.numbers[1] <= 3


def _is_binary_word(column: Column) -> bool:
    """Powers of ten are numbers."""
    is_mixed = any(token.rstrip(b"0").count(b"1") > 1 for token in column.distinct)
    return column.alphabet <= {"0", "1"} and column.lengths[1] > 2 and is_mixed


def _is_joined(column: Column) -> bool:
    numbers = [one for kind, one in zip(column.outline or (), column.segments, strict=True) if kind == "0"]
    fits = all(one.numbers and (one.is_integer or one.lengths[0] == one.lengths[1]) for one in numbers)
    joints = [one.alphabet for one in column.segments if one not in numbers]
    return len(numbers) > 1 and fits and all(len(joint) == 1 and joint <= _JOINTS for joint in joints)


def _fixed_word(column: Column) -> str | None:
    word = min(column.distinct).decode(errors="replace")
    is_fixed = len(column.distinct) == 1 and column.tokens >= 3 and re.fullmatch(r"[!-&(-~]{1,30}", word)
    return f"'{word}'" if is_fixed else None


def _word_form(column: Column, is_text: bool = False) -> str:
    key = "text" if is_text or " " in column.alphabet else "chars"
    return f"{{{key}: {quoted(alphabet_of(column))}, length: {RANGE}}}"


def _long_number_form(column: Column) -> str:
    return f'{{pattern: "[1-9][0-9]{{0,{math.ceil(nearly_round(column.lengths[1])) - 1}}}"}}'
