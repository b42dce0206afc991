"""`a[]`"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from ojharness.base.yamlnodes import Node
from ojharness.contract.language.cursor import Cursor
from ojharness.contract.language.expressions import Env
from ojharness.contract.language.extents.open import USUAL_MOST, OpenExtent, Opening
from ojharness.contract.language.form import Declaration


class LineEnd(OpenExtent, frozen=True):
    """The extent of an array that takes the rest of its line."""

    @classmethod
    def from_text(cls, text: str, where: Declaration) -> LineEnd | None:
        return None if text.strip() else cls("", 0, USUAL_MOST)

    def of_elements(self, opening: Opening, node: Node) -> LineEnd:
        if opening.is_row:
            raise node.error("rows need a count or an end, as in rows[n], rows[until 0] or rows[until EOF]")
        return self

    @property
    def needs_lines(self) -> bool:
        return True

    def measurer(self, name: str, width: int) -> Callable[[Cursor, Env], int]:
        return lambda cursor, env: cursor.words_left_on_line(may_be_none=self.least < 1)

    def row_counter(self, name: str) -> Callable[[Cursor, Env], Iterable[int]]:
        raise NotImplementedError

    def validator_positions(self, name: str) -> str:
        return "range(1, len(file.words) - file.at + 1)"
