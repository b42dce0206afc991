"""Background processes that may outlive this one, unless it is interrupted."""

import contextlib
import os
import select
import signal
import subprocess
from collections.abc import Sequence

_PATIENCE_S = 5.0

# A pipe from each, which gives its process group and ends once that is empty. It is listed before the process
# starts, so that an interrupt cannot come between the two.
_pipes: list[int] = []


def start(command: Sequence[str]) -> None:
    """Starts the command in a session of its own, as nobody's child. It must print nothing."""
    _forget_ended()
    ours, theirs = os.pipe()
    quiet, wrapped = subprocess.DEVNULL, ["sh", "-c", 'echo $$; "$@" &', "sh", *command]
    try:
        _pipes.append(ours)
        subprocess.Popen(
            wrapped, stdin=quiet, stdout=theirs, stderr=quiet, cwd="/", start_new_session=True
        ).wait()
    finally:
        os.close(theirs)


def stop_all() -> None:
    """Sends SIGTERM to those that still run, and waits for them to end."""
    _forget_ended()
    for pipe in _pipes:
        if _shows(pipe, select.POLLIN, _PATIENCE_S) and (group := os.read(pipe, 32).partition(b"\n")[0]):
            with contextlib.suppress(ProcessLookupError):
                os.killpg(int(group), signal.SIGTERM)
            _shows(pipe, select.POLLHUP, _PATIENCE_S)


def _forget_ended() -> None:
    """Their numbers may be given to other processes."""
    for pipe in [pipe for pipe in _pipes if _shows(pipe, select.POLLHUP, 0)]:
        _pipes.remove(pipe)
        os.close(pipe)


def _shows(pipe: int, event: int, wait_s: float) -> bool:
    poller = select.poll()
    poller.register(pipe, event)
    return bool(poller.poll(wait_s * 1000))
