import csv
import io
from pathlib import Path

import pytest

from ojharness.classroom.mark_column import find_column
from ojharness.classroom.roster import read_roster
from ojharness.errors import UsageError
from tests.classroom.classes import LAYOUTS, download, matched
from tests.support import write

pytestmark = pytest.mark.usefixtures("here")


def _with(delimiter, step=1, **dialect):
    def resave(text):
        csv.writer(table := io.StringIO(), delimiter=delimiter, **dialect).writerows(
            row[::step] for row in csv.reader(io.StringIO(text))
        )
        return table.getvalue().encode()

    return resave


SAVINGS = {
    "semicolons": _with(";"),
    "tabs in UTF-16": lambda text: _with("\t", quoting=csv.QUOTE_ALL)(text).decode().encode("utf-16"),
    "bars": _with("|"),
    "columns in reverse": _with(",", step=-1),
    "a separator line": lambda text: b"sep=;\n" + _with(";")(text),
    "Windows-1252": lambda text: text.encode("cp1252", "replace"),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "capitals": lambda text: text.upper().encode(),
    "small letters": lambda text: text.lower().encode(),
    "empty rows": lambda text: ("\n,,\n" + text.replace("\n", "\n\n,,,\n")).encode(),
    "a title and a total": lambda text: f"CS1, autumn\n\n{text}Total\n".encode(),
    "a rule below": lambda text: f"{text}-----\n".encode(),
    "spaces": lambda text: text.replace(",", ", ").replace("\n", " \n").encode(),
    "a column more": lambda text: text.replace("\n", ",\n").encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("layout", ["canvas", "moodle", "blackboard", "github"])
def test_a_roster_matches_alike_however_it_was_saved(layout, saving):
    download(layout)
    clean = matched()
    owners, strays = matched(SAVINGS[saving]("\n".join(LAYOUTS[layout]()[1]) + "\n"))
    assert ([(id.lower(), first) for id, first in owners], strays) == clean
    assert [bool(first) for _, first in owners] == [True] * 5 + [False, True]


def test_an_encoding_that_was_guessed_is_noted():
    write({"roster.csv": "id;name\n1;José Núñez\n".encode("cp1252")})
    roster = read_roster(Path("roster.csv"))
    assert roster.name(0) == "José Núñez"
    assert "which is a guess" in roster.notes[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no column says who a student is"),
        (b"1,Ann\n2,Bob\n", "no column says who a student is.*begins with '1,Ann'"),
        (b"id,name\n", "no student under its headings"),
        (b"PK\3\4", "this is a workbook"),
        (b'id,name\n1,"Ann\n2,Bob\n', "roster.csv:2: a quote is not closed"),
        (b'id,name,note\n1,Ann,"a\n2,Bob,"b"\n', "roster.csv:2: a quote is not closed"),
        (b"name,id\nAnn,1\nLee, Bob,2\n", "roster.csv:3: it has more cells than headings"),
        (b"id,name\n1,Ann\n1,Bob\n", "Ann and Bob both have the id 1"),
        (b"id" + b" " * (17 << 20), "at most 16 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_roster_that_cannot_be_used_names_the_cause(content, cause):
    write({"roster.csv": content})
    with pytest.raises(UsageError, match=cause):
        matched(None, "1/a.py")


def test_a_comment_of_several_lines_may_have_many_commas():
    write({"roster.csv": 'id,name,comment\n1,Ann,"Good.\nSee a, b, c and ""d"", too." \n2,Bob,\n'})
    assert len(read_roster(Path("roster.csv")).students) == 2


@pytest.mark.parametrize(
    ("columns", "points", "marks", "named", "expected"),
    [
        ("Lab (1);Sum (2)", "5;12,50", "1;2", None, ("Sum (2)", 3, 12.5)),
        ("Lab (1);Lab 2: Sum (2)", "5;1.000,00", "1;", None, ("Lab 2: Sum (2)", 3, 1000)),
        ("Lab (1);Prefix Sum (2)", "5;5", "1;2", None, ("sum", None, None)),
        ("Lab (1);Sum (2)", "5;10.000", "1;2", None, ("Sum (2)", 3, 10)),
        ("Lab (1);Sum (2)", "5;1.000", "1;2", None, ("Sum (2)", 3, 1000)),
        ("Lab (1);Sum (2)", "5;0,00", "1;2", None, ("Sum (2)", 3, 0)),
        ("Lab;Sum", ";", "1;2", None, ("sum (judge)", None, None)),
        ("Sum;sum (judge)", ";", "1;2", None, ("sum (judge)", 3, None)),
        ("sum;judge status", ";", "1;AC", None, ("sum", 2, None)),
        ("Lab (1);Lab 2: Sum (2)", "5;5", "1;Needs Grading(5.00)", None, ("Lab 2: Sum (2)", 3, 5)),
        ("Lab (1);Final Score", "5;x", ";9", None, ("Lab (1)", 2, 5)),
        ("Lab (1);Essay (2)", "5;5", ";", None, ("sum", None, None)),
        ("Lab (1);Essay (2)", "5;7", "1;2", "essay", ("Essay (2)", 3, 7)),
        ("Lab (1);Essay (2)", "5;7", "1;2", "Week 3", ("Week 3", None, None)),
        ("Total [Total Pts: up to 9 Score] |1;HW [Total Pts: 20 Score] |2", ";", ";", None, (None, 3, 20)),
    ],
)
def test_the_column_for_the_marks(columns, points, marks, named, expected):
    write({"roster.csv": f"Student;ID;{columns}\nPoints Possible;;{points}\nAnn;1;{marks}\n"})
    column = find_column(read_roster(Path("roster.csv")), ["sum"], named)
    assert column == (expected[0] or column.heading, *expected[1:])


def test_the_marks_never_replace_the_names():
    write({"roster.csv": "Student,ID\nAnn,1\n"})
    with pytest.raises(UsageError, match="cannot hold marks"):
        find_column(read_roster(Path("roster.csv")), ["sum"], "id")
    assert find_column(read_roster(Path("roster.csv")), ["student"], None).place is None
