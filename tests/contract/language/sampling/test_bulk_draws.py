"""Draws in bulk give the values of single draws, and leave the generator in the same state."""

from itertools import product
from random import Random

import pytest

from ojharness.contract import write
from ojharness.contract.generate import draw_list
from ojharness.contract.generate.generator import generate
from ojharness.contract.generate.unseen_tables import drawing_only_to_write
from ojharness.contract.io import writer
from ojharness.contract.language import rule_checks
from ojharness.contract.language.sampling import bulk_numbers, numbers
from ojharness.contract.language.sampling.graphs import random_ends
from tests.contract.specs import FORMATS, contract_of


def both_ways(draw, seed):
    found = []
    for threshold in (10**9, 1):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(numbers, "BULK", threshold)
            patch.setattr(rule_checks, "LONG_LIST", threshold)
            found.append((draw(rng := Random(seed)), rng.getstate()))
    return found


@pytest.mark.parametrize("size", [0, 1, 2, 3, 50, 1024, 1025, 2047, 2048, 2049, 9000])
def test_shuffles_and_samples(size):
    one, bulk, order = Random(size), Random(size), list(range(size))
    one.shuffle(order)
    assert bulk_numbers.shuffled(bulk, size).tolist() == order
    for count in (0, size // 10, -(-size // 3), size // 2, size):
        assert bulk_numbers.sample(bulk, size, count).tolist() == one.sample(range(size), count)
    assert bulk.getstate() == one.getstate()


@pytest.mark.parametrize(("low", "high"), [(0, 0), (-5, 5), (1, 2**40 - 1), (0, 2**40), (2**63, 2**63 + 9)])
def test_uniform_lists(low, high):
    single, bulk = both_ways(lambda rng: numbers.uniform(rng, low, high, 500), 1)
    assert repr(bulk) == repr(single)


@pytest.mark.parametrize(("connected", "simple", "acyclic"), [*product([False, True], repeat=3)])
def test_graphs(connected, simple, acyclic):
    def draw(rng):
        nodes = rng.choice([2, 3, 8, 16, 40])
        count = rng.choice([nodes - 1, *(rng.randint(nodes - 1, nodes * (nodes - 1) // 2) for _ in "ab")])
        return random_ends(rng, 1, nodes, count, connected=connected, simple=simple, acyclic=acyclic)

    for seed in range(40):
        single, bulk = both_ways(draw, seed)
        assert bulk == single


@pytest.mark.parametrize("spec", ["weighted graph", "tree", "acyclic graph", "dependencies", "a maze"])
def test_whole_files(spec):
    contract = contract_of(spec)
    for seed in range(4):
        single, bulk = both_ways(lambda rng: write(contract, generate(contract, rng, size=40)), seed)
        assert bulk == single


@pytest.mark.parametrize("spec", [name for name, (text, _) in FORMATS.items() if "]:" in text])
def test_tables_that_stay_in_columns_are_written_alike(spec, monkeypatch):
    contract = contract_of(spec)

    def file():
        return write(contract, generate(contract, Random(1), size=9, cases=1))

    expected = file()
    monkeypatch.setattr(draw_list, "LONG_LIST", 1)
    monkeypatch.setattr(rule_checks, "LONG_LIST", 1)
    monkeypatch.setattr(writer, "_ROWS_AT_ONCE", 2)
    with drawing_only_to_write(contract):
        assert file() == expected
