"""Reading one program, a file or a folder, into a `Source`."""

import os
import re
import shlex
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.blobs import Blob, start_of
from ojharness.base.boundary import around, reading_within
from ojharness.base.encodings import to_unix
from ojharness.errors import UsageError
from ojharness.execution.programs.assemble import STEM, assemble
from ojharness.execution.programs.entry_points import entry_points, is_called_main
from ojharness.execution.programs.families import (
    FAMILIES,
    is_program,
    is_unit,
)
from ojharness.execution.programs.languages import OPTIONAL_LANGUAGES, OTHER_LANGUAGES, Languages
from ojharness.execution.programs.neighbours import Neighbours
from ojharness.execution.programs.source_files import SourceText, as_text, read_source, visible_files
from ojharness.execution.toolchains import MissingToolchain, find_toolchain
from ojharness.model import Files, Language, Source

_SCRIPTED = Language(
    "script",
    "build and run scripts",
    run=("{folder}/run",),
    tool=("sh",),
    version=("-c", ":"),
    compile=("{tool}", "-c", "if [ -f build ]; then ./build; fi && test -f run"),
    processes=True,
    readable=(
        "/etc/java*",
        "/etc/mono",
        "/var/lib/ghc",
        "/var/lib/gems",
    ),  # For the toolchains that they call.
)
_STARTS_PROCESSES = re.compile(rb"\b(?:v?fork|posix_spawnp?|[pP]open|ProcessBuilder)\s*\(|\bsubprocess\.")
_MOST_NAMES = 5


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
    is_alone: bool = False,
    admits: Callable[[Path], bool] | None = None,
) -> Source:
    """A file with the local files it refers to, or a folder as one program.

    `Neighbours` explains `trusted` and `search`. A file called `main`, or in a student's `own_folder`, may
    also use neighbours that look like programs, if that leaves no other program there.

    A folder of several programs is refused. One that is called `main` is taken, unless the program must be
    alone in its folder. `admits` chooses among a folder's files.
    """
    if os.path.isdir(path):
        with reading_within(around(path)):
            files = {file.relative_to(path).as_posix(): file for file in _files_of(path, admits)}
            source = _load_folder(path, files, languages, language, entry, trusted=trusted, is_alone=is_alone)
        return replace(source, works_among_its_files=True)
    data = read_source(path)
    language = language or detect_language(path, languages)
    neighbours = Neighbours(path, as_text(data, language), language, search, trusted=trusted)
    may_be_project = (
        not trusted and language.family in FAMILIES and (own_folder or path.stem.lower() == "main")
    )
    texts = (may_be_project and neighbours.whole_project()) or neighbours.referred_to(programs=trusted)
    return _from_texts(path, language, texts, path.name, entry, rename=True)


def load_package_program(
    path: Path,
    languages: Languages,
    language: Language | None = None,
    *,
    trusted: bool = False,
    entry: str = "",
    admits: Callable[[Path], bool] | None = None,
) -> Source:
    """As `load_source`, but it may be a shell script too. Elsewhere a `run.sh` is no submission."""
    files = _files_of(path, admits) if path.is_dir() else [path]
    scripts = [file for file in files if is_shell_script(file)]
    is_other = language or any(languages.of_file(file) or file.name in ("build", "run") for file in files)
    if is_other or not scripts:
        return load_source(path, languages, language, trusted=trusted, entry=entry, admits=admits)
    home = path if path.is_dir() else path.parent
    texts = {file.relative_to(home).as_posix(): read_source(file) for file in files}
    main = entry or _likeliest_main([file.relative_to(home).as_posix() for file in scripts])
    texts["run"] = f'#!/bin/sh\nexec bash "${{0%/*}}"/{shlex.quote(main)} "$@"\n'.encode()
    return _scripted(path, texts)


def load_listed_files(path: Path, files: Sequence[Path], languages: Languages) -> Source:
    """Some files as if they were a folder at `path`. The first starts the program."""
    paths, language = {file.name: file for file in files}, languages.of_file(files[0])
    entry = files[0].name if language else ""
    source = _load_folder(path, paths, languages, language, entry, trusted=True, is_alone=False)
    return replace(source, works_among_its_files=True)


def in_dialect(source: Source, language: Language) -> Source | None:
    """The same program under another dialect or interpreter, or None if it is in another language."""
    if not (is_unit(source.main, language) or is_unit(source.path, language)):
        return None
    files = {name: blob.read() for name, blob in source.files}
    # Flags that its files need are part of the language, so they are worked out again.
    return replace(source, language=assemble(source.path, language, files, source.main).language)


def if_installed(source: Source) -> Source:
    """Raises UnknownLanguage for an optional language that this machine lacks."""
    try:
        if source.language.id in OPTIONAL_LANGUAGES:
            find_toolchain(source.language)
    except MissingToolchain as missing:
        raise UnknownLanguage(f"{source.path}: {missing}") from None
    return source


def is_shell_script(path: Path) -> bool:
    if path.suffix or not os.path.isfile(path):
        return path.suffix.lower() in (".sh", ".bash")
    return bool(re.match(rb"#![^\n]*\b(ba|da)?sh\b", start_of(path, 100)))


def _scripted(path: Path, files: dict[str, bytes]) -> Source:
    # A script that was saved on Windows names an interpreter that does not exist.
    texts = {name: to_unix(data) if b"#!" in data[:5] else data for name, data in files.items()}
    blobs = tuple((name, Blob.of(data, name)) for name, data in texts.items())
    return Source(str(path), _SCRIPTED, blobs, "run", (), works_among_its_files=True)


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


def detect_language(path: Path, languages: Languages, data: bytes | None = None) -> Language:
    """`data` is the file's content, if it is not on disk."""
    language = languages.of_file(path)
    if language and language.family == "python" and re.match(rb"#![^\n]*python2", data or read_source(path)):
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


def source_from_bytes(name: str, data: bytes, language: Language) -> Source:
    """As `load_source` reads a lone file of that name, however it was saved."""
    return _from_texts(Path(name), language, {name: as_text(data, language)}, name, rename=True)


def load_go_package(main: Path, others: Sequence[Path], language: Language) -> Source:
    """Only these files, unlike a folder program: no scripts are run, and there is no data to embed."""
    files = {path.name: as_text(read_source(path), language) for path in (main, *others)}
    return _from_texts(main, language, files, main.name, rename=True)


def without_files(source: Source, names: Collection[str]) -> Source:
    """The source less some files that it must not have."""
    files = tuple(file for file in source.files if file[0] not in names)
    return replace(source, files=files, units=tuple(unit for unit in source.units if unit not in names))


def with_included(source: Source, included: Files) -> Source:
    """The source with a package's files laid over it. An included driver takes over as the entry point.

    It may start processes if the package's code does: that is how legacy packages run a submission twice.
    """
    language = source.language
    overlay = {name: blob.read() for name, blob in included}
    overlay |= {
        name: as_text(data, language).data for name, data in overlay.items() if is_unit(name, language)
    }
    files = {name: blob.read() for name, blob in source.files}
    drivers = _drivers(overlay, source)
    main, real_name = source.main, Path(source.path).name
    # A lone file has been given a name of ours, and the driver knows it by its real one.
    is_renamed = not source.works_among_its_files and (main.startswith(STEM) or main in overlay)
    if drivers and is_renamed:
        files[real_name] = files.pop(main)
    main = _likeliest_main(drivers) if drivers else main
    if any(_STARTS_PROCESSES.search(data) for name, data in overlay.items() if is_unit(name, language)):
        language = replace(language, processes=True, fork_server=False)
    joined = assemble(source.path, language, files | overlay, main, "" if drivers else source.entry)
    return replace(joined, works_among_its_files=True, guesses=source.guesses)


def _drivers(overlay: dict[str, bytes], source: Source) -> list[str]:
    """Included files that start the program. A script must be called main, or use the submission."""
    language = source.language
    units = [name for name in overlay if is_unit(name, language)]
    programs = [name for name in units if is_program(overlay[name], language)]
    if language.family not in ("python", "javascript"):
        return programs
    if named := list(filter(is_called_main, units)):
        return named
    stem, references = Path(source.path).stem, FAMILIES[language.family].references
    texts = {name: overlay[name].decode(errors="replace") for name in programs}
    return [
        name
        for name, text in texts.items()
        if stem in (Path(used).stem for used in references(text))
        or re.search(rf"""["'/]{re.escape(stem)}["'.]""", text)
    ]


def _files_of(folder: Path, admits: Callable[[Path], bool] | None) -> list[Path]:
    return [path for path in visible_files(folder, follow_links=True) if admits is None or admits(path)]


def _load_folder(
    folder: Path,
    paths: dict[str, Path],
    languages: Languages,
    language: Language | None,
    entry: str,
    *,
    trusted: bool,
    is_alone: bool,
) -> Source:
    if "run" in paths or "build" in paths:
        return _scripted(folder, {name: read_source(path) for name, path in paths.items()})
    known = [path for path in paths.values() if languages.of_file(path)]
    if not known:
        lacking = [OTHER_LANGUAGES[path.suffix] for path in paths.values() if path.suffix in OTHER_LANGUAGES]
        cause = f"{lacking[0]} is not among our languages" if lacking else "no source files in it"
        raise UnknownLanguage(f"{folder}: {cause}")
    spoken = [language] if language else [detect_language(path, languages) for path in known]
    commonest = max(spoken, key=spoken.count)
    data = {name: read_source(path) for name, path in paths.items()}
    # A script in another language beside a checker or a validator is a tool of its author's.
    eligible = [commonest] if trusted or entry else dict.fromkeys(spoken)
    starts = {name: one for one in eligible for name in entry_points(data, one)}
    by_name = [name for name in starts if is_called_main(name)]
    if len(starts) > 1 and not entry and (is_alone or not by_name):
        names = ", ".join(sorted(starts)[:_MOST_NAMES]) + ", …" * (len(starts) > _MOST_NAMES)
        advice = "name one of them" if is_alone else "keep one, or call it main"
        raise UsageError(f"{folder}: it holds {len(starts)} programs ({names}); {advice}")
    main = _likeliest_main(by_name or list(starts)) if starts else ""
    language = starts.get(main, commonest)
    units = [name for name in data if is_unit(name, language)]
    if not units:
        raise UnknownLanguage(f"{folder}: no {language.name} files in it")
    files = {
        name: as_text(text, language) if name in units else SourceText(text) for name, text in data.items()
    }
    if entry in files:
        return _from_texts(folder, language, files, entry)
    return _from_texts(folder, language, files, main or _likeliest_main(units), entry)


def _likeliest_main(names: list[str]) -> str:
    ranks = {"__main__": 0, "main": 1}
    return min(names, key=lambda name: (ranks.get(Path(name).stem.lower(), 2), name.count("/"), name))
