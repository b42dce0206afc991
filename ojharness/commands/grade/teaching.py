"""The commands for teachers, with the files that they write. The command line and the API share them."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ojharness.base.blobs import PathName
from ojharness.base.cache import write_atomically
from ojharness.base.report_paths import require_writable
from ojharness.classroom.class_list import Student
from ojharness.classroom.feedback.disclosure import Feedback
from ojharness.classroom.files import is_passed_over
from ojharness.classroom.mark_column import find_column, require_numeric_grades
from ojharness.classroom.roster import read_roster
from ojharness.commands.grade.command import grade_class
from ojharness.errors import UsageError, describe_os_error
from ojharness.execution.programs.hidden_files import screened_for_students
from ojharness.execution.toolchains import MissingToolchain
from ojharness.judging.cases import drawing_styles
from ojharness.model import Problem
from ojharness.options import Options
from ojharness.reports.as_gradescope import render_gradescope
from ojharness.reports.gradebook import describe_column, render_marks, render_roster
from ojharness.reports.html.for_teaching import render_class_page, render_feedback_page
from ojharness.reports.wording import Styles
from ojharness.results import GradeResult, RunResult

_NAME_BYTES = 200


def grade(
    problem: Problem,
    folder: PathName,
    options: Options,
    *,
    roster: PathName | None = None,
    column: str | None = None,
    feedback: PathName | None = None,
    csv: PathName | None = None,
    html: PathName | None = None,
    **selection: Any,
) -> GradeResult:
    """Every slip that can be seen beforehand is refused before any program runs."""
    if column is not None and not (roster and csv):
        raise UsageError("--column names the column of --roster that --csv fills in, so it needs both")
    for flag, report in (("csv", csv), ("html", html)):
        if report is not None:
            require_writable(flag, report)
            if roster is not None and os.path.realpath(report) == os.path.realpath(roster):
                raise UsageError(f"--{flag} would overwrite the roster {roster}; give it another name")
    files, styles = _Files(), drawing_styles(problem)
    pages = None if feedback is None else _Pages(Path(feedback), Path(folder), files, styles)
    table = None if roster is None else read_roster(Path(roster))
    place = find_column(table, (problem.id, problem.name), column) if table else None
    if table and csv is not None:
        require_numeric_grades(table)
    own = [path for path in (roster, feedback, csv, html) if path is not None]
    graded = grade_class(
        screened_for_students(problem, download=os.fspath(folder)),
        folder,
        options,
        roster=table,
        column=place,
        on_feedback=pages.add if pages else None,
        own_files=own,
        **selection,
    )
    result, written = graded.result, []
    if csv is not None and table and place:
        result = replace(result, notes=[*result.notes, describe_column(place, result.max_score)])
        written += files.write(Path(csv), render_roster(result, table, graded.rows, place))
    elif csv is not None:
        written += files.write(Path(csv), render_marks(result))
    if html is not None:
        written += files.write(Path(html), render_class_page(result, problem.name, graded.sources, styles))
    written += (
        [os.fspath(feedback)] if feedback is not None and any(one.feedback for one in result.students) else []
    )
    return replace(result, written=written, write_errors=files.errors)


def with_gradescope(path: PathName, run: Callable[..., RunResult]) -> RunResult:
    """`run` judges one student, and takes `on_feedback`. The file is written however that ends."""
    require_writable("gradescope", path, (".json",))
    files, told = _Files(), list[Feedback]()

    def write(feedback: Feedback) -> None:
        told.append(feedback)
        files.write(Path(path), render_gradescope(feedback))

    try:
        result = run(on_feedback=write)
    except Exception as error:
        if not told:
            write(_about_failure(error))
        raise
    return replace(result, write_errors=[*result.write_errors, *files.errors])


def _about_failure(error: Exception) -> Feedback:
    """What a student is told when the judge could not grade. Any other error may quote a hidden test."""
    cause = f" The language is not installed: {error}." if isinstance(error, MissingToolchain) else ""
    message = f"The judge failed, which is not your fault.{cause} Ask your teacher to grade this again"
    return Feedback(problem="", title="", score=None, max_score=None, message=message)


class _Files:
    """Writes files whole or not at all. One that cannot be written costs no result."""

    def __init__(self) -> None:
        self.errors: list[str] = []

    def write(self, path: Path, data: bytes) -> list[str]:
        """Returns its path, if it was written."""
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.is_symlink() or (path.exists() and not path.is_file()):  # Such as /dev/stdout.
                path.write_bytes(data)
            else:
                write_atomically(path, data)
        except OSError as error:
            self.errors.append(f"{path}: cannot write it: {describe_os_error(error)}")
            return []
        return [str(path)]


class _Pages:
    """A folder with a page for each student."""

    def __init__(self, folder: Path, download: Path, files: _Files, styles: Styles) -> None:
        existing = next(place for place in (folder, *folder.absolute().parents) if place.exists())
        if not (existing.is_dir() and os.access(existing, os.W_OK)):
            raise UsageError(f"--feedback: cannot make or write to the folder {folder}")
        is_in_class = folder.resolve().is_relative_to(download.resolve()) and folder.is_dir()
        names = (name for name in os.listdir(folder) if not is_passed_over(name)) if is_in_class else ()
        if folder.resolve() == download.resolve() or any(not name.endswith(".html") for name in names):
            raise UsageError(f"--feedback needs a folder of its own, and {folder} holds students' work")
        self._folder, self._files, self._styles = folder, files, styles
        self._taken: set[str] = set()

    def add(self, student: Student, feedback: Feedback) -> str | None:
        path = self._folder / f"{self._name_for(student)}.html"
        return next(iter(self._files.write(path, render_feedback_page(feedback, self._styles))), None)

    def _name_for(self, student: Student) -> str:
        own = student.id if student.id == student.name else f"{student.name}_{student.id}"
        page = student.hand_in.page if student.hand_in else ""
        wanted = page if page and page.casefold() not in self._taken else own
        safe = re.sub(r'[\x00-\x1f/\\:*?"<>|]+', "_", wanted).strip(" .").lstrip("-") or "student"
        name = stem = safe.encode(errors="surrogateescape")[-_NAME_BYTES:].decode(errors="ignore")
        for number in range(2, len(self._taken) + 3):
            if name.casefold() not in self._taken:  # Some disks do not tell cases apart.
                break
            name = f"{stem}_{number}"
        self._taken.add(name.casefold())
        return os.fsdecode(name.encode())  # UTF-8 on disk, whatever the locale.
