"""Workspaces as releases wrote them. Never edit one: a change that breaks it needs a migration."""

import shutil
from pathlib import Path

import pytest

from tests.support import judge


@pytest.mark.parametrize("stored", sorted(Path(__file__).parent.glob("format-*")), ids=lambda path: path.name)
def test_a_stored_workspace_still_verifies_and_builds_the_same(stored, here):
    shutil.copytree(stored, here, dirs_exist_ok=True)
    outcome = judge("verify", "--json")
    assert (outcome.code, outcome.json["problems"][0]["run"]["submissions"][0]["score"]) == (0, 100)
    assert judge("build", "roads", "--json").json["written"] == []
