import os
import subprocess
import sys
from importlib.metadata import entry_points
from pathlib import Path

import pytest

import ojharness
from tests.support import ROOT, SUM, SUM_OF_POSITIVES, SUM_SPEC, follow, judge, needs_sandbox, write

pytestmark = pytest.mark.usefixtures("here")


def test_the_public_names():
    functions = {"load_problem", "run", "generate", "infer", "stress", "shrink", "compare", "verify", "grade"}
    functions |= {"harden"}
    assert {name for name in ojharness.__all__ if name.islower()} == functions
    assert all(getattr(ojharness, name).__name__ == name for name in ojharness.__all__)


def test_each_function_returns_its_record_and_prints_nothing(capfd):
    needs_sandbox()
    write(
        {
            "p.yaml": SUM_SPEC + "    reference: r.py\n",
            "r.py": SUM,
            "w.py": SUM_OF_POSITIVES,
            "p/1.in": "2\n4 -9\n",
            "p/1.ans": "-5\n",
        }
    )
    problem = ojharness.load_problem(Path("p.yaml"))
    assert [one.verdict for one in ojharness.run(problem, ["r.py", "w.py"], jobs=1).submissions] == [
        "AC",
        ojharness.Verdict.WA,
    ]
    assert ojharness.generate("p.yaml", args={"n": 1, "a": 7}).input == "1\n7\n"
    assert ojharness.stress(problem, "w.py", seed=1, files=100).counterexample.input == "1\n-1\n"
    assert ojharness.shrink(problem, "w.py", "p/1.in").counterexample.got == "0\n"
    assert ojharness.compare(problem, "w.py").groups[0].submissions == ["w.py"]
    assert ojharness.verify(problem).ok
    with pytest.raises(ojharness.JudgeError, match="no such problem"):
        ojharness.run("nowhere", "r.py")
    assert capfd.readouterr() == ("", "")


def run_pytest(*words):
    installed = any(entry.name == "ojharness" for entry in entry_points(group="pytest11"))
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        *([] if installed else ["-p", "ojharness.pytest_plugin"]),
        *words,
    ]
    return subprocess.run(
        command, capture_output=True, text=True, env={**os.environ, "PYTHONPATH": str(ROOT)}
    ).stdout


def test_the_plugin_collects_solutions_only_when_asked():
    judge("new", "best")
    write(
        {
            "pytest.ini": "[pytest]\ntestpaths = tests\n",
            "tests/test_own.py": (
                "import sys\ndef test_light():\n    assert 'ojharness.model' not in sys.modules\n"
            ),
            "solutions/best/accepted/zero.py": "input()\nprint(0)\n",
        }
    )
    assert "1 passed" in run_pytest()
    out = run_pytest("--judge", "-k", "not light")
    assert "1 failed, 3 passed" in out
    assert "zero.py should get AC, and got WA on sample/01" in out


def test_the_tutorial_works_as_written():
    assert follow("tutorial.md") >= 6
