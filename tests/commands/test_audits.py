"""Holes planted in validators and checkers, which `verify` must name."""

import re
import textwrap
from unittest import mock

import pytest

from ojharness.base.yamlnodes import parse_yaml
from ojharness.commands.verify.breaches import accepted_breach
from ojharness.commands.verify.demands import compiled, demands_of
from ojharness.judging.legality import Legality, ValidatorCall
from tests.contract.specs import FORMATS
from tests.support import ADD, additions, judge, needs, write

pytestmark = pytest.mark.usefixtures("here")

CONTRACT = """
input:
  lines: [n k, s, {'edges[n-1]': u v w}]
  values: {n: 2..50, k: 1..n, s: {chars: a-z, length: 1..9}, u v: 1..n, w: 0.00..9.50}
  rules: ['tree(edges, n)', 'u < v']
"""
VALIDATOR = """
import re, sys
lines = sys.stdin.read().split("\\n")
n, k = map(int, lines[0].split(" "))
assert 2 <= n <= 50
assert 1 <= k <= n
assert re.fullmatch("[a-z]{1,9}", lines[1])
assert lines[n + 1 :] == [""]
leader = list(range(n + 1))
for line in lines[2 : n + 1]:
    u, v, w = line.split(" ")
    u, v = int(u), int(v)
    assert 1 <= u <= n and 1 <= v <= n
    assert u < v
    assert 0 <= float(w) <= 9.5 and len(w) == 4
    assert leader[u] != leader[v]
    leader = [leader[u] if one == leader[v] else one for one in leader]
"""
STATEMENT = """
# Sum

## Input

The first line contains an integer $n$ ($1 \\le n \\le 100$).

The second line contains $n$ distinct integers $a_1, \\ldots, a_n$ ($1 \\le a_i \\le 10^9$).

## Output

Print their sum.
"""
OF_STATEMENT = """
n, a = int(input()), list(map(int, input().split()))
assert 1 <= n <= 100 and len(a) == len(set(a)) == n and all(1 <= x <= 10**9 for x in a)
assert not __import__("sys").stdin.read()
"""


def warnings_on(validator, contract=CONTRACT, sample="2 1\nab\n1 2 0.50\n", files=()):
    write(
        {
            "p/problem.yaml": "validator: v.py\n" + contract,
            "p/v.py": validator,
            "p/reference.py": "print(1)\n",
        }
    )
    write({"p/tests/sample/1.in": sample, "p/tests/sample/1.ans": "1\n", **dict(files)})
    outcome = judge("verify", "p", "--json")
    assert outcome.code == 0, outcome.out
    return outcome.findings("warning").splitlines()


def test_a_sound_validator_gets_no_finding():
    assert warnings_on(VALIDATOR) == []


@pytest.mark.parametrize(
    ("sound", "planted", "named"),
    [
        ("n <= 50", "n <= 51", r"does not check n <= 50, .*n: 51 is not"),
        ("n <= 50", "n < 50", r"disagree on a bound: the contract has n <= 50, .* accepts n=49 but not n=50"),
        ("1 <= k <= n", "1 <= k <= n + 1", r"does not check k <= n,"),
        ("{1,9}", "{1,10}", r"does not check len\(s\) <= 9,"),
        ("[a-z]", "[a-zA-Z]", r"does not check s has only the characters a-z,"),
        ("<= 9.5", "<= 10", r"does not check w <= 9.50, .*9\.51"),
        ("len(w) == 4", "w", r"does not check w has at most 2 decimal places"),
        (
            'lines[0].split(" ")',
            'lines[0].split(" ")[:2]',
            r"does not notice a value too many: it accepts `2 1 1 /",
        ),
        ("assert u < v", "pass", r"does not check u < v,"),
        ("assert leader[u] != leader[v]", "pass", r"does not check tree\(edges, n\), .*closes a cycle"),
        ('lines[n + 1 :] == [""]', "len(lines) > n + 1", r"does not notice more after the end of the input"),
    ],
)
def test_a_hole_in_the_validator_is_named_and_nothing_else(sound, planted, named):
    [warning] = warnings_on(VALIDATOR.replace(sound, planted))
    assert re.search(named, warning)


@pytest.mark.parametrize(
    ("sound", "planted", "named"),
    [
        ("100", "100", None),
        ("n <= 100", "n <= 1000", r'does not check n <= 100, from the statement\'s ".*1 ≤ n ≤ 100'),
        ("10**9", "10**6", r"the statement has .*10\^9.* accepts a=1e6 but not a=1000001"),
        (" == len(set(a))", "", r"does not check distinct\(a\), from the statement"),
    ],
)
def test_without_a_contract_the_validator_is_held_to_the_statement(sound, planted, named):
    files = {"p/statement.md": STATEMENT}
    warnings = warnings_on(OF_STATEMENT.replace(sound, planted), "", "3\n5 1 4\n", files)
    assert len(warnings) == bool(named)
    assert all(re.search(named, warning) for warning in warnings)


def test_the_count_of_cases_their_total_and_the_check_are_demands_too():
    contract = (
        "input: {cases: {count: 1..5, total: {n: 12}}, lines: [n], values: {n: 1..9}, check: rules.py:odd}"
    )
    validator = (
        "for _ in range(int(input())):\n    assert 1 <= int(input()) <= 9\nassert not open(0).read()\n"
    )
    rules = {"p/rules.py": "def odd(case):\n    return None if case['n'] % 2 else 'n is even'\n"}
    said = "\n".join(warnings_on(validator, contract, "1\n3\n", rules))
    for demand in (
        "the number of cases <= 5",
        "the number of cases >= 1",
        "the total of n <= 12",
        "n is even",
    ):
        assert demand in said


def test_each_part_of_a_bound_or_a_rule_is_a_demand_of_its_own():
    block = {
        "lines": ["n m"],
        "values": {"n": "1..9", "m": "0..min(20, n*n)"},
        "rules": "2 <= n + m < 25 and n != m",
    }
    demands = demands_of(block)
    assert [one.title for one in demands] == [
        *("n >= 1", "n <= 9", "m >= 0", "m <= 20", "m <= n*n"),
        *("2 <= n + m", "n + m < 25", "n != m"),
    ]
    assert all(compiled(looser) != compiled(block) for one in demands for looser in one.loosened)


CHECKER = """
import sys
n, words = int(open(sys.argv[1]).read()), open(sys.argv[2], errors="replace").read().split()
if n < 3:
    sys.exit(words != ["-1"])
if len(words) != 3 or not all(word.isdecimal() for word in words):
    sys.exit(1)
count, first, second = map(int, words[:3])
sys.exit(not (count == 2 and first != second and first + second == n))
"""


def checker_findings(checker):
    write({"p/problem.yaml": "checker: c.py\ninput: {lines: [n], values: {n: 1..99}}\n", "p/c.py": checker})
    write({"p/reference.py": "n = int(input())\nprint(f'2\\n1 {n - 1}' if n > 2 else -1)\n"})
    write({f"p/tests/{n}.in": f"{n}\n" for n in (1, 5, 20, 99)})
    outcome = judge("verify", "p", "--json")
    assert outcome.findings("error") == ""
    return outcome.findings("warning").splitlines()


def test_a_sound_checker_for_several_answers_gets_no_warning():
    assert checker_findings(CHECKER) == []


@pytest.mark.parametrize(
    ("sound", "planted", "named"),
    [
        ("count == 2 and ", "", "ignores token 1 of the output: on 99 it accepts `1987654327 / 1 98`"),
        (
            "len(words) != 3 or not all(word.isdecimal() for word in words)",
            "len(words) < 3 or not ''.join(words[:3]).isdecimal()",
            "does not read the output to its end: on 5",
        ),
        (
            "if n < 3:",
            "if n < 3 or words == ['-1']:",
            "believes an output that says there is no answer: on 5",
        ),
        (" and first + second == n", "", "accepts another test's answer: on 5"),
        (
            "count, first",
            "assert words[2] != '3', exit(3)\ncount, first",
            "on 5, given the wrong output `2 / 1 3`",
        ),
    ],
)
def test_a_hole_in_the_checker_is_named_with_its_test(sound, planted, named):
    assert any(named in warning for warning in checker_findings(CHECKER.replace(sound, planted)))


def test_a_checker_that_reads_too_little_accepts_an_output_that_ends_too_soon():
    check = "def check(given, output, answer):\n    got = output.split()\n"
    check += "    return bool(got) and got == answer.split()[: len(got)]\n"
    write({"p/problem.yaml": "checker: c.py:check\n", "p/c.py": check, "p/reference.py": "print(input())\n"})
    write({"p/tests/a.in": "1 2 3\n", "p/tests/b.in": "7 8\n"})
    assert "ends too soon: on b it accepts `7` for `7 8`" in judge("verify", "p", "--json").findings(
        "warning"
    )


def test_a_stale_answer_that_the_checker_fails_on_is_one_error_with_its_test():
    additions(3, "p/tests")
    checker = "import sys\ngiven, out, ans = (open(p, 'rb').read().split() for p in sys.argv[1:4])\n"
    checker += "sys.exit(3 if int(ans[0]) != sum(map(int, given)) else out != ans)\n"
    write({"p/problem.yaml": "checker: c.py\n", "p/c.py": checker, "p/tests/2.ans": "9\n"})
    write({"p/reference.py": ADD, "p/accepted/other.py": ADD + "\n"})
    outcome = judge("verify", "p", "--json")
    [error] = outcome.findings("error").splitlines()
    assert (outcome.code, error.startswith("the stored answer to 2 is stale")) == (1, True)


def test_a_wrong_solution_with_full_marks_is_named_with_the_test_that_catches_it():
    additions(2, "p/tests/all")
    write({"p/problem.yaml": "tests: {all: {points: 100}}\n", "p/reference.py": ADD})
    write(
        {
            "p/tests/sample/1.in": "-5 3\n",
            "p/wrong_answer/abs.py": ADD.replace("sum(", "abs(sum(").replace("\n", ")\n"),
        }
    )
    assert "abs.py is wrong, and earns 100 of 100 points: it fails only sample/1" in judge(
        "verify", "p", "--json"
    ).findings("warning")


def test_a_missing_testlib_is_reported_once():
    needs("cpp")
    additions(2, "p/tests")
    write(dict.fromkeys(("p/c.cpp", "p/v.cpp"), '#include "testlib.h"\n'))
    write({"p/problem.yaml": "checker: c.cpp\nvalidator: v.cpp\n", "p/reference.py": ADD, "a.py": ADD})
    for command in (["verify", "p"], ["run", "p", "a.py", "p/reference.py"]):
        outcome = judge(*command)
        said = outcome.out + outcome.err
        assert (outcome.code, said.count("testlib.h"), "--include" in said) == (3, 1, True)


@pytest.mark.parametrize(
    ("domain", "sample", "validator", "named"),
    [
        ("1 | 3 | 5", "3", "assert 1 <= int(x) <= 5", "x is 1 | 3 | 5"),
        (
            "{pattern: '[A-Z][a-z]{0,3}'}",
            "Ab",
            "assert x.isalpha() and len(x) < 5",
            "x matches [A-Z][a-z]{0,3}",
        ),
    ],
)
def test_choices_and_patterns_are_demands_too(domain, sample, validator, named):
    validator = f"[x] = open(0).read().split()\n{validator}\n"
    [warning] = warnings_on(validator, f"input: {{lines: [x], values: {{x: {domain}}}}}", f"{sample}\n")
    assert f"does not check {named}" in warning


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_has_demands_and_inputs_that_break_them(name):
    block = parse_yaml(textwrap.dedent(FORMATS[name][0]).encode(), name).plain()
    contract, no_validator = compiled(block), Legality(None, None, (), (ValidatorCall(),))
    small = [one for one in demands_of(block) if not (one.cases or abs(one.limit or 0) > 1000)]
    assert any(
        accepted_breach(mock.Mock(), no_validator, contract, one, []) for one in small + demands_of(block)
    )


def test_a_checker_that_accepts_nan_is_named():
    check = "def check(given, output, answer):\n    words = output.split()\n"
    check += "    is_number = len(words) == 1 and words[0][0] in '12n'\n"
    check += "    return is_number and not abs(float(words[0]) - float(answer)) > 1e-6\n"
    write({"p/problem.yaml": "checker: c.py:check\n", "p/c.py": check, "p/reference.py": "print(input())\n"})
    write({"p/tests/a.in": "1.5\n", "p/tests/b.in": "2.25\n"})
    assert "accepts nan for a number: on a" in judge("verify", "p", "--json").findings("warning")


def test_room_around_the_answer_is_no_hole_where_the_statement_allows_any():
    check = "def check(given, output, answer):\n    n = int(given)\n"
    check += "    return output.strip() in map(str, range(n, 2 * n))\n"
    write(
        {
            "p/problem.yaml": "checker: c.py:check\n",
            "p/c.py": check,
            "p/reference.py": "print(int(input()) * 3 // 2)\n",
        }
    )
    write({"p/tests/a.in": "10\n", "p/tests/b.in": "100\n"})
    write({"p/statement.md": "From n to 2n - 1. If there are several answers, print any.\n"})
    assert "checker" not in judge("verify", "p", "--json").findings("warning")
