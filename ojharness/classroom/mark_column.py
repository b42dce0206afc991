"""Which column of a gradebook takes the marks, and what it is out of."""

import re
from collections.abc import Collection
from typing import NamedTuple

from ojharness.classroom.names import words_of
from ojharness.classroom.roster import CANVAS_ASSIGNMENT, MAXIMUM, Roster, plain
from ojharness.errors import UsageError

STATUS = "judge status"

# Blackboard has words before the points of a column that it calculates, as in "Total Pts: up to 90".
_BLACKBOARD = re.compile(
    r"(?P<title>.+?) \[[^\]]*?[:：] ?(?P<up_to>[^\d\]]*)(?P<points>[\d.,]+)[^\]]*\] ?\|\d+"
)
_OUT_OF = r"/|out of|of|ma[xk]s?\w*\.?|máx\w*\.?|sur|von|sobre|de|su|van|av|z|из|макс\w*\.?|满分"
_POINTS = r"pts?\.?|p\.?|pkt\.?|points|marks|pun[kt]\w+|pontos|poäng|балл\w*|分|点|점"
_MOST = r"(?P<points>\d[\d.,]*)"
_ASSIGNMENTS = (
    _BLACKBOARD,
    re.compile(r"(?i)[^\W\d]+ ?: (?P<title>.+) \((?:real|punkte|brut|reale)\)"),  # Moodle's gradebook
    re.compile(rf"(?P<title>.+) Points Grade <Numeric MaxPoints:{_MOST}.*>"),  # Brightspace
    re.compile(
        rf"(?i)(?P<title>.+?) ?[(\[（](?:{_OUT_OF})[:：]? ?{_MOST} ?(?:{_POINTS})?[)\]）]"
    ),  # Lab (/20)
    re.compile(rf"(?i)(?P<title>.+?) ?[(\[（]{_MOST} ?(?:{_POINTS})[)\]）]"),  # Lab (20 pts)
    re.compile(r"(?P<title>.+?) ?[(\[](?P<points>(?:[1-9][05]|100)(?:[.,]0+)?)[)\]]"),  # Lab [20]
    re.compile(r"(?P<title>.*\D) ?(?:/|\bout of|\bsur) ?(?P<points>\d+)"),  # Note /20
    CANVAS_ASSIGNMENT,
)
# Canvas imports no column whose heading holds one of these, even if it is an assignment's.
_CANVAS_TOTAL = re.compile(r"(?:Current|Final) (?:Score|Points|Grade)|Override (?:Score|Grade)")
_TOTALS = (["total"], ["weighted", "total"], ["overall", "grade"])
_SUMS = (["sum"], ["total"], ["average"], ["mean"], ["median"])  # A problem may be called so too.
_OURS = " (judge)"
_GRADE = ("grade", "score", "mark", "marks", "points", "bewertung", "calificacion", "nota", "成绩")
_AWAITING = ("needs grading", "needs marking")


class MarkColumn(NamedTuple):
    """Where the marks go."""

    heading: str
    place: int | None = None  # None for a new column.
    points: float | None = None  # What the gradebook says that it is out of.


def find_column(roster: Roster, titles: Collection[str], named: str | None) -> MarkColumn:
    """`titles` are the problem's names, its id first. Marks of another assignment are never replaced."""
    # In Canvas's "Lab (20)", the number is an id.
    is_canvas = roster.points_row is not None or roster.columns(["student", "id"]) == [0, 1]
    forms = (CANVAS_ASSIGNMENT, *_ASSIGNMENTS) if is_canvas else _ASSIGNMENTS
    assignments = {
        column: found
        for column, heading in enumerate(roster.headings)
        if (found := next(filter(None, (form.fullmatch(plain(heading)) for form in forms)), None))
    }
    titled = {
        column: words_of(assignments[column]["title"] if column in assignments else heading)
        for column, heading in enumerate(roster.headings)
    }
    if named is not None:
        columns = _called(named, roster, titled)
    elif roster.is_worksheet:
        columns = roster.columns(["grade"])
    else:
        imported = {at: words for at, words in titled.items() if _is_imported(roster, at)}
        graded = [at for at in assignments if at in imported and titled[at] not in _TOTALS]
        columns = _meant_for(titles, roster, imported, graded)
    if len(columns) != 1:
        title = next(iter(titles))
        title = title.lower() if _CANVAS_TOTAL.search(title) else title
        return MarkColumn(named or title + _OURS * (words_of(title) in titled.values()))
    [column] = columns
    stated = [
        assignments[column].groupdict().get("points") or "" if column in assignments else "",
        "" if roster.points_row is None else roster.rows[roster.points_row][column],
        roster.cell(roster.students[0], MAXIMUM),
    ]
    points = (_number(text, "." if roster.delimiter == ";" else ",") for text in stated)
    return MarkColumn(
        plain(roster.headings[column]), column, next((n for n in points if n is not None), None)
    )


def require_numeric_grades(roster: Roster) -> None:
    if roster.is_worksheet and roster.columns(["scale"]):
        raise UsageError(
            f"{roster.path}: this assignment is graded on a scale of words, so Moodle would import no mark; "
            "set its grade type to Point, and download the worksheet again"
        )


def is_blank(cell: str) -> bool:
    return plain(cell).lower() in ("", "-", "in progress", *_AWAITING)


def awaits_grading(roster: Roster, column: MarkColumn, row: int) -> bool:
    """Whether Blackboard says that the student has handed in."""
    return column.place is not None and plain(roster.rows[row][column.place]).lower().startswith(_AWAITING)


def _meant_for(
    titles: Collection[str], roster: Roster, titled: dict[int, list[str]], assignments: list[int]
) -> list[int]:
    """The columns that may be the problem's, among those that are `titled`."""
    wanted = list(filter(None, map(words_of, titles)))
    sums = [at for at, words in titled.items() if words in _SUMS and at not in assignments]
    sums = [at for at in sums if roster.headings[at + 1 : at + 2] != [STATUS]]  # That one we added.
    taken = [*roster.identity_columns, *(at for at in sums if not _is_empty(roster, at))]
    if columns := [at for at, words in titled.items() if words in wanted and at not in taken]:
        return columns
    if columns := [at for at, words in titled.items() if words == words_of(next(iter(titles)) + _OURS)]:
        return columns
    # "Lab 2: Sum" is taken for "Sum" only while it is empty, since so is "Prefix Sum".
    empty = [at for at in assignments if _is_empty(roster, at)]
    if columns := [at for at in empty if any(_holds(titled[at], words) for words in wanted)]:
        return columns
    if maximum := roster.columns(MAXIMUM):  # Such a table is for one assignment.
        before = [at for at in titled if at + 1 == maximum[0] and _is_empty(roster, at)]
        return roster.columns(_GRADE)[:1] or before
    only = assignments or [at for at in roster.columns(_GRADE) if at in titled]
    return only if len(only) == 1 and _is_empty(roster, only[0]) else []


def _is_imported(roster: Roster, column: int) -> bool:
    """Whether the gradebook takes marks back from this column."""
    heading = plain(roster.headings[column])
    if roster.is_worksheet:
        return column in roster.columns(["grade"])
    if roster.points_row is not None:
        # In place of points, Canvas has "(read only)" in the teacher's language.
        points = plain(roster.rows[roster.points_row][column])
        is_read_only = bool(points) and not points[0].isdigit()
        return not (is_read_only or _CANVAS_TOTAL.search(heading) or heading == "Section")
    return not ((found := _BLACKBOARD.fullmatch(heading)) and found["up_to"].strip())


def _called(name: str, roster: Roster, titled: dict[int, list[str]]) -> list[int]:
    """The column that `--column` names, or none if it is new."""
    words = words_of(name)
    columns = [at for at, heading in enumerate(roster.headings) if words_of(heading) == words]
    columns = columns or [column for column, title in titled.items() if title == words]
    if not words or (len(columns) == 1 and columns[0] in roster.identity_columns):
        raise UsageError(f"--column: '{name}' cannot hold marks")
    imported = [at for at in columns if _is_imported(roster, at)]
    if roster.is_worksheet and not imported:
        grade = roster.headings[roster.places["grade"]]
        raise UsageError(f"--column: Moodle imports marks only from '{grade}', and not from '{name}'")
    if not imported and (columns or (roster.points_row is not None and _CANVAS_TOTAL.search(name))):
        raise UsageError(f"--column: the gradebook fills '{name}' in itself, and would not import its marks")
    if len(imported) > 1:
        headings = " and ".join(f"'{roster.headings[column]}'" for column in imported[:3])
        raise UsageError(f"--column: '{name}' may be {headings} of {roster.path}")
    return imported


def _holds(words: list[str], part: list[str]) -> bool:
    return any(words[start : start + len(part)] == part for start in range(len(words)))


def _is_empty(roster: Roster, column: int) -> bool:
    cells = (roster.rows[row][column] for row in roster.students)
    # Blackboard puts the mark of an earlier attempt behind "Needs Grading".
    return all(is_blank(cell.partition("(")[0]) or plain(cell).upper() in ("EX", "N/A") for cell in cells)


def _number(text: str, thousands: str) -> float | None:
    """A point or a comma may begin the decimals. Before just three digits, `thousands` does not."""
    if not (parts := re.fullmatch(r"(\d[\d.,]*?)(?:([.,\u066b])(\d+))?", plain(text))):
        return None
    whole, mark, decimals = re.sub("[.,]", "", parts[1]), parts[2], parts[3] or "0"
    if mark == thousands and len(decimals) == 3 and len(whole) == 1 and whole != "0":
        return float(whole + decimals)
    return float(f"{whole}.{decimals}")
