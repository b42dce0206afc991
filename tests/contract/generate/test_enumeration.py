"""Every case of a contract in order, against a brute force that asks the reader about every file."""

from itertools import islice, product

import pytest

from ojharness.contract import InputError, read, write
from ojharness.contract.generate.enumeration import Enumeration
from tests.contract.specs import FORMATS, contract_of


def files_of(contract, most=None):
    enumeration = Enumeration(contract)
    cases = [case for case in islice(enumeration.attempts(), most) if case is not None]
    return [write(contract, [case]) for case in cases], enumeration.is_complete


def all_that_read(contract, tokens, longest):
    legal = set()
    for length in range(1, longest + 1):
        for chosen in product(tokens.split(), repeat=length):
            try:
                legal.add(write(contract, read(contract, " ".join(chosen).encode(), strict=False)))
            except InputError:
                continue
    return legal


@pytest.mark.parametrize(
    ("spec", "tokens", "longest"),
    [
        ("lines: [a b]\nvalues: {a: -3..1, b: a..2}", "-3 -2 -1 0 1 2", 2),
        ("lines: [a b]\nvalues: {a b: -4..-1}\nrules: [a % 2 != b % 2]", "-4 -3 -2 -1", 2),
        ("lines: [n, 'a[n]']\nvalues: {n: 1..3, a: 0..3}\nrules: [sum(a) == 4]", "0 1 2 3", 4),
        ("lines: [n, 'a[n]']\nvalues: {n: 1..4, a: 1..n}\nrules: [permutation(a)]", "1 2 3 4", 5),
        ("lines: [n, 'a[n]']\nvalues: {n: 1..3, a: 1..4}\nrules: [sorted(a), distinct(a)]", "1 2 3 4", 4),
        ("lines: [n, {'e[n-1]': u v}]\nvalues: {n: 2..3, u v: 1..n}\nrules: ['tree(e, n)']", "1 2 3", 5),
        ("lines: [n, {'p[n]': x y}]\nvalues: {n: 3..3, x y: 2..3}\nrules: [convex(p)]", "2 3", 7),
        ("lines: [n s]\nvalues: {n: 1..2, s: {chars: ab, length: n}}", "1 2 a b aa ab ba bb", 2),
        ("lines: [s]\nvalues: {s: {pattern: 'ab?c?'}}", "a b c ab ac bc abc acb", 1),
        ("lines: [p w]\nvalues: {p: 1..9, w: up|down}\nrules: [prime(p)]", "1 2 3 4 5 6 7 9 up down", 2),
        ("lines: [x]\nvalues: {x: {decimal: 0..0.3, places: 1}}", "0.0 0.1 0.2 0.3 0.4", 1),
    ],
)
def test_each_legal_case_comes_once(spec, tokens, longest):
    contract = contract_of(spec)
    files, is_complete = files_of(contract)
    assert is_complete
    assert sorted(files) == sorted(all_that_read(contract, tokens, longest))


@pytest.mark.parametrize("name", FORMATS)
def test_every_case_is_legal_in_any_format(name):
    contract = contract_of(name)
    for case in filter(None, islice(Enumeration(contract).attempts(), 150)):
        try:
            data = write(contract, [case] * max(contract.min_cases, 1))
        except InputError:
            continue  # It would be taken for the end of a list or of the file.
        if not contract.multi_case:
            read(contract, data, strict=True)


def test_one_number_goes_outward_from_zero():
    files, is_complete = files_of(contract_of("lines: [n]\nvalues: {n: -2..1e9}"), 7)
    assert (list(map(int, files)), is_complete) == ([0, 1, -1, 2, -2, 3, 4], False)


def test_sizes_and_values_grow_together():
    files, _ = files_of(contract_of("lines: [n, 'a[n]']\nvalues: {n: 1..2e5, a: 1..1e9}"), 3000)
    assert {b"4\n3 1 4 2\n", b"6\n1 2 1 2 1 2\n", b"1\n7\n"} <= set(files)


@pytest.mark.parametrize(
    "spec",
    [
        "lines: [x]\nvalues: {x: {decimal: 0..0.2, places: 1..2}}",  # 0.1 may also be written 0.10.
        "lines: [n, 'a[n]']\nvalues: {n: 499..502, a: 7..7}",  # The last two are too large.
    ],
)
def test_it_is_not_complete_where_it_leaves_some_out(spec):
    files, is_complete = files_of(contract_of(spec))
    assert files and not is_complete
