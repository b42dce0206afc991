import io
import itertools
import os
import random
import zipfile
from pathlib import Path
from unittest import mock

import pytest

import ojharness
from ojharness.commands.harden.cover import fewest_covering
from ojharness.search.crowd import Crowd
from tests.support import ADD, follow, judge, needs_sandbox, snapshot, write

pytestmark = pytest.mark.usefixtures("here")

SPEC = "input: {lines: [a b], values: {a b: -4..4}}\n"
READ = "a, b = map(int, input().split())\n"
WRONG = {
    "absolute.py": READ + "print(abs(a) + b)\n",
    "clamped.py": READ + "print(min(a + b, 6))\n",
    "no_zero.py": READ + "print(a // b * 0 + a + b)\n",
}
RIGHT = READ + "print(b + a)\n"
VALIDATOR = READ + "raise SystemExit(42 if -4 <= a <= 4 and -4 <= b <= 4 else 43)\n"
QUICK = ("--seed", 1, "--json")  # There are so few inputs that a search soon has tried them all.


def weak_suite(spec=SPEC, files=()):
    write({"problems/add/problem.yaml": spec, "solutions/add/reference.py": ADD, **dict(files)})
    write({"testcases/add/sample/1.in": "1 2\n", "testcases/add/sample/1.ans": "3\n"})


def filed_as_wrong(programs=WRONG):
    folders = {"no_zero.py": "run_time_error"}
    return {
        f"solutions/add/{folders.get(name, 'wrong_answer')}/{name}": text for name, text in programs.items()
    }


def rows(outcome):
    return {Path(one["path"]).name: one for one in outcome.json["programs"]}


def outcomes(outcome):
    return {name: one["outcome"] for name, one in rows(outcome).items()}


def package(files=()):
    write(
        {
            "p/problem.yaml": "name: Add\n",
            "p/.timelimit": "2\n",
            "p/input_validators/v.py": VALIDATOR,
            "p/submissions/accepted/add.py": ADD,
            "p/data/sample/1.in": "1 2\n",
            "p/data/sample/1.ans": "3\n",
            **dict(files),
        }
    )


def test_the_manuals_example():
    assert follow("setting.md") == 3


def test_saved_tests_stop_every_broken_program_and_no_right_one():
    early = {"solutions/add/wrong_answer/early.py": "print(0)\n", "solutions/add/accepted/right.py": RIGHT}
    weak_suite(files=filed_as_wrong() | early)
    before = snapshot("testcases")
    outcome = judge("harden", "add", "--save", "--html", "page.html", *QUICK)
    assert outcome.code == 1
    assert outcomes(outcome) == dict.fromkeys(WRONG, "broken") | {
        "early.py": "caught",
        "right.py": "survived",
        "reference.py": "survived",
    }
    assert rows(outcome)["right.py"]["tried"] >= 80
    assert [rows(outcome)["no_zero.py"][key] for key in ("verdict", "new_verdict")] == ["AC", "RTE"]
    tests = outcome.json["tests"]
    assert len(tests) == 2  # One input has a < 0 and b = 0, and no such sum is above 6.
    for one in rows(outcome).values():
        killers = [index for index, test in enumerate(tests) if one["path"] in test["kills"]]
        assert one["killed_by"] == next(iter(killers), None)
    for test in tests:
        assert Path(test["saved"]).read_text() == test["input"]
        assert Path(test["saved"]).with_suffix(".ans").read_text() == test["answer"]
    assert before.items() <= snapshot("testcases").items()
    assert "AC → RTE" in Path("page.html").read_text()
    assert judge("verify", "add").code == 0
    again = judge("harden", "add", "--save", *QUICK)
    assert (again.code, again.json["tests"]) == (0, [])


def test_nothing_is_written_without_save_and_nothing_is_overwritten_with_it():
    weak_suite(files=filed_as_wrong({"absolute.py": WRONG["absolute.py"]}))
    before = snapshot(".")
    [test] = judge("harden", "add", *QUICK).json["tests"]
    assert (test["input"], test["saved"], snapshot(".")) == ("-1 0\n", None, before)
    taken = Path(judge("harden", "add", "--save", *QUICK).json["tests"][0]["saved"])
    write({taken: "2 2\n", taken.with_suffix(".ans"): "4\n"})
    saved = Path(judge("harden", "add", "--save", *QUICK).json["tests"][0]["saved"])
    assert (taken.read_text(), saved.read_text()) == ("2 2\n", "-1 0\n")


def test_cases_share_a_file_where_the_contract_allows_several():
    loop = "for _ in range(int(input())):\n    " + READ + "    print({})\n"
    wrong = {f"{value}.py": loop.format(f"a + b + (a == {value})") for value in range(3, 8)}
    weak_suite(
        "input: {cases: {count: 1..3}, lines: [a b], values: {a b: 0..9}}\n",
        filed_as_wrong(wrong) | {"solutions/add/reference.py": loop.format("a + b")},
    )
    write({"testcases/add/sample/1.in": "1\n1 2\n"})
    outcome = judge("harden", "add", "--save", *QUICK)
    assert sorted(test["input"][0] for test in outcome.json["tests"]) == ["2", "3"]
    assert judge("verify", "add").code == 0


def test_mutants_that_the_tests_accept_are_broken():
    weak_suite(files={"solutions/add/reference.py": READ + "print(b if b > a else a)\n"})
    write({"testcases/add/sample/1.ans": "2\n"})
    outcome = judge("harden", "add", "--mutants", "--save", *QUICK)
    broken = [one for one in outcome.json["programs"] if one["outcome"] == "broken"]
    assert any("+print(b if True else a)" in one["diff"] for one in broken)
    assert {"caught", "survived"} <= set(outcomes(outcome).values())
    assert len(outcome.json["tests"]) == 1


SUBTASKS = """
tests:
  positive: {points: 30, values: {a b: 1..4}}
  all: {points: 70, needs: positive, score: SCORE}
"""


@pytest.mark.parametrize("score", ["min", "sum"])
def test_each_subtask_gets_its_own_tests_and_the_new_scores_are_those_of_run(score):
    stored = {f"testcases/add/{group}/1.in": f"{len(group) % 5} 1\n" for group in ("positive", "all")}
    weak_suite(SPEC + SUBTASKS.replace("SCORE", score), filed_as_wrong() | stored)
    outcome = judge("harden", "add", "--save", *QUICK)
    by_group = {test["group"]: test for test in outcome.json["tests"]}
    assert [Path(path).name for path in by_group["positive"]["kills"]] == ["clamped.py"]
    assert min(map(int, by_group["positive"]["input"].split())) >= 1
    assert all(Path(test["saved"]).parent.name == test["group"] for test in outcome.json["tests"])
    judged = judge("run", "add", *filed_as_wrong(), "--json").json["submissions"]
    promised = {one["path"]: (one["score"], one["new_score"]) for one in outcome.json["programs"]}
    assert [(100, one["score"]) for one in judged] == [promised[one["path"]] for one in judged]
    assert rows(outcome)["clamped.py"]["new_score"] == 0
    assert rows(outcome)["absolute.py"]["new_score"] == (30 if score == "min" else 65)


def test_a_subtask_whose_constraints_are_not_stated_gets_no_test():
    spec = SPEC + "tests:\n  small: {points: 30}\n  large: {points: 70}\n"
    stored = {"testcases/add/small/1.in": "1 1\n", "testcases/add/large/1.in": "3 3\n"}
    weak_suite(spec, filed_as_wrong({"clamped.py": WRONG["clamped.py"]}) | stored)
    outcome = judge("harden", "add", *QUICK)
    assert [test["group"] for test in outcome.json["tests"]] == ["large"]
    assert rows(outcome)["clamped.py"]["new_score"] == 30
    assert "no new test goes in small" in outcome.err


def test_a_kattis_package_gets_its_tests_where_the_validator_allows_them():
    secret = {"p/data/secret/1.in": "3 -2\n", "p/data/secret/1.ans": "1\n"}
    package(secret | {"p/submissions/wrong_answer/clamped.py": WRONG["clamped.py"]})
    [test] = judge("harden", "p", "--save", "--lang", "python", *QUICK).json["tests"]
    assert (test["legality"], Path(test["saved"]).parent) == ("validator", Path("p/data/secret"))
    assert judge("verify", "p").code == 0


def test_a_legacy_group_whose_tests_each_have_points_is_left_alone():
    scored = {
        "p/problem.yaml": "name: Add\ntype: scoring\n",
        "p/data/secret/testdata.yaml": "accept_score: 50\n",
    }
    secret = {"p/data/secret/1.in": "3 -2\n", "p/data/secret/1.ans": "1\n"}
    package(scored | secret | {"p/submissions/wrong_answer/clamped.py": WRONG["clamped.py"]})
    before = snapshot("p")
    outcome = judge("harden", "p", "--save", "--lang", "python", *QUICK)
    assert (outcome.code, snapshot("p")) == (1, before)
    assert "another would raise the total" in outcome.err


def test_a_guess_is_never_saved_among_the_tests():
    write(
        {f"t/{a}.in": f"{a} {a + 3}\n" for a in (2, 5, 9)}
        | {f"t/{a}.ans": f"{2 * a + 3}\n" for a in (2, 5, 9)}
    )
    write({"right.py": ADD, "wrong.py": READ + "print(a + b + (a == 7))\n"})
    before = snapshot(".")
    outcome = judge("harden", "t", "wrong.py", "--against", "right.py", "--save", "--seed", 1, "--json")
    [test] = outcome.json["tests"]
    assert (test["legality"], test["saved"], snapshot(".")) == ("guessed", None, before)
    assert Path(test["kept"]).read_text() == test["input"]
    assert "name a right program with --against" in judge("harden", "t", "wrong.py").err


def test_a_plain_folder_with_a_contract_gets_its_tests_beside_it():
    write(
        {"t/1.in": "1 2\n", "t/1.ans": "3\n", "c.yaml": SPEC, "right.py": ADD, "a.py": WRONG["absolute.py"]}
    )
    outcome = judge("harden", "t", "a.py", "--against", "right.py", "--contract", "c.yaml", "--save", *QUICK)
    assert Path(outcome.json["tests"][0]["saved"]).parent == Path("hardened")


def test_programs_that_outvote_the_reference_make_it_the_suspect():
    others = {f"class/{number}.py": RIGHT + "#" * number for number in range(3)}
    weak_suite(
        files=others | {"solutions/add/reference.py": WRONG["absolute.py"], "class/c.py": WRONG["clamped.py"]}
    )
    outcome = judge("harden", "add", "class", "--save", *QUICK)
    assert outcome.code == 1
    assert {*outcome.json["disputes"][0]["programs"]} >= {*others}
    assert [outcomes(outcome)[Path(path).name] for path in others] == ["survived"] * 3
    assert all(int(test["input"].split()[0]) >= 0 for test in outcome.json["tests"])
    assert set(judge("run", "add", *others, "--json").verdicts.values()) == {"AC"}
    shown = " ".join(judge("harden", "add", "class", *QUICK[:-1]).out.split())
    assert "the reference or the validator is the suspect" in shown


def test_a_lone_right_solution_is_not_accused_on_the_word_of_the_reference():
    weak_suite(
        files={"solutions/add/reference.py": WRONG["absolute.py"], "solutions/add/accepted/r.py": RIGHT}
    )
    outcome = judge("harden", "add", "--save", *QUICK)
    assert (outcome.code, outcome.json["tests"], outcomes(outcome)["r.py"]) == (1, [], "survived")


def test_programs_that_are_filed_as_wrong_have_no_vote():
    weak_suite(
        files=filed_as_wrong({f"{number}.py": WRONG["absolute.py"] + "#" * number for number in range(3)})
    )
    outcome = judge("harden", "add", *QUICK)
    assert (outcome.json["disputes"], len(outcome.json["tests"][0]["kills"])) == ([], 3)


def test_a_reference_that_crashes_or_fails_its_tests_accuses_nobody():
    weak_suite(files={"solutions/add/reference.py": WRONG["no_zero.py"], "right.py": RIGHT})
    outcome = judge("harden", "add", "right.py", "--time", 1, *QUICK)
    [dispute] = outcome.json["disputes"]
    assert (outcome.code, outcome.json["tests"], dispute["counterexample"]["input"][-3:]) == (1, [], " 0\n")
    write({"solutions/add/reference.py": "print(0)\n"})
    outcome = judge("harden", "add", "right.py")
    assert (outcome.code, "cannot give the answers" in outcome.err) == (2, True)


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_a_bad_program_or_archive_costs_only_its_own_row():
    damaged = zipped({"a.py": ADD * 9})[:40]
    weak_suite(
        files={
            "in/a.py": WRONG["absolute.py"],
            "in/typo.py": "print(\n",
            "in/b.zip": damaged,
            "c.zip": damaged,
        }
    )
    outcome = judge("harden", "add", "in", "c.zip", *QUICK)
    assert outcomes(outcome) == {
        "a.py": "broken",
        "typo.py": "caught",
        "b.zip": "skipped",
        "c.zip": "skipped",
    }
    assert (outcome.code, rows(outcome)["typo.py"]["verdict"]) == (1, "CE")
    assert judge("harden", "add", "c.zip").code == judge("harden", "add", "in", "nowhere.py").code == 2


def test_a_class_download_gives_a_row_for_each_student():
    download = {
        "annlee_101_9001_main.py": WRONG["absolute.py"],
        "bobray_102_9002_work.zip": zipped(
            {"main.py": "from util import add\nadd()\n", "util.py": "def add():\n    " + ADD}
        ),
        "cyfox_103_9003_work.zip": b"PK\x03\x04 cut short",
        "didoe_104_9004_main.py": WRONG["absolute.py"],
    }
    weak_suite(files={"submissions.zip": zipped(download)})
    programs = judge("harden", "add", "submissions.zip", *QUICK).json["programs"]
    assert [one["outcome"] for one in programs] == ["broken", "survived", "skipped", "broken"]


def test_a_slow_program_gets_a_large_test():
    spec = "limits: {time: 0.2s}\ninput: {lines: [n, 'a[n]'], values: {n: 1..30000, a: 1..1e6}}\n"
    slow = "input()\na = input().split()\nprint(sum(a.index(x) == i for i, x in enumerate(a)))\n"
    reference = {"solutions/add/reference.py": "input()\nprint(len(set(input().split())))\n", "slow.py": slow}
    weak_suite(spec, reference)
    write({"testcases/add/sample/1.in": "3\n1 2 3\n"})
    outcome = judge("harden", "add", "slow.py", "--seed", 1, "--time", 30, "--json")
    [test] = outcome.json["tests"]
    assert (rows(outcome)["slow.py"]["new_verdict"], Path(test["kept"]).stat().st_size > 10_000) == (
        "TLE",
        True,
    )


def test_an_interrupt_reports_what_there_is_and_saves_nothing(monkeypatch):
    weak_suite(files=filed_as_wrong() | {"solutions/add/accepted/right.py": RIGHT})
    before, round_of = snapshot("testcases"), Crowd._round

    def interrupt_once_some_are_broken(crowd, *arguments):
        if crowd.broken:
            raise KeyboardInterrupt
        return round_of(crowd, *arguments)

    monkeypatch.setattr(Crowd, "_round", interrupt_once_some_are_broken)
    outcome = judge("harden", "add", "--save", "--seed", 1, "--json")
    assert (outcome.code, outcome.json["interrupted"], snapshot("testcases")) == (130, True, before)
    assert outcomes(outcome)["absolute.py"] == "broken"
    assert not os.path.exists("hardened")


def test_the_api_returns_the_record():
    needs_sandbox()
    weak_suite(files={"a.py": WRONG["absolute.py"]})
    result = ojharness.harden("add", "a.py", seed=1, jobs=1)
    assert isinstance(result, ojharness.HardenResult)
    assert (result.ok, result.tests[0].input, result.programs[0].killed_by) == (False, "-1 0\n", 0)


@pytest.mark.parametrize("seed", range(20))
def test_the_cover_is_the_smallest_and_then_the_cheapest(seed):
    rng = random.Random(seed)
    sets = {key: set(rng.sample(range(10), rng.randint(0, 4))) for key in range(9)}
    costs, everything = {key: rng.randint(1, 9) for key in sets}, set().union(*sets.values())
    choices = (keys for size in range(10) for keys in itertools.combinations(sets, size))
    covers = [keys for keys in choices if set().union(*map(sets.get, keys)) == everything]
    chosen = fewest_covering(sets, costs)
    assert set().union(*map(sets.get, chosen)) == everything
    assert (len(chosen), sum(map(costs.get, chosen))) == min(
        (len(keys), sum(map(costs.get, keys))) for keys in covers
    )


def right_programs(text=RIGHT, count=3):
    return {
        f"class/{number}.py": text.replace("N", str(7 + number)) + "#" * number for number in range(count)
    }


def test_programs_that_print_a_number_differently_still_agree():
    others = right_programs(READ + "print(f'{a + b:.Nf}')\n")
    weak_suite(
        "checker: {float: 1e-6}\n" + SPEC, others | {"solutions/add/reference.py": WRONG["absolute.py"]}
    )
    outcome = judge("harden", "add", "class", "--save", *QUICK)
    assert (outcome.json["tests"], outcome.json["disputes"][0]["programs"]) == ([], [*others])


def test_cases_are_not_joined_where_the_reference_carries_something_over():
    loop = "s = 0\nfor _ in range(int(input())):\n    " + READ + "    {}\n    print(s)\n"
    wrong = {f"{value}.py": loop.format(f"s = a + b + (a == {value})") for value in (2, 3)}
    others = right_programs(loop.format("s = a + b"))
    weak_suite(
        "input: {cases: {count: 1..2}, lines: [a b], values: {a: 1..3, b: 1..2}}\n",
        filed_as_wrong(wrong) | others | {"solutions/add/reference.py": loop.format("s += a + b")},
    )
    write({"testcases/add/sample/1.in": "1\n1 2\n"})
    outcome = judge("harden", "add", "class", "solutions/add/wrong_answer", "--save", *QUICK)
    assert outcome.json["disputes"]
    assert set(judge("run", "add", "class", "--json").verdicts.values()) == {"AC"}


def test_the_vote_is_held_after_an_interrupt_too(monkeypatch):
    weak_suite(files=right_programs() | {"solutions/add/reference.py": WRONG["absolute.py"]})
    monkeypatch.setattr("ojharness.commands.harden.hardener._SALVAGE_S", 60)
    monkeypatch.setattr(Crowd, "_search_each", mock.Mock(side_effect=KeyboardInterrupt))
    outcome = judge("harden", "add", "class", *QUICK)
    assert (outcome.code, outcome.json["tests"], len(outcome.json["disputes"])) == (130, [], 1)


def test_the_new_verdict_is_that_of_the_first_new_test_on_disk():
    mixed = {
        f"c/mixed{x}.py": READ + f"print(a + b + (a == {x}) + 0 // (a - {y}))\n"
        for x, y in ((-4, 4), (4, -4))
    }
    weak_suite(
        files=mixed | filed_as_wrong({f"{x}.py": READ + f"print(a + b + (a == {x}))\n" for x in (-4, 4)})
    )
    programs = rows(judge("harden", "add", "c", "solutions/add/wrong_answer", "--save", *QUICK))
    promised = [one["new_verdict"] for one in programs.values() if one["path"] in mixed]
    judged = judge(
        "run", "add", *(one["path"] for one in programs.values() if one["path"] in mixed), "--json"
    )
    assert [one["verdict"] for one in judged.json["submissions"]] == promised != []


def test_a_subtask_without_constraints_gets_no_test_before_a_larger_one_that_has_some():
    spec = SPEC + "tests:\n  small: {points: 30}\n  large: {points: 70, values: {a: 2..4}}\n"
    stored = {"testcases/add/small/1.in": "1 1\n", "testcases/add/large/1.in": "3 3\n"}
    weak_suite(spec, stored | {"ones.py": "print(2)\n"})
    outcome = judge("harden", "add", "ones.py", "--save")
    assert (outcome.code, "no program was searched" in outcome.err) == (2, True)


def test_a_new_kattis_test_does_not_rest_on_the_settings_of_one_test():
    own = {"p/data/secret/1.in": "3 -2\n", "p/data/secret/1.ans": "1\n"}
    own |= {"p/data/secret/1.yaml": "output_validator_args: [float_tolerance, '0.1']\n"}
    spec = {"p/problem.yaml": "problem_format_version: 2025-09\nname: Add\nlimits: {time_limit: 2}\n"}
    package(own | spec | {"clamped.py": WRONG["clamped.py"]})
    before = snapshot("p")
    outcome = judge("harden", "p", "clamped.py", "--save", "--lang", "python", *QUICK)
    assert (outcome.code, snapshot("p")) == (1, before)
    assert "which flags a new one would get" in outcome.err
