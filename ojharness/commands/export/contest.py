"""A contest's packages: side by side in a folder, or as a zip of zips, which DOMjudge imports one by one."""

import re
import shutil
import unicodedata
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.atomic_files import AtomicFiles
from ojharness.base.cache import new_scratch, remove_tree
from ojharness.errors import UsageError
from ojharness.model import Problem
from ojharness.options import Options
from ojharness.problems.contests import Broken, contest_result, work_on_each
from ojharness.results import ContestResult, FilesWritten

Export = Callable[[Problem, Path, Options], FilesWritten]

_OUR_MARK = b"packages exported by judge"


def export_each(
    problems: Iterable[Problem | Broken], out: Path, options: Options, export: Export
) -> ContestResult:
    if out.suffix.lower() != ".zip":
        return _into(problems, out, "", options, export)
    if out.exists() and not _is_ours(out):
        raise UsageError(f"{out} exists, and is no export of a contest. Remove it, or choose another --out")
    scratch = new_scratch()
    try:
        result = _into(problems, scratch, ".zip", options, export)
        outcomes = [
            replace(one, result=replace(one.result, folder=f"{out}/{Path(one.result.folder).name}"))
            if isinstance(one.result, FilesWritten)
            else one
            for one in result.problems
        ]
        if not result.ok and (out.exists() or not any(one.result for one in outcomes)):
            unwritten = f"{out} is not written, since a problem would be missing from it"
            return replace(result, problems=outcomes, notes=[*result.notes, unwritten])
        _write_zip(sorted(scratch.glob("*.zip")), out)
        return replace(result, problems=outcomes, written=str(out))
    finally:
        remove_tree(scratch)


def _into(
    problems: Iterable[Problem | Broken], folder: Path, ending: str, options: Options, export: Export
) -> ContestResult:
    taken: dict[str, str] = {}

    def export_one(problem: Problem, options: Options) -> FilesWritten:
        letters = unicodedata.normalize("NFKD", problem.id).lower()
        name = re.sub(r"[^a-z0-9]", "", letters) or f"problem{len(taken) + 1}"  # All that Kattis allows.
        if name in taken:
            raise UsageError(
                f"its package would be called {name}, like that of {taken[name]}; export it alone"
            )
        taken[name] = problem.id
        return export(problem, folder / f"{name}{ending}", options)

    return contest_result(work_on_each(problems, options, export_one))


def _is_ours(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == _OUR_MARK
    except (OSError, zipfile.BadZipFile):
        return False


def _write_zip(packages: list[Path], out: Path) -> None:
    with AtomicFiles(out.parent) as atomic:
        with atomic.writing(out.name) as stream, zipfile.ZipFile(stream, "w") as archive:
            archive.comment = _OUR_MARK
            for package in packages:
                entry = zipfile.ZipInfo(package.name)  # With a fixed date, so that the bytes repeat.
                entry.file_size, entry.external_attr = package.stat().st_size, 0o644 << 16
                with package.open("rb") as source, archive.open(entry, "w") as target:
                    shutil.copyfileobj(source, target)
        atomic.commit()
