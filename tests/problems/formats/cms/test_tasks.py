"""CMS tasks mean here what they do to CMS, or to task-maker where only that reads them."""

import shutil
from pathlib import Path

import pytest

from ojharness.base.blobs import CHUNK
from ojharness.errors import UsageError
from ojharness.execution.streams import Output
from ojharness.judging.line_comparisons import compare_lines
from ojharness.model import Comparison
from ojharness.problems.formats.load import load_problem
from tests.support import follow, judge, needs, write

pytestmark = pytest.mark.usefixtures("here")

HEAD = "name: echo\ntitle: Echo\ntime_limit: 1\nmemory_limit: 64\n"
STREAMS = "infile: ''\noutfile:\n"
ECHO = "print(input())\n"
# The output is the outcome. The answer is the second argument.
CHECKER = """
    import sys
    assert open(sys.argv[2]).read() == "answer\\n"
    print(open(sys.argv[3]).read())
    print("translate:partial", file=sys.stderr)
"""


def task(settings="", inputs=("1", "2", "3"), head=HEAD + STREAMS, answer=None):
    write({"t/task.yaml": head + settings, "echo.py": ECHO})
    for number, text in enumerate(inputs):
        write(
            {f"t/input/input{number}.txt": f"{text}\n", f"t/output/output{number}.txt": f"{answer or text}\n"}
        )


def stated(score_type, parameters):
    return f"n_input: 3\nscore_type: {score_type}\nscore_type_parameters: {parameters}\n"


def result(path="echo.py", problem="t"):
    first = judge("run", problem, path, "--json", "-j", 1).first
    return first["verdict"], first["score"]


def subtasks():
    return [
        (group.name, group.points, " ".join(group.members)) for group in load_problem("t").scoring.members
    ]


def test_the_manuals_task_is_built_and_verified():
    assert follow("polygon-and-cms.md") == 2


def test_files_are_the_default_and_a_zip_works():
    task("total_value: 30\n", ["1"], HEAD)
    write({"files.py": "open('output.txt', 'w').write(open('input.txt').read())\n"})
    assert result("files.py", shutil.make_archive("other", "zip", ".", "t")) == ("AC", 30)
    assert result(problem="t/task.yaml") == ("WA", 0)


def test_an_early_task_has_its_settings_beside_it():
    task()
    shutil.move("t/task.yaml", "t.yaml")
    write(
        {"t.yaml": "nome_breve: eco\r\ntimeout: 0.5\r\nmemlimit: 32\r\nrisultati: 0, 2\r\n".encode("utf-16")}
    )
    problem = load_problem("t")
    assert (problem.id, problem.limits.time_s, problem.limits.memory_bytes) == ("eco", 0.5, 32 << 20)
    assert not any(test.is_sample for test in problem.tests)


def test_a_public_test_is_a_sample_only_if_contestants_are_given_its_input():
    task("public_testcases: 0, 1\n")
    write({"t/att/t.input0.txt": Path("t/input/input1.txt").read_bytes()})
    assert [test.is_sample for test in load_problem("t").tests] == [False, True, False]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (stated("Sum", 5), [("tests", 15, "000 001 002")]),
        (stated("GroupMin", "[[40, 1], [60, 2]]"), [("subtask 0", 40, "000"), ("subtask 1", 60, "001 002")]),
        (stated("GroupMul", "[[1, '001'], [2, '002']]"), [("subtask 0", 1, "001"), ("subtask 1", 2, "002")]),
        (stated("GroupMin", "[[9, '.*[02]$']]"), [("subtask 0", 9, "000 002")]),
        (stated("GroupMin", "[{max_score: 9, testcases: ['002']}]"), [("subtask 0", 9, "002")]),
        ("score_type: GroupMin\nscore_type_parameters: [[100, 3]]\n", [("tests", 100, "000 001 002")]),
    ],
)
def test_the_subtasks_of_a_score_type(settings, expected):
    task(settings)
    assert subtasks() == expected


def test_gen_gives_subtasks_and_their_dependencies():
    task()
    write({"t/gen/GEN": "# ST: 10\n#STNAME: a\n1 # one\n\n#ST: 20\n#COPY: x\n# 5\n#ST: 70\n#STDEP: a\n3\n"})
    assert subtasks() == [("a", 10, "000"), ("subtask 1", 20, "001"), ("subtask 2", 70, "000 002")]
    write({"not_one.py": "print(max(2, int(input())))\n"})
    assert result("not_one.py") == ("WA", 20)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (stated("Sum", 10), 17.5),
        (stated("GroupMin", "[[40, 1], [60, 2]]"), 55),
        (stated("GroupMin", "[[40, '00[01]'], [60, '.*']]"), 35),
        (stated("GroupMul", "[[20, 1], [80, 2]]"), 30),
        (stated("GroupThreshold", "[[40, '00[12]', 0.25], [60, '00[12]', 0.5]]"), 60),
    ],
)
def test_a_checkers_outcomes_become_points(settings, expected):
    task(settings, ["1", "0.5", "0.25"], answer="answer")
    write({"t/check/checker.py": CHECKER})
    assert result() == ("WA", expected)


def test_a_checker_without_an_outcome_in_range_is_at_fault():
    task(inputs=["fine", "2"], answer="answer")
    write({"t/cor/correttore.py": CHECKER})
    tests = judge("run", "t", "echo.py", "--json", "-j", 1).first["tests"]
    assert [test["verdict"] for test in tests] == ["JE", "JE"]


def test_a_checker_may_be_an_executable():
    task(inputs=["1"])
    write({"t/check/checker": Path(shutil.which("echo")).read_bytes()})
    assert "not a number: 'input.txt correct_output.txt user_" in judge("run", "t", "echo.py").out


@pytest.mark.parametrize(
    ("answer", "output", "is_right"),
    [
        (b"1 2\n3\n", b" 1\t 2 \r\n3\n \n\n", True),
        (b"1 2\n", b" " * (CHUNK - 2) + b"1   2", True),
        (b"1 2\n", b"1\n2\n", False),
        (b"1\n2\n", b"1\n\n2\n", False),
        (b"1\n", b"\n1\n", False),
        (b"1 2\n", b"12\n", False),
        (b"a\n", b"A\n", False),
    ],
    ids=range(7),
)
def test_white_diff(answer, output, is_right):
    assert (compare_lines(Comparison("white-diff"), Output(answer), Output(output)) is None) == is_right


def test_cases_gen_names_its_programs():
    recipe = """
        : GEN default gen/a.py n
        : GEN twice gen/b.py
        : VAL default gen/v.py $ST_NAME $INPUT
        : SUBTASK 40 small ones
        1
        : SUBTASK 60 large
        : RUN twice "2"
    """
    write(
        {
            "t/task.yaml.orig": "title: Echo\ntime_limit: 1\nmemory_limit: 64\n",
            "t/gen/cases.gen": recipe,
            "t/gen/a.py": "import sys\nprint(sys.argv[1])\n",
            "t/gen/b.py": "import sys\nprint(sys.argv[1] * int(open('limiti.yaml').read()))\n",
            "t/gen/limiti.yaml": "2\n",
            "t/gen/v.py": "import sys\nassert ('large' in sys.argv) == ('22' in open(sys.argv[2]).read())\n",
            "t/sol/solution.py": ECHO,
            "large.py": "print(22)\n",
        }
    )
    assert result("large.py") == ("WA", 60)


def test_a_check_that_a_solution_breaks_is_an_error():
    task(stated("GroupMin", "[[40, 1], [60, 2]]"))
    write({"t/sol/one.py": "# @check-accepted: *0\n# @check-time-limit-exceeded: *1\nprint(1)\n"})
    errors = judge("verify", "t", "--json", "-j", 1).findings("error")
    assert "got WA on 001 (against @check-time-limit-exceeded: subtask 1)" in errors


def test_a_python_grader_imports_the_submission_by_the_tasks_name():
    task(inputs=["1"])
    write({"t/sol/grader.py": "import echo\nprint(echo.f())\n", "t/sol/mine.py": "def f(): return 2\n"})
    outcome = judge("run", "t", "t/sol/mine.py", "--json")
    assert (outcome.code, outcome.first["message"]) == (1, "expected 1, got 2")


def test_a_grader_is_compiled_with_the_submission():
    needs("c")
    task(inputs=["1"])
    write(
        {
            "t/sol/grader.c": '#include <stdio.h>\n#include "echo.h"\nint main() { printf("%d", one()); }\n',
            "t/sol/echo.h": "int one(void);\n",
            "t/sol/echo.c": "int one(void) { return 2; }\n",
            "t/sol/one.c": '#include "echo.h"\n#ifdef EVAL\nint one(void) { return 1; }\n#endif\n',
        }
    )
    assert (result("t/sol/one.c"), result()) == (("AC", 100), ("CE", 0))


@pytest.mark.parametrize(
    ("settings", "files", "cause"),
    [
        ("output_only: True\n", {}, "an output-only task"),
        ("", {"check/manager.cpp": ""}, "a communication task, since it has check/manager.cpp"),
        ("task_type: TwoSteps\n", {}, "a task of the type TwoSteps"),
        ("", {"check/checker.pas": ""}, "Pascal is not among our languages"),
        ("", {"check/checker.exe": ""}, "a checker is check/checker or cor/correttore"),
        ("n_input: 4\n", {}, "input3.txt: this test is missing"),
        ("n_input: 3\n", {"gen/GEN": "1\n"}, "n_input is 3, and t/gen/GEN lists 1 tests"),
        ("", {"gen/GEN": "#COPY: ../echo.py\n"}, "GEN:1: the path ../echo.py leads outside"),
        ("", {"gen/GEN": "1\n#ST: 100\n"}, "GEN:1: this test comes before the first subtask"),
        ("", {"gen/GEN": "#ST: many\n"}, "GEN:1: a subtask's points must be a number"),
        ("", {"gen/GEN": "1\n2\n3\n4\n"}, "GEN:4: this test is not in input/, and there is no gen/generator"),
        (stated("GroupMin", "[[100, 4]]"), {}, "more tests than the 3"),
        (stated("GroupMin", "[[100, 'x']]"), {}, "it matches no test"),
        (stated("Custom", 1), {}, "unknown value 'Custom'"),
        ("public_testcases: 7\n", {}, "numbers of tests from 0 to 2"),
    ],
)
def test_what_cannot_be_judged_is_refused_by_name(settings, files, cause):
    task(settings)
    write({f"t/{name}": text for name, text in files.items()})
    with pytest.raises(UsageError, match=cause):
        load_problem("t")


def test_a_quoted_number_names_tests_and_a_plain_one_counts_them():
    head = "n_input: 101\nscore_type: GroupMin\nscore_type_parameters: "
    task(head + '[[9, "100"]]\n', ["1"] * 101)
    assert subtasks() == [("subtask 0", 9, "100")]
    task(head + "[[9, 100]]\n", [])
    assert len(subtasks()[0][2].split()) == 100
    task(head + '[[9, 100], [1, "100"]]\n', [])
    with pytest.raises(UsageError, match="for every subtask or for none"):
        subtasks()


@pytest.mark.parametrize(
    ("key", "score"), [("", 66.666667), ("score_precision: 0", 67), ("score_precision: 2", 66.67)]
)
def test_the_total_is_rounded_to_a_stated_precision(key, score):
    task(key)
    write({"not_one.py": "print(max(2, int(input())))\n"})
    assert result("not_one.py") == ("WA", score)
