"""The checks of packed lists, with numpy and without, say what the rules' own checks say."""

from decimal import Decimal
from random import Random

import pytest

from ojharness.contract.language.packed import checks
from ojharness.contract.language.packed.columns import Column
from ojharness.contract.language.rules.distinct import check_distinct
from ojharness.contract.language.rules.graphs import check_acyclic, check_connected, check_simple, check_tree
from ojharness.contract.language.rules.parents import check_parents
from ojharness.contract.language.rules.permutation import check_permutation
from ojharness.contract.language.rules.sorted import check_sorted
from ojharness.contract.language.sampling.graphs import random_ends, random_parents

KINDS = [
    lambda x: x - 3,
    lambda x: x * 2**61 - x,  # Python gives all of these one hash.
    lambda x: x if x % 5 else 2**63 + x,
    lambda x: Decimal(x).scaleb(-1),
    str,
    lambda x: (x, -1),
]


@pytest.fixture(params=[True, False], ids=["numpy", "alone"], autouse=True)
def with_and_without_numpy(request, monkeypatch):
    if not request.param:
        monkeypatch.setattr(checks, "load_numpy", lambda: False)


def agree(rng, check, columns, *arguments):
    step = rng.choice([1, 3, 50])
    packed = [Column(one[at : at + step] for at in range(0, len(one), step)) for one in columns]
    keys = list(zip(*columns, strict=True)) if len(columns) > 1 else columns[0]
    assert checks.breach_in_columns(check, packed, list(arguments)) == check(keys, *arguments), columns


def slipped(rng, values, low, high):
    for _ in range(rng.randrange(3)):
        values[rng.randrange(len(values))] = rng.randint(low, high)
    return values


def test_lists():
    for rng in map(Random, range(150)):
        size, kind = rng.randint(1, 12), rng.choice(KINDS)
        values = slipped(rng, rng.sample(range(1, size + 1), size), 0, size + 1)
        agree(rng, check_permutation, [values], 1, *rng.choice([(), (size,), (size + 1,)]))
        agree(rng, check_parents, [slipped(rng, random_parents(rng, size + 1), -1, size + 1)], 0)
        for columns in ([values], [[x // 3 for x in values], [x % 3 for x in values]]):
            agree(rng, check_distinct, [list(map(kind, one)) for one in columns])
        agree(rng, check_sorted, [list(map(kind, slipped(rng, sorted(values), 0, size)))])


def test_graphs():
    for rng in map(Random, range(200)):
        nodes, base = rng.randint(4, 12), rng.choice([0, 1, -7, 2**63 - 5])
        count, acyclic = nodes - 1 + rng.choice([0, 0, 2]), rng.random() < 0.5
        ends = random_ends(rng, base, nodes, count, connected=True, simple=True, acyclic=acyclic)
        ends = [slipped(rng, ends[0], base, base + nodes), ends[1]]
        agree(rng, check_simple, ends)
        agree(rng, check_acyclic, ends)
        for check in (check_connected, check_tree):
            agree(rng, check, ends, base, nodes + rng.choice([0, 0, 0, 1, -1]))
