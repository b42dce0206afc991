"""The reader of one case, built as closures so that each choice is made once and not once for each value."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from ojharness.base.text import clip, count_of
from ojharness.contract.codec.tokens import (
    Depth,
    column_converter,
    complaint_function,
    converter,
    spellings,
    stray_in,
)
from ojharness.contract.cursor import Cursor
from ojharness.contract.expressions import evaluator, show_failure
from ojharness.contract.faults import InputFault, quote, show
from ojharness.contract.rules import breach_function
from ojharness.contract.tree import (
    TAG,
    Array,
    Case,
    Conditional,
    Contract,
    Env,
    Expr,
    Field,
    Item,
    Line,
    Repeat,
    Strings,
    Tagged,
    Word,
    descend,
    ends_line,
    grid_row,
    is_uniform,
    position_name,
    rows_from,
    table_columns,
)

ReadPart = Callable[[Cursor, Case, Env], None]
AtOnce = Callable[[Cursor, int, Env], list[Any] | None]


@lru_cache(maxsize=128)
def case_reader(contract: Contract, depth: Depth) -> ReadPart:
    return _ReaderBuilder(contract, depth).body(contract.body)


def read_words(cursor: Cursor, words: Sequence[bytes], insist: bool = True) -> None:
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


def _in_turn(steps: list[ReadPart]) -> ReadPart:
    if len(steps) == 1:
        return steps[0]

    def read(cursor: Cursor, record: Case, env: Env) -> None:
        for step in steps:
            step(cursor, record, env)

    return read


def _negative(node: Array | Repeat, count: int, at: int) -> InputFault:
    return InputFault("domain", f"its count {node.count.text} is {show(count)}", at, node.name)


class _ReaderBuilder:
    def __init__(self, contract: Contract, depth: Depth) -> None:
        self.depth = depth
        self.steering: set[str] = set()  # The names on which the layout depends.
        for node in descend(contract.body):
            if isinstance(node, Array | Repeat | Conditional):
                self.steering.update((node.condition if isinstance(node, Conditional) else node.count).names)
        for node in descend(contract.body):
            if isinstance(node, Repeat) and node.name in self.steering and node.single:
                self.steering.add(node.single)

    def depth_for(self, name: str) -> Depth:
        return max(self.depth, Depth.SYNTAX) if name in self.steering else self.depth

    def body(self, items: tuple[Item, ...]) -> ReadPart:
        return _in_turn([self.item(item) for item in items])

    def item(self, item: Item) -> ReadPart:
        if isinstance(item, Tagged):
            return self.tagged(item)
        if isinstance(item, Conditional):
            holds, body = evaluator(item.condition), self.body(item.body)
            return lambda cursor, record, env: body(cursor, record, env) if holds(env) else None
        step = self.line(item) if isinstance(item, Line) else self.repeat(item)
        return self.guarded(step, item.conditions) if item.conditions and self.depth == Depth.RULES else step

    def guarded(self, step: ReadPart, conditions: tuple[Expr, ...]) -> ReadPart:
        tests = [(condition, evaluator(condition)) for condition in conditions]

        def read(cursor: Cursor, record: Case, env: Env) -> None:
            start = cursor.at
            step(cursor, record, env)
            for condition, holds in tests:
                if not holds(env):
                    raise InputFault("rule", show_failure(condition, env), start)

        return read

    def line(self, line: Line) -> ReadPart:
        fields = [part for part in line.parts if isinstance(part, Field) and not ends_line(part)]
        if fields and len(fields) == len(line.parts):
            return self.fields(fields, b"\n")
        steps: list[ReadPart] = []
        for part in line.parts:
            if isinstance(part, Word):
                steps.append(self.word(part))
            elif isinstance(part, Array):
                steps.append(self.array(part))
            elif isinstance(part.domain, Strings) and part.domain.ends_line:
                return _in_turn([*steps, self.text(part.name, part.domain)])
            else:
                steps.append(self.fields([part], b" "))
        return _in_turn([*steps, lambda cursor, record, env: cursor.end_line()])

    def word(self, word: Word) -> ReadPart:
        words, insist = [word.text.encode()], self.depth > Depth.COUNTS
        return lambda cursor, record, env: read_words(cursor, words, insist)

    def fields(self, fields: list[Field], ending: bytes) -> ReadPart:
        template = b" ".join([b"%s"] * len(fields)) + ending
        plan = [
            (
                field.name,
                spellings(field.domain),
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

    def text(self, name: str, domain: Strings) -> ReadPart:
        complain = complaint_function(domain) if self.depth >= Depth.DOMAINS else None
        may_be_empty, keep_indent = domain.low.least <= 0, " " in domain.alphabet

        def read(cursor: Cursor, record: Case, env: Env) -> None:
            start = cursor.at
            value = cursor.rest_of_line(may_be_empty, keep_indent).decode(errors="surrogateescape")
            if complain and (cause := complain(value, env)):
                raise InputFault("domain", cause, start, name)
            record[name] = env[name] = value

        return read

    def array(self, array: Array) -> ReadPart:
        name, position, size = array.name, position_name(array.name), evaluator(array.count)
        convert = converter("", array.domain, self.depth_for(name))
        at_once = column_converter(array.domain, self.depth_for(name)) if is_uniform(array) else None
        breach = breach_function(array) if self.depth == Depth.RULES else None

        def read(cursor: Cursor, record: Case, env: Env) -> None:
            start, count = cursor.at, size(env)
            if count < 0:
                raise _negative(array, count, start)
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
                cause = f"the file ends after {count_of(len(tokens), 'value')} of {show(count)}"
                raise InputFault("syntax", cause, cursor.at, name)
            if breach and (found := breach(values, env)):
                raise InputFault("rule", found[1], start + found[0], f"{name}[{found[0]}]")
            record[name] = env[name] = values

        return read

    def tagged(self, tagged: Tagged) -> ReadPart:
        tags, listed = spellings(tagged.tags), clip(" | ".join(map(str, tagged.tags.options)), 80)
        convert = converter(TAG, tagged.tags, Depth.SYNTAX)
        variants = {tag: self.item(tagged.variant(tag)) for tag in tagged.tags.options}

        def read(cursor: Cursor, record: Case, env: Env) -> None:
            at = cursor.at
            cursor.template.append(b"%s ")
            tag: Any = tags.get(cursor.tokens[at]) if at < len(cursor.tokens) else None
            if tag is None and (tag := convert(cursor, at, env)) not in variants:
                raise InputFault("syntax", f"{show(tag)} is not one of {listed}", at, TAG)
            record[TAG] = tag
            cursor.at += 1
            variants[tag](cursor, record, env)

        return read

    def repeat(self, repeat: Repeat) -> ReadPart:
        name, single, size = repeat.name, repeat.single, evaluator(repeat.count)
        position, body = position_name(name), self.body(repeat.body)
        at_once = self.table(repeat) or self.grid(repeat)
        breach = breach_function(repeat) if self.depth == Depth.RULES else None

        def row_by_row(cursor: Cursor, count: int, env: Env, starts: list[int]) -> list[Any]:
            rows: list[Any] = []
            try:
                for env[position] in range(1, count + 1):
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
            start, count = cursor.at, size(env)
            if count < 0:
                raise _negative(repeat, count, start)
            starts: list[int] = []
            rows = at_once(cursor, count, env) if at_once and count else None
            if rows is None:
                rows = row_by_row(cursor, count, env, starts)
            if breach and (found := breach(rows, env)):
                index, cause = found
                if index < 0:
                    raise InputFault("rule", cause, start, name)
                token = starts[index] if starts else start + index * (cursor.at - start) // count
                raise InputFault("rule", cause, token, f"{name}[{index}]")
            record[name] = env[name] = rows

        return read

    def table(self, repeat: Repeat) -> AtOnce | None:
        if not (fields := table_columns(repeat)):
            return None
        names, width = [field.name for field in fields], len(fields)
        converts = list(enumerate(column_converter(f.domain, self.depth_for(f.name)) for f in fields))
        template = b" ".join([b"%s"] * width) + b"\n"
        wanted = self.depth >= Depth.DOMAINS or repeat.name in self.steering

        def read(cursor: Cursor, count: int, env: Env) -> list[Any] | None:
            tokens, start = cursor.tokens, cursor.at
            stop = start + count * width
            if stop > len(tokens):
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
        if not (row := grid_row(repeat)):
            return None
        size, convert = evaluator(row.count), column_converter(row.domain, self.depth_for(row.name))

        def read(cursor: Cursor, count: int, env: Env) -> list[Any] | None:
            width = size(env)
            stop = cursor.at + count * width
            if width <= 0 or stop > len(cursor.tokens):
                return None
            if (cells := convert(cursor.tokens[cursor.at : stop], env)) is None:
                return None
            cursor.template.append((b"%s " * (width - 1) + b"%s\n") * count)
            cursor.at = stop
            return [cells[start : start + width] for start in range(0, len(cells), width)]

        return read
