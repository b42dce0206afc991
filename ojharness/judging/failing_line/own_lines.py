"""The lines of a program's own files, under the names that its author knows."""

import os
import posixpath
import re
from pathlib import Path
from urllib.parse import unquote

from ojharness.base.cache import cache_root
from ojharness.base.text import clip, decode
from ojharness.execution.programs.assemble import STEM
from ojharness.judging.evidence import FailingLine, Trait
from ojharness.model import Source

_CODE_CHARS, _MESSAGE_CHARS = 200, 400


class OwnLines:
    """Turns a place that a compiler or a runtime names into a `FailingLine`, if it is the program's own."""

    def __init__(self, source: Source, build_folder: str = "") -> None:
        self.source, self._folder = source, build_folder
        self._files = dict(source.files)

    def name_of(self, file: str) -> str | None:
        file = unquote(file.removeprefix("file://")) if file.startswith("file://") else file
        # A compiler notes the folder that it worked in, which is not where the build is now.
        compiled_in = rf"{re.escape(str(cache_root()))}/scratch/[^/]+"
        name = posixpath.normpath(re.sub(rf"^(?:{compiled_in}|{re.escape(self._folder or '.')})/", "", file))
        if name not in self._files and "/" not in name:  # The JVM knows a file by its last name alone.
            return next((own for own in self._files if posixpath.basename(own) == name), None)
        return name if name in self._files else None

    def text_of(self, name: str) -> str:
        return decode(self._files[name].read())

    def at(self, file: str, line: int, message: str, traits: tuple[Trait, ...] = ()) -> FailingLine | None:
        if (name := self.name_of(file)) is None:
            return None
        line = self._before_inlining(line) if self.source.language.family == "kotlin" else line
        lines = self._files[name].read().split(b"\n", line)
        if not 0 < line <= len(lines):
            return None
        code = clip(decode(lines[line - 1]).strip(), _CODE_CHARS)
        message = clip(message, _MESSAGE_CHARS)
        return FailingLine(path=self._path_of(name), line=line, message=message, code=code, traits=traits)

    def _before_inlining(self, line: int) -> int:
        """Kotlin numbers inlined code past the file's end. Its classes say which call each piece is from."""
        for path in Path(self._folder).rglob("*.class") if self._folder else ():
            table = path.read_bytes().partition(b"*S KotlinDebug")[2].partition(b"*E")[0]
            for call, before, start, after in re.findall(
                rb"(?m)^(\d+)#\d+(?:,(\d+))?:(\d+)(?:,(\d+))?$", table
            ):
                if 0 <= line - int(start) < int(before or after or 1):
                    return int(call)
        return line

    def _path_of(self, name: str) -> str:
        source, written = self.source, self._files[name].name
        if os.path.isdir(source.path):
            return os.path.join(source.path, written)
        is_renamed = posixpath.basename(name).startswith(f"{STEM}.") or not source.works_among_its_files
        if name == source.own_main and is_renamed:
            return source.path
        return os.path.normpath(os.path.join(os.path.dirname(source.path), written))
