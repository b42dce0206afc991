"""Shrinking on several cores, under a time limit that follows from the failing run."""

import os

import pytest

from ojharness.commands.stress.shrink import shrink
from ojharness.execution.runner import Runner
from ojharness.options import Options
from ojharness.problems.formats.load import load_problem
from ojharness.reports.terminal.progress import _input_lines
from ojharness.search.reduction.lookahead import Lookahead
from tests.support import SUM, SUM_SPEC, needs_sandbox, write

# Many inputs are minimal for it, so the order of the tries decides which one is reached.
PICKY = """
input()
a = list(map(int, input().split()))
print(sum(a) + (len(a) > 2 and sum(x * (i + 3) for i, x in enumerate(a)) % 7 == 3 and min(a) > 20))
"""
FAILING = "6\n311 977 45 602 138 502\n"


@pytest.fixture
def shrunk(here):
    needs_sandbox()
    write({"sum.yaml": SUM_SPEC, "right.py": SUM, "failing.in": FAILING})

    def run(text, **options):
        write({"wrong.py": text})
        return shrink(
            load_problem("sum.yaml"), "wrong.py", "failing.in", Options(**options), against="right.py"
        )

    return run


def test_every_step_is_the_same_whatever_the_jobs(shrunk, monkeypatch):
    monkeypatch.setattr(Lookahead, "_is_worth_sharing", lambda self: self._workers and self._noes > 1)
    scouts, fork = [], os.fork
    monkeypatch.setattr(os, "fork", lambda: scouts.append(fork()) or scouts[-1])
    seen = {}
    for jobs in (1, 3):
        events = []
        result = shrunk(PICKY, jobs=jobs, listener=events.append)
        seen[jobs] = list(dict.fromkeys(event.failing for event in events if event.failing))
        assert result.minimal
        assert seen[jobs][0][1].startswith(b"6\n311")
        assert seen[jobs][-1] == ("WA", result.counterexample.input.encode())
        assert bool(scouts) == (jobs > 1)
    assert seen[1] == seen[3]
    for pid in scouts:
        with pytest.raises(ChildProcessError):
            os.waitpid(pid, os.WNOHANG)


def test_a_candidate_that_hangs_gets_a_fraction_of_the_time_limit(shrunk, monkeypatch):
    stopped, finish = [], Runner.finish

    def spy(runner):
        stats, output = finish(runner)
        stopped.extend([stats.cpu_s] if stats.stop else [])
        return stats, output

    monkeypatch.setattr(Runner, "finish", spy)
    result = shrunk("n = int(input())\nwhile n < 3: pass\nprint(-1)\n", jobs=1, time_limit=20)
    assert (result.counterexample.input, result.minimal) == ("3\n0 0 0\n", True)
    assert stopped
    assert max(stopped) < 2


def test_the_input_on_screen_fits_it_and_stays_text():
    lines = [line for line, _ in _input_lines("WA", b"\x1b[2J[bold]\n" + b"1\n" * 99, screen_lines=7)]
    assert lines[0] == "WA on this input of 209 bytes"
    assert "\x1b" not in lines[1]
    assert lines[2:] == ["  1", "  1", "  and 97 more lines"]
