"""A key-value store in the cache, for work that is worth keeping from one command to the next."""

import contextlib
import functools
import os
import sqlite3
import time
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import msgspec

import ojharness
from ojharness.base.blobs import fingerprint
from ojharness.base.cache import cache_root

T = TypeVar("T")

_KEEP_S = 30 * 86400


class Store:
    """Values by key, each of a type that msgspec can encode.

    A store sees only what was put under the same `scope`, by the same build of the judge. Its values only
    save time, so a damaged or locked database counts as an empty one, and no method raises for it.
    Without `reuse`, `get` finds nothing, and `put` still writes.
    """

    def __init__(self, scope: str, *, reuse: bool = True) -> None:
        self._reuse = reuse
        self._prefix = fingerprint(_own_code(), scope)
        self._database: sqlite3.Connection | None = None
        path = cache_root() / "results.sqlite"
        for _ in range(2):
            try:
                self._database = _open(path)
                break
            except sqlite3.OperationalError:
                break
            except sqlite3.DatabaseError:
                path.unlink(missing_ok=True)

    def get(self, key: str, kind: type[T]) -> T | None:
        """The value under `key`, or None if it is missing, damaged or not a `kind`."""
        if self._database and self._reuse:
            with contextlib.suppress(sqlite3.Error, msgspec.DecodeError, TypeError):
                query = self._database.execute(
                    "SELECT value FROM results WHERE key = ?", (self._prefix + key,)
                )
                if (row := query.fetchone()) and row[0] == _sealed(row[0][4:]):
                    return msgspec.msgpack.decode(row[0][4:], type=kind)
        return None

    def put(self, entries: Iterable[tuple[str, object]]) -> None:
        """Writes pairs of a key and a value: all of them, or none."""
        if self._database:
            with contextlib.suppress(sqlite3.Error, UnicodeError), self._database:
                rows = [
                    (self._prefix + key, _sealed(msgspec.msgpack.encode(value)), time.time())
                    for key, value in entries
                ]
                self._database.executemany("REPLACE INTO results VALUES (?, ?, ?)", rows)

    def close(self) -> None:
        if self._database:
            self._database.close()


def _sealed(value: bytes) -> bytes:
    """The value with a checksum before it, since SQLite does not notice damage inside a value."""
    return zlib.crc32(value).to_bytes(4) + value


def _open(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=5)
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("PRAGMA synchronous = NORMAL")
    with database:
        database.execute("CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, value BLOB, made REAL)")
        database.execute("CREATE INDEX IF NOT EXISTS by_age ON results (made)")
        database.execute("DELETE FROM results WHERE made < ?", (time.time() - _KEEP_S,))
    return database


@functools.cache
def _own_code() -> str:
    """A fingerprint of the judge's own files. This build may correct what another one stored."""
    package = Path(ojharness.__file__).parent
    stamps = []
    for folder, inner, names in os.walk(package):
        inner[:] = [name for name in inner if name != "__pycache__"]
        for path in (os.path.join(folder, name) for name in names):
            with contextlib.suppress(OSError):  # An editor's lock file is a link to nowhere.
                info = os.stat(path)
                # A copy may keep the modification time, but never the time of the last change.
                stamps.append((path, info.st_size, info.st_mtime_ns, info.st_ctime_ns))
    return fingerprint(ojharness.__version__, sorted(stamps))
