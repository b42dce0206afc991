"""Runs a Python program in a forked child so that it behaves as under a new interpreter, start to exit.

It is imported by supervisor.py inside the jail. No failure of such a run is reported until a cold run agrees.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _thread
import builtins
import gc
import io
import os
import resource
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

GENERATOR: Any = type(word for word in "")
UNDECIDED = 125  # As any other failure, this exit code leaves the verdict to a new interpreter.
IS_PYPY = sys.implementation.name == "pypy"
LARGEST_STACK = 2 << 30
_forgotten: list[object] = []  # The server's own modules, which it still uses.


def prepare() -> None:
    """What the server does once, before it is confined."""
    if IS_PYPY:  # Compiling the server would make it larger, and so each fork slower.
        __import__("pypyjit").set_param("off")
    elif sys.version_info >= (3, 14):
        _restart_with_large_stack()
    # The server is not confined as its children are, so these folders have stayed off its sys.path.
    if libraries := os.environ.pop("JUDGE_PYTHONPATH", ""):
        os.environ["PYTHONPATH"] = libraries


def forget_modules(keep: set[str]) -> None:
    """A program that wants one of the others imports it anew, as it would in a new interpreter."""
    _forgotten.extend([sys.modules.pop(name) for name in sys.modules.keys() - keep])
    gc.collect()


class Program:
    """A Python submission, compiled once so that each forked child only has to run it."""

    def __init__(self, words: list[str]) -> None:
        """The words are its purpose, its files with the main one first, and the modules to import for it."""
        purpose, *words = words
        self._gives_verdicts = purpose == "verdicts"
        files = [word for word in words if os.path.isabs(word)]
        self.path = files[0]
        stderr, sys.stderr = sys.stderr, None  # Warnings could fill a pipe that nobody reads.
        for path in reversed(files):  # The others only have to compile.
            with open(path, "rb") as source:
                text = source.read()
            self.code = compile(text, path, "exec", dont_inherit=True)
        self._is_plain = b"try" not in text and b"with" not in text
        sys.stderr = stderr
        self.libraries = list(filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)))
        folders = filter(os.path.isdir, (os.path.dirname(self.path), *self.libraries))
        self.local = {name.partition(".")[0] for folder in folders for name in os.listdir(folder)}
        self._preload(words[len(files) :])
        # Before numpy 2, its own is loaded and seeded with it.
        self._random = [sys.modules[name] for name in ("random", "numpy.random") if name in sys.modules]
        self._set_up_as_main()

    def _preload(self, modules: list[str]) -> None:
        """Imports modules that the program would import anyway, if that is to the same effect."""
        known = set(sys.modules)
        for name in modules:
            try:  # noqa: SIM105 - contextlib would stay loaded.
                __import__(name)
            except Exception:
                pass  # The program's own import will say why.
        if self.local & (sys.modules.keys() - known):  # The program's own module of that name comes first.
            forget_modules(keep=known)
        for name in self.local & known if IS_PYPY else ():  # PyPy's server has not forgotten its modules.
            if getattr(sys.modules[name].__spec__, "has_location", False):
                del sys.modules[name]

    def _set_up_as_main(self) -> None:
        """Does all that is the same for every run. In a fork, each page that it touched would be copied."""
        sys.argv, self._path_bytes = [self.path], os.fsencode(self.path)
        self._command_line = getattr(sys, "orig_argv", [])
        self._command_line[-2:] = sys.argv  # In place of the server's script and its argument.
        self._search_path = [os.path.dirname(self.path), *self.libraries, *sys.path[1:]]
        streams = _standard_streams()
        self._streams = [(name, streams[name]) for name in ("stdout", "stderr")]
        _forgotten.extend((sys.stdin, sys.stdout, sys.stderr))
        vars(sys).update(streams | {f"__{name}__": stream for name, stream in streams.items()})
        _forgotten.append(sys.modules["__main__"])
        if not IS_PYPY:
            gc.freeze()  # Collections then skip the server's objects, and copy none of their pages.
        sys.modules["__main__"] = type(sys)("__main__")
        loader = sys.modules["_frozen_importlib_external"].SourceFileLoader("__main__", self.path)
        vars(sys.modules["__main__"]).update(
            __file__=self.path, __loader__=loader, __builtins__=builtins, __cached__=None, __annotations__={}
        )
        if sys.version_info >= (3, 14):
            del vars(sys.modules["__main__"])["__annotations__"]
        if not IS_PYPY:  # Its recursion limit counts bytes of stack, of which ours are few.
            _discount_frames(2 if sys.version_info >= (3, 12) else 3)  # Before 3.12, `exec` counts as one.

    def run(self, command: list[bytes]) -> None:
        """Never returns."""
        sys.path = self._search_path  # Only now that we are confined.
        for word in command[command.index(self._path_bytes) + 1 :]:
            sys.argv.append(os.fsdecode(word))
            self._command_line.append(sys.argv[-1])
        for module in self._random:
            module.seed()
        if sys.platform == "linux":  # The C library takes a thread's stack size from the limit at start-up.
            _thread.stack_size(resource.getrlimit(resource.RLIMIT_STACK)[0])
        if IS_PYPY:  # Its own exit is quick.
            __import__("pypyjit").set_param("default")
            exec(self.code, vars(sys.modules["__main__"]))
            sys.exit()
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
        _run_exit_handlers()
        if not self._leaves_nothing_to_finalize():
            if self._gives_verdicts:
                os._exit(UNDECIDED)
            if not interrupted:
                self._streams.clear()  # The interpreter flushes them last, as it lets go of them.
                sys.exit(status)
        try:
            status = status if _flush(sys.stdout) & _flush(sys.stderr) else 120
            if interrupted:
                _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
                _signal.raise_signal(_signal.SIGINT)
        finally:
            os._exit(status & 0xFF)

    def _leaves_nothing_to_finalize(self) -> bool:
        """Whether the interpreter's own exit, which takes 3 ms, would only flush the standard streams."""
        for name, stream in self._streams:
            if getattr(sys, name, None) is not stream or len(vars(stream)) > 1:
                return False
        if _thread._count():
            return False
        objects = gc.get_objects()  # Those of this run.
        finalized = {kind for kind in set(map(type, objects)) if hasattr(kind, "__del__")}
        try:
            return not finalized or all(self._is_inert(one) for one in objects if type(one) in finalized)
        except ValueError:  # A detached stream.
            return False

    def _is_inert(self, one: Any) -> bool:
        """Whether finalizing an object writes nothing, and runs none of the program's code."""
        if type(one) is GENERATOR:
            code = one.gi_code
            has_no_handler = code.co_name == "<genexpr>" or (code.co_filename == self.path and self._is_plain)
            return one.gi_frame is None or has_no_handler
        if type(one) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
            return bool(one.closed or not one.writable())
        return type(one) in (io.BufferedReader, io.FileIO, io.BytesIO, io.StringIO)


def _standard_streams() -> dict[str, io.TextIOWrapper]:
    """For the descriptors of a run. As each opens, one of the same kind stands in: a file, and two pipes."""
    judge, nothing = os.dup(0), os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.dup2(2, 1)
    streams: dict[str, io.TextIOWrapper] = {}
    for fd, name in enumerate(("stdin", "stdout", "stderr")):
        binary = open(fd, "wb" if fd else "rb", closefd=False)  # noqa: SIM115
        binary.raw.name = f"<{name}>"  # type: ignore[attr-defined]
        errors = "backslashreplace" if fd == 2 else sys.stdin.errors
        streams[name] = io.TextIOWrapper(binary, sys.stdin.encoding, errors, "\n", line_buffering=fd == 2)
        streams[name].mode = "w" if fd else "r"  # type: ignore[misc]
    os.dup2(judge, 0)
    os.close(judge)
    os.close(nothing)
    return streams


def _restart_with_large_stack() -> None:
    """CPython measures its stack as it starts, and every fork would keep to the server's few megabytes."""
    soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
    wanted = LARGEST_STACK if hard == resource.RLIM_INFINITY else min(hard, LARGEST_STACK)
    if soft != wanted:
        resource.setrlimit(resource.RLIMIT_STACK, (wanted, hard))
        os.execv(sys.executable, sys.orig_argv)


def _discount_frames(ours: int) -> None:
    """The server's frames lie under the program's, and must not count against its recursion limit.

    A new thread gets as many, or it could go deeper than in a new interpreter.
    """
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit
    most = (1 << 31) - 1
    vars(sys).update(
        getrecursionlimit=lambda: get_limit() - ours,
        setrecursionlimit=lambda limit, /: set_limit(min(limit + ours, most) if 0 < limit <= most else limit),
    )
    set_limit(get_limit() + ours)

    def one_deeper(function: Any) -> Any:
        return lambda *arguments, **keywords: function(*arguments, **keywords)

    def padding(start: Any) -> Any:
        def start_padded(function: Any, *arguments: Any, **keywords: Any) -> Any:
            for _ in range(ours):
                function = one_deeper(function)
            return start(function, *arguments, **keywords)

        return start_padded

    for module in filter(None, (_thread, sys.modules.get("threading"))):
        for name, start in list(vars(module).items()):
            if name.lstrip("_") in ("start_new_thread", "start_joinable_thread"):
                setattr(module, name, padding(start))


def _run_exit_handlers() -> None:
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    if "atexit" in sys.modules:
        sys.modules["atexit"]._run_exitfuncs()


def _flush(stream: Any) -> bool:
    try:
        if not stream.closed:
            stream.flush()
    except Exception:
        return False
    return True
