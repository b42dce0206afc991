"""The runners that one process keeps open."""

from typing import NamedTuple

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

_OPEN_JAILS, _SPARE_STAGES = 16, 8


class _Open(NamedTuple):
    """A runner, with its stage unless it has a jail of its own."""

    runner: Runner
    stage: Stage | None = None


class OpenRunners:
    """A runner for each program that was used lately: opening a jail costs as much as dozens of runs.

    Where a program is on a stage, the next one inherits its jail.
    """

    def __init__(self, level: Level | None, secrets: tuple[str, ...], sandbox: Sandbox | None) -> None:
        self._level, self._secrets = level, secrets
        self.used_sandbox = sandbox
        self.keeps_builds = True  # Whether a program that is up for verdicts may be left in the cache.
        self._open: dict[tuple[str, Limits, Launcher, str, Sandbox], _Open] = {}
        self._spare: list[Stage] = []
        self._for_verdicts: _Open | None = None
        self._verdicts_key: object = None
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
        found = self._open.pop(key, None)
        if found is None:
            built = build(launcher.variant.of(source), self.sandbox)
            if len(self._open) >= _OPEN_JAILS:
                self._retire(self._open.pop(next(iter(self._open))))
            if PRISTINE.serves(source.language):  # Its build is just its source.
                found = self._on_stage(replace(built, folder="."), limits, launcher, compiles=False)
            else:
                found = _Open(Runner(built, self.sandbox, limits, launcher))
        self._open[key] = found  # The most recently used come last.
        return found.runner

    def for_verdicts(self, source: Source, limits: Limits, *, may_fork: bool) -> Runner | None:
        """A runner that lasts until the next program asks for one. None if `get` serves it as well.

        Raises CompileError.
        """
        key = self._key(source), limits, may_fork, self.sandbox
        if key != self._verdicts_key:
            self.end_verdicts()
            if may_fork and PRISTINE.takes(source):
                self._for_verdicts = self._forking(source, limits)
            if not (self._for_verdicts or self.keeps_builds):
                self._for_verdicts = self._on_stage(self._draft(source), limits, COLD, compiles=True)
            self._verdicts_key = key
        return self._for_verdicts.runner if self._for_verdicts else None

    def end_verdicts(self) -> None:
        """Take the program of `for_verdicts` off its stage."""
        last, self._for_verdicts, self._verdicts_key = self._for_verdicts, None, None
        if last and last.stage:
            self._retire(last)
            last.stage.clear()

    def close(self) -> None:
        opened = [*filter(None, [self._for_verdicts]), *self._open.values()]
        closing = [*(one.stage or one.runner for one in opened), *self._spare]
        self._open, self._spare, self._for_verdicts, self._verdicts_key = {}, [], None, None
        for one in closing:
            one.close()

    def _forking(self, source: Source, limits: Limits) -> _Open | None:
        """None if the fork server cannot load the program. Compiling it then tells why."""
        staged = self._on_stage(self._draft(source), limits, PRISTINE, compiles=False)
        self._for_verdicts = staged  # So that it is closed if we are interrupted.
        if staged.runner.jail.finish_loading():
            return staged
        self.end_verdicts()
        return None

    def _draft(self, source: Source) -> Build:
        prepared, toolchain, _ = admitted(source, self.sandbox)
        return Build(prepared, toolchain, ".")

    def _on_stage(self, draft: Build, limits: Limits, launcher: Launcher, *, compiles: bool) -> _Open:
        """A free stage serves if its jail is the one that this program would get."""
        language, environment = draft.source.language, draft.environment(limits.memory_bytes)
        kind = language.id, language.processes, draft.toolchain, environment, launcher, self.sandbox
        fitting = (one for one in self._spare if one.kind == kind and one.is_free and one.is_whole)
        if (stage := next(fitting, None)) is None:
            self._spare.append(stage := Stage(kind, self.sandbox, launcher))
        runner = stage.put(draft, limits, compiles=compiles)
        self._spare.remove(stage)
        return _Open(runner, stage)

    def _retire(self, opened: _Open) -> None:
        """Somebody may still hold the runner. Its stage goes to no other program until they let go."""
        if opened.stage is None:
            opened.runner.close()
            return
        opened.runner.abandon()
        self._spare.append(opened.stage)
        for stage in self._spare[:-_SPARE_STAGES]:
            if stage.is_free:
                self._spare.remove(stage)
                stage.close()
            else:
                stage.close_jail()

    def _key(self, source: Source) -> str:
        if id(source) not in self._keys:
            if len(self._keys) > 4 * _OPEN_JAILS:
                self._keys.clear()
            self._keys[id(source)] = source, fingerprint(source)  # Holding the source keeps its id taken.
        return self._keys[id(source)][1]
