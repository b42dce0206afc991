"""An exported package judges as its problem does, and says what it cannot hold."""

import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml

from ojharness.commands.export import adapter, export
from ojharness.execution.streams import Output
from ojharness.judging.comparison import compare
from ojharness.model import Comparison, Tolerance
from ojharness.options import Options
from ojharness.problems.formats.load import load_problem
from tests.support import ADD, additions, judge, needs, snapshot, write

pytestmark = pytest.mark.usefixtures("here")

VERSIONS = ("legacy", "2025-09")
CONTRACT = "input: {lines: [a b], values: {a b: 1..99}}\n"
SMALL = "a, b = map(int, input().split())\nprint(a + b if a < 2 else 0)\n"
TESTLIB_CHECKER = (
    "import sys\nsys.exit(open(sys.argv[2], 'rb').read().split() != open(sys.argv[3], 'rb').read().split())\n"
)
# Each gives a quarter of a test's 40 points for 0.
SCORING = {
    "testlib": """
        import sys
        is_right = open(sys.argv[2]).read() == open(sys.argv[3]).read()
        print("points", {full} if is_right else {full} / 4, file=sys.stderr)
        sys.exit(7)
    """,
    "kattis": """
        import sys
        is_right = sys.stdin.read() == open(sys.argv[2]).read()
        print({full} if is_right else {full} / 4, file=open(sys.argv[3] + "score.txt", "w"), flush=True)
        sys.exit(42)
    """,
}


def workspace(spec="", files=(), tests=2):
    additions(1, "testcases/add/sample")
    additions(tests, "testcases/add/main")
    write(
        {
            "problems/add/problem.yaml": CONTRACT + spec,
            "solutions/add/reference.py": ADD,
            "solutions/add/wrong_answer/small.py": SMALL,
            **dict(files),
        }
    )


def exported(out="out", version="legacy", problem="add"):
    outcome = judge("export", problem, "--out", out, "--format", version, "-j", 1)
    assert outcome.code == 0, outcome.err
    return " ".join(outcome.err.split())


def refusal(out="out", version="legacy", problem="add"):
    outcome = judge("export", problem, "--out", out, "--format", version, "-j", 1)
    assert outcome.code == 2
    return " ".join(outcome.err.split())


def results(problem, *paths):
    paths = paths or ("solutions/add/reference.py", "solutions/add/wrong_answer/small.py")
    ran = judge("run", problem, *paths, "--lang", "python", "-j", 1, "--json").json
    return [(one["verdict"], one["score"]) for one in ran["submissions"]]


def settings(path):
    return yaml.safe_load(Path(path).read_text())


@pytest.mark.parametrize(
    ("spec", "files", "version"),
    [
        ("", {}, "legacy"),
        ("checker: lines\n", {}, "2025-09"),
        ("checker: check.py\n", {"problems/add/check.py": TESTLIB_CHECKER}, "legacy"),
        (
            "checker: check.py:same\n",
            {"problems/add/check.py": "def same(_, got, answer):\n    return got == answer\n"},
            "2025-09",
        ),
    ],
    ids=["tokens", "lines", "testlib", "function"],
)
def test_an_export_judges_like_its_original(spec, files, version):
    workspace(spec, files)
    exported(version=version)
    assert results("out") == [("AC", None), ("WA", None)]


@pytest.mark.parametrize("out", ["out", "out.zip"])
@pytest.mark.parametrize("version", VERSIONS)
def test_a_tolerance_survives(version, out):
    workspace("checker: {float: 1e-6}\n", {"near.py": "print(2.0000001)", "far.py": "print(2.0001)"}, tests=1)
    exported(out, version)
    assert results(out, "far.py", "near.py") == [("WA", None), ("AC", None)]
    if (version, out) == ("2025-09", "out"):  # Without its quotes, BAPCtools drops all the flags.
        assert "'1e-06'" in Path("out/data/secret/test_group.yaml").read_text()


@pytest.mark.parametrize("mode", ["tokens", "lines", "exact"])
def test_the_adapters_comparisons_are_ours(mode):
    tolerance = Tolerance(0.1, 0.0) if mode == "tokens" else None
    rules = {"mode": mode, "ignore_case": True} | ({"absolute": 0.1, "relative": 0.0} if tolerance else {})
    outputs = [
        b"1 A\n2\n",
        b"1 a\n2",
        b"1 a \n2\n\n",
        b"1\na 2\n",
        b"1.1 a\n2\n",
        b"1.11 a\n2\n",
        b"1 a\n",
        b"",
    ]
    for output in [*outputs, b"nan a\n2\n", b"1e999999999999999999999 a\n2\n", b"1" * 5000 + b" a\n2\n"]:
        ours = compare(Comparison(mode, True, tolerance), Output(b"1 a\n2\n"), Output(output)) is None
        assert adapter.compare(rules, b"1 a\n2\n", output)[0] == ours, output


@pytest.mark.parametrize("version", VERSIONS)
def test_groups_keep_their_scores_and_solutions_go_where_they_pass(version):
    groups = """tests:
      easy: {points: 10}
      main: {points: 20, score: sum, needs: easy}
      both: {points: 30, needs: [main]}
      last: {points: 40, needs: sample}
expect: {wrong_answer/small.py: {score: 60}}
"""
    files = {
        "testcases/add/easy/1.in": "1 2\n",
        "testcases/add/last/1.in": "1 3\n",
        "solutions/add/wrong_answer/zero.py": "print(0)",
        "sample.py": SMALL.replace("a < 2", "(a, b) != (1, 1)"),
        "easy.py": SMALL.replace("a < 2", "b != 2"),
    }
    workspace(groups, files)
    notes = exported(version=version)
    programs = ("easy.py", "sample.py", "solutions/add/reference.py", "solutions/add/wrong_answer/small.py")
    expected = [("WA", 40), ("WA", 20), ("AC", 100), ("WA", 60)]
    assert results("out", *programs) == results("add", *programs) == expected
    filed = {path.name: path.parent.name for path in Path("out/submissions").glob("*/*.py")}
    assert filed["zero.py"] == "wrong_answer"
    if version == "legacy":
        assert filed["small.py"] == "partially_accepted"
        assert "cannot state the score" in notes
    else:
        assert settings("out/submissions/submissions.yaml")["wrong_answer/small.py"] == {"score": 60}


@pytest.mark.parametrize(
    ("protocol", "unit", "full", "version"),
    [
        ("testlib", "points", 40, "legacy"),
        ("testlib", "percent", 100, "2025-09"),
        ("kattis", "fraction", 1, "legacy"),
    ],
)
def test_a_checkers_partial_scores_survive(protocol, unit, full, version):
    spec = f"checker: {{program: check.py, protocol: {protocol}, scores: {unit}}}\n"
    spec += "tests: {main: {points: 40}, more: {points: 40, needs: main}}\n"
    files = {"problems/add/check.py": SCORING[protocol].format(full=full), "testcases/add/more/1.in": "1 5\n"}
    workspace(spec, files)
    exported(version=version)
    # A Kattis checker accepts the output to which it gives a part, so the group that needs it scores.
    assert results("out") == [("AC", 80), ("AC", 50) if protocol == "kattis" else ("WA", 10)]
    assert results("add", "solutions/add/wrong_answer/small.py")[0][1] == (50 if protocol == "kattis" else 10)


@pytest.mark.parametrize("version", VERSIONS)
def test_an_interactor_keeps_its_checker_and_its_samples(version):
    interactor = """
        import sys
        print(open(sys.argv[1]).read(), end="", flush=True)
        open(sys.argv[2], "w").write(input())
    """
    files = {
        "problems/add/talk.py": interactor,
        "problems/add/check.py": TESTLIB_CHECKER,
        "testcases/add/sample/1.interaction": b"<1 1\r\n>2",
    }
    workspace("interactor: talk.py\nchecker: check.py\n", files)
    exported(version=version)
    assert results("out") == [("AC", None), ("WA", None)]
    assert Path("out/data/sample/01-sample-1.interaction").read_bytes() == b"<1 1\n>2\n"


@pytest.mark.parametrize("version", VERSIONS)
def test_validators_demand_a_groups_own_constraints(version):
    spec = "validator: val.py\ntests: {low: {values: {a: 1..5}, rules: [a < b]}}\n"
    validator = "import sys\nsys.exit(sys.argv[1:] == ['--group', 'low'] and input() == '4 7')\n"
    workspace(spec, {"testcases/add/low/1.in": "2 3\n", "problems/add/val.py": validator})
    exported(version=version)

    def is_valid(group, data):
        write({(path := next(Path("out/data/secret").glob(f"*-{group}/*.in"))): data})
        return judge("validate", "out", path, "-j", 1).code == 0

    assert [is_valid("low", data) for data in ("2 3\n", "6 7\n", "3 3\n", "4 7\n")] == [True, *[False] * 3]
    assert [is_valid("main", data) for data in ("4 7\n", "100 1\n")] == [True, False]


def test_a_cms_task_keeps_its_checker_and_its_subtasks():
    head = "name: t\ntitle: T\ntime_limit: 1\nmemory_limit: 256\ninfile: ''\noutfile: ''\nn_input: 2\n"
    scores = "score_type: GroupMin\nscore_type_parameters: [[40, 1], [60, 1]]\n"
    write(
        {
            "t/task.yaml": head + scores,
            "t/check/checker.py": "import sys\nprint(open(sys.argv[3]).read())\n",
            "t/gen/validator.py": "",
            "t/sol/solution.py": "print(1)",
            "half.py": "print(int(input()) / 2)",
            **{
                f"t/{kind}/{kind}{number}.txt": f"{number}\n"
                for kind in ("input", "output")
                for number in (0, 1)
            },
        }
    )
    exported(problem="t")
    assert results("out", "half.py") == results("t", "half.py") == [("WA", 30)]


def test_graders_are_included_files():
    write(
        {
            "t/task.yaml": "name: t\ntime_limit: 1\nmemory_limit: 256\ninfile: ''\noutfile: ''\nn_input: 1\n",
            "t/gen/validator.py": "",
            "t/sol/grader.c": '#include "t.h"\n#ifdef EVAL\nint main() { return solve(); }\n#endif\n',
            "t/sol/t.h": "int solve(void);\n",
            "t/sol/solution.c": '#include "t.h"\nint solve(void) { return 0; }\n',
            "t/input/input0.txt": "1\n",
            "t/output/output0.txt": "",
        }
    )
    needs("c")
    assert "DOMjudge would not compile" in refusal("t.zip", problem="t")
    exported(problem="t")
    assert judge("run", "out", "out/submissions/accepted/solution.c", "-j", 1).code == 0


def test_headers_that_kattis_would_not_find_are_written_in():
    needs("c")
    files = {
        "sum.c": '#include <stdio.h>\n#include "lib/io.h"\n#include "lib/add.c"\nint main() { io(add); }\n',
        "lib/add.c": '#include "io.h"\nint add(int a, int b) { return a + b; }\n',
        "lib/io.h": '#pragma once\nvoid io(int f(int, int)) { int a, b; scanf("%d%d", &a, &b); '
        'printf("%d", f(a, b)); }\n',
    }
    workspace("reference: sum.c\n", {f"solutions/add/{name}": text for name, text in files.items()}, tests=1)
    exported()
    assert [path.name for path in Path("out/submissions/accepted").iterdir()] == ["sum.c"]
    assert judge("run", "out", "out/submissions/accepted/sum.c", "-j", 1).code == 0


def test_a_problem_without_a_sample_is_told_that_bapctools_wants_one():
    workspace()
    assert "no sample" not in exported("with", "2025-09")
    Path("testcases/add/sample").rename("testcases/add/first")
    assert "no sample" in exported("without", "2025-09")


def test_credits_follow_each_version():
    workspace("author: [Ann Lee, Bo]\nlicense: CC BY-SA\nlimits: {time: 1.25s}\n")
    exported("old")
    exported("new", "2025-09")
    old, new = settings("old/problem.yaml"), settings("new/problem.yaml")
    assert (old["author"], old["license"], Path("old/.timelimit").read_text()) == (
        "Ann Lee, Bo",
        "cc by-sa",
        "1.25\n",
    )
    assert (new["credits"], new["license"]) == ({"authors": ["Ann Lee", "Bo"]}, "cc by-sa")
    assert (new["limits"]["time_limit"], new["limits"]["time_resolution"]) == (1.25, 0.01)


@pytest.mark.parametrize(
    ("spec", "version", "cause"),
    [
        ("license: cc0\n", "legacy", "needs an owner"),
        ("files: {input: a.in}\n", "legacy", "named files"),
        ("tests: {main: {points: 2.5}}\n", "2025-09", "only whole points"),
        ("tests: {main: {points: 1}, unbuilt: {points: 1, files: 1}}\n", "legacy", "points and no tests"),
    ],
)
def test_what_would_be_judged_differently_is_refused(spec, version, cause):
    workspace(spec)
    assert cause in refusal(version=version)
    assert not Path("out").exists()


def test_names_are_padded_and_only_an_untouched_export_is_replaced():
    workspace(tests=12)
    exported()
    inputs = sorted(Path("out/data/secret").glob("*.in"))
    assert [path.read_text() for path in inputs] == [f"{number} 1\n" for number in range(1, 13)]
    write({"out/.git/HEAD": "mine"})
    exported(version="2025-09")
    assert not Path("out/problem_statement").exists()
    assert Path("out/.git/HEAD").read_text() == "mine"
    for name in ("out/data/secret/02-main-1.ans", "mine/notes.txt"):
        write({name: "keep"})
        before = snapshot(folder := name.partition("/")[0])
        assert name.partition("/")[2] in refusal(folder)
        assert snapshot(folder) == before


@pytest.mark.parametrize("out", ["out", "out.zip"])
def test_a_failed_export_leaves_the_old_one_whole(out, monkeypatch):
    workspace()
    exported(out)
    write({"testcases/add/main/1.ans": "changed\n"})
    before = snapshot(".")

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("ojharness.commands.export.package.answer_of", interrupt)
    with pytest.raises(KeyboardInterrupt):
        export(load_problem("add"), Path(out), Options(jobs=1))
    assert snapshot(".") == before


def test_a_zip_is_what_domjudge_imports_and_its_bytes_repeat():
    files = {
        "problems/add/check.py": "from lib.same import *\n",
        "problems/add/lib/same.py": TESTLIB_CHECKER,
        "solutions/add/accepted/two/main.py": "import other\n",
        "solutions/add/accepted/two/other.py": ADD,
    }
    workspace("checker: check.py\n", files)
    for name in ("a.zip", "b.zip", "b.zip"):
        export(load_problem("add"), Path(name), Options(jobs=1), render_page=lambda *_: b"<p>")
    assert Path("a.zip").read_bytes() == Path("b.zip").read_bytes()
    with zipfile.ZipFile("a.zip") as archive:
        names = archive.namelist()
        assert {"problem.yaml", ".timelimit", "problem.html", "submissions/accepted/two/"} <= set(names)
        assert not [name for name in names if re.match("output_validators/checker/.*/", name)]
        assert archive.getinfo("output_validators/checker/run").external_attr >> 16 & 0o777 == 0o755
        assert json.loads(archive.read("output_validators/checker/adapter.json"))["checkers"]
    assert results("a.zip") == [("AC", None), ("WA", None)]
    with zipfile.ZipFile("b.zip", "a") as archive:
        archive.writestr("problem.pdf", "mine")
    assert "no untouched export" in refusal("b.zip")


def test_xiangqi_goes_without_its_advisory_tests_and_with_a_validator_that_stands_alone():
    assert "left out 1 advisory test" in exported("x", problem="uva1589")
    assert not list(Path("x").rglob("*facing*"))

    def exit_code(data):
        return subprocess.run(
            [sys.executable, "-SsB", "x/input_validators/contract/main.py"], input=data, capture_output=True
        ).returncode

    assert exit_code(b"2 1 4\nG 10 5\nR 6 4\n\n0 0 0\n") == 42
    assert exit_code(b"2 1 5\nG 10 5\nR 1 1\n\n0 0 0\n") == exit_code(b"2 1 4\nG 10 5\nR 6 4\n0 0 0\n") == 43


def test_an_export_verifies():
    workspace("tests: {main: {points: 100, score: sum}}\n")
    exported()
    assert judge("verify", "out", "-j", 1, "--json").findings("error") == ""


def test_a_java_class_of_any_name_still_starts():
    needs("java")
    code = (
        "public class Foo { public static void main(String[] a) { var s = new java.util.Scanner(System.in); "
        "System.out.println(s.nextInt() + s.nextInt()); } }"
    )
    workspace(files={"solutions/add/accepted/sol.java": code}, tests=1)
    assert "no allowance for Java" in exported()
    folder = Path("out/submissions/accepted/sol")
    assert sorted(path.name for path in folder.iterdir()) == ["Foo.java", "Main.java"]
    assert judge("run", "out", folder, "-j", 1).code == 0
