"""BAPCtools' `generators/generators.yaml`. A repository seldom holds the files that are made from it."""

import re
from pathlib import Path

from ojharness.base.boundary import package_file
from ojharness.base.yamlnodes import Node, parse_yaml
from ojharness.errors import UsageError
from ojharness.formats.kattis.constants import Constants
from ojharness.formats.remarks import Remarks


class GeneratorsFile:
    """Stands in for the settings of groups until `bt generate` has written them out."""

    def __init__(self, package: Path, constants: Constants, remarks: Remarks) -> None:
        self.path, self._data = package / "generators" / "generators.yaml", package / "data"
        self._root: Node | None = None
        text = package_file(self.path).read() if self.path.is_file() else b""
        if re.search(rb"(?m)^[^#\n]*(test_group|testdata)\.yaml['\"]?\s*:", text):
            try:
                self._root = parse_yaml(constants.in_text(text), str(self.path))
            except UsageError as error:
                remarks.notes.append(f"only the group settings in data/ apply, since {error}")

    def content_of(self, missing: Path) -> Node | None:
        """What it plans for a group's file of settings."""
        *folders, name = missing.relative_to(self._data).parts
        group = self._root
        for folder in folders:
            group = _subgroup(_entry(group, "data"), folder)
        return _entry(group, name)


def _entry(node: Node | None, key: str) -> Node | None:
    return node.fields().get(key) if node and isinstance(node.value, dict) else None


def _subgroup(members: Node | None, folder: str) -> Node | None:
    """Groups that are given as a list get their number in front of their name."""
    if members is None or not isinstance(members.value, list):
        return _entry(members, folder)
    groups = [
        (key.text(), value)
        for item in members.items()
        if isinstance(item.value, dict)
        for key, value in item.pairs()
        if isinstance(value.value, dict) and value.value.keys() & {"data", "include"}
    ]
    number, _, name = folder.partition("-")
    found = dict(enumerate(groups, 1)).get(int(number)) if number.isdecimal() else None
    return found[1] if found and found[0] == name else None
