"""Suites that an earlier generator drew: `verify` passes them, and `build` keeps them while it may."""

import json
import shutil
from pathlib import Path

import pytest

from ojharness.contract.generate.version import GENERATOR_VERSION
from ojharness.suites.build import build_history, build_suite, manifest, older_inputs
from tests.support import judge, snapshot, write

pytestmark = pytest.mark.usefixtures("here")

WORKSPACES = {"roads": "format-1", "tolls": "workspace-e3f49d0", "prices": "workspace-e3f49d0"}


def clone(problem):
    shutil.copytree(Path(__file__).with_name(WORKSPACES[problem]), ".", dirs_exist_ok=True)


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


def written(problem, *flags):
    outcome = judge("build", problem, *flags, "--json")
    assert outcome.code == 0, outcome.err
    return set(outcome.json["written"])


def groups_of(names):
    return {name.partition("/")[0] for name in names if name.endswith(".in")}


def errors(problem):
    [check] = judge("verify", problem, "--json").json["problems"]
    return [one["message"] for one in check["findings"] if one["level"] == "error"]


def versions(problem):
    groups = json.loads(Path(f"testcases/{problem}/manifest.json").read_text())["groups"]
    return {name: group["generator"] for name, group in groups.items()}


@pytest.mark.parametrize("problem", WORKSPACES)
def test_a_fresh_clone_verifies_and_build_changes_none_of_its_files(problem):
    clone(problem)
    before = snapshot("testcases")
    assert errors(problem) == []
    assert written(problem) == written(problem) == set()
    assert errors(problem) == []
    assert snapshot("testcases") == before


def test_fresh_draws_the_inputs_again_and_records_the_version():
    clone("roads")
    assert "checked by their hashes" in judge("verify", "roads", "--json").out
    assert groups_of(written("roads", "--fresh")) <= {"drawn"}
    assert versions("roads") == {"drawn": GENERATOR_VERSION, "stars": GENERATOR_VERSION}
    outcome = judge("verify", "roads", "--json")
    assert outcome.code == 0 and "checked by their hashes" not in outcome.out


@pytest.mark.parametrize(("text", "message"), [("1 1\n1\n1\n1\n", "differs from"), (None, "is missing")])
def test_an_edited_or_missing_input_is_caught_and_replaced_alone(text, message):
    clone("prices")
    path = Path("testcases/prices/drawn/02.in")
    path.write_text(text) if text else path.unlink()
    assert any(f"02.in {message}" in error for error in errors("prices"))
    assert written("prices") - {"drawn/02.ans", "manifest.json"} == {"drawn/02.in"}
    assert errors("prices") == []


@pytest.mark.parametrize(
    ("old", "new", "group"),
    [
        ("shuffled-caterpillar}, files: 2", "shuffled-caterpillar}, files: 3", "all"),
        ("shuffled-caterpillar}", "shuffled-caterpillar, n: 30..35}", "all"),
        ("shuffled-caterpillar}", "shuffled-caterpillar, toll: max}", "all"),
        ("n: 2..10", "n: 11..12", "path"),
    ],
)
def test_a_changed_plan_replaces_its_group_alone(old, new, group):
    clone("tolls")
    edit("problems/tolls/problem.yaml", old, new)
    assert any(f"tolls/{group}/" in error for error in errors("tolls"))
    assert groups_of(written("tolls")) == {group}
    assert versions("tolls") == {"path": 1, "star": 1, "all": 1, group: GENERATOR_VERSION}
    assert errors("tolls") == []
    assert written("tolls") == set()


def test_a_change_that_leaves_the_files_legal_is_seen_once_a_build_has_met_the_plan():
    clone("tolls")
    assert written("tolls") == set()
    edit("problems/tolls/problem.yaml", "shape: star,", "shape: broom,")
    assert groups_of(written("tolls")) == {"star"}


def test_a_changed_function_or_reference_leaves_the_drawn_inputs_alone():
    clone("roads")
    edit("solutions/roads/generators.py", '"hub"', '"town"')
    assert any("stars/01.in is not what its generator makes" in error for error in errors("roads"))
    assert written("roads") == {"stars/01.in", "manifest.json"}
    write({"solutions/roads/reference.py": "print('Case #1: 1')\n"})
    names = written("roads")
    assert groups_of(names) == set() and "drawn/01.ans" in names


SPEC = """
input: {lines: [n, 'a[n]'], values: {n: 5..9, a: 1..1000}}
tests: {own: {generator: own}, drawn: {files: 2}}
"""
CALLS_THE_GENERATOR = """
from ojharness.base.yamlnodes import parse_yaml
from ojharness.contract import compile_input
from ojharness.contract.generate.generator import generate

def own(rng):
    contract = compile_input(parse_yaml(b"{lines: [n, 'a[n]'], values: {n: 7, a: 1..999}}", ""))
    return generate(contract, rng)
"""


@pytest.fixture
def built_by_another_version(monkeypatch):
    """A suite with recorded plans, which was built elsewhere and from other draws."""
    write(
        {
            "problems/t/problem.yaml": SPEC,
            "solutions/t/reference.py": "print(input())\n",
            "solutions/t/generators.py": CALLS_THE_GENERATOR,
        }
    )
    with monkeypatch.context() as patch:
        for module in (build_history, build_suite, manifest, older_inputs):
            patch.setattr(module, "GENERATOR_VERSION", GENERATOR_VERSION + 1)
        patch.setattr(older_inputs.Order, "seed", 12345)
        patch.setattr(build_history.BuildHistory, "record_plans", lambda *_: None)
        written("t", "-j", 1)


def test_inputs_of_a_function_that_calls_the_generator_are_kept_too(built_by_another_version):
    before = snapshot("testcases")
    assert errors("t") == []
    assert written("t") == set() and snapshot("testcases") == before
    assert groups_of(written("t", "--fresh")) == {"own", "drawn"}


@pytest.mark.parametrize(
    ("name", "old", "new", "groups"),
    [
        ("problems/t/problem.yaml", "input: {", "# A comment.\nname: T\ninput:   {", set()),
        ("problems/t/problem.yaml", "1..1000", "1..2000", {"own", "drawn"}),
        ("problems/t/problem.yaml", "files: 2", "files: 2, args: {size: 7}", {"drawn"}),
        ("solutions/t/generators.py", "1..999", "1..998", {"own"}),
    ],
)
def test_a_recorded_plan_decides_though_the_files_stay_legal(
    built_by_another_version, name, old, new, groups
):
    edit(name, old, new)
    assert groups_of(written("t")) == groups
