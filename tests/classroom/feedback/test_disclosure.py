import html
import json
import os
import re
from pathlib import Path

import pytest

import ojharness
from ojharness.classroom.feedback.disclosure import own_hint
from ojharness.classroom.feedback.hidden_inputs import HiddenInputs
from tests.classroom.classes import HELPER, MAIN, ZERO, sum_problem
from tests.support import SUM, SUM_OF_POSITIVES, judge, needs, write

pytestmark = pytest.mark.usefixtures("here")

SPEC = "input: {lines: [n, 'a[n]'], values: {n: 1..100, a: -1e9..1e9}}\n"
# The first is judged before the sample, and its numbers are the extremes that inference learns.
HIDDEN = {"a/1": [-918273645, 564738291], "secret/2": [-192837465, 347812659, 7], "secret/3": [-736251948]}
SECRETS = [
    str(abs(value)) for values in HIDDEN.values() for value in (*values, sum(values)) if abs(value) > 9
]
PASSES_SAMPLE = "import sys\ntext = sys.stdin.read()\nif text.split() == ['2', '1', '2']: print(3); exit()\n"
READS = "import sys\nn, *a = map(int, sys.stdin.read().split())\n"
ECHOES = "print(text); print(text, file=sys.stderr)\n"
PROGRAMS = {
    "echo": f"import sys\ntext = sys.stdin.read()\n{ECHOES}",
    "echo_when_hidden": PASSES_SAMPLE + ECHOES,
    "raises": PASSES_SAMPLE + "raise type('E' + text.split()[-1][1:], (Exception,), {})(text)\n",
    "exit_code": PASSES_SAMPLE + "sys.exit(173 if '918273645' in text else 0)\n",
    # Shrinking a hidden test would keep the very number that this one is after.
    "picky": READS + f"print(sum(a) + (min(a) % 99991 == {-736251948 % 99991}))\n",
}


def problem(*, contract=True, reference=True):
    write({"sum/problem.yaml": SPEC} if contract else {})
    write({"sum/reference.py": SUM} if reference else {})
    for name, values in (HIDDEN | {"sample/1": [1, 2]}).items():
        data = f"{len(values)}\n{' '.join(map(str, values))}\n"
        place = "sum/tests" if contract else "sum"
        write({f"{place}/{name}.in": data, f"{place}/{name}.ans": f"{sum(values)}\n"})


def pages(programs, *flags):
    write({f"class/{name}/main.py": text for name, text in programs.items()})
    outcome = judge("grade", "sum", "class", "--feedback", "pages", "--json", "--no-groups", *flags)
    assert outcome.code == 0, outcome.out
    return {one["id"]: html.unescape(Path(one["feedback"]).read_text()) for one in outcome.json["students"]}


def shown_input(page):
    return re.search(r"input</figcaption><pre>\n(.*?)</pre>", page, re.DOTALL)[1]


def results(*words):
    outcome = judge("run", "sum", *words, "--gradescope", "results.json")
    return outcome, json.loads(Path("results.json").read_text())


@pytest.fixture
def brief(monkeypatch):
    from ojharness.classroom.feedback import small_inputs
    from ojharness.search.tally import Budget

    monkeypatch.setattr(small_inputs, "_SEARCH", Budget(20, 300))


@pytest.mark.parametrize("contract", [True, False], ids=["written", "inferred"])
def test_no_hidden_test_shows_in_any_page(contract, brief):
    problem(contract=contract)
    found = pages(PROGRAMS, "--against", "sum/reference.py")
    for name, page in found.items():
        assert not [secret for secret in (*SECRETS, "exit code 173") if secret in page], name
        assert os.getcwd() not in page
    assert shown_input(found["echo"]) == "2\n1 2\n"
    assert "stderr" in found["echo"]
    assert "A small input that it fails" in found["echo_when_hidden"]
    assert ("learned from the tests" in found["raises"]) == (not contract)


@pytest.mark.parametrize("name", ["echo", "echo_when_hidden", "raises", "exit_code"])
def test_no_hidden_test_shows_in_gradescopes_file(name):
    problem()
    write({"submission/main.py": PROGRAMS[name]})
    outcome, document = results("submission", "--debug")
    assert not [secret for secret in (*SECRETS, "exit code 173") if secret in json.dumps(document)]
    assert (outcome.code, document["stdout_visibility"]) == (1, "hidden")
    assert "Input:\n" in document["output"]


def test_the_small_input_is_no_hidden_test_even_where_the_smallest_is_one():
    sum_problem()
    write({"sum/tests/secret/4.in": "1\n-1\n", "sum/tests/secret/4.ans": "-1\n"})
    found = pages({"ann": SUM_OF_POSITIVES, "bob": SUM_OF_POSITIVES + "#"})
    assert shown_input(found["ann"]) == shown_input(found["bob"]) == "1\n-2\n"
    assert "bob" not in found["ann"]


LISTS = "input: {cases: {count: 1..9}, lines: [n, 'a[n]'], values: {n: 1..9, a: 0..4e9}}\n"
EACH_LIST = (
    "for _ in range(int(input())):\n    input()\n    a = list(map(int, input().split()))\n    print({})\n"
)
HAND_MADE = {
    "whole": "{'a': rng.choice([[3215031751], [25326001], [1373653]])}",
    "among_others": "{'a': [rng.randrange(10**9), 3215031751, rng.randrange(10**9)]}",
    "short": "{'a': [731, 977]}",
}


@pytest.mark.parametrize("case", HAND_MADE.values(), ids=HAND_MADE)
def test_a_case_that_a_hidden_groups_generator_makes_by_hand_is_not_shown(case, brief):
    is_caught = "{3215031751, 25326001, 1373653} & set(a) or a == [731, 977]"
    files = {
        "sum/problem.yaml": LISTS + "tests: {secret: {generator: tricky, cases: 2}}\n",
        "sum/generators.py": f"def tricky(rng):\n    return {case}\n",
        "sum/reference.py": EACH_LIST.format("sum(a)"),
        "a.py": EACH_LIST.format(f"-1 if {is_caught} else sum(a)"),
    }
    write(files)
    assert judge("build", "sum").code == 0
    outcome, document = results("a.py")
    assert (outcome.code, "Input:" in document["output"]) == (1, False)


def test_a_random_generator_of_a_hidden_group_still_gives_small_inputs(brief):
    files = {
        "sum/problem.yaml": LISTS + "tests: {secret: {generator: pairs, cases: 2}}\n",
        "sum/generators.py": "def pairs(rng):\n    return {'a': [x := rng.getrandbits(31), x + 77]}\n",
        "sum/reference.py": EACH_LIST.format("sum(a)"),
        "a.py": EACH_LIST.format("-1 if min(a) > 10**9 and max(a) - min(a) == 77 else sum(a)"),
    }
    write(files)
    assert judge("build", "sum").code == 0
    assert "Input:" in results("a.py")[1]["output"]


def test_one_case_of_a_hidden_test_is_withheld_unless_a_sample_has_it():
    write({"sum/problem.yaml": LISTS})
    write({"sum/tests/sample/1.in": "1\n1\n5\n", "sum/tests/secret/1.in": "3\n1\n5\n2\n7  8\n1\n0\n"})
    hidden = HiddenInputs.of(ojharness.load_problem("sum"))
    tried = [b"1\n2\n7 8\n", b"2\n1\n3\n1\n0\n", b"1\n1\n5\n", b"1\n2\n8 7\n"]
    assert [data in hidden for data in tried] == [True, True, False, False]


def test_a_statement_shows_no_test_whose_name_only_begins_like_a_samples():
    for name in ("sample1", "sampleB", "sample_hidden", "sampled_big", "examples-private/1"):
        write({f"sum/{name}.in": f"input of {name}\n", f"sum/{name}.ans": "1\n"})
    assert judge("show", "sum", "--html", "sum.html").code == 0
    assert re.findall(r"input of ([\w-]+)", Path("sum.html").read_text()) == ["sample1", "sampleB"]


def test_a_bound_that_was_learned_from_hidden_tests_is_not_shown():
    values = [48151623 + 1000003 * step for step in range(12)]
    for value in values:
        write({f"sum/{value % 97}.in": f"{value}\n", f"sum/{value % 97}.ans": f"{value}\n"})
    write({"right.py": "print(input())"})
    assert str(values[0]) in judge("infer", "sum").out
    page = pages({"ann": "print(input(), 0)"}, "--against", "right.py")["ann"]
    assert shown_input(page)
    assert not [value for value in values if str(value)[:4] in page]


@pytest.mark.parametrize(
    ("learned", "near"), [("zq", "zq"), ("сброс", "сброс"), ("83471", "83472"), ("4711", "4710")]
)
def test_a_short_word_or_bound_of_the_hidden_tests_is_withheld(learned, near):
    sum_problem()
    hidden = HiddenInputs.of(ojharness.load_problem("sum"), f"x: [{learned}]")
    assert f"1\n{near}\n".encode() in hidden
    assert b"1\n100\n" not in hidden


@pytest.mark.parametrize("flags", ["ignore_sample", ""])
def test_a_packages_groups_add_up_to_the_score(flags):
    files = {
        "problem.yaml": "name: Sum\ntype: scoring\n",
        "data/testdata.yaml": f"range: 0 100\non_reject: continue\ngrader_flags: {flags or 'sum'}\n",
        "data/secret/testdata.yaml": "accept_score: 100\ngrader_flags: min\n",
    }
    for group, value in (("sample", 0), ("secret", 5)):
        files |= {f"data/{group}/1.in": f"1\n{value}\n", f"data/{group}/1.ans": f"{value}\n"}
    write({f"sum/{name}": text for name, text in files.items()} | {"a.py": "input()\nprint(5)"})
    document = results("a.py", "--time-limit", 2, "--all")[1]
    groups = [one for one in document["tests"] if "score" in one]
    assert [(one["name"], one["score"], one["max_score"]) for one in groups] == [
        ("secret", 100 * bool(flags), 100)
    ]
    assert document["score"] == groups[0]["score"]
    assert ("since sample fails" in groups[0]["output"]) == (not flags)


def test_without_a_reference_accepted_students_give_the_answers():
    problem(contract=False, reference=False)
    page = pages({"ann": SUM, "bob": SUM + "#", "cy": SUM_OF_POSITIVES})["cy"]
    assert shown_input(page) == "1\n-1\n"
    assert "what accepted programs print" in page


def test_a_search_that_cannot_be_made_costs_only_the_example():
    sum_problem()
    write({"sum/reference.py": "def"})
    page = pages({"ann": SUM_OF_POSITIVES})["ann"]
    assert "passes 2 of 4 tests" in page
    assert "The tests that it fails are hidden" in page


def test_unconfined_programs_and_compilers_are_not_quoted(here):
    needs("c")
    problem()
    hidden = here / "sum/tests/a/1.in"
    write({"class/bob/main.c": f'#include "{hidden}"\nint main() {{}}'})
    found = pages({"ann": f"input()\nprint(open('{hidden}').read())"}, "--no-sandbox")
    assert not [secret for secret in SECRETS for page in found.values() if secret in page]
    assert all("ran without a sandbox" in page for page in found.values())
    assert shown_input(found["ann"]) == "2\n1 2\n"


def test_gradescope_takes_a_folder_as_one_students_work():
    sum_problem()
    write({"submission/main.py": MAIN, "submission/helper.py": HELPER, "submission/scratch.py": ZERO})
    outcome, document = results("submission")
    assert (outcome.code, document["score"]) == (0, 100)
    assert "graded main.py, which does best on the samples, and not scratch.py" in document["output"]
    assert results(*Path("submission").iterdir())[1]["score"] == 100


def test_a_reference_inside_the_students_folder_is_not_graded():
    sum_problem()
    write({"mine.py": ZERO})
    assert results(".")[1]["score"] == 0


def test_gradescope_claims_a_search_for_a_wrong_answer_only_with_a_right_program():
    problem(reference=False)
    write({"work/solution.py": SUM, "work/mine.py": SUM_OF_POSITIVES})
    assert "are hidden. Try" in results("work/mine.py")[1]["output"]
    assert "Input:\n1\n-1\n" in results("work", "--against", "work/solution.py")[1]["output"]
    assert judge("run", "sum", "work/mine.py", "--against", "work/solution.py").code == 2


def test_gradescopes_tests_add_up_to_the_score():
    sum_problem()
    write({"a.py": SUM_OF_POSITIVES})
    ojharness.run("sum", "a.py", gradescope="out/results.json")
    document = json.loads(Path("out/results.json").read_text())
    assert [(one["status"], one["score"], one["max_score"]) for one in document["tests"]] == [
        *[("passed", 25, 25)] * 2,
        *[("failed", 0, 25)] * 2,
    ]
    assert document["score"] == 50
    assert "Input:\n1\n-1\n\nExpected output:\n-1\n\nYour output:\n0" in document["output"]


def test_gradescope_is_told_when_there_is_no_program():
    sum_problem()
    write({"submission/report.pdf": b"%PDF"})
    outcome, document = results("submission")
    assert (outcome.code, document["score"]) == (2, 0)
    assert "report.pdf may hold a program, but not as a source file" in document["output"]


@pytest.mark.parametrize(
    ("hint", "kept"),
    [
        (
            "only the letter case differs; if the statement allows that, pass --ignore-case",
            "only the letter case differs",
        ),
        (
            "numpy is not installed for the judge: pass --python with it",
            "numpy is not installed for the judge",
        ),
        ("the sandbox hides /etc/x: a program may not", ""),
        ("is it i--; or a flush?", "is it i--; or a flush?"),
    ],
)
def test_a_hint_says_nothing_of_the_teachers_flags_or_machine(hint, kept):
    assert own_hint(hint) == kept


def test_a_contract_that_is_inferred_to_shrink_knows_no_hidden_test(brief):
    files = {
        "sum/problem.yaml": "name: Twice\n",
        "sum/generators.py": "def random(rng):\n    return '%s %d\\n' % (rng.choice(['yes', 'zed']), "
        "rng.randint(600, 900))\n",
        "sum/reference.py": "print(int(input().split()[1]) * 2)\n",
        "sum/tests/sample/1.in": "yes 700\n",
        "sum/tests/sample/1.ans": "1400\n",
    }
    for value in range(437, 445):
        files |= {
            f"sum/tests/secret/{value % 9}.in": f"QK {value}\n",
            f"sum/tests/secret/{value % 9}.ans": f"{2 * value}\n",
        }
    write(files)
    word, value = shown_input(pages({"ann": "print(1400)"})["ann"]).split()
    assert word != "QK" and int(value) >= 600
