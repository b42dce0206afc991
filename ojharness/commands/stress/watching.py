"""`stress --watch`: the workers and jails that stay open from one search to the next."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from typing import Self, TypeVar

from msgspec.structs import replace

from ojharness.base.blobs import PathName, fingerprint
from ojharness.execution.builds import build_state
from ojharness.execution.programs.saves import Saves
from ojharness.model import Problem, Source, Verdict
from ojharness.options import Options, Progress
from ojharness.session import Session, known_to_workers

T = TypeVar("T")


class _Saved(Exception):
    """A watched file has changed, so nobody wants the result of the search under way."""


class Watcher:
    """Lends each search the session of the last one, for as long as the problem stays the same."""

    def __init__(self) -> None:
        self.on_last_failure: Callable[[Verdict], None] | None = None  # As `Plan` has it.
        self._session: Session | None = None
        self._known = ""  # A fingerprint of what its workers know.
        self._builds: dict[str, str] = {}  # The state of each program that its workers may have open.
        self._saves: Saves | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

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

        listening, known = replace(options, listener=listen), fingerprint(known_to_workers(problem, sources))
        programs = [*sources, *(helper.source for helper in problem.helpers)]
        if self._session and known == self._known and self._are_current(programs):
            self._session.begin(problem, listening, sources)
        else:
            self._close()
            self._session = Session(problem, listening, sources, generates=True, is_urgent=True)
            self._known = known
        try:
            yield self._session
        finally:
            self._session.rest()
            self._builds |= {fingerprint(program): self._build_of(program) for program in programs}

    def _are_current(self, programs: Sequence[Source]) -> bool:
        """Workers know a program by its own files, and would miss a change to a header from elsewhere."""
        known = ((program, self._builds.get(fingerprint(program))) for program in programs)
        return all(build == self._build_of(program) for program, build in known if build)

    def _build_of(self, program: Source) -> str:
        is_unconfined = self._session is not None and self._session.isolation == "none"
        return build_state(program, unconfined=is_unconfined)

    def _close(self) -> None:
        session, self._session, self._builds = self._session, None, {}
        if session:
            session.close()


def watched_paths(problem: Problem | PathName, *programs: PathName | None) -> list[str]:
    """The programs, and the problem if it is one file. A generator's name is no path, and is never saved."""
    files = [] if isinstance(problem, Problem) or not os.path.isfile(problem) else [problem]
    return [os.fspath(path) for path in (*programs, *files) if path]
