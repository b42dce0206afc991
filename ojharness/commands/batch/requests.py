"""One request, checked: a source, its tests or its problem, and how to judge it."""

import builtins
import os
import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

import msgspec

from ojharness.base.units import show_bytes
from ojharness.errors import UsageError, did_you_mean
from ojharness.execution.programs.source_files import MAX_SOURCE_BYTES
from ojharness.model import MIB, Problem

MAX_REQUEST_BYTES = 64 * MIB

_TEST_KEYS = ("input", "answer", "name")


class TestText(msgspec.Struct, frozen=True):
    """A test that came with a request. Its bytes are no `Blob`, which a cluster would keep."""

    name: str
    input: bytes
    answer: bytes | None


class Settings(msgspec.Struct, frozen=True):
    """What a request changes in its problem."""

    time_limit: builtins.float | None = None
    memory_limit: builtins.float | None = None
    function: str | None = None
    float: builtins.float | None = None


class Request(msgspec.Struct, frozen=True):
    """What a worker needs of a request."""

    language: str
    source: bytes
    tests: tuple[TestText, ...]
    every_test: bool
    wants_outputs: bool


class _Flags(msgspec.Struct):
    language: Annotated[str, msgspec.Meta(max_length=80)]
    all: bool | None = None
    outputs: bool | None = None


_KEYS = ("id", "source", "tests", "problem", *_Flags.__struct_fields__, *Settings.__struct_fields__)


def read_request(given: object) -> tuple[Request, Problem | str | None, Settings]:
    """Raises UsageError. A misspelled key is refused, since a lost answer or limit would change a verdict."""
    if not isinstance(given, Mapping):
        raise UsageError(f"a request must be an object with a source and tests, and is {_kind_of(given)}")
    _require_known(given, _KEYS, "")
    for key in ("language", "source"):
        if given.get(key) is None:
            raise UsageError(f"the request has no '{key}'")
    tests, problem = given.get("tests"), given.get("problem")
    if (tests is None) == (problem is None):
        raise UsageError("a request needs 'tests' or 'problem', and only one of them")
    if not isinstance(problem, Problem | str | os.PathLike | None):
        raise UsageError(f"problem must be an id or a path, and is {_kind_of(problem)}")
    try:
        flags, settings = msgspec.convert(given, _Flags), msgspec.convert(given, Settings)
    except msgspec.ValidationError as error:
        raise UsageError(re.sub(r"(.*) - at `\$\.(\w+)`", r"\2: \1", str(error)).lower()) from None
    source = _bytes_of(given["source"], "source")
    if len(source) > MAX_SOURCE_BYTES:
        raise UsageError(f"a source may be at most {show_bytes(MAX_SOURCE_BYTES)}")
    texts = () if tests is None else _read_tests(tests)
    request = Request(flags.language, source, texts, bool(flags.all), bool(flags.outputs))
    if size_of(request) > MAX_REQUEST_BYTES:
        raise UsageError(f"a request may be at most {show_bytes(MAX_REQUEST_BYTES)}; use 'problem' for more")
    return request, os.fspath(problem) if isinstance(problem, os.PathLike) else problem, settings


def size_of(request: Request) -> int:
    return len(request.source) + sum(len(test.input) + len(test.answer or b"") for test in request.tests)


def _read_tests(given: object) -> tuple[TestText, ...]:
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
        raise UsageError(f"tests must be a list, and is {_kind_of(given)}")
    tests = tuple(_read_test(test, str(number)) for number, test in enumerate(given, 1))
    if not tests:
        raise UsageError("tests is empty, so there is nothing to judge")
    if len({test.name for test in tests}) < len(tests):
        raise UsageError("two tests have the same name")
    return tests


def _read_test(given: Any, number: str) -> TestText:
    """From an object, or from an input and its answer as a pair."""
    if isinstance(given, list | tuple) and len(given) in (1, 2):
        given = dict(zip(_TEST_KEYS, given, strict=False))
    if not isinstance(given, Mapping):
        raise UsageError(f"test {number} must have an input and an answer, and is {_kind_of(given)}")
    _require_known(given, _TEST_KEYS, f"test {number}: ")
    name, answer = given.get("name"), given.get("answer")
    return TestText(
        number if name is None else _bytes_of(name, f"the name of test {number}").decode(errors="replace"),
        _bytes_of(given.get("input"), f"the input of test {number}"),
        None if answer is None else _bytes_of(answer, f"the answer of test {number}"),
    )


def _require_known(given: Mapping[Any, Any], keys: tuple[str, ...], place: str) -> None:
    for key in given:
        if key not in keys:
            raise UsageError(f"{place}unknown key {key!r:.80}{did_you_mean(str(key)[:80], keys)}")


def _bytes_of(text: object, what: str) -> bytes:
    if isinstance(text, bytes):
        return text
    if not isinstance(text, str):
        raise UsageError(f"{what} must be a string, and is {_kind_of(text)}")
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise UsageError(f"{what} is not valid Unicode") from None


def _kind_of(value: object) -> str:
    return "missing" if value is None else f"of type {type(value).__name__}"
