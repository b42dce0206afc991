"""`count` over grids, words and arrays, and `prime`."""

import pytest

from ojharness.contract.language.primality import prime
from tests.contract.helpers import drawn, fault_in, parsed, refusal_of, smallest, unreached

WORD = "lines: [s]\nvalues: {s: {chars: a-z, length: 1..5000}}\n"
WORD += "rules:\n- count(s, 'x') == 3\n- count(s, 'a') == 2"
ARRAY = "lines:\n- n\n- a[n]\nvalues: {n: 1..5000, a: 0..2}\nrules:\n- count(a, 0) == 7"
BOARD = "lines:\n- g[9]: c[9]\n- k\nvalues: {c: o | x | K, k: 0..81}\n"
BOARD += "rules:\n- count(g, K) == 1\n- count(g, x) == k"


def test_a_wrong_count_is_refused():
    assert fault_in("a maze", "2 2\nSS\n.T\n") == '2:1: count(grid, "S") == 1 does not hold'


def test_other_lists_of_words_count_whole_words():
    spec = "lines:\n- rows[2]: s\nvalues: {s: {chars: ab, length: %s}}\nrules:\n- count(rows, '%s') == 1"
    assert parsed(spec % ("1..2", "a"), "a\naa\n") and parsed(spec % ("2", "ab"), "ab\naa\n")


def test_records_are_not_counted():
    assert "count needs" in refusal_of("lines:\n- r[2]: x y\nvalues: {x y: 0..1}\nrules:\n- count(r, 1) == 1")


def test_counts_are_met_at_once_at_any_size():
    mazes = drawn("a maze", 8, pins={"h": "200", "w": "200"}, tries=1)
    assert len({"".join(case["grid"]).index("S") for case in mazes}) > 4
    assert drawn("a board with k mines", 8, pins={"h": "50", "w": "50"}, tries=1)
    assert drawn(BOARD, 8, tries=1)
    assert drawn(WORD, 3, pins={"s": "max"}, tries=1) and drawn(ARRAY, 3, pins={"n": "max"}, tries=1)


def test_planting_keeps_the_other_rules():
    spec = "lines:\n- g[4]: c[4]\nvalues: {c: 0..5}\nrules:\n- distinct(c)\n- count(g, 0) == 3"
    assert drawn(spec, 10)


@pytest.mark.parametrize("seed", range(3))
def test_grids_shrink_past_their_counted_cells(seed):
    assert sorted(smallest("a maze", lambda case: case["h"] > 1, seed).split()) == ["1", "2", "S", "T"]
    assert smallest("a board with k mines", lambda case: True, seed) == "1 1 0\n2\n"


def test_which_numbers_are_prime():
    assert list(filter(prime, range(-3, 6000))) == [
        n for n in range(2, 6000) if all(n % d for d in range(2, min(n, 78)))
    ]
    assert all(map(prime, (998244353, 2**61 - 1, 2**64 - 59, 2**127 - 1)))
    assert not any(map(prime, (3215031751, 4759123141, 3825123056546413051, 318665857834031151167461)))


def test_a_composite_is_named():
    assert fault_in("primes", "2 2 3\n11 15\n") == "2:4: a[1]: 15 is not prime"
    assert "prime(n+2) does not hold" in fault_in("lines: [n]\nvalues: {n: 1..9}\nrules: [prime(n+2)]", "2\n")


def test_many_primes_are_drawn_at_once():
    assert drawn("primes", 2, pins={"n": "3000"}, tries=1)
    assert drawn("primes", pins={"n": "21", "a": "10..100", "p": "max"})[0]["p"] == 10**18 - 11


def test_a_prime_shrinks_to_a_smaller_prime():
    assert smallest("primes", lambda case: case["q"] > 1000 and case["n"] > 1) == "2 2 1009\n11 13\n"


def test_the_extreme_primes_cover_a_range():
    assert unreached("lines: [p]\nvalues: {p: 1..100}\nrules: [prime(p)]", "2\n", "97\n") == []
