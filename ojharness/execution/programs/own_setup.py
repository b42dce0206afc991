"""The user's own library folders and Python, as changes to a language."""

import glob
import os
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.blobs import PathName
from ojharness.errors import UsageError
from ojharness.execution.pythons import find_python
from ojharness.model import Language, OwnSetup, Python

MAX_LIBRARY_FILES = 50_000  # Every build looks at each, to notice a change.

_CLASS_PATH = "-cp"
_FORKS_SINCE = (3, 9)  # The oldest Python that runs our fork server.


def read_setup(folders: Sequence[PathName], python: PathName | None) -> OwnSetup:
    libraries = tuple(dict.fromkeys(_library_folder(os.fspath(folder)) for folder in folders))
    return OwnSetup(libraries, None if python is None else find_python(os.fspath(python)))


def with_python(table: dict[str, Language], python: Python) -> dict[str, Language]:
    """The entries for Python 3, all run by this one, with the allowances of its kind."""
    model = table["pypy" if python.is_pypy else "python"]
    version = tuple(map(int, re.findall(r"\d+", python.version)[:2]))
    chosen = replace(
        model, tool=("{python}",), python=python, fork_server=model.fork_server and version >= _FORKS_SINCE
    )
    return {id: replace(chosen, extensions=table[id].extensions) for id in ("python", "pypy")}


def with_libraries(language: Language, folders: Sequence[str]) -> Language:
    """Unchanged if the language has no way to take them."""
    if not (folders and language.include):
        return language
    language = replace(language, readable=(*language.readable, *map(glob.escape, folders)))
    if language.include == _CLASS_PATH:
        return _with_class_path(language, folders)
    if language.include.startswith("-"):
        return replace(language, compile=(*language.compile, *(language.include + one for one in folders)))
    environment = dict(language.environment)
    environment[language.include] = ":".join(filter(None, (*folders, environment.get(language.include))))
    return replace(language, environment=tuple(environment.items()))


def _with_class_path(language: Language, folders: Sequence[str]) -> Language:
    """The folders, and the jars in them, for the compiler and for the JVM."""
    jars = [jar for folder in folders for jar in sorted(glob.glob(f"{glob.escape(folder)}/*.jar"))]
    path, run = ":".join((*folders, *jars)), list(language.run)
    # Classes that come as sources end up in the build, and a plain command can be started warm.
    is_compiled = jars or any(next(Path(folder).rglob("*.class"), None) for folder in folders)
    if is_compiled and _CLASS_PATH in run[:-1]:
        run[run.index(_CLASS_PATH) + 1] += f":{path}"
    return replace(language, compile=(*language.compile, _CLASS_PATH, path), run=tuple(run))


def _library_folder(given: str) -> str:
    path = os.path.realpath(os.path.expanduser(given))
    if not given or not os.path.exists(path):
        raise UsageError(f"--include {given}: no such folder; pass the one that holds your library")
    if not os.path.isdir(path):
        raise UsageError(f"--include {given}: that is a file; pass the folder that holds it")
    if not os.access(path, os.R_OK | os.X_OK):
        raise UsageError(f"--include {given}: cannot read it")
    if ":" in path:
        raise UsageError(f"--include {given}: a search path cannot hold the colon in {path}")
    files = (name for _, folders, names in os.walk(path) for name in (*folders, *names))
    if next(islice(files, MAX_LIBRARY_FILES, None), None):
        raise UsageError(
            f"--include {given}: it holds more than the limit of {MAX_LIBRARY_FILES:,} files; "
            "pass the library's own folder"
        )
    return path
