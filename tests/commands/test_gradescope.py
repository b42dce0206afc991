"""results.json where the judge cannot grade."""

import json
from pathlib import Path

import pytest

from tests.classroom.classes import ZERO, sum_problem, zipped
from tests.support import SUM, judge, write

pytestmark = pytest.mark.usefixtures("here")

ABSENT = """\
absent:
  name: Absent
  extensions: [.absent]
  tool: [no-such-compiler]
  run: ["{tool}", "{main}"]
"""


def output_for(files, problem="sum"):
    sum_problem()
    write({"results.json": '{"score": 100}'} | {f"submission/{name}": data for name, data in files.items()})
    outcome = judge("run", problem, "submission", "--gradescope", "results.json")
    document = json.loads(Path("results.json").read_text())
    assert (outcome.code, document["score"]) == (2, 0)
    return document["output"]


@pytest.mark.parametrize("beside", [{}, {"gen.py": ZERO}])
def test_a_language_that_is_not_installed(beside, monkeypatch, here):
    write({"config/judge/languages.yaml": ABSENT})
    monkeypatch.setenv("XDG_CONFIG_HOME", str(here / "config"))
    output = output_for({"main.absent": "x"} | beside)
    assert "not your fault. The language is not installed" in output
    assert "Absent needs no-such-compiler" in output


def test_a_broken_problem_is_not_quoted():
    write({"broken/problem.yaml": "secret: [\n"})
    output = output_for({"main.py": SUM}, "broken")
    assert output == "The judge failed, which is not your fault. Ask your teacher to grade this again."


def test_an_odd_archive():
    assert "past the limit of 64 folders" in output_for({"a.zip": zipped({"d/" * 20_000 + "main.py": SUM})})
