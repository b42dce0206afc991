"""Compiling a submission while the judge is still loading itself and the problem.

It is a guess: a problem may add files to the source, or refuse it. A right guess is found in the cache, or is
waited for, like any build of another judge. A wrong one is never asked for.
"""

import contextlib
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Iterator

from ojharness.base.own_process import fork_keeping, stop_with_parent

_COMPILED = (".c", ".cc", ".cpp", ".cxx", ".java", ".rs", ".go")


@contextlib.contextmanager
def building_early(arguments: Namespace) -> Iterator[None]:
    path = vars(arguments).get("submission") or ""  # Only the searches have one, and they have most to load.
    may_fork = arguments.owns_process and sys.platform == "linux" and not arguments.scheduler
    if not (may_fork and path.endswith(_COMPILED) and os.path.isfile(path)):
        yield
        return
    lifeline, ours = os.pipe()
    pid = None
    with contextlib.suppress(OSError):
        pid = fork_keeping(lifeline)
    if pid == 0:
        try:
            os.setsid()
            stop_with_parent(lifeline)
            _build(path, arguments)
        finally:
            os._exit(0)
    os.close(lifeline)
    try:
        yield
    finally:
        os.close(ours)
        if pid:
            os.kill(pid, signal.SIGTERM)
            os.waitpid(pid, 0)


def _build(path: str, arguments: Namespace) -> None:
    from pathlib import Path

    from ojharness.execution.builds import build
    from ojharness.execution.isolation.levels import find_sandbox, requested_level
    from ojharness.execution.programs.languages import load_languages
    from ojharness.execution.programs.own_setup import read_setup
    from ojharness.execution.programs.sources import load_source

    languages = load_languages(read_setup(arguments.include, None))
    source = load_source(Path(path), languages, languages.named(arguments.lang) if arguments.lang else None)
    build(source, find_sandbox(requested_level(bool(arguments.no_sandbox))))
