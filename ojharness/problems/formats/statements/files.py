"""Reading a statement's text and images, and nothing outside its problem's folder."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ojharness.base.blobs import Blob, PathName
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.encodings import guess_encoding, is_utf8, to_unix
from ojharness.base.units import show_bytes
from ojharness.errors import UsageError
from ojharness.model import MIB

MAX_TEXT_BYTES = 256 << 10
MAX_PAGE_BYTES = 16 * MIB  # A saved page or a PDF may hold its pictures and fonts.
MAX_IMAGE_BYTES = 16 * MIB
# Of a statement's file, the best first.
ENDINGS = (".md", ".markdown", ".tex", ".html", ".htm", ".xhtml", ".mhtml", ".mht", ".txt", ".pdf")
PIXELS_IN_LINE = 640
_OLD_ENCODINGS = ("cp1252", "cp1250", "cp1251", "gb18030", "shift_jis", "euc_kr", "latin_1")
# By content, since a JPEG that is named .png stops LaTeX.
_SIGNATURES = {
    "png": rb"\x89PNG",
    "jpg": rb"\xff\xd8\xff",
    "gif": rb"GIF8",
    "webp": rb"RIFF....WEBP",
    "bmp": rb"BM....\0\0\0\0",
    "pdf": rb"%PDF",
    "svg": rb"(\xef\xbb\xbf)?\s*(<[?!].*)?<svg[\s>]",
    "eps": rb"%!PS",
}


class Image(NamedTuple):
    """A picture's file. Its `kind` is the ending that suits its content."""

    path: Path
    kind: str
    data: bytes
    width: float  # As a share of the line, at its own size; 0 if that is not known.
    is_tall: bool  # Whether it may be too high for a page at a line's width.


def is_url(given: PathName) -> bool:
    return isinstance(given, str) and given.lower().startswith(("http://", "https://"))


def is_within(path: Path, *folders: PathName) -> bool:
    """Whether it is, once every link is followed."""
    real = Path(os.path.realpath(path))
    return any(real.is_relative_to(os.path.realpath(folder)) for folder in folders)


def read_text(blob: Blob, diagnostics: Diagnostics) -> str:
    _require_at_most(blob, MAX_TEXT_BYTES, "a statement")
    return as_text(to_unix(blob.read()), blob.name, diagnostics)


def as_text(data: bytes, name: str, diagnostics: Diagnostics) -> str:
    if is_utf8(data):
        return data.decode()
    encoding = guess_encoding(data, _OLD_ENCODINGS)
    diagnostics.note(f"{Path(name).name} was read as {encoding}, which is a guess; save it as UTF-8")
    return data.decode(encoding, "replace")


def find_file(name: str, folder: Path, root: Path, endings: Sequence[str] = ()) -> Path:
    """The file that a statement in `folder` names, with or without one of `endings`."""
    if re.match(r"(?i)[a-z][a-z0-9+.-]+:|//", name):
        raise UsageError("it is not a file, and nothing is loaded from the network")
    name = name.replace("\\", "/")
    for candidate in (name, *(f"{name}.{ending}" for ending in endings)):
        path = folder / candidate.replace("\0", "")
        if not is_within(path, root):
            raise UsageError("it is outside the problem's folder")
        if not os.path.isfile(path) and os.path.isdir(path.parent):  # Windows and macOS ignore case.
            path = next((one for one in path.parent.glob("*") if one.name.lower() == path.name.lower()), path)
        if os.path.isfile(path) and is_within(path, root):
            return path
    raise UsageError("there is no such file")


def find_image(name: str, folder: Path, root: Path, kinds: Sequence[str]) -> Image:
    """If the picture is of none of those kinds, its namesake that is: tree.png for tree.svg."""
    named = _read_image(find_file(name, folder, root, [*kinds, "jpeg", *_SIGNATURES]))
    if named.kind in kinds:
        return named
    for kind in (*kinds, "jpeg"):
        path = named.path.with_suffix(f".{kind}")
        if path.is_file() and is_within(path, root) and (namesake := _read_image(path)).kind in kinds:
            return namesake
    return named


def _read_image(path: Path) -> Image:
    blob = Blob(path.name, str(path))
    _require_at_most(blob, MAX_IMAGE_BYTES, "an image")
    data = blob.read()
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, data[:4096], re.DOTALL):
            width, height = _pixels(kind, data)
            return Image(path, kind, data, min(width / PIXELS_IN_LINE, 1), height > 1.1 * width)
    raise UsageError("it is not an image of a kind that we know")


def _pixels(kind: str, data: bytes) -> tuple[int, int]:
    """Its width and height, or 0 for what its header does not plainly say."""
    if kind == "png":
        return int.from_bytes(data[16:20]), int.from_bytes(data[20:24])
    if kind == "gif":
        return int.from_bytes(data[6:8], "little"), int.from_bytes(data[8:10], "little")
    if kind == "svg" and (tag := re.search(rb"<svg[^>]*", data)):
        sizes = dict(re.findall(rb"""\s(width|height)=.([0-9]{1,6})(?:\.[0-9]*)?(?:px)?["']""", tag[0]))
        return int(sizes.get(b"width", 0)), int(sizes.get(b"height", 0))
    at = 2
    while kind == "jpg" and data[at : at + 1] == b"\xff":
        if data[at + 1 : at + 2] in (b"\xc0", b"\xc1", b"\xc2"):  # The start of the frame.
            return int.from_bytes(data[at + 7 : at + 9]), int.from_bytes(data[at + 5 : at + 7])
        at += 2 + int.from_bytes(data[at + 2 : at + 4])
    return 0, 0


def _require_at_most(blob: Blob, most: int, what: str) -> None:
    if blob.size > most:
        raise UsageError(f"{blob.name} is larger than the limit of {show_bytes(most)} for {what}")
