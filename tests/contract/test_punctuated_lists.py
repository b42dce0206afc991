"""Lists in brackets or with commas, in every tool of a contract."""

import json
from random import Random

import pytest

from ojharness.contract import InputError, clean, explain_output, read, require_legal, split_answer, write
from ojharness.contract.generate.shapes.generator import generate_shaped
from ojharness.contract.generate.shapes.recipe import Recipe
from ojharness.contract.generate.shapes.subjects import subjects_of
from ojharness.contract.io import reader
from ojharness.contract.io.standalone.source import validator_source
from ojharness.contract.language.pictured_lines import by_lines
from tests.contract.helpers import drawn, fault_in, parsed, refusal_of, smallest
from tests.contract.specs import contract_of, output_of


def spec(line, values, rules=""):
    return f"lines: [{json.dumps(line)}]\nvalues: {{{values}}}\nrules: [{rules}]\n"


WORD = "{chars: a-c, length: 1..3}"
OPEN = spec("[a,...]", "a: -9..99")
TWO_SUM = spec("'nums' = [a[n],...], 'target' = k", "n: 2..50, a: 0..99, k: 0..198", "k in pair_sums(a)")
TREE = spec("n, [edges[n-1]:[u,v],...]", "n: 1..30, u v: 1..n", "'tree(edges, n)'")
GRID = spec("[grid[h]:[row[w],...], ...]", "h: 0..9, w: 1..9, row: 0..9")
WORDS = spec('["s"[n],...]', f"n: 0..9, s: {WORD}", "distinct(s)")
FORMS = [
    (OPEN, "[4,-7,3]", {"a": [4, -7, 3]}),
    (OPEN, "[]", {"a": []}),
    (spec("[a, ...]", "a: 0..99", "sorted(a)"), "[3, 4, 17]", {"a": [3, 4, 17]}),
    (spec("a,...", "a: 0..99"), "4,17,3", {"a": [4, 17, 3]}),
    (spec("a[n], ...", "n: 0..9, a: 0..99"), "", {"n": 0, "a": []}),
    (WORDS, '["ab","c"]', {"n": 2, "s": ["ab", "c"]}),
    (TWO_SUM, "nums = [2,7], target = 9", {"n": 2, "a": [2, 7], "k": 9}),
    (TREE, "3, [[1,2],[3,1]]", {"n": 3, "edges": [{"u": 1, "v": 2}, {"u": 3, "v": 1}]}),
    (GRID, "[[1,2,3], [4,5,6]]", {"h": 2, "w": 3, "grid": [[1, 2, 3], [4, 5, 6]]}),
    (spec("[g:[row,...],...]", "row: 0..9", "len(g) <= 9"), "[[1],[],[2,3]]", {"g": [[1], [], [2, 3]]}),
    (spec('[p:["s",x],...]', f"s: {WORD}, x: 0..9"), '[["ab",1]]', {"p": [{"s": "ab", "x": 1}]}),
    (spec("[a[n],...] [b[n],...]", "n: 1..9, a b: 0..9"), "[1] [2]", {"n": 1, "a": [1], "b": [2]}),
    (spec("[s[n],...]", f"n: 1..9, s: {WORD}", "'count(s, \"a\") == 1'"), "[a]", {"n": 1, "s": ["a"]}),
    ("lines: [n, {'g[n]': '[a[2],...]'}]\nvalues: {n a: 1..9}", "1\n[1,2]", {"n": 1, "g": [[1, 2]]}),
    ("lines: [{'g[until EOF]': '[a,...]'}]\nvalues: {a: 1..9}", "[]\n[1]", {"g": [[], [1]]}),
    ("lines: [{'g[until 0]': 'a[2],...'}]\nvalues: {a: 0..9}", "0,0\n0", {"g": [[0, 0]]}),
]
FAULTS = [
    (OPEN, "[4,100]", "a[1]: 100 is not in -9..99"),
    (OPEN, "[4,x]", "a[1]: expected an integer, found 'x'"),
    (OPEN, "[4 5]", "in [a,...]: expected ',' or ']', found '5'"),
    (OPEN, "[4,]", "expected a value, found ']'"),
    (OPEN, "[4", "found the end of the line"),
    (OPEN, "[4]]", "expected the end of the line, found ']'"),
    (OPEN, "4", "expected '[', found '4'"),
    (OPEN, "", "expected [a,...], but the file ends"),
    (OPEN, "[4, 5]", "other spacing than the contract's: write '[4,5]'"),
    (OPEN, "[4,05]", "a leading zero: write '[4,5]'"),
    (WORDS, "[ab]", "expected one word in double quotes, found 'ab'"),
    (WORDS, '["a","a"]', "s[1]: distinct(s) is broken"),
    (TWO_SUM, "nums = [9], target = 9", "n: 1 is not in 2..50"),
    (TWO_SUM, "nums = [2,7], target = 8", "does not hold"),
    (TWO_SUM, "nums = [2,7], goal = 9", "expected 'target', found 'goal'"),
    (TREE, "3, [[1,2]]", "edges: it has 1 element, but n-1 is 2"),
    (TREE, "3, [[1,2,3],[1]]", "edges[0]: expected 2 values, found 3"),
    (TREE, "2, [[1,2,1]]", "edges[0]: expected 2 values, found 3"),
    (TREE, "3, [[1,2],[2,1]]", "tree(edges, n) is broken"),
    (GRID, "[[1,2], [3]]", "grid[1]: it has 1 element, but w is 2"),
    (GRID, "[[1], [2,3]]", "grid[1]: it has 2 elements, but w is 1"),
]


def is_valid_when_exported(text, data):
    module = {"__name__": "validator"}
    exec(validator_source(contract_of(text), None), module)
    try:
        module["read_file"](module["StrictFile"](data))
    except module["Invalid"]:
        return False
    return True


@pytest.mark.parametrize(("text", "line", "case"), FORMS)
def test_each_form_is_read_written_drawn_and_exported(text, line, case):
    contract, data = contract_of(text), f"{line}\n".encode()
    assert parsed(text, f"{line}\n") == [case]
    assert write(contract, [case]) == data
    files = [data, *(write(contract, [one]) for one in drawn(text, 8, size=6))]
    assert all(is_valid_when_exported(text, one) for one in files)


@pytest.mark.parametrize(("text", "line", "message"), FAULTS)
def test_a_fault_is_named_and_an_exported_validator_agrees(text, line, message):
    assert message in fault_in(text, f"{line}\n")
    assert not is_valid_when_exported(text, f"{line}\n".encode())


def test_a_grid_without_rows_has_the_least_width():
    assert parsed(GRID, "[]\n") == [{"h": 0, "w": 1, "grid": []}]
    assert is_valid_when_exported(GRID, b"[]\n")


@pytest.mark.parametrize("text", [text for text, _, _ in FORMS if "'g[" not in text])
def test_a_line_prints_as_it_was_declared(text):
    (line,) = by_lines(contract_of(text).body)
    assert f"[{json.dumps(line.text)}]" in text


def test_lenient_reading_mends_spaces_and_numbers():
    assert (
        clean(contract_of(TWO_SUM), b"\n nums=[ 02 , +7 ],target =9\r\n\n") == b"nums = [2,7], target = 9\n"
    )
    assert parsed(FORMS[-2][0], "[1]\n\n[]\n\n", strict=False) == [{"g": [[1], []]}]


def test_a_writer_may_leave_out_a_count_but_not_put_punctuation_in_a_word():
    assert write(contract_of(GRID), [{"grid": [[1], [2]]}]) == b"[[1], [2]]\n"
    with pytest.raises(InputError, match="is punctuation"):
        write(contract_of(WORDS), [{"s": ['a","b']}])


def test_a_large_file_gets_the_same_findings(monkeypatch):
    monkeypatch.setattr(reader, "LARGE_BYTES", 0)
    contract = contract_of("cases: {count: 1..99}\n" + spec("[a[2],...]", "a: 0..9"))
    assert require_legal(contract, b"40\n" + b"[1,2]\n" * 40, strict=True) == 40
    with pytest.raises(InputError, match="expected '\\['"):
        require_legal(contract, b"40\n" + b"1 2\n" * 40, strict=True)


@pytest.mark.parametrize("text", [OPEN, TWO_SUM, TREE, WORDS, FORMS[9][0]])
def test_shapes_give_legal_files(text):
    contract = contract_of(text)
    recipes = [Recipe(((one.name, shape),), size=8) for one in subjects_of(contract) for shape in one.shapes]
    assert len(recipes) > 5
    for recipe in recipes:
        cases = generate_shaped(contract, Random(0), recipe, pins={})
        assert read(contract, write(contract, cases), strict=True) == cases


def test_lists_shrink_by_their_elements():
    assert smallest(OPEN, lambda case: len(case["a"]) > 2 and case["a"][2] > 4) == "[0,0,5]\n"
    assert smallest(GRID, lambda case: case["h"] > 1 and case["w"] > 1) == "[[0,0], [0,0]]\n"


def test_an_output_may_have_them():
    output = output_of(OPEN, "pairs until EOF")
    assert split_answer(output, [{}, {}], b"[1, 2]\n[]\n") == [b"[1, 2]\n", b"[]\n"]
    assert explain_output(output, [{}], b"[100]\n") == "line 1: a[0]: 100 is not in -9..99"


def test_a_joined_word_may_begin_with_a_label_or_a_double_quote():
    text = spec("""'k='k, '"'s'"'""", f"k: 0..9, s: {WORD}")
    assert parsed(text, 'k=1, "ab"\n') == [{"k": 1, "s": "ab"}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (spec("a,... k", "a k: 0..9"), "'a' takes the rest of its line"),
        (spec("[a,...", "a: 0..9"), "expected a value or a list such as"),
        (spec("[x:[y:[a,...],...],...]", "a: 0..9"), "expected a value or a list such as"),
        (spec("[a[until 0],...]", "a: 0..9"), "needs no `until 0`"),
        (spec("[g:[a[w],...],...]", "w a: 1..9"), "give them a count too"),
        (spec("h:m [a,...]", "h m a: 0..9"), "values are set apart by"),
        (spec("[a,...]", "a: {chars: 'a,', length: 2}"), "'a' may hold ','"),
        (spec('"s" [a,...]', "a: 0..9, s: {chars: a, length: 0..2}"), "needs a line of its own"),
        ("lines: [{'q[2]': {1: '[a,...]', 2: a}}]\nvalues: {a: 0..9}", "picked by its first token"),
    ],
)
def test_what_cannot_be_read_is_refused(text, message):
    assert message in refusal_of(text)
