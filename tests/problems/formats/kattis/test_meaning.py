"""Each key and file of a Kattis package works as its format says, or is named as ignored."""

import os
import subprocess
import zipfile
from pathlib import Path

import pytest

from ojharness.problems.formats.load import load_problem
from tests.support import judge, needs, write

pytestmark = pytest.mark.usefixtures("here")

MODERN = "problem_format_version: 2025-09\n"
SCORED = MODERN + "type: scoring\n"
ECHO = "print(input())\n"
SCORES_THE_OUTPUT = (
    "import sys\nopen(sys.argv[3] + {!r}, 'wb').write(sys.stdin.buffer.read())\nsys.exit({})\n"
)


def package(spec, files=(), tests=("secret/1",)):
    """The answer to each test is its input, 1. The names in `files` are within the package."""
    write({f"p/data/{name}.{ending}": "1\n" for name in tests for ending in ("in", "ans")})
    write({"p/problem.yaml": spec, "p/.timelimit": "2\n", "s.py": ECHO})
    write({f"p/{name}": text for name, text in dict(files).items()})


def run(program="s.py", problem="p"):
    return judge("run", problem, program, "--lang", "python", "--json").first


def checking(condition):
    return f"import os, sys\nsys.exit(42 if {condition} else 43)\n"


def test_a_validator_gets_flags_then_arguments_and_both_sets_of_files():
    wants = "sys.argv[1:] == ['f', 'a'] and open('own.txt').read() + open('in/x.txt').read() == 'ox'"
    package(
        MODERN,
        {
            "input_validators/v/v.py": checking(wants),
            "input_validators/v/own.txt": "o",
            "input_validators/other.sh": '[ "$*" = a ] && exit 42\n',
            "data/secret/test_group.yaml": "input_validator_args: {v: [f]}\n",
            "data/secret/1.yaml": "args: [a]\n",
            "data/secret/1.files/in/x.txt": "x",
        },
    )
    write({"new.in": "2\n"})
    assert judge("verify", "p").code == 0
    assert judge("validate", "p", "p/data/secret/1.in", "new.in").code == 0


def test_a_stored_test_is_shrunk_under_its_own_flags_and_arguments():
    package(
        MODERN,
        {
            "input_validators/v.py": checking("int(sys.argv[1]) <= int(input())"),
            "data/secret/1.yaml": "input_validator_args: ['7']\nargs: [x]\n",
            "data/secret/2.yaml": "input_validator_args: ['0']\n",
            "data/secret/1.in": "900\n",
            "data/secret/1.ans": "900\n",
            "submissions/accepted/a.py": ECHO,
        },
        ("secret/1", "secret/2"),
    )
    write({"s.py": "import sys\nprint(input() + ''.join(sys.argv[1:]))\n"})
    found = judge("shrink", "p", "s.py", "p/data/secret/1.in", "--lang", "python", "--json").found
    assert 7 <= int(found["input"]) < 900


@pytest.mark.parametrize("place", ["data", "data/secret", "data/secret/a", "data/secret/a/b"])
def test_arguments_are_inherited_from_any_folder_above(place):
    package(
        MODERN,
        {f"{place}/test_group.yaml": "output_validator_args: [float_tolerance, 1e-3]\n"},
        ["secret/a/b/1"],
    )
    write({"s.py": "print(1.0001)\n"})
    assert run()["verdict"] == "AC"


@pytest.mark.parametrize(
    ("flags", "wanted"), [("{name: v, flags: x y}", ["x", "y"]), ("{name: v.py, flags: x}", ["x"]), ("v", [])]
)
def test_a_legacy_group_chooses_its_output_validator(flags, wanted):
    files = {
        "output_validators/v.py": checking(f"sys.argv[4:] == {wanted}"),
        "output_validators/w.py": checking(False),
    }
    package("validation: custom\n", {**files, "data/testdata.yaml": f"output_validator_flags: {flags}\n"})
    assert run()["verdict"] == "AC"


@pytest.mark.parametrize(
    "line", ["timelimit = 5", "TimeLimit='5.0'", 'name = "A"\r\ntimelimit = "5" ; slow\r']
)
def test_domjudges_time_limit_applies(line):
    package("", {"domjudge-problem.ini": line + "\n"})
    os.remove("p/.timelimit")
    write({"t/1.in": "", "t/1.out": "", "t/domjudge-problem.ini": line})
    assert [load_problem(name).limits.time_s for name in "pt"] == [5, 5]


def test_expected_results_tags():
    tagged = "# @EXPECTED_RESULTS@: {}\n{}\n".format
    package(
        "",
        {
            "submissions/mixed/met.py": tagged("CORRECT, wrong-answer", "print(2)"),
            "submissions/mixed/missed.py": tagged("CORRECT,TIMELIMIT", "print(2)"),
            "submissions/mixed/broken.py": tagged("COMPILER-ERROR", "("),
            "submissions/rejected/missed.py": tagged("TIMELIMIT", "print(2)"),
        },
    )
    results = judge("compare", "p", "--json").json["submissions"]
    assert sorted(Path(one["path"]).name for one in results if not one["as_expected"]) == ["missed.py"] * 2
    assert len(results) == 4


@pytest.mark.parametrize(
    ("included", "text"),
    [
        ({"default/words.txt": "1"}, "print(open('words.txt').read())"),
        (
            {
                "python3/__main__.py": "import s, io_\nprint(s.f(io_.read()))",
                "python3/io_.py": "read = input",
            },
            "def f(x): return x",
        ),
        ({"python3/io_.py": "def read(): return input()"}, "import io_\nprint(io_.read())"),
        ({"python3numpy/driver.py": "import s\nprint(s.f(input()))"}, "def f(x): return x"),
        ({"python3/io_.py": "def read(): return input()"}, "print(1)"),
    ],
    ids=["data", "driver", "library", "driver by another name", "unused library"],
)
def test_included_files(included, text):
    package(MODERN, {f"include/{name}": content for name, content in included.items()})
    write({"s.py": text})
    assert run()["verdict"] == "AC"


def test_a_java_driver_does_not_overwrite_the_class_that_it_calls():
    needs("java")
    driver = "public class Main { public static void main(String[] a) { System.out.println(Work.one()); } }"
    package("", {"include/java/Main.java": driver})
    write({"Work.java": "class Work { static int one() { return 1; } }"})
    assert judge("run", "p", "Work.java").code == 0


def test_an_own_submission_is_run_as_its_package_describes_it():
    files = {
        "submissions/accepted/two/main.py": "print(input() * 2)\n",
        "submissions/accepted/two/real.py": "print({{one}})\n",
        "submissions/submissions.yaml": "accepted/two: {entrypoint: real.py}\n",
    }
    package(MODERN + "constants: {one: 1}\n", files)
    assert judge("run", "p", "p/submissions/accepted", "--json").verdicts == {"two": "AC"}


@pytest.mark.parametrize(
    ("spec", "text", "verdict", "words"),
    [
        ("languages: [cpp]", ECHO, "CE", "not among its languages"),
        ("languages: python3numpy", ECHO, "AC", ""),
        ("limits: {code: 1}", ECHO + "#" * 1024, "CE", "over its limit of 1 KiB"),
        ("limits: {output: 1}", ECHO + "import sys\nsys.stderr.write('x' * 2**20)", "OLE", "standard error"),
        ("", ECHO + "open('f', 'w')", "AC", "allow_file_writing"),
    ],
)
def test_limits_on_submissions(spec, text, verdict, words):
    package(f"{MODERN}{spec}\n")
    write({"s.py": text})
    out = judge("run", "p", "s.py", "--lang", "python")
    assert f"{verdict} s.py" in out.out
    assert words in out.out + out.err


def test_a_legacy_sample_scores_and_no_errors_is_a_flag():
    files = {
        "output_validators/v.py": SCORES_THE_OUTPUT.format("score.txt", 42),
        "data/testdata.yaml": "grader_flags: no_errors\n",
    }
    package("type: scoring\nvalidation: custom score\n", files, ("sample/1", "secret/1"))
    write({"s.py": "print(7)\n"})
    assert run()["score"] == 14
    assert judge("show", "p").err == ""


def test_a_pass_fail_secret_is_worth_its_own_maximum():
    files = {"data/secret/test_group.yaml": "score_aggregation: pass-fail\n"}
    files |= {"data/secret/a/test_group.yaml": "max_score: 30\n", "data/secret/b/test_group.yaml": ""}
    package(SCORED, files, ("secret/a/1", "secret/b/1"))
    assert run()["score"] == 100
    write({"p/data/secret/b/1.ans": "2\n"})
    assert run()["score"] == 0


@pytest.mark.parametrize(
    ("settings", "file", "code", "output", "words"),
    [
        ("max_score: unbounded", "other.txt", 42, 1, "wrote no score.txt"),
        ("max_score: unbounded", "score_multiplier.txt", 42, 1, "wrote no score.txt"),
        ("max_score: unbounded", "score.txt", 42, -1, "a negative score"),
        ("score_aggregation: pass-fail", "score.txt", 42, 1, "takes no score"),
        ("", "score.txt", 43, 1, "rejected an output, and still wrote score.txt"),
        ("", "score.txt", 42, 101, "worth 100"),
        ("max_score: 0", "score.txt", 42, 5, "worth 0"),
    ],
)
def test_a_score_that_the_format_forbids_is_a_judge_error(settings, file, code, output, words):
    package(
        SCORED,
        {
            "output_validator/v.py": SCORES_THE_OUTPUT.format(file, code),
            "data/secret/test_group.yaml": settings,
        },
    )
    write({"s.py": f"print({output})\n"})
    first = run()
    assert first["verdict"] == "JE"
    assert words in first["message"]


@pytest.mark.parametrize("bounds", ["range: 0 100\n", ""])
def test_the_lowest_score_is_the_best_where_the_objective_says_so(bounds):
    files = {
        f"submissions/{name}.py": f"print({score})\n"
        for name, score in {
            "accepted/best": 0,
            "partially_accepted/also_best": 0,
            "partially_accepted/worst": 100,
        }.items()
    }
    files |= {
        "output_validators/v.py": SCORES_THE_OUTPUT.format("score.txt", 42),
        "data/testdata.yaml": bounds,
    }
    package("type: scoring\nvalidation: custom score\ngrading: {objective: min}\n", files)
    results = judge("compare", "p", "--json", "--repeat", 0).json["submissions"]
    assert [Path(one["path"]).stem for one in results if not one["as_expected"]] == ["also_best"]


def test_the_time_limit_follows_from_the_tests_that_a_slow_submission_must_pass():
    needs("c")
    slow = (
        "#include <stdio.h>\n#include <time.h>\nint main() { while (getchar() "
        "== 'h' || clock() < 130000) rewind(stdin); puts(\"1\"); }\n"
    )
    files = {
        "submissions/time_limit_exceeded/t.c": slow,
        "submissions/submissions.yaml": "time_limit_exceeded/t.c: {secret/*-easy: {permitted: [AC]}}\n",
        "data/secret/2-hard.in": "h\n",
    }
    package(MODERN + "limits: {time_resolution: 0.2}\n", files, ("secret/1-easy", "secret/2-hard"))
    os.remove("p/.timelimit")
    outcome = judge("verify", "p", "--json")
    assert (outcome.code, outcome.json["problems"][0]["run"]["time_limit_s"]) == (0, 0.4)


@pytest.mark.parametrize(
    ("spec", "files", "note"),
    [
        (
            "validation: custom",
            {"output_validators/v.py": "", "output_validators/v.ctd.template": ""},
            "v.ctd.template",
        ),
        ("", {"output_validators/v.py": ""}, "does not say `validation: custom`"),
        ("validator_flag: x", {}, "did you mean 'validator_flags'?"),
        ("limits: {memroy: 5}", {}, "did you mean 'memory'?"),
        ("", {"data/testdata.yaml": "grader_flags: best\n"}, "no flag 'best'"),
        ("", {"data/secret/testdata.yaml": "input_validator_flags: {name: v, flags: x}\n"}, "is called 'v'"),
        ("", {"data/secret/test_group.yaml": ""}, "is problem_format_version missing?"),
        ("", {"data/secret/2.txt": ""}, "2.txt: it is no part of a test"),
        ("", {"includes/cpp/a.h": ""}, "did you mean 'include'?"),
        (MODERN, {"data/secret/1.yaml": "arg: [x]\n"}, "did you mean 'args'?"),
        (MODERN, {"submissions/submissions.yaml": "gone.py: {}\n"}, "matches no submission"),
        (
            "uuid: 1",
            {"attachments/a": "", "data/invalid_input/1.in": ""},
            "uuid, attachments/, data/invalid_input/",
        ),
    ],
)
def test_what_is_ignored_is_named(spec, files, note):
    package(spec, files)
    outcome = judge("show", "p")
    assert outcome.code == 0
    assert note in outcome.err


@pytest.mark.parametrize(
    "key", ["memory", "output", "code", "validation_time", "compilation_memory", "time_multiplier"]
)
def test_an_absurd_limit_is_refused(key):
    package(f"limits: {{{key}: 1e20}}\n")
    outcome = judge("run", "p", "s.py")
    assert outcome.code == 2
    assert f"p/problem.yaml:1:{12 + len(key)}: {key} may be at most" in outcome.err


def test_odd_names_and_links_load_in_a_folder_and_in_a_zip():
    names = ["secret/1.5", "secret/_a.in", "secret/g.files/1", "secret/g.in/1", "secret/h.ans/1"]
    package(
        MODERN + "limits:\n  memory: ~\n",
        {
            "data/secret/UP.IN": "1\n",
            "data/secret/UP.Ans": "1\n",
            "shared/lib/same.py": (
                "import sys\nsys.exit(42 if input() == open(sys.argv[2]).read().strip() else 43)\n"
            ),
            "output_validator/__main__.py": "import lib.same\n",
        },
        names,
    )
    links = {
        "data/sample": "secret/linked",
        "data/secret/linked": "g.in",
        "data/secret/z.in": "../sample/1.in",
        "data/secret/z.ans": "z.in",
        "output_validator/lib": "../shared/lib",
        "shared/lib/again": "..",
    }
    for name, target in links.items():
        os.symlink(target, f"p/{name}")
    with zipfile.ZipFile("p.ZIP", "w") as archive:
        for path in subprocess.check_output(["find", "p", "!", "-type", "d"], text=True).split():
            entry = zipfile.ZipInfo(f"./outer/{path}")
            entry.external_attr = os.lstat(path).st_mode << 16
            archive.writestr(entry, os.readlink(path) if os.path.islink(path) else Path(path).read_bytes())
    expected = ["sample/1", *sorted([*names, "secret/UP", "secret/linked/1", "secret/z"])]
    for problem in ("p", "p.ZIP"):
        assert [(test["name"], test["verdict"]) for test in run(problem=problem)["tests"]] == [
            (name, "AC") for name in expected
        ]


def two_groups(a, b, files=()):
    groups = {
        f"data/secret/{name}/test_group.yaml": f"max_score: {most}\n"
        for name, most in zip("ab", (a, b), strict=True)
    }
    package(SCORED, groups | dict(files), ("secret/a/1", "secret/b/1"))


def test_an_old_group_file_that_is_left_over_changes_no_score():
    two_groups(40, 60, {"data/invalid_input/testdata.yaml": "", "data/secret/testdata.yaml": ""})
    assert run()["score"] == 100
    assert "ignored p/data/secret/testdata.yaml" in judge("show", "p").err


def test_a_score_above_the_maximum_is_a_judge_error():
    two_groups(60, 60)
    assert run()["message"] == "the score of secret is 120, and its maximum is 100"


def test_a_demand_holds_for_every_group_that_it_names_and_must_name_one():
    demands = "accepted: {secret/*: {score: 60}, secret: {score: 100}, secret/typo: {required: [TLE]}}\n"
    two_groups(40, 60, {"submissions/accepted/a.py": ECHO, "submissions/submissions.yaml": demands})
    outcome = judge("verify", "p", "--json")
    assert "scored 40, not 60, on secret/a" in outcome.findings("error")
    assert "'secret/typo' is no key, and matches no test" in outcome.findings("warning")


def test_an_awaited_message_is_found_late_in_a_long_one():
    checker = (
        "import sys\nopen(sys.argv[3] + 'judgemessage.txt', 'w').write('x' * 9000 + 'END')\nsys.exit(43)\n"
    )
    files = {
        "submissions/wrong_answer/a.py": ECHO,
        "submissions/submissions.yaml": "wrong_answer: {message: END}",
    }
    package(MODERN, {"output_validator/v.py": checker, **files})
    assert judge("verify", "p").code == 0


def test_a_tests_folder_and_an_included_one_of_the_same_name_are_merged():
    package(MODERN, {"include/default/x/a": "1", "include/default/x/b": "no", "data/secret/1.files/x/b": ""})
    write({"s.py": "print(open('x/a').read() + open('x/b').read())\n"})
    assert run()["verdict"] == "AC"


@pytest.mark.parametrize(
    ("spec", "author", "license"),
    [
        ("author: Ann Lee and Bo\nlicense: CC BY-SA\n", "Ann Lee and Bo", "cc by-sa"),
        (MODERN + "credits: Ann Lee <ann@x.example>\nlicense: unknown\n", "Ann Lee", ""),
        (MODERN + "credits: {authors: [Ann, {name: Bo, orcid: 1}], testers: Cy}\n", "Ann, Bo", ""),
        ("license: MIT\n", "", ""),
    ],
)
def test_author_and_license(spec, author, license):
    package(spec)
    problem = load_problem("p")
    assert (problem.author, problem.license) == (author, license)
    assert any(one.severity == "warning" for one in problem.diagnostics) == ("MIT" in spec)


def test_generators_yaml_stands_in_for_group_files_that_were_never_generated():
    plan = """
        test_group.yaml: {args: [a]}
        data:
          secret:
            data:
              - small: {data: {1: gen}}
              - large: {test_group.yaml: {args: [b]}, data: {}}
    """
    package(MODERN, {"generators/generators.yaml": plan}, ("sample/1",))
    assert "there is no p/generators/gen" in load_problem("p").test_faults[0]
    package(MODERN, {"data/sample/test_group.yaml": "args: [c]\n"}, ("secret/1-small/1", "secret/2-large/1"))
    assert [test.args for test in load_problem("p").tests] == [("c",), ("a",), ("b",)]


def test_constants_apply_to_checktestdata():
    package(MODERN + "constants: {MOST: 1}\n", {"input_validators/v.ctd": "INT(0, {{MOST}}) NEWLINE\n"})
    write({"new.in": "2\n"})
    assert judge("validate", "p", "new.in").code == 1


def test_an_included_driver_may_lie_in_a_folder_and_fork():
    driver = """
        import glob, os, runpy
        if os.fork():
            os.wait()
        else:
            runpy.run_path(glob.glob("*.py")[0])
    """
    package("", {"include/python3/hidden/main.py": driver})
    write({"s.py": "print(input() if __name__ != '__main__' else 0)\n"})
    assert run()["verdict"] == "AC"
