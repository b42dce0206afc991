"""Whether the machine, and not the program, is behind a failed run.

A program can print whatever it likes, so its words count only where the machine bears them out.
"""

import contextlib
import errno
import math
import os
import re
import shutil
import signal
import struct
from pathlib import Path

from ojharness.base.cache import cache_folder, cache_root
from ojharness.base.ulimits import describe_limit, hard_limit
from ojharness.base.units import show_bytes
from ojharness.execution.supervisors.protocol import MAX_THREADS, UNWATCHED, Caps, RunStats, Stop
from ojharness.model import MIB

C_COMPILERS = ("cc", "gcc", "clang")  # For our own C programs.

_NO_ROOM = r"no space left|disk quota exceeded|ENOSPC|EDQUOT|disk is full|bus error"
_NO_MEMORY = (
    r"\bMemoryError|bad_alloc|out of memory|\bOOM\b|cannot allocate|insufficient memory|memory exhausted"
    r"|(could not|failed to|unable to) (reserve|allocate|map)|allocation\b.{0,40} failed|initialization of VM"
)
_NO_THREAD = (
    r"temporarily unavailable|(can't|cannot|unable to|failed to) (start|create|spawn)\b.{0,20} thread"
    r"|pthread_create|uv_thread_create|cannot fork"
)
_TOO_LARGE = r"file too large|file size limit|EFBIG"
_NO_DESCRIPTOR = r"too many open files|EMFILE|Error 24\b"
_UNKNOWN_STACK = r"RecursionError: Stack overflow \(used"  # See shims/stack_bounds.c.
_OPEN_FILES = 256  # What the supervisors allow.
_RUNTIME_BYTES = 64 * MIB  # Address space for code and libraries, on top of a program's memory.
_RESERVED_BYTES = 8192 * MIB
_FULL_BYTES = 64 * 1024
_PT_LOAD = 1


def trouble_behind(stats: RunStats, caps: Caps, words: str, *, is_runtime: bool) -> str:
    """What kept a run from ending well, if it was the machine. `words` are the run's last.

    `is_runtime` is for compilers and virtual machines, which abort or hang without gigabytes to reserve.
    """
    if stats.wrote_files and (full := lack_of_room(_FULL_BYTES)):
        return full
    if stats.stop not in (Stop.EXITED, Stop.WALL) or stats.succeeded:
        return ""
    if stats.memory_bytes > caps.memory_bytes:
        return ""
    # With more address space than this, a program that runs out of it is far over its own limit.
    address_bytes = 4 * caps.memory_bytes + (_RESERVED_BYTES if is_runtime else 16 * _RUNTIME_BYTES)
    if is_runtime and (stats.exit_code < 0 or stats.stop == Stop.WALL) and stats.cpu_s < caps.cpu_s:
        for flag in "vd":
            if hard_limit(flag) < address_bytes:
                return describe_limit(flag)
    return _limit_behind_ending(stats, caps) or trouble_in(words, caps.disk_bytes, address_bytes)


def trouble_in(words: str, disk_bytes: int = 64 * MIB, address_bytes: float = math.inf) -> str:
    """The shortage that some last words complain of, if it is real."""

    def says(complaint: str) -> bool:
        return bool(re.search(complaint, words, re.IGNORECASE))

    if says(_NO_ROOM) and (full := lack_of_room(disk_bytes) or _lack_of_quota(disk_bytes)):
        return full
    for flag, complaint, wanted in (
        *((flag, _NO_MEMORY, address_bytes) for flag in "vd"),
        *((flag, _NO_THREAD, math.inf) for flag in "vd"),  # Each thread reserves a whole stack.
        ("f", _TOO_LARGE, math.inf),
        ("n", _NO_DESCRIPTOR, _OPEN_FILES),
    ):
        if hard_limit(flag) < wanted and says(complaint):
            return describe_limit(flag)
    if says(_UNKNOWN_STACK) and not any(map(shutil.which, C_COMPILERS)):
        return "Python 3.14 and later need a C compiler to recurse deeply in the sandbox: install gcc"
    return _lack_of_threads() if says(_NO_THREAD) else ""


def has_ulimits() -> bool:
    """Whether there is any inherited limit for `limit_met` to find."""
    return hard_limit("n") < _OPEN_FILES or any(hard_limit(flag) < math.inf for flag in "vdf")


def limit_met(stats: RunStats, caps: Caps, refused_bytes: int, program: str) -> str:
    """The inherited limit that a run met or may have met. A program can swallow that, and fail otherwise."""
    flag = min("vd", key=hard_limit)
    if refused_bytes > 0:
        return f"{describe_limit(flag)}, and refused {show_bytes(refused_bytes)}"
    if refused_bytes == UNWATCHED and hard_limit(flag) < caps.memory_bytes + _RUNTIME_BYTES:
        return describe_limit(flag)
    if stats.exit_code == -signal.SIGSEGV and _loaded_bytes(program) + MIB > hard_limit(flag):
        return f"{describe_limit(flag)}, and the program's global variables need more"
    for flag, allowed in (("f", caps.disk_bytes), ("n", _OPEN_FILES)):
        if stats.wrote_files and hard_limit(flag) < allowed:
            return describe_limit(flag)
    return ""


def _loaded_bytes(program: str) -> int:
    """The address space that the kernel needs to load a 64-bit ELF file. 0 for any other."""
    with contextlib.suppress(OSError, struct.error), open(program, "rb") as file:
        start = file.read(4096)
        if start.startswith(b"\x7fELF\x02"):
            table, entry_bytes, entries = struct.unpack_from("=Q14xHH", start, 32)
            segments = (
                struct.unpack_from("=I36xQ", start, table + at * entry_bytes) for at in range(entries)
            )
            return sum(size for kind, size in segments if kind == _PT_LOAD)
    return 0


def lack_of_room(wanted_bytes: int) -> str:
    """Says so if the cache's disk, where programs write, has less room than this."""
    disk = os.statvfs(cache_root())
    free = disk.f_bavail * disk.f_frsize
    if disk.f_files and disk.f_favail < 4:
        return _full_disk("it has no inodes left")
    if disk.f_blocks and free < wanted_bytes:
        return _full_disk(f"{show_bytes(free)} are free")
    return ""


def memory_kills() -> int:
    """How many processes the kernel has killed for lack of memory, since it started."""
    with contextlib.suppress(OSError):
        if count := re.search(rb"\noom_kill (\d+)", Path("/proc/vmstat").read_bytes()):
            return int(count[1])
    return 0


def _limit_behind_ending(stats: RunStats, caps: Caps) -> str:
    """For the limits that end a program without a word."""
    killer = -stats.exit_code if stats.stop == Stop.EXITED else 0
    if killer == signal.SIGXFSZ and hard_limit("f") < caps.disk_bytes:
        return describe_limit("f")
    # The kernel's count of CPU time runs ahead of the one that it reports, the more so under load.
    if killer in (signal.SIGKILL, signal.SIGXCPU) and 0.6 * hard_limit("t") < stats.cpu_s < caps.cpu_s:
        return describe_limit("t")
    if killer in (signal.SIGSEGV, signal.SIGBUS):
        if hard_limit("s") < caps.stack_bytes and hard_limit("s") <= stats.memory_bytes:
            return describe_limit("s")
        for flag in "vd":
            if hard_limit(flag) < caps.memory_bytes + _RUNTIME_BYTES:
                return describe_limit(flag)
    return ""


def _full_disk(sign: str) -> str:
    return f"the disk of the cache folder {cache_root()} is full: {sign}"


def _lack_of_quota(wanted_bytes: int) -> str:
    """A quota does not show in the free space, so ask for the room."""
    import tempfile

    try:
        with tempfile.TemporaryFile(dir=cache_folder("scratch")) as file:
            if hasattr(os, "posix_fallocate"):
                os.posix_fallocate(file.fileno(), 0, int(min(wanted_bytes, hard_limit("f"))))
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            return _full_disk(str(error.strerror))
    return ""


def _lack_of_threads() -> str:
    with contextlib.suppress(OSError, ValueError):
        running = int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2])
        if hard_limit("u") < running + MAX_THREADS:
            return describe_limit("u")
        most, used = (int(Path(f"/sys/fs/cgroup/pids.{name}").read_text()) for name in ("max", "current"))
        if most < used + MAX_THREADS:
            return f"the container limits the number of processes and threads to {most:,}"
    return ""
