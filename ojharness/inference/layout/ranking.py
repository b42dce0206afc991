"""Choosing among layouts that all parse the examples, by how well each explains their values."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from ojharness.inference.layout.formulas import Formula
from ojharness.inference.layout.line_shapes import NUMBER
from ojharness.inference.layout.shapes import (
    Layout,
    LineShape,
    ListShape,
    Rest,
    Until,
    counts_in,
    lists_in,
    nodes_in,
)
from ojharness.inference.layout.walk import Table, as_integer, walk_file
from ojharness.inference.sources.tests.columns import are_spelled

_MIXED = 2.0  # For a name that holds both numbers and words.
_GRID, _EDGES = 0.5, 0.3  # For words whose length is given, and for pairs that point into something given.
_PER_BIT = 0.1  # For each bit that an average token needs, given the longest in its column.
_PER_LENGTH, _MOST_LENGTHS = 0.3, 6  # For each length of a list that no count gives.
_NEVER_VARIES = 1.0  # For such a list that has the same length in every file.
_ANSWERED = 1.2  # For a list with as many rows as the answer has lines.
_ANSWERED_RECORDS, _FEWEST_RECORDS = 0.7, 3  # More, if the file is just so many rows of several values.
_LANDING, _MOST_LANDINGS = 0.8, 3  # For each file in which counts lead from block to block, right to the end.
_OUT_OF_ORDER = 0.03  # For each pair of lists that come in another order than their counts. It breaks ties.
_SAME_COUNT, _MOST_SAME, _SHORT_LIST = 0.25, 3, 3  # For each further file in which a short list is as long.
_STRAY_ROW = 1.0  # For a line beside a list of growing words, if it would be one more of them.
_CLOSE, _NEAR = 0.15, 1.5  # Within so much of the best, a layout is as likely, or at least a rival.
_FILES_TO_VARY = 3  # In fewer files, a length may well stay the same.
_MOST_DIGITS = 10  # A longer token counts for no more bits.
_MOST_RIVALS = 12
_LOOKED_AT = 200  # Tokens of one column in one table.


def best_layouts(
    found: Sequence[tuple[float, Layout]], examples: Sequence[list[bytes]], answers: Sequence[int | None]
) -> list[tuple[Layout, bool]]:
    """The best and its rivals, each with whether the examples can hardly tell it from the best.

    `answers` are the numbers of lines in the examples' answers.
    """
    ranked = sorted(
        ((cost + _ValueCost(layout, examples, answers).total, layout) for cost, layout in found),
        key=lambda pair: pair[0],
    )
    least = ranked[0][0]
    return [
        (layout, cost <= least + _CLOSE) for cost, layout in ranked[:_MOST_RIVALS] if cost <= least + _NEAR
    ]


class _ValueCost:
    """What the values of the examples say for and against one layout."""

    def __init__(
        self, layout: Layout, examples: Sequence[list[bytes]], answers: Sequence[int | None]
    ) -> None:
        self._counts = {
            node.name: node.extent.names
            for node in lists_in(layout)
            if isinstance(node, ListShape) and isinstance(node.extent, Formula)
        }
        self._unexplained: dict[str, set[int]] = {
            node.name: set() for node in lists_in(layout) if node.extent in (Until(), Rest.VALUES)
        }
        self._kinds: dict[str, set[bool]] = {}
        self._lengths_given: dict[str, bool] = {}
        self._are_edges: dict[str, bool] = {}
        self._bits, self._tokens = 0.0, 1
        self._rows: dict[str, int] = {}
        outermost = [shape for shape in layout if isinstance(shape, ListShape)]
        self._answered = (
            {shape.name for shape in outermost} if max(filter(None, answers), default=0) > 1 else set()
        )
        open_blocks = [
            shape for shape in outermost if isinstance(shape.extent, Until) and _has_own_count(shape)
        ]
        self._disorder = _counts_out_of_order(layout)
        self._counted: dict[str, set[int]] = {
            shape.name: set() for shape in outermost if shape.row and self._counts.get(shape.name)
        }
        self._lengths: dict[str, list[int]] = {}  # Of the latest words under each name.
        self._stray_rows = set(_lines_beside_columns(layout))
        self._is_records = _is_records(layout)
        self._landings, self._files = 0, len(examples)
        for lines, answer_lines in zip(examples, answers, strict=True):
            self._lengths.clear()
            walk_file(layout, lines, self._see)
            self._stray_rows = {
                (first, second)
                for first, second in self._stray_rows
                if _grow_evenly(self._lengths.get(first, []) + self._lengths.get(second, []))
            }
            self._answered = {name for name in self._answered if self._rows[name] == answer_lines}
            if any(self._rows[shape.name] > 1 for shape in open_blocks):
                self._landings += 1

    @property
    def total(self) -> float:
        open_lengths = self._unexplained.values()
        cost = _MIXED * sum(len(kinds) > 1 for kinds in self._kinds.values())
        cost += _PER_LENGTH * sum(min(len(lengths), _MOST_LENGTHS) for lengths in open_lengths)
        if self._files >= _FILES_TO_VARY and any(len(lengths) == 1 for lengths in open_lengths):
            cost += _NEVER_VARIES
        cost += _OUT_OF_ORDER * self._disorder + _STRAY_ROW * len(self._stray_rows)
        if any(len(lengths) == 1 and max(lengths) <= _SHORT_LIST for lengths in self._counted.values()):
            cost += _SAME_COUNT * min(self._files - 1, _MOST_SAME)
        if self._answered:
            cost -= _ANSWERED
        if self._answered and self._is_records and max(self._rows.values()) >= _FEWEST_RECORDS:
            cost -= _ANSWERED_RECORDS
        cost -= _LANDING * min(self._landings, _MOST_LANDINGS)
        if any(self._lengths_given.values()):
            cost -= _GRID
        if any(self._are_edges.values()):
            cost -= _EDGES
        return cost + _PER_BIT * self._bits / self._tokens

    def _see(self, table: Table) -> None:
        if table.name in self._unexplained:
            self._unexplained[table.name].add(table.rows)
        if table.name in self._counted:
            self._counted[table.name].add(table.rows)
        self._rows[table.name] = table.rows
        if not table.rows:
            return
        counts = self._counts.get(table.name, ())
        others = [value for name, value in table.outer.items() if name not in counts]
        for name, column in table.columns.items():
            tokens = column[:_LOOKED_AT]
            self._kinds.setdefault(name, set()).update(bool(NUMBER.fullmatch(token)) for token in tokens)
            self._lengths[name] = [*map(len, tokens)]
            lengths = set(self._lengths[name])
            # The length of a word may be given by an earlier number, or by another column of its row.
            is_given = len(lengths) == 1 and max(lengths) > 1 and max(lengths) in others
            spelled = [b"%d" % len(token) for token in tokens]
            is_given |= max(lengths) > 2 and any(
                other[:_LOOKED_AT] == spelled for other in table.columns.values()
            )
            is_given &= len(tokens) > 1 or not tokens[0].isdigit() or are_spelled(tokens)
            self._lengths_given[name] = self._lengths_given.get(name, True) and is_given
            self._bits += len(column) * math.log2(10) * min(max(lengths), _MOST_DIGITS)
            self._tokens += len(column)
        if counts:
            self._are_edges[table.name] = self._are_edges.get(table.name, True) and _are_edges(table, counts)


def _is_records(layout: Layout) -> bool:
    """Whether a file is nothing but lines of several values, up to its end."""
    rows = layout[0]
    if layout[1:] or not isinstance(rows, ListShape) or rows.extent != Until() or rows.row is None:
        return False
    return len(rows.row.head) > 1 and rows.row.run is None


def _has_own_count(block: ListShape) -> bool:
    """Whether a value in each row counts a list of that row."""
    own = _values_in(block.body)
    return any(name in own for count in counts_in(block.body) for name in count.names)


def _values_in(layout: Layout) -> list[str]:
    return [name for node in nodes_in(layout) if isinstance(node, LineShape) for name in node.singles]


def _counts_out_of_order(layout: Layout) -> int:
    """How many pairs of lists come in another order than their counts, as with `n m`, then m rows, then n."""
    order = {name: at for at, name in enumerate(_values_in(layout))}
    used = dict.fromkeys(name for count in counts_in(layout) for name in count.names if name in order)
    return sum(order[first] > order[second] for first, second in combinations(used, 2))


def _lines_beside_columns(layout: Layout) -> Iterator[tuple[str, str]]:
    """The names of each list of single words and a line of one word next to it, in reading order."""
    for first, second in pairwise(layout):
        lines = [one.row if isinstance(one, ListShape) else one for one in (first, second)]
        names = [line.head[0] for line in lines if isinstance(line, LineShape) and len(line.head) == 1]
        if len(names) == 2 and isinstance(first, ListShape) != isinstance(second, ListShape):
            yield names[0], names[1]


def _grow_evenly(lengths: Sequence[int]) -> bool:
    """Whether several lengths double, or grow by equal steps."""
    steps = {after - before for before, after in pairwise(lengths)}
    is_even = len(steps) == 1 or all(after == 2 * before for before, after in pairwise(lengths))
    return len(lengths) > 2 and min(steps) > 0 and is_even


def _are_edges(table: Table, counts: tuple[str, ...]) -> bool:
    """Whether the rows begin with two numbers up to one that came before their count, as after `n m`."""
    ends = [as_integer(token) for column in [*table.columns.values()][:2] for token in column[:_LOOKED_AT]]
    if len(table.columns) < 2 or None in ends or counts[0] not in table.outer:
        return False
    earlier = [*table.outer.values()][: [*table.outer].index(counts[0])]
    return any(all(end is not None and 0 <= end <= nodes for end in ends) for nodes in earlier)
