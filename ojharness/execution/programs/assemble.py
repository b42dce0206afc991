"""A program's files under the names that its compiler needs, with what to compile and what to start."""

import posixpath
import re
from pathlib import Path

from ojharness.execution.programs.families import (
    FAMILIES,
    c_angle_includes,
    c_includes,
    endings_of,
    haskell_start,
    is_unit,
    java_names,
    kotlin_start,
)
from ojharness.execution.variants import BuildVariant
from ojharness.model import Language, Source, room_above

# A single file is compiled under this name: its own may shadow a library (`random.py`), look like a flag,
# or mean something to the compiler (`a_test.go`).
STEM = "submission"


def assemble(
    path: str, language: Language, files: dict[str, bytes], main: str, entry: str = "", rename: bool = False
) -> Source:
    """Give the files the names their compiler needs, and work out what to compile and what to start."""
    text = files[main].decode(errors="replace")
    name = main
    if language.family == "java":
        public, start = java_names(text, Path(main).stem)
        entry = entry or start or "Main"
        name = posixpath.join(posixpath.dirname(main), f"{public or entry.rpartition('.')[2]}.java")
    elif rename:
        name = STEM + _ending(main, text, language)
    if name not in files:
        files = {name if old == main else old: data for old, data in files.items()}
        main = name
    if language.family == "kotlin":  # A file that has been renamed has a class of another name.
        entry = entry if entry and not (rename and entry.endswith("Kt")) else kotlin_start(text, main)
    elif language.family == "haskell":
        entry = haskell_start(text)
    source = Source.of(path, language, files, [main, *_other_units(files, main, language)], entry)
    if language.family == "c" and len(files) > 1:
        texts = {name: data.decode(errors="replace") for name, data in files.items()}
        from_top = [used for text in texts.values() for used in c_angle_includes(text)]
        from_top += [used for name, text in texts.items() if "/" in name for used in c_includes(text)]
        if not files.keys().isdisjoint(from_top):
            # After the system's, so that a local math.h hides nothing.
            home = room_above(files) or "."
            return BuildVariant(added=("-idirafter", home)).of(source)
    return source


def _ending(name: str, text: str, language: Language) -> str:
    if language.family == "javascript":
        is_module = name.endswith(".mjs") or re.search(r"""(?m)^import\s[^(\n]*["']""", text)
        return ".mjs" if is_module else ".cjs"
    endings = endings_of(language)
    return endings[0] if endings else Path(name).suffix


def _other_units(files: dict[str, bytes], main: str, language: Language) -> list[str]:
    family = FAMILIES.get(language.family)
    if not family or not family.separate_units:
        return []
    others = [name for name in sorted(files) if name != main and is_unit(name, language)]
    if language.family == "c" and others:  # A file that is #included must not be compiled a second time.
        from ojharness.execution.programs.c_headers import never_included

        return never_included(others, files, main, language)
    return others
