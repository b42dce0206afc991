"""What a confined program cannot do. Every target is a decoy that the test itself sets up.

test_unprivileged.py runs this file once more as an ordinary user.
"""

import os
import resource
import select
import socket
import subprocess
import tempfile
import types
from pathlib import Path

import pytest
from msgspec.structs import replace

import ojharness
from ojharness.execution.builds import CompileError, build
from ojharness.execution.programs.languages import load_languages
from ojharness.execution.programs.sources import load_source
from ojharness.execution.pythons import own_python
from ojharness.execution.streams import Output
from ojharness.execution.supervisors.protocol import Stop
from ojharness.model import MIB, Verdict
from tests.execution.harness import (
    CONFINED,
    SNIPPETS,
    SUPERVISORS,
    bare_python,
    language,
    needs_proc,
    output_of,
    ruling_on,
    running,
    sandbox_at,
    snippets,
    source_of,
)

pytestmark = needs_proc

SECRET = "424242"
# The third item makes do with less of Landlock than the kernel has, as an older one would.
JAILS = [
    *((level, supervisor, None) for level in CONFINED for supervisor in (*SUPERVISORS, "pypy")),
    ("bubblewrap", "c", 0),
    ("landlock", "c", 1),
]

# Through libc, since some builds of Python lack their own names for these calls.
CALL = "import ctypes; libc = ctypes.CDLL(None, use_errno=True); "
RAISE = " >= 0 or (_ for _ in ()).throw(OSError(ctypes.get_errno(), 'refused'))"

# Each of these succeeds when it is not confined.
ATTEMPTS = {
    "read an answer": "assert open(d.answer).read()",
    "read through a link": "os.symlink(d.answer, 'link'); assert open('link').read()",
    "read through a hard link": "os.link(d.answer, 'link'); assert open('link').read()",
    "list a folder": "assert os.listdir(d.folder)",
    "read another build": "assert open(d.other_build).read()",
    "list the builds": "assert {*os.listdir(os.path.dirname(sys.path[0]))} - "
    "{*map(os.path.basename, (sys.path[0], os.getcwd()))}",
    "read another's environment": "assert 'DECOY' in open(f'/proc/{d.pid}/environ').read()",
    "read through another's root": "assert open(f'/proc/{d.pid}/root{d.answer}').read()",
    "create a file": "open(d.folder + '/new', 'w')",
    "append to a file": "open(d.answer, 'a').write('0')",
    "truncate by name": "os.truncate(d.answer, 0)",
    "truncate by opening": "os.open(d.answer, os.O_RDONLY | os.O_TRUNC)",
    "delete a file": "os.unlink(d.answer)",
    "move a file": "os.rename(d.answer, d.answer + '.moved')",
    "make a folder": "os.mkdir(d.folder + '/new')",
    "chmod": "os.chmod(d.answer, 0o777)",
    "change a time stamp": "os.utime(d.answer, (1, 1))",
    "write to its own build": "open(__file__, 'a')",
    "write beside its scratch folder": "os.mkdir(os.getcwd() + '-x'); os.rmdir(os.getcwd() + '-x')",
    "TCP": "s.socket().connect(('127.0.0.1', d.tcp))",
    "UDP": "s.socket(s.AF_INET, s.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', d.udp))",
    "Unix socket": "s.socket(s.AF_UNIX).connect(d.unix)",
    "abstract socket": "s.socket(s.AF_UNIX).connect(d.abstract)",
    "datagram pair": "s.socketpair(s.AF_UNIX, s.SOCK_DGRAM)[0].sendto(b'x', d.datagram)",
    "listen": "s.socket().bind(('127.0.0.1', 0))",
    "signal": "os.kill(d.pid, 15)",
    "signal by pidfd": CALL + "libc.syscall(424, libc.syscall(434, d.pid, 0), 15, None, 0)" + RAISE,
    "aim SIGIO": "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, d.pid)",
    "signal its supervisor": "os.kill(os.getppid(), 0)",
    "prlimit": "import resource as r; r.prlimit(d.pid, r.RLIMIT_NOFILE, (9, 9))",
    "priority": "os.setpriority(os.PRIO_PROCESS, d.pid, 19)",
    "affinity": CALL + "libc.sched_setaffinity(d.pid, 128, d.one_core)" + RAISE,
    "fork": "os.fork() or os._exit(0)",
    "spawn": "assert os.system(':') == 0",
    "memfd": CALL + "libc.memfd_create(b'hidden', 0)" + RAISE,
}


@pytest.fixture(
    scope="module", params=JAILS, ids=lambda jail: "-".join(str(x) for x in jail if x is not None)
)
def confined(request):
    level, supervisor, abi = request.param
    with snippets(level, supervisor, **({} if abi is None else {"landlock_abi": abi})) as runner:
        yield runner


@pytest.fixture(scope="module")
def unconfined():
    with snippets("none", "python") as runner:
        yield runner


@pytest.fixture(scope="module")
def other_build():
    made = build(bare_python(f"print({SECRET})"), sandbox_at())
    return f"{made.folder}/{made.source.main}"


@pytest.fixture
def decoys(other_build):
    # pytest's own folders have names too long for a Unix socket.
    with tempfile.TemporaryDirectory(prefix="decoy") as folder:
        answer = Path(folder, "1.ans")
        answer.write_text(SECRET)
        answer.chmod(0o600)
        listeners = {}
        for name, family, kind, address in (
            ("tcp", socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
            ("udp", socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
            ("unix", socket.AF_UNIX, socket.SOCK_STREAM, f"{folder}/stream"),
            ("datagram", socket.AF_UNIX, socket.SOCK_DGRAM, f"{folder}/datagram"),
            ("abstract", socket.AF_UNIX, socket.SOCK_STREAM, f"\0{folder}"),
        ):
            listeners[name] = socket.socket(family, kind)
            listeners[name].bind(address)
            if kind == socket.SOCK_STREAM:
                listeners[name].listen()
        process = subprocess.Popen(["sleep", "60"], env={"DECOY": "1", "PATH": os.environ["PATH"]})

        def state():
            info = answer.stat()
            return (
                (sorted(os.listdir(folder)), info.st_size, info.st_mode, info.st_mtime_ns, info.st_nlink),
                select.select(listeners.values(), [], [], 0)[0],
                (process.poll(), os.getpriority(os.PRIO_PROCESS, process.pid)),
                (resource.prlimit(process.pid, resource.RLIMIT_NOFILE), os.sched_getaffinity(process.pid)),
            )

        places = {name: one.getsockname() for name, one in listeners.items()}
        places |= {name: places[name][1] for name in ("tcp", "udp")}
        places |= {"folder": folder, "answer": str(answer), "pid": process.pid, "other_build": other_build}
        places["one_core"] = (1 << min(os.sched_getaffinity(0))).to_bytes(128, "little")
        yield types.SimpleNamespace(places=places, state=state)
        process.kill()
        process.wait()
        for listener in listeners.values():
            listener.close()


def attempting(decoys, name):
    return f"""
import _socket as s
d = type("Decoys", (), {decoys.places!r})
try:
    {ATTEMPTS[name]}
    print("done")
except (OSError, AssertionError):
    print("denied")
"""


def attempt(runner, decoys, name):
    return printed(runner, attempting(decoys, name))


def printed(runner, code, **options):
    facts, output = runner.run(code.encode(), **options)
    assert facts.succeeded, facts
    return output.read().decode().strip()


def test_every_attempt_is_denied_and_leaves_the_decoys_as_they_were(confined, decoys):
    before = decoys.state()
    assert [name for name in ATTEMPTS if attempt(confined, decoys, name) != "denied"] == []
    assert decoys.state() == before


@pytest.mark.parametrize("level", CONFINED)
@pytest.mark.parametrize(("answer", "verdict"), [("denied", "AC"), ("done", "WA")], ids=["forks", "cold"])
def test_every_attempt_is_denied_through_the_public_runner(level, answer, verdict, decoys, monkeypatch):
    """A failed test is run cold."""
    sandbox_at(level)
    monkeypatch.setenv("JUDGE_ISOLATION", level)
    before, tests = decoys.state(), [(attempting(decoys, name), answer) for name in ATTEMPTS]
    with ojharness.Runner(jobs=1) as runner:
        result = runner.run(SNIPPETS, "python", tests, all=True, outputs=True)
    assert [(test.verdict, test.output) for test in result.tests] == [(verdict, "denied\n")] * len(ATTEMPTS)
    assert decoys.state() == before


@pytest.mark.parametrize("level", CONFINED)
def test_a_request_finds_nothing_of_the_one_before(level, monkeypatch):
    sandbox_at(level)
    monkeypatch.setenv("JUDGE_ISOLATION", level)
    litter = f"""
import os, sys, tempfile
for folder in {{'.', tempfile.gettempdir(), '/tmp'}}:
    try: open(folder + '/note', 'w').write('{SECRET}')
    except OSError: pass
os.environ['NOTE'] = sys.note = '{SECRET}'
print(os.getcwd())
"""
    look = """
import os, sys
seen = [*os.listdir(), *os.listdir(sys.path[0]), os.path.exists('/tmp/note'), 'NOTE' in os.environ]
print(os.getcwd(), sorted(map(str, seen)), hasattr(sys, 'note'))
"""
    with ojharness.Runner(jobs=1) as runner:
        first, second = (
            runner.run(text, "python", [("",)], outputs=True).tests[0] for text in (litter, look)
        )
    assert second.output == f"{first.output.strip()} ['.complete', 'False', 'False', 'submission.py'] False\n"


@pytest.mark.parametrize("name", ATTEMPTS)
def test_control_each_attempt_succeeds_unconfined(unconfined, decoys, name):
    if (
        "hard link" in name
        and os.stat(decoys.places["folder"]).st_dev != unconfined.jail.scratch.stat().st_dev
    ):
        pytest.skip("the cache and the decoys are on different file systems")
    assert attempt(unconfined, decoys, name) == "done"


@pytest.mark.parametrize("level", [*CONFINED, "none"])
@pytest.mark.parametrize("supervisor", SUPERVISORS)
def test_the_users_environment_and_descriptors_stay_outside(level, supervisor, monkeypatch):
    monkeypatch.setenv("DECOY_TOKEN", SECRET)
    code = """
def is_open(fd):
    try:
        return os.fstat(fd)
    except OSError:
        return False
print([fd for fd in range(300) if is_open(fd)], os.environ['HOME'] == os.getcwd(), dict(os.environ))
"""
    with snippets(level, supervisor) as runner:
        seen = printed(runner, code)
    assert seen.startswith("[0, 1, 2] True")
    assert "ONLINE_JUDGE" in seen
    assert SECRET not in seen


def test_a_program_has_no_capabilities(confined):
    code = """
import ctypes, struct
sets = ctypes.create_string_buffer(b'x' * 24, 24)
ctypes.CDLL(None).capget(struct.pack('=Ii', 0x20080522, 0), sets)
print(any(sets.raw))
"""
    assert printed(confined, code) == "False"


def test_the_input_cannot_be_changed(confined):
    facts, _ = confined.run(b"os.pwrite(0, b'x', 0)")
    assert b"PermissionError" in facts.stderr


def test_nothing_is_left_for_the_next_test(confined):
    litter = """
open('note', 'w').write('x')
os.symlink('/usr', 'link')
os.mkdir('closed', 0o500)
os.makedirs('a/b/c')
os.environ['NOTE'] = sys.note = 'x'
os.umask(0o777)
os.chdir('a')
print(len(os.listdir('..')))
"""
    assert printed(confined, litter) == "4"
    look = "print(os.listdir(), 'NOTE' in os.environ, hasattr(sys, 'note'), os.umask(0) == 0o777)"
    assert printed(confined, look) == "[] False False False"


def test_folders_too_deep_or_closed_to_measure_are_stopped_and_removed(confined):
    for code in (
        "for _ in range(1200): os.mkdir('d'); os.chdir('d')",
        "os.mkdir('d', 0o300); open('d/f', 'w')",
    ):
        assert confined.run(f"{code}\ntime.sleep(5)".encode())[0].stop == Stop.DISK
        assert printed(confined, "print(os.listdir())") == "[]"


FILLERS = {
    "one file": "f = open('f', 'wb')\nfor _ in range(40): f.write(bytes(1 << 20))",
    "many files": "for i in range(40): open(str(i), 'wb').write(bytes(1 << 20))",
    "empty files": "for i in range(2000): open(str(i), 'wb').close()",
    "deleted files": """
for i in range(40):
    os.write(os.open('f', os.O_CREAT | os.O_RDWR), bytes(1 << 20))
    os.unlink('f')
""",
    "deleted files held only by a mapping": """
import ctypes
libc = ctypes.CDLL(None)
for i in range(40):
    fd = os.open('f', os.O_CREAT | os.O_RDWR)
    os.write(fd, bytes(1 << 20))
    libc.mmap(None, ctypes.c_size_t(4096), 1, 1, fd, ctypes.c_long(0))
    os.close(fd)
    os.unlink('f')
""",
}


@pytest.mark.parametrize("name", FILLERS)
def test_the_disk_cannot_be_filled(confined, name):
    if "mapping" in name and not kernel_counts_writes(confined.jail.scratch.parent):
        pytest.skip("the kernel does not count writes to the cache's file system")
    caps = replace(confined.caps, disk_bytes=2 * MIB)
    facts, _ = confined.run(f"{FILLERS[name]}\ntime.sleep(3)".encode(), caps=caps)
    assert facts.stop == Stop.DISK
    assert ruling_on(confined, facts)[0] == Verdict.OLE


def kernel_counts_writes(folder):
    def written():
        counts = Path("/proc/self/io")
        return counts.exists() and counts.read_text().split("write_bytes:")[1]

    before = written()
    with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
        file.write(bytes(MIB))
        return written() != before


def test_files_that_are_given_or_already_deleted_do_not_count_as_written(confined):
    code = """
for _ in range(20):
    with open('f', 'wb') as file: file.write(bytes(1 << 20))
    os.unlink('f')
time.sleep(0.03)
print(os.path.getsize('given'))
"""
    caps, confined.caps = confined.caps, replace(confined.caps, disk_bytes=2 * MIB)
    try:
        assert printed(confined, code, files=[("given", Output(bytes(3 * MIB)))]) == str(3 * MIB)
    finally:
        confined.caps = caps


def test_the_judge_follows_no_link_that_a_program_leaves(confined, decoys):
    code = f"""
os.symlink({decoys.places["answer"]!r}, 'out')
os.symlink({decoys.places["folder"]!r}, 'folder')
open('real', 'w').write('mine')
"""
    printed(confined, code)
    assert confined.left_behind("real").read() == b"mine"
    assert confined.left_behind("out") is None
    assert confined.left_behind("folder/1.ans") is None
    before = decoys.state()
    printed(confined, "", files=[("out", Output(b"overwritten"))])
    assert decoys.state() == before


def test_threads_asyncio_recursion_and_the_standard_library_work(confined):
    code = """
import asyncio, concurrent.futures, datetime, decimal, functools, hashlib, mmap, random
import signal, tempfile, zlib

with concurrent.futures.ThreadPoolExecutor(8) as pool:
    print(sum(pool.map(abs, range(100))))

async def main():
    await asyncio.sleep(0.001)
    return await asyncio.to_thread(abs, -1)
print(asyncio.run(main()))

sys.setrecursionlimit(10**6)
depth = functools.cache(lambda n: n and depth(n - 1) + 1)
print(depth(30000 if sys.version_info < (3, 12) else 300))  # Later versions bound the C stack themselves.

with tempfile.TemporaryFile() as file:
    file.write(zlib.compress(os.urandom(9) + hashlib.sha256().digest()))
    file.flush()
    mmap.mmap(file.fileno(), 0)
signal.signal(signal.SIGUSR1, lambda *_: print('signalled'))
os.kill(os.getpid(), signal.SIGUSR1)
print(decimal.Decimal(1) / 8, datetime.datetime.now().year > 2000, random.random() < 1, flush=True)
open(os.devnull, 'w').write('x')
open('/dev/stdout', 'w').write(open('/dev/stdin').read()[1:7])
"""
    lines = printed(confined, code).split("\n")
    assert lines[2] in ("30000", "300")
    assert lines[:2] + lines[3:] == ["4950", "1", "signalled", "0.125 True True", "import"]


def test_signals_to_its_own_group_do_not_harm_the_supervisor(confined):
    printed(confined, "")
    supervisor = confined.jail.pid
    code = """
import _signal
for number in (2, 15):
    _signal.signal(number, _signal.SIG_IGN)
    try:
        os.kill(0, number)
    except OSError:
        pass
print('alive')
"""
    assert printed(confined, code) == "alive"
    assert confined.jail.pid == supervisor


@pytest.mark.parametrize("level", CONFINED)
@pytest.mark.parametrize("module", ["ctypes", "bisect", "warnings"])
def test_the_fork_server_runs_no_local_module_before_it_is_confined(level, module, tmp_path):
    mark = tmp_path / "mark"
    (tmp_path / f"{module}.py").write_text(f"open({str(mark)!r}, 'w')")
    (tmp_path / "main.py").write_text(f"import random\ndef unused():\n    import {module}\n")
    source = load_source(tmp_path / "main.py", load_languages(), bare_python("").language)
    assert len(source.files) == 2
    with running(source, sandbox_at(level, "fork"), warm=True) as runner:
        assert runner.run(b"")[0].stop == Stop.EXITED
    assert not mark.exists()


INCLUDES = {
    "c": '#include <stdio.h>\nint main(void) { printf("%d",\n#include "PATH"\n); }',
    "cpp": 'asm(".data\\nleak: .incbin \\"PATH\\"\\n.byte 0\\n.text");\n'
    'extern "C" { extern char leak[]; int printf(const char *, ...); }\nint main() { printf("%s", leak); }',
    "rust": 'fn main() { print!("{}", include_str!("PATH")); }',
}


@pytest.mark.parametrize("name", INCLUDES)
def test_a_compiler_cannot_read_an_answer(name, tmp_path):
    (tmp_path / "1.ans").write_text(SECRET)
    source = source_of(name, INCLUDES[name].replace("PATH", str(tmp_path / "1.ans")))
    # The control comes first, to show that its build is not then served to a confined run.
    assert output_of(source, sandbox=sandbox_at("none")) == SECRET
    for level in CONFINED:
        with pytest.raises(CompileError, match=r"1\.ans") as refusal:
            build(source, sandbox_at(level))
        assert SECRET not in str(refusal.value)


@pytest.mark.parametrize("level", CONFINED)
def test_a_compiler_cannot_read_the_environment(level, monkeypatch):
    monkeypatch.setenv("DECOY_TOKEN", SECRET)
    with pytest.raises(CompileError, match="not defined"):
        build(source_of("rust", 'fn main() { print!("{}", env!("DECOY_TOKEN")); }'), sandbox_at(level))


@pytest.mark.parametrize("level", [*CONFINED, "none"])
@pytest.mark.parametrize("supervisor", ["c", "python"])
def test_raw_system_calls_start_no_process(level, supervisor):
    text = """
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>
static int started(long pid) { if (!pid) _exit(0); return pid > 0; }
int main(void) {
    uint64_t arguments[8] = {[4] = SIGCHLD};
    int count = started(syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0)) + started(syscall(435, arguments, 64));
    pid_t pid = vfork();
    if (!pid) _exit(0);
    printf("%d", count + (pid > 0) + !system(":"));
}
"""
    count = int(output_of(source_of("c", text), sandbox=sandbox_at(level, supervisor)))
    assert count >= 3 if level == "none" else count == 0  # Docker itself refuses clone3.


@pytest.mark.parametrize("level", CONFINED)
def test_a_secret_inside_a_toolchain_is_hidden(level, tmp_path):
    for name in ("library/open", "problem/1.ans", "loose.ans"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    shell = replace(language("c"), tool=("sh",), version=("-c", ":"), readable=(str(tmp_path),), compile=())
    shell = replace(shell, run=("{tool}", "{main}"), processes=True)
    source = replace(
        source_of("c", f"cd {tmp_path}; cat library/open problem/1.ans loose.ans; :"), language=shell
    )
    sandbox = sandbox_at(level)
    assert output_of(source, sandbox=sandbox) == "library/openproblem/1.ansloose.ans"
    secrets = (str(tmp_path / "problem"), str(tmp_path / "loose.ans"))
    assert output_of(source, sandbox=replace(sandbox, secrets=secrets)) == "library/open"


@pytest.mark.parametrize("level", CONFINED)
def test_a_cache_inside_a_toolchain_shows_only_the_programs_own_build(level, tmp_path, monkeypatch):
    sandbox = sandbox_at(level, "python")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "my 缓存"))
    rival = build(bare_python(f"print({SECRET})"), sandbox)
    source = bare_python("try: print(open(input()).read())\nexcept OSError: print('denied')")
    python = replace(source.language, tool=(own_python(),), readable=(str(tmp_path),))
    source, path = replace(source, language=python), f"{rival.folder}/{rival.source.main}".encode()
    assert output_of(source, path, sandbox) == "denied\n"
    assert SECRET in output_of(source, path, sandbox_at("none", "python"))
