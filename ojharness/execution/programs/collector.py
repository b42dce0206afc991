"""Submissions as they arrive: files, a folder, a folder for each student, or a zip."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import natural_key
from ojharness.errors import UsageError
from ojharness.execution.programs.families import is_program, is_unit
from ojharness.execution.programs.languages import Languages
from ojharness.execution.programs.source_files import is_litter, read_source, visible_files
from ojharness.execution.programs.sources import UnknownLanguage, load_go_package, load_source, without_files
from ojharness.model import Language, Source

_MAX_ZIP_DEPTH = 2  # A class's zip of students' zips.


def _is_installed(folder: Path) -> bool:
    return folder.name in ("node_modules", "site-packages") or os.path.exists(folder / "pyvenv.cfg")


class Collector:
    """The submissions found so far among files, folders and zips.

    A file named outright must load; one met in a folder is skipped with a warning.
    """

    def __init__(
        self,
        languages: Languages,
        language: Language | None = None,
        offers_function: Callable[[bytes], bool] | None = None,
    ) -> None:
        """A Python file that `offers_function` is a program, though it reads no input."""
        self._offers_function = offers_function
        self.languages = languages
        self.language = language
        self.sources: list[Source] = []
        self.diagnostics = Diagnostics()
        self.unopened: dict[str, str] = {}  # Zips that were skipped, each with the reason.
        self._unpacked = 0

    def add(self, paths: Iterable[str | os.PathLike[str]]) -> None:
        for given in paths:
            path, before = Path(given), len(self.sources)
            if os.path.isdir(path):
                self._add_folder(path, path, 0)
            elif path.suffix.lower() == ".zip" and os.path.isfile(path):
                self._add_zip(path, path, 0)
            else:
                try:
                    source = load_source(path, self.languages, self.language)
                except UnknownLanguage as error:
                    raise UsageError(f"{error}; name one with --lang, or add it to languages.yaml") from None
                self.sources.append(replace(source, path=os.fspath(given)))
            if len(self.sources) == before:
                skipped = self.diagnostics.messages()
                why = f" ({skipped[-1]})" if skipped else ""
                raise UsageError(f"{given}: no source files in it{why}")

    def _add_zip(self, path: Path, shown: Path, depth: int) -> None:
        from ojharness.base.archives import MAX_CLASS_BYTES, unpack

        # Inner zips share the outer one's allowance.
        folder, diagnostics = unpack(path, max(0, MAX_CLASS_BYTES - self._unpacked))
        self._unpacked += sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
        self.diagnostics.extend(diagnostics.reworded(lambda message: message.replace(str(path), str(shown))))
        self._add_folder(folder, shown, depth + 1)

    def _add_folder(self, folder: Path, shown: Path, depth: int) -> None:
        before = len(self.sources)
        loaded: dict[Path, Source] = {}
        skipped: dict[Path, str] = {}
        for path in sorted(visible_files(folder), key=lambda path: natural_key(str(path))):
            name = shown / path.relative_to(folder)
            if installed := next(
                (up for up in path.relative_to(folder).parents if up.name and _is_installed(folder / up)),
                None,
            ):
                skipped[folder / installed] = f"skipped {shown / installed}: installed packages"
                continue
            try:
                if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(folder.resolve()):
                    raise UsageError(f"{path}: a link to something outside the folder")
                if path.suffix.lower() == ".zip" and depth < _MAX_ZIP_DEPTH:
                    self._add_zip(path, name, depth)
                else:
                    loaded[path] = replace(self._load(path, folder), path=str(name))
            except UsageError as error:
                skipped[path] = "skipped " + str(error).replace(str(path), str(name))
                if path.suffix.lower() == ".zip":
                    self.unopened[str(name)] = str(error).removeprefix(f"{path}: ")
        uses = {
            (path, Path(os.path.normpath(path.absolute().parent / blob.name)))
            for path, source in loaded.items()
            for name, blob in source.files
            if name != source.main
        }
        # Of two files that use each other, neither is the library of the other.
        uses = {(Path(os.path.abspath(user)), used) for user, used in uses}
        shared = {used for user, used in uses if (used, user) not in uses}
        libraries = {path for path in (*loaded, *skipped) if Path(os.path.abspath(path)) in shared}
        self.sources += [source for path, source in loaded.items() if path not in libraries]
        self.sources[before:] = sorted(self.sources[before:], key=lambda source: natural_key(source.path))
        self.diagnostics.warning(*(why for path, why in skipped.items() if path not in libraries))

    def _load(self, path: Path, top: Path) -> Source:
        # --lang picks the dialect for the files it fits, and leaves the rest of a mixed class alone.
        fits = self.language and is_unit(path.name, self.language)
        source = load_source(
            path, self.languages, self.language if fits else None, own_folder=path.parent != top
        )
        if source.language.family == "python" and path.parent == top and (offers := self._offers_function):
            # Loose files may be different people's, and one must not import another's function.
            rivals = [name for name, blob in source.files if name != source.main and offers(blob.read())]
            return without_files(source, rivals)
        if source.language.family == "go" and path.parent != top:
            # Go files never name each other: a student's folder with one `main` is one program.
            package = [
                file
                for file in sorted(path.parent.glob("*.go"))
                if file.is_file() and not (file.is_symlink() or is_litter(file.name))
            ]
            others = [file for file in package if not is_program(read_source(file), source.language)]
            if others and set(package) - set(others) == {path}:
                return load_go_package(path, others, source.language)
        return source
