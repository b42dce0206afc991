"""Reading one program, a file or a folder, into a `Source`."""

import codecs
import os
import posixpath
import re
from collections.abc import Sequence
from pathlib import Path

from ojharness.base.blobs import Blob
from ojharness.base.text import to_unix, wide_encoding
from ojharness.errors import UsageError
from ojharness.model import MIB, Files, Language, Source
from ojharness.programs.families import (
    FAMILIES,
    HEADERS,
    c_definitions,
    code_of,
    java_names,
    java_package,
    without_comments,
)
from ojharness.programs.languages import OTHER_LANGUAGES, Languages

MAX_SOURCE_BYTES = 16 * MIB
MAX_FILES = 500

# A single file is compiled under this name: its own may shadow a library (`random.py`), look like a flag,
# or mean something to the compiler (`a_test.go`).
_STEM = "submission"
_PYTHON_CODING = rb"(?i)(?:[^\n]*\n)?[ \t]*#[^\n]*coding[:=][ \t]*+(?!utf-?8)([-\w.]+)"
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

    A submission reaches only library files below its own folder. A problem's own programs are `trusted`
    to reach further, and also look in the `search` folders. A file called `main`, or in a student's
    `own_folder`, may also use neighbours that look like programs, if that leaves no other program there.
    """
    if os.path.isdir(path):
        return _load_folder(path, languages, language, entry)
    data = read_source(path)
    language = language or detect_language(path, languages)
    main = _as_text(data, language)
    files = _gather(path, main, language, search, trusted=trusted, programs=trusted)
    if not trusted and language.family in FAMILIES and (own_folder or path.stem.lower() == "main"):
        files = _whole_project(path, main, language) or files
    return assemble(str(path), language, files, path.name, entry, rename=True)


def _gather(
    path: Path, main: bytes, language: Language, search: Sequence[Path], *, trusted: bool, programs: bool
) -> dict[str, bytes]:
    """The file and what it refers to. Without `programs`, only files that are no programs themselves."""
    files, pending = {path.name: main}, [path.name]
    if (family := FAMILIES.get(language.family)) is None:
        return files
    root = None if trusted else _package_root(path, main, language)
    while pending and len(files) < MAX_FILES:
        name = pending.pop()
        for reference in family.references(files[name].decode(errors="replace")):
            for wanted in (posixpath.join(posixpath.dirname(name), reference), reference):
                wanted = posixpath.normpath(wanted)
                if language.family == "java":  # Imports start at the packages' root, so names come round.
                    wanted = os.path.relpath(path.parent / wanted, path.parent)
                if wanted in files:
                    break
                if (text := _library(wanted, [path.parent, *search], language, root, programs)) is not None:
                    files[wanted] = text
                    pending.append(wanted)
                    break
    return files


def _package_root(path: Path, text: bytes, language: Language) -> Path:
    folder = path.parent.resolve()
    parts = java_package(text.decode(errors="replace")) if language.family == "java" else ()
    return folder.parents[len(parts) - 1] if parts and folder.parts[-len(parts) :] == parts else folder


def _whole_project(path: Path, main: bytes, language: Language) -> dict[str, bytes] | None:
    """All that a file needs, if no other program in its folder could be someone else's."""
    files = _gather(path, main, language, (), trusted=False, programs=True)
    unnamed = {}
    for other in sorted(path.parent.iterdir()):
        if not is_unit(other.name, language) or is_litter(other.name) or other.name == path.name:
            continue
        if other.stem.lower() == "reference":
            return None
        if other.name not in files and not other.is_symlink() and other.is_file():
            unnamed[other.name] = _as_text(read_source(other), language)
            if is_program(unnamed[other.name], language):
                return None
    if language.family == "c":  # The linker needs no header to join two files.
        texts = [text.decode(errors="replace") for text in files.values()]
        used = set(re.findall(r"\w+", without_comments("\n".join(texts)))).difference(
            *map(c_definitions, texts)
        )
        files |= {
            name: text
            for name, text in unnamed.items()
            if used & c_definitions(text.decode(errors="replace"))
        }
    return files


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
    files = {path.name: _as_text(read_source(path), language) for path in (main, *others)}
    return assemble(str(main), language, files, main.name, rename=True)


def with_included(source: Source, included: Files) -> Source:
    """The source with a package's files laid over it. An included program takes over as the entry point."""
    language = source.language
    overlay = {name: blob.read() for name, blob in included}
    files = {name: blob.read() for name, blob in source.files}
    drivers = [name for name in overlay if is_unit(name, language) and is_program(overlay[name], language)]
    if drivers and source.main.startswith(_STEM):  # The driver imports the submission by its real name.
        files[Path(source.path).name] = files.pop(source.main)
    main = _likeliest_main(drivers) if drivers else source.main
    return assemble(source.path, language, files | overlay, main, "" if drivers else source.entry)


def assemble(
    path: str, language: Language, files: dict[str, bytes], main: str, entry: str = "", rename: bool = False
) -> Source:
    """Give the files the names their compiler needs, and work out what to compile and what to start."""
    text = files[main].decode(errors="replace")
    name = main
    if language.family == "java":
        public, start = java_names(text)
        entry = entry or start or "Main"
        name = posixpath.join(posixpath.dirname(main), f"{public or entry.rpartition('.')[2]}.java")
    elif rename:
        name = _STEM + _ending(main, text, language)
    if name not in files:
        files = {name if old == main else old: data for old, data in files.items()}
        main = name
    units = [main, *_other_units(files, main, language)]
    # Files reached through `..` need folders above the main file to sit in.
    prefix = "_/" * max(name.count("../") for name in files)
    return Source(
        path,
        language,
        tuple((posixpath.normpath(prefix + name), Blob.of(files[name], name)) for name in sorted(files)),
        prefix + main,
        tuple(posixpath.normpath(prefix + unit) for unit in units),
        entry,
    )


def is_program(data: bytes, language: Language) -> bool:
    family = FAMILIES.get(language.family)
    return not family or bool(
        re.search(family.program, code_of(data.decode(errors="replace"), language.family))
    )


def visible_files(folder: Path) -> list[Path]:
    """The files under a folder, less hidden ones and the litter of editors and archivers."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_litter(name)]
        found += [Path(parent, name) for name in names if not is_litter(name)]
    return sorted(found)


def is_litter(name: str) -> bool:
    is_autosave = name.endswith("~") or (name.startswith("#") and name.endswith("#"))
    return name.startswith(".") or is_autosave or name in ("__MACOSX", "__pycache__")


def _ending(name: str, text: str, language: Language) -> str:
    if language.family == "javascript":
        is_module = name.endswith(".mjs") or re.search(r"""(?m)^import\s[^(\n]*["']""", text)
        return ".mjs" if is_module else ".cjs"
    endings = _endings(language)
    return endings[0] if endings else Path(name).suffix


def _endings(language: Language) -> tuple[str, ...]:
    """A dialect chosen with --lang has no extensions of its own, so its family supplies them."""
    if language.family == "c" and "++" not in "".join((*language.tool, *language.compile)):
        return (".c",)
    return FAMILIES[language.family].endings if language.family in FAMILIES else language.extensions


def is_unit(name: str, language: Language) -> bool:
    """Whether a file of this name is source text in the language."""
    return name.endswith(_endings(language) + language.extensions)


def _other_units(files: dict[str, bytes], main: str, language: Language) -> list[str]:
    family = FAMILIES.get(language.family)
    if not family or not family.separate_units:
        return []
    others = [name for name in sorted(files) if name != main and is_unit(name, language)]
    if language.family == "c":  # A file that is #included must not be compiled a second time.
        included = b"\n".join(re.findall(rb'#\s*include\s*"[^"\n]*"', b"\n".join(files.values())))
        return [name for name in others if os.fsencode(posixpath.basename(name)) + b'"' not in included]
    return others


def _library(
    name: str, folders: Sequence[Path], language: Language, root: Path | None, programs: bool
) -> bytes | None:
    """The text of a file that a program refers to, if it may have it."""
    is_header = language.family == "c" and name.endswith(HEADERS)
    if posixpath.isabs(name) or not (is_header or is_unit(name, language)):
        return None
    for folder in folders:
        path = folder / name
        if os.path.isfile(path) and (root is None or path.resolve().is_relative_to(root)):
            text = _as_text(read_source(path), language)
            if programs or is_header or not is_program(text, language):
                return text
    return None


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
    files = {name: read_source(path) for name, path in paths.items()}
    units = [name for name in files if is_unit(name, language)]
    if not units:
        raise UnknownLanguage(f"{folder}: no {language.name} files in it")
    files |= {name: _as_text(files[name], language) for name in units}
    if entry in files:
        return assemble(str(folder), language, files, entry)
    programs = [name for name in units if is_program(files[name], language)]
    by_name = [name for name in units if Path(name).stem.lower() in ("main", "__main__")]
    return assemble(str(folder), language, files, _likeliest_main(by_name or programs or units), entry)


def _likeliest_main(names: list[str]) -> str:
    return min(names, key=lambda name: (Path(name).stem.lower() not in ("main", "__main__"), name))


def read_source(path: Path) -> bytes:
    if os.path.exists(path) and not os.path.isfile(path):
        raise UsageError(f"{path}: not a regular file")
    blob = Blob.file(path)
    if blob.size > MAX_SOURCE_BYTES:
        raise UsageError(f"{path}: a source file may be at most {MAX_SOURCE_BYTES // MIB} MiB")
    return blob.read()


def _as_text(data: bytes, language: Language) -> bytes:
    """The source as its compiler can read it. Legacy encodings mostly occur in comments."""
    is_unicode = data.startswith(codecs.BOM_UTF8) or wide_encoding(data)
    data = to_unix(data)
    family = FAMILIES.get(language.family)
    if not family or not family.needs_utf8:
        return data
    if language.family == "python" and (declared := re.match(_PYTHON_CODING, data)):
        # An editor that saves as Unicode leaves the old declaration in place.
        return data[: declared.start(1)] + b"utf-8" + data[declared.end(1) :] if is_unicode else data
    for encoding in ("utf-8", "gb18030"):
        try:
            return data.decode(encoding).encode()
        except UnicodeDecodeError:
            continue
    return data.decode("latin-1").encode()
