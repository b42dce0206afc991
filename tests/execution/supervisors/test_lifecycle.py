"""Whatever dies, and however, no process is left behind and no submission is blamed."""

import itertools
import os
import select
import signal
import subprocess
import sys

import pytest

from ojharness.base.blobs import Blob
from ojharness.base.cache import remove_tree
from ojharness.errors import JudgeFault
from ojharness.execution.isolation.jail import Jail
from ojharness.execution.streams import Output
from ojharness.execution.supervisors.protocol import DIRECT_OUTPUT, Caps, Stop
from ojharness.judging.context import WorkerSetup
from ojharness.judging.judged_program import JudgedProgram
from ojharness.model import MIB, Problem, Verdict
from ojharness.model import Test as Case
from tests.execution.harness import (
    CONFINED,
    ROOT,
    SUPERVISORS,
    bare_python,
    descendants,
    eventually,
    is_alive,
    needs_proc,
    running,
    sandbox_at,
    snippets,
)

pytestmark = needs_proc

LEVELS = [*CONFINED, "none"]
CAPS = Caps(10, 20, 256 * MIB, MIB, MIB, 8 * MIB)
STUBBORN = """
import _signal
for number in (1, 2, 15):
    _signal.signal(number, _signal.SIG_IGN)
open('started', 'w')
time.sleep(60)
"""
OWNER = f"""
import contextlib, sys, time
from tests.execution import harness
with contextlib.ExitStack() as stack:
    runners = [stack.enter_context(harness.snippets(*name.split('-'))) for name in sys.argv[1:]]
    for runner in runners:
        runner.start({STUBBORN.encode()!r})
    for runner in runners:
        assert harness.eventually((runner.jail.scratch / 'started').exists)
    print('ready', flush=True)
    runners[0].finish()
"""


def begin(runner, code=STUBBORN, files=()):
    """Returns the jail's processes, outermost first, once the program is running."""
    runner.start(code.encode(), files=files)
    assert eventually((runner.jail.scratch / "started").exists)
    return [runner.jail.pid, *descendants(runner.jail.pid)]


def all_end(pids):
    try:
        return eventually(lambda: not any(map(is_alive, pids)), 10)
    finally:
        for pid in filter(is_alive, pids):
            os.kill(pid, signal.SIGKILL)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM", "SIGINT"])
def test_no_process_outlives_the_judge(level, name):
    sandbox_at(level)
    with subprocess.Popen(
        [sys.executable, "-c", OWNER, *(f"{level}-{supervisor}" for supervisor in SUPERVISORS)],
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as owner:
        assert owner.stdout.readline() == b"ready\n"
        started = descendants(owner.pid)
        owner.send_signal(getattr(signal, name))
        assert len(started) >= 2 * len(SUPERVISORS)
        assert all_end([owner.pid, *started])


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("supervisor", SUPERVISORS)
def test_a_supervisor_that_dies_takes_its_program_along_and_is_replaced(level, supervisor):
    with snippets(level, supervisor) as runner:
        code, files = "open('started', 'w'); os.path.exists('again') or time.sleep(60); print('done')", []
        *_, its_supervisor, program = begin(runner, code, files)
        files.append(("again", Output()))  # Only a second start lays this out.
        os.kill(its_supervisor, signal.SIGKILL)
        assert all_end([its_supervisor, program])
        facts, output = runner.finish()
        assert facts.succeeded
        assert output.read() == b"done\n"

        idle = [runner.jail.pid, *descendants(runner.jail.pid)]
        os.kill(idle[-1], signal.SIGKILL)
        assert all_end(idle)
        assert runner.run(b"print(1)")[1].read() == b"1\n"


def test_a_supervisor_that_keeps_dying_is_a_judge_error_for_that_test_alone():
    source = bare_python("import os\nif input() == 'kill': os.kill(os.getppid(), 9)\nprint('ok')")
    context = WorkerSetup(Problem(id="p"), "none", ()).open_here()
    tests = [Case(word, Blob.of(word.encode()), Blob.of(b"ok")) for word in ("a", "kill", "b")]
    try:
        attempts = list(JudgedProgram(context, source).judge_each(tests))
        assert [attempt.verdict for attempt in attempts] == [Verdict.AC, Verdict.JE, Verdict.AC]
        assert "the supervisor died" in attempts[1].ruling.message
        assert JudgedProgram(context, source).judge(tests[0], b"a", Output(b"ok")).verdict == Verdict.AC
    finally:
        context.close()


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("supervisor", ["c", "python"])
def test_stopping_a_shell_stops_what_it_started(level, supervisor):
    with Jail(sandbox_at(level, supervisor), processes=True) as jail, open(os.devnull, "r+b") as null:
        command = ["/bin/sh", "-c", "sleep 60 & sleep 60 & : > started; wait; true"]
        jail.start(command, CAPS, null.fileno(), null.fileno())
        assert eventually((jail.scratch / "started").exists)
        started = descendants(jail.pid)[-3:]
        jail.cancel()
        assert jail.finish().stop == Stop.CANCELLED
        assert len(started) == 3
        assert all_end(started)


@pytest.mark.parametrize("supervisor", SUPERVISORS)
def test_an_unconfined_program_cannot_leave_a_daemon(supervisor):
    if not os.path.exists("/proc/thread-self/children"):
        pytest.skip("this kernel does not list a process's children")
    code = """
reading, writing = os.pipe()
if not os.fork():
    os.setsid()
    os.fork()
    os.write(writing, b'%10d' % os.getpid())
    time.sleep(60)
    os._exit(0)
print(int(os.read(reading, 10)), int(os.read(reading, 10)))
"""
    with snippets("none", supervisor) as runner:
        daemons = [int(word) for word in runner.run(code.encode())[1].read().split()]
        assert len(daemons) == 2
        assert all_end(daemons)


def is_interrupted_at(step, action):
    """Ctrl-C before that line of a runner's or a jail's own, counted as they are reached."""
    steps = itertools.count()

    def trace(frame, event, _):
        if not frame.f_code.co_filename.endswith(("/jail.py", "/execution/runner.py")):
            return None
        if event == "line" and next(steps) == step:
            raise KeyboardInterrupt
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        action()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(before)
    return False


def test_an_interrupt_at_any_line_leaves_no_wait_for_a_reply(monkeypatch):
    with snippets(None, "fork") as runner:
        runner.run(b"")
        receive = Jail._receive

        def receive_or_fail(jail, data, size):
            assert len(data) >= size or select.select([jail], [], [], 20)[0], "no reply is coming"
            return receive(jail, data, size)

        monkeypatch.setattr(Jail, "_receive", receive_or_fail)
        step = 0
        while is_interrupted_at(step, lambda: runner.run(b"print('unwanted')")):
            runner.abandon()
            assert runner.run(b"print('wanted')")[1].read() == b"wanted\n", step
            step += 1
    assert step > 50


@pytest.mark.parametrize("supervisor", SUPERVISORS)
def test_an_abandoned_run_does_not_leak_into_the_next(supervisor):
    with snippets(None, supervisor) as runner:
        program = begin(runner)[-1]
        facts, output = runner.run(b"print(os.listdir())")
        assert (facts.stop, output.read()) == (Stop.EXITED, b"[]\n")
        assert not is_alive(program)
        runner.start(b"print('unwanted')")
        assert runner.run(b"print('wanted')")[1].read() == b"wanted\n"


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("supervisor", SUPERVISORS)
def test_closing_leaves_no_process_folder_or_descriptor(level, supervisor):
    sandbox_at(level)
    before = set(os.listdir("/proc/self/fd"))
    with snippets(level, supervisor) as runner:
        started = begin(runner)
    assert not any(map(is_alive, started))
    assert not runner.jail.scratch.exists()
    assert set(os.listdir("/proc/self/fd")) <= before


@pytest.mark.parametrize("supervisor", ["c", "python"])
def test_a_supervisor_outlasts_its_limit_of_open_files(supervisor):
    with Jail(sandbox_at(None, supervisor)) as jail:
        assert all(jail.run(["/bin/cat"], CAPS, b"%d" % i)[1].read() == b"%d" % i for i in range(300))


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("supervisor", ["c", "python"])
def test_a_program_that_cannot_start_is_the_judges_fault(level, supervisor):
    with Jail(sandbox_at(level, supervisor)) as jail:
        with pytest.raises(JudgeFault, match="cannot start /usr/bin/no-such-program: No such file"):
            jail.run(["/usr/bin/no-such-program"], CAPS)
        assert jail.run(["/bin/sh", "-c", "exit 127"], CAPS)[0].exit_code == 127


@pytest.mark.parametrize("level", LEVELS)
def test_a_scratch_folder_that_vanishes_is_made_again(level):
    with snippets(level) as runner:
        runner.run(b"")
        remove_tree(runner.jail.scratch)
        assert runner.run(b"open('f', 'w'); print(os.listdir())")[1].read() == b"['f']\n"


@pytest.mark.parametrize("supervisor", SUPERVISORS)
def test_a_program_can_converse_over_pipes_and_its_end_closes_them(supervisor):
    source = bare_python("while word := input(): print(word * 2, flush=True)")
    (its_input, asking), (hearing, its_output) = os.pipe(), os.pipe()
    with (
        running(source, sandbox_at(None, supervisor), warm=supervisor == "fork") as runner,
        open(asking, "wb", buffering=0) as ask,
        open(hearing, "rb") as hear,
    ):
        runner.jail.start(runner.command, CAPS, its_input, its_output, DIRECT_OUTPUT)
        os.close(its_input)
        os.close(its_output)
        for word in (b"a", b"b"):
            ask.write(word + b"\n")
            assert hear.readline() == word * 2 + b"\n"
        ask.write(b"\n")
        assert hear.read() == b""
        assert runner.jail.finish().succeeded
