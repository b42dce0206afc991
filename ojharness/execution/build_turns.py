"""Two processes that want the same build at the same time: one compiles, and the other waits for it."""

import contextlib
import fcntl
import os
import time
from collections.abc import Iterator

from ojharness.base.cache import cache_folder

_POLL_S = 0.002
_PATIENCE_S = 20.0  # The other may have been suspended. Compiling twice does no harm.


class BuildTurn:
    """What one process leaves for those that waited for it."""

    def __init__(self, fd: int | None) -> None:
        self._fd = fd

    def leave(self, message: bytes) -> None:
        with contextlib.suppress(OSError):
            if self._fd is not None:
                os.pwrite(self._fd, len(message).to_bytes(4) + message, 0)

    def left(self) -> bytes:
        data = b"" if self._fd is None else os.pread(self._fd, 1 << 16, 0)
        return data[4:] if int.from_bytes(data[:4]) == len(data) - 4 else b""


@contextlib.contextmanager
def turn_for(key: str) -> Iterator[BuildTurn]:
    """It only saves work, so where locks fail everyone has a turn at once."""
    path, fd = cache_folder("scratch") / f"{key}.turn", None
    try:
        with contextlib.suppress(OSError):
            fd, deadline = os.open(path, os.O_RDWR | os.O_CREAT, 0o600), time.monotonic() + _PATIENCE_S
            while not _locks(fd) and time.monotonic() < deadline:
                time.sleep(_POLL_S)
            path_is_ours = os.path.samestat(os.fstat(fd), path.stat())
            if path_is_ours:  # Whatever is in it was left by a process that was killed.
                os.ftruncate(fd, 0)
        yield BuildTurn(fd)
    finally:
        if fd is not None:
            path.unlink(missing_ok=True)
            os.close(fd)


def _locks(fd: int) -> bool:
    try:
        fcntl.flock(fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
