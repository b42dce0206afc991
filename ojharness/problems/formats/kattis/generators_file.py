"""BAPCtools' `generators/generators.yaml`. A repository seldom holds the files that are made from it."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ojharness.base.boundary import package_file
from ojharness.base.yamlnodes import Node, parse_yaml
from ojharness.errors import UsageError
from ojharness.problems.formats.kattis.constants import Constants
from ojharness.problems.formats.solutions import entries_of

_MAKES_INPUT = {"generate", "copy", "in"}
_OF_TESTS = {*_MAKES_INPUT, "count", "ans", "out", "interaction", "in.statement", "in.download"}


class GeneratorsFile:
    """The plan of a package's tests. It shows which are missing, and stands in for the settings of groups."""

    def __init__(self, package: Path, constants: Constants) -> None:
        self.path, self._data = package / "generators" / "generators.yaml", package / "data"
        self._root: Node | None = None
        self._fault = ""
        if self.path.is_file():
            text = constants.in_text(package_file(self.path).read())
            try:
                self._root = parse_yaml(text, str(self.path))
            except UsageError as error:
                self._fault = (
                    f"{error}; so tests may be missing. Once `bt generate` has run, remove this file"
                )

    def missing_tests(self) -> str:
        """A refusal that names a planned test which is not in `data`, or nothing if all are there."""
        groups = [(name, group) for name, group in _members(self._root) if name in ("sample", "secret")]
        missing = (path for name, group in groups for path in _missing_in(self._data / name, group))
        if path := next(missing, None):
            return f"{self.path} plans {path}, which is missing; BAPCtools' `bt generate` makes the tests"
        return self._fault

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


def _members(group: Node | None) -> list[tuple[str, Node]]:
    """A group's tests and subgroups with their keys, whether they are given as a mapping or as a list."""
    data = _entry(group, "data")
    mappings = [item for item in data.one_or_more() if isinstance(item.value, dict)] if data else []
    return [(key.text(), value) for mapping in mappings for key, value in mapping.pairs()]


def _missing_in(folder: Path, group: Node) -> Iterator[Path]:
    entries = entries_of(folder)
    if _entry(group, "include") and not entries:
        yield folder
    # Keys may repeat in a list, or be empty. Its members then differ by the number in front of their names.
    planned: Counter[str] = Counter()
    for key, member in _members(group):
        if not isinstance(member.value, dict) or member.value.keys() & _OF_TESTS:
            planned[key] += _count_of(member)
        else:
            namesakes = [path for path in entries if path.is_dir() and _is_named(path.name, key)]
            lacks = [next(_missing_in(path, member), None) for path in namesakes or [folder / key]]
            if all(lacks):
                yield from filter(None, lacks)
    stems = {path.stem for path in entries if path.suffix.lower() in (".in", ".interaction")}
    for key, count in planned.items():
        if sum(_is_named(stem, key) for stem in stems) < count:
            yield folder / (key or "a numbered test")


def _is_named(name: str, key: str) -> bool:
    """BAPCtools may put a number before a key, and the test's count after it."""
    pattern = rf"([0-9]+-)?{re.escape(key)}" if key else "[0-9]+"
    return bool(re.fullmatch(pattern + "(--?[0-9]+)?", name))


def _count_of(test: Node) -> int:
    """How many inputs an entry makes. Its `count` is a number, a list or a range such as `3..=5`."""
    if isinstance(test.value, dict) and not test.value.keys() & _MAKES_INPUT:
        return 0
    count = _entry(test, "count")
    if count is None or not isinstance(count.value, str):
        return len(count.value) if count else 1
    if ends := re.fullmatch(r"(-?[0-9]{1,9})\.\.=(-?[0-9]{1,9})", count.value):
        return int(ends[2]) - int(ends[1]) + 1
    return int(count.value) if re.fullmatch("[0-9]{1,9}", count.value) else 1
