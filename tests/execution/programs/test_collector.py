"""Collecting a class's work from files, folders and zips."""

import io
import os
import zipfile
from pathlib import Path

import pytest

from ojharness.base import archives
from ojharness.errors import UsageError
from ojharness.execution.programs.collector import Collector
from ojharness.execution.programs.languages import load_languages
from tests.execution.harness import language, output_of

PYTHON = "print(input())"
CPP = "int main() {}"
CLASS = {
    "Ana María/my answer.py": PYTHON,
    "student 10/a.cpp": CPP,
    "student 2/a.cpp": CPP,
    "张伟/象棋.py": PYTHON,
}
IN_ORDER = ["Ana María/my answer.py", "student 2/a.cpp", "student 10/a.cpp", "张伟/象棋.py"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files, folder="class"):
    for name, text in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def collect(*paths, lang=None):
    languages = load_languages()
    collector = Collector(languages, languages.named(lang) if lang else None)
    collector.add(paths)
    return collector


def paths_of(collector):
    return [source.path for source in collector.sources]


@pytest.mark.parametrize("given", ["class", "class.zip"])
def test_a_class_is_collected_in_order_under_the_names_that_the_coach_knows(given):
    litter = {".DS_Store": "", "__MACOSX/._a.py": "", "student 2/a.cpp~": "", ".git/hook.py": ""}
    files = CLASS | litter | {"report.docx": "", "old.pas": ""}
    write(files)
    write({"class.zip": zipped(files)}, ".")
    found = collect(given)
    assert paths_of(found) == [f"{given}/{name}" for name in IN_ORDER]
    assert found.diagnostics.messages() == [
        f"skipped {given}/old.pas: Pascal is not among our languages",
        f"skipped {given}/report.docx: not a source file in a language we know",
    ]
    assert output_of(found.sources[-1], b"7") == "7\n"


def test_names_from_chinese_windows_are_read():
    name = "张伟.py".encode("gbk")
    write({"class.zip": zipped({"XXXX.py": PYTHON}).replace(b"XXXX.py", name)}, ".")
    assert paths_of(collect("class.zip")) == ["class.zip/张伟.py"]


def test_students_zips_inside_the_classs_zip_are_opened_but_no_deeper():
    inner = zipped({"a.py": PYTHON, "more.zip": zipped({"b.py": PYTHON})})
    write({"class.zip": zipped({"ana.zip": inner, "bad.zip": b"PK"})}, ".")
    found = collect("class.zip")
    assert paths_of(found) == ["class.zip/ana.zip/a.py"]
    assert [note.split(":")[0] for note in sorted(found.diagnostics.messages())] == [
        "skipped class.zip/ana.zip/more.zip",
        "skipped class.zip/bad.zip",
    ]


def test_zips_and_files_keep_one_order():
    write({"a.py": PYTHON, "b.zip": zipped({"x.py": PYTHON}), "c.py": PYTHON})
    assert paths_of(collect("class")) == ["class/a.py", "class/b.zip/x.py", "class/c.py"]


def test_a_zip_cannot_write_outside_its_folder(tmp_path):
    escapes = ["../" * 30 + f"{tmp_path}/up.py", f"{tmp_path}/absolute.py", "a\\..\\..\\back.py"]
    link = zipfile.ZipInfo("link.py")
    link.external_attr = 0o120777 << 16
    write({"decoy.py": PYTHON}, ".")
    files = dict.fromkeys([*escapes, "a.py"], PYTHON) | {link: str(tmp_path / "decoy.py")}
    write({"class.zip": zipped(files)}, ".")
    found = collect("class.zip")
    assert paths_of(found) == ["class.zip/a.py"]
    assert len([note for note in found.diagnostics.messages() if "outside" in note]) == 4
    assert sorted(os.listdir(tmp_path)) == ["class.zip", "decoy.py"]


def test_a_zip_that_unpacks_to_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(archives, "MAX_CLASS_BYTES", 100_000)
    write({"bomb.zip": zipped({"a.py": "#" * 200_000})}, ".")
    with pytest.raises(UsageError, match=r"bomb\.zip: it unpacks to more than the limit"):
        collect("bomb.zip")

    write({"class.zip": zipped({f"{n}.zip": zipped({"a.py": "#" * 60_000}) for n in (1, 2)})}, ".")
    found = collect("class.zip")
    assert paths_of(found) == ["class.zip/1.zip/a.py"]
    assert "class.zip/2.zip: it unpacks to more than" in found.diagnostics.messages()[0]


def test_libraries_are_not_taken_for_submissions():
    write(
        {
            "a.py": "import util\ninput()",
            "util.py": "",
            "b.cpp": f'#include "x.h"\n{CPP}',
            "x.h": "",
            "x.cpp": "",
        }
    )
    found = collect("class")
    assert (paths_of(found), found.diagnostics.messages()) == (["class/a.py", "class/b.cpp"], [])


def test_programs_that_mention_each_other_are_both_judged():
    write({"a.py": "import b\nprint(1)", "b.py": "import a\nprint(2)"})
    assert paths_of(collect("class")) == ["class/a.py", "class/b.py"]


def test_a_file_named_like_our_own_copy_is_not_lost():
    write(
        {"a.py": PYTHON, "submission.py": PYTHON, "b.java": "public class Main {}", "Main.java": "class X {}"}
    )
    assert len(collect("class").sources) == 4


def test_a_link_out_of_the_folder_and_a_broken_one_are_skipped():
    write({"class/a.py": PYTHON, "reference.py": PYTHON}, ".")
    os.symlink("../reference.py", "class/b.py")
    os.symlink("gone.py", "class/c.py")
    os.symlink("d.py", "class/d.py")
    found = collect("class")
    assert paths_of(found) == ["class/a.py"]
    assert found.diagnostics.messages()[0] == "skipped class/b.py: a link to something outside the folder"
    assert len(found.diagnostics.messages()) == 3


def test_lang_applies_to_the_files_that_it_fits():
    write({"a.c": CPP, "b.cpp": CPP, "c.py": PYTHON})
    for lang, expected in (("cpp98", "c cpp98 python"), ("c", "c cpp python"), ("pypy", "c cpp pypy")):
        assert [source.language.id for source in collect("class", lang=lang).sources] == expected.split()
    assert collect("class/a.c", lang="cpp98").sources[0].language.id == "cpp98"


def test_a_students_go_files_are_one_program_and_nothing_else_comes_along():
    language("go")
    main = 'package main\nimport "os"\nfunc main() { os.Stdout.WriteString(word) }'
    write({"ana/a.go": main, "ana/b.go": 'package main\nconst word = "hi"', "ana/run": "#!/bin/sh\necho no"})
    write({"1.ans": "42"}, ".")
    os.symlink("../../1.ans", "class/ana/data.txt")
    os.symlink("../../1.ans", "class/ana/c.go")
    (source,) = collect("class").sources
    assert (source.path, source.language.processes, len(source.files)) == ("class/ana/a.go", False, 2)
    assert output_of(source) == "hi"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("class/a.docx", "name one with --lang"),
        ("class", r"class: no source files in it \(skipped class/.*"),
        ("missing.py", "missing.py: cannot read it"),
        ("missing.zip", "missing.zip: cannot read it"),
        ("class/bad.zip", "bad.zip: cannot unpack it"),
        ("x" * 300, "File name too long"),
    ],
)
def test_what_is_named_outright_must_load(given, message):
    write({"a.docx": "", "bad.zip": "not a zip"})
    with pytest.raises(UsageError, match=message):
        collect(given)
