"""A PROBLEM is taken for what it is, and what we cannot read is named."""

import os
import shutil

import pytest

from ojharness.problems.formats.load import load_problem
from tests.support import ADD, additions, judge, write

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("task.toml", 'title = "x"\ntime_limit = 0.5\n'),
        ("config.yml", "title: Sum\ntime_limit: 1000\n"),
        ("problem.conf", "use_builtin_checker ncmp\nn_tests 1\n"),
        ("info", '{"spj": true, "test_cases": {}}'),
    ],
)
def test_another_judges_layout_is_refused_by_name(name, text):
    additions(1, "all/p")
    write({f"all/p/{name}": text, "s.py": ADD})
    for problem in ("all/p", f"all/p/{name}", "all", shutil.make_archive("p", "zip", "all")):
        outcome = judge("run", problem, "s.py")
        assert outcome.code == 2
        assert f"{name}: this looks like a problem for" in outcome.err


def test_a_contestants_own_files_do_not_make_a_folder_foreign():
    additions(1)
    write({"t/config.json": '{"time": "12h"}', "t/.vscode/config.json": '{"checker": 1}', "s.py": ADD})
    write({"t/problem": "Time limit: 1 second\n", "t/info": "downloaded at time: 12:00\n"})
    write({"t/report.json": judge("run", "t", "s.py", "--json").out})
    shutil.copy(shutil.which("true"), "t/1.out")
    os.rename("t/1.out", "t/solution.out")
    outcome = judge("run", "t", "s.py")
    assert (outcome.code, outcome.err) == (0, "")


@pytest.mark.parametrize("name", ["checker.cpp", "spj.cc", "meta.toml"])
def test_what_only_looks_like_a_checker_or_settings_gets_a_note(name):
    additions(1)
    write({f"t/{name}": "subtasks = 5\n", "s.py": ADD})
    assert f"ignored t/{name}" in judge("run", "t", "s.py").err


def test_a_packages_own_test_folder_is_pointed_out():
    additions(1, "p/data/secret")
    additions(1, "p/mine")
    assert "holds tests of p" in load_problem("p/data/secret").unread_settings[0].cause
    assert "without the limits and checker of p" in load_problem("p/mine").notes[0]


@pytest.mark.parametrize(
    ("spec", "given"), [("P.YAML", "P.YAML"), ("Problem.YML", "."), ("sum.txt", "sum.txt")]
)
def test_a_spec_is_one_whatever_it_is_called(spec, given):
    write({spec: "limits: {time: 3s}\n", "1.IN": "1\n", "1.Out": "1\n", "02": "1\n", "02.A": "1\n"})
    write({"compose.yaml": "services: {}\n", "folder.yaml/x": ""})
    problem = load_problem(given)
    assert problem.limits.time_s == 3
    assert [test.answer.name for test in problem.tests] == ["1.Out", "02.A"]


def test_our_own_spec_is_not_taken_for_a_kattis_one():
    additions(1, "p/tests")
    write({"p/problem.yaml": "checker: lines\n", "p/submissions/accepted/a.py": ADD})
    assert load_problem("p").comparison.mode == "lines"


def test_a_zip_is_one_whatever_it_is_called():
    additions(2)
    os.rename(shutil.make_archive("t", "zip", "t"), "download")
    assert len(load_problem("download").tests) == 2


@pytest.mark.parametrize(
    ("checker", "is_odd"), [("float: 1e6", True), ("relative: 1", True), ("absolute: 2", False)]
)
def test_a_tolerance_that_accepts_anything_gets_a_warning(checker, is_odd):
    additions(1, "p")
    write({"p.yaml": f"checker: {{{checker}}}\n", "s.py": ADD})
    assert ("is a minus sign missing" in judge("run", "p.yaml", "s.py").err) == is_odd
    assert ("is a minus sign missing" in judge("verify", "p.yaml", "--json").findings("warning")) == is_odd


@pytest.mark.parametrize("count", [1, 200_000])
@pytest.mark.parametrize("ending", [b"\r\n\x1a", b"\x1a", b"\n\x1a\n"])
def test_a_final_ctrl_z_is_no_part_of_a_test(count, ending):
    write({"t/1.in": b"%d" % count + ending, "t/1.ans": b"\r\n".join([b"7"] * count) + ending})
    write({"s.py": "import sys\nprint('7\\n' * int(sys.stdin.read()), end='')\n"})
    assert judge("run", "t", "s.py").code == 0


def test_a_zip_may_hold_other_files_beside_its_one_package():
    additions(1, "z/p/data/secret")
    write({"z/README": ""})
    assert load_problem(shutil.make_archive("z", "zip", "z")).kind == "kattis"


def test_a_groups_flags_among_plain_tests_are_named():
    additions(1)
    write({"t/testdata.yaml": "output_validator_flags: float_tolerance 1e-6\n"})
    assert "t/testdata.yaml has settings" in load_problem("t").unread_settings[0].cause
