"""Shrinking an input whose layout is unknown. It guesses; the caller's validator vouches for each guess."""

import re
from collections.abc import Callable, Iterator

from ojharness.search.reduction.reducer import Reducer
from ojharness.search.tuning import TUNING

Lines = list[list[bytes]]


def shrink_text(reducer: Reducer) -> None:
    """Remove lines and tokens, and lower numbers, of an input that no contract reads."""
    if reducer.cases or not reducer.legality.validators:
        return
    tried: set[int] = set()
    before = None
    while reducer.data != before:
        before = reducer.data
        for edits in (_without_lines, _without_tokens, _with_smaller_tokens):
            while _improves(reducer, edits, tried):
                pass


def _improves(reducer: Reducer, edits: Callable[[Lines], Iterator[Lines]], tried: set[int]) -> bool:
    data = reducer.data
    for lines in edits([line.split(b" ") for line in data.removesuffix(b"\n").split(b"\n")]):
        reducer.watch_clock()
        text = b"".join(b" ".join(line) + b"\n" for line in lines)
        if hash(text) not in tried and (len(text), text) < (len(data), data):
            tried.add(hash(text))
            if reducer.attempt(text):
                return True
    return False


def _blocks(length: int) -> Iterator[tuple[int, int]]:
    """The starts and stops of blocks to remove: long ones first, and the short ones at every place."""
    sizes = sorted({length >> shift for shift in range(1, length.bit_length())} | {1, 2, 3}, reverse=True)
    for size in sizes:
        for start in range(length - size, -1, -size if size > 3 else -1):
            yield start, start + size


def _with_count_lowered(lines: Lines, before: tuple[int, int], amounts: set[int]) -> Iterator[Lines]:
    """The lines with each likely count lowered (first numbers, short lines nearby), then as they are."""
    row, column = before
    nearby = [above for above in range(row - 1, max(row - 50, 0), -1) if len(lines[above]) <= 3]
    places = [(at, index) for at in (0, *nearby) if at < row for index in range(min(3, len(lines[at])))]
    places += [(row, 0)] if column else []
    counts = [(at, index) for at, index in places if re.fullmatch(rb"[0-9]{1,9}", lines[at][index])]
    for at, index in counts[: TUNING.counts_tried]:
        for amount in sorted(amounts, reverse=True):
            if (count := int(lines[at][index])) >= amount:
                yield _with_token(lines, at, index, b"%d" % (count - amount))
    yield lines


def _without_lines(lines: Lines) -> Iterator[Lines]:
    for start, stop in _blocks(len(lines)):
        yield from _with_count_lowered(lines[:start] + lines[stop:], (start, 0), {stop - start, 1})


def _without_tokens(lines: Lines) -> Iterator[Lines]:
    for row, line in enumerate(lines):
        # A line of one word may be a string with a length of its own.
        is_word = len(line) == 1 and not line[0].lstrip(b"-").isdigit()
        length = len(line[0]) if is_word else len(line)
        for start, stop in _blocks(length) if length > 1 else ():
            rest = [line[0][:start] + line[0][stop:]] if is_word else line[:start] + line[stop:]
            yield from _with_count_lowered(
                [*lines[:row], rest, *lines[row + 1 :]], (row, 0 if is_word else start), {stop - start}
            )


def _with_smaller_tokens(lines: Lines) -> Iterator[Lines]:
    for row, line in enumerate(lines):
        for column, token in enumerate(line):
            if re.fullmatch(rb"-?[0-9]{1,30}", token):
                value, sign = abs(int(token)), -1 if token.startswith(b"-") else 1
                steps = [value - (value >> shift) for shift in range(value.bit_length())]
                for smaller in (0, 1, value, *(sign * step for step in steps)):
                    yield _with_token(lines, row, column, b"%d" % smaller)


def _with_token(lines: Lines, row: int, column: int, token: bytes) -> Lines:
    return [*lines[:row], [*lines[row][:column], token, *lines[row][column + 1 :]], *lines[row + 1 :]]
