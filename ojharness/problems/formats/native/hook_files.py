"""Reads a problem's Python files without running them, and decides which folders they may see."""

import ast
import os
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

from ojharness.base.blobs import Blob, fingerprint
from ojharness.base.encodings import to_unix
from ojharness.errors import UsageError
from ojharness.execution.programs.python_imports import python_references
from ojharness.execution.programs.source_files import read_source
from ojharness.model import Problem, PythonModule


def read_module(path: Path, neighbours: Iterable[Path], folders: Sequence[str]) -> PythonModule:
    """It takes only the neighbours that it imports, so that no stray file shadows a library or travels."""
    paths = {file.stem: file for file in (*neighbours, path)}
    needed = {path.stem: Blob.of(read_source(path), str(path))}
    pending = [path.stem]
    while pending:
        for reference in python_references(needed[pending.pop()].read().decode(errors="replace")):
            if (name := reference.removesuffix(".py")) in paths and name not in needed:
                needed[name] = Blob.of(read_source(paths[name]), str(paths[name]))
                pending.append(name)
    files = tuple(sorted(needed.items()))
    locations = tuple(
        os.path.join(os.path.realpath(paths[name].parent), paths[name].name) for name, _ in files
    )
    return PythonModule(path.stem, files, fingerprint(files), locations, tuple(folders))


def readable_folders(root: Path, parts: Iterable[str]) -> list[str]:
    """The real paths of these parts of `root`, which is where the user pointed.

    A link could widen what a hook sees, so none is followed. A spec that lies in the user's home folder
    does not make that folder the problem's.
    """
    root, home = root.resolve(), Path(os.path.expanduser("~")).resolve()
    folders = (root / part for part in parts)
    return [str(one) for one in folders if os.path.realpath(one) == str(one) and not home.is_relative_to(one)]


def folders_of(problem: Problem) -> tuple[str, ...]:
    """Those that a hook from --checker or --contract may read, besides its own."""
    if problem.kind == "native":  # Its `folders` may hold any that its spec names.
        own = problem.rules or problem.generators
        return own.folders if own else tuple(readable_folders(Path(problem.folders[0]), ["."]))
    return tuple(one for folder in problem.folders for one in readable_folders(Path(folder), ["."]))


def may_define(module: PythonModule, name: str) -> bool:
    """False if the file plainly binds no such name. Raises UsageError if it does not parse."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(to_unix(dict(module.files)[module.name].read()), module.path)
    except SyntaxError as error:
        raise UsageError(f"{module.path}:{error.lineno}: {error.msg}") from None
    except (ValueError, RecursionError, MemoryError):
        return True  # Loading it will tell.
    for node in ast.walk(tree):
        match node:
            case ast.FunctionDef(name=bound) | ast.ClassDef(name=bound) | ast.Name(id=bound, ctx=ast.Store()):
                if bound in (name, "__getattr__"):
                    return True
            case ast.alias() if (node.asname or node.name) in (name, "*"):
                return True
            case ast.Name(id="globals" | "exec"):
                return True
    return False
