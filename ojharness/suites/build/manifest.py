"""`manifest.json`: the hash of every file that `build` wrote, which also tells them from stored tests."""

import posixpath
from pathlib import Path

import msgspec

from ojharness.base.blobs import Blob
from ojharness.base.encodings import to_unix
from ojharness.contract.generate.version import GENERATOR_VERSION
from ojharness.errors import UsageError
from ojharness.problems.formats.native.plan import REGRESSIONS

NAME = "manifest.json"
FORMAT = 1
_FIRST_GENERATOR = 1  # Its manifests name no version.


class _Version(msgspec.Struct):
    """The one key that a manifest of any format has."""

    format: int


class GroupRecord(msgspec.Struct, frozen=True):
    """How the inputs of one group came about."""

    generator: int  # The version that drew them.
    plan: str = ""  # A digest of what they were drawn from. Version 1 recorded none.


class Manifest(_Version, kw_only=True):
    """manifest.json: the files that `build` has written, with their digests."""

    generator: int = _FIRST_GENERATOR  # The version in the judge that wrote it.
    groups: dict[str, GroupRecord] = {}
    files: dict[str, str]  # Paths below the tests' folder, with their SHA-256.

    def record_of(self, group: str) -> GroupRecord:
        return self.groups.get(group) or GroupRecord(self.generator)

    def inputs_of(self, group: str) -> dict[str, str]:
        """The group's input files, with their digests."""
        return {
            name: digest
            for name, digest in self.files.items()
            if posixpath.dirname(name) == group and name.endswith(".in")
        }


def read_manifest(folder: Path) -> Manifest:
    """An empty one if the folder has none."""
    path = folder / NAME
    if not path.exists():
        return Manifest(format=FORMAT, generator=GENERATOR_VERSION, files={})
    data = to_unix(Blob.file(path).read())
    try:
        if (version := msgspec.json.decode(data, type=_Version).format) != FORMAT:
            raise UsageError(f"{path}: it has format {version}, and this judge reads format {FORMAT}")
        manifest = msgspec.json.decode(data, type=Manifest)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UsageError(f"{path}: not a manifest: {error}; delete it and run `judge build`") from None
    for name in manifest.files:
        if name != posixpath.normpath(name) or name.split("/")[0] in ("", "..", REGRESSIONS):
            raise UsageError(f"{path}: it lists {name}, which `judge build` never writes")
    return manifest


def manifest_bytes(files: dict[str, str], groups: dict[str, GroupRecord]) -> bytes:
    manifest = Manifest(
        format=FORMAT,
        generator=GENERATOR_VERSION,
        groups=dict(sorted(groups.items())),
        files=dict(sorted(files.items())),
    )
    return msgspec.json.format(msgspec.json.encode(manifest)) + b"\n"
