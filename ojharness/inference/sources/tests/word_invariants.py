"""Candidate invariants about words: how their lengths compare, and which letters they hold."""

import math
from collections.abc import Iterator
from itertools import combinations, islice, permutations
from operator import le

from ojharness.inference.sources.tests.invariants import Invariant, Occurrence

_COMPARED = 4  # Of a wide table, only the first columns are set against others.
_LETTERS = 26
_SHORTEST_TELLING = 2  # Single characters are equally long, and have a first, whatever the problem.


class SameLength(Invariant, frozen=True):
    """Two words of a row are equally long. Each length at which they are gives a bit, and a long one two."""

    def weigh(self, seen: Occurrence) -> float | None:
        first, second = (seen.lengths[name] for name in self.columns)
        return sum(min(math.log2(length or 1), 2) for length in set(first)) if first == second else None


class NoLonger(Invariant, frozen=True):
    """The first word of a row is at most as long as the second."""

    BITS = 2

    def weigh(self, seen: Occurrence) -> float | None:
        first, second = (seen.lengths[name] for name in self.columns)
        return seen.rows if all(map(le, first, second)) else None


class WithinWord(Invariant, frozen=True):
    """An integer is at most the length of a word, which is in its row or beside its list."""

    word: str

    def weigh(self, seen: Occurrence) -> float | None:
        values = seen.integers[self.columns[0]]
        if self.word in seen.lengths_beside:
            length = seen.lengths_beside[self.word]
            if max(values) > length:
                return None
            return seen.rows if 2 * max(values) >= length else 0.0
        return seen.rows if all(map(le, values, seen.lengths[self.word])) else None


class StartsWith(Invariant, frozen=True):
    """Each word of a column has the same first character."""

    first: bytes

    def weigh(self, seen: Occurrence) -> float | None:
        words = set(seen.tokens[self.columns[0]])
        if not all(word.startswith(self.first) for word in words):
            return None
        return sum(len(word) >= _SHORTEST_TELLING for word in words)


class LettersDiffer(Invariant, frozen=True):
    """No word of a column has a letter twice."""

    def weigh(self, seen: Occurrence) -> float | None:
        words = set(seen.tokens[self.columns[0]])
        if any(len(set(word)) < len(word) for word in words):
            return None
        return sum(math.comb(len(word), 2) for word in words) / _LETTERS / math.log(2)


def word_invariants_about(seen: Occurrence) -> Iterator[Invariant]:
    """All those worth weighing for a list, given the first occurrence that has rows."""
    words = [*islice(seen.lengths, _COMPARED)]
    yield from map(SameLength, combinations(words, 2))
    yield from map(NoLonger, permutations(words, 2))
    for name in islice(seen.integers, _COMPARED):
        for word in (*words, *islice(seen.lengths_beside, _COMPARED)):
            if word != name:
                yield WithinWord((name,), word)
    for name in seen.words[:_COMPARED]:
        yield from (StartsWith((name,), seen.tokens[name][0][:1]), LettersDiffer((name,)))
