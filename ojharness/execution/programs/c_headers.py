"""Which local files a C or C++ program includes. The compiler says, since only it knows the macros.

It runs confined, so it sees only the files that it is offered. Where it cannot run or cannot preprocess the
program, the names written in `#include` lines stand, and the real build reports the trouble.
"""

import os
import posixpath
from collections.abc import Callable
from itertools import product
from pathlib import Path

from ojharness.errors import JudgeError
from ojharness.execution.build_inputs import prerequisites
from ojharness.execution.builds import CompileError, build
from ojharness.execution.isolation.levels import find_sandbox, requested_level
from ojharness.execution.programs.families import always_defines_main, c_companions, c_includes
from ojharness.execution.variants import BuildVariant
from ojharness.model import Language, Source, room_above

_LISTING = "headers.d"
# -MG lists a missing header instead of failing on it, so that it can be fetched.
_LIST_HEADERS = BuildVariant(added=("-MM", "-MG", "-MF", _LISTING))


def files_used(
    main: str, offered: dict[str, bytes], language: Language, fetch: Callable[[str], bytes | None]
) -> set[str]:
    """The main file, what it includes, and the source files that go with those headers.

    `fetch` gives the text of a neighbour that the program may have.
    """
    files, units, used = dict(offered), [main], {main}

    def is_available(name: str) -> bool:
        if name not in files and (text := fetch(name)) is not None:
            files[name] = text
        return name in files

    for unit in units:
        while True:
            if (included := _included_by(unit, files, language)) is None:
                return set(offered)
            known, folders = len(files), {posixpath.dirname(name) for name in files}
            # The listing does not say who asked for a missing file, so it may lie beside any of the others.
            for name, folder in product(included - files.keys(), sorted(folders)):
                is_available(posixpath.normpath(posixpath.join(folder, name)))
            if len(files) == known:
                break
        headers = included & files.keys()
        used |= headers
        companions = [name for header in sorted(headers) for name in c_companions(header)]
        fresh = [name for name in dict.fromkeys(companions) if name not in used and is_available(name)]
        fresh = [name for name in fresh if not always_defines_main(files[name].decode(errors="replace"))]
        units += fresh
        used.update(fresh)
    return used


def never_included(units: list[str], files: dict[str, bytes], main: str, language: Language) -> list[str]:
    """Those of `units` that no other unit includes."""
    text = b"\n".join(files.values())
    if not any(os.fsencode(posixpath.basename(name)) + b'"' in text for name in units):
        return units
    included: set[str] = set()
    for unit in (main, *units):
        if (listed := _included_by(unit, files, language)) is None:
            written = set(map(posixpath.basename, c_includes(text.decode(errors="replace"))))
            return [name for name in units if posixpath.basename(name) not in written]
        included |= listed
    return [name for name in units if name not in included]


def _included_by(unit: str, files: dict[str, bytes], language: Language) -> set[str] | None:
    """Names as in `files`, and missing ones as they were written. None if the compiler cannot tell."""
    # A library's headers may name each other from the top, as `assemble` allows.
    from_top = BuildVariant(added=("-iquote", room_above(files) or "."))
    source = from_top.of(_LIST_HEADERS.of(Source.of(unit, language, files, [unit])))
    try:
        rule = Path(build(source, find_sandbox(requested_level(False))).folder, _LISTING).read_bytes()
    except (CompileError, JudgeError, FileNotFoundError):
        return None
    names = {placed: blob.name for placed, blob in source.files}
    listed = (posixpath.normpath(word) for word in prerequisites(os.fsdecode(rule).partition(": ")[2]))
    return {names.get(name, name) for name in listed} - {unit}
