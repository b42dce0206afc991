"""`compare --score`, and the scores that `compare` and `run` show without it."""

from pathlib import Path

import pytest

import ojharness
from tests.support import follow, judge, write

READ = "import sys\nsaid = int(open(sys.argv[2]).read())\n"
POINTS = READ + "print('points', said, file=sys.stderr)\nsys.exit(7)\n"
TWO_FILES = (
    "import sys\n_, output = sys.argv[1:]\nprint('debug', file=sys.stderr)\nprint(open(output).read())\n"
)
KATTIS = "import sys\nopen(sys.argv[3] + '/score.txt', 'w').write(input())\nsys.exit(42)\n"
INTERACTOR = (
    "import sys\nprint(open(sys.argv[1]).read().strip())\nprint('Score =', input(), file=sys.stderr)\n"
)
LENIENT = """
    import sys
    said = open(sys.argv[2], errors="replace").read().strip()
    print("Score =", said if said.isdigit() else 0)
"""
BOTH = ("half.py", "whole.py")


@pytest.fixture(autouse=True)
def programs(here):
    write({"t/1.in": "50\n", "t/2.in": "80\n"})
    write({"half.py": "print(int(input()) // 2)\n", "whole.py": "print(input())\n"})


def totals(outcome):
    assert "scoreboard" in outcome.json, outcome.out
    return [(one["path"], one["total"]) for one in outcome.json["scoreboard"]["standings"]]


def test_the_manuals_example(monkeypatch):
    Path("heaps").mkdir()
    monkeypatch.chdir("heaps")
    assert follow("scores.md") == 1


@pytest.mark.parametrize(
    "source, spec",
    [
        (POINTS, "checker: s.py"),
        (TWO_FILES, "checker: s.py"),
        (KATTIS, "checker: {program: s.py, protocol: kattis}"),
        ("def score(data, output):\n    return int(output)\n", "checker: s.py:score"),
        (INTERACTOR, "interactor: s.py"),
    ],
    ids=["testlib", "two files", "kattis", "function", "interactor"],
)
def test_each_kind_of_checker_gives_scores(source, spec):
    write({"s.py": source, "p.yaml": f"{spec}\ntestcases: t\n"})
    outcome = judge("compare", "p.yaml", *BOTH, "--score", "min", "--json")
    assert totals(outcome) == [("half.py", 65), ("whole.py", 130)]
    assert (outcome.code, outcome.json["groups"], outcome.json["timings"]) == (0, [], [])


@pytest.mark.parametrize("source", [POINTS, READ + "print('Score =', said)\n"], ids=["testlib", "printed"])
def test_scores_show_without_the_flag(source):
    write({"s.py": source, "p.yaml": "checker: s.py\ntestcases: t\n"})
    outcome = judge("compare", "p.yaml", *BOTH, "--repeat", 0, "--json")
    assert totals(outcome) == [("whole.py", 130), ("half.py", 65)]
    assert "half.py  score 65" in judge("run", "p.yaml", "half.py").out


def test_a_cms_outcome_is_a_score_and_zero_a_failure():
    write({"c/task.yaml": "name: c\ntime_limit: 1\nmemory_limit: 64\ninfile: ''\noutfile: ''\n"})
    write({"c/input/input0.txt": "1\n", "c/output/output0.txt": "1\n"})
    write({"c/check/checker.py": "import sys\nprint(open(sys.argv[3]).read())\n"})
    outcome = judge("compare", "c", *BOTH, "--score", "min", "--json")
    assert totals(outcome) == [("whole.py", 1), ("half.py", None)]


def test_kept_results_do_not_mix_the_two_ways_of_judging():
    write({"s.py": POINTS, "minus.py": "print(-int(input()))\n"})
    command = ("compare", "t", "minus.py", "--checker", "s.py", "--json")
    plain = judge(*command)
    assert (plain.first["verdict"], plain.json["groups"]) == ("WA", [])
    scored = judge(*command, "--score", "max").first
    assert (scored["verdict"], scored["score"], scored["tests"][0]["reused"]) == ("AC", -130, False)


def test_the_zero_of_an_invalid_output_does_not_win():
    write({"s.py": LENIENT, "junk.py": "print('?')\n", "contest/in/0000.txt": "7\n"})
    outcome = judge(
        "compare", "contest", "junk.py", "whole.py", "--checker", "s.py", "--score", "min", "--json"
    )
    assert totals(outcome) == [("whole.py", 7), ("junk.py", None)]
    assert (outcome.code, outcome.first["verdict"], outcome.json["notes"]) == (1, "WA", [])


@pytest.mark.parametrize("flags", [("--score", "max"), ()])
def test_no_test_is_skipped_after_repeated_failures(flags):
    write({"s.py": POINTS, "t/3.in": "9\n", "odd.py": "n = int(input())\nprint(n if n < 10 else '?')\n"})
    outcome = judge("compare", "t", "odd.py", "whole.py", "--checker", "s.py", "--json", *flags)
    assert [test["score"] for test in outcome.first["tests"]] == [None, None, 9]
    assert outcome.code == 3


@pytest.mark.parametrize(
    "source, code, words",
    [("pass\n", 2, "the checker s.py gave none"), ("print('Score = inf')\n", 3, "not a number")],
)
def test_a_checker_must_give_a_finite_number(source, code, words):
    write({"s.py": source})
    outcome = judge("compare", "t", "half.py", "--checker", "s.py", "--score", "max", "--test", "1")
    assert outcome.code == code
    assert words in outcome.out + outcome.err


def test_generated_inputs_are_those_of_gen():
    write({"s.py": POINTS, "g.py": "import sys\nprint(int(sys.argv[1]) % 1000 + 2)\n"})
    flags = ("--files", 2, "--seed", 5)
    command = ("compare", "t", *BOTH, "--checker", "s.py", "--score", "max", "--generator", "g.py", "--json")
    gaps = judge(*command, *flags).json["scoreboard"]["gaps"]
    judge("gen", "t", "g.py", *flags, "--out", "made")
    made = {f"generated/{path.stem}": path.read_text() for path in Path("made").iterdir()}
    assert {gap["test"]: Path(gap["file"]).read_text() for gap in gaps} == made


@pytest.mark.parametrize(
    "keywords, words",
    [
        ({"score": "max"}, "needs a checker"),
        ({"score": "most"}, "'max' or 'min'"),
        ({"seed": 1}, "--seed is for generated inputs"),
        ({"files": 0}, "--files must be above zero"),
        ({"files": 2}, "no way to make inputs"),
        ({"generator": "half.py", "test": "1"}, "--test chooses among stored tests"),
    ],
)
def test_flags_that_cannot_work_are_refused(keywords, words):
    with pytest.raises(ojharness.JudgeError, match=words):
        ojharness.compare("t", "half.py", **keywords)
