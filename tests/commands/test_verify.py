import os

import pytest

from ojharness.suites.mutants.python_mutation import mutate
from tests.commands.workspace import GENERATORS, workspace
from tests.support import ADD, ONLY_SMALL, SUM, SUM_OF_POSITIVES, additions, judge, write

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.parametrize(
    ("files", "level", "message"),
    [
        ({"testcases/sum/sample/01.in": "2\n1 2000\n"}, "error", "sample/01.in:2:3"),
        ({"testcases/sum/sample/01.in": "2\r\n1 2\r\n"}, "error", "sample/01.in:1:2"),
        (
            {"testcases/sum/sample/01.ans": "4\n"},
            "error",
            "the answer to sample/01 is not what the reference",
        ),
        (
            {"testcases/sum/minus/01.in": "1\n0\n", "testcases/sum/minus/01.ans": "0\n"},
            "error",
            "differs from manifest.json",
        ),
        (
            {"solutions/sum/generators.py": GENERATORS.replace("-1000", "-999")},
            "error",
            "not what its generator makes now",
        ),
        (
            {
                "solutions/sum/generators.py": (
                    "import random\ndef negative(rng):\n    return {'a': random.sample(range(999), 9)}\n"
                )
            },
            "error",
            "not deterministic",
        ),
        (
            {"solutions/sum/generators.py": "def negative(rng):\n    return {'a': [-1]}\n"},
            "warning",
            "ignores its seed",
        ),
        ({"solutions/sum/accepted/no.py": SUM_OF_POSITIVES}, "error", "no.py should get AC, and got WA"),
        ({"solutions/sum/wrong_answer/yes.py": SUM}, "error", "yes.py should get WA, and passed every test"),
        ({"solutions/sum/wrong_answer/crash.py": "input()\n1 / 0\n"}, "error", "should get WA, and got RTE"),
        (
            {
                "solutions/sum/wrong_answer/rare.py": (
                    "input()\ns = sum(map(int, input().split()))\nprint(s + (s == 3))\n"
                )
            },
            "warning",
            "fails on only",
        ),
        (
            {"testcases/sum/sample/02.in": "2\n1 2\n", "testcases/sum/sample/02.ans": "3\n"},
            "warning",
            "same input as sample/01",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_verify_finds(files, level, message):
    workspace()
    judge("build", "sum")
    write(files)
    outcome = judge("verify", "--json")
    assert message in outcome.findings(level)
    assert level == "warning" or (outcome.code, outcome.json["ok"]) == (1, False)


def test_verify_finds_a_lax_checker_lopsided_answers_and_a_tight_limit():
    workspace("checker: c.py:lax\n", {"problems/sum/c.py": "def lax(*_):\n    return None\n"})
    assert "the checker accepts random bytes" in judge("verify", "--json").findings("error")
    workspace(
        "limits: {time: 200ms}\n",
        {"solutions/sum/accepted/slow.py": "import time\nwhile time.process_time() < 0.12: pass\n" + SUM},
    )
    for number in range(10):
        write(
            {
                f"testcases/sum/zero/{number}.in": f"2\n{number} {-number}\n",
                f"testcases/sum/zero/{number}.ans": "0\n",
            }
        )
    outcome = judge("verify", "--json")
    assert "lopsided: 10 of 11 are '0'" in outcome.findings("warning")
    assert "the time limit is tight" in outcome.findings("warning")
    assert "n never reaches its upper bound 100" in outcome.json["problems"][0]["unreached_bounds"]


def test_mutants_show_a_hole_and_save_closes_it(monkeypatch):
    monkeypatch.setattr("ojharness.commands.verify.mutants.SEARCH_FILES", 100)  # Two can never be told apart.
    reference = (
        "input()\nbest = -1000\nfor x in map(int, input().split()):\n"
        "    if x > best:\n        best = x\nprint(best)\n"
    )
    workspace("", {"solutions/sum/reference.py": reference, "testcases/sum/sample/01.ans": "2\n"})
    os.remove("solutions/sum/wrong_answer/positives.py")
    os.remove("solutions/sum/generators.py")
    outcome = judge("verify", "--mutants", "--save", "--json")
    mutants = outcome.json["problems"][0]["mutants"]
    assert (outcome.code, mutants["total"]) == (
        1,
        mutants["killed"] + mutants["missed"] + mutants["undistinguished"],
    )
    assert any("+    if True:" in hole["diff"] for hole in mutants["holes"])
    outcome = judge("verify", "--mutants", "--json")
    mutants = outcome.json["problems"][0]["mutants"]
    assert (outcome.code, mutants["missed"], mutants["undistinguished"]) == (0, 0, 2)


def test_each_mutant_changes_one_thing_and_keeps_its_meaning_clear():
    text = '"""Doc."""\nlimit: int = 2\nif é * (b + 1) < limit and not done:\n    count += 1\n'
    changed = {line for mutant in mutate(text) for line in mutant.splitlines()}
    assert changed >= {
        "limit: int = 3",
        "if é * (b - 1) < limit and not done:",
        "if é * (b + 1) <= limit and not done:",
        "if é * (b + 1) < limit or not done:",
        "if é * (b + 1) < limit and done:",
        "if not done:",
        "if True:",
        "    count -= 1",
        "    pass",
    }
    assert all(mutant.startswith('"""Doc."""') for mutant in mutate(text))


def test_a_checker_that_raises_on_junk_is_a_finding_and_the_rest_goes_on():
    additions(3, "p/tests")
    check = "def check(given, output, answer):\n    return int(output) == int(answer)\n"
    write({"p/problem.yaml": "checker: c.py:check\n", "p/c.py": check, "p/reference.py": ADD})
    for jobs in (1, 2):
        outcome = judge("verify", "p", "-j", jobs, "--json")
        assert "check() raised ValueError" in outcome.findings("error")
        assert outcome.json["problems"][0]["run"]["submissions"][0]["verdict"] == "AC"


def test_a_group_without_tests_scores_by_its_needs_or_is_an_error():
    additions(3, "p/tests/a")
    write({"p/problem.yaml": "tests: {a: {}, all: {points: 100, needs: a}}\n", "p/reference.py": ADD})
    write({"s.py": ONLY_SMALL})
    assert [
        one["score"] for one in judge("run", "p", "p/reference.py", "s.py", "--json").json["submissions"]
    ] == [100, 0]
    assert judge("verify", "p").code == 0
    write({"p/problem.yaml": "tests: {a: {}, all: {points: 100}}\n"})
    assert "the group all has points, but no" in judge("verify", "p", "--json").findings("error")
    assert "nothing earns its 100 points" in judge("run", "p", "s.py").err


def mutated_sum(spec, reference):
    write(
        {
            "problems/sum/problem.yaml": spec,
            "solutions/sum/reference.py": reference,
            "testcases/sum/sample/01.in": "3\n1 2 4\n",
            "testcases/sum/sample/01.ans": "3\n",
        }
    )
    outcome = judge("verify", "--mutants", "--save", "--json")
    return outcome, outcome.json["problems"][0]["mutants"]


def test_a_mutant_that_only_a_shape_exposes_is_a_hole(monkeypatch):
    monkeypatch.setattr("ojharness.commands.verify.mutants.SEARCH_FILES", 30)
    spec = "input: {lines: [n, 'a[n]'], values: {n: 1..1000, a: 1..9}}\n"
    outcome, mutants = mutated_sum(spec, "print(min(int(input()), 1000))\n")
    [hole] = [hole for hole in mutants["holes"] if "999" in hole["diff"]]
    assert (outcome.code, hole["counterexample"]["expected"]) == (1, "1000\n")


def test_a_hole_on_a_guessed_input_is_a_warning_and_is_not_saved(monkeypatch):
    monkeypatch.setattr("ojharness.commands.verify.mutants.SEARCH_FILES", 20)
    outcome, mutants = mutated_sum("name: Sum\n", "print(max(int(input()), 2))\n")
    assert mutants["missed"] > 0
    assert "if their inputs are legal" in outcome.findings("warning")
    assert "mutants" not in outcome.findings("error")
    assert os.listdir("testcases/sum") == ["sample"]
