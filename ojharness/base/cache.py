"""The user's cache folder. Entries appear by one rename, so judges can share it without locks."""

import contextlib
import errno
import functools
import json
import os
import shutil
import stat
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

from ojharness.errors import MachineFault, UsageError, describe_os_error

INVENTORY = ".complete"

_SHORTAGES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EIO, errno.EMFILE)
_KEEP_ENTRIES_S = 30 * 86400
_KEEP_SCRATCH_S = 86400


def cache_root() -> Path:
    return _usable(user_folder("cache"))


def user_folder(kind: Literal["cache", "config"]) -> str:
    """The XDG variables hold on every platform. Linux's default needs no library, which spares an import."""
    if chosen := os.environ.get(f"XDG_{kind.upper()}_HOME"):
        return os.path.join(chosen, "judge")
    if sys.platform == "linux":
        return os.path.expanduser(f"~/.{kind}/judge")
    import platformdirs

    return (platformdirs.user_cache_dir if kind == "cache" else platformdirs.user_config_dir)("judge")


@functools.cache
def _usable(path: str) -> Path:
    try:
        os.makedirs(path, mode=0o700, exist_ok=True)
        if not os.access(path, os.W_OK):
            raise PermissionError(0, "Permission denied")
    except OSError as error:
        raise (MachineFault if error.errno in (errno.ENOSPC, errno.EDQUOT) else UsageError)(
            f"cannot use the cache folder {path}: {describe_os_error(error)}; "
            "set XDG_CACHE_HOME to a writable folder"
        ) from None
    return Path(os.path.realpath(path))


@contextlib.contextmanager
def writing_to_cache() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in _SHORTAGES:
            raise
        raise MachineFault(
            f"cannot write to the cache folder {cache_root()}: {describe_os_error(error)}"
        ) from None


def cache_folder(name: str) -> Path:
    folder = cache_root() / name
    with writing_to_cache():
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def new_scratch() -> Path:
    """An empty private folder. The caller removes it; `sweep` removes those of killed judges."""
    folder = cache_folder("scratch") / f"{os.getpid()}-{os.urandom(6).hex()}"
    with writing_to_cache():
        folder.mkdir(mode=0o700)
    return folder


def cached_entry(kind: str, key: str, fill: Callable[[Path], None]) -> Path:
    """The folder for `key`, which `fill` writes unless a whole one is there already."""

    def fill_and_name(folder: Path) -> str:
        fill(folder)
        return key

    return find_entry(kind, key) or add_entry(kind, fill_and_name)


def find_entry(kind: str, key: str) -> Path | None:
    if not _is_whole(entry := cache_root() / kind / key):
        return None
    with contextlib.suppress(OSError):
        os.utime(entry)
    return entry


def add_entry(kind: str, fill: Callable[[Path], str]) -> Path:
    """`fill` writes the entry, and returns its key."""
    draft = new_scratch()
    try:
        with writing_to_cache():
            entry = cache_folder(kind) / fill(draft)
            (draft / INVENTORY).write_text(json.dumps(_inventory(draft)))
        for _ in range(3):
            with contextlib.suppress(OSError):
                draft.rename(entry)
            if _is_whole(entry):  # Ours, or that of a judge that was quicker.
                break
            remove_tree(entry)
        else:
            raise MachineFault(f"cannot store {entry}; is the disk of the cache full, or failing?")
    finally:
        remove_tree(draft)
    sweep()
    return entry


def _inventory(folder: Path) -> dict[str, str]:
    paths = (os.path.join(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return {os.path.relpath(path, folder): _signature(path) for path in paths}


def _signature(path: str | Path) -> str:
    info, checksum = os.lstat(path), 0
    if stat.S_ISREG(info.st_mode):
        with open(path, "rb", buffering=0) as file:
            while chunk := file.read(1 << 18):
                checksum = zlib.crc32(chunk, checksum)
    return f"{info.st_mode & (stat.S_IFLNK | stat.S_IRWXU):o} {info.st_size} {checksum:x}"


def _is_whole(entry: Path) -> bool:
    """A rename is atomic, but a power cut or a cleaning tool can leave files short, zeroed or missing."""
    try:
        signatures = json.loads((entry / INVENTORY).read_bytes())
        return all(_signature(entry / name) == signature for name, signature in signatures.items())
    except (OSError, ValueError, AttributeError):
        return False


def sweep() -> None:
    """Once a day, remove what has not been used for a long time."""
    stamp, now = cache_root() / "swept", time.time()
    with contextlib.suppress(OSError):
        if stamp.exists() and now - stamp.stat().st_mtime < _KEEP_SCRATCH_S:
            return
        stamp.touch()
        for kind in ("scratch", "builds", "build-inputs", "archives", "blobs"):
            keep = _KEEP_SCRATCH_S if kind == "scratch" else _KEEP_ENTRIES_S
            for entry in cache_folder(kind).iterdir():
                if now - entry.lstat().st_ctime > keep:
                    remove_tree(entry)


def remove_tree(path: Path) -> None:
    """Remove a file or folder that a hostile program may have shaped."""
    try:
        if stat.S_ISDIR(path.lstat().st_mode):
            shutil.rmtree(path)
        else:
            path.unlink()
    except FileNotFoundError:
        pass
    except (OSError, RecursionError):
        import subprocess

        # These two cope with any depth, and follow no links below the top.
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, path], capture_output=True, check=False)


def write_atomically(path: Path, data: bytes, *, keep_mode: bool = False) -> None:
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        draft.write_bytes(data)
        if keep_mode:
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
