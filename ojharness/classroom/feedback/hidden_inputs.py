"""The inputs that a student must not be shown."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from hashlib import blake2b

from msgspec import Struct

from ojharness.contract import Contract, InputError, read, write
from ojharness.judging.testdata import input_of, is_public
from ojharness.model import Problem

LARGEST_TRIED = 64 * 1024  # No larger input is tried for a student, so no larger test can be met by chance.

_WORD = re.compile(rb"[A-Za-z0-9\x80-\xff]{2,}")
_LONG_VALUE = re.compile(rb"[^\s-]{4,}")
_USUAL_BOUND = re.compile(rb"\d{1,3}|\d0+|9+")


class HiddenInputs(Struct, frozen=True):
    """It holds an input that is a hidden test but for its spaces, has a case of one, or has a value that
    was learned from them.
    """

    digests: bytes  # Of the tests and of their cases, end to end, which is quick to send to a worker.
    words: frozenset[bytes] = frozenset()
    contract: Contract | None = None  # Only where a file may have several cases.

    @classmethod
    def of(cls, problem: Problem, inferred_spec: str = "") -> HiddenInputs:
        """An inferred contract has the extremes and the frequent words of all the tests, hidden or not."""
        contract = problem.input if problem.input and problem.input.multi_case else None
        public, hidden = set[bytes](), set[bytes]()
        told = problem.statement.read() if problem.statement else b""
        words = _words_in(inferred_spec.encode()) - _words_in(told)
        for test in problem.tests:
            if is_public(test):
                public.update(_digests(data := input_of(problem, test), contract))
                words -= _words_in(data)
            elif contract or test.input.size <= 4 * LARGEST_TRIED:
                hidden.update(_digests(input_of(problem, test), contract))
        return cls(b"".join(sorted(hidden - public)), frozenset(words), contract)

    def __contains__(self, data: object) -> bool:
        assert isinstance(data, bytes)
        if self.words and self.words & _words_in(data):
            return True
        return any(digest in self.digests for digest in _digests(data, self.contract))


class HiddenValues:
    """The long values of the hidden tests that no sample has, any of which may have been chosen by hand."""

    def __init__(self, problem: Problem) -> None:
        public, hidden = set[bytes](), set[bytes]()
        for test in problem.tests:
            (public if is_public(test) else hidden).update(_LONG_VALUE.findall(input_of(problem, test)))
        self._values = {value for value in hidden - public if not _USUAL_BOUND.fullmatch(value)}

    def occur_in(self, data: bytes) -> bool:
        return not self._values.isdisjoint(_LONG_VALUE.findall(data))


def _digests(data: bytes, contract: Contract | None) -> Iterator[bytes]:
    """Of the file, and of a file with each of its cases alone."""
    yield _digest(data)
    if contract:
        with contextlib.suppress(InputError):
            for case in read(contract, data, strict=False):
                yield _digest(write(contract, [case]))


def _words_in(text: bytes) -> set[bytes]:
    """A long number stands for its neighbours too, which would give away all but its last digits."""
    words = {word for word in _WORD.findall(text) if not _USUAL_BOUND.fullmatch(word)}
    return {word[:-2][:3].ljust(len(word), b"#") if word.isdigit() else word for word in words}


def _digest(data: bytes) -> bytes:
    return blake2b(b" ".join(data.split()), digest_size=8).digest()
