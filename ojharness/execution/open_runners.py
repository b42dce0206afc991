"""The runners that one process keeps open."""

from msgspec.structs import replace

from ojharness.base.blobs import fingerprint
from ojharness.execution.builds import Build, admitted, build
from ojharness.execution.isolation.jail import Level, Sandbox
from ojharness.execution.isolation.levels import find_sandbox
from ojharness.execution.launchers import COLD, PRISTINE
from ojharness.execution.launchers.launcher import Launcher
from ojharness.execution.runner import Runner
from ojharness.execution.stage import Stage
from ojharness.model import Limits, Source

_OPEN_JAILS, _OPEN_STAGES = 16, 8


class OpenRunners:
    """A runner for each program that was used lately: opening a jail costs as much as dozens of runs."""

    def __init__(self, level: Level | None, secrets: tuple[str, ...], sandbox: Sandbox | None) -> None:
        self._level, self._secrets = level, secrets
        self.used_sandbox = sandbox
        self.keeps_builds = True  # Whether a program that is up for a verdict may be left in the cache.
        self._runners: dict[tuple[str, Limits, Launcher, str, Sandbox], Runner] = {}
        self._stages: dict[tuple[object, ...], Stage] = {}
        self._staged: Runner | None = None
        self._staged_key: object = None
        self._keys: dict[int, tuple[Source, str]] = {}

    @property
    def sandbox(self) -> Sandbox:
        """Found on first use: work that runs no program needs none."""
        if self.used_sandbox is None:
            self.used_sandbox = find_sandbox(self._level, self._secrets)
        return self.used_sandbox

    def hide(self, secrets: tuple[str, ...]) -> None:
        """From now on, these are the folders that programs must not see."""
        self.used_sandbox = replace(self.sandbox, secrets=secrets)

    def get(self, source: Source, limits: Limits, launcher: Launcher, role: str) -> Runner:
        """Raises CompileError. Each `role` has its own jail, so that two can run at the same time."""
        key = self._key(source), limits, launcher, role, self.sandbox
        runner = self._runners.pop(key, None)
        if runner is None:
            runner = Runner(build(launcher.variant.of(source), self.sandbox), self.sandbox, limits, launcher)
            if len(self._runners) >= _OPEN_JAILS:
                self._runners.pop(next(iter(self._runners))).close()
        self._runners[key] = runner  # The most recently used come last.
        return runner

    def staged(self, source: Source, limits: Limits, *, may_fork: bool) -> Runner | None:
        """A runner that lasts until another program is staged. None if this one is to have its own jail.

        Raises CompileError.
        """
        key = self._key(source), limits, may_fork, self.sandbox
        if key != self._staged_key:
            self._staged_key = self._staged = None
            if may_fork and PRISTINE.takes(source):
                self._staged = self._on_stage(source, limits, PRISTINE)
            if not (self._staged or self.keeps_builds):
                self._staged = self._on_stage(source, limits, COLD)
            self._staged_key = key
        return self._staged

    def clear_stage(self) -> None:
        """Take off the program that was staged last."""
        self._staged_key = self._staged = None
        if self._stages:
            next(reversed(self._stages.values())).clear()

    def close(self) -> None:
        self._staged_key = self._staged = None
        while self._runners:
            self._runners.popitem()[1].close()
        while self._stages:
            self._stages.popitem()[1].close()

    def _on_stage(self, source: Source, limits: Limits, launcher: Launcher) -> Runner | None:
        """Programs share a stage if their jails would be the same."""
        self.clear_stage()
        prepared, toolchain, _ = admitted(source, self.sandbox)
        draft = Build(prepared, toolchain, ".")
        environment = draft.environment(limits.memory_bytes)
        kind = source.language.id, source.language.processes, toolchain, *environment.items()
        key = *kind, launcher, self.sandbox
        stage = self._stages.pop(key, None)
        if stage and not stage.is_whole:
            stage.close()
            stage = None
        if len(self._stages) >= _OPEN_STAGES:
            self._stages.pop(next(iter(self._stages))).close()
        self._stages[key] = stage = stage or Stage(self.sandbox, forks=launcher is PRISTINE)
        return stage.put(draft, limits)

    def _key(self, source: Source) -> str:
        if id(source) not in self._keys:
            if len(self._keys) > 4 * _OPEN_JAILS:
                self._keys.clear()
            self._keys[id(source)] = source, fingerprint(source)  # Holding the source keeps its id taken.
        return self._keys[id(source)][1]
