"""What is wrong with a file or with a case's data."""

from ojharness.base.text import clip, decode, printable
from ojharness.errors import JudgeError


class InputError(JudgeError):
    """An illegal input. `stage` is syntax, domain, rule or check; `line` and `column` count from 1."""

    def __init__(self, line: int, column: int, message: str, stage: str) -> None:
        super().__init__(line, column, message, stage)
        self.line = line
        self.column = column
        self.message = message
        self.stage = stage

    def __str__(self) -> str:
        return self.message


class InputFault(Exception):
    """An `InputError` in the making. It learns its path as it unwinds, so legal input never pays for one."""

    def __init__(self, stage: str, cause: str, token: int | None = None, path: str = "") -> None:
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
