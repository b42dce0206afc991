"""The ranges that a search reports are those that it tried, and its advice on widening them works."""

import re
import shlex
from pathlib import Path

import pytest

from tests.support import SUM, SUM_SPEC, judge, needs, write

pytestmark = pytest.mark.usefixtures("here")

SAMPLES = {"t/1.in": "3\n4 9 2\n", "t/1.out": "15\n", "t/2.in": "2\n15 7\n", "t/2.out": "22\n"}
FEW = ["--seed", 1, "--files", 40, "-j", 1]


def stress(problem, *flags, code=SUM):
    write({"s.py": code, "right.py": SUM})
    return judge("stress", problem, "s.py", "--against", "right.py", *FEW, *flags)


def advice(out, purpose):
    return shlex.split(re.search(rf"{purpose} +(.*)", out)[1])


def test_the_ranges_are_measured_and_not_the_contracts():
    write({"p.yaml": SUM_SPEC})
    result = stress("p.yaml", "n=3..4", "a=-7..-6", "--json").json
    assert (result["searched"], result["widen"]) == ({"n": "3..4", "a": "-7..-6"}, None)
    out = stress("p.yaml", "n=3", "a=-7..-6").out
    assert "searched n 3, a -7..-6\n" in out
    assert "widen" not in out


def test_stored_tests_count():
    write({"p.yaml": SUM_SPEC, "p/1.in": "97\n" + "-999 " * 96 + "998\n", "p/1.ans": f"{998 - 96 * 999}\n"})
    searched = stress("p.yaml", "--files", 1, "--json").json["searched"]
    assert searched["n"].endswith("..97")
    assert searched["a"] == "-999..998"


def test_a_failing_sample_is_measured_by_the_inferred_contract():
    write(SAMPLES)
    searched = stress("t", "--json", code="print(22)\n").json["searched"]
    assert searched["n"].endswith("..3")
    assert searched["a"].endswith("..15")


def test_a_generators_files_are_measured_and_get_no_advice():
    write({"p.yaml": SUM_SPEC, "g.py": "import sys\nprint(2)\nprint(-5, 700 + int(sys.argv[1]) % 2)\n"})
    result = stress("p.yaml", "--generator", "g.py", "--files", 2, "--json").json
    assert result["searched"]["n"] == "2..2"
    assert result["searched"]["a"] in ("-5..700", "-5..701")
    assert result["widen"] is None


def test_numbers_of_any_length_are_measured_under_a_check():
    spec = "input: {lines: [a x], values: {a: 1..1e30, x: 0.00..1.00}, check: 'rules.py:check'}\n"
    write({"p/problem.yaml": spec, "p/rules.py": "def check(case):\n    return None\n", "s.py": "print(1)\n"})
    outcome = judge("stress", "p", "s.py", "--against", "s.py", "a=1e30", "x=0.25..0.26", *FEW, "--json")
    assert outcome.json["searched"] == {"a": f"{10**30}..{10**30}", "x": "0.25..0.26"}


def test_shrink_gives_the_ranges_from_its_input_to_its_result():
    write({"p.yaml": SUM_SPEC, "s.py": "print(0)\n", "right.py": SUM, "big.in": "3\n500 8 9\n"})
    result = judge("shrink", "p.yaml", "s.py", "big.in", "--against", "right.py", "--json").json
    assert result["searched"] == {"n": "1..3", "a": "1..500"}


def test_guessed_ranges_are_named_and_the_advice_finds_what_they_hid():
    write(SAMPLES)
    code = "input()\na = list(map(int, input().split()))\nprint(sum(a) if max(a) < 10**17 else 0)\n"
    out = stress("t", "n=1..3", "--files", 1, "--html", "r.html", code=code).out
    assert "guessed  the range of a;" in out
    assert advice(out, "for larger values add") == ["a=1..1e18"]
    assert "<code>a=1..1e18</code>" in Path("r.html").read_text()
    for purpose in ("for larger values add", "or state the bounds"):
        found = stress("t", "n=1..3", *advice(out, purpose), "--json", code=code).found
        assert found["input"] == f"1\n{10**17}\n"


def test_what_is_stated_is_no_guess_and_stays_in_the_advice():
    write(SAMPLES)
    widen = stress("t", "--constraints", "1<=n<=5", "--files", 3, "--json").json["widen"]
    assert (widen["guessed"], widen["sizes"]) == (["a"], [])
    assert widen["constraints"].startswith("1<=n<=5, ")
    assert stress("t", "--constraints", "1<=n<=5, 1<=a<=99", "--json").json["widen"] is None


QUADRATIC = """
    #include <stdio.h>
    int main() {
        int n; volatile long r = 0;
        scanf("%d", &n);
        for (int i = 0; i < n; i++) for (int j = 0; j < n / 20; j++) r += j;
        puts("0");
    }
"""


def test_slowest_says_where_a_guessed_size_stayed_and_grows_up_to_a_pin():
    needs("c")
    write(SAMPLES | {"s.c": QUADRATIC})
    flags = ["--slowest", "--seed", 1, "--files", 3, "-j", 1]
    out = judge("stress", "t", "s.c", *flags).out
    assert re.search(r"grows +unknown, since n stayed at most \d+: pass n=200000\n", out)
    slowest = judge("stress", "t", "s.c", *flags, "n=40000", "--json").json["slowest"]
    assert slowest["grows_with"] == "n"
    assert slowest["times"][-1]["size"] == 40000
    assert slowest["exponent"] > 1.5
