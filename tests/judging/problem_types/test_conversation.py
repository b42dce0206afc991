"""Closed streams, endless talk, and the core that a conversation runs on."""

import os

import pytest
from msgspec.structs import replace

from ojharness.execution import runner
from ojharness.judging.context import WorkerContext
from ojharness.model import Limits
from tests.support import judge, needs, write

pytestmark = pytest.mark.usefixtures("here")

HEAD = "import os, sys, time\n"
WANTS_A_LINE = "sys.exit(0 if sys.stdin.readline() else 1)\n"
CHATTER = "while True:\n    print(1, flush=True)\n    input()\n"


def converse(interactor, solution, time="2s"):
    write({"p.yaml": f"interactor: i.py\nlimits: {{time: {time}, output: 1MiB}}\n", "p/1.in": "\n"})
    write({"i.py": HEAD + interactor, "s.py": HEAD + solution})
    return judge("run", "p.yaml", "s.py", "--json").first


def test_the_solution_sees_the_interactor_close():
    interactor = "os.write(1, b'1 2 3')\nos.close(1)\nsys.exit(sys.stdin.read() != '6\\n')\n"
    assert converse(interactor, "print(sum(map(int, sys.stdin.read().split())))\n")["verdict"] == "AC"


def test_the_interactor_sees_the_solution_close():
    solution = "os.write(1, b'abc')\nos.close(1)\nassert input() == 'ABC'\n"
    assert converse("print(sys.stdin.read().upper())\n", solution)["verdict"] == "AC"


@pytest.mark.parametrize(
    ("interactor", "then", "verdict"),
    [
        (WANTS_A_LINE, "", "WA"),
        (WANTS_A_LINE, "1 / 0\n", "RTE"),
        (WANTS_A_LINE, "while True: pass\n", "TLE"),
        ("input()\n", "1 / 0\n", "RTE"),
    ],
)
def test_a_failure_after_closing_comes_before_what_the_closing_caused(interactor, then, verdict):
    assert converse(interactor, "os.close(1)\ntime.sleep(0.3)\n" + then, "300ms")["verdict"] == verdict


def test_what_was_said_before_closing_is_still_rejected():
    solution = "os.write(1, b'no\\n')\nos.close(1)\ntime.sleep(0.5)\n1 / 0\n"
    assert converse("input()\ntime.sleep(0.05)\nsys.exit(1)\n", solution)["verdict"] == "WA"


ANSWERS = "for _ in sys.stdin:\n    %s\n    print(1, flush=True)\n"


@pytest.fixture
def short_waits(monkeypatch):
    """A solution with a limit of 100 ms may be silent for 0.3 s, and may take 0.6 s in all."""
    caps_for = runner.caps_for
    monkeypatch.setattr(
        runner, "caps_for", lambda limits: replace(caps_for(limits), wall_s=3 * limits.time_s)
    )


@pytest.fixture
def hasty_interactor(monkeypatch, short_waits):
    """It has 0.3 s of CPU time and 0.9 s in all."""
    helper = WorkerContext.helper
    monkeypatch.setattr(WorkerContext, "helper", lambda *given: helper(*given, Limits(0.3)))


@pytest.mark.parametrize(
    ("interactor", "solution"),
    [
        (ANSWERS % "pass", CHATTER),
        (ANSWERS % "pass", CHATTER + "    time.sleep(0.05)\n"),
        (ANSWERS % "pass", "os.read(0, 1)\n"),
        ("import select\nselect.select([0], [], [])\n", "time.sleep(99)\n"),
        ("while os.read(0, 1 << 16): pass\n", "while True: os.write(1, bytes(1 << 16))\n"),
        ("while True: os.write(1, bytes(1 << 16))\n", "while True: os.read(0, 1 << 16)\n"),
    ],
    ids=["chatter", "sleepy", "deadlock", "asleep", "flooding solution", "flooding interactor"],
)
def test_a_solution_that_never_ends_is_a_timeout(short_waits, interactor, solution):
    assert converse(interactor, solution, "100ms")["verdict"] == "TLE"


@pytest.mark.parametrize(
    ("interactor", "solution", "verdict"),
    [
        (ANSWERS % "time.sleep(0.05)", CHATTER, "JE"),
        (ANSWERS % "sum(range(10**6))", CHATTER, "JE"),
        (ANSWERS % "time.sleep(0.001)", "print('ab\\n' * 99999)\n", "JE"),
        (ANSWERS % "time.sleep(0.001)", "while True: print('ab' * 9999)\n", "OLE"),
        ("time.sleep(99)\n", "input()\n", "JE"),
        ("import select\nselect.select([0], [], [])\n", "input()\n", "TLE"),
    ],
    ids=["sleepy", "busy", "one burst", "flood", "asleep", "deadlock in select"],
)
def test_an_interactor_has_a_limit_of_its_own(hasty_interactor, interactor, solution, verdict):
    result = converse(interactor, solution, "100ms")
    assert result["verdict"] == verdict
    assert verdict != "JE" or "the interactor i.py" in result["message"]


@pytest.mark.parametrize(
    ("rounds", "delay"),
    [
        (1, "time.sleep(0.8)"),
        (1, "select.select([], [], [], 0.8)"),
        (80, "time.sleep(0.01)"),
        (8, "while time.process_time() < (k + 1) / 10: pass"),
    ],
)
def test_an_interactors_slowness_is_not_the_solutions(short_waits, rounds, delay):
    interactor = (
        f"import select\nfor k in range({rounds}):\n    {delay}\n    print(k, flush=True)\n    input()\n"
    )
    assert converse(interactor, "for k in sys.stdin: print(end=k, flush=True)\n", "100ms")["verdict"] == "AC"


def test_a_sleeping_interactor_still_rejects_what_came_before_a_crash():
    assert converse("input()\ntime.sleep(0.6)\nsys.exit(1)\n", "print(1)\n1 / 0\n")["verdict"] == "WA"


def test_a_long_conversation_is_not_held_to_the_output_limit():
    assert (
        converse("sys.exit(len(sys.stdin.read()) != 3 << 20)\n", "print(end='x' * (3 << 20))\n")["verdict"]
        == "AC"
    )


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="this system cannot pin a process")
def test_both_sides_share_one_core_and_the_judge_gets_its_own_back():
    before = os.sched_getaffinity(0)
    write({"p/2.in": "\n", "p/3.in": "\n"})
    interactor = "cores = os.sched_getaffinity(0)\nsys.exit(len(cores) != 1 or input() != str(cores))\n"
    converse(interactor, "print(os.sched_getaffinity(0))\n")
    assert judge("run", "p.yaml", "s.py", "-j", 1).code == 0
    assert os.sched_getaffinity(0) == before


def test_many_round_trips_pass():
    needs("c")
    loop = "#include <stdio.h>\nint main() { for (int i = 0, x; i < 30000; i++) { %s } }\n"
    say, hear = 'printf("%d\\n", i); fflush(stdout);', 'if (scanf("%d", &x) != 1 || x != i) return 1;'
    write(
        {
            "p.yaml": "interactor: i.c\n",
            "p/1.in": "\n",
            "i.c": loop % (say + hear),
            "s.c": loop % (hear + say),
        }
    )
    assert judge("run", "p.yaml", "s.c").code == 0


def test_an_interactor_is_called_one():
    write(
        {
            "p.yaml": "interactor: {program: i.py, protocol: kattis}\n",
            "p/1.in": "\n",
            "i.py": "exit(43)\n",
            "s.py": "",
        }
    )
    out = judge("run", "p.yaml", "s.py").out
    assert "interactor: i.py" in out
    assert "rejected by the interactor" in out
    assert "checker" not in out
