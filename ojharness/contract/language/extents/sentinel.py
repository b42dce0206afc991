"""`a[until 0]`, `edges[until 0 0]: u v`"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from typing import Any

from ojharness.base.yamlnodes import Node
from ojharness.contract.language.cursor import Cursor
from ojharness.contract.language.expressions import Env
from ojharness.contract.language.extents.open import USUAL_MOST, OpenExtent, Opening
from ojharness.contract.language.faults import InputFault, quote
from ojharness.contract.language.form import Declaration

_PADDING = b"+-0."  # All in which two spellings of one number can differ.


def is_sentinel(words: list[str], closing: list[str], by_value: bool) -> bool:
    """With `by_value`, 0.00 is 0, as it is to a program that reads numbers."""
    if not by_value or len(words) != len(closing):
        return words == closing
    for index, wanted in enumerate(closing):
        word = words[index]
        if word != wanted and not (
            word.strip("+-0.") == wanted.strip("+-0.")
            and all(re.fullmatch(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)", text) for text in (word, wanted))
            and Decimal(word) == Decimal(wanted)
        ):
            return False
    return True


def positions_to_sentinel(file: Any, closing: list[str], by_value: bool, is_row: bool) -> Iterator[int]:
    position = 0
    while True:
        ahead = [word for word in file.words if word] if is_row else file.words[file.at : file.at + 1]
        if is_sentinel(ahead, closing, by_value):
            return
        position += 1
        yield position


class Sentinel(OpenExtent, frozen=True):
    """The extent of a list that ends at some words: on the line of an array, or on a line of their own."""

    words: tuple[str, ...] = ()

    HELPERS = (is_sentinel, positions_to_sentinel)

    @classmethod
    def from_text(cls, text: str, where: Declaration) -> Sentinel | None:
        keyword, *words = text.split() or [""]
        if keyword != "until" or keyword in where.scope:  # `until -1` is then a count.
            return None
        closing = " ".join(words)
        if len(closing) > 1 and closing[0] == closing[-1] and closing[0] in "'\"":
            closing = closing[1:-1]
        elif closing.upper() == "EOF":
            raise where.node.error(
                f"write EOF for the end of the file, or '{closing}' in quotes for that word"
            )
        elif name := next((word for word in words if word in where.scope), None):
            raise where.node.error(
                f"a list ends at fixed words, not at the value of '{name}'; quote it to mean that text"
            )
        if not closing.strip() or not closing.isprintable():
            raise where.node.error("`until` needs the words that end the list, as in a[until 0], or EOF")
        return cls(" ".join([keyword, *words]), 0, USUAL_MOST, words=tuple(closing.split()))

    def of_elements(self, opening: Opening, node: Node) -> Sentinel:
        if not opening.is_row and len(self.words) > 1:
            raise node.error(f"a list on one line ends at one word, not at {quote(self.closing)}")
        return super().of_elements(opening, node)

    @property
    def closing(self) -> str:
        return " ".join(self.words)

    def is_closing(self, text: str) -> bool:
        return is_sentinel(text.split(), list(self.words), self.opening.has_numbers)

    @property
    def may_be_mistaken(self) -> bool:
        return self.opening.may_be_sentinel

    @property
    def needs_lines(self) -> bool:
        return self.opening.may_be_blank or self._needs_own_line

    @property
    def _needs_own_line(self) -> bool:
        """Whether only the line breaks tell the sentinel from a row, as they tell `0` from `0 5`."""
        return self.opening.may_be_sentinel and self.opening.width != len(self.words)

    def _finder(self, own_line: bool) -> Callable[[Cursor, int], bool]:
        """A function that says whether the sentinel starts at a token."""
        width, core = len(self.words), self.words[0].encode().strip(_PADDING)

        def starts_at(cursor: Cursor, at: int) -> bool:
            return (
                cursor.tokens[at].strip(_PADDING) == core
                and self.is_closing(b" ".join(cursor.tokens[at : at + width]).decode(errors="replace"))
                and (not own_line or cursor.is_whole_line(at, width))
            )

        return starts_at

    def measurer(self, name: str, width: int) -> Callable[[Cursor, Env], int]:
        starts_at = self._finder(self._needs_own_line)

        def measure(cursor: Cursor, env: Env) -> int:
            for length, at in enumerate(range(cursor.at, len(cursor.tokens), width)):
                if starts_at(cursor, at):
                    return length
            if self.opening.is_row:
                return len(cursor.tokens)  # Too many for a table, so they are read one by one to the fault.
            raise InputFault("syntax", f"the closing {quote(self.closing)} is missing", cursor.at, name)

        return measure

    def row_counter(self, name: str) -> Callable[[Cursor, Env], Iterable[int]]:
        starts_at, resembles = self._finder(self._needs_own_line), self._finder(own_line=False)
        may_be_blank = self.opening.may_be_blank

        def numbers(cursor: Cursor, env: Env) -> Iterator[int]:
            number, start, alike = 0, cursor.at, False
            cursor.looking_back.append(
                lambda: alike or cursor.at < start + len(self.words) or starts_at(cursor, start)
            )
            while cursor.at < len(cursor.tokens):
                start, pieces = cursor.at, len(cursor.template)
                alike = not (may_be_blank and cursor.blank_ahead()) and resembles(cursor, start)
                if alike and starts_at(cursor, start):
                    cursor.looking_back.pop()
                    return
                number += 1
                yield number
                # Lenient input can break its lines so that a row turns out to be the sentinel after all.
                first_line = b"".join(cursor.template[pieces:]).partition(b"\n")[0] if alike else b""
                if first_line.count(b"%") == len(self.words):
                    raise InputFault("syntax", f"{quote(self.closing)} needs a line of its own", start)
                if not alike and cursor.at > start and starts_at(cursor, start):  # Reading respelled it.
                    raise InputFault("syntax", f"this row is the closing line {quote(self.closing)}", start)
            cause = f"expected a row or the closing line {quote(self.closing)}, but the file ends"
            raise InputFault("syntax", cause, cursor.at)

        return numbers

    def rows_ahead(self, cursor: Cursor, width: int | None, room: int) -> int:
        if not width:
            return 0
        starts_at, core = self._finder(self._needs_own_line), self.words[0].encode().strip(_PADDING)
        for row, token in enumerate(cursor.tokens[cursor.at : cursor.at + room : width]):
            if token.strip(_PADDING) == core and starts_at(cursor, cursor.at + row * width):
                return row
        return room // width

    def validator_positions(self, name: str) -> str:
        opening = self.opening
        return f"positions_to_sentinel(file, {list(self.words)!r}, {opening.has_numbers}, {opening.is_row})"
