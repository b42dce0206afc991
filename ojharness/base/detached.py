"""Background processes that may outlive this one, unless it is interrupted."""

import contextlib
import os
import select
import signal
import subprocess
from collections.abc import Sequence

_PATIENCE_S = 5.0

# The process group of each, and a pipe that shows its end once the group is empty.
_pipes: dict[int, int] = {}


def start(command: Sequence[str]) -> None:
    """Starts the command in a session of its own, as nobody's child. It must print nothing."""
    _forget_ended()
    ours, theirs = os.pipe()
    quiet, wrapped = subprocess.DEVNULL, ["sh", "-c", '"$@" &', "sh", *command]
    try:
        with subprocess.Popen(
            wrapped, stdin=quiet, stdout=theirs, stderr=quiet, cwd="/", start_new_session=True
        ) as shell:
            _pipes[shell.pid] = ours
    finally:
        os.close(theirs)


def stop_all() -> None:
    """Sends SIGTERM to those that still run, and waits for them to end."""
    _forget_ended()
    for group, pipe in _pipes.items():
        with contextlib.suppress(ProcessLookupError):
            os.killpg(group, signal.SIGTERM)
        _has_ended(pipe, _PATIENCE_S)


def _forget_ended() -> None:
    """Their numbers may be given to other processes."""
    for group in [group for group, pipe in _pipes.items() if _has_ended(pipe, 0)]:
        os.close(_pipes.pop(group))


def _has_ended(pipe: int, wait_s: float) -> bool:
    poller = select.poll()
    poller.register(pipe, select.POLLHUP)
    return bool(poller.poll(wait_s * 1000))
