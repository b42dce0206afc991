"""`stress` and `shrink` from samples alone: what a counterexample assumes, and what is no evidence."""

from pathlib import Path

import pytest

from tests.support import judge, needs, write

pytestmark = pytest.mark.usefixtures("here")

READ = "n = int(input())\na = list(map(int, input().split()))\n"
RIGHT = READ + "print(sum(a))\n"


def wrong_if(condition):
    return READ + f"print(sum(a) + ({condition}))\n"


def samples(*pairs):
    for number, (text, answer) in enumerate(pairs, 1):
        write({f"t/{number}.in": text, f"t/{number}.ans": answer})


def lists():
    samples(("3\n40 9 40\n", "89\n"), ("8\n15 7 97 20 7 31 64 12\n", "253\n"))


def stress(wrong, right=RIGHT, *words, files=1500, names=("wrong.py", "right.py")):
    write(dict(zip(names, (wrong, right), strict=True)))
    return judge(
        "stress", "t", names[0], "--against", names[1], "--seed", 1, "--files", files, "--json", *words
    )


def numbers(outcome):
    return [int(word) for word in outcome.found["input"].split()]


def test_a_fault_within_the_samples_is_not_shrunk_out_of_them():
    lists()
    outcome = stress(wrong_if("max(a) in range(50, 60)"))
    n, *a = numbers(outcome)
    assert (n, sorted(a)) == (3, [7, 7, 50])
    [assumption] = outcome.json["assumes"]
    assert "promises nothing" in assumption


@pytest.mark.parametrize(
    ("condition", "assumption"),
    [
        ("n == 1", "n may be 1 (the samples have 3..8)"),
        ("n >= 25", "n may be as large as 25 (the samples reach 8)"),
        ("max(a) > 5 * 10**8", "a may be as large as 500,000,001 (the samples reach 97)"),
        ("min(a) == 1", "a may be 1 (the samples have 7..97)"),
    ],
)
def test_only_what_the_fault_needs_is_assumed(condition, assumption):
    lists()
    assert stress(wrong_if(condition)).json["assumes"] == [assumption]


@pytest.mark.parametrize(
    ("condition", "assumption"),
    [
        ("max(a) > 5000", "a may be as large as 5,001 (the samples reach 97)"),
        ("min(a) == 0", "a may be 0 (the samples have 7..97)"),
        ("n > 500", "n may be as large as 501 (the samples reach 8)"),
    ],
)
def test_a_failure_that_is_seldom_legal_is_a_lead_and_no_verdict(condition, assumption):
    lists()
    outcome = stress(wrong_if(condition), files=1200)
    [lead] = outcome.json["leads"]
    assert (outcome.code, lead["verdict"], lead["assumes"]) == (0, "WA", [assumption])
    assert lead["input"] or Path(lead["file"]).read_text().startswith("501\n")


def test_the_report_shows_a_lead_and_a_pin_makes_it_a_counterexample():
    lists()
    write({"wrong.py": wrong_if("max(a) > 5000"), "right.py": RIGHT})
    words = "stress", "t", "wrong.py", "--against", "right.py", "--seed", 1, "--files", 500
    shown = " ".join(judge(*words).out.split())
    assert "except on inputs that are probably not legal" in shown and "read as n / a[n]" in shown
    assert "legal only if a may be as large as 5,001" in shown
    assert "5001" in judge(*words, "a=1..1e6", "--json").found["input"]


def test_a_size_that_the_arrays_provide_for_is_no_lead():
    lists()
    outcome = stress(wrong_if("n > 500"), "table = [0] * 2005\n" + RIGHT)
    assert outcome.json["assumes"] == ["n may be as large as 501 (the samples reach 8)"]


@pytest.mark.parametrize("nothing", ["-1", "10**9", "float('inf')", "''"])
def test_an_input_that_has_no_answer_is_no_evidence(nothing):
    """The problem promises a value below 50, and the two programs differ where there is none."""
    lists()
    least = READ + "print(min([x for x in a if x < 50], default=%s))\n"
    samples(("3\n40 9 40\n", "9\n"), ("8\n15 7 97 20 7 31 64 12\n", "7\n"))
    outcome = stress(least % 0, least % nothing, files=200)
    assert outcome.code == 0 and outcome.json["leads"][-1]["assumes"][0].startswith("the answer may be")


def test_the_safer_of_two_faults_is_reported():
    lists()
    outcome = stress(wrong_if("n == 1 or a[0] == a[1] + 3"))
    assert numbers(outcome)[0] == 3


def test_a_failing_sample_is_shown_as_it_is():
    lists()
    outcome = stress(wrong_if("n > 1"))
    assert (outcome.found["input"], outcome.json["assumes"]) == ("3\n40 9 40\n", [])


def test_a_failing_sample_loses_only_whole_cases():
    samples(("3\n2\n5 17\n4\n19 6 6 8\n3\n17 5 5\n", "22\n39\n27\n"))
    each = """
        for _ in range(int(input())):
            input()
            a = list(map(int, input().split()))
            print(sum(%s))
    """
    outcome = stress(each % "a[:3]", each % "a")
    assert (outcome.found["input"], outcome.json["assumes"]) == ("1\n4\n19 6 6 8\n", [])


def test_rows_that_depend_on_each_other_are_not_dropped_as_cases():
    samples(("4\n5 1\n9 2\n7 7\n6 3\n", "9\n7\n9\n9\n"))
    others = """
        a = [int(input().split()[0]) for _ in range(int(input()))]
        for i in range(len(a)):
            print(max(a[:i] + a[i + 1:], default=0) + %d)
    """
    assert stress(others % 1, others % 0).found["input"] == "4\n5 1\n9 2\n7 7\n6 3\n"


def test_a_long_failing_test_is_cut_within_what_the_tests_show():
    long = list(range(1000, 3000))
    samples(("4\n40 9 40 12\n", "101\n"), (f"2000\n{' '.join(map(str, long))}\n", f"{sum(long)}\n"))
    outcome = stress(wrong_if("max(a) > 2000"))
    n, *a = numbers(outcome)
    assert (n, outcome.json["assumes"], outcome.json["origin"]) == (4, [], "2") and min(a) >= 9


def test_shrink_goes_below_the_samples_only_to_be_readable():
    long = [7 + at % 5 for at in range(300)]
    samples((f"300\n{' '.join(map(str, long))}\n", f"{sum(long)}\n"))
    write({"wrong.py": wrong_if("50 in a"), "right.py": RIGHT, "big.in": "400\n" + "9 " * 399 + "50\n"})
    outcome = judge("shrink", "t", "wrong.py", "big.in", "--against", "right.py", "--json")
    assert outcome.json["assumes"] == ["n may be 2 (the known inputs have 300..400)"]


def test_a_pin_is_no_assumption():
    lists()
    outcome = stress(wrong_if("n == 1"), RIGHT, "n=1")
    assert not any(one.startswith("n may") for one in outcome.json["assumes"]) and outcome.code == 1


def test_what_a_statement_leaves_open_is_assumed_and_the_rest_is_not():
    lists()
    outcome = stress(wrong_if("n == 1 and a[0] > 98"), RIGHT, "--constraints", "1<=n<=10")
    assert outcome.json["assumes"] == ["a may be as large as 99 (the samples reach 97)"]


def test_an_input_that_ends_too_soon_for_the_submission_is_no_evidence():
    """The samples do not show that a list with a 50 in it is followed by a line."""
    lists()
    outcome = stress(READ + "if 50 in a:\n    input()\nprint(sum(a))\n", files=400)
    assert outcome.code == 0 and "wrong.py reads past its end" in outcome.json["leads"][0]["assumes"][0]


def test_a_few_typed_bounds_are_no_statement():
    lists()
    typed = "--constraints", "1<=n<=10"
    assert stress(wrong_if("n > 1"), RIGHT, *typed).found["input"] == "3\n40 9 40\n"
    assert "promises nothing" in stress(wrong_if("50 in a"), RIGHT, *typed).json["assumes"][0]


def test_few_inputs_near_the_samples_do_not_use_up_the_files():
    samples(("5 3\n", "8\n"), ("9 2\n", "11\n"))
    add = "a, b = map(int, input().split())\nprint(a + b%s)\n"
    outcome = stress(add % " + (a > 5 * 10**8)", add % "", files=200)
    assert outcome.found["input"] == "500000001 2\n"


def test_a_time_goes_through_all_its_minutes():
    samples(("09:30\n", "570\n"), ("17:05\n", "1025\n"))
    minutes = "h, m = map(int, input().split(':'))\nprint(60 * h + m%s)\n"
    assert stress(minutes % " % 59", minutes % "").found["input"] == "09:59\n"


def test_a_program_that_always_reads_to_the_end_is_still_caught():
    lists()
    assert stress("n, *a = map(int, open(0).read().split())\nprint(sum(a) + (50 in a))\n").code == 1


def test_an_input_that_is_too_much_for_the_right_solution_is_no_evidence():
    lists()
    stuck = READ + "while max(a) > 100:\n    pass\nprint(sum(a))\n"
    assert stress(READ + "assert max(a) <= 100\nprint(sum(a))\n", stuck, files=500).code == 0


def test_an_input_on_which_the_right_solution_overflows_is_no_evidence():
    needs("c")
    lists()
    source = """
        #include <stdio.h>
        int main(void) {
            int n;
            %s x, sum = 0;
            for (scanf("%%d", &n); n-- && scanf("%s", &x) == 1;) sum += x * x;
            printf("%%lld\\n", (long long)sum);
        }
    """
    samples(("3\n40 9 40\n", "3281\n"), ("4\n15 7 97 20\n", "10083\n"))
    wide, narrow = source % ("long long", "%lld"), source % ("int", "%d")
    assert stress(wide, narrow, files=600, names=("wide.c", "narrow.c")).code == 0
    assert stress(narrow, wide, files=600, names=("narrow.c", "wide.c")).code == 1
