"""The files that inference learns from, and how much of them it reads."""

import os
from typing import NamedTuple

from ojharness.base.blobs import Blob
from ojharness.base.encodings import to_unix
from ojharness.inference.layout.walk import lines_of

LARGEST_READ = 64 << 20  # Bytes. Of a larger file, only the first line counts.

_LONGEST_FIRST_LINE, _LARGEST_ANSWER = 4096, 1 << 20


class Example(NamedTuple):
    """A legal input."""

    name: str
    blob: Blob
    size: int
    answer: Blob | None = None
    is_required: bool = False  # It is read even when the budget is spent.

    @property
    def identity(self) -> tuple[object, ...]:
        """A key that changes with the files, and is computed without reading them."""
        return self.name, self.is_required, *map(_identity, filter(None, (self.blob, self.answer)))

    def lines(self) -> list[bytes]:
        return lines_of(to_unix(self.blob.read()))

    def answer_lines(self) -> int | None:
        """How many lines of the answer are not blank. None if there is no answer, or it is too large."""
        if self.answer is None or self.answer.size > _LARGEST_ANSWER:
            return None
        return sum(bool(line.strip()) for line in to_unix(self.answer.read()).split(b"\n"))

    def first_line(self) -> bytes | None:
        """The first line, without reading the rest. None if it is very long or has no end."""
        with self.blob.open() as stream:
            line = stream.readline(_LONGEST_FIRST_LINE)
        return line.rstrip() if line.endswith(b"\n") else None


def _identity(blob: Blob) -> object:
    if blob.path is None:
        return blob.digest
    status = os.stat(blob.path)
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
