"""Which files of a folder start a program, and which are only parts of one."""

import posixpath
import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from ojharness.base.encodings import to_unix
from ojharness.execution.programs.families import (
    FAMILIES,
    always_defines_main,
    c_includes,
    code_of,
    is_program,
    is_unit,
)
from ojharness.model import Language

# A script has no `main` to give it away, and need not read its input.
_PRINTS = {
    "python": r"\b(?:print|stdout|exit)\b",
    "javascript": r"\b(?:console\.log|stdout)\b",
    "ruby": r"\b(?:puts|print|printf)\b",
}


def is_called_main(name: str) -> bool:
    return PurePosixPath(name).stem.lower() in ("main", "__main__")


def entry_points(files: Mapping[str, bytes], language: Language) -> list[str]:
    """The files in a language that are programs, and that no other file there uses."""
    texts = {
        name: to_unix(data).decode(errors="replace")
        for name, data in files.items()
        if is_unit(name, language)
    }
    if len(texts) < 2:
        return [name for name in texts if is_called_main(name) or _acts(texts[name], language)]
    uses = {name: _named_by(name, text, language) & texts.keys() - {name} for name, text in texts.items()}
    mains = [name for name in texts if is_called_main(name)]
    if language.family not in FAMILIES and mains:
        return mains  # We cannot tell its libraries from its programs.
    programs = {name for name, text in texts.items() if _acts(text, language)}
    if language.family == "c":
        programs = {name for name in programs if always_defines_main(texts[name])} or programs
    elif language.family in _PRINTS:  # A script may leave all its reading and printing to another.
        programs |= {name for name in texts if uses[name] & programs and not name.endswith("__init__.py")}
    # Of two files that use each other, neither is the library of the other.
    libraries = {used for name in texts for used in uses[name] if name not in uses[used]}
    tests_of_main = {name for name in texts if uses[name].intersection(mains)}
    return sorted({*mains, *(programs - libraries - tests_of_main)})


def _acts(text: str, language: Language) -> bool:
    prints = _PRINTS.get(language.family)
    return is_program(text.encode(), language) or bool(
        prints and re.search(prints, code_of(text, language.family))
    )


def _named_by(name: str, text: str, language: Language) -> set[str]:
    """The paths that a file may refer to, from the top of the folder."""
    if language.family not in FAMILIES:
        return set()
    # The source file that goes with a header is not named by it.
    references = c_includes(text) if language.family == "c" else FAMILIES[language.family].references(text)
    return {
        posixpath.normpath(posixpath.join(folder, reference))
        for reference in references
        for folder in (posixpath.dirname(name), "")
    }
