"""One made-up class, as each system would hand it to its teacher."""

import io
import zipfile
from pathlib import Path

from ojharness.classroom.download import open_download
from ojharness.classroom.matching import match
from ojharness.classroom.roster import read_roster
from ojharness.execution.programs.languages import load_languages
from tests.support import SUM, SUM_OF_POSITIVES, SUM_SPEC, write

MAIN = "from helper import total\ninput()\nprint(total(input().split()))\n"
HELPER = "def total(words):\n    return sum(map(int, words))\n"
ZERO = "input()\nprint(0)\n"
PDF = b"%PDF-1.4\n"

# Each has an id, a user name, a first and a last name.
ANA = "1001", "anab", "Ana", "Becker"  # Right, in one file.
JOSE = "1002", "jose-n", "José", "Núñez"  # Right, in two files.
WEI = "1003", "wei_li", "伟", "李"  # Wrong at first, and then right.
OLA = "1004", "ola", "Ola", "O'Neil"  # Late, and wrong on negative numbers.
PIA = "1005", "pia", "Pia", "Müller"  # Only a PDF.
MAX = "1006", "maxm", "Max", "Missing"  # Nothing.
ZOE = "1007", "zoe", "Zoë", "van der Berg"  # Right, in a zip.
PEOPLE = ANA, JOSE, WEI, OLA, PIA, MAX, ZOE
# For each of those: the status and the score.
MARKS = [
    *[("graded", 100)] * 3,
    ("graded", 50),
    ("unreadable", None),
    ("missing", 0),
    ("graded", 100),
]


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


PROJECT = zipped({"hw/main.py": MAIN, "hw/helper.py": HELPER, "__MACOSX/hw/._main.py": "x"})


def sum_problem():
    tests = {"sample/1": [1, 2], "secret/1": [7, 8, 9], "secret/2": [-5, 9], "secret/3": [-3, -4]}
    write({"sum/problem.yaml": SUM_SPEC, "sum/reference.py": SUM})
    for name, values in tests.items():
        data = f"{len(values)}\n{' '.join(map(str, values))}\n"
        write({f"sum/tests/{name}.in": data, f"sum/tests/{name}.ans": f"{sum(values)}\n"})


def canvas():
    files = {
        "beckerana_1001_501_sum.py": SUM,
        "núñezjosé_1002_502_main-1.py": MAIN,
        "núñezjosé_1002_503_helper-1.py": HELPER,
        "李伟_1003_504_main.py": ZERO,
        "李伟_1003_530_main-2.py": SUM,
        "oneilola_LATE_1004_540_main.py": SUM_OF_POSITIVES,
        "müllerpia_1005_506_report.pdf": PDF,
        "vanderbergzoë_1007_507_hw.zip": PROJECT,
    }
    rows = [f'"{last}, {first}",{id},{user},CS1,7.00,,70' for id, user, first, last in PEOPLE]
    headings = "Student,ID,SIS Login ID,Section,Lab 0 (11),Sum (12),Current Score"
    return files, [headings, ",,,,,Manual Posting,", "    Points Possible,,,,10.00,10.00,(read only)", *rows]


def moodle():
    files = {
        "Ana Becker_1001_assignsubmission_file_/sum.py": SUM,
        "Ana Becker_1001_assignsubmission_onlinetext_/onlinetext.html": "<p>done</p>",
        "José Núñez_1002_assignsubmission_file/main.py": MAIN,
        "José Núñez_1002_assignsubmission_file/helper.py": HELPER,
        "伟 李_1003_assignsubmission_file_main.py": ZERO,
        "伟 李_1003_assignsubmission_file_main_v2.py": SUM,
        "Ola ONeil_1004_assignsubmission_file/main.py": SUM_OF_POSITIVES,
        "Pia Müller_1005_assignsubmission_file/report.pdf": PDF,
        "Zoë van der Berg_1007_assignsubmission_file_hw.zip": PROJECT,
    }
    status = {
        OLA: "Submitted for grading - 2 hours late",
        MAX: "No submission - Assignment is overdue by: 1 day",
    }
    rows = [
        f"Participant {one[0]},{one[2]} {one[3]},{one[1]}@example.org,{status.get(one, 'Submitted')},,10.00,-"
        for one in PEOPLE
    ]
    return files, [
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade)",
        *rows,
    ]


def blackboard():
    attempts = [
        (ANA, "09", {"sum.py": SUM}),
        (JOSE, "09", {"main.py": MAIN, "helper.py": HELPER}),
        (WEI, "08", {"main.py": ZERO}),
        (WEI, "10", {"better.py": SUM}),
        (OLA, "12", {"main.py": SUM_OF_POSITIVES}),
        (PIA, "09", {"report.pdf": PDF}),
        (ZOE, "09", {"hw.zip": PROJECT}),
    ]
    files = {}
    for (_, user, first, last), day, own in attempts:
        start = f"Lab_1 Sum_{user}_attempt_2026-10-{day}-14-03-22"
        files |= {f"{start}_{name}": content for name, content in own.items()}
        listing = "".join(
            f"\tOriginal filename: {name}\r\n\tFilename: {start}_{name}\r\n\r\n" for name in own
        )
        files[f"{start}.txt"] = (
            f"Name: {first} {last} ({user})\r\nAssignment: Sum\r\n\r\nFiles:\r\n{listing}".encode()
        )
    rows = [
        f'"{last}","{first}","{user}","{id}","{"Needs Grading" * (id != MAX[0])}"'
        for id, user, first, last in PEOPLE
    ]
    return files, ['"Last Name","First Name","Username","Student ID","Sum [Total Pts: 10 Score] |771"', *rows]


def github():
    starter = {
        "main.py": "# Write your program here.\n",
        "tests/test_main.py": "import sys\nsys.stdin.read()\n",
    }
    own = {
        ANA: {"main.py": SUM},
        JOSE: {"main.py": MAIN, "helper.py": HELPER},
        WEI: {"old/main.py": ZERO, "solution.py": SUM + "# second try\n"},
        OLA: {"main.py": SUM_OF_POSITIVES},
        PIA: {"report.pdf": PDF},
        ZOE: {"hw.zip": PROJECT},
    }
    files = {f"lab-1-starter/{name}": content for name, content in starter.items()}
    for person, changed in own.items():
        repository = starter | {".github/workflows/classroom.yml": "on: push\n"} | changed
        files |= {f"lab-1-{person[1]}/{name}": content for name, content in repository.items()}
    rows = [f'"{first} {last}","{user}","9{id}",""' for id, user, first, last in PEOPLE]
    return files, ['"identifier","github_username","github_id","name"', *rows]


def plain():
    files = {
        "anab/sum.py": SUM,
        "Nunez, Jose/src/main.py": MAIN,
        "Nunez, Jose/src/helper.py": HELPER,
        "李伟/attempt9/main.py": ZERO,
        "李伟/attempt10/main.py": SUM,
        "1004_ola/main.py": SUM_OF_POSITIVES,
        "1005/report.pdf": PDF,
        "zoe.zip": PROJECT,
    }
    return files, ["id,username,name", *(f"{id},{user},{first} {last}" for id, user, first, last in PEOPLE)]


LAYOUTS = {"canvas": canvas, "moodle": moodle, "blackboard": blackboard, "github": github, "plain": plain}


def download(layout, as_zip=False):
    """Writes the class and roster.csv, and returns the path of the class."""
    files, roster = LAYOUTS[layout]()
    Path("roster.csv").write_text("\r\n".join(roster) + "\r\n", encoding="utf-8-sig")
    write({"class.zip": zipped(files)} if as_zip else {f"class/{name}": data for name, data in files.items()})
    return "class.zip" if as_zip else "class"


def matched(roster=None, *files):
    """Each student's id with the first thing that they handed in, and why the rest is nobody's."""
    write({"roster.csv": roster} if roster else {})
    write({f"class/{name}": SUM for name in files})
    with open_download(Path("class"), load_languages()) as opened:
        students, strays = match(opened, read_roster(Path("roster.csv")))
    owners = [(one.id, one.hand_in and one.hand_in.entries[0]) for one in students]
    return owners, [reason for _, reason in strays]
