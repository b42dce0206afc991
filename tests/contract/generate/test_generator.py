import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from ojharness.contract import read, write
from ojharness.contract.analysis.coverage import unreached_bounds
from ojharness.contract.generate.generator import fit, generate
from ojharness.errors import UsageError
from tests.contract.specs import FORMATS, contract_of, sample_of


def files(spec, count=1, **options):
    contract, rng = contract_of(spec), Random(0)
    made = [generate(contract, rng, **options) for _ in range(count)]
    for cases in made:
        assert read(contract, write(contract, cases), strict=True, check=options.get("check")) == cases
    return made


def cases_of(spec, count=1, **options):
    return [case for cases in files(spec, count, **options) for case in cases]


def test_size_caps_counts_and_is_often_reached():
    sizes = Counter(case["n"] for case in cases_of("array", 200, size=50))
    assert max(sizes) == 50 and sizes[50] > 50 and len(sizes) > 20


def test_size_gives_way_to_lower_bounds():
    assert {(case["n"], case["m"]) for case in cases_of("weighted graph", 5, size=0)} == {(2, 1)}
    assert cases_of("lines:\n- n k\n- a[n]\nvalues: {n: 1..99, k: 9..n, a: 0..1}", size=1)[0]["n"] >= 9


def test_magnitude_caps_values_but_not_indices():
    cases = cases_of("queries", 50, size=30, magnitude=2)
    assert {value for case in cases for value in case["a"]} == {0, 1, 2}
    assert max(query.get("r", 0) for case in cases for query in case["queries"]) == 30


def test_magnitude_gives_way_to_distinct():
    (case,) = cases_of("increasing sequence", magnitude=0, pins={"n": "40"})
    assert case["a"] == list(range(40))


@pytest.mark.parametrize("name", ["a+b", "pieces", "optional lines", "triangle", "nested blocks"])
def test_the_whole_range_reaches_every_bound(name):
    unreached = unreached_bounds(contract_of(name), files(name, 40))
    assert [line for line in unreached if "number of cases" not in line] == []


def test_a_file_takes_as_many_cases_as_it_may():
    assert [len(files(name)[0]) for name in ("pieces", "boards", "a+b")] == [40, 11, 1]
    assert 1000 < len(files("pairs until EOF")[0]) <= 10_000
    assert len(files("arrays with a total", size=15_000)[0]) < 10


@pytest.mark.parametrize("total", ["n: 60", "n*n: 200"])
def test_totals_hold_with_an_exact_number_of_cases(total):
    spec = f"cases: {{count: 1..50, total: {{{total}}}}}\nlines:\n- n\n- a[n]\nvalues: {{n: 1..60, a: 0..1}}"
    assert [len(files(spec, cases=count)[0]) for count in (1, 7, 50)] == [1, 7, 50]


def test_trees_come_in_many_shapes():
    widest = set()
    for case in cases_of("tree", 60, pins={"n": "30"}):
        widest.add(max(Counter(edge[end] for edge in case["edges"] for end in "uv").values()))
    assert {2, 3, 29} < widest


@pytest.mark.parametrize(
    ("name", "pins", "holds"),
    [
        ("array", {"n": "5", "a": "max"}, lambda case: case["a"] == [10**9] * 5),
        ("array", {"n": "10..20", "a": "-1..1"}, lambda case: 10 <= case["n"] <= 20 and max(case["a"]) <= 1),
        ("weighted graph", {"n": "40", "m": "max"}, lambda case: case["m"] == 780),
        ("weighted graph", {"m": "100"}, lambda case: case["m"] == 100),
        ("weighted graph", {"m": "min"}, lambda case: case["m"] == case["n"] - 1),
        ("acyclic graph", {"n": "12", "m": "66"}, lambda case: len(case["edges"]) == 66),
        ("queries", {"type": "2"}, lambda case: all("l" in query for query in case["queries"])),
        ("pieces", {"kind": "R|C"}, lambda case: {piece["kind"] for piece in case["pieces"]} <= {"R", "C"}),
        ("strings with a total length", {"s": "9"}, lambda case: len(case["s"]) == 9),
        ("strings with a total length", {"s": "(()"}, lambda case: case["s"] == "(()"),
        ("points with decimals", {"radius": "2.5"}, lambda case: case["radius"] == 2.5),
    ],
)
def test_pins(name, pins, holds):
    assert all(map(holds, cases_of(name, 5, size=4, pins=pins)))


@pytest.mark.parametrize(
    ("spec", "options", "message"),
    [
        ("weighted graph", {"pins": {"ww": "1"}}, "did you mean 'w'"),
        ("array", {"pins": {"n": "0"}}, "n is 1..2e5"),
        ("array", {"pins": {"n": "many"}}, "n is 1..2e5"),
        ("tree", {"pins": {"edges": "3"}}, "pin its count"),
        ("weighted graph", {"pins": {"n": "3", "m": "9"}}, "with n=3 m=9"),
        ("pieces", {"cases": 41}, "a file holds 1..40"),
        ("a+b", {"check": lambda case: "never"}, "the check said: never"),
        ("lines:\n- a[5]\nvalues: {a: 1..4}\nrules: [distinct(a)]", {}, "too few different values"),
        ("lines:\n- a[1e12]\nvalues: {a: 1..4}", {}, "more than 5,000,000 values"),
        ("cases: {until: 0}\nlines: [n]\nvalues: {n: 0}", {}, "closing line"),
    ],
)
def test_what_cannot_be_met_is_refused(spec, options, message):
    with pytest.raises(UsageError, match=message):
        generate(contract_of(spec), Random(0), **options)


def test_the_check_filters():
    cases = cases_of("pieces", magnitude=0, check=lambda case: None if case["black_row"] == 3 else "no")
    assert [case["black_row"] for case in cases] == [3] * 40


def test_the_hash_seed_does_not_matter():
    script = (
        "import random; from tests.contract.specs import *\n"
        "from ojharness.contract.generate.generator import generate\n"
        "for c in map(contract_of, FORMATS): print(generate(c, random.Random(1), size=9, cases=1))"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script],
            env=os.environ | {"PYTHONHASHSEED": seed},
            cwd=Path(__file__).parents[3],
        )
        for seed in "12"
    }
    assert len(outputs) == 1 and outputs.pop().count(b"\n") == len(FORMATS)


def test_fit_heeds_the_count_and_the_totals():
    assert fit(contract_of("boards"), [{}] * 12) == 11
    assert fit(contract_of("a+b"), [{}] * 2) == 1
    assert fit(contract_of("arrays with a total"), [{"n": 100_000}, {"a": [0] * 100_000}, {"n": 1}]) == 2


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        (
            "pieces",
            ["the number of cases never reaches its upper bound 40", "n never reaches its upper bound 7"],
        ),
        ("arrays with a total", ["the total of n never reaches its upper bound 200000"]),
        ("weighted graph", ["m never reaches its lower bound n-1"]),
        ("labels and literal words", ["op is never -"]),
        (
            "commands",
            ["the length of word never reaches its upper bound 10", "word never holds the character 'z'"],
        ),
    ],
)
def test_unreached_bounds(name, lines):
    contract = contract_of(name)
    assert set(lines) <= set(unreached_bounds(contract, [read(contract, sample_of(name), strict=True)]))


def test_a_missing_tag_is_reported_with_its_values():
    case = {"n": 1, "q": 1, "a": [0], "queries": [{"type": 2, "l": 1, "r": 1}]}
    lines = unreached_bounds(contract_of("queries"), [[case]])
    assert {"type is never 1", "x never occurs"} <= set(lines)
    assert not any(line.startswith(("l ", "r ")) for line in lines)
