"""A class's marks as CSV: the teacher's own roster filled in, or else a row for each student."""

import csv
import io
import itertools
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence

from ojharness.base.text import clip, printable
from ojharness.classroom.mark_column import STATUS, MarkColumn, is_blank
from ojharness.classroom.names import words_of
from ojharness.classroom.roster import Roster, plain
from ojharness.reports.as_csv import as_inert_text
from ojharness.reports.wording import outcome_of
from ojharness.results import GradeResult, StudentResult

_READ_ONLY = "(read only)"  # Canvas passes over a column that has this for its points.
_HARMLESS = re.compile(r"-|[+-]?\d[\d.,]*%?")
_KEPT = ("ex", "n/a")  # Excused, and not assigned.


def render_marks(result: GradeResult) -> bytes:
    headings = "id name score max_score late status verdict passed tests submission message notes"
    rows = (
        [
            one.id,
            one.name,
            _figure(one.score),
            _figure(result.max_score),
            "late" * one.late,
            one.status,
            one.submission.verdict if one.submission else "",
            str(one.passed) if one.submission else "",
            str(result.counted_tests),
            printable(one.submission.path, "") if one.submission else "",
            printable(outcome_of(one), ""),
            printable("; ".join(one.notes), ""),
        ]
        for one in result.students
    )
    return _table([headings.split(), *rows], ",")


def render_roster(
    result: GradeResult, roster: Roster, places: Sequence[Sequence[int]], column: MarkColumn
) -> bytes:
    """`places` are each student's rows. A mark that is there already gives way only to a program's."""
    headings, rows = list(roster.headings), [list(row) for row in roster.rows]
    has_commas = roster.delimiter == ";" and not any(
        re.fullmatch(r"\d+\.\d\d?", plain(cell)) for row in rows for cell in row
    )

    def figure(value: float | None) -> str:
        return _figure(value).replace(".", ",") if has_commas else _figure(value)

    def added(heading: str, points: str) -> int:
        headings.append(heading)
        for number, row in enumerate(rows):
            row.append(points if number == roster.points_row else "")
        return len(headings) - 1

    marks = added(column.heading, figure(result.max_score)) if column.place is None else column.place
    known = (at for at, heading in enumerate(headings) if words_of(heading) == STATUS.split())
    status = next(known, None) or added(STATUS, _READ_ONLY)
    scale = column.points / result.max_score if column.points and result.max_score else 1.0
    for student, own in zip(result.students, places, strict=True):
        for row in (rows[number] for number in own):
            is_kept = plain(row[marks]).lower() in _KEPT or not (student.submission or is_blank(row[marks]))
            old, row[status] = plain(row[marks]), _status(student)
            if is_kept:
                row[status] += f" (the mark {old} is kept)"
            elif student.score is not None:
                row[marks] = figure(student.score * scale)
                row[status] += f" (the mark was {old})" * (not is_blank(old) and _differ(old, row[marks]))
    teachers = set(range(len(roster.headings))) - {*roster.identity_columns, status}
    return _table([headings, *rows], roster.delimiter, teachers)


def describe_column(column: MarkColumn, max_score: float | None) -> str:
    if column.place is None:
        return f"the marks are in a new column, '{column.heading}'; --column names one that the gradebook has"
    if column.points == 0:
        return f"the marks are in the column '{column.heading}', unscaled, since it is worth 0 points"
    if column.points is None and max_score:
        return f"the marks are in the column '{column.heading}', out of {max_score:g}: it states no maximum"
    is_scaled = column.points and max_score and column.points != max_score
    return f"the marks are in the column '{column.heading}'" + (
        f", scaled from {max_score:g} to its {column.points:g} points" if is_scaled else ""
    )


def _differ(old: str, new: str) -> bool:
    try:
        return float(old.replace(",", ".")) != float(new.replace(",", "."))
    except ValueError:
        return True


def _status(student: StudentResult) -> str:
    words = (
        student.submission.verdict
        if student.submission and student.score is not None
        else outcome_of(student)
    )
    return printable(clip(words, 250), "") + ", late" * student.late


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


def _is_prose(cell: str) -> bool:
    """It can call no function and no other program."""
    return not re.search(r"[=@(|]", unicodedata.normalize("NFKC", cell))


def _table(rows: Iterable[Sequence[str]], delimiter: str, own: Collection[int] = ()) -> bytes:
    """With a byte order mark, without which Excel garbles names that are not ASCII.

    The `own` columns go back into the gradebook, so a comment's dash or a grade's plus must stay as it is.
    """

    def inert(column: int, cell: str) -> str:
        is_harmless = _HARMLESS.fullmatch(cell) or (column in own and _is_prose(cell))
        return cell if is_harmless else as_inert_text(cell)

    writer = csv.writer(table := io.StringIO(), delimiter=delimiter)
    writer.writerows(itertools.starmap(inert, enumerate(row)) for row in rows)
    return table.getvalue().encode("utf-8-sig", "backslashreplace")
