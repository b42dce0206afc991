"""`new`: a small problem that works, to edit into one's own."""

import re
from pathlib import Path

import ojharness
from ojharness.base.atomic_files import AtomicFiles
from ojharness.base.cache import remove_tree
from ojharness.errors import UsageError
from ojharness.execution.programs.languages import find_workspace
from ojharness.options import Options
from ojharness.problems.formats.load import load_problem
from ojharness.problems.formats.native.schema import SCHEMA_FILE, schema_bytes
from ojharness.results import FilesWritten
from ojharness.suites.build.build_suite import build_suite

_TEMPLATES = Path(ojharness.__file__).with_name("template")
_PARTS = ("problems", "solutions", "testcases")


def new_problem(id: str, options: Options, kind: str | None = None) -> FilesWritten:
    """In the nearest workspace, or in a new one here. Each `kind` has a folder among the templates."""
    if not re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_-]{0,63}", id):
        raise UsageError(f"'{id}' cannot be an id: use up to 64 letters, digits, '_' and '-'")
    workspace = find_workspace() or Path.cwd()
    workspace = Path() if workspace == Path.cwd() else workspace
    folders = [workspace / part / id for part in _PARTS]
    if taken := [folder for folder in folders if folder.exists()]:
        raise UsageError(f"{taken[0]} exists already; choose another id")
    template = _TEMPLATES / (kind or "example")
    with AtomicFiles(workspace) as atomic:
        for part in _PARTS:
            for path in sorted((template / part).rglob("*.*")):
                if "__pycache__" not in path.parts:
                    name = f"{part}/{id}/{path.relative_to(template / part).as_posix()}"
                    atomic.add(name, path.read_bytes())
        if not (workspace / "problems" / SCHEMA_FILE).exists():
            atomic.add(f"problems/{SCHEMA_FILE}", schema_bytes())
        written = atomic.commit()
    try:
        built = build_suite(load_problem(folders[0]), options)
    except BaseException:
        for folder in folders:
            remove_tree(folder)
        raise
    written += [f"testcases/{id}/{name}" for name in built.written]
    return FilesWritten(problem=id, folder=str(workspace), written=written, isolation=built.isolation)
