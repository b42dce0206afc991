"""Waiting for a core is never a program's fault, and sleeping still is."""

import os

import pytest
from msgspec.structs import replace

from ojharness.errors import MachineFault
from ojharness.execution import builds
from ojharness.execution.supervisors.protocol import Caps, Stop
from tests.execution.harness import SUPERVISORS, needs_proc, output_of, snippets
from tests.execution.test_builds import scripted
from tests.support import additions, busy_machine, judge, needs, write

pytestmark = [needs_proc, pytest.mark.usefixtures("here"), pytest.mark.xdist_group("busy")]

SPIN = "while time.process_time() < 0.12: pass"
IN_A_THREAD = f"""
import _thread
done = _thread.allocate_lock()
done.acquire()
def work():
    {SPIN}
    done.release()
_thread.start_new_thread(work, ())
done.acquire()
"""
BURN = '#include <stdio.h>\n#include <time.h>\nint main() { while (clock() < %d); puts("%d"); }\n'


@pytest.mark.parametrize("supervisor", SUPERVISORS)
def test_each_supervisor_tells_a_starved_program_from_a_sleeping_one(supervisor):
    with busy_machine(3), snippets(None, supervisor) as runner:
        caps = replace(runner.caps, wall_s=0.25)
        codes = (SPIN, IN_A_THREAD, "time.sleep(60)", "while True: time.sleep(0.002)")
        runs = [runner.run(code.encode(), caps=caps)[0] for code in codes]
    assert [stats.stop for stats in runs] == [Stop.EXITED, Stop.EXITED, Stop.WALL, Stop.WALL]


def test_a_starved_compilers_child_is_waited_for(monkeypatch, here):
    if not os.path.exists("/usr/bin/python3"):
        pytest.skip("it needs the system's Python as a compiler")
    monkeypatch.setattr(builds, "COMPILE_CAPS", replace(builds.COMPILE_CAPS, wall_s=0.25))
    source = scripted(f"python3 -ISc 'import time\n{SPIN}'; echo done > made # {here}")
    with busy_machine(3):
        assert output_of(source) == "done\n"


@pytest.mark.parametrize("supervisor", ["c", "python"])
def test_a_machine_that_never_gets_to_it_is_named(supervisor, monkeypatch):
    monkeypatch.setattr(Caps, "patience_s", 0.1)
    with snippets(None, supervisor) as runner, pytest.raises(MachineFault, match="the machine is too busy"):
        runner.run(b"while True: pass", caps=replace(runner.caps, wall_s=77))


def test_a_right_program_passes_and_verify_does_not_take_it_for_a_slow_one():
    needs("c")
    write(
        {
            "p/problem.yaml": "limits: {time: 400ms}\n",
            "p/tests/1.in": "\n",
            "p/tests/1.ans": "1\n",
            "p/solutions/time_limit_exceeded/quick.c": BURN % (340_000, 1),
        }
    )
    assert judge("run", "p", "p/solutions/time_limit_exceeded/quick.c").code == 0  # It is compiled now.
    with busy_machine():
        outcome = judge("verify", "p", "--json")
    assert "quick.c should get TLE, and passed every test" in outcome.findings("error")


def test_a_narrow_timeout_on_a_crowded_core_is_not_kept():
    needs("c")
    additions(1)
    write({"s.c": BURN % (120_000, 2)})
    words = "run", "t", "s.c", "--time-limit", 0.1, "--json"
    judge(*words)
    with busy_machine(3):
        runs = [judge(*words, "--resume").first["tests"][0] for _ in range(2)]
    assert [(test["verdict"], test["reused"]) for test in runs] == [("TLE", False)] * 2


def test_a_starved_conversation_is_neither_silent_nor_endless():
    needs("c")
    interactor = """
        #include <stdio.h>
        #include <time.h>
        int main() {
            for (int turn = 1; turn < 10; turn++) {
                while (clock() < turn * 70000);
                putchar('x'), fflush(stdout);
                if (getchar() != 'x') return 1;
            }
        }
    """
    echo = "#include <stdio.h>\nint main() { for (int c; (c = getchar()) > 0;) putchar(c), fflush(stdout); }"
    write(
        {"p.yaml": "interactor: i.c\nlimits: {time: 50ms}\n", "p/1.in": "\n", "i.c": interactor, "s.c": echo}
    )
    assert judge("run", "p.yaml", "s.c").code == 0
    with busy_machine():
        assert judge("run", "p.yaml", "s.c", "--json").first["verdict"] == "AC"
