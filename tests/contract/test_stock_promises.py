"""Promises that statements often make, and contracts whose implied bounds are not written."""

from random import Random

import pytest

from ojharness.contract import InputError, describe, read, write
from ojharness.contract.edit.shrink.shrinker import shrink
from ojharness.contract.generate.generator import generate
from ojharness.contract.generate.shapes.generator import generate_shaped
from ojharness.contract.generate.shapes.recipe import Recipe
from ojharness.contract.io.standalone.source import validator_source
from tests.contract.helpers import drawn, fault_in, refusal_of
from tests.contract.io.test_streaming import compare
from tests.contract.specs import contract_of
from tests.contract.test_promises import spec

GRAPH, ROWS, ARRAY = "n m / e[m]: u v", "n / q[n]: l r", "n / a[n]"

# Each with the largest n, the smallest input, and an input that breaks only the rule.
PROMISES = {
    "coprime": (spec("n b", "n b: 2..1e18", "gcd(n, b) == 1"), 10**18, "2 3", "4 6"),
    "a common factor": (spec(ARRAY, "n: 1..99, a: 1..1e9", "gcd(a) > 1"), 99, "1 2", "2/4 9"),
    "a given divisor": (
        spec(ARRAY, "n: 2..99, a: 1..1e9", "gcd(a) == 6", "sorted(a)", "distinct(a)"),
        *(99, "2 6 12", "2/12 24"),
    ),
    "fractions": (spec(ROWS, "n: 1..99, l: 1..1e9, r: 1..l", "gcd(l, r) == 1"), 99, "1 1 1", "1/4 2"),
    "a forest": (spec(GRAPH, "n: 1..99, m: 1..1e5, u v: 1..n", "forest(e)"), 99, "2 1 1 2", "3 2/1 2/2 1"),
    "a power": (spec(ARRAY, "n: 3..99, a: 0..0", "power_of(n, 2)"), 64, "4 0 0 0 0", "3/0 0 0"),
    "a full tree": (spec(ARRAY, "n: 2..99, a: 0..0", "power_of(n+1, 2)"), 63, "3 0 0 0", "2/0 0"),
    "disjoint": (spec(ROWS, "n: 1..999, l: 1..99, r: l..99", "disjoint(l, r)"), 99, "1 1 1", "2/3 4/1 3"),
    "touching": (
        spec(ROWS, "n: 1..999, l r: 0..99", "l < r", "disjoint(l, r-1)"),
        *(99, "1 0 1", "2/3 5/1 4"),
    ),
    "ordered": (spec(ROWS, "n: 1..99, l: 1..1e9, r: l+1..1e9", "ordered(l, r)"), 99, "1 1 2", "2/4 5/1 3"),
    "distances": (
        spec("n / g[n]: a[n]", "n: 1..20, a: 0..1e9", "symmetric(g)", "diagonal(g, 0)"),
        *(20, "1 0", "2/0 1/2 0"),
    ),
    "friends": (
        spec("n / g[n]: s", "n: 1..20, s: {chars: YN, length: n}", "symmetric(s)", 'diagonal(g, "N")'),
        *(20, "1 N", "2/NY/YY"),
    ),
    "several lists": (
        spec("n x / s[n] / t[n]", "n: 1..99, s t x: 1..199", "all_distinct(s, t, x)", "sorted(s)"),
        *(99, "1 1 2 3", "1 5/2/5"),
    ),
    "all ends": (
        spec(ROWS, "n: 1..99, l: 1..2*n, r: l+1..2*n", "all_distinct(l, r)"),
        *(99, "1 1 2", "2/1 2/2 3"),
    ),
    "names": (
        spec("n / s[n] / t[n]", "n: 1..99, s t: {chars: a-z, length: 1..9}", "all_distinct(s, t)"),
        *(99, "1 a b", "1/ab/ab"),
    ),
    "neighbours": (spec(ARRAY, "n: 2..99, a: 1..3", "neighbours_differ(a)"), 99, "2 1 2", "3/1 2 2"),
    "letters": (
        spec("n / s", "n: 2..99, s: {chars: RGB, length: n}", "neighbours_differ(s)"),
        *(99, "2 RG", "2/BB"),
    ),
}


def legal(contract, cases):
    assert read(contract, write(contract, cases), strict=True) == cases
    return cases


@pytest.mark.parametrize("name", PROMISES)
def test_a_promise_is_built_at_any_size_and_kept_by_the_shrinker(name):
    text, most, least, _ = PROMISES[name]
    contract = contract_of(text)
    assert {case["n"] for case in drawn(text, 2, pins={"n": "max"}, tries=4)} == {most}
    assert legal(contract, generate_shaped(contract, Random(0), Recipe(), pins={"n": "max"}))[0]["n"] == most
    small = drawn(text, 4, size=5, magnitude=9, tries=10)
    assert (
        write(contract, shrink(contract, small[:1], lambda data: True).cases).split()
        == least.encode().split()
    )


@pytest.mark.parametrize("name", PROMISES)
def test_every_reader_holds_an_input_to_a_promise(name):
    text, _, _, broken = PROMISES[name]
    contract, data, module = contract_of(text), broken.replace("/", "\n").encode() + b"\n", {"__name__": "v"}
    with pytest.raises(InputError, match=r"does not hold|is broken|not a power"):
        read(contract, data, strict=True)
    exec(validator_source(contract, None), module)
    module["read_file"](module["StrictFile"](write(contract, drawn(text, size=5))))
    with pytest.raises(module["Invalid"]):
        module["read_file"](module["StrictFile"](data))
    compare(text, name)


def test_a_breach_names_its_rows():
    assert "q[2]: disjoint(l, r) is broken: it overlaps element 0" in fault_in(
        PROMISES["disjoint"][0], "3\n5 9\n1 2\n6 6\n"
    )
    assert "  n: powers of 2 in 3..99" in describe(contract_of(PROMISES["a power"][0]))


@pytest.mark.parametrize(
    ("lines", "rule", "cause"),
    [
        (ARRAY, "power_of(a, n)", "the base must be a plain number"),
        (ARRAY, "symmetric(a)", "symmetric needs a grid"),
        ("n / g[n]: a[n]", "diagonal(g, 0)", "no cell can be 0"),
        ("n / g[n]: a[n]", "all_distinct(g)", "g does not hold single values"),
        ("n a", "gcd(n, a) == 10", "no input can keep"),
        ("n a", "disjoint(n, a)", "disjoint needs a list"),
    ],
)
def test_a_misused_promise_is_refused(lines, rule, cause):
    assert cause in refusal_of(spec(lines, "n a: 1..9", rule))


def test_a_computed_divisor_varies():
    cases = drawn(spec("k n / a[n]", "k: 1..99, n: 9..20, a: 1..1e9", "k == gcd(a)"), 10)
    assert len({case["k"] for case in cases}) > 4


# Each with the n and the m of its largest case.
UNWRITTEN = [
    (spec(GRAPH, "n: 2..9, m: 1..1e5, u v: 1..n", "simple(e)"), 9, 36),
    (spec(GRAPH, "n: 2..9, m: 1..1e5, u v: 1..n", "distinct(u, v)", "u != v"), 9, 72),
    (spec(GRAPH, "n: 2..9, m: 1..1e5, u: 1..n, v: u+1..n", "distinct(u, v)"), 9, 36),
    (spec(GRAPH, "n: 2..1e5, m: 1..50, u v: 1..n", "connected(e, n)"), 51, 50),
    (spec("n m / e[m]: u v w", "n: 2..9, m: 1..9, u: 1..n, v: u+1..n, w: 1..9", "simple(e)"), 9, 9),
    (spec("n m / p[n]", "n m: 2..200, p: 1..n", "distinct(p)", "p != index(p)"), 200, 200),
    (spec("n m / x[m]", "n: 1..50, m: 1..1e5, x: 1..n", "sorted(x)", "distinct(x)"), 50, 50),
    (spec("n m k / a[m] / b[k]", "n: 2..50, m k a b: 1..n", "all_distinct(a, b)"), 50, 49),
    (spec("n m r", "n: 2..50, m: 1..n, r: m+1..n", "r > 0"), 50, 49),
]


@pytest.mark.parametrize(("text", "n", "m"), UNWRITTEN, ids=range(len(UNWRITTEN)))
def test_the_largest_case_is_found_though_its_bounds_are_not_written(text, n, m):
    [case] = drawn(text, pins={"n": "max", "m": "max"}, tries=2)
    assert (case["n"], case["m"]) == (n, m)


def test_a_contract_leaves_nothing_to_chance():
    def cases(text):
        contract = contract_of(text)
        return [legal(contract, generate(contract, Random(seed)))[0] for seed in range(12)]

    words = cases(spec("s t u", "s t u: {chars: a-z, length: 9..9}", "u == s or u == t", "s != t"))
    assert {case["u"] == case["s"] for case in words} == {True, False}
    assert sum(case["n"] > 1000 for case in cases(spec("n a b", "n a b: 1..1e9", "a + b == n"))) > 6
    odd = cases(spec("s", "s: {chars: a, length: 1..500}", "len(s) % 2 == 1"))
    assert max(len(case["s"]) for case in odd) == 499
