"""`run --watch`. It polls, which works on every file system and with editors that save by renaming."""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from ojharness.base.text import printable
from ojharness.errors import JudgeError
from ojharness.execution.programs.families import HEADERS
from ojharness.execution.programs.languages import Languages
from ojharness.execution.programs.source_files import visible_files
from ojharness.execution.programs.sources import load_source

_POLL_S = 0.2


def watch(
    paths: Sequence[str], included: Sequence[str], languages: Languages, judge: Callable[[], object]
) -> NoReturn:
    """Ends only by an interrupt, or by an error in the first round."""
    is_first = True
    while True:
        libraries = _libraries(paths, languages) + [
            file for one in included for file in visible_files(Path(one))
        ]
        seen = _stamps(paths, libraries, languages)
        try:
            judge()
        except JudgeError as error:
            if is_first:
                raise
            print(f"judge: error: {printable(str(error))}", file=sys.stderr)
        is_first = False
        sys.stdout.flush()
        print("watching for changes; Ctrl-C ends", file=sys.stderr, flush=True)
        while (now := _stamps(paths, libraries, languages)) == seen:
            time.sleep(_POLL_S)
        while now != seen:  # Wait until the editor has finished writing.
            time.sleep(_POLL_S / 2)
            seen, now = now, _stamps(paths, libraries, languages)
        print("\033[H\033[2J" if sys.stdout.isatty() else "\n", end="")


def _libraries(paths: Sequence[str], languages: Languages) -> list[Path]:
    """The local headers and modules that the named files use."""
    found: list[Path] = []
    for path in map(Path, filter(os.path.isfile, paths)):
        with contextlib.suppress(JudgeError):
            found += [path.parent / blob.name for _, blob in load_source(path, languages).files]
    return found


def _stamps(paths: Sequence[str], libraries: list[Path], languages: Languages) -> dict[Path, tuple[int, int]]:
    in_folders = [
        file
        for path in filter(os.path.isdir, paths)
        for file in visible_files(Path(path))
        if languages.of_file(file) or file.suffix in HEADERS
    ]
    stamps = {}
    for file in (*map(Path, filter(os.path.isfile, paths)), *libraries, *in_folders):
        with contextlib.suppress(OSError):
            info = file.stat()
            stamps[file] = info.st_mtime_ns, info.st_size
    return stamps
