"""The figures of a scoreboard and its reports, on records."""

import csv
import io
import itertools
import json
import math
import random
import re

import pytest
from rich.console import Console

from ojharness import results
from ojharness.commands.compare.scoreboard import scoreboard
from ojharness.commands.compare.significance import holm, sign_flip_p
from ojharness.judging.printed_scores import printed_score
from ojharness.model import Verdict
from ojharness.reports.as_csv import render_csv
from ojharness.reports.as_json import render_json
from ojharness.reports.html.render import render_html
from ojharness.reports.terminal.compare import show_compare
from ojharness.reports.terminal.screen import Screen


def submission(path, runs):
    """A run is a score, or the verdict of one that has none."""
    tests = [
        results.TestResult(name=f"t{at}", verdict=Verdict(run))
        if isinstance(run, str)
        else results.TestResult(name=f"t{at}", verdict=Verdict.AC, score=float(run))
        for at, run in enumerate(runs)
    ]
    verdict = next((test.verdict for test in tests if test.verdict != Verdict.AC), Verdict.AC)
    return results.SubmissionResult(
        path=path, language="python", verdict=verdict, tests=tests, time_limit_s=2
    )


def compared(goal, **programs):
    submissions = [submission(path, runs) for path, runs in programs.items()]
    names = [test.name for test in submissions[0].tests]
    return results.CompareResult(
        problem="p",
        isolation="none",
        submissions=submissions,
        checker="score.py",
        time_limit_s=2,
        memory_limit_bytes=1 << 28,
        test_names=names,
        scoreboard=scoreboard(submissions, names, goal),
    )


def standings(goal, **programs):
    return {one.path: one for one in compared(goal, **programs).scoreboard.standings}


def shown(result):
    console = Console(file=io.StringIO(), width=80, markup=False)
    show_compare(Screen(console=console), result)
    return console.file.getvalue()


@pytest.mark.parametrize("seed", range(5))
def test_p_is_the_share_of_sign_flips_that_go_as_far(seed):
    rng = random.Random(seed)
    gaps = [rng.gauss(0.4, 1) for _ in range(11)]
    sums = [sum(flipped) for flipped in itertools.product(*((gap, -gap) for gap in gaps))]
    counted = sum(abs(one) >= abs(sum(gaps)) - 1e-12 for one in sums) / len(sums)
    assert sign_flip_p(gaps) == pytest.approx(counted, abs=0.005)


@pytest.mark.parametrize("wins, losses", [(6, 0), (170, 130), (540, 460)])
def test_equal_gaps_give_the_sign_test(wins, losses):
    tail = sum(math.comb(wins + losses, count) for count in range(losses + 1)) / 2 ** (wins + losses)
    assert sign_flip_p([0.1] * wins + [-0.1] * losses + [0.0] * 9) == pytest.approx(2 * tail, rel=0.1)


def test_holm_steps_down_and_counts_pairs_that_were_not_made():
    assert holm([0.04, 0.01, 0.03], 3) == pytest.approx([0.06, 0.03, 0.06])
    assert holm([0.01], 10) == pytest.approx([0.1])


@pytest.mark.parametrize(
    "inputs, programs, is_clear", [(5, 2, False), (6, 2, True), (6, 3, False), (7, 3, True)]
)
def test_few_inputs_prove_nothing(inputs, programs, is_clear):
    result = compared("max", **{f"v{n}": [n + 1] * inputs for n in range(programs)})
    pair = result.scoreboard.pairs[0]
    assert (pair.wins, pair.is_clear, pair.has_too_few) == (inputs, is_clear, not is_clear)
    assert ("is clearly the best" in shown(result)) == is_clear


@pytest.mark.parametrize(
    "goal, ours, theirs, relative",
    [
        ("max", 5, 10, 0.5),
        ("min", 10, 5, 0.5),
        ("max", -20, -10, 0.5),
        ("min", -10, -20, 0.5),
        ("max", -1, 1, 0),
        ("max", 0, 3, 0),
        ("min", 3, 0, 0),
        ("min", 0, 0, 1),
        ("max", 0.1 + 0.2, 0.3, 1),
        ("max", 5e307, 1e308, 0.5),
    ],
)
def test_a_relative_score_runs_from_0_to_1(goal, ours, theirs, relative):
    result = compared(goal, ours=[ours] * 2, theirs=[theirs] * 2)
    found = {one.path: (one.relative, one.rank) for one in result.scoreboard.standings}
    assert found == {"ours": (relative, 1 if relative == 1 else 2), "theirs": (1, 1)}
    assert "Infinity" not in render_json(result)
    assert render_html(result, {}).count(b"<circle") == 4


def test_large_whole_scores_differ_by_one():
    result = compared("max", a=[10**14], b=[10**14 + 1])
    assert [(one.path, one.rank) for one in result.scoreboard.standings] == [("b", 1), ("a", 2)]
    assert "100,000,000,000,001" in shown(result)


@pytest.mark.parametrize("verdict", ["WA", "TLE", "RTE"])
def test_a_failed_run_neither_wins_nor_flatters(verdict):
    board = compared("min", crashes=[10, verdict], steady=[10, 900]).scoreboard
    first, second = board.standings
    assert (first.path, first.total, second.total, second.shared_total) == ("steady", 910, None, 10)
    assert (board.pairs[0].wins, board.pairs[0].losses, board.pairs[0].ties) == (1, 0, 1)
    assert standings("max", a=[10, verdict], b=[1, 1])["a"].total == 10
    assert standings("max", a=[-10, verdict], b=[-10, -1])["a"].total is None


def test_je_is_neither_a_score_nor_a_loss():
    result = compared("max", a=[9, "JE"], b=[1, 1])
    b, a = result.scoreboard.standings
    assert (a.rank, a.total, a.failed, a.unjudged, a.relatives) == (None, None, 0, 1, [1, None])
    assert b.total == 2
    pair = result.scoreboard.pairs[0]
    assert (pair.wins, pair.losses, pair.ties) == (0, 1, 0)
    assert "the ranking is incomplete" in shown(result)


def test_failures_do_not_crowd_out_the_widest_gaps():
    board = compared("max", a=["WA", "WA", "WA", 9, 1, 10], b=[10] * 6).scoreboard
    assert [gap.test for gap in board.gaps] == ["t0", "t1", "t4", "t3", "t2"]


def test_a_crowd_is_paired_with_its_leader_within_80_columns():
    result = compared(
        "max", **{f"a_rather_long_name_of_version_{n}.py": [n * 1e9] * 20 for n in range(1, 31)}
    )
    assert len(result.scoreboard.pairs) == 29
    assert result.scoreboard.pairs[0].p_value == pytest.approx(2 / 2**20 * math.comb(30, 2))
    assert max(map(len, shown(result).splitlines())) <= 80


@pytest.mark.parametrize(
    "programs, conclusion",
    [
        ({"a": [1, 2]}, "a scores 3"),
        ({"a": [1, 2], "b": [1, 2]}, "a and b tie for first"),
        ({"a": ["WA"], "b": ["TLE"]}, "no run has a score"),
        ({"a": ["WA"], "b": [0]}, "only b has a score"),
    ],
)
def test_every_format_has_the_same_conclusion(programs, conclusion):
    result = compared("min", **programs)
    assert shown(result).endswith(conclusion + "\n")
    assert conclusion.encode() in render_html(result, {})


def test_files_have_every_score_and_keep_names_as_text():
    result = compared("max", **{"=<b>x": [-1.5, "RTE"], "y": [2, 123456789012]})
    rows = list(csv.DictReader(io.StringIO(render_csv(result).decode("utf-8-sig"))))
    assert [(row["submission"], row["rank"], row["score t0"], row["score t1"]) for row in rows] == [
        ("'=<b>x", "2", "-1.5", ""),
        ("y", "1", "2.0", "123456789012.0"),
    ]
    assert json.loads(render_json(result))["scoreboard"]["standings"][1]["scores"] == [-1.5, None]
    page = render_html(result, {}).decode()
    assert "<b>x" not in page
    assert re.search(r'class="failed"><title>t1, =&lt;b&gt;x: RTE', page)


@pytest.mark.parametrize(
    "words, score",
    [
        ("123\n", "123"),
        ("reading\n-1.5e3", "-1.5e3"),
        ("Score = 1,234,567", "1234567"),
        ("Score = 7\ncost = 3\n99", "7"),
        ("score: 7 (of 9)\nthe best score is 9", "7"),
        ("ok 3 moves, score 12.", "12"),
        ("Score = nan", "nan"),
        ("ok 3 numbers", None),
        ("score information", None),
        ("score = 12x", None),
    ],
)
def test_a_score_is_found_among_a_scorers_words(words, score):
    assert printed_score(words) == score


def test_a_score_is_not_mistaken_for_the_jurys():
    for words in ("Your score: 5\nBest known score: 100", "jury score = 100, participant score = 5"):
        assert printed_score(words, is_expected=True) is None
    assert printed_score("cost: 7\ntime score: 5", is_expected=True) == "7"


@pytest.mark.parametrize("words", ["ok 5", "ok cost = 5", "points: 5"])
def test_an_echoed_answer_is_a_score_only_where_one_is_expected(words):
    assert (printed_score(words), printed_score(words, is_expected=True)) == (None, "5")
