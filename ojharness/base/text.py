"""Text as it is safe and pleasant to show."""

import re

_TRAILING_SPACE = re.compile(rb"(?<![ \t])[ \t]+(?=\n)")
_ESCAPES = {"\0": "\\0", "\b": "\\b", "\t": "\\t", "\n": "\\n", "\r": "\\r"}
# The exponents that a bound is likely to have lost in copying, where 10^5 has become 105. For a pattern.
FLAT_EXPONENT = "[3-9]|1[0-8]"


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


def on_one_line(data: bytes) -> str:
    """A short file's lines with slashes between them, for a message."""
    return " / ".join(decode(data).splitlines())
