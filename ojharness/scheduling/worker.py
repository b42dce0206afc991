"""A worker process, seen from both sides.

Workers are new interpreters with a fixed hash seed, so that a generator which iterates over a set gives the
same bytes on every run. Each stops when a pipe from its parent closes, however the parent ended.
"""

from __future__ import annotations

import contextlib
import gc
import os
import pickle
import signal
import socket
import struct
import subprocess
import sys
import threading
import time
from typing import Any

from ojharness.errors import JudgeError, JudgeFault
from ojharness.execution.isolation.jail import Sandbox
from ojharness.judging.context import WorkerContext, WorkerSetup

_LENGTH = struct.Struct("=Q")
_GRACE_S = 2.0
# The worker must import this very copy of the package, and nothing from the current folder.
_BOOT = "import sys; sys.path[:] = sys.argv[3:]; from ojharness.scheduling.worker import serve; serve()"


class WorkerDied(JudgeFault):
    pass


class Worker:
    def __init__(self, setup: WorkerSetup, sandbox: Sandbox | None) -> None:
        self._socket, theirs = socket.socketpair()
        lifeline, self._lifeline = os.pipe()
        package_home = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
        path = [entry for entry in sys.path if entry]
        path = path if package_home in path else [package_home, *path]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _BOOT, str(theirs.fileno()), str(lifeline), *path],
            stdin=subprocess.DEVNULL,
            stdout=2,  # Standard output belongs to the report.
            pass_fds=(theirs.fileno(), lifeline),
            env={**os.environ, "PYTHONHASHSEED": "0"},
            start_new_session=True,
        )
        theirs.close()
        os.close(lifeline)
        self.send((setup, sandbox))

    def fileno(self) -> int:
        return self._socket.fileno()

    def send(self, message: object) -> None:
        with contextlib.suppress(OSError):  # A dead worker shows when its answer is awaited.
            _send(self._socket, message)

    def receive(self) -> tuple[Any, str | None]:
        """A job's result or exception, and the level of isolation in use."""
        try:
            answer: tuple[Any, str | None] = _receive(self._socket)
        except (EOFError, OSError):
            raise WorkerDied(f"a worker process died (exit code {self._process.wait()})") from None
        return answer

    def dismiss(self) -> None:
        if self._lifeline >= 0:
            os.close(self._lifeline)
            self._lifeline = -1

    def close(self) -> None:
        self.dismiss()
        with contextlib.suppress(OSError):
            self._socket.settimeout(_GRACE_S + 1)
            while self._socket.recv(1 << 16):  # It ends when the worker does.
                pass
        self._socket.close()
        self._process.kill()
        self._process.wait()


class _Dismissed(BaseException):
    pass


def serve() -> None:
    connection = socket.socket(fileno=int(sys.argv[1]))
    connection.set_inheritable(False)
    context = None
    gc.set_threshold(20_000)  # A large case is many objects, and hardly any garbage.

    def leave(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        raise _Dismissed

    def watch_parent() -> None:
        os.read(int(sys.argv[2]), 1)
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
        time.sleep(_GRACE_S)
        os._exit(1)

    try:
        signal.signal(signal.SIGTERM, leave)
        threading.Thread(target=watch_parent, daemon=True).start()
        context = WorkerContext(*_receive(connection))
        while True:
            function, arguments = _receive(connection)
            try:
                result = function(context, *arguments)
            except JudgeError as error:
                result = error
            except Exception as error:
                result = unexpected(error)
            _send(connection, (result, context.used_sandbox.level if context.used_sandbox else None))
    except (_Dismissed, EOFError, OSError):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    finally:
        if context:
            context.close()
    os._exit(0)


def unexpected(error: Exception) -> JudgeFault:
    """An error that nobody planned for, as JE, with the place where it arose."""
    if isinstance(error, OSError):
        return JudgeFault(f"{error.filename or 'the system'}: {error.strerror or error}")
    import traceback

    place = traceback.extract_tb(error.__traceback__)[-1]
    return JudgeFault(f"internal error at {place.filename}:{place.lineno}: {type(error).__name__}: {error}")


def _send(connection: socket.socket, message: object) -> None:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    connection.sendall(_LENGTH.pack(len(data)) + data, getattr(socket, "MSG_NOSIGNAL", 0))


def _receive(connection: socket.socket) -> Any:
    def exactly(size: int) -> bytearray:
        data = bytearray()
        while len(data) < size:
            if not (part := connection.recv(min(size - len(data), 1 << 20))):
                raise EOFError
            data += part
        return data

    return pickle.loads(exactly(_LENGTH.unpack(exactly(_LENGTH.size))[0]))
