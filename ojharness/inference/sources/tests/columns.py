"""What the tokens that stand under one name have in common."""

import re
from collections.abc import Collection
from decimal import Decimal
from operator import ne
from typing import Any

from ojharness.contract.language.primality import prime

MOST_DISTINCT = 64
SIGN = "."  # In an outline, one character that is neither a letter nor a digit.

_LONGEST_INTEGER = 1200  # Digits: a bound on it must fit in an expression.
_LONGEST_OUTLINED, _MOST_SEGMENTS = 40, 11
_LONGEST_USUAL = 9  # A longer run of digits looks like a word.
_TELLING_DIGITS = 6  # So many digits of only two kinds do too.
_SHORTEST_ALONE, _SHORTEST_BESIDE = 3, 5  # Digits of a word, by whether its line has other values.
_TELLING_LENGTH = 8  # So many digits in all of the same two kinds are no chance either.
_TELLING_CHANGES = {2: 4, 3: 8, 4: 14}  # From digit to digit, that show an alphabet of so many digits.
_FEW_TOKENS = 20
_LONGEST_PRIME = 19  # Digits. Longer numbers are not tested.
_ODD_INTEGER = re.compile(r"^(?:-?0[0-9]|-0)", re.MULTILINE)
_NOT_A_DECIMAL = re.compile(r"^(?!-?(?:0|[1-9][0-9]{0,29})(?:\.[0-9]{1,18})?$)", re.MULTILINE)
_SEGMENT = re.compile(r"[0-9]+|[a-z]+|[A-Z]+|.")


class Column:
    """A summary of the tokens under one name. It stays small, however many it has seen."""

    def __init__(self, *, is_segment: bool = False) -> None:
        self.tokens = self.characters = 0
        self.alphabet: set[str] = set()
        self.distinct: set[bytes] = set()  # It stops growing past MOST_DISTINCT.
        self.lengths: tuple[int, ...] = ()  # The least and the most, like the next two.
        self.numbers: tuple[int | Decimal, ...] = ()
        self.places: tuple[int, ...] = ()
        self.is_integer = self.is_number = True
        self.parities: set[int] = set()  # This and the next two are about integers.
        self.has_zero, self.are_primes = False, True
        self.outline: tuple[str, ...] | None = None if is_segment else ()  # As ("0", SIGN, "0") for 12:30.
        self.segments: list[Column] = []
        self._known = b"\n"  # Bytes that add nothing to the alphabet.

    @property
    def is_digits(self) -> bool:
        return bool(self.alphabet) and self.alphabet <= set("0123456789") and self.lengths[0] > 0

    @property
    def has_numbers(self) -> bool:
        """Whether `numbers` spans all the tokens."""
        return self.is_number or (self.is_digits and self.lengths[1] <= _LONGEST_OUTLINED)

    @property
    def may_be_words(self) -> bool:
        """False once many integers have shown too many different digits for that."""
        if not self.is_integer:
            return True
        is_open = len(self.alphabet) <= max(_TELLING_CHANGES) or self.tokens <= _FEW_TOKENS
        return is_open and "-" not in self.alphabet

    def see(self, tokens: list[bytes]) -> tuple[list[int] | None, list[int]]:
        """Take in more tokens. Returns their values, if all so far are plain integers, and their lengths."""
        joined = b"\n".join(tokens)
        text = joined.decode(errors="replace")
        lengths = [*map(len, tokens if joined.isascii() else text.split("\n"))]
        self.tokens += len(tokens)
        self.characters += len(text)
        self.lengths = _span(self.lengths, min(lengths), max(lengths))
        if joined.translate(None, self._known):
            self.alphabet |= set(text) - {"\n"}
            self._known = "".join(filter(str.isascii, self.alphabet)).encode() + b"\n"
        if len(self.distinct) <= MOST_DISTINCT:
            self.distinct.update(sorted(set(tokens))[: MOST_DISTINCT + 1])
        integers = self._see_integers(text, tokens) if self.is_integer else None
        if integers is None:
            self._see_others(text)
        return integers, lengths

    def _see_integers(self, text: str, tokens: list[bytes]) -> list[int] | None:
        self.is_integer = False
        if self.alphabet - set("-0123456789") or self.lengths[1] > _LONGEST_INTEGER:
            return None
        try:
            integers = [*map(int, tokens)]
        except ValueError:
            return None
        if ("\n0" in f"\n{text}" or "-0" in text) and _ODD_INTEGER.search(text):
            return None
        self.is_integer = True
        self.numbers, self.places = _span(self.numbers, min(integers), max(integers)), (0, 0)
        self.outline = None
        self.has_zero = self.has_zero or 0 in integers
        self.are_primes = (
            self.are_primes and self.lengths[1] <= _LONGEST_PRIME and all(map(prime, set(integers)))
        )
        if len(self.parities) < 2:
            self.parities |= {value & 1 for value in integers}
        return integers

    def _see_others(self, text: str) -> None:
        words = text.split("\n")
        self.is_number = self.is_number and not _NOT_A_DECIMAL.search(text)
        if self.has_numbers:
            self.numbers = _span(self.numbers, Decimal(min(words, key=float)), Decimal(max(words, key=float)))
            places = [len(word.partition(".")[2]) for word in words]
            self.places = _span(self.places, min(places), max(places))
        if self.is_number or self.lengths[1] > _LONGEST_OUTLINED or " " in self.alphabet:
            self.outline = None
        if self.outline is not None:
            self._see_outlines([_SEGMENT.findall(word) for word in set(words)])

    def _see_outlines(self, words: list[list[str]]) -> None:
        outlines = {tuple(map(_class_of, word)) for word in words}
        if self.outline:
            outlines.add(self.outline)
        self.outline = outlines.pop()
        if outlines or not 1 < len(self.outline) <= _MOST_SEGMENTS:
            self.outline = None
            return
        self.segments = self.segments or [Column(is_segment=True) for _ in self.outline]
        for segment, pieces in zip(self.segments, zip(*words, strict=True), strict=True):
            segment.see([piece.encode() for piece in pieces])


def are_spelled(tokens: Collection[bytes]) -> bool:
    """Whether runs of digits look like words. Many a number, such as 700 or 121, has just two digits."""
    longest = max(map(len, tokens))
    if longest > _LONGEST_USUAL or any(len(token) > 1 and token.startswith(b"0") for token in tokens):
        return True
    letters = set(b"".join(tokens))
    if len(letters) > 2 or longest <= 2 or all(len(token.rstrip(b"0")) <= 1 for token in tokens):
        return False
    return letters <= set(b"01") or sum(map(len, tokens)) >= _TELLING_DIGITS


def is_digit_word(column: Column, *, is_alone: bool) -> bool:
    """Whether integers are words over a few digits, such as `8338` and `38833`.

    The evidence is in how often a digit differs from the one before, so `1000000` and `999998` are numbers.
    Tokens that are not alone on their line must be longer.
    """
    if not column.is_digits or len(column.alphabet) > max(_TELLING_CHANGES):
        return False
    shortest = _SHORTEST_ALONE if is_alone else _SHORTEST_BESIDE
    if column.alphabet <= {"0", "1"}:
        mixed = [token for token in column.distinct if len(token) > 2 and token.rstrip(b"0").count(b"1") > 1]
        return sum(map(len, mixed)) >= shortest
    tokens = [token.rstrip(b"0") for token in column.distinct]
    mixed = [token for token in tokens if len(set(token)) > 1]
    if len(column.alphabet) == 2 and len(mixed) > 1 and sum(map(len, tokens)) >= _TELLING_LENGTH and is_alone:
        return True
    changes = sum(sum(map(ne, token, token[1:])) for token in tokens)
    return max(map(len, tokens)) >= shortest and changes >= _TELLING_CHANGES[max(len(column.alphabet), 2)]


def _class_of(segment: str) -> str:
    if not (segment.isascii() and segment.isalnum()):
        return SIGN
    if segment.isdigit():
        return "0"
    return "a" if segment.islower() else "A"


def _span(old: tuple[Any, ...], low: Any, high: Any) -> tuple[Any, ...]:
    return (min(old[0], low), max(old[1], high)) if old else (low, high)
