"""The quality benchmark's figures and comparisons, on made-up records."""

import pytest

from benchmarks.quality import records
from benchmarks.quality.__main__ import main
from benchmarks.quality.comparison import BETTER, NOISE_UNKNOWN, WITHIN_NOISE, WORSE, difference, pair_up
from benchmarks.quality.figures import BROKEN, FIGURES, Estimate, estimate
from benchmarks.quality.judges import Reply
from benchmarks.quality.records import Outcome, Record, Result, Search, Settings
from benchmarks.quality.searches import failure_of

NAMED = {figure.name: figure for figure in FIGURES}


def record(program, outcome, seed=1, kind="logic", **more):
    return Record(Search(f"p/{program}", kind, "samples", seed), Outcome(outcome), **more)


def result(some, part="tuning", files=1000):
    return Result("tree", Settings("digest", part, files, 60, 600), some)


def breaking(*counts, **settings):
    """Of 20 programs, so many are broken with each seed."""
    some = [
        record(number, "legal" if number < count else "nothing", seed, files=10, size=10)
        for seed, count in enumerate(counts, 1)
        for number in range(20)
    ]
    return result(some, **settings)


def saved(folder, name, what):
    records.save(what, folder / name)
    return str(folder / name)


def test_each_outcome_counts_in_its_own_figure():
    some = [
        record("a", "legal", files=1, size=2),
        record("b", "legal", files=10, size=4),
        record("c", "legal", files=100, size=64),
        record("d", "illegal", files=900, size=900),
        record("e", "illegal", files=900, size=900, assumes=("n may be 1",)),
        record("f", "nothing", files=1000),
        record("g", "refused"),
        record("h", "refused"),
        record("i", "error"),
        record("j", "hung"),
        record("k", "legal", kind="also_right", files=900, size=900),
        record("l", "illegal", kind="also_right"),
        record("m", "refused", kind="also_right"),
    ]
    assert {name: estimate(figure, some).mean for name, figure in NAMED.items()} == pytest.approx(
        {
            "broken legally, %": 30,
            "illegal, %": 20,
            "false accusations": 2,
            "false accusations, legal input": 1,
            "illegal, with no assumption listed": 2,
            "searches refused": 3,
            "searches with an error": 1,
            "searches that hung": 1,
            "files to failure, median": 10,
            "files to failure, geometric mean": 10,
            "shrunk bytes, median": 4,
            "shrunk bytes, geometric mean": 8,
        }
    )


def test_noise_is_the_standard_deviation_between_seeds():
    assert estimate(BROKEN, breaking(8, 10, 12).records) == Estimate(50, 10, 3)
    assert estimate(BROKEN, breaking(8).records) == Estimate(40, None, 1)


def test_a_figure_with_nothing_to_measure_is_left_out():
    assert estimate(NAMED["shrunk bytes, median"], breaking(0, 0).records) is None
    assert estimate(NAMED["false accusations"], breaking(5, 5).records) is None


@pytest.mark.parametrize(
    ("after", "verdict"),
    [((5, 6, 7), WORSE), ((8, 9, 10), WITHIN_NOISE), ((15, 16, 17), BETTER), ((0,), NOISE_UNKNOWN)],
)
def test_a_difference_must_pass_the_noise(after, verdict):
    assert difference(BROKEN, pair_up(breaking(10, 11, 12), breaking(*after))).verdict == verdict


def test_files_are_compared_where_both_sides_broke_the_program():
    before, after = [], []
    for seed in (1, 2):
        before += [record("easy", "legal", seed, files=4), record("hard", "nothing", seed, files=1000)]
        after += [record("easy", "legal", seed, files=8), record("hard", "legal", seed, files=900)]
    found = difference(NAMED["files to failure, median"], pair_up(result(before), result(after)))
    assert (found.change, found.verdict) == (4, WORSE)


def test_only_a_worse_figure_fails_the_comparison(tmp_path, capsys):
    good, bad = saved(tmp_path, "good", breaking(15, 16, 17)), saved(tmp_path, "bad", breaking(5, 6, 7))
    assert main(["--load", good, "--against", bad]) == 0
    assert WORSE not in capsys.readouterr().out
    assert main(["--load", bad, "--against", good]) == 1
    rows = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "broken legally, % 80.0 ± 5.0 30.0 ± 5.0 -50.0 WORSE" in rows


def test_searches_of_different_lengths_are_not_compared(tmp_path, capsys):
    long, short = saved(tmp_path, "long", breaking(5)), saved(tmp_path, "short", breaking(5, files=10))
    assert main(["--load", long, "--against", short]) == 2
    assert "cannot be compared" in capsys.readouterr().err


def test_the_list_names_the_misses_but_none_of_held_out(tmp_path, capsys):
    assert main(["--load", saved(tmp_path, "open", breaking(19, 19)), "--list"]) == 0
    assert capsys.readouterr().out.endswith("\n\np/19 (logic), samples: missed, seeds 1 2\n")
    assert main(["--load", saved(tmp_path, "closed", breaking(19, part="held_out")), "--list"]) == 2
    assert main(["--part", "held_out", "--list"]) == 2
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (Reply(None, {"error": "interrupted"}), Outcome.HUNG),
        (Reply(2, {"error": "no way to make inputs"}), Outcome.REFUSED),
        (Reply(3, {"counterexample": {"verdict": "JE"}}), Outcome.ERROR),
        (Reply(1, {"counterexample": {"verdict": "CE"}}), Outcome.ERROR),
        (Reply(1, {"error": "Traceback"}), Outcome.ERROR),
        (Reply(1, {"counterexample": {"verdict": "WA"}}), None),
        (Reply(0, {"counterexample": None}), None),
    ],
)
def test_a_failed_search_is_neither_a_find_nor_a_miss(reply, outcome):
    assert failure_of(reply) == outcome
