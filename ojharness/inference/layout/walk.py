"""Reading an example by a layout that may not fit it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from ojharness.contract.language.pictures import cut_line
from ojharness.inference.layout.formulas import SLOT_PREFIX, Formula, position_in
from ojharness.inference.layout.shapes import (
    BLANK,
    Layout,
    LineShape,
    ListShape,
    Rest,
    Run,
    TaggedShape,
    Until,
    by_lines,
)

FILE = f"{SLOT_PREFIX}file"  # The name of the table whose one row is a whole file.

_COUNT_DIGITS = 30  # A longer token is not taken for an integer.
_LOST_LINES = 3  # So many rows may be blank lines that were lost at the end of the file.

Columns = dict[str, list[bytes]]


class Misfit(Exception):
    """The example does not have this layout."""


class Table(NamedTuple):
    """One occurrence of a list, as a column of tokens for each name."""

    name: str
    rows: int
    columns: Columns
    outer: dict[str, int]  # The integers that were read before it.


def lines_of(data: bytes) -> list[bytes]:
    return data.rstrip().split(b"\n") if data.strip() else []


def as_integer(token: bytes) -> int | None:
    digits = token.removeprefix(b"-")
    return int(token) if digits.isdigit() and len(digits) <= _COUNT_DIGITS else None


def note_integers(names: Sequence[str], tokens: Sequence[bytes], numbers: dict[str, int]) -> None:
    """Record in `numbers` each token that is an integer, under its name."""
    for name, token in zip(names, tokens, strict=False):
        if (value := as_integer(token)) is not None:
            numbers[name] = value


def walk_file(layout: Layout, lines: list[bytes], see: Callable[[Table], object] | None = None) -> None:
    """Read a whole example by a layout. Raises Misfit.

    `see` gets each table when it ends, so inner ones come first.
    """
    walker, columns = Walker(lines, 0, see), Columns()
    walker.read(layout, {}, columns)
    if walker.at < len(lines):
        raise Misfit
    if see:
        see(Table(FILE, 1, columns, {}))


class Walker:
    """A position among the lines of an example. Past the last one, all lines are blank."""

    def __init__(self, lines: list[bytes], at: int, see: Callable[[Table], object] | None = None) -> None:
        self.lines, self.at, self._see = lines, at, see

    def read(self, layout: Layout, numbers: dict[str, int], columns: Columns) -> None:
        """Read on by a layout, adding integers to `numbers` and tokens to `columns`. Raises Misfit."""
        for shape in by_lines(layout):
            if isinstance(shape, list):
                self._punctuated_line(shape, numbers, columns)
            elif isinstance(shape, ListShape):
                self._list(shape, numbers)
            else:
                assert isinstance(shape, LineShape), "tagged lines are only ever the rows of a list"
                self._line(shape, self._next_line(), numbers, columns)

    def _next_line(self) -> bytes:
        return self.lines[self.at] if self.at < len(self.lines) else b""

    def _punctuated_line(
        self, shapes: list[LineShape | ListShape], numbers: dict[str, int], columns: Columns
    ) -> None:
        """Read a line with brackets or commas, each piece as the plain lines that it stands for."""
        pictures = [shape.picture for shape in shapes if shape.picture]
        try:
            pieces = cut_line(self._next_line().decode(), pictures)
        except ValueError:
            raise Misfit from None
        self.at = min(self.at + 1, len(self.lines))
        for shape, piece in zip(shapes, pieces, strict=True):
            if isinstance(shape, ListShape):
                if not isinstance(shape.extent, Formula) or shape.extent.value(numbers) != len(piece):
                    raise Misfit
                Walker([" ".join(row).encode() for row in piece], 0, self._see)._list(shape, numbers)
            elif shape.run:
                self._array(shape.run, [word.encode() for word in piece], numbers)
            else:
                token = (piece or "1").encode()  # A list without rows may have any width.
                note_integers(shape.head, [token], numbers)
                columns.setdefault(shape.head[0], []).append(token)

    def _line(
        self, shape: LineShape, line: bytes, numbers: dict[str, int], columns: Columns, skip: int = 0
    ) -> None:
        tokens, head = line.split()[skip:], len(shape.head)
        stop = len(tokens) - len(shape.tail)
        note_integers(shape.head, tokens, numbers)
        run = shape.run
        if run and not (head or shape.tail or skip) and _length(run, numbers) == 0:
            tokens, stop = [], 0  # People leave out the line of an empty list.
            if line.strip():
                self.at -= 1  # So this line is read again, by what follows.
        if stop < head or (run is None and stop > head):
            raise Misfit
        self.at = min(self.at + 1, len(self.lines))
        if run and run.is_array:
            self._array(run, tokens[head:stop], numbers)
        elif run:
            if run.extent is Rest.WORD and stop > head + 1:
                raise Misfit
            if stop == head:
                text = b""
            elif skip + head:
                text = line.split(None, skip + head)[-1]
            else:
                text = line  # With its indent.
            columns.setdefault(run.name, []).append(text.rstrip())
        note_integers(shape.tail, tokens[stop:], numbers)
        for name, token in zip(shape.head + shape.tail, tokens[:head] + tokens[stop:], strict=True):
            columns.setdefault(name, []).append(token)

    def _array(self, run: Run, tokens: list[bytes], numbers: dict[str, int]) -> None:
        if isinstance(run.extent, Until):
            if not tokens or tokens.pop() != run.extent.words[0] or run.extent.words[0] in tokens:
                raise Misfit
        elif isinstance(run.extent, Formula) and run.extent.value(numbers) != len(tokens):
            raise Misfit
        if self._see:
            self._see(Table(run.name, len(tokens), {run.name: tokens}, numbers))

    def _list(self, shape: ListShape, numbers: dict[str, int]) -> None:
        row, rows, columns = shape.row, 0, Columns()
        if row and row.head and not (row.run or row.picture) and isinstance(shape.extent, Formula):
            rows = self._count(shape.extent, numbers)
            columns = self._plain_rows(row.head, rows)
        elif isinstance(tagged := shape.body[0], TaggedShape):
            rows = self._tagged_rows(shape, tagged, numbers)
        else:
            for rows in self._positions(shape.extent, numbers):
                self.read(shape.body, numbers | {position_in(shape.name): rows}, columns)
        if self._see:
            self._see(Table(shape.name, rows, columns, numbers))

    def _plain_rows(self, names: tuple[str, ...], rows: int) -> Columns:
        """Read rows of single values in bulk, since most of a large file is such rows."""
        lines, width = self.lines[self.at : self.at + rows], len(names)
        if len(lines) < rows or set(map(len, map(bytes.split, lines))) - {width}:
            raise Misfit
        self.at += rows
        tokens = b" ".join(lines).split() if self._see else []
        return {name: tokens[offset::width] for offset, name in enumerate(names)}

    def _tagged_rows(self, shape: ListShape, tagged: TaggedShape, numbers: dict[str, int]) -> int:
        variants, tags = dict(tagged.variants), []
        columns: dict[bytes, Columns] = {tag: {} for tag in variants}
        for _ in self._positions(shape.extent, numbers):
            line = self._next_line()
            tag = b"".join(line.split(None, 1)[:1])  # Empty for a blank line.
            tags.append(tag)
            self._line(variants.get(tag, BLANK), line, dict(numbers), columns.get(tag, {}), tag in variants)
        if b"" in tags:
            raise Misfit
        for tag in variants:
            if self._see and tag in tags:
                self._see(Table(variant_name(shape.name, tag), tags.count(tag), columns[tag], numbers))
        return len(tags)

    def _count(self, extent: Formula, numbers: dict[str, int]) -> int:
        rows = extent.value(numbers)
        if rows is None or not 0 <= rows <= len(self.lines) - self.at + _LOST_LINES:
            raise Misfit
        return rows

    def _positions(self, extent: Formula | Until, numbers: dict[str, int]) -> Iterator[int]:
        if isinstance(extent, Formula):
            yield from range(1, self._count(extent, numbers) + 1)
            return
        closing = list(extent.words)
        for position in count(1):
            start = self.at
            if start >= len(self.lines) and not closing:
                return
            if closing and self._next_line().split() == closing:
                self.at += 1
                return
            yield position
            if self.at == start:
                raise Misfit


def variant_name(list_name: str, tag: bytes) -> str:
    """The name of the table that holds those rows of a list which have this tag."""
    return f"{list_name}:{tag.decode()}"


def _length(run: Run, numbers: dict[str, int]) -> int | None:
    return run.extent.value(numbers) if isinstance(run.extent, Formula) else None
