"""One long-lived supervisor, confined at some level, with a scratch folder that is emptied between runs."""

from __future__ import annotations

import array
import contextlib
import functools
import os
import shutil
import signal
import socket
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.cache import cache_root, new_scratch, remove_tree, writing_to_cache
from ojharness.base.own_process import LIFELINE, await_readable
from ojharness.base.text import decode
from ojharness.base.units import show_seconds
from ojharness.errors import JudgeFault, MachineFault, describe_os_error
from ojharness.execution.isolation.private_tmp import PrivateTmp
from ojharness.execution.isolation.view import bubblewrap_arguments, is_within, make_view
from ojharness.execution.machine_trouble import (
    has_ulimits,
    limit_met,
    memory_kills,
    trouble_behind,
    trouble_in,
)
from ojharness.execution.processes import children_of
from ojharness.execution.streams import Contents, Output, input_file, lay_out, link_into, nameless_file
from ojharness.execution.supervisors import protocol
from ojharness.execution.supervisors.install import Supervisor, exec_supervisor
from ojharness.execution.supervisors.protocol import Caps, RunStats, Stop

Level = Literal["bubblewrap", "landlock", "none"]

_REPLY_GRACE_S = 30.0
_LAST_WORDS_BYTES = 16384
_STOPS = tuple(Stop)
_LOAD_CAPS = Caps(10, 10, 0, 0, 0, 0)  # Only the wall clock counts.


class Sandbox(Struct, frozen=True):
    """How programs are confined on this machine."""

    level: Level
    landlock_abi: int = 0
    native_supervisor: bool = True
    secrets: tuple[str, ...] = ()  # Folders to hide even if they lie inside a toolchain.


class SupervisorDied(JudgeFault):
    """The run's result is lost. The jail starts a new supervisor for the next one."""


class Jail:
    """A confined place in which commands run one at a time, under a supervisor that outlives them."""

    def __init__(
        self,
        sandbox: Sandbox,
        *,
        toolchain: Sequence[str] = (),
        own: Sequence[str] = (),
        writable: Sequence[str] = (),
        environment: Mapping[str, str] | None = None,
        processes: bool = False,
        is_runtime: bool = False,
        supervisor: Supervisor | None = None,
    ) -> None:
        """Programs may read `toolchain` and `own`, and write in `writable` and the scratch folder."""
        self._sandbox, self._processes, self._is_runtime = sandbox, processes, is_runtime
        self._process: subprocess.Popen[bytes] | None = None
        self._socket: socket.socket
        self._pending = self._is_furnished = False
        self._is_mid_message = False  # It stays set where Ctrl-C cuts a request or a reply short.
        self._to_load: Sequence[str] = ()  # A fork server's program.
        self._is_loading = False
        self._loaded: RunStats | None = None  # While a program is loaded.
        self._has_ulimits = has_ulimits()
        self._memory_kills = 0  # The machine's count, from before the run.
        self.supervisor = supervisor = supervisor or exec_supervisor(sandbox.native_supervisor)
        self.scratch = new_scratch()
        self._scratch_name = str(self.scratch)
        cached = [path for path in toolchain if is_within(path, str(cache_root()))]  # The cache is a secret.
        shared = [path for path in (*toolchain, *supervisor.toolchain) if path not in cached]
        self._view = make_view(
            shared, sandbox.secrets, [*own, *cached, supervisor.folder], [*writable, self._scratch_name]
        )
        defaults = {
            "PATH": "/usr/local/bin:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "ONLINE_JUDGE": "1",
            **dict.fromkeys(("USER", "LOGNAME"), "judge"),  # There is no /etc/passwd to look the user up in.
            **dict.fromkeys(("HOME", "TMPDIR"), self._scratch_name),
        }
        wanted, prefix = environment or {}, "" if supervisor.forks else protocol.FOR_PROGRAM
        self._environment = {name: value for name, value in defaults.items() if name not in wanted}
        self._environment |= {prefix + name: value for name, value in wanted.items()}
        os.utime(self.scratch, (0, 0))
        has_tmp = sandbox.level == "bubblewrap" and PrivateTmp.fits(self._view)
        self._tmp = PrivateTmp(self._view) if has_tmp else None
        self._folders = [self._scratch_name, *([str(self._tmp.folder)] if self._tmp else [])]

    def __enter__(self) -> Jail:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def open(self) -> None:
        """Start the supervisor ahead of the first run, and return at once."""
        if self._process is None:
            self._is_mid_message = True
            self._launch()
            self._is_mid_message = False

    def load(self, words: Sequence[str]) -> None:
        """Give a fork server its program, in place of the last. It loads when the jail opens."""
        self.abandon()
        self._to_load = words
        if self._process and self._is_loading:
            self.finish_loading()
        if self._process and self._process.poll() is not None:
            self._stop()
        if self._process:
            self._is_mid_message = True
            self._send(protocol.REQUEST.pack(protocol.UNLOAD, *[0] * 8))
            self._begin_loading()
            self._is_mid_message = False

    def finish_loading(self) -> RunStats | None:
        """Wait for the program to load, and give what that used. None if it does not load."""
        self.open()
        with contextlib.suppress(SupervisorDied):  # Not every Python can run the fork server.
            self._await_loading()
        return self._loaded

    def _begin_loading(self) -> None:
        self._loaded, self._is_loading = None, bool(self._to_load)
        if self._to_load:
            self._socket.settimeout(_LOAD_CAPS.patience_s)
            self._send(_request(tuple(self._to_load), _LOAD_CAPS, protocol.LOAD))

    def _await_loading(self) -> None:
        if not self._is_loading:
            return
        was_mid_message, self._is_mid_message = self._is_mid_message, True
        _, stop, cpu_us, _, _, memory, *_ = protocol.REPLY.unpack(self._receive(b"", protocol.REPLY.size))
        self._loaded = None if stop else RunStats(Stop.EXITED, 0, cpu_us / 1e6, 0.0, memory, 0, b"")
        self._is_loading, self._is_mid_message = False, was_mid_message

    def clean(self) -> None:
        """Empty the scratch folder and /tmp. Their time stamps stay zero until someone writes in them."""
        if not (self._is_furnished or self._was_written_in()):
            return
        if not all(map(os.path.exists, self._folders)):  # Removed by an unconfined program, or by a sweep.
            self._stop()
            self.scratch.mkdir(mode=0o700, parents=True, exist_ok=True)
        for leftover in list(self.scratch.iterdir()):
            remove_tree(leftover)
        os.utime(self.scratch, (0, 0))
        if self._tmp:
            self._tmp.clean()
        self._is_furnished = False

    def furnish(self, files: Contents, links: Sequence[str] = ()) -> None:
        """Put files in the scratch folder, and links to other paths under the names that are still free."""
        self._is_furnished = True
        with writing_to_cache():
            lay_out(files, self.scratch)
            link_into(self.scratch, links)
        os.utime(self.scratch, (0, 0))

    def run(
        self, command: Sequence[str], caps: Caps, data: bytes = b"", flags: int = 0
    ) -> tuple[RunStats, Output]:
        stdin, stdout = input_file(data), nameless_file()
        try:
            self.start(command, caps, stdin, stdout, flags)
            stats = self.finish()
        except BaseException:
            os.close(stdout)
            raise
        finally:
            os.close(stdin)
        return stats, Output.take(stdout, stats.output_bytes)

    def start(self, command: Sequence[str], caps: Caps, stdin: int, stdout: int, flags: int = 0) -> None:
        """Begin a run and return at once. The caller keeps its descriptors."""
        request = self._begin(command, caps, flags)
        self._stderr_file = stdout if flags & (protocol.MERGE_STDERR | protocol.SWAP_STREAMS) else None
        self._send(request, (stdin, stdout))
        self._is_mid_message = False

    def start_resident(self, command: Sequence[str], caps: Caps, data: bytes, flags: int) -> None:
        """As `start`, but the process stays for the next run. `finish_resident` gives the result."""
        request = self._begin(command, caps, flags | protocol.RESIDENT)
        self._send(request + protocol.LENGTH.pack(len(data)) + data)
        self._is_mid_message = False

    def finish_resident(self) -> tuple[RunStats, Output] | None:
        """None if only a cold run can tell."""
        stats, output = self._await_reply()
        return None if stats.stop else (stats, Output(output))

    def run_series(
        self, command: Sequence[str], caps: Caps, inputs: Sequence[bytes], flags: int
    ) -> tuple[list[tuple[float, bytes]], bool]:
        """The CPU time and output of a resident's runs on the leading inputs, and whether it then declined.

        Those all succeeded. If any wrote a file, which the next would have seen, none counts.
        """
        data = b"".join([protocol.LENGTH.pack(len(one)) + one for one in inputs])
        self.start_resident(command, caps, data, flags | protocol.SERIES)
        stats, results = self._await_reply()
        if stats.wrote_files:
            return [], True
        runs, at = [], 0
        while at < len(results):
            cpu_us, size = protocol.SERIAL.unpack_from(results, at)
            at += protocol.SERIAL.size + size
            runs.append((cpu_us / 1e6, results[at - size : at]))
        return runs, stats.stop == Stop.DECLINED

    def _begin(self, command: Sequence[str], caps: Caps, flags: int) -> bytes:
        self.abandon()
        self._is_mid_message = True
        if self._process is None:
            self._launch()
        self._await_loading()
        self._pending, self._program, self._caps = True, command[0], caps
        self._is_inline = bool(flags & protocol.RESIDENT)
        if (timeout := caps.patience_s + _REPLY_GRACE_S) > (self._socket.gettimeout() or 0):
            self._socket.settimeout(timeout)
        return _request(tuple(command), caps, flags | (protocol.PROCESSES if self._processes else 0))

    def cancel(self) -> None:
        if self._pending:
            self._send(protocol.REQUEST.pack(protocol.CANCEL, *[0] * 8))

    def abandon(self) -> None:
        """Stop the run under way, if any, and drop its result."""
        if self._is_mid_message:  # Whether a reply is still to come cannot be known.
            self._stop()
        elif self._pending:
            self.cancel()
            with contextlib.suppress(JudgeFault):
                self._await_reply()

    def finish(self) -> RunStats:
        """Wait for the run that `start` began. Raises MachineFault if the machine spoiled it."""
        stats, _ = self._await_reply()
        if stats.stop == Stop.STARVED:
            got = f"{show_seconds(stats.cpu_s)} of CPU time in {show_seconds(stats.wall_s)}"
            raise MachineFault(f"the machine is too busy: a program got {got}")
        if stats.succeeded and not stats.wrote_files:
            return stats
        words = stats.stderr
        if self._stderr_file is not None:
            words = os.pread(
                self._stderr_file, _LAST_WORDS_BYTES, max(0, stats.output_bytes - _LAST_WORDS_BYTES)
            )
        if trouble := trouble_behind(stats, self._caps, decode(words), is_runtime=self._is_runtime):
            raise MachineFault(trouble)
        was_killed = stats.exit_code == -signal.SIGKILL or (self._processes and b"Killed" in words)
        if was_killed and stats.stop == Stop.EXITED and stats.memory_bytes <= self._caps.memory_bytes:
            before, self._memory_kills = self._memory_kills, memory_kills()
            if self._memory_kills > before:
                raise MachineFault(
                    "the machine ran out of memory, and killed a program that was within its limit"
                )
        return stats

    def _await_reply(self) -> tuple[RunStats, bytes]:
        """The figures, and a resident's output."""
        self._is_mid_message = True
        reply = self._receive(b"", protocol.REPLY.size)
        status, stop, cpu_us, wall_us, asleep_us, *sizes = protocol.REPLY.unpack_from(reply)
        memory, refused, output, written, kept = sizes
        end = protocol.REPLY.size + kept
        reply = self._receive(reply, end + output * self._is_inline)
        stderr = reply[protocol.REPLY.size : end]
        self._pending = self._is_mid_message = False
        if stop == Stop.NOT_STARTED:
            raise JudgeFault(
                f"cannot start {self._program}: {describe_os_error(OSError(status, os.strerror(status)))}"
            )
        if written > kept:
            head, tail = stderr[: protocol.STDERR_HEAD], stderr[protocol.STDERR_HEAD :]
            stderr = b"%s\n[%d bytes left out]\n%s" % (head, written - kept, tail)
        exit_code = os.waitstatus_to_exitcode(status)
        figures = cpu_us / 1e6, wall_us / 1e6, memory, output, stderr, written, asleep_us / 1e6
        stats = RunStats(_STOPS[stop], exit_code, *figures, self._was_written_in())
        if self._has_ulimits and not self.supervisor.forks:  # What a fork finds is repeated cold.
            stats = replace(stats, shortage=limit_met(stats, self._caps, refused, self._program))
        return stats, reply[end:]

    def _was_written_in(self) -> bool:
        try:
            return any(os.stat(folder).st_mtime_ns for folder in self._folders)
        except FileNotFoundError:
            return True

    def fileno(self) -> int:
        """Readable once `finish` would not block."""
        return self._socket.fileno()

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    @property
    def supervisor_pid(self) -> int | None:
        """None until it has started, or where there is no /proc to find it in."""
        pid = self.pid
        for _ in range((self._sandbox.level == "bubblewrap") + bool(self._loaded)):
            pid = pid and next(iter(children_of(pid, pid)), None)
        return pid

    def close(self) -> None:
        self._stop()
        for folder in self._folders:
            remove_tree(Path(folder))

    def _launch(self) -> None:
        sandbox, command = self._sandbox, list(self.supervisor.command)
        own_filters: list[bytes] = []
        child_filters: list[bytes] = []
        rulesets: list[int] = []
        cookie = int.from_bytes(os.urandom(8))
        self._memory_kills = memory_kills()
        if sandbox.level != "none":
            from ojharness.execution.isolation import landlock, seccomp

            own_filters, child_filters = seccomp.filters(
                processes=self._processes,
                scoped_signals=sandbox.landlock_abi >= landlock.SIGNAL_SCOPE_ABI,
                cookie=cookie if self.supervisor.passes_cookie else None,
            )
            if sandbox.landlock_abi:
                view = replace(self._view, writable=(*self._view.writable, *self._folders))
                has_mounts = sandbox.level == "bubblewrap"
                rulesets.append(landlock.make_ruleset(view, sandbox.landlock_abi, in_bubblewrap=has_mounts))
        if sandbox.level == "bubblewrap":
            wrapper = shutil.which("bwrap") or "bwrap"
            tmp, masks = (self._tmp.arguments(), self._tmp.masks) if self._tmp else ([], [])
            command = [wrapper, *tmp, *bubblewrap_arguments(self._view, self._scratch_name, masks), *command]
        self._socket, theirs = socket.socketpair()
        try:
            # Its own session keeps the terminal and its signals away; a closed socket is what ends it.
            self._process = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                cwd=self.scratch,
                env=self._environment,
                start_new_session=True,
            )
            setup = protocol.SETUP.pack(cookie, len(own_filters), len(child_filters))
            programs = (protocol.LENGTH.pack(len(code)) + code for code in own_filters + child_filters)
            self._send(setup + b"".join(programs), rulesets)
            self._begin_loading()
        except OSError as error:
            self._socket.close()
            raise JudgeFault(f"cannot start {command[0]}: {describe_os_error(error)}") from None
        finally:
            theirs.close()
            for ruleset in rulesets:
                os.close(ruleset)

    def _send(self, message: bytes, fds: Sequence[int] = ()) -> None:
        rights = [(socket.SOL_SOCKET, socket.SCM_RIGHTS, array.array("i", fds))] if fds else []
        with contextlib.suppress(OSError):  # A dead supervisor shows when its reply is awaited.
            sent = self._socket.sendmsg([message], rights, getattr(socket, "MSG_NOSIGNAL", 0))
            if sent < len(message):
                self._socket.sendall(message[sent:])

    def _receive(self, data: bytes, size: int) -> bytes:
        while len(data) < size:
            try:
                is_ready = LIFELINE.get() is None or await_readable([self], self._socket.gettimeout())
                part = self._socket.recv(16384) if is_ready else b""
            except OSError:
                part = b""
            if not part:
                words = self._stop(kill=True)
                raise SupervisorDied(
                    ": ".join(filter(None, ("the supervisor died", trouble_in(words) or words)))
                )
            data += part
        return data

    def _stop(self, kill: bool = False) -> str:
        """End the supervisor, and return its last words."""
        process, self._process, self._pending = self._process, None, False
        self._is_mid_message = self._is_loading = False
        self._loaded = None
        if process is None:
            return ""
        with contextlib.suppress(OSError):  # A fork of our process may hold the socket too.
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()
        for patience in (0.2 if kill else 5.0, 5.0):
            try:
                return decode(process.communicate(timeout=patience)[1][-500:]).strip()
            except subprocess.TimeoutExpired:
                with contextlib.suppress(OSError):
                    os.killpg(process.pid, 9)
        return ""


@functools.lru_cache(maxsize=64)
def _request(command: tuple[str, ...], caps: Caps, flags: int) -> bytes:
    arguments = b"".join(os.fsencode(word) + b"\0" for word in command)
    times = int(caps.cpu_s * 1e6), int(caps.wall_s * 1e6), int(caps.patience_s * 1e6)
    sizes = caps.memory_bytes, caps.output_bytes, caps.disk_bytes, caps.stack_bytes
    return protocol.REQUEST.pack(flags, len(arguments), *times, *sizes) + arguments
