from functools import partial
from random import Random
from unittest import mock

import pytest

from ojharness.contract import read, write
from ojharness.contract.edit.mutate.cuts import Window, as_legal_file, cut, halvings
from ojharness.contract.edit.mutate.editor import GENTLE, MENDING, REPEATING, Editor
from ojharness.contract.edit.mutate.edits import edited, mutated
from ojharness.contract.edit.mutate.literals import placings, with_literal
from ojharness.contract.edit.mutate.tiling import tile
from ojharness.contract.generate.generator import generate
from tests.contract.specs import FORMATS, contract_of, sample_of


@pytest.mark.parametrize("name", FORMATS)
def test_edits_give_new_legal_files_and_leave_their_parent_alone(name):
    contract = contract_of(name)
    cases = read(contract, sample_of(name), strict=True)
    files = {as_legal_file(contract, mutated(contract, cases, Random(seed), 2)) for seed in range(40)}
    assert len(files - {None, sample_of(name)}) >= 3
    assert write(contract, cases) == sample_of(name)


@pytest.mark.parametrize("name", ["array", "tree", "permutation", "character grid", "parents in any order"])
def test_a_cut_is_small_and_legal(name):
    contract = contract_of(name)
    cases = generate(contract, Random(1), size=80, pins={"h" if name == "character grid" else "n": "80"})
    for seed in range(5):
        assert len(as_legal_file(contract, cut(contract, cases, Random(seed), 4, Window()))) < 60


@pytest.mark.parametrize(("at", "kept"), [(0.0, [0, 1]), (0.5, [4, 5]), (1.0, [8, 9])])
def test_a_window_says_which_part_stays(at, kept):
    contract, cases = contract_of("array"), [{"n": 10, "a": list(range(10))}]
    assert cut(contract, cases, Random(0), 2, Window(at)) == [{"n": 2, "a": kept}]
    sizes = [part[0]["n"] for part in halvings(contract, cases, Random(0), Window(at))]
    assert sizes == [6, 4, 2, 1]


@pytest.mark.parametrize("name", FORMATS)
def test_every_mutator_takes_every_format_and_leaves_its_parent_alone(name):
    contract = contract_of(name)
    cases = read(contract, sample_of(name), strict=True)
    tilings = partial(tile, column=0), partial(tile, renames=True)
    with mock.patch("ojharness.contract.edit.mutate.tiling._MOST_CELLS", 300):
        for seed, mutator in enumerate((*REPEATING, *GENTLE, *MENDING, Editor.make_power, *tilings)):
            as_legal_file(contract, edited(contract, cases, 0, Random(seed), mutator))
    for held_by, literal in placings(contract, [5, 17, "ab", "#"]):
        as_legal_file(contract, with_literal(contract, cases, Random(1), held_by, literal))
    assert write(contract, cases) == sample_of(name)


@pytest.mark.parametrize(
    ("spec", "mutator", "before", "after"),
    [
        (
            "lines: [n m, {'e[m]': u v}]\nvalues: {n: 1..6, m: 0..9, u v: 1..n}",
            tile,
            "3 1 1 3",
            "6 2 1 3 4 6",
        ),
        ("lines: [n, 'a[n]']\nvalues: {n: 1..4, a: 1..99}", partial(tile, column=0), "2 5 7", "4 1 3 4 6"),
        (
            "lines: [n, 's[n]']\nvalues: {n: 1..2, s: {chars: a-c, length: 1..9}}",
            partial(tile, renames=True),
            "1 ca",
            "2 ca cab",
        ),
        ("lines: [n, 'a[n]']\nvalues: {n: 1..9, a: 1..3}", Editor.make_ascending, "3 3 3 1", "3 1 2 3"),
    ],
)
def test_what_a_mutator_makes_of_a_case(spec, mutator, before, after):
    contract = contract_of(spec)
    cases = edited(contract, read(contract, before.encode(), strict=False), 0, Random(1), mutator)
    assert write(contract, cases).decode().split() == after.split()
