"""`stress --watch`: the workers and jails that stay open from one search to the next."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from typing import Self, TypeVar

from msgspec.structs import replace

from ojharness.base.blobs import PathName
from ojharness.execution.programs.saves import Saves
from ojharness.model import Problem, Source, Verdict
from ojharness.options import Options, Progress
from ojharness.session import Session

T = TypeVar("T")


class _Saved(Exception):
    """A watched file has changed, so nobody wants the result of the search under way."""


class Watcher:
    """Lends each search the session of the last one, for as long as the problem stays the same."""

    def __init__(self) -> None:
        self.on_last_failure: Callable[[Verdict], None] | None = None  # As `Plan` has it.
        self._session: Session | None = None
        self._saves: Saves | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._session:
            self._session.close()

    def until_saved(self, search: Callable[[], T], saves: Saves) -> T | None:
        """The result of a search that is given this watcher, or None if a save comes first."""
        self._saves = saves
        try:
            return search()
        except _Saved:
            return None

    @contextlib.contextmanager
    def session(self, problem: Problem, options: Options, sources: Sequence[Source]) -> Iterator[Session]:
        def listen(event: Progress) -> None:
            if self._saves and self._saves.has_changed():
                raise _Saved
            if options.listener:
                options.listener(event)

        listening = replace(options, listener=listen)
        if not (self._session and self._session.begin_again(problem, listening, sources)):
            self.__exit__()
            self._session = None
            self._session = Session(problem, listening, sources, generates=True, is_urgent=True)
        try:
            yield self._session
        finally:
            self._session.rest()


def watched_paths(problem: Problem | PathName, *programs: PathName | None) -> list[str]:
    """The programs, and the problem if it is one file. A generator's name is no path, and is never saved."""
    files = [] if isinstance(problem, Problem) or not os.path.isfile(problem) else [problem]
    return [os.fspath(path) for path in (*programs, *files) if path]
