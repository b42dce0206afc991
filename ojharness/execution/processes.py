"""Running processes as /proc shows them. Any of them may end while it is looked at."""

import os
import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple


class Activity(IntEnum):
    """What a thread is doing. That of a whole program is the least of its threads'."""

    AWAKE = 0  # It wants a core, or waits for the disk.
    ON_PIPE = 1  # Blocked in reading or writing one.
    UNCLEAR = 2  # In poll or select, which wait for a pipe or for a timer; or the kernel does not say.
    SLEEPING = 3  # For a time, or on a lock.


class ThreadState(NamedTuple):
    """One look at one thread."""

    id: int
    activity: Activity
    cpu_s: float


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
    activity = Activity.AWAKE if stat[0] in (b"R", b"D") else _activity_in_sleep(pid, thread)
    schedule = list(map(int, _words(f"{pid}/task/{thread}/schedstat")))
    if any(schedule):
        return ThreadState(thread, activity, schedule[0] / 1e9)
    return ThreadState(thread, activity, (int(stat[11]) + int(stat[12])) / os.sysconf("SC_CLK_TCK"))


def _activity_in_sleep(pid: int, thread: int) -> Activity:
    """By the name of the kernel's function that it is blocked in."""
    function = b"".join(_words(f"{pid}/task/{thread}/wchan"))
    if b"pipe" in function:
        return Activity.ON_PIPE
    return (
        Activity.SLEEPING if re.search(rb"nanosleep|futex|pause|sigsuspend", function) else Activity.UNCLEAR
    )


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
