"""`manifest.json`: the hash of every file that `build` wrote, which also tells them from stored tests."""

import posixpath
from pathlib import Path

import msgspec

from ojharness.base.blobs import Blob
from ojharness.base.encodings import to_unix
from ojharness.errors import UsageError
from ojharness.problems.formats.native.plan import REGRESSIONS

NAME = "manifest.json"
FORMAT = 1


class _Version(msgspec.Struct):
    """The one key that a manifest of any format has."""

    format: int


class _Manifest(_Version):
    """manifest.json: the files that `build` has written, with their digests."""

    files: dict[str, str]  # Paths below the tests' folder, with their SHA-256.


def read_manifest(folder: Path) -> dict[str, str]:
    path = folder / NAME
    if not path.exists():
        return {}
    data = to_unix(Blob.file(path).read())
    try:
        if (version := msgspec.json.decode(data, type=_Version).format) != FORMAT:
            raise UsageError(f"{path}: it has format {version}, and this judge reads format {FORMAT}")
        files = msgspec.json.decode(data, type=_Manifest).files
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UsageError(f"{path}: not a manifest: {error}; delete it and run `judge build`") from None
    for name in files:
        if name != posixpath.normpath(name) or name.split("/")[0] in ("", "..", REGRESSIONS):
            raise UsageError(f"{path}: it lists {name}, which `judge build` never writes")
    return files


def manifest_bytes(files: dict[str, str]) -> bytes:
    return msgspec.json.format(msgspec.json.encode(_Manifest(FORMAT, dict(sorted(files.items()))))) + b"\n"
