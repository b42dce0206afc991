"""Which one program is meant: in a folder, among references, and under --lang."""

from pathlib import Path

import pytest

from ojharness.base.diagnostics import Diagnostics
from ojharness.errors import UsageError
from ojharness.model import Problem
from ojharness.problems.formats.load import load_problem
from ojharness.suites.run.submissions import collect, load_program, own_solutions
from tests.support import ADD, additions, judge, write

pytestmark = pytest.mark.usefixtures("here")

C_MAIN = "int main() {}\n"
JAVA_MAIN = "public static void main(String[] a) {}"


def folder_program(files):
    write({f"subs/{name}": text for name, text in files.items()})
    return load_program(Problem("p"), "subs", None, Diagnostics())


@pytest.mark.parametrize(
    "files",
    [
        {"ann.py": ADD, "bob.py": "print(0)\n"},
        {"ann.py": ADD, "bob.cpp": C_MAIN},
        {"ann/main.py": ADD, "bob/main.py": ADD},
        {"main.py": ADD, "bob.py": ADD},
        {"ann.py": "import shared\n", "bob.py": "import shared\n", "shared.py": ADD},
        {"a.c": '#include "b.h"\n' + C_MAIN, "b.h": "", "b.c": C_MAIN},
        {"A.java": f"class A {{ {JAVA_MAIN} }}", "B.java": f"class B {{ {JAVA_MAIN} }}"},
    ],
)
def test_a_folder_of_several_programs_is_refused(files):
    with pytest.raises(UsageError, match=r"subs: it holds 2 programs \(.+, .+\); name one of them"):
        folder_program(files)


@pytest.mark.parametrize(
    ("files", "main"),
    [
        ({"solve.py": "import fast_io\n", "fast_io.py": ADD, "unused.py": "def f(): pass\n"}, "solve.py"),
        ({"main.py": ADD, "test_it.py": "import main\nprint(1)\n"}, "main.py"),
        ({"z.c": C_MAIN, "lib.c": f"#ifdef TEST\n{C_MAIN}#endif\n"}, "z.c"),
        ({"Z.java": f"class Z {{ A a; {JAVA_MAIN} }}", "A.java": f"class A {{ {JAVA_MAIN} }}"}, "Z.java"),
    ],
)
def test_a_program_of_several_files_starts_at_its_top(files, main):
    assert folder_program(files).main == main


def test_a_search_refuses_such_a_folder_on_either_side():
    additions(1)
    write({"subs/ann.py": ADD, "subs/bob.py": ADD, "s.py": ADD})
    for words in (["stress", "t", "subs"], ["shrink", "t", "s.py", "t/1.in", "--against", "subs"]):
        outcome = judge(*words)
        assert outcome.code == 2
        assert "it holds 2 programs (ann.py, bob.py)" in outcome.err


def test_a_packages_folder_starts_at_main_or_is_skipped():
    additions(1, "p/data/secret")
    names = ("one/main.py", "one/gen.py", "two/a.py", "two/b.py")
    write({f"p/submissions/accepted/{name}": ADD for name in names})
    problem = load_problem("p")
    assert [one.source.main for one in problem.solutions] == ["main.py"]
    assert "it holds 2 programs" in problem.notes[0]
    assert load_program(problem, "p/submissions/accepted/one", None, Diagnostics()).main == "main.py"


@pytest.mark.parametrize(
    ("spec", "files"),
    [
        ("name: A\n", ["solutions/a/reference.py", "solutions/a/reference.c"]),
        ("name: A\n", ["solutions/a/reference.py", "solutions/a/Reference.java"]),
        ("name: A\n", ["problems/a/reference.py", "solutions/a/reference.py"]),
        ("reference: r.py\n", ["problems/a/r.py", "solutions/a/r.py"]),
        ("tests: {all: {generate: [gen 1]}}\n", ["solutions/a/gen.py", "solutions/a/gen.c"]),
    ],
)
def test_two_files_for_one_role_are_refused(spec, files):
    write({"problems/a/problem.yaml": spec} | dict.fromkeys(files, ""))
    with pytest.raises(UsageError) as refusal:
        load_problem("a")
    assert all(name in str(refusal.value) for name in files)


def test_a_spec_may_choose_between_two_references():
    write({"p/problem.yaml": "reference: reference.c\n", "p/reference.py": "", "p/reference.c": ""})
    assert load_problem("p").reference.path == "p/reference.c"


def test_a_cms_task_with_two_official_solutions_is_refused():
    write({"t/task.yaml": "time_limit: 1\n", "t/input/input0.txt": "1 2\n", "t/sol/solution.py": ADD})
    Path("t/sol/soluzione.py").symlink_to("solution.py")
    assert load_problem("t").reference.path == "t/sol/solution.py"
    write({"t/sol/solution.c": C_MAIN})
    with pytest.raises(UsageError, match=r"sol/solution\.c, sol/solution\.py"):
        load_problem("t")


def test_lang_applies_to_the_packages_own_solutions_that_it_fits():
    additions(1, "p/data/secret")
    write({"p/problem.yaml": "problem_format_version: 2025-09\nconstants: {K: 7}\n"})
    write({"p/submissions/accepted/a.py": "print({{K}})\n", "p/submissions/accepted/b.cpp": C_MAIN})
    problem = load_problem("p")
    assert [one.source.language.id for one in own_solutions(problem, Diagnostics(), "python")] == [
        "python",
        "cpp",
    ]
    assert own_solutions(problem, Diagnostics(), "cpp17")[1].source.language.id == "cpp17"
    for source in (
        collect(problem, ["p/submissions"], "python", Diagnostics())[0].source,
        load_program(problem, "p/submissions/accepted/a.py", "python", Diagnostics()),
    ):
        assert (source.language.id, source.files[0][1].read()) == ("python", b"print(7)\n")


def test_compare_runs_a_packages_solutions_under_lang():
    write({"p/data/secret/1.in": "", "p/data/secret/1.ans": "cpython\n", "p/.timelimit": "5\n"})
    write({"p/submissions/accepted/a.py": "import sys\nprint(sys.implementation.name)\n"})
    outcome = judge("compare", "p", "--lang", "python", "--repeat", 0, "-j", 1, "--json")
    assert outcome.verdicts == {"a.py": "AC"}
