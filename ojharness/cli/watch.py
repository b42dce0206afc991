"""`--watch`: the same command again after each save."""

import sys
from collections.abc import Callable
from typing import NoReturn

from ojharness.base.text import printable
from ojharness.cli import INTERRUPTED, tell
from ojharness.errors import JudgeError
from ojharness.execution.programs.saves import Saves


def watch(look: Callable[[], Saves], judge: Callable[[Saves], int | None]) -> NoReturn:
    """Ends only by an interrupt, or by an error in the first round.

    `judge` gives its exit code, or None if a save has cut it short.
    """
    is_first = True
    while True:
        saves = look()
        try:
            if (code := judge(saves)) == INTERRUPTED:
                raise KeyboardInterrupt
        except JudgeError as error:
            if is_first:
                raise
            code = 1
            tell(f"judge: error: {printable(str(error))}")
        is_first = False
        sys.stdout.flush()
        if code is not None:
            tell("watching for changes; Ctrl-C ends")
        saves.wait()
        print("\033[H\033[2J" if sys.stdout.isatty() else "\n", end="", flush=True)
