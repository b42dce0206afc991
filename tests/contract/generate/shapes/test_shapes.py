from collections import Counter
from itertools import combinations
from random import Random

import pytest

from ojharness.contract import read, write
from ojharness.contract.generate.shapes import hash_collisions
from ojharness.contract.generate.shapes.generator import generate_shaped
from ojharness.contract.generate.shapes.mixing import classics, mixed
from ojharness.contract.generate.shapes.recipe import Recipe
from ojharness.contract.generate.shapes.span import Span
from ojharness.errors import UsageError
from tests.contract.specs import FORMATS, contract_of

LIST = "lines:\n- n\n- a[n]\nvalues: {n: 1..6, a: 0..10}"
TREE = (
    "lines:\n- n q\n- edges[n-1]: u v\n- asks[q]: x\n"
    "values: {n: 1..7, q: 1..2, u v x: 1..n}\nrules:\n- tree(edges, n)"
)
WORD = "lines: [s]\nvalues: {s: {chars: a-c, length: 1..8}}"
GRID = "lines:\n- h w\n- g[h]: row\nvalues: {h: 1..5, w: 1..3, row: {chars: '#.', length: w}}"
RANGES = "lines:\n- n q\n- asks[q]: l r\nvalues: {n: 1..9, q: 1..3, l: 1..n, r: l..n}"
QUERIES = "lines:\n- q\n- ops[q]: {ADD: x, ASK: ''}\nvalues: {q: 1..4, x: 7..7}"
ARRAYS = "cases: {count: 1..4, total: {n: 10}}\nlines:\n- n\n- a[n]\nvalues: {n: 1..9, a: 0..0}"


def shaped(spec, **pins):
    contract = contract_of(spec)
    pins = {name.replace("_", "."): text for name, text in pins.items()}
    cases = generate_shaped(contract, Random(1), Recipe(), pins=pins)
    assert read(contract, write(contract, cases), strict=True) == cases
    return cases


def text_of(spec, **pins):
    return write(contract_of(spec), shaped(spec, **pins)).decode().strip().replace("\n", " / ")


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_stays_legal_in_every_shape(name):
    contract, rng = contract_of(name), Random(0)
    recipes = [
        *classics(contract, against_hashes=True),
        *(mixed(contract, rng, against_hashes=True) for _ in range(8)),
    ]
    made = 0
    for shapes in recipes:
        try:
            cases = generate_shaped(contract, rng, Recipe(shapes, 12, 150), pins={})
        except UsageError:
            continue
        assert read(contract, write(contract, cases), strict=True) == cases, shapes
        made += 1
    assert made > 0.8 * len(recipes)


@pytest.mark.parametrize(
    ("spec", "pins", "text"),
    [
        (LIST, {"shape": "increasing"}, "6 / 0 2 4 6 8 10"),
        (LIST, {"a_shape": "decreasing", "n": "3"}, "3 / 10 5 0"),
        (LIST, {"shape": "identity"}, "6 / 1 2 3 4 5 6"),
        (LIST, {"shape": "zigzag"}, "6 / 0 10 2 8 4 6"),
        (LIST, {"shape": "Organ pipe"}, "6 / 0 4 8 10 6 2"),
        (LIST, {"shape": "powers"}, "6 / 1 2 4 8 1 2"),
        (LIST, {"shape": "max", "a": "2..3"}, "6 / 3 3 3 3 3 3"),
        (LIST + "\nrules: [distinct(a)]", {"shape": "max"}, "6 / 5 6 7 8 9 10"),
        (LIST + "\nrules: [a != 10, n % 2 == 1]", {"shape": "max"}, "5 / 9 9 9 9 9"),
        (TREE, {"shape": "path,deepest", "n": "4"}, "4 2 / 1 2 / 2 3 / 3 4 / 4 / 4"),
        (TREE, {"shape": "reversed-star", "x_shape": "hub", "n": "4"}, "4 2 / 4 1 / 4 2 / 4 3 / 4 / 4"),
        (
            TREE,
            {"edges_shape": "binary", "asks_shape": "min", "n": "5"},
            "5 2 / 1 2 / 1 3 / 2 4 / 2 5 / 1 / 1",
        ),
        ("parent array", {"shape": "broom", "n": "7"}, "7 / 1 2 3 4 4 4"),
        (WORD, {"shape": "fibonacci"}, "abaababa"),
        (WORD, {"s_shape": "one-letter", "s": "3"}, "aaa"),
        (WORD.replace("a-c", "'()[]'") + "\nrules: [balanced(s)]", {"shape": "nested"}, "([([])])"),
        (GRID, {"shape": "snake"}, "5 3 / ... / ##. / ... / .## / ..."),
        (GRID, {"g_shape": "full", "h": "1"}, "1 3 / ###"),
        (RANGES, {"shape": "whole"}, "9 3 / 1 9 / 1 9 / 1 9"),
        (RANGES, {"shape": "prefixes"}, "9 3 / 1 1 / 1 5 / 1 9"),
        (QUERIES, {"shape": "alternating"}, "4 / ADD 7 / ASK / ADD 7 / ASK"),
        (QUERIES, {"shape": "only-ASK"}, "4 / ASK / ASK / ASK / ASK"),
        (ARRAYS, {"shape": "many"}, "4 / 2 / 0 0 / 2 / 0 0 / 2 / 0 0 / 2 / 0 0"),
        (ARRAYS, {"cases_shape": "large-first"}, "2 / 9 / 0 0 0 0 0 0 0 0 0 / 1 / 0"),
    ],
)
def test_a_pinned_shape(spec, pins, text):
    assert text_of(spec, **pins) == text


def test_queries_find_the_hub_wherever_its_label_falls():
    [case] = shaped(TREE, shape="shuffled-star,hub")
    [(hub, degree)] = Counter(edge[end] for edge in case["edges"] for end in "uv").most_common(1)
    assert (degree, case["asks"]) == (6, [hub, hub])
    assert hub != 1


def test_a_pinned_graph_chooses_its_sizes():
    spec = "lines:\n- n m\n- e[m]: u v\nvalues: {n: 1..20, m: 0..45, u v: 1..n}\nrules: [simple(e)]"
    assert [(case["n"], case["m"]) for case in shaped(spec, shape="path")] == [(20, 19)]
    [dense] = shaped(spec, shape="dense")
    assert {(edge["u"], edge["v"]) for edge in dense["e"]} == set(combinations(range(1, dense["n"] + 1), 2))


def test_sizes_come_as_near_to_their_bounds_as_a_rule_allows():
    spec = "lines:\n- n m\n- g[n]: a[m]\nvalues: {n m: 1..1e5, a: 0..1}\nrules: [n*m <= 10000]"
    [case] = shaped(spec, shape="empty")
    assert 9900 <= case["n"] * case["m"] <= 10000
    assert min(case["n"], case["m"]) > 50
    assert [(case["n"], case["m"]) for case in shaped(spec, m_shape="min")] == [(10000, 1)]


@pytest.mark.parametrize("seed", range(6))
def test_a_shape_that_breaks_a_limit_ends_right_on_it(seed):
    contract = contract_of("lines:\n- n\n- a[n]\nvalues: {n: 1..50, a: 0..100}\nrules: [sum(a) <= 3000]")
    [case] = generate_shaped(contract, Random(seed), Recipe(), pins={"a.shape": "max"})
    assert sum(case["a"]) == 3000


def test_a_value_that_is_called_shape_keeps_its_pin():
    assert text_of("lines: [shape]\nvalues: {shape: path | star}", shape="star") == "star"


@pytest.mark.parametrize(
    ("pins", "cause"),
    [
        ({"shape": "path"}, "cannot pin 'shape=path': there is no such shape here"),
        ({"shape": "zigzig"}, "did you mean 'zigzag'"),
        ({"b_shape": "max"}, "unknown name"),
        ({"shape": "max", "n": "7"}, "n is 1..6"),
    ],
)
def test_a_wrong_pin_is_named(pins, cause):
    with pytest.raises(UsageError, match=cause):
        shaped(LIST, **pins)


def probes_in_a_dict(keys):
    slots, probes = {}, 0
    mask = (1 << (len(set(keys)) * 3 // 2).bit_length()) - 1
    for key in keys:
        slot, perturb = key & mask, key
        while slots.setdefault(slot, key) != key:
            perturb >>= 5
            slot, probes = (5 * slot + 1 + perturb) & mask, probes + 1
    return probes


def test_keys_against_hash_tables_collide():
    span = Span(Random(0), 1, 10**9, 1000)
    keys = hash_collisions.against_dict(span)
    assert len(keys) == 1000
    assert probes_in_a_dict(keys) > 100 * probes_in_a_dict(span.uniform())
    keys = hash_collisions.against_unordered_map(span)
    assert len({key % 1109 for key in keys}) == 1
    assert 541 < len(set(keys)) <= 1109
