"""The statement folder of an exported package, and the sample conversations."""

import json
import shutil
from pathlib import Path

import pytest

from ojharness.base.diagnostics import Diagnostics
from ojharness.model import Problem
from ojharness.problems.formats.kattis.writer_statements import statement_files, titles
from ojharness.problems.formats.load import load_problem
from ojharness.problems.formats.statements.interactions import Turn, find_interactions, read_interaction
from tests.support import write

pytestmark = pytest.mark.usefixtures("here")
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + (320).to_bytes(4) + (100).to_bytes(4)
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'


def exported(problem, version="legacy"):
    notes = Diagnostics()
    files = statement_files(load_problem(problem) if isinstance(problem, str) else problem, version, notes)
    return {
        name: data.decode("latin-1" if name.endswith("g") else "utf-8") for name, data in files.items()
    }, notes.messages()


@pytest.mark.parametrize(("version", "folder"), [("legacy", "problem_statement"), ("2025-09", "statement")])
def test_images_and_translations_travel(version, folder):
    write(
        {"p.yaml": "name: A & B", "p.md": "# T\n![](img/a%20b.png)", "p.de.md": "# Ä\nx", "img/a b.png": PNG}
    )
    write({"statement.fr.md": "another problem's"})
    files, notes = exported("p.yaml", version)
    assert {*files} == {f"{folder}/{name}" for name in ("problem.en.tex", "problem.de.tex", "a-b.png")}
    english = files[f"{folder}/problem.en.tex"]
    assert r"\problemname{A \& B}" in english and r"[width=0.50\textwidth]{a-b.png}" in english
    assert ("%% plainproblemname: A & B" in english) == (version == "legacy")
    assert titles(load_problem("p.yaml")) == {"en": "A & B", "de": "Ä"} and not notes


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_statement_saved_on_windows_gives_the_same(encoding):
    text = "# T\n\nŻółw $n$\n\n- a\n- b\n"
    write({"p.yaml": "name: T", "p.md": text.encode()})
    clean = exported("p.yaml")
    write({"p.md": text.replace("\n", "\r\n").encode(encoding)})
    assert exported("p.yaml") == clean


def test_a_picture_that_latex_cannot_show_gives_way_to_its_namesake_or_is_named(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: None)
    write(
        {"p.yaml": "name: T", "p.md": "![](a.svg) ![a tree](b.svg)", "a.svg": SVG, "b.svg": SVG, "a.png": PNG}
    )
    files, notes = exported("p.yaml")
    assert "{a.png} [a tree]" in files["problem_statement/problem.en.tex"]
    assert notes == [
        "p.md: the image b.svg is left out: it is SVG; put b.png beside it, or install rsvg-convert"
    ]


def test_what_bapctools_cannot_print_is_named():
    write({"p.yaml": "name: T", "p.md": "a", "p.ru.md": "# Привет"})
    files, notes = exported("p.yaml", "2025-09")
    assert "Привет" in files["statement/problem.ru.tex"]
    assert "prints ? for" in notes[0] and "latex/lang/ru.tex" in notes[1]


def test_a_packages_own_latex_is_kept_with_its_files_and_without_its_solution():
    spec = "problem_format_version: 2025-09\nname: {en: Hive, de: Stock}\nconstants: {n: 500}"
    write({"k/problem.yaml": spec, "k/data/secret/1.in": "1\n", "k/data/secret/1.ans": "1\n"})
    write({"k/statement/problem.de.tex": r"\problemname{}\odd \constant{n}\nextsample"})
    write({"k/statement/problem.en.tex": r"\problemname{}\begin{Explanation}a\end{Explanation}"})
    write({"k/statement/solution.en.tex": "secret", "k/statement/fig/a.png": PNG})
    files, notes = exported("k")
    assert files.pop("problem_statement/problem.de.tex") == "\\problemname{Stock}\n\n\\odd 500\n"
    assert r"\section*{Notes}" in files.pop("problem_statement/problem.en.tex")
    assert [*files] == ["problem_statement/fig/a.png"] and "rewritten" in notes[0]


@pytest.mark.parametrize(
    "files",
    [
        {"statements/german/problem.tex": r"\begin{problem}{Ä}{i}{o}{1}{2}\t{a}\InputFile n\end{problem}"},
        {
            f"statement-sections/german/{part}.tex": text
            for part, text in {"name": "Ä", "legend": r"\t{a}", "input": "n"}.items()
        },
        {
            "statements/german/problem-properties.json": json.dumps(
                {"name": "Ä", "legend": r"\t{a}", "input": "n"}
            )
        },
    ],
)
def test_each_form_of_a_polygon_statement(files, here):
    write(files)
    assert exported(Problem("p", kind="polygon", folders=(str(here),)))[0] == {
        "problem_statement/problem.de.tex": "\\problemname{Ä}\n\n\\texttt{a}\n\n\\section*{Eingabe}\n\nn\n"
    }


def test_a_cms_statement_is_named_after_its_language(here):
    write({"testo/italian.tex": r"\Constraints a", "testo/english.md": "b", "testo/english.pdf": "%PDF"})
    files, _ = exported(Problem("p", kind="cms", folders=(str(here),)))
    assert "Assunzioni" in files.pop("problem_statement/problem.it.tex")
    assert [*files] == ["problem_statement/problem.en.tex"]


def test_only_the_samples_conversations_are_found():
    write({"p/problem.yaml": "name: T", "p/tests/sample/2.in": "1\n", "outside": "<1\n"})
    write({f"p/tests/{name}.interaction": "<1\n" for name in ("sample/2", "sample/10", "secret/1")})
    Path("p/tests/sample/3.interaction").symlink_to(Path("outside").resolve())
    assert [*find_interactions(load_problem("p"))] == ["sample/2", "sample/10"]


def test_a_conversation_is_read_into_passes_and_turns():
    assert read_interaction("<1\n<2\n>a\n---\n>b\n") == [
        [Turn(False, "1\n2"), Turn(True, "a")],
        [Turn(True, "b")],
    ]
    with pytest.raises(ValueError, match="line 2"):
        read_interaction("<1\n2\n")
