"""Runs of regular rows, read a column at a time. A run gives up on anything unusual and names no fault."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from operator import le
from typing import Any

from ojharness.contract.io.tokens import Depth, column_converter
from ojharness.contract.language.cursor import Cursor
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.domains.padded import PaddedIntegers
from ojharness.contract.language.expressions import TAG, Env, Expr, evaluator
from ojharness.contract.language.faults import InputFault
from ojharness.contract.language.packed.column_expressions import column_evaluator
from ojharness.contract.language.rules.rule import Columns
from ojharness.contract.language.tables import Grid
from ojharness.contract.language.tree import Array, Field, Item, Line, Tagged, ends_line

DepthFor = Callable[[str], Depth]
# From the tokens of each field, the positions of their rows, and other columns of those rows.
ParseColumns = Callable[[list[list[bytes]], Sequence[int], Env, Columns], Columns | None]


def columns_parser(
    fields: Sequence[Field | Array],
    conditions: Iterable[Expr],
    position: str,
    depth_for: DepthFor,
    others: Iterable[str] = (),
) -> ParseColumns | None:
    """Build a function that parses and checks some fields, a column at a time. None if it cannot.

    A field's bounds may depend on the fields before it and on the position, as those of `r: l..n` do.
    """
    own = {position, *others, *(field.name for field in fields)}  # The names that vary from row to row.
    tests = list(conditions)
    converts, ranges = [], []
    for field in fields:
        domain, depth = field.domain, depth_for(field.name)
        if depth >= Depth.DOMAINS and any(own.intersection(bound.names) for bound in domain.bounds):
            low, high = (column_evaluator(bound, own) for bound in domain.bounds)
            if type(domain) not in (Integers, PaddedIntegers) or not low or not high:
                return None
            ranges.append((field.name, low, high))
            depth = Depth.SYNTAX
        converts.append((field.name, column_converter(domain, depth)))
    truths = [truth for test in tests if (truth := column_evaluator(test, own))]
    if len(truths) < len(tests):
        return None

    def parse(
        tokens: list[list[bytes]], positions: Sequence[int], env: Env, beside: Columns
    ) -> Columns | None:
        columns: Columns = {}
        for (name, convert), texts in zip(converts, tokens, strict=True):
            try:
                if (values := convert(texts, env)) is None:
                    return None
            except InputFault:
                return None
            columns[name] = values
        given = {position: positions, **beside, **columns}, len(positions), env
        for name, low, high in ranges:
            lows, highs = low(*given), high(*given)
            if not (
                lows and highs and all(map(le, lows, columns[name])) and all(map(le, columns[name], highs))
            ):
                return None
        for truth in truths:
            holds = truth(*given)
            if not holds or not all(holds):
                return None
        return columns

    return parse


class Run:
    """A reader of many rows at once."""

    def width(self, env: Env) -> int | None:
        """The tokens of a row, if all rows have as many."""
        return None

    def read(self, cursor: Cursor, env: Env, first: int, most: int, room: int) -> tuple[int, Columns]:
        """Read up to `most` rows from position `first`, within `room` tokens.

        Returns how many were read, and their columns. With none, the cursor has not moved.
        """
        raise NotImplementedError


class _TableRun(Run):
    """Rows of one token for each field."""

    def __init__(self, fields: int, parse: ParseColumns) -> None:
        self.fields = fields
        self.parse = parse

    def width(self, env: Env) -> int:
        return self.fields

    def read(self, cursor: Cursor, env: Env, first: int, most: int, room: int) -> tuple[int, Columns]:
        width, start = self.fields, cursor.at
        count = min(most, room // width)
        tokens = [cursor.tokens[start + offset : start + count * width : width] for offset in range(width)]
        columns = self.parse(tokens, range(first, first + count), env, {}) if count else None
        if not columns:
            return 0, {}
        cursor.template.append(_line_template(width) * count)
        cursor.at += count * width
        return count, columns


class GridRun(Run):
    """Rows that are arrays of one length."""

    def __init__(self, grid: Grid, depth: Depth) -> None:
        self.name = grid.row.name
        self.length = evaluator(grid.width)
        self.convert = column_converter(grid.row.domain, depth)

    def width(self, env: Env) -> int:
        return int(self.length(env))

    def read(self, cursor: Cursor, env: Env, first: int, most: int, room: int) -> tuple[int, Columns]:
        width = self.width(env)
        count = min(most, room // width) if width > 0 else 0
        cells = self.convert(cursor.tokens[cursor.at : cursor.at + count * width], env) if count else None
        if not cells:
            return 0, {}
        cursor.template.append(_line_template(width) * count)
        cursor.at += count * width
        return count, {self.name: [cells[start : start + width] for start in range(0, len(cells), width)]}


class _TaggedRun(Run):
    """Rows whose first token picks one of several tables. Only the tags are given back."""

    def __init__(self, tags: dict[bytes, Any], variants: dict[bytes, tuple[int, ParseColumns]]) -> None:
        self.tags = tags
        self.variants = variants
        self.widths = {tag: 1 + fields for tag, (fields, _) in variants.items()}
        self.templates = {tag: _line_template(width) for tag, width in self.widths.items()}

    def read(self, cursor: Cursor, env: Env, first: int, most: int, room: int) -> tuple[int, Columns]:
        room = min(room, most * max(self.widths.values()))
        tokens, widths = cursor.tokens[cursor.at : cursor.at + room], self.widths
        starts, at = [], 0
        for _ in range(most):
            if at == room:
                break
            stop = at + widths.get(tokens[at], room + 1)  # An unknown tag never fits.
            if stop > room:
                break
            starts.append(at)
            at = stop
        tags = [tokens[start] for start in starts]
        rows: dict[bytes, list[int]] = {tag: [] for tag in set(tags)}
        for row, tag in enumerate(tags):
            rows[tag].append(row)
        for tag, chosen in rows.items():
            fields, parse = self.variants[tag]
            texts = [[tokens[starts[row] + offset] for row in chosen] for offset in range(1, fields + 1)]
            if parse(texts, [first + row for row in chosen], env, {}) is None:
                return 0, {}
        cursor.template.append(b"".join(map(self.templates.__getitem__, tags)))
        cursor.at += at
        return len(tags), {TAG: list(map(self.tags.__getitem__, tags))}


def run_of(body: tuple[Item, ...], position: str, depth: Depth, depth_for: DepthFor) -> Run | None:
    """A run for rows or cases of one line of single values, perhaps after a tag. None for any others."""

    def table(line: Line) -> tuple[int, ParseColumns] | None:
        fields = [part for part in line.parts if isinstance(part, Field) and not ends_line(part)]
        conditions = line.conditions if depth == Depth.RULES else ()
        parse = columns_parser(fields, conditions, position, depth_for)
        return (len(fields), parse) if parse and len(fields) == len(line.parts) else None

    match body:
        case [Line() as line] if line.parts and (found := table(line)):
            return _TableRun(*found)
        case [Tagged() as tagged]:
            tags = tagged.tags.spellings()
            tables = {text: found for text, tag in tags.items() if (found := table(tagged.variant(tag)))}
            return _TaggedRun(tags, tables) if len(tables) == len(tags) else None
    return None


def _line_template(width: int) -> bytes:
    return b"%s " * (width - 1) + b"%s\n"
