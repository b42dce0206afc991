"""The tests that a `generators.yaml` plans, beside those that lie in `data`.

If `data` has them all, and nothing that makes them has changed since, they are used as they are. Otherwise
the plan decides, as it does for `bt generate`: each planned test is built, in place of a stored one.
"""

import contextlib
import math
import re
from collections.abc import Callable, Collection
from pathlib import Path
from posixpath import dirname

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.base.boundary import package_file
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.encodings import with_last_line_ended
from ojharness.base.yamlnodes import Node, parse_yaml
from ojharness.errors import UsageError
from ojharness.execution.programs.source_files import visible_files
from ojharness.problems.formats.accounting import is_null, report_unused
from ojharness.problems.formats.kattis.constants import Constants
from ojharness.problems.formats.kattis.generators_file import JUDGED, GeneratorsFile, Rule
from ojharness.problems.formats.package_paths import path_inside

_MAKES_INPUT = {"generate", "copy", "in"}
_ENDING = re.compile(r"(\.(in|ans)\.(statement|download)|\.[^./]*)$")
_DOCUMENT = re.compile(r"(?i)readme.*|.*\.md")
_COPYING_S = 5  # A checkout or a copy gives its files times that may lie so far apart.


class TestFiles(Struct, frozen=True):
    """The files of one test, whether they are stored or planned."""

    name: str
    input: Blob
    answer: Blob | None
    settings: Node | None
    files: Path | None = None


class PlannedTests:
    """A package without a generators.yaml plans none."""

    def __init__(
        self, package: Path, constants: Constants, diagnostics: Diagnostics, *, needs_answers: bool
    ) -> None:
        self.path, self._data = package / "generators" / "generators.yaml", package / "data"
        self._constants, self._diagnostics = constants, diagnostics
        self.plan = GeneratorsFile(Node("", str(self.path), 1, 1), diagnostics)
        self.rules: dict[str, Rule] = {}  # Those of the plan that make an input.
        self.are_built = False
        self.newer: Path | None = None  # The file that outdates the stored tests, if they are all there.
        self.fault = ""  # Why the tests are only a part of those that were meant.
        self._members: dict[str, list[TestFiles | Path]] = {}  # Of each folder, if they are built.
        self._stored_groups: dict[str, str] = {}  # For a planned group, the stored folder that stands for it.
        self._stored_tests: dict[str, str] = {}  # Likewise.
        try:
            if self.path.is_file():
                self._read(needs_answers)
        except UsageError as error:
            self.fault, self.are_built, self._members = f"{error}; so tests may be missing", False, {}

    def _read(self, needs_answers: bool) -> None:
        root = parse_yaml(package_file(self.path).read(), str(self.path), keeps_spaces=True)
        self.plan = GeneratorsFile(root, self._diagnostics)
        self.rules = {name: rule for name, rule in self.plan.rules.items() if not self._is_only_shown(rule)}
        paths = [path for top in JUDGED for path in sorted(self._data.glob(f"{top}/**/*"))]
        inputs = [self._key_of(path.with_suffix("")) for path in paths if path.suffix == ".in"]
        folders = [self._key_of(path) for path in paths if path.is_dir()]
        self._stored_tests = self._paired(self.rules, inputs)
        self._stored_groups = self._paired(self.plan.groups, folders)
        endings = (".in", ".ans") if needs_answers else (".in",)
        files = [self._data / (name + ending) for name in self._stored_tests.values() for ending in endings]
        is_whole = len(self._stored_tests) == len(self.rules) and all(path.is_file() for path in files)
        self.newer = self._newer_than(files) if is_whole else None
        self.are_built = not is_whole or self.newer is not None
        if self.newer:
            self._diagnostics.note(
                f"the tests are built from {self.path.name}: {self.newer} is newer than data/"
            )
        if not self.are_built:
            report_unused(self._diagnostics, "generators/")
            return
        for name in filter(None, self.plan.groups):
            self._members.setdefault(dirname(name), []).append(self._data / name)
        for name, rule in self.rules.items():
            self._members.setdefault(dirname(name), []).append(self._files_of(name, rule))
        if others := sorted(set(inputs).difference(self._stored_tests.values())):
            self._diagnostics.warning(
                f"{self._data / others[0]}.in is judged too, but {self.path.name} lacks it, "
                "so `bt generate` would remove it"
            )

    def _paired(self, planned: Collection[str], stored: Collection[str]) -> dict[str, str]:
        """For planned names, the stored ones: the same, or else as many that differ only in their numbers."""
        pairs = {name: name for name in stored if name in planned}
        left = [name for name in stored if name not in pairs]
        alike: dict[str, list[str]] = {}
        for name in (name for name in planned if name not in pairs):
            alike.setdefault(self.plan.patterns[name], []).append(name)
        for pattern, names in alike.items():
            found = list(filter(re.compile(pattern).fullmatch, left)) if left else []
            if len(found) == len(names):
                pairs |= zip(names, found, strict=True)
                left = [name for name in left if name not in found]
        return pairs

    def members_of(self, folder: Path) -> list[TestFiles | Path]:
        """The tests to build in a folder, and its planned subfolders."""
        return self._members.get(self._key_of(folder), [])

    def stored_in(self, folder: Path, entries_of: Callable[[Path], list[Path]]) -> list[Path]:
        """The entries of a folder, also under its former number, less those that planned ones replace."""
        if not self.are_built:
            return entries_of(folder)
        former = self._stored_groups.get(self._key_of(folder))
        entries = {path.name: path for path in (entries_of(self._data / former) if former else ())}
        entries |= {path.name: path for path in entries_of(folder)}
        groups = {*self.plan.groups, *self._stored_groups.values()}
        tests = {*self.rules, *self._stored_tests.values()}
        return [
            path
            for path in entries.values()
            if self._key_of(path) not in groups and _ENDING.sub("", self._key_of(path)) not in tests
        ]

    def settings_for(self, file: Path) -> Node | None:
        """What takes the place of a group's file of settings, if anything does."""
        if file.is_file() and not self.are_built:
            return None
        name = self._key_of(file.parent)
        name = next((group for group, stored in self._stored_groups.items() if stored == name), name)
        node = self.plan.groups.get(name, {}).get(file.name)
        return node and (replace(node, value="") if is_null(node) else self._constants.in_node(node))

    def _files_of(self, name: str, rule: Rule) -> TestFiles:
        """`in` and `ans` come first, and then `copy`. The input of a generator is a stand-in."""
        data, answer = (
            _literal(rule, key, self._data / name) or self._copied(rule, key) for key in ("in", "ans")
        )
        if data is None and "generate" not in rule.fields:
            path = f"{self._copied_from(rule)}.in"
            raise rule.fields.get("copy", rule.node).error(f"there is no file {path}")
        settings = rule.fields.get("yaml")
        if settings and isinstance(settings.value, str):
            settings = parse_yaml(settings.value.encode(), settings.where)
        elif settings is None and (file := self._copied(rule, "yaml")):
            settings = parse_yaml(file.read(), file.name)
        stand_in = Blob.file(f"{self._data / name}.in")
        return TestFiles(name, data or stand_in, answer, settings and self._constants.in_node(settings))

    def has_input(self, rule: Rule) -> bool:
        """Whether it gives its test an input, which takes the place of any that a generator makes."""
        return "in" in rule.fields or bool(self._copied(rule, "in"))

    def _copied_from(self, rule: Rule) -> Path | None:
        """The path of the files that it copies, less their endings."""
        if node := rule.fields.get("copy"):
            return path_inside(self._data.parent, f"generators/{node.text().removesuffix('.in')}", node.where)
        return self._data / rule.name if _MAKES_INPUT.isdisjoint(rule.fields) else None

    def _copied(self, rule: Rule, ending: str) -> Blob | None:
        base = self._copied_from(rule)
        return package_file(path) if base and (path := Path(f"{base}.{ending}")).is_file() else None

    def _is_only_shown(self, rule: Rule) -> bool:
        """Whether it is a sample that the statement has, and on which nothing is run."""
        if not rule.name.startswith("sample/") or rule.fields.keys() & {"generate", "in"}:
            return False
        is_shown = any(
            key in rule.fields or self._copied(rule, key) for key in ("interaction", "in.statement")
        )
        return is_shown and not self._copied(rule, "in")

    def _newer_than(self, stored: list[Path]) -> Path | None:
        """A file that makes tests, and was changed after `bt generate` last wrote one."""
        package = self._data.parent
        sources = [path for path in visible_files(self.path.parent) if not _DOCUMENT.fullmatch(path.name)]
        sources += [package / "problem.yaml"] if self._constants else []
        named = {node.text(): node for rule in self.rules.values() if (node := rule.fields.get("solution"))}
        for name, node in named.items():
            with contextlib.suppress(UsageError):
                sources.append(path_inside(package, name.lstrip("/"), node.where))
        written = max(map(_time_of, stored), default=math.inf)
        return next((path for path in sources if _time_of(path) > written + _COPYING_S), None)

    def _key_of(self, path: Path) -> str:
        return "/".join(path.relative_to(self._data).parts)


def _literal(rule: Rule, key: str, base: Path) -> Blob | None:
    """A file that is written out in the rule."""
    if (node := rule.fields.get(key)) is None:
        return None
    return Blob.of(with_last_line_ended(node.text().encode()), f"{base}.{key}")


def _time_of(path: Path) -> float:
    return path.stat().st_mtime if path.is_file() else 0.0
