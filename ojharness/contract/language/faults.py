"""What is wrong with a file or with a case's data."""

from typing import Literal

from ojharness.base.text import clip, decode, printable
from ojharness.errors import JudgeError

Stage = Literal["syntax", "domain", "rule", "check"]

_STRAYS = {
    "\u00a0": "a no-break space",
    "\u202f": "a no-break space",
    "\u3000": "a full-width space",
    "\u200b": "a zero-width space",
    "\ufeff": "a byte order mark (BOM)",
    "\u2212": "a typographic minus sign",
    "\u2013": "a dash in place of a minus sign",
    "\x1a": "a Ctrl-Z character",
    "\0": "a NUL byte",
}


class InputError(JudgeError):
    """An illegal input. `stage` says which kind of test it failed; `line` and `column` count from 1."""

    def __init__(self, line: int, column: int, message: str, stage: Stage) -> None:
        super().__init__(line, column, message, stage)
        self.line = line
        self.column = column
        self.message = message
        self.stage = stage

    def __str__(self) -> str:
        return self.message


class InputFault(Exception):
    """An `InputError` in the making. It learns its path as it unwinds, so legal input never pays for one."""

    def __init__(self, stage: Stage, cause: str, token: int | None = None, path: str = "") -> None:
        self.stage = stage
        self.cause = cause
        self.token = token
        self.path = path
        self.case: int | None = None

    def within(self, name: str, index: int, single: str | None = None) -> None:
        """Note that the fault lies in an element of a list."""
        rest = self.path.removeprefix(single) if single else self.path and f".{self.path}"
        self.path = f"{name}[{index}]{rest}"

    @property
    def message(self) -> str:
        place = ", ".join(filter(None, [f"case {self.case}" if self.case else "", self.path]))
        return f"{place}: {self.cause}" if place else self.cause


def quote(text: bytes | str) -> str:
    """A short, harmless rendering of text from a file."""
    text = decode(text[:160]) if isinstance(text, bytes) else text
    return f"'{printable(clip(text, 40), keep='')}'"


def show(value: object) -> str:
    if isinstance(value, str):
        return quote(value)
    if isinstance(value, int) and value.bit_length() > 14_000:  # Python refuses to print it.
        return "a huge number"
    return printable(clip(str(value), 40), keep="")


def stray_in(token: bytes | str) -> str:
    """The tail of a message about a token that holds an invisible or look-alike character."""
    text = token.decode(errors="replace") if isinstance(token, bytes) else token
    return next((f" (it holds {name})" for char, name in _STRAYS.items() if char in text), "")
