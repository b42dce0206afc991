"""The reader of one case, built as closures so that each choice is made once and not once for each value."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, assert_never

from ojharness.base.text import clip, count_of
from ojharness.contract.io.read_pictured import pictured_reader
from ojharness.contract.io.tokens import Depth, column_converter, converter
from ojharness.contract.language.cursor import Cursor
from ojharness.contract.language.domains.domain import Domain
from ojharness.contract.language.expressions import TAG, Env, Expr, evaluator, position_name, show_failure
from ojharness.contract.language.faults import InputFault, quote, show, stray_in
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.joined_values import cut_joined, picture_of, texts_around
from ojharness.contract.language.pictured_lines import PicturedLine, by_lines, has_pictured_line
from ojharness.contract.language.rule_checks import breach_function
from ojharness.contract.language.tables import grid_of, is_uniform, rows_from, table_columns
from ojharness.contract.language.tree import (
    Array,
    Case,
    Conditional,
    Contract,
    Field,
    Item,
    Line,
    Part,
    Repeat,
    Tagged,
    Word,
    ends_line,
)

ReadPart = Callable[[Cursor, Case, Env], None]
# A fast path for a whole list. It gives None on anything unusual, and then has not moved the cursor.
AtOnce = Callable[[Cursor, Env], list[Any] | None]


@lru_cache(maxsize=128)
def case_reader(contract: Contract, depth: Depth) -> ReadPart:
    return ReaderBuilder(contract, depth).body(contract.own_lines)


@lru_cache(maxsize=128)
def header_reader(contract: Contract, depth: Depth) -> ReadPart:
    return ReaderBuilder(contract, depth).body(contract.header)


def read_words(cursor: Cursor, words: Sequence[bytes], insist: bool = True) -> None:
    """Step over fixed words. Without `insist`, any tokens may stand in their place."""
    cursor.template.append(b"%s " * len(words))
    for word in words:
        if cursor.at >= len(cursor.tokens):
            raise InputFault("syntax", f"expected {quote(b' '.join(words))}, but the file ends", cursor.at)
        if insist and cursor.tokens[cursor.at] != word:
            found = cursor.tokens[cursor.at]
            raise InputFault(
                "syntax", f"expected {quote(word)}, found {quote(found)}{stray_in(found)}", cursor.at
            )
        cursor.at += 1


def array_ends_early(name: str, found: int, count: int, token: int) -> InputFault:
    cause = f"the file ends after {count_of(found, 'value')} of {show(count)}"
    return InputFault("syntax", cause, token, name)


def _end_line(cursor: Cursor, record: Case, env: Env) -> None:
    cursor.end_line()


def _in_turn(steps: list[ReadPart]) -> ReadPart:
    if len(steps) == 1:
        return steps[0]

    def read(cursor: Cursor, record: Case, env: Env) -> None:
        for step in steps:
            step(cursor, record, env)

    return read


class ReaderBuilder:
    """Builds a reader for each node of one contract. The streaming reader overrides those of lists."""

    def __init__(self, contract: Contract, depth: Depth) -> None:
        self.depth = depth
        inventory = Inventory(contract.body)
        self.layout_names = inventory.steering_names
        for node in inventory.lists:
            if node.name in self.layout_names and node.single:
                self.layout_names.add(node.single)

    def depth_for(self, name: str) -> Depth:
        """How deeply to check a name. One on which the layout depends is always parsed."""
        return max(self.depth, Depth.SYNTAX) if name in self.layout_names else self.depth

    def body(self, items: tuple[Item, ...]) -> ReadPart:
        return _in_turn(
            [
                pictured_reader(self, one) if isinstance(one, PicturedLine) else self.item(one)
                for one in by_lines(items)
            ]
        )

    def item(self, item: Item) -> ReadPart:
        match item:
            case Line():
                return self.with_conditions(self.line(item), item.conditions)
            case Repeat():
                return self.with_conditions(self.repeat(item), item.conditions)
            case Tagged():
                return self.tagged(item)
            case Conditional():
                holds, body = evaluator(item.condition), self.body(item.body)
                return lambda cursor, record, env: body(cursor, record, env) if holds(env) else None
            case _:
                assert_never(item)

    def with_conditions(self, step: ReadPart, conditions: tuple[Expr, ...]) -> ReadPart:
        """Wrap a reader so that it tests the conditions after it has read."""
        if not conditions or self.depth < Depth.RULES:
            return step
        tests = [(condition, evaluator(condition)) for condition in conditions]

        def read(cursor: Cursor, record: Case, env: Env) -> None:
            start = cursor.at
            step(cursor, record, env)
            for condition, holds in tests:
                if not holds(env):
                    raise InputFault("rule", self.failure(condition, env), start)

        return read

    def failure(self, condition: Expr, env: Env) -> str:
        """The message for a condition that does not hold."""
        return show_failure(condition, env)

    def line(self, line: Line) -> ReadPart:
        fields = [part for part in line.parts if isinstance(part, Field) and not ends_line(part)]
        if fields and len(fields) == len(line.parts):
            return self.fields(fields, b"\n")
        steps = [self.joined(word) if len(word) > 1 else self.part(word[0]) for word in line.words]
        return _in_turn(steps if line.parts and ends_line(line.parts[-1]) else [*steps, _end_line])

    def part(self, part: Part) -> ReadPart:
        match part:
            case Word():
                return self.words(part.text)
            case Field():
                return self.text(part.name, part.domain) if ends_line(part) else self.fields([part], b" ")
            case Array():
                closing = [self.words(part.extent.closing)] if part.extent.closing else []
                return _in_turn([self.array(part), *closing])
            case _:
                assert_never(part)

    def words(self, text: str) -> ReadPart:
        words, insist = text.encode().split(), self.depth > Depth.COUNTS
        return lambda cursor, record, env: read_words(cursor, words, insist)

    def fields(self, fields: list[Field], ending: bytes) -> ReadPart:
        """A reader of single values in a row. `ending` follows them in the clean layout."""
        template = b" ".join([b"%s"] * len(fields)) + ending
        plan = [
            (
                field.name,
                field.domain.spellings(),
                converter(field.name, field.domain, self.depth_for(field.name)),
            )
            for field in fields
        ]

        def read(cursor: Cursor, record: Case, env: Env) -> None:
            cursor.template.append(template)
            tokens, at = cursor.tokens, cursor.at
            for name, table, convert in plan:
                value = table.get(tokens[at]) if table and at < len(tokens) else None
                record[name] = env[name] = convert(cursor, at, env) if value is None else value
                at += 1
            cursor.at = at

        return read

    def joined(self, word: tuple[Part, ...]) -> ReadPart:
        """A reader of one token that joins several values, such as `h:m`."""
        fields = [part for part in word if isinstance(part, Field)]
        texts, picture, read_values = texts_around(word), picture_of(word), self.fields(fields, b"")
        template = "%s".join(text.replace("%", "%%") for text in texts).encode()
        insist = any(self.depth_for(field.name) > Depth.COUNTS for field in fields)

        def read(cursor: Cursor, record: Case, env: Env) -> None:
            cursor.template.append(b"%s ")
            if (at := cursor.at) >= len(cursor.tokens):
                raise InputFault("syntax", f"expected {picture}, but the file ends", at)
            token = cursor.tokens[at]
            if values := cut_joined(token.decode(errors="surrogateescape"), texts):
                inner = Cursor(" ".join(values).encode(errors="surrogateescape"), by_line=False)
                try:
                    read_values(inner, record, env)
                except InputFault as fault:
                    fault.token = at
                    raise
                cursor.tokens[at] = template % tuple(inner.tokens)
            elif insist:
                raise InputFault("syntax", f"expected {picture}, found {quote(token)}{stray_in(token)}", at)
            else:
                record.update((field.name, token) for field in fields)
            cursor.at += 1

        return read

    def text(self, name: str, domain: Domain) -> ReadPart:
        """A reader of a value that takes the rest of its line."""
        complain = domain.complaint_function() if self.depth >= Depth.DOMAINS else None
        may_be_empty, keep_indent = domain.may_be_empty, domain.holds_spaces

        def read(cursor: Cursor, record: Case, env: Env) -> None:
            start = cursor.at
            value = cursor.rest_of_line(may_be_empty, keep_indent).decode(errors="surrogateescape")
            if complain and (cause := complain(value, env)):
                raise InputFault("domain", cause, start, name)
            record[name] = env[name] = value

        return read

    def array(self, array: Array) -> ReadPart:
        measure, read = array.extent.measurer(array.name, 1), self.elements(array)
        return lambda cursor, record, env: read(cursor, record, env, measure(cursor, env))

    def elements(self, array: Array) -> Callable[[Cursor, Case, Env, int], None]:
        """A reader of an array whose length is known."""
        name, position = array.name, position_name(array.name)
        convert = converter("", array.domain, self.depth_for(name))
        at_once = column_converter(array.domain, self.depth_for(name)) if is_uniform(array) else None
        breach = breach_function(array) if self.depth == Depth.RULES else None

        def read(cursor: Cursor, record: Case, env: Env, count: int) -> None:
            start = cursor.at
            tokens = cursor.tokens[start : start + count]
            if count:
                cursor.template.append(b"%s " * min(count, len(tokens) + 1))
            values = at_once(tokens, env) if at_once and tokens else None
            if values is None:
                values = []
                try:
                    for env[position] in range(1, len(tokens) + 1):
                        values.append(convert(cursor, start + len(values), env))
                except InputFault as fault:
                    fault.within(name, len(values))
                    raise
            cursor.at += len(tokens)
            if len(tokens) < count:
                raise array_ends_early(name, len(tokens), count, cursor.at)
            if breach and (found := breach(values, env)):
                index, cause = found
                raise InputFault("rule", cause, start + index, f"{name}[{index}]")
            record[name] = env[name] = values

        return read

    def tagged(self, tagged: Tagged) -> ReadPart:
        tags, listed = tagged.tags.spellings(), clip(tagged.tags.describe(), 80)
        convert = converter(TAG, tagged.tags, Depth.SYNTAX)
        variants = {tag: self.item(tagged.variant(tag)) for tag in tagged.tags.options}

        def read(cursor: Cursor, record: Case, env: Env) -> None:
            at = cursor.at
            cursor.template.append(b"%s ")
            tag: Any = tags.get(cursor.tokens[at]) if at < len(cursor.tokens) else None
            if tag is None:
                tag = convert(cursor, at, env)
                if tag not in variants:
                    raise InputFault("syntax", f"{show(tag)} is not one of {listed}", at, TAG)
            record[TAG] = tag
            cursor.at += 1
            variants[tag](cursor, record, env)

        return read

    def repeat(self, repeat: Repeat) -> ReadPart:
        read, closing = self.rows(repeat), repeat.extent.closing
        return _in_turn([read, self.words(closing), _end_line]) if closing else read

    def rows(self, repeat: Repeat) -> ReadPart:
        """A reader of a list's rows, without its closing line."""
        name, single, positions = repeat.name, repeat.single, repeat.extent.row_counter(repeat.name)
        position, body = position_name(name), self.body(repeat.body)
        at_once = None if has_pictured_line(repeat.body) else self.table(repeat) or self.grid(repeat)
        breach = breach_function(repeat) if self.depth == Depth.RULES else None

        def row_by_row(cursor: Cursor, env: Env, starts: list[int]) -> list[Any]:
            rows: list[Any] = []
            numbers = positions(cursor, env)
            try:
                for env[position] in numbers:
                    row: Case = {}
                    starts.append(cursor.at)
                    body(cursor, row, env)
                    if cursor.at == starts[-1]:
                        cursor.spend_empty_line()
                    rows.append(row[single] if single else row)
            except InputFault as fault:
                fault.within(name, len(rows), single)
                raise
            return rows

        def read(cursor: Cursor, record: Case, env: Env) -> None:
            start = cursor.at
            starts: list[int] = []
            rows = at_once(cursor, env) if at_once else None
            if rows is None:
                rows = row_by_row(cursor, env, starts)
            if breach and (found := breach(rows, env)):
                index, cause = found
                if index < 0:
                    raise InputFault("rule", cause, start, name)
                # A fast path notes no starts, but its rows are all equally wide.
                token = starts[index] if starts else start + index * (cursor.at - start) // len(rows)
                raise InputFault("rule", cause, token, f"{name}[{index}]")
            record[name] = env[name] = rows

        return read

    def table(self, repeat: Repeat) -> AtOnce | None:
        """The fast path for rows of single values, which converts a column at a time."""
        if not (fields := table_columns(repeat)):
            return None
        names, width = [field.name for field in fields], len(fields)
        converts = list(enumerate(column_converter(f.domain, self.depth_for(f.name)) for f in fields))
        template = b" ".join([b"%s"] * width) + b"\n"
        wanted = self.depth >= Depth.DOMAINS or repeat.name in self.layout_names
        measure = repeat.extent.measurer(repeat.name, width)

        def read(cursor: Cursor, env: Env) -> list[Any] | None:
            tokens, start, count = cursor.tokens, cursor.at, measure(cursor, env)
            stop = start + count * width
            if not count or stop > len(tokens):
                return None
            columns = []
            for offset, convert in converts:
                if (column := convert(tokens[start + offset : stop : width], env)) is None:
                    return None
                columns.append(column)
            cursor.template.append(template * count)
            cursor.at = stop
            return rows_from(repeat, names, columns) if wanted else []

        return read

    def grid(self, repeat: Repeat) -> AtOnce | None:
        """The fast path for rows that are arrays of one length, which converts all cells at once."""
        if not (grid := grid_of(repeat)):
            return None
        height_of, width_of = evaluator(grid.height), evaluator(grid.width)
        convert = column_converter(grid.row.domain, self.depth_for(grid.row.name))

        def read(cursor: Cursor, env: Env) -> list[Any] | None:
            if (count := height_of(env)) <= 0:
                return None
            width = width_of(env)
            stop = cursor.at + count * width
            if width <= 0 or stop > len(cursor.tokens):
                return None
            if (cells := convert(cursor.tokens[cursor.at : stop], env)) is None:
                return None
            cursor.template.append((b"%s " * (width - 1) + b"%s\n") * count)
            cursor.at = stop
            return [cells[start : start + width] for start in range(0, len(cells), width)]

        return read
