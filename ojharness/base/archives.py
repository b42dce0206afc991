"""Unpacking zips that we did not make, into the cache."""

import os
import posixpath
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from ojharness.base.blobs import Blob
from ojharness.base.cache import cached_entry
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.encodings import OF_ZIP_NAMES, guess_encoding, is_utf8
from ojharness.base.units import show_bytes
from ojharness.errors import UsageError

MAX_CLASS_BYTES = 256 << 20
MAX_PACKAGE_BYTES = 4 << 30
MAX_ENTRIES = 50_000

_UTF8_FLAG = 0x800
_MOST_LINKS = 40  # On the way to one file, as in Linux.


def unpack(
    archive: Path, most_bytes: int, is_needed: Callable[[str], bool] = lambda _: False
) -> tuple[Path, Diagnostics]:
    """The folder with the archive's files, and a note for each entry that was left out.

    A link that leads out of the archive is refused instead, if its name `is_needed`.
    """
    try:
        with zipfile.ZipFile(archive) as opened:
            members, diagnostics = _safe_members(opened, archive, is_needed)
            # zipfile never reads past an entry's declared size, so the declared sizes are a true bound.
            if sum(member.file_size for member in members.values()) > most_bytes:
                raise UsageError(f"{archive}: it unpacks to more than the limit of {show_bytes(most_bytes)}")

            def fill(folder: Path) -> None:
                (folder / "files").mkdir()
                for name, member in members.items():
                    _extract(opened, member, folder / "files" / name)

            return cached_entry("archives", Blob.file(archive).digest[:32], fill) / "files", diagnostics
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError) as error:
        raise UsageError(f"{archive}: cannot unpack it: {error}") from None


def _safe_members(
    opened: zipfile.ZipFile, archive: Path, is_needed: Callable[[str], bool]
) -> tuple[dict[str, zipfile.ZipInfo], Diagnostics]:
    if len(opened.infolist()) > MAX_ENTRIES:
        raise UsageError(f"{archive}: it has more than the limit of {MAX_ENTRIES:,} entries")
    members: dict[str, zipfile.ZipInfo] = {}
    links: dict[str, str] = {}
    diagnostics = Diagnostics()
    for member, spelled in with_names(opened.infolist()):
        name = posixpath.normpath(spelled)
        if spelled.endswith("/"):
            continue
        if name.startswith("/") or name.split("/")[0] in ("..", ".") or name[1:3] == ":/":
            diagnostics.note(f"{archive}: skipped {spelled}, which would land outside the folder")
        elif any(len(os.fsencode(part)) > 255 for part in name.split("/")):
            diagnostics.note(f"{archive}: skipped {spelled}, whose name is too long")
        elif name in members:
            diagnostics.note(f"{archive}: skipped a second entry called {spelled}")
        elif stat.S_ISLNK(member.external_attr >> 16) and member.file_size < 4096:
            links[name] = os.fsdecode(opened.read(member))
        else:
            members[name] = member
    for name in links:
        if _followed(name, links) is None and is_needed(name):
            raise UsageError(
                f"{archive}: {name} is a link to something outside the archive; zip a copy of it"
            )
    return _with_links_as_copies(members, links, archive, diagnostics), diagnostics


def _with_links_as_copies(
    members: dict[str, zipfile.ZipInfo], links: dict[str, str], archive: Path, diagnostics: Diagnostics
) -> dict[str, zipfile.ZipInfo]:
    """No link is ever created. One that stays inside the archive becomes a copy of its file or folder."""
    inside: dict[str, set[str]] = {}
    for name in (*members, *links) if links else ():
        while name:
            name, _, last = name.rpartition("/")
            inside.setdefault(name, set()).add(last)
    copies, steps = dict(members), 0
    # Each is a name to make, the path that it stands for, and the folders that it is copied from within.
    pending = [(name, name, frozenset([posixpath.dirname(name)])) for name in links]
    while pending:
        name, path, within = pending.pop()
        real = _followed(path, links)
        if (steps := steps + 1) > MAX_ENTRIES:
            raise UsageError(f"{archive}: its links make more than the limit of {MAX_ENTRIES:,} entries")
        if real is not None and real in members:
            copies.setdefault(name, members[real])
        elif real is None or real not in inside:
            diagnostics.note(f"{archive}: skipped {name}, a link to something outside the archive")
        elif any(f"{folder}/".startswith(f"{real}/".lstrip("/")) for folder in within) and path in links:
            diagnostics.note(f"{archive}: skipped {name}, a link that goes round in a circle")
        else:
            pending += [
                (f"{name}/{last}", posixpath.join(real, last), within | {real}) for last in inside[real]
            ]
    return copies


def _followed(path: str, links: dict[str, str]) -> str | None:
    """The path without links, or None if it leaves the archive or never ends."""
    done: list[str] = []
    rest, followed = path.split("/")[::-1], 0
    while rest:
        if (part := rest.pop()) == "..":
            if not done:
                return None
            done.pop()
        elif (target := links.get("/".join([*done, part]))) is not None:
            if (followed := followed + 1) > _MOST_LINKS or target.startswith("/"):
                return None
            rest += target.split("/")[::-1]
        elif part not in ("", "."):
            done.append(part)
    return "/".join(done)


def with_names(members: list[zipfile.ZipInfo]) -> Iterator[tuple[zipfile.ZipInfo, str]]:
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
