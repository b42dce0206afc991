"""A legacy package's own grader."""

import os

import pytest

from ojharness.judging.scoring import Grade, fill_scoresheet
from ojharness.model import Group, Verdict
from ojharness.problems.formats.load import load_problem
from ojharness.results import TestResult as Result
from ojharness.suites.run.jobs import TestOutcome as Outcome
from ojharness.suites.run.twins import Twins
from tests.support import judge, write

pytestmark = pytest.mark.usefixtures("here")

AC, WA, TLE, RTE, JE = Verdict.AC, Verdict.WA, Verdict.TLE, Verdict.RTE, Verdict.JE
COUNTING = """
    import sys
    scores = [float(line[3:]) for line in sys.stdin if line.startswith("AC ")]
    print("AC", min(100, float(sys.argv[2]) * sum(scores)))
"""


def package(grader, flags="times 10"):
    """`s.py` fails the second of three tests."""
    write({f"p/data/secret/{n}.{ending}": f"{n}\n" for n in (1, 2, 3) for ending in ("in", "ans")})
    write(
        {
            "p/problem.yaml": "type: scoring\n",
            "p/.timelimit": "2\n",
            "p/graders/grader.py": grader,
            "p/data/testdata.yaml": "range: 0 100\n",
            "p/data/secret/testdata.yaml": f"grading: custom\ngrader_flags: {flags}\non_reject: continue\n",
            "s.py": "print(input().replace('2', '0'))\n",
            "right.py": "print(input())\n",
        }
    )


def run(program="s.py", *flags):
    return judge("run", "p", program, "--lang", "python", "-j", 1, "--json", *flags).first


def test_a_grader_hears_of_every_test_and_is_asked_again_over_kept_results():
    package(COUNTING)
    result = run("s.py", "--resume")
    assert (result["verdict"], result["score"]) == ("WA", 20)
    write({"p/data/secret/testdata.yaml": "grading: custom\ngrader_flags: times 50\non_reject: continue\n"})
    result = run("s.py", "--resume")
    assert all(test["reused"] for test in result["tests"])
    assert (result["verdict"], result["score"]) == ("AC", 100)  # Its failure is forgiven in full.


def test_a_grader_may_reject_a_program_that_passes_every_test():
    package("print('TLE 5')\n")
    result = run("right.py")
    assert (result["verdict"], result["score"]) == ("TLE", 0)
    assert result["message"] == "every test passes, and the grader rejects secret"


@pytest.mark.parametrize(
    ("grader", "message"),
    [
        ("print('AC 1'); 1 / 0", "failed: exit code 1, after ZeroDivisionError"),
        ("print('AC 1\\nAC 2')", "printed 'AC 1 / AC 2'"),
        ("print('AC nan')", "printed 'AC nan'"),
        ("print('JE 0')", "gave JE"),
        ("import os; os.fork(); print('AC 1')", "after PermissionError"),
    ],
)
def test_a_grader_that_fails_is_a_judge_error(grader, message):
    package(grader)
    result = run("s.py", "--test", "secret/2")
    assert result["verdict"] == "JE"
    assert result["message"].startswith("on secret, the grader p/graders/grader.py")
    assert message in result["message"]


def test_what_a_grader_is_told():
    package(COUNTING)
    grader = load_problem("p").scoring.members[0].grader
    verdicts = {"a": AC, "b": WA, "c": RTE, "d": JE}
    results = {name: Result(name=name, verdict=verdict, score=1) for name, verdict in verdicts.items()}
    inner = [
        Group("worst", ("a", "b", "c"), zero_on_reject=True),
        Group("first", ("b", "c"), "max", grader_flags=("first_error",)),
        Group("breaks", ("a", "b", "c"), grader=grader, stop_on_reject=True),
    ]
    told = {}

    def ask(group, members):
        told[group.name] = list(members)
        return Grade(TLE, 7.0)

    sheet = fill_scoresheet(Group("all", tuple(inner), grader=grader), results, ask)
    assert told == {"breaks": [(AC, 1), (WA, 1)], "all": [(RTE, 3), (WA, 1), (TLE, 7)]}
    assert sheet.verdict == TLE
    assert fill_scoresheet(Group("broken", ("a", "d"), grader=grader), results, ask).verdict == JE
    assert "broken" not in told


def test_a_test_that_is_linked_into_two_groups_is_run_once_unless_it_is_judged_otherwise():
    package(COUNTING)
    for group, settings in {"x": "accept_score: 5", "y": "output_validator_flags: case_sensitive"}.items():
        write({f"p/data/secret/{group}/testdata.yaml": f"{settings}\n"})
        for ending in ("in", "ans"):
            os.symlink(f"../1.{ending}", f"p/data/secret/{group}/1.{ending}")
    twins = Twins(load_problem("p").tests)
    assert twins.sharing(0, Outcome(AC)) == [3]
    assert twins.sharing(0, Outcome(AC, score=0.5)) == []
    tests = run("right.py")["tests"]
    assert tests[3]["wall_s"] == tests[0]["wall_s"] != tests[4]["wall_s"]
    assert tests[3]["score"] == 5
