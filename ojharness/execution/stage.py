"""A jail that serves one program after another, so that a program costs no jail and no entry in the cache."""

import contextlib
import os
from collections.abc import Iterator

from msgspec.structs import replace

from ojharness.base.cache import INVENTORY, new_scratch, remove_tree, writing_to_cache
from ojharness.execution.builds import Build, build_into, lay_out_source
from ojharness.execution.isolation.jail import Jail, Sandbox, SupervisorDied
from ojharness.execution.launchers import COLD, PRISTINE
from ojharness.execution.runner import Runner
from ojharness.execution.streams import Output
from ojharness.execution.supervisors.protocol import RunStats
from ojharness.model import Limits

_QUICK_S = 0.4  # A longer run gains little from a fork, and would lose much by being repeated.


class PristineRunner(Runner):
    """Runs a Python program cold, or inside `forking` as a fork of a pristine interpreter."""

    def __init__(self, build: Build, sandbox: Sandbox, limits: Limits, jail: Jail | None) -> None:
        super().__init__(build, sandbox, limits, PRISTINE, jail)
        self._forks = False
        self._fork_caps = self.caps.well_within(_QUICK_S)
        # Whether the next test is likely to pass as a fork, and whether a fork has failed one that passes.
        self.is_promising, self.has_misled = True, False

    @contextlib.contextmanager
    def forking(self) -> Iterator[None]:
        """Meanwhile each run is a fork, and is stopped well within the limits."""
        caps, self.caps, self._forks = self.caps, self._fork_caps, True
        try:
            yield
        finally:
            self.caps, self._forks = caps, False

    def finish(self) -> tuple[RunStats, Output]:
        """A fork's figures include the start-up that it was spared."""
        stats, output = super().finish()
        if self._forks and (start := self.jail.start_up()):
            stats = replace(
                stats,
                cpu_s=stats.cpu_s + start.cpu_s,
                wall_s=stats.wall_s + start.cpu_s,
                memory_bytes=max(stats.memory_bytes, start.memory_bytes),
            )
        return stats, output

    def is_well_within_limits(self, stats: RunStats) -> bool:
        caps = self._fork_caps
        return not stats.stop and stats.own_s <= caps.cpu_s and stats.memory_bytes <= caps.memory_bytes


class Stage:
    """A jail, and a folder that it can only read. The folder holds the one program that is on the stage."""

    def __init__(self, sandbox: Sandbox, *, forks: bool) -> None:
        self._sandbox, self._forks = sandbox, forks
        self._folder = new_scratch()
        self._jail: Jail | None = None
        self._runner: Runner | None = None
        self._is_empty = True
        with writing_to_cache():
            (self._folder / INVENTORY).touch()

    @property
    def is_whole(self) -> bool:
        """Not if a sweep of the cache has taken its folder."""
        return os.path.exists(f"{self._folder}/{INVENTORY}")

    def put(self, draft: Build, limits: Limits) -> Runner | None:
        """Put a program on the empty stage. None if the fork server cannot load it. Raises CompileError."""
        self._is_empty = False
        built = replace(draft, folder=str(self._folder))
        if self._forks:
            self._runner = self._loaded(built, limits)
        else:
            with writing_to_cache():
                build_into(self._folder, draft, self._sandbox)
            self._runner = Runner(built, self._sandbox, limits, COLD, self._jail)
            self._jail = self._runner.jail
        return self._runner

    def _loaded(self, built: Build, limits: Limits) -> Runner | None:
        with writing_to_cache():
            lay_out_source(built.source, self._folder)
        with contextlib.suppress(SupervisorDied):
            runner = PristineRunner(built, self._sandbox, limits, self._jail)
            self._jail = runner.jail
            if runner.jail.start_up():
                return runner
        return None

    def clear(self) -> None:
        """Take the program off, with all that it has left behind."""
        if self._is_empty:
            return
        if self._runner:
            self._runner.abandon()
            self._runner.jail.clean()
        self._runner = None
        with contextlib.suppress(FileNotFoundError):
            for name in set(os.listdir(self._folder)) - {INVENTORY}:
                remove_tree(self._folder / name)
        self._is_empty = True

    def close(self) -> None:
        if closable := self._runner or self._jail:
            closable.close()
        remove_tree(self._folder)
