"""From the PROBLEM that a user types to a `Problem`."""

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

import ojharness
from ojharness.base.text import natural_key
from ojharness.errors import UsageError, did_you_mean
from ojharness.formats.folder import find_tests
from ojharness.formats.native.reader import add_contract, load_spec, load_workspace_problem
from ojharness.model import Problem
from ojharness.programs.languages import Languages, find_workspace, load_languages
from ojharness.programs.source_files import is_litter

_PACKAGE = Path(ojharness.__file__).resolve().parent
_KATTIS_FOLDERS = (
    "data/secret",
    "data/sample",
    "problem_statement",
    "input_validators",
    "submissions/accepted",
)


def bundled_workspace() -> Path:
    """Inside the package once installed; beside it in a checkout."""
    return _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent


def problems_in_reach() -> dict[str, Path]:
    """Each id with its folder. The workspace's hide bundled ones of the same name."""
    own = problems_in(workspace) if (workspace := find_workspace()) else {}
    return own | {id: folder for id, folder in problems_in(bundled_workspace()).items() if id not in own}


def problems_in(workspace: Path) -> dict[str, Path]:
    return {
        folder.name: folder
        for folder in _subfolders(workspace / "problems")
        if any(os.path.isfile(folder / name) for name in ("problem.yaml", "problem.xml"))
    }


def workspace_problems() -> list[str]:
    """The ids in the workspace, or the bundled ones where there is none."""
    workspace = find_workspace()
    return list((workspace and problems_in(workspace)) or problems_in(bundled_workspace()))


def load_problem(
    given: str | os.PathLike[str],
    contract: str | os.PathLike[str] | None = None,
    languages: Languages | None = None,
) -> Problem:
    """`contract` names a spec whose `input` and `output` are added to a problem that has none."""
    languages = languages or load_languages()
    known = problems_in_reach()
    path = known[given] if isinstance(given, str) and given in known else Path(given)
    try:
        if not os.fspath(given) or not path.exists():
            hint = did_you_mean(str(given), known) if os.sep not in str(given) else ""
            raise UsageError(f"{given}: no such problem, file or folder{hint}")
        problem = _load_path(_short(path), languages)
    except OSError as error:
        raise UsageError(f"{error.filename or given}: cannot read it: {error.strerror}") from None
    return add_contract(problem, Path(contract), trusted=True) if contract else problem


def _load_path(path: Path, languages: Languages) -> Problem:
    if path.is_dir():
        return _load_folder(path, languages)
    if path.name in ("problem.yaml", "problem.xml"):
        return _load_folder(path.parent, languages)
    if path.suffix.lower() in (".yaml", ".yml"):
        return load_spec(path, languages)
    if path.suffix.lower() in (".zip", ".kpp"):
        from ojharness.base.archives import MAX_PACKAGE_BYTES, unpack

        folder, notes = unpack(path, MAX_PACKAGE_BYTES)
        inside = [entry for entry in folder.iterdir() if not is_litter(entry.name)]
        if len(inside) == 1 and inside[0].is_dir() and inside[0].name != "data":
            folder = inside[0]
        problem = _load_folder(folder, languages)
        id = problem.id if problem.kind == "polygon" else path.stem
        return replace(problem, id=id, notes=(*notes, *problem.notes), tests_folder=None, in_workspace=False)
    raise UsageError(f"{path}: a PROBLEM is an id, a YAML spec, a folder or a zip; is the problem left out?")


def _load_folder(folder: Path, languages: Languages) -> Problem:
    real = folder.resolve()
    if (folder / "problem.xml").is_file():
        from ojharness.formats.polygon.reader import load_polygon

        problem = load_polygon(folder, languages)
    elif any((folder / name).is_dir() for name in _KATTIS_FOLDERS):
        from ojharness.formats.kattis.reader import load_kattis

        problem = load_kattis(folder, languages)
    elif (folder / "problem.yaml").is_file():
        if real.parent.name != "problems":
            return load_spec(folder / "problem.yaml", languages)
        problem = load_workspace_problem(_short(real.parents[1]), real.name, languages)
        # Nothing is ever written inside the installed package, nor in a checkout from outside it.
        elsewhere = real.parents[1] == bundled_workspace() and (
            real.is_relative_to(_PACKAGE) or not Path.cwd().is_relative_to(real.parents[1])
        )
        return replace(problem, tests_folder=None, in_workspace=False) if elsewhere else problem
    else:
        if packages := [inner for inner in _subfolders(folder) if (inner / "problem.yaml").exists()]:
            raise UsageError(f"{folder}: this folder holds problems; name one, such as {packages[0]}")
        tests, notes, faults = find_tests(folder)
        problem = Problem(
            real.name,
            real.name,
            "folder",
            tests=tuple(tests),
            test_faults=tuple(faults),
            notes=tuple(notes),
            folders=(str(real),),
        )
    if (folder / "contract.yaml").is_file():
        return add_contract(problem, folder / "contract.yaml", trusted=False)
    return problem


def _subfolders(folder: Path) -> Iterator[Path]:
    if os.path.isdir(folder) and os.access(folder, os.R_OK):
        yield from sorted(filter(os.path.isdir, folder.iterdir()), key=lambda path: natural_key(path.name))


def _short(path: Path) -> Path:
    """Relative to the current folder if it lies inside, since messages show it."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
