import shutil
import signal
import sqlite3
from pathlib import Path

import pytest

from ojharness.commands.compare.timing import summarize
from tests.support import (
    ADD,
    SUM,
    SUM_OF_POSITIVES,
    SUM_SPEC,
    additions,
    finish,
    judge,
    needs,
    start,
    wait_until,
    write,
)

pytestmark = pytest.mark.usefixtures("here")

DROPS_THE_LAST = "input()\nprint(sum(list(map(int, input().split()))[:-1]))\n"
READS_A_PAIR = "def pair():\n    return map(int, input().split())\n"


@pytest.fixture
def own_cache(here, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(here / "cache"))


def groups_of(outcome):
    return [
        ([Path(path).name for path in group["submissions"]], group["counterexample"]["input"])
        for group in outcome.json["groups"]
    ]


def test_programs_that_one_test_cannot_tell_apart_are_grouped_by_their_fault():
    write(
        {"p.yaml": SUM_SPEC + "    reference: r.py\n", "r.py": SUM, "p/1.in": "2\n5 -3\n", "p/1.ans": "2\n"}
    )
    write(
        {
            "c/a.py": SUM_OF_POSITIVES,
            "c/b.py": DROPS_THE_LAST,
            "c/c.py": "input()\nprint(sum(max(0, int(x)) for x in input().split()))\n",
            "c/d.py": SUM,
        }
    )
    outcome = judge("compare", "p.yaml", "c", "--json")
    assert groups_of(outcome) == [(["a.py", "c.py"], "1\n-1\n"), (["b.py"], "1\n1\n")]
    assert outcome.code == 1
    assert "fault 1 of 2, shared by 2: a.py, c.py" in judge("compare", "p.yaml", "c").out


def test_a_few_stand_for_many_that_fail_alike_until_an_example_parts_them(monkeypatch):
    monkeypatch.setattr("ojharness.classroom.fault_groups._TELLING_FAILURES", 1)
    monkeypatch.setattr("ojharness.classroom.fault_groups._REPRESENTATIVES", 1)
    write(
        {"p.yaml": SUM_SPEC + "    reference: r.py\n", "r.py": SUM, "p/1.in": "2\n5 -3\n", "p/1.ans": "2\n"}
    )
    write({"c/a.py": SUM_OF_POSITIVES, "c/b.py": SUM_OF_POSITIVES + "\n"})
    assert groups_of(judge("compare", "p.yaml", "c", "--json")) == [(["a.py", "b.py"], "1\n-1\n")]
    write({"c/c.py": "input()\nprint(5)\n"})
    parted = groups_of(judge("compare", "p.yaml", "c", "--json"))
    assert parted == [(["a.py", "b.py"], "1\n-1\n"), (["c.py"], "1\n0\n")]


def test_crashes_on_the_same_tests_are_grouped_by_their_cause():
    additions(2)
    write({"c/a.py": "1 / 0\n", "c/b.py": "[][0]\n", "c/c.py": "\n2 / 0\n"})
    groups = judge("compare", "t", "c", "--json").json["groups"]
    assert [group["submissions"] for group in groups] == [["c/a.py", "c/c.py"], ["c/b.py"]]


@pytest.mark.parametrize(
    ("language", "files"),
    [
        ("python", {"main.py": "from fast import pair\nprint(sum(pair()))\n", "fast.py": READS_A_PAIR}),
        (
            "python",
            {
                "sum.py": "from util import add\nprint(add(input()))\n",
                "util.py": "# Parses the input.\ndef add(line):\n    return sum(map(int, line.split()))\n",
                "venv/pyvenv.cfg": "",
                "venv/lib/tool.py": "input()\n",
            },
        ),
        (
            "c",
            {
                "sum.c": "#include <stdio.h>\nint add(int, int);\n"
                'int main() { int a, b; scanf("%d %d", &a, &b); printf("%d", add(a, b)); }\n',
                "add.c": "int add(int a, int b) { return a + b; }\n",
            },
        ),
        (
            "java",
            {
                "src/app/Main.java": "package app; import util.*; public class Main { "
                "public static void main(String[] a) { System.out.println(Adder.read()); } }",
                "src/util/Adder.java": "package util; public class Adder { public static int read() { "
                "var s = new java.util.Scanner(System.in); return s.nextInt() + s.nextInt(); } }",
            },
        ),
    ],
    ids=["a module that reads", "a comment and a venv", "no header", "packages"],
)
def test_a_students_project_is_one_submission(language, files):
    needs(language)
    additions(1)
    write({f"class/#12 Ana/{name}": text for name, text in files.items()})
    submissions = judge("compare", "t", "class", "--json").json["submissions"]
    assert [one["verdict"] for one in submissions] == ["AC"]


def test_one_student_cannot_import_anothers_program():
    additions(1)
    write({"class/ana.py": ADD, "class/bob.py": "import ana\n", "class/cy.py": ADD})
    assert judge("compare", "t", "class", "--repeat", 0, "--json").verdicts["bob.py"] == "RTE"


def test_a_class_as_it_arrives():
    additions()
    write(
        {
            "class/José García/main.py": ADD,
            "class/王小明/main.py": "print(2)\n",
            "class/[bold]x/main.py": "def (\n",
            "class/loop/main.py": "while True: pass\n",
            "class/notes.docx": b"PK",
        }
    )
    for name in ("class", shutil.make_archive("class", "zip", "class")):
        outcome = judge("compare", "t", name, "--time-limit", 0.2, "--json")
        verdicts = {Path(one["path"]).parent.name: one["verdict"] for one in outcome.json["submissions"]}
        assert verdicts == {"José García": "AC", "王小明": "WA", "[bold]x": "CE", "loop": "TLE"}
        assert "notes.docx" in outcome.err


def test_folders_set_the_expected_verdict_and_the_telling_tests_are_few():
    additions(6)
    write(
        {
            "s/accepted/a.py": ADD,
            "s/wrong_answer/w.py": "a, b = map(int, input().split())\nprint(a + b + (a > 3))\n",
        }
    )
    outcome = judge("compare", "t", "s", "--json")
    assert (outcome.code, outcome.json["telling_tests"]) == (0, ["4"])
    write({"s/wrong_answer/w.py": ADD})
    assert judge("compare", "t", "s").code == 1


def test_without_answers_it_shows_how_solutions_split():
    write({"p.yaml": SUM_SPEC, "a.py": SUM, "b.py": SUM + "print()\n", "c.py": SUM_OF_POSITIVES})
    outcome = judge("compare", "p.yaml", "a.py", "b.py", "c.py", "--repeat", 0, "--json")
    split = outcome.json["disagreements"][0]
    assert (outcome.code, split["input"]) == (1, "1\n-1\n")
    assert [(side["submissions"], side["output"].strip()) for side in split["sides"]] == [
        (["a.py", "b.py"], "-1"),
        (["c.py"], "0"),
    ]
    assert "they split 2 to 1" in judge("compare", "p.yaml", "a.py", "b.py", "c.py", "--repeat", 0).out


def test_floats_within_the_tolerance_are_no_disagreement():
    write(
        {
            "p.yaml": "checker: {float: 1e-3}\n",
            "p/1.in": "",
            "a.py": "print(1 / 3)\n",
            "b.py": "print(0.3333)\n",
        }
    )
    assert judge("compare", "p.yaml", "a.py", "b.py").code == 0


def test_speed_and_a_suggested_limit():
    additions(1)
    write(
        {
            "s/a.py": ADD,
            "s/slow.py": "import time\nwhile time.process_time() < 0.15: pass\n" + ADD,
            "s/time_limit_exceeded/t.py": "while True: pass\n",
        }
    )
    result = judge("compare", "t", "s", "--time-limit", 0.6, "--repeat", 3, "--json").json
    assert [
        (Path(one["path"]).name, one["clearly_slower"], len(one["runs_s"])) for one in result["timings"]
    ] == [("a.py", False, 3), ("slow.py", True, 3)]
    assert result["suggested_time_limit_s"] == 0.5


@pytest.mark.parametrize(
    ("other", "is_clear"),
    [
        ([2.0, 2.1, 1.9, 2.0, 2.2], True),
        ([1.02, 1.12, 0.92, 1.03, 1.04], False),
        ([0.9, 1.5, 1.6, 0.8, 1.7], False),
    ],
    ids=["twice as slow", "a hair slower", "noisy"],
)
def test_a_difference_must_stand_out_from_the_noise(other, is_clear):
    assert summarize(["a", "b"], [[1.0, 1.1, 0.9, 1.0, 1.0], other], 1)[1].clearly_slower == is_clear


@pytest.mark.usefixtures("own_cache")
def test_results_are_reused_only_while_everything_is_the_same():
    additions(2, "p")
    write({"p.yaml": "name: x\n", "s.py": ADD})

    def reused(*flags):
        return [
            test["reused"] for test in judge("compare", "p.yaml", "s.py", "--json", *flags).first["tests"]
        ]

    assert [reused(), reused(), reused("--fresh"), reused("--time-limit", 3)] == [
        [False] * 2,
        [True] * 2,
        [False] * 2,
        [False] * 2,
    ]
    for files, expected in [
        ({"p/1.in": "0 2\n"}, [False, True]),
        ({"p/2.ans": "4\n"}, [True, False]),
        ({"p.yaml": "checker: exact\n"}, [False, False]),
        ({"s.py": ADD + "\n"}, [False, False]),
    ]:
        write(files)
        assert reused() == expected
    Path("cache/judge/results.sqlite").write_bytes(b"not a database" * 100)
    assert reused() == [False, False]


@pytest.mark.usefixtures("own_cache")
def test_a_killed_run_resumes():
    additions(4)
    write({f"c/{number}.py": f"import time\ntime.sleep(0.05)  # {number}\n" + ADD for number in range(12)})
    process = start("compare", "t", "c", "--repeat", 0)

    def stored():
        try:
            with sqlite3.connect("file:cache/judge/results.sqlite?mode=ro", uri=True) as database:
                return database.execute("SELECT count(*) FROM results").fetchone()[0]
        except sqlite3.Error:
            return 0

    wait_until(lambda: stored() >= 8)
    process.send_signal(signal.SIGKILL)
    finish(process)
    outcome = judge("compare", "t", "c", "--repeat", 0, "--json")
    tests = [test for one in outcome.json["submissions"] for test in one["tests"]]
    assert (outcome.code, len(tests)) == (0, 48)
    assert 8 <= sum(test["reused"] for test in tests) < 48
