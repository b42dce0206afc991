"""The tests that the CPH editor extension saves."""

import hashlib
import json

from tests.support import ADD, judge, write

TESTS = [
    {"id": 1, "input": "1 2", "output": "3"},
    {"id": 2, "input": "", "output": ""},
    {"id": 3, "input": "5 5\r\n", "output": ""},
]


def saved(source, tests=TESTS, dot="."):
    name = f"{dot}{source.name}_{hashlib.md5(str(source).encode()).hexdigest()}.prob"
    task = {"name": "Local: a", "url": str(source), "tests": tests, "timeLimit": 3000, "memoryLimit": 1024}
    write({f".cph/{name}": json.dumps(task | {"interactive": False, "srcPath": str(source), "local": True})})
    return f".cph/{name}"


def test_they_are_named_by_their_source_their_file_or_their_folder(here):
    write({"a.py": ADD})
    for problem in (saved(here / "a.py"), "a.py", ".", ".cph"):
        result = judge("run", problem, "a.py", "--json").json
        assert (result["problem"], result["test_names"], result["time_limit_s"]) == ("a", ["1", "3"], 3)
        assert result["submissions"][0]["verdict"] == "AC"
        assert "without an answer" in result["notes"][0]


def test_each_source_has_its_own_also_after_a_move(here):
    write({"a.py": ADD, "b.py": ADD, "c.py": ADD})
    saved(here / "a.py")
    saved(here / "old/b.py", [{"input": "1 2", "output": "4"}], dot="")
    assert [judge("run", name, name).code for name in ("a.py", "b.py", "c.py")] == [0, 1, 2]
    assert "tests for 2 sources; name one as the problem, such as a.py" in judge("run", ".", "c.py").err
    assert [judge("run", ".", name).code for name in ("a.py", "b.py")] == [0, 1]


def test_a_damaged_file_is_named(here):
    write({"a.py": ADD, (name := saved(here / "a.py")): '{"name": "a"}'})
    outcome = judge("run", "a.py", "a.py")
    assert (outcome.code, name in outcome.err, "`tests`" in outcome.err) == (2, True, True)


def test_plain_tests_come_first_and_a_note_says_so(here):
    write({"a.py": ADD, "input.txt": "1 1", "output.txt": "3"})
    saved(here / "a.py")
    outcome = judge("run", ".", "a.py")
    assert (outcome.code, "for those of CPH, name a.py as the problem" in outcome.err) == (1, True)
