"""The line-by-line reader that exported validators carry. It uses nothing newer than Python 3.9."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any

from ojharness.contract.language.domains.spelling import MAX_DIGITS


class Invalid(Exception):
    """Why the input is not legal."""


class StrictFile:
    """Single spaces, LF line ends, a final newline, and one spelling for each number."""

    INTEGER = re.compile(r"0|-?[1-9][0-9]*")
    DECIMAL = re.compile(r"(?!-0(\.0+)?\Z)-?(0|[1-9][0-9]*)(\.(?P<places>[0-9]+))?")

    def __init__(self, data: bytes) -> None:
        self.lines = data.decode(errors="surrogateescape").split("\n")
        self.number = 0
        self.words: list[str] = []
        self.at = 0
        self.next_line()

    def next_line(self) -> None:
        self.number += 1
        line = self.peek()
        self.words, self.at = line.split(" ") if line else [], 0

    def peek(self) -> str | None:
        """The current line; None past the last newline."""
        return self.lines[self.number - 1] if self.number < len(self.lines) else None

    def require(self, holds: bool, message: str) -> None:
        if not holds:
            raise Invalid(message)

    def end_line(self) -> None:
        self.require(self.peek() is not None, "expected a line that ends with a newline")
        self.require(self.at == len(self.words), "expected the end of the line")
        self.next_line()

    def end_file(self) -> None:
        self.require(self.peek() is None and not self.lines[-1], "expected the end of the file")

    def word(self, name: str) -> str:
        if self.at == len(self.words):
            raise Invalid(f"expected {name}, found the end of the line or the file")
        self.at += 1
        return self.words[self.at - 1]

    def put_back(self, picture: str, values: list[str] | None) -> None:
        """Make the values of the joined word just read the next words."""
        self.at -= 1
        if values is None:
            raise Invalid(f"expected {picture}, found {self.words[self.at][:40]!r}")
        self.words[self.at : self.at + 1] = values

    def cut(self, cut: Callable[..., list[Any]], join: Callable[..., str], pictures: list[Any]) -> list[Any]:
        """Take the rest of a line with brackets or commas, as one piece for each picture."""
        line = self.rest_of_line("the line")
        try:
            pieces = cut(line, pictures)
        except ValueError as error:
            raise Invalid(str(error)) from None
        self.require(join(pieces, pictures) == line, "a space is missing or stray")
        return pieces

    def take(self, words: list[str]) -> None:
        """Make these the words of the line, once all the others have been read."""
        self.require(self.at == len(self.words), "a list has too many values")
        self.words, self.at = words, 0

    def literal(self, text: str) -> None:
        for word in text.split(" "):
            self.require(self.word(repr(word)) == word, f"expected {word!r}")

    def choice(self, name: str, options: tuple[Any, ...]) -> Any:
        word = self.word(name)
        for option in options:
            if word == str(option):
                return option
        raise Invalid(f"{name}: {word[:40]!r} is not one of {options}")

    def integer(self, name: str, low: int, high: int | None) -> int:
        word = self.word(name)
        if len(word) > MAX_DIGITS or not self.INTEGER.fullmatch(word):
            raise Invalid(f"{name}: expected a plain integer, found {word[:40]!r}")
        value = int(word)
        if value < low or (high is not None and value > high):
            raise Invalid(f"{name}: {word[:40]} is out of range")
        return value

    def decimal(self, name: str, low: Any, high: Any, min_places: int, max_places: int) -> Decimal:
        word = self.word(name)
        match = self.DECIMAL.fullmatch(word) if len(word) <= MAX_DIGITS else None
        if not match or not min_places <= len(match["places"] or "") <= max_places:
            raise Invalid(
                f"{name}: expected {min_places} to {max_places} decimal places, found {word[:40]!r}"
            )
        self.require(low <= Decimal(word) <= high, f"{name}: {word[:40]} is out of range")
        return Decimal(word)

    def rest_of_line(self, name: str) -> str:
        words = self.words[self.at :]
        self.require(not words or bool(words[-1] and (words[0] or not self.at)), f"{name}: a stray space")
        self.at = len(self.words)
        return " ".join(words)

    def string(self, name: str, alphabet: str, low: int, high: int, rest_of_line: bool = False) -> str:
        text = self.rest_of_line(name) if rest_of_line else self.word(name)
        self.require(not text.strip(alphabet), f"{name}: a character is not one of {alphabet!r}")
        self.require(low <= len(text) <= high, f"{name}: its length {len(text)} is out of range")
        return text

    def positions(self, name: str, count: int) -> range:
        self.require(count >= 0, f"{name}: its count is negative")
        return range(1, count + 1)

    def obey(self, rule: str, breach: tuple[int, str] | None) -> None:
        if breach:
            where = f" by element {breach[0]}" if breach[0] >= 0 else ""
            raise Invalid(f"{rule} is broken{where}: {breach[1]}")


def each(values: dict[str, Any], position: str, rows: list[Any], single: str | None) -> Iterator[Any]:
    """The names as they stand at each element of a list."""
    values = dict(values)
    for values[position], row in enumerate(rows, 1):
        values.update({single: row} if single else row)
        yield values
