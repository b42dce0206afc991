"""What the execution tests share: sandboxes, runners and a view of the process table."""

import contextlib
import os
import time
from pathlib import Path

import pytest
from msgspec.structs import replace

from ojharness.execution.builds import build
from ojharness.execution.isolation.jail import Sandbox
from ojharness.execution.isolation.levels import LEVELS, probe
from ojharness.execution.launchers import COLD, warm_launcher
from ojharness.execution.programs.languages import load_languages
from ojharness.execution.programs.sources import source_from_text
from ojharness.execution.runner import Runner
from ojharness.execution.supervisors.install import native_supervisor
from ojharness.execution.toolchains import MissingToolchain, find_toolchain
from ojharness.judging.rulings import rule_on_ending
from ojharness.model import Limits, Verdict

ROOT = Path(__file__).resolve().parents[2]
CONFINED = ("bubblewrap", "landlock")
SUPERVISORS = ("c", "python", "fork")
SNIPPETS = "import os, sys, time\nexec(sys.stdin.read())"
ROOMY = Limits(time_s=10)

needs_proc = pytest.mark.skipif(not os.path.exists("/proc/self/stat"), reason="needs Linux's /proc")


def sandbox_at(level=None, supervisor="c"):
    """The level's sandbox, or without one the strongest that works."""
    for candidate in (level,) if level else LEVELS:
        found = probe(candidate)
        if isinstance(found, Sandbox):
            if level and supervisor == "c" and native_supervisor() is None:
                pytest.skip("the C supervisor needs Linux and a C compiler")
            return replace(found, native_supervisor=supervisor != "python")
    pytest.skip(f"the level {level} does not work here: {found}")


def language(name):
    entry = load_languages().named(name)
    try:
        find_toolchain(entry)
    except MissingToolchain as missing:
        pytest.skip(str(missing))
    return entry


def source_of(name, text):
    return source_from_text("program", text, language(name))


def bare_python(text, name="python"):
    """Without `site`, which on some machines takes longer than all the rest of a run."""
    return source_from_text("program", text, replace(language(name), run=("{tool}", "-SB", "{main}")))


@contextlib.contextmanager
def running(source, sandbox=None, limits=ROOMY, warm=False):
    sandbox = sandbox or sandbox_at()
    launcher = warm_launcher(source.language) if warm else COLD
    runner = Runner(build(launcher.variant.of(source), sandbox), sandbox, limits, launcher)
    try:
        yield runner
    finally:
        runner.close()


def snippets(level, supervisor="c", limits=ROOMY, **changes):
    """A runner whose program runs the Python text that it is given as input."""
    sandbox = replace(sandbox_at(level, supervisor), **changes)
    python = "pypy" if supervisor == "pypy" else "python"
    source = bare_python(SNIPPETS, python)
    return running(source, sandbox, limits, warm=supervisor in ("fork", "pypy"))


def ruling_on(runner, facts):
    """The verdict and its message, where AC stands for any clean ending."""
    ruling = rule_on_ending(facts, runner.limits, runner.build.source.language)
    return (ruling.verdict, ruling.message) if ruling else (Verdict.AC, "")


def output_of(source, data=b"", sandbox=None):
    with running(source, sandbox) as runner:
        facts, output = runner.run(data)
    assert facts.succeeded, facts
    return output.read().decode()


def descendants(pid):
    """The living processes below one that the test started."""
    parents = {
        int(name): int(fields[1])
        for name in os.listdir("/proc")
        if name.isdigit() and (fields := _stat(name))
    }
    found = [pid]
    for parent in found:
        found += [child for child, its_parent in parents.items() if its_parent == parent]
    return found[1:]


def resident_of(runner):
    """The one process below its supervisor between runs, if there is one."""
    return next(iter(descendants(runner.jail.supervisor_pid)), None)


def is_alive(pid):
    return bool(_stat(pid))


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.005)
    return result


def program_of(pid):
    """Empty once it has ended, which it may do at any moment."""
    try:
        return os.readlink(f"/proc/{pid}/exe")
    except OSError:
        return ""


def _stat(pid):
    try:
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    except OSError:
        return None
    return None if fields[:1] == [b"Z"] else fields
