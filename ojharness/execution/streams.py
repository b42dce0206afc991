"""The files behind a run's input and output: nameless, and new for every run."""

from __future__ import annotations

import fcntl
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ojharness.base.blobs import CHUNK, Blob
from ojharness.errors import MachineFault, describe_os_error

# Linux's numbers, since not every build of Python has their names.
_CLOEXEC_AND_SEALABLE, _ADD_SEALS, _NO_SHRINK_GROW_OR_WRITE = 0b11, 1033, 0b1110


class Output:
    """What a program printed, or an answer. A large one stays in its file and is read in chunks."""

    __slots__ = ("_data", "_fd", "size")

    def __init__(self, data: bytes = b"", fd: int | None = None, size: int | None = None) -> None:
        self._data, self._fd = data, fd
        self.size = len(data) if size is None else size

    @classmethod
    def take(cls, fd: int, size: int) -> Output:
        """Takes over the descriptor."""
        if size > CHUNK:
            return cls(fd=fd, size=size)
        data = os.pread(fd, size, 0)
        os.close(fd)
        return cls(data)

    @classmethod
    def collect(cls, chunks: Iterable[bytes]) -> Output:
        fd = nameless_file()
        return cls.take(fd, _fill(fd, chunks))

    def chunks(self) -> Iterator[bytes]:
        for start in range(0, self.size, CHUNK):
            yield self.read(CHUNK, start)

    def read(self, most: int | None = None, start: int = 0) -> bytes:
        if self._fd is None:
            return self._data[start:] if most is None else self._data[start : start + most]
        return os.pread(self._fd, self.size if most is None else most, start)

    def __del__(self) -> None:
        if self._fd is not None:
            os.close(self._fd)


Contents = Sequence[tuple[str, Blob | Output]]


def nameless_file() -> int:
    if hasattr(os, "memfd_create"):
        return os.memfd_create("stream", _CLOEXEC_AND_SEALABLE)
    if sys.platform == "linux":
        # Conda builds Python without it, and a jail could not open /dev/stdin otherwise.
        import ctypes

        if (fd := int(ctypes.CDLL(None, use_errno=True).memfd_create(b"stream", _CLOEXEC_AND_SEALABLE))) < 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        return fd
    import tempfile

    fd, path = tempfile.mkstemp()
    os.unlink(path)
    return fd


def input_file(data: bytes | Output) -> int:
    """A copy of the input that cannot be changed and does not tell where the tests are."""
    fd = nameless_file()
    _fill(fd, (data,) if isinstance(data, bytes) else data.chunks())
    if sys.platform == "linux":
        fcntl.fcntl(fd, _ADD_SEALS, _NO_SHRINK_GROW_OR_WRITE)
    return fd


def lay_out(files: Contents, folder: Path) -> None:
    """Write files under a folder. A name that ends in a slash makes an empty folder."""
    for name, content in files:
        (folder / os.path.dirname(name)).mkdir(parents=True, exist_ok=True)
        if not name.endswith("/"):
            with open(folder / name, "wb") as file:
                file.writelines(content.chunks())


def link_into(folder: Path, targets: Iterable[str]) -> None:
    """A link for each, unless its name is taken. Two folders of one name are merged."""
    for target in targets:
        if not os.path.lexists(link := folder / os.path.basename(target)):
            link.symlink_to(target)
        elif link.is_dir() and os.path.isdir(target):
            link_into(link, [f"{target}/{name}" for name in os.listdir(target)])


def _fill(fd: int, chunks: Iterable[bytes]) -> int:
    size = 0
    for chunk in chunks:
        while chunk:
            try:
                written = os.pwrite(fd, chunk, size)
            except OSError as error:
                raise MachineFault(f"cannot hold a test's data: {describe_os_error(error)}") from None
            size += written
            chunk = chunk[written:]
    return size
