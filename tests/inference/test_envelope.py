"""What an input assumes beyond the samples, and what the programs' sources hint at."""

from random import Random

import pytest

from ojharness.base.blobs import Blob
from ojharness.contract import write
from ojharness.contract.generate.generator import generate
from ojharness.inference.envelope import Envelope
from ojharness.inference.examples import Example
from ojharness.inference.inference import infer_drafts
from ojharness.inference.sources.programs import Hints, ceilings_in
from ojharness.search.steps import Steps

LISTS = ["3\n40 9 40\n", "8\n15 7 97 20 7 31 64 12\n"]
WORDS = ["abca\n", "cabbbc\n"]
CASES = ["3\n2\n5 17\n4\n19 6 6 8\n3\n17 5 5\n"]
PAIRS = ["30 12\n", "17 16\n", "500 3\n", "41 40\n"]
TREES = ["5\n1 2\n3 2\n2 4\n5 4\n", "4\n1 4\n3 1\n2 3\n", "6\n2 1\n1 3\n6 3\n3 4\n4 5\n"]


def envelope_of(samples):
    examples = [Example(str(at), Blob.of(text.encode()), len(text)) for at, text in enumerate(samples)]
    return Envelope(infer_drafts(examples).drafts[0], "sample")


def assumed(samples, text):
    envelope = envelope_of(samples)
    return [envelope.in_words(one) for one in envelope.assumptions_of(text.encode())]


@pytest.mark.parametrize(
    ("samples", "text", "words"),
    [
        (LISTS, "4\n7 97 7 50\n", []),
        (LISTS, "1\n9\n", ["n may be 1 (the samples have 3..8)"]),
        (LISTS, "3\n9 2147483648 9\n", ["a may be as large as 2,147,483,648 (the samples reach 97)"]),
        (LISTS, "2\n-4 9\n", ["n may be 2 (the samples have 3..8)", "a may be -4 (the samples have 7..97)"]),
        (WORDS, "abc\n", ["s may have length 3 (the samples have 4..6)"]),
        (WORDS, "abczx\n", ["s may hold 'x', 'z' (it does in no sample)"]),
        (CASES, "1\n3\n5 19 5\n", []),
        (CASES, "4\n" + "3\n5 19 5\n" * 4, ["a file may have 4 cases (the samples have only 3)"]),
    ],
)
def test_each_step_beyond_the_samples_is_told(samples, text, words):
    assert assumed(samples, text) == words


def test_a_relation_that_all_samples_keep_is_told_where_it_is_broken():
    assert assumed(PAIRS, "30 20\n") == []
    [words] = assumed(PAIRS, "20 30\n")
    assert words.startswith(("k may be above n", "k may be as large as n"))


def test_an_input_of_another_layout_has_no_list():
    assert envelope_of(LISTS).assumptions_of(b"3\n1 2\n") is None


@pytest.mark.parametrize("samples", [LISTS, WORDS, CASES, PAIRS, TREES])
def test_a_sample_assumes_nothing_and_a_draw_no_more_than_its_step(samples):
    envelope = envelope_of(samples)
    assert all(envelope.assumptions_of(text.encode()) == [] for text in samples)
    steps, ranks = Steps(envelope, Hints(), are_samples=True), set()
    for step in steps.all:
        contract = steps.contract(step)
        for seed in range(6):
            data = write(contract, generate(contract, Random(seed), size=12, cases=1))
            ranks.add(rank := steps.rank_of(envelope.assumptions_of(data)))
            assert rank <= step.rank
    assert 0 in ranks and len(ranks) > 2


def largest(samples, hints=(), are_samples=True):
    """The most that any step allows, for each name."""
    envelope, most = envelope_of(samples), {}
    for step in Steps(envelope, Hints(hints), are_samples=are_samples).all:
        for one in step.assumed:
            if getattr(one, "side", "") == "high":
                name = envelope.in_words(one).split()[0]
                most[name] = max(most.get(name, 0), one.value)
    return most


def test_sizes_go_as_far_as_the_programs_hint():
    assert largest(LISTS, [30, 5000, 10**6])["n"] == 5000
    assert largest(LISTS, [20])["n"] == 20


def test_a_sample_at_a_round_bound_is_not_passed():
    assert "a" not in largest(["3\n40 9 40\n", "3\n1000000000 7 97\n"])


def test_nor_is_one_of_all_nines():
    assert largest(["3 1.25\n", "40 9.99\n"]).keys() == {"n"}


def test_many_tests_are_taken_to_reach_the_bounds():
    assert max(largest(LISTS, [5000], are_samples=False).values()) <= 100


def test_no_step_breaks_a_tree():
    envelope = envelope_of(TREES)
    for step in Steps(envelope, Hints(), are_samples=True).all:
        assert any(getattr(fact, "is_sure", False) for fact in envelope.draft_assuming(step.assumed).facts)
    assert envelope.assumptions_of(b"4\n1 2\n2 1\n3 4\n") is None


@pytest.mark.parametrize(
    ("source", "ceilings"),
    [
        ("int a[200005], b[55][55];", {200_000, 50}),
        ("const int MAXN = 2e5 + 5, MOD = 1e9 + 7;", {200_000}),
        ("#define N 1010\nlong long dp[N];", {1000}),
        ("seen = [False] * (10**5 + 1)", {100_000}),
        ("int[] a = new int[5001];", {5000}),
        ("int count[26]; // int old[100];\nprint(a[12] + 998244353)", set()),
    ],
)
def test_array_sizes_are_hints(source, ceilings):
    assert ceilings_in(source) == ceilings


def test_a_rectangle_and_a_triangle_that_turn_one_way_are_kept_to():
    polygons = ["4\n0 0\n4 0\n4 3\n0 3\n", "3\n1 1\n7 1\n1 5\n"]
    envelope = envelope_of(polygons)
    steps = Steps(envelope, Hints(), are_samples=True)
    assert steps.reach_of(*envelope.assumptions_of(b"3\n0 0\n0 1\n2 0\n")).is_far_fetched
    assert assumed(polygons, "3\n0 0\n2 0\n0 1\n") == []
    assert assumed(polygons, "3\n0 0\n0 1\n2 0\n") == [
        "convex_ccw(rows) need not hold (it does in every sample)"
    ]
