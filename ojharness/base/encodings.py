"""Bytes as editors and archivers save them. This is the only place that works out an encoding."""

import codecs
import json
import math
import re
from collections.abc import Sequence

# On a few stray bytes any detector guesses wildly, so it chooses among what such files are in practice.
OF_SOURCES = ("gb2312", "cp1252", "latin_1")
OF_ZIP_NAMES = ("gb18030", "cp437")

_LIKE_TEXT = r"(?s)[\t\n\r -~]{2,}|[ -~].*[\r\n].*"  # All ASCII, or a line that begins so.


def wide_encoding(data: bytes) -> str | None:
    """The codec of a UTF-16 or UTF-32 file, with or without a byte order mark."""
    codec = json.detect_encoding(data)
    if codec.endswith(("-le", "-be")):  # There is no mark, only an early NUL, which a test may well hold.
        return codec if re.fullmatch(_LIKE_TEXT, data[:16].decode(codec, "replace")) else None
    return None if codec.startswith("utf-8") else codec


def to_unix(data: bytes) -> bytes:
    """Undo a BOM, UTF-16, CRLF or CR line ends and a final Ctrl-Z. Every other byte stays as it is."""
    if codec := wide_encoding(data):
        try:
            data = data.decode(codec).encode()
        except UnicodeError:
            return data  # It only looked like text.
    data = data.removeprefix(codecs.BOM_UTF8)
    if b"\r" in data:
        data = data.replace(b"\r\n" if b"\n" in data else b"\r", b"\n")
    return without_end_mark(data)


def with_last_line_ended(data: bytes) -> bytes:
    return data + b"\n" if data and not data.endswith(b"\n") else data


def without_end_mark(data: bytes) -> bytes:
    """DOS ends a text file with Ctrl-Z, and an editor may since have put a line break after it."""
    if data.endswith(b"\n\x1a\n"):
        data = data[:-1]
    return data.rstrip(b"\x1a") if data.endswith(b"\x1a") else data


def is_utf8(data: bytes) -> bool:
    return data.isascii() or data.decode(errors="ignore").encode() == data


def guess_encoding(data: bytes, among: Sequence[str]) -> str:
    """The likeliest codec for text that is not UTF-8. The last of `among` must be one that fits any bytes."""
    from charset_normalizer import from_bytes

    # No threshold, since source code looks like noise to it; and no trust in a declaration inside the text.
    best = from_bytes(data, cp_isolation=list(among), threshold=math.inf, preemptive_behaviour=False).best()
    return best.encoding if best else among[-1]
