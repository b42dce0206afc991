"""`validate`, `gen`, `build`, `verify` and `new`."""

import json
import os
from pathlib import Path

import pytest

from ojharness.workflows.mutation import diff_of, mutate
from tests.support import ROOT, SUM, SUM_OF_POSITIVES, SUM_SPEC, finish, judge, needs, snapshot, start, write

pytestmark = pytest.mark.usefixtures("here")

GENERATORS = """
    def negative(rng, n=3):
        if n < 1:
            raise ValueError("n must be positive")
        return {"a": [rng.randint(-1000, -1) for _ in range(n)]}

    def from_a_set(rng):
        return {"a": [len(word) + rng.randrange(99) for word in {"a", "bb", "ccc", "dddd", "eeeee"}]}
"""
PLAN = "tests:\n  small: {files: 3, args: {size: 5}}\n  minus: {generator: negative, files: 3}\n"


def workspace(plan=PLAN, files=()):
    write({"spec": SUM_SPEC})
    write(
        {
            "problems/sum/problem.yaml": Path("spec").read_text() + plan,
            "solutions/sum/reference.py": SUM,
            "solutions/sum/generators.py": GENERATORS,
            "solutions/sum/wrong_answer/positives.py": SUM_OF_POSITIVES,
            "testcases/sum/sample/01.in": "2\n1 2\n",
            "testcases/sum/sample/01.ans": "3\n",
            **dict(files),
        }
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"2\r\n1 2\r\n", "CR"),
        (b"2\n1 2 \n", "space"),
        (b"2\n1 2", "newline"),
        ("2\n1 2\n".encode("utf-16"), "UTF-16"),
        (b"\xef\xbb\xbf2\n1 2\n", "BOM"),
    ],
)
def test_validate_names_the_cause_and_fix_mends_it(data, cause):
    write({"p.yaml": SUM_SPEC, "x.in": data})
    outcome = judge("validate", "p.yaml", "x.in")
    assert (outcome.code, Path("x.in").read_bytes()) == (1, data)
    assert cause in outcome.out
    assert "--fix" in outcome.out
    assert judge("validate", "p.yaml", "x.in", "--fix").code == 0
    assert Path("x.in").read_bytes() == b"2\n1 2\n"


def test_fix_keeps_a_files_mode_and_the_link_to_it():
    write({"p.yaml": SUM_SPEC, "x.in": b"2\r\n1 2\r\n"})
    os.chmod("x.in", 0o640)
    os.symlink("x.in", "link.in")
    assert judge("validate", "p.yaml", "link.in", "--fix").code == 0
    assert (Path("x.in").read_bytes(), os.stat("x.in").st_mode & 0o777) == (b"2\n1 2\n", 0o640)
    assert os.path.islink("link.in")


@pytest.mark.parametrize("data", [b"2\r\n1 2000\r\n", b"2\r\n1\r\n", b"999999999999999\n1\n"])
def test_fix_leaves_a_file_whose_values_are_wrong(data):
    write({"p.yaml": SUM_SPEC, "x.in": data})
    outcome = judge("validate", "p.yaml", "x.in", "--fix", "--json")
    assert (outcome.code, outcome.json["ok"], Path("x.in").read_bytes()) == (1, False, data)
    assert outcome.json["files"][0].keys() >= {"path", "ok", "line", "column", "message"}


def test_the_same_seed_gives_the_same_bytes_whatever_the_jobs_and_hash_seed():
    workspace()
    for folder, jobs in (("a", 1), ("b", 3)):
        assert (
            finish(
                start(
                    "gen",
                    "sum",
                    "from_a_set",
                    "--files",
                    12,
                    "--out",
                    folder,
                    "--seed",
                    5,
                    "-j",
                    jobs,
                    PYTHONHASHSEED=str(jobs),
                )
            ).code
            == 0
        )
    assert list(snapshot("a").values()) == list(snapshot("b").values())
    assert len(set(snapshot("a").values())) > 20
    assert judge("gen", "sum", "from_a_set", "--seed", 5).out == Path("a/01.in").read_text()
    assert int(Path("a/12.ans").read_text()) == sum(map(int, Path("a/12.in").read_text().split()[1:]))
    assert "exists and differs" in judge("gen", "sum", "--out", "a", "--seed", 6).err


def test_gen_takes_parameters_pins_and_a_number_of_cases():
    workspace()
    assert judge("gen", "sum", "negative", "n=7").out.startswith("7\n-")
    assert judge("gen", "sum", "default", "n=2", "a=5").out == "2\n5 5\n"
    assert judge("gen", "uva1589", "checkmate", "pieces=3", "--cases", 4).out.count("\nG ") == 4
    assert judge("gen", "uva1589", "--json").json["cases"] == 40


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["sum", "negatve"], "did you mean 'negative'"),
        (["sum", "negative", "m=1"], "no parameter 'm'"),
        (["sum", "negative", "n=0"], "n must be positive"),
        (["sum", "default", "n=101"], "cannot pin"),
        (["sum", "--files", "3"], "need --out"),
        (["uva1589", "--cases", "41"], "a file holds 1..40"),
    ],
)
def test_gen_refuses(words, message):
    workspace()
    outcome = judge("gen", *words)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


def test_build_is_repeatable_and_leaves_stored_tests_alone():
    workspace(
        files={
            "testcases/sum/regressions/r.in": "1\n5\n",
            "testcases/sum/regressions/r.ans": "5\n",
            "testcases/sum/own/1.in": "1\n9\n",
        }
    )
    before = snapshot("testcases")
    assert judge("build", "sum").code == 0
    built = snapshot("testcases")
    assert built.items() >= before.items()
    assert built["testcases/sum/own/1.ans"] == b"9\n"
    assert len(json.loads(built["testcases/sum/manifest.json"])["files"]) == 13
    assert judge("build", "sum", "-j", 1, "--json").json["written"] == []
    workspace("tests:\n  minus: {generator: negative, files: 2}\n")
    assert len(judge("build", "sum", "--json").json["removed"]) == 8
    assert snapshot("testcases")["testcases/sum/minus/02.in"] == built["testcases/sum/minus/02.in"]
    assert not os.path.exists("testcases/sum/small")


@pytest.mark.parametrize(
    ("files", "code", "message"),
    [
        (
            {"solutions/sum/reference.py": "print(1)\nraise SystemExit(3)\n"},
            3,
            "reference.py failed: exit code 3",
        ),
        ({"solutions/sum/generators.py": "def negative(rng):\n    return 1 / 0\n"}, 3, "generators.py:2"),
        (
            {"solutions/sum/generators.py": "def negative(rng):\n    return {'a': [5000]}\n"},
            3,
            "illegal input",
        ),
        (
            {"solutions/sum/generators.py": "def negative(rng):\n    return {'b': 1}\n"},
            3,
            "does not fit the contract",
        ),
        ({"testcases/sum/minus/02.in": "1\n1\n"}, 2, "is a stored test"),
        ({"testcases/sum/manifest.json": '{"format": 1, "files": {"../x": ""}}'}, 2, "never writes"),
    ],
)
def test_a_failed_build_writes_nothing(files, code, message):
    workspace(files=files)
    before = snapshot(".")
    outcome = judge("build", "sum")
    assert (outcome.code, snapshot(".")) == (code, before)
    assert message in outcome.err


def test_a_generator_program_gets_a_seed_and_a_limit_of_its_own():
    needs("c")
    program = (
        "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint main(int n, "
        'char **v) { usleep(1300000); printf("1\\n%d\\n", atoi(v[1]) % 1000); }\n'
    )
    workspace(
        "limits: {time: 100ms}\ntests:\n  c: {generator: make.c, files: 2}\n",
        {"solutions/sum/make.c": program},
    )
    assert judge("build", "sum").code == 0
    assert Path("testcases/sum/c/01.in").read_text() != Path("testcases/sum/c/02.in").read_text()


def test_nothing_is_built_in_the_bundled_problems_from_outside():
    assert judge("build", "uva1589").code == 2


@pytest.mark.parametrize(
    ("files", "level", "message"),
    [
        ({"testcases/sum/sample/01.in": "2\n1 2000\n"}, "error", "sample/01.in:2:3"),
        ({"testcases/sum/sample/01.in": "2\r\n1 2\r\n"}, "error", "sample/01.in:1:2"),
        (
            {"testcases/sum/sample/01.ans": "4\n"},
            "error",
            "the answer to sample/01 is not what the reference",
        ),
        (
            {"testcases/sum/minus/01.in": "1\n0\n", "testcases/sum/minus/01.ans": "0\n"},
            "error",
            "differs from manifest.json",
        ),
        (
            {"solutions/sum/generators.py": GENERATORS.replace("-1000", "-999")},
            "error",
            "not what its generator makes now",
        ),
        (
            {
                "solutions/sum/generators.py": (
                    "import random\ndef negative(rng):\n    return {'a': random.sample(range(999), 9)}\n"
                )
            },
            "error",
            "not deterministic",
        ),
        (
            {"solutions/sum/generators.py": "def negative(rng):\n    return {'a': [-1]}\n"},
            "warning",
            "ignores its seed",
        ),
        ({"solutions/sum/accepted/no.py": SUM_OF_POSITIVES}, "error", "no.py should get AC, and got WA"),
        ({"solutions/sum/wrong_answer/yes.py": SUM}, "error", "yes.py should get WA, and passed every test"),
        ({"solutions/sum/wrong_answer/crash.py": "input()\n1 / 0\n"}, "error", "should get WA, and got RTE"),
        (
            {
                "solutions/sum/wrong_answer/rare.py": (
                    "input()\ns = sum(map(int, input().split()))\nprint(s + (s == 3))\n"
                )
            },
            "warning",
            "fails on only",
        ),
        (
            {"testcases/sum/sample/02.in": "2\n1 2\n", "testcases/sum/sample/02.ans": "3\n"},
            "warning",
            "same input as sample/01",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_verify_finds(files, level, message):
    workspace()
    judge("build", "sum")
    write(files)
    outcome = judge("verify", "--json")
    assert message in outcome.findings(level)
    assert level == "warning" or (outcome.code, outcome.json["ok"]) == (1, False)


def test_verify_finds_a_lax_checker_lopsided_answers_and_a_tight_limit():
    workspace("checker: c.py:lax\n", {"problems/sum/c.py": "def lax(*_):\n    return None\n"})
    assert "the checker accepts random bytes" in judge("verify", "--json").findings("error")
    workspace(
        "limits: {time: 200ms}\n",
        {"solutions/sum/accepted/slow.py": "import time\nwhile time.process_time() < 0.12: pass\n" + SUM},
    )
    for number in range(10):
        write(
            {
                f"testcases/sum/zero/{number}.in": f"2\n{number} {-number}\n",
                f"testcases/sum/zero/{number}.ans": "0\n",
            }
        )
    outcome = judge("verify", "--json")
    assert "lopsided: 10 of 11 are '0'" in outcome.findings("warning")
    assert "the time limit is tight" in outcome.findings("warning")
    assert "n never reaches its upper bound 100" in outcome.json["problems"][0]["unreached_bounds"]


def test_mutants_show_a_hole_and_save_closes_it():
    reference = (
        "input()\nbest = -1000\nfor x in map(int, input().split()):\n"
        "    if x > best:\n        best = x\nprint(best)\n"
    )
    workspace("", {"solutions/sum/reference.py": reference, "testcases/sum/sample/01.ans": "2\n"})
    os.remove("solutions/sum/wrong_answer/positives.py")
    os.remove("solutions/sum/generators.py")
    outcome = judge("verify", "--mutants", "--save", "--json")
    mutants = outcome.json["problems"][0]["mutants"]
    assert (outcome.code, mutants["total"]) == (
        1,
        mutants["killed"] + mutants["missed"] + mutants["undistinguished"],
    )
    assert any("+    if True:" in hole["diff"] for hole in mutants["holes"])
    outcome = judge("verify", "--mutants", "--json")
    mutants = outcome.json["problems"][0]["mutants"]
    assert (outcome.code, mutants["missed"], mutants["undistinguished"]) == (0, 0, 2)


def test_each_mutant_changes_one_thing_and_keeps_its_meaning_clear():
    text = '"""Doc."""\nlimit: int = 2\nif é * (b + 1) < limit and not done:\n    count += 1\n'
    changed = {
        diff_of("r", text, mutant).partition("\n+")[2].partition("\n+")[2].partition("\n")[0]
        for mutant in mutate(text)
    }
    assert changed >= {
        "limit: int = 3",
        "if é * (b - 1) < limit and not done:",
        "if é * (b + 1) <= limit and not done:",
        "if é * (b + 1) < limit or not done:",
        "if é * (b + 1) < limit and done:",
        "if not done:",
        "if True:",
        "    count -= 1",
        "    pass",
    }
    assert all(mutant.startswith('"""Doc."""') for mutant in mutate(text))


def test_a_new_problem_passes_verify_at_once():
    assert judge("new", "mine").code == 0
    outcome = judge("verify", "mine", "--json")
    assert (outcome.code, outcome.json["problems"][0]["findings"]) == (0, [])
    before = snapshot(".")
    assert judge("new", "mine").code == judge("new", "../x").code == 2
    assert snapshot(".") == before


def test_list_and_show():
    write({"problems/broken/problem.yaml": "nmae: x\n"})
    entries = judge("list", "--json").json["problems"]
    assert [(entry["id"], bool(entry["error"])) for entry in entries] == [
        ("broken", True),
        ("poj1970", False),
        ("uva1589", False),
    ]
    out = judge("show", "uva1589").out
    assert all(
        words in out for words in ("chariot", "pieces[n]: kind row col", "64 MiB", "sample/01", "checkmate")
    )
    out = judge("show", "uva1589", ROOT / "testcases/uva1589/sample/01.in").out
    assert out.count("river") == out.count("why:") == 2
