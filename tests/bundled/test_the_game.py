"""The Game's reference, rules and generators, against a brute force that tries every window of five."""

from collections import Counter
from itertools import product
from operator import itemgetter
from random import Random

import pytest

from tests.bundled.bundled import load

problem = load("poj1970")
rules, generators = problem.rules, problem.generators
POINTS = list(product(range(1, 20), repeat=2))
INDEX = {point: index for index, point in enumerate(POINTS)}
# Each window is five points, and the point before and after. Index 361 stands for "off the board".
WINDOWS = [
    (line[1:6], itemgetter(*(INDEX.get(point, 361) for point in line)))
    for (row, col), (down, right) in product(POINTS, [(0, 1), (1, 0), (1, 1), (1, -1)])
    if (line := [(row + k * down, col + k * right) for k in range(-1, 6)])[5] in INDEX
]
WINNING = {(a, *[colour] * 5, b) for a, colour, b in product(range(3), (1, 2), range(3)) if a != colour != b}
DIRECTIONS = {"horizontal": (0, 1), "vertical": (1, 0), "falling": (1, 1), "rising": (-1, 1)}


def cells(case):
    return [stone for row in case["board"] for stone in row]


def brute_force(case):
    """The colour and the points of every five."""
    stones = [*cells(case), 0]
    return [(stones[INDEX[points[0]]], points) for points, read in WINDOWS if read(stones) in WINNING]


def winners(cases):
    """The winner of each board, once the reference and the rules have agreed with the brute force."""
    found = []
    for case in cases:
        assert [len(row) for row in case["board"]] == [19] * 19 and set(cells(case)) <= {0, 1, 2}
        fives = brute_force(case)
        assert len(fives) <= 1 and rules.at_most_one_five(case) is None
        expected = "0\n"
        for colour, points in fives:
            expected = "{}\n{} {}\n".format(colour, *min(points, key=lambda point: point[::-1]))
        assert problem.solve(problem.text([case])) == expected
        found.append(int(expected[0]))
        assert ("nobody wins", "black wins", "white wins")[found[-1]] in rules.situations(case)
    return found


def board(*runs):
    """Each run is (colour, row, col, direction, length)."""
    rows = [[0] * 19 for _ in range(19)]
    for colour, row, col, direction, length in runs:
        down, right = DIRECTIONS[direction]
        for k in range(length):
            rows[row + k * down - 1][col + k * right - 1] = colour
    return {"board": rows}


@pytest.mark.parametrize("generator", [name for name in generators.__all__ if name != "sweep"])
def test_generated_boards_are_legal_and_answered_rightly(generator):
    found = winners(problem.cases(generator, 100) + problem.cases(generator, 30, size=0))
    assert set(found) == ({1, 2} if generator in ("win", "crossings", "decoys") else {0, 1, 2})


@pytest.mark.parametrize("generator", ["random", "fours", "overlines", "gaps", "wraps", "full"])
@pytest.mark.parametrize("winner", [0, 1, 2])
def test_the_winner_can_be_chosen(generator, winner):
    assert set(winners(problem.cases(generator, 15, winner=winner))) == {winner}


@pytest.mark.parametrize(
    ("generator", "args", "situation", "share"),
    [
        *(("win", {"direction": name}, f"{name} five", 1) for name in DIRECTIONS),
        ("fours", {"winner": 0, "size": 0}, "longest run is four", 1),
        ("overlines", {"winner": 0, "length": 6}, "six does not win", 1),
        ("overlines", {"winner": 0, "length": 19}, "overline from edge to edge", 1),
        ("gaps", {"winner": 0}, "five with a gap", 0.8),
        ("gaps", {"winner": 0}, "five broken by the other colour", 0.8),
        ("wraps", {"winner": 0}, "five only by wrapping round an edge", 0.4),
        ("crossings", {}, "overline crosses the five", 0.7),
        ("decoys", {}, "overline in line with the five", 0.1),
        ("full", {}, "full board", 1),
    ],
)
def test_generators_show_what_they_promise(generator, args, situation, share):
    cases = problem.cases(generator, 100, **args)
    assert sum(situation in rules.situations(case) for case in cases) >= share * len(cases)


def test_a_game_is_reached_by_alternate_play():
    cases = problem.cases("game", 200, seed=2)
    for case, winner in zip(cases, winners(cases), strict=True):
        count = Counter(cells(case))
        assert count[1] - count[2] in {0: (0, 1), 1: (1,), 2: (0,)}[winner]
        for _, points in brute_force(case):
            before_last_move = (
                {
                    "board": [
                        [0 if (r, c) == last else v for c, v in enumerate(row, 1)]
                        for r, row in enumerate(case["board"], 1)
                    ]
                }
                for last in points
            )
            assert not all(map(brute_force, before_last_move))


def test_the_sweep_has_a_five_on_every_line_and_every_overline():
    cases = list(generators.sweep())
    assert set(winners(cases)) == {0, 1, 2}

    def line_of(points):
        (row, col), (next_row, next_col) = points[:2]
        down, right = next_row - row, next_col - col
        return down, right, row * right - col * down

    assert {line_of(points) for case in cases for _, points in brute_force(case)} == {
        line_of(points) for points, _ in WINDOWS
    }
    drawn = [case for case in cases if not brute_force(case)]
    overlines = {(run.direction, run.length) for case in drawn for run in rules.runs(rules.unpack(case), 6)}
    assert overlines == set(product(DIRECTIONS, range(6, 20)))
    seen = {name for case in cases for name in rules.situations(case)}
    assert set(rules.SITUATIONS) - seen <= {"empty board", "full board", "longest run is four"}


def test_a_lone_five_is_found_in_every_place():
    cases = []
    for index, (points, _) in enumerate(WINDOWS):
        cases.append(board(*((1 + index % 2, row, col, "horizontal", 1) for row, col in points)))
    assert 0 not in winners(cases)


def test_legality_agrees_with_the_brute_force_on_unfiltered_boards():
    rng = Random(1)
    counts = Counter()
    for _ in range(300):
        case = {"board": [rng.choices((0, 1, 2), (5, 2, 2), k=19) for _ in range(19)]}
        fives = len(brute_force(case))
        counts[min(fives, 2)] += 1
        assert (rules.at_most_one_five(case) is None) == (fives <= 1)
        assert rules.explain(case) and rules.draw(case)
    assert min(counts[0], counts[1], counts[2]) > 20


def test_two_fives_are_named_even_if_they_share_a_stone():
    assert rules.at_most_one_five(board((1, 1, 1, "horizontal", 5), (1, 1, 1, "vertical", 5))) == (
        "only one five may win, but black has 5 in a row from 1,1 to 1,5"
        " and black has 5 in a column from 1,1 to 5,1"
    )


@pytest.mark.parametrize(
    ("runs", "explanation"),
    [
        ([], "nobody wins: the board is empty"),
        ([(1, 3, 3, "vertical", 1)], "nobody wins: no two stones of a colour touch"),
        (
            [(2, 3, 3, "falling", 4)],
            "white has 4 on a falling diagonal from 3,3 to 6,6, and no run is longer",
        ),
        (
            [(1, 1, 14, "horizontal", 6)],
            "black has 6 in a row from 1,14 to 1,19, but more than five do not win",
        ),
        ([(2, 9, 3, "rising", 5)], "rising diagonal from 9,3 to 5,7; the answer names its left-most stone"),
        ([(1, 15, 19, "vertical", 5)], "in a column from 15,19 to 19,19; the answer names its top stone"),
    ],
)
def test_explanations(runs, explanation):
    assert rules.explain(board(*runs)).endswith(explanation)


def test_the_drawing_brackets_only_the_five():
    lines = rules.draw(board((1, 1, 15, "horizontal", 5), (2, 1, 1, "horizontal", 6))).splitlines()
    assert lines[:2] == [
        "    1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19",
        " 1  ○  ○  ○  ○  ○  ○  ·  ·  ·  ·  ·  ·  ·  · [●][●][●][●][●]",
    ]


def test_simpler_boards_slide_recolour_and_isolate_a_run():
    five = (2, 9, 7, "falling", 5)
    simpler = list(rules.simplify(board(five)))
    assert board((2, 1, 1, "falling", 5)) in simpler
    assert board((1, 9, 7, "falling", 5)) in simpler
    assert board(five) in rules.simplify(board(five, (1, 1, 1, "vertical", 3)))
    assert list(rules.simplify(board())) == []
