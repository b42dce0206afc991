"""A worker process, seen from both sides.

Workers are new interpreters, or forks where the process is the judge's own, which are ready at once.
Each stops when a pipe from its parent closes, however the parent ended.
"""

from __future__ import annotations

import contextlib
import gc
import os
import signal
import subprocess
import sys
from multiprocessing.connection import Connection, Pipe
from typing import Any

from ojharness.base.own_process import GRACE_S, Dismissed, fork_keeping, python_calling, stop_with_parent
from ojharness.base.ulimits import unusual_limits
from ojharness.errors import JudgeError, JudgeFault, unexpected
from ojharness.scheduling.pool import Setup


class WorkerDied(JudgeFault):
    """A worker ended in the middle of a job."""


def _new_interpreter(jobs: int, lifeline: int) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        python_calling(serve_arguments, str(jobs), str(lifeline)),
        stdin=subprocess.DEVNULL,
        stdout=2,  # Standard output belongs to the report.
        pass_fds=(jobs, lifeline),
        env={**os.environ, "PYTHONHASHSEED": "0"},
        start_new_session=True,
    )


class _Fork:
    """A copy of this process, with as much of `Popen` as a worker needs."""

    def __init__(self, jobs: int, lifeline: int) -> None:
        self._exit_code: int | None = None
        self._pid = fork_keeping(jobs, lifeline, 2)
        if not self._pid:
            try:
                os.setsid()
                os.dup2(2, 1)
                gc.freeze()
                serve(jobs, lifeline)
            finally:
                os._exit(1)

    def kill(self) -> None:
        if self._exit_code is None:
            os.kill(self._pid, signal.SIGKILL)

    def wait(self) -> int:
        if self._exit_code is None:
            self._exit_code = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        return self._exit_code


class Worker:
    """A worker process as its parent sees it: one job is sent, and then its answer is received."""

    def __init__(self, setup: Setup, *, forked: bool = False) -> None:
        self.connection, theirs = Pipe()
        lifeline, self._lifeline = os.pipe()
        self._process = (_Fork if forked else _new_interpreter)(theirs.fileno(), lifeline)
        theirs.close()
        os.close(lifeline)
        self.send(setup)

    def send(self, message: object) -> None:
        with contextlib.suppress(OSError):  # A dead worker shows when its answer is awaited.
            self.connection.send(message)

    def receive(self) -> tuple[Any, str | None]:
        """A job's result or exception, and the level of isolation in use."""
        try:
            answer: tuple[Any, str | None] = self.connection.recv()
        except (EOFError, OSError):
            death = f"a worker process died (exit code {self._process.wait()})"
            raise WorkerDied("; ".join([death, *unusual_limits()])) from None
        return answer

    def dismiss(self) -> None:
        if self._lifeline >= 0:
            with contextlib.suppress(OSError):  # A fork of our process may hold the pipe too.
                os.write(self._lifeline, b".")
            os.close(self._lifeline)
            self._lifeline = -1

    def close(self) -> None:
        self.dismiss()
        with contextlib.suppress(OSError):
            # The stream ends when the worker does.
            while self.connection.poll(GRACE_S + 1) and os.read(self.connection.fileno(), 1 << 16):
                pass
        self.connection.close()
        self._process.kill()
        self._process.wait()


def serve_arguments() -> None:
    serve(int(sys.argv[1]), int(sys.argv[2]))


def serve(jobs: int, lifeline: int) -> None:
    """The worker's own side: answer jobs until the parent lets go."""
    connection = Connection(jobs)
    os.set_inheritable(connection.fileno(), False)
    context = None
    gc.set_threshold(20_000)  # A large case is many objects, and hardly any garbage.

    try:
        stop_with_parent(lifeline)
        context = connection.recv().open()
        while True:
            function, arguments, keywords = connection.recv()
            try:
                result = function(context, *arguments, **keywords)
            except JudgeError as error:
                result = error
            except Exception as error:
                result = unexpected(error)
            connection.send((result, context.isolation))
    except (Dismissed, EOFError, OSError):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    finally:
        if context:
            context.close()
    os._exit(0)
