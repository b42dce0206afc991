"""Runs a Python program in a forked child so that it behaves as under a new interpreter, start to exit.

It is imported by supervisor.py inside the jail. Nothing it finds is reported until a cold run agrees.
"""

from __future__ import annotations

import atexit
import builtins
import gc
import io
import os
import sys

# Importing these has no effect that a program could notice; `random` seeds itself again after a fork.
PRELOADABLE = frozenset(
    {"array", "bisect", "collections", "copy", "dataclasses", "decimal", "enum", "fractions", "functools"}
    | {"heapq", "itertools", "math", "operator", "random", "re", "string", "typing", "__future__"}
)


class Program:
    def __init__(self, path: str) -> None:
        self.path = path
        with open(path, "rb") as source:
            self.code = compile(source.read(), path, "exec", dont_inherit=True)
        folder = os.path.dirname(path)
        sys.path[0] = folder
        local = {name.removesuffix(".py") for name in os.listdir(folder)}
        for name in sorted(PRELOADABLE.intersection(self.code.co_names) - local):
            __import__(name)
        self.encoding, self.errors = sys.stdin.encoding, sys.stdin.errors
        # A child's collections then skip the server's objects, and copy none of their pages.
        gc.collect()
        gc.freeze()

    def run(self, command: list[bytes]) -> None:
        """Never returns."""
        words = [os.fsdecode(word) for word in command]
        sys.argv = words[words.index(self.path) :]
        streams = {"stdin": self._stream(0), "stdout": self._stream(1), "stderr": self._stream(2)}
        vars(sys).update(streams | {f"__{name}__": stream for name, stream in streams.items()})
        self._server = sys.modules["__main__"]
        sys.modules["__main__"] = type(sys)("__main__")
        vars(sys.modules["__main__"]).update(
            __file__=self.path, __builtins__=builtins, __cached__=None, __annotations__={}
        )
        sys.setrecursionlimit(sys.getrecursionlimit() + 3)  # Our own frames.
        status = 0
        try:
            exec(self.code, vars(sys.modules["__main__"]))
        except SystemExit as leaving:
            if isinstance(leaving.code, int):
                status = leaving.code
            elif leaving.code is not None:
                print(leaving.code, file=sys.stderr)
                status = 1
        except BaseException as error:
            trace = error.__traceback__ and error.__traceback__.tb_next
            sys.excepthook(type(error), error.with_traceback(trace), trace)
            status = 1
            del trace
        try:
            status = _shut_down() or status
        finally:
            os._exit(status & 0xFF)

    def _stream(self, fd: int) -> io.TextIOWrapper:
        binary = open(fd, "wb" if fd else "rb", closefd=False)  # noqa: SIM115
        errors = "backslashreplace" if fd == 2 else self.errors
        stream = io.TextIOWrapper(binary, self.encoding, errors, "\n", line_buffering=fd == 2)  # type: ignore[type-var]
        stream.mode = "w" if fd else "r"  # type: ignore[misc]
        return stream


def _shut_down() -> int:
    """The steps of the interpreter's exit that a program can notice. The real one takes 3 ms more."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flushed = _flush(sys.stdout)
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    del sys.modules["__main__"]
    gc.collect()
    flushed = _flush(sys.stdout) and flushed
    _flush(sys.stderr)
    # Files that other modules still hold.
    for leftover in gc.get_objects():
        if isinstance(leftover, (io.TextIOWrapper, io.BufferedWriter)):
            _flush(leftover)
    return 0 if flushed else 120


def _flush(stream: object) -> bool:
    try:
        if stream is not None and not getattr(stream, "closed", False):
            stream.flush()  # type: ignore[attr-defined]
    except Exception:
        return False
    return True
