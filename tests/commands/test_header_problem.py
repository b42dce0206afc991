"""The setter's commands on a problem whose cases share a header."""

import pytest

from tests.support import judge, write

pytestmark = pytest.mark.usefixtures("here")

SPEC = """
    input:
      header:
        - n q
        - a[n]
      cases: {count: q}
      lines: [i]
      values: {n q: 1..9, a: 1..99, i: 1..n}
"""
GENERATORS = """
    def ends(rng):
        return [{"a": [rng.randint(1, 99) for _ in range(5)], "i": 1}, {"i": 5}]
"""
LOOK_UP = "input()\na = input().split()\nimport sys\nfor i in sys.stdin:\n    print(a[int(i) - 1])\n"


@pytest.fixture(autouse=True)
def problem(here):
    write(
        {
            "problems/look/problem.yaml": SPEC,
            "solutions/look/reference.py": LOOK_UP,
            "solutions/look/generators.py": GENERATORS,
            "testcases/look/sample/01.in": "3 3\n5 60 7\n1\n2\n3\n",
            "testcases/look/sample/01.ans": "5\n60\n7\n",
            "one_digit.py": LOOK_UP.replace("- 1]", "- 1][0]"),
        }
    )


def test_a_file_from_a_function_ends_where_the_header_changes():
    sizes, _, *queries = judge("gen", "look", "ends", "--seed", 1).out.splitlines()
    assert (sizes, queries) == ("5 2", ["1", "5"])
    assert "fit under one header, not 3" in judge("gen", "look", "ends", "--seed", 1, "--cases", 3).err


def test_a_wrong_case_is_found_and_shrunk_with_its_header():
    assert "case 2 of 3" in judge("run", "look", "one_digit.py").out
    assert "1 1\n10\n1\n" in judge("shrink", "look", "one_digit.py", "testcases/look/sample/01.in").out
