"""The reader of a line with brackets or commas. It cuts the line, and reads each piece as a plain line."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ojharness.base.text import count_of
from ojharness.contract.io.tokens import Depth
from ojharness.contract.language.cursor import Cursor
from ojharness.contract.language.expressions import Env, position_name
from ojharness.contract.language.faults import InputFault
from ojharness.contract.language.inventory import first_part
from ojharness.contract.language.pictured_lines import PicturedLine, values_of
from ojharness.contract.language.pictures import cut_line, join_line
from ojharness.contract.language.rule_checks import breach_function
from ojharness.contract.language.tree import Array, Case, Field, Line, Repeat, may_be_blank

if TYPE_CHECKING:
    from ojharness.contract.io.read_case import ReaderBuilder, ReadPart

# It reads what was cut out for one item, and returns that as a strict file spells it.
_ReadPiece = Callable[[Any, Case, Env], Any]


def pictured_reader(builder: "ReaderBuilder", line: PicturedLine) -> "ReadPart":
    """A reader of the whole line. Its faults point at the line's start, and their path says the rest."""
    steps = [_piece(builder, item) for item in line.items]
    opening = first_part(tuple(line.items))
    may_be_empty = opening is None or may_be_blank(opening)

    def read(cursor: Cursor, record: Case, env: Env) -> None:
        start = cursor.at
        if start >= len(cursor.tokens) and not may_be_empty:
            raise InputFault("syntax", f"expected {line.text}, but the file ends", start)
        text = cursor.rest_of_line(may_be_empty, False).decode(errors="surrogateescape")
        try:
            pieces = cut_line(text, line.pictures)
        except ValueError as error:
            raise InputFault("syntax", f"in {line.text}: {error}", start) from None
        try:
            spelled = [step(piece, record, env) for step, piece in zip(steps, pieces, strict=True)]
        except InputFault as fault:
            fault.token = start
            raise
        if text:
            cursor.tokens[start] = join_line(spelled, line.pictures).encode(errors="surrogateescape")

    return read


def _piece(builder: "ReaderBuilder", item: Line | Repeat) -> _ReadPiece:
    if isinstance(item, Repeat):
        return _rows(builder, item)
    read, value = _words(builder, item), values_of(item)[0]
    if isinstance(value, Array):
        return read

    def read_value(word: str | None, record: Case, env: Env) -> str:
        if word is None:  # The width of a list without rows.
            word = str(max(value.domain.symbol.least, 0))
        return str(read([word], record, env)[0])

    return read_value


def _words(builder: "ReaderBuilder", line: Line) -> _ReadPiece:
    """A reader of the words of one plain line, which is an array or single values."""
    values = values_of(line)
    if isinstance(array := values[0], Array):
        elements, check_length = builder.elements(array), _length_check(array)

        def read_array(cursor: Cursor, record: Case, env: Env) -> None:
            check_length(len(cursor.tokens), env)
            elements(cursor, record, env, len(cursor.tokens))

        plain: ReadPart = read_array
    else:
        plain = builder.fields([value for value in values if isinstance(value, Field)], b"")
    checked = builder.with_conditions(plain, line.conditions)

    def read(words: list[str], record: Case, env: Env) -> list[str]:
        if isinstance(values[0], Field) and len(words) != len(values):
            raise InputFault("syntax", f"expected {count_of(len(values), 'value')}, found {len(words)}")
        cursor = Cursor(b"", False, [word.encode(errors="surrogateescape") for word in words])
        checked(cursor, record, env)
        return [token.decode(errors="surrogateescape") for token in cursor.tokens]

    return read


def _rows(builder: "ReaderBuilder", repeat: Repeat) -> _ReadPiece:
    name, single, position, line = repeat.name, repeat.single, position_name(repeat.name), repeat.body[0]
    assert isinstance(line, Line)
    read_row, check_length = _words(builder, line), _length_check(repeat)
    breach = breach_function(repeat) if builder.depth == Depth.RULES else None
    check_conditions = builder.with_conditions(lambda cursor, record, env: None, repeat.conditions)

    def read(texts: list[list[str]], record: Case, env: Env) -> list[list[str]]:
        check_length(len(texts), env)
        rows: list[Any] = []
        spelled = []
        try:
            for env[position], words in enumerate(texts, 1):
                row: Case = {}
                spelled.append(read_row(words, row, env))
                rows.append(row[single] if single else row)
        except InputFault as fault:
            fault.within(name, len(rows), single)
            raise
        if breach and (found := breach(rows, env)):
            index, cause = found
            raise InputFault("rule", cause, path=name if index < 0 else f"{name}[{index}]")
        record[name] = env[name] = rows
        check_conditions(Cursor(b"", False), record, env)
        return spelled

    return read


def _length_check(node: Array | Repeat) -> Callable[[int, Env], None]:
    complain = node.extent.complaint_function()

    def check(length: int, env: Env) -> None:
        if cause := complain(length, env):
            raise InputFault("syntax", cause, path=node.name)

    return check
