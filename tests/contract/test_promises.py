"""Promises that are met by construction: brackets, polygons, cells, sums and computed values."""

from itertools import accumulate, permutations
from random import Random

import pytest

from ojharness.contract import describe, write
from ojharness.contract.edit.mutate.cuts import Window, as_legal_file, cut
from ojharness.contract.edit.shrink.shrinker import shrink
from ojharness.contract.generate.generator import generate
from ojharness.contract.language.rules.convex import check_convex
from ojharness.contract.mend.spreading import Room, with_sum
from ojharness.errors import UsageError
from tests.contract.helpers import drawn, fault_in, parsed, refusal_of, smallest, unreached
from tests.contract.specs import contract_of


def spec(lines, values, *rules):
    items = ["lines:", *(f"- {line}" for line in lines.split(" / ")), f"values: {{{values}}}", "rules:"]
    return "\n".join([*items, *(f"- {rule}" for rule in rules)])


def array(*rules, lines="n k / a[n]", k="1..1e18", a="1..1e9"):
    return spec(lines, f"n: 1..400, k: {k}, a: {a}", *rules)


def polygon(rule, coordinates):
    return spec("n / p[n]: x y", f"n: 1..400, x y: {coordinates}", rule)


def word(chars, length, *rules):
    return spec("n / s", f'n: 1..401, s: {{chars: "{chars}", length: {length}}}', "balanced(s)", *rules)


def grid(*rules):
    return spec("n / g[n]: row", 'n: 2..40, row: {chars: ".#S", length: n}', *rules)


def words(*rules, lines="n / w[n]: s"):
    return spec(lines, "n: 1..400, s: {chars: a-z, length: 1..1e6}", *rules)


# Each with the largest n, and the smallest input.
PROMISES = {
    "brackets": (word("()[]{}", "n"), 400, "2 ()"),
    "brackets and parity": (word("()", "n", "n % 2 == 0"), 400, "2 ()"),
    "brackets among letters": (word("a()", "n"), 401, "1 a"),
    "a polygon": (polygon("convex(p)", "-1e9..1e9"), 400, None),
    "a crowded polygon": (polygon("convex_ccw(p)", "1..10"), 16, None),
    "a polygon of decimals": (polygon("convex_cw(p)", "0.00..50.00"), 400, None),
    "a connected graph without cycles": (
        spec("n m / e[m]: u v", "n: 2..400, m: n-1..2*n, u v: 1..n", "acyclic(e)", "connected(e, n)"),
        400,
        "2 1 1 2",
    ),
    "corners": (grid('g[1][1] == "S"', 'g[n][n] != "#"', 'count(g, "S") == 1'), 40, "2 S. .."),
    "at most so many letters": (words("sum(len(s)) <= 300"), 300, "1 a"),
    "different words": (words("sum(len(s)) <= 1200", "distinct(s)"), 400, "1 a"),
    "exactly so many letters": (words("sum(len(s)) == 2*n", lines="n / s[n]"), 400, "1 aa"),
    "at least so many letters": (words("sum(len(s)) >= 3*n", "max(len(s)) <= 4"), 400, "1 aaa"),
    "sizes of rows": (spec("n / r[n]: k a[k]", "n: 1..400, k: 0..1e6, a: 1..n", "sum(k) <= 900"), 400, "1 0"),
    "a field": (spec("n / r[n]: w v / k", "n: 1..400, w v k: 1..1e6", "sum(w) == k"), 400, "1 1 1 1"),
    "a sum before": (array("k == sum(a)", "a[1] >= 1"), 400, "1 1 1"),
    "a sum after": (array("k == sum(a)", "min(a) >= 1", lines="n / a[n] / k", k="1..1e4"), 400, "1 1 1"),
    "a sum round a cell": (array("sum(a) == n", "a[n] == 1", a="0..n"), 400, "1 1 1"),
    "ordered ends": (array("sorted(a)", "distinct(a)", "a[1] == 0", "a[n] == k", a="0..1e9"), 400, "2 1 0 1"),
    "a permutation": (array("permutation(a)", "a[n] == 1", a="1..n"), 400, "1 1 1"),
    "a limit": (array("max(a) <= k", "distinct(a)", k="1..1000"), 400, "1 1 1"),
    "a member": (array("k in a"), 400, "1 1 1"),
    "a pair": (array("k in pair_sums(a)", "distinct(a)"), 400, "2 3 1 2"),
    "the last query": (spec("n / q[n]: {A: x, B: x, C: x}", "n x: 1..400", "type[n] == C"), 400, "1 C 1"),
    "products": (spec("n / r[n]: c a b", "n: 1..400, a b c: 1..1e9", "c == a*b", "a[1] > 0"), 400, "1 1 1 1"),
}


@pytest.mark.parametrize("name", PROMISES)
def test_a_promise_is_met_at_full_size_and_kept_down_to_the_smallest(name):
    text, most, least = PROMISES[name]
    contract, cases = contract_of(text), drawn(text, 2, pins={"n": "max"}, tries=8)
    assert {case["n"] for case in cases} == {most}
    assert drawn(text, 6, size=5, magnitude=9, tries=40)
    assert len(as_legal_file(contract, cut(contract, cases[:1], Random(0), 5, Window()))) < 200
    tokens = write(contract, shrink(contract, cases[:1], lambda data: True).cases).decode().split()
    assert " ".join(tokens) == least if least else tokens[0] == "3"


@pytest.mark.parametrize("rule", ["k == sum(a)", "sum(a) == 77*n", "sum(a) % 9973 == 5", "k == n*n"])
def test_what_chance_cannot_meet_is_constructed(rule):
    assert drawn(array(rule), 3, pins={"n": "max"}, tries=2)


def test_pins_hold_while_values_are_computed():
    for case in drawn(array("k == sum(a)", "a[1] > 0"), 5, pins={"k": "1000", "a": "2..9"}):
        assert case["k"] == 1000 and set(case["a"]) <= set(range(2, 10))


def test_a_case_never_changes_its_header():
    text = "header: [k]\ncases: {count: 3}\nlines: ['a[4]']\nvalues: {k: 4..99, a: 1..99}\n"
    assert drawn(text + "rules: [max(a) == k]", 5, tries=1)


def test_totals_leave_room_for_every_case():
    assert drawn(f"cases: {{count: 50, total: {{n: 120}}}}\n{word('()', 'n')}", 5, tries=1)
    assert drawn(f"cases: {{count: 9, total: {{sum(len(s)): 500}}}}\n{words('n > 0')}", 5, pins={"n": "5"})


def test_brackets_come_flat_and_deep():
    texts = [case["s"] for case in drawn(word("()", "n"), 40, pins={"n": "100"})]
    depths = {max(accumulate(1 if char == "(" else -1 for char in text)) for text in texts}
    assert {1, 50} < depths and len(depths) > 8


def test_shrinking_keeps_what_fails():
    assert smallest(word("()[]", "n"), lambda case: "[(" in case["s"]) == "4\n[()]\n"
    assert smallest(array("k in a"), lambda case: case["k"] > 99 and case["n"] > 1) == "2 100\n1 100\n"
    corners = smallest(polygon("convex(p)", "-1e9..1e9"), lambda case: case["n"] >= 10).split()
    assert corners[0] == "10" and max(abs(int(value)) for value in corners[1:]) <= 5


def test_a_convex_polygon_has_two_directions_and_any_start():
    pentagon = [(0, 0), (4, 0), (5, 3), (2, 5), (-1, 3)]
    for direction, orders in ((0, 10), (1, 5), (-1, 5)):
        assert sum(not check_convex(list(order), direction) for order in permutations(pentagon)) == orders
    assert "in line" in fault_in("a convex polygon", "4\n0 0\n1 0\n2 0\n0 1\n")


def test_a_sum_is_spread_within_bounds_and_in_order():
    rng = Random(0)
    for _ in range(300):
        room, evenly = Room(-5, 20, rng.randrange(2)), rng.random() < 0.5
        values = rng.sample(range(-5, 21), rng.randint(1, 9))
        spread = with_sum(values, total := rng.randint(*room.sums(len(values))), room, evenly)
        ranked = [new for _, new in sorted(zip(values, spread, strict=True))]
        assert sum(spread) == total and ranked == sorted(ranked) and -5 <= ranked[0] <= ranked[-1] <= 20
        assert not room.gap or len(set(spread)) == len(spread)


@pytest.mark.parametrize(
    ("text", "data", "message"),
    [
        (word("()[]", "n"), "4\n([)]\n", "balanced(s) does not hold"),
        (grid('g[1][2] == "."'), "2\n.#\n..\n", 'g[1][2] == "." does not hold'),
        (array("a[2] == 5"), "1 1\n5\n", "a[2] == 5 cannot be computed: the position is not in 1..1"),
        (array("k in pair_sums(a)"), "2 6\n3 4\n", "does not hold for k = 6"),
        (words("sum(len(s)) <= 3"), "2\nab\ncd\n", "sum(len(s)) <= 3 does not hold"),
    ],
)
def test_a_broken_promise_is_named(text, data, message):
    assert message in fault_in(text, data)
    assert text.rpartition("- ")[2] in describe(contract_of(text))[-1]


def test_an_empty_list_is_within_any_limit():
    assert parsed(spec("n / a[n]", "n a: 0..9", "max(a) <= 5"), "0\n\n")


def test_a_rule_may_hold_for_one_kind_of_query():
    text = spec("q[30]: {ASK: l r, ADD: l r}", "l r: 1..3", "type != ASK or l < r")
    rows = drawn(text)[0]["q"]
    assert {row["type"] for row in rows if row["l"] >= row["r"]} == {"ADD"}
    assert "does not hold" in fault_in(text, "ASK 1 1\n" * 30)


def test_a_sum_counts_only_the_kinds_of_query_that_have_its_field():
    assert drawn(spec("q[300]: {1: x, 2: 'k a[k]'}", "k x a: 1..1e6", "sum(k) <= 900"), 3, tries=1)


def test_values_may_be_named_like_keywords():
    names = "balanced convex pair_sums cell type"
    text = spec(f"{names} / q[1]: {{1: x}}", f"{names} x: 1..9", "balanced < convex", "x == type")
    assert parsed(text, "1 2 3 4 5\n1 5\n") and drawn(text)


def test_bounds_that_the_rules_forbid_need_not_be_reached():
    text = spec("n / s", 'n: 1..5, s: {chars: "()", length: n}', "balanced(s)")
    assert unreached(text, "2\n()\n", "4\n(())\n") == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (array("a[0] == 1"), "a[0] is always outside: positions count from 1"),
        (array("a[n+1] == 1"), "always outside"),
        (grid('g[1][41] == "."'), "always outside"),
        (grid('g[1][1] == "x"'), "no input can keep"),
        (array("a[1] == 0"), "no input can keep 'a[1] == 0'"),
        (array("sum(k) == 1"), "k is an integer, not a list"),
        (array("convex(a)"), "convex needs a list of rows"),
        (word("()", "7"), "balanced(s): its length is never even"),
        (word("ab", "n"), "none of the pairs"),
    ],
)
def test_a_rule_that_cannot_hold_is_refused(text, message):
    assert message in refusal_of(text)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (polygon("convex(p)", "1..10"), {"pins": {"n": "99"}}, "convex(p), which leaves n in 3..16"),
        (word("()", "n"), {"pins": {"n": "7"}}, "balanced(s)"),
        (array("k > 0", "sum(a) < n"), {}, "sum(a) < n does not hold"),
        (words("sum(len(s)) >= 1e8"), {"pins": {"n": "max", "s": "max"}}, "more than 5,000,000 values"),
        (array("k > 0"), {"check": lambda case: "no"}, "state the promise under `rules`"),
    ],
)
def test_starving_names_the_rule(text, options, message):
    with pytest.raises(UsageError) as caught:
        generate(contract_of(text), Random(0), tries=5, **options)
    assert message in str(caught.value)


def test_a_check_gets_many_tries_however_large_the_case():
    contract = contract_of("lines: ['a[2e5]']\nvalues: {a: 0..0}")
    verdicts = iter(["no"] * 6 + [None])
    assert generate(contract, Random(0), check=lambda case: next(verdicts))
