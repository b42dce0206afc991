"""Gradebooks in other languages, and the columns that their importers take."""

from pathlib import Path

import pytest

from ojharness.classroom.download import open_download
from ojharness.classroom.mark_column import find_column, require_numeric_grades
from ojharness.classroom.matching import match
from ojharness.classroom.roster import read_roster
from ojharness.errors import UsageError
from ojharness.execution.programs.languages import load_languages
from tests.support import SUM, write

pytestmark = pytest.mark.usefixtures("here")

# The headings, the word for a participant, and the statuses: submitted, late, and not submitted.
WORKSHEETS = {
    "English": (
        "Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,Grade can be changed",
        ("Participant ", "Submitted for grading", "2 hours 5 mins late", "No submission"),
    ),
    "French": (
        "Identifiant,Nom complet,Adresse de courriel,Statut,Groupe,Note,Note maximale,Modifiable",
        ("Participant", "Remis pour évaluation", "En retard de 1 jour", "Pas de travail remis"),
    ),
    "German": (
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,Änderbar",
        ("Teilnehmer/in", "Zur Bewertung abgegeben", "2 Stunden später", "Keine Abgabe"),
    ),
    "Russian": (
        "Идентификатор,Полное имя,Почта,Статус,Группа,Оценка,Максимальная оценка,Изменяема",
        ("Участник", "Отправлено для оценивания", "Срок выполнения закончился 2 ч. назад", "Нет ответа"),
    ),
    "Japanese": (
        "ID,フルネーム,メールアドレス,ステータス,グループ,評点,最大評点,変更可",
        ("参加者", "評定のため提出済み", "2 時間 遅れ", "提出なし"),
    ),
}


def roster_of(text):
    write({"roster.csv": text})
    return read_roster(Path("roster.csv"))


@pytest.mark.parametrize("has_teams", [False, True])
@pytest.mark.parametrize("language", WORKSHEETS)
def test_moodles_worksheet_reads_alike_in_every_language(language, has_teams):
    headings, (participant, submitted, late, absent) = WORKSHEETS[language]
    people = [
        (12, "Ann Ash", f"{submitted} - {late}", "Owls"),
        (13, "Bob Birch", f"{submitted} - 9 Oct 2026 14:00", "Bats"),
        (14, "Cy Cedar", f"{absent} - 3 d", "Cats"),
        (15, "Dee Dunn", submitted, "Dogs"),
    ]
    rows = [headings.split(",")] + [
        [f"{participant}{id}", name, f"u{id}@example.org", status, team, "", '"20,00"', "+"]
        for id, name, status, team in people
    ]
    roster = roster_of("\n".join(",".join(row if has_teams else row[:4] + row[5:]) for row in rows))
    folders = ["Owls_13", "Bats_12"] if has_teams else ["Ann Ash_12", "Bob Birch_13"]
    write({f"class/{name}_assignsubmission_file/a.py": SUM for name in folders})
    with open_download(Path("class"), load_languages()) as download:
        students, strays = match(download, roster)
    assert [(one.name, one.hand_in and one.hand_in.label, one.late, bool(one.doubt)) for one in students] == [
        ("Ann Ash", folders[0], True, False),
        ("Bob Birch", folders[1], False, False),
        ("Cy Cedar", None, False, False),
        ("Dee Dunn", None, False, True),  # She has submitted since the download.
    ]
    assert strays == []
    assert find_column(roster, ["status"], None) == (rows[0][5], 4 + has_teams, 20)


CANVAS = "Student,ID,Section,Lab (5),Labs Final Score,Final Grade\n{},,,10.00,{},{}\nAnn,1,A,,85,B\n"
BLACKBOARD = (
    "Username,Sum [Gesamtpunktzahl: bis zu 90 Punkte] |1,Lab [Gesamtpunktzahl: 20 Punkte] |2\nann,,\n"
)
WORKSHEET = "Identifier,Full name,Status,Grade,Maximum grade\nParticipant 1,Ann Ash,Submitted,,10.00\n"


@pytest.mark.parametrize(
    ("text", "title", "place", "points"),
    [
        (CANVAS.format("Points Possible", "(read only)", "(read only)"), "final-grade", 3, 10),
        (CANVAS.format("Points Possible", "", ""), "labs final score", 3, 10),
        (CANVAS.format("Mögliche Punkte", "(schreibgeschützt)", "(schreibgeschützt)"), "section", 3, 10),
        (BLACKBOARD, "sum", 2, 20),
        ("Name,Sum (/20),Lab\nAnn,,\n", "sum", 1, 20),
        ("Name,Sum (out of 12.5)\nAnn,\n", "sum", 1, 12.5),
        ("Nom,Note /20\nAnn,\n", "sum", 1, 20),
        ("Name,Score,Max Points\nAnn,,15\n", "sum", 1, 15),
        ("ID,Name,Section,Lab 1,Lab 2\nStudent 1,Ann,CS1,7,10\nStudent 2,Bob,CS1,8,10\n", "sum", None, None),
    ],
)
def test_the_marks_go_to_a_column_that_is_imported(text, title, place, points):
    assert find_column(roster_of(text), [title], None)[1:] == (place, points)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (CANVAS.format("Points Possible", "(read only)", "(read only)"), "final grade"),
        (CANVAS.format("Points Possible", "(read only)", "(read only)"), "Quiz Final Points"),
        (BLACKBOARD, "Sum"),
        (WORKSHEET, "Maximum grade"),
        (WORKSHEET, "Week 3"),
    ],
)
def test_a_named_column_that_would_not_be_imported_is_refused(text, named):
    with pytest.raises(UsageError, match=r"--column: .*import"):
        find_column(roster_of(text), ["sum"], named)


def test_a_scale_of_words_takes_no_marks():
    roster = roster_of(WORKSHEET.replace("Maximum grade", "Scale").replace("10.00", '"Fail\nPass"'))
    with pytest.raises(UsageError, match="graded on a scale"):
        require_numeric_grades(roster)


@pytest.mark.parametrize(
    ("table", "points"),
    [
        ("Nom;Sum (sur 20)\nAnn;", 20),
        ("Name;Sum (max. 12,5 Punkte)\nAnn;", 12.5),
        ("Nombre;Sum (10 puntos)\nAnn;", 10),
        ("姓名,Sum（满分30分）\nAnn,", 30),
        ("Name,Sum [40]\nAnn,", 40),
        ("Name,Sum (20)\nAnn,", 20),
        ("Username,Sum Points Grade <Numeric MaxPoints:8 Weight:10>\nann,", 8),
        ("Name,Sum\nMax points,15\nAnn,", 15),
        ("Student,ID,Sum (20)\nAnn,1,", None),  # Canvas's id of the assignment.
    ],
)
def test_a_maximum_as_teachers_state_it(table, points):
    roster = roster_of(table)
    column = find_column(roster, ["sum"], None)
    assert (column.place, column.points, len(roster.students)) == (len(roster.headings) - 1, points, 1)
