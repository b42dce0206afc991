"""Finding the files that a package names, also where it was made on Windows."""

import os
from collections.abc import Iterable
from pathlib import Path

from ojharness.base.blobs import Blob
from ojharness.base.boundary import is_inside
from ojharness.base.diagnostics import Diagnostics
from ojharness.errors import UsageError


def any_case(folder: Path, name: str) -> Path:
    """`folder / name`, or else the path that differs from that only in case."""
    path = folder
    for part in name.split("/"):
        if not os.path.lexists(path / part) and os.path.isdir(path):
            part = next((one for one in sorted(os.listdir(path)) if one.lower() == part.lower()), part)
        path /= part
    return path


def path_inside(folder: Path, name: str, where: str) -> Path:
    """A path from a package's own text, which is found at `where`. It need not exist."""
    spelled = name.replace("\\", "/")
    is_plain = spelled.startswith("/") or "\0" in spelled or os.path.exists(folder / spelled)
    path = folder / spelled if is_plain else any_case(folder, spelled)
    if "\0" in spelled or not Path(os.path.realpath(path)).is_relative_to(folder.resolve()):
        raise UsageError(f"{where}: the path {name} leads outside the package")
    return path


def distinct_files(paths: Iterable[Path]) -> list[Path]:
    """The paths, less those that lead to the same file as an earlier one."""
    first: dict[str, Path] = {}
    for path in paths:
        first.setdefault(os.path.realpath(path), path)
    return list(first.values())


def statement_at(path: Path | None, diagnostics: Diagnostics) -> Blob | None:
    """The statement in a file. No verdict needs it, so a link out of the package is only left out."""
    if path is None or not path.is_file():
        return None
    if not is_inside(path):
        diagnostics.note(note_on_link_out(path))
        return None
    return Blob.file(path)


def note_on_link_out(path: Path) -> str:
    return f"{path.name} is left out: it is a link to a file outside the package"
