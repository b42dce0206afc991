"""A jail that serves one program after another, and the runner that forks a pristine Python in one."""

import contextlib
import os
import weakref
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from ojharness.base.cache import INVENTORY, new_scratch, remove_tree, writing_to_cache
from ojharness.execution.builds import Build, build_into
from ojharness.execution.isolation.jail import Jail, Sandbox
from ojharness.execution.launchers import PRISTINE
from ojharness.execution.launchers.launcher import Launcher
from ojharness.execution.runner import Runner
from ojharness.execution.streams import Output
from ojharness.execution.supervisors.protocol import NEW_INTERPRETER, RunStats
from ojharness.model import Limits

_QUICK_S = 0.4  # A longer run gains little from a fork, and would lose much by being repeated.
_MOST_FAILURES = 3
_bare_starts: dict[str, RunStats] = {}  # What each interpreter uses on an empty program.


class Outlook:
    """Whether a program's next test is worth trying in a fork, by how the last ones went."""

    def __init__(self) -> None:
        self.was_quick = True
        self.failures_in_a_row = 0
        # A fork has failed a test that passes cold. A program that fails at random gets one such chance.
        self.has_misled = False

    @property
    def is_good(self) -> bool:
        return self.was_quick and self.failures_in_a_row < _MOST_FAILURES and not self.has_misled


class PristineRunner(Runner):
    """Runs a Python program cold, or inside `forking` as a fork of a pristine interpreter."""

    def __init__(
        self, build: Build, sandbox: Sandbox, limits: Limits, launcher: Launcher, jail: Jail | None
    ) -> None:
        super().__init__(build, sandbox, limits, launcher, jail)
        self._forks = False
        self._fork_caps = self.caps.well_within(_QUICK_S)
        self.outlook = Outlook()

    @contextlib.contextmanager
    def forking(self) -> Iterator[None]:
        """Meanwhile each run is a fork, and is stopped well within the limits."""
        if self.command[0] not in _bare_starts:
            self.prepare()
            bare = (*self.command[:-1], "-c", "")
            _bare_starts[self.command[0]] = self.jail.run(bare, self.caps, flags=NEW_INTERPRETER)[0]
        caps, self.caps, self._forks = self.caps, self._fork_caps, True
        try:
            yield
        finally:
            self.caps, self._forks = caps, False

    def finish(self) -> tuple[RunStats, Output]:
        """A fork's figures include what it was spared: an interpreter's start, and loading the program."""
        stats, output = super().finish()
        if not (self._forks and (loading := self.jail.finish_loading())):
            return stats, output
        start = _bare_starts[self.command[0]]
        spared_s = start.cpu_s + loading.cpu_s
        memory = max(stats.memory_bytes, start.memory_bytes, loading.memory_bytes)
        cpu_s, wall_s = (round(seconds + spared_s, 6) for seconds in (stats.cpu_s, stats.wall_s))
        return replace(stats, cpu_s=cpu_s, wall_s=wall_s, memory_bytes=memory), output

    def is_well_within_limits(self, stats: RunStats) -> bool:
        caps = self._fork_caps
        return not stats.stop and stats.own_s <= caps.cpu_s and stats.memory_bytes <= caps.memory_bytes


class Stage:
    """A jail, and a folder that it can only read. The folder holds the one program that is on the stage."""

    def __init__(self, kind: object, sandbox: Sandbox, launcher: Launcher) -> None:
        """`kind` is equal for the programs that can share it."""
        self.kind, self._sandbox, self._launcher = kind, sandbox, launcher
        self._folder = new_scratch()
        self._jail: Jail | None = None
        self._runner: Callable[[], Runner | None] = lambda: None  # The latest, while anybody holds it.
        self._is_empty = True
        with writing_to_cache():
            (self._folder / INVENTORY).touch()

    @property
    def is_whole(self) -> bool:
        """Not if a sweep of the cache has taken its folder."""
        return os.path.exists(f"{self._folder}/{INVENTORY}")

    @property
    def is_free(self) -> bool:
        return self._runner() is None

    def put(self, draft: Build, limits: Limits, *, compiles: bool) -> Runner:
        """Put a program on the free stage, in place of the last. Raises CompileError."""
        self.clear()
        self._is_empty = False
        with writing_to_cache():
            build_into(self._folder, draft, self._sandbox, compiles=compiles)
        built = replace(draft, folder=str(self._folder))
        make_runner = PristineRunner if self._launcher is PRISTINE else Runner
        runner = make_runner(built, self._sandbox, limits, self._launcher, self._jail)
        self._jail, self._runner = runner.jail, weakref.ref(runner)
        return runner

    def clear(self) -> None:
        """Take the program off, with all that it has left behind. Its runner must not be used again."""
        if runner := self._runner():
            runner.abandon()
        self._runner = lambda: None
        if self._is_empty:
            return
        if self._jail:
            self._jail.clean()
        with contextlib.suppress(FileNotFoundError):
            for name in set(os.listdir(self._folder)) - {INVENTORY}:
                remove_tree(self._folder / name)
        self._is_empty = True

    def close_jail(self) -> None:
        """It opens again if the program is run again."""
        if jailer := self._runner() or self._jail:
            jailer.close()

    def close(self) -> None:
        self.close_jail()
        remove_tree(self._folder)
