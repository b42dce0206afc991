import subprocess
import sys
from pathlib import Path

import pytest

from ojharness.formats.kattis.latex import statement_in_latex
from tests.support import ADD, additions, judge, needs, snapshot, write

pytestmark = pytest.mark.usefixtures("here")

CONTRACT = "input: {lines: [a b], values: {a b: 1..99}}\n"
TESTLIB_CHECKER = (
    "import sys\nsys.exit(open(sys.argv[2], 'rb').read().split() != open(sys.argv[3], 'rb').read().split())\n"
)
SCORING_CHECKER = """
    import sys
    is_right = open(sys.argv[2], "rb").read().split() == open(sys.argv[3], "rb").read().split()
    print("points 1" if is_right else "wrong answer", file=sys.stderr)
    sys.exit(7 if is_right else 1)
"""


def workspace(spec="", files=()):
    additions(1, "testcases/add/sample")
    additions(12, "testcases/add/main")
    write(
        {
            "problems/add/problem.yaml": CONTRACT + spec,
            "solutions/add/reference.py": ADD,
            "solutions/add/wrong_answer/small.py": (
                "a, b = map(int, input().split())\nprint(a + b if a < 9 else 0)\n"
            ),
            **dict(files),
        }
    )


def results(problem):
    submissions = judge("compare", problem, "--no-groups", "--repeat", 0, "--json").json["submissions"]
    return [(Path(one["path"]).stem, one["verdict"], one["score"]) for one in submissions]


@pytest.mark.parametrize(
    ("spec", "files"),
    [
        ("", {}),
        ("checker: lines\n", {}),
        ("checker: {float: 1e-6}\n", {}),
        (
            "checker: check.py\nvalidator: val.py\n",
            {"problems/add/check.py": TESTLIB_CHECKER, "problems/add/val.py": "a, b = input().split()\n"},
        ),
        (
            "checker: {program: check.py, scores: fraction}\ntests: {main: {points: 100}}\n",
            {"problems/add/check.py": SCORING_CHECKER},
        ),
        (
            "checker: check.py:same\n",
            {
                "problems/add/check.py": (
                    "def same(_, got, answer):\n    return got.split() == answer.split()\n"
                )
            },
        ),
        (
            "tests: {easy: {points: 40}, main: {points: 60, needs: easy}}\n",
            {"testcases/add/easy/1.in": "2 2\n"},
        ),
    ],
    ids=["tokens", "lines", "floats", "testlib", "testlib points", "function", "scored"],
)
def test_an_export_judges_like_its_original(spec, files):
    workspace(spec, files)
    assert judge("export", "add", "--out", "out/add").code == 0
    assert results("out/add") == results("add")
    assert judge("verify", "out/add", "--json").findings("error") == ""


def test_names_are_padded_and_nothing_is_overwritten():
    workspace()
    assert judge("export", "add", "--out", "add2").code == judge("export", "add", "--out", "add2").code == 0
    inputs = sorted(Path("add2/data/secret").glob("*.in"))
    assert [path.read_text() for path in inputs] == [f"{number} 1\n" for number in range(1, 13)]
    write({"mine/notes.txt": "keep"})
    assert judge("export", "add", "--out", "mine").code == 2
    assert snapshot("mine") == {"mine/notes.txt": b"keep"}


def test_xiangqi_goes_without_its_advisory_tests_and_with_a_validator_that_stands_alone():
    assert "left out 1 advisory test" in judge("export", "uva1589", "--out", "x").err
    assert not list(Path("x").rglob("*facing*"))

    def exit_code(data):
        return subprocess.run(
            [sys.executable, "-SsB", "x/input_validators/contract/main.py"], input=data, capture_output=True
        ).returncode

    assert exit_code(b"2 1 4\nG 10 5\nR 6 4\n\n0 0 0\n") == 42
    assert exit_code(b"2 1 5\nG 10 5\nR 1 1\n\n0 0 0\n") == exit_code(b"2 1 4\nG 10 5\nR 6 4\n0 0 0\n") == 43


def test_a_java_class_of_any_name_still_starts():
    needs("java")
    code = (
        "public class Foo { public static void main(String[] a) { var s = new java.util.Scanner(System.in); "
        "System.out.println(s.nextInt() + s.nextInt()); } }"
    )
    workspace(files={"solutions/add/accepted/sol.java": code})
    judge("export", "add", "--out", "out")
    assert sorted(path.name for path in Path("out/submissions/accepted/sol").iterdir()) == [
        "Foo.java",
        "Main.java",
    ]
    assert ("sol", "AC", None) in results("out")


def test_markdown_becomes_latex():
    latex = statement_in_latex(
        "A & B", "# Title\n\n## Input\n\n100% of `a_i`, with $a_i \\le 10^9$ and *more*:\n\n- one\n"
    )
    assert latex == (
        "\\problemname{A \\& B}\n\n\\section*{Input}\n\n"
        "100\\% of \\texttt{a\\_i}, with $a_i \\le 10^9$ and \\emph{more}:\n"
        "\n\\begin{itemize}\n\\item{} one\n\\end{itemize}\n"
    )
