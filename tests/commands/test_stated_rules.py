"""Searches and draws that keep the rules of a statement."""

import json

import pytest

import ojharness
from tests.inference.statements import in_prose
from tests.problems.formats.statement_pages import PAGES, RIGHT
from tests.support import judge, write

# Right on the samples, and wherever the sum fits in 32 bits. It crashes on some illegal inputs.
OVERFLOWS = """n, k = map(int, input().split())
a = sorted(map(int, input().split()))
assert 1 <= k <= n == len(a)
print((sum(a[-k:]) + 2**31) % 2**32 - 2**31)
"""
PAIR = r"One line with two integers $a$ and $b$ ($3 \le a < b \le 100$). "
FILES = {
    "t/1.in": "3 5\n",
    "t/1.ans": "8\n",
    "right.py": "print(sum(map(int, input().split())))\n",
    "eight.py": "print(8)\n",
}


def searched(*args):
    return json.loads(judge("stress", *args, "--seed", "1", "--json").out)


@pytest.mark.parametrize("name", ["atcoder.html", "polygon.tex", "printed.pdf", "flattened.txt"])
def test_a_statement_alone_leads_to_a_legal_counterexample_at_its_bounds(here, name):
    write({name: PAGES[name], "a.py": OVERFLOWS, "right.py": RIGHT})
    result = searched(name, "a.py", "--against", "right.py")
    assert (result["legality"], result["unread"], result["assumes"]) == ("statement", [], [])
    n, k, *values = map(int, result["counterexample"]["input"].split())
    assert (result["counterexample"]["verdict"], n, k, len(values)) == ("WA", 3, 3, 3)
    assert max(map(abs, values)) <= 10**9


def test_what_was_not_understood_is_quoted_with_the_counterexample(here):
    quote = "It is guaranteed that a good plan exists."
    write({**FILES, "t/statement.md": in_prose(PAIR + quote)})
    outcome = judge("stress", "t", "eight.py", "--against", "right.py", "--seed", "1", "--html", "out.html")
    assert "but for those unread" in outcome.out and quote in outcome.out
    assert quote in (here / "out.html").read_text()
    assert ojharness.infer("t").unread == [quote]


def test_a_guess_beside_typed_constraints_is_named_with_the_counterexample(here):
    write(FILES)
    args = "t", "eight.py", "--against", "right.py", "--constraints", "3<=a<=9, b<=9"
    write({"eight.py": "a, b = map(int, input().split())\nprint(a + b + (b == 4))\n"})
    assert searched(*args)["assumes"] == ["b may be 4 (the samples have only 5)"]
    assert "legal if b may be" in judge("stress", *args).out


def test_shrinking_stops_at_the_stated_bounds_and_follows_an_edit(here):
    write({**FILES, "big.in": "70 90\n"})
    for least, smallest in (("3", "3 4\n"), ("2", "2 3\n")):
        write({"t/statement.md": in_prose(PAIR.replace("3", least))})
        assert (
            ojharness.shrink("t", "eight.py", "big.in", against="right.py").counterexample.input == smallest
        )
    result = ojharness.shrink("t", "eight.py", "big.in", against="right.py", no_statement=True)
    assert result.legality == "guessed"


def test_a_failing_input_that_breaks_a_rule_is_named_as_the_cause(here):
    write({**FILES, "big.in": "70 90\n"})
    result = ojharness.shrink("t", "eight.py", "big.in", against="right.py", constraints="3<=a<=9")
    assert result.unread == ["3<=a<=9"] and "the failing input breaks it" in "".join(result.notes)


def test_infer_names_each_lines_source_and_its_spec_loads(here):
    write({**FILES, "s.md": in_prose(PAIR + "It is guaranteed that a plan exists.")})
    assert judge("infer", "t", "--statement", "s.md", "--out", "c.yaml").code == 0
    spec = (here / "c.yaml").read_text()
    assert "# Unread: It is guaranteed that a plan exists." in spec and "# statement: One line with" in spec
    a, b = map(int, judge("gen", "t", "--contract", "c.yaml", "--seed", "1").out.split())
    assert 3 <= a < b <= 100


def test_a_pin_finds_the_statements_name_in_either_case(here):
    write({**FILES, "t/statement.md": in_prose(PAIR)})
    assert judge("gen", "t", "A=max", "b=100").out == "99 100\n"


def test_a_statement_without_samples_says_so(here):
    write({**FILES, "s.md": in_prose(PAIR)})
    for args in (["gen", "s.md"], ["infer", "s.md"], ["stress", "s.md", "eight.py", "--against", "right.py"]):
        outcome = judge(*args)
        assert (outcome.code, "no samples were found" in outcome.err) == (2, True)
