"""The tests in one folder of a package's `data`, each with its own files and arguments."""

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from ojharness.base.boundary import package_file
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.yamlnodes import Node, parse_yaml
from ojharness.errors import UsageError
from ojharness.execution.programs.source_files import visible_files
from ojharness.model import Helper, Test
from ojharness.problems.formats.accounting import report_ignored, report_unused, used_fields
from ojharness.problems.formats.kattis.arguments import by_validator, default_comparison, words_of
from ojharness.problems.formats.kattis.constants import Constants
from ojharness.problems.formats.kattis.names import GROUP_FILES, ValidNames
from ojharness.problems.formats.kattis.planned_tests import PlannedTests, TestFiles

Settings = dict[str, Node]

TEST_KEYS = ("args", "input_validator_args", "output_validator_args")
UNUSED_TEST_KEYS = ("input_visualizer_args", "output_visualizer_args", "full_feedback", "hint", "description")

_FOR_DISPLAY = (
    *(".desc", ".hint", ".interaction", ".out", ".statement", ".download"),
    *(".png", ".jpg", ".jpeg", ".svg", ".pdf"),
)
_MAX_DEPTH = 16


class TestReader(Struct, frozen=True):
    """Makes tests from files, by the rules of one package."""

    data: Path
    legacy: bool
    needs_answers: bool
    validators: Sequence[Helper]
    checkers: Sequence[Helper]
    flags: Node | None  # For the output validator, before a group's own.
    constants: Constants
    planned: PlannedTests
    names: ValidNames
    diagnostics: Diagnostics

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.data).as_posix()

    def has_settings(self, path: Path) -> bool:
        """Whether a group has this file of settings, or will have it once its tests are generated."""
        planned = self.planned.settings_for(path)
        return planned.value != "" if planned else path.is_file()

    def settings(self, path: Path, used: Sequence[str], unused: Sequence[str] = ()) -> Settings:
        """Those in a file of a group."""
        return self._used(self.planned.settings_for(path) or self._document(path), used, unused)

    def _document(self, path: Path | None) -> Node | None:
        if path is None or not path.is_file():
            return None
        return parse_yaml(self.constants.in_text(package_file(path).read()), str(path))

    def _used(self, document: Node | None, used: Sequence[str], unused: Sequence[str]) -> Settings:
        fields = used_fields(self.diagnostics, document, used, unused)
        # The two versions spell these differently, and drafts mix the spellings.
        return {key.replace("validator_flags", "validator_args"): node for key, node in fields.items()}

    def members(self, folder: Path) -> list[TestFiles | Path]:
        """Tests and subfolders, in lexicographic order of their names."""
        if len(folder.parts) - len(self.data.parts) > _MAX_DEPTH:
            raise UsageError(
                f"{folder}: nested deeper than {_MAX_DEPTH} folders; is a link going round in a circle?"
            )
        by_stem: dict[str, dict[str, Path]] = {}
        members = [(os.path.basename(member.name), member) for member in self.planned.members_of(folder)]
        entries = self.planned.stored_in(folder, self.names.entries_of)
        inputs = {path.stem for path in entries if path.suffix.lower() == ".in" and not path.is_dir()}
        for path in (path for path in entries if path.name not in GROUP_FILES or path.stem in inputs):
            ending = path.suffix.lower()
            if path.is_dir() and not (ending == ".files" and path.stem in inputs):
                members.append((path.name, path))
            elif twin := by_stem.setdefault(path.stem, {}).get(ending):
                raise UsageError(f"{twin} and {path} differ only in the case of their endings")
            else:
                by_stem[path.stem][ending] = path
        for stem, files in by_stem.items():
            if stem in inputs:
                members.append((stem, self._stored_test(folder / stem, files)))
            elif ".ans" in files:
                raise UsageError(f"{files['.ans']}: an answer without an input")
            for ending, path in files.items():
                if ending in _FOR_DISPLAY:
                    report_unused(self.diagnostics, f"*{ending}")
                else:
                    report_ignored(self.diagnostics, path, "it is no part of a test")
        return [member for _, member in sorted(members, key=lambda pair: pair[0])]

    def test(self, stored: TestFiles, inherited: Settings) -> Test:
        own = {} if self.legacy else self._used(stored.settings, TEST_KEYS, UNUSED_TEST_KEYS)
        settings = inherited | own
        checker, own_flags = self._checker_and_flags(settings.get("output_validator_args"))
        flags = words_of(self.flags) + own_flags
        validator_args = by_validator(node := settings.get("input_validator_args"))
        extra = visible_files(stored.files, follow_links=True) if stored.files else []
        return Test(
            stored.name,
            stored.input,
            stored.answer,
            comparison=None if self.checkers else default_comparison(flags, last_wins=self.legacy),
            checker=checker,
            checker_args=_texts(flags) if self.checkers else (),
            validator_args=tuple(
                (self._validator(name, node), _texts(words)) for name, words in validator_args.items()
            ),
            args=_texts(words_of(settings.get("args"))),
            files=tuple(
                (os.path.relpath(file, stored.files), package_file(file))
                for file in extra
                if self.names.admits(file)
            ),
        )

    def _stored_test(self, base: Path, files: dict[str, Path]) -> TestFiles:
        """Takes from `files` those that it uses."""
        data, answer = files.pop(".in"), files.pop(".ans", None)
        if answer is None and self.needs_answers:
            raise UsageError(f"{data}: it has no answer file {base.name}.ans")
        settings, extra = (None if self.legacy else files.pop(".yaml", None)), files.pop(".files", None)
        return TestFiles(
            self.name_of(base),
            package_file(data),
            package_file(answer) if answer else None,
            self._document(settings),
            extra,
        )

    def _checker_and_flags(self, node: Node | None) -> tuple[str, list[Node]]:
        """A legacy group may choose one of several output validators, by a map or by its bare name."""
        if node is None:
            return "", []
        if self.legacy and isinstance(node.value, str) and (chosen := _named(self.checkers, node.value)):
            return chosen, []
        named = by_validator(node)
        if len(named) > 1:
            raise node.error("expected one output validator, with its 'name' and 'flags'")
        name, flags = next(iter(named.items()), ("", []))
        if name and self.checkers and not _named(self.checkers, name):
            raise node.error(f"the package has no output validator '{name}'")
        return _named(self.checkers, name), flags

    def _validator(self, name: str, node: Node | None) -> str:
        if name and node and not _named(self.validators, name):
            report_ignored(
                self.diagnostics, node.where, f"no input validator that runs here is called '{name}'"
            )
        return _named(self.validators, name) or name


def _named(helpers: Sequence[Helper], name: str) -> str:
    """The helper's own name, if `name` is that, or the name of its file."""
    return next((one.name for one in helpers if name in (one.name, os.path.basename(one.source.path))), "")


def _texts(words: Sequence[Node]) -> tuple[str, ...]:
    return tuple(word.text() for word in words)
