"""Cases to the strict layout. The data may come from a user's generator, so its shape is checked."""

import numbers
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import chain, islice
from typing import Any, assert_never

import msgspec

from ojharness.contract.io.reader import require_layout
from ojharness.contract.language.domains.domain import Domain
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.expressions import TAG, Env, evaluator, position_name
from ojharness.contract.language.faults import InputError, InputFault, quote, show
from ojharness.contract.language.list_memory import remembering_lists
from ojharness.contract.language.pictured_lines import PicturedLine, by_lines, has_pictured_line, values_of
from ojharness.contract.language.pictures import PUNCTUATION, Picture, join_line
from ojharness.contract.language.tables import RowsInColumns, column_of, grid_of, table_columns
from ojharness.contract.language.tree import (
    Array,
    Case,
    Conditional,
    Contract,
    Field,
    Frame,
    Framing,
    Item,
    Line,
    Part,
    Repeat,
    Tagged,
    Word,
)

WritePart = Callable[[Case, Env, list[str]], None]  # It appends whole lines, without their line ends.

_ROWS_AT_ONCE = 1000  # So few stay in the processor's cache.


@remembering_lists()
def write(contract: Contract, cases: Sequence[Case]) -> bytes:
    """Write cases as a file in the strict layout. Their shape is checked, but not their domains or rules."""
    require_layout(contract)
    frame, write_case = contract.frame, case_writer(contract)
    if not isinstance(cases, list | tuple):
        raise InputError(1, 1, f"expected a list of cases, found {_kind(cases)}", "syntax")
    lines: list[str] = []
    header = write_header(contract, cases, lines)
    lines += _opening(frame, len(cases))
    for number, case in enumerate(cases, 1):
        if frame.blank_line and frame.blank_before(number):
            lines.append("")
        first = len(lines)
        try:
            write_case(_record(case), header.copy(), lines)
            if header and (name := foreign_key(contract, header, cases[0], case)):
                raise InputFault("rule", "it belongs to the header, and differs from case 1", path=name)
            if frame.label and frame.label.own_line:
                lines.insert(first, frame.label.of(number))
            elif frame.label:
                lines[first] = f"{frame.label.of(number)} {lines[first]}".rstrip(" ")
            if frame.closing and lines[first].partition("\n")[0].split() == frame.closing.split():
                raise InputFault("rule", f"a case cannot begin with the closing line {quote(frame.closing)}")
        except InputFault as fault:
            fault.case = number if contract.multi_case else None
            lines_before = sum(line.count("\n") + 1 for line in lines[:first])
            raise InputError(lines_before + 1, 1, fault.message, fault.stage) from None
        if frame.blank_line == "after":
            lines.append("")
    if frame.closing:
        lines.append(frame.closing)
    return "\n".join([*lines, ""]).encode(errors="surrogateescape")


def write_header(contract: Contract, cases: Sequence[Case], lines: list[str]) -> Env:
    """Append the header to `lines`, from the values of the first case, and return its values.

    The number of cases is not taken from that case, but counted.
    """
    env: Env = {}
    if not contract.header:
        return env
    if not cases:
        raise InputError(1, 1, "a file with a header needs a case, which holds its values", "domain")
    counter = contract.frame.counter
    counted = {counter.name: len(cases)} if counter else {}
    try:
        _body(contract.header, contract.body)(_record(cases[0]) | counted, env, lines)
    except InputFault as fault:
        raise InputError(1, 1, fault.message, fault.stage) from None
    return env


def foreign_key(contract: Contract, header: Env, first: Case, case: Case) -> str | None:
    """The name of a header value on which a case differs from the first, if any.

    A later case may leave out the header's values.
    """
    for name in contract.shared:
        # Inside a tuple, a list that is the very same one is not compared by its elements.
        if name in case and case[name] not in (first.get(name), header.get(name)):
            return name
    return None


def _opening(frame: Frame, cases: int) -> list[str]:
    match kind := frame.kind:
        case Framing.SINGLE if cases != 1:
            raise InputError(1, 1, f"a file holds one case, not {cases}", "domain")
        case Framing.COUNTED:
            return [] if frame.counter else [str(cases)]
        case Framing.SINGLE | Framing.CLOSED | Framing.EOF | Framing.ANSWERS:
            return []
        case _:
            assert_never(kind)


@lru_cache(maxsize=64)
def case_writer(contract: Contract) -> WritePart:
    """The writer of one case. It leaves the case's values in the environment, with any implied counts."""
    return _body(contract.own_lines, contract.own_lines)


def row_writer(repeat: Repeat) -> WritePart:
    return _body(repeat.body, repeat.body)


def _kind(value: object) -> str:
    return type(value).__name__


def _record(value: Any) -> Case:
    if not isinstance(value, dict):
        raise InputFault("syntax", f"expected a dict, found {_kind(value)}")
    return value


def _list_getter(node: Array | Repeat) -> Callable[[Case, Env], Sequence[Any]]:
    name, complain = node.name, node.extent.complaint_function()

    def get(record: Case, env: Env) -> Sequence[Any]:
        if name not in record:
            raise InputFault("syntax", f"the key '{name}' is missing")
        values = record[name]
        if not isinstance(values, list | tuple | range) and type(values) is not RowsInColumns:
            raise InputFault("syntax", f"expected a list, found {_kind(values)}", path=name)
        if cause := complain(len(values), env):
            raise InputFault("syntax", cause, path=name)
        return values

    return get


def _implied_count(name: str, nodes: Iterable[Item | Part], record: Case) -> int | None:
    """The length of the first list or string in `record` whose count is just `name`."""
    lengths = (_implied_by(name, node, record) for node in nodes)
    return next((length for length in lengths if length is not None), None)


def _implied_by(name: str, node: Item | Part, record: Case) -> int | None:
    match node:
        case Word():
            return None
        case Line():
            return _implied_count(name, node.parts, record)
        case Tagged():
            return _implied_count(name, node.variants, record)
        case Conditional():
            return _implied_count(name, node.body, record)
        case Field():
            return _string_length(name, node.domain, record.get(node.name))
        case Array() | Repeat():
            if not isinstance(values := record.get(node.name), list | tuple | range):
                return None
            if node.extent.name == name:
                return len(values)
            first = values[0] if values else None
            if isinstance(node, Array):
                return _string_length(name, node.domain, first)
            row = {node.single: first} if node.single else first
            return _implied_count(name, node.body, row) if isinstance(row, dict) else None
        case _:
            assert_never(node)


def _string_length(name: str, domain: Domain, value: Any) -> int | None:
    is_exact = domain.length and all(bound.name == name for bound in domain.length)
    return len(value) if is_exact and isinstance(value, str) else None


def _body(items: tuple[Item, ...], siblings: tuple[Item, ...]) -> WritePart:
    """The writer of some items. `siblings` are all the items that fill the same record."""
    steps = [
        _pictured(one, siblings) if isinstance(one, PicturedLine) else _item(one, siblings)
        for one in by_lines(items)
    ]
    if len(steps) == 1:
        return steps[0]

    def write_body(record: Case, env: Env, lines: list[str]) -> None:
        for step in steps:
            step(record, env, lines)

    return write_body


def _item(item: Item, siblings: tuple[Item, ...]) -> WritePart:
    match item:
        case Line():
            return _line(item, siblings)
        case Repeat():
            return _repeat(item)
        case Tagged():
            return _tagged(item)
        case Conditional():
            holds, body = evaluator(item.condition), _body(item.body, siblings)
            return lambda record, env, lines: body(record, env, lines) if holds(env) else None
        case _:
            assert_never(item)


def _line(line: Line, siblings: tuple[Item, ...]) -> WritePart:
    parts = [_word(word, siblings) for word in line.words]
    return lambda record, env, lines: lines.append(
        " ".join(filter(None, [part(record, env) for part in parts]))
    )


def _pictured(line: PicturedLine, siblings: tuple[Item, ...]) -> WritePart:
    """The writer of a line with brackets or commas. It punctuates what its items write as plain lines."""
    steps = [(_item(item, siblings), item) for item in line.items]

    def write_line(record: Case, env: Env, lines: list[str]) -> None:
        values: list[Any] = []
        for (step, item), picture in zip(steps, line.pictures, strict=True):
            plain: list[str] = []
            step(record, env, plain)
            rows = [row.split() for block in plain for row in block.split("\n")]
            _refuse_punctuation(item, picture, rows)
            if isinstance(item, Repeat):
                values.append(rows)
            else:
                values.append(rows[0] if picture.separators else rows[0][0])
        lines.append(join_line(values, line.pictures))

    return write_line


def _refuse_punctuation(item: Line | Repeat, picture: Picture, rows: list[list[str]]) -> None:
    """Refuse a word that would be read back as several, or not at all."""
    for at, (value, is_quoted) in enumerate(zip(values_of(item), picture.quoted, strict=True)):
        text = "".join(word for row in rows for word in row[at :: len(picture.quoted)])
        for char in '"' if is_quoted else PUNCTUATION:
            if char in text:
                raise InputFault("syntax", f"{quote(char)} is punctuation on its line", path=value.name)


def _word(word: tuple[Part, ...], siblings: tuple[Item, ...]) -> Callable[[Case, Env], str]:
    parts = [_part(part, siblings) for part in word]
    return parts[0] if len(parts) == 1 else lambda record, env: "".join([part(record, env) for part in parts])


def _part(part: Part, siblings: tuple[Item, ...]) -> Callable[[Case, Env], str]:
    match part:
        case Word():
            return lambda record, env: part.text
        case Field():
            return _field(part, siblings)
        case Array():
            return _array(part)
        case _:
            assert_never(part)


def _field(field: Field, siblings: tuple[Item, ...]) -> Callable[[Case, Env], str]:
    name, spell = field.name, field.domain.spell

    def write_field(record: Case, env: Env) -> str:
        value = record.get(name)
        if value is None:
            value = _implied_count(name, siblings, record)
            if value is None:
                raise InputFault("syntax", f"the key '{name}' is missing")
        text = spell(value, name)
        if isinstance(value, int | str | Decimal):
            env[name] = value
        elif isinstance(value, numbers.Integral):  # Such as numpy's.
            env[name] = int(value)
        else:
            env[name] = Decimal(text)
        return text

    return write_field


def _array(array: Array) -> Callable[[Case, Env], str]:
    name, get, closing = array.name, _list_getter(array), array.extent.closing.split()
    spell, spell_all = array.domain.spell, array.domain.column_speller()
    is_closing = array.extent.is_closing

    def write_array(record: Case, env: Env) -> str:
        env[name] = values = get(record, env)
        texts = spell_all(values) or [spell(x, f"{name}[{index}]") for index, x in enumerate(values)]
        for index, text in enumerate(texts if closing else ()):
            if is_closing(text):
                raise InputFault("rule", f"{quote(text)} would end the list", path=f"{name}[{index}]")
        texts += closing
        return " ".join(texts)

    return write_array


def _tagged(tagged: Tagged) -> WritePart:
    variants = {str(tag): _line(tagged.variant(tag), (tagged.variant(tag),)) for tag in tagged.tags.options}
    spell = tagged.tags.spell

    def write_tagged(record: Case, env: Env, lines: list[str]) -> None:
        if TAG not in record:
            raise InputFault("syntax", f"the key '{TAG}' is missing")
        if (tag := spell(record[TAG], TAG)) not in variants:
            raise InputFault("syntax", f"{show(record[TAG])} is not one of {' | '.join(variants)}", path=TAG)
        variants[tag](record, env, lines)
        lines[-1] = f"{tag} {lines[-1]}" if lines[-1] else tag

    return write_tagged


def _repeat(repeat: Repeat) -> WritePart:
    name, single, get, closing = repeat.name, repeat.single, _list_getter(repeat), repeat.extent.closing
    position, body, at_once = position_name(name), row_writer(repeat), _all_rows(repeat)
    is_closing = repeat.extent.is_closing

    def write_rows(record: Case, env: Env, lines: list[str]) -> None:
        rows = get(record, env)
        block = at_once(rows, env) if rows else None
        if block and not (closing and any(map(is_closing, block.split("\n")))):
            lines.append(block)
        else:
            for index, row in enumerate(rows):
                env[position] = index + 1
                first = len(lines)
                try:
                    body({single: row} if single else _record(row), env, lines)
                    if closing and is_closing(lines[first].partition("\n")[0]):
                        raise InputFault("rule", f"a row cannot begin with the closing line {quote(closing)}")
                except InputFault as fault:
                    fault.within(name, index, single)
                    raise
        if closing:
            lines.append(closing)
        env[name] = rows

    return write_rows


def _integer_lines(columns: list[list[Any]]) -> str | None:
    """Write columns of plain integers as lines. None if they hold anything else.

    JSON spells integers as we do, and this encoder is far faster than str().
    """
    if any(set(map(type, column)) != {int} for column in columns):
        return None
    rows, parts = zip(*columns, strict=True), []
    try:
        while some := list(islice(rows, _ROWS_AT_ONCE)):
            inner = msgspec.json.encode(some)[2:-2]  # `[[1,2],[3,4]]` without its outer brackets.
            parts.append(inner.replace(b"],[", b"\n").replace(b",", b" ").decode())
    except ValueError:
        return None
    return "\n".join(parts)


def _all_rows(repeat: Repeat) -> Callable[[Sequence[Any], Env], str | None]:
    """The fast path that writes a whole table or grid in one step. It gives None on anything unusual."""
    if has_pictured_line(repeat.body):
        return lambda rows, env: None
    fields = table_columns(repeat)
    spellers = [field.domain.column_speller() for field in fields]
    are_integers = all(type(field.domain) is Integers for field in fields)

    def table(rows: Sequence[Any], env: Env) -> str | None:
        if not (repeat.single or type(rows) is RowsInColumns or set(map(type, rows)) == {dict}):
            return None
        try:
            columns = [column_of(repeat, rows, field.name) for field in fields]
        except KeyError:
            return None
        if are_integers and len(rows) > _ROWS_AT_ONCE:
            return _integer_lines(columns)
        texts = [found for spell, column in zip(spellers, columns, strict=True) if (found := spell(column))]
        return "\n".join(map(" ".join, zip(*texts, strict=True))) if len(texts) == len(fields) else None

    if not (shape := grid_of(repeat)):
        return table if fields else lambda rows, env: None
    size, spell_cells = evaluator(shape.width), shape.row.domain.column_speller()

    def grid(rows: Sequence[Any], env: Env) -> str | None:
        width = size(env)
        if not width or set(map(type, rows)) != {list} or set(map(len, rows)) != {width}:
            return None
        if (cells := spell_cells(list(chain.from_iterable(rows)))) is None:
            return None
        return "\n".join([" ".join(cells[start : start + width]) for start in range(0, len(cells), width)])

    return grid
