"""Reads JSON values from a test's files, with errors that say where they go wrong.

A number is kept as the bytes of its text. So it is exact at any size, and equals no string and no boolean.
"""

import json
import re
from typing import TypeAlias

from ojharness.base.text import clip, printable

Value: TypeAlias = "bytes | str | bool | list[Value] | dict[str, Value] | None"

_DECODER = json.JSONDecoder(parse_int=str.encode, parse_float=str.encode, parse_constant=str.encode)
_LABEL = re.compile(r"\s*+(?:Output:\s*+)?")
_ADVICE = (
    (r"(?:True|False|None)\b", "write true, false and null"),
    (r"['“”]|[^\W\d]", "a string needs plain double quotes"),
    (r"\(", "write a tuple as a list"),
)


class NotJson(ValueError):
    """A text that is not the JSON that it must be. The message has the line."""

    @classmethod
    def at(cls, text: str, offset: int, expected: str) -> "NotJson":
        line, rest = text.count("\n", 0, offset) + 1, text[offset : offset + 80].partition("\n")[0]
        if not rest:
            line = text[:offset].rstrip().count("\n") + 1
        found = clip(printable(rest), 30) if rest else "nothing more"
        advice = next((f"; {words}" for start, words in _ADVICE if re.match(start, rest)), "")
        return cls(f"line {line}: expected {expected}, found {found}{advice}")


def as_text(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise NotJson(f"line {line}: it is not UTF-8") from None


def value_at(text: str, start: int) -> tuple[Value, int]:
    """The value that begins at an offset, and where it ends."""
    try:
        return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        expected = error.msg.removeprefix("Expecting ") if error.msg.startswith("Expecting") else "valid JSON"
        raise NotJson.at(text, error.pos, "a value" if expected == "value" else expected) from None
    except RecursionError:
        raise NotJson("it is nested too deeply") from None


def read_result(data: bytes) -> Value:
    """The one value of an answer or an output. It may follow `Output:`, as in a statement."""
    text = as_text(data)
    label = _LABEL.match(text)
    value, end = value_at(text, label.end() if label else 0)
    if rest := text[end:].lstrip():
        raise NotJson.at(text, len(text) - len(rest), "only one value")
    return value
