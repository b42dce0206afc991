"""The reader of one case of a large file. A list that outgrows a block is read in parts, and packed."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import Any, cast

from ojharness.contract.io.read_case import ReaderBuilder, ReadPart, array_ends_early
from ojharness.contract.io.streaming.cursor import MOST_PIECES, StreamingCursor
from ojharness.contract.io.streaming.ragged_runs import RaggedRun
from ojharness.contract.io.streaming.runs import GridRun, Run, columns_parser, run_of
from ojharness.contract.io.tokens import Depth, converter
from ojharness.contract.language.cursor import Cursor
from ojharness.contract.language.expressions import TAG, Env, Expr, evaluator, position_name
from ojharness.contract.language.faults import InputFault
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.packed.columns import Column, PackedList
from ojharness.contract.language.packed.list_uses import ListUses
from ojharness.contract.language.rule_checks import breach_function, names_for_rules, packed_breach
from ojharness.contract.language.rules.rule import Breach, Columns
from ojharness.contract.language.tables import grid_of, rows_from
from ojharness.contract.language.tree import Array, Case, Contract, Repeat, Tagged

SHORTEST_RUN = 16  # Fewer rows are read faster one by one.
_LOOK_AHEAD = 8  # Tokens searched for the end of a list, for each row that it has so far.


@lru_cache(maxsize=32)
def streaming_readers(contract: Contract, depth: Depth, plain: bool) -> tuple[ReadPart, ReadPart]:
    """The reader of the header and that of a case. With `plain`, no list is packed."""
    builder = _StreamingBuilder(contract, depth, plain)
    return builder.body(contract.header), builder.body(contract.own_lines)


class _StreamingBuilder(ReaderBuilder):
    """A maker of readers for a `StreamingCursor`."""

    def __init__(self, contract: Contract, depth: Depth, plain: bool) -> None:
        super().__init__(contract, depth)
        self.uses = ListUses(contract)
        lists = Inventory(contract.body).lists
        whole = [node for node in lists if plain or node.name in self.uses.whole]
        self.plain = {one.name for one in Inventory(cast(list[Repeat], whole)).lists}
        for node in lists:  # The cells of a grid are counted through its rows.
            if node.name in self.uses.summarised and node.single:
                self.uses.summarised.add(node.single)

    def failure(self, condition: Expr, env: Env) -> str:
        shown: Env = {name: [] if isinstance(value, PackedList) else value for name, value in env.items()}
        return super().failure(condition, shown)

    def kept_names(self, node: Array | Repeat) -> tuple[str, ...] | None:
        """The columns that a packed list keeps for its rules. None if the list must stay plain."""
        if node.name in self.plain:
            return None
        names = names_for_rules(node) if self.depth == Depth.RULES else ()
        is_tagged = isinstance(node, Repeat) and isinstance(node.body[0], Tagged)
        if node.name in self.uses.summarised and (node.single or is_tagged):
            return tuple({*names, node.single or TAG})
        return names

    def breach(self, node: Array | Repeat, rows: list[Any] | PackedList, env: Env) -> Breach:
        if self.depth < Depth.RULES:
            return None
        if isinstance(rows, PackedList):
            return packed_breach(node, rows, env)
        return breach(rows, env) if (breach := _plain_breach(node)) else None

    def array(self, array: Array) -> ReadPart:
        name, position, measure = array.name, position_name(array.name), array.extent.measurer(array.name, 1)
        read_short, kept = self.elements(array), self.kept_names(array)
        convert = converter("", array.domain, self.depth_for(name))
        parse = columns_parser([array], (), position, self.depth_for)

        def part(cursor: Cursor, env: Env, positions: range) -> list[Any]:
            start, values = cursor.at, []
            cursor.template.append(b"%s " * len(positions))
            if parse:
                columns = parse([cursor.tokens[start : start + len(positions)]], positions, env, {})
                if columns:
                    return columns[name]
            for at, env[position] in enumerate(positions, start):
                try:
                    values.append(convert(cursor, at, env))
                except InputFault as fault:
                    fault.within(name, env[position] - 1)
                    raise
            return values

        def read(cursor: Any, record: Case, env: Env) -> None:
            start, count = cursor.at, measure(cursor, env)
            if count <= cursor.left_in_block():
                read_short(cursor, record, env, count)
                return
            values, done = _Collector(array, kept), 0
            while size := min(count - done, cursor.left_in_block()):
                try:
                    values.add_columns(size, {name: part(cursor, env, range(done + 1, done + size + 1))})
                except InputFault:
                    cursor.at = start  # Where a fault with no token of its own is shown.
                    raise
                cursor.at += size
                done += size
                cursor.settle()
            if done < count:
                cursor.template.append(b"%s ")
                raise array_ends_early(name, done, count, cursor.at)
            record[name] = elements = values.finish()
            if found := self.breach(array, elements, env):
                index, cause = found
                raise InputFault("rule", cause, start + index, f"{name}[{index}]")
            env[name] = elements

        return read

    def run(self, repeat: Repeat) -> Run | None:
        if grid := grid_of(repeat):
            return GridRun(grid, self.depth_for(grid.row.name))
        if isinstance(repeat.body[0], Tagged) and (repeat.rules or repeat.name in self.plain):
            return None
        layout = repeat.body, position_name(repeat.name), self.depth, self.depth_for
        return run_of(*layout) or (None if repeat.rules else RaggedRun.of(*layout))

    def rows(self, repeat: Repeat) -> ReadPart:
        name, single, extent, run = repeat.name, repeat.single, repeat.extent, self.run(repeat)
        position, body, positions = position_name(name), self.body(repeat.body), extent.row_counter(name)
        length = evaluator(extent.count) if extent.count else None
        read_short = super().rows(repeat) if run and length else None
        kept = self.kept_names(repeat)
        has_starts = bool(repeat.rules) and not run  # In a run they follow from the width.

        def read_run(cursor: StreamingCursor, env: Env, rows: _Collector, numbers: Iterator[int]) -> int:
            """Read many rows at once. Returns 0, or on failure the token up to which to go row by row."""
            assert run
            room = cursor.left_in_block()
            if length:
                most = length(env) - rows.length
            else:  # A short list must not pay for a search through the whole block.
                room = min(room, _LOOK_AHEAD * rows.length)
                most = extent.rows_ahead(cursor, run.width(env), room) if rows.length >= SHORTEST_RUN else 0
            count, columns = run.read(cursor, env, rows.length + 1, most, room) if most else (0, {})
            if not count:
                return cursor.at + max(room, 1)
            rows.add_columns(count, columns)
            if length:
                next(islice(numbers, count - 1, count - 1), None)  # Skip the positions of those rows.
            return 0

        def read(cursor: Any, record: Case, env: Env) -> None:
            if read_short and run and length:
                count = length(env)
                width = run.width(env) if count > 0 else 0
                is_too_short_for_a_run = width is None and count < SHORTEST_RUN
                fits_the_block = width is not None and count * width <= cursor.left_in_block()
                if is_too_short_for_a_run or fits_the_block:
                    read_short(cursor, record, env)
                    return
            start = retry = cursor.at
            rows, numbers = _Collector(repeat, kept, has_starts), iter(positions(cursor, env))
            due = start + cursor.left_in_block()
            try:
                for _ in numbers:
                    at = cursor.at
                    is_alone = not run or at < retry
                    if not is_alone:
                        retry = read_run(cursor, env, rows, numbers)
                        is_alone = retry != 0
                    if is_alone:
                        row: Case = {}
                        env[position] = rows.length + 1
                        body(cursor, row, env)
                        if cursor.at == at:
                            cursor.spend_empty_line()
                        rows.add_row(row[single] if single else row, at)
                    if cursor.at > due or len(cursor.template) > MOST_PIECES:
                        rows.pack()
                        cursor.settle()
                        due = cursor.at + cursor.left_in_block()
            except InputFault as fault:
                fault.within(name, rows.length, single)
                raise
            record[name] = elements = rows.finish()
            if found := self.breach(repeat, elements, env):
                index, cause = found
                if index < 0:
                    raise InputFault("rule", cause, start, name)
                token = (
                    rows.start_of(index) if has_starts else start + index * (cursor.at - start) // rows.length
                )
                raise InputFault("rule", cause, token, f"{name}[{index}]")
            env[name] = elements

        return read


_plain_breach = lru_cache(maxsize=256)(breach_function)


class _Collector:
    """The elements of a list so far. They stay plain until `pack`, and for good if no names are `kept`."""

    def __init__(self, node: Array | Repeat, kept: tuple[str, ...] | None, has_starts: bool = False) -> None:
        self.node = node
        self.kept = kept
        self.length = 0
        self.rows: list[Any] = []
        self.packed: PackedList | None = None
        self.starts: list[int] | None = [] if has_starts else None
        self.packed_starts = Column()

    def add_row(self, row: Any, start: int) -> None:
        self.rows.append(row)
        self.length += 1
        if self.starts is not None:
            self.starts.append(start)

    def add_columns(self, count: int, columns: Columns) -> None:
        self.length += count
        self.pack()
        if self.packed is not None:
            self.packed.add_columns(count, columns)
        elif isinstance(self.node, Array):
            self.rows += columns[self.node.name]
        else:
            self.rows += rows_from(self.node, list(columns), list(columns.values()))

    def pack(self) -> None:
        if self.kept is None:
            return
        if self.packed is None:
            self.packed = PackedList(self.kept, self.node.single)
        self.packed.add_rows(self.rows)
        self.rows = []
        if self.starts:
            self.packed_starts.add(self.starts)
            self.starts = []

    def finish(self) -> list[Any] | PackedList:
        if self.packed is None:
            return self.rows
        self.pack()
        return self.packed

    def start_of(self, index: int) -> int:
        return int(next(islice(chain(self.packed_starts, self.starts or ()), index, None)))
