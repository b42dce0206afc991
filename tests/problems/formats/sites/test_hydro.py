"""Hydro's config.yaml and exports."""

import os
import shutil
from pathlib import Path

import pytest

from ojharness.errors import UsageError
from ojharness.execution.streams import Output
from ojharness.judging.comparison import compare
from ojharness.judging.line_comparisons import compare_lines
from ojharness.model import MIB, Comparison, Limits, Tolerance
from ojharness.options import Options, with_limits
from ojharness.problems.formats.load import load_problem, problems_under
from tests.support import ADD, ONLY_SMALL, follow, judge, snapshot, write

pytestmark = pytest.mark.usefixtures("here")


def hydro(config, tests=("1", "2", "3"), folder="p", **files):
    """The test at place `i` adds `i` and 1."""
    for number, name in enumerate(tests, 1):
        write({f"{folder}/{name}.in": f"{number} 1\n", f"{folder}/{name}.out": f"{number + 1}\n"})
    write({f"{folder}/config.yaml": config} | {f"{folder}/{name}.py": text for name, text in files.items()})
    return load_problem(folder)


def cases(*names):
    return "[" + ", ".join(f"{{input: {name}.in, output: {name}.out}}" for name in names) + "]"


def groups(problem):
    return [(one.name, one.aggregate, one.points, one.members) for one in problem.scoring.members]


def test_the_manuals_examples():
    assert follow("hydro-luogu-and-dmoj.md") == 1


def test_tests_are_found_by_name_and_share_the_points():
    problem = hydro("type: default\n", ["a1", "a10", "a2", "sample"])
    assert [(test.name, test.points) for test in problem.tests] == [("a1", 33), ("a2", 33), ("a10", 34)]
    assert (problem.limits, problem.comparison.mode) == (Limits(1.0, 256 * MIB), "lines")
    assert "sample.in: Hydro finds only the tests whose names have a number" in problem.notes[0]
    problem = hydro("subtasks: [{id: 2, score: 70, cases: []}]\n", ["d1-1", "d1-2", "d2_1", "题3-1"], "q")
    assert groups(problem) == [
        ("subtask 1", "min", 15, ("d1-1", "d1-2")),
        ("subtask 2", "min", 70, ("d2_1",)),
        ("subtask 3", "min", 15, ("题3-1",)),
    ]
    write({"r/config.yml": "time: 2s\n"} | {f"r/{name}": "1\n" for name in ("input1.txt", "output1.txt")})
    write({"r/s.in2": "1\n", "r/s.ou2": "1\n"})
    assert [test.answer.name for test in load_problem("r").tests] == ["r/output1.txt", "r/s.ou2"]


def test_subtasks_score_by_their_type_and_their_dependencies():
    config = f"""
        subtasks:
          - {{id: 1, score: 5, if: [3], cases: {cases(1)}}}
          - {{id: 2, score: 11, type: sum, cases: {cases(1, 2, 3)}}}
          - {{id: 3, score: 20, cases: {cases(2, 3)}}}
          - {{id: 4, type: max, cases: {cases(3, 1)}}}
          - {{id: 5, score: 30, if: [6], cases: {cases(2)}}}
          - {{id: 6, score: 4, cases: {cases(1)}}}
    """
    hydro(config)
    write({"s.py": ONLY_SMALL})
    scores = {one["name"]: one["score"] for one in judge("run", "p", "s.py", "--json").first["scores"]}
    assert [scores[f"subtask {id}"] for id in range(1, 7)] == [0, 7, 0, 30, 30, 4]
    assert scores["(total)"] == 71


def test_dependencies_count_from_0_only_where_they_must():
    subtasks = (
        f"subtasks:\n- {{cases: {cases(1)}}}\n- {{cases: {cases(2)}}}\n- {{if: %s, cases: {cases(3)}}}\n"
    )
    assert hydro(subtasks % "[1]").scoring.members[2].needs == ("subtask 1",)
    problem = hydro(subtasks % "[0, 1]")
    assert problem.scoring.members[2].needs == ("subtask 1", "subtask 2")
    assert "a recent Hydro counts from 1" in problem.notes[0]


def test_a_subtask_that_hydro_skips_only_advises():
    problem = hydro(f"subtasks:\n- {{cases: {cases(3)}}}\n- {{score: 100, if: [1], cases: {cases(1)}}}\n")
    assert [test.advisory for test in problem.tests] == [True, False]
    assert problem.scoring.members[1].needs == ()


def test_each_test_is_held_to_its_own_limits_unless_flags_replace_them():
    config = """
        time: 2000
        memory: 128MB
        subtasks:
          - time: 0.05s
            cases: [{input: 1.in, output: 1.out}, {input: 1.in, output: 1.out, time: 1s, memory: 32768k}]
          - cases: [{input: 1.in, output: 1.out}]
    """
    problem = hydro(config)
    assert problem.limits == Limits(2.0, 128 * MIB)
    assert [test.limits for test in problem.tests] == [Limits(0.05, 128 * MIB), Limits(1.0, 32 * MIB), None]
    flat = with_limits(problem, Options(time_limit=3, memory_limit=64))
    assert ([test.limits for test in flat.tests], flat.notes) == ([None] * 3, [])
    write({"s.py": f"import time\nwhile time.process_time() < 0.1: pass\nheld = b'x' * (40 << 20)\n{ADD}"})
    for flags, verdicts in (((), ["TLE", "MLE", "AC"]), (("--time-limit", 1), ["AC", "MLE", "AC"])):
        outcome = judge("run", "p", "s.py", "--json", *flags)
        assert [test["verdict"] for test in outcome.first["tests"]] == verdicts
    assert "1 s and 32 MiB for 1#2" in outcome.json["notes"][0]
    assert "limits that differ by test" in judge("export", "p", "--out", "out").err


@pytest.mark.parametrize(
    ("type", "checker", "scores"),
    [
        ("hustoj", "sys.exit(read(args[1]) != read(args[2]))", [33, 33, 0]),
        ("qduoj", "sys.exit(sum(map(int, read(args[0]).split())) != int(read(args[1])))", [33, 33, 0]),
        (
            "lemon",
            "print(args[3] if read(args[1]) == read(args[2]) else 5, file=open(args[4], 'w'))",
            [33, 33, 5],
        ),
        (
            "syzoj",
            "print(100 if read('user_out') == read('answer') else 50 * ('<' in read('code')))",
            [33, 33, 17],
        ),
        (
            "kattis",
            "print(2, file=open(args[2] + 'score.txt', 'w')); sys.exit(42 + (input() == '0'))",
            [33, 33, 2],
        ),
        (
            "testlib",
            "sys.exit({'2': 'ok', '3': 'points 0.5', '0': 'wrong answer score(3)'}[read(args[1])])",
            [33, 16, 3],
        ),
    ],
)
def test_checker_types(type, checker, scores):
    text = f"import sys\nargs = sys.argv[1:]\nread = lambda name: open(name).read().strip()\n{checker}\n"
    hydro(f"checker_type: {type}\nchecker: chk.py\n", chk=text)
    write({"s.py": ONLY_SMALL})
    result = judge("run", "p", "s.py", "--json").first
    assert ([test["score"] for test in result["tests"]], result["verdict"]) == (scores, "WA")


def test_a_checker_that_crashes_gives_no_verdict():
    hydro("checker_type: hustoj\nchecker: {file: chk.py, lang: py.py3}\n", ["1"], chk="1 / 0\n")
    write({"s.py": ADD})
    assert judge("run", "p", "s.py", "--json").first["verdict"] == "JE"


def test_an_interactor_and_extra_files():
    config = """
        type: interactive
        interactor: talk.py
        user_extra_files: [step.py]
        judge_extra_files: [secret.py]
        cases: [{input: /dev/null, output: /dev/null}]
    """
    talk = "import sys\nprint(open('secret.py').read(), flush=True)\nsys.exit(f'points {input()} ')\n"
    hydro(config, [], talk=talk, step="STEP = 5\n", secret="20")
    write(
        {"s.py": "import os, step\nassert not os.path.exists('secret.py')\nprint(int(input()) + step.STEP)\n"}
    )
    assert judge("run", "p", "s.py", "--json").first["score"] == 25


def test_other_keys():
    config = """
        filename: sum
        checker_type: testlib
        checker: rcmp4
        langs: [cc.cc14o2, py.py3, pas]
        time_limit_rate: {py.py3: 3, cc: 1}
        detail: false
        colour: red
    """
    problem = hydro(config, gen="")
    assert (problem.io_files, problem.comparison.tolerance) == (("sum.in", "sum.out"), Tolerance(1e-4, 1e-4))
    assert (problem.languages, problem.allowances) == (("cpp", "python3", "pascal"), (("python", 3, 1),))
    assert "config.yaml:7:1: the key 'colour' has no meaning here" in problem.notes[0]
    assert problem.note_on_unused[0].endswith(": detail, gen.py")
    write({"s.py": "import sys\nprint(sys.stdin.read() or 2, file=open('sum.out', 'w'))\n"})
    result = judge("run", "p", "s.py", "--test", "1", "--json").first
    assert (result["verdict"], result["time_limit_s"]) == ("AC", 3)


@pytest.mark.parametrize(
    ("mode", "output", "is_right"),
    [
        ("strict", b"1 2\r\n3", True),
        ("strict", b"1 2 \n3\n", False),
        ("strict", b"1 2\n3\n\n", False),
        ("whole-lines", b"1 2\n3\n\n", True),
        ("whole-lines", b"1 2\n3 \n", False),
        ("token-lines", b"\n 1\t2 \r\n \n\r3", True),
        ("token-lines", b"1\n2\n3\n", False),
    ],
)
def test_comparisons_by_line(mode, output, is_right):
    assert (compare_lines(Comparison(mode), Output(b"1 2\n3\n"), Output(output)) is None) == is_right


@pytest.mark.parametrize(
    ("answer", "output", "longer"),
    [
        (b"1\n", b"1 \t\r\n\r\n\n", None),
        (b"1\n\n2\n", b"1\n \n2", None),
        (b"1\n \n", b"1\n\t\n\n", None),
        (b"1\n", b"1\n \n", "output"),
        (b"1\n\n ", b"1\n \n", "answer"),
        (b"", b" ", "output"),
    ],
)
def test_a_last_line_of_only_spaces_counts(answer, output, longer):
    found = compare(hydro("type: default\n").comparison, Output(answer), Output(output))
    assert (found and found.message.split()[1]) == longer


def test_an_export_opens_as_a_folder_and_as_a_zip_of_one_or_many():
    for number in (1, 2):
        hydro("time: 3s\n", folder=f"all/{number}/testdata", std=ADD)
        write({f"all/{number}/problem.yaml": f"pid: P{number}\ntitle: Sum\ntag: [easy]\n"})
        write({f"all/{number}/problem_zh.md": "Add them.\n"})
    os.remove("all/2/testdata/config.yaml")
    one = load_problem(shutil.make_archive("one", "zip", "all", "1"))
    assert (one.id, one.name, one.kind, one.limits.time_s) == ("P1", "Sum", "hydro", 3)
    assert one.statement.read() == b"Add them.\n"
    assert one.reference.path.endswith("std.py")
    many = shutil.make_archive("many", "zip", "all")
    assert [load_problem(path).limits.time_s for path in problems_under(Path(many))] == [3, 1]
    with pytest.raises(UsageError, match=r"name one, such as many.zip/1"):
        load_problem("many.zip")
    with pytest.raises(UsageError, match="leads outside"):
        load_problem("many.zip/../x")
    before = snapshot("all")
    write({"s.py": ONLY_SMALL})
    assert judge("stress", "all/1", "s.py", "--json").found["verdict"] == "WA"
    assert snapshot("all") == before


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("type: submit_answer\n", "1:7: this is a submit-answer problem"),
        ("multi_pass: 2\n", "1:13: this is a multi-pass problem"),
        ("type: interactive\n", "1:7: an interactive problem needs an `interactor`"),
        ("checker_type: ccr\n", "1:15: unknown value 'ccr'"),
        ("checker_type: testlib\nchecker: chk.cc\n", "2:10: there is no file called 'chk.cc'"),
        ("checker_type: testlib\nchecker: uncmp\n", "2:10: the checker 'uncmp' is no file"),
        ("user_extra_files: [compile.sh]\n", "1:20: compile.sh replaces"),
        ("time: 2\n", "1:7: a bare 2 means milliseconds"),
        ("memory: lots\n", "1:9: 'lots' is not a size"),
        (f"cases: {cases(1, 9)}\n", "1:47: there is no file called '9.in'"),
        ("cases: [{input: ../secret}]\n", "1:17: the path ../secret leads outside"),
        (f"subtasks: [{{if: [1], cases: {cases(1)}}}]\n", "1:12: subtask 1 depends on itself"),
        (
            f"subtasks:\n- {{type: max, cases: {cases(1, 2)}}}\n- {{if: [1], cases: {cases(3)}}}\n",
            "3:8: whether subtask 1",
        ),
        (f"subtasks: [{{cases: {cases(1)}}}, {{score: 5}}]\n", "1:53: subtask 2 has no tests"),
    ],
)
def test_refusals_name_their_place(config, message):
    write({"secret": "1\n"})
    with pytest.raises(UsageError) as refusal:
        hydro(config)
    assert f"p/config.yaml:{message}" in str(refusal.value)


@pytest.mark.parametrize("name", ["4.in", "4.ans", "more/4.in"])
def test_half_a_test_is_refused(name):
    write({f"p/{name}": "1\n"})
    with pytest.raises(UsageError, match=f"p/{name}: Hydro (would leave it out|finds no tests in a folder)"):
        hydro("time: 1s\n")


def test_a_search_holds_a_stored_test_to_its_own_limit():
    hydro("cases: [{input: 1.in, output: 1.out, time: 50ms}, {input: 2.in, output: 2.out}]\n", ("1", "2"))
    write({"slow.py": "import time\nwhile time.process_time() < 0.15:\n    pass\n" + ADD})
    found = judge("stress", "p", "slow.py", "--files", 1, "--shrink-time", 0.01, "--json").found
    assert (found["verdict"], "50 ms" in found["message"]) == ("TLE", True)
