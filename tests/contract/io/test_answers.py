import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ojharness.contract import explain_output, join_answers, read, split_answer
from tests.contract.specs import contract_of, output_of, sample_of

WINNER = output_of(
    "lines:\n- winner\n- if winner != 0: row col\nvalues: {winner: 0..2, row col: 1..19}", "boards"
)
MATE = output_of("lines: [mate]\nvalues: {mate: YES | NO}", "pieces")
LABELLED = output_of(
    'cases: {label: "Case #k:", blank_line: between}\nlines: [x]\nvalues: {x: 0..9}', "boards"
)
LISTS = output_of("lines:\n- b[n]\nvalues: {b: 0..9}", "blank lines between cases")
THREE = [{}, {}, {}]


@pytest.mark.parametrize(
    ("output", "slices"),
    [
        (WINNER, [b"1\n3 2\n", b"0\n", b"2\n1 1"]),
        (WINNER, [b" 1 3 2 \r\n", b"\r\n0", b" 0\n\n\n"]),
        (WINNER, [b"7\n99 x\n", b"+0\n", b"0\n", b"debug\n"]),
        (WINNER, [b"0\n", b"oops\n0\n"]),
        (WINNER, [b"0\n", b"1\n3"]),
        (WINNER, [b"0\n"]),
        (WINNER, []),
        (MATE, [b"Yes\n", b"\xff\n", b"NO\n"]),
        (LABELLED, [b"Case #1: 4\n\n", b"Case #2: 5\n\n", b"Case #3: 6\n"]),
        (LABELLED, [b"Case #1: 4\n", b"Case #3: 5\n"]),
        (
            output_of('cases: {label_line: "Case k:"}', "boards"),
            [b"Case 1:\na b\n", b"Case 2:\n", b"Case 3:\nc\n"],
        ),
        (output_of("{}", "boards"), [b"1\n2\n3\n"]),
    ],
)
def test_an_output_is_cut_as_far_as_it_can_be_followed(output, slices):
    assert split_answer(output, THREE, b"".join(slices)) == slices


def test_an_empty_answer_keeps_its_line():
    assert split_answer(LISTS, [{"n": 2}, {"n": 0}, {"n": 1}], b"1 2\n\n3\n") == [b"1 2\n", b"\n", b"3\n"]


def test_the_layout_may_count_tagged_rows():
    output = output_of("lines:\n- sums[count(queries, 2)]: total\nvalues: {total: 0..1e18}", "queries")
    cases = read(contract_of("queries"), sample_of("queries"), strict=True)
    assert split_answer(output, cases, b"19\n20\n") == [b"19\n", b"20\n"]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    st.lists(st.sampled_from([b"0", b"1", b"-3", b" ", b"\n", b"\r", b"Case", b"#1:", b"%", b"\xff"])).map(
        b"".join
    )
)
def test_slices_add_up_to_the_output(data):
    for output in (WINNER, LABELLED, LISTS):
        cases = [{"n": 1}, {"n": 0}, {"n": 2}]
        slices = split_answer(output, cases, data)
        assert b"".join(slices) == data or (not slices and not data.strip())
        assert "\n" not in (explain_output(output, cases, data) or "")


def test_joined_answers_are_renumbered_and_set_apart():
    first, second, third = split_answer(LABELLED, THREE, b"Case #1: 4\n\nCase #2: 5\n\nCase #3: 6")
    assert join_answers(LABELLED, [second]) == b"Case #1: 5\n"
    assert join_answers(LABELLED, [third, first]) == b"Case #1: 6\n\nCase #2: 4\n"
    after = output_of("cases: {blank_line: after}\nlines: [x]\nvalues: {x: 0..9}", "boards")
    assert join_answers(after, [b"1", b"2\n\n"]) == b"1\n\n2\n\n"


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"1 3 2\r\n0 0", None),
        (b"\n", "the output is empty"),
        (b"0\n1\n3\n", "line 3: case 2, col: expected an integer, but the output ends"),
        (b"0\n0\n1\n20 1\n", "line 4: case 3, row: 20 is not in 1..19"),
        (b"0\n0\n0\n\x1b[2J\n", "line 4: text after the end: '\\x1b[2J'"),
    ],
)
def test_a_malformed_output_is_explained(data, expected):
    assert explain_output(WINNER, THREE, data) == expected


def test_decimals_in_an_output_may_have_any_spelling():
    output = output_of("lines: [x]\nvalues: {x: 0.00..9.00}")
    assert explain_output(output, [{}], b"+.123000e1\n") is None
    assert "is not in 0.00..9.00" in explain_output(output, [{}], b"9.5\n")
