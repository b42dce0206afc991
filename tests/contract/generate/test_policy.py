"""Every contract is drawn in one way, whatever else it says and wherever a rule is written."""

from random import Random
from statistics import median

import pytest

from ojharness.base.yamlnodes import parse_yaml
from ojharness.contract import read, write
from ojharness.contract.generate.generator import generate
from ojharness.contract.generate.shapes.generator import generate_shaped
from ojharness.contract.generate.shapes.recipe import Recipe
from ojharness.contract.subtasks.narrow import narrow
from ojharness.errors import UsageError
from tests.contract.helpers import drawn
from tests.contract.specs import contract_of
from tests.contract.test_promises import spec

ARRAY = "n k / a[n]", "n: 1..1000, k: 1..1e18, a: 1..1e9"
ROWS = "n / r[n]: x y z", "n: 1..1000, x y z: 1..1e9"
TREE = "n / e[n-1]: u v", "n: 2..1000, u v: 1..n", "tree(e, n)"

# What a large random case all but never keeps.
SELDOM_MET = [
    (ARRAY, "k == sum(a)"),
    (ARRAY, "sum(a) == 77*n"),
    (ARRAY, "sum(a) <= 5000"),
    (ARRAY, "k == n*n"),
    (ARRAY, "count(a, 7) == n"),
    (("n k / a[n]", "n: 1..1000, k a: 1..1e9"), "a <= k // 1000"),
    (ROWS, "z == x + y"),
    (ROWS, "x == y*z"),
    (ROWS, "x == 2*y"),
    (ROWS, "x < y < z <= x + 5"),
    (TREE, "v == u + 1"),
    (TREE, "u == 1"),
    (TREE, "u == v // 2"),
]


@pytest.mark.parametrize("always_true", [(), ("n >= 0",), ("gcd(n, n) == n",)], ids=str)
@pytest.mark.parametrize(("layout", "rule"), SELDOM_MET, ids=[rule for _, rule in SELDOM_MET])
def test_a_rule_leaves_the_size_its_whole_range(layout, rule, always_true):
    sizes = [case["n"] for case in drawn(spec(*layout, rule, *always_true), 24)]
    assert min(sizes) < 20 and median(sizes) > 100 and max(sizes) == 1000


@pytest.mark.parametrize(
    ("layout", "rule"),
    [*SELDOM_MET[:3], *SELDOM_MET[-4:], (("n m", "n m: 1..1000"), "n*m <= 1000")],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_rule_gives_the_same_files_in_a_subtask_as_in_the_contract(layout, rule):
    group = parse_yaml(f"g: {{rules: ['{rule}']}}".encode(), "spec.yaml")
    [(name, fields)] = group.pairs()
    subtask = narrow(parse_yaml(spec(*layout).encode(), "spec.yaml"), name, fields.fields())
    whole = contract_of(spec(*layout, rule))
    for seed in range(6):
        assert generate(subtask, Random(seed), size=200) == generate(whole, Random(seed), size=200)


def test_values_that_share_a_limit_take_turns_to_be_large():
    text = spec("n m", "n m: 1..1000", "n*m <= 1000")
    cases = drawn(text, 200)
    assert sum(case["n"] > 100 for case in cases) > 40 < sum(case["m"] > 100 for case in cases)
    [shaped] = generate_shaped(contract_of(text), Random(0), Recipe(), pins={})
    assert min(shaped.values()) > 20


def test_a_repair_passes_the_cap_on_sizes_only_if_nothing_else_will_do():
    text = spec("n m k / a[n] / b[m]", "n m k: 1..1e5, a b: 0..1", "k*k <= n*n + m*m")
    assert max(max(case["n"], case["m"]) for case in drawn(text, 100, size=5)) == 5
    text = spec("n k / a[n]", "n k: 1..1000, a: 0..1", "k <= n")
    assert {case["n"] for case in drawn(text, 5, size=5, pins={"k": "700"}, tries=1)} == {700}


@pytest.mark.parametrize(
    ("rule", "pins", "expected"),
    [
        ("k <= n", {"k": "max"}, {"n": 100, "k": 100}),
        ("n*k <= 100", {"k": "max"}, {"n": 1, "k": 100}),
        ("n*k <= 100", {"n": "max", "k": "max"}, {"n": 100, "k": 1}),
        ("k < n", {"k": "max"}, {"n": 100, "k": 99}),
        ("c != 3", {"c": "max"}, {"c": 2}),
    ],
)
def test_a_pinned_bound_is_the_most_that_any_case_allows(rule, pins, expected):
    for case in drawn(spec("n k c", "n k: 1..100, c: 1 | 2 | 3", rule), 10, pins=pins):
        assert case.items() >= expected.items()


@pytest.mark.parametrize(("rule", "pins"), [("c != 3", {"c": "3"}), ("n <= 50", {"n": "70"})])
def test_a_pin_that_a_rule_forbids_is_refused_by_that_rule(rule, pins):
    with pytest.raises(UsageError, match=rule):
        drawn(spec("n c", "n: 1..100, c: 1 | 2 | 3", rule), pins=pins, tries=50)


def test_a_shaped_graph_keeps_its_shape_under_a_condition_on_its_edges():
    contract = contract_of(spec(*TREE, "u < v"))
    cases = generate_shaped(contract, Random(0), Recipe(), pins={"shape": "shuffled-star"})
    [case] = read(contract, write(contract, cases), strict=True)
    assert set.intersection(*({edge["u"], edge["v"]} for edge in case["e"]))
