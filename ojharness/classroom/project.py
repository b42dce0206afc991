"""Which of a student's files make up the program that starts in one of them.

They are all one student's, so a file may be found in any of that student's folders, as an IDE would find it.
"""

import functools
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from ojharness.execution.programs.assemble import assemble
from ojharness.execution.programs.families import (
    FAMILIES,
    HEADERS,
    c_angle_includes,
    c_definitions,
    c_includes,
    is_program,
    is_unit,
    java_names,
    without_comments,
)
from ojharness.execution.programs.source_files import SourceText, as_text
from ojharness.execution.variants import BuildVariant
from ojharness.model import Language, Source, room_above

_ASIDE = re.compile(
    r"(?i)(?:^|[\W_])(?:tests?|testing|tester|gen|generator|brute|old|backup|bak|copy|scratch|draft|"
    r"starter|template|skeleton|examples?|conftest|setup|autograder|checker)(?:[\W_\d]|$)|(?-i:\wTests?\.|(?:^|/)Test[A-Z])"
)
_COPY_MARK = re.compile(r"(?: ?\(\d+\)|-\d+)(?=\.\w+$)")  # As a browser or Canvas adds it.
_JAVA_TYPE = re.compile(r"\b(?:class|interface|enum|record)\s+([\w$]+)")
_WITHOUT_IMPORTS = ("go", "kotlin", "csharp")
_LAUNCHER = "in-package.py"
_IN_PACKAGE = """\
# The judge's: it starts the program as `python -m` would, for the sake of its relative imports.
import os, sys
__package__ = "submission"
sys.modules[__package__] = type(sys)(__package__)
sys.modules[__package__].__path__ = [os.path.dirname(__file__)]
__file__ = os.path.join(os.path.dirname(__file__), {!a})
exec(compile(open(__file__, "rb").read(), __file__, "exec"))
"""


def is_set_aside(name: str) -> bool:
    """Whether its path says that it is a test, a tool or an old version."""
    return bool(_ASIDE.search(name))


class Project:
    """A student's sources, as seen from one language."""

    def __init__(self, sources: dict[str, bytes], language: Language) -> None:
        self.language, self._sources = language, sources
        self._unmarked = {_COPY_MARK.sub("", name): name for name in sorted(sources)}
        # A student's Windows or macOS finds add.h for "Add.h".
        self._caseless = {name.casefold(): name for name in sorted(sources) if language.family == "c"}
        self._units = sorted(name for name in sources if is_unit(name, language) or self._is_c_in_cpp(name))
        self.text = functools.cache(self._text)
        self.is_program = functools.cache(lambda name: is_program(self.text(name).data, language))
        self._references = functools.cache(lambda name: list(self._read_references(name)))
        self._words = functools.cache(lambda name: set(re.findall(r"[\w$]+", self._code(name))))
        self._definitions = functools.cache(self._read_definitions)

    def source(self, main: str, path: str) -> Source:
        parts, folders = self.parts(main)
        home = posixpath.dirname(main) or "."
        texts = {_relative(place, home): self.text(name) for place, name in parts.items()}
        files = {name: text.data for name, text in texts.items()}
        start = posixpath.basename(main)
        if self.language.family == "python" and re.search(rb"(?m)^\s*from \.", files[start]):
            files[_LAUNCHER], start = _IN_PACKAGE.format(start).encode(), _LAUNCHER
        source = assemble(path, self.language, files, start, rename=True)
        # After the system's folders, so that a student's math.h hides nothing.
        searched = [posixpath.normpath(room_above(files) + _relative(folder, home)) for folder in folders]
        flags = tuple(word for folder in searched for word in ("-idirafter", f"./{folder}"))
        guesses = tuple((name, one.guessed_encoding) for name, one in texts.items() if one.guessed_encoding)
        return replace(BuildVariant(added=flags).of(source), guesses=guesses)

    def parts(self, main: str) -> tuple[dict[str, str], list[str]]:
        """Each file under the name by which the others know it, and the folders to search for headers."""
        parts, folders, pending = {main: main}, dict[str, None](), [main]
        while pending:
            for place, name, folder in self._used_by(pending.pop(), main):
                folders |= {} if folder is None else {folder: None}
                if place not in parts:
                    parts[place] = name
                    pending.append(name)
            if not pending and (linked := self._next_to_link(main, set(parts.values()))):
                parts[self._place_of(linked)] = linked
                pending.append(linked)
        return parts, list(folders)

    def _text(self, name: str) -> SourceText:
        return as_text(self._sources[name], self.language)

    def _code(self, name: str) -> str:
        return without_comments(self.text(name).data.decode(errors="replace"))

    def _read_references(self, name: str) -> Iterator[str]:
        text, family = self.text(name).data.decode(errors="replace"), self.language.family
        if family == "c":
            yield from (*c_includes(text), *c_angle_includes(text))
        elif family in FAMILIES and family != "java":
            yield from FAMILIES[family].references(text)

    def _used_by(self, user: str, main: str) -> Iterator[tuple[str, str, str | None]]:
        """For each reference: where the file must lie, which it is, and any folder to be searched for it."""
        here, home = posixpath.dirname(user), posixpath.dirname(main)
        for reference in self._references(user):
            if name := self._find(beside := _joined(here, reference)):
                yield beside, name, here if self.language.family == "c" and reference != beside else None
            elif self.language.family == "c":
                if matches := [name for name in self._sources if f"/{name}".endswith(f"/{reference}")]:
                    name = min(matches, key=lambda one: _distance(one, main))
                    yield name, name, name.removesuffix(reference) or "."
            else:
                roots = (str(folder) for folder in Path(main).parents)
                if name := next(filter(None, (self._find(_joined(root, reference)) for root in roots)), None):
                    yield _joined(home, reference), name, None

    def _find(self, place: str) -> str | None:
        if place in self._sources:
            return place
        return self._unmarked.get(_COPY_MARK.sub("", place)) or self._caseless.get(place.casefold())

    def _is_c_in_cpp(self, name: str) -> bool:
        return self.language.family == "c" and name.endswith(".c") and not is_unit(name, self.language)

    def _read_definitions(self, name: str) -> set[str]:
        if self.language.family == "java":
            return set(_JAVA_TYPE.findall(self._code(name)))
        return c_definitions(self.text(name).data.decode(errors="replace"))

    def _next_to_link(self, main: str, taken: set[str]) -> str | None:
        """A further file that the compiler must be given, though no other names it."""
        family = self.language.family
        if family not in ("c", "java", *_WITHOUT_IMPORTS):
            return None
        others = sorted(set(self._units) - taken, key=lambda name: _distance(name, main))
        others = [name for name in others if family == "java" or not self.is_program(name)]
        if family in _WITHOUT_IMPORTS:
            home = posixpath.dirname(main)
            near = (one for one in others if family != "go" or posixpath.dirname(one) == home)
            ours = (one for one in near if self._is_in_project(one, main))
            return next((one for one in ours if not is_set_aside(_relative(one, home or "."))), None)
        defined = set[str]().union(*map(self._definitions, taken))
        missing = set[str]().union(*map(self._words, taken)) - defined
        if needed := next((name for name in others if missing & self._definitions(name)), None):
            return needed
        # Methods and variables have definitions that no pattern finds, but their file uses their header.
        headers = {posixpath.basename(name) for name in taken if name.endswith(HEADERS)}
        stems = {Path(name).stem for name in taken if not name.endswith(HEADERS) and name != main}
        for name in others if family == "c" else ():
            is_companion = any(Path(name).stem == Path(header).stem for header in headers)
            uses_one = not headers.isdisjoint(map(posixpath.basename, self._references(name)))
            is_rival = is_set_aside(posixpath.basename(name)) or defined & self._definitions(name)
            if Path(name).stem not in stems and (is_companion or (uses_one and not is_rival)):
                return name
        return None

    def _is_in_project(self, name: str, main: str) -> bool:
        """A folder with a program of its own is another exercise, or another attempt."""
        own = set(Path(main).parents)
        apart = [folder for folder in Path(name).parents if folder not in own]
        homes = {Path(other).parent for other in self._units if self.is_program(other)}
        return homes.isdisjoint(apart)

    def _place_of(self, name: str) -> str:
        """javac demands that a file is named after its public class."""
        if self.language.family == "java" and (public := java_names(self._code(name))[0]):
            return posixpath.join(posixpath.dirname(name), f"{public}.java")
        return f"{name}.cpp" if self._is_c_in_cpp(name) else name  # As `g++ main.cpp add.c` takes it.


def _joined(folder: str, reference: str) -> str:
    return posixpath.normpath(posixpath.join(folder, reference))


def _relative(name: str, home: str) -> str:
    return posixpath.relpath(f"/{name}", f"/{home}")


def _distance(name: str, main: str) -> tuple[bool, int, str]:
    relative = _relative(name, posixpath.dirname(main))
    return is_set_aside(relative), relative.count("/"), name
