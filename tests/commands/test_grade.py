import contextlib
import csv
import html
import signal
import sqlite3
from pathlib import Path

import pytest

import ojharness
from ojharness.base.cache import cache_root
from tests.classroom.classes import HELPER, LAYOUTS, MAIN, MARKS, PEOPLE, ZERO, download, sum_problem, zipped
from tests.support import (
    SUM,
    SUM_OF_POSITIVES,
    SUM_SPEC,
    finish,
    follow,
    judge,
    needs,
    start,
    wait_until,
    write,
)

pytestmark = pytest.mark.usefixtures("here")


@pytest.fixture(autouse=True)
def problem(here):
    sum_problem()


def graded(files, *flags):
    write({f"class/{name}": data for name, data in files.items()})
    outcome = judge("grade", "sum", "class", "--json", "--no-groups", *flags)
    assert outcome.code == 0, outcome.out + outcome.err
    return {one["id"]: one for one in outcome.json["students"]}


def table(name, delimiter=","):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_student_gets_exactly_one_right_row(layout):
    folder = download(layout, as_zip=layout in ("canvas", "blackboard"))
    outcome = judge(
        "grade", "sum", folder, "--roster", "roster.csv", "--csv", "marks.csv", "--json", "--no-groups"
    )
    result, students = outcome.json, outcome.json["students"]
    assert (outcome.code, result["layout"], result["max_score"]) == (0, layout, 100)
    assert [one["id"] for one in students] == [one[layout in ("blackboard", "github")] for one in PEOPLE]
    assert [(one["status"], one["score"]) for one in students] == MARKS
    assert [one["submission"] is None for one in students] == [status != "graded" for status, _ in MARKS]
    assert all(person[3] in one["name"] for person, one in zip(PEOPLE, students, strict=True))
    assert [one["id"] for one in students if one["late"]] == ["1004"] * (layout in ("canvas", "moodle"))
    assert students[2]["notes"], "a choice between two attempts must be told"
    assert [one["path"] for one in result["unmatched"]] == ["class/lab-1-starter"] * (layout == "github")

    before, after = table("roster.csv"), table("marks.csv")
    column = {"canvas": 5, "moodle": 4, "blackboard": 4}.get(layout, len(before[0]))
    scale = 10 if column < len(before[0]) else 1
    assert [row[column] for row in after[-7:]] == [
        "Needs Grading" * (layout == "blackboard") if score is None else f"{score // scale}"
        for _, score in MARKS
    ]
    assert [row[-1].partition(":")[0] for row in after[-3:]] == ["no mark", "missing", "AC"]
    for old, new in zip(before, after, strict=True):
        assert [cell.strip() for cell in old[:column] + old[column + 1 :]] == [
            *new[:column],
            *new[column + 1 : len(old)],
        ]


def test_without_a_roster_the_download_says_who_the_students_are():
    write({f"{download('canvas')}/rubric.pdf": b""})
    outcome = judge("grade", "sum", "class", "--csv", "marks.csv", "--no-groups")
    assert "6 students: 5 graded, 1 with no mark; 1 late" in outcome.out
    assert "no student's: class/rubric.pdf" in outcome.out
    assert "took main-2.py as the latest upload of main.py" in outcome.out
    assert ["1004", "oneilola", "50", "100", "late", "graded", "WA"] in [
        row[:7] for row in table("marks.csv")
    ]


@pytest.mark.parametrize(("layout", "as_zip"), [("moodle", False), ("moodle", True), ("plain", False)])
def test_an_ascii_locale_changes_no_mark(layout, as_zip):
    folder = download(layout, as_zip=as_zip)
    flags = "--roster", "roster.csv", "--feedback", "pages", "--no-groups", "--json"
    outcome = finish(start("grade", "sum", folder, *flags, LC_ALL="C", PYTHONUTF8="0"))
    assert [(one["status"], one["score"]) for one in outcome.json["students"]] == MARKS
    assert any(page.name.startswith("José Núñez_1002") for page in Path("pages").iterdir())


def test_bad_files_cost_only_their_own_rows():
    odd = '-rf $(x) "<b>" \\'
    files = {
        "ann/a.zip": b"PK\3\4",
        "bob/main.py": b"#" * (17 << 20),
        f"{odd}/{odd}.py": SUM,
        "cy/a.py": "def",
    }
    files["dee/a.zip"] = zipped({"main.py": "import " + "x" * 300 + "\ninput()", "x" * 300 + ".py": ""})
    students = graded(files, "--feedback", "pages", "--html", "class.html")
    assert {id: (one["status"], one["score"]) for id, one in students.items()} == {
        odd: ("graded", 100),
        "ann": ("unreadable", None),
        "bob": ("unreadable", None),
        "cy": ("graded", 0),
        "dee": ("graded", 0),
    }
    assert "a.zip cannot be opened" in students["ann"]["message"]
    assert "SyntaxError" in Path(students["cy"]["feedback"]).read_text()
    assert len(list(Path("pages").iterdir())) == 5
    assert '"<b>"' not in Path("class.html").read_text() + Path(students[odd]["feedback"]).read_text()


def test_no_program_reads_another_students_files(here):
    attempts = {
        "by_path": f"exec(open('{here}/class/ann/main.py').read())  # input",
        "by_import": "import sys\nsys.path.append('../ann')\nfrom ..ann import main  # input",
        "by_cache": "import glob, os\nown = os.path.dirname(__file__)\n"
        "exec(next(t for p in glob.glob(own + '/../*/*.py') if own not in os.path.realpath(p)"
        " and 'su' + 'm(map' in (t := open(p).read())))  # input",
    }
    students = graded({"ann/main.py": SUM} | {f"{name}/main.py": text for name, text in attempts.items()})
    assert {id: one["score"] for id, one in students.items()} == {"ann": 100} | dict.fromkeys(attempts, 0)


def test_of_several_programs_the_one_for_this_problem_is_graded():
    [student] = graded({"ann/p1.py": ZERO, "ann/p2.py": SUM, "ann/p3.py": ZERO + "#"}).values()
    assert student["score"] == 100
    assert student["notes"] == ["graded p2.py, which does best on the samples, and not p1.py, p3.py"]


def test_the_samples_and_the_latest_upload_decide_before_names_do():
    files = {
        "ann_1_5_sum_v2.py": ZERO,
        "ann_1_6_sum.py": SUM,
        "bob_2_7_main.py": SUM_OF_POSITIVES,
        "bob_2_8_brute_force.py": SUM,
        "cy_3_9_old.py": SUM,
        "cy_3_10_main.py": ZERO,
        "dee_4_11_main.py": SUM,
        "dee_4_12_copy.py": SUM_OF_POSITIVES,
        "eve_5_13_a.zip": zipped({"a.py": SUM_OF_POSITIVES, "b.py": SUM}),
    }
    students = graded(files)
    assert [one["score"] for one in students.values()] == [100, 100, 100, 50, 100]
    assert students["5"]["notes"] == ["graded b.py, which does best on all the tests, and not a.py"]


def test_work_that_was_not_read_leaves_no_mark_and_a_reason_in_the_gradebook():
    write({"roster.csv": "Name,Grade\nAnn,\nBob,\nCy,\nDee,\nEve Roe,\nFay,\nGus,\n"})
    files = {
        "ann/a.rar": b"Rar!",
        "bob/first.py": SUM_OF_POSITIVES,
        "bob/final.zip": b"PK",
        "cy/main.py": SUM,
        "cy/data.zip": b"PK",
        "dee/main.pas": "begin end.",
        "dee/gen.py": ZERO,
        "Eve Roe/report.pdf": "",
        "eroe/main.py": SUM,
        "gus/main.py": SUM_OF_POSITIVES,
        "gus/plot.m": "",
    }
    students = graded(files, "--roster", "roster.csv", "--csv", "marks.csv", "--feedback", "pages")
    rows = table("marks.csv")[1:]
    assert [row[1] for row in rows] == ["", "", "100", "", "", "", "50"]
    reasons = "a.rar", "final.zip", "AC", "Pascal", "report.pdf", "eroe matches nobody", "WA"
    for row, reason in zip(rows, reasons, strict=True):
        assert reason in row[2]
        assert row[2].startswith("no mark: ") == (row[1] == "")
    for name in ("Ann", "Eve Roe", "Fay"):
        page = Path(students[name]["feedback"]).read_text()
        assert "0/100" not in page
        assert "eroe" not in page


def test_unmatched_work_in_a_students_name_lets_only_full_marks_stand():
    write({"roster.csv": "Name\nAnn Ash\nBob Birch\n"})
    files = {
        "Ann Ash/a.py": ZERO,
        "Ann Ash redo/a.py": SUM,
        "Bob Birch/a.py": SUM,
        "Bob Birch draft/a.py": ZERO,
    }
    ann, bob = graded(files, "--roster", "roster.csv").values()
    assert (ann["score"], bob["score"]) == (None, 100)
    assert ann["notes"] == ["Ann Ash redo may be theirs too, and was not graded"]


def test_blackboards_attempt_that_is_not_in_the_download_gets_no_zero():
    write(
        {"roster.csv": "Username,Sum [Total Pts: 10 Score] |7\nann,Needs Grading\nbob,Needs Grading\ncy,\n"}
    )
    files = {"Sum_ann_attempt_2026-10-09-14-03-22_a.py": SUM}
    assert [one["score"] for one in graded(files, "--roster", "roster.csv").values()] == [100, None, 0]


def test_projects_compile_as_their_students_laid_them_out():
    needs("c", "cpp", "java")
    files = {
        "ann/src/main.c": '#include <stdio.h>\n#include "add.h"\nint main() { int n, x; scanf("%d", &n);'
        'while (n--) { scanf("%d", &x); add(x); } printf("%d\\n", total); }',
        "ann/include/add.h": "extern int total; void add(int);",
        "ann/lib/adding.c": '#include "add.h"\nint total; void add(int x) { total += x; }',
        "bob/src/app/Main.java": "package app; import util.*; public class Main {"
        "public static void main(String[] a) { System.out.println(Adder.all()); } }",
        "bob/src/util/Adder.java": "package util; public class Adder { public static int all() {"
        "var in = new java.util.Scanner(System.in); in.next();"
        "return in.tokens().mapToInt(Integer::parseInt).sum(); } }",
        "bob/test/AdderTest.java": "import org.junit.Test; class AdderTest {}",
    }
    files |= {name.replace("ann/", "cy/").replace("main.c", "main.cpp"): files[name] for name in files}
    files["dee/app/__main__.py"] = MAIN.replace("from helper", "from .helper")
    files["dee/app/helper.py"] = HELPER
    assert [one["score"] for one in graded(files, "--test", "sample").values()] == [100] * 4


def test_a_copy_of_the_problem_in_a_repository_is_no_students_program():
    given = {".github/x": "", "problem/problem.yaml": SUM_SPEC, "problem/reference.py": SUM}
    files = {f"hw1-{who}/{name}": text for who in ("ann", "bob") for name, text in given.items()}
    students = graded(files | {"hw1-bob/main.py": SUM})
    assert [(one["status"], one["score"]) for one in students.values()] == [
        ("no program", 0),
        ("graded", 100),
    ]


def test_a_problems_own_points_are_the_score():
    write(
        {
            "sum/problem.yaml": SUM_SPEC
            + "    tests:\n      sample: {}\n      secret: {points: 30, score: sum}\n"
        }
    )
    students = graded({"ann/a.py": SUM, "bob/a.py": SUM_OF_POSITIVES}, "--feedback", "pages")
    assert [one["score"] for one in students.values()] == [30, 10]
    assert "10/30" in Path(students["bob"]["feedback"]).read_text()


def test_a_fault_of_the_judge_gives_no_mark_and_leaves_the_gradebook_alone():
    write({"check.py": "def check(input, output, answer):\n    return 1 / int(output) != 0\n"})
    write({"roster.csv": "id;name;Lab;note\nann;=1+1;7,5;- be brief\nbob;Bob;EX;-f(x)\ncy;Cy;3\ndee;Dee;1\n"})
    write({"class/ann/a.py": ZERO, "class/bob/a.py": SUM, "class/dee/a.py": SUM})
    flags = "--checker", "check.py:check", "--roster", "roster.csv", "--csv", "marks.csv", "--json"
    outcome = judge("grade", "sum", "class", *flags, "--column", "lab")
    assert (outcome.code, [one["score"] for one in outcome.json["students"]]) == (3, [None, 100, 0, 100])
    assert [row[1:3] for row in table("marks.csv", ";")[1:]] == [
        ["'=1+1", "7,5"],
        ["Bob", "EX"],
        ["Cy", "3"],
        ["Dee", "100"],
    ]
    assert [row[3] for row in table("marks.csv", ";")[1:3]] == ["- be brief", "'-f(x)"]
    assert table("marks.csv", ";")[-1][-1] == "AC (the mark was 1)"


def test_the_class_page_shows_each_shared_fault_with_its_students_and_their_source():
    write({"class/ann/a.py": SUM, "class/dee/a.py": ZERO, "class/eve/a.pdf": ""})
    write({f"class/{name}/a.py": f"{SUM_OF_POSITIVES}# </pre>{name}'s own" for name in ("bob", "cy")})
    result = ojharness.grade("sum", "class", html="class.html")
    assert [group.students for group in result.groups] == [["bob", "cy"], ["dee"]]
    assert (result.groups[0].counterexample.input, result.ok) == ("1\n-1\n", True)
    page = Path("class.html").read_text()
    assert "</pre>bob" not in page
    for piece in (
        "median 50, mean 50 of 100",
        "3 of 4",
        "</pre>bob's own",
        "</pre>cy's own",
        "a.pdf may hold",
    ):
        assert piece in html.unescape(page)


def results_kept():
    with contextlib.suppress(sqlite3.OperationalError):  # There is no table yet.
        address = f"file:{cache_root()}/results.sqlite?mode=ro"
        with contextlib.closing(sqlite3.connect(address, uri=True)) as database:
            return database.execute("SELECT count(*) FROM results").fetchone()[0]
    return 0


def test_an_interrupted_run_resumes(here, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(here / "cache"))
    write({f"class/s{number:02}/a.py": f"{SUM}# {number}" for number in range(3)})
    write({"class/z/a.py": "import time\ntime.sleep(60)\ninput()"})
    flags = "--time-limit", 20, "--json", "-j", 1
    process = start("grade", "sum", "class", *flags)
    wait_until(lambda: results_kept() >= 12)
    process.send_signal(signal.SIGINT)
    assert finish(process).code == 130
    write({"class/z/a.py": SUM})
    students = judge("grade", "sum", "class", *flags).json["students"]
    assert [one["score"] for one in students] == [100] * 4
    assert all(test["reused"] for one in students[:2] for test in one["submission"]["tests"])


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--roster roster.csv --csv roster.csv", "would overwrite the roster"),
        ("--column Lab", "needs both"),
        ("--feedback roster.csv", "cannot make or write to the folder"),
        ("--feedback class", "a folder of its own"),
        ("--feedback class/anab", "holds students' work"),
        ("--layout canvas", "nothing in it is named as"),
        ("--roster gone.csv", "gone.csv: cannot read it"),
    ],
)
def test_a_slip_is_refused_before_the_work(flags, cause):
    outcome = judge("grade", "sum", download("plain"), *flags.split())
    assert outcome.code == 2
    assert cause in outcome.err


def test_the_manual(monkeypatch):
    Path("empty").mkdir()
    monkeypatch.chdir("empty")
    assert follow("teachers.md") >= 1
