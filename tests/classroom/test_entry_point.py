import io
import os
import stat
import tarfile
import zipfile
from pathlib import Path

import pytest
from dulwich import porcelain

from ojharness.classroom.download import open_download
from ojharness.classroom.entry_point import find_programs
from ojharness.classroom.files import entry_at
from ojharness.classroom.starter_files import digest_of, starter_digests
from ojharness.classroom.work import Work
from ojharness.execution.programs.languages import load_languages
from tests.classroom.classes import HELPER, MAIN, PDF, ZERO, zipped
from tests.support import SUM, write

pytestmark = pytest.mark.usefixtures("here")

C_MAIN = '#include "add.h"\nint main() { return add(1, 2); }\n'
JAVA = "public class {} {{ public static void main(String[] a) {{ {} }} }}"


def programs(files, starter=()):
    write({f"ann/{name}": data for name, data in files.items()})
    work = Work(entry_at(Path("ann")).files, languages := load_languages())
    return find_programs(work, "ann", ["sum"], languages, None, [digest_of(one.encode()) for one in starter])


def tarred(name, content):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        member = tarfile.TarInfo(name)
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content.encode()))
    return data.getvalue()


@pytest.mark.parametrize(
    ("files", "entries"),
    [
        ({"run.py": MAIN, "helper.py": HELPER}, ["run.py"]),
        ({"main.py": "import solver", "solver.py": SUM}, ["main.py"]),
        ({"main.py": "print('hi')", "lab.py": SUM}, ["lab.py"]),
        ({"main.py": ZERO, "other.py": SUM}, ["main.py"]),
        ({"Sum.py": SUM, "other.py": SUM}, ["Sum.py"]),
        ({"a.py": SUM, "test_a.py": "import a", "gen.py": SUM, "backup/a.py": SUM}, ["a.py"]),
        ({"test.py": SUM, "helper.py": HELPER}, ["test.py"]),
        ({"contest.py": SUM, "latest.py": SUM}, ["contest.py", "latest.py"]),
        ({"part-1.py": SUM, "part-2.py": SUM}, ["part-1.py", "part-2.py"]),
        ({"a.py": ZERO, "a (1).py": ZERO, "a (2).py": SUM}, ["a (2).py"]),
        ({"2026-10-09/a.py": ZERO, "2026-10-10/b.py": SUM}, ["2026-10-10/b.py"]),
        ({"v1.zip": zipped({"main.py": ZERO}), "v2.zip": zipped({"main.py": SUM})}, ["v2/main.py"]),
        ({"a.zip": zipped({"b.zip": zipped({"../../main.py": SUM})})}, ["main.py"]),
        ({"a.tar.gz": tarred("hw/main.py", SUM)}, ["hw/main.py"]),
        (
            {"a.py": SUM, "env/pyvenv.cfg": "", "env/bin/main.py": SUM, "node_modules/main.js": "stdin"},
            ["a.py"],
        ),
        ({"a.zip": zipped({"a.py": SUM, "pyvenv.cfg": "", "Lib/main.py": SUM})}, ["a.py"]),
        ({"lab/a.py": SUM, "lab/pyvenv.cfg": "", "lab/bin/main.py": SUM}, ["lab/a.py"]),
        ({"obj/A.java": JAVA.format("A", ""), "obj/Debug/Main.cs": "void Main() {}"}, ["obj/A.java"]),
        ({"main.cpp": "int main() { cin >> b; }", "lab.cpp": "int main() { cin >> a; }"}, ["main.cpp"]),
        ({"Copy of main.py": MAIN, "helper.py": HELPER + "# \ninput"}, ["Copy of main.py"]),
        ({"Copy of a.py": SUM, "a.py": ZERO}, ["a.py"]),
        ({"sum.py": ZERO, "sum_v7.py": ZERO, "sum_fixed.py": SUM}, ["sum_fixed.py"]),
        ({"sum_final.py": ZERO, "sum_final_v2.py": SUM}, ["sum_final_v2.py"]),
        ({"a.c": "int main(){}", "build/CMakeFiles/id.c": "int main(){}"}, ["a.c"]),
        ({"A.java": JAVA.format("A", ""), "ATest.java": JAVA.format("ATest", "new A();")}, ["A.java"]),
    ],
)
def test_the_entry_point_where_the_samples_do_not_decide(files, entries):
    assert [one.name for one in programs(files).candidates if one.rank == 0] == entries


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ({"main.py": MAIN, "helper (1).py": HELPER, "unused.py": "("}, {"submission.py", "helper.py"}),
        ({"src/main.py": "import lib.a\ninput()", "lib/a.py": ""}, {"submission.py", "lib/a.py"}),
        (
            {"main.c": C_MAIN, "add.h": "", "add.c": "int add(int a, int b) {}", "old/add.c": "", "x.c": "("},
            {"submission.c", "add.h", "add.c"},
        ),
        (
            {
                "M.java": JAVA.format("M", "new B();"),
                "B (1).java": "public class B {}",
                "C.java": "class C {",
            },
            {"M.java", "B.java"},
        ),
        ({"main.go": "func main() {}", "a.go": "func f() {}", "a_test.go": "x"}, {"submission.go", "a.go"}),
        (
            {"main.cpp": '#include "V.h"\nint main() {}', "v.h": '#include "v.tpp"', "v.tpp": ""},
            {"submission.cpp", "V.h", "v.tpp"},
        ),
    ],
)
def test_a_program_has_the_files_that_it_needs_and_no_others(files, names):
    assert set(dict(programs(files).candidates[0].source.files)) == names


def test_the_latest_upload_ranks_above_any_name():
    write({"class/d_1_5_main.py": ZERO, "class/d_1_4_early.py": SUM, "class/d_1_9_lab.py": SUM})
    with open_download(Path("class"), languages := load_languages()) as download:
        found = find_programs(Work(download.hand_ins[0].files, languages), "d", ["sum"], languages)
    assert [one.name for one in found.candidates] == ["lab.py", "main.py", "early.py"]


def _damaged(data):
    return data[:45] + b"\0\0\0\0" + data[49:]


def _locked(data):
    flags = data.index(b"PK\1\2") + 8
    return data[:flags] + b"\1" + data[flags + 1 :]


def _with_link():
    link = zipfile.ZipInfo("main.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped({link: "../bob/main.py"})


@pytest.mark.parametrize(
    ("files", "status", "cause"),
    [
        ({"README.md": "x", "1.in": "1", "a.py": " \n"}, "no program", "only a.py (empty), 1.in, README.md"),
        ({"a.pdf": PDF, "a.py": " \n"}, "unreadable", "a.pdf may hold a program"),
        ({"a.docx": "x", "b.HEIC": "x"}, "unreadable", "a.docx, b.HEIC may hold a program"),
        ({"a.pas": "begin end."}, "unreadable", "Pascal is not among our languages"),
        ({"a.rar": b"Rar!"}, "unreadable", "only zip and tar archives"),
        ({"a.7z": b"7z", "a.pdf": PDF}, "unreadable", "only zip and tar archives"),
        ({"main.py.txt": SUM, "a.ipynb": "{}"}, "unreadable", "main.py.txt is not saved as a source file"),
        ({"link.html": "", "a.pdf": PDF}, "unreadable", "a.pdf, link.html may hold a program"),
        ({"a.zip": b"PK\3\4"}, "unreadable", "a.zip cannot be opened: it is damaged"),
        ({"a.tgz": tarred("a.py", SUM)[:60]}, "unreadable", "a.tgz cannot be opened: it is damaged"),
        (
            {"a.zip": _damaged(zipped({"main.py": SUM}))},
            "unreadable",
            "main.py cannot be read: it is damaged",
        ),
        ({"a.zip": _locked(zipped({"main.py": SUM}))}, "unreadable", "needs a password"),
        ({"a.zip": _with_link()}, "unreadable", "it is a link"),
        ({"a.zip": zipped({"main.py": " " * (17 << 20), "h.py": HELPER})}, "unreadable", "limit of 16 MiB"),
        ({"a.zip": zipped({f"{n}.py": SUM for n in range(501)})}, "unreadable", "limit of 500 source files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_why_there_is_no_program(files, status, cause):
    found = programs(files)
    assert (found.status, found.candidates) == (status, ())
    assert cause in found.message


@pytest.mark.parametrize(
    ("files", "untried"),
    [
        ({"main.py": "# TODO", "answer.docx": "x"}, "answer.docx"),
        ({"util.py": HELPER, "main": SUM}, "main"),
        ({"main.py": ZERO, "report.pdf": PDF}, ""),
    ],
)
def test_a_document_may_be_the_work_only_where_no_source_reads_input(files, untried):
    assert "".join(programs(files).untried).partition(" ")[0] == untried


def test_a_notebook_counts_as_unread_if_it_is_the_latest_upload():
    write({f"class/{name}": SUM for name in ("a_1_5_x.py", "a_1_9_x.ipynb", "b_2_6_x.ipynb", "b_2_7_x.py")})
    with open_download(Path("class"), languages := load_languages()) as download:
        found = [find_programs(Work(one.files, languages), "d", [], languages) for one in download.hand_ins]
    assert [bool(one.unread) for one in found] == [True, False]


def test_a_document_that_every_repository_has_is_nobodys_work():
    write({f"{name}/task.pdf": PDF for name in "abc"} | {"b/scan.jpg": "x", "c/main.py": SUM})
    entries, languages = [entry_at(Path(name)) for name in "abc"], load_languages()
    starter = starter_digests(entries, [], languages)
    found = [find_programs(Work(one.files, languages), "d", [], languages, None, starter) for one in entries]
    assert [one.status for one in found] == ["no program", "unreadable", "graded"]


def test_a_damaged_file_beside_a_program_is_reported():
    found = programs({"main.py": SUM, "data.zip": b"PK"})
    assert found.status == "graded"
    assert "data.zip cannot be opened" in found.unread[0]


def test_no_link_leads_to_another_students_file_and_no_pipe_is_waited_for():
    write({"bob/main.py": SUM, "ann/notes.txt": ""})
    os.symlink("../bob/main.py", "ann/main.py")
    os.symlink("../bob", "ann/bob")
    os.mkfifo("ann/pipe.py")
    found = programs({})
    assert found.status == "unreadable"
    assert "main.py cannot be read: it is a link to something outside" in found.message


def test_starter_files_come_last_unless_they_use_the_students():
    [own] = programs({"main.py": ZERO, "mine.py": SUM}, [ZERO]).candidates
    assert (own.name, own.is_starter) == ("mine.py", False)
    Path("ann/mine.py").unlink()
    assert programs({}, [ZERO]).candidates[0].is_starter
    assert not programs({"main.py": MAIN, "helper.py": HELPER}, [MAIN]).candidates[0].is_starter


def _repository(name, *versions):
    porcelain.init(name).close()
    for text in versions:
        write({f"{name}/main.py": text})
        porcelain.add(name, [os.path.abspath(f"{name}/main.py")])
        porcelain.commit(name, message=b"work", author=b"a <a@b>", committer=b"a <a@b>", sign=False)
    return entry_at(Path(name))


def test_the_starter_is_what_the_histories_share():
    class_ = [_repository("a", ZERO), _repository("b", ZERO, SUM), _repository("c", ZERO, SUM, SUM + "#")]
    write({"c/.git/config": "[[[ damaged"})
    class_.append(_repository("d", ZERO, "# mine"))
    assert starter_digests(class_, [], load_languages()) == {digest_of(ZERO.encode())}


def test_a_program_that_a_class_has_copied_is_no_starter():
    class_ = [*(_repository(name, ZERO) for name in "abcd"), _repository("e", SUM)]
    assert starter_digests(class_, [], load_languages()) == set()
