"""The `judge` command: arguments in, a command called, a report out."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from ojharness.base.text import printable
from ojharness.errors import JudgeError, UsageError

OK, FAILED, USAGE, JUDGE_ERROR, INTERRUPTED = 0, 1, 2, 3, 130


def main() -> NoReturn:
    def interrupt(*_: object) -> None:
        raise KeyboardInterrupt

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, interrupt)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # A terminal that cannot show a character must not end a report.
            stream.reconfigure(errors="replace")
    gc.set_threshold(100_000)  # Imports and parsed tests make many objects, and hardly any garbage.
    code = execute(sys.argv[1:])
    gc.freeze()  # Nor is there any point in collecting on the way out.
    try:
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(code)


def execute(words: Sequence[str]) -> int:
    """Returns the exit code."""
    try:
        from ojharness.cli.arguments import parse

        arguments = parse(words)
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
    print(f"judge: {label}{printable(message)}", file=sys.stderr)
    if "--json" in words:
        from ojharness.reports.as_json import render_error

        sys.stdout.write(render_error(message))
    return code
