"""Each way of going over a limit gets its own verdict, from true figures."""

import os
import resource
import signal
import subprocess
import sys

import pytest
from msgspec.structs import replace

from ojharness.execution.supervisors.protocol import MAX_THREADS, Stop
from ojharness.model import MIB, Limits, Verdict
from tests.execution.harness import (
    CONFINED,
    ROOT,
    SUPERVISORS,
    bare_python,
    needs_proc,
    output_of,
    ruling_on,
    running,
    sandbox_at,
    snippets,
    source_of,
)
from tests.execution.modes import MODES

LIMITS = Limits(time_s=10, memory_bytes=64 * MIB, output_bytes=MIB)


def outcome(runner, mode, **caps):
    facts, output = runner.run(f"{mode}\n".encode(), caps=replace(runner.caps, **caps))
    return (*ruling_on(runner, facts), facts, output.read().decode())


# One test for each language, so that parallel workers do not all compile the same program.
@pytest.mark.parametrize("name", MODES)
def test_every_ending_is_told_apart(name):
    source = source_of(name, MODES[name])
    with running(source, limits=LIMITS) as runner:
        for mode, printed in (
            ("judge", "yes\n"),
            ("hold 48", "held\n"),
            ("deep 50000", "50000\n"),
            ("threads", "4\n"),
        ):
            verdict, _, facts, output = outcome(runner, mode)
            assert (verdict, output) == (Verdict.AC, printed), (mode, facts)

        verdict, _, facts, output = outcome(runner, f"burst {MIB}")
        assert (verdict, len(output)) == (Verdict.AC, MIB), facts

        for mode, caps, expected, words in (
            ("hog", {}, Verdict.MLE, "memory limit"),
            ("flood", {}, Verdict.OLE, "output limit of 1 MiB"),
            (f"burst {MIB + 1}", {}, Verdict.OLE, "output limit of 1 MiB"),
            ("spin", {"cpu_s": 0.25}, Verdict.TLE, "CPU time limit"),
            ("sleep", {"wall_s": 0.25}, Verdict.TLE, "wall-clock limit"),
            ("exit 137", {}, Verdict.RTE, "exit code 137"),
            ("crash", {}, Verdict.RTE, ""),
        ):
            verdict, message, facts, output = outcome(runner, mode, **caps)
            assert verdict == expected, (mode, facts)
            assert words in message
            assert len(output) < 2 * MIB
        assert b"here" in facts.stderr

        if name != "c":  # malloc just returns NULL.
            assert outcome(runner, "huge")[0] == Verdict.MLE

    # Runtimes differ in what they need of /proc and /sys, which the two levels treat differently.
    for sandbox in (sandbox_at("landlock"), sandbox_at("landlock", "python")):
        assert output_of(source, b"threads\n", sandbox) == "4\n"


@pytest.mark.parametrize("level", [*CONFINED, "none"])
@pytest.mark.parametrize("supervisor", SUPERVISORS)
def test_every_supervisor_enforces_every_limit(level, supervisor):
    with snippets(level, supervisor, LIMITS) as runner:
        for code, caps, stop in (
            ("x = b'1' * (1 << 30); time.sleep(9)", {}, Stop.MEMORY),
            ("while True: print('x' * 999)", {}, Stop.OUTPUT),
            ("while True: pass", {"cpu_s": 0.1}, Stop.CPU),
            ("os.close(1); os.close(2); time.sleep(9999)", {"wall_s": 0.1}, Stop.WALL),
            ("import _signal; _signal.raise_signal(_signal.SIGSTOP)", {"wall_s": 0.1}, Stop.WALL),
            ("while True: os.write(2, bytes(999))", {"cpu_s": 0.1}, Stop.CPU),
            ("print(3); print('dbg', file=sys.stderr)", {}, Stop.EXITED),
        ):
            _, _, facts, output = outcome(runner, code, **caps)
            assert facts.stop == stop, code
        assert (output, facts.stderr, facts.exit_code) == ("3\n", b"dbg\n", 0)
        assert facts.memory_bytes < 32 * MIB


@pytest.fixture(scope="module")
def c_program():
    with running(source_of("c", MODES["c"]), sandbox_at(), Limits(10)) as runner:
        yield runner


@pytest.mark.skipif(sys.platform != "linux", reason="only the C supervisor gives exact figures")
@pytest.mark.parametrize("mib", [2, 20, 200])
def test_peak_memory_is_the_programs_own(c_program, mib):
    ballast = b"1" * (100 * MIB)  # A child of this process would start from its size.
    held = outcome(c_program, f"hold {mib}")[2].memory_bytes
    after = outcome(c_program, "exit 0")[2].memory_bytes
    assert mib * MIB <= held <= (mib + 3) * MIB
    assert after < 3 * MIB < len(ballast)


def test_streaming_a_large_input_takes_no_memory(c_program):
    facts, _ = c_program.run(
        b"stream 0 " + bytes(50 * MIB), caps=replace(c_program.caps, memory_bytes=16 * MIB)
    )
    assert facts.succeeded
    assert facts.memory_bytes < 16 * MIB


@needs_proc
@pytest.mark.parametrize("supervisor", ["c", "python"])
def test_threads_cannot_hide_memory_or_multiply(supervisor):
    with running(source_of("c", MODES["c"]), sandbox_at(None, supervisor), LIMITS) as runner:
        assert outcome(runner, "headless", cpu_s=1)[2].stop == Stop.MEMORY
        verdict, message, *_ = outcome(runner, f"swarm {MAX_THREADS + 9}")
    assert (verdict, message) == (Verdict.RTE, f"started more than {MAX_THREADS} threads")


def test_a_crash_names_its_signal(c_program):
    _, message, facts, _ = outcome(c_program, "crash")
    assert (facts.exit_code, facts.stderr) == (-signal.SIGABRT, b"here")
    assert "SIGABRT" in message


@pytest.mark.parametrize("supervisor", SUPERVISORS)
def test_cpu_time_counts_all_threads_and_no_sleep(supervisor):
    code = """
import threading
def spin():
    while time.thread_time() < 0.1: pass
threads = [threading.Thread(target=spin) for _ in range(2)]
for thread in threads: thread.start()
for thread in threads: thread.join()
time.sleep(0.2)
print(time.process_time())
"""
    with snippets(None, supervisor) as runner:
        _, _, facts, output = outcome(runner, code)
    assert 0.2 <= float(output) <= facts.cpu_s < float(output) + 0.1
    assert facts.wall_s >= 0.3


@pytest.mark.parametrize("supervisor", SUPERVISORS)
def test_long_stderr_keeps_its_start_and_end(supervisor):
    with snippets(None, supervisor) as runner:
        stderr = outcome(runner, "for i in range(30000): os.write(2, b'%07d\\n' % i)")[2].stderr
    written = b"".join(b"%07d\n" % i for i in range(30000))
    assert stderr == written[:4096] + b"\n[227712 bytes left out]\n" + written[-8192:]


@pytest.mark.parametrize("supervisor", SUPERVISORS)
def test_output_arrives_byte_for_byte_and_each_run_gets_the_whole_input(supervisor):
    data = bytes(range(256)) * 9000
    source = bare_python("import sys; sys.stdout.buffer.write(sys.stdin.buffer.read())")
    with running(source, sandbox_at(None, supervisor), warm=supervisor == "fork") as runner:
        assert [runner.run(given)[1].read() for given in (data, data, b"")] == [data, data, b""]


@pytest.mark.parametrize("name", ["go", "java", "javascript"])
def test_reserved_address_space_is_not_charged(name):
    with running(source_of(name, MODES[name]), limits=Limits(10, 32 * MIB)) as runner:
        assert outcome(runner, "judge")[0] == Verdict.AC


def test_a_hard_stack_limit_is_respected_not_fatal():
    code = """
from tests.execution.harness import *
for supervisor in SUPERVISORS:
    with snippets(None, supervisor) as runner:
        print(runner.run(b"import resource; print(resource.getrlimit(resource.RLIMIT_STACK)[0])")[1].read())
"""
    done = subprocess.run(
        [sys.executable, "-c", code],
        cwd=ROOT,
        env=os.environ,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_STACK, (8 * MIB, 16 * MIB)),
        capture_output=True,
        text=True,
    )
    assert done.stdout.split() == [repr(b"%d\n" % (16 * MIB))] * 3, done.stderr


@pytest.mark.parametrize("supervisor", SUPERVISORS)
def test_a_program_may_raise_its_stack_limit_but_no_other(supervisor):
    if resource.getrlimit(resource.RLIMIT_STACK)[1] != resource.RLIM_INFINITY:
        pytest.skip("the tests run under a hard stack limit")
    code = "import resource as r; r.setrlimit(r.RLIMIT_{}, (r.RLIM_INFINITY, r.RLIM_INFINITY))"
    with snippets("landlock", supervisor) as runner:
        raised = [outcome(runner, code.format(name))[2].succeeded for name in ("STACK", "FSIZE", "CPU")]
    assert raised == [True, False, False]


def test_an_array_of_gigabytes_is_over_the_memory_limit():
    text = "volatile char a[3L << 30];\nint main(void) { for (long i = 0; i < 1 << 28; i += 4096) a[i] = 1; }"
    with running(source_of("c", text), limits=LIMITS) as runner:
        assert outcome(runner, "")[0] == Verdict.MLE
