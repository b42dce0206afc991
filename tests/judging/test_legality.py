"""Every command asks the same question of an input, with the flags of its group."""

import pytest

from tests.support import judge, write

pytestmark = pytest.mark.usefixtures("here")


@pytest.fixture(autouse=True)
def package(here):
    files = {
        "p/problem.yaml": "name: Echo\n",
        "p/.timelimit": "2\n",
        "p/input_validators/range.py": """
            import sys
            low, high = map(int, sys.argv[1:])
            sys.exit(42 if low <= int(input()) <= high else 43)
        """,
        "p/submissions/accepted/echo.py": "print(input())\n",
        "wrong.py": "print(min(int(input()), 5))\n",
    }
    for group, flags, value in (("a", "1 20", 9), ("b", "100 999", 900)):
        files[f"p/data/secret/{group}/testdata.yaml"] = f"input_validator_flags: {flags}\n"
        files[f"p/data/secret/{group}/1.in"] = files[f"p/data/secret/{group}/1.ans"] = f"{value}\n"
    write(files)


@pytest.mark.parametrize(("group", "smallest"), [("a", "6\n"), ("b", "100\n")])
def test_a_stored_test_shrinks_within_its_own_group(group, smallest):
    assert (
        judge("shrink", "p", "wrong.py", f"p/data/secret/{group}/1.in", "--json").found["input"] == smallest
    )


@pytest.mark.parametrize(("value", "code"), [(15, 0), (500, 0), (50, 3)])
def test_a_new_input_must_suit_one_of_the_groups(value, code):
    write({"gen.py": f"print({value})\n"})
    assert judge("gen", "p", "gen.py").code == code


def test_a_search_validates_with_the_flags():
    write({"gen.py": "print(15)\n"})
    assert judge("stress", "p", "wrong.py", "--generator", "gen.py", "--json").found["input"] == "6\n"
