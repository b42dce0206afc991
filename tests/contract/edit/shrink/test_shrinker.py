import time
from collections import Counter
from itertools import pairwise
from random import Random

import pytest

from ojharness.contract import read, write
from ojharness.contract.edit.shrink.order import order_of
from ojharness.contract.edit.shrink.shrinker import shrink
from ojharness.contract.generate.generator import generate
from tests.contract.specs import FORMATS, contract_of


def shrunk(spec, cases, is_bad, check=None, **options):
    """Shrink, holding each call of `fails` to its promises: legal, new and simpler than the best."""
    contract = contract_of(spec)
    seen, best = set(), [cases]

    def fails(data):
        parsed = read(contract, data, strict=True, check=check)
        assert data not in seen
        assert order_of(contract, parsed) < order_of(contract, best[0])
        seen.add(data)
        if is_bad(parsed):
            best[0] = parsed
        return best[0] is parsed

    accepts = check and (lambda cases: not any(map(check, cases)))
    result = shrink(contract, cases, fails, accepts=accepts, **options)
    assert (result.cases, result.tries, result.minimal) == (best[0], len(seen), True)
    return result


def found_and_shrunk(spec, is_bad, seed, size=30, **options):
    rng = Random(seed)
    files = (generate(contract_of(spec), rng, size=size, check=options.get("check")) for _ in range(2000))
    cases = next(cases for cases in files if any(map(is_bad, cases)))
    return shrunk(spec, cases, lambda cases: any(map(is_bad, cases)), **options)


def degrees(case):
    return Counter(edge[end] for edge in case["edges"] for end in "uv")


def has_triangle(case):
    pairs = {frozenset((edge["u"], edge["v"])) for edge in case["edges"]}
    return any(a ^ b in pairs for a in pairs for b in pairs if len(a & b) == 1)


def depth(case):
    levels = [0]
    for parent in case["parent"]:
        levels.append(levels[parent - 1] + 1)
    return max(levels)


def has_square(case):
    rows = case["grid"]
    return any(a[x : x + 2] == b[x : x + 2] == "##" for a, b in pairwise(rows) for x in range(case["w"]))


def reads_after_update(case):
    updated = set()
    for query in case["queries"]:
        if query["type"] == 1 and query["x"] != case["a"][query["i"] - 1]:
            updated.add(query["i"])
        elif query["type"] == 2 and any(query["l"] < i <= query["r"] for i in updated):
            return True
    return False


def rows_of_five(case):
    return any("11111" in "".join(map(str, row)) for row in case["board"])


PLANTED = {
    "one large value": ("array", lambda c: max(c["a"]) >= 1000, "1\n1000\n"),
    "an inversion": ("array", lambda c: c["a"] != sorted(c["a"]), "2\n1 0\n"),
    "equal values": ("array", lambda c: any(x > 9 and c["a"].count(x) > 1 for x in c["a"]), "2\n10 10\n"),
    "an overflow": ("array", lambda c: sum(c["a"]) >= 2**31, "3\n147483648 1000000000 1000000000\n"),
    "an even length": ("array", lambda c: c["n"] % 2 == 0 and min(c["a"]) < 0, "2\n0 -1\n"),
    "a size": ("array", lambda c: c["n"] >= 17, "17\n" + "0 " * 16 + "0\n"),
    "a branch": ("tree", lambda c: max(degrees(c).values(), default=0) >= 3, "4\n1 2\n1 3\n1 4\n"),
    "a deep node": ("parent array", lambda c: depth(c) >= 3, "4\n1 2 3\n"),
    "a triangle": ("weighted graph", has_triangle, "3 3\n1 2 1\n1 3 1\n2 3 1\n"),
    "a heavy edge": ("weighted graph", lambda c: any(e["w"] > 500 for e in c["edges"]), "2 1\n1 2 501\n"),
    "a triangle without cycles": ("acyclic graph", has_triangle, "3 3\n1 2\n1 3\n2 3\n"),
    "a square": ("character grid", has_square, "2 2\n##\n##\n"),
    "a stale range": ("queries", reads_after_update, "2 2\n0 0\n1 2 1\n2 1 2\n"),
    "a descent": ("permutation", lambda c: c["p"][0] > c["p"][-1] + 1, "3\n3 2 1\n"),
    "a string": ("strings with a total length", lambda c: ")((" in c["s"], "1\n)((\n"),
    "a decimal": (
        "points with decimals",
        lambda c: any(p["y"] > 2 for p in c["points"]),
        "1 0.01\n0 2.001\n",
    ),
    "a row": ("matrix", lambda c: c["n"] == c["m"] > 1 and any(map(any, c["rows"])), "2 2\n1 0\n0 0\n"),
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("fault", PLANTED)
def test_a_planted_fault_shrinks_to_its_minimum(fault, seed):
    spec, is_bad, minimum = PLANTED[fault]
    result = found_and_shrunk(spec, is_bad, seed, size=20)
    assert write(contract_of(spec), result.cases).decode() == minimum
    assert result.tries < 700


def test_a_gap_between_two_large_values_closes_at_once():
    result = shrunk("a+b", [{"a": 10**17 + 1, "b": 10**17}], lambda cases: cases[0]["a"] - cases[0]["b"] == 1)
    assert result.cases == [{"a": 1, "b": 0}]
    assert result.tries < 150


def test_a_state_leak_keeps_two_cases():
    def leaks(cases):
        return any(a["n"] > b["n"] and a["a"][-1] > 5 for a, b in pairwise(cases))

    cases = generate(contract_of("arrays with a total"), Random(1), size=9, cases=200)
    assert shrunk("arrays with a total", cases, leaks).cases == [{"n": 2, "a": [0, 6]}, {"n": 1, "a": [0]}]


def test_dense_boards_shrink_to_five_stones_in_the_corner():
    rng = Random(2)
    cases = [{"board": [rng.choices((0, 1, 2), k=19) for _ in range(19)]} for _ in range(11)]
    result = shrunk("boards", cases, lambda cases: any(map(rows_of_five, cases)))
    assert result.cases == [{"board": [[1] * 5 + [0] * 14] + [[0] * 19] * 18}]
    assert result.tries < 250


def test_forty_positions_shrink_within_the_check():
    def one_general(case):
        return None if [piece["kind"] for piece in case["pieces"]].count("G") == 1 else "one general"

    def is_bad(case):
        rows = {piece["row"] for piece in case["pieces"] if piece["kind"] == "H"}
        return any(piece["kind"] == "C" and piece["row"] in rows for piece in case["pieces"])

    result = found_and_shrunk("pieces", is_bad, 0, check=one_general)
    assert sorted(piece["kind"] for piece in result.cases[0]["pieces"]) == ["C", "G", "H"]
    assert result.tries < 250


def test_a_long_array_needs_few_calls():
    values = [Random(0).randrange(10**8)] * 20_000
    values[777], values[12_345] = -3, -4
    result = shrunk(
        "array", [{"n": 20_000, "a": values}], lambda cases: sum(x < 0 for x in cases[0]["a"]) > 1
    )
    assert result.cases == [{"n": 2, "a": [-1, -1]}]
    assert result.tries < 150


def test_simplify_gets_a_copy_and_only_its_simpler_cases_count():
    def simplify(case):
        yield {"a": 10**9, "b": 10**9}
        yield {"a": "not even a number"}
        case["a"], case["b"] = 37, 73
        yield case

    start = [{"a": 9973, "b": 7919}]
    result = shrunk("a+b", start, lambda cases: cases in (start, [{"a": 37, "b": 73}]), simplify=simplify)
    assert result.cases == [{"a": 37, "b": 73}]
    assert start == [{"a": 9973, "b": 7919}]


def test_marks_nearer_the_top_left_corner_are_simpler():
    def board(*stones):
        rows = [[int((y, x) in stones) for x in range(19)] for y in range(19)]
        return order_of(contract_of("boards"), [{"board": rows}])

    assert board((18, 18)) < board((0, 0), (0, 1)) < board((0, 1), (0, 2)) < board((1, 0), (1, 1))


def test_a_deadline_keeps_the_best_so_far():
    cases = [{"a": 5, "b": 5}]
    result = shrink(contract_of("a+b"), cases, lambda data: True, deadline=time.monotonic() - 1)
    assert (result.cases, result.minimal, result.tries) == (cases, False, 0)


def test_an_exception_from_fails_passes_through():
    def fails(data):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        shrink(contract_of("a+b"), [{"a": 5, "b": 5}], fails)


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_shrinks_to_one_minimum(name):
    contract = contract_of(name)
    files = [
        generate(contract, Random(seed), size=6, cases=min(3, contract.max_cases or 3)) for seed in (0, 1)
    ]
    first, second = (order_of(contract, shrunk(name, cases, lambda cases: True).cases) for cases in files)
    assert first[:2] == second[:2]
    assert first.cases == 1


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_survives_an_erratic_fault(name):
    contract = contract_of(name)
    cases = generate(contract, Random(3), size=5, magnitude=20, cases=min(2, contract.max_cases or 2))
    runs = [shrunk(name, cases, lambda cases: sum(write(contract, cases)) % 5 == 0) for _ in range(2)]
    assert runs[0] == runs[1]
