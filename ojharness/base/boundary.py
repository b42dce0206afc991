"""The boundary of a package or a submission: while it is being read, no link or path may lead out of it.

A loader sets the boundary with `reading_within`. Whatever then takes a file from disk passes its path through
`require_inside` or `package_file`. A link that nothing reads is never checked, so it causes no refusal.
"""

import contextlib
import functools
import os
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from pathlib import Path

from ojharness.base.blobs import Blob, PathName
from ojharness.errors import UsageError


class Boundary:
    """The folders that may be read, as real paths.

    A spec on the user's disk `may_name_outside`: it can share a source file or tests with other problems, by
    a path such as `../testlib.h`. Its links are bound all the same.
    """

    def __init__(self, folders: Iterable[PathName], *, may_name_outside: bool = False) -> None:
        self.folders = tuple(os.fspath(folder) for folder in folders)
        self.may_name_outside = may_name_outside
        self._prefixes = tuple(os.path.join(folder, "") for folder in self.folders)
        self._real_folder = functools.cache(os.path.realpath)  # A suite has many files in few folders.

    def holds(self, path: PathName) -> bool:
        """Whether the path ends inside, once every link is followed."""
        return self._covers(os.path.realpath(path) if os.path.islink(path) else self._place_of(path))

    def link_out(self, path: Path) -> Path | None:
        """The link by which a path leaves. Links to folders elsewhere on the disk are the user's own."""
        for step in (*reversed(path.parents), path):
            is_ours = self._covers(self._place_of(step)) or not os.path.isdir(step)
            if is_ours and os.path.islink(step) and not self.holds(step):
                return step
        return None

    def _place_of(self, path: PathName) -> str:
        """Where the last part of a path lies, even if that is a link."""
        folder, name = os.path.split(path)
        return os.path.normpath(os.path.join(self._real_folder(folder), name))

    def _covers(self, real: str) -> bool:
        return real in self.folders or real.startswith(self._prefixes)


_current: ContextVar[Boundary | None] = ContextVar("boundary", default=None)


def around(folder: PathName) -> Boundary:
    return Boundary([os.path.realpath(folder)])


@contextlib.contextmanager
def reading_within(boundary: Boundary) -> Iterator[None]:
    """Set the boundary, unless one is set: a part of a package may link to any other part."""
    with _setting(_current.get() or boundary):
        yield


def reading_tests_in(folder: Path) -> contextlib.AbstractContextManager[None]:
    """Extend the boundary by a folder of tests, which a spec may name outside its own."""
    return reading_also(require_inside(folder, is_named=True))


def reading_also(folder: Path) -> contextlib.AbstractContextManager[None]:
    """Extend the boundary by a folder that the caller vouches for."""
    real, current = os.path.realpath(folder), _current.get()
    return _setting(Boundary([*current.folders, real] if current else [real]))


def is_inside(path: PathName) -> bool:
    """Whether the path ends within the current boundary, if there is one."""
    boundary = _current.get()
    return boundary is None or boundary.holds(path)


def require_inside(path: Path, *, is_named: bool = False) -> Path:
    """Return the path, or refuse it if it leaves the boundary. `is_named` is for what a spec may share."""
    boundary = _current.get()
    if boundary is None or boundary.holds(path):
        return path
    if link := boundary.link_out(path):
        raise UsageError(f"{link}: a link to something outside the folder; put a copy in its place")
    if is_named and boundary.may_name_outside:
        return path
    raise UsageError(f"{path}: this path leads outside the package")


def package_file(path: Path) -> Blob:
    """A file of the package that is being read."""
    return Blob.file(require_inside(path))


@contextlib.contextmanager
def _setting(boundary: Boundary) -> Iterator[None]:
    token = _current.set(boundary)
    try:
        yield
    finally:
        _current.reset(token)
