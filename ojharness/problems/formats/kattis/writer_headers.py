"""C and C++ as a package's judge builds it: every source in one folder, and no folder to search."""

import posixpath
import re

from ojharness.execution.programs.families import is_unit
from ojharness.model import Source
from ojharness.problems.formats.kattis.writer_target import PackageFiles

_INCLUDE = re.compile(rb'(?m)^[ \t]*#[ \t]*include[ \t]*(?:"([^"\n]+)"|<([^>\n]+)>)')
_ONCE = re.compile(rb"(?m)^[ \t]*#[ \t]*pragma[ \t]+once\b")


def self_contained(source: Source) -> PackageFiles:
    """Its files, or else only its units with the rest written into them."""
    files, flags = {name: blob.read() for name, blob in source.files}, source.language.compile
    top = flags[flags.index("-idirafter") + 1] if "-idirafter" in flags else None
    others = files.keys() - set(source.units)
    if top is None and not any("/" in name or is_unit(name, source.language) for name in others):
        return files

    def expanded(name: str, above: tuple[str, ...]) -> bytes:
        def header(line: re.Match[bytes]) -> bytes:
            folders = [posixpath.dirname(name)] * bool(line[1]) + [top] * bool(top)
            wanted = (line[1] or line[2]).decode(errors="replace")
            paths = (posixpath.normpath(posixpath.join(folder or "", wanted)) for folder in folders)
            if (found := next((path for path in paths if path in files), None)) is None:
                return line[0]
            return b"" if found in above else expanded(found, (*above, found)) + b"\n"

        text, marks = _ONCE.subn(b"", files[name])
        text = _INCLUDE.sub(header, text)
        guard = b"INCLUDED_FILE_%d" % list(files).index(name)
        return b"#ifndef %s\n#define %s\n%s\n#endif" % (guard, guard, text) if marks else text

    return {name: expanded(name, (name,)) for name in source.units}
