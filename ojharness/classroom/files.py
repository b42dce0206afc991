"""The files of a folder or an archive, read one at a time, so that a bad one spoils no other.

Nothing is unpacked to disk, and no link is followed out of a student's own folder.
"""

import lzma
import os
import re
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from ojharness.base.archives import MAX_ENTRIES, with_names
from ojharness.base.encodings import OF_ZIP_NAMES, guess_encoding, is_utf8
from ojharness.base.text import printable
from ojharness.errors import UsageError
from ojharness.execution.programs.source_files import is_litter

ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
UNOPENED = (".rar", ".7z", ".zipx", ".gz", ".bz2", ".xz", ".zst", ".tbz2", ".txz")
# What opening or reading a file may raise. zipfile has RuntimeError for one that needs a password.
DAMAGE = (
    *(OSError, EOFError, ValueError, RuntimeError, UsageError),
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
)

_NOT_WRITTEN_BY_HAND = ("node_modules", "site-packages", "CMakeFiles", "Thumbs.db", "desktop.ini")
# Beside a pyvenv.cfg. The student's own files may lie there too, after `python -m venv .`.
OF_ENVIRONMENTS = ("bin", "include", "lib", "lib64", "share", "Include", "Lib", "Scripts")
_DOCUMENT = re.compile(r"(?i).*\.(?:pdf|docx?|odt|rtf|pages|pptx?|md|txt|html?|png|jpe?g|gif|heic|webp|svg)")
_DATA = re.compile(
    r"(?i)(?:.*/)?(?:(?:readme|licen[sc]e|makefile)(?:\.md|\.txt)?"
    r"|.*\.(?:xlsx?|ods|[ct]sv|json|ya?ml|toml|xml|in|out|ans|log))"
)
_MOST_TAR_BYTES = 1 << 30  # A tar has no index, so listing it means decompressing all of it.


class File(NamedTuple):
    """One file, under the name that its student gave it."""

    name: str  # A relative path.
    size: int
    open: Callable[[], IO[bytes]]
    is_late: bool = False
    number: int = 0  # It grows with the time of the upload, where the system tells.

    def read(self, most_bytes: int) -> bytes:
        with self.open() as stream:
            return stream.read(most_bytes)


class Entry(NamedTuple):
    """A file or a folder at the top of a download."""

    name: str
    is_folder: bool
    files: Callable[[], Iterable[File]]  # A folder's, by their paths within it. Or the file itself.
    place: Path | None = None  # Unless it is in a zip.
    is_repository: bool = False


def is_passed_over(name: str) -> bool:
    """Whether a file or folder was put there by a tool."""
    return is_litter(name) or name in _NOT_WRITTEN_BY_HAND


def is_document(name: str) -> bool:
    """Whether it is a text or a picture. It may show a program, but cannot be run."""
    return bool(_DOCUMENT.fullmatch(name))


def is_data(name: str) -> bool:
    """Whether it is a table, a test or a project's routine file, in which nobody hands in a program."""
    return bool(_DATA.fullmatch(name))


def stem_of(name: str) -> str:
    ending = next((one for one in ARCHIVES if name.lower().endswith(one)), os.path.splitext(name)[1])
    return name[: len(name) - len(ending)]


def entry_at(path: Path, *, follow_link: bool = False) -> Entry:
    name = _as_text(path.name)
    if path.is_dir() and (follow_link or not path.is_symlink()):
        is_repository = any(os.path.lexists(path / mark) for mark in (".git", ".github"))
        return Entry(name, True, partial(_files_under, path), path, is_repository)
    return Entry(name, False, lambda: [_file_at(path, name, path.resolve() if follow_link else None)], path)


def entries_among(files: Iterable[File], folders: Iterable[str] = ()) -> list[Entry]:
    """The top of an archive. `folders` are those that it names by themselves, which may be empty."""
    entries: list[Entry] = []
    inside: dict[str, list[File]] = {name.partition("/")[0]: [] for name in folders if name}
    for file in files:
        top, _, rest = file.name.partition("/")
        if rest:
            inside.setdefault(top, []).append(file._replace(name=rest))
        else:
            entries.append(Entry(top, False, [file].copy))
    for name, held in inside.items():
        is_repository = any(file.name.startswith((".git/", ".github/")) for file in held)
        entries.append(Entry(name, True, held.copy, None, is_repository))
    return entries


def files_in_zip(archive: zipfile.ZipFile) -> tuple[list[File], list[str]]:
    """With its folders."""
    files, folders = [], []
    for member, spelled in with_names(archive.infolist()):
        if spelled.endswith("/"):
            folders.append(_kept_inside(spelled))
        elif name := _kept_inside(spelled):
            is_link = stat.S_ISLNK(member.external_attr >> 16)
            opener = _refusal("it is a link") if is_link else partial(_open_member, archive, member)
            files.append(File(name, member.file_size, opener))
    return files, folders


def files_in_tar(archive: tarfile.TarFile) -> Iterator[File]:
    for count, member in enumerate(archive):
        if count >= MAX_ENTRIES or member.offset_data + member.size > _MOST_TAR_BYTES:
            raise UsageError(f"it holds more than the limit of {MAX_ENTRIES:,} files, or of 1 GiB")
        if (name := _kept_inside(_as_text(member.name))) and not member.isdir():
            stream = archive.extractfile(member) if member.isfile() else None
            yield File(name, member.size, partial(_itself, stream) if stream else _refusal("it is a link"))


def _itself(stream: IO[bytes]) -> IO[bytes]:
    return stream


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & 1:
        raise UsageError("it needs a password")
    return archive.open(member)


def _files_under(folder: Path) -> Iterator[File]:
    def refuse(error: OSError) -> None:
        raise error

    home = folder.resolve()
    for parent, folders, names in os.walk(folder, onerror=refuse):
        installed = OF_ENVIRONMENTS if "pyvenv.cfg" in names else ()
        folders[:] = sorted(name for name in folders if not (is_passed_over(name) or name in installed))
        links = [name for name in folders if _leads_out(Path(parent, name), home)]
        for path in (Path(parent, name) for name in sorted(names + links)):
            yield _file_at(path, _as_text(path.relative_to(folder).as_posix()), home)


def _leads_out(path: Path, home: Path | None) -> bool:
    return path.is_symlink() and not (home and Path(os.path.realpath(path)).is_relative_to(home))


def _file_at(path: Path, name: str, home: Path | None) -> File:
    if _leads_out(path, home):
        return File(name, 0, _refusal("it is a link to something outside the student's folder"))
    if not path.is_file():
        return File(name, 0, _refusal("it is not a regular file"))
    return File(name, path.stat().st_size, lambda: path.open("rb"))


def _refusal(reason: str) -> Callable[[], IO[bytes]]:
    def refuse() -> IO[bytes]:
        raise UsageError(reason)

    return refuse


def _kept_inside(name: str) -> str:
    return "/".join(_as_text(part) for part in name.split("/") if part not in ("", ".", ".."))


def _as_text(name: str) -> str:
    """As its student would type it: `unzip` leaves a legacy name as bytes, and macOS splits accents off."""
    stored = name.encode(errors="surrogateescape")
    name = stored.decode("utf-8" if is_utf8(stored) else guess_encoding(stored, OF_ZIP_NAMES), "replace")
    return name if name.isascii() and name.isprintable() else os.fsdecode(_without_controls(name).encode())


def _without_controls(name: str) -> str:
    composed = unicodedata.normalize("NFC", name)
    return "".join(printable(char, "") if unicodedata.category(char) == "Cc" else char for char in composed)
