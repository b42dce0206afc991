"""Reading one program, a file or a folder, into a `Source`."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.errors import UsageError
from ojharness.model import Files, Language, Source
from ojharness.programs.assemble import STEM, assemble
from ojharness.programs.families import (
    FAMILIES,
    is_program,
    is_unit,
)
from ojharness.programs.languages import OTHER_LANGUAGES, Languages
from ojharness.programs.neighbours import Neighbours
from ojharness.programs.source_files import SourceText, as_text, read_source, visible_files

_SCRIPTED = Language(
    "script",
    "build and run scripts",
    run=("{folder}/run",),
    tool=("sh",),
    version=("-c", ":"),
    compile=("{tool}", "-c", "if [ -f build ]; then ./build; fi && test -f run"),
    processes=True,
)


class UnknownLanguage(UsageError):
    """A file that is in no language we have."""


def load_source(
    path: Path,
    languages: Languages,
    language: Language | None = None,
    *,
    trusted: bool = False,
    search: Sequence[Path] = (),
    entry: str = "",
    own_folder: bool = False,
) -> Source:
    """A file with the local files it refers to, or a folder as one program.

    `Neighbours` explains `trusted` and `search`. A file called `main`, or in a student's `own_folder`, may
    also use neighbours that look like programs, if that leaves no other program there.
    """
    if os.path.isdir(path):
        return _load_folder(path, languages, language, entry)
    data = read_source(path)
    language = language or detect_language(path, languages)
    neighbours = Neighbours(path, as_text(data, language), language, search, trusted=trusted)
    may_be_project = (
        not trusted and language.family in FAMILIES and (own_folder or path.stem.lower() == "main")
    )
    files = (may_be_project and neighbours.whole_project()) or neighbours.referred_to(programs=trusted)
    return _from_texts(path, language, files, path.name, entry, rename=True)


def _from_texts(
    path: Path,
    language: Language,
    files: dict[str, SourceText],
    main: str,
    entry: str = "",
    rename: bool = False,
) -> Source:
    source = assemble(
        str(path), language, {name: text.data for name, text in files.items()}, main, entry, rename
    )
    guesses = tuple((name, text.guessed_encoding) for name, text in files.items() if text.guessed_encoding)
    return replace(source, guesses=guesses)


def detect_language(path: Path, languages: Languages) -> Language:
    language = languages.of_file(path)
    if language and language.family == "python" and re.match(rb"#![^\n]*python2", read_source(path)):
        if "python2" not in languages.by_id:
            raise UnknownLanguage(f"{path}: Python 2 is not among our languages")
        return languages.by_id["python2"]
    if language:
        return language
    if path.suffix.lower() in OTHER_LANGUAGES:
        raise UnknownLanguage(f"{path}: {OTHER_LANGUAGES[path.suffix.lower()]} is not among our languages")
    raise UnknownLanguage(f"{path}: not a source file in a language we know")


def source_from_text(name: str, text: str, language: Language) -> Source:
    return assemble(name, language, {name: text.encode()}, name, rename=True)


def load_go_package(main: Path, others: Sequence[Path], language: Language) -> Source:
    """Only these files, unlike a folder program: no scripts are run, and there is no data to embed."""
    files = {path.name: as_text(read_source(path), language) for path in (main, *others)}
    return _from_texts(main, language, files, main.name, rename=True)


def with_included(source: Source, included: Files) -> Source:
    """The source with a package's files laid over it. An included program takes over as the entry point."""
    language = source.language
    overlay = {name: blob.read() for name, blob in included}
    files = {name: blob.read() for name, blob in source.files}
    drivers = [name for name in overlay if is_unit(name, language) and is_program(overlay[name], language)]
    if drivers and source.main.startswith(STEM):  # The driver imports the submission by its real name.
        files[Path(source.path).name] = files.pop(source.main)
    main = _likeliest_main(drivers) if drivers else source.main
    return assemble(source.path, language, files | overlay, main, "" if drivers else source.entry)


def _load_folder(folder: Path, languages: Languages, language: Language | None, entry: str) -> Source:
    paths = {path.relative_to(folder).as_posix(): path for path in visible_files(folder)}
    if "run" in paths or "build" in paths:
        scripted = tuple((name, Blob.of(read_source(path), name)) for name, path in paths.items())
        return Source(str(folder), _SCRIPTED, scripted, "run", ())
    known = [path for path in paths.values() if languages.of_file(path)]
    if not known:
        lacking = [OTHER_LANGUAGES[path.suffix] for path in paths.values() if path.suffix in OTHER_LANGUAGES]
        cause = f"{lacking[0]} is not among our languages" if lacking else "no source files in it"
        raise UnknownLanguage(f"{folder}: {cause}")
    if language is None:
        found = [detect_language(path, languages) for path in known]
        language = max(found, key=found.count)
    files = {name: SourceText(read_source(path)) for name, path in paths.items()}
    units = [name for name in files if is_unit(name, language)]
    if not units:
        raise UnknownLanguage(f"{folder}: no {language.name} files in it")
    files |= {name: as_text(files[name].data, language) for name in units}
    if entry in files:
        return _from_texts(folder, language, files, entry)
    programs = [name for name in units if is_program(files[name].data, language)]
    by_name = [name for name in units if Path(name).stem.lower() in ("main", "__main__")]
    return _from_texts(folder, language, files, _likeliest_main(by_name or programs or units), entry)


def _likeliest_main(names: list[str]) -> str:
    return min(names, key=lambda name: (Path(name).stem.lower() not in ("main", "__main__"), name))
