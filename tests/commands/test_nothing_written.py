"""Searching, generating and comparing where there are tests, and no contract."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

import ojharness
from tests.support import SUM, SUM_OF_POSITIVES, judge, write

pytestmark = pytest.mark.usefixtures("here")

NUMBERS = "import sys\nrows = [list(map(int, line.split())) for line in sys.stdin]\n"


class Small(NamedTuple):
    samples: list[str]
    right: str
    wrong: str  # It passes the samples.
    validator: str


def tree_solver(combine):
    return NUMBERS + (
        "depth = {1: 0}\nfor _ in rows:\n    for u, v, w in rows[1:]:\n"
        "        for a, b in ((u, v), (v, u)):\n"
        f"            if a in depth and b not in depth: depth[b] = {combine}\n"
        "print(max(depth.values()))\n"
    )


def maze_solver(moves):
    return (
        "n, m = map(int, input().split())\ngrid = [input() for _ in range(n)]\n"
        "seen = [(r, c) for r in range(n) for c in range(m) if grid[r][c] == 'S']\n"
        f"for r, c in seen:\n    for y, x in {moves}:\n"
        "        if 0 <= y < n and 0 <= x < m and grid[y][x] == '.' and (y, x) not in seen:\n"
        "            seen.append((y, x))\n"
        "print(len(seen))\n"
    )


PROBLEMS = {
    "an array with a promise": Small(
        ["5\n2 7 11 30 41\n", "4\n1 9 12 13\n", "6\n3 14 15 29 35 36\n"],
        NUMBERS + "a = rows[1]\nprint(max([0] + [y - x for x, y in zip(a, a[1:])]))\n",
        NUMBERS + "a = rows[1]\nprint(max([0] + [y - x for x, y in zip(a, a[1:-1])]))\n",
        NUMBERS
        + "(n,), a = rows\nassert 1 <= n == len(a) and a == sorted(set(a)) and 1 <= a[0] <= a[-1] <= 99\n",
    ),
    "a weighted tree": Small(
        ["4\n1 2 30\n3 1 7\n1 4 12\n", "3\n2 1 9\n1 3 40\n"],
        tree_solver("depth[a] + w"),
        tree_solver("w"),
        NUMBERS + "n, seen = rows[0][0], {1}\nassert len(rows) == n\nfor _ in rows:\n"
        "    for u, v, w in rows[1:]:\n        assert 1 <= w <= 99\n"
        "        seen |= {u, v} if seen & {u, v} else set()\n"
        "assert seen == set(range(1, n + 1))\n",
    ),
    "a grid with one start": Small(
        ["3 4\nS..#\n.#..\n...#\n", "2 3\nS#.\n.#.\n"],
        maze_solver("((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1))"),
        maze_solver("((r + 1, c), (r, c + 1), (r, c - 1))"),
        "import sys\nn, m, *grid = sys.stdin.read().split()\n"
        "assert list(map(len, grid)) == [int(m)] * int(n)\n"
        "assert ''.join(grid).strip('.#') == 'S'\n",
    ),
    "cases that end at a 0": Small(
        ["2\n5 18\n3\n20 1 7\n1\n40\n0\n"],
        NUMBERS + "for a in rows[1::2]:\n    print(max(a))\n",
        NUMBERS + "best = 0\nfor a in rows[1::2]:\n    print(best := max(best, *a))\n",
        NUMBERS + "assert rows.pop() == [0] and rows and len(rows) % 2 == 0\n"
        "assert all([len(a)] == n and min(a) >= 1 for n, a in zip(rows[::2], rows[1::2]))\n",
    ),
}


def python(code, text):
    return subprocess.run(
        [sys.executable, "-c", code], input=text, text=True, capture_output=True, check=False
    )


def package(small, validator=True):
    write({"p/problem.yaml": "name: P\n", "p/.timelimit": "2\n", "wrong.py": small.wrong})
    write({"p/submissions/accepted/right.py": small.right})
    if validator:
        write({"p/input_validators/v.py": small.validator + "raise SystemExit(42)\n"})
    samples(small, "p/data/sample")


def samples(small, folder="t"):
    for number, text in enumerate(small.samples, 1):
        write({f"{folder}/{number}.in": text, f"{folder}/{number}.ans": python(small.right, text).stdout})
    write({"right.py": small.right, "wrong.py": small.wrong})


def sums(*texts):
    samples(Small(list(texts), SUM, SUM_OF_POSITIVES, ""))


def stress(problem, program, *flags):
    return judge("stress", problem, program, "--seed", 1, "--lang", "python", "--json", *flags)


@pytest.mark.parametrize("name", PROBLEMS)
@pytest.mark.parametrize("legality", ["validator", "guessed"])
def test_a_wrong_program_gets_a_small_legal_counterexample(name, legality):
    small = PROBLEMS[name]
    if legality == "validator":
        package(small)
        outcome = stress("p", "wrong.py", "--files", 3000)
    else:
        samples(small)
        outcome = stress("t", "wrong.py", "--against", "right.py", "--files", 3000)
    text = outcome.found["input"]
    assert (outcome.code, outcome.json["legality"], outcome.json["origin"]) == (1, legality, None)
    assert outcome.json["replayed"] == len(small.samples)
    assert len(text) <= 20
    assert python(small.validator, text).returncode == 0
    assert python(small.right, text).stdout == outcome.found["expected"] != python(small.wrong, text).stdout


@pytest.mark.parametrize("name", PROBLEMS)
def test_a_right_program_is_not_accused_and_hears_how_far_the_search_went(name):
    samples(PROBLEMS[name])
    result = stress("t", "right.py", "--against", "right.py", "--files", 60).json
    assert (result["counterexample"], result["legality"]) == (None, "guessed")
    assert 20 <= result["distinct"] <= result["files"] <= 60
    assert result["largest_bytes"] == result["largest_answered_bytes"] > 20


def test_a_guess_is_called_one_and_its_original_is_kept_beside_it():
    sums("2\n5 -30\n", "3\n9 8 2\n")
    write({"big.in": "4\n5 -30 8 2\n"})
    outcome = judge("shrink", "t", "wrong.py", "big.in", "--against", "right.py", "--save")
    assert "a guess" in outcome.out and "conditional" in outcome.out
    saved = {path.suffix: path.read_text() for path in Path().glob("wrong-*")}
    assert saved == {".in": "2\n0 -1\n", ".ans": "-1\n", ".original": "4\n5 -30 8 2\n"}
    assert sorted(os.listdir("t")) == ["1.ans", "1.in", "2.ans", "2.in"]


def test_a_guess_never_becomes_a_test_of_a_workspace():
    write({"problems/p/problem.yaml": "reference: right.py\n", "problems/p/right.py": SUM})
    write({"testcases/p/1.in": "2\n5 -30\n", "testcases/p/1.ans": "-25\n", "wrong.py": SUM_OF_POSITIVES})
    assert [Path(name).parent for name in stress("p", "wrong.py", "--save").json["saved"]] == [Path()] * 2


def test_values_that_may_hide_a_promise_stay_as_the_test_has_them():
    right = NUMBERS + "print(sum(x * y * z for x, y, z in rows[1:]))\n"
    samples(Small(["1\n3 4 5\n"], right, "print(60)\n", ""))
    write({"own.in": "2\n30 40 50\n50 120 130\n"})
    result = judge("shrink", "t", "wrong.py", "own.in", "--against", "right.py", "--json").json
    assert result["counterexample"]["input"] in ("1\n30 40 50\n", "1\n50 120 130\n")
    assert not result["minimal"]


def test_a_huge_failing_test_is_cut_down():
    values = [*range(1, 30_000), 777_777, *range(20_000)]
    sums("2\n4 19\n", f"{len(values)}\n{' '.join(map(str, values))}\n")
    write({"wrong.py": "input()\nprint(sum(int(x) for x in input().split() if x != '777777'))\n"})
    result = stress("t", "wrong.py", "--against", "right.py", "--files", 1).json
    assert (result["counterexample"]["input"], result["origin"]) == ("2\n0 777777\n", "2")


def test_a_changed_test_keeps_a_promise_that_no_draw_meets():
    validator = NUMBERS + "(n,), a = rows\nassert n == len(a) and sum(a) == 1000 and min(a) >= 0\n"
    right = NUMBERS + "print(max(rows[1]))\n"
    package(Small(["3\n700 210 90\n"], right, NUMBERS + "print(rows[1][0])\n", validator))
    result = stress("p", "wrong.py", "--files", 500).json
    assert python(validator, result["counterexample"]["input"]).returncode == 0
    assert result["discarded"] == result["discarded_by"]["the validator"] > 0


def test_a_search_that_the_validator_starves_says_so():
    validator = NUMBERS + "assert rows[0] == [3] and set(rows[1]) <= {700, 210, 90}\n"
    package(Small(["3\n700 210 90\n"], SUM, SUM_OF_POSITIVES, validator))
    outcome = stress("p", "wrong.py", "--files", 40)
    assert (outcome.code, "most new inputs were refused" in outcome.err) == (0, True)


def test_a_search_in_which_the_validator_accepts_only_the_sample_has_failed():
    package(
        Small(["3\n700 210 90\n"], SUM, SUM_OF_POSITIVES, NUMBERS + "assert rows == [[3], [700, 210, 90]]\n")
    )
    outcome = stress("p", "wrong.py", "--files", 5)
    assert (outcome.code, "the validator refused" in outcome.err) == (2, True)


def test_right_solutions_must_agree():
    """Ties are not in the tests, and the solutions break them in different ways."""
    first, last = (
        NUMBERS + f"a = rows[1]\nprint({pick}(i for i, x in enumerate(a) if x == max(a)))\n"
        for pick in ("min", "max")
    )
    package(Small(["3\n1 90 1\n", "3\n50 2 2\n"], first, last, ""), validator=False)
    write({"p/submissions/accepted/second.py": last + "# Another program.\n"})
    result = stress("p", "wrong.py", "--files", 60).json
    assert result["counterexample"] is None
    assert result["discarded_by"]["the right solutions"] > 0


def test_an_input_on_which_the_right_program_fails_is_dropped():
    sums("3\n5 30 8\n")
    write({"picky.py": NUMBERS + "assert rows[0][0] > 1\nprint(sum(rows[1]))\n"})
    outcome = stress("t", "right.py", "--against", "picky.py", "--files", 400)
    assert (outcome.code, outcome.json["discarded"] > 0) == (0, True)


def test_an_oracle_that_fails_a_sample_gives_no_answers():
    sums("2\n5 -30\n")
    write({"crash.py": "assert False\n"})
    outcome = stress("t", "right.py", "--against", "crash.py")
    assert (outcome.code, "crash.py gets RTE on 1" in outcome.err) == (2, True)
    outcome = stress("t", "right.py", "--against", "wrong.py", "--files", 50)
    assert (outcome.code, "or wrong.py is wrong" in outcome.err) == (2, True)


def test_a_broken_reference_gives_way_to_the_next_right_solution():
    package(PROBLEMS["a weighted tree"])
    write({"p/submissions/accepted/old.py": "raw_input()\n"})
    outcome = stress("p", "wrong.py", "--files", 3000)
    assert outcome.found["verdict"] == "WA"
    assert "old.py gets RTE" in outcome.err


def test_a_validator_that_takes_anything_vouches_for_nothing():
    package(PROBLEMS["a weighted tree"]._replace(validator=""))
    outcome = stress("p", "wrong.py", "--files", 3000)
    assert (outcome.json["legality"], "accepts nonsense" in outcome.err) == ("guessed", True)


def test_without_a_right_solution_the_tests_are_still_replayed():
    sums("4\n5 -30 8 2\n")
    write({"crash.py": NUMBERS + "assert min(rows[1]) > 0\n"})
    assert stress("t", "crash.py").found["input"] == "4\n5 -30 8 2\n"
    outcome = stress("t", "wrong.py")
    assert (outcome.code, outcome.found["test"], "--against" in outcome.err) == (1, "1", True)
    outcome = stress("t", "right.py")
    assert (outcome.code, "--against" in outcome.err, "passes the 1 stored test" in outcome.err) == (
        2,
        True,
        True,
    )


def test_without_a_layout_the_tests_are_still_replayed():
    write({"t/1.in": b"\x01\x02\n", "t/1.ans": "1\n", "right.py": "print(1)\n", "wrong.py": "print(2)\n"})
    assert stress("t", "wrong.py", "--against", "right.py").found["test"] == "1"
    outcome = stress("t", "right.py", "--against", "right.py")
    assert (outcome.code, "name a generator program" in outcome.err) == (2, True)
    assert judge("infer", "t").code == 2


def test_a_pin_may_go_beyond_the_samples():
    sums("2\n5 30\n")
    write({"wrong.py": NUMBERS + "print(sum(rows[1][:150]))\n"})
    outcome = stress("t", "wrong.py", "--against", "right.py", "n=200", "--shrink-time", 0.1)
    assert (outcome.found["verdict"], outcome.json["replayed"]) == ("WA", 0)


def test_the_same_seed_gives_the_same_search_with_any_number_of_jobs():
    samples(PROBLEMS["a grid with one start"])
    write({"wrong.py": PROBLEMS["a grid with one start"].right.replace("len(seen)", "len(seen) % 23")})
    one, three = (
        stress("t", "wrong.py", "--against", "right.py", "--files", 3000, "-j", jobs).json for jobs in (1, 3)
    )
    assert one["counterexample"]
    assert [one[key] for key in ("files", "original_bytes")] == [
        three[key] for key in ("files", "original_bytes")
    ]


def test_infer_prints_a_spec_that_serves_as_a_contract():
    samples(PROBLEMS["a weighted tree"])
    result = judge("infer", "t", "--json").json
    assert (result["format"], result["problem"], result["files"], result["notes"]) == (1, "t", 2, [])
    assert judge("infer", "t").out == result["spec"] == ojharness.infer("t").spec
    assert "tree(edges, n)                    # guess" in result["spec"]
    assert judge("infer", "t", "--out", "c.yaml").code == 0
    assert judge("validate", "t", "t", "--contract", "c.yaml").code == 0
    assert stress("c.yaml", "wrong.py", "--against", "right.py").json["legality"] == "contract"


def test_infer_overwrites_nothing_and_needs_a_test():
    sums("1\n5\n")
    os.mkdir("empty")
    outcome = judge("infer", "t", "--out", "right.py")
    assert (outcome.code, "never overwrites" in outcome.err, Path("right.py").read_text()) == (2, True, SUM)
    assert "no tests to infer" in judge("infer", "empty").err


def test_a_changed_test_changes_what_is_inferred():
    sums("2\n5 30\n")
    before = judge("infer", "t").out
    sums("2\n5 -3\n")
    assert ("a: 1..50" in before, "a: -10.." in judge("infer", "t").out) == (True, True)


def test_gen_makes_inputs_that_the_validator_accepts():
    small = PROBLEMS["an array with a promise"]
    package(small)
    assert judge("gen", "p", "--out", "new", "--files", 5, "--seed", 1).code == 0
    texts = {path.read_text() for path in Path("new").glob("*.in")}
    assert len(texts) == 5
    assert all(python(small.validator, text).returncode == 0 for text in texts)
    samples(small)
    assert "a guess" in judge("gen", "t", "n=3").err


def test_shrink_and_compare_infer_too():
    package(Small(["4\n5 -30 8 2\n"], SUM, SUM_OF_POSITIVES, ""), validator=False)
    write({"big.in": "6\n100 200 300 -4000 5 6\n"})
    result = judge("shrink", "p", "wrong.py", "big.in", "--lang", "python", "--json").json
    assert (result["counterexample"]["input"], result["legality"]) == ("4\n0 1 -1 2\n", "guessed")
    [group] = judge("compare", "p", "wrong.py", "--lang", "python", "--json").json["groups"]
    assert (group["counterexample"]["input"], group["legality"]) == ("4\n5 -30 8 2\n", None)
    write({"p/data/sample/1.in": "99\n" + "100 " * 98 + "-7\n", "p/data/sample/1.ans": "9793\n"})
    [group] = judge("compare", "p", "wrong.py", "--lang", "python", "--json").json["groups"]
    assert (group["counterexample"]["input"], group["legality"]) == ("2\n0 -1\n", "guessed")
    assert group["assumes"] == ["n may be 2 (the samples have only 99)"]
    assert "n may be 2" in judge("compare", "p", "wrong.py", "--lang", "python").out


def test_a_checktestdata_script_is_a_validator():
    package(Small(["2\n5 30\n"], SUM, SUM_OF_POSITIVES, ""), validator=False)
    script = "INT(1, 9, n) NEWLINE\nREP(n, SPACE) INT(-99, 99) END NEWLINE\nEOF\n"
    write({"p/input_validators/v.ctd": script, "bad.in": "1\n100\n"})
    digits = sys.get_int_max_str_digits()
    assert [judge("validate", "p", file).code for file in ("p/data/sample/1.in", "bad.in")] == [0, 1]
    result = stress("p", "wrong.py", "--files", 3000).json
    assert (result["counterexample"]["input"], result["legality"]) == ("1\n-1\n", "validator")
    assert sys.get_int_max_str_digits() == digits
    write({"p/input_validators/v.ctd": "INT(1, "})
    assert "not valid Checktestdata" in judge("validate", "p", "bad.in").err
    write({"p/input_validators/v.ctd": "INT(0, 1e999999999)"})  # Parsing this takes hours.
    assert judge("show", "p").code == 0


def test_a_rule_that_the_tests_keep_and_the_validator_overlooks_is_named():
    texts = [f"3\n{20 + n} {50 - n} {n}\n" for n in range(1, 10)]
    wrong = NUMBERS + "print(sum(set(rows[1])))\n"
    package(Small(texts, SUM, wrong, NUMBERS + "(n,), a = rows\nassert n == len(a) and min(a) > 0\n"))
    outcome = stress("p", "wrong.py", "--files", 3000)
    assert (outcome.found["input"], "every test keeps distinct(a)" in outcome.err) == ("2\n1 1\n", True)
