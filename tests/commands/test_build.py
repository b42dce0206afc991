import json
import os
from pathlib import Path

import pytest

from ojharness.base.atomic_files import AtomicFiles
from tests.commands.workspace import workspace
from tests.support import judge, needs, snapshot, write

pytestmark = pytest.mark.usefixtures("here")


def test_build_is_repeatable_and_leaves_stored_tests_alone():
    workspace(
        files={
            "testcases/sum/regressions/r.in": "1\n5\n",
            "testcases/sum/regressions/r.ans": "5\n",
            "testcases/sum/own/1.in": "1\n9\n",
        }
    )
    before = snapshot("testcases")
    assert judge("build", "sum").code == 0
    built = snapshot("testcases")
    assert built.items() >= before.items()
    assert built["testcases/sum/own/1.ans"] == b"9\n"
    assert len(json.loads(built["testcases/sum/manifest.json"])["files"]) == 13
    assert judge("build", "sum", "-j", 1, "--json").json["written"] == []
    workspace("tests:\n  minus: {generator: negative, files: 2}\n")
    assert len(judge("build", "sum", "--json").json["removed"]) == 8
    assert snapshot("testcases")["testcases/sum/minus/02.in"] == built["testcases/sum/minus/02.in"]
    assert not os.path.exists("testcases/sum/small")


@pytest.mark.parametrize(
    ("files", "code", "message"),
    [
        (
            {"solutions/sum/reference.py": "print(1)\nraise SystemExit(3)\n"},
            3,
            "reference.py failed: exit code 3",
        ),
        ({"solutions/sum/generators.py": "def negative(rng):\n    return 1 / 0\n"}, 3, "generators.py:2"),
        (
            {"solutions/sum/generators.py": "def negative(rng):\n    return {'a': [5000]}\n"},
            3,
            "illegal input",
        ),
        (
            {"solutions/sum/generators.py": "def negative(rng):\n    return {'b': 1}\n"},
            3,
            "does not fit the contract",
        ),
        ({"testcases/sum/minus/02.in": "1\n1\n"}, 2, "is a stored test"),
        ({"testcases/sum/manifest.json": '{"format": 1, "files": {"../x": ""}}'}, 2, "never writes"),
    ],
)
def test_a_failed_build_writes_nothing(files, code, message):
    workspace(files=files)
    before = snapshot(".")
    outcome = judge("build", "sum")
    assert (outcome.code, snapshot(".")) == (code, before)
    assert message in outcome.err


def test_a_generator_program_gets_a_seed_and_a_limit_of_its_own():
    needs("c")
    program = (
        "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint main(int n, "
        'char **v) { usleep(1300000); printf("1\\n%d\\n", atoi(v[1]) % 1000); }\n'
    )
    workspace(
        "limits: {time: 100ms}\ntests:\n  c: {generator: make.c, files: 2}\n",
        {"solutions/sum/make.c": program},
    )
    assert judge("build", "sum").code == 0
    assert Path("testcases/sum/c/01.in").read_text() != Path("testcases/sum/c/02.in").read_text()


def test_nothing_is_built_in_the_bundled_problems_from_outside():
    assert judge("build", "uva1589").code == 2


def test_build_redoes_only_what_changed():
    plan = "tests:\n  few: {values: {n: 1..%d}, files: 2}\n  own: {generate: [one.py %d, negative]}\n"
    one = "import sys\nimport tail\nprint(1)\nprint(sys.argv[1] + tail.TEXT)\n"
    workspace(plan % (5, 1), {"problems/sum/one.py": one, "problems/sum/tail.py": "TEXT = ''\n"})

    def made():
        return 8 - judge("build", "sum", "--json").json["reused"]

    def edit(name, old, new):
        Path(name).write_text(Path(name).read_text().replace(old, new))

    assert (made(), made()) == (8, 0)
    for name, old, new, count in [
        ("problems/sum/problem.yaml", "input:", "name: Moved down\ninput:", 0),
        ("problems/sum/problem.yaml", "one.py 1, negative", "negative, one.py 1", 0),
        ("problems/sum/problem.yaml", "one.py 1", "one.py 2", 2),
        ("problems/sum/tail.py", "''", "'0'", 2),
        ("solutions/sum/generators.py", "n must", "it must", 1),
        ("problems/sum/problem.yaml", "n: 1..100", "n: 1..99", 2),
        ("solutions/sum/reference.py", "sum(", "max(", 4),
        ("testcases/sum/own/02.in", "20", "21", 1),
    ]:
        edit(name, old, new)
        assert made() == count, new
    built = snapshot("testcases")
    assert built["testcases/sum/own/02.in"] == b"1\n20\n"
    assert judge("build", "sum", "--fresh", "--json").json["reused"] == 0
    assert snapshot("testcases") == built


def test_an_answer_that_equals_another_input_leaves_it_alone(tmp_path):
    with AtomicFiles(tmp_path) as atomic:
        assert atomic.hold(b"3\n").path != atomic.hold(b"3\n").path


def test_what_the_user_has_edited_stays_and_gets_a_true_answer():
    workspace("tests: {a: {files: 2}}\n", {"testcases/sum/own/1.in": "1\n9\n"})
    judge("build", "sum")
    workspace(
        "tests: {a: {files: 1}}\n", {"testcases/sum/a/02.in": "1\n7\n", "testcases/sum/own/1.ans": "09\n"}
    )
    assert judge("build", "sum").err.count("so it stays") == 2
    built = snapshot("testcases")
    assert (built["testcases/sum/a/02.ans"], built["testcases/sum/own/1.ans"]) == (b"7\n", b"09\n")
    assert (judge("build", "sum").err, snapshot("testcases")) == ("", built)


def test_a_module_from_elsewhere_counts_and_export_tells_of_a_stale_build():
    far = "solutions/sum/lib/far.py"
    generators = f"import sys\nsys.path.append('{Path(far).parent}')\nimport far\n"
    generators += "def one(rng):\n    return {'a': [far.K]}\n"
    workspace("tests: {a: {generator: one}}\n", {"solutions/sum/generators.py": generators, far: "K = 1\n"})
    assert "has no tests; run `judge build` first" in judge("export", "sum", "--out", "a").err
    judge("build", "sum")
    write({far: "K = 22\n"})
    assert "has changed since the tests were built" in judge("export", "sum", "--out", "b").err
    judge("build", "sum")
    assert Path("testcases/sum/a/01.in").read_text() == "1\n22\n"
    assert "judge build" not in judge("export", "sum", "--out", "c").err


def test_the_most_cases_leave_room_for_a_pinned_size_and_a_yml_is_in_the_workspace():
    spec = "input: {cases: {count: 1..10, total: {n: 500}}, lines: [n], values: {n: 1..100}}\n"
    write(
        {
            "problems/t/problem.yml": spec + "tests: {a: {cases: max, args: {n: max}}}\n",
            "solutions/t/reference.py": "",
        }
    )
    assert judge("build").code == 0
    assert Path("testcases/t/a/01.in").read_text() == "5\n" + "100\n" * 5
