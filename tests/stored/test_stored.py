"""Workspaces as releases wrote them. Never edit one: a change that breaks it needs a migration."""

import shutil
from pathlib import Path

import pytest

from tests.support import judge, snapshot


@pytest.mark.parametrize("stored", sorted(Path(__file__).parent.glob("format-*")), ids=lambda path: path.name)
def test_a_stored_workspace_still_verifies_and_builds_the_same(stored, here):
    shutil.copytree(stored, here, dirs_exist_ok=True)
    outcome = judge("verify", "--json")
    assert (outcome.code, outcome.json["problems"][0]["run"]["submissions"][0]["score"]) == (0, 100)
    assert judge("build", "roads", "--json").json["written"] == []


def test_a_workspace_with_subtasks_shapes_and_a_header_opens_whole_and_is_not_stale(here):
    shutil.copytree(Path(__file__).with_name("workspace-e3f49d0"), here, dirs_exist_ok=True)
    before = snapshot(here / "testcases")
    tolls, prices = (judge("show", name, "--json").json for name in ("tolls", "prices"))
    assert (tolls["tests"], prices["tests"], tolls["notes"], prices["notes"]) == (6, 4, [], [])
    assert [(one["name"], one["points"], one["constraints"], one["needs"]) for one in tolls["subtasks"]] == [
        ("path", 30, ["n: 2..10", "v == u + 1"], []),
        ("star", 30, [], []),
        ("all", 40, [], ["path", "star"]),
    ]
    outcome = judge("verify", "--json")
    checks = {one["problem"]: one for one in outcome.json["problems"]}
    assert outcome.code == 0
    assert [one for check in checks.values() for one in check["findings"] if one["level"] != "note"] == []
    assert [one["score"] for one in checks["tolls"]["run"]["submissions"]] == [100, 30]
    assert [judge("build", name, "--json").json["written"] for name in checks] == [[], []]
    assert snapshot(here / "testcases") == before
