"""One source file: finding it among litter, and reading it as its compiler needs it."""

import codecs
import os
import re
from pathlib import Path
from typing import NamedTuple

from ojharness.base.blobs import Blob, start_of
from ojharness.base.boundary import require_inside
from ojharness.base.encodings import OF_SOURCES, guess_encoding, is_utf8, to_unix, wide_encoding
from ojharness.errors import UsageError
from ojharness.execution.programs.families import FAMILIES
from ojharness.model import MIB, Language

MAX_SOURCE_BYTES = 16 * MIB
MAX_LINKED_FILES = 50_000

_PYTHON_CODING = rb"(?i)(?:[^\n]*\n)?[ \t]*#[^\n]*coding[:=][ \t]*+(?!utf-?8)([-\w.]+)"
# Those of BAPCtools and Codeforces, each with words by which to know it.
_PUBLIC_HEADERS = {"validation.h": b"class InputValidator", "testlib.h": b"void registerTestlibCmd("}


class SourceText(NamedTuple):
    """A source file as its compiler can read it."""

    data: bytes
    guessed_encoding: str = ""


def as_text(data: bytes, language: Language) -> SourceText:
    is_unicode = data.startswith(codecs.BOM_UTF8) or wide_encoding(data)
    data = to_unix(data)
    family = FAMILIES.get(language.family)
    if not family or not family.needs_utf8:
        return SourceText(data)
    if language.family == "python" and (declared := re.match(_PYTHON_CODING, data)):
        # An editor that saves as Unicode leaves the old declaration in place.
        return SourceText(
            data[: declared.start(1)] + b"utf-8" + data[declared.end(1) :] if is_unicode else data
        )
    if is_utf8(data):
        return SourceText(data)
    encoding = guess_encoding(data, OF_SOURCES)
    return SourceText(data.decode(encoding).encode(), encoding)


def read_source(path: Path) -> bytes:
    if not _leads_to_public_header(path):
        require_inside(path, is_named=True)
    if os.path.exists(path) and not os.path.isfile(path):
        raise UsageError(f"{path}: not a regular file")
    blob = Blob.file(path)
    if blob.size > MAX_SOURCE_BYTES:
        raise UsageError(f"{path}: a source file may be at most {MAX_SOURCE_BYTES // MIB} MiB")
    return blob.read()


def _leads_to_public_header(path: Path) -> bool:
    """Whether it is a link to a copy of a library that anybody can have. Problems share one so."""
    if path.name not in _PUBLIC_HEADERS or not path.is_symlink():
        return False
    real = Path(os.path.realpath(path))
    return real.name == path.name and _PUBLIC_HEADERS[path.name] in start_of(real, MAX_SOURCE_BYTES)


def visible_files(folder: Path, *, follow_links: bool = False) -> list[Path]:
    """The files under a folder, less hidden ones and the litter of editors and archivers."""
    found: list[Path] = []
    above = {os.fspath(folder): {os.path.realpath(folder)}}  # So that a circle of links is walked once.
    for parent, folders, names in os.walk(folder, followlinks=follow_links):
        if follow_links:
            require_inside(Path(parent))
        folders[:] = [name for name in folders if not is_litter(name)]
        found += [Path(parent, name) for name in names if not is_litter(name)]
        for name in list(folders) if follow_links else ():
            if (real := os.path.realpath(path := os.path.join(parent, name))) in above[parent]:
                folders.remove(name)
            above[path] = {*above[parent], real}
        if follow_links and len(above) + len(found) > MAX_LINKED_FILES:
            raise UsageError(
                f"{folder}: with its links it holds more than the limit of {MAX_LINKED_FILES:,} files"
            )
    return sorted(found)


def is_litter(name: str) -> bool:
    is_autosave = name.endswith("~") or (name.startswith("#") and name.endswith("#"))
    return name.startswith(".") or is_autosave or name in ("__MACOSX", "__pycache__")
