"""Lists that end with their line, at a sentinel or with the file."""

import pytest

from ojharness.contract import InputError, explain_output, split_answer, write
from ojharness.errors import UsageError
from tests.contract.helpers import drawn, fault_in, parsed, refusal_of, smallest, unreached
from tests.contract.specs import contract_of, output_of

UNTIL_0 = "lines:\n- a[until 0]\nvalues: {a: 0..9}\n"
DECIMALS = "lines:\n- a[until 0]\nvalues: {a: 0.0..0.2}\n"
TREE = "lines:\n- n\n- edges[until 0 0]: u v\nvalues: {n: 1..1e5, u v: 1..n}\nrules:\n- tree(edges, n)"


@pytest.mark.parametrize(
    ("spec", "text", "message"),
    [
        (UNTIL_0, "1 2\n", "1:1: a: the closing '0' is missing"),
        (UNTIL_0, "1 x 0\n", "1:3: a[1]: expected an integer"),
        (UNTIL_0, "1\n0\n", "1:2: the line ends too soon"),
        (DECIMALS, "0.1 0.0 0\n", "1:5: expected '0', found '0.0'"),
        ("edges until 0 0", "1 2\n", "2:1: case 1, edges[1]: expected a row or the closing line '0 0'"),
        ("rows until EOF", "3\n1 2\n3\n", "3:2: the line ends too soon"),
        ("rows until EOF", "3\n", "1 <= len(rows) <= 2e5 does not hold"),
        ("the rest of a line", "1\n\nA 1 2\n", "3:1: lists[0]: 1 <= len(b) <= n does not hold for n = 1"),
    ],
)
def test_a_fault_is_located(spec, text, message):
    assert message in fault_in(spec, text)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("- a[] b", "nothing can follow it"),
        ("- rows[]: a b", "rows need a count or an end"),
        ("- b a[until EOF]", "write a[] for the rest of a line"),
        ("- b a[until 0 0]", "ends at one word"),
        ("- rows[until eof]: a b", "write EOF for the end of the file"),
        ("- b a[until b]", "not at the value of 'b'"),
        ("- b a[until #]", "starts a YAML comment"),
        ("- b a[until]", "needs the words that end the list"),
        ("- rows[until EOF]: a\n- b", "nothing can follow a list that runs until EOF"),
        ("- b\n- outer[b]:\n  - rows[until EOF]: a", "inside another list"),
        ("- b\n- rows[until 0]: a[b]", "must begin with a line of values"),
        ("- rows[until EOF]: a b\ncases: {count: 1..2}", "no room for another case"),
        ("- b a[]\nrules: [5 < len(a) < 6]", "leave no length"),
    ],
)
def test_what_cannot_be_read_is_refused(lines, message):
    assert message in refusal_of(f"values: {{a b: 0..9}}\nlines:\n{lines}")


@pytest.mark.parametrize("word", ["b", "eof", "EOF"])
def test_any_word_is_a_sentinel_in_quotes(word):
    spec = f"values: {{a b: 0..9}}\nlines:\n- b a[until '{word}']"
    assert parsed(spec, f"1 2 {word}\n") == [{"b": 1, "a": [2]}]


def test_lenient_reading_finds_a_sentinel_on_any_line():
    assert parsed("edges until 0 0", "1 2 0\n0 -1 -1", strict=False) == [{"edges": [{"u": 1, "v": 2}]}]


def test_a_list_may_be_longer_than_it_is_generated():
    assert len(parsed(UNTIL_0, "1 " * 5000 + "0\n")[0]["a"]) == 5000


@pytest.mark.parametrize(
    ("spec", "case"),
    [(UNTIL_0, {"a": [1, 0]}), (DECIMALS, {"a": [0]}), ("edges until 0 0", {"edges": [{"u": 0, "v": 0}]})],
)
def test_a_sentinel_is_never_written_as_an_element(spec, case):
    with pytest.raises(InputError, match=r"would end the list|closing line"):
        write(contract_of(spec), [case])


def test_lengths_follow_the_rules_the_cap_and_pins():
    assert contract_of("rows until EOF").largest_size == 200_000
    assert {len(case["rows"]) for case in drawn("rows until EOF", 40, size=4)} == {1, 2, 3, 4}
    assert len(drawn("rows until EOF", pins={"rows": "3e4"}, tries=1)[0]["rows"]) == 30_000
    assert {len(case["a"]) for case in drawn(UNTIL_0, 9, pins={"len(a)": "3000"}, tries=1)} == {3000}
    assert len(drawn(TREE, pins={"n": "5000"}, tries=1)[0]["edges"]) == 4999
    assert drawn(DECIMALS, 9) and drawn(UNTIL_0 + "rules: [distinct(a)]", 9, pins={"len(a)": "9"})
    with pytest.raises(UsageError, match=r"the length is 1\.\.200000"):
        drawn("rows until EOF", pins={"rows": "0"})


def test_they_shrink():
    assert smallest(UNTIL_0 + "rules: [len(a) >= 2]", lambda case: max(case["a"]) > 6) == "1 7 0\n"
    assert smallest("rows until EOF", lambda c: any(r["x"] > r["y"] for r in c["rows"])) == "2\n2 1\n"
    assert smallest(TREE, lambda case: case["n"] > 2) == "3\n1 2\n1 3\n0 0\n"


def test_their_lengths_are_covered():
    assert unreached(UNTIL_0 + "rules: [len(a) < 4]", "9 0\n") == [
        "the length of a never reaches its lower bound 0",
        "the length of a never reaches its upper bound 3",
    ]


def test_an_output_is_cut_at_them():
    output = output_of("lines:\n- b[]\n- rows[until END]: x\nvalues: {b x: 0..9}", "pairs until EOF")
    pieces = [b"1 2\n3\nEND\n", b"\nEND\n"]
    assert split_answer(output, [{}, {}], b"".join(pieces)) == pieces
    assert "the output ends" in explain_output(output, [{}], b"1\n2\n")
    with pytest.raises(UsageError, match="no room"):
        output_of("lines:\n- rows[until EOF]: x\nvalues: {x: 0..9}", "pairs until EOF")
