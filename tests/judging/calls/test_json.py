"""Arguments and results as JSON."""

import json

import pytest

from ojharness.execution.streams import Output
from ojharness.judging.calls.arguments import for_driver, read_arguments
from ojharness.judging.calls.json_text import NotJson
from ojharness.judging.comparison import compare, output_digest
from ojharness.model import Comparison, Tolerance

JSON = Comparison("json")


def mismatch(answer, result, comparison=JSON):
    found = compare(comparison, Output(answer.encode()), Output(result.encode()))
    return found and found.message


@pytest.mark.parametrize(
    ("text", "names", "values"),
    [
        ("[4,17,3]\n", [], [[4, 17, 3]]),
        ("[2,7]\n\n9  \n\n", [], [[2, 7], 9]),
        ('{\n "a": [1,\n  2]\n}\n"x, y = 1"\n', [], [{"a": [1, 2]}, "x, y = 1"]),
        ("[1], true, null", [], [[1], True, None]),
        ("Input: nums = [2,7],\xa0target = 9\n", ["nums", "target"], [[2, 7], 9]),
        ('s =\n"a"\nk =\n2\n', ["s", "k"], ["a", 2]),
        ("", [], []),
    ],
)
def test_arguments_are_read(text, names, values):
    assert json.loads(for_driver(read_arguments(text.encode()))) == [names, values]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"3\n4 17 3\n", "line 2: expected each argument on a line of its own, found 17 3"),
        (b"[1,\n2\n", "line 2: expected ',' delimiter, found nothing more"),
        (b"[True]", "write true, false and null"),
        (b"'abc'", "double quotes"),
        (b"n = 1\nn = 2", "n twice"),
        (b'1\n"\xe9"', "line 2: it is not UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
    ],
    ids=range(7),
)
def test_other_text_is_refused(data, words):
    with pytest.raises(NotJson, match=words):
        read_arguments(data)


@pytest.mark.parametrize(
    ("answer", "result"),
    [
        ('{"a": [1, 2],\n "b": null}\n\n', '{"b":null,"a":[1,2]}'),
        ("2", "2.0"),
        ("[2.00000]", "[2]"),
        ("0.33333", "0.3333333333333333"),
        ("3", "3.0000000000000004"),
        ("Output: [0, 1]", "[0,1]"),
        ('"\\u00e9"', '"é"'),
        ("[NaN, Infinity]", "[NaN,Infinity]"),
    ],
)
def test_equal_results(answer, result):
    assert mismatch(answer, result) is None


@pytest.mark.parametrize(
    ("answer", "result"),
    [
        ("[1]", "[true]"),
        ("false", "0"),
        ("null", "[]"),
        ("1", '"1"'),
        ('"a b"', '"a  b"'),
        ("[1,2]", "[2,1]"),
        ("0.5", "0.5001"),
        ("1000000.0", "1000001"),
        ("2", "2.000001"),
        ("1.0", "NaN"),
        ("1000000000000000001", "1e+18"),
    ],
)
def test_different_results(answer, result):
    assert mismatch(answer, result) == f"expected {answer}, got {result}"


def test_a_tolerance_applies_at_any_depth_but_not_between_integers():
    loose = Comparison("json", tolerance=Tolerance(1e-2, 1e-2))
    assert mismatch('{"a": [[0.5]]}', '{"a":[[0.501]]}', loose) is None
    assert mismatch("[1000]", "[1001]", loose)
    assert mismatch("[0.5]", "[0.500001]", Comparison("json", tolerance=Tolerance(1e-9, 1e-9)))
    assert mismatch("9" * 5000, "9" * 4999 + "8", loose)


def test_a_long_result_is_shown_where_it_differs():
    rows = [list(range(40)), list(range(40))]
    assert (
        mismatch(json.dumps(rows), json.dumps([rows[0], [*range(39), 0]])) == "at [1][39]: expected 39, got 0"
    )
    assert "at [1]: expected a list of 40 items, got one of 0" in mismatch(
        json.dumps(rows), json.dumps([rows[0], []])
    )
    assert 'the key "b" is missing' in mismatch(json.dumps({"a": rows, "b": 1}), json.dumps({"a": rows}))
    assert "from character 100" in mismatch(json.dumps("a" * 100), json.dumps("a" * 99 + "b"))
    assert "cannot be read" in mismatch("[]", "[" * 50_000 + "]" * 50_000)


def test_equal_results_share_a_digest():
    def digest(text):
        return output_digest(JSON, Output(text))

    assert digest(b'{"a":2.0,"b":0.30000000000000004}') == digest(b'{"b":0.3,"a":2}')
    assert len(set(map(digest, [b"1", b'"1"', b"true", b"10", b"1.5", b'"a b"', b'"a  b"']))) == 7
