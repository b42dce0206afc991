"""`stress` and `shrink` with a right solution that differs from the samples."""

import re
import shlex
from pathlib import Path

import pytest

from tests.support import judge, write

pytestmark = pytest.mark.usefixtures("here")

READ = "a, b = map(int, input().split())\n"
SPLIT = {"t/1.in": "10\n", "t/1.out": "4 6\n", "t/2.in": "5\n", "t/2.out": "2 3\n"}
SPLIT |= {"right.py": "n = int(input())\nprint(1, n - 1)\n"}


def stress(*flags):
    return judge("stress", "t", "a.py", "--against", "right.py", "--seed", "1", "--files", "30", *flags)


def divide(sample, right, other, data="1 4"):
    write({"t/1.in": f"{data}\n", "t/1.out": f"{sample}\n"})
    write({"right.py": f"{READ}print({right})\n", "a.py": f"{READ}print({other})\n"})


@pytest.mark.parametrize(
    ("data", "sample", "right", "other", "flag"),
    [
        ("1 4", "0.250000000", "a / b", "'%.7f' % (a / b)", "--float 1e-6"),
        ("1 3", "0.33", "a / b", "'%.2f' % (a / b)", "--float 1e-2"),
        ("1 3", "0.333333333", "'%.4f' % (a / b)", "a / b", "--float 1e-4"),
        ("1 4", "0.250000000", "round(a / b, 2)", "a / b", "--float 1e-6"),
        ("3700 3", "1233.333333333", "'%g' % (a / b)", "a / b", "--float 1e-"),
        ("1 100000", "0.0000100", "a / b", "'%.9f' % (a / b)", "--float 1e-6"),
        ("1 3", "0.3333", "'%.4f' % (a / b)", "a / b", "--float 1e-4"),
        ("1 4", "YES", "'Yes' if a < b else 'No'", "'yes' if a < b else 'no'", "--ignore-case"),
        ("1 4", "YES 0.2500000", "'Yes', a / b", "'yes', '%.8f' % (a / b)", "--float 1e-6 --ignore-case"),
    ],
)
def test_a_right_program_is_not_accused_of_how_it_prints(data, sample, right, other, flag):
    divide(sample, right, other, data)
    outcome = stress()
    assert (outcome.code, flag in outcome.err) == (0, True), outcome


@pytest.mark.parametrize(
    ("sample", "right", "other"),
    [
        ("0.250000000", "a / b", "round(a / b, 3)"),
        ("0.2500 10000001", "a / b, 10**7 + a", "a / b, 10**7 + 1"),
        ("0.25", "'%.2f' % (a / b)", "'%.2f' % (a * 100 // b / 100)"),
        ("5", "a + b", "float(a + b)"),
        ("YES", "'Yes' if a < b else 'No'", "'YES' if a <= b else 'NO'"),
    ],
)
def test_a_real_fault_still_shows(sample, right, other):
    divide(sample, right, other)
    assert stress("--files", "200", "--json").found["verdict"] == "WA"


def test_letter_case_counts_where_only_the_submission_differs():
    divide("YES", "'YES'", "'Yes'")
    outcome = stress()
    assert (outcome.code, "--ignore-case" in outcome.out) == (1, True)


@pytest.mark.parametrize("flags", [("--checker", "tokens"), ("--float", "1e-9")])
def test_a_comparison_that_was_set_stands(flags):
    divide("0.333", "a / b", "a / b", "1 3")
    outcome = stress(*flags)
    assert (outcome.code, "cannot give the answers" in outcome.err) == (2, True)


def test_the_comparison_reaches_workers_generators_the_replay_and_shrink():
    divide("0.250000000", "a / b", "round(a / b, 3)")
    write({"gen.py": "import sys\nprint(1, 1 + int(sys.argv[1]) % 7)\n", "big.in": "10 30\n"})
    replay = re.search(r"replay +judge (.*)", stress("-j", "2", "--save").out)[1]
    assert judge(*shlex.split(replay)).code == 1
    assert len(list(Path().glob("a-*.ans"))) == 1
    assert judge("shrink", "t", "a.py", "big.in", "--against", "right.py").code == 1
    write({"a.py": f"{READ}print('%.8f' % (a / b))\n"})
    assert stress("-j", "2", "--generator", "gen.py").code == 0


def test_a_crash_is_found_among_several_answers():
    write({**SPLIT, "a.py": "n = int(input())\nprint(n // 2 + 0 // (n - 7), n - n // 2)\n"})
    outcome = stress("--json")
    assert (outcome.found["verdict"], outcome.found["input"]) == ("RTE", "7\n")
    [note] = [note for note in outcome.json["notes"] if "--checker PROGRAM" in note]
    assert "either several answers are right, or right.py is wrong" in note


@pytest.mark.parametrize(
    "statement", ["", "Input\nOne integer n (2 ≤ n ≤ 20).\nOutput\nIf there are several, print any.\n"]
)
def test_a_false_denial_is_a_wrong_answer(statement):
    write({**SPLIT, "a.py": "n = int(input())\nprint(*([-1] if n == 7 else [n - 1, 1]))\n"})
    write({"t/statement.txt": statement} if statement else {})
    found = stress("--json").found
    assert (found["input"], found["message"]) == ("7\n", "got -1, but an answer exists: 1 6")


def test_minus_one_is_a_value_unless_the_statement_says_to_print_it():
    rules = "Input\nOne square n (1 ≤ n ≤ 100).\nOutput\nPrint a root. If there are several, print any.\n"
    write({"t/1.in": "1\n", "t/1.out": "-1\n", "t/2.in": "4\n", "t/2.out": "2\n"})
    write({"a.py": "print(round(int(input()) ** 0.5))\n"})
    for more, verdict in (("", "JE"), ("If there is none, print -1.\n", "WA")):
        write({"s.txt": rules + more})
        assert judge("run", "t", "a.py", "--statement", "s.txt", "--json").first["verdict"] == verdict


def test_a_denial_is_found_in_a_file_of_cases():
    loop = "for _ in range(int(input())):\n    input()\n    a = input().split()\n    print({})\n"
    write({"t/1.in": "3\n2\n1 2\n1\n4\n3\n5 6 7\n", "t/1.out": "YES\n1\nNO\nYES\n6\n"})
    write({"right.py": loop.format("'YES\\n' + a[-1] if len(a) > 1 else 'NO'")})
    write({"a.py": loop.format("'YES\\n' + a[0] if len(set(a)) > 1 else 'NO'")})
    assert "got NO, but an answer exists" in stress("--files", "200", "--json").found["message"]


def test_an_input_on_which_the_right_solution_crashes_is_no_evidence():
    crash = "n = int(input())\nprint(1 + 0 // (n - 7), n - 1)\n"
    write({**SPLIT, "right.py": crash, "a.py": crash + "pass\n"})
    assert "not fully checked" in stress().err


@pytest.mark.parametrize("right", ["print(-1)", "pass", "print(1, 4 // (int(input()) - 10))"])
def test_a_solution_that_no_choice_excuses_is_refused(right):
    write({**SPLIT, "right.py": right + "\n", "a.py": "print(1, 1)\n"})
    outcome = stress()
    assert (outcome.code, "cannot give the answers" in outcome.err) == (2, True)


def test_a_miss_is_not_clean_and_its_stub_works_once_it_is_filled_in():
    write({**SPLIT, "a.py": "n = int(input())\nprint(n // 2, n - n // 2 + (n == 7))\n"})
    outcome = stress()
    assert (outcome.code, "outputs were not fully checked" in outcome.err) == (2, True)
    stub = Path(re.search(r"copy (\S+)", outcome.err)[1])
    unfilled = judge("run", "t", "a.py", "--checker", stub)
    assert (unfilled.code, "fill in check() first" in unfilled.out) == (3, True)
    filled = re.sub(r"(?m)^    raise NotImplementedError.*\n", "", stub.read_text().replace("#     ", ""))
    stub.write_text(filled)
    found = stress("--checker", stub, "--json").found
    assert (found["verdict"], "add up to" in found["message"]) == ("WA", True)
    assert judge("run", "t", "a.py", "--checker", stub).code == 0
    assert f"copy {stub}" not in stress().err
    assert stub.read_text() == filled


def test_shrink_does_not_pass_an_output_that_it_cannot_check():
    write({**SPLIT, "a.py": "print(0, 0)\n", "x.in": "8\n"})
    outcome = judge("shrink", "t", "a.py", "x.in", "--against", "right.py")
    assert (outcome.code, "not fully checked" in outcome.err) == (2, True)


def test_answer_files_that_nobody_filled_in_are_left_out():
    divide("", "a + b", "5")
    outcome = stress()
    assert (outcome.code, "every answer file is empty" in outcome.err) == (1, True)


def test_a_no_break_space_in_an_answer_is_named():
    divide("5\xa0", "a + b", "a + b")
    assert "no-break space" in stress().err
