from pathlib import Path

import pytest

from ojharness.classroom.download import open_download
from ojharness.classroom.matching import match
from ojharness.classroom.roster import read_roster
from ojharness.execution.programs.languages import load_languages
from tests.classroom.classes import matched

pytestmark = pytest.mark.usefixtures("here")


def test_a_namesake_who_has_left_takes_nobodys_row():
    owners, strays = matched('Student,ID\n"Lee, Ann",1\n"Roe, Bob",2\n', "leeann_9_5_a.py", "roebob_2_6_a.py")
    assert owners == [("1", None), ("2", "roebob_2_6_a.py")]
    assert strays == ["nobody on the roster is 9, but Lee, Ann (1) has the name"]


def test_ids_that_are_alike_by_chance_give_way_to_names():
    folders = (f"{name}_assignsubmission_file/a.py" for name in ("Ann Lee_2", "Bob Roe_1"))
    owners, _ = matched("First name,Surname,ID number\nAnn,Lee,1\nBob,Roe,2\n", *folders)
    assert [(id, first[:3]) for id, first in owners] == [("1", "Ann"), ("2", "Bob")]


def test_a_name_that_two_students_have_is_neither_ones():
    roster = "id,name\n1,Ann Lee\n2,Ann Lee\n3,José\n4,Jose\n"
    owners, strays = matched(roster, "Lee Ann/a.py", "josé/a.py", "4/a.py")
    assert owners == [("1", None), ("2", None), ("3", "josé"), ("4", "4")]
    assert strays == ["it fits Ann Lee (1) and Ann Lee (2) alike"]


def students_of(roster, *files):
    matched(roster, *files)
    with open_download(Path("class"), load_languages()) as opened:
        return match(opened, read_roster(Path("roster.csv")))[0]


@pytest.mark.parametrize(
    ("folder", "owner", "doubted"),
    [
        ("Kim Lee hw1", "kim", []),
        ("lee_hw1", None, ["lee", "kim"]),
        ("Soren Moller", "smoller", []),
        ("smoller final (2)", "smoller", []),
        ("रीमा", "r1001", []),
        ("r1001_calculator", "r1001", []),
        ("r1001 Kim", None, "everyone"),
        ("Jin Lee hw1", None, "everyone"),
        ("Kim Lee Park", None, "everyone"),
        ("Kim Lee and Bruce Lee", None, "everyone"),
        ("smoller_calculator", "smoller", []),
        ("Kim Lee - Programming Assignment 3", "kim", []),
        ("Moller_Soren_CS101_A2", "smoller", []),
        ("Soren Moller (second go)", "smoller", []),
        ("Soren Moller - Bruce", None, "everyone"),
        ("Soren Moller Dahl - Lab 2", None, "everyone"),
        ("kim_calculator", None, "everyone"),
        ("smoller2", None, "everyone"),
        ("Sören Moeller", None, "everyone"),
        ("Zed Stranger", None, "everyone"),
    ],
)
def test_a_folder_is_matched_or_leaves_those_whose_it_may_be_without_a_mark(folder, owner, doubted):
    roster = "username,name\nlee,Bruce Lee\nkim,Kim Lee\nsmoller,Søren Møller\nr1001,रीमा\nr1002,रमा\n"
    students = students_of(roster, f"{folder}/a.py")
    assert [one.id for one in students if one.hand_in] == [owner] * bool(owner)
    everyone = [one.id for one in students]
    assert [one.id for one in students if one.doubt] == (everyone if doubted == "everyone" else doubted)


@pytest.mark.parametrize(
    ("roster", "files", "owners", "doubted"),
    [
        ("id\n1001\n1002\n1003", "1001/a.py|1002_Bob Roe/a.py|Cy Poe/a.py", "1001 1002", "1003"),
        ("id,name\n1001,Ann Lee\n1002,Ann Lee", "Ann Lee 1002/a.py", "1002", ""),
        ("id,name\n1001,李伟\n1002,李伟明", "1002李伟明.zip", "1002", ""),
        ("id,name\n1001,Ann Lee\n1002,Bob Roe", "Ann Lee 1009/a.py", "", "1001 1002"),
        ("id,name\n1001,Ann Lee\n1002,Ann Lee Roe", "Ann Lee/a.py", "", "1001 1002"),
        ("id,name\n1001,Ann Lee\n1002,Ann Marie Lee", "leeann_hw2.py", "", "1001 1002"),
        ("id,name\n1001,Ann Lee\n1002,Ann Lee Roe", "Ann Lee/a.py|Ann Lee Roe/a.py", "1001 1002", ""),
        ("id,name\n1001,Ann Lee\n1002,Ann Lee Roe", "Ann Lee 1001/a.py", "1001", ""),
        ("id,name\nlee,Al Lee\nkim,Kim Lee\nbo,Bo Ek", "lee/a.py|bo/a.py", "lee bo", ""),
        ("id,name\ns1001,Ann Lee\ns1002,Bob Roe", "Ann Lee s1009/a.py", "", "s1001 s1002"),
        ("id,name\n1001,Ann Lee\n1002,Bob Roe", "Ann Lee/a.py|IMG_2041.jpg", "1001", "1002"),
        ("id,name\n1001,Ann Lee\n1002,Bob Roe", "Ann Lee/a.py|tests/1.in|feedback/x.html", "1001", ""),
        ("id,name\n1001,Ann Lee\n1002,Bob Roe", "Ann Lee/a.py|rubric.pdf|starter.py", "1001", ""),
        ("id,name\n1001,Ann Lee\n1002,Bob Roe", "Ann Lee/a.py|broe.pdf", "1001", "1002"),
        ("id\nalex\nalex_v2", "alex/a.py|alex_v2/a.py", "", "alex alex_v2"),
        ("id,name\nann,Ann Lee", "ann.py|Ann Lee.pdf", "ann", ""),
        ("id,name\nStudent 1,Ann\nStudent 2,Bob", "Student 1/a.py", "Student 1", ""),
        ("id,name,group\n1,Ann,x\n2,Bob,x\n3,Cy,y", "Ann/a.py", "1", "2"),
        ("id,name,group\n1,Ann,x\n2,Bob,Ann", "Ann/a.py", "", "1 2"),
        ("id,name\n1,Ann Marie Lee\n2,Bob", "leeann_1_5_a.py", "1", ""),
        ("id,name\n1,Ann\n2,Bob", "owls_1_5_a.py", "1", "2"),
        ("id,name,group\n1,Ann,Owls\n2,Bob,Owls\n3,Cy,x", "owls_1_5_a.py", "1 2", ""),
        ("id,name\n1,Ann\n2,Bob\n3,Cy", "ann_1_5_a.py|left_9_6_a.py", "1", ""),
        ("id,name\n1,Ann\n2,Bob\n3,Cy", "ann_1_5_a.py|bob_3_6_a.py", "1", "2 3"),
        ("id,name\n1,Ann Lee\n2,Bob Roe", "Owls_1_assignsubmission_file/a.py", "", "1 2"),
        (
            "id,name\nParticipant 1,Ann Lee\nParticipant 2,Bob",
            "A-Ann Lee_1_assignsubmission_file/a.py",
            "1",
            "",
        ),
        ("Identifier\nParticipant 1\nParticipant 2", "Participant_2_assignsubmission_file/a.py", "2", ""),
    ],
)
def test_who_is_matched_and_who_else_gets_no_zero(roster, files, owners, doubted):
    students = students_of(roster, *files.split("|"))
    assert " ".join(one.id for one in students if one.hand_in) == owners
    assert " ".join(one.id for one in students if one.doubt and not one.hand_in) == doubted


def test_githubs_roster_shows_the_teachers_name_and_a_profile_claims_nothing():
    roster = "identifier,github_username,github_id,name\nAnn Ash,owl,1,Bob Birch\nBob Birch,zz,2,zz\n"
    students = students_of(roster, "lab-1-zz/.github/x", "lab-1-bob-birch/.github/x")
    assert [(one.name, one.hand_in and one.hand_in.id) for one in students] == [
        ("Ann Ash", None),
        ("Bob Birch", "zz"),
    ]


def test_a_github_user_is_not_one_whose_name_begins_theirs():
    roster = "identifier,github_username\nA. Smith,alex\nBob,bob\n"
    owners, _ = matched(roster, "lab-1-alex-dev/.github/x", "lab-1-bob/.github/x", "lab-1-alex-1/.github/x")
    assert owners == [("alex", None), ("bob", "lab-1-bob")]


@pytest.mark.parametrize(
    ("roster", "doubted"),
    [
        ("identifier,github_username\nAnn,x1\nBob,x2\nCy,\nDee,dee\n", ["Cy", "Dee"]),
        ("identifier,github_username\nAnn,x1\nBob,x2\nCy,x3\nDee,\n", []),
        ("identifier,github_username\nAnn,\nBob,\n", ["Ann", "Bob"]),
        ("name\nAnn\nBob\n", ["Ann", "Bob"]),
    ],
)
@pytest.mark.parametrize("folder", ["lab-1-{}/.github/x", "{}/a.py"])
def test_unmatched_work_may_be_that_of_anyone_who_has_none(folder, roster, doubted):
    students = students_of(roster, *map(folder.format, ("x1", "x2", "x3")))
    assert [one.name for one in students if one.doubt and not one.hand_in] == doubted


def test_of_two_hand_ins_that_fit_a_student_equally_neither_counts():
    files = "leeann_1_5_a.py", "leeann_2_6_a.py"
    [ann] = students_of("Student\nAnn Lee\n", *files)
    assert (ann.hand_in, bool(ann.doubt)) == (None, True)
    assert matched()[1][0] == "both it and leeann_2_6_a.py fit Ann Lee"


def test_ids_as_spreadsheets_keep_them_and_a_student_in_two_sections():
    roster = 'id,name,section\n7,Ann,A\n"=""008""",Bob,A\n7,Ann,B\n'
    assert matched(roster, "007/a.py", "008/a.py") == ([("7", "007"), ("008", "008")], [])
    assert matched("id;name\n7.0;Ann\n8,00;Bob\n") == ([("7", "007"), ("8", "008")], [])


def test_a_teams_work_is_each_members():
    roster = "identifier,github_username,group_name\nAnn,ann,Red Team\nBob,bob,Red Team\nCy,cy,blue\n"
    owners, _ = matched(roster, "hw1-red-team/.github/x", "hw1-blue/.github/x")
    assert owners == [("ann", "hw1-red-team"), ("bob", "hw1-red-team"), ("cy", "hw1-blue")]


def test_a_file_that_the_teacher_added_counts_only_for_one_who_has_nothing_else():
    owners, strays = matched("id,name\n1,Ann\n2,Bob\n", "ann_1_5_a.py", "Ann.py", "Bob.py")
    assert owners == [("1", "ann_1_5_a.py"), ("2", "Bob.py")]
    assert strays == ["Ann (1) has handed in ann_1_5_a.py"]
