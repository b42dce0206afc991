"""Puts the driver in front of a Python source, and takes it away again."""

import functools
import posixpath
import sys
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.execution.programs.assemble import STEM
from ojharness.execution.programs.calls.solution_class import bare_code
from ojharness.execution.programs.calls.usual_names import usual_names_in
from ojharness.model import Call, Source

# In a folder of its own, the driver imports none of the user's files by mistake.
_FOLDER = ".judge"
_DRIVER, _NODES = f"{_FOLDER}/call.py", f"{_FOLDER}/judge_nodes.py"


def python_texts(source: Source) -> dict[str, str]:
    """The text of each of its Python files."""
    return {
        name: blob.read().decode(errors="replace")
        for name, blob in source.files
        if name == source.main or name.endswith(".py")
    }


def with_driver(source: Source, function: str) -> Source:
    """A program that reads a test's arguments, calls the source's function, and prints the result."""
    text, file = "\n".join(python_texts(source).values()), _name_in_tracebacks(source)
    names, has_nodes = usual_names_in(bare_code(text)), "ListNode" in text or "TreeNode" in text
    # The imports lead, since a warm interpreter does those once for all tests.
    imports = "".join(f"import {module}\n" for module in sorted({"json", *names}))
    start = f"\n\nmain({file!a}, {function!a}, {names!a}, has_nodes={has_nodes})\n"
    added = {_DRIVER: imports.encode() + _shipped("driver.py") + start.encode()}
    if has_nodes:
        added[_NODES] = _shipped("nodes.py")
    files = [(file if name == source.main else name, blob) for name, blob in source.files]
    files += [(name, _blob(name, data)) for name, data in added.items()]
    units = tuple(file if unit == source.main else unit for unit in source.units)
    return replace(source, files=tuple(files), main=_DRIVER, units=units, call=Call(function, file))


def without_driver(source: Source) -> Source:
    """The user's own files, for whatever shows them or reads their text."""
    if source.call is None:
        return source
    files = tuple(file for file in source.files if file[0] not in (_DRIVER, _NODES))
    return replace(source, files=files, main=source.call.file, call=None)


def _name_in_tracebacks(source: Source) -> str:
    """The user's own name for the main file, unless that would hide another of its files or a library."""
    folder, name = posixpath.split(source.main)
    own = Path(source.path).name
    if source.works_among_its_files or not name.startswith(f"{STEM}.") or not Path(own).suffix:
        return source.main
    placed = posixpath.join(folder, own)
    hides_library = len(source.files) > 1 and Path(own).stem in sys.stdlib_module_names
    return source.main if hides_library or placed in dict(source.files) else placed


@functools.lru_cache(maxsize=256)
def _blob(name: str, data: bytes) -> Blob:
    """Blobs are equal only if they are one object, and a source that is wrapped twice must equal itself."""
    return Blob.of(data, name)


@functools.cache
def _shipped(name: str) -> bytes:
    return Path(__file__).with_name(name).read_bytes()
