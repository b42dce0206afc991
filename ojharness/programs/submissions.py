"""Submissions as they arrive: files, a folder, a folder for each student, or a zip."""

import os
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from ojharness.errors import UsageError
from ojharness.model import Language, Source
from ojharness.programs.languages import Languages
from ojharness.programs.sources import UnknownLanguage, is_program, load_source, visible_files
from ojharness.text import natural_key

_MAX_ZIP_DEPTH = 2  # A class's zip of students' zips.


class Collector:
    """Gathers sources. A file named outright must load; one met in a folder is skipped with a note."""

    def __init__(self, languages: Languages, language: Language | None = None) -> None:
        self.languages = languages
        self.language = language
        self.sources: list[Source] = []
        self.notes: list[str] = []
        self._unpacked = 0

    def add(self, paths: Iterable[str | os.PathLike[str]]) -> None:
        for given in paths:
            path, before = Path(given), len(self.sources)
            if path.is_dir():
                self._add_folder(path, path, 0)
            elif path.suffix.lower() == ".zip" and path.is_file():
                self._add_zip(path, path, 0)
            else:
                try:
                    source = load_source(path, self.languages, self.language)
                except UnknownLanguage as error:
                    raise UsageError(f"{error}; name one with --lang, or add it to languages.yaml") from None
                self.sources.append(replace(source, path=os.fspath(given)))
            if len(self.sources) == before:
                why = f" ({self.notes[-1]})" if self.notes else ""
                raise UsageError(f"{given}: no source files in it{why}")

    def _add_zip(self, path: Path, shown: Path, depth: int) -> None:
        from ojharness.archives import MAX_CLASS_BYTES, unpack

        # Inner zips share the outer one's allowance.
        folder, notes = unpack(path, max(0, MAX_CLASS_BYTES - self._unpacked))
        self._unpacked += sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
        self.notes += [note.replace(str(path), str(shown)) for note in notes]
        self._add_folder(folder, shown, depth + 1)

    def _add_folder(self, folder: Path, shown: Path, depth: int) -> None:
        loaded: dict[Path, Source] = {}
        skipped: dict[Path, str] = {}
        for path in sorted(visible_files(folder), key=lambda path: natural_key(str(path))):
            name = shown / path.relative_to(folder)
            try:
                if path.is_symlink() and not path.resolve().is_relative_to(folder.resolve()):
                    raise UsageError(f"{path}: a link to something outside the folder")
                if path.suffix.lower() == ".zip" and depth < _MAX_ZIP_DEPTH:
                    self._add_zip(path, name, depth)
                else:
                    loaded[path] = replace(self._load(path, folder), path=str(name))
            except UsageError as error:
                skipped[path] = "skipped " + str(error).replace(str(path), str(name))
        libraries = {
            Path(os.path.normpath(path.parent / blob.name))
            for path, source in loaded.items()
            for name, blob in source.files
            if name != source.main and (blob.name != path.name)
        }
        self.sources += [source for path, source in loaded.items() if path not in libraries]
        self.notes += [note for path, note in skipped.items() if path not in libraries]

    def _load(self, path: Path, top: Path) -> Source:
        # --lang picks the dialect for the files it fits, and leaves the rest of a mixed class alone.
        own = self.languages.of_file(path)
        fits = own and self.language and own.family == self.language.family
        source = load_source(path, self.languages, self.language if fits else None)
        if source.language.family == "go" and path.parent != top:
            # Go files never name each other: a student's folder with one `main` is one program.
            package = sorted(path.parent.glob("*.go"))
            if [file for file in package if is_program(file.read_bytes(), source.language)] == [path]:
                return load_source(path.parent, self.languages, source.language)
        return source
