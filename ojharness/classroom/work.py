"""One student's source files, joined from whatever was sent, with the archives opened."""

import contextlib
import itertools
import posixpath
import re
import shutil
import tarfile
import tempfile
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, TypeVar

from ojharness.base.archives import MAX_CLASS_BYTES, MAX_ENTRIES
from ojharness.base.bounded import call_bounded
from ojharness.base.cache import cache_folder, writing_to_cache
from ojharness.base.text import clip
from ojharness.base.units import show_bytes
from ojharness.classroom.files import (
    ARCHIVES,
    DAMAGE,
    OF_ENVIRONMENTS,
    UNOPENED,
    File,
    files_in_tar,
    files_in_zip,
    is_passed_over,
    stem_of,
)
from ojharness.errors import UsageError
from ojharness.execution.programs.families import HEADERS, c_includes
from ojharness.execution.programs.languages import Languages
from ojharness.execution.programs.neighbours import MAX_FILES
from ojharness.execution.programs.source_files import MAX_SOURCE_BYTES

_BUILT_BY_DOTNET = re.compile(r"(?:^|/)obj/.*\.cs$")
_MOST_NESTING = 3  # Of archives in archives.
_MOST_DEPTH, _MOST_PATH_CHARS = 64, 2048
_READING_S, _READING_BYTES = 10, 512 << 20

_Result = TypeVar("_Result")


def within_limits(read: Callable[[], _Result]) -> _Result:
    """Calls a function that reads one student's files. Raises OverLimit if it takes too much."""
    return call_bounded(read, _READING_S, _READING_BYTES)


class Work:
    """The sources that could be read, and an account of all else."""

    def __init__(self, files: Callable[[], Iterable[File]], languages: Languages) -> None:
        self.sources: dict[str, bytes] = {}
        self.uploads: dict[str, tuple[bool, int]] = {}  # When each file came: whether late, and in order.
        self.others: dict[str, int] = {}  # The size of each file that is no source.
        self.troubles: list[str] = []  # Why something that may hold the program could not be read.
        self._languages = languages
        self._source_bytes = self._archive_bytes = self._count = 0
        try:
            self._add(self._listed(files()), 0)
        except DAMAGE as error:
            self.sources.clear()  # What came first by chance is not what the student meant.
            self.troubles.append(f"the files cannot be read: {_cause(error)}")
        folders = {str(folder) for name in self.sources for folder in Path(name).parents}
        self.sources = {name: data for name, data in self.sources.items() if name not in folders}

    def _listed(self, files: Iterable[File]) -> list[File]:
        listed = list(itertools.islice(files, MAX_ENTRIES - self._count + 1))
        self._count += len(listed)
        if self._count > MAX_ENTRIES:
            raise UsageError(f"there are more than the limit of {MAX_ENTRIES:,} files")
        environments = tuple(
            f"{file.name.removesuffix('pyvenv.cfg')}{folder}/"
            for file in listed
            if posixpath.basename(file.name) == "pyvenv.cfg"
            for folder in OF_ENVIRONMENTS
        )
        own = [
            file
            for file in listed
            if not (any(map(is_passed_over, file.name.split("/"))) or file.name.startswith(environments))
            and not _BUILT_BY_DOTNET.search(file.name)
        ]
        if deep := next(filter(_is_too_deep, own), None):
            limits = f"{_MOST_DEPTH} folders, or of {_MOST_PATH_CHARS:,} characters"
            raise UsageError(f"the path {clip(deep.name, 40)} is past the limit of {limits}")
        return own

    def _add(self, files: list[File], nesting: int) -> None:
        archives = [file for file in files if file.name.lower().endswith(ARCHIVES)]
        others = []
        for file in files:
            is_bare_header = "/atcoder/" in f"/{file.name}" and not Path(file.name).suffix
            if self._languages.of_file(Path(file.name)) or file.name.endswith(HEADERS) or is_bare_header:
                self._add_source(file)
            elif not file.name.lower().endswith(ARCHIVES):
                others.append(file)
        included = self._included() if others else set()
        for file in others:  # Such as a template's .tpp.
            (self._add_source if posixpath.basename(file.name).lower() in included else self._add_other)(file)
        siblings = Counter(posixpath.dirname(file.name) for file in archives)
        for file in archives:
            before = dict(self.sources)
            try:
                self._add_archive(file, nesting, is_alone=siblings[posixpath.dirname(file.name)] == 1)
            except DAMAGE as error:
                self.sources = before
                self.troubles.append(f"{file.name} cannot be opened: {_cause(error)}")

    def _included(self) -> set[str]:
        texts = (data.decode(errors="replace") for data in self.sources.values() if b"include" in data)
        return {posixpath.basename(name).lower() for text in texts for name in c_includes(text)}

    def _add_other(self, file: File) -> None:
        self.others[file.name], self.uploads[file.name] = file.size, (file.is_late, file.number)
        if file.name.lower().endswith(UNOPENED):
            self.troubles.append(f"{file.name} cannot be opened: only zip and tar archives can")
        elif not file.size:
            try:
                file.read(0)
            except DAMAGE as error:
                self.troubles.append(f"{file.name} cannot be read: {_cause(error)}")

    def _add_source(self, file: File) -> None:
        if file.size > MAX_SOURCE_BYTES:
            limit = show_bytes(MAX_SOURCE_BYTES)
            self.troubles.append(f"{file.name} is larger than the limit of {limit} for a source file")
            return
        self._source_bytes += file.size
        if len(self.sources) >= MAX_FILES or self._source_bytes > 2 * MAX_SOURCE_BYTES:
            limits = f"{MAX_FILES} source files, or of {show_bytes(2 * MAX_SOURCE_BYTES)} in them"
            raise UsageError(f"there are more than the limit of {limits}")
        try:
            data = file.read(file.size + 1)  # Reading to the end is what checks a zip's checksum.
        except DAMAGE as error:
            self.troubles.append(f"{file.name} cannot be read: {_cause(error)}")
            return
        name, copies = file.name, itertools.count(1)
        while self.sources.get(name, data) != data:
            name = f"{stem_of(file.name)} copy {next(copies)}{Path(file.name).suffix}"
        self.sources[name], self.uploads[name] = data, (file.is_late, file.number)

    def _add_archive(self, archive: File, nesting: int, *, is_alone: bool) -> None:
        """In place, as `unzip` would, unless its files could be confused with others."""
        self._archive_bytes += archive.size
        if self._archive_bytes > MAX_CLASS_BYTES:
            raise UsageError(f"it is larger than the limit of {show_bytes(MAX_CLASS_BYTES)}")
        if nesting >= _MOST_NESTING:
            raise UsageError(f"it lies within {_MOST_NESTING} other archives")
        with contextlib.ExitStack() as stack:
            stream = _seekable_copy(archive, stack)
            if zipfile.is_zipfile(stream) or archive.name.lower().endswith(".zip"):
                inner = self._listed(files_in_zip(stack.enter_context(zipfile.ZipFile(stream)))[0])
            else:
                stream.seek(0)
                inner = self._listed(files_in_tar(stack.enter_context(tarfile.open(fileobj=stream))))
            if not inner:
                raise UsageError("it shows no files, so it may be damaged")
            folder = posixpath.dirname(archive.name)
            if not is_alone or any(posixpath.join(folder, file.name) in self.sources for file in inner):
                folder = stem_of(archive.name)
            when = archive.is_late, archive.number
            placed = [File(posixpath.join(folder, one.name), one.size, one.open, *when) for one in inner]
            self._add(placed, nesting + 1)


def _is_too_deep(file: File) -> bool:
    return file.name.count("/") > _MOST_DEPTH or len(file.name) > _MOST_PATH_CHARS


def _seekable_copy(archive: File, stack: contextlib.ExitStack) -> IO[bytes]:
    """Seeking within a member of a zip would decompress it again each time."""
    spool = tempfile.SpooledTemporaryFile(1 << 20, dir=str(cache_folder("scratch")))  # noqa: SIM115
    stack.enter_context(spool)
    with archive.open() as original, writing_to_cache():  # A full disk is not the student's fault.
        shutil.copyfileobj(original, spool)
    return spool


def _cause(error: BaseException) -> str:
    if isinstance(error, UsageError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return f"it is damaged ({str(error).partition(chr(10))[0].rstrip(':') or 'it ends too soon'})"
