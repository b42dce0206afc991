"""A run in a resident must be that of a new process, or else be made again in one."""

import os
import signal
from pathlib import Path

import pytest
from msgspec.structs import replace

from ojharness.execution.streams import Output
from ojharness.execution.supervisors.protocol import MERGE_STDERR, SWAP_STREAMS, Stop
from ojharness.execution.variants import BuildVariant
from ojharness.model import MIB, Limits, Verdict
from tests.execution.harness import (
    CONFINED,
    descendants,
    eventually,
    is_alive,
    needs_proc,
    resident_of,
    ruling_on,
    running,
    sandbox_at,
    source_of,
)

pytestmark = needs_proc

# Each program picks its behaviour by the first word of its input, so that one build serves many checks.
PROGRAMS = {"c": "moods.c", "cpp": "moods.cpp", "java": "moods.java", "javascript": "moods.js"}
PROGRAMS |= {"dynamic c": "moods.c", "rust": "moods.rs"}
# What each resident runs itself, and what it must leave to a new process.
SERVED = {
    "c": "state arguments rest reopen mapped close files grow churn exit _exit assert clock",
    "cpp": "state throw",
    "java": "state arguments rest close unflushed files exit throw thread thread-throws thread-exits daemon",
    "javascript": "state arguments reopen events lines awaited files exit code throw reject timers",
}
DECLINED = {"c": "null overrun divide thread signal freopen flood memory loop", "java": "hook memory"}
DECLINED |= {"javascript": "module global member", "rust": "thread deep"}
SERVED |= {"dynamic c": SERVED["c"], "rust": "state panic exit"}
LIMITS = Limits(2, 100 * MIB)


def source_for(name):
    if name not in ("java", "javascript") and os.uname().machine != "x86_64":
        pytest.skip("native programs stay resident only on x86-64")
    source = source_of(name.split()[-1], (Path(__file__).parent / "moods" / PROGRAMS[name]).read_text())
    return BuildVariant(dropped=("-static",)).of(source) if name == "dynamic c" else source


def observe(runner, word, limit_s=None):
    caps = limit_s and replace(runner.caps, cpu_s=limit_s)
    facts, output = runner.run(f"{word:20}1 2\n3\n".encode(), ["a b"], [("given", Output(b"text"))], caps)
    verdict = ruling_on(runner, facts)[0]  # Which signal ends a program that is out of memory is a race.
    return output.read(), verdict == Verdict.MLE or facts.exit_code, verdict, bool(facts.stderr)


@pytest.mark.parametrize("name", SERVED)
def test_nothing_carries_over_and_each_run_is_that_of_a_new_process(name):
    source, words = source_for(name), SERVED[name].split()
    with running(source, limits=LIMITS) as cold, running(source, limits=LIMITS, warm=True) as warm:
        expected = {word: observe(cold, word) for word in words}
        assert expected["state"][0]
        for word in [*words, *reversed(words), "state"]:
            assert observe(warm, word) == expected[word], word
        assert warm.residence.served == 2 * len(words) + 1


@pytest.mark.parametrize(
    ("name", "word"), [(name, word) for name in DECLINED for word in DECLINED[name].split()]
)
def test_what_a_resident_cannot_undo_runs_cold(name, word):
    source, limit_s = source_for(name), 0.2 if word == "loop" else None
    with running(source, limits=LIMITS) as cold, running(source, limits=LIMITS, warm=True) as warm:
        assert observe(warm, word, limit_s) == observe(cold, word, limit_s)
        assert warm.residence.served == 0
        assert observe(warm, "state") == observe(cold, "state")
        assert warm.residence.served == 1


@pytest.mark.parametrize("name", ["c", "rust", "java", "javascript"])
def test_each_run_has_its_own_random_seed(name):
    with running(source_for(name), warm=True) as runner:
        assert len({observe(runner, "random") for _ in range(5)}) == 5


def test_pypy_keeps_nothing_and_ends_as_a_new_one_does():
    text = """
import atexit, random, sys
print(hasattr(sys, "mark"), hasattr(random, "mark"), __name__, hash("a"))
sys.mark = random.mark = 1
atexit.register(print, "bye")
out = open(1, "w", closefd=False)
out.write("unflushed")
sys.setrecursionlimit(10**5)
depth = lambda n: n and depth(n - 1) + 1
print(depth(50000))
{"exit": lambda: sys.exit(3), "state": int}[input().split()[0]]()
"""
    source = source_of("pypy", text)
    with running(source) as cold, running(source, warm=True) as warm:
        assert warm.warm
        for word in ("state", "exit", "throw", "state"):
            assert observe(warm, word) == observe(cold, word)
        assert observe(warm, "state")[0].startswith(b"False False __main__")


def test_a_program_that_is_always_declined_is_seldom_tried_warm(monkeypatch):
    with running(source_for("c"), warm=True) as runner:
        tries, start = [], runner.jail.start_resident
        monkeypatch.setattr(runner.jail, "start_resident", lambda *given: tries.append(start(*given)))
        assert {observe(runner, "thread")[0] for _ in range(100)} == {b"hi\n"}
    assert len(tries) < 10


def test_large_inputs_and_changing_arguments_run_cold():
    with running(source_for("c"), warm=True) as runner:
        assert runner.run(b"rest" + b" " * 100_000)[1].size == 100_000
        assert runner.residence.served == 0
        for seed in "123444":
            assert runner.run(b"arguments", [seed])[1].read() == f"2 {seed} 1\n".encode()
        assert runner.residence.served == 2


@pytest.mark.parametrize("flags", [MERGE_STDERR, SWAP_STREAMS])
def test_a_validators_or_checkers_words_arrive(flags):
    with running(source_for("c"), warm=True) as runner:
        facts, output = runner.run(b"assert", flags=flags)
        assert (facts.exit_code, runner.residence.served) == (-signal.SIGABRT, 1)
        assert b"count == 99" in output.read()


def test_saying_that_it_is_done_does_not_free_a_program_from_its_limits():
    with running(source_for("c"), warm=True) as runner:
        runner.run(b"lie")
        liar = resident_of(runner)
        assert liar is None or eventually(lambda: not is_alive(liar))
        assert ruling_on(runner, runner.run(b"exit")[0])[0] == Verdict.RTE


@pytest.mark.parametrize("level", [*CONFINED, "none"])
def test_a_resident_outlives_cold_runs_but_not_its_runner(level):
    with running(source_for("c"), sandbox_at(level), warm=True) as runner:
        runner.run(b"state")
        first = resident_of(runner)
        assert runner.run(b"null")[0].exit_code == -signal.SIGSEGV
        assert resident_of(runner) == first
        os.kill(first, signal.SIGKILL)
        assert [runner.run(b"rest 1")[1].read() for _ in range(4)] == [b" 1"] * 4
        runner.start(b"loop")
        runner.abandon()
        assert [runner.run(b"rest 2")[0].stop for _ in range(4)] == [Stop.EXITED] * 4
        processes = descendants(runner.jail.pid)
        assert resident_of(runner) in processes
    assert eventually(lambda: not any(map(is_alive, processes)))


def test_without_the_c_supervisor_every_run_is_cold():
    with running(source_for("c"), sandbox_at(supervisor="python"), warm=True) as runner:
        assert runner.residence is None
        assert runner.run(b"rest 1")[1].read() == b" 1"


@pytest.mark.parametrize("name", ["c", "java", "javascript"])
def test_a_series_gives_the_runs_of_new_processes_up_to_the_first_that_fails(name):
    inputs = [f"{word:20}1 2\n3\n".encode() for word in ("state", "state", "exit", "state")]
    with (
        running(source_for(name), limits=LIMITS) as cold,
        running(source_for(name), limits=LIMITS, warm=True) as warm,
    ):
        wanted = cold.run(inputs[0])[1].read()
        outputs = []
        while runs := warm.run_series(inputs[len(outputs) :]):  # A series also ends once it has taken long.
            outputs += [output for _, output in runs]
        assert outputs == [wanted, wanted]


def test_no_run_of_a_series_counts_if_one_has_left_a_file_for_the_next():
    text = '#include <stdio.h>\nint main(void) { printf("%d", !!fopen("seen", "r")); fopen("seen", "w"); }'
    source_for("c")
    with running(source_of("c", text), limits=LIMITS, warm=True) as runner:
        assert runner.run_series([b"1", b"2"]) == []
        assert runner.run(b"3")[1].read() == b"0"
