"""What one process keeps warm while it works on a problem: builds, jails and loaded hooks."""

from __future__ import annotations

from typing import Any

from msgspec import Struct

from ojharness.base.blobs import fingerprint
from ojharness.errors import JudgeFault
from ojharness.execution.builds import CompileError, build
from ojharness.execution.isolation.jail import Level, Sandbox
from ojharness.execution.isolation.levels import find_sandbox
from ojharness.execution.runner import Runner
from ojharness.model import Limits, Problem, Source

_OPEN_JAILS = 16


class WorkerSetup(Struct, frozen=True):
    """What all the jobs of one pool share."""

    problem: Problem  # Without its tests: each job brings its own.
    level: Level | None  # None for the strongest that confines.
    secrets: tuple[str, ...]


class WorkerContext:
    def __init__(self, setup: WorkerSetup, sandbox: Sandbox | None = None) -> None:
        self.setup = setup
        self.problem = setup.problem
        self.used_sandbox = sandbox
        self.memo: dict[Any, Any] = {}  # For jobs that carry work over to the next one.
        self._runners: dict[tuple[str, Limits, bool, str], Runner] = {}
        self._keys: dict[int, tuple[Source, str]] = {}

    @property
    def sandbox(self) -> Sandbox:
        """Found on first use: work that runs no program needs none."""
        if self.used_sandbox is None:
            self.used_sandbox = find_sandbox(self.setup.level, self.setup.secrets)
        return self.used_sandbox

    def runner(
        self, source: Source, limits: Limits | None = None, *, warm: bool = False, role: str = ""
    ) -> Runner:
        """Raises CompileError. Each `role` has its own jail, so that two can run at the same time."""
        key = self._key(source), limits or self.problem.limits, warm and source.language.fork_server, role
        runner = self._runners.pop(key, None)
        if runner is None:
            runner = Runner(build(source, self.sandbox), self.sandbox, key[1], warm=warm)
            if len(self._runners) >= _OPEN_JAILS:
                self._runners.pop(next(iter(self._runners))).close()
        self._runners[key] = runner  # The most recently used come last.
        return runner

    def helper(
        self, source: Source, role: str, limits: Limits | None = None, *, warm: bool = False
    ) -> Runner:
        """A program of the problem's own, whose failure is never the submission's."""
        try:
            return self.runner(source, limits or self.problem.helper_limits, warm=warm, role=role)
        except CompileError as error:
            raise JudgeFault(f"the {role} {source.path} does not compile:\n{error}") from None

    def close(self) -> None:
        while self._runners:
            self._runners.popitem()[1].close()

    def _key(self, source: Source) -> str:
        if id(source) not in self._keys:
            if len(self._keys) > 4 * _OPEN_JAILS:
                self._keys.clear()
            self._keys[id(source)] = source, fingerprint(source)  # Holding the source keeps its id taken.
        return self._keys[id(source)][1]
