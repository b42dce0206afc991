"""Nothing that was made with a hook is reused once a file that the hook has read changes."""

from pathlib import Path

import pytest

from tests.support import judge, needs_sandbox, write

pytestmark = pytest.mark.usefixtures("here")

ECHO = "print(input())"
GENERATORS = """
    from pathlib import Path
    def make(rng):
        return {"n": sum(int(path.read_text()) for path in Path(__file__).with_name("data").iterdir())}
"""
RULES = """
    from pathlib import Path
    WANTED = int(Path(__file__).with_name("wanted.txt").read_text())
    def legal(case):
        return None if case["n"] == WANTED else "unwanted"
"""


def built(jobs=1):
    """The one input, and how many files were reused."""
    reused = judge("build", "p", "--json", "-j", jobs).json["reused"]
    return Path("p/testcases/p/a/01.in").read_text(), reused


def test_build_follows_the_files_and_folders_that_a_generator_reads():
    needs_sandbox()
    spec = "input: {lines: [n], values: {n: 0..9}}\ntests: {a: {generator: make}}\n"
    write({"p/problem.yaml": spec, "p/generators.py": GENERATORS, "p/reference.py": ECHO, "p/data/a": "1"})
    assert built(jobs=2) == ("1\n", 0)
    write({"p/notes.txt": "unread"})
    assert built() == ("1\n", 2)
    write({"p/data/a": "2"})
    assert built() == ("2\n", 0)
    write({"p/data/b": "3"})
    assert built() == ("5\n", 0)


def test_build_follows_a_file_that_the_check_reads_as_it_loads():
    needs_sandbox()
    spec = "input: {lines: [n], values: {n: 0..3}, check: 'rules.py:legal'}\ntests: {a: {files: 1}}\n"
    write({"p/problem.yaml": spec, "p/rules.py": RULES, "p/reference.py": ECHO, "p/wanted.txt": "1"})
    assert built() == ("1\n", 0)
    write({"p/wanted.txt": "2"})
    assert built() == ("2\n", 0)


def test_a_verdict_is_kept_only_if_its_check_function_reads_no_file():
    needs_sandbox()
    write({"t/1.in": "1\n", "t/1.ans": "1\n", "a.py": ECHO})
    write(
        {"check.py": "def plain(*_): return True\ndef reading(_, got, __): return got == open('ok').read()"}
    )

    def judged(function):
        test = judge("run", "t", "a.py", "--resume", "--checker", f"check.py:{function}", "--json").first[
            "tests"
        ][0]
        return test["verdict"], test["reused"]

    assert [judged("plain"), judged("plain")] == [("AC", False), ("AC", True)]
    write({"ok": "1\n"})
    assert judged("reading") == ("AC", False)
    write({"ok": "2\n"})
    assert judged("reading") == ("WA", False)
