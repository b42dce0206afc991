"""`rows[until EOF]: x y`"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ojharness.base.yamlnodes import Node
from ojharness.contract.language.cursor import Cursor
from ojharness.contract.language.expressions import Env
from ojharness.contract.language.extents.open import USUAL_MOST, OpenExtent, Opening
from ojharness.contract.language.form import Declaration


def positions_to_the_end(file: Any) -> Iterator[int]:
    position = 0
    while file.peek() is not None:
        position += 1
        yield position


class FileEnd(OpenExtent, frozen=True):
    """The extent of a list of rows that takes the rest of the file."""

    HELPERS = (positions_to_the_end,)

    @classmethod
    def from_text(cls, text: str, where: Declaration) -> FileEnd | None:
        return cls("until EOF", 0, USUAL_MOST) if text.split() == ["until", "EOF"] else None

    def of_elements(self, opening: Opening, node: Node) -> FileEnd:
        if not opening.is_row:
            raise node.error("write a[] for the rest of a line, or `rows[until EOF]: a` for a value on each")
        return super().of_elements(opening, node)

    @property
    def needs_lines(self) -> bool:
        return self.opening.may_be_blank

    def measurer(self, name: str, width: int) -> Callable[[Cursor, Env], int]:
        # A last row that is cut short counts, so that the reader comes to it and names what it lacks.
        return lambda cursor, env: -((cursor.at - len(cursor.tokens)) // width)

    def row_counter(self, name: str) -> Callable[[Cursor, Env], Iterable[int]]:
        def numbers(cursor: Cursor, env: Env) -> Iterator[int]:
            number = 0
            while cursor.at < len(cursor.tokens) or (self.opening.may_be_blank and cursor.blank_ahead()):
                number += 1
                yield number

        return numbers

    def rows_ahead(self, cursor: Cursor, width: int | None, room: int) -> int:
        return room

    def validator_positions(self, name: str) -> str:
        return "positions_to_the_end(file)"
