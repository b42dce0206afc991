"""Guesses give way to a pin, and so do the guesses that depend on them."""

import pytest

from ojharness.inference.facts import Total
from ojharness.inference.merge import merge
from ojharness.inference.sources.pins import widen_to_include_pins
from ojharness.inference.terms import Name
from tests.inference.test_merge import ARRAY, GUESS, PAIR, SAID, drafted, high, lines_of, low, rows_of


@pytest.mark.parametrize(
    ("facts", "pins", "lines"),
    [
        ([high("k", "n", GUESS), high("k", 9, GUESS)], {"n": 500}, ["n: 1..500", "k: 1..min(n, 500)"]),
        ([high("k", "n", GUESS), high("k", 9, SAID)], {"n": 500}, ["n: 1..500", "k: 1..9"]),
        ([low("k", "n", GUESS), high("k", 20, GUESS)], {"n": 500}, ["n: 1..500", "k: n..500"]),
        ([high("k", "n", SAID)], {"k": 500}, ["n: 1..500", "k: 1..n"]),
        ([high("k", "n", GUESS)], {"k": "1..1e18"}, ["n: 1..10", "k: 1..1e18"]),
        ([high("k", "n", GUESS)], {"n": 3, "k": 50}, ["n: 1..10", "k: 1..50"]),
    ],
)
def test_what_bounds_a_pin_and_what_it_bounds_get_room(facts, pins, lines):
    draft = drafted(PAIR, [], high("n", 10, GUESS), *facts)
    assert set(lines) <= set(lines_of(widen_to_include_pins(draft, pins)))


@pytest.mark.parametrize(
    ("origin", "pins", "limit"),
    [
        (GUESS, {"n": 5000}, 5000),
        (GUESS, {"cases": 100}, 1000),
        (GUESS, {"cases": 100, "n": 70}, 7000),
        (SAID, {"cases": 100, "n": 70}, 20),
    ],
)
def test_only_a_guessed_total_gets_room(origin, pins, limit):
    draft = drafted(rows_of(*ARRAY), [], Total(Name("n"), 20, origin), has_cases=True)
    assert [total.limit for total in merge(widen_to_include_pins(draft, pins)).totals] == [limit]
