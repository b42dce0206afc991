"""A statement as the problem, and the flags that name one."""

import io
import json

import pytest

import ojharness
from ojharness.errors import UsageError
from ojharness.model import MIB, Comparison, Limits, Tolerance
from ojharness.options import Options
from ojharness.problems.formats.load import load_problem
from ojharness.problems.overrides import customised, with_own_statement
from tests.problems.formats.statement_pages import PAGES, RIGHT
from tests.support import follow, judge, write

HALVES = """Time limit: 5 s
Input
One integer n (1 ≤ n ≤ 9).
Output
{}
Sample Input
1
Sample Output
0.5
"""
ROUGHLY = HALVES.format("Print half of it, with an absolute error of at most 10^-3.")
FREELY = HALVES.format("Print a number below it. If there are several, print any.")
SAMPLE = {"t/1.in": "1\n", "t/1.ans": "0.5\n"}


def loaded(name, **flags):
    return customised(load_problem(name), Options(**flags))


def test_a_saved_page_is_run_and_shown(here):
    write({"page.html": PAGES["codeforces.html"], "a.py": RIGHT})
    result = json.loads(judge("run", "page.html", "a.py", "--json").out)
    assert (result["submissions"][0]["verdict"], result["test_names"]) == ("AC", ["sample-1", "sample-2"])
    assert result["notes"] == ["taken from page.html: the time limit of 3 s, the memory limit of 512 MiB"]
    assert "the largest sum" in judge("show", "page.html").out


def test_the_manuals_example(here):
    assert follow("reading-statements.md") == 1


def test_a_statements_text_stays_text_in_a_page(here):
    write({"a.html": "<h2>Input</h2><p>&lt;script&gt;alert(1)&lt;/script&gt; $\\href{javascript:x}{y}$</p>"})
    assert judge("show", "a.html", "--html", "out.html").code == 0
    page = (here / "out.html").read_text()
    assert "&lt;script&gt;alert" in page and "<script>alert" not in page and 'href="javascript' not in page


def test_settings_are_taken_only_from_a_statement_that_is_named_or_is_the_problem(here):
    write({**SAMPLE, "t/statement.txt": ROUGHLY, "alone/statement.txt": ROUGHLY})
    taken = Limits(5), Comparison(tolerance=Tolerance(1e-3))
    searched = with_own_statement(loaded("t"), Options())
    for problem in (loaded("t", statement="t/statement.txt"), loaded("alone"), searched):
        assert (problem.limits, problem.comparison, len(problem.tests)) == (*taken, 1)
    for problem in (loaded("t"), with_own_statement(loaded("t", no_statement=True), Options())):
        assert (problem.limits, problem.comparison, problem.prose) == (Limits(), Comparison(), None)


def test_flags_and_a_spec_win(here):
    spec = "limits: {time: 1s}\nchecker: exact\ntestcases: t\n"
    write({**SAMPLE, "s.txt": "Memory limit: 64 MB\n" + ROUGHLY, "p.yaml": spec})
    assert loaded("s.txt", tolerance=0.1).comparison.tolerance == Tolerance(0.1, 0.1)
    assert loaded("s.txt", checker="lines").comparison == Comparison("lines")
    problem = loaded("p.yaml", statement="s.txt")
    assert (problem.limits, problem.comparison) == (Limits(1, 64 * MIB), Comparison("exact"))


def test_a_statement_comes_from_standard_input(here, monkeypatch):
    (here / "empty").mkdir()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(ROUGHLY.encode())))
    assert [test.answer.read() for test in loaded("empty", statement="-").tests] == [b"0.5\n"]


def test_a_bad_statement_is_noted_where_there_are_tests(here):
    write({**SAMPLE, "login.html": "<html><input type=password>", "empty/notes": ""})
    assert (
        "without the statement login.html: it is a login page" in loaded("t", statement="login.html").notes[0]
    )
    with pytest.raises(UsageError, match="login page"):
        loaded("empty", statement="login.html")
    with pytest.raises(UsageError, match="no such file"):
        loaded("t", statement="logn.html")


def test_a_bad_statement_bars_verdicts_and_marks_but_no_search(here):
    write({**SAMPLE, "login.html": "<html><input type=password>", "class/a.py": "print(0.5)\n"})
    for command in (["run", "t", "class/a.py"], ["grade", "t", "class"], ["compare", "t", "class/a.py"]):
        outcome = judge(*command, "--statement", "login.html")
        assert (outcome.code, "login.html: it is a login page" in outcome.err) == (2, True)
    search = ["stress", "t", "class/a.py", "--against", "class/a.py", "--files", "2"]
    for command in (["infer", "t"], ["gen", "t"], search):
        outcome = judge(*command, "--statement", "login.html")
        assert (outcome.code, "going on from the tests" in outcome.out + outcome.err) == (0, True)


def test_the_api_takes_several_rules_and_names_a_wrong_type(here):
    write(SAMPLE)
    assert "1..7" in ojharness.infer("t", constraints=["1<=n", "n<=7"]).spec
    for keyword, value in (("constraints", 5), ("constraints", ["n<=3", 5]), ("statement", ["a.txt"])):
        with pytest.raises(ojharness.JudgeError, match=f"{keyword} must be"):
            ojharness.infer("t", **{keyword: value})


def test_a_written_contract_leaves_no_room_for_rules(here):
    write({**SAMPLE, "s.txt": ROUGHLY, "p.yaml": "input: {lines: [n], values: {n: 1..5}}\ntestcases: t\n"})
    with pytest.raises(UsageError, match="--constraints cannot apply"):
        loaded("p.yaml", constraints="n<=3")
    assert "--statement has no bearing" in loaded("p.yaml", statement="s.txt").notes[0]
    inferred = customised(load_problem("p.yaml"), Options(constraints="n<=3"), keeps_contract=False)
    assert inferred.constraints == "n<=3"


def test_an_output_that_is_a_whole_last_place_off_is_wrong(here):
    write({"s.txt": HALVES.format("Print half of it, accurate to two decimal places.")})
    write({"near.py": "print(0.494)\n", "off.py": "print(0.49)\n"})
    assert [judge("run", "s.txt", name).code for name in ("near.py", "off.py")] == [0, 1]


def test_an_answer_in_doubt_gives_no_verdict(here):
    write({"s.txt": HALVES.format("Print it.") + "It is small.\n", "a.py": "print(0.5)\n"})
    outcome = judge("run", "s.txt", "a.py")
    assert (outcome.code, 'sample 1 is left out, since "It is small."' in outcome.err) == (2, True)


def test_a_free_choice_is_never_a_wrong_answer(here):
    write({"s.txt": FREELY, "other.py": "print(0)\n"})
    outcome = judge("run", "s.txt", "other.py")
    assert (outcome.code, "--checker tokens" in outcome.out) == (3, True)
    assert judge("run", "s.txt", "other.py", "--checker", "tokens").code == 1


def test_a_search_with_a_free_choice_is_never_clean(here):
    write({**SAMPLE, "t/statement.txt": FREELY, "other.py": "print(0)\n", "brute.py": "print(0.5)\n"})
    outcome = judge("stress", "t", "other.py", "--against", "brute.py", "--files", "3", "--seed", "1")
    assert outcome.code == 2
    assert "outputs were not fully checked" in outcome.err and "print any" in outcome.err
    assert "passes" not in outcome.err


def test_an_interactive_statement_is_refused(here):
    write({"s.txt": "This is an interactive problem.\n" + ROUGHLY, "a.py": "print(1)\n"})
    for command in ("run", "stress"):
        outcome = judge(command, "s.txt", "a.py")
        assert (outcome.code, "names an interactor" in outcome.err) == (2, True)
