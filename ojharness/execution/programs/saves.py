"""Noticing that a program was saved. It polls, which works on any file system and with any editor."""

import contextlib
import os
import time
from collections.abc import Sequence
from pathlib import Path

from ojharness.errors import JudgeError
from ojharness.execution.programs.families import HEADERS
from ojharness.execution.programs.languages import Languages
from ojharness.execution.programs.source_files import visible_files
from ojharness.execution.programs.sources import load_source

_POLL_S = 0.008
_REST_FACTOR = 20  # Times what a look took, so that watching a large folder keeps no core busy.

_Stamps = dict[Path, tuple[int, int]]


class Saves:
    """Some files and folders as they are now, with the local headers and modules that they use."""

    def __init__(self, paths: Sequence[str], included: Sequence[str], languages: Languages) -> None:
        self._paths, self._languages = paths, languages
        self._libraries = [file for folder in included for file in visible_files(Path(folder))]
        for path in map(Path, filter(os.path.isfile, paths)):
            with contextlib.suppress(JudgeError):
                self._libraries += [path.parent / blob.name for _, blob in load_source(path, languages).files]
        self._next_look = 0.0
        self._seen = self._look()

    def has_changed(self) -> bool:
        """Whether any has been saved since. It may be asked very often, and then answers a little late."""
        return time.monotonic() >= self._next_look and self._look() != self._seen

    def wait(self) -> None:
        """Wait for a save, and until the editor has finished writing."""
        now = seen = self._seen
        while now == self._seen or now != seen:
            time.sleep(max(self._next_look - time.monotonic(), 0))
            seen, now = now, self._look()

    def _look(self) -> _Stamps:
        started = time.monotonic()
        in_folders = [
            file
            for path in filter(os.path.isdir, self._paths)
            for file in visible_files(Path(path))
            if self._languages.of_file(file) or file.suffix in HEADERS
        ]
        stamps = {}
        for file in (*map(Path, filter(os.path.isfile, self._paths)), *self._libraries, *in_folders):
            with contextlib.suppress(OSError):
                info = file.stat()
                stamps[file] = info.st_mtime_ns, info.st_size
        now = time.monotonic()
        self._next_look = now + max(_POLL_S, _REST_FACTOR * (now - started))
        return stamps
