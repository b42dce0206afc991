"""The precompiled files in the cache. They are synced and stamped, since a checksum would cost too much."""

import contextlib
import os
from pathlib import Path
from typing import NamedTuple

import msgspec

from ojharness.base.blobs import fingerprint
from ojharness.base.cache import cache_folder, cache_root, remove_tree
from ojharness.execution import build_inputs
from ojharness.execution.precompiled import most_precompiled_bytes
from ojharness.execution.precompiled.kinds import Precompilation
from ojharness.execution.toolchains import Toolchain

# Under any other name, the files that are in users' caches would never be evicted.
_KIND = "head-starts"
_LABEL = "label"


class _Label(msgspec.Struct, frozen=True):
    """What an entry was made from, and the state of that and of its own files."""

    headers: list[str]
    inputs: list[str]
    state: str
    files: str


class Stored(NamedTuple):
    """A precompiled file that was made, or that could not be and is not worth another try."""

    folder: str
    headers: list[str]  # Those that went into it, which the compiler no longer lists.
    is_usable: bool


def key_of(precompilation: Precompilation, toolchain: Toolchain, *, unconfined: bool) -> str:
    language = precompilation.maker.language
    commands = language.compile, language.environment, language.readable
    return fingerprint(precompilation.maker.files, commands, toolchain.stamp, unconfined)


def find(precompilation: Precompilation, key: str) -> Stored | None:
    folder = cache_root() / _KIND / key
    try:
        label = msgspec.json.decode((folder / _LABEL).read_bytes(), type=_Label)
        if label.files != _stamp_of(folder) or label.state != build_inputs.build_key(key, label.inputs):
            return None
        os.utime(folder)
    except (OSError, msgspec.DecodeError):
        return None
    return Stored(str(folder), label.headers, (folder / precompilation.product).exists())


def add(precompilation: Precompilation, key: str, draft: Path, headers: list[str], started_ns: int) -> None:
    """Moves `draft` in, and those that were used longest ago out."""
    if _bytes_in(draft) > most_precompiled_bytes():
        (draft / precompilation.product).unlink(missing_ok=True)
    for file in draft.iterdir():
        with open(file, "rb") as made:
            os.fsync(made.fileno())
    inputs = build_inputs.inputs_of(precompilation.maker, headers)
    label = _Label(headers, inputs, build_inputs.build_key(key, inputs, started_ns), _stamp_of(draft))
    (draft / _LABEL).write_bytes(msgspec.json.encode(label))
    home = cache_folder(_KIND)
    remove_tree(home / key)
    room = most_precompiled_bytes() - _bytes_in(draft)
    for entry in sorted(home.iterdir(), key=lambda entry: -entry.stat().st_mtime_ns):
        if (room := room - _bytes_in(entry)) < 0:
            remove_tree(entry)
    draft.rename(home / key)


def _stamp_of(folder: Path) -> str:
    files = ((file.name, file.stat()) for file in sorted(folder.iterdir()) if file.name != _LABEL)
    return fingerprint([(name, info.st_size, info.st_ctime_ns) for name, info in files])


def _bytes_in(folder: Path) -> int:
    with contextlib.suppress(OSError):
        return sum(file.stat().st_size for file in folder.iterdir())
    return 0
