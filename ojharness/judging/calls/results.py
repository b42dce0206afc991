"""Compares a function's result with the answer, as JSON values."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from ojharness.base.text import clip, count_of, printable
from ojharness.execution.streams import Output
from ojharness.judging.calls.json_text import NotJson, Value, read_result
from ojharness.judging.comparison import Mismatch, is_close
from ojharness.model import MIB, Comparison, Tolerance

# Where the problem sets none. LeetCode writes decimals to five places.
_OF_DECIMALS = Tolerance(absolute=1e-5, relative=1e-9)
_OF_WHOLE_NUMBERS = Tolerance(absolute=1e-9)
# No spelling of a value is so many times longer than another. A longer result is not read into memory.
_MOST_TIMES_LONGER = 32
_LARGEST_CANONICAL = 4 * MIB
_SHOWN_CHARS = 60


class _Pair(NamedTuple):
    """A part of the answer, and the same part of the result."""

    path: str  # As in `[2]["name"]`.
    expected: Value
    got: Value


def compare_results(comparison: Comparison, answer: Output, output: Output) -> Mismatch | None:
    if output.size > MIB + _MOST_TIMES_LONGER * answer.size:
        return Mismatch(0, 0, f"the result has {output.size:,} bytes of JSON, and the answer {answer.size:,}")
    try:
        whole = _Pair("", read_result(answer.read()), read_result(output.read()))
        found = _first_difference(comparison, whole)
    except (NotJson, RecursionError) as error:
        return Mismatch(0, 0, f"the result cannot be read as JSON: {error}")
    return Mismatch(0, 0, _wording(whole, found)) if found else None


def canonical_result(output: Output) -> Output:
    """A text that equal results share, and nearly all that differ only by rounding.

    A large result stays as the driver wrote it.
    """
    if output.size > _LARGEST_CANONICAL:
        return output
    try:
        value = read_result(output.read())
        return Output(json.dumps(value, sort_keys=True, default=_rounded).encode())
    except (NotJson, RecursionError):
        return output


def spelled(value: Value) -> str:
    """A value as compact JSON."""
    return "".join(_pieces(value))


def _rounded(number: bytes) -> dict[str, str]:
    """An object that stands for a number, so that no string equals it."""
    if _is_whole(number):
        return {"": number.decode()}
    return {"": f"{round(float(number), 7) + 0.0:.7f}".rstrip("0").rstrip(".")}


def _first_difference(comparison: Comparison, whole: _Pair) -> _Pair | None:
    pending = [iter([whole])]
    while pending:
        if (pair := next(pending[-1], None)) is None:
            pending.pop()
        elif pair.expected != pair.got:
            if (parts := _parts(pair)) is not None:
                pending.append(parts)
            elif not _is_near(comparison, pair.expected, pair.got):
                return pair
    return None


def _parts(pair: _Pair) -> Iterator[_Pair] | None:
    """The items side by side, of two lists with one length or two objects with the same keys."""
    path, expected, got = pair
    if isinstance(expected, list) and isinstance(got, list) and len(expected) == len(got):
        return (_Pair(f"{path}[{at}]", item, got[at]) for at, item in enumerate(expected) if item != got[at])
    if isinstance(expected, dict) and isinstance(got, dict) and expected.keys() == got.keys():
        return (_Pair(f"{path}[{_shown(key)}]", item, got[key]) for key, item in expected.items())
    return None


def _is_near(comparison: Comparison, expected: Value, got: Value) -> bool:
    """Whether two values that are written differently count as the same. Two integers never do."""
    if isinstance(expected, str) and isinstance(got, str):
        return comparison.ignore_case and expected.lower() == got.lower()
    if not (isinstance(expected, bytes) and isinstance(got, bytes)):
        return False
    if _is_whole(expected) and _is_whole(got):
        return {expected, got} == {b"0", b"-0"}
    usual = _OF_WHOLE_NUMBERS if _is_whole(expected) else _OF_DECIMALS
    return is_close(expected, got, comparison.tolerance or usual)


def _is_whole(number: bytes) -> bool:
    return number.lstrip(b"-").isdigit()


def _wording(whole: _Pair, found: _Pair) -> str:
    """Short values read best whole. Of long ones, it shows the part that differs."""
    if not any(_shown(side).endswith("…") for side in (whole.expected, whole.got)):
        found = whole
    path, expected, got = found
    place, sides = f"at {clip(path, _SHOWN_CHARS)}: " if path else "", (_shown(expected), _shown(got))
    if any(side.endswith("…") for side in sides):
        if isinstance(expected, list) and isinstance(got, list):
            return f"{place}expected a list of {count_of(len(expected), 'item')}, got one of {len(got):,}"
        if isinstance(expected, dict) and isinstance(got, dict):
            key = min(expected.keys() ^ got.keys())
            return f"{place}the key {_shown(key)} is {'missing' if key in expected else 'not expected'}"
        if isinstance(expected, str) and isinstance(got, str):
            pairs = enumerate(zip(expected, got, strict=False))
            at = next((at for at, (ours, theirs) in pairs if ours != theirs), min(len(expected), len(got)))
            return (
                f"{place}from character {at + 1:,}: expected {_shown(expected[at:])}, got {_shown(got[at:])}"
            )
    return f"{place}expected {sides[0]}, got {sides[1]}"


def _shown(value: Value) -> str:
    """The start of a value's JSON."""
    text = ""
    for piece in _pieces(value):
        text += piece
        if len(text) > _SHOWN_CHARS:
            break
    return clip(printable(text, keep=""), _SHOWN_CHARS)


def _pieces(value: Value) -> Iterator[str]:
    if isinstance(value, list):
        yield "["
        for at, item in enumerate(value):
            yield "," if at else ""
            yield from _pieces(item)
        yield "]"
    elif isinstance(value, dict):
        yield "{"
        for at, (key, item) in enumerate(value.items()):
            yield f"{',' if at else ''}{json.dumps(key, ensure_ascii=False)}:"
            yield from _pieces(item)
        yield "}"
    else:
        yield value.decode() if isinstance(value, bytes) else json.dumps(value, ensure_ascii=False)
