"""Finds the students who may have handed in something that is not graded as theirs, and so get no 0."""

import re
from collections.abc import Iterator, Mapping

from ojharness.classroom.class_list import ClassList, Student
from ojharness.classroom.download import Download
from ojharness.classroom.files import is_data, is_document
from ojharness.classroom.hand_in import HandIn
from ojharness.classroom.labels import Labels
from ojharness.classroom.names import name_key, short_forms, words_of
from ojharness.classroom.worksheet import state_in

_TEAM_WORD = re.compile(r"(?i)team|group|grupp|grupo|groep|[eé]quip|小组|\band\b|[&+]")
_TEACHERS_WORD = re.compile(
    r"\b(?:rubric|instructions?|notes?|grades|grading|marks|marking|roster|class|syllabus|handout|index"
    r"|statement|task|problem|assignment|spec|feedback)\b"
)
_LARGEST_TEAM = 8  # A larger group of the roster is a section.

_Fits = Mapping[HandIn, list[Student]]  # The students whom each hand-in fits.
_Doubt = tuple[Student, str]


class Doubts:
    """Looks over a class whose hand-ins have been given out."""

    def __init__(self, download: Download, students: ClassList, labels: Labels) -> None:
        self._layout, self._class, self._labels = download.layout, students, labels

    def record(self, fits: _Fits) -> None:
        """Sets each student's `doubt` to the most specific reason, and notes work that was passed over."""
        taken = {student.hand_in for student in self._class.students}
        for hand_in, students in fits.items():
            if not (hand_in in taken or hand_in.is_aside or self._has_system_id(hand_in)):
                self._note_passed_over(hand_in, students)
        for doubts in (self._by_name(fits), self._by_roster(), self._of_everyone(fits)):
            for student, doubt in doubts:
                student.doubt = student.doubt or doubt

    def _note_passed_over(self, hand_in: HandIn, fitting: list[Student]) -> None:
        """Notes it for the students who have other work graded, and may have meant this instead."""
        alike = self._labels.resembling(hand_in.id)
        for student in fitting or alike[:1]:
            if student.hand_in:
                student.notes.append(f"{hand_in.entries[0]} may be theirs too, and was not graded")
        named = self._labels.mentioned(hand_in.id)
        if not fitting and len(named) == 1 and all(one.hand_in for one in alike):
            named[0].other_work = hand_in.entries[0]

    def _by_name(self, fits: _Fits) -> Iterator[_Doubt]:
        for hand_in, students in fits.items():
            if not students and self._has_system_id(hand_in):
                students = self._class.with_name(hand_in.name)
            elif not students:
                students = self._labels.resembling(hand_in.name or hand_in.id)
            for student in students:
                if student.hand_in is not hand_in:
                    yield student, f"{hand_in.entries[0]} may be theirs, and was not graded"

    def _by_roster(self) -> Iterator[_Doubt]:
        roster, students = self._class.roster, self._class.students
        states = {one: state_in(roster.cell(one.rows[0], ["status"])) for one in students}
        submitted = {state for one, state in states.items() if one.hand_in and state and roster.is_worksheet}
        for student in (one for one in students if not one.hand_in):
            mates = self._class.teammates_of(student)
            if len(mates) < _LARGEST_TEAM and (mate := next((one for one in mates if one.hand_in), None)):
                yield student, f"{mate.name} is in their group, and may have handed in for both"
            elif states[student] in submitted:
                yield (
                    student,
                    f"the worksheet says '{states[student]}', but the download has nothing of theirs",
                )

    def _of_everyone(self, fits: _Fits) -> Iterator[_Doubt]:
        """A nickname or a team's name may stand for anyone. Only a system's id rules a student out."""
        unmatched = [one for one, students in fits.items() if not students and self._may_be_work(one)]
        teams = [one for one, students in fits.items() if self._may_be_team(one, students)]
        anyones = [one for one in unmatched if not self._has_system_id(one)]
        for student in self._class.students:
            possible = anyones if self._class.key_of(student) else unmatched
            if teams and not student.hand_in:
                yield student, f"{_one_of(teams)} may be a team's, and the roster does not say who is in it"
            elif possible:
                yield student, f"{_one_of(possible)} matches nobody, and may be theirs"

    def _may_be_work(self, hand_in: HandIn) -> bool:
        """Where students name their own files, a document may be one's unless it is named as a teacher's."""
        if not hand_in.is_aside:
            return True
        name = hand_in.entries[0]
        is_teachers = _TEACHERS_WORD.search(" ".join(words_of(name))) or self._labels.is_title(hand_in.id)
        return self._layout == "plain" and is_document(name) and not (is_teachers or is_data(name))

    def _has_system_id(self, hand_in: HandIn) -> bool:
        """Whether a system gave it a name and an id, and the roster has ids of that kind."""
        return bool(hand_in.name) and self._class.key is not None

    def _may_be_team(self, hand_in: HandIn, students: list[Student]) -> bool:
        name = hand_in.name or hand_in.id
        if hand_in.is_aside or self._class.teams_called(name) or self._class.with_name(name):
            return False
        if self._layout == "canvas" and hand_in.name and students:  # It gives a team one member's id.
            return name_key(name) not in short_forms(students[0].name, 2)
        if self._layout != "canvas" and hand_in.name and not students:
            return bool(self._class.with_key(hand_in) or _TEAM_WORD.search(name) or not name.split()[1:])
        is_own_id = not hand_in.name and (self._class.with_id(name) or self._class.with_key(hand_in))
        return not is_own_id and bool(_TEAM_WORD.search(name.replace("_", " ")))


def _one_of(hand_ins: list[HandIn]) -> str:
    first = hand_ins[0].entries[0]
    return f"{first} (and {len(hand_ins) - 1:,} more)" if hand_ins[1:] else first
