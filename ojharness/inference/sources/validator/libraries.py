"""The calls of testlib and of BAPCtools' validation.h that read input, as steps."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ojharness.inference.sources.validator.script import (
    UNKNOWN,
    Dialect,
    Ending,
    Gap,
    Loop,
    NumberToken,
    Read,
    Skip,
    Step,
    WordToken,
)
from ojharness.inference.terms import Call, Name, Term, Word, parts_of

_GAPS = {"readSpace": Gap.SPACE, "readEoln": Gap.NEWLINE, "space": Gap.SPACE, "newline": Gap.NEWLINE}
_CHARACTERS = {Word(" "): Gap.SPACE, Word("\n"): Gap.NEWLINE}
_IDLE = ("readEof", "eof", "seekEof", "peek", "curChar", "eof_and_AC")
_TESTLIB = re.compile(
    r"read(?:(?P<integer>Int|Integer|Long|UnsignedLong)|(?P<strict>Strict)?(?P<real>Double|Real)"
    r"|(?P<word>Token|Word)|(?P<line>Line|String))(?P<many>s)?"
)
_BAPC = re.compile(r"read_(?P<kind>integer|float|string|line)(?P<many>s)?")
# The tags of validation.h. C++ names that are not declared in the source reach here as `Name`s.
_PROMISES: dict[Term, tuple[str, ...]] = {
    Name("Unique"): ("distinct",),
    Name("Increasing"): ("rising",),
    Name("Decreasing"): ("falling",),
    Name("StrictlyIncreasing"): ("rising", "distinct"),
    Name("StrictlyDecreasing"): ("falling", "distinct"),
}


class LibraryCall(NamedTuple):
    """A call of a method of the input stream."""

    method: str
    arguments: Sequence[Term]
    variable: str  # Where its result goes.
    title: str  # The variable of the source that gets the result, if one does.
    quote: str


def steps_of(call: LibraryCall) -> list[Step]:
    """The steps that a call of the input stream takes. One that is not known gives a `Skip`."""
    if call.method in _GAPS:
        return [_GAPS[call.method]]
    if call.method in _IDLE:
        return []
    if match := _TESTLIB.fullmatch(call.method):
        return _testlib(call, match)
    if match := _BAPC.fullmatch(call.method):
        return _bapc(call, match)
    match call.method, call.arguments:
        case "readChar", [Word() as character] if character in _CHARACTERS:
            return [_CHARACTERS[character]]
        case ("test_string", [Word() as option, *rest]):
            return [_read(call, WordToken(option, Dialect.LITERAL, Ending.SPACE), rest[:1])]
        case "test_strings", [Call("tuple", options), *rest] if all(isinstance(one, Word) for one in options):
            pattern = Word("|".join(re.escape(one.text) for one in options if isinstance(one, Word)))
            return [_read(call, WordToken(pattern, Dialect.REGEX, Ending.SPACE), rest[:1])]
    return [Skip()]


def _read(
    call: LibraryCall, token: NumberToken | WordToken, names: Sequence[Term], tags: Sequence[Term] = ()
) -> Read:
    """The step that reads one value.

    `names` has the argument that names the value, if there is one. It may be a formatted string.
    """
    given = next((part.text for name in names for part in parts_of(name) if isinstance(part, Word)), "")
    promises = tuple(promise for tag in tags for promise in _PROMISES.get(tag, ()))
    return Read(call.variable, given or call.title, token, call.quote, promises)


def _testlib(call: LibraryCall, match: re.Match[str]) -> list[Step]:
    arguments = list(call.arguments)
    count = arguments.pop(0) if match["many"] and arguments else None
    token: NumberToken | WordToken
    if match["word"] or match["line"]:
        # After a count, a lone number is where the positions in messages start.
        pattern, *rest = arguments or [UNKNOWN]
        token = WordToken(pattern, Dialect.TESTLIB, Ending.LINE if match["line"] else Ending.SPACE)
    else:
        needed = 4 if match["strict"] else 2
        low, high, *places = arguments[:needed] if len(arguments) >= needed else (UNKNOWN, UNKNOWN)
        fewest, most = places or (UNKNOWN, UNKNOWN)
        token, rest = NumberToken(low, high, bool(match["integer"]), (fewest, most)), arguments[needed:]
    steps: list[Step] = [_read(call, token, rest[:1]), *([Gap.NEWLINE] if match["line"] else [])]
    if count is None:
        return steps
    return [Loop(count, tuple(steps), between=() if match["line"] else (Gap.SPACE,))]


def _bapc(call: LibraryCall, match: re.Match[str]) -> list[Step]:
    name, *arguments = call.arguments or [UNKNOWN]
    count = arguments.pop(0) if match["many"] and arguments else None
    low, high, *rest = arguments if len(arguments) > 1 else (UNKNOWN, UNKNOWN)
    token: NumberToken | WordToken = NumberToken(low, high, match["kind"] == "integer")
    if match["kind"] in ("string", "line"):
        ending = Ending.LINE if match["kind"] == "line" else Ending.SPACE
        token = WordToken(rest.pop(0) if rest else UNKNOWN, Dialect.ALPHABET, ending, (low, high))
    read = _read(call, token, [name], rest[:1])
    if count is None:
        return [read, Gap.NEWLINE] if match["kind"] == "line" else [read]
    separator = {Name("Space"): Gap.SPACE, Name("Newline"): Gap.NEWLINE}
    between = next((gap for word, gap in separator.items() if rest[1:] in ([], [word])), Skip())
    return [Loop(count, (read,), between=(between,)), Gap.NEWLINE]
