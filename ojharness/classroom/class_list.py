"""The students of a roster, indexed by their ids, names and teams."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable

from msgspec import Struct

from ojharness.classroom.hand_in import HandIn
from ojharness.classroom.names import as_typed, letters_of, name_key, name_keys, words_of
from ojharness.classroom.roster import Roster
from ojharness.errors import UsageError


class Student(Struct, eq=False):
    """One student of the class, with what they handed in."""

    id: str
    name: str
    hand_in: HandIn | None = None
    late: bool = False
    rows: list[int] = []  # Of the roster, which has one for each section that a student is in.
    doubt: str = ""  # Why they may have handed in something that was not graded.
    other_work: str = ""  # Unmatched work that bears their name alone, and may be a later attempt.
    notes: list[str] = []  # For the teacher alone, since they name files that may be another student's.

    def __str__(self) -> str:
        return self.name if self.name == self.id else f"{self.name} ({self.id})"


class ClassList:
    """Finds the students who have an id, a name or a team. `key` is the column of the download's own ids."""

    def __init__(self, roster: Roster, key: int | None) -> None:
        self.roster, self.key = roster, key
        self.students = _students_of(roster, key)
        self._by_key = self._index(lambda one: id_keys(self.key_of(one)))
        self._by_id = self._index(lambda one: [key for id in self.ids_of(one) for key in id_keys(id)])
        self._by_name = self._index(lambda one: name_keys(self.name_of(one)))
        self._by_word = self._index(self.words_of)
        self._by_team = self._index(lambda one: [roster.group(row).casefold() for row in one.rows])
        self._teams = defaultdict(list)
        for name, members in self._by_team.items():
            self._teams[name_key(name)].append(members)

    def key_of(self, student: Student) -> str:
        return self.roster.id_in(student.rows[0], self.key)

    def ids_of(self, student: Student) -> list[str]:
        return [self.roster.id_in(student.rows[0], column) for column in self.roster.id_columns]

    def name_of(self, student: Student) -> str:
        """Empty if the roster has only ids."""
        return self.roster.name(student.rows[0])

    def words_of(self, student: Student) -> set[str]:
        """The words of their name and their ids."""
        ids = (id_key(id.partition("@")[0]) for id in self.ids_of(student))
        return set(words_of(" ".join((student.name, *ids))))

    def teammates_of(self, student: Student) -> list[Student]:
        teams = (self._by_team.get(self.roster.group(row).casefold(), []) for row in student.rows)
        return [one for team in teams for one in team if one is not student]

    def with_key(self, hand_in: HandIn) -> list[Student]:
        found = (self._by_key.get(id_key(id)) for id in (*hand_in.aliases, hand_in.id))
        return next(filter(None, found), [])

    def with_id(self, id: str) -> list[Student]:
        return self._by_id.get(id_key(id), [])

    def with_name(self, name: str) -> list[Student]:
        """Those whose whole name it is. Accents tell namesakes apart, but their absence does not."""
        alike = self._by_name.get(name_key(name), [])
        if name.isascii():
            return alike
        return [one for one in alike if letters_of(one.name) == letters_of(name)] or alike

    def with_word(self, word: str) -> list[Student]:
        return self._by_word.get(id_key(word), [])

    def teams_called(self, name: str) -> list[list[Student]]:
        return self._teams.get(name_key(name), [])

    def _index(self, keys_of: Callable[[Student], Iterable[str]]) -> dict[str, list[Student]]:
        index: dict[str, list[Student]] = {}
        for student in self.students:
            for key in dict.fromkeys(filter(None, keys_of(student))):
                index.setdefault(key, []).append(student)
        return index


def key_column(roster: Roster, hand_ins: list[HandIn]) -> int | None:
    """The column that has the ids of the hand-ins. Numbers may agree by chance, so names must not object."""
    named = {key for row in roster.students for key in name_keys(roster.name(row))}

    def agreement(column: int) -> int:
        rows = {key: row for row in roster.students for key in id_keys(roster.id_in(row, column))}
        found = confirmed = denied = 0
        for hand_in in hand_ins:
            id = next((key for key in map(id_key, (*hand_in.aliases, hand_in.id)) if key in rows), None)
            if id is not None:
                name = name_key(hand_in.name)
                is_confirmed = not id.isdigit() or name in name_keys(roster.name(rows[id]))
                found += 1
                confirmed += is_confirmed
                denied += not is_confirmed and name in named
        is_key = confirmed >= denied and (confirmed > 0 or 2 * found >= len(hand_ins))
        return found + confirmed if is_key else 0

    scores = {column: agreement(column) for column in roster.id_columns}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else None


def id_key(id: str) -> str:
    """An id as it is compared: without case, and without the zeros that a spreadsheet drops from a number."""
    key = unicodedata.normalize("NFKC", as_typed(id)).casefold().strip()
    return re.sub(r"^0+(?=\d+$)", "", key)


def id_keys(cell: str) -> list[str]:
    """An address also stands for the user name in it."""
    return [id_key(cell), id_key(cell.partition("@")[0])] if cell else []


def _students_of(roster: Roster, key: int | None) -> list[Student]:
    """One for each id, since a student has a row for each section."""
    students: dict[object, Student] = {}
    for row in roster.students:
        ids = (roster.id_in(row, column) for column in (key, *roster.id_columns))
        id = next(filter(None, ids), "")
        name = roster.name(row) or id
        student = students.setdefault(id_key(id) if id else row, Student(id or name, name))
        if name_key(student.name) != name_key(name):
            raise UsageError(f"{roster.path}: {student.name} and {name} both have the id {id}")
        student.rows.append(row)
    return list(students.values())
