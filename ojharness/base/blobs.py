"""Content that may live in a file or in memory, and that can travel by its hash."""

from __future__ import annotations

import hashlib
import io
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from ojharness.base.units import show_bytes
from ojharness.errors import MachineFault, UsageError

CHUNK = 1 << 18
MAX_FILE_BYTES = 1 << 30  # For a file that is read whole.
PathName = str | os.PathLike[str]


class Blob:
    """Bytes with a name for messages. A file is read when needed, so 10,000 tests cost no memory."""

    __slots__ = ("_data", "_digest", "name", "path")

    def __init__(
        self, name: str, path: str | None = None, data: bytes | None = None, digest: str | None = None
    ) -> None:
        """`digest` is its SHA-256, where that is known already."""
        self.name = name
        self.path = path
        self._data = data
        self._digest = digest

    @classmethod
    def file(cls, path: str | os.PathLike[str]) -> Blob:
        return cls(os.fspath(path), os.path.abspath(path))

    @classmethod
    def of(cls, data: bytes, name: str = "") -> Blob:
        return cls(name, data=data)

    @classmethod
    def snapshot(cls, path: str | os.PathLike[str]) -> Blob:
        """The file as it is now, so that saving it again cannot change a run that is under way."""
        return cls.of(cls.file(path).read(), os.fspath(path))

    def open(self) -> BinaryIO:
        if self.path is None:
            return io.BytesIO(self._data or b"")
        try:
            return open(self.path, "rb", buffering=0)
        except OSError as error:
            raise UsageError(f"{self.name}: cannot read it: {error.strerror}") from None

    def read(self) -> bytes:
        if self._data is not None:
            return self._data
        with self.open() as stream:
            status = os.fstat(stream.fileno())
            self.require_within_limit(status.st_size)
            try:
                return stream.read() if stat.S_ISREG(status.st_mode) else self._read_pipe(stream)
            except MemoryError:
                raise MachineFault(f"{self.name}: too little memory to read it (see `ulimit -v`)") from None

    def _read_pipe(self, stream: BinaryIO) -> bytes:
        """Its size shows only as it is read, and it may never end."""
        content = io.BytesIO()
        while chunk := stream.read(CHUNK):
            self.require_within_limit(content.tell() + len(chunk))
            content.write(chunk)
        return content.getvalue()

    def require_within_limit(self, size: int) -> None:
        if size > MAX_FILE_BYTES:
            raise UsageError(
                f"{self.name}: it is larger than the limit of {show_bytes(MAX_FILE_BYTES)} for a file"
            )

    def chunks(self) -> Iterator[bytes]:
        with self.open() as stream:
            while chunk := stream.read(CHUNK):
                yield chunk

    @property
    def size(self) -> int:
        if self.path is None:
            return len(self._data or b"")
        with self.open() as stream:
            return os.fstat(stream.fileno()).st_size

    @property
    def digest(self) -> str:
        if self._digest is None:
            with self.open() as stream:
                self._digest = hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]
        return self._digest

    def __repr__(self) -> str:
        # By content alone: the repr of a record that holds blobs serves as its fingerprint.
        return f"Blob({self.digest})"


def start_of(path: Path, most_bytes: int) -> bytes:
    """Empty for all but a regular file, since a pipe would block."""
    if not path.is_file():
        return b""
    with Blob.file(path).open() as stream:
        return stream.read(most_bytes)


def fingerprint(*parts: object) -> str:
    """A hash of plain values, records and blobs."""
    return hashlib.sha256(repr(parts).encode(errors="backslashreplace")).hexdigest()[:32]
