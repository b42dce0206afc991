"""The runners that one process keeps open."""

from ojharness.base.blobs import fingerprint
from ojharness.execution.builds import build
from ojharness.execution.isolation.jail import Level, Sandbox
from ojharness.execution.isolation.levels import find_sandbox
from ojharness.execution.launchers.launcher import Launcher
from ojharness.execution.runner import Runner
from ojharness.model import Limits, Source

_OPEN_JAILS = 16


class OpenRunners:
    """A runner for each program that was used lately: opening a jail costs as much as dozens of runs."""

    def __init__(self, level: Level | None, secrets: tuple[str, ...], sandbox: Sandbox | None) -> None:
        self._level, self._secrets = level, secrets
        self.used_sandbox = sandbox
        self._runners: dict[tuple[str, Limits, Launcher, str], Runner] = {}
        self._keys: dict[int, tuple[Source, str]] = {}

    @property
    def sandbox(self) -> Sandbox:
        """Found on first use: work that runs no program needs none."""
        if self.used_sandbox is None:
            self.used_sandbox = find_sandbox(self._level, self._secrets)
        return self.used_sandbox

    def get(self, source: Source, limits: Limits, launcher: Launcher, role: str) -> Runner:
        """Raises CompileError. Each `role` has its own jail, so that two can run at the same time."""
        key = self._key(source), limits, launcher, role
        runner = self._runners.pop(key, None)
        if runner is None:
            runner = Runner(build(launcher.variant.of(source), self.sandbox), self.sandbox, limits, launcher)
            if len(self._runners) >= _OPEN_JAILS:
                self._runners.pop(next(iter(self._runners))).close()
        self._runners[key] = runner  # The most recently used come last.
        return runner

    def close(self) -> None:
        while self._runners:
            self._runners.popitem()[1].close()

    def _key(self, source: Source) -> str:
        if id(source) not in self._keys:
            if len(self._keys) > 4 * _OPEN_JAILS:
                self._keys.clear()
            self._keys[id(source)] = source, fingerprint(source)  # Holding the source keeps its id taken.
        return self._keys[id(source)][1]
