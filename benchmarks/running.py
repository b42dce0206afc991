"""Running tests, against a bash loop, online-judge-tools and a bare spawn"""

import json
import os
import shlex
import shutil
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.tools import (
    ADD_CPP,
    ADD_PYTHON,
    JUDGE,
    MB,
    ROOT,
    Figure,
    additions,
    bare_command,
    call,
    judge,
    memory_samples,
    race,
)

TESTS = 1000
PYTHON_TESTS = 600
LOOP = 'for i in {folder}/*.in; do {program} < "$i" > out; diff -q out "${{i%.in}}.out" || exit 2; done'
HOG = (
    "#include <stdlib.h>\nint main() { volatile char *p = malloc(SIZE); "
    "for (long i = 0; i < SIZE; i += 512) p[i] = 1; }\n"
)
FLOOD = '#include <stdio.h>\nint main() { for (int i = 0; i < 20000000; i++) puts("123456789"); }\n'


def figures() -> Iterator[Figure]:
    Path("add.cpp").write_text(ADD_CPP)
    Path("add.py").write_text(ADD_PYTHON)
    for folder, count in (("one", 1), ("many", TESTS), ("some", PYTHON_TESTS), ("most", 10_000)):
        additions(folder, count)
    call("g++", "-O2", "-o", "add", "add.cpp")
    yield from _compiled()
    yield from _python()
    yield from _memory()
    suite = partial(call, *JUDGE, "run", "uva1589", ROOT / "solutions/uva1589/accepted/attack_map.cpp")
    yield Figure("a C++ submission on the Xiangqi suite", race(5, {"suite": suite})["suite"], "s", most=1)


def _run(folder: str, source: str, jobs: int = 1) -> None:
    assert f"AC {source}" in call(*JUDGE, "run", folder, source, "-j", jobs)


def _spawn_each(folder: str, command: list[str]) -> None:
    """The floor: no limits, no isolation, no look at the output."""
    for name in os.listdir(folder):
        if name.endswith(".in"):
            streams = [
                (os.POSIX_SPAWN_OPEN, 0, f"{folder}/{name}", os.O_RDONLY, 0),
                (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
            ]
            os.waitpid(os.posix_spawn(command[0], command, {}, file_actions=streams), 0)


def _oj() -> list[str]:
    """With a fresh record of its update check, so that it asks no server."""
    program = shutil.which("oj") or shutil.which("oj", path=os.path.dirname(sys.executable))
    if program is None:
        sys.exit("this needs online-judge-tools: install the extra [bench]")
    record = Path(os.environ["XDG_CACHE_HOME"], "online-judge-tools/pypi.json")
    record.parent.mkdir(parents=True, exist_ok=True)
    checked = {"time": int(time.time()), "version": "0.0.0"}
    record.write_text(json.dumps(dict.fromkeys(("online-judge-tools", "online-judge-api-client"), checked)))
    return [program, "test", "-c", "./add", "-d"]


def _compiled() -> Iterator[Figure]:
    oj = _oj()
    taken = race(
        11,
        {
            "one": partial(_run, "one", "add.cpp"),
            "many": partial(_run, "many", "add.cpp"),
            "spawn": partial(_spawn_each, "many", bare_command("add.cpp")),
            "loop": partial(call, "bash", "-c", LOOP.format(folder="many", program="./add")),
            "oj": partial(call, *oj, "one"),
        },
    )
    many, each, floor = taken["many"], (taken["many"] - taken["one"]) / (TESTS - 1), taken["spawn"] / TESTS
    yield Figure(
        "1,000 C++ tests",
        many / taken["loop"],
        "times a bash loop",
        f"{many:.2f} s and {taken['loop']:.2f} s",
        most=1,
    )
    theirs = race(1, {"oj": partial(call, *oj, "many")})["oj"]
    yield Figure("the same", many / theirs, "times online-judge-tools", f"{theirs:.2f} s")
    yield Figure(
        "one more test",
        each / floor,
        "times posix_spawn",
        f"{each * 1e3:.2f} ms and {floor * 1e3:.2f} ms",
        most=1.5,
    )
    yield Figure(
        "a one-test run",
        taken["one"] / taken["oj"],
        "times online-judge-tools",
        f"{taken['one']:.3f} s and {taken['oj']:.3f} s",
        most=0.5,
    )


def _python() -> Iterator[Figure]:
    command = bare_command("add.py")
    taken = race(
        3,
        {
            "one": partial(_run, "one", "add.py"),
            "single": partial(_run, "some", "add.py"),
            "spawn": partial(_spawn_each, "some", command),
            "double": partial(_run, "some", "add.py", 2),
            "loop": partial(call, "bash", "-c", LOOP.format(folder="some", program=shlex.join(command))),
        },
    )
    each, floor = (taken["single"] - taken["one"]) / (PYTHON_TESTS - 1), taken["spawn"] / PYTHON_TESTS
    yield Figure(
        "one more Python test",
        each / floor,
        "times a cold interpreter",
        f"{each * 1e3:.1f} ms and {floor * 1e3:.1f} ms",
        most=1.15,
    )
    yield Figure(f"{PYTHON_TESTS} Python tests", taken["single"] / taken["loop"], "times a bash loop")
    yield Figure(
        "two jobs on them",
        taken["single"] / taken["double"],
        "times as fast as one",
        f"{taken['double']:.2f} s and {taken['single']:.2f} s",
        least=1.7,
    )


def _memory() -> Iterator[Figure]:
    for size in (2, 20, 200):
        Path("hog.c").write_text(HOG.replace("SIZE", str(size * MB)))
        ours = judge("run", "one", "hog.c", "--time-limit", 10)["submissions"][0]["tests"][0]["memory_bytes"]
        call("/usr/bin/time", "-v", "-o", "usage", *bare_command("hog.c"))
        theirs = (
            int(Path("usage").read_text().split("Maximum resident set size (kbytes):")[1].split()[0]) * 1024
        )
        detail = f"{ours / MB:.1f} MB and {theirs / MB:.1f} MB"
        yield Figure(
            f"the peak of a {size} MB program",
            abs(ours - theirs) / MB,
            "MB from /usr/bin/time",
            detail,
            most=max(2, 0.05 * size),
        )
    yield Figure(
        "the judge with 10,000 tests",
        max(memory_samples("run", "most", "add.cpp", "--json")) / MB,
        "MB",
        most=150,
    )
    Path("flood.c").write_text(FLOOD)
    Path("one/0.out").write_bytes(b"123456789\n" * 19_999_999 + b"0\n")
    peak = max(memory_samples("run", "one", "flood.c", "--output-limit", 256, "--time-limit", 20))
    yield Figure("the judge with a 200 MB output that is wrong at its end", peak / MB, "MB", most=150)
