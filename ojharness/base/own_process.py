"""More processes of this very copy of the package: new interpreters, and forks."""

import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable

GRACE_S = 2.0  # For a child to clean up in.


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
    """Raised in a child whose parent has let go. Not an Exception, so that no job can swallow it."""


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
