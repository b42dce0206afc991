import os
import re
import shlex
import signal
from pathlib import Path

import pytest

from ojharness.search.sources.draws import Draws
from tests.support import (
    ROOT,
    SUM,
    SUM_OF_POSITIVES,
    SUM_SPEC,
    finish,
    judge,
    needs,
    processes_using,
    start,
    wait_until,
    write,
)

pytestmark = pytest.mark.usefixtures("here")

READ = "n = int(input())\na = list(map(int, input().split()))\n"
CASES = "input: {cases: {count: 1..30}, lines: [x], values: {x: 0..50}}\n"
GENERATOR = (
    "import random, sys\nrandom.seed(sys.argv[1])\nn = random.randint(1, 30)\n"
    "print(n)\nprint(*(random.randint(-9, 99) for _ in range(n)))\n"
)
VALIDATOR = (
    "import sys\nn, a = sys.stdin.read().splitlines()\nassert 1 <= int(n) == len(list(map(int, a.split())))\n"
)


def stress(code, *flags, spec=SUM_SPEC, brute=SUM):
    write({"p.yaml": spec, "s.py": code, "brute.py": brute})
    return judge("stress", "p.yaml", "s.py", "--against", "brute.py", "--seed", 1, "--json", *flags)


@pytest.mark.parametrize(
    ("fault", "verdict"),
    [
        ("print(0)", "WA"),
        ("1 / 0", "RTE"),
        ("while True: pass", "TLE"),
        ("b'1' * (1 << 30)", "MLE"),
        ("print('x' * 3000000)", "OLE"),
    ],
)
def test_each_kind_of_failure_is_found_and_shrunk(fault, verdict):
    code = READ + f"if n >= 2 and max(a) >= 7:\n    {fault}\nprint(sum(a))\n"
    outcome = stress(
        code,
        "--time",
        60,
        "--time-limit",
        0.2 if verdict == "TLE" else 5,
        "--memory-limit",
        32,
        "--output-limit",
        1,
    )
    assert (outcome.code, outcome.found["verdict"], outcome.found["input"], outcome.found["expected"]) == (
        1,
        verdict,
        "2\n0 7\n",
        "7\n",
    )


PLANTED = {
    "tree": (
        "input:\n  lines:\n  - n\n  - edges[n-1]: u v\n  values: {n: "
        "1..2e5, u v: 1..n}\n  rules: ['tree(edges, n)']\n",
        "import collections, sys\nprint(max(collections.Counter(sys.stdin.read().split()[1:]).values(), "
        "default=0) >= 3)\n",
        "4\n1 2\n1 3\n1 4\n",
    ),
    "graph": (
        "input:\n  lines:\n  - n m\n  - edges[m]: u v\n  values: {n: "
        "2..1e5, m: 'n-1..min(2e5, n*(n-1)//2)', u v: 1..n}\n"
        "  rules: ['simple(edges)', 'connected(edges, n)']\n",
        "n, m = map(int, input().split())\nprint(m >= n)\n",
        "3 3\n1 2\n1 3\n2 3\n",
    ),
    "grid": (
        "input:\n  lines:\n  - h w\n  - grid[h]: row\n  values: "
        "{h w: 1..1000, row: {chars: '.#', length: w}}\n",
        "import sys\nprint('#.#' in sys.stdin.read())\n",
        "1 3\n#.#\n",
    ),
    "queries": (
        "input:\n  lines:\n  - n q\n  - a[n]\n  - queries[q]: {1: i x, 2: l r}\n"
        "  values: {n q: 1..2e5, a x: 0..1e9, i l: 1..n, r: l..n}\n",
        "import sys\nprint('12' in ''.join(line[0] for line in sys.stdin.readlines()[2:]))\n",
        "1 2\n0\n1 1 0\n2 1 1\n",
    ),
}


@pytest.mark.parametrize("shape", PLANTED)
def test_planted_faults_reach_their_known_minimum(shape):
    spec, brute, smallest = PLANTED[shape]
    outcome = stress("print(False)\n", spec=spec, brute=brute)
    assert (outcome.found["input"], outcome.json["minimal"]) == (smallest, True)


def test_a_fault_that_needs_a_large_input_is_reached():
    spec = "input:\n  lines:\n  - n\n  - a[n]\n  values: {n: 1..2e5, a: 0..1e9}\n"
    outcome = stress(READ + "print(sum(a) % 2 ** 40)\n", "--time", 60, "--shrink-time", 1, spec=spec)
    assert int(outcome.found["expected"]) >= 2**40
    assert Path(outcome.json["kept"]).read_text() == outcome.found["input"]


def test_a_state_leak_keeps_both_cases():
    echo = "for _ in range(int(input())):\n    print(input())\n"
    leaky = "best = 0\nfor _ in range(int(input())):\n    best = max(best, int(input()))\n    print(best)\n"
    found = stress(leaky, spec=CASES, brute=echo).found
    assert found["input"] == "2\n1\n0\n"
    assert "State leaks" in found["diagnosis"]


def test_a_program_that_does_not_repeat_itself_is_called_out():
    assert (
        "different results"
        in stress(READ + "import os\nprint(sum(a) + os.urandom(1)[0] % 4)\n").found["diagnosis"]
    )


def test_the_seed_decides_the_counterexample_and_the_replay_works():
    submission = ROOT / "solutions/uva1589/wrong_answer/cannon_never_fires_downward.py"
    found = [
        judge("stress", "uva1589", submission, "--seed", 3, "-j", jobs, "--json").found for jobs in (1, 4)
    ]
    assert found[0] == found[1]
    assert found[0]["input"].count("\n") <= 8
    out = judge("stress", "uva1589", submission).out
    replay = shlex.split(next(line for line in out.splitlines() if line.startswith("replay")))[2:]
    assert judge(*replay).out.partition("tried")[0] == out.partition("tried")[0]


def test_nothing_found_says_how_much_was_tried():
    outcome = judge(
        "stress", "uva1589", ROOT / "solutions/uva1589/accepted/look_outward.py", "--files", 15, "--json"
    )
    assert (outcome.code, outcome.found, outcome.json["files"], outcome.json["cases"]) == (0, None, 15, 600)
    assert outcome.json["situations"]["checkmate"] > 0
    assert "nothing found" in stress(SUM, "--time", 0.2).json["message"]


def test_identical_programs_never_differ():
    assert (
        stress(
            "import sys\nprint(sys.stdin.read())\n",
            "--files",
            30,
            brute="import sys\nprint(sys.stdin.read())\n",
        ).code
        == 0
    )


def test_the_search_stays_below_a_slow_brute_force():
    brute = READ + "while n > 6: pass\nprint(sum(a))\n"
    outcome = stress(SUM, "--files", 260, "--time-limit", 0.25, brute=brute)
    assert outcome.code == 0
    assert "brute.py is too slow on cases of 8 values or more" in outcome.err


@pytest.mark.parametrize(
    "brute",
    [READ + "assert n < 3\nprint(sum(a))\n", "import sys\nwhile True: print(1, file=sys.stderr)\n"],
    ids=["crashes", "loops"],
)
def test_a_failing_reference_is_a_judge_error_with_the_input_kept(brute, monkeypatch):
    monkeypatch.setattr("ojharness.judging.oracle._LEAST_S", 1.0)  # How long it may loop.
    outcome = stress(SUM, "--time-limit", 0.25, "--time", 60, brute=brute)
    assert (outcome.code, outcome.found["verdict"]) == (3, "JE")
    assert "the reference brute.py failed" in outcome.found["message"]
    assert Path(outcome.json["kept"]).read_text() == outcome.found["input"]


@pytest.mark.parametrize(
    ("generator", "message"),
    [("1 / 0\n", "gen.py failed"), ("print('2\\n1')\n", "gen.py made an illegal input")],
)
def test_a_failing_generator_is_a_judge_error(generator, message):
    write({"gen.py": generator})
    outcome = stress(SUM_OF_POSITIVES, "--generator", "gen.py")
    assert outcome.code == 3
    assert message in outcome.out


def test_a_generator_that_ignores_its_seed_is_pointed_out():
    write({"gen.py": "print('1\\n1')\n"})
    assert "ignore its seed" in stress(SUM, "--generator", "gen.py", "--files", 10).err


def test_with_only_a_generator_its_files_give_a_contract_to_shrink_by():
    write({"gen.py": GENERATOR, "s.py": SUM_OF_POSITIVES, "brute.py": SUM})
    os.mkdir("t")
    outcome = judge(
        "stress",
        "t",
        "s.py",
        "--against",
        "brute.py",
        "--generator",
        "gen.py",
        "--seed",
        1,
        "--save",
        "--json",
    )
    assert (outcome.found["input"], outcome.json["legality"]) == ("1\n-1\n", "guessed")
    assert Path(outcome.json["original"]).stat().st_size == outcome.json["original_bytes"] > 12
    assert [Path(name).read_text() for name in outcome.json["saved"]] == [
        outcome.found["input"],
        outcome.found["expected"],
    ]


def test_where_no_contract_fits_the_smallest_input_met_is_kept():
    write({"gen.py": "import sys\nprint('\\x01' * (int(sys.argv[1]) % 50 + 1))\n"})
    outcome = stress("print(1)\n", "--generator", "gen.py", spec="name: P\n", brute="print(2)\n")
    assert (outcome.found["input"], outcome.json["legality"]) == ("\x01\n", "generator")
    assert "nothing is shrunk" in outcome.err


def test_a_generator_that_repeats_itself_is_noticed():
    write({"gen.py": "import sys\nprint(1)\nprint(int(sys.argv[1]) % 3)\n"})
    outcome = stress(SUM, "--generator", "gen.py", "--files", 60)
    assert (outcome.json["distinct"], "gen.py repeats itself" in outcome.err) == (3, True)


def test_stored_tests_come_first_unless_the_inputs_are_chosen():
    write({"p/1.in": "1\n777\n", "p/1.ans": "777\n"})
    wrong = "input()\ntext = input()\nprint(0 if text == '777' else sum(map(int, text.split())))\n"
    result = stress(wrong, "--files", 20).json
    assert (result["counterexample"]["test"], result["replayed"], result["files"]) == ("1", 1, 0)
    assert stress(wrong, "--files", 20, "n=2").json["replayed"] == 0


def test_a_stored_test_that_stays_long_gives_way_to_a_short_input():
    write({"p/1.in": "150\n" + "1 " * 149 + "1\n", "p/1.ans": "150\n"})
    spec = "input: {lines: [n, 'a[n]'], values: {n: 1..150, a: 0..9}}\n"
    result = stress(READ + "print(sum(a) + (n == 150 or a == [9]))\n", "--files", 500, spec=spec).json
    assert (result["counterexample"]["input"], result["origin"]) == ("1\n9\n", None)


def test_no_shorter_input_is_sought_where_the_contract_allows_none(monkeypatch):
    write({"p/1.in": "150\n" + "1 " * 149 + "1\n", "p/1.ans": "150\n"})
    spec = "input: {lines: [n, 'a[n]'], values: {n: 150..150, a: 0..9}}\n"
    monkeypatch.setattr(Draws, "propose", lambda _: pytest.fail("the search went on"))
    result = stress(READ + "print(sum(a) + 1)\n", "--files", 500, spec=spec).json
    assert (result["counterexample"]["input"], result["origin"]) == ("150\n" + "0 " * 149 + "0\n", "1")


def test_a_stored_test_that_breaks_the_contract_accuses_nobody():
    write({"p/1.in": "1\n5000\n", "p/1.ans": "0\n"})
    outcome = stress(SUM, "--files", 5)
    assert (outcome.code, "the test 1 was passed over" in outcome.err) == (0, True)


def test_draws_that_a_validator_refuses_are_dropped():
    write({"val.py": "assert int(input()) % 2 == 0\n"})
    spec = SUM_SPEC + "    validator: val.py\n"
    outcome = stress(SUM, "--files", 50, spec=spec)
    assert (outcome.code, outcome.json["files"], outcome.json["discarded"] > 10) == (0, 50, True)
    assert all(int(judge("gen", "p.yaml", "--seed", seed).out.split()[0]) % 2 == 0 for seed in range(4))


def test_a_validator_that_gets_stuck_on_a_draw_refuses_it():
    write({"val.py": "n = input()\nwhile n == '1': pass\n"})
    spec = "input: {lines: [n], values: {n: 1..9}}\nvalidator: val.py\n"
    assert stress("print(0)\n", "n=5", spec=spec, brute="print(1)\n").found["input"] == "2\n"


def test_a_search_that_judged_no_file_has_failed():
    write({"val.py": "raise SystemExit('too plain')\n"})
    outcome = stress(SUM, "--files", 2, spec=SUM_SPEC + "    validator: val.py\n")
    assert (outcome.code, "no new input was judged" in outcome.err, "too plain" in outcome.err) == (
        2,
        True,
        True,
    )


def test_a_check_that_refuses_all_large_draws_is_named():
    write({"rules.py": "def legal(case):\n    return None if case['n'] < 4 else 'too long'\n"})
    outcome = stress(SUM, "--files", 230, spec=SUM_SPEC + "      check: rules.py:legal\n")
    assert (outcome.code, "the check refused all larger draws" in outcome.err) == (0, True)


def test_a_validator_lets_an_input_shrink_without_a_contract():
    write({"gen.py": GENERATOR, "val.py": VALIDATOR})
    assert (
        stress(SUM_OF_POSITIVES, "--generator", "gen.py", spec="validator: val.py\n").found["input"]
        == "1\n-1\n"
    )


def test_save_adds_a_regression_once():
    judge("new", "best")
    submission = "solutions/best/wrong_answer/allows_an_empty_stretch.py"
    for seed in (1, 2):
        assert judge("stress", "best", submission, "--save", "--seed", seed).code == 1
    assert [path.read_text() for path in sorted(Path("testcases/best/regressions").iterdir())] == [
        "-1\n",
        "1\n1\n-1\n",
    ]
    assert judge("verify").code == 0


def test_a_finite_generator_runs_to_its_end():
    write({"solutions/p/generators.py": "def every():\n    yield from ({'x': x} for x in range(51))\n"})
    echo = "for _ in range(int(input())):\n    print(input())\n"
    result = stress(echo, "--generator", "every", spec=CASES, brute=echo).json
    assert (result["complete"], result["files"], result["cases"]) == (True, 2, 51)
    assert not stress(echo, "--generator", "every", "--files", 1, spec=CASES, brute=echo).json["complete"]
    assert (
        stress(
            echo.replace("input())\n", "min(49, int(input())))\n"),
            "--generator",
            "every",
            spec=CASES,
            brute=echo,
        ).found["input"]
        == "1\n50\n"
    )


def test_shrink_takes_a_known_input():
    needs("cpp")
    submission, file = (
        ROOT / "solutions/poj1970/wrong_answer/rising_reports_top_stone.cpp",
        ROOT / "testcases/poj1970/sweep/07.in",
    )
    outcome = judge("shrink", "poj1970", submission, file, "--json")
    assert (outcome.code, sum(stone != "0" for stone in outcome.found["input"].split()[1:])) == (1, 5)
    assert judge("shrink", "poj1970", ROOT / "solutions/poj1970/reference.py", file).code == 0
    write({"bad.in": "1\n3\n"})
    assert "bad.in:2:1" in judge("shrink", "poj1970", submission, "bad.in").err


def test_a_submission_that_does_not_compile_and_a_missing_reference():
    assert stress("def (\n").found["verdict"] == "CE"
    write({"s.py": SUM})
    assert "--against" in judge("stress", "p.yaml", "s.py", "--files", 8).err


@pytest.mark.skipif(not os.path.exists("/proc/self"), reason="needs Linux's /proc")
def test_an_interrupt_keeps_the_best_so_far(here):
    slow = READ + "import time\ntime.sleep(0.25)\nprint(sum(a) + (len(set(a)) > 20))\n"
    write(
        {
            "p.yaml": SUM_SPEC,
            "s.py": slow,
            "brute.py": SUM,
            "x.in": "64\n" + " ".join(map(str, range(900, 964))) + "\n",
        }
    )
    process = start(
        "shrink",
        "p.yaml",
        "s.py",
        "x.in",
        "--against",
        "brute.py",
        "--json",
        XDG_CACHE_HOME=str(here / "cache"),
    )
    seen = set()

    def has_tried_a_few():
        seen.update(processes_using(here / "cache"))
        return len(seen) > 40

    wait_until(has_tried_a_few)
    process.send_signal(signal.SIGINT)
    outcome = finish(process)
    assert (outcome.code, outcome.json["interrupted"], outcome.found["verdict"]) == (130, True, "WA")
    assert len(outcome.found["input"]) < outcome.json["original_bytes"]


def test_a_brute_force_that_is_slow_only_on_full_files_gets_fewer_cases_and_not_smaller_ones():
    spec = "input: {cases: {count: 1..1000}, lines: [x], values: {x: 0..1e9}}\n"
    echo = "for _ in range(int(input())):\n    print(input())\n"
    brute = (
        "import time\nfor at in range(int(input())):\n    print(input())\n"
        "    while time.process_time() < at / 100: pass\n"
    )
    wrong = echo.replace("print(input())", "print(int(input()) % 2 ** 29)")
    outcome = stress(wrong, "--time", 120, "--time-limit", 0.5, spec=spec, brute=brute)
    assert outcome.found["input"] == f"1\n{2**29}\n"


def test_a_partial_score_is_measured_against_the_references():
    checker = """
        import sys
        print("points", 7 if open(sys.argv[2]).read() == open(sys.argv[3]).read() else 3, file=sys.stderr)
        sys.exit(7)
    """
    write({"check.py": checker, "p/main/1.in": "1\n1\n", "p/main/1.ans": "1\n"})
    spec = SUM_SPEC + "    checker: check.py\n    tests: {main: {points: 7}}\n"
    found = stress(SUM_OF_POSITIVES, spec=spec).found
    assert (found["input"], found["message"]) == ("1\n-1\n", "it scores 3, and the reference 7")
    assert stress(SUM, "--files", 10, spec=spec).code == 0


def test_answers_that_run_together_are_no_state_leak():
    echo = "for _ in range(int(input())):\n    print(input())\n"
    found = stress(echo.replace("print(input())", "print(input(), end='')"), spec=CASES, brute=echo).found
    assert found["input"] == "2\n0\n0\n"
    assert "right alone, but not together" in found["diagnosis"]


def test_a_stray_answer_stops_no_search():
    write({"p/left over.ans": "1\n"})
    assert stress(SUM_OF_POSITIVES).found["input"] == "1\n-1\n"
    assert "an answer without an input" in judge("run", "p.yaml", "s.py").err


@pytest.mark.parametrize("spec", [SUM_SPEC.replace("1000", "20"), "name: P\n"], ids=["written", "inferred"])
def test_a_search_with_all_its_sources_repeats_whatever_the_jobs(spec, tune):
    tune(first_look_files=30, small_draws_first=10)
    write({"p/1.in": "3\n4 -1 7\n", "p/1.ans": "10\n"})

    def figures(jobs):
        result = stress(SUM, "--files", 90, "-j", jobs, spec=spec).json
        return {key: value for key, value in result.items() if key != "seconds"}

    alone = figures(1)
    assert (alone["files"], alone["distinct"]) == (90, 90)
    assert alone == figures(3)


def test_a_problem_whose_every_input_is_a_stored_test_has_nothing_to_find():
    write({f"p/{x}.{ending}": f"{x}\n" for x in (1, 2) for ending in ("in", "ans")})
    echo = "print(input())\n"
    outcome = stress(echo, "--files", 5, spec="input: {lines: [x], values: {x: 1..2}}\n", brute=echo)
    assert (outcome.code, outcome.json["replayed"], outcome.json["files"]) == (0, 2, 0)


def test_a_failure_met_in_a_stored_test_shrinks_as_far_as_one_that_was_drawn():
    submission = ROOT / "solutions/uva1589/wrong_answer/blockers_kept_between_cases.py"
    outcome = judge("stress", "uva1589", submission, "--seed", 1, "--json")
    pieces = [line for line in outcome.found["input"].splitlines() if line[:1].isalpha()]
    assert (len(pieces), outcome.json["minimal"]) == (4, True)


def test_a_stored_test_at_a_local_minimum_gives_way_to_a_smaller_input():
    needle = [311, 977, 45, 602, 138, 502, 719, 864, 230]
    write({"p/1.in": "9\n" + " ".join(map(str, needle)) + "\n", "p/1.ans": f"{sum(needle)}\n"})
    result = stress(READ + f"print(sum(a) + (a == {needle} or min(a) < 0))\n", "--files", 500).json
    assert (result["counterexample"]["input"], result["origin"]) == ("1\n-1\n", None)


def test_the_manuals_example_works_as_written():
    text = (ROOT / "docs/stress.md").read_text()
    spec, brute, fast, command, shown = re.findall(r"```\w+\n(.*?)```", text, re.DOTALL)
    write({"best.yaml": spec, "brute.py": brute, "fast.py": fast})
    outcome = judge(*shlex.split(command)[1:], "--json")
    assert (outcome.code, *map(outcome.found.get, ("input", "expected", "got"))) == (1, shown, "-1\n", "0\n")


def test_the_end_of_the_first_look_loses_no_file_of_a_finite_generator(tune):
    tune(first_look_share=0.003)
    write({"solutions/p/generators.py": "def every():\n    yield from ({'x': x} for x in range(8))\n"})
    slow = "import time\ntime.sleep(0.1)\nprint(int(input()) % 7)\n"
    spec = "input: {lines: [x], values: {x: 0..50}}\n"
    assert (
        stress(slow, "--generator", "every", "--time", 100, spec=spec, brute="print(input())").found["input"]
        == "7\n"
    )


def test_a_generator_that_fails_later_costs_no_counterexample():
    values = " ".join(map(str, range(900, 912)))
    write(
        {
            "p/1.in": f"12\n{values}\n",
            "p/1.ans": "10866\n",
            "solutions/p/generators.py": "def random(rng):\n    {}[0]\n",
        }
    )
    outcome = stress(READ + "print(sum(a) + (min(a) >= 900 and n > 9))\n")
    assert (outcome.code, outcome.found["verdict"], "KeyError" in outcome.err) == (1, "WA", True)


def test_an_empty_input_is_not_run_twice_either():
    write({"gen.py": ""})
    outcome = stress("print(1)", "--generator", "gen.py", "--files", 5, spec="name: P\n", brute="print(1)")
    assert (outcome.json["files"], "ignore its seed" in outcome.err) == (1, True)
