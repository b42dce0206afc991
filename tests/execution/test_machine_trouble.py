"""A full disk, an inherited limit or a damaged cache heals, or is JE with its cause."""

import json
import os
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from ojharness.errors import MachineFault
from ojharness.execution.isolation import jail
from ojharness.execution.streams import Output
from ojharness.judging import oracle
from tests.execution.harness import descendants, eventually, language, needs_proc, snippets
from tests.support import ADD, COMMAND, additions, judge, needs, needs_sandbox, under_ulimit, write

pytestmark = [needs_proc, pytest.mark.usefixtures("here")]

ADD_C = '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }\n'
CRASH_C = "int main() { return *(volatile int *)0; }\n"


def test_a_full_disk_is_named_and_nothing_of_it_is_kept(here):
    needs("c")
    needs_sandbox()
    (here / "small").mkdir()
    private = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-ec"]
    mount = "mount -t tmpfs -o size=16m small small"
    if not shutil.which("unshare") or subprocess.run([*private, mount], capture_output=True).returncode:
        pytest.skip("a small disk cannot be mounted here")
    additions(1)
    write(
        {
            "a.c": ADD_C,
            "b.c": ADD_C + "\n",
            "loud.py": (
                "import tempfile\nfile = tempfile.TemporaryFile()\nfile.write(bytes(10**6))\nfile.flush()\n"
            )
            + ADD,
            "silent.c": "#define _GNU_SOURCE\n#include <fcntl.h>\n#include <stdio.h>\n#include <unistd.h>\n"
            'char a[1 << 20];\nint main() { int fd = open(".", O_TMPFILE | O_RDWR, 0600);\n'
            'puts(write(fd, a, sizeof a) == sizeof a ? "2" : "0"); }\n',
        }
    )
    run = f"XDG_CACHE_HOME=$PWD/small {shlex.join(COMMAND)} run t a.c loud.py silent.c -j 1 --json"
    script = f"""{mount}; {run} > /dev/null
        head -c $(( ($(df -k --output=avail small | tail -1) - 400) * 1024 )) /dev/zero > small/ballast
        {run} b.c --resume > full.json || true; rm small/ballast; {run} b.c --resume > roomy.json"""
    subprocess.run([*private, script], check=True)
    full, roomy = (json.loads(Path(name).read_text())["submissions"] for name in ("full.json", "roomy.json"))
    assert [one["verdict"] for one in full] == ["AC", "JE", "JE", "JE"]
    assert all("the disk of the cache folder" in one["message"] for one in full[1:])
    assert [one["verdict"] for one in roomy] == ["AC"] * 4


def test_a_complaint_that_the_machine_does_not_bear_out_is_the_programs_own():
    needs("c")
    additions(1)
    write({"a.c": "#error No space left on device\n", "b.py": "exit('Disk quota exceeded; out of memory')\n"})
    assert judge("run", "t", "a.c", "b.py", "--json").verdicts == {"a.c": "CE", "b.py": "RTE"}


@pytest.mark.parametrize("name", ["java", "javascript"])
def test_a_runtime_that_lacks_address_space_names_the_limit(name):
    file = f"echo{language(name).extensions[0]}"
    write({"t/1.in": "1\n", "t/1.ans": "1\n", file: language(name).echo})
    assert judge("run", "t", file).code == 0
    outcome = under_ulimit("-v 600000", "run", "t", file, "--time-limit", 0.1, "--json")
    assert (outcome.code, outcome.first["verdict"]) == (3, "JE")
    assert "by `ulimit -Hv`" in outcome.first["message"]
    assert under_ulimit("-Sv 600000", "run", "t", file).code == 0


def test_a_programs_own_faults_stay_its_own_under_a_limit():
    needs("c")
    additions(1)
    write({"ok.c": ADD_C, "crash.c": CRASH_C, "raises.py": "1 / 0\n", "bad.c": "int main( {\n"})
    write({"hog.py": "[0] * 10**11\n"})
    outcome = under_ulimit(
        "-v 2500000", "run", "t", "ok.c", "crash.c", "raises.py", "bad.c", "hog.py", "--json"
    )
    assert list(outcome.verdicts.values()) == ["AC", "RTE", "RTE", "CE", "MLE"]


@pytest.mark.parametrize(
    ("limit", "file", "text"),
    [
        ("-f 500", "s.c", ADD_C + "// Built under this limit only.\n"),
        ("-f 500", "s.py", "open('f', 'wb').write(bytes(10**6))\n" + ADD),
        ("-f 500", "s.py", "print(' ' * 10**6)\n" + ADD),
        ("-f 500", "s.py", "try: open('f', 'wb').write(bytes(10**6))\nexcept OSError: exit()\n" + ADD),
        ("-v 300000", "s.py", "a = bytearray(350 << 20)\n" + ADD),
        ("-d 100000", "s.py", "a = bytearray(150 << 20)\n" + ADD),
        ("-n 40", "s.py", "a = [open('/dev/null') for _ in range(100)]\n" + ADD),
        ("-s 8192", "s.c", ADD_C.replace("int a, b;", "int a, b; volatile char big[20 << 20]; big[0] = 0;")),
        ("-t 1", "s.py", "import time\nwhile time.process_time() < 1.5: pass\n" + ADD),
        (
            "-s 8192",
            "s.c",
            "int f(int n) { volatile char a[999]; a[n % 9] = 0; return n ? f(n - 1) + a[n % 9] : 0; }\n"
            + ADD_C.replace("a + b", "a + b + f(40000)"),
        ),
    ],
)
def test_each_inherited_limit_is_named(limit, file, text):
    needs("c")
    additions(1)
    write({file: text})
    words = "run", "t", file, "--memory-limit", 512, "--time-limit", 5, "--json"
    outcome = under_ulimit(limit, *words)
    assert (outcome.code, outcome.first["verdict"]) == (3, "JE")
    assert f"`ulimit -H{limit[1]}`" in outcome.first["message"]
    assert limit == "-t 1" or judge(*words).code == 0


SWALLOWS = {
    "malloc.c": "#include <stdlib.h>\n"
    + ADD_C.replace("int a, b;", "int a, b; void *volatile p = malloc(900 << 20); if (!p) return 0;"),
    "pieces.c": "#include <stdlib.h>\n"
    + ADD_C.replace(
        "int a, b;",
        "int a, b; void *volatile p; for (a = 0; a < 9; a++) if (!(p = malloc(100 << 20))) return 0;",
    ),
    "global.c": "volatile char big[900 << 20];\n" + ADD_C.replace("a + b", "a + b + big[5]"),
    "except.py": "try:\n    a = bytes(900 << 20)\nexcept MemoryError:\n    exit()\n" + ADD,
}


@pytest.mark.parametrize("limit", ["-v 700000", "-d 700000"])
def test_a_refused_allocation_that_is_swallowed_is_named_and_other_failures_stay(limit):
    needs("c")
    additions(1)
    own = {"wrong.py": "a = bytes(99 << 20)\nprint(0)\n", "crash.c": CRASH_C}
    write(SWALLOWS | own)
    assert judge("run", "t", *SWALLOWS).code == 0
    results = under_ulimit(limit, "run", "t", *SWALLOWS, *own, "--json").json["submissions"]
    assert [one["verdict"] for one in results] == ["JE"] * len(SWALLOWS) + ["WA", "RTE"]
    assert all(f"`ulimit -H{limit[1]}`" in one["message"] for one in results[: len(SWALLOWS)])


@pytest.mark.parametrize("spared", [".complete", "nothing"])
def test_a_zeroed_cache_is_rebuilt(spared, here):
    needs("c")
    additions(1)
    write({"s.c": ADD_C, "s.py": ADD})
    command = [*COMMAND, "run", "t", "s.c", "s.py", "--resume", "-j", "1"]
    env = {**os.environ, "XDG_CACHE_HOME": str(here / "cache")}
    subprocess.run(command, env=env, check=True, capture_output=True)
    for path in (here / "cache").rglob("*"):
        if path.is_file() and not path.is_symlink() and path.name != spared:
            path.write_bytes(bytes(path.stat().st_size))
    assert subprocess.run(command, env=env, capture_output=True).returncode == 0


def test_a_compilers_own_cache_is_given_up_when_it_is_damaged(here):
    compile = "[sh, -c, 'test -e {cache}/x || echo 2 > {cache}/x; grep 2 {cache}/x > made || ls {cache}/x/y']"
    entry = (
        f"toy: {{extensions: [.toy], tool: sh, version: [-c, 'echo {here}'], "
        f"compile: {compile}, run: 'cat {{folder}}/made'}}\n"
    )
    additions(1)
    write({"problems/.keep": "", "languages.yaml": entry, "a.toy": "a", "b.toy": "b"})
    assert judge("run", "t", "a.toy").code == 0
    [kept] = Path(os.environ["XDG_CACHE_HOME"]).glob("judge/compilers/*/x")
    kept.write_bytes(bytes(2))
    assert judge("run", "t", "b.toy").code == 0
    assert not kept.exists()


def kill_program(runner, number=signal.SIGKILL):
    runner.start(
        b"open('started', 'w'); os.path.exists('again') or time.sleep(60); print('done')", files=(files := [])
    )
    assert eventually((runner.jail.scratch / "started").exists)
    os.kill(descendants(runner.jail.pid)[-1], number)
    return files


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_program_that_is_killed_from_outside_runs_again(number):
    with snippets(None) as runner:
        kill_program(runner, number).append(("again", Output()))
        assert runner.finish()[1].read() == b"done\n"
        assert runner.run(b"os.kill(os.getpid(), 9)")[0].exit_code == -signal.SIGKILL


def test_the_kernels_killing_for_lack_of_memory_is_named(monkeypatch):
    with snippets(None) as runner:
        kill_program(runner)
        monkeypatch.setattr(jail, "memory_kills", lambda: 1 << 60)
        with pytest.raises(MachineFault, match="the machine ran out of memory"):
            runner.finish()


def test_a_program_can_ask_who_it_runs_as():
    write({"t/1.in": "\n", "t/1.ans": "judge\n", "s.py": "import getpass\nprint(getpass.getuser())\n"})
    assert judge("run", "t", "s.py").code == 0


def test_a_reference_that_wrote_to_a_nearly_full_disk_gives_no_answer(monkeypatch):
    monkeypatch.setattr(oracle, "lack_of_room", lambda wanted: "the disk is full")
    write({"p/1.in": "1 1\n", "p.yaml": "reference: r.py\n", "r.py": "open('f', 'w')\n", "s.py": ADD})
    outcome = judge("run", "p.yaml", "s.py", "-j", 1)
    assert (outcome.code, "may have spoiled the answer of r.py" in outcome.err) == (3, True)
