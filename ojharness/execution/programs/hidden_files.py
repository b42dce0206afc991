"""Which files stay hidden from programs inside the folders that `--include` and `--python` show them."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.base.diagnostics import Diagnostics
from ojharness.errors import UsageError
from ojharness.execution.isolation.view import is_within
from ojharness.execution.programs.families import FAMILIES, HEADERS, is_program
from ojharness.execution.programs.languages import OTHER_LANGUAGES, Languages, load_languages
from ojharness.execution.programs.libraries import is_module
from ojharness.execution.toolchains import roots_of
from ojharness.model import OwnSetup, Problem, Source

MAX_SOURCES = 2000  # In a folder that is screened. A jail may need a mount for each.

_COMPILED = (".jar", ".class", ".so")
_MANIFESTS = ("package.json", "go.mod")
_BARE_HEADER = re.compile(rb"(?m)^#\s*(?:include|pragma|ifndef)\b")
_FILE_NAME = re.compile(rb"[\w.-]+")
# What setters call generators and solutions. No spec lists those of a plain folder of tests.
_SETTERS_WORDS = "gen|generat(?:e|ors?|ore)|sol|solutions?|submissions|reference"
_SETTERS_FOLDER = re.compile(rf"(?i)(?:{_SETTERS_WORDS})\d*")
_SETTERS_FILE = re.compile(
    rf"(?i)(?<![a-z])(?:{_SETTERS_WORDS}|tests|(?:test)?cases|secret|hidden|answers?|brute)(?![a-z])"
)
_SCRIPTS = (".sh", ".bash", ".bat", ".cmd", ".ps1", ".ipynb")
# A folder with one of these is another problem, or a virtual environment.
_NO_LIBRARY = ("problem.yaml", "problem.xml", "task.yaml", "pyvenv.cfg")
_UPLOAD_NUMBER = re.compile(r"_\d+_")  # Learning systems put one in the name of each student's file.


def with_tests_hidden(problem: Problem) -> Problem:
    """Hide the problem's tests from every program, wherever they lie."""
    return _hiding(problem, _test_files(problem))


def screened_for_students(problem: Problem, *, download: str = "", own_work: Sequence[str] = ()) -> Problem:
    """Hide all that could give a test away, or another student's work in `download`.

    A library that holds the problem or the class may also hold copies, archives, a history and reports.
    So it shows only its modules, and the files that those name. A student's `own_work` is not among them.
    """
    if not _shown_folders(problem.own_setup):
        return problem
    private = private_files(problem)
    download = download and os.path.realpath(download)
    folders = {*map(os.path.realpath, problem.folders), *filter(None, [download])}
    hidden, diagnostics, languages = set(private), Diagnostics(), load_languages(problem.own_setup)
    for library in problem.own_setup.libraries:
        if not any(is_within(path, library) for path in (*folders, *private)):
            continue
        screen = _Screen(library, languages, {*private, *folders, *map(os.path.realpath, own_work)})
        hidden |= screen.hidden(is_download=library == download)
        diagnostics.note(
            f"--include {library}: it holds more than a library, so students' programs "
            "see only its modules and the files that those name"
        )
    return _hiding(problem, hidden).with_diagnostics(diagnostics)


def hidden_imports(source: Source, setup: OwnSetup) -> list[str]:
    """The hidden sources of the libraries that a program asks for, and cannot run without."""
    if not setup.hidden or not (family := FAMILIES.get(source.language.family)):
        return []
    texts = (blob.read().decode(errors="replace") for _, blob in source.files)
    names = {name for text in texts for name in family.references(text)} - dict(source.files).keys()
    paths = {os.path.join(library, name) for library in setup.libraries for name in names}
    paths |= {path.removesuffix(".java") + ".class" for path in paths if path.endswith(".java")}
    files = sorted(map(os.path.normpath, filter(os.path.isfile, paths)))
    return [path for path in files if any(is_within(path, hidden) for hidden in setup.hidden)]


def private_files(problem: Problem) -> set[str]:
    """The real paths of the problem's tests and of its own programs, less the libraries that those use."""
    script_lines = (*problem.script_lines, *(problem.script.lines if problem.script else ()))
    programs: list[Source | None] = [
        problem.reference,
        *(solution.source for solution in problem.solutions),
        *(helper.source for helper in problem.helpers),
        *(entry.program for entry in problem.plan),
        *(line.generator for line in script_lines),
    ]
    paths = [source.path for source in programs if source]
    paths += [module.path for module in (problem.generators, problem.rules) if module]
    return _test_files(problem) | set(map(os.path.realpath, paths))


def _test_files(problem: Problem) -> set[str]:
    blobs: list[Blob | None] = []
    for test in problem.tests:
        blobs += [test.input, test.answer, *(blob for _, blob in test.files)]
    paths = [problem.archive, *(blob.path for blob in blobs if blob)]
    return {os.path.realpath(path) for path in paths if path}


def _shown_folders(setup: OwnSetup) -> tuple[str, ...]:
    if setup.python is None:
        return setup.libraries
    return (*setup.libraries, *setup.python.packages, *roots_of(setup.python.executable))


def _hiding(problem: Problem, paths: Iterable[str]) -> Problem:
    setup = problem.own_setup
    shown = _shown_folders(setup)
    exposed = {path for path in paths if any(is_within(path, folder) for folder in shown)}
    return replace(problem, own_setup=replace(setup, hidden=tuple(sorted(exposed.union(setup.hidden)))))


class _Screen:
    """Sorts the entries of one library into those that students' programs may see and the others."""

    def __init__(self, library: str, languages: Languages, private: set[str]) -> None:
        self._library, self._languages, self._private = Path(library), languages, private

    def hidden(self, *, is_download: bool) -> set[str]:
        """The outermost entries that hold nothing to show."""
        files = list(self._modules_in_download() if is_download else self._files_in(self._library))
        sources = [path for path in files if self._is_source(path)]
        if len(sources) > MAX_SOURCES:
            raise UsageError(
                f"--include {self._library}: beside the problem or the class, it holds more than the limit "
                f"of {MAX_SOURCES:,} sources; pass the library's own folder"
            )
        if is_download and not sources:
            raise UsageError(
                f"--include {self._library}: that is the students' work, which they must not see; "
                "keep the library in a folder of its own"
            )
        modules = list(filter(self._is_module, sources))
        data = [path for path in set(files).difference(sources) if not _is_script(path)]
        shown = {*modules, *_named_by(modules, data)}
        opened = {folder for path in shown for folder in path.parents if folder.is_relative_to(self._library)}
        entries = {entry for folder in opened | {self._library} for entry in folder.iterdir()}
        # A link shows nothing by itself: what it leads to is hidden or shown in its own place.
        return {str(entry) for entry in entries - shown - opened if not entry.is_symlink()}

    def _files_in(self, folder: Path) -> Iterator[Path]:
        """Those that are not known to be private."""
        for path in folder.iterdir():
            if self._is_private(path) or path.is_symlink() or not os.access(path, os.R_OK):
                continue
            if path.is_file():
                yield path
            elif path.is_dir() and not any(os.path.exists(path / name) for name in _NO_LIBRARY):
                yield from self._files_in(path)

    def _modules_in_download(self) -> Iterator[Path]:
        """The sources at its top that are no program, and are not named as a learning system names work."""
        for path in self._library.iterdir():
            if not path.is_file() or not path.stem.isidentifier() or _UPLOAD_NUMBER.search(path.name):
                continue
            language = self._languages.of_file(path)
            is_part = path.suffix in HEADERS or (language and not is_program(path.read_bytes(), language))
            if is_part and not self._is_private(path):
                yield path

    def _is_private(self, path: Path) -> bool:
        is_setters = (
            _SETTERS_FOLDER.fullmatch(path.name) if path.is_dir() else _SETTERS_FILE.search(path.stem)
        )
        return str(path) in self._private or path.name.startswith(".") or bool(is_setters)

    def _is_module(self, path: Path) -> bool:
        return is_module(path, self._languages.of_file(path))

    def _is_source(self, path: Path) -> bool:
        if not path.suffix:  # As in `atcoder/dsu`.
            with path.open("rb") as stream:
                return bool(_BARE_HEADER.search(stream.read(4096)))
        is_known = path.suffix in (*HEADERS, *_COMPILED) or path.name in _MANIFESTS
        return is_known or self._languages.of_file(path) is not None


def _is_script(path: Path) -> bool:
    """Whether it is a program in a language that we do not run."""
    with path.open("rb") as stream:
        return stream.read(2) == b"#!" or path.suffix.lower() in (*_SCRIPTS, *OTHER_LANGUAGES)


def _named_by(sources: Sequence[Path], files: Sequence[Path]) -> Iterator[Path]:
    """The files whose name a source has in its text, and that lie in that source's folder or below."""
    names: dict[Path, set[bytes]] = {}
    for source in sources:
        if source.suffix not in _COMPILED:
            names.setdefault(source.parent, set()).update(_FILE_NAME.findall(Blob.file(source).read()))
    for path in files:
        if any(os.fsencode(path.name) in names.get(folder, ()) for folder in path.parents):
            yield path
