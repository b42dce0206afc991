"""Promises are inferred where the examples show them, and not where chance does."""

import re
from random import Random

import pytest

from ojharness.contract import write
from ojharness.contract.generate.generator import generate
from tests.contract.specs import contract_of
from tests.inference.test_inference import inferred

PROMISE = re.compile(r"- (balanced|convex|sum\(|max\(|min\(|\w+ in |\w+ == |\w+\[.* == )")
ARRAY = "lines:\n- n\n- a[n]\n- k\nvalues: {n: 5..30, a k: 0..1e6}\n"
GRID = "lines:\n- n m\n- g[n]: r\nvalues: {n m: 4..12, r: {chars: '.#', length: m}}\n"
ROWS = "lines:\n- n\n- r[n]: c a b\nvalues: {n: 3..9, a b: 2..999, c: 2..1e6}\n"
POINTS = "lines:\n- n\n- p[n]: x y\nvalues: {n: 3..9, x y: -99..99}\n"
BRACKETS = "lines: [n, s]\nvalues: {n: 1..20, s: {chars: '()', length: 2*n}}\n"


def promises_in(*texts):
    return [line[2:] for line in inferred(*texts) if PROMISE.match(line)]


def suite(spec):
    contract = contract_of(spec)
    return [write(contract, generate(contract, Random(seed))) for seed in range(16)]


@pytest.mark.parametrize(
    ("spec", "rules", "expected"),
    [
        (BRACKETS, "[balanced(s)]", ["balanced(s)"]),
        (POINTS, "[convex(p)]", ["convex(rows)"]),
        (POINTS, "[convex_ccw(p)]", ["convex(rows)", "convex_ccw(rows)"]),
        (ARRAY, "['a[1] == 7', k == sum(a)]", ["sum(a) == k", "a[1] == 7"]),
        (ARRAY, "[k in a]", ["k in a"]),
        (ARRAY, "[k == max(a)]", ["max(a) == k"]),
        (ARRAY, "[k in pair_sums(a), distinct(a), min(a) > 0]", ["k in pair_sums(a)"]),
        (ROWS, "[c == a*b, 'a[1] > 0']", ["x == y*z"]),
        (GRID, """['g[1][1] == "."', 'g[n][m] == "."']""", ['grid[1][1] == "."', 'grid[n][m] == "."']),
    ],
)
def test_a_promise_is_found(spec, rules, expected):
    assert promises_in(*suite(f"{spec}rules: {rules}")) == expected


@pytest.mark.parametrize("spec", [ARRAY, GRID, ROWS, POINTS, BRACKETS])
def test_random_inputs_show_none(spec):
    assert promises_in(*suite(spec)) == []


@pytest.mark.parametrize(
    "sample", ["4\n0 0\n0 5\n5 5\n5 0\n", "()\n", "2 2\n.#\n#.\n", "3\n4 9 2\n9\n", "2 3 6\n"]
)
def test_one_small_sample_shows_none(sample):
    assert promises_in(sample) == []


def test_many_words_and_long_words_never_come_together():
    def tests(lengths):
        return [f"{n}\n" + f"{'abcdefghij' * 20:.{lengths(n)}}\n" * n for n in (1, 2, 4, 5, 10, 20, 50, 100)]

    assert promises_in(*tests(lambda n: 200 // n)) == ["sum(len(s)) <= 200"]
    assert promises_in(*tests(lambda n: 100 + n)) == []
