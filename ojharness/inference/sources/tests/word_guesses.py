"""Guesses that tie a word to other values, or restrict its letters."""

import string
from collections.abc import Iterator, Sequence
from itertools import product

from ojharness.inference.domains import Kind
from ojharness.inference.facts import Rule, length_of
from ojharness.inference.outline import Place
from ojharness.inference.sources.tests.guess import Guess, Limit, guessed_rule
from ojharness.inference.sources.tests.survey import Survey
from ojharness.inference.sources.tests.word_invariants import LettersDiffer, SameLength, WithinWord
from ojharness.inference.sources.tests.words import letters_of
from ojharness.inference.terms import Name, Term, Word, call, names_in, value_of

_SURELY_SAME = 5  # Bits, which take three different lengths.
_FEWEST_LETTERS = 7  # In a smaller alphabet, words without repeats are too short to show anything.
_SURELY_DIFFERENT = 12  # Bits.


class WordGuesses:
    """Guesses `rules`, and puts the lengths of words in the bounds of `values`."""

    def __init__(self, survey: Survey, places: Sequence[Place], values: dict[str, Guess]) -> None:
        self._survey, self._values = survey, values
        self._places = {place.name: place for place in places}
        self.rules: list[Rule] = []
        for table in dict.fromkeys(place.table for place in places):
            for invariant, evidence in survey.invariants.standing(table).items():
                if not evidence.supports(invariant):
                    continue
                match invariant:
                    case SameLength(columns=[first, second]):
                        self._tie_lengths(first, second, is_sure=evidence.bits >= _SURELY_SAME)
                    case WithinWord(columns=[name], word=word):
                        self._bound_by_length(name, word)
                    case LettersDiffer(columns=[word]):
                        self.rules += self._no_letter_twice(word, is_sure=evidence.bits >= _SURELY_DIFFERENT)
        self.rules += dict.fromkeys(self._never_empty())

    def _is_single_word(self, name: str) -> bool:
        """Whether it is a word with a range of lengths, and no element of an array."""
        guess, place = self._values.get(name), self._places.get(name)
        return bool(guess and place and guess.kind is Kind.WORD and not place.in_array)

    def _tie_lengths(self, first: str, second: str, *, is_sure: bool) -> None:
        if not (self._is_single_word(first) and self._is_single_word(second)):
            return
        guess = self._values[second]
        if guess.seen[0] < guess.seen[1] and not guess.is_exact:
            guess.low, guess.high = (Limit(None, (length_of(first),), is_sure=is_sure) for _ in range(2))

    def _bound_by_length(self, name: str, word: str) -> None:
        """Let an integer be a position in an earlier word, unless a formula says more already."""
        guess, order = self._values.get(name), [*self._places]
        if not (guess and guess.kind is Kind.INTEGER and guess.is_plain_integer) or guess.high.formulas:
            return
        if not self._is_single_word(word) or self._values[word].is_exact:
            return
        is_likely = self._places[name].holder is not None or guess.seen[1] > self._values[word].seen[0]
        if self._survey.is_scarce and not self._places[name].holder:
            return  # A single value that is so small is a habit.
        if order.index(word) < order.index(name) and guess.seen[0] >= 0 and is_likely:
            guess.high = Limit(guess.high.constant, (length_of(word),))

    def _no_letter_twice(self, name: str, *, is_sure: bool) -> Iterator[Rule]:
        """One rule for each letter, since the language has none for all."""
        column = self._survey.columns[name]
        if not self._is_single_word(name) or len(column.alphabet) < _FEWEST_LETTERS:
            return
        letters = letters_of(column)
        if letters <= set(string.ascii_lowercase) or letters <= set(string.ascii_uppercase):
            high = self._values[name].high
            high.constant = high.constant and min(high.constant, len(letters))
            for letter in sorted(letters):
                yield guessed_rule(call("<=", call("count", Name(name), Word(letter)), 1), is_sure=is_sure)

    def _never_empty(self) -> Iterator[Rule]:
        """Keep the formula of a word's length above 0, where no test has an empty word."""
        for guess in self._values.values():
            if guess.kind is Kind.WORD and guess.is_exact and guess.seen[0] > 0:
                for length in filter(self._may_be_zero, guess.high.formulas):
                    yield guessed_rule(call(">=", length, 1), is_sure=True)

    def _may_be_zero(self, length: Term) -> bool:
        """Whether it is below 1 at some corner of the constant ranges of its names."""
        names = [name for name in names_in(length) if name in self._values]
        ends = [(self._values[name].low.constant, self._values[name].high.constant) for name in names]
        corners = (dict(zip(map(Name, names), corner, strict=True)) for corner in product(*ends))
        lengths = (value_of(length, dict(corner.items())) for corner in corners)
        return any(value is not None and value < 1 for value in lengths)
