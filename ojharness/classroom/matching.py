"""Gives each hand-in to the student or team whose it surely is. Any other is nobody's, with the reason."""

from collections.abc import Collection
from typing import NamedTuple

from msgspec.structs import replace

from ojharness.classroom.class_list import ClassList, Student, key_column
from ojharness.classroom.doubts import Doubts
from ojharness.classroom.download import Download
from ojharness.classroom.files import stem_of
from ojharness.classroom.hand_in import HandIn
from ojharness.classroom.labels import Labels
from ojharness.classroom.names import is_garbled_form, name_key, short_forms
from ojharness.classroom.roster import Roster

Matched = tuple[list[Student], list[tuple[HandIn, str]]]  # With why each of those is nobody's.


class _Fit(NamedTuple):
    """The students whom a hand-in fits. It is theirs if they are one student, or one team."""

    students: list[Student]
    is_team: bool = False


def match(download: Download, roster: Roster | None, titles: Collection[str] = ()) -> Matched:
    """`titles` are the problem's names, which a folder may bear beside its student's."""
    if roster:
        return _Matcher(download, roster, titles).match()
    students = [
        Student(one.id, one.name or one.id, one, one.late) for one in download.hand_ins if not one.is_stray
    ]
    reason = "it is not named as a student's work is"
    return students, [(one, reason) for one in download.hand_ins if one.is_stray]


class _Matcher:
    """Matches what a system named by its id, and what a person named by the words of the name."""

    def __init__(self, download: Download, roster: Roster, titles: Collection[str]) -> None:
        self._download = download
        if download.layout != "moodle":  # Then "Student 12" is an id as it stands.
            roster = replace(roster, has_participants=False)
        proper = [one for one in download.hand_ins if not one.is_stray]
        self._class = ClassList(roster, None if download.layout == "plain" else key_column(roster, proper))
        self._labels = Labels(self._class, [one.id for one in proper], titles)

    def match(self) -> Matched:
        fits = {hand_in: self._fit(hand_in) for hand_in in self._download.hand_ins}
        fits |= self._ambiguous(fits)
        offers: dict[Student, list[HandIn]] = {}
        for hand_in, fit in fits.items():
            for student in fit.students if fit.is_team or len(fit.students) == 1 else ():
                offers.setdefault(student, []).append(hand_in)
        for student, offered in offers.items():
            # A document, or a file that the teacher added, counts only for a student who has nothing else.
            programs = [one for one in offered if not one.is_aside] or offered
            hand_in, *rivals = [one for one in programs if not one.is_stray] or programs
            if not rivals:
                student.hand_in = hand_in
                student.late = hand_in.late or self._class.roster.is_late(student.rows[0])
        doubts = Doubts(self._download, self._class, self._labels)
        doubts.record({hand_in: fit.students for hand_in, fit in fits.items()})
        taken = {student.hand_in for student in self._class.students}
        left = [hand_in for hand_in in fits if hand_in not in taken]
        return self._class.students, [(one, self._why_nobodys(one, fits[one], offers)) for one in left]

    def _fit(self, hand_in: HandIn) -> _Fit:
        people = self._people(hand_in)
        name = hand_in.name or hand_in.id
        teams = self._class.teams_called(name) if hand_in.name or not name.isdigit() else []
        if len(teams) == 1 and set(people) <= set(teams[0]):
            return _Fit(teams[0], is_team=True)
        return _Fit(list(dict.fromkeys([*people, *(one for team in teams for one in team)])))

    def _ambiguous(self, fits: dict[HandIn, _Fit]) -> dict[HandIn, _Fit]:
        """`Ann Lee` is Ann Lee's whole name, but also fits an Ann Lee Smith who has no other work."""
        with_work = {one for hand_in, fit in fits.items() if not hand_in.is_aside for one in fit.students}
        by_short_form: dict[str, list[Student]] = {}
        for student in self._class.students:
            for form in () if student in with_work else short_forms(self._class.name_of(student), 1):
                by_short_form.setdefault(form, []).append(student)
        names = {one: "".join(self._labels.personal_words(one.name or one.id)) for one in fits}
        by_id = {one for one in fits if self._class.with_id(one.id) or self._class.with_id(names[one])}
        goes_by_ids = len(by_id) > max(1, len(fits) / 2)  # Then `lee` is a user name, and no surname.
        ambiguous = {}
        for hand_in, fit in fits.items():
            is_sure = fit.is_team or self._class.with_key(hand_in) or (goes_by_ids and hand_in in by_id)
            rivals = [one for one in by_short_form.get(names[hand_in], ()) if one not in fit.students]
            if fit.students and rivals and not is_sure:
                ambiguous[hand_in] = _Fit([*fit.students, *rivals])
        return ambiguous

    def _people(self, hand_in: HandIn) -> list[Student]:
        layout = self._download.layout
        # GitHub's `alex-1` is not its `alex`, but folders such as `hw1-Jane Doe` only look like its own.
        has_user_names = self._class.key is not None or self._class.roster.columns(["githubusername"])
        if layout == "plain" or hand_in.is_stray or (layout == "github" and not has_user_names):
            # What seemed to be a later attempt, such as `alex_v2`, may be another student's id.
            attempts = map(stem_of, hand_in.entries) if hand_in.entries[1:] else ()
            return [one for name in (hand_in.id, *attempts) for one in self._labels.owners(name)]
        by_id = self._class.with_key(hand_in)
        if not by_id:  # A student with another id is only a namesake.
            namesakes = self._class.with_name(hand_in.name or hand_in.id)
            return [one for one in namesakes if not self._class.key_of(one)]
        if confirmed := [one for one in by_id if self._bears_name(hand_in, one)]:
            return confirmed
        if layout == "moodle":  # It numbers its teams apart from its participants.
            return []
        return [*by_id, *self._class.with_name(hand_in.name)]

    def _bears_name(self, hand_in: HandIn, student: Student) -> bool:
        """Moodle may put a group before the name, and calls the student `Participant_12` in blind marking."""
        participant = self._class.roster.cell(student.rows[0], ["identifier"])
        return (
            student in self._class.with_name(hand_in.name)
            or (self._download.layout == "moodle" and student in self._labels.mentioned(hand_in.name))
            or name_key(hand_in.label) == name_key(participant)
            or is_garbled_form(student.name, hand_in.name)
        )

    def _why_nobodys(self, hand_in: HandIn, fit: _Fit, offers: dict[Student, list[HandIn]]) -> str:
        if len(fit.students) > 1 and not fit.is_team:
            return f"it fits {' and '.join(map(str, fit.students[:3]))} alike"
        if fit.students:
            student = fit.students[0]
            if student.hand_in:
                return f"{student} has handed in {student.hand_in.entries[0]}"
            other = next(one for one in offers[student] if one is not hand_in)
            return f"both it and {other.entries[0]} fit {student}"
        if by_id := self._class.with_key(hand_in):
            return f"{hand_in.id} is the id of {by_id[0]}, but {hand_in.name} may be a team with that number"
        if by_name := self._class.with_name(hand_in.name):
            return f"nobody on the roster is {hand_in.id}, but {by_name[0]} has the name"
        if alike := self._labels.resembling(hand_in.name or hand_in.id):
            return f"it only partly matches {' and '.join(map(str, alike[:3]))}"
        return f"nobody on the roster is {hand_in.id}"
