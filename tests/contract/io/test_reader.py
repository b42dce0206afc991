import codecs
import pickle
from decimal import Decimal

import pytest

from ojharness.contract import InputError, clean, read
from ojharness.errors import UsageError
from tests.contract.specs import FORMATS, contract_of, sample_of

PIECES = sample_of("pieces")


def error_of(spec, data, strict=True, check=None):
    with pytest.raises(InputError) as caught:
        read(contract_of(spec), data, strict=strict, check=check)
    return caught.value


def located(error):
    return f"{error.line}:{error.column} {error.stage}: {error.message}"


@pytest.mark.parametrize(
    ("spec", "cases"),
    [
        ("arrays with a total", [{"n": 3, "a": [5, -1, 0]}, {"n": 1, "a": [7]}]),
        ("character grid", [{"h": 2, "w": 3, "grid": [".#.", "##."]}]),
        ("matrix", [{"n": 2, "m": 2, "rows": [[1, 2], [3, 4]]}]),
        ("optional lines", [{"shape": "dot"}, {"shape": "box", "r": 2, "h": 3}, {"shape": "circle", "r": 4}]),
        (
            "scores and names",
            [{"n": 2, "people": [{"score": 7, "name": "ada king"}, {"score": 9, "name": "al"}]}],
        ),
        (
            "text until a hash",
            [{"sentence": s} for s in ("To be, or  not 100%s", "", "  # indented", "# no end")],
        ),
        (
            "commands",
            [
                {
                    "q": 3,
                    "commands": [{"type": "push", "x": 4}, {"type": "pop"}, {"type": "say", "word": "hi"}],
                }
            ],
        ),
    ],
)
def test_the_shape_of_the_data(spec, cases):
    assert read(contract_of(spec), sample_of(spec), strict=True) == cases


def test_decimals_are_exact_and_cleaned_to_their_places():
    contract, data = contract_of("points with decimals"), b"1 .5\n-0.0 +1.25000e1\n"
    assert read(contract, data, strict=False)[0]["points"] == [{"x": 0, "y": Decimal("12.5")}]
    assert clean(contract, data) == b"1 0.50\n0.0 12.500\n"


SLIPS = [
    (b"2\r\n1 2\r\n", "1:2", "CRLF"),
    (b"2\r1 2\r", "1:2", "carriage return"),
    (codecs.BOM_UTF8 + b"2\n1 2\n", "1:1", "BOM"),
    ("2\n1 2\n".encode("utf-16"), "1:1", "UTF-16"),
    (b"2 \n1 2\n", "1:2", "trailing space"),
    (b"2\n1 2  \n", "2:4", "trailing space"),
    (b"2\n1\t2\n", "2:2", "a tab"),
    (b"2\n1  2\n", "2:3", "more than one space"),
    (b"2\n 1 2\n", "2:1", "start of the line"),
    (b"2\n1 2", "2:4", "no final newline"),
    (b"2\n\n1 2\n", "2:1", "extra blank line"),
    (b"2\n1 2\n\n", "3:1", "extra blank line at the end"),
    (b"2\n+1 2\n", "2:1", "a plus sign: write '1', not '+1'"),
    (b"2\n1 02\n", "2:3", "a leading zero"),
    (b"2 1 2\n", "1:2", "expected 1 value on this line, found 3"),
    (b"2\n1\n2\n", "2:2", "ends too soon"),
]


@pytest.mark.parametrize(("data", "place", "cause"), SLIPS)
def test_strict_names_the_slip_and_lenient_forgives_it(data, place, cause):
    error = error_of("array", data)
    assert located(error).startswith(f"{place} syntax")
    assert cause in error.message
    assert read(contract_of("array"), data, strict=False) == [{"n": 2, "a": [1, 2]}]
    assert clean(contract_of("array"), data) == b"2\n1 2\n"


@pytest.mark.parametrize(
    ("spec", "data", "expected"),
    [
        ("array", b"", "1:1 syntax: n: expected an integer, but the file ends"),
        ("array", b"2\n1 -0\n", "2:3 syntax: a negative zero: write '0', not '-0'"),
        ("array", b"2\n1 1_0\n", "2:3 syntax: a[1]: expected an integer, found '1_0'"),
        ("array", b"2\n1,2 3\n", "2:1 syntax: a[0]: expected an integer, found '1,2'"),
        ("array", b"1\n1.0\n", "2:1 syntax: a[0]: expected an integer, found '1.0'"),
        ("array", "1\n٣\n".encode(), "2:1 syntax: a[0]: expected an integer"),
        (
            "array",
            b"2\n1\xc2\xa02\n",
            "2:1 syntax: a[0]: expected an integer, found '1\\xa02' (it holds a no-break",
        ),
        ("array", b"1\n1\n2\n", "3:1 syntax: text after the end: '2'"),
        ("array", b"3\n1 2\n", "2:4 syntax: the line ends too soon, after 2 values"),
        ("array", b"1\n1 2\n", "2:2 syntax: expected 1 value on this line, found 2"),
        ("array", b"0\n\n", "1:1 domain: n: 0 is not in 1..200000"),
        ("array", b"1\n1000000001\n", "2:1 domain: a[0]: 1000000001 is not in -1000000000..1000000000"),
        (
            "pieces",
            PIECES.replace(b"G 10 5\nC", b"G 11 5\nC"),
            "7:3 domain: case 2, pieces[1].row: 11 is not in 1..10",
        ),
        (
            "pieces",
            PIECES.replace(b"H", b"h"),
            "6:1 domain: case 2, pieces[0].kind: 'h' is not one of G | R | H | C",
        ),
        (
            "pieces",
            PIECES.replace(b"C 7", b"C 4"),
            "8:1 rule: case 2, pieces[2]: distinct(row, col) is broken",
        ),
        ("pieces", PIECES.replace(b"4\n\n", b"4\n"), "4:1 syntax: a blank line is missing here"),
        ("pieces", PIECES.replace(b"G 10 5\nR", b"G 10\nR"), "2:5 syntax: the line ends too soon"),
        ("pieces", PIECES[:-6], "10:1 syntax: the closing line '0 0 0' is missing"),
        ("pieces", PIECES + PIECES, "11:1 syntax: text after the end"),
        ("pieces", b"0 0 0\n", "1:1 domain: the number of cases, 0, is not in 1..40"),
        ("pieces", PIECES[:-6] * 21 + b"0 0 0\n", "181:1 domain: the number of cases, 42, is not in 1..40"),
        (
            "boards",
            sample_of("boards")[:-2] + b"3\n",
            "20:37 domain: case 1, board[18][18]: 3 is not in 0..2",
        ),
        ("character grid", b"2 2\n..\n.\n", "3:1 domain: grid[1]: its length is 1, not 2"),
        ("character grid", b"1 2\n.\xff\n", "2:1 domain: grid[0]: character 2, '\\xff', is not in '.#'"),
        ("queries", b"2 1\n0 0\n3 1 1\n", "3:1 syntax: queries[0].type: 3 is not one of 1 | 2"),
        ("queries", b"2 1\n0 0\n2 2 1\n", "3:5 domain: queries[0].r: 1 is not in 2..2 (l..n)"),
        ("tree", b"4\n1 2\n2 3\n3 1\n", "4:1 rule: edges[2]: tree(edges, n) is broken: it closes a cycle"),
        ("weighted graph", b"3 2\n1 2 1\n2 1 1\n", "3:1 rule: edges[1]: simple(edges) is broken: it repeats"),
        ("weighted graph", b"3 2\n1 1 1\n2 1 1\n", "2:1 rule: edges[0]: simple(edges) is broken: it joins"),
        (
            "weighted graph",
            b"5 4\n1 2 1\n2 3 1\n3 1 1\n4 5 1\n",
            "2:1 rule: edges: connected(edges, n) is broken",
        ),
        ("permutation", b"3\n1 2 2\n", "2:5 rule: p[2]: permutation(p) is broken"),
        ("increasing sequence", b"2 1\n5 4\n", "2:3 rule: a[1]: sorted(a) is broken"),
        ("parent array", b"3\n1 3\n", "2:3 domain: parent[1]: 3 is not in 1..2"),
        (
            "graphs until 0 0",
            b"2 1\n2 2\n0 0\n",
            "2:1 rule: case 1, roads[0]: u != v does not hold for u = 2, v = 2",
        ),
        ("graphs until 0 0", b"1 0\n0 0\n1 0\n0 0\n", "3:1 syntax: text after the end"),
        ("lists until 0", b"2 1 0\n0\n", "1:5 rule: case 1, a[1]: a != 0 is broken"),
        (
            "points with decimals",
            b"1 0.505\n0 0\n",
            "1:3 domain: radius: 0.505 has more than 2 decimal places",
        ),
        (
            "labels and literal words",
            b"Case #2:\nfrom 1 + 2 = 3\n",
            "1:6 syntax: case 1: expected '#1:', found '#2:'",
        ),
        (
            "strings with a total length",
            b"2\n" + b"(" * 60_000 + b"\n" + b")" * 60_000 + b"\n",
            "3:1 domain: case 2: the total of len(s) is 120000, more than 100000",
        ),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_an_error_has_its_place_and_cause(spec, data, expected):
    assert located(error_of(spec, data)).startswith(expected)


def test_an_earlier_stage_wins_wherever_it_lies():
    def refuse(case):
        return "no"

    data = PIECES
    assert located(error_of("pieces", data, check=refuse)) == "1:1 check: case 1: no"
    for old, new, stage in (
        (b"R 6 4", b"R 10 5", "rule"),
        (b"H 4", b"H 0", "domain"),
        (b"C 7", b"C  7", "syntax"),
    ):
        data = data.replace(old, new)
        assert error_of("pieces", data, check=refuse).stage == stage


def test_an_exception_from_the_check_passes_through():
    with pytest.raises(ZeroDivisionError):
        read(contract_of("pieces"), PIECES, strict=True, check=lambda case: 1 // 0)


def test_clean_cares_for_layout_alone():
    assert clean(contract_of("pieces"), b"1 9 9 X 99 +5 0 0 0") == b"1 9 9\nX 99 5\n\n0 0 0\n"
    for data in (b"2 1 4 G 10 5 0 0 0", b"-1 1 4 0 0 0", b"1 1 4 G x 5 0 0 0", PIECES + b"x"):
        with pytest.raises(InputError):
            clean(contract_of("pieces"), data)


@pytest.mark.parametrize("name", FORMATS)
def test_a_sample_saved_on_windows_cleans_to_itself(name):
    sample = sample_of(name)
    saved = codecs.BOM_UTF8 + sample.replace(b"\n", b" \r\n").removesuffix(b"\r\n")
    assert clean(contract_of(name), saved) == sample == clean(contract_of(name), sample)


HUGE_COUNTS = [
    ("array", b"1000000000000000000000\n1\n"),
    ("array", b"9" * 10**6),
    ("array", b"1\n" + b"9" * 10**6),
    ("tree", b"9" * 3000 + b"\n1 2\n"),
    ("matrix", b"1000000000000 0\n"),
    ("boards", b"1000000000000\n"),
    ("character grid", b"1 1\n" + b"x" * 10**6 + b" y"),
    ("lines:\n- n\n- a[2**n]\nvalues: {n: 0..1e18, a: 0..1}", b"1000000000000\n1\n"),
]


@pytest.mark.parametrize(("spec", "data"), HUGE_COUNTS, ids=range(len(HUGE_COUNTS)))
def test_huge_numbers_get_a_short_message(spec, data):
    assert all(len(error_of(spec, data, strict).message) < 200 for strict in (True, False))
    with pytest.raises(InputError):
        clean(contract_of(spec), data)


def test_a_closing_line_differs_from_a_longer_first_line():
    contract = contract_of("cases: {until: 0}\nlines: [a b]\nvalues: {a b: 0..9}")
    assert read(contract, b"0 5\n0 0\n0\n", strict=True) == [{"a": 0, "b": 5}, {"a": 0, "b": 0}]


def test_contracts_and_errors_pickle():
    contract = contract_of(FORMATS["pieces"][0] + "check: rules.py:legal")
    assert pickle.loads(pickle.dumps(contract)) == contract
    error = error_of("array", b"0\n\n")
    assert located(pickle.loads(pickle.dumps(error))) == located(error)


def test_reading_needs_a_layout():
    with pytest.raises(UsageError, match="no `lines`"):
        read(contract_of("{}"), b"1\n", strict=False)
