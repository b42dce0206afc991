"""Moodle's grading worksheet, whose columns are known by their order and contents in any language.

They are: the participant, the name (unless marking is blind), further ids, the status, the group (if teams
hand in), the marker, the grade, and the maximum grade or the scale.
"""

import re
from collections.abc import Sequence

# "Participant 12", "Teilnehmer/in12" or "参加者12", but not the user names "s12" and "student12".
_PARTICIPANT = re.compile(r"([^\d@]+ |[A-Z][^\d@]{5,}|[^\x00-\x7f][^\d@]+)\d+")
_NUMBER = re.compile(r"\d[\d.,\u066b]*")
_DURATION = re.compile(r"\d+ ?[^\W\d]")
_DATE = re.compile(r"\d{4}|\d:\d\d")


def participant_column(rows: Sequence[Sequence[str]], among: Sequence[int]) -> int | None:
    """The first of these columns in which every student is a participant with a number."""
    for column in among:
        words = {found and found[1] for found in (_PARTICIPANT.fullmatch(row[column]) for row in rows)}
        if len(words) == 1 and None not in words:
            return column
    return None


def worksheet_columns(rows: Sequence[Sequence[str]]) -> dict[str, int]:
    """The columns by their English headings, or nothing if these rows of students are no worksheet's."""
    columns = list(zip(*rows, strict=True))
    last = next((at for at in range(3, len(columns)) if _ends_grade(columns[at - 1], columns[at])), None)
    if last is None or participant_column(rows, [0]) is None:
        return {}
    grade = last - 1
    found = {"identifier": 0, "grade": grade, "scale" if "\n" in rows[0][last] else "maximumgrade": last}
    are_distinct = 2 * len(set(map(state_in, columns[1]))) > len(rows)
    if grade > 2 and are_distinct:
        found["fullname"] = 1
    worded = [at for at in range(1 + ("fullname" in found), grade) if _are_statuses(columns[at])]
    status = max(worded, key=lambda at: any(" - " in cell for cell in columns[at]), default=None)
    if status is None:
        return {} if any(columns[grade]) else found  # It may be any table whose last test all have passed.
    return found | {"status": status} | ({"group": status + 1} if status + 1 < grade else {})


def state_in(status: str) -> str:
    """Whether there is a submission, in Moodle's words, without the remarks that follow."""
    return status.partition(" - ")[0]


def tells_lateness(status: str) -> bool:
    """Whether a submission's status has a duration, such as "2 hours late". An extension has a date."""
    return any(_DURATION.search(remark) and not _DATE.search(remark) for remark in status.split(" - ")[1:])


def _ends_grade(grades: Sequence[str], cells: Sequence[str]) -> bool:
    """Whether `cells` are the maximum of the `grades`, or their scale, which has a line for each step."""
    if len(set(cells)) > 1:
        return False
    if "\n" in cells[0]:
        return all(grade in ("", *cells[0].split("\n")) for grade in grades)
    return bool(_NUMBER.fullmatch(cells[0])) and all(
        _NUMBER.fullmatch(one) for one in grades if one.strip("-")
    )


def _are_statuses(cells: Sequence[str]) -> bool:
    """Unlike user names, addresses and numbers, they are words of a sentence."""
    states = set(map(state_in, cells))
    return all(state and not state[0].islower() and not re.search(r"[\d@]", state) for state in states)
