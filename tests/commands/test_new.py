import pytest

from tests.support import judge, snapshot

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.parametrize("kind", [None, "blank", "subtasks", "checker", "interactive"])
def test_a_new_problem_passes_verify_at_once(kind):
    assert judge("new", "mine", *(["--kind", kind] if kind else [])).code == 0
    outcome = judge("verify", "mine", "--json")
    assert (outcome.code, outcome.json["problems"][0]["findings"]) == (0, [])
    before = snapshot(".")
    assert judge("new", "mine").code == judge("new", "../x").code == 2
    assert snapshot(".") == before
