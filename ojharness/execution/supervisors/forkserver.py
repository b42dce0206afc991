"""Runs a Python program in a forked child so that it behaves as under a new interpreter, start to exit.

It is imported by supervisor.py inside the jail. Nothing it finds is reported until a cold run agrees.
"""

from __future__ import annotations

import _ast
import _signal  # type: ignore[import-not-found]
import _thread
import atexit
import builtins
import gc
import io
import os
import resource
import sys

# Importing these has no effect that a program could notice; `random` seeds itself again after a fork.
PRELOADABLE = frozenset(
    {"array", "bisect", "collections", "copy", "dataclasses", "decimal", "enum", "fractions", "functools"}
    | {"heapq", "itertools", "math", "operator", "random", "re", "string", "typing", "__future__"}
)
# Before Python 3.10 has the list, those that the preloadable ones import.
LIBRARY_MODULES = getattr(
    sys, "stdlib_module_names", PRELOADABLE | {"keyword", "numbers", "types", "inspect", "token", "warnings"}
)
IS_PYPY = sys.implementation.name == "pypy"
LARGEST_STACK = 2 << 30


class Program:
    """A Python submission, compiled once so that each forked child only has to run it."""

    def __init__(self, path: str) -> None:
        if sys.version_info >= (3, 14) and not IS_PYPY:
            _restart_with_large_stack()
        self.path = path
        stderr, sys.stderr = sys.stderr, None  # Warnings could fill a pipe that nobody reads yet.
        with open(path, "rb") as source:
            text = source.read()
        self.code = compile(text, path, "exec", dont_inherit=True)
        imports = _imported_by(text)
        sys.stderr = stderr
        # The server is not confined as its children are, so these folders stay off its sys.path.
        self.libraries = list(filter(None, os.environ.pop("JUDGE_PYTHONPATH", "").split(os.pathsep)))
        folders = filter(os.path.isdir, (os.path.dirname(path), *self.libraries))
        self.local = {name.removesuffix(".py") for folder in folders for name in os.listdir(folder)}
        if self.libraries:
            os.environ["PYTHONPATH"] = os.pathsep.join(self.libraries)
        self._preload(imports)
        self.encoding, self.errors = sys.stdin.encoding, sys.stdin.errors
        gc.collect()
        if IS_PYPY:  # Compiling the server would make it larger, and so each fork slower.
            __import__("pypyjit").set_param("off")

    def _preload(self, imports: set[str]) -> None:
        """Imports those modules that the program would import anyway, and to the same effect."""
        if self.local & LIBRARY_MODULES:
            return  # A library would import the program's own module in place of ours.
        for name in sorted(PRELOADABLE & imports):
            __import__(name)
        is_configured = "environ" in self.code.co_names  # numpy reads the environment as it loads.
        if "numpy" in imports - self.local and not (IS_PYPY or is_configured):
            try:  # noqa: SIM105
                __import__("numpy")  # It takes as long as dozens of runs.
            except Exception:
                pass  # The program's own import will say why.

    def run(self, command: list[bytes]) -> None:
        """Never returns."""
        if IS_PYPY:
            __import__("pypyjit").set_param("default")
        else:
            gc.freeze()  # Collections then skip the server's objects, and copy none of their pages.
        if "numpy.random" in sys.modules:  # Before numpy 2, it is loaded and seeded with numpy.
            sys.modules["numpy.random"].seed()
        words = [os.fsdecode(word) for word in command]
        sys.argv = words[words.index(self.path) :]
        sys.path[:1] = [os.path.dirname(self.path), *self.libraries]
        self._module = sys.modules.pop(__name__)
        for name in self.local.intersection(sys.modules):
            if getattr(sys.modules[name].__spec__, "has_location", False):
                del sys.modules[name]  # The program's own module of that name comes first.
        if sys.platform == "linux":  # The C library takes a thread's stack size from the limit at start-up.
            _thread.stack_size(resource.getrlimit(resource.RLIMIT_STACK)[0])
        streams = {"stdin": self._stream(0), "stdout": self._stream(1), "stderr": self._stream(2)}
        vars(sys).update(streams | {f"__{name}__": stream for name, stream in streams.items()})
        self._server = sys.modules["__main__"]
        sys.modules["__main__"] = type(sys)("__main__")
        vars(sys.modules["__main__"]).update(
            __file__=self.path, __builtins__=builtins, __cached__=None, __annotations__={}
        )
        if sys.version_info >= (3, 14):
            del vars(sys.modules["__main__"])["__annotations__"]
        if IS_PYPY:
            # Its own exit is quick, and its recursion limit counts bytes of stack, of which ours are few.
            exec(self.code, vars(sys.modules["__main__"]))
            sys.exit()
        _discount_frames(2 if sys.version_info >= (3, 12) else 3)  # Before 3.12, `exec` counts as one.
        status, interrupted = 0, False
        try:
            exec(self.code, vars(sys.modules["__main__"]))
        except SystemExit as leaving:
            if isinstance(leaving.code, int):
                status = leaving.code if -sys.maxsize - 1 <= leaving.code <= sys.maxsize else -1
            elif leaving.code is not None:
                print(leaving.code, file=sys.stderr)
                status = 1
        except BaseException as error:
            trace = error.__traceback__ and error.__traceback__.tb_next
            sys.excepthook(type(error), error.with_traceback(trace), trace)
            status, interrupted = 1, isinstance(error, KeyboardInterrupt)
            del trace
        try:
            status = _shut_down(self.local) or status
            if interrupted:
                _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
                _signal.raise_signal(_signal.SIGINT)
        finally:
            os._exit(status & 0xFF)

    def _stream(self, fd: int) -> io.TextIOWrapper:
        binary = open(fd, "wb" if fd else "rb", closefd=False)  # noqa: SIM115
        binary.raw.name = ("<stdin>", "<stdout>", "<stderr>")[fd]  # type: ignore[attr-defined]
        errors = "backslashreplace" if fd == 2 else self.errors
        stream = io.TextIOWrapper(binary, self.encoding, errors, "\n", line_buffering=fd == 2)
        stream.mode = "w" if fd else "r"  # type: ignore[misc]
        return stream


def _restart_with_large_stack() -> None:
    """CPython measures its stack as it starts, and every fork would keep to the server's few megabytes."""
    soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
    wanted = LARGEST_STACK if hard == resource.RLIM_INFINITY else min(hard, LARGEST_STACK)
    if soft != wanted:
        resource.setrlimit(resource.RLIMIT_STACK, (wanted, hard))
        os.execv(sys.executable, sys.orig_argv)


def _imported_by(text: bytes) -> set[str]:
    """The modules that a program imports unconditionally."""
    tree, names = compile(text, "", "exec", _ast.PyCF_ONLY_AST, dont_inherit=True), set()
    assert isinstance(tree, _ast.Module)
    for statement in tree.body:
        if isinstance(statement, _ast.Import):
            names |= {alias.name for alias in statement.names}
        elif isinstance(statement, _ast.ImportFrom) and statement.module and not statement.level:
            names.add(statement.module)
    return names


def _discount_frames(ours: int) -> None:
    """The server's frames lie under the program's, and must not count against its recursion limit."""
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit
    most = (1 << 31) - 1
    vars(sys).update(
        getrecursionlimit=lambda: get_limit() - ours,
        setrecursionlimit=lambda limit: set_limit(min(limit + ours, most) if 0 < limit <= most else limit),
    )
    set_limit(get_limit() + ours)


def _shut_down(local: set[str]) -> int:
    """The steps of the interpreter's exit that a program can notice. The real one takes 3 ms more."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flushed = _flush(sys.stdout)
    # A collection puts each file before its buffer, so that the last one flushes it before closing it.
    gc.collect()
    for number in range(1, _signal.NSIG):
        if number != _signal.SIGINT and callable(_signal.getsignal(number)):
            _signal.signal(number, _signal.SIG_DFL)
    sys.stdout, sys.stderr, sys.excepthook = sys.__stdout__, sys.__stderr__, sys.__excepthook__
    for name in ("__main__", *local):
        sys.modules.pop(name, None)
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
