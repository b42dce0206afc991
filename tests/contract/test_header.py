"""Lines that come once, before the cases."""

from random import Random

import pytest

from ojharness.contract import InputError, describe, explain_output, read, write
from ojharness.contract.edit.shrink.order import cells_of
from ojharness.contract.edit.shrink.shrinker import shrink
from ojharness.contract.generate.generator import fit, generate
from tests.contract.helpers import drawn, fault_in, parsed, refusal_of, unreached
from tests.contract.specs import contract_of, output_of, sample_of

RANGES = "a header and queries"
CONTRACT = contract_of(RANGES)
FEW = "header: [n t]\ncases: {count: t}\nlines: [u v]\nvalues: {n: 1..50, t u v: 1..n}\nrules: [u != v]"


def shrunk(spec, text, is_bad):
    contract = contract_of(spec)
    result = shrink(contract, parsed(spec, text), lambda data: is_bad(read(contract, data, strict=True)))
    return write(contract, result.cases).decode()


def test_each_case_holds_the_header_and_keeps_it_alone():
    first, second = parsed(RANGES, sample_of(RANGES).decode())
    assert second == {"n": 3, "q": 2, "a": [5, 6, 7], "l": 2, "r": 2} and first["a"] is second["a"]
    assert write(CONTRACT, [second]) == b"3 1\n5 6 7\n2 2\n"
    assert explain_output(output_of("lines: [x]\nvalues: {x: 1..n}", RANGES), [second], b"4\n")


def test_a_count_of_its_own_follows_the_header():
    spec = "header: [k]\ncases: {count: 1..2}\nlines: [x]\nvalues: {k: 1..9, x: 0..k}"
    assert parsed(spec, "7\n1\n3\n") == [{"k": 7, "x": 3}]
    assert fault_in(spec, "7\n3\n") == "2:1: the number of cases, 3, is not in 1..2"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2 1\n5 0\n1 1\n", "2:3: a[1]: 0 is not in 1..1000000000"),
        ("2 2\n5 6\n1 1\n1 3\n", "4:3: case 2, r: 3 is not in 1..2 (l..n)"),
        ("2 2\n5 6\n1 1\n", "case 2, l: expected an integer, but the file ends"),
        ("2 1\n5 6\n1 1\n1 1\n", "4:1: text after the end"),
    ],
)
def test_a_fault_is_located(text, message):
    assert message in fault_in(RANGES, text)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("header: [t x]", "`header` needs `lines`"),
        ("header: [t x]\nlines: [x]", "already taken"),
        ("header: [t]\nlines: [x]\ncases: {count: x}", "'x' is not a value of `header`"),
        ("header: [t]\nlines:\n- x[t]\ncases: {count: t}", "changes when a file is split"),
        ("header: [t]\nlines: [x]\ncases: {count: t, total: {t: 9}}", "changes when a file is split"),
        ("header: [t]\nlines: [x]\ncases: {count: t, until: EOF}", "needs no `until`"),
        ("header: [t]\nlines: [x]\ncases: {count: 1..t}", "cannot compute with 't'"),
        ("header:\n- t[2]\nlines: [x]\ncases: {count: t}", "cannot be a list or under an `if`"),
        ("header: [t]\nlines: [x]\ncases: {count: 1..9, total: {x: 2*t}}", "must be a number"),
        ("lines: [x]\ncases: {count: t, header: [t]}", "goes beside `cases`"),
        ("header:\n- r[until EOF]: t\nlines: [x]", "nothing can follow"),
    ],
)
def test_what_cannot_be_read_is_refused(spec, message):
    assert message in refusal_of(spec + "\nvalues: {t x: 1..9}")


def test_the_cases_of_a_file_have_one_header():
    first, bare, other = {"a": [5, 6], "l": 1, "r": 2}, {"l": 2, "r": 2}, {"a": [5, 7], "l": 1, "r": 1}
    assert write(CONTRACT, [first, bare]) == b"2 2\n5 6\n1 2\n2 2\n"
    assert fit(CONTRACT, [first, bare, first, other]) == 3
    assert fit(contract_of(FEW), [{"n": 2, "u": 1, "v": 2}] * 5) == 2
    with pytest.raises(InputError, match="case 2, a: it belongs to the header"):
        write(CONTRACT, [first, other])
    with pytest.raises(InputError, match="needs a case"):
        write(CONTRACT, [])


def test_the_header_is_drawn_to_suit_the_cases():
    assert all(case["t"] == 20 <= case["n"] for case in drawn(FEW, 5, cases=20, magnitude=1))
    assert all(case["t"] == case["n"] for case in drawn(FEW, 9, pins={"t": "max"}))
    assert drawn(FEW, 9, size=1, magnitude=0)


@pytest.mark.parametrize("term", ["n", "n*k", "k"])
def test_the_header_leaves_room_in_a_total_for_every_case(term):
    spec = f"header: [n]\ncases: {{count: 1..9, total: {{{term}: 40}}}}\nlines: [k]\n"
    cases = drawn(spec + "values: {n: 1..20, k: n..2*n}", 40, cases=9)
    assert len(cases) == 40 * 9 and max(case["n"] for case in cases) > 1


def test_a_large_header_is_paid_for_once():
    cases = generate(CONTRACT, Random(0), pins={"n": "30000", "q": "9000"}, tries=1)
    assert len(cases) == 9000 and len(list(cells_of(CONTRACT, cases))) == 2 + 30_000 + 2 * 9000
    assert len(generate(CONTRACT, Random(0), pins={"n": "30000"})) > 1000


def test_the_header_shrinks_under_all_cases():
    text = "6 3\n9 8 7 60 5 40\n1 2\n4 4\n5 6\n"

    def largest(case):
        return max(case["a"][case["l"] - 1 : case["r"]])

    def falls(cases):
        return len(cases) > 1 and largest(cases[-2]) > largest(cases[-1]) > 30

    assert shrunk(RANGES, text, lambda cases: largest(cases[-1]) > 30) == "1 1\n31\n1 1\n"
    assert shrunk(RANGES, text, falls).split("\n")[:2] in (["2 2", "32 31"], ["2 2", "31 32"])


def test_a_hook_may_edit_the_header_of_any_case():
    def fails(data):
        cases = read(CONTRACT, data, strict=True)
        return len(cases) == 2 and cases[0]["a"] in ([5, 6, 7], [3])

    cases = parsed(RANGES, sample_of(RANGES).decode())
    result = shrink(CONTRACT, cases, fails, simplify=lambda case: [None, {"a": [3], "l": 1, "r": 1}])
    assert write(CONTRACT, result.cases) == b"1 2\n3\n1 1\n1 1\n"


def test_a_file_without_cases_is_left_as_it_is():
    spec = "header: [k t]\ncases: {count: t}\nlines: [x]\nvalues: {k t x: 0..9}"
    assert shrink(contract_of(spec), parsed(spec, "5 0\n"), lambda data: True).tries == 0


def test_it_is_described_and_covered():
    assert describe(CONTRACT)[:7] == [
        "Header:",
        "  n q",
        "  a[n]",
        "Cases:",
        "  1 to 100,000, with their number as q in the header",
        "Lines:",
        "  l r",
    ]
    assert unreached(FEW, "2 2\n1 2\n2 1\n", "50 1\n1 2\n") == ["n never reaches its lower bound 1"]
