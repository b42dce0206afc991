"""A folder that `--include` or `--python` names shows a student's program no test, and no other's work."""

import html
import json
import shutil
from pathlib import Path

import pytest

from tests.execution.harness import CONFINED, sandbox_at
from tests.support import ADD, judge, needs_sandbox, write

pytestmark = pytest.mark.usefixtures("here")

TESTS = {"pr/sample.in": "1 2\n", "pr/sample.ans": "3\n", "pr/h.in": "31337 4\n", "pr/h.ans": "31341\n"}
HELPER = "import os\nWORDS = open(os.path.join(os.path.dirname(__file__), 'words.txt')).read()  # mk.sh\n"
# It prints the helper's data, and then all that it can read in the teacher's folder.
PRINTS_ALL = """
    import helper, os
    input()
    print(helper.WORDS)
    for name in NAMES:
        try: print(open(name, errors="replace").read())
        except OSError: pass
"""
OTHERS = {
    "pr/gen.py": "print(31337, 4)\n",
    "pr/make.py": "print(31337, 4)\n",
    "pr/mk.sh": "echo 31337 4\n",
    "pr/edge_cases.py": "CASES = [(31337, 4)]\n",
    "pr/ac.cpp": "int main() { return 31337; }\n",
    "pr/spare.in": "31337 5\n",
    "copy/h.in": "31337 4\n",
    ".git/objects/ab": "31337 4\n",
    "class.html": "31337 4\n",
    "next/problem.yaml": "name: Next\n",
    "next/make.py": "print(31337)\n",
    "cl/bob/main.py": ADD + "# 31337\n",
}


def prints_all(here, library):
    write({f"{library}/helper.py": HELPER, f"{library}/words.txt": "own-data"})
    names = [str(path) for path in here.rglob("*") if path.is_file() and path.name != "helper.py"]
    write({"cl/ann/main.py": PRINTS_ALL.replace("NAMES", repr(names))})


def page(problem, *flags):
    outcome = judge("grade", problem, "cl", "--feedback", "pages", "--no-groups", *flags)
    assert outcome.code == 0, outcome.err
    return html.unescape(Path("pages/ann.html").read_text())


def assert_shows_only_the_library(text):
    assert "own-data" in text
    assert "31337" not in text
    assert "31341" not in text


@pytest.mark.parametrize("level", CONFINED)
@pytest.mark.parametrize("libraries", [["pr"], ["."], ["cl"], ["pr/lib", "."]], ids="+".join)
def test_a_library_that_holds_the_problem_or_the_class_shows_only_itself(libraries, level, here, monkeypatch):
    monkeypatch.setenv("JUDGE_ISOLATION", sandbox_at(level).level)
    write(TESTS | OTHERS)
    prints_all(here, libraries[0])
    if libraries == ["cl"]:  # A file in the download may be a student's, whatever names it.
        write(
            {
                "cl/helper.py": "WORDS = 'own-data'",
                "cl/cy.py": OTHERS["cl/bob/main.py"],
            }
        )
    assert_shows_only_the_library(page("pr", *(f"--include={one}" for one in libraries)))


def test_a_zipped_problem_is_hidden_in_the_folder_that_holds_it(here):
    needs_sandbox()
    write(TESTS)
    shutil.make_archive("lib/pr", "zip", "pr")
    reads = f"import zipfile\nprint(zipfile.ZipFile('{here}/lib/pr.zip').read('h.in'))\n"
    write({"lib/helper.py": "", "cl/ann/main.py": "import helper\ninput()\n" + reads})
    text = page("lib/pr.zip", "--include", "lib")
    assert "pr.zip" in text
    assert "31337" not in text


def test_a_student_whose_helper_was_hidden_as_a_program_gets_no_mark():
    needs_sandbox()
    write(TESTS | {"pr/tools.py": "print(end='')\n", "cl/ann.py": "import tools\n" + ADD, "cl/bob.py": ADD})
    ann, bob = judge("grade", "pr", "cl", "--include", "pr", "--no-groups", "--json").json["students"]
    assert (ann["score"], bob["score"]) == (None, 100)
    assert "it needs tools.py, which is hidden" in ann["message"]


def test_a_download_with_no_library_in_it_is_refused():
    write(TESTS | {"cl/ann.py": ADD, "cl/bob_1002_503_helper.py": "X = 1\n"})
    outcome = judge("grade", "pr", "cl", "--include", "cl")
    assert (outcome.code, "keep the library in a folder of its own" in outcome.err) == (2, True)


def test_no_command_shows_a_program_the_tests_in_a_library(here):
    needs_sandbox()
    # More files than bubblewrap could mask one by one.
    many = {f"pr/{number}.{ending}": "1\n" for number in range(1600) for ending in ("in", "ans")}
    copies = f"import helper\nprint(open('{here}/pr/h.ans').read())\n"
    write(TESTS | many | {"pr/helper.py": "", "my/a.py": copies})
    outcome = judge("run", "pr", "my/a.py", "--include", "pr", "--test", "h", "--json")
    failure = outcome.json["submissions"][0]["failure"]
    assert (failure["verdict"], "h.ans" in failure["stderr"]) == ("RTE", True)


def test_gradescopes_file_shows_neither_tests_nor_generators(here):
    needs_sandbox()
    write(TESTS | OTHERS | {"cl/bob/main.py": ADD})  # Only `grade` knows of a class.
    prints_all(here, ".")
    judge("run", "pr", "cl/ann", "--include", ".", "--gradescope", "results.json")
    assert_shows_only_the_library(json.loads(Path("results.json").read_text())["output"])


def test_a_file_beside_the_problem_cannot_import_its_generators():
    needs_sandbox()
    write({name.replace("pr/", "pr/tests/"): text for name, text in TESTS.items()})
    write({"pr/problem.yaml": "name: Pr\n", "pr/generators.py": "CASE = 31337\n"})
    write({"mine.py": "import pr.generators\ninput()\nprint(pr.generators.CASE)\n"})
    judge("run", "pr", "mine.py", "--gradescope", "results.json")
    output = json.loads(Path("results.json").read_text())["output"]
    assert ("No module named" in output, "31337" in output) == (True, False)
