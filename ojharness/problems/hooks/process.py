"""The judge's side: starts hosts, sends them jobs, and holds them to their limits."""

import atexit
import contextlib
import functools
import os
import pickle
import select
import site
import socket
import sys
import sysconfig
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import msgspec

import ojharness
from ojharness.base.blobs import CHUNK, MAX_FILE_BYTES, Blob
from ojharness.base.own_process import LIFELINE
from ojharness.base.text import clip, decode, printable
from ojharness.base.units import show_bytes, show_seconds
from ojharness.errors import JudgeFault, UsageError
from ojharness.execution.isolation.jail import Jail, Level
from ojharness.execution.isolation.levels import command_level, find_sandbox
from ojharness.execution.pythons import own_python
from ojharness.execution.supervisors.protocol import DIRECT_OUTPUT, LONG_LIVED, Caps, Stop
from ojharness.execution.toolchains import roots_of
from ojharness.model import HELPER_LIMITS, MIB, PythonModule
from ojharness.problems.hooks import modules, reads
from ojharness.problems.hooks.messages import LENGTH, Reply, Request, Sent

T = TypeVar("T")

_DAY_S = 86_400
# The supervisor watches memory and files. Time is limited for each job, so here it only bounds a host's life.
_CAPS = Caps(_DAY_S, _DAY_S, HELPER_LIMITS.memory_bytes, HELPER_LIMITS.output_bytes, 512 * MIB, 64 * MIB)
_MOST_HOSTS, _MOST_RECORDS = 4, 64
_LAST_WORDS_S, _REST_S = 1.0, 1.0
_PACKAGE = os.path.dirname(os.path.abspath(ojharness.__file__))
# The folder above the package may be a checkout, which a host cannot list. So it is imported by its path.
_BOOT = """
import sys
from importlib.util import module_from_spec, spec_from_file_location
spec = spec_from_file_location("ojharness", sys.argv[3] + "/__init__.py")
sys.modules["ojharness"] = module_from_spec(spec)
sys.path[:] = sys.argv[4:]
spec.loader.exec_module(sys.modules["ojharness"])
from ojharness.problems.hooks.host import serve
serve()
"""


class _Lost(Exception):
    """A host gave no usable reply. The message continues a sentence about the hook."""


class _Host:
    """One confined interpreter, which runs one job at a time."""

    def __init__(self, folders: Sequence[str], level: Level | None) -> None:
        sandbox = find_sandbox(level)
        is_confined = sandbox.level != "none"
        # The fixed seed makes a generator that iterates over a set give the same bytes on every run.
        environment = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1"}
        self._jail = Jail(
            sandbox,
            toolchain=[*roots_of(own_python()), *installed_packages(), *folders],
            own=[_PACKAGE],
            environment=environment if is_confined else {**os.environ, **environment},
        )
        self._folders, self._inodes = folders, _inodes_of(folders)
        self._numbers: dict[int, int] = {}  # Of the records that it holds, by their ids.
        self._records: list[object] = []  # Holding them keeps their ids taken.
        self._socket, theirs = socket.socketpair()
        python = [own_python(), "-S"] if is_confined else [sys.executable]
        path = [os.path.abspath(entry) for entry in sys.path if entry]
        command = [*python, "-P", "-c", _BOOT, sandbox.level, os.getcwd(), _PACKAGE, *path]
        with theirs:
            try:
                self._jail.start(command, _CAPS, theirs.fileno(), theirs.fileno(), DIRECT_OUTPUT | LONG_LIVED)
            except BaseException:
                self.close()
                raise

    def ask(self, job: Callable[..., Any], arguments: Sequence[object], seconds: float) -> Reply:
        """Raises _Lost, after which the host is of no more use."""
        deadline = time.monotonic() + seconds
        try:
            self._socket.settimeout(seconds)
            self._socket.sendall(pickle.dumps(self._request(job, arguments), pickle.HIGHEST_PROTOCOL))
            return msgspec.msgpack.decode(self._receive(deadline), type=Reply)
        except TimeoutError:
            raise _Lost(f"took more than {show_seconds(seconds)} for one file") from None
        except (ConnectionError, EOFError):
            raise _Lost(self._ending()) from None

    def start_afresh(self) -> bool:
        """Has it forget its hooks. False if it has died, or sees folders that have since been replaced."""
        try:
            self.ask(modules.unload_all, (), _LAST_WORDS_S)
        except (_Lost, JudgeFault):
            return False
        return self._inodes == _inodes_of(self._folders)

    def close(self) -> None:
        self._socket.close()
        self._jail.close()

    def _request(self, job: Callable[..., Any], arguments: Sequence[object]) -> Request:
        """Records, such as a contract or the hook's own text, are frozen. So each is sent only once."""
        if len(self._records) > _MOST_RECORDS:
            self._numbers, self._records = {}, []
        new, sent = {}, []
        for argument in arguments:
            if isinstance(argument, msgspec.Struct) and id(argument) not in self._numbers:
                self._numbers[id(argument)] = len(self._records)
                new[len(self._records)] = _with_text(argument)
                self._records.append(argument)
            sent.append(Sent(self._numbers[id(argument)]) if id(argument) in self._numbers else argument)
        return Request(job, sent, new)

    def _receive(self, deadline: float) -> memoryview:
        data, size = bytearray(), 0
        while len(data) < LENGTH.size + size:
            self._socket.settimeout(max(deadline - time.monotonic(), 1e-6))
            if not (part := self._socket.recv(CHUNK)):
                raise EOFError
            data += part
            size = LENGTH.unpack_from(data)[0] if len(data) >= LENGTH.size else 0
            if size > MAX_FILE_BYTES:
                raise _Lost(f"returned more than {show_bytes(MAX_FILE_BYTES)}")
        return memoryview(data)[LENGTH.size :]

    def _ending(self) -> str:
        if not select.select([self._jail], [], [], _LAST_WORDS_S)[0]:
            self._jail.cancel()
        stats = self._jail.finish()
        if stats.stop == Stop.MEMORY:
            return f"used more than the memory limit of {show_bytes(_CAPS.memory_bytes)}"
        if stats.stop == Stop.DISK:
            return f"wrote more than {show_bytes(_CAPS.disk_bytes)} of files"
        how = f"exit code {stats.exit_code}" if stats.exit_code >= 0 else f"signal {-stats.exit_code}"
        last_words = clip(decode(stats.stderr).strip().rpartition("\n")[2], 200)
        return f"ended its Python process with {how}" + (f": {last_words}" if last_words else "")


def _inodes_of(folders: Sequence[str]) -> list[int]:
    return [os.stat(folder).st_ino for folder in folders if os.path.exists(folder)]


def _with_text(record: msgspec.Struct) -> msgspec.Struct:
    """On a cluster a module's files lie in the cache, which a host cannot read."""
    if not isinstance(record, PythonModule):
        return record
    files = tuple((name, Blob.of(blob.read(), blob.name)) for name, blob in record.files)
    return msgspec.structs.replace(record, files=files)


_Hosts = dict[tuple[tuple[str, ...], Level | None, str], _Host]
_hosts: dict[tuple[int, int], _Hosts] = {}
_resting: dict[tuple[int, int], tuple[_Hosts, threading.Timer]] = {}


def _owner() -> tuple[int, int]:
    """The process and thread, so that no other gets into a conversation. Threads take turns at a lifeline."""
    return os.getpid(), LIFELINE.get() or threading.get_ident()


def run_hook(
    module: PythonModule,
    title: str,
    job: Callable[..., T],
    *arguments: object,
    returns: Any,
    raises: Sequence[type[Exception]] = (),
    seconds: float = HELPER_LIMITS.time_s,
) -> T:
    """Calls `job(module, *arguments)` in a host, and gives its result, which must have the type `returns`.

    A job may raise UsageError, JudgeFault and what `raises` lists. `title` names the hook in messages.
    """
    hosts = _hosts.setdefault(_owner(), {})
    key = module.folders, command_level(), os.getcwd()
    host = hosts.pop(key, None) or _Host(module.folders, command_level())
    try:
        reply = host.ask(job, (module, *arguments), seconds)
        outcome = _decoder(list[int | str] if reply.error else returns).decode(reply.value)
    except BaseException as error:  # Ctrl-C too may have cut a message short.
        host.close()
        if isinstance(error, _Lost):
            raise JudgeFault(f"{title} {error}") from None
        if isinstance(error, msgspec.DecodeError):
            raise JudgeFault(f"{title} gave a result that cannot be used: {error}") from None
        raise
    hosts[key] = host  # The most recently used come last.
    if len(hosts) > _MOST_HOSTS:
        hosts.pop(next(iter(hosts))).close()
    if reply.printed:  # Standard output belongs to the report.
        with contextlib.suppress(OSError):
            sys.stderr.write(printable(decode(reply.printed), keep="\n\t"))
    if reply.error:
        kinds = {UsageError.__name__: UsageError} | {kind.__name__: kind for kind in raises}
        raise kinds.get(reply.error, JudgeFault)(*outcome)
    result: T = outcome
    return result


def paths_read_by(module: PythonModule) -> list[bytes]:
    """The data files and folders that hooks have read so far in this thread's host for the module."""
    installed = [*installed_packages(), _PACKAGE]
    return run_hook(module, module.path, reads.paths_read, installed, returns=list[bytes])


def close_hosts() -> None:
    """Ends the hosts of this thread. A later job starts a new one."""
    for host in _hosts.pop(_owner(), {}).values():
        host.close()


def rest_hosts() -> None:
    """Sets the hosts of this thread aside. They end unless `resume_hosts` takes them back soon."""
    if hosts := _hosts.pop(_owner(), None):
        timer = threading.Timer(_REST_S, _end_rest, [_owner()])
        timer.daemon = True
        _resting[_owner()] = hosts, timer
        timer.start()


def resume_hosts() -> None:
    """Takes back those that rest. Each forgets the hooks that it has loaded, and so all that they keep."""
    hosts, timer = _resting.pop(_owner(), ({}, None))
    if timer:
        timer.cancel()
    for key, host in hosts.items():
        _hosts.setdefault(_owner(), {})[key] = host
        if not host.start_afresh():
            _hosts[_owner()].pop(key).close()


def _end_rest(owner: tuple[int, int]) -> None:
    for host in _resting.pop(owner, ({}, None))[0].values():
        host.close()


@atexit.register
def _end_every_rest() -> None:
    for owner in list(_resting):
        if owner[0] == os.getpid():
            _end_rest(owner)


def installed_packages() -> list[str]:
    """The folders of the standard library and of what is installed, without the user's own on `sys.path`."""
    folders = {sysconfig.get_path("stdlib"), *site.getsitepackages()}
    folders |= {site.getusersitepackages()} if site.ENABLE_USER_SITE else set()
    folders.add(os.path.dirname(os.path.dirname(msgspec.__file__)))  # Wherever ours were installed.
    return sorted(filter(os.path.isdir, folders))


@functools.cache
def _decoder(kind: Any) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(kind)
