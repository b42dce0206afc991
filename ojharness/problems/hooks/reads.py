"""Records which files hooks read, so that no stale test or verdict is reused. This runs in a host."""

import os
import sys
from collections.abc import Sequence
from typing import Any

from ojharness.base.blobs import Blob, fingerprint
from ojharness.errors import UsageError
from ojharness.model import PythonModule

_opened: set[str] = set()
_listed: set[str] = set()


def record_reads() -> None:
    """Records from now on. A hook may keep what it has read for later jobs, so nothing is ever dropped."""
    sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event in ("open", "sqlite3.connect"):
        _add(_opened, arguments[0])
    # An import lists each folder of `sys.path`, and depends only on the file that it finds.
    elif event in ("os.listdir", "os.scandir") and "importlib" not in sys._getframe(1).f_code.co_filename:
        _add(_listed, arguments[0] or ".")


def _add(paths: set[str], path: object) -> None:
    if isinstance(path, str | bytes | os.PathLike):  # Not a descriptor.
        paths.add(os.path.abspath(os.fsdecode(path)))


def paths_read(module: PythonModule, installed: Sequence[str]) -> list[bytes]:
    """The files that were opened or imported, and the problem's folders that were listed.

    Those under `installed` are left out, and so are the hook's own temporary files.
    """
    # An import may open only the compiled copy of its source.
    specs = (getattr(loaded, "__spec__", None) for loaded in [*sys.modules.values()])
    imported = {spec.origin for spec in specs if spec and spec.has_location}
    own = {path for path in _opened | _listed | imported if not _is_under(path, installed)}
    inside = {path for path in own if _is_under(os.path.realpath(path), module.folders)}
    scratch = [os.environ["TMPDIR"]] if "TMPDIR" in os.environ else []
    outside = {path for path in own - inside if os.path.isfile(path) and not _is_under(path, scratch)}
    return [os.fsencode(path) for path in inside | outside if "__pycache__" not in path]


def state_of(module: PythonModule, paths: Sequence[bytes]) -> str:
    """A fingerprint of what these files and folders hold now."""
    return fingerprint([(path, _content(os.fsdecode(path))) for path in paths])


def _content(path: str) -> object:
    try:
        if os.path.isdir(path):
            return sorted(set(os.listdir(path)) - {"__pycache__"})
        return Blob.file(path).digest if os.path.isfile(path) else None
    except (OSError, UsageError):
        return None


def _is_under(path: str, folders: Sequence[str]) -> bool:
    return (path + os.sep).startswith(tuple(folder + os.sep for folder in folders))
