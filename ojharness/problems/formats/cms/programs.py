"""A task's checker, generators, validator and graders."""

import re
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.blobs import Blob, start_of
from ojharness.base.boundary import package_file, require_inside
from ojharness.errors import UsageError
from ojharness.execution.programs.families import HEADERS
from ojharness.execution.programs.languages import OTHER_LANGUAGES, Languages
from ojharness.execution.programs.source_files import read_source
from ojharness.execution.programs.sources import UnknownLanguage, is_shell_script, load_package_program
from ojharness.execution.variants import BuildVariant
from ojharness.model import Files, Helper, Language, Source
from ojharness.problems.formats.kattis.languages import code_of
from ojharness.problems.formats.package_paths import any_case
from ojharness.problems.formats.solutions import entries_of

MACROS = ("-DEVAL", "-UONLINE_JUDGE")

_CONSTRAINTS = ("limiti.yaml", "constraints.yaml")
_EXECUTABLE = Language(
    "executable",
    "Linux executable",
    run=("{folder}/program",),
    tool=("sh",),
    version=("-c", ":"),
    compile=("{tool}", "-c", "chmod +x program"),
)


class TaskPrograms:
    """A program is known by its place and its stem, as in `gen/generator`, with any ending or none."""

    def __init__(self, folder: Path, languages: Languages) -> None:
        self.folder, self.languages = folder, languages

    def files_called(self, *names: str) -> list[Path]:
        """Those that may be programs, sources first."""
        found = []
        for place, _, stem in (name.partition("/") for name in names):
            found += [
                path
                for path in entries_of(any_case(self.folder, place))
                if path.stem.lower() == stem and self.is_program(path)
            ]
        return sorted(found, key=_is_executable)

    def is_program(self, path: Path) -> bool:
        is_known = self.languages.of_file(path) or path.suffix.lower() in (*OTHER_LANGUAGES, "")
        return path.is_file() and bool(is_known or is_shell_script(path))

    def find(self, role: str, *names: str) -> Source | None:
        """From its source if we can, since an executable may be stale, or built for another machine."""
        paths = self.files_called(*names)
        if len(sources := {path.resolve() for path in paths if path.suffix}) > 1:
            listed = ", ".join(sorted(one.name for one in sources))
            raise UsageError(f"{self.folder}: it has more than one {role}: {listed}")
        try:
            return self.helper(paths[0]) if paths else None
        except UnknownLanguage:
            if _is_executable(paths[-1]):
                return self.helper(paths[-1])
            raise

    def checkers(self) -> tuple[Helper, ...]:
        if source := self.find("checker", "check/checker", "cor/correttore"):
            return (Helper(source, "cms"),)
        # To compare with the answers instead would reject right outputs.
        for path in (path for place in ("check", "cor") for path in entries_of(any_case(self.folder, place))):
            if re.match("check|corr", path.name.lower()) or (path.suffix and self.is_program(path)):
                raise UsageError(
                    f"{path}: a checker is check/checker or cor/correttore, as a source or a Linux executable"
                )
        return ()

    def load(self, path: Path) -> Source:
        if _is_executable(path):
            return Source(str(path), _EXECUTABLE, (("program", package_file(path)),), "program", ())
        language = None
        if not path.suffix and (named := re.match(rb"#![^\n]*\b(python|pypy)(2?)", start_of(path, 100))):
            if named[2] and "python2" not in self.languages.by_id:
                raise UnknownLanguage(f"{path}: Python 2 is not among our languages")
            language = self.languages.named("python2" if named[2] else "python")
        return load_package_program(path, self.languages, language, trusted=True)

    def helper(self, path: Path) -> Source:
        source = self.load(path)
        texts = b"\n".join(blob.read() for _, blob in source.files)
        if source.language.family == "c":
            # The testlib.h that comes with CMS speaks its protocol only when it is told to.
            speaks_cms = re.search(rb"#\s*(ifdef\s+|(el)?if\s+defined[\s(]*)CMS\b", texts)
            source = BuildVariant(added=(*MACROS, *(["-DCMS"] if speaks_cms else []))).of(source)
        # task-maker lays these in the working folder of generators and validators.
        wanted = [path.with_name(name) for name in _CONSTRAINTS if path.with_name(name).is_file()]
        data = tuple((one.name, Blob.snapshot(require_inside(one))) for one in wanted)
        return replace(source, files=source.files + data, works_among_its_files=True) if data else source

    def graders(self) -> tuple[tuple[str, Files], ...]:
        """As `Problem.included` has them."""
        included = {}
        headers = [path for path in entries_of(any_case(self.folder, "sol")) if path.name.endswith(HEADERS)]
        paths = [path for path in self.files_called("sol/grader") if path.suffix]
        for path in paths:
            if language := self.languages.of_file(path):
                files = {"__main__.py" if language.family == "python" else path.name: path}
                files |= {header.name: header for header in headers if language.family == "c"}
                blobs = tuple((name, Blob.of(read_source(file), name)) for name, file in files.items())
                included[code_of(language)] = blobs
        if paths and not included:
            raise UsageError(f"{paths[0]}: the task has no grader in a language of ours")
        return tuple(included.items())


def _is_executable(path: Path) -> bool:
    return not path.suffix and start_of(path, 4) == b"\x7fELF"
