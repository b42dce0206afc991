"""What a `custom_judge` converses through. The submission is on our standard streams."""

import math
from collections.abc import Callable
from typing import BinaryIO, TypeVar

_Number = TypeVar("_Number", int, float)
_LONGEST_NUMBER = 10_000


class WrongAnswer(BaseException):
    """Ends the conversation with a rejection. A grader's `except Exception` must not catch it."""


class InteractiveGrader:
    """The base of a problem's `Grader`, which has the method `interact(case, interactor)`."""


class Interactor:
    """The submission's output and input. Reading past its end raises OSError."""

    def __init__(self, heard: BinaryIO, said: BinaryIO) -> None:
        self._heard, self._said = heard, said
        self._rest_of_line = b""

    def read(self) -> bytes:
        return _unless_ended(self._heard.read())

    def readln(self, strip_newline: bool = True) -> bytes:
        line = _unless_ended(self._heard.readline())
        return line.rstrip() if strip_newline else line

    def readtoken(self, delim: bytes | None = None) -> bytes:
        line = self._rest_of_line or self.readln()
        token, self._rest_of_line = [*line.split(delim, 1), b"", b""][:2]
        return token

    def readint(self, lo: float = -math.inf, hi: float = math.inf, delim: bytes | None = None) -> int:
        return _number(int, self.readtoken(delim), lo, hi)

    def readfloat(self, lo: float = -math.inf, hi: float = math.inf, delim: bytes | None = None) -> float:
        return _number(float, self.readtoken(delim), lo, hi)

    def write(self, val: object) -> None:
        self._said.write(str(val).encode())
        self._said.flush()

    def writeln(self, val: object) -> None:
        self.write(f"{val}\n")

    def close(self) -> None:
        self._said.close()


def _unless_ended(data: bytes) -> bytes:
    if not data:
        raise OSError("the program's output has ended")
    return data


def _number(kind: Callable[[bytes], _Number], token: bytes, low: float, high: float) -> _Number:
    shown = token[:20].decode(errors="replace")
    try:
        value = kind(token if len(token) <= _LONGEST_NUMBER else b"")
    except ValueError:
        raise WrongAnswer(f"expected {'an integer' if kind is int else 'a number'}, got '{shown}'") from None
    if not low <= value <= high:
        raise WrongAnswer(f"expected a number from {low} to {high}, got {shown}")
    return value
