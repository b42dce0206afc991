"""`python worker.py TREE`: runs commands of that checkout's judge, each in a fork, to spare them the imports.

It reads a line of JSON for each command, and answers with one. All that it knows of the judge is
`ojharness.cli.main`. Which other modules are worth loading, it learns from the commands that have ended.
"""

import atexit
import contextlib
import gc
import importlib
import json
import os
import select
import signal
import sys
import tempfile
import time
from pathlib import Path
from typing import IO, Any

_GRACE_S = 10.0  # For a judge that is told to stop, to stop its programs.
_POLL_S = 0.01


def serve(tree: Path) -> None:
    sys.path.insert(0, str(tree))
    from ojharness.cli import main

    while line := sys.stdin.readline():
        command = json.loads(line)
        out, err, modules = (tempfile.TemporaryFile("w+", errors="replace") for _ in range(3))  # noqa: SIM115
        gc.freeze()  # Or each fork would copy every page that the collector visits.
        pid = os.fork()
        if pid == 0:
            _become(command, out, err)
            atexit.register(_list_modules, modules)
            main()
        code = _wait(pid, command["timeout_s"])
        with contextlib.suppress(BrokenPipeError):
            print(json.dumps({"code": code, "stdout": _drain(out), "stderr": _drain(err)}), flush=True)
        for name in _drain(modules).split():
            with contextlib.suppress(ImportError):
                importlib.import_module(name)


def _become(command: dict[str, Any], out: IO[str], err: IO[str]) -> None:
    """Gives this process the streams, the folder and the arguments of the command."""
    with open(os.devnull) as nothing:
        for number, stream in enumerate((nothing, out, err)):
            os.dup2(stream.fileno(), number)
    os.chdir(command["folder"])
    sys.argv = ["judge", *command["words"]]


def _list_modules(listing: IO[str]) -> None:
    print(*sys.modules, file=listing, flush=True)


def _wait(pid: int, timeout_s: float) -> int | None:
    """The exit code, or None if the command had to be stopped: it hung, or our input was closed."""
    deadline = time.monotonic() + timeout_s
    while time.monotonic() < deadline and not select.select([sys.stdin], [], [], _POLL_S)[0]:
        ended, status = os.waitpid(pid, os.WNOHANG)
        if ended:
            return os.waitstatus_to_exitcode(status)
    _stop(pid)
    return None


def _stop(pid: int) -> None:
    os.kill(pid, signal.SIGTERM)
    deadline = time.monotonic() + _GRACE_S
    while time.monotonic() < deadline:
        if os.waitpid(pid, os.WNOHANG)[0]:
            return
        time.sleep(_POLL_S)
    os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)


def _drain(file: IO[str]) -> str:
    with file:
        file.seek(0)
        return file.read()


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
