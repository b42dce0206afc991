"""Reads a test's input as the arguments of a call.

They are JSON values, each on its own lines or after a comma. Each may follow `name =`, as in a statement.
"""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from ojharness.base.encodings import to_unix
from ojharness.judging.calls.json_text import NotJson, as_text, value_at
from ojharness.model import Test

_LABEL = re.compile(r"\s*+(?:Input:\s*+)?")
_NAME = re.compile(r"([^\W\d]\w*+)\s*+=\s*+")
_SEPARATOR = re.compile(r"[^\S\n]*+(?:[,\n]|\Z)\s*+")
_OPENING = re.compile(r'\s*+(?:[\[{"]|Input:|\w++\s*+=)')
_SAMPLED_TESTS, _SAMPLED_BYTES = 9, 4096


class Argument(NamedTuple):
    """One argument of a test."""

    name: str  # Empty if the test gives none.
    json: str


def read_arguments(data: bytes) -> list[Argument]:
    """Raises NotJson."""
    text = as_text(data)
    label = _LABEL.match(text)
    at = label.end() if label else 0
    arguments: list[Argument] = []
    while at < len(text):
        named = _NAME.match(text, at)
        if named and any(named[1] == earlier.name for earlier in arguments):
            raise NotJson(f"it gives {named[1]} twice, and a test is one call")
        start = named.end() if named else at
        _, end = value_at(text, start)
        if not (separator := _SEPARATOR.match(text, end)):
            raise NotJson.at(text, len(text) - len(text[end:].lstrip()), "each argument on a line of its own")
        arguments.append(Argument(named[1] if named else "", text[start:end]))
        at = separator.end()
    return arguments


def for_driver(arguments: Sequence[Argument]) -> bytes:
    """The driver's standard input. Names count only if every argument has one."""
    names = [one.name for one in arguments]
    values = ",".join(one.json for one in arguments)
    return f"[{json.dumps(names if all(names) else [])},[{values}]]".encode()


def hold_arguments(tests: Sequence[Test]) -> bool:
    """Whether tests are meant as arguments, and not as plain input. One broken file does not decide that."""
    sampled = tests[:: len(tests) // _SAMPLED_TESTS + 1]
    return 2 * sum(map(_looks_like_arguments, sampled)) >= len(sampled)


def _looks_like_arguments(test: Test) -> bool:
    with test.input.open() as stream:
        start = to_unix(stream.read(_SAMPLED_BYTES))
    if _OPENING.match(start.decode(errors="replace")) or b"\n[" in start or b'\n"' in start:
        return True
    try:
        read_arguments(start)
    except NotJson:
        return False
    return True
