"""Xiangqi's reference, rules and generators, against pyffish: an engine that shares no code with them."""

import re
from collections import Counter
from itertools import islice, product, takewhile

import pyffish
import pytest

from tests.bundled.bundled import ROOT, load

problem = load("uva1589")
rules, generators = problem.rules, problem.generators
LEGAL_GENERATORS = [name for name in generators.__all__ if name not in ("facing", "sweep", "exhaustive")]


def position(general, pieces):
    """position("1,4", "G10,5 R6,4")"""
    row, col = map(int, general.split(","))
    found = [{"kind": k, "row": int(r), "col": int(c)} for k, r, c in re.findall(r"(\w)(\d+),(\d)", pieces)]
    return {"n": len(found), "black_row": row, "black_col": col, "pieces": found}


def fen(case):
    rows = [["1"] * 9 for _ in range(10)]
    rows[case["black_row"] - 1][case["black_col"] - 1] = "k"
    for piece in case["pieces"]:
        rows[piece["row"] - 1][piece["col"] - 1] = {"G": "K", "H": "N"}.get(piece["kind"], piece["kind"])
    board = "/".join("".join(row) for row in rows)
    return re.sub("1+", lambda empty: str(len(empty[0])), board) + " b - - 0 1"


def engine_moves(case):
    return pyffish.legal_moves("xiangqi", fen(case), [])


def engine_sees_check(case):
    return pyffish.gives_check("xiangqi", fen(case), [])


def answers(cases):
    return problem.solve(problem.text(cases)).split()


def identity(case):
    return case["black_row"], case["black_col"], frozenset(tuple(piece.values()) for piece in case["pieces"])


def fits_the_contract(case):
    return (
        2 <= case["n"] == len(case["pieces"]) <= 7
        and (case["black_row"], case["black_col"]) in product((1, 2, 3), (4, 5, 6))
        and all(1 <= piece["row"] <= 10 and 1 <= piece["col"] <= 9 for piece in case["pieces"])
    )


def ways_out(cases):
    """The engine's count of moves for each case, once the reference and the rules have agreed with it."""
    counts = []
    for case, answer in zip(cases, answers(cases), strict=True):
        assert fits_the_contract(case) and rules.legal_check(case) is None, case
        assert engine_sees_check(case), case
        counts.append(len(engine_moves(case)))
        assert answer == ("NO" if counts[-1] else "YES"), case
        assert ("checkmate", "one way out", "several ways out")[min(counts[-1], 2)] in rules.situations(case)
    return counts


@pytest.mark.parametrize(
    ("generator", "promised"),
    [
        ("random", {0, 1, 2, 3}),
        ("checkmate", {0}),
        ("escape", {1}),
        ("lone_guard", {0}),
        ("blocked", {1}),
        ("capture", {0, 1}),
        ("lookalike", {1}),
        ("crowded", {0, 1, 2, 3}),
    ],
)
def test_generated_positions_have_the_promised_ways_out(generator, promised):
    cases = problem.cases(generator, 200) + problem.cases(generator, 30, size=0)
    assert {min(count, 3) for count in ways_out(cases)} == promised


@pytest.mark.parametrize("generator", LEGAL_GENERATORS)
@pytest.mark.parametrize("size", [0, 0.5, 1])
def test_every_position_is_legal(generator, size):
    for case in problem.cases(generator, 500, seed=2, size=size):
        assert fits_the_contract(case) and rules.legal_check(case) is None, case


def test_mates_come_in_every_size_and_by_every_piece():
    cases = problem.cases("checkmate", 500)
    assert {case["n"] for case in cases} == {2, 3, 4, 5, 6, 7}
    seen = Counter(name for case in cases for name in rules.situations(case))
    assert min(seen[f"mate by {name}"] for name in ("chariot", "horse", "cannon")) > 100


@pytest.mark.parametrize(
    ("by", "name", "fewest"), [("R", "chariot", 2), ("H", "horse", 3), ("C", "cannon", 3)]
)
def test_a_mate_can_be_ordered_by_piece_and_size(by, name, fewest):
    for pieces in range(fewest, 8):
        for case in problem.cases("checkmate", 20, by=by, pieces=pieces):
            assert case["n"] == pieces
            assert f"mate by {name}" in rules.situations(case)


@pytest.mark.parametrize(
    ("kind", "guards", "fails"),
    [
        ("G", "only the red general covers a step", "red general blocked"),
        ("R", "only a chariot covers a step", "chariot blocked"),
        ("H", "only a horse covers a step", "horse leg blocked"),
        ("C", "only a cannon covers a step", "screen"),
    ],
)
def test_the_chosen_kind_decides_the_answer(kind, guards, fails):
    assert all(guards in rules.situations(case) for case in problem.cases("lone_guard", 100, kind=kind))
    assert all(fails in str(rules.situations(case)) for case in problem.cases("blocked", 100, kind=kind))


def test_a_capture_is_always_at_stake():
    at_stake = {"escapes by capture", "protected piece beside the general"}
    assert all(at_stake & set(rules.situations(case)) for case in problem.cases("capture", 300))


def test_a_lookalike_would_mate_as_another_kind():
    for case in problem.cases("lookalike", 100):
        changed = [
            {**case, "pieces": [{**p, "kind": kind} if p is piece else p for p in case["pieces"]]}
            for piece in case["pieces"]
            for kind in "RHC"
        ]
        way_out = re.search(r"to (\d),(\d)", rules.explain(case))
        step = int(way_out[1]), int(way_out[2])
        boards = [{(p["row"], p["col"]): p["kind"] for p in other["pieces"]} for other in changed]
        assert not all(problem.reference.is_safe(red, step) for red in boards)


def test_leftovers_differ_by_the_last_piece_and_in_their_answer():
    cases = problem.cases("leftovers", 100)
    counts = ways_out(cases)
    for index in range(0, len(cases), 2):
        assert cases[index]["pieces"][:-1] == cases[index + 1]["pieces"]
        assert bool(counts[index]) != bool(counts[index + 1])


def test_facing_generals_are_illegal_and_not_mate():
    cases = problem.cases("facing", 200) + problem.cases("facing", 50, size=0)
    assert {rules.legal_check(case) for case in cases} == {rules.FACING}
    assert set(answers(cases)) == {"NO"}
    assert {tuple(rules.situations(case)) for case in cases} == {("facing generals",)}


def test_the_sweep_hangs_on_one_step_and_shows_every_situation():
    cases = list(generators.sweep())
    counts = Counter(ways_out(cases))
    assert counts.keys() == {0, 1} and min(counts.values()) > len(cases) / 3
    seen = {name for case in cases for name in rules.situations(case)}
    assert set(rules.SITUATIONS) - seen == {"several ways out", "facing generals"}


def test_exhaustive_has_each_position_of_two_pieces_once():
    expected = set()
    places = product((1, 2, 3), (4, 5, 6), (8, 9, 10), (4, 5, 6), "RHC", range(1, 11), range(1, 10))
    for row, col, red_row, red_col, kind, r, c in places:
        case = position(f"{row},{col}", f"G{red_row},{red_col} {kind}{r},{c}")
        if rules.legal_check(case) is None:
            expected.add(identity(case))
    listed = [identity(case) for case in takewhile(lambda case: case["n"] == 2, generators.exhaustive())]
    assert len(listed) == len(expected) and set(listed) == expected


@pytest.mark.parametrize("red_general", ["8,4", "8,5"])
def test_exhaustive_has_each_position_of_three_pieces_once(red_general):
    pieces = [f"{kind}{r},{c}" for kind, r, c in product("RHC", range(1, 11), range(1, 10))]
    general, *records = position("1,4", " ".join([f"G{red_general}", *pieces]))["pieces"]
    candidates = (
        {"n": 3, "black_row": 1, "black_col": 4, "pieces": [general, first, second]}
        for index, first in enumerate(records)
        for second in records[:index]
    )
    expected = {identity(case) for case in candidates if rules.legal_check(case) is None}
    threes = (case for case in generators.exhaustive() if case["n"] == 3)
    in_corner = takewhile(lambda case: case["black_col"] == 4, threes)
    listed = [identity(case) for case in in_corner if general in case["pieces"]]
    assert len(listed) == len(expected) and set(listed) == expected


def test_the_engine_agrees_on_a_spread_of_the_smallest_positions():
    assert 0 in ways_out(list(islice(generators.exhaustive(), 0, None, 2003)))


def test_the_engine_agrees_on_what_is_check():
    verdicts = Counter()
    for case in problem.cases("crowded", 300, seed=3):
        moved = {**case, "black_row": case["black_row"] % 3 + 1}
        verdict = rules.legal_check(moved)
        if verdict in (None, "black is not in check"):
            verdicts[verdict] += 1
            assert engine_sees_check(moved) == (verdict is None), moved
    assert min(verdicts.values()) > 50 and len(verdicts) == 2


ILLEGAL = [
    ("G10,5 R1,4", "stands on the black general's point"),
    ("G10,5 R6,4 H6,4", "share a point"),
    ("R6,4 R7,4", "one general, not 0"),
    ("G10,5 G9,5 R6,4", "one general, not 2"),
    ("G7,5 R6,4", "outside its palace"),
    ("G10,7 R6,4", "outside its palace"),
    ("G10,5 R6,4 R7,1 R7,2", "3 chariots"),
    ("G10,5 R6,4 H7,1 H7,2 H7,3", "3 horses"),
    ("G10,4 C6,1 C7,1 C7,2", "3 cannons"),
    ("G10,5 C6,4", "not in check"),
    ("G10,4 R6,1", "face each other"),
    ("G10,4 R1,1", "face each other"),
]


@pytest.mark.parametrize(("pieces", "reason"), ILLEGAL)
def test_an_illegal_position_gets_its_reason_and_can_still_be_shown(pieces, reason):
    case = position("1,4", pieces)
    assert reason in rules.legal_check(case)
    assert "[g]" in rules.draw(case)
    assert rules.explain(case)


@pytest.mark.parametrize(
    ("general", "pieces", "explanation"),
    [
        ("1,5", "H4,5 G10,5 C7,5", "the general escapes to 1,4 or to 1,6"),
        ("1,4", "G10,5 R2,4", "the general escapes by taking the chariot at 2,4"),
        (
            "2,4",
            "G10,5 R6,4",
            "no way out: the chariot at 6,4 covers 1,4 and 3,4; the red general at 10,5 covers 2,5",
        ),
        (
            "1,4",
            "G10,4 R1,1",
            "the generals face each other, so black flies across and takes the red general",
        ),
    ],
)
def test_explanations(general, pieces, explanation):
    assert rules.explain(position(general, pieces)) == explanation


def test_the_drawing_marks_pieces_and_steps():
    lines = rules.draw(position("1,5", "G10,4 R1,6 H4,5 C7,5")).splitlines()
    assert lines[:4] == [
        "     1   2   3   4   5   6   7   8   9",
        " 1   ┌───┬───┬── × ─[g]─<R>──┬───┬───┐    [g] black general",
        "     │   │   │   │ ╲ │ ╱ │   │   │   │    (G) red general",
        " 2   ├───┼───┼───┼── × ──┼───┼───┼───┤    (H) horse",
    ]
    assert "river" in lines[10]
    assert lines[19] == "10   └───┴───┴──(G)──┴───┴───┴───┴───┘"


def test_simpler_positions_fit_the_contract_and_include_the_mirror_image():
    for case in problem.cases("crowded", 100, size=0.6):
        assert all(map(fits_the_contract, rules.simplify(case)))
    assert position("1,4", "G10,5 R6,4") in rules.simplify(position("1,6", "G10,5 R6,6"))


def test_the_stored_faults_are_legal_and_the_engine_agrees():
    for file in (ROOT / "testcases/uva1589/faults").glob("*.in"):
        blocks = [block.split("\n") for block in file.read_text().split("\n\n")[:-1]]
        cases = [
            position(head[2:].replace(" ", ","), " ".join(re.sub(r" (\d+) ", r"\1,", line) for line in lines))
            for head, *lines in blocks
        ]
        assert problem.text(cases) == file.read_text()
        assert ["NO" if count else "YES" for count in ways_out(cases)] == file.with_suffix(
            ".ans"
        ).read_text().split()
