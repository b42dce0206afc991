"""What we could judge only in part, or not under its own settings, is read in full or refused."""

import zlib

import pytest

from ojharness.errors import UsageError
from ojharness.options import Options
from ojharness.problems.formats.load import load_problem
from ojharness.suites.run.time_limit import settle_limits
from tests.support import ADD, additions, judge, write

pytestmark = pytest.mark.usefixtures("here")

MODERN = "problem_format_version: 2025-09\nlimits: {time_limit: 1}\n"


def kattis(tests, files=()):
    write({f"p/data/{name}.{ending}": "1\n" for name in tests for ending in ("in", "ans")})
    write({"p/problem.yaml": MODERN} | {f"p/{name}": text for name, text in dict(files).items()})
    return load_problem("p")


@pytest.mark.parametrize(
    "sign",
    [
        "generators/gen.py",
        "data/generator.sh",
        "data/Secret/1.in",
        "data/secret/a b.in",
    ],
)
def test_samples_alone_are_refused_where_other_tests_were_meant(sign):
    assert kattis(["sample/1"]).test_faults == ()
    kattis([], {sign: "[", "s.py": ADD})
    outcome = judge("run", "p", "p/s.py")
    assert outcome.code == 2
    assert "p/data/secret has no tests" in outcome.err


def test_a_plan_that_cannot_be_read_may_hold_more_tests():
    [fault] = kattis(["secret/1"], {"generators/generators.yaml": "["}).test_faults
    assert "not valid YAML" in fault
    assert "tests may be missing" in fault


def test_a_kattis_file_with_an_invalid_name_is_as_good_as_removed():
    files = dict.fromkeys(
        [
            "data/secret/1.files/a b.txt",
            "submissions/accepted/a.py",
            "submissions/accepted/a (1).py",
            "input_validators/v copy.py",
            "output_validator/check.py",
            "output_validator/check (old).py",
            "include/python3/lib copy.py",
        ],
        ADD,
    )
    problem = kattis(["secret/1", "secret/1 (old copy)", "secret/old copy/1"], files)
    assert [(test.name, test.files) for test in problem.tests] == [("secret/1", ())]
    assert (len(problem.solutions), problem.validators, problem.included) == (1, (), (("python3", ()),))
    assert [name for name, _ in problem.checkers[0].source.files] == ["check.py"]
    assert "ignored p/data/secret/1 (old copy).in" in "\n".join(
        one.message for one in problem.diagnostics if one.severity == "warning"
    )


@pytest.mark.parametrize(
    ("name", "text", "judge_name"),
    [
        ("config.yaml", "type: default\ntime: 200ms\n", "Hydro"),
        ("config.yaml", "type: interactive\n", "Hydro"),
        ("config.yml", "1.in:\n  memoryLimit: 1024\n", "Luogu"),
        ("init.yml", "points: 5\n", "DMOJ"),
        ("info.toml", "timelimit = 5.0\n", "Library Checker"),
    ],
)
def test_another_judges_settings_are_found_at_any_depth(name, text, judge_name):
    additions(1, "all/a/b/testdata")
    write({f"all/a/b/{name}": text})
    with pytest.raises(UsageError, match=judge_name):
        load_problem("all")
    with pytest.raises(UsageError, match=f"{name} has the limits"):
        settle_limits(load_problem("all/a/b/testdata"), Options())


@pytest.mark.parametrize(
    ("name", "text", "flags"),
    [
        ("meta.toml", "time_limit = 5\n", {"time_limit": 5}),
        ("task.json", '{"timeLimit": 5, "memoryLimit": 9}', {"time_limit": 5, "memory_limit": 9}),
        ("sum.yaml", "limits: {time: 5s}\n", {"time_limit": 5}),
        ("Settings.cfg", zlib.compress(b"<ExamInformation/>"), {"time_limit": 5}),
        ("Config.ini", "1\n1.in|1.ans|1|100\n", {"time_limit": 5}),
        ("testdata.yaml", "output_validator_flags: float_tolerance 1e-6\n", {"tolerance": 1e-6}),
        ("checker.cpp", '#include "testlib.h"\n', {"checker": "tokens"}),
        ("spj.py", "import sys\nopen(sys.argv[1])\n", {"checker": "tokens"}),
    ],
)
def test_settings_among_plain_tests_are_refused_until_flags_state_them(name, text, flags):
    additions(1)
    write({f"t/{name}": text})
    with pytest.raises(UsageError, match=f"t/{name} .*, or pass --"):
        settle_limits(load_problem("t"), Options())
    assert settle_limits(load_problem("t"), Options(**flags)).tests


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("check.py", "import subprocess, sys\nsubprocess.run(sys.argv[1])\n"),
        ("checker.cpp", "int main(int argc, char **argv)\n{ return 0; }\n"),
        ("Checker.java", "class Checker { public static void main(String args[]) throws Exception {} }\n"),
        ("check/notes.txt", "to do\n"),
        ("package.json", '{"scripts": {"checker": "node c.js"}}'),
        ("docker-compose.yml", "resources:\n  limits: {cpus: 1}\n"),
        (".gitlab-ci.yml", "checker:\n  script: make\n"),
    ],
)
def test_a_contestants_own_file_is_no_checker_and_no_setting(name, text):
    additions(1)
    write({f"t/{name}": text})
    assert load_problem("t").unread_settings == ()


def test_a_packages_tests_are_not_judged_without_it():
    kattis(["secret/1"])
    additions(1, "p/mine")
    with pytest.raises(UsageError, match="holds tests of p, which has its own settings"):
        settle_limits(load_problem("p/data/secret"), Options())
    assert load_problem("p/mine").unread_settings == ()


def test_a_spec_without_a_time_limit_takes_domjudges():
    write({"p/problem.yaml": "name: A\n", "p/.timelimit": "0.5\n"})
    assert load_problem("p").limits.time_s == 0.5


@pytest.mark.parametrize(
    "pair",
    [
        *(("1.inp", "1.out"), ("1.in", "1.ok"), ("1.IN", "1.SOL"), ("1.dat", "1.ans"), ("inp/1", "out/1")),
        *(
            ("1.Dat", "1.Sol"),
            ("in/1.dat", "out/1.ok"),
            ("I.1", "O.1"),
            ("a/i.01", "a/O.01"),
            ("s.i1", "s.o1"),
        ),
    ],
)
def test_rarer_endings_pair_up(pair):
    write({f"t/{name}": "1\n" for name in (*pair, "notes.sol", "table.dat")})
    problem = load_problem("t")
    assert [(test.input.name, test.answer.name) for test in problem.tests] == [
        tuple(f"t/{one}" for one in pair)
    ]
    assert problem.test_faults == ()


@pytest.mark.parametrize(
    "pattern", [("%d.dat", "%d.sol"), ("%d.in", "%d.ok"), ("I.%d", "O.%d"), ("s.i%d", "s.o%d")]
)
def test_half_a_test_is_not_passed_over(pattern):
    data, answer = pattern
    write({f"t/{name}": "1\n" for name in (data % 1, answer % 1, data % 2, answer % 3, "job.o77", "map.exp")})
    problem = load_problem("t")
    assert [test.answer is None for test in problem.tests] == [False, True]
    assert problem.test_faults == (f"t/{answer % 3}: an answer without an input",)


def test_a_themis_program_may_use_the_streams_or_the_files():
    for number in (1, 2):
        write(
            {f"SUM/Test0{number}/SUM.INP": f"{number} 1\n", f"SUM/Test0{number}/SUM.OUT": f"{number + 1}\n"}
        )
    redirect = "import sys\nsys.stdin, sys.stdout = open('{0}.{1}'), open('{0}.{2}', 'w')\n"
    write({"a.py": ADD, "b.py": redirect.format("SUM", "INP", "OUT") + ADD, "d.py": "print(2)\n"})
    write({"c.py": redirect.format("sum", "inp", "out") + ADD})
    outcome = judge("run", "SUM", "a.py", "b.py", "c.py", "d.py", "--json", "-j", 1)
    assert outcome.verdicts == {"a.py": "AC", "b.py": "AC", "c.py": "AC", "d.py": "WA"}


def cms_task(recipe):
    at_most = "import sys\nassert int(open(sys.argv[1]).read()) <= {}\n"
    write({"t/gen/small.py": at_most.format(10), "t/gen/large.py": at_most.format(100)})
    write({"t/task.yaml.orig": "time_limit: 1\n", "t/sol/solution.py": "print(input())\n"})
    write({"t/gen/make.py": "import sys\nprint(sys.argv[1])\n"})
    write({"t/gen/cases.gen": ": GEN make gen/make.py N\n" + recipe.replace("; ", "\n")})


@pytest.mark.parametrize(
    ("recipe", "refuser"),
    [
        (": VAL a gen/small.py; : VAL b gen/large.py; : SUBTASK 9; 50", "small.py"),
        (": VAL a gen/small.py; : VAL default gen/large.py; : SUBTASK 9; 50", None),
        (": VAL a gen/large.py; : VAL b gen/small.py; : SUBTASK 9; 50; : SUBTASK 9; : VAL b; 51", "small.py"),
        (": VAL a gen/small.py; : VAL b gen/large.py; : SUBTASK 9; 5; : SUBTASK 9; : VAL b; 50", None),
    ],
)
def test_each_subtask_of_cases_gen_has_its_validator(recipe, refuser):
    cms_task(recipe)
    errors = judge("verify", "t", "--json", "-j", 1).findings("error")
    assert f"{refuser} refuses it" in errors if refuser else errors == ""


def test_a_constraint_of_cases_gen_binds_its_subtask():
    recipe = ": CONSTRAINT 1 <= $N; : SUBTASK 9; : CONSTRAINT $N<10; : CONSTRAINT $M = 0; {}; : SUBTASK 9; {}"
    cms_task(recipe.format(9, 10))
    assert len(load_problem("t").tests) == 2
    for numbers in ((10, 10), (9, 0)):
        cms_task(recipe.format(*numbers))
        with pytest.raises(UsageError, match="break the constraint"):
            load_problem("t")
