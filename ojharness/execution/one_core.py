"""Keeping processes that take turns on one core, since waking one on another core costs far more."""

import contextlib
import fcntl
import os
from collections.abc import Iterator, Sequence

from ojharness.base.cache import cache_folder
from ojharness.execution.isolation.jail import Jail
from ojharness.execution.processes import current_core


@contextlib.contextmanager
def on_one_core(jails: Sequence[Jail]) -> Iterator[None]:
    """Pins this thread, and whatever the jails start meanwhile. A jail that opens now inherits the core."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    usable = os.sched_getaffinity(0)
    with _free_core(usable) as core:
        _pin(jails, {core})
        try:
            yield
        finally:
            _pin(jails, usable)


def _pin(jails: Sequence[Jail], cores: set[int]) -> None:
    for pid in (0, *filter(None, (jail.supervisor_pid for jail in jails))):
        with contextlib.suppress(OSError):  # It only saves time.
            os.sched_setaffinity(pid, cores)


@contextlib.contextmanager
def _free_core(usable: set[int]) -> Iterator[int]:
    """One that no other judge has claimed. The kernel's choice for us comes first, as the least loaded."""
    ours = current_core()
    cores = sorted(usable, key=lambda core: core != ours)
    for core in cores:
        with contextlib.ExitStack() as stack:
            try:
                claim = stack.enter_context(open(cache_folder("cores") / str(core), "ab"))
                fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError:
                continue
            yield core
            return
    yield cores[0]
