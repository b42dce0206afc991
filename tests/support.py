"""Calling the command line as a user does, and the small problems that many tests share."""

import contextlib
import functools
import io
import json
import os
import re
import shlex
import subprocess
import sys
import textwrap
import time
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest

from ojharness.cli import execute
from ojharness.errors import UsageError
from ojharness.execution.isolation.levels import find_sandbox
from ojharness.scheduling import local
from ojharness.scheduling.worker import Worker
from tests.execution.harness import language

ROOT = Path(__file__).resolve().parents[1]
COMMAND = [sys.executable, str(ROOT / "judge.py")]

ADD = "print(sum(map(int, input().split())))\n"
ONLY_SMALL = "a, b = map(int, input().split())\nprint(a + b if a < 3 else 0)\n"
SUM_SPEC = """
    input:
      lines:
        - n
        - a[n]
      values: {n: 1..100, a: -1000..1000}
"""
SUM = "input()\nprint(sum(map(int, input().split())))\n"
SUM_OF_POSITIVES = "input()\nprint(sum(x for x in map(int, input().split()) if x > 0))\n"


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def first(self):
        return self.json["submissions"][0]

    @property
    def found(self):
        return self.json["counterexample"]

    @property
    def verdicts(self):
        return {Path(one["path"]).name: one["verdict"] for one in self.json["submissions"]}

    def findings(self, level):
        found = [one for problem in self.json["problems"] for one in problem["findings"]]
        return "\n".join(one["message"] for one in found if one["level"] == level)


@functools.cache
def _why_unconfined():
    try:
        find_sandbox()
    except UsageError as error:
        return str(error)
    return None


def needs_sandbox():
    if reason := _why_unconfined():
        pytest.skip(reason)


@contextlib.contextmanager
def _cheap_workers():
    """Workers are forks, and without `-j` there is one, since the other cores run other tests.

    `start`, and the tests of the API, get what a user does: a new interpreter for each core.
    """

    def worker(setup, forked=False):
        return Worker(setup, forked=sys.platform == "linux")

    with mock.patch.object(local, "Worker", worker), mock.patch("ojharness.session.usable_cores", lambda: 1):
        yield


def judge(*words):
    """In this process and in forks of it, which spares each test the start-up."""
    needs_sandbox()
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err), _cheap_workers():
        code = execute([str(word) for word in words])
    return Outcome(code, out.getvalue(), err.getvalue())


def start(*words, **settings):
    needs_sandbox()
    env = {**os.environ, **settings}
    return subprocess.Popen(
        [*COMMAND, *map(str, words)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=env
    )


def finish(process):
    out, err = process.communicate(timeout=120)
    return Outcome(process.returncode, out, err)


def write(files):
    """Text loses the indentation that it has in a test."""
    for name, content in files.items():
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            content
            if isinstance(content, bytes)
            else textwrap.dedent(content).removeprefix("\n" * content.startswith("\n ")).encode()
        )


def follow(page):
    """A block under `<!-- file: NAME -->` is saved. In a console block, each line shown must be printed.

    Returns how many commands were run. `listen` is left to the caller.
    """
    pattern = r"(?ms)(?:^<!-- file: (\S+) -->\n)?^```(\w*)\n(.*?)^```"
    commands = 0
    for name, kind, body in re.findall(pattern, (ROOT / "docs" / page).read_text()):
        if name:
            write({name: body})
        typed = re.findall(r"(?m)^\$ judge (?!listen)(.*)\n((?:[^$].*\n|\n)*)", body)
        for command, shown in typed if kind == "console" else ():
            outcome, commands = judge(*shlex.split(command)), commands + 1
            assert outcome.code in (0, 1), outcome.err
            printed = " ".join((outcome.out + outcome.err).split())
            for piece in re.split(r"\n|\.\.\.", shown):
                assert " ".join(piece.split()) in printed, command
    return commands


def additions(count=3, folder="t"):
    """Test `i` adds `i` and 1."""
    for number in range(1, count + 1):
        write({f"{folder}/{number}.in": f"{number} 1\n", f"{folder}/{number}.ans": f"{number + 1}\n"})


def needs(*languages):
    for name in languages:
        language(name)


def snapshot(folder):
    return {str(path): path.read_bytes() for path in sorted(Path(folder).rglob("*")) if path.is_file()}


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


def processes_using(folder):
    """The ids of the processes whose command line mentions this folder."""
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            found += [int(entry.name)] if os.fsencode(folder) in (entry / "cmdline").read_bytes() else []
    return found


def in_shell(script, *words):
    """The command line as a script starts it, in which it is "$@"."""
    needs_sandbox()
    done = subprocess.run(
        ["bash", "-c", script, "bash", *COMMAND, *map(str, words)], capture_output=True, text=True
    )
    return Outcome(done.returncode, done.stdout, done.stderr)


def under_ulimit(limit, *words):
    return in_shell(f'ulimit {limit} && exec "$@"', *words)


@contextlib.contextmanager
def busy_machine(loops=5):
    """This thread, and all that it starts, share one core with busy loops in sessions of their own."""
    if not hasattr(os, "sched_setaffinity"):
        pytest.skip("this system cannot keep processes on one core")
    usable = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(usable)})
    spin = f"while kill -0 {os.getpid()}; do :; done"  # They end with us, however we end.
    started = [subprocess.Popen(["sh", "-c", spin], start_new_session=True) for _ in range(loops)]
    try:
        yield
    finally:
        os.sched_setaffinity(0, usable)
        for loop in started:
            loop.kill()
            loop.wait()
