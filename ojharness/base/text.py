"""Text as editors save it, and text as it is safe to show."""

import codecs
import re

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32", "UTF-32"),
    (codecs.BOM_UTF32_BE, "utf-32", "UTF-32"),
    (codecs.BOM_UTF16_LE, "utf-16", "UTF-16"),
    (codecs.BOM_UTF16_BE, "utf-16", "UTF-16"),
)
_UNMARKED = (
    (re.compile(rb"(?:[\t\n\r -~]\0){2,}"), "utf-16-le"),
    (re.compile(rb"(?:\0[\t\n\r -~]){2,}"), "utf-16-be"),
)
_TRAILING_SPACE = re.compile(rb"(?<![ \t])[ \t]+(?=\n)")
_ESCAPES = {"\0": "\\0", "\b": "\\b", "\t": "\\t", "\n": "\\n", "\r": "\\r"}


def wide_encoding(data: bytes) -> tuple[str, str] | None:
    """The codec and the common name of a UTF-16 or UTF-32 file, judged by its first bytes."""
    for mark, codec, name in _MARKS:
        if data.startswith(mark):
            return codec, name
    if b"\0" in data[:2]:
        for pattern, codec in _UNMARKED:
            if pattern.fullmatch(data[:16]):
                return codec, "UTF-16"
    return None


def to_unix(data: bytes) -> bytes:
    """Undo a BOM, UTF-16 and CRLF or CR line ends. Every other byte stays, valid UTF-8 or not."""
    if wide := wide_encoding(data):
        try:
            data = data.decode(wide[0]).encode()
        except UnicodeError:
            return data  # It only looked like text.
    data = data.removeprefix(codecs.BOM_UTF8)
    if b"\r" in data:
        data = data.replace(b"\r\n" if b"\n" in data else b"\r", b"\n")
    return data


def strip_line_ends(data: bytes) -> bytes:
    """Drop the spaces and tabs before each line break."""
    return _TRAILING_SPACE.sub(b"", data) if b" \n" in data or b"\t\n" in data else data


def decode(data: bytes) -> str:
    """Any bytes as text; those that are not UTF-8 become `\\xNN`."""
    return data.decode("utf-8", "backslashreplace")


def printable(text: str, keep: str = "\n") -> str:
    """Escape whatever could move a cursor, hide text or break an XML file."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() or char in keep else _escape(char) for char in text)


def _escape(char: str) -> str:
    code = ord(char)
    if 0xDC80 <= code <= 0xDCFF:  # A byte of a file name that was not UTF-8.
        code -= 0xDC00
    return _ESCAPES.get(char) or (f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}")


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def natural_key(name: str) -> list[tuple[int, str]]:
    """A sort key under which `2` comes before `10`."""
    parts = re.split(r"([0-9]+)", name)
    return [(int(part), part) if index % 2 else (-1, part) for index, part in enumerate(parts)]
