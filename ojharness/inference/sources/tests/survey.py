"""Everything that some examples show under one layout, gathered in one pass and in bounded memory."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from ojharness.inference.layout.formulas import Formula, position_in
from ojharness.inference.layout.shapes import Layout, LineShape, ListShape, lists_in, nodes_in
from ojharness.inference.layout.walk import FILE, Misfit, Table, walk_file
from ojharness.inference.sources.tests.char_counts import MOST_COUNTED_CHARS, CharCounts
from ojharness.inference.sources.tests.columns import Column
from ojharness.inference.sources.tests.evidence import Invariants
from ojharness.inference.sources.tests.relations import Relations

# What a line costs, in bytes of plain rows: if it is one of those, if it is read by itself, if it is a list.
_PLAIN_LINE, _SINGLE_LINE, _LIST_LINE = 8, 80, 1200
_FEW_FILES = 8  # With fewer, the examples are scarce.
_WORDS_COUNTED = 2000  # Of one column, so many words have their characters counted.


def rows_of(name: str) -> str:
    """The key for the length of a list."""
    return f"len({name})"


class Survey:
    """The summaries of some examples, keyed by the name of a value, of a list, or of a list's length."""

    def __init__(self, layout: Layout, examples: int, are_tests: bool) -> None:
        self.layout = layout
        self.is_scarce = examples < _FEW_FILES
        self.shows_bounds = are_tests and not self.is_scarce  # Otherwise a range is widened.
        self.files = 0
        self.is_partial = False  # Whether some files were too large to read.
        self.columns: dict[str, Column] = defaultdict(Column)
        self.relations: dict[str, Relations] = defaultdict(Relations)
        self.widths: dict[str, Relations] = defaultdict(partial(Relations, are_lengths=True))
        self.char_counts: dict[str, CharCounts] = defaultdict(CharCounts)
        self.invariants = Invariants(layout)
        self.rows: dict[str, tuple[int, int]] = {}  # The fewest and the most of a list.
        self.totals: dict[str, int] = defaultdict(int)  # The most that a name has added up to in one list.
        self.word_totals: dict[str, list[int]] = defaultdict(list)  # The two largest sums of their lengths.
        self._arrays = {node.name for node in lists_in(layout) if not isinstance(node, ListShape)}
        self._lists = {node.name for node in lists_in(layout)}
        self._blocks = {FILE} | {
            one.name for one in lists_in(layout) if isinstance(one, ListShape) and not one.row
        }
        self._open = {node.name for node in lists_in(layout) if not isinstance(node.extent, Formula)}
        self.line_cost = max(map(_line_cost, layout), default=_PLAIN_LINE)

    def see_file(self, lines: list[bytes]) -> None:
        """Add a whole example to the summaries. Raises Misfit."""
        walk_file(self.layout, lines, self._see)
        self.files += 1

    def see_first_line(self, line: bytes) -> None:
        """Add only the first line of a file that is too large to read, since it has the sizes."""
        self.is_partial = True
        if isinstance(first := self.layout[0], LineShape) and not first.run:
            with suppress(Misfit):
                walk_file((first,), [line], self._see_values)

    def _see(self, table: Table) -> None:
        least, most = self.rows.get(table.name, (table.rows, table.rows))
        self.rows[table.name] = min(least, table.rows), max(most, table.rows)
        if table.name in self._open:
            self.relations[rows_of(table.name)].see([table.rows], table.outer, {}, False)
        integers, lengths = self._see_values(table) if table.rows else ({}, {})
        self.invariants.see(table, integers, lengths)

    def _see_values(self, table: Table) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
        """Returns the columns that hold integers, and the lengths in those that may hold words."""
        integers: dict[str, list[int]] = {}
        word_lengths: dict[str, list[int]] = {}
        earlier: dict[str, Sequence[int]] = {}
        is_record = table.name not in self._blocks
        if table.name in self._lists:
            earlier[position_in(table.name)] = range(1, table.rows + 1)
        for name, tokens in table.columns.items():
            column = self.columns[name]
            values, lengths = column.see(tokens)
            if values is None or "-" not in column.alphabet:  # Digits may turn out to be a word.
                self.widths[name].see(lengths, table.outer, earlier, is_record)
                if values is not None:
                    self.widths[name].keep_equalities()
                if len(column.alphabet) <= MOST_COUNTED_CHARS and (
                    values is None or len(column.alphabet) <= 3
                ):
                    self._count_chars(table, name, integers)
            if name not in self._arrays and column.may_be_words:
                word_lengths[name] = lengths
            if values is None:
                self.word_totals[name] = sorted([*self.word_totals[name], sum(lengths)])[-2:]
            else:
                self.relations[name].see(values, table.outer, earlier, is_record)
                self.totals[name] = max(self.totals[name], sum(values))
                integers[name] = earlier[name] = values
        return integers, word_lengths

    def _count_chars(self, table: Table, name: str, integers: dict[str, list[int]]) -> None:
        tokens, alphabet = table.columns[name], self.columns[name].alphabet
        if table.name in self._lists - self._arrays and len(table.columns) == 1:
            self.char_counts[table.name].see(b"".join(tokens), alphabet, table.outer)
        elif table.name not in self._arrays:
            for row, token in enumerate(tokens[:_WORDS_COUNTED]):
                numbers = table.outer | {other: values[row] for other, values in integers.items()}
                self.char_counts[name].see(token, alphabet, numbers)


def _line_cost(shape: object) -> int:
    if not isinstance(shape, ListShape):
        return _PLAIN_LINE
    if any(lists_in(shape.body)):
        return _LIST_LINE
    is_plain = shape.row and not any(
        isinstance(node, LineShape) and node.run for node in nodes_in(shape.body)
    )
    return _PLAIN_LINE if is_plain and isinstance(shape.extent, Formula) else _SINGLE_LINE
