"""What a few samples make a habit, a guessed rule or a sure one; words of digits; and cases of one line."""

from random import Random

import pytest

from ojharness.contract import write
from ojharness.contract.generate.generator import generate
from ojharness.inference.facts import FROM_TESTS, Bound, Rule
from ojharness.inference.inference import infer_drafts
from ojharness.inference.sources.probes.loosening import probed
from ojharness.inference.spec_text import contract_of, named
from tests.inference.test_inference import examples, inferred, is_legal, lines_of


def texts_of(samples):
    """Samples are written on one line, with `|` between them and `/` between their lines."""
    return [sample.strip().replace("/", "\n") + "\n" for sample in samples.split("|")]


def draft_of(samples, answers=""):
    return infer_drafts(examples(texts_of(samples), answers and texts_of(answers))).drafts[0]


def habits_of(draft):
    return [named(draft, habit) for habit in draft.habits]


def sure_in(draft):
    bounds = [one for one in draft.guesses(Bound) if one.is_sure and one.side == "high"]
    return {f"{named(draft, one.subject)} <= {named(draft, one.limit)}" for one in bounds} | {
        named(draft, rule.condition) for rule in draft.guesses(Rule) if rule.is_sure
    }


def draws(draft, count=40):
    contract = contract_of(draft)
    return [write(contract, generate(contract, Random(seed), size=6, cases=1)) for seed in range(count)]


@pytest.mark.parametrize(
    ("samples", "habit"),
    [
        ("5 3 | 2000 3", "k <= n"),
        ("1 20 | 100 250 | 1000 99999", "n < k"),
        ("8 3/ACACTACG/3 7/2 3/1 8", "l < r"),
        ("2/24 30/7 7 | 3/6 8/3 30/15 90", "x <= y"),
        ("3 5 12/.#.../..#../##... | 2 2 3/../#.", "k <= n*m"),
        ("5/1 4 2 4 4", "a <= n"),
        ("5/1 1 2 2 | 4/1 1 1", "a <= index(a)"),
        ("hello/world", "len(s) == len(t)"),
        ("abracadabra/cadab | abba/b | noon/moon", "len(t) <= len(s)"),
        ("abacaba/6 | zoo/2 | mississippi/9", "n <= len(s)"),
        ("3/10 70/40 30/10 90 | 2/50 50/50 80", "distinct(x, y)"),
        ("6/12 7 19 3 15 8", "distinct(a)"),
        ("5 2/3 5 2 1/2 2 3/1 0 | 3 3/2 1 2/1 1/1 2/0 0 1", "distinct(a)"),
        ("4/box/city/bottle/day", "distinct(s)"),
        ("5/12 30 30 47 95", "sorted(a)"),
        ("2/50 50 | 4/70 11 70 32 | 6/90 15 15 33 21 80", "n % 2 == 0"),
        ("5/10100 | 3/110", 's[1] != "0"'),
        ("apple | arrow | attic", 's[1] == "a"'),
        ("2 4/.#../#..# | 3 3/.../.#./...", 'count(grid, "#") >= 1'),
    ],
)
def test_a_plausible_regularity_is_a_habit_that_can_be_drawn(samples, habit):
    draft = draft_of(samples)
    assert habit in habits_of(draft)
    kept = draft.adding(*(Rule(one, FROM_TESTS) for one in draft.habits))
    assert all(is_legal(contract_of(kept), text.encode()) for text in texts_of(samples))
    assert all(is_legal(contract_of(draft), data) for data in draws(kept, 10))
    assert not all(is_legal(contract_of(kept), data) for data in draws(draft))


@pytest.mark.parametrize(
    "samples",
    [
        "5/10 20 30 40 50 | 3/70 20 70",
        "5/3 1 2 5 4",
        "4/1 2/3 2/2 4",
        "2/3 900/3 900 | 2/5 700/8 800",
        "2 3/abc/bca | 2 2/ab/ca",
    ],
)
def test_what_the_contract_or_the_seen_ranges_imply_is_no_habit(samples):
    assert habits_of(draft_of(samples)) == []


def test_an_order_that_follows_from_two_others_is_left_out():
    assert habits_of(draft_of("5 3 2 | 70 70 1 | 300 300 300")) == ["k <= n", "x <= k"]


def test_many_tests_have_rules_and_no_habits():
    draft = draft_of("|".join(f"{n} {n // 2 + n % 3}" for n in range(4, 40, 3)))
    assert draft.habits == ()
    assert any(line.startswith("k: ") and "n" in line[3:] for line in lines_of(draft))


def test_chance_regularities_stay_out_of_the_contract():
    draft = draft_of("6 2/1 2 2 3 5 6 | 6 4/1 2 2 3 5 6 | 6 5/1 1 2 4 4 5")
    assert is_legal(contract_of(draft), b"2 1\n9 1\n")
    assert not is_legal(contract_of(draft), b"2 3\n1 2\n")
    assert "sorted(a)" in habits_of(draft)


def test_a_list_that_comes_again_is_no_further_evidence():
    lists = ["11 23 30 47 95 99", "14 20 38 41 77 90"]
    assert "- sorted(a)" not in inferred(f"6 200\n{lists[0]}\n", f"6 300\n{lists[0]}\n")
    assert "- sorted(a)" in inferred(f"6 200\n{lists[0]}\n", f"6 300\n{lists[1]}\n")


@pytest.mark.parametrize(
    ("samples", "line"),
    [
        ("trail/trial | ab/ba", 't: {chars: "abilrt", length: len(s)}'),
        ("abacabad/3/1 8/2 5/4 4 | noon/2/1 4/2 3", "x y: 1..len(s)"),
        ("8 3/ACACTACG/3 7/2 3/1 8", "l: 1..n"),
        ("3 2/#.#/.#./#.#/#./.# | 4 1/..../..../..../..../#", 'line: {chars: ".#", length: m}'),
        ("3/1/01/1011 | 4/0/11/0010/10111010", 'row: {chars: "01", length: 2**(index(grid)-1)}'),
        ("5 4/0 1/4 2/3 1/2 4", "u v: 0..n-1"),
    ],
)
def test_a_likely_relation_is_in_the_contract(samples, line):
    assert line in lines_of(draft_of(samples))


def test_no_word_is_empty_if_none_of_the_samples_is():
    draft = draft_of("5/0 2/xy/1 0/x/2 2/xyyx/3 0/yyy/1 2/xxy")
    assert "n+m >= 1" in sure_in(draft)
    assert all(len(data.split()) == 4 for data in draws(draft, 300))


def test_letters_that_never_repeat_in_a_word_are_drawn_so():
    draft = draft_of("3/qwer/wty/zxq | 4/abcdefg/hijk/ahm/nopqrs")
    assert all(len(set(word)) == len(word) for data in draws(draft) for word in data.split()[1:])
    assert not draft_of("3/box/city/day").guesses(Rule)


@pytest.mark.parametrize(
    ("samples", "sure"),
    [
        ("7/1 2/2 3/2 4/4 5/4 6/6 7", {"tree(edges, n)", "u <= n", "v <= n"}),
        ("7/3 1 7 2 5 4 6", {"permutation(p)", "p <= n"}),
        ("6/abcabc | 1/z", {"len(s) <= n"}),
        ("4/50 20 50 90/5/4/1/1/3/2", {"x <= n"}),
        ("4/3 1 2 4", set()),
        ("5 2/30 80 10 90 10", set()),
    ],
)
def test_only_what_chance_cannot_explain_is_sure(samples, sure):
    assert sure_in(draft_of(samples)) == sure


def test_a_validator_outweighs_a_bound_that_is_sure_by_a_few_samples():
    sample = "7/3 1 7 2 5 4 6"
    draft = probed(draft_of(sample), [texts_of(sample)[0].encode()], lambda data: True, 60)
    assert is_legal(contract_of(draft), b"1\n5\n")


@pytest.mark.parametrize(
    "samples",
    ["8338 | 33 | 38833", "47 | 7747 | 474", "12321 | 3312 | 213", "5/90417 | 3/256", "2 4/9172/5538"],
)
def test_words_of_digits_are_words(samples):
    assert any("chars" in line for line in lines_of(draft_of(samples)))


@pytest.mark.parametrize(
    "samples",
    [
        *("1 6 3 | 11 5 5 | 100 100 100", "999998 | 9 | 88", "1000000007 | 7", "12 | 121 | 2"),
        *("2/15 | 3/100", "2 2 1 | 869 120 1001", "200000 | 22"),
    ],
)
def test_numbers_of_few_digits_stay_numbers(samples):
    assert not any("chars" in line or "pattern" in line for line in lines_of(draft_of(samples)))


@pytest.mark.parametrize(
    ("samples", "answers"),
    [
        ("6/2 2/3 2/4 5/5 5/2 6/3 3", "4/6/20/25/12/9"),
        ("3/9/99/123 | 2/999999/1000000", "0/2/3 | 12/1"),
        ("4/1/2/3/4", "YES/NO/NO/YES"),
        ("3/15 4/15 4/20 9", "Case #1: 3/Case #2: 3/Case #3: 2"),
        ("3/30 70/80 20/55 90", "70/80/90"),
        ("3/12/7/30", "YES/3 4/NO/YES/5 6"),
    ],
)
def test_rows_with_answers_of_their_own_are_cases(samples, answers):
    assert draft_of(samples, answers).cases


@pytest.mark.parametrize(
    ("samples", "answers"),
    [
        pytest.param("3/20 7/30 9/15 4", "", id="no answer"),
        pytest.param("3/20 7/30 9/15 4", "85", id="one answer"),
        pytest.param("1/20 7", "27", id="one row"),
        pytest.param("4/20/30/20/50", "new/new/old/new", id="equal rows"),
        pytest.param("4/70/50/100/60", "50/60/70/100", id="sorted"),
        pytest.param("4/70/50/100/60", "70/120/220/280", id="running sums"),
        pytest.param("4/70/50/100/60", "2/4/1/3", id="ranks"),
        pytest.param("3/10/30/30 | 3/10/20/35", "0/1/1 | 0/1/2", id="counts of rows"),
        pytest.param("4/2 40/4 15/1 33/3 70", "81/17/90/55", id="numbered rows"),
        pytest.param("6/9 40/7 15/8 33/20 70/3 11/5 25", "360/465/729/2129/2162/2287", id="a trend"),
    ],
)
def test_rows_that_may_depend_on_each_other_are_no_cases(samples, answers):
    assert not draft_of(samples, answers).cases
