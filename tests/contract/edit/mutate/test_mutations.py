from random import Random

import pytest

from ojharness.contract import read, write
from ojharness.contract.edit.mutate.cuts import Window, as_legal_file, cut, halvings
from ojharness.contract.edit.mutate.edits import mutated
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
