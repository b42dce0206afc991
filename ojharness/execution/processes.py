"""Running processes as /proc shows them. Any of them may end while it is looked at."""

import os
from collections.abc import Iterator
from typing import NamedTuple


class ThreadState(NamedTuple):
    """One look at one thread."""

    id: int
    is_awake: bool  # It wants a core, or waits for the disk.
    cpu_s: float
    waited_s: float | None  # For a core. None where the kernel does not count that.


def children_of(pid: int, thread: int) -> list[int]:
    return list(map(int, _words(f"{pid}/task/{thread}/children")))


def threads_below(pid: int) -> Iterator[ThreadState]:
    """Of all the descendants of a process that has one thread itself."""
    pending = children_of(pid, pid)
    for process in pending:
        try:
            threads = list(map(int, os.listdir(f"/proc/{process}/task")))
        except OSError:
            continue
        for thread in threads:
            pending += children_of(process, thread)
            if state := thread_state(process, thread):
                yield state


def thread_state(pid: int, thread: int) -> ThreadState | None:
    if not (stat := _words(f"{pid}/task/{thread}/stat")):
        return None
    is_awake = stat[0] in (b"R", b"D")
    schedule = list(map(int, _words(f"{pid}/task/{thread}/schedstat")))
    if any(schedule):
        return ThreadState(thread, is_awake, schedule[0] / 1e9, schedule[1] / 1e9)
    return ThreadState(thread, is_awake, (int(stat[11]) + int(stat[12])) / os.sysconf("SC_CLK_TCK"), None)


def current_core() -> int | None:
    stat = _words("thread-self/stat")
    return int(stat[36]) if stat else None


def _words(name: str) -> list[bytes]:
    """Those after the program's name, if the file has one."""
    try:
        with open(f"/proc/{name}", "rb", buffering=0) as file:
            return file.read(4096).rpartition(b")")[2].split()
    except OSError:
        return []
