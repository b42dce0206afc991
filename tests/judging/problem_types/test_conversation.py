"""Closed streams, endless talk, and the core that a conversation runs on."""

import os

import pytest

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


@pytest.mark.parametrize(
    ("interactor", "solution"),
    [
        (
            "for _ in sys.stdin:\n    time.sleep(0.001)\n    print(1, flush=True)\n",
            "while True: print('ab' * 9)\n",
        ),
        ("for _ in sys.stdin:\n    time.sleep(0.05)\n    print(1, flush=True)\n", CHATTER),
        ("for _ in sys.stdin:\n    sum(range(10**6))\n    print(1, flush=True)\n", CHATTER),
        ("for _ in sys.stdin:\n    print(1, flush=True)\n", CHATTER + "    time.sleep(0.05)\n"),
        (
            "for _ in sys.stdin:\n    time.sleep(0.001)\n    print(1, flush=True)\n",
            "print('ab\\n' * 99999)\n",
        ),
        ("while os.read(0, 1 << 16): pass\n", "while True: os.write(1, bytes(1 << 16))\n"),
        ("while True: os.write(1, bytes(1 << 16))\n", "while True: os.read(0, 1 << 16)\n"),
    ],
    ids=[
        "backlog",
        "sleepy interactor",
        "busy interactor",
        "sleepy solution",
        "one burst",
        "flooding solution",
        "flooding interactor",
    ],
)
def test_an_endless_conversation_is_a_timeout(interactor, solution):
    assert converse(interactor, solution, "100ms")["verdict"] == "TLE"


def test_an_interactor_may_think_for_longer_than_the_conversation_may_last():
    interactor = "while time.process_time() < 2.7: pass\nprint(1, flush=True)\n" + WANTS_A_LINE
    assert converse(interactor, "print(input())\n", "100ms")["verdict"] == "AC"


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
