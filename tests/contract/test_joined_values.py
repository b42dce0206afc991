"""Values joined without spaces, and integers with leading zeros."""

import pytest

from ojharness.contract import clean, describe, explain_output, split_answer, write
from tests.contract.helpers import drawn, fault_in, parsed, refusal_of, smallest
from tests.contract.specs import contract_of, output_of

CLOCK = "values: {h: {integer: 0..23, digits: 2}, m: {integer: 0..59, digits: 2}}\n"
TIME = CLOCK + "lines: [h:m]\n"
CODES = "lines:\n- a[3]\nvalues: {a: {integer: -5000..5000, digits: 3}}"


def pair(line, domain="-99..99"):
    return f"values:\n  a b: {domain}\nlines:\n- {line}\n"


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("a:b", "-1:-2"),
        ("a-b", "-1--2"),
        ("(a,b)", "(-1,-2)"),
        ("(a, b)", "(-1, -2)"),
        ("'[a,b)'", "[-1,-2)"),
        ('"a: b%"', "-1: -2%"),
        ("a'x'b", "-1x-2"),
        ("a->'to'=b", "-1->to=-2"),
    ],
)
def test_a_line_is_written_as_it_looks(line, text):
    contract = contract_of(pair(line))
    assert parsed(pair(line), text + "\n") == [{"a": -1, "b": -2}]
    assert write(contract, [{"a": -1, "b": -2}]).decode() == text + "\n"
    assert contract_of(pair(f'"{describe(contract)[3].strip()}"')) == contract


@pytest.mark.parametrize(
    ("spec", "text", "message"),
    [
        (TIME, "12.30\n", "1:1: expected h:m, found '12.30'"),
        (TIME, "12: 30\n", "1:1: expected h:m, found '12:'"),
        (TIME, "", "expected h:m, but the file ends"),
        (TIME, "12:3x\n", "1:1: m: expected an integer, found '3x'"),
        (TIME, "12:60\n", "1:1: m: 60 is not in 0..59"),
        (TIME, "12:5\n", "1:1: too few digits: write '12:05', not '12:5'"),
        (TIME, "012:05\n", "1:1: a leading zero: write '12:05', not '012:05'"),
        (pair("(a,b)"), "(1,+2)\n", "a plus sign: write '(1,2)'"),
        (CODES, "001 20 003\n", "1:5: too few digits: write '020', not '20'"),
        ("times and points", "2020-01-31 2\n00:00 (1,1)\n00:61 (1,1)\n", "3:1: times[1].m: 61 is not in"),
    ],
)
def test_a_fault_is_located(spec, text, message):
    assert message in fault_in(spec, text)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        (pair("a.b", "0.0..1.0"), "'a' may hold '.'"),
        (pair("a-b", "{chars: a-z-, length: 3}"), "'a' may hold '-'"),
        (pair("a/b", "x/y | z"), "'a' may hold '/'"),
        (pair("a'0'b"), "'a' may hold '0'"),
        (pair("a:b", "{chars: a-z, length: 0..3}"), "cannot be joined"),
        *((pair(line), "a list cannot be joined") for line in ("a[2]:b", "a:b[2]", "(a,b)[2]", "a (b)[a]")),
        (pair("a-1 b"), "expected a name"),
        (pair("[a,b]"), "quote a line that begins with ["),
        ("lines: [(a,b)]\nvalues: {a b: 0..9}", "quote a line that has a comma"),
        (pair("a b", "{integer: 0..9, digits: 0}"), "a whole number from 1"),
    ],
)
def test_what_cannot_be_read_is_refused(spec, message):
    assert message in refusal_of(spec)


def test_lenient_reading_mends_each_value():
    assert clean(contract_of(TIME), b" 7:+5") == b"07:05\n"
    assert clean(contract_of(CODES), b"-7 1234 00005") == b"-007 1234 005\n"


def test_a_joined_word_may_close_a_list_or_the_cases():
    rows = CLOCK + "lines:\n- rows[until 00:00]: h:m"
    assert parsed(rows, "00:01\n00:00\n") == [{"rows": [{"h": 0, "m": 1}]}]
    assert "is the closing line" in fault_in(rows, "0:0\n00:00\n", strict=False)
    assert drawn(rows, 5, magnitude=1, size=20)
    assert drawn(TIME + "cases: {until: '01:01'}", magnitude=1, cases=50)


def test_joined_values_shrink_one_by_one():
    assert smallest(TIME, lambda case: case["m"] > case["h"] > 2) == "03:04\n"


def test_an_output_may_have_them():
    output = output_of(TIME, "pairs until EOF")
    assert split_answer(output, [{}, {}], b"noon\n1:2\n") == [b"noon\n", b"1:2\n"]
    assert explain_output(output, [{}], b"noon\n") == "line 1: expected h:m, found 'noon'"
