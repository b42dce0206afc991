import pytest

from tests.support import ROOT, judge, write

pytestmark = pytest.mark.usefixtures("here")


def test_list_and_show():
    write({"problems/broken/problem.yaml": "nmae: x\n"})
    entries = judge("list", "--json").json["problems"]
    assert [(entry["id"], bool(entry["error"])) for entry in entries] == [
        ("broken", True),
        ("poj1970", False),
        ("uva1589", False),
    ]
    out = judge("show", "uva1589").out
    assert all(
        words in out for words in ("chariot", "pieces[n]: kind row col", "64 MiB", "sample/01", "checkmate")
    )
    out = judge("show", "uva1589", ROOT / "testcases/uva1589/sample/01.in").out
    assert out.count("river") == out.count("why:") == 2
