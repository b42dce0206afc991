from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ojharness.contract import InputError, clean, read, write
from ojharness.contract.generate.generator import generate
from tests.contract.specs import FORMATS, contract_of, sample_of


@pytest.mark.parametrize("name", FORMATS)
@settings(derandomize=True, max_examples=15, deadline=None, database=None)
@given(
    seed=st.integers(0),
    size=st.integers(0, 12),
    magnitude=st.none() | st.integers(0, 99),
    count=st.integers(1, 3),
)
def test_the_two_laws(name, seed, size, magnitude, count):
    contract = contract_of(name)
    count = min(count, contract.max_cases or count)
    cases = generate(contract, Random(seed), size=size, magnitude=magnitude, cases=count)
    data = write(contract, cases)
    assert read(contract, data, strict=True) == cases
    assert write(contract, read(contract, data, strict=True)) == data == clean(contract, data)


@pytest.mark.parametrize("name", FORMATS)
def test_a_sample_is_printed_as_it_was_read(name):
    assert write(contract_of(name), read(contract_of(name), sample_of(name), strict=True)) == sample_of(name)


@pytest.mark.parametrize(
    ("name", "alone"),
    [
        ("pieces", b"3 1 5\nH 4 5\nG 10 5\nC 7 5\n\n0 0 0\n"),
        ("arrays with a total", b"1\n1\n7\n"),
        ("labels and literal words", b"Case #1:\nfrom 4 * 5 = 6\n"),
    ],
)
def test_one_case_is_printed_in_its_own_frame(name, alone):
    assert write(contract_of(name), read(contract_of(name), sample_of(name), strict=True)[1:2]) == alone


@pytest.mark.parametrize(
    ("name", "case", "text"),
    [
        ("array", {"a": (4, 5)}, b"2\n4 5\n"),
        ("character grid", {"grid": [".#.", "..."]}, b"2 3\n.#.\n...\n"),
        ("matrix", {"rows": [[1, 2]]}, b"1 2\n1 2\n"),
        ("adjacency lists", {"lists": [{"next": [2]}, {"next": []}]}, b"2\n1 2\n0\n"),
        (
            "points with decimals",
            {"radius": 1, "points": [{"x": 1 / 3, "y": -0.0}]},
            b"1 1.00\n0.333 0.000\n",
        ),
    ],
)
def test_plain_counts_are_filled_in(name, case, text):
    assert write(contract_of(name), [case]) == text


@pytest.mark.parametrize(
    ("name", "case", "message"),
    [
        ("array", [1, 2], "expected a dict, found list"),
        ("array", {"n": 1}, "the key 'a' is missing"),
        ("array", {"n": 3, "a": [1, 2]}, "a: it has 2 elements, but n is 3"),
        ("array", {"a": [1, "2"]}, "a[1]: expected an integer, found str '2'"),
        ("array", {"a": [True]}, "a[0]: expected an integer, found bool True"),
        ("array", {"a": [10**5000]}, "a[0]: the number is too large to write"),
        ("array", {"n": 2, "a": "12"}, "a: expected a list, found str"),
        ("tree", {"edges": []}, "the key 'n' is missing"),
        ("tree", {"n": 2, "edges": [{"u": 1}]}, "edges[0]: the key 'v' is missing"),
        ("tree", {"n": 2, "edges": [(1, 2)]}, "edges[0]: expected a dict, found tuple"),
        ("boards", {"board": [[0] * 19] * 18 + [[0]]}, "case 1, board[18]: it has 1 element, but needs 19"),
        ("boards", {"board": [[0.0] * 19] * 19}, "case 1, board[0][0]: expected an integer, found float 0.0"),
        ("character grid", {"grid": [". ."]}, "grid[0]: expected one word, found '. .'"),
        (
            "commands",
            {"commands": [{"type": "peek"}]},
            "commands[0].type: 'peek' is not one of push | pop | say",
        ),
        ("lists until 0", {"a": []}, "case 1: a case cannot begin with the closing line '0'"),
    ],
)
def test_data_of_the_wrong_shape_is_named(name, case, message):
    with pytest.raises(InputError) as caught:
        write(contract_of(name), [case])
    assert caught.value.message == message
