"""Runs of small cases or rows that hold arrays, as `n` and then `a[n]` does."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, chain, pairwise, repeat
from typing import Any, NamedTuple

from ojharness.contract.io.streaming.runs import DepthFor, Run, columns_parser
from ojharness.contract.io.tokens import Depth
from ojharness.contract.language.cursor import Cursor
from ojharness.contract.language.expressions import Env, evaluator, position_name
from ojharness.contract.language.extents.counted import Counted
from ojharness.contract.language.faults import InputFault
from ojharness.contract.language.packed.column_expressions import column_evaluator
from ojharness.contract.language.rule_checks import breach_function
from ojharness.contract.language.rules.rule import Columns
from ojharness.contract.language.tree import Array, Field, Item, Line, ends_line

_WIDEST = 256  # Tokens of a row. A longer one is read as fast alone.
_MOST_COUNT_DIGITS = 8  # A longer token is not worth converting: it counts no row that is read here.


class _Shape(NamedTuple):
    """How a row with certain counts is laid out."""

    width: int
    starts: list[int]  # Of each part, and of the next row.
    template: bytes


class RaggedRun(Run):
    """Rows of single values and counted arrays, whose counts follow from the values that come first."""

    @classmethod
    def of(
        cls, body: tuple[Item, ...], position: str, depth: Depth, depth_for: DepthFor, closing: str = ""
    ) -> RaggedRun | None:
        """A run for these rows, or None if they allow none. It stops at a row that starts like `closing`."""
        lines = [item for item in body if isinstance(item, Line) and item.parts]
        if len(lines) < len(body) or not all(_is_regular(part) for line in lines for part in line.parts):
            return None
        run = cls(lines, position, depth, depth_for, closing)
        return run if run.is_possible else None

    def __init__(
        self, lines: list[Line], position: str, depth: Depth, depth_for: DepthFor, closing: str
    ) -> None:
        self.position = position
        self.closing_word = closing.encode().partition(b" ")[0]
        self.parts = [part for line in lines for part in line.parts if isinstance(part, Field | Array)]
        self.line_ends = [0, *accumulate(len(line.parts) for line in lines)]
        self.fields = {at: part for at, part in enumerate(self.parts) if isinstance(part, Field)}
        self.arrays = {at: part for at, part in enumerate(self.parts) if isinstance(part, Array)}
        own = {position, *(part.name for part in self.parts)}
        counting = own & {name for array in self.arrays.values() for name in array.extent.names}
        leading = self.parts[: min(self.arrays, default=0)]
        self.counts = {at: part.name for at, part in enumerate(leading) if part.name in counting}
        self.parse_fields = columns_parser(list(self.fields.values()), (), position, depth_for)
        self.bounding = {at: own & _bounding_names(part) for at, part in enumerate(self.parts)}
        self.parse_arrays = {
            at: columns_parser([array], (), position_name(array.name), depth_for, self.bounding[at])
            for at, array in self.arrays.items()
        }
        conditions = [one for line in lines for one in line.conditions if depth == Depth.RULES]
        self.truths = [column_evaluator(condition, own) for condition in conditions]
        ruled = [array for array in self.arrays.values() if depth == Depth.RULES]
        self.breaches = [(array.name, breach) for array in ruled if (breach := breach_function(array))]
        array_names = {array.name for array in self.arrays.values()}
        self.is_possible = (
            len(self.counts) == len(counting)
            and all(self.parts[at].domain.symbol.kind == "integer" for at in self.counts)
            and all(map(array_names.isdisjoint, self.bounding.values()))
            and all([self.parse_fields, *self.parse_arrays.values(), *self.truths])
        )

    def read(self, cursor: Cursor, env: Env, first: int, most: int, room: int) -> tuple[int, Columns]:
        tokens = cursor.tokens[cursor.at : cursor.at + min(room, most * _WIDEST)]
        try:
            rows = self._rows(tokens, env, most)
            columns = self._columns(tokens, rows, range(first, first + len(rows)), env) if rows else None
        except InputFault:
            columns = None
        if not columns:
            return 0, {}
        cursor.template.append(b"".join([shape.template for _, shape in rows]))
        last_start, last_shape = rows[-1]
        cursor.at += last_start + last_shape.width
        return len(rows), columns

    def _rows(self, tokens: list[bytes], env: Env, most: int) -> list[tuple[int, _Shape]]:
        """Find up to `most` rows among the tokens: the first token and the shape of each."""
        shapes: dict[tuple[bytes, ...], _Shape | None] = {}
        rows, at = [], 0
        last, offsets = len(tokens) - len(self.parts), list(self.counts)
        for _ in range(most):
            if at > last or tokens[at] == self.closing_word:
                break
            counts = (
                (tokens[at + offsets[0]],) if len(offsets) == 1 else tuple(tokens[at + x] for x in offsets)
            )
            if not (shape := shapes.get(counts)):
                shape = shapes[counts] = self._shape(counts, env)
            if not shape or at + shape.width > len(tokens):
                break
            rows.append((at, shape))
            at += shape.width
        return rows

    def _shape(self, counts: tuple[bytes, ...], env: Env) -> _Shape | None:
        if not all(len(count) <= _MOST_COUNT_DIGITS and count.isdigit() for count in counts):
            return None
        known, lengths = env | dict(zip(self.counts.values(), map(int, counts), strict=True)), []
        for part in self.parts:
            count = part.extent.count if isinstance(part, Array) else None
            lengths.append(evaluator(count)(known) if count else 1)
        starts = [0, *accumulate(lengths)]
        if min(lengths) < 1 or starts[-1] > _WIDEST:
            return None
        lines = [
            b"%s " * (starts[stop] - starts[start] - 1) + b"%s\n" for start, stop in pairwise(self.line_ends)
        ]
        return _Shape(starts[-1], starts, b"".join(lines))

    def _columns(
        self, tokens: list[bytes], rows: list[tuple[int, _Shape]], positions: Sequence[int], env: Env
    ) -> Columns | None:
        """Parse and check the rows, as a column for each name. None on anything unusual."""
        texts = [[tokens[at + shape.starts[index]] for at, shape in rows] for index in self.fields]
        columns = self.parse_fields(texts, positions, env, {}) if self.parse_fields else None
        if columns is None:
            return None
        given: dict[str, Sequence[Any]] = {self.position: positions, **columns}
        for index, array in self.arrays.items():
            runs = [tokens[at + shape.starts[index] : at + shape.starts[index + 1]] for at, shape in rows]
            if (values := self._arrays(index, runs, given, env)) is None:
                return None
            given[array.name] = columns[array.name] = values
        for truth in self.truths:
            holds = truth(given, len(rows), env) if truth else None
            if not holds or not all(holds):
                return None
        local = env.copy()
        for row in zip(*given.values(), strict=True) if self.breaches else ():
            local.update(zip(given, row, strict=True))
            if any(breach(local[name], local) for name, breach in self.breaches):
                return None
        return {part.name: columns[part.name] for part in self.parts}

    def _arrays(
        self, index: int, runs: list[list[bytes]], given: dict[str, Sequence[Any]], env: Env
    ) -> list[list[Any]] | None:
        """Parse one array of every row. All elements go as one column, beside the values that bound them."""
        array, parse, lengths = self.arrays[index], self.parse_arrays[index], list(map(len, runs))
        beside = {
            name: [*chain.from_iterable(map(repeat, given[name], lengths))] for name in self.bounding[index]
        }
        places = [place for length in lengths for place in range(1, length + 1)]
        if not parse or not (parsed := parse([[*chain.from_iterable(runs)]], places, env, beside)):
            return None
        values = parsed[array.name]
        return [values[start:stop] for start, stop in pairwise([0, *accumulate(lengths)])]


def _is_regular(part: object) -> bool:
    if isinstance(part, Array):
        return type(part.extent) is Counted
    return isinstance(part, Field) and not ends_line(part)


def _bounding_names(part: Field | Array) -> set[str]:
    return {name for bound in part.domain.bounds for name in bound.names}
