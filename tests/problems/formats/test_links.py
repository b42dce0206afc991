"""A link never leads out of a package or a submission, and one that stays inside works."""

import os
import shutil
import zipfile
from pathlib import Path

import msgspec
import pytest

from ojharness.base.blobs import Blob
from ojharness.base.diagnostics import Diagnostics
from ojharness.errors import UsageError
from ojharness.model import Problem
from ojharness.problems.formats.load import load_problem
from ojharness.problems.formats.statements.editions import find_editions
from ojharness.problems.formats.statements.interactions import find_interactions
from ojharness.suites.run.submissions import load_program
from tests.support import ADD, additions, judge, write

pytestmark = pytest.mark.usefixtures("here")

POLYGON = """<problem short-name="p"><judging><testset name="tests">
<time-limit>1000</time-limit><memory-limit>268435456</memory-limit><test-count>1</test-count>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test sample="true"/></tests></testset></judging><assets>
<checker type="testlib"><source path="files/check.py"/></checker>
<solutions><solution tag="main"><source path="solutions/a.py"/></solution></solutions></assets></problem>"""
SPEC = "validator: v.py\nchecker: check.cpp\ntests: {made: {generator: gen.py}}\n"
OWN_FILES = {
    "v.py": "import lib\n",
    "lib.py": "",
    "check.cpp": '#include "lib.h"\n#include "bare"\nint main() {}\n',
    "lib.h": "",
    "bare": "",
    "gen.py": "print(1, 2)\n",
    "rules.py": "",
    "statement.md": "Add.\n",
    "statement.de.md": "Addiere.\n",
}
SOLUTIONS = {"reference.py": ADD, "generators.py": "", "accepted/a.py": ADD, "accepted/b/main.py": ADD}
TESTS = {"sample/1.in": "1 2\n", "sample/1.ans": "3\n", "sample/1.interaction": "<1\n"}


def under(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


# For each format: what the user names, and the files.
PACKAGES = {
    "plain": ("p", under("p", TESTS | {".timelimit": "1\n", "contract.yaml": "input: {}\n"})),
    "cph": ("p", {"p/.cph/a.prob": '{"name": "A", "tests": [{"input": "1", "output": "1"}]}'}),
    "own folder": (
        "p",
        under(
            "p", {"problem.yaml": SPEC} | OWN_FILES | under("solutions", SOLUTIONS) | under("tests", TESTS)
        ),
    ),
    "lone spec": (
        "p/sum.yaml",
        under("p", {"sum.yaml": SPEC, "sum.md": ""} | OWN_FILES | under("sum", TESTS)),
    ),
    "workspace": (
        "p/problems/a",
        under("p/problems/a", {"problem.yaml": SPEC} | OWN_FILES)
        | under("p/solutions/a", SOLUTIONS)
        | under("p/testcases/a", TESTS),
    ),
    "kattis": (
        "p",
        under("p/data", TESTS)
        | under("p/submissions", SOLUTIONS)
        | {
            "p/problem.yaml": "problem_format_version: 2025-09\n",
            "p/domjudge-problem.ini": "name = A\n",
            "p/statement/problem.en.md": "Add.\n",
            "p/data/sample/test_group.yaml": "args: [a]\n",
            "p/data/sample/1.yaml": "args: [b]\n",
            "p/data/sample/1.files/deep/x.txt": "",
            "p/generators/generators.yaml": "data: {}\n",
            "p/include/python3/lib.py": "",
            "p/input_validators/v.ctd": "NEWLINE\n",
            "p/input_validators/v.sh": "exit 42\n",
            "p/output_validator/check.py": "",
            "p/output_validator/words.txt": "",
            "p/submissions/submissions.yaml": "accepted: {}\n",
        },
    ),
    "polygon": (
        "p",
        {
            "p/problem.xml": POLYGON,
            "p/tests/01": "1 2\n",
            "p/tests/01.a": "3\n",
            "p/files/check.py": "import lib\n",
            "p/files/lib.py": "",
            "p/solutions/a.py": ADD,
            "p/statements/english/problem.tex": "Add.\n",
            "p/statements/english/problem-properties.json": '{"authorName": "Ann"}',
        },
    ),
    "cms": (
        "p",
        {
            "p/task.yaml": "time_limit: 1\n",
            "p/gen/GEN": "1\n#COPY: gen/two.txt\n3\n",
            "p/gen/two.txt": "1 2\n",
            "p/gen/generator.py": "",
            "p/gen/validator.py": "",
            "p/gen/limiti.yaml": "",
            "p/input/input0.txt": "1 2\n",
            "p/output/output0.txt": "3\n",
            "p/check/checker": b"\x7fELF",
            "p/sol/solution.py": ADD,
            "p/sol/grader.py": "",
            "p/statement/english.md": "Add.\n",
        },
    ),
}


def blobs_in(value):
    if isinstance(value, Blob):
        yield value
    elif isinstance(value, tuple | list):
        for item in value:
            yield from blobs_in(item)
    elif isinstance(value, msgspec.Struct):
        yield from blobs_in(msgspec.structs.astuple(value))


def real_paths_used(given, opened):
    """The files that loading reads whole, and those that a command could read afterwards."""
    opened.clear()
    problem = load_problem(given)
    paths = [blob.path for blob in blobs_in([problem, *find_interactions(problem).values()]) if blob.path]
    paths += [edition.path for edition in find_editions(problem, Diagnostics())]
    return {os.path.realpath(path) for path in (*paths, *opened, *problem.folders)}


@pytest.mark.parametrize("kind", PACKAGES)
def test_no_file_or_folder_is_taken_from_outside(kind, monkeypatch):
    given, files = PACKAGES[kind]
    write(files)
    opened, read = [], Blob.read
    monkeypatch.setattr(Blob, "read", lambda blob: opened.append(blob.path or ".") or read(blob))
    outside, refused = Path("outside").absolute(), 0
    for path in sorted(set(Path("p").rglob("*")) - {Path(given), *Path(given).parents}):
        path.rename(outside)
        path.symlink_to(outside)
        try:
            assert not any(used.startswith(str(outside)) for used in real_paths_used(given, opened)), path
        except UsageError as error:
            assert "outside the" in str(error) or "no sol/solution" in str(error), path
            refused += 1
        path.unlink()
        outside.rename(path)
    assert refused


@pytest.mark.parametrize("kind", PACKAGES)
def test_links_that_stay_inside_work(kind):
    given, files = PACKAGES[kind]
    write(files)

    def contents():
        blobs = blobs_in(load_problem(given))
        return [blob.read() for blob in blobs if blob.path is None or os.path.exists(blob.path)]

    expected = contents()
    store = Path("p/solutions/.store" if kind == "workspace" else "p/.store").absolute()
    store.mkdir()
    for number, name in enumerate(files):
        Path(name).rename(store / str(number))
        Path(name).symlink_to(store / str(number))
    os.symlink("/", "p/.unused")
    assert contents() == expected


def test_a_linked_test_reaches_neither_a_page_nor_an_export():
    write({"p/problem.yaml": "name: A\n", "p/tests/sample/1.ans": "3\n", "token": "secret\n"})
    os.symlink("../../../token", "p/tests/sample/1.in")
    for words in (["show", "p", "--html", "out"], ["export", "p", "--out", "out"]):
        outcome = judge(*words)
        assert outcome.code == 2
        assert "p/tests/sample/1.in: a link to something outside" in outcome.err
    assert not Path("out").exists()


def test_build_does_not_write_through_a_link():
    write(
        {"p/problem.yaml": "tests: {made: {generator: g.py}}\n", "p/g.py": "", "p/tests/x": "", "far/x": ""}
    )
    os.symlink("../../far", "p/tests/made")
    with pytest.raises(UsageError, match="p/tests/made: a link to something outside"):
        load_problem("p")


def test_a_package_may_be_named_by_a_link_and_have_unused_ones():
    additions(1, "real")
    write({"library/dsu.h": ""})
    os.symlink("real", "p")
    os.symlink("../library", "real/library")
    assert len(load_problem("p").tests) == 1


def test_only_a_spec_on_disk_may_name_what_lies_outside():
    additions(1)
    write({"p/problem.yaml": "testcases: ../t\nreference: ../r.py\n", "r.py": ADD})
    problem = load_problem("p")
    assert (len(problem.tests), problem.reference.files[0][1].read()) == (1, ADD.encode())
    for key, name in (("testcases", "t"), ("reference", "r.py")):
        write({"p/problem.yaml": f"{key}: {Path(name).absolute()}\n"})
        with pytest.raises(UsageError, match="leads outside the package"):
            load_problem(shutil.make_archive("p", "zip", "p"))


@pytest.mark.parametrize(
    "files",
    [
        {"p/problem.yaml": "validator: v.c\n", "p/v.c": '#include "../far/key"\n'},
        {"p/problem.yaml": "validator: ../far\n"},
        {"p/data/secret/.keep": "", "p/input_validators/v.c": '#include "../../far/x.h"\n'},
    ],
)
def test_a_program_cannot_name_just_any_file_outside(files):
    write(files | {"far/key": "", "far/x.h": "", "far/x.py": ""})
    with pytest.raises(UsageError, match="leads outside the package"):
        load_problem("p")


@pytest.mark.parametrize(
    ("link", "is_refused"), [("data/secret", True), (".timelimit", True), ("statement/logo.png", False)]
)
def test_a_zip_that_lacks_what_its_link_stood_for_is_refused(link, is_refused):
    with zipfile.ZipFile("p.zip", "w") as archive:
        archive.writestr("data/sample/1.in", "1\n")
        archive.writestr("data/sample/1.ans", "1\n")
        entry = zipfile.ZipInfo(link)
        entry.external_attr = 0o120777 << 16
        archive.writestr(entry, "../../../far")
    if is_refused:
        with pytest.raises(UsageError, match=f"{link} is a link to something outside"):
            load_problem("p.zip")
    else:
        assert len(load_problem("p.zip").tests) == 1


@pytest.mark.parametrize("target", ["../t/1.ans", "../t"])
def test_a_submissions_folder_cannot_link_to_the_answers(target):
    additions(1)
    write({"mine/main.py": ADD})
    os.symlink("main.py", "mine/copy.txt")
    assert len(load_program(Problem("p"), "mine", None, Diagnostics()).files) == 2
    os.symlink(target, "mine/data")
    with pytest.raises(UsageError, match="mine/data: a link to something outside"):
        load_program(Problem("p"), "mine", None, Diagnostics())
