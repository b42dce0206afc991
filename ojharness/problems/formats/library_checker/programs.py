"""A problem's programs, with the headers that Library Checker gives them."""

import os
import posixpath
from pathlib import Path

from ojharness.errors import UsageError
from ojharness.execution.programs.assemble import assemble
from ojharness.execution.programs.families import c_includes
from ojharness.execution.programs.languages import Languages
from ojharness.execution.programs.sources import load_source
from ojharness.model import Source
from ojharness.problems.formats.library_checker.info import InfoFile
from ojharness.problems.formats.package_paths import path_inside

PARAMS = "params.h"
_COMMON_HEADERS = ("testlib.h", "random.h")


def common_folder(problem: Path) -> Path | None:
    """The headers that all problems of a repository share. It is the one place outside that is read."""
    for above in problem.resolve().parents[:2]:
        common = above / "common"
        if not common.is_symlink() and any((common / name).is_file() for name in _COMMON_HEADERS):
            return common
    return None


class Programs:
    """Loads them. The `params.h` of each is written from info.toml, whatever lies on the disk."""

    def __init__(self, file: InfoFile, common: Path | None, languages: Languages) -> None:
        self._file, self._folder, self._common, self._languages = file, file.path.parent, common, languages
        self._params = "".join(_definition(*pair) for pair in file.info.params.items()).encode()

    def path_of(self, folder: str, name: str, named_as: str = "") -> Path:
        """A file that must be there. `named_as` is how info.toml refers to it, if not by its name."""
        where = self._file.place_of(named_as or name)
        path = path_inside(self._folder, posixpath.join(folder, name), where)
        if not path.is_file():
            raise UsageError(f"{where}: there is no file {path}")
        return path

    def load(self, folder: str, name: str, *, with_grader: bool = False) -> Source:
        path = self.path_of(folder, name)
        search = [*filter(None, [self._common]), *[self._folder / "grader"] * with_grader]
        source = load_source(path, self._languages, trusted=True, search=search)
        if source.language.family != "c":
            return source
        files = {blob.name: blob.read() for _, blob in source.files}
        main = dict(source.files)[source.main].name
        if with_grader:
            grader = self.load("grader", "grader.cpp")
            files |= {
                "grader.cpp" if file == grader.main else blob.name: blob.read() for file, blob in grader.files
            }
        included = {
            posixpath.basename(one)
            for text in files.values()
            for one in c_includes(text.decode(errors="replace"))
        }
        if lacking := included.intersection(_COMMON_HEADERS).difference(map(posixpath.basename, files)):
            raise UsageError(
                f"{path} includes {min(lacking)}, which Library Checker keeps in common/; "
                "put that folder beside this problem's, or beside the one above it"
            )
        if PARAMS in included:
            files[os.path.relpath(self._folder / PARAMS, path.parent)] = self._params
        return assemble(source.path, self._languages.of_file(path) or source.language, files, main)


def _definition(name: str, value: int | float | str) -> str:
    if isinstance(value, str):
        return f'#define {name} "{value}"\n'
    return f"#define {name} (long long){value}\n" if isinstance(value, int) else f"#define {name} {value}\n"
