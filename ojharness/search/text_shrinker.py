"""Shrinking an input whose layout is unknown. It guesses; the caller's validator vouches for each guess."""

import re
import time
from collections.abc import Callable, Iterator

Lines = list[list[bytes]]

_COUNTS_TRIED = 6  # Of the numbers before a removed block, how many are tried as its count.


def shrink_text(data: bytes, fails: Callable[[bytes], bool], deadline: float) -> None:
    """Calls `fails` with ever smaller texts, until it runs out of ideas or of time."""
    lines, seen = [line.split(b" ") for line in data.removesuffix(b"\n").split(b"\n")], {hash(data)}
    improved = True
    while improved:
        improved = False
        for guesses in (_without_lines, _without_tokens, _with_smaller_tokens):
            while True:
                for candidate in guesses(lines):
                    text = b"".join(b" ".join(line) + b"\n" for line in candidate)
                    if time.monotonic() > deadline:
                        return
                    if hash(text) not in seen and (len(text), text) < (len(data), data):
                        seen.add(hash(text))
                        if fails(text):
                            lines, data, improved = candidate, text, True
                            break
                else:
                    break


def _blocks(length: int) -> Iterator[tuple[int, int]]:
    """Long runs first; every place for the short ones."""
    sizes = sorted({length >> shift for shift in range(1, length.bit_length())} | {1, 2, 3}, reverse=True)
    for size in sizes:
        for start in range(length - size, -1, -size if size > 3 else -1):
            yield start, start + size


def _with_count_lowered(lines: Lines, before: tuple[int, int], amounts: set[int]) -> Iterator[Lines]:
    """With each likely count lowered (the first numbers, and those on short lines nearby), then as it is."""
    row, column = before
    nearby = [above for above in range(row - 1, max(row - 50, 0), -1) if len(lines[above]) <= 3]
    places = [(at, index) for at in (0, *nearby) if at < row for index in range(min(3, len(lines[at])))]
    places += [(row, 0)] if column else []
    for at, index in [place for place in places if re.fullmatch(rb"[0-9]{1,9}", lines[place[0]][place[1]])][
        :_COUNTS_TRIED
    ]:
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
