"""DMOJ's built-in checkers. Each takes the output, then the answer, and ignores arguments that it lacks."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from .result import CheckerResult, InternalError


def standard(output: bytes, answer: bytes, **_: Any) -> bool:
    """The same tokens on each line that has any."""
    return list(filter(None, _rows(output))) == list(filter(None, _rows(answer)))


def easy(output: bytes, answer: bytes, **_: Any) -> bool:
    """The same characters, in any order and either case."""
    ours, theirs = (Counter(b"".join(text.lower().split())) for text in (answer, output))
    return ours == theirs


def floats(output: bytes, answer: bytes, precision: int = 6, error_mode: str = "default", **_: Any) -> bool:
    ours, theirs = _rows(answer), _rows(output)
    if list(map(len, ours)) != list(map(len, theirs)):
        return False
    pairs = zip(answer.split(), output.split(), strict=True)
    return all(_is_close(expected, got, 10 ** -int(precision), error_mode) for expected, got in pairs)


def identical(output: bytes, answer: bytes, pe_allowed: bool = True, **_: Any) -> CheckerResult | bool:
    if output == answer:
        return True
    return CheckerResult(
        False, 0, "only the whitespace differs" if pe_allowed and standard(output, answer) else None
    )


def linecount(output: bytes, answer: bytes, point_value: float, **_: Any) -> CheckerResult | bool:
    """Each right line earns an equal share."""
    ours, theirs = _lines(answer), _lines(output)
    if len(theirs) > len(ours) or not ours:
        return not theirs
    right = sum(expected.strip() == got.strip() for expected, got in zip(ours, theirs, strict=False))
    message = None if right == len(ours) else f"{right} of {len(ours)} lines are right"
    return CheckerResult(right == len(ours), point_value * right / len(ours), message)


def linematches(
    output: bytes,
    answer: bytes,
    point_value: float = 1,
    point_distribution: Sequence[float] = (1,),
    filler_lines_required: bool = True,
    **_: Any,
) -> CheckerResult | bool:
    """Each right line earns its own share."""
    ours, theirs = _lines(answer), _lines(output)
    if len(ours) != len(point_distribution) or not sum(point_distribution):
        raise InternalError("point_distribution needs a number for each line of the answer, and not all 0")
    if filler_lines_required and len(theirs) != len(ours):
        return False
    shares = zip(ours, theirs, point_distribution, strict=False)
    earned = sum(share for expected, got, share in shares if expected == got)
    return CheckerResult(earned > 0, point_value * earned / sum(point_distribution))


def rstripped(output: bytes, answer: bytes, filter_new_line: bool = False, **_: Any) -> bool:
    """The same lines but for the whitespace at their ends."""
    ours, theirs = (_lines(text, keeps_empty=not filter_new_line) for text in (answer, output))
    return [line.rstrip() for line in ours] == [line.rstrip() for line in theirs]


def in_any_order(output: bytes, answer: bytes, split_on: str = "lines", **_: Any) -> bool:
    if split_on == "whitespace":
        return sorted(output.split()) == sorted(answer.split())
    return sorted(_rows(output)) == sorted(_rows(answer))


BUILT_IN: dict[str, Callable[..., CheckerResult | bool]] = {
    **{check.__name__: check for check in (standard, easy, floats, identical)},
    "floatsabs": partial(floats, error_mode="absolute"),
    "floatsrel": partial(floats, error_mode="relative"),
    "linecount": linecount,
    "linematches": linematches,
    "rstripped": rstripped,
    "sorted": in_any_order,
    "unordered": partial(in_any_order, split_on="whitespace"),
}


def _lines(text: bytes | str, *, keeps_empty: bool = False) -> list[bytes]:
    data = text.encode() if isinstance(text, str) else text
    return [line for line in re.split(rb"[\r\n]", data) if line or keeps_empty]


def _rows(text: bytes) -> list[list[bytes]]:
    return [line.split() for line in _lines(text)]


def _is_close(expected: bytes, got: bytes, error: float, mode: str) -> bool:
    """In doubles, as DMOJ reckons. A token of the answer that is no number must be matched exactly."""
    try:
        ours = float(expected)
    except ValueError:
        return expected == got
    try:
        theirs = float(got)
    except ValueError:
        return False
    if mode == "relative":
        low, high = sorted((ours * (1 - error), ours * (1 + error)))
        return low <= theirs <= high
    is_relatively_close = (
        mode == "default" and abs(ours) >= error and ours != 0 and abs(1 - theirs / ours) <= error
    )
    return abs(theirs - ours) <= error or is_relatively_close
