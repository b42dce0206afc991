"""Landlock rulesets. The judge builds one for each jail, and every child restricts itself with it."""

import ctypes
import functools
import os
import stat
import struct
from collections.abc import Iterator

from ojharness.errors import JudgeFault
from ojharness.execution.isolation.view import DEVICES, View, folders_above

SIGNAL_SCOPE_ABI = 6

_CREATE_RULESET, _ADD_RULE = 444, 445  # The same on every architecture.
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_DEVICES = 1 << 6 | 1 << 9 | 1 << 11  # Character devices, sockets and block devices.
_TRUNCATE = 1 << 14
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE


@functools.cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def kernel_abi() -> int:
    """0 where Landlock is missing or switched off."""
    return max(0, int(_libc().syscall(_CREATE_RULESET, None, ctypes.c_size_t(0), 1)))


def make_ruleset(view: View, abi: int, *, in_bubblewrap: bool = False) -> int:
    handled = (1 << {1: 13, 2: 14}.get(abi, 15)) - 1
    if in_bubblewrap and view.folders_with_hidden_files():
        # Their stand-ins do not exist yet, so no rule can let Python list them. The mounts decide instead.
        handled &= ~_READ_DIR
    scoped = 0b11 if abi >= SIGNAL_SCOPE_ABI else 0  # Abstract sockets and signals.
    attributes = struct.pack("=3Q", handled, 0, scoped)
    ruleset = int(_libc().syscall(_CREATE_RULESET, attributes, ctypes.c_size_t(len(attributes)), 0))
    if ruleset < 0:
        raise JudgeFault(f"Landlock refused a ruleset: {os.strerror(ctypes.get_errno())}")
    read = _EXECUTE | _READ_FILE | _READ_DIR
    hidden = set(view.hidden)
    holders = {folder for path in hidden for folder in folders_above(path)}
    roots = map(os.path.realpath, view.shared)
    rules = [rule for root in roots for rule in _carve(root, hidden, holders, read)]
    rules += [(path, read) for path in view.own]
    rules += [(path, handled & ~_MAKE_DEVICES) for path in view.writable]
    rules += [(path, _READ_FILE | _WRITE_FILE | _TRUNCATE) for path in DEVICES]
    for path, rights in rules:
        try:
            fd = os.open(path, os.O_PATH | os.O_CLOEXEC)
        except OSError:
            continue
        if not stat.S_ISDIR(os.fstat(fd).st_mode):
            rights &= _FILE_RIGHTS
        _libc().syscall(_ADD_RULE, ruleset, 1, struct.pack("=Qi", rights & handled, fd), 0)
        os.close(fd)
    return ruleset


def _carve(path: str, hidden: set[str], holders: set[str], rights: int) -> Iterator[tuple[str, int]]:
    """Landlock can only allow, so each of the `holders` of something hidden is allowed piece by piece.

    That is the case of a judge installed inside the Python that runs submissions.
    """
    if path in hidden:
        return
    if path not in holders:
        yield path, rights
        return
    yield path, _READ_DIR
    for entry in os.scandir(path):
        if not entry.is_symlink():
            yield from _carve(entry.path, hidden, holders, rights)
