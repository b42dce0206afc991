"""The `judge` command: arguments in, a command called, a report out.

1. `main` sets up the process: its signals, streams and limits. `execute` does the rest, and returns the exit
   code, so that tests can call it.
2. `arguments` parses the words. For a search, `early_build` starts compiling while the judge is loading.
3. `dispatch` calls the command. An `Invocation` (`invocation`) turns the shared flags into `Options`, and
   loads the problem. `several` serves the commands that take many problems, and `watch` repeats `run`.
4. `output` sends the record to standard output and to the files that the flags name, and gives the exit code.

Invariants:

- The exit code is 0 if all is well, 1 if a program or a check failed, 2 for wrong usage, 3 for a fault of the
  judge, and 130 after an interrupt.
- Standard output holds only the report. Notes, progress and errors go to standard error. With `--json`, an
  error is also reported as a JSON object.
- An error reaches the user as a message that names its cause. `JUDGE_TRACEBACK` shows an internal one whole.
- A small run is mostly start-up time, so modules are imported inside the functions that need them.
"""

import contextlib
import gc
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from ojharness.base.text import printable
from ojharness.base.ulimits import lift_soft_limits
from ojharness.errors import JudgeError, UsageError

OK, FAILED, USAGE, JUDGE_ERROR, INTERRUPTED = 0, 1, 2, 3, 130


def main() -> NoReturn:
    _stop_at_signals()
    _stand_in_for_closed_streams()
    lift_soft_limits()
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # A terminal that cannot show a character must not end a report.
            stream.reconfigure(errors="replace")
    gc.set_threshold(100_000)  # Imports and parsed tests make many objects, and hardly any garbage.
    code = execute(sys.argv[1:], owns_process=True)
    if code == INTERRUPTED:
        from ojharness.base import detached

        detached.stop_all()
    gc.freeze()  # Nor is there any point in collecting on the way out.
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # That has been said already, and Python would say it again with a traceback.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(code)


def _stop_at_signals() -> None:
    def interrupt(*_: object) -> None:
        raise KeyboardInterrupt

    def repeat_lost_interrupt(lost: "sys.UnraisableHookArgs") -> None:
        """Python drops what a finalizer raises. Sent again at once, it would be dropped in this hook."""
        if lost.exc_type is not KeyboardInterrupt:
            sys.__unraisablehook__(lost)
            return
        import threading

        again = threading.Timer(0.05, signal.pthread_kill, (threading.get_ident(), signal.SIGINT))
        again.daemon = True
        again.start()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, interrupt)
    sys.unraisablehook = repeat_lost_interrupt


def _stand_in_for_closed_streams() -> None:
    """Or the next file that we open would take the number of one. Writing a report still fails."""
    for name, access in (("stdin", os.O_RDONLY), ("stdout", os.O_RDONLY), ("stderr", os.O_WRONLY)):
        if getattr(sys, name) is None:
            os.set_inheritable(fd := os.open(os.devnull, access), True)
            setattr(sys, name, os.fdopen(fd, "r" if name == "stdin" else "w"))


def tell(line: str) -> None:
    """On standard error. If that is full or closed, the report is still worth having."""
    with contextlib.suppress(OSError):
        print(line, file=sys.stderr)


def execute(words: Sequence[str], *, owns_process: bool = False) -> int:
    """Returns the exit code."""
    try:
        from ojharness.cli.arguments import parse
        from ojharness.cli.early_build import building_early

        arguments = parse(words)
        arguments.owns_process = owns_process
        with contextlib.nullcontext() if arguments.watch else building_early(arguments):  # Each round does.
            from ojharness.cli.dispatch import dispatch

            return dispatch(arguments)
    except KeyboardInterrupt:
        return _fail(words, "interrupted", INTERRUPTED)
    except BrokenPipeError:
        return FAILED
    except JudgeError as error:
        return _fail(words, str(error), USAGE if isinstance(error, UsageError) else JUDGE_ERROR)
    except Exception as error:
        if os.environ.get("JUDGE_TRACEBACK"):
            raise
        from ojharness.errors import unexpected

        return _fail(words, str(unexpected(error)), JUDGE_ERROR)


def _fail(words: Sequence[str], message: str, code: int) -> int:
    label = {USAGE: "error: ", JUDGE_ERROR: "JE: "}.get(code, "")
    tell(f"judge: {label}{printable(message)}")
    if "--json" in words:
        from ojharness.reports.as_json import render_error

        with contextlib.suppress(OSError):
            sys.stdout.write(render_error(message))
    return code
