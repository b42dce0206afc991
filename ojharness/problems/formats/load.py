"""From the PROBLEM that a user types to a `Problem`."""

import contextlib
import importlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import cast

from msgspec.structs import replace

import ojharness
from ojharness.base.blobs import start_of
from ojharness.base.boundary import Boundary, around, reading_within
from ojharness.base.diagnostics import Code, Diagnostics
from ojharness.base.encodings import to_unix
from ojharness.base.text import natural_key
from ojharness.base.yamlnodes import MAX_BYTES
from ojharness.errors import UsageError, did_you_mean
from ojharness.execution.programs.languages import Languages, find_workspace, load_languages
from ojharness.execution.programs.source_files import is_litter
from ojharness.model import Group, OwnSetup, Problem
from ojharness.problems.formats import foreign
from ojharness.problems.formats.native.reader import (
    CREDITS,
    KEYS,
    SPEC_NAMES,
    add_contract,
    is_spec,
    load_spec,
    load_workspace_problem,
    read_spec,
)
from ojharness.problems.formats.package_paths import distinct_files, path_inside
from ojharness.problems.formats.plain import as_part_of, load_plain
from ojharness.problems.formats.statements.files import ENDINGS, is_url

_PACKAGE = Path(ojharness.__file__).resolve().parent
_KATTIS_FOLDERS = (
    "data/secret",
    "data/sample",
    "problem_statement",
    "input_validators",
    "output_validator",
    "output_validators",
    "submissions/accepted",
)
_DOCUMENTS = (
    r"(?i)(^|/)(statements?|problem_statement|testo|attachments|att|venv)/|(^|/)(makefile|readme|license)[^/]*$"
    r"|\.(md|tex|sty|cls|pdf|html|png|jpe?g|gif|svg|eps|interaction)$"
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
        if any(os.path.isfile(folder / name) for name in (*SPEC_NAMES, "problem.xml"))
        or foreign.cms_settings(folder)
        or foreign.settings_that_we_read(folder)
    }


def problems_under(folder: Path) -> list[Path]:
    """Those of a workspace, or the packages side by side in a folder or a zip that is no problem itself."""
    if _is_zip(folder):
        with contextlib.suppress(UsageError):  # Loading it will say what is wrong.
            top = _unpacked(folder)[0]
            packages = problems_under(_content_of(top))
            return [folder / inner.relative_to(top) for inner in packages] if len(packages) > 1 else []
    if _holds_a_problem(folder):
        return []
    return [*problems_in(folder).values()] or _packages_in(folder)


def workspace_problems() -> list[str]:
    """The ids in the workspace, or the bundled ones where there is none."""
    workspace = find_workspace()
    return list((workspace and problems_in(workspace)) or problems_in(bundled_workspace()))


def load_problem(
    given: str | os.PathLike[str],
    contract: str | os.PathLike[str] | None = None,
    languages: Languages | None = None,
    submission: str | os.PathLike[str] | None = None,
) -> Problem:
    """`contract` names a spec whose `input` and `output` are added to a problem that has none.

    `submission` chooses among the tests that an editor keeps for each source of a folder.
    """
    if is_url(given):
        from ojharness.problems.formats.statements.named import load_statement

        return _finished(load_statement(given), OwnSetup(), contract)
    known = problems_in_reach()
    path = _place_of(given, known)
    setup = setup_for(path)
    languages = languages or load_languages(setup)
    try:
        if archive := next(filter(_is_zip, path.parents), None):
            problem = _load_zip(_short(archive), languages, path.relative_to(archive))
            return _finished(_with_suspicions(problem), setup, contract)
        if not os.fspath(given) or not path.exists():
            hint = did_you_mean(str(given), known) if os.sep not in str(given) else ""
            raise UsageError(f"{given}: no such problem, file or folder{hint}")
        problem = _with_suspicions(_load_path(_short(path), languages))
        if problem.kind == "folder" and path.is_dir() and (above := _problem_above(path, languages)):
            problem = as_part_of(problem, _short(path), *above)
        if problem.kind == "folder" and (path.name == ".cph" or os.path.isdir(path / ".cph")):
            with reading_within(around(path)):
                problem = _with_editors_tests(problem, path, Path(submission) if submission else None)
    except OSError as error:
        raise UsageError(f"{error.filename or given}: cannot read it: {error.strerror}") from None
    return _finished(problem, setup, contract)


def _finished(problem: Problem, setup: OwnSetup, contract: str | os.PathLike[str] | None) -> Problem:
    problem = replace(problem, own_setup=setup).with_notes(*_note_on_languages(setup))
    problem = add_contract(problem, Path(contract), is_packaged=False) if contract else problem
    if problem.kind != "folder" or problem.tests or problem.test_faults:
        return problem
    from ojharness.problems.formats.statements.named import with_own_samples

    return with_own_samples(problem)


def _place_of(given: str | os.PathLike[str], known: dict[str, Path]) -> Path:
    return known[given] if isinstance(given, str) and given in known else Path(given)


def setup_for(given: str | os.PathLike[str]) -> OwnSetup:
    """Names the languages.yaml of the workspace in which a problem lies, if that has one."""
    if is_url(given):
        return OwnSetup()
    path = _place_of(given, problems_in_reach()) if isinstance(given, str) else given
    return OwnSetup(languages_file=_languages_file(Path(os.path.abspath(path))))


def _languages_file(start: Path) -> str:
    workspace = find_workspace(start)
    return str(file) if workspace and os.path.isfile(file := workspace / "languages.yaml") else ""


def _note_on_languages(setup: OwnSetup) -> list[str]:
    here = _languages_file(Path.cwd())
    if not here or (setup.languages_file and os.path.samefile(here, setup.languages_file)):
        return []
    return [f"ignored {_short(Path(here))}: the problem lies outside that workspace"]


def _problem_above(folder: Path, languages: Languages) -> tuple[Path, Problem] | None:
    """The problem that a plain folder lies in, with its own folder."""
    home = next((above for above in folder.resolve().parents[:4] if _holds_a_problem(above)), None)
    try:
        return (_short(home), _load_folder(_short(home), languages)) if home else None
    except UsageError:
        return None


def _with_editors_tests(plain: Problem, folder: Path, submission: Path | None) -> Problem:
    """Plain tests come first."""
    from ojharness.problems.formats import cph

    if not (plain.tests or plain.test_faults):
        saved = cph.saved_in(folder, submission)
        return cph.load_cph(saved) if saved else plain
    if submission and cph.saved_for(folder / submission.name):
        note = (
            f"{folder} has tests of its own; for those of CPH, name {folder / submission.name} as the problem"
        )
        return plain.with_notes(note)
    return plain


def _load_path(path: Path, languages: Languages) -> Problem:
    if path.is_dir():
        return _load_folder(path, languages)
    if path.name.lower() in (*SPEC_NAMES, "problem.xml"):
        return _load_folder(path.parent, languages, is_yaml=path.suffix.lower() != ".xml")
    if _is_zip(path):
        return _load_zip(path, languages)
    if path.name.lower() in foreign.CMS_NAMES and foreign.cms_settings(path.parent) and not is_spec(path):
        return _load_folder(path.parent, languages)
    if foreign.foreign_settings([path]) and not is_spec(path):
        if foreign.reader_of(path):
            return _load_folder(path.parent, languages)
        foreign.refuse_if_foreign(path.parent)
    if path.suffix.lower() in (".yaml", ".yml") or is_spec(path):
        # The user has named the spec, so it may be a link itself.
        places = map(os.path.realpath, (path.parent, path))
        with reading_within(Boundary(places, may_name_outside=True)):
            return load_spec(path, languages)
    from ojharness.problems.formats import cph

    if saved := path if path.suffix.lower() == cph.ENDING else cph.saved_for(path):
        with reading_within(around(path if saved == path else path.parent)):
            return cph.load_cph(saved)
    if path.suffix.lower() in ENDINGS or not (path.suffix or os.access(path, os.X_OK)):
        from ojharness.problems.formats.statements.named import load_statement

        return load_statement(path)
    raise UsageError(
        f"{path}: a PROBLEM is an id, a YAML spec, a folder, a zip or a statement; is the problem left out?"
    )


def _is_zip(path: Path) -> bool:
    if not os.path.isfile(path):
        return False
    return path.suffix.lower() in (".zip", ".kpp") or start_of(path, 4) == b"PK\x03\x04"


def _unpacked(archive: Path) -> tuple[Path, Diagnostics]:
    from ojharness.base.archives import MAX_PACKAGE_BYTES, unpack

    return unpack(archive, MAX_PACKAGE_BYTES, _may_decide_a_verdict)


def _content_of(top: Path) -> Path:
    """The folder of an unpacked zip that holds its problem, or its problems."""
    folder = top
    while len(inside := [entry for entry in folder.iterdir() if not is_litter(entry.name)]) == 1:
        if not inside[0].is_dir() or _is_kattis(folder, None):
            break
        folder = inside[0]
    # Library Checker files its problems by category, beside the headers that they share.
    packages = _packages_in(folder) or [
        inner
        for category in _subfolders(folder)
        for inner in _packages_in(category)
        if (inner / "info.toml").exists()
    ]
    is_one = len(packages) == 1 and not _holds_a_problem(folder)  # With a README beside it, say.
    return packages[0] if is_one else folder


def _load_zip(path: Path, languages: Languages, inner: Path | None = None) -> Problem:
    """`inner` names one of its folders, where it has several problems."""
    top, diagnostics = _unpacked(path)
    folder = path_inside(top, str(inner), str(path)) if inner else _content_of(top)
    if not folder.is_dir():
        raise UsageError(f"{path}: it has no folder called {inner}")
    named = top if inner or problems_under(folder) else folder

    def as_named(text: str) -> str:
        """The user knows the zip, and not our copy of it."""
        return text.replace(str(named), str(path))

    try:
        with reading_within(around(top)):
            problem = _load_folder(folder, languages)
    except UsageError as error:
        raise UsageError(as_named(str(error))) from None
    diagnostics.extend(Diagnostics(problem.diagnostics).reworded(as_named))
    has_pid = problem.kind == "hydro" and (folder / "problem.yaml").exists() and problem.id != folder.name
    id = problem.id if problem.kind in ("polygon", "cms") or has_pid or inner else path.stem
    problem = replace(problem, archive=os.path.abspath(path), tests_folder=None, in_workspace=False)
    return replace(problem, id=id, diagnostics=tuple(diagnostics))


def _may_decide_a_verdict(name: str) -> bool:
    """Whether a file of a package, by its path, may be more than documentation or a tool's leftover."""
    parts = name.split("/")
    is_hidden = any(is_litter(part) and part != ".timelimit" for part in parts)
    return not (is_hidden or re.search(_DOCUMENTS, name))


def _load_folder(folder: Path, languages: Languages, *, is_yaml: bool = False) -> Problem:
    """`is_yaml` says that the user named its problem.yaml, and not a problem.xml that lies beside that."""
    files = {
        path.name.lower(): path
        for path in sorted(folder.iterdir())
        if path.name.lower().startswith("problem.")
    }
    specs = distinct_files(files[name] for name in SPEC_NAMES if name in files and not files[name].is_dir())
    if len(specs) > 1:
        raise UsageError(f"{folder}: it has both {specs[0].name} and {specs[1].name}; keep one")
    spec = specs[0] if specs else None
    # A package that was converted for another judge keeps Polygon's file under a longer name.
    polygon = None if is_yaml else files.get("problem.xml.polygon") or files.get("problem.xml")
    real = folder.resolve()
    # Early CMS tasks have their settings beside their folder.
    with reading_within(Boundary([real, real.parent / f"{real.name}.yaml"])):
        if polygon or not spec or _is_kattis(folder, spec) or foreign.settings_that_we_read(folder) == spec:
            problem = _load_package(folder, polygon, spec, languages)
            contract = folder / "contract.yaml"
            return add_contract(problem, contract, is_packaged=True) if contract.is_file() else problem
    return _load_native(spec, languages)


def _load_package(folder: Path, polygon: Path | None, spec: Path | None, languages: Languages) -> Problem:
    """A folder in any format but our own."""
    if polygon:
        from ojharness.problems.formats.polygon.reader import load_polygon

        problem = load_polygon(polygon, languages)
        return problem.with_notes(f"ignored {spec}: name it to use it") if spec else problem
    if not spec and (settings := foreign.cms_settings(folder)):
        from ojharness.problems.formats.cms.reader import load_cms

        return load_cms(folder, settings, languages)
    file = foreign.settings_that_we_read(folder)
    if file and spec in (None, file) and not _is_kattis(folder, None):
        reader = importlib.import_module(f"{__package__}.{foreign.reader_of(file)}")
        return cast(Problem, reader.load(folder, file, languages))
    if _is_kattis(folder, spec):
        from ojharness.problems.formats.kattis.reader import load_kattis

        return load_kattis(folder, spec, languages)
    return _load_plain(folder)


def _is_kattis(folder: Path, spec: Path | None) -> bool:
    """Our own format has a problem.yaml too, so the keys decide where the folders do not."""
    has_folders = any((folder / name).is_dir() for name in _KATTIS_FOLDERS)
    if spec is None:
        return has_folders
    if not has_folders:
        return bool(re.search(rb"(?m)^problem_format_version:", to_unix(start_of(spec, MAX_BYTES))))
    keys = read_spec(spec).fields().keys()
    is_ours = keys <= set(KEYS) and bool(keys - {"name", "source", "limits", "validator", *CREDITS})
    return not is_ours or ((folder / "data/secret").is_dir() and "testcases" not in keys)


def _load_native(spec: Path, languages: Languages) -> Problem:
    real = spec.parent.resolve()
    try:
        has_parts = any(
            (real.parent.parent / part / real.name).is_dir() for part in ("solutions", "testcases")
        )
        if real.parent.name != "problems" or not (spec.name == "problem.yaml" or has_parts):
            with reading_within(Boundary([real], may_name_outside=True)):
                return load_spec(spec, languages)
        # Not the whole workspace: any folder that has a problems/ is one, and that may be the user's home.
        parts = [real.parents[1] / part for part in ("problems", "solutions", "testcases")]
        with reading_within(Boundary(parts, may_name_outside=True)):
            problem = load_workspace_problem(_short(real.parents[1]), real.name, spec.name, languages)
    except UsageError:
        if not is_spec(spec):
            for folder in (spec.parent, spec.parent / "testdata"):
                foreign.refuse_if_foreign(folder)
        raise
    # Nothing is ever written inside the installed package, nor in a checkout from outside it.
    elsewhere = real.parents[1] == bundled_workspace() and (
        real.is_relative_to(_PACKAGE) or not Path.cwd().is_relative_to(real.parents[1])
    )
    return replace(problem, tests_folder=None, in_workspace=False) if elsewhere else problem


def _load_plain(folder: Path) -> Problem:
    foreign.refuse_if_foreign(folder)
    for inner in (inner for inner in _subfolders(folder) if not is_litter(inner.name)):
        if _holds_a_problem(inner):
            raise UsageError(f"{folder}: this folder holds problems; name one, such as {inner}")
        foreign.refuse_if_foreign(inner)
    return load_plain(folder)


def _packages_in(folder: Path) -> list[Path]:
    return [inner for inner in _subfolders(folder) if not is_litter(inner.name) and _holds_a_problem(inner)]


def _holds_a_problem(folder: Path) -> bool:
    marks = (*SPEC_NAMES, "problem.xml", "data/secret")
    is_marked = any(os.path.exists(folder / name) for name in marks)
    return is_marked or bool(foreign.cms_settings(folder) or foreign.settings_that_we_read(folder))


def _with_suspicions(problem: Problem) -> Problem:
    """A tolerance so wide that it is likelier a lost minus sign, and points that nothing can earn."""
    doubts = Diagnostics()
    for tolerance in dict.fromkeys(
        one.tolerance for one in (problem.comparison, *map(problem.comparison_for, problem.tests))
    ):
        if tolerance and ((tolerance.relative or 0) >= 1 or (tolerance.absolute or 0) >= 100):
            widest = max(tolerance.relative or 0, tolerance.absolute or 0)
            doubts.warning(
                f"a tolerance of {widest:g} accepts nearly any number; is a minus sign missing, as in 1e-6?"
            )
    planned = {entry.name for entry in problem.plan if entry.generator}
    for group in problem.scoring.members if problem.scoring and problem.tests else ():
        if isinstance(group, Group) and group.points and not (group.members or group.needs):
            message = f"the group {group.name} has no tests, so nothing earns its {group.points:g} points"
            if group.name in planned:
                doubts.warning(f"{message}; `judge build` makes them", code=Code.NEEDS_BUILD)
            else:
                doubts.warning(message)
    return problem.with_diagnostics(doubts)


def _subfolders(folder: Path) -> Iterator[Path]:
    if os.path.isdir(folder) and os.access(folder, os.R_OK):
        yield from sorted(filter(os.path.isdir, folder.iterdir()), key=lambda path: natural_key(path.name))


def _short(path: Path) -> Path:
    """Relative to the current folder if it lies inside, since messages show it."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
