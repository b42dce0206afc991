"""Long lists and large graphs, which numpy draws."""

import subprocess
import sys
from collections import Counter
from itertools import product
from pathlib import Path
from random import Random

import pytest

from ojharness.base import numpy_loading
from ojharness.contract import read, write
from ojharness.contract.generate import draw_list
from ojharness.contract.generate.generator import generate
from ojharness.contract.generate.write_only_tables import drawing_only_to_write
from ojharness.contract.io import writer
from ojharness.contract.language import rule_checks
from ojharness.contract.language.rules.graphs import check_acyclic, check_connected, check_simple
from ojharness.contract.language.sampling import graphs, numbers
from ojharness.contract.language.sampling.bulk import BULK
from ojharness.errors import MachineFault
from tests.contract.specs import FORMATS, contract_of


@pytest.fixture
def all_in_bulk(monkeypatch):
    monkeypatch.setattr(numbers, "BULK", 1)
    monkeypatch.setattr(graphs, "BULK", 1)


@pytest.mark.parametrize(("low", "high"), [(0, 0), (-5, 5), (1, 2**40 - 1), (0, 2**40), (2**63, 2**63 + 9)])
def test_a_long_list_is_uniform_and_follows_its_seed(low, high):
    values = numbers.uniform(Random(1), low, high, BULK)
    assert values == numbers.uniform(Random(1), low, high, BULK)
    assert {type(value) for value in values} == {int}
    margin = (high - low) // 1000
    assert low <= min(values) <= low + margin and high - margin <= max(values) <= high
    assert abs(2 * sum(values) - (low + high) * BULK) <= (high - low) * BULK // 50


@pytest.mark.parametrize(("connected", "simple", "acyclic"), [*product([False, True], repeat=3)])
def test_graphs_keep_their_rules(connected, simple, acyclic, all_in_bulk):
    simple = simple or acyclic
    for rng in map(Random, range(40)):
        nodes = rng.choice([2, 3, 8, 16, 40])
        count = rng.choice([nodes - 1, rng.randint(nodes - 1, nodes * (nodes - 1) // 2)])
        ends = graphs.random_ends(rng, 1, nodes, count, connected=connected, simple=simple, acyclic=acyclic)
        edges = list(zip(*ends, strict=True))
        assert len(edges) == count and {*ends[0], *ends[1]} <= set(range(1, nodes + 1))
        assert not (simple and check_simple(edges))
        assert not (connected and check_connected(edges, 1, nodes))
        assert not (acyclic and check_acyclic(edges))


def test_trees_come_in_many_shapes(all_in_bulk):
    widest = set()
    for rng in map(Random, range(60)):
        u, v = graphs.random_ends(rng, 0, 30, 29, connected=True, simple=True, acyclic=False)
        widest.add(max(Counter(u + v).values()))
    assert {2, 3, 29} < widest


@pytest.mark.parametrize("spec", ["weighted graph", "tree", "acyclic graph", "dependencies", "a maze"])
def test_whole_files_are_legal(spec, all_in_bulk):
    contract = contract_of(spec)
    for seed in range(4):
        cases = generate(contract, Random(seed), size=40)
        assert read(contract, write(contract, cases), strict=True) == cases


def test_a_machine_without_numpy_gets_an_error_and_not_other_bytes(monkeypatch):
    monkeypatch.setattr(numpy_loading, "load_numpy", lambda: False)
    with pytest.raises(MachineFault, match="cannot load numpy"):
        numbers.uniform(Random(0), 0, 9, BULK)


def test_small_inputs_load_no_numpy():
    script = (
        "import random, sys; from tests.contract.specs import *\n"
        "from ojharness.contract.generate.generator import generate\n"
        "for c in map(contract_of, FORMATS): generate(c, random.Random(1), size=30, cases=1)\n"
        "print('numpy' in sys.modules)"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[4]) == b"False\n"
    )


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
