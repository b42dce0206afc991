"""A file as tokens, and the clean layout that reading them builds up.

The reader never looks at whitespace. It notes the line breaks that the contract calls for as a template of
`%s` slots; filled with the tokens, that is the clean file, and an input is strict if it equals it.
"""

import codecs
import re
from bisect import bisect_left
from collections.abc import Callable
from enum import Enum, auto
from functools import cached_property
from itertools import islice

from ojharness.contract.language.faults import InputFault

TOKEN = re.compile(rb"\S+")

# Lenient input may leave out empty lines, but a huge count of them must not fill the memory.
_SPARE_EMPTY_LINES = 200_000
_SHAPES = bytes(ord(" " if bytes([code]).isspace() else "x") for code in range(256))
_COUNTED_BYTES = 1 << 20  # At a time, since one line may be most of a large file.


class Layout(Enum):
    """How much of the clean layout a reading is asked for."""

    NONE = auto()
    TO_FIRST_DIFFERENCE = auto()  # From the file, and on to the end of that line.
    WHOLE = auto()


class Cursor:
    """A position among the tokens of a file, with the clean layout of those before it."""

    def __init__(self, data: bytes, by_line: bool, tokens: list[bytes] | None = None) -> None:
        """`by_line` is for contracts with free text, where it matters on which line a token is."""
        self.data = data
        self.tokens = data.split() if tokens is None else tokens  # An odd spelling is corrected in place.
        self.at = 0
        self.template: list[bytes] = [b""]
        self.starts: list[int] = []  # The first token of each case.
        self.by_line = by_line
        # Each says whether a reader will return to the tokens or the template of what is being read.
        self.looking_back: list[Callable[[], bool]] = []
        self._lines_done = 0
        self._empty_lines = len(data) + _SPARE_EMPTY_LINES

    def end_line(self) -> None:
        if self.template[-1].endswith(b" "):
            self.template[-1] = self.template[-1][:-1] + b"\n"
        else:
            self.blank_line()

    def blank_line(self) -> None:
        self.template.append(b"\n")
        self.spend_empty_line()
        if self.by_line and self.blank_ahead():
            self._lines_done = self._next_line() + 1

    def spend_empty_line(self) -> None:
        self._empty_lines -= 1
        if self._empty_lines < 0:
            raise InputFault("syntax", "the file is far too short for its counts", self.at)

    def blank_ahead(self, skip: int = 0) -> bool:
        return self._is_blank(self._next_line() + skip)

    def rest_of_line(self, may_be_empty: bool, keep_indent: bool) -> bytes:
        """Read up to the end of the line, and end it. The text takes the place of its first token."""
        begun = self.template[-1].endswith(b" ")
        more = self.at < len(self.tokens)
        if may_be_empty and (self._line_is_spent() if begun else self.blank_ahead() or not more):
            self.end_line()
            return b""
        if not more:
            raise InputFault("syntax", "expected a line of text, but the file ends", self.at)
        line = self._line_of(self.at)
        taken = self.at - self._first_token_from(line)
        text = self._text_of(line).rstrip()
        if taken or begun or not keep_indent:
            text = text.split(None, taken)[-1]
        stop = self._first_token_from(line + 1)
        self.tokens[self.at : stop] = [text] + [b""] * (stop - self.at - 1)
        self.template.append(b"%s" * (stop - self.at) + b"\n")
        self.at = stop
        return text

    def words_left_on_line(self, may_be_none: bool) -> int:
        """Unless `may_be_none`, blank lines in front of a new line are passed over."""
        if self.at == len(self.tokens):
            return 0
        if self._line_is_spent() if self.template[-1].endswith(b" ") else may_be_none and self.blank_ahead():
            return 0
        return self._first_token_from(self._line_of(self.at) + 1) - self.at

    def is_whole_line(self, start: int, width: int) -> bool:
        line = self._line_of(start)
        return self._first_token_from(line) == start and self._first_token_from(line + 1) == start + width

    def _line_is_spent(self) -> bool:
        return self.at == len(self.tokens) or self._line_of(self.at) != self._line_of(self.at - 1)

    def _next_line(self) -> int:
        return max(self._lines_done, self._line_of(self.at - 1) + 1 if self.at else 0)

    def _line_of(self, token: int) -> int:
        return self._token_lines[token]

    def _first_token_from(self, line: int) -> int:
        return bisect_left(self._token_lines, line)

    def _text_of(self, line: int) -> bytes:
        return self._lines[line]

    def _is_blank(self, line: int) -> bool:
        return line < len(self._lines) and not self._lines[line].strip()

    @cached_property
    def _lines(self) -> list[bytes]:
        return self.data.removesuffix(b"\n").split(b"\n") if self.data else []

    @cached_property
    def _token_lines(self) -> list[int]:
        return [number for number, line in enumerate(self._lines) for _ in line.split()]

    def clean(self) -> bytes:
        return b"".join(self.template) % tuple(self.tokens)

    def clean_so_far(self) -> bytes:
        """The clean layout as far as it is known after a fault, with `?` for tokens that the file lacks."""
        template = b"".join(self.template)
        slots = template.count(b"%")
        return template % tuple(self.tokens[:slots] + [b"?"] * (slots - len(self.tokens)))

    def offset(self, token: int) -> int:
        match = next(islice(TOKEN.finditer(self.data), token, None), None)
        return match.start() if match else len(self.data)


def line_and_column(data: bytes, offset: int) -> tuple[int, int]:
    start = data.rfind(b"\n", 0, offset) + 1
    pieces = (data[at : min(at + _COUNTED_BYTES, offset)] for at in range(start, offset, _COUNTED_BYTES))
    return data.count(b"\n", 0, start) + 1, sum(map(len, codecs.iterdecode(pieces, "utf-8", "replace"))) + 1


def count_tokens(data: bytes, start: int, stop: int) -> int:
    """`len(data[start:stop].split())`, in a fraction of the time and the memory."""
    count, before = 0, b" "
    for at in range(start, stop, _COUNTED_BYTES):
        shapes = before + data[at : min(at + _COUNTED_BYTES, stop)].translate(_SHAPES)
        count, before = count + shapes.count(b" x"), shapes[-1:]
    return count
