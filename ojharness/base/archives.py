"""Unpacking zips that we did not make, into the cache."""

import os
import posixpath
import stat
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from ojharness.base.blobs import Blob
from ojharness.base.cache import cached_entry
from ojharness.base.encodings import OF_ZIP_NAMES, guess_encoding, is_utf8
from ojharness.base.units import show_bytes
from ojharness.errors import UsageError

MAX_CLASS_BYTES = 256 << 20
MAX_PACKAGE_BYTES = 4 << 30
MAX_ENTRIES = 50_000

_UTF8_FLAG = 0x800


def unpack(archive: Path, most_bytes: int) -> tuple[Path, list[str]]:
    """The folder with the archive's files, and a note for each entry that was left out."""
    try:
        with zipfile.ZipFile(archive) as opened:
            members, notes = _safe_members(opened, archive)
            # zipfile never reads past an entry's declared size, so the declared sizes are a true bound.
            if sum(member.file_size for member in members.values()) > most_bytes:
                raise UsageError(f"{archive}: it unpacks to more than the limit of {show_bytes(most_bytes)}")

            def fill(folder: Path) -> None:
                (folder / "files").mkdir()
                for name, member in members.items():
                    _extract(opened, member, folder / "files" / name)

            return cached_entry("archives", Blob.file(archive).digest[:32], fill) / "files", notes
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError) as error:
        raise UsageError(f"{archive}: cannot unpack it: {error}") from None


def _safe_members(opened: zipfile.ZipFile, archive: Path) -> tuple[dict[str, zipfile.ZipInfo], list[str]]:
    if len(opened.infolist()) > MAX_ENTRIES:
        raise UsageError(f"{archive}: it has more than the limit of {MAX_ENTRIES:,} entries")
    members: dict[str, zipfile.ZipInfo] = {}
    links: dict[str, str] = {}
    notes = []
    for member, spelled in _with_names(opened.infolist()):
        name = posixpath.normpath(spelled)
        if spelled.endswith("/"):
            continue
        if name.startswith("/") or name.split("/")[0] in ("..", ".") or name[1:3] == ":/":
            notes.append(f"{archive}: skipped {spelled}, which would land outside the folder")
        elif any(len(os.fsencode(part)) > 255 for part in name.split("/")):
            notes.append(f"{archive}: skipped {spelled}, whose name is too long")
        elif name in members:
            notes.append(f"{archive}: skipped a second entry called {spelled}")
        elif stat.S_ISLNK(member.external_attr >> 16) and member.file_size < 4096:
            target = os.fsdecode(opened.read(member))
            links[name] = posixpath.normpath(posixpath.join(posixpath.dirname(name), target))
        else:
            members[name] = member
    # No link is ever created: one that stays inside the archive becomes a copy.
    for name, target in links.items():
        for _ in range(8):
            target = links.get(target, target)
        copies = {
            name + old[len(target) :]: member
            for old, member in members.items()
            if old == target or old.startswith(target + "/")
        }
        if not copies:
            notes.append(f"{archive}: skipped {name}, a link to something outside the archive")
        members |= copies
        if len(members) > MAX_ENTRIES:
            raise UsageError(f"{archive}: its links make more than the limit of {MAX_ENTRIES:,} entries")
    return members, notes


def _with_names(members: list[zipfile.ZipInfo]) -> Iterator[tuple[zipfile.ZipInfo, str]]:
    """macOS writes UTF-8 names without saying so, and Windows writes them in the machine's code page."""
    names = list(map(_stored_name, members))
    legacy = b"\n".join(name for name in names if not is_utf8(name))
    codec = guess_encoding(legacy, OF_ZIP_NAMES) if legacy else "utf-8"
    for member, name in zip(members, names, strict=True):
        yield member, name.decode("utf-8" if is_utf8(name) else codec, "replace").replace("\\", "/")


def _stored_name(member: zipfile.ZipInfo) -> bytes:
    # From Python 3.12, zipfile replaces a legacy name with that of a Unicode Path field.
    is_unicode = member.flag_bits & _UTF8_FLAG or member.filename != member.orig_filename
    return member.filename.encode("utf-8" if is_unicode else "cp437")


def _extract(opened: zipfile.ZipFile, member: zipfile.ZipInfo, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with opened.open(member) as source, open(target, "wb") as sink:
        while chunk := source.read(1 << 20):
            sink.write(chunk)
