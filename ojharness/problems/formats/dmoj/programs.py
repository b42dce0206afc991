"""The files and programs that init.yml names."""

import os
import re
from pathlib import Path

from ojharness.base.archives import MAX_PACKAGE_BYTES, unpack
from ojharness.base.blobs import Blob
from ojharness.base.boundary import package_file
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import natural_key
from ojharness.base.yamlnodes import Node
from ojharness.errors import UsageError
from ojharness.execution.programs.languages import Languages
from ojharness.execution.programs.source_files import is_litter
from ojharness.execution.variants import BuildVariant
from ojharness.model import Source
from ojharness.problems.formats.named_files import named_file, named_program, with_files

# DMOJ's names for languages, less their versions, where ours differ.
_LANGUAGES = {
    "PY2": "python2",
    "PYPY": "python2",
    "PYPY2": "python2",
    "PY3": "python",
    "PYPY3": "pypy",
    "CLANG": "c",
    "CLANGX": "cpp",
    "CLPP": "cpp",
    "MONOCS": "csharp",
    "HASK": "haskell",
}


class Home:
    """A problem's folder, with its archive unpacked into the cache."""

    def __init__(
        self, folder: Path, archive: Node | None, languages: Languages, diagnostics: Diagnostics
    ) -> None:
        self.folder, self.languages, self.diagnostics = folder, languages, diagnostics
        self._archive, self._unpacked = Path(), None
        self.named: set[str] = set()  # The names of the data files that have been asked for.
        if archive:
            self._archive = named_file(archive, folder)
            try:
                self._unpacked, notes = unpack(self._archive, MAX_PACKAGE_BYTES, lambda _: True)
            except UsageError as error:
                raise archive.error(str(error)) from None
            diagnostics.extend(notes)

    def archived_names(self) -> list[str]:
        top = self._unpacked
        paths = [path.relative_to(top) for path in top.rglob("*") if path.is_file()] if top else []
        return sorted((str(path) for path in paths if not any(map(is_litter, path.parts))), key=natural_key)

    def data(self, node: Node) -> Blob:
        """A file beside init.yml, or else in the archive."""
        path = named_file(node, self.folder, *filter(None, [self._unpacked]))
        self.named.add(path.name)
        if self._unpacked and path.is_relative_to(self._unpacked):
            return Blob(str(self._archive / path.relative_to(self._unpacked)), os.fspath(path))
        return package_file(path)

    def program(self, files: Node, language: Node | None, flags: Node | None) -> Source:
        """The first source among the `files` is the main one. The others are compiled with it."""
        items = sorted(files.one_or_more(), key=lambda item: item.text().endswith((".h", ".hpp")))
        if not items:
            raise files.error("a program needs a file")
        name = language.text() if language else "PY2" if items[0].text().endswith(".py2") else ""
        id = _LANGUAGES.get(name) or _LANGUAGES.get(base := re.sub(r"[0-9]+$", "", name), base.lower())
        source = named_program(items[0], self.folder, self.languages, id)
        source = with_files(source, [named_file(item, self.folder) for item in items[1:]], compiles=True)
        if flags and source.language.family == "c":
            return BuildVariant(added=tuple(flag.text() for flag in flags.one_or_more())).of(source)
        return source
