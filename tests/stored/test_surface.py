"""Programs keep working: all that a release offered is still there. Additions pass, and a loss fails.

Never edit what is stored for a release.
"""

import json
import shutil
from pathlib import Path

import pytest

from ojharness.base.yamlnodes import parse_yaml
from ojharness.contract import compile_input, read
from tests.stored import surface

STORED = Path(__file__).parent
SURFACES = {
    path.parent: json.loads(path.read_text()) for path in sorted(STORED.glob("release-*/surface.json"))
}


def each(section):
    entries = [
        pytest.param(release, key, value, id=f"{release.name}: {key}")
        for release, stored in SURFACES.items()
        for key, value in stored.get(section, {}).items()
    ]
    return pytest.mark.parametrize(("release", "key", "released"), entries)


@pytest.mark.parametrize("release", SURFACES, ids=lambda path: path.name)
def test_every_command_and_flag_is_still_there(release):
    assert surface.losses(SURFACES[release]["commands"], surface.commands()) == []


@each("api")
def test_a_public_name_keeps_its_members_and_needs_nothing_new(release, key, released):
    now = surface.api()[key]
    assert surface.losses(released, now) == []
    assert [name for name, how in now.items() if name not in released and how.endswith("required")] == []


@pytest.mark.parametrize("line", dict.fromkeys(line for one in SURFACES.values() for line in one["outcomes"]))
def test_a_command_line_keeps_its_exit_code_and_its_json_keys(line, here):
    """It runs once for all the releases that recorded it, since each kept the files of the one before."""
    releases = [release for release, stored in SURFACES.items() if line in stored["outcomes"]]
    shutil.copytree(releases[0] / "workspace", here, dirs_exist_ok=True)
    now = surface.outcome_of(line)
    assert [loss for one in releases for loss in surface.losses(SURFACES[one]["outcomes"][line], now)] == []


def require_legal(spec, files):
    contract = compile_input(parse_yaml(spec.read_bytes(), spec.name).fields()["input"])
    for data in files:
        assert read(contract, data, strict=True)


@pytest.mark.parametrize(
    "spec", sorted(STORED.glob("release-*/workspace/specs/*.yaml")), ids=lambda path: path.name
)
def test_the_default_generator_gives_legal_files(spec):
    files = surface.generated(spec)
    assert len(files) == 30 and len(set(files)) > 1
    require_legal(spec, files)


@pytest.mark.parametrize(
    ("release", "line"),
    [
        pytest.param(path.parent, line, id=line)
        for path in sorted(STORED.glob("release-*/shapes.txt"))
        for line in path.read_text().splitlines()
    ],
)
def test_a_shape_gives_legal_files(release, line):
    files = surface.shaped(release, line)
    assert len(files) == 4
    require_legal(release / "workspace" / line.split()[0], files)


@pytest.mark.parametrize(
    ("now", "lost"),
    [
        ({"exit": 1, "json": [".a", ".b str"]}, 0),
        ({"exit": 1, "json": [".a number", ".b str", ".c bool"], "more": 1}, 0),
        ({"exit": 1, "json": [".b str"]}, 1),
        ({"exit": 1, "json": [".a", ".b number"]}, 1),
        ({"exit": 2, "json": [".a", ".b str"]}, 1),
        ({}, 2),
    ],
)
def test_the_guard_passes_additions_and_fails_losses(now, lost):
    assert len(surface.losses({"exit": 1, "json": [".a", ".b str"]}, now)) == lost
