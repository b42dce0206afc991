"""Standard Polygon packages, whose tests are built from their scripts."""

import shutil
from pathlib import Path

import pytest

from ojharness.options import Options
from ojharness.problems.formats.load import load_problem
from ojharness.suites.build import scripted_suite
from ojharness.suites.build.scripted import with_scripted_tests
from tests.support import ADD, ONLY_SMALL, judge, needs, needs_sandbox, snapshot, write

pytestmark = pytest.mark.usefixtures("here")

XML = """<problem short-name="add"><judging {judging}><testset name="tests">
<time-limit>1000</time-limit><memory-limit>268435456</memory-limit>
<input-path-pattern>tests\\%02d</input-path-pattern><answer-path-pattern>tests\\%02d.a</answer-path-pattern>
<tests><test method="manual" sample="true"/>{tests}</tests></testset></judging>
<files><resources>{resources}</resources><executables>
<executable><source path="files\\gen.py" type="python.3"/><binary path="files\\gen.exe"/></executable>
</executables></files>
<assets><checker><source path="files/check.py" type="python.3"/></checker>{assets}
<validators><validator><source path="files/val.py" type="python.3"/></validator></validators>
<solutions><solution tag="main"><source path="solutions/{main}" type="{type}"/></solution>{others}</solutions>
</assets><properties><property name="tests-wellformed" value="true"/></properties></problem>"""
PARTS = dict.fromkeys(("judging", "tests", "resources", "assets", "others"), "")
PARTS |= {"main": "add.py", "type": "python.3"}
FILES = {
    "tests/01": b"1 2\r\n",
    "files/Gen.py": "import sys\nprint(*sys.argv[1:])\n",
    "files/gen.exe": b"MZ",
    "files/val.py": "import re, sys\nassert re.match(rb'\\d \\d\\n', sys.stdin.buffer.read()), 'no sum'\n",
    "files/check.py": "from sys import *\nexit(len({open(name, 'rb').read() for name in argv[2:]}) - 1)\n",
    "solutions/add.py": ADD,
}
INTERACTOR = '<interactor><source path="files/talk.py" type="python.3"/>{}</interactor>'


def package(*commands, files=(), **parts):
    tests = "".join(f'<test method="generated" cmd="{command}"/>' for command in commands)
    xml = XML.format(**PARTS | {"tests": tests} | parts).replace("\n", "\r\n")
    write({f"p/{name}": text for name, text in (FILES | dict(files) | {"problem.xml": xml}).items()})


def built(path="p", **keywords):
    needs_sandbox()
    return with_scripted_tests(load_problem(path), Options(jobs=1), **keywords)


def pairs(problem):
    return [(test.input.read().decode(), test.answer.read().decode()) for test in problem.tests]


def test_a_windows_package_is_built_once_and_never_written_to(monkeypatch):
    package("gen 3 4", "gen.exe '5  6'")  # The second has a space too many, which Polygon removes.
    before = snapshot("p")
    assert pairs(built()) == [("1 2\n", "3\n"), ("3 4\n", "7\n"), ("5 6\n", "11\n")]
    monkeypatch.delattr(scripted_suite, "Session")
    write({"small.py": ONLY_SMALL})
    outcome = judge("run", shutil.make_archive("p", "zip", "p"), "small.py", "--json", "-j", 1)
    assert (outcome.first["verdict"], outcome.first["failure"]["test"]) == ("WA", "02")
    assert snapshot("p") == before


def test_an_edit_or_a_damaged_cache_is_noticed():
    package("gen 6 1")  # Not a line of another test, since they share the cache.
    Path(built().tests[1].answer.path).write_text("8\n")
    assert pairs(built())[1] == ("6 1\n", "7\n")
    package("gen 6 1", files={"files/Gen.py": "print(2, 2)\n"})
    assert pairs(built())[1] == ("2 2\n", "4\n")
    package("gen 3 4", files={"solutions/add.py": "print(0)\n"})
    assert pairs(built())[1] == ("3 4\n", "0\n")


def test_a_generator_that_writes_files_runs_once():
    generator = """
        import os
        digit = os.urandom(1)[0] % 10
        for name in ("2", "03"):
            open(name, "w").write(f"{digit} {open('digit.txt').read()}")
    """
    package(
        tests='<test cmd="gen" from-file="2"/><test cmd="gen" from-file="3"/>',
        resources='<file path="files/digit.txt"/>',
        files={"files/Gen.py": generator, "files/digit.txt": "0\n", "tests/02.a": "of another input\n"},
    )
    assert len(load_problem("p").script.lines) == 1
    _, second, third = pairs(built())
    assert second == third == (f"{second[0][0]} 0\n", f"{second[0][0]}\n")


def test_answers_come_through_the_packages_files_whatever_the_flags_say():
    main = "open('b.out', 'w').write(f\"{sum(map(int, open('a.in').read().split()))}\\n\")\n"
    package(judging='input-file="a.in" output-file="b.out"', files={"solutions/add.py": main})
    write({"add.py": ADD})
    assert judge("run", "p", "add.py", "--input-file", "stdin", "--output-file", "stdout").code == 0


def test_an_interactors_report_is_the_answer():
    talk = """
        import sys
        print(open(sys.argv[1]).read(), end="", flush=True)
        print("heard", input(), file=open(sys.argv[2], "w"))
    """
    package(assets=INTERACTOR.format(""), files={"files/talk.py": talk})
    assert pairs(built()) == [("1 2\n", "heard 3\n")]


@pytest.mark.parametrize("runs", ["", "<runs><run>1</run><run>2</run></runs>"], ids=["batch", "interactive"])
def test_a_solution_is_run_twice(runs):
    talk = """
        import sys
        print(open(sys.argv[1]).read(), end="", flush=True)
        print(input(), 10, file=open(sys.argv[2], "w"))
    """
    package(judging='run-count="2"', assets=INTERACTOR.format(runs), files={"files/talk.py": talk})
    assert pairs(built()) == [("1 2\n", "13 10\n" if runs else "13\n")]
    write({"add.py": ADD, "small.py": ONLY_SMALL})  # The second run is its first with a large number.
    outcome = judge("run", "p", "add.py", "small.py", "--json", "-j", 1)
    assert outcome.verdicts == {"add.py": "AC", "small.py": "WA"}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "test 02 (`Gen.py 10 1`): the validator p/files/val.py refuses it: AssertionError: no sum"),
        ({"files/Gen.py": "raise SystemExit('bad n')"}, "the generator failed: exit code 1 (bad n)"),
        ({"files/Gen.py": "print("}, "p/files/Gen.py does not compile"),
    ],
)
def test_a_test_that_cannot_be_built_stops_all_judging(files, cause):
    package("gen 10 1", files=files)
    outcome = judge("run", "p", "p/solutions/add.py", "-j", 1)
    assert (outcome.code, cause in outcome.err) == (2, True), outcome.err


def test_samples_are_built_without_the_other_tests():
    package("gen 10 1")
    assert built(only_samples=True).tests[0].answer.read() == b"3\n"


def test_an_answer_that_the_checker_refuses_is_not_used():
    package(files={"files/check.py": "raise SystemExit('wrong answer no')"})
    assert "the checker refuses the answer of p/solutions/add.py: no" in built().test_faults[0]


def test_a_generator_cannot_read_the_package(here):
    package("gen", files={"files/Gen.py": f"print(open('{here}/p/tests/01').read().strip())"})
    assert "the generator failed" in built().test_faults[0]


def test_another_right_solution_stands_in_for_a_main_one_that_cannot_run():
    package(main="add.py", type="python.2")
    assert "can give it (skipped p/solutions/add.py: Python 2 is not" in judge("show", "p").err
    other = '<solution tag="accepted"><source path="solutions/b.py" type="python.3"/></solution>'
    package(main="add.py", type="python.2", others=other, files={"solutions/b.py": ADD})
    problem = built()
    assert pairs(problem) == [("1 2\n", "3\n")]
    assert "p/solutions/b.py gives the answers" in "".join(problem.notes)


def test_an_unknown_generator_is_named():
    package("other 1")
    assert "test 2 is made by 'other', which is not among its executables" in judge("show", "p").err


def test_a_full_windows_package_gives_validators_unix_lines():
    package(files={"tests/01.a": b"3\r\n"})
    assert built().tests[0].input.read() == b"1 2\n"


def test_a_grader_is_compiled_with_a_solution_written_for_windows():
    needs("c")
    resource = """<file for-types="c.*" path="files/grader.c">
        <stages><stage name="compile"/></stages><assets><asset name="solution"/></assets></file>"""
    files = {
        "files/grader.c": "void solve(void);\nint main(void) { solve(); }\n",
        "solutions/a.c": '#include <stdio.h>\nvoid solve(void) { printf("%I64d\\n", 1LL << 40); }\n',
    }
    package(resources=resource, main="a.c", type="c.gcc", files=files)
    assert pairs(built()) == [("1 2\n", f"{1 << 40}\n")]
