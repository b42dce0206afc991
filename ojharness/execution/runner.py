"""A built program in its own jail, ready to be run on one input after another."""

import contextlib
import os
import signal
import stat
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ojharness.base.cache import INVENTORY
from ojharness.errors import MachineFault
from ojharness.execution.builds import MESSAGES, Build
from ojharness.execution.isolation.jail import Jail, Sandbox, SupervisorDied
from ojharness.execution.launchers import COLD
from ojharness.execution.launchers.launcher import Launcher
from ojharness.execution.residence import Residence
from ojharness.execution.streams import Contents, Output, input_file, nameless_file
from ojharness.execution.supervisors.protocol import NEW_INTERPRETER, Caps, RunStats, Stop
from ojharness.model import MIB, Limits

SCRATCH_BYTES = 64 * MIB
# A program may run this far past its time limit, so that "just over" can be told from "far over".
OVERRUN = 1.5
_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)


def caps_for(limits: Limits) -> Caps:
    return Caps(
        cpu_s=limits.time_s * OVERRUN,
        wall_s=limits.time_s * 2 + 1,
        memory_bytes=limits.memory_bytes,
        output_bytes=limits.output_bytes,
        disk_bytes=max(SCRATCH_BYTES, limits.output_bytes),
        stack_bytes=min(max(limits.memory_bytes, 8 * MIB), 2048 * MIB),
    )


class Runner:
    """Runs one build on input after input, under the limits that its language is allowed."""

    def __init__(
        self,
        build: Build,
        sandbox: Sandbox,
        limits: Limits,
        launcher: Launcher = COLD,
        jail: Jail | None = None,
    ) -> None:
        """It takes over a `jail` that was opened for an earlier build in the same folder."""
        language = build.source.language
        self.build = build
        self.limits = language.allow(limits)
        self.caps = caps_for(self.limits)
        self.command = tuple(build.command(language.run, limits.memory_bytes))
        self.warm = launcher.is_warm
        supervisor = jail.supervisor if jail else launcher.supervisor(self.command, sandbox)
        resident = launcher.resident(build, self.command, sandbox) if supervisor.keeps_residents else None
        self.residence = resident and Residence(resident.command, resident.quick_s)
        self.jail = jail or Jail(
            sandbox,
            toolchain=build.toolchain.roots,
            own=[build.folder, *([resident.folder] if resident else [])],
            environment=launcher.environment(build.environment(limits.memory_bytes)),
            processes=language.processes,
            is_runtime=language.extra_memory > 0 and language.family != "python",
            supervisor=supervisor,
        )
        if supervisor.forks:
            self.jail.load(launcher.loading(build))
        self._streams: tuple[int, int] | None = None  # Of a cold run that is under way.
        self._is_resident_running = False
        self._forks = self.last_run_was_warm = supervisor.forks
        own = sorted(os.listdir(build.folder)) if build.source.works_among_its_files else []
        self._own_files = [f"{build.folder}/{name}" for name in own if name not in (INVENTORY, MESSAGES)]

    def run(
        self,
        data: bytes | Output,
        args: Sequence[str] = (),
        files: Contents = (),
        caps: Caps | None = None,
        flags: int = 0,
    ) -> tuple[RunStats, Output]:
        self.start(data, args, files, caps, flags)
        return self.finish()

    def start(
        self,
        data: bytes | Output,
        args: Sequence[str] = (),
        files: Contents = (),
        caps: Caps | None = None,
        flags: int = 0,
    ) -> None:
        """Begin a run, so that the caller can do other work while it goes."""
        self.abandon()
        if files and caps is None:  # What it is given is not what it wrote.
            caps = replace(self.caps, disk_bytes=self.caps.disk_bytes + sum(file.size for _, file in files))
        self._request = data, args, files, caps or self.caps, flags
        if self.residence and self.residence.takes(data, files, args, flags):
            self.prepare(files)
            self.residence.start(self.jail, data, caps or self.caps)
            self._is_resident_running = self.last_run_was_warm = True
        else:
            self._start_process()

    def run_series(self, inputs: Sequence[bytes], args: Sequence[str] = ()) -> list[tuple[float, bytes]]:
        """Warm runs at far less cost for each: the CPU time and the output for some of the leading inputs.

        On each of those the program succeeded, well within its limits. Only a resident gives any.
        """
        self.abandon()
        if not (self.residence and self.residence.takes(b"", (), args, 0)):
            return []
        self.prepare()
        return self.residence.run_series(self.jail, inputs, self.caps)

    def _start_process(self) -> None:
        self.last_run_was_warm = self._forks
        data, args, files, caps, flags = self._request
        if not self._forks:
            flags |= NEW_INTERPRETER
        self.prepare(files)
        self._streams = input_file(data), nameless_file()
        self.jail.start((*self.command, *args), caps, *self._streams, flags)

    def finish(self) -> tuple[RunStats, Output]:
        if self.residence and self._is_resident_running:
            self._is_resident_running = False
            if result := self.residence.finish(self.jail):
                return result
            self._start_process()
        try:
            stats = self.jail.finish()
            is_lost = self.was_killed_from_outside(stats)
        except SupervisorDied:
            is_lost = True
        if is_lost:
            self._close_streams()
            self._start_process()  # A second death is reported.
            stats = self.jail.finish()
        if stats.exit_code and not os.path.exists(f"{self.build.folder}/{INVENTORY}"):
            raise MachineFault(f"{self.build.folder} was removed from the cache while its program ran")
        assert self._streams
        (stdin, stdout), self._streams = self._streams, None
        stats = replace(stats, read_input=os.lseek(stdin, 0, os.SEEK_CUR) > 0)
        os.close(stdin)
        return stats, Output.take(stdout, stats.output_bytes)

    @contextlib.contextmanager
    def hurried(self, seconds: float) -> Iterator[None]:
        """Meanwhile a run is stopped after so long, and its language's time to start, if that is sooner."""
        caps, seconds = self.caps, seconds + self.build.source.language.extra_time
        self.caps = replace(caps, cpu_s=min(caps.cpu_s, seconds), wall_s=min(caps.wall_s, 2 * seconds))
        try:
            yield
        finally:
            self.caps = caps

    def prepare(self, files: Contents = ()) -> None:
        self.jail.clean()
        if files or self._own_files:
            self.jail.furnish(files, self._own_files)

    def abandon(self) -> None:
        """Stop a run whose result is no longer wanted."""
        if self._streams or self._is_resident_running:
            self._is_resident_running = False
            self._close_streams()
            self.jail.abandon()

    def left_behind(self, name: str) -> Output | None:
        """A file that the last run wrote. Links are not followed: the judge can read what it cannot."""
        path = self.jail.scratch / name
        try:
            if os.path.realpath(path) != str(path):
                return None
            fd = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        except OSError:
            return None
        info = os.fstat(fd)
        if stat.S_ISREG(info.st_mode):
            return Output.take(fd, info.st_size)
        os.close(fd)
        return None

    def close(self) -> None:
        self._close_streams()
        self.jail.close()

    def was_killed_from_outside(self, stats: RunStats) -> bool:
        """It may also have killed itself, and then it will do so again."""
        was_killed = stats.stop == Stop.EXITED and -stats.exit_code in _FROM_OUTSIDE
        return was_killed and stats.cpu_s <= self.limits.time_s

    def _close_streams(self) -> None:
        streams, self._streams = self._streams, None  # First, so that Ctrl-C has none closed twice.
        for fd in streams or ():
            os.close(fd)
