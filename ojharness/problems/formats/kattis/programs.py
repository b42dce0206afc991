"""The validators of a package, and the files that it adds to every submission."""

from pathlib import Path

from ojharness.base.boundary import package_file
from ojharness.base.diagnostics import Diagnostics
from ojharness.errors import UsageError
from ojharness.execution.programs.checktestdata import load_script, script_in
from ojharness.execution.programs.languages import OTHER_LANGUAGES, Languages
from ojharness.execution.programs.source_files import visible_files
from ojharness.execution.programs.sources import (
    UnknownLanguage,
    if_installed,
    is_shell_script,
    load_package_program,
)
from ojharness.model import Files, Helper, Source
from ojharness.problems.formats.accounting import report_ignored
from ojharness.problems.formats.kattis.constants import Constants
from ojharness.problems.formats.kattis.languages import plain_code
from ojharness.problems.formats.kattis.names import ValidNames
from ojharness.problems.formats.solutions import entries_of


class KattisPrograms:
    """Loads them, and accounts for what lies among them."""

    def __init__(
        self,
        folder: Path,
        languages: Languages,
        constants: Constants,
        names: ValidNames,
        diagnostics: Diagnostics,
    ) -> None:
        self._folder, self._languages, self._constants = folder, languages, constants
        self._names, self._diagnostics = names, diagnostics

    def input_validators(self) -> tuple[Helper, ...]:
        validators = []
        for name in ("input_validators", "input_format_validators"):
            for path in self._programs(self._names.entries_of(self._folder / name)):
                try:
                    if_installed((validator := self._helper(path)).source)
                    validators.append(validator)
                except UnknownLanguage as error:
                    self._diagnostics.warning(f"skipped the input validator {error}")
        return tuple(validators)

    def output_validators(self, *, legacy: bool, custom: bool) -> tuple[Helper, ...]:
        """Each version has its own folder, and packages on their way from one to the other mix them up."""
        single, several = self._folder / "output_validator", self._folder / "output_validators"
        places = [
            (single, [single] if entries_of(single) else []),
            (several, self._names.entries_of(several)),
        ]
        chosen: list[Path] = []
        for place, paths in reversed(places) if legacy else places:
            if paths and legacy and not custom:
                report_ignored(self._diagnostics, place, "problem.yaml does not say `validation: custom`")
            elif paths and chosen:
                report_ignored(self._diagnostics, place, f"{chosen[0]} is the output validator")
            else:
                chosen += self._programs(paths)
        return tuple(map(self._helper, chosen))

    def grader(self) -> Source | None:
        paths = self._programs(self._names.entries_of(self._folder / "graders"))
        if len(paths) > 1:
            names = ", ".join(path.name for path in paths)
            raise UsageError(f"{self._folder / 'graders'}: a package may have one grader, and it has {names}")
        return self._helper(paths[0]).source if paths else None

    def included(self) -> tuple[tuple[str, Files], ...]:
        included: dict[str, Files] = {}
        for inner in entries_of(self._folder / "include"):
            if not inner.is_dir():
                report_ignored(
                    self._diagnostics, inner, "included files belong in a folder named after their language"
                )
            paths = filter(self._names.admits, visible_files(inner, follow_links=True))
            files = tuple((path.relative_to(inner).as_posix(), package_file(path)) for path in paths)
            included.setdefault(plain_code(inner.name), self._constants.in_files(files))
        return tuple(included.items())

    def _helper(self, path: Path) -> Helper:
        if script := script_in(_innermost(path)):
            source = load_script(script)
        else:
            source = load_package_program(
                _innermost(path), self._languages, trusted=True, admits=self._names.admits
            )
        return Helper(self._constants.in_source(source), "kattis", path.stem if path.is_file() else path.name)

    def _programs(self, paths: list[Path]) -> list[Path]:
        """Less stray files. A program in a language that we lack stays, to be refused."""
        programs = []
        for path in paths:
            files = visible_files(path, follow_links=True) if path.is_dir() else [path]
            if any(map(self._is_code, files)) or any((path / name).is_file() for name in ("build", "run")):
                programs.append(path)
            elif path.suffix in (".h", ".hpp"):
                continue  # The programs beside it may include it.
            elif not path.exists():
                raise UsageError(f"{path}: a link to nothing")
            else:
                report_ignored(self._diagnostics, path, "it is not a program")
        return programs

    def _is_code(self, file: Path) -> bool:
        return bool(
            self._languages.of_file(file) or file.suffix.lower() in OTHER_LANGUAGES or is_shell_script(file)
        )


def _innermost(path: Path) -> Path:
    inside = entries_of(path)
    is_wrapper = (
        len(inside) == 1 and inside[0].is_dir() and not path.resolve().is_relative_to(inside[0].resolve())
    )
    return _innermost(inside[0]) if is_wrapper else path
