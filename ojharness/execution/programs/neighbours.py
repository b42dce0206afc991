"""Finding the files near a program that belong to it."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ojharness.base.boundary import require_inside
from ojharness.execution.programs.families import (
    FAMILIES,
    HEADERS,
    always_defines_main,
    c_angle_includes,
    c_definitions,
    c_includes,
    is_program,
    is_unit,
    java_package,
    without_comments,
)
from ojharness.execution.programs.source_files import SourceText, as_text, is_litter, read_source
from ojharness.execution.toolchains import readable_paths
from ojharness.model import Language

MAX_FILES = 500

_COMPUTED_INCLUDE = rb"(?m)^[ \t]*#[ \t]*include[ \t]+[A-Za-z_]"


class Neighbours:
    """The files that one program may have, by their paths from its folder.

    A submission reaches only library files below its own folder or a library's. A problem's own programs are
    `trusted` to reach further, and also look in the `search` folders.
    """

    def __init__(
        self, path: Path, main: SourceText, language: Language, search: Sequence[Path], *, trusted: bool
    ) -> None:
        self.path, self.main, self.language, self.trusted = path, main, language, trusted
        self.folders = [path.parent, *search]
        # The sandbox shows what is readable anyway, but not by a path that leaves the copy through `..`.
        self.roots = [_package_root(path, main.data, language), *map(Path, readable_paths(language))]

    def referred_to(self, *, programs: bool) -> dict[str, SourceText]:
        """The file and what it refers to. Without `programs`, only files that are no programs themselves."""
        files, pending = {self.path.name: self.main}, [self.path.name]
        if (family := FAMILIES.get(self.language.family)) is None:
            return files
        while pending and len(files) < MAX_FILES:
            name = pending.pop()
            code = files[name].data.decode(errors="replace")
            # Polygon has a package's headers on the include path, so setters write <testlib.h>.
            in_angles = c_angle_includes(code) if self.trusted and self.language.family == "c" else []
            for reference in (*family.references(code), *in_angles):
                for wanted in self._places(name, reference):
                    if wanted in files:
                        break
                    if text := self._library(wanted, programs):
                        if self._is_rival(text, reference, code):
                            break
                        files[wanted] = text
                        pending.append(wanted)
                        break
        return self._as_the_compiler_sees(files, programs) if self.language.family == "c" else files

    def whole_project(self) -> dict[str, SourceText] | None:
        """All that the file needs, if no other program in its folder could be someone else's."""
        files, language, unnamed = self.referred_to(programs=True), self.language, {}
        for other in sorted(self.path.parent.iterdir()):
            if not is_unit(other.name, language) or is_litter(other.name) or other.name == self.path.name:
                continue
            if other.stem.lower() == "reference":
                return None
            if other.name not in files and not other.is_symlink() and other.is_file():
                unnamed[other.name] = as_text(read_source(other), language)
                if is_program(unnamed[other.name].data, language):
                    return None
        if language.family == "c":  # The linker needs no header to join two files.
            texts = [text.data.decode(errors="replace") for text in files.values()]
            used = set(re.findall(r"\w+", without_comments("\n".join(texts))))
            used = used.difference(*map(c_definitions, texts))
            for name, text in unnamed.items():
                if used & c_definitions(text.data.decode(errors="replace")):
                    files[name] = text
        return files

    def _places(self, name: str, reference: str) -> Iterator[str]:
        """Where a reference in the file `name` may point: beside that file, or beside the main one."""
        for place in (posixpath.join(posixpath.dirname(name), reference), reference):
            if self.language.family == "java":  # Imports start at the packages' root, so names come round.
                yield os.path.relpath(self.path.parent / place, self.path.parent)
            else:
                yield posixpath.normpath(place)

    def _library(self, name: str, programs: bool) -> SourceText | None:
        is_header = self.language.family == "c" and name.endswith(HEADERS)
        is_bare = self.language.family == "c" and not Path(name).suffix  # As in `atcoder/dsu`.
        if posixpath.isabs(name) or not (is_header or is_bare or is_unit(name, self.language)):
            return None
        for folder in self.folders:
            path = folder / name
            if os.path.isfile(path) and (self.trusted or any(map(path.resolve().is_relative_to, self.roots))):
                if is_bare and self.trusted:  # It may be any file at all, such as a key.
                    require_inside(path)
                text = as_text(read_source(path), self.language)
                if programs or is_header or not is_program(text.data, self.language):
                    return text
        return None

    def _is_rival(self, text: SourceText, reference: str, code: str) -> bool:
        """Whether a C file is another program, which only shares its name with a header that `code` uses."""
        if self.language.family != "c" or reference in (*c_includes(code), *c_angle_includes(code)):
            return False
        return always_defines_main(text.data.decode(errors="replace"))

    def _as_the_compiler_sees(self, files: dict[str, SourceText], programs: bool) -> dict[str, SourceText]:
        """Less what a comment or an `#if` leaves out, and with what a macro names."""
        # A problem's own programs keep spare headers: they are loaded by every command, and exported to
        # judges that define other macros.
        in_doubt = [name for name in files if not (self.trusted and name.endswith(HEADERS))]
        if len(in_doubt) < 2 and not any(re.search(_COMPUTED_INCLUDE, text.data) for text in files.values()):
            return files
        from ojharness.execution.programs.c_headers import files_used

        def fetch(name: str) -> bytes | None:
            if len(files) >= MAX_FILES or not (text := self._library(name, programs)):
                return None
            files[name] = text
            return text.data

        used = files_used(
            self.path.name, {name: text.data for name, text in files.items()}, self.language, fetch
        )
        return {name: text for name, text in files.items() if name in used}


def _package_root(path: Path, text: bytes, language: Language) -> Path:
    folder = path.parent.resolve()
    parts = java_package(text.decode(errors="replace")) if language.family == "java" else ()
    return folder.parents[len(parts) - 1] if parts and folder.parts[-len(parts) :] == parts else folder
