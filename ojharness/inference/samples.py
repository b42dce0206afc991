"""A few inputs as read by one layout, so that a claim about their values can be tried at once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ojharness.inference.layout.shapes import (
    Layout,
    LineShape,
    ListShape,
    Rest,
    Run,
    TaggedShape,
    counts_in,
    nodes_in,
)
from ojharness.inference.layout.walk import FILE, Table, as_integer, variant_name, walk_file
from ojharness.inference.terms import Name, Term, call, names_in, value_of

_MOST_ROWS, _MOST_TABLES = 100, 30  # That a claim is tried on.


class Position(NamedTuple):
    """Where a value stands in a layout."""

    order: int
    table: str  # The name of the walker's table that has it.
    lists: tuple[Run | ListShape, ...]  # Those around it, the outermost first. The cases are not among them.

    @property
    def holder(self) -> Run | ListShape | None:
        return self.lists[-1] if self.lists else None


class Samples:
    """Small examples as read by one layout. `positions` has each value by its slot, in reading order."""

    def __init__(self, layout: Layout, has_cases: bool, files: Sequence[list[bytes]]) -> None:
        self.layout, self.has_cases = layout, has_cases
        self.positions: dict[str, Position] = {}
        self.tables: dict[str, list[Table]] = defaultdict(list)
        self.counter = layout[0].head[0] if has_cases and isinstance(layout[0], LineShape) else ""
        self.sizes = {name for count in counts_in(layout) for name in count.names}
        self._place(layout, FILE, ())
        for lines in files:
            walk_file(layout, lines, lambda table: self.tables[table.name].append(table))

    def _place(self, layout: Layout, table: str, lists: tuple[Run | ListShape, ...]) -> None:
        for shape in layout:
            if isinstance(shape, ListShape):
                is_cases = self.has_cases and shape is self.layout[-1]
                self._place(shape.body, shape.name, lists if is_cases else (*lists, shape))
            elif isinstance(shape, TaggedShape):
                for tag, line in shape.variants:
                    self._place((line,), variant_name(table, tag), lists)
            else:
                run = shape.run
                for slot in (*shape.head, *([run.name] if run else []), *shape.tail):
                    if run and run.is_array and slot == run.name:
                        self.positions[slot] = Position(len(self.positions), slot, (*lists, run))
                    else:
                        self.positions[slot] = Position(len(self.positions), table, lists)

    @property
    def has_empty_value(self) -> bool:
        """Whether some word of the layout is empty wherever it stands, and so is no part of the input."""
        return any(set(self.tokens(slot)) == {b""} for slot in self.positions)

    def columns(self, slot: str) -> list[list[bytes]]:
        """The tokens of a value, as one list for each occurrence of the list that holds it."""
        return [
            table.columns[slot] for table in self.tables[self.positions[slot].table] if slot in table.columns
        ]

    def tokens(self, slot: str) -> list[bytes]:
        return [token for column in self.columns(slot) for token in column]

    def integers(self, slot: str) -> list[int] | None:
        """Its values, if all are plainly integers."""
        tokens = self.tokens(slot)
        is_plain = all(
            token.removeprefix(b"-").isdigit() and not (token[:1] == b"0" and token[1:]) for token in tokens
        )
        return [as_integer(token) or 0 for token in tokens] if is_plain else None

    def is_number(self, slot: str) -> bool:
        """Whether each of its tokens could be a number."""
        return all(token.removeprefix(b"-").replace(b".", b"", 1).isdigit() for token in self.tokens(slot))

    def is_text(self, slot: str) -> bool:
        """Whether it is the rest of its line, spaces included."""
        return any(
            isinstance(node, LineShape) and node.run == Run(slot, Rest.TEXT) for node in nodes_in(self.layout)
        )

    def fields(self, holder: Run | ListShape) -> list[str]:
        """The slots of the values that a list holds directly."""
        return [slot for slot, position in self.positions.items() if position.holder == holder]

    def is_known_at(self, slot: str, other: str) -> bool:
        """Whether `slot` has been read, and has just one value, wherever `other` is read."""
        first, second = self.positions[slot], self.positions[other]
        is_around = second.lists[: len(first.lists)] == first.lists
        is_same_kind = ":" not in first.table or second.table == first.table or isinstance(second.holder, Run)
        return first.order < second.order and is_around and is_same_kind and slot != self.counter

    def satisfy(self, condition: Term) -> bool:
        """Whether no row breaks a condition on single values. What cannot be computed is not broken."""
        slots = names_in(condition)
        if not slots or not all(slot in self.positions for slot in slots):
            return True
        last = max(slots, key=lambda slot: self.positions[slot].order)
        tables = self.tables[self.positions[last].table][:_MOST_TABLES]
        return all(
            value_of(condition, row) is not False for table in tables for row in _rows_of(table, slots)
        )


def _rows_of(table: Table, slots: list[str]) -> Iterator[dict[Term, Any]]:
    for at in range(min(table.rows, _MOST_ROWS)):
        row: dict[Term, Any] = {Name(slot): table.outer[slot] for slot in slots if slot in table.outer}
        for slot in slots:
            for token in table.columns.get(slot, [])[at : at + 1]:
                row[Name(slot)], row[call("len", Name(slot))] = as_integer(token), len(token)
        yield row
