import os
import unicodedata
from pathlib import Path

import pytest

from ojharness.classroom.download import open_download
from ojharness.classroom.work import Work
from ojharness.errors import UsageError
from ojharness.execution.programs.languages import load_languages
from tests.classroom.classes import LAYOUTS, zipped
from tests.support import SUM, write

pytestmark = pytest.mark.usefixtures("here")


def read(files, name="class"):
    """The layout, and for each student the hand-in with its sources."""
    write({f"{name}/{path}": data for path, data in files.items()})
    return read_from(name)


def read_from(path, layout=None):
    with open_download(Path(path), languages := load_languages(), (), layout) as download:
        own = [one for one in download.hand_ins if not one.is_stray]
        return download.layout, {one.id: (one, Work(one.files, languages).sources) for one in own}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("around", ["", "Downloads/", "a/b/"])
def test_a_zip_reads_as_its_folder_does_whatever_lies_around_the_class(layout, around):
    files = LAYOUTS[layout]()[0]
    kind, students = read(files)
    write({"all.zip": zipped({around + name: data for name, data in files.items()} | {".DS_Store": ""})})
    again, zipped_students = read_from("all.zip")
    assert kind == again == layout
    assert {id: own[1] for id, own in students.items()} == {id: own[1] for id, own in zipped_students.items()}
    assert len(students) == 6


@pytest.mark.parametrize(
    ("name", "id", "student", "late", "file"),
    [
        ("doejane_1007_77539_main.py", "1007", "doejane", False, "main.py"),
        ("doejane_LATE_1007_77539_main-2.py", "1007", "doejane", True, "main.py"),
        ("doe--jane-late_1007_77539_main.py", "1007", "doe--jane", True, "main.py"),
        ("platejo_1007_77539_1_2_my file.py", "1007", "platejo", False, "1_2_my file.py"),
        ("late_1007_77539_a.py", "1007", "late", False, "a.py"),
        ("group_b3_1007_77539_a.py", "1007", "group_b3", False, "a.py"),
        ("team_3_1007_77539_a.py", "1007", "team_3", False, "a.py"),
        ("LATE_anon_x7Gq2_77539_a.py", "x7Gq2", "", True, "a.py"),
        ("doejane1007_question_31_77539_a.py", "1007", "doejane", False, "a.py"),
        ("doe_1007_7_a-0f8fad5b-d9cb-469f-a165-70867728950e.py", "1007", "doe", False, "a.py"),
        ("ff_6_109_question_1_2_sum.py", "6", "ff", False, "question_1_2_sum.py"),
        ("doe_1007_7_hw1-2.py", "1007", "doe", False, "hw1-2.py"),
        ("doe_1007_7_a-2026.py", "1007", "doe", False, "a-2026.py"),
    ],
)
def test_canvas_names(name, id, student, late, file):
    layout, students = read({name: SUM})
    hand_in, sources = students[id]
    assert (layout, hand_in.name, hand_in.late, list(sources)) == ("canvas", student, late, [file])


def test_canvas_takes_the_latest_upload_of_each_file_and_says_so():
    files = {
        "d_1_9_main.py": "old",
        "d_1_10_main-1.py": "new",
        "d_1_8_part-1.py": "1",
        "d_1_7_part-2.py": "2",
    }
    hand_in, sources = read(files | {"d_1_text.html": "hello"})[1]["1"]
    assert sources == {"main.py": b"new", "part-1.py": b"1", "part-2.py": b"2"}
    assert hand_in.notes == ("took main-1.py as the latest upload of main.py, and not main.py",)


@pytest.mark.parametrize(
    "names",
    [
        ["ann_2026_10_01.py", "bob_2026_10_02.py"],
        ["lab_1_2001_ann.py", "lab_1_2002_bob.py"],
        ["sum_2001_1_ann.py", "sum_2002_1_bob.py", "sum_2003_1_cy.py"],
        ["Nguyen-ann/a.py", "Nguyen-bob/a.py", "Nguyen-cy/a.py", "Smith-dee/a.py"],
        ["work.py", "work (1).py", "work (2).py", "work (3).py"],
    ],
)
def test_plain_names_that_look_like_a_systems_are_each_a_student(names):
    layout, students = read(dict.fromkeys(names, SUM))
    assert (layout, len(students)) == ("plain", len(names))


def test_a_name_that_begins_with_a_dot_is_a_students():
    names = (". Suharto_11", "Ann Lee_12", "._Ann Lee_12")
    assert list(read({f"{name}_assignsubmission_file/a.py": SUM for name in names})[1]) == ["11", "12"]


def test_the_latest_of_a_students_plain_attempts_counts():
    names = ("ann", "ann_v2", "bob", "bob (1)", "cy (1007)", "cy (1008)")
    students = read({f"{name}.zip": zipped({"a.py": name}) for name in names})[1]
    assert {id: own[1]["a.py"].decode() for id, own in students.items()} == {
        "ann": "ann_v2",
        "bob": "bob (1)",
        "cy (1007)": "cy (1007)",
        "cy (1008)": "cy (1008)",
    }
    assert students["ann"][0].notes == ("took ann_v2.zip as the latest attempt, and not ann.zip",)


@pytest.mark.parametrize(
    "names", ["secA/ann secA/bob secB/cy secB/dee", "am/a_1_5_a am/b_2_6_a pm/c_3_7_a pm/d_4_8_a"]
)
def test_sections_are_not_taken_for_students_unless_the_teacher_says_so(names):
    with pytest.raises(UsageError, match="seems to hold a section"):
        read({f"{name}.py": SUM for name in names.split()})
    assert len(read_from("class", "plain")[1]) == 2


def test_the_layout_can_be_told():
    assert list(read({"ann_1_2_a.py": SUM})[1]) == ["1"]
    assert list(read_from("class", "plain")[1]) == ["ann_1_2_a"]
    for layout, cause in (
        ("moodle", "nothing in it is named as --layout moodle"),
        ("x", "is none of canvas"),
    ):
        with pytest.raises(UsageError, match=cause):
            read_from("class", layout)


def test_blackboard_restores_names_from_the_receipt_and_manages_without_one():
    start = "HW_1_s_{}_poging_2026-10-09-14-03-22"
    ann, bob = start.format(1), start.format(2)
    receipt = f"Naam: Ann Lee (s_1)\nBestanden:\n\tOorspronkelijk: año.py\n\tBestandsnaam: {ann}_ac3b1o.py\n"
    students = read({f"{ann}.txt": receipt, f"{ann}_ac3b1o.py": SUM, f"{bob}_b.py": SUM})[1]
    assert (students["s_1"][0].name, list(students["s_1"][1])) == ("Ann Lee", ["año.py"])
    assert "s_2" in students["2"][0].aliases


def test_blackboard_takes_nothing_from_an_earlier_attempt():
    early, late = (f"HW_ann_attempt_2026-10-{day}-14-03-22" for day in ("09", "10"))
    hand_in, sources = read({f"{early}_main.py": "old", f"{late}_other.py": "new"})[1]["ann"]
    assert sources == {"other.py": b"new"}
    assert hand_in.notes == ("took the latest of 2 attempts, that of 2026-10-10 14:03:22",)


@pytest.mark.parametrize(
    ("folder", "names", "layout", "ids"),
    [
        ("hw-submissions", ["hw-a-one", "hw-a-two"], "github", ["a-one", "a-two"]),
        ("class", ["hw1-ann", "hw1-bob", "hw1-cy-d", "notes"], "github", ["ann", "bob", "cy-d"]),
        ("class", ["student-1", "student-2", "student-3"], "plain", ["student-1", "student-2", "student-3"]),
        ("class", ["ann-lee", "ann-roe", "bob-poe", "cy"], "plain", ["ann-lee", "ann-roe", "bob-poe", "cy"]),
    ],
)
def test_a_shared_start_of_folder_names_is_the_assignment(folder, names, layout, ids):
    kind, students = read({f"{name}/a.py": f"# {name}" for name in names}, folder)
    assert (kind, list(students)) == (layout, ids)


def test_loose_sources_are_students_unless_folders_are():
    assert list(read({"ann.py": SUM, "bob.cpp": "x", "bob.h": "y", "README.md": ""})[1]) == ["ann", "bob"]
    assert list(read({"ann/a.py": SUM, "bob/a.py": SUM, "model.py": SUM}, "other")[1]) == ["ann", "bob"]


def test_a_class_of_one_is_not_taken_for_a_folder_around_the_class():
    assert list(read({"ann/src/main.py": SUM, "ann/notes.txt": ""})[1]) == ["ann"]


def test_names_are_read_as_their_students_typed_them():
    split, legacy = unicodedata.normalize("NFD", "José"), os.fsdecode("王小明同学".encode("gbk"))
    students = read({f"{name}/a.py": SUM for name in (split, legacy, "a\nb")})[1]
    assert set(students) == {"José", "王小明同学", "a\\nb"}


@pytest.mark.parametrize(
    ("content", "cause"), [(b"PK\3\4junk", "not a zip file"), (None, "No such file or directory")]
)
def test_a_class_that_cannot_be_opened_is_refused(content, cause):
    write({"class.zip": content} if content else {})
    with pytest.raises(UsageError, match=f"class.zip: cannot read the class: .*{cause}"):
        read_from("class.zip")
