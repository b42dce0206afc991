"""Why a file differs from its clean layout, in plain words."""

import codecs
import re

from ojharness.base.encodings import wide_encoding
from ojharness.base.text import count_of
from ojharness.contract.language.cursor import TOKEN, count_tokens, line_and_column
from ojharness.contract.language.faults import InputError, quote

_LONGEST_SLICE = 1 << 20  # Slices are copies, so a large file is compared in pieces.
_WORD = re.compile(rb"\S*")
_NUMBER = re.compile(rb"[+-]?[0-9.]+")
_SPACES = {b"\t": "a tab", b"\v": "a vertical tab", b"\f": "a form feed"}


def refuse_encoding(data: bytes) -> None:
    """Raise for the faults that come from how a file was saved."""
    if wide := wide_encoding(data):
        raise InputError(1, 1, f"the file is saved as {wide[:6].upper()}; save it as UTF-8", "syntax")
    if data.startswith(codecs.BOM_UTF8):
        raise InputError(1, 1, "the file starts with a byte order mark (BOM)", "syntax")
    if (at := data.find(b"\r")) >= 0:
        found = "Windows line ends (CRLF)" if data[at + 1 : at + 2] == b"\n" else "a carriage return (CR)"
        raise InputError(*line_and_column(data, at), f"{found}; lines must end with LF alone", "syntax")


def first_difference(data: bytes, clean: bytes) -> int:
    """The offset of the first byte that differs, or the shorter length.

    It bisects, since comparing slices is far faster than a loop over bytes.
    """
    low, high = 0, min(len(data), len(clean))
    while low < high:
        middle = min((low + high + 1) // 2, low + _LONGEST_SLICE)
        if data[low:middle] == clean[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low


def explain_difference(data: bytes, clean: bytes, at: int) -> tuple[int, str]:
    """The offset and the cause of the first difference, which lies at `at`."""
    line_start = data.rfind(b"\n", 0, at) + 1
    word_start = max(line_start, data.rfind(b" ", 0, at) + 1)
    written, proper = (_word_at(text, word_start) for text in (data, clean))
    if written and proper and written != proper:
        return word_start, f"{_misspelling(written, proper)}: write {quote(proper)}, not {quote(written)}"
    found, wanted = data[at : at + 1], clean[at : at + 1]
    line_end = _end_of_line(data, line_start)
    if found in _SPACES:
        return at, f"{_SPACES[found]}; values are separated by single spaces"
    if data.endswith((b" ", b"\t"), line_start, line_end) and not TOKEN.search(data, at, line_end):
        while at > line_start and data[at - 1 : at].isspace():
            at -= 1
        return at, "a trailing space at the end of the line"
    if at == line_start:
        if found == b" ":
            return at, "a space at the start of the line"
        if found == b"\n":
            return at, "an extra blank line" + ("" if TOKEN.search(data, at) else " at the end of the file")
        return at, "a blank line is missing here"
    if not found and wanted == b"\n":
        return at, "no final newline at the end of the file"
    if found == b" " and wanted != b"\n":
        return at, "more than one space between values"
    values = count_tokens(data, line_start, line_end)
    if found == b" ":
        expected = count_tokens(clean, line_start, _end_of_line(clean, line_start))
        return at, f"expected {count_of(expected, 'value')} on this line, found {values}"
    return at, f"the line ends too soon, after {count_of(values, 'value')}"


def _end_of_line(text: bytes, start: int) -> int:
    end = text.find(b"\n", start)
    return len(text) if end < 0 else end


def _word_at(text: bytes, at: int) -> bytes:
    match = _WORD.match(text, at)
    return match[0] if match else b""


def _misspelling(written: bytes, proper: bytes) -> str:
    """Name what is wrong with a number's spelling. Of joined values, the first that differs counts."""
    pairs = zip(_NUMBER.findall(written), _NUMBER.findall(proper), strict=False)
    number, right = next(((a, b) for a, b in pairs if a != b), (b"", b""))
    if not number:
        return "other spacing than the contract's"
    if b"." not in right and number.lstrip(b"-").isdigit() and len(number) < len(right):
        return "too few digits"
    if number.startswith(b"+"):
        return "a plus sign"
    if re.match(rb"-?0[0-9]", number):
        return "a leading zero"
    if number.startswith(b"-") and not number.strip(b"-0."):
        return "a negative zero"
    return "a decimal in another form than the contract's"
