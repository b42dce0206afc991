"""Calling a function of ours on a stranger's data, in a forked process with limits on time and memory.

The standard library unpacks some archives without any bound, so no check beforehand can stand in for this.
"""

import contextlib
import gc
import os
import pickle
import resource
import signal
import sys
import traceback
import warnings
from collections.abc import Callable
from typing import NoReturn, TypeVar

from ojharness.base.units import show_bytes
from ojharness.errors import JudgeError, UsageError, unexpected

_Result = TypeVar("_Result")

_WAITING_FACTOR = 6  # The wall clock stops only a call that is blocked, or starved by other processes.
_MOST_CALLS = 1000  # Nested ones. Under a higher limit the C stack may overflow first.
_OUT_OF_MEMORY = 1  # The child's exit code.


class OverLimit(UsageError):
    """A call needed more time, memory or stack than it was given."""


def call_bounded(function: Callable[[], _Result], cpu_s: float, memory_bytes: int) -> _Result:
    """Returns what the function does, which must pickle. Its other effects on memory are lost."""
    reading, writing = os.pipe()
    # The child never takes an interrupt. The parent still may, where another of its threads gets the signal.
    mask, pid = signal.pthread_sigmask(signal.SIG_BLOCK, ()), 0
    with open(reading, "rb") as pipe, open(writing, "wb") as childs_end:
        try:
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            with warnings.catch_warnings(action="ignore"):  # Of threads; ours pause for a fork.
                pid = os.fork()
            if not pid:
                pipe.close()
                _answer(function, writing, cpu_s, memory_bytes)
            childs_end.close()
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            answer = pipe.read()
        except BaseException:
            if pid:
                os.kill(pid, signal.SIGKILL)
            raise
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) if pid else 0
    if code in (-signal.SIGPROF, -signal.SIGALRM):
        raise OverLimit(f"it takes longer than the limit of {cpu_s:g} s")
    if code == _OUT_OF_MEMORY:
        raise OverLimit(f"it takes more memory than the limit of {show_bytes(memory_bytes)}")
    if code:
        ending = signal.strsignal(-code) if code < 0 else f"exit code {code}"
        raise OverLimit(f"reading it crashed ({ending}), with {show_bytes(memory_bytes)} of memory allowed")
    outcome: _Result | JudgeError = pickle.loads(answer)
    if isinstance(outcome, JudgeError):
        raise outcome
    return outcome


def _answer(function: Callable[[], object], pipe: int, cpu_s: float, memory_bytes: int) -> NoReturn:
    """Runs in the child."""
    code = _OUT_OF_MEMORY
    try:
        gc.freeze()  # The parent's garbage is the parent's to finalise.
        _set_limits(cpu_s, memory_bytes)
        try:
            answer = pickle.dumps(function())
        except MemoryError:
            raise
        except Exception as error:
            answer = pickle.dumps(_bare(error if isinstance(error, JudgeError) else unexpected(error)))
        with open(pipe, "wb") as stream:
            stream.write(answer)
        code = 0
    finally:
        os._exit(code)


def _bare(error: JudgeError) -> JudgeError:
    """The error without its traceback and causes, which some libraries make `pickle` follow to any depth."""
    error.__cause__ = error.__context__ = None
    return error.with_traceback(None)


def _set_limits(cpu_s: float, memory_bytes: int) -> None:
    depth = sum(1 for _ in traceback.walk_stack(sys._getframe()))
    sys.setrecursionlimit(depth + _MOST_CALLS)
    for number in (signal.SIGPROF, signal.SIGALRM):
        signal.signal(number, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_PROF, cpu_s)
    signal.setitimer(signal.ITIMER_REAL, _WAITING_FACTOR * cpu_s)
    # Only Linux has this file, and only Linux enforces the limit.
    with contextlib.suppress(FileNotFoundError), open("/proc/self/statm", "rb") as sizes:
        most = int(sizes.read().split()[0]) * resource.getpagesize() + memory_bytes
        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        if soft == resource.RLIM_INFINITY or most < soft:
            resource.setrlimit(resource.RLIMIT_AS, (most, hard))
