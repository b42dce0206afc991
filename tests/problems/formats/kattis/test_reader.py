"""Small Kattis packages, judged end to end."""

import shutil

import pytest

from tests.support import ADD, ONLY_SMALL, additions, judge, needs, write

pytestmark = pytest.mark.usefixtures("here")

SUBTRACT = "a, b = map(int, input().split())\nprint(a - b)\n"
MODERN = "problem_format_version: 2025-09\nname: Add\nuuid: x\n"
KATTIS_CHECKER = """
    import sys
    got, answer = sys.stdin.buffer.read().split(), open(sys.argv[2], "rb").read().split()
    slack = int(sys.argv[4]) if sys.argv[4:] else 0
    if len(got) == 1 and got[0].isdigit() and abs(int(got[0]) - int(answer[0])) <= slack:
        sys.exit(42)
    open(sys.argv[3] + "judgemessage.txt", "wb").write(b"not the sum \\x90")
    sys.exit(43)
"""


def package(spec="name: Add\n", files=()):
    additions(1, "p/data/sample")
    additions(3, "p/data/secret")
    write(
        {"p/problem.yaml": spec, "p/.timelimit": "2\n", "p/submissions/accepted/add.py": ADD, **dict(files)}
    )


def test_a_legacy_package_verifies_as_a_folder_and_as_a_zip():
    package(
        files={
            "p/submissions/wrong_answer/subtract.py": SUBTRACT,
            "p/submissions/run_time_error/hog.py": "x = b'1' * (1 << 40)\ninput()\n",
            "p/submissions/accepted/two/main.py": "import helper\nprint(helper.add(input()))\n",
            "p/submissions/accepted/two/helper.py": (
                "def add(line):\n    return sum(map(int, line.split()))\n"
            ),
            "p/submissions/accepted/Add.scala": "",
            "p/input_validators/check.py": (
                "import re, sys\nsys.exit(42 if re.fullmatch(rb'\\d 1\\n"
                "', sys.stdin.buffer.read()) else 43)\n"
            ),
        }
    )
    for name in ("p", shutil.make_archive("add", "zip", ".", "p")):
        outcome = judge("verify", name, "--json")
        verdicts = [one["verdict"] for one in outcome.json["problems"][0]["run"]["submissions"]]
        assert (outcome.code, verdicts) == (0, ["AC", "AC", "WA", "MLE"])
        assert "Scala is not among our languages" in outcome.findings("warning")
    write({"p/data/secret/2.in": "2  1\n"})
    assert "secret/2.in: the validator" in judge("verify", "p", "--json").findings("error")


def test_tests_run_in_lexicographic_order_and_flags_are_inherited():
    package(
        "validator_flags: float_tolerance 0.5\n", {"s.py": "print(sum(map(int, input().split())) + 0.25)\n"}
    )
    additions(10, "p/data/secret")
    assert [test["name"] for test in judge("run", "p", "s.py", "--json").first["tests"]][:4] == [
        "sample/1",
        "secret/1",
        "secret/10",
        "secret/2",
    ]
    write({"p/data/secret/testdata.yaml": "output_validator_flags: float_tolerance 0.01\n"})
    assert judge("run", "p", "s.py", "--json").first["failure"]["test"] == "secret/1"


def test_a_custom_validator_gets_its_flags_and_its_message_is_shown():
    package(
        "validation: custom\nvalidator_flags: 1\n",
        {"p/output_validators/v/v.py": KATTIS_CHECKER, "s.py": SUBTRACT},
    )
    write({"near.py": "print(sum(map(int, input().split())) + 1)\n"})
    outcome = judge("run", "p", "near.py", "s.py", "--json")
    assert outcome.verdicts == {"near.py": "AC", "s.py": "WA"}
    assert outcome.json["submissions"][1]["message"] == "not the sum \\x90"


def test_a_validator_that_exits_with_zero_is_a_judge_error():
    package("validation: custom\n", {"p/output_validators/v.py": "pass\n", "s.py": ADD})
    outcome = judge("run", "p", "s.py", "--json")
    assert (outcome.code, outcome.first["verdict"]) == (3, "JE")
    assert "v.py ended with exit code 0" in outcome.first["message"]


def test_included_files_are_laid_over_a_submission():
    needs("cpp")
    driver = (
        "#include <cstdio>\nint add(int, int);\nint main() { int a, b; "
        'scanf("%d %d", &a, &b); printf("%d\\n", add(a, b)); }\n'
    )
    package(files={"p/include/cpp/driver.cpp": driver, "s.cpp": "int add(int a, int b) { return a + b; }\n"})
    assert judge("run", "p", "s.cpp").code == 0


def test_the_time_limit_is_inferred_from_the_accepted_solutions(here):
    package("limits: {time_multiplier: 10}\n")
    (here / "p/.timelimit").unlink()
    write(
        {
            "p/submissions/accepted/add.py": "import time\nwhile time.process_time() < 0.22: pass\n" + ADD,
            "s.py": ADD,
        }
    )
    outcome = judge("run", "p", "s.py", "--json")
    assert outcome.json["time_limit_s"] == 3
    assert "is inferred" in outcome.err


def test_legacy_scoring():
    package("type: scoring\n", {"s.py": ONLY_SMALL, "p/submissions/partially_accepted/small.py": ONLY_SMALL})
    shutil.rmtree("p/data/secret")
    additions(2, "p/data/secret/a")
    additions(4, "p/data/secret/b")
    write(
        {
            "p/data/testdata.yaml": "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample\n",
            "p/data/secret/testdata.yaml": "grader_flags: accept_if_any_accepted\n",
            "p/data/secret/a/testdata.yaml": "on_reject: break\naccept_score: 30\ngrader_flags: min\n",
            "p/data/secret/b/testdata.yaml": "on_reject: break\naccept_score: 70\ngrader_flags: min\n",
        }
    )
    assert judge("run", "p", "s.py", "--json").first["score"] == 30
    assert judge("verify", "p").code == 0


def test_the_2025_format_with_groups_constants_arguments_and_demands():
    package(MODERN + "type: scoring\nlimits: {time_limit: 1.5}\nconstants: {one: 1}\n")
    shutil.rmtree("p/data/secret")
    for name, count in (("a", 2), ("b", 4), ("c", 1)):
        additions(count, f"p/data/secret/{name}")
    write(
        {
            "p/data/secret/a/test_group.yaml": "max_score: 20\nargs: [x]\n",
            "p/data/secret/b/test_group.yaml": "max_score: 40\nscore_aggregation: sum\n",
            "p/data/secret/c/test_group.yaml": "max_score: 40\nrequire_pass: secret/b\n",
            "p/submissions/accepted/constant.py": "print(int(input().split()[0]) + {{one}})\n",
            "p/submissions/rejected/small.py": ONLY_SMALL,
            "p/submissions/submissions.yaml": (
                "rejected/small.py:\n  score: 40\n  secret/a: {permitted: [AC]}\n"
            ),
            "s.py": "import sys\nprint(sum(map(int, input().split())) * len(sys.argv[1:]))\n",
        }
    )
    outcome = judge("run", "p", "s.py", "--json")
    assert (outcome.json["time_limit_s"], outcome.first["score"]) == (1.5, 20)
    assert judge("verify", "p").code == 0
    write({"p/submissions/submissions.yaml": "rejected/small.py: {score: 60}\n"})
    assert "scored 40, not 60" in judge("verify", "p", "--json").findings("error")


def test_the_minimum_over_subgroups_counts_one_that_passed_in_part():
    package(MODERN + "type: scoring\nlimits: {time_limit: 1.5}\n", {"s.py": ONLY_SMALL})
    shutil.rmtree("p/data/secret")
    write({"p/data/secret/test_group.yaml": "score_aggregation: min\n"})
    for name, count in (("a", 4), ("b", 2)):
        additions(count, f"p/data/secret/{name}")
        write({f"p/data/secret/{name}/test_group.yaml": "max_score: 100\nscore_aggregation: sum\n"})
    assert judge("run", "p", "s.py", "--json").first["score"] == 50


@pytest.mark.parametrize(
    ("spec", "files", "message"),
    [
        (MODERN + "type: submit-answer\n", {}, "submit-answer problems are not supported"),
        (MODERN + "type: multi-pass\n", {}, "asks for a custom output validator"),
        ("", {"p/data/testdata.yaml": "grading: custom\n"}, "a custom grader needs `type: scoring`"),
        (
            "type: scoring\n",
            {"p/data/testdata.yaml": "grading: custom\n"},
            "asks for a custom grader, and the package has none",
        ),
        ("validation: custom\n", {"p/output_validators/v.ml": ""}, "OCaml is not among our languages"),
        ("validator_flags: case_sensitiv\n", {}, "did you mean 'case_sensitive'"),
    ],
)
def test_what_we_lack_is_refused_by_name(spec, files, message):
    package(spec, {**files, "s.py": ADD})
    outcome = judge("run", "p", "s.py")
    assert outcome.code == 2
    assert message in outcome.err


def test_stress_on_a_package_with_a_contract_added():
    package(files={"s.py": ONLY_SMALL, "p/contract.yaml": "input: {lines: [a b], values: {a b: 0..99}}\n"})
    assert judge("stress", "p", "s.py", "--seed", 1, "--json").found["input"] == "3 0\n"
