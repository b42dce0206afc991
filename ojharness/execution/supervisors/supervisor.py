"""The portable supervisor: supervisor.c in Python, for machines without Linux or a C compiler.

It is run as a script inside the jail, so it imports nothing from this package, and as little else as it can:
its size is the floor of every memory figure.

With an argument it is also the fork server. For each program that it is told to load, it forks a supervisor
that compiles the program and runs it in forks of its own. So the first process never holds anything of a
program, and the second nothing of an earlier run but its figures. The argument is fork_loop.c as a library,
or is empty.
"""

from __future__ import annotations

import sys

COLD_MODULES = set(sys.modules) - {"__future__"}  # What a new interpreter has loaded.

# ruff: noqa: E402
import _signal  # type: ignore[import-not-found]
import _socket
import gc
import io
import os
import resource
import select
import struct
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    import ctypes

CANCEL, DIRECT_OUTPUT, MERGE_STDERR, PROCESSES, SWAP_STREAMS, LONG_LIVED = 1, 2, 4, 8, 16, 128
LOAD, UNLOAD, NEW_INTERPRETER, STDERR_TO_FILE = 512, 1024, 2048, 4096
DECLINED = 11
EXITED, CPU, WALL, MEMORY, OUTPUT, DISK, THREADS, CANCELLED, NOT_STARTED, STARVED = range(10)
HEAD, TAIL, TICK_S, REST_S, MAX_THREADS, MAX_DEPTH = 4096, 8192, 0.005, 0.001, 1024, 32
# How often to look whether a program sleeps. A long gap between looks means that we were held up too.
LOOK_S, LONGEST_GAP_S = 0.02, 0.25
UNWATCHED = -1  # Only the C supervisor knows whether a program was refused memory.
REWRITES = 4  # A file that is deleted after it has reached the disk still counts as sent.
COLLECT_EVERY = 256  # Runs. PyPy would gather 25 MB of garbage first, which slows each fork.
PID_PLACEHOLDER = struct.pack("=I", 0x7EAD1D00)
FOR_PROGRAM = "FOR_PROGRAM_"
LINUX = sys.platform == "linux"
CHUNK = 65536
# All that a program prints passes through these. They are wiped after each run, or a fork could read them.
OUTPUT_BUFFER, STDERR_BUFFER = memoryview(bytearray(CHUNK)), memoryview(bytearray(HEAD + TAIL + CHUNK))


class Kernel:
    """The Linux calls that confine a process. The level `none` can do without them."""

    def __init__(self) -> None:
        import ctypes

        self.ctypes = ctypes
        self.libc = ctypes.CDLL(None, use_errno=True)
        self.prctl, self.syscall = self.libc.prctl, self.libc.syscall
        self.prctl.argtypes = [ctypes.c_int, ctypes.c_ulong, ctypes.c_char_p, ctypes.c_ulong, ctypes.c_ulong]

    def check(self, result: int) -> None:
        if result:
            raise OSError(self.ctypes.get_errno(), os.strerror(self.ctypes.get_errno()))

    def option(self, name: int, value: int, pointer: bytes | None = None) -> None:
        self.check(self.prctl(name, value, pointer, 0, 0))

    def drop_privileges(self) -> None:
        self.option(38, 1)  # PR_SET_NO_NEW_PRIVS
        self.check(self.libc.capset(struct.pack("=Ii", 0x20080522, 0), bytes(24)))
        self.option(4, 0)  # PR_SET_DUMPABLE

    def install(self, program: bytes) -> None:
        program = program.replace(PID_PLACEHOLDER, struct.pack("=I", os.getpid()))
        address = self.ctypes.cast(self.ctypes.c_char_p(program), self.ctypes.c_void_p).value
        self.option(22, 2, struct.pack("HP", len(program) // 8, address))  # PR_SET_SECCOMP, a filter

    def confine_child(self, ruleset: int | None, filters: list[bytes]) -> None:
        self.option(1, 9)  # PR_SET_PDEATHSIG, SIGKILL
        self.option(4, 1)  # PR_SET_DUMPABLE, so that its open files can be measured.
        if ruleset is not None:
            self.check(self.syscall(446, ruleset, 0))  # landlock_restrict_self
        for program in filters:
            self.install(program)


def receive(judge: _socket.socket, size: int, fds: list[int]) -> bytes:
    data = b""
    while len(data) < size:
        part, rights, _, _ = judge.recvmsg(size - len(data), _socket.CMSG_SPACE(8))
        if not part:
            os._exit(0)
        for _, _, packed in rights:
            fds += struct.unpack(f"{len(packed) // 4}i", packed)
        data += part
    return data


def limit(name: int, value: int) -> None:
    hard = resource.getrlimit(name)[1]
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    try:  # noqa: SIM105 - contextlib would add to every child's memory.
        # Contest programs often raise their own stack limit, and a stack counts as memory anyway.
        resource.setrlimit(name, (value, hard if name == resource.RLIMIT_STACK else value))
    except (OSError, ValueError):
        pass  # macOS refuses some values that it does not list as too high.


def folder_bytes(path: str, most: int, depth: int = 0) -> int:
    """Bytes held under a folder. What cannot be measured counts as too much."""
    total = most if depth > MAX_DEPTH else 0
    try:
        for name in os.listdir(path):
            if total >= most:
                break
            info = os.lstat(f"{path}/{name}")
            total += 4096 + info.st_size
            if info.st_mode & 0o170000 == 0o040000:
                total += folder_bytes(f"{path}/{name}", most, depth + 1)
    except PermissionError:
        return most
    except OSError:
        pass  # Deleted under our hands.
    return total


def stored_bytes(most: int) -> int:
    """Those in the scratch folder, and in the /tmp that a bubblewrap jail has."""
    return folder_bytes(".", most) + folder_bytes("/.tmp", most)


def sample(pid: int, input_fd: int) -> tuple[float, int, int, int]:
    """CPU seconds, resident bytes, threads, and bytes in deleted files of a running process."""
    try:
        if not LINUX:
            with os.popen(f"ps -o rss= -o time= -p {pid}") as listing:
                resident, clock = listing.read().split()
            seconds = sum(float(part) * 60**i for i, part in enumerate(reversed(clock.split(":"))))
            return seconds, int(resident) * 1024, 1, 0
        for task in os.listdir(f"/proc/{pid}/task"):  # A first thread that has exited shows no memory.
            fields = proc_words(f"{pid}/task/{task}/stat")
            if int(fields[21]):
                break
        nameless = nameless_bytes(f"/proc/{pid}/task/{task}/fd", input_fd)
        cpu = time.clock_gettime(~pid << 3 | 2)  # What clock_getcpuclockid returns.
        return cpu, int(fields[21]) * resource.getpagesize(), int(fields[17]), nameless
    except (OSError, ValueError, IndexError):
        return 0.0, 0, 1, 0


def activity(pid: int, depth: int = 0) -> tuple[bool, float]:
    """Whether a thread of a process or its descendants wants a core or waits for the disk; and their CPU."""
    if not LINUX:
        with os.popen(f"ps -o state= -p {pid}") as listing:
            return listing.read().strip()[:1] in ("R", "D", "U"), 0.0
    awake, cpu = False, sum(map(int, proc_words(f"{pid}/stat")[11:15])) / os.sysconf("SC_CLK_TCK")
    try:
        tasks = os.listdir(f"/proc/{pid}/task") if depth <= MAX_DEPTH else []
    except OSError:
        tasks = []
    for task in tasks:
        awake = awake or proc_words(f"{pid}/task/{task}/stat")[:1] in ([b"R"], [b"D"])
        for child in proc_words(f"{pid}/task/{task}/children"):
            is_awake, seconds = activity(int(child), depth + 1)
            awake, cpu = awake or is_awake, cpu + seconds
    return awake, cpu


def proc_words(name: str) -> list[bytes]:
    """Those after the program's name, if the file has one. None, if the process has ended."""
    try:
        with open(f"/proc/{name}", "rb") as file:
            return file.read().rpartition(b")")[2].split()
    except OSError:
        return []


def nameless_bytes(descriptors: str, input_fd: int) -> int:
    """Bytes in files that the program has deleted but keeps open. Its input is one such file."""
    total = 0
    try:
        names = os.listdir(descriptors)
    except OSError:
        return 0
    for name in names:
        try:
            info = os.stat(f"{descriptors}/{name}")
        except OSError:
            continue
        if not info.st_nlink and not os.path.samestat(info, os.fstat(input_fd)):
            total += info.st_size
    return total


def unlisted_bytes(pid: int) -> int:
    """Bytes sent to the disk and not taken back. Only this sees a deleted file that is still mapped."""
    try:
        with open(f"/proc/{pid}/io", "rb") as file:
            counts = dict(line.split() for line in file)
        return int(counts[b"write_bytes:"]) - int(counts[b"cancelled_write_bytes:"])
    except (OSError, KeyError):
        return 0


def kill_orphans() -> None:
    """Without a sandbox a process can leave its group. Once its parent is dead, it is our child."""
    try:
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                with open("/proc/thread-self/children", "rb") as children:
                    orphan = int(children.read().split()[0])
                os.kill(orphan, 9)
                os.waitpid(orphan, 0)
    except (OSError, IndexError):
        pass  # None is left, or this system cannot name them.


class Run:
    """One request, from its pipes to its reply."""

    def __init__(self, header: bytes, fds: list[int]) -> None:
        self.flags, self.argv_bytes, cpu_us, wall_us, patience_us, *sizes = struct.unpack("=9Q", header)
        self.cpu_s, self.wall_s, self.patience_s = cpu_us / 1e6, wall_us / 1e6, patience_us / 1e6
        self.asleep = self.elapsed = self.looked_at = self.cpu_then = 0.0
        self.memory, self.output, self.disk, self.stack = sizes
        self.fds = fds
        self.written = self.stderr_total = self.stderr_kept = self.peak = 0

    def open_streams(self) -> None:
        self.input, self.sink = self.fds
        self.out, out_end = os.pipe()
        self.err, err_end = os.pipe()
        self.failure, self.failure_end = os.pipe()
        self.fds += (self.out, out_end, self.err, err_end, self.failure, self.failure_end)
        for fd in (self.out, self.err, self.failure):
            os.set_blocking(fd, False)
        stdout = self.sink if self.flags & DIRECT_OUTPUT else out_end
        self.streams = (self.input, stdout, stdout if self.flags & MERGE_STDERR else err_end)
        if self.flags & SWAP_STREAMS:
            self.streams = (self.input, err_end, out_end)

    def enter_child(self) -> None:
        for target, fd in enumerate(self.streams):
            os.dup2(fd, target)
        if self.flags & STDERR_TO_FILE:
            os.dup2(file := os.open(".stderr", os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), 2)
            os.close(file)
        os.setpgid(0, 0)
        limit(resource.RLIMIT_CPU, int(self.cpu_s) + 2)
        limit(resource.RLIMIT_STACK, self.stack)
        limit(resource.RLIMIT_FSIZE, self.disk)
        if self.flags & PROCESSES and LINUX:
            limit(resource.RLIMIT_DATA, self.memory)

    def drain(self, pipe: int) -> int:
        moved, reader = 0, io.FileIO(pipe, closefd=False)
        while moved < 1 << 20:
            size = reader.readinto(STDERR_BUFFER[self.stderr_kept :] if pipe == self.err else OUTPUT_BUFFER)
            if not size:
                break
            moved += size
            if pipe == self.err:
                self.stderr_total += size
                end = self.stderr_kept + size
                self.stderr_kept = min(end, HEAD + TAIL)
                if end > self.stderr_kept:
                    STDERR_BUFFER[HEAD : HEAD + TAIL] = STDERR_BUFFER[end - TAIL : end]
                continue
            stored = 0
            while stored < size and self.written <= self.output:
                stored += os.write(self.sink, OUTPUT_BUFFER[stored:size])
            self.written += stored
            OUTPUT_BUFFER[:size] = bytes(size)
        return moved

    def passed_limit(self, pid: int, now: float) -> int:
        cpu, resident, threads, nameless = sample(pid, self.input)
        self.peak = max(self.peak, resident)
        if resident > self.memory:
            return MEMORY
        if cpu > self.cpu_s:
            return CPU
        if threads > MAX_THREADS:
            return THREADS
        if unlisted_bytes(pid) > REWRITES * self.disk:
            return DISK
        if stored_bytes(self.disk) + nameless >= self.disk:
            return DISK
        return self.passed_wall_limit(pid, now, cpu)

    def passed_wall_limit(self, pid: int, now: float, cpu: float) -> int:
        """The wall clock counts only the program's own time, and not its wait for the machine."""
        if (gap := now - self.looked_at) < LOOK_S:
            return EXITED
        awake, family_cpu = (True, 0.0) if 2 * (cpu - self.cpu_then) > gap else activity(pid)
        self.looked_at, self.cpu_then, gap = now, cpu, min(gap, LONGEST_GAP_S)
        self.elapsed += gap
        self.asleep += 0 if awake else gap
        if family_cpu > self.cpu_s:
            return CPU
        if min(self.elapsed, self.asleep + max(cpu, family_cpu)) > self.wall_s:
            return WALL
        return STARVED if self.elapsed > self.patience_s else EXITED

    def watch(
        self, pid: int, judge: int, started: float
    ) -> tuple[int, tuple[int, resource.struct_rusage] | None]:
        """Why the run ended, and how the program exited if it did."""
        try:
            exited = [os.pidfd_open(pid)]
        except (AttributeError, OSError):
            exited = []
        self.fds += exited
        tick = TICK_S if LINUX and not self.flags & LONG_LIVED else 10 * TICK_S
        next_check, rest_until = started + tick, started + REST_S
        while True:
            now = time.monotonic()
            pipes = [] if now < rest_until else [self.out, self.err]
            wait = next_check - now if exited and pipes else REST_S
            ready = select.select([judge, *exited, *pipes], [], [], max(wait, 0))[0]
            reaped, status, usage = os.wait4(pid, os.WNOHANG)
            if reaped:
                return EXITED, (status, usage)
            if judge in ready:
                return CANCELLED, None
            moved = sum(self.drain(pipe) for pipe in pipes if pipe in ready)
            now = time.monotonic()
            if 0 < moved < 32768:
                rest_until = now + REST_S
            if self.written > self.output:
                return OUTPUT, None
            if now >= next_check:
                if reason := self.passed_limit(pid, now):
                    return reason, None
                next_check = now + tick

    def supervise(self, pid: int, judge: _socket.socket, started: float) -> None:
        if self.flags & DIRECT_OUTPUT:  # Its reader must notice when the program closes it.
            self.fds.remove(self.sink)
            os.close(self.sink)
        self.looked_at = started
        reason, ending = self.watch(pid, judge.fileno(), started)
        wall = time.monotonic() - started
        if ending is None:
            os.kill(pid, 9)
        try:  # noqa: SIM105
            os.killpg(pid, 9)
        except OSError:
            pass  # Nothing was left of the group.
        status, usage = ending or os.wait4(pid, 0)[1:]
        kill_orphans()
        self.drain(self.out)
        self.drain(self.err)
        if not reason and self.written > self.output:
            reason = OUTPUT
        if not reason and status and stored_bytes(self.disk) >= self.disk:
            reason = DISK
        if status and select.select([self.failure], [], [], 0)[0]:
            reason, status = NOT_STARTED, os.read(self.failure, 1)[0]
        for fd in self.fds:
            os.close(fd)
        cpu = usage.ru_utime + usage.ru_stime
        times = (int(seconds * 1e6) for seconds in (cpu, wall, self.asleep))
        sizes = max(self.peak, peak_of(usage)), UNWATCHED, self.written, self.stderr_total, self.stderr_kept
        judge.sendall(struct.pack("=10q", status, reason, *times, *sizes))
        if self.stderr_total:
            judge.sendall(STDERR_BUFFER[: self.stderr_kept])
            STDERR_BUFFER[:] = bytes(len(STDERR_BUFFER))


def peak_of(usage: resource.struct_rusage) -> int:
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


class Supervisor:
    """The process that answers the judge."""

    def __init__(self) -> None:
        """Receives the setup, and confines itself."""
        self.judge = judge = _socket.socket(fileno=0)
        self.rulesets: list[int] = []
        _, own_filters, child_filters = struct.unpack("=3Q", receive(judge, 24, self.rulesets))
        filters = [
            receive(judge, struct.unpack("=Q", receive(judge, 8, []))[0], [])
            for _ in range(own_filters + child_filters)
        ]
        self.child_filters = filters[own_filters:]
        limit(resource.RLIMIT_CORE, 1)
        limit(resource.RLIMIT_NOFILE, 256)
        for name in ("AS", "DATA", "FSIZE", "CPU", "NPROC"):  # A shell's soft limits are not ours.
            inherited = getattr(resource, f"RLIMIT_{name}")
            limit(inherited, resource.getrlimit(inherited)[1])
        shielded = {_signal.SIGINT, _signal.SIGTERM, _signal.SIGHUP, _signal.SIGQUIT}
        _signal.pthread_sigmask(_signal.SIG_SETMASK, shielded)
        _signal.signal(_signal.SIGINT, _signal.default_int_handler)
        try:
            self.kernel = Kernel() if LINUX else None
        except ImportError:  # A Python that was built without ctypes.
            if filters:
                raise
            self.kernel = None
        if self.kernel:
            self.kernel.option(36, 1)  # PR_SET_CHILD_SUBREAPER
        if self.kernel and filters:
            self.kernel.drop_privileges()
            for program in filters[:own_filters]:
                self.kernel.install(program)
        self.program: forkserver.Program | None = None
        self.loop = self.native_loop(sys.argv[1]) if any(sys.argv[1:]) and not forkserver.IS_PYPY else None

    def native_loop(self, path: str) -> ctypes.CDLL | None:
        if self.kernel is None:
            return None
        import ctypes

        try:
            library = ctypes.PyDLL(path)
        except OSError:  # It was compiled for another C library than this Python's.
            return None
        for program in self.child_filters:
            library.add_child_filter(program, len(program))
        library.serve_forks.restype = ctypes.POINTER(ctypes.c_char_p)
        return library

    def serve_natively(self, loop: ctypes.CDLL) -> list[bytes]:
        """As `serve`, once a program is loaded."""
        self.judge.detach()
        command = loop.serve_forks(self.rulesets[0] if self.rulesets else -1)
        words: list[bytes] = []
        while (word := command[len(words)]) is not None:
            words.append(word)
        return words

    def serve(self) -> list[bytes]:
        """Answer requests for ever. Returns only in a fork that is to run the program, with its command."""
        served = 0
        while True:
            if (served := served + 1) % COLLECT_EVERY == 0:
                gc.collect()
            fds: list[int] = []
            run = Run(receive(self.judge, 72, fds), fds)
            if run.flags & UNLOAD and self.program:
                os._exit(0)
            if run.flags & (CANCEL | UNLOAD):
                continue
            command = receive(self.judge, run.argv_bytes, []).split(b"\0")[:-1]
            if run.flags & LOAD:
                self.load(list(map(os.fsdecode, command)), run.wall_s)
                if self.program and self.loop:
                    return self.serve_natively(self.loop)
                continue
            run.open_streams()
            started = time.monotonic()
            if pid := os.fork():
                run.supervise(pid, self.judge, started)
            else:
                self.become_program(run, command)
                return command

    def load(self, words: list[str], patience_s: float) -> None:
        """Fork a supervisor that holds a program. Returns at once in that one, and here when it has gone."""
        told, tell = os.pipe()
        if not (pid := os.fork()):
            try:
                if self.kernel:
                    self.kernel.option(1, 9)  # PR_SET_PDEATHSIG, SIGKILL
                    self.kernel.option(36, 1)  # PR_SET_CHILD_SUBREAPER
                self.program = forkserver.Program(words)
            except BaseException:
                os._exit(1)
            usage = resource.getrusage(resource.RUSAGE_SELF)
            cpu_us = int((usage.ru_utime + usage.ru_stime) * 1e6)
            os.write(tell, struct.pack("=10q", 0, EXITED, cpu_us, 0, 0, peak_of(usage), 0, 0, 0, 0))
            os.close(told)
            os.close(tell)
            return
        os.close(tell)
        has_told = told in select.select([told, self.judge.fileno()], [], [], patience_s)[0]
        reply = os.read(told, 80) if has_told else b""
        os.close(told)
        if not reply:
            os.kill(pid, 9)
            os.waitpid(pid, 0)
        self.judge.sendall(reply or struct.pack("=10q", 0, DECLINED, *[0] * 8))
        if reply and os.waitpid(pid, 0)[1]:
            os._exit(1)  # It was killed, and the judge may be waiting for its answer.

    def become_program(self, run: Run, command: list[bytes]) -> None:
        """Confine this child, and start the command in it. Returns if it is to run the loaded program."""
        try:
            self.judge.detach()
            run.enter_child()
            if self.kernel:
                self.kernel.confine_child(self.rulesets[0] if self.rulesets else None, self.child_filters)
            _signal.pthread_sigmask(_signal.SIG_SETMASK, ())
            if self.program and not run.flags & NEW_INTERPRETER:
                os.closerange(3, 256)
                sys.modules.pop("resource", None)  # os.wait4 has imported it.
                return
            for fd in (run.input, run.sink, *self.rulesets):
                os.close(fd)
            for number in (_signal.SIGPIPE, _signal.SIGXFSZ):  # Python ignores these, and exec keeps that.
                _signal.signal(number, _signal.SIG_DFL)
            os.execv(command[0], command)
        except OSError as error:
            os.write(run.failure_end, bytes([error.errno or 1]))
            os._exit(127)


if __name__ == "__main__":
    if sys.argv[1:]:
        import forkserver  # type: ignore[import-not-found]

        forkserver.prepare()
        supervisor = Supervisor()
        if not forkserver.IS_PYPY:  # It would make each of its forks five times as slow.
            forkserver.forget_modules(keep=COLD_MODULES)
    else:
        for name in [name for name in os.environ if name.startswith(FOR_PROGRAM)]:
            os.environ[name.removeprefix(FOR_PROGRAM)] = os.environ.pop(name)
        supervisor = Supervisor()
    words = supervisor.serve()
    assert supervisor.program
    supervisor.program.run(words)
