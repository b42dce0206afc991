"""More processes of this very copy of the package: new interpreters, and forks."""

import os
import select
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any

GRACE_S = 2.0  # For a child to clean up in.
_LONGEST_POLL_MS = 2**31 - 1
# Signals reach only the main thread. Work in another one stops once this pipe is written to.
LIFELINE: ContextVar[int | None] = ContextVar("lifeline", default=None)


def python_calling(function: Callable[[], None], *arguments: str) -> list[str]:
    """The command for it. The function finds `arguments` in `sys.argv`, and nothing is imported from `.`."""
    package_home = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    path = [os.path.abspath(entry) for entry in sys.path if entry]
    path = path if package_home in path else [package_home, *path]
    module, name = function.__module__, function.__name__
    boot = f"import sys; sys.path[:] = sys.argv[{1 + len(arguments)}:]; from {module} import {name}; {name}()"
    return [sys.executable, "-P", "-c", boot, *arguments, *path]


def fork_keeping(*kept: int) -> int:
    """As `os.fork`. The child has only these descriptors, so that no socket outlives the parent."""
    with warnings.catch_warnings(action="ignore"):  # Of threads; ours pause for a fork.
        if pid := os.fork():
            return pid
    nothing = os.open(os.devnull, os.O_RDWR)
    for fd in set(map(int, os.listdir("/dev/fd"))) - {*kept, nothing}:
        os.dup2(nothing, fd, inheritable=fd <= 2)  # Closed, its number could be reused under an old object.
    return 0


class Dismissed(BaseException):
    """Raised in a child whose parent has let go, or whose `LIFELINE` is cut.

    Not an Exception, so that no job can swallow it.
    """


def await_readable(files: Sequence[Any], seconds: float | None = None) -> list[Any]:
    """Those that are ready, after at most so long. Raises Dismissed if the `LIFELINE` is cut meanwhile."""
    poller, lifeline = select.poll(), LIFELINE.get()
    for file in files if lifeline is None else [*files, lifeline]:
        poller.register(file, select.POLLIN)
    ready = dict(poller.poll(None if seconds is None else min(max(seconds, 0) * 1000, _LONGEST_POLL_MS)))
    if lifeline in ready:
        raise Dismissed
    return [file for file in files if file.fileno() in ready]


def stop_with_parent(lifeline: int) -> None:
    """Raise Dismissed at SIGTERM or when the parent's end of a pipe closes, however the parent ended."""

    def leave(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        raise Dismissed

    def watch_parent() -> None:
        os.read(lifeline, 1)
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
        time.sleep(GRACE_S)
        os._exit(1)

    signal.signal(signal.SIGTERM, leave)
    threading.Thread(target=watch_parent, daemon=True).start()
