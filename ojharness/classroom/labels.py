"""Reading the name of a folder or a file that a person chose, such as `Jane Doe hw1` or `1007_jane`."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import groupby, permutations

from ojharness.classroom.class_list import ClassList, Student, id_key
from ojharness.classroom.names import words_of
from ojharness.classroom.versions import TASK_WORD

_FILLER = re.compile(
    r"v\d+|final|fixed|late|main|code|source|src|solutions?|(?:re)?submissions?|attempt\d*|try\d*"
    r"|program(?:ming)?|python|py|java|cpp|(?:course)?work|files|quiz|exam|midterm|practical"
    r"|aufgabe\d*|abgabe|ubung\d*|devoir\d*|tp\d*|tarea\d*|practica\d*|作业|实验"
)
_CODE = re.compile(r"[a-z]{1,6}\d{1,4}[a-z]?")  # Of a course or an assignment, as `cs101` and `a2` are.
_PHRASE_END = re.compile(r" [-\u2013\u2014] |[()\[\]]")
_YEAR = re.compile(r"(?:19|20)\d\d")
_DIGITS_MEET_SCRIPT = re.compile(r"(?<=\d)(?=[^\x00-\x7f])|(?<=[^\x00-\x7f])(?=\d)")  # As in 2021001李伟.
_MOST_WORDS = 16


class Labels:
    """Tells whom the names of one download's folders and files stand for. `titles` are the problem's."""

    def __init__(self, students: ClassList, labels: Collection[str], titles: Collection[str]) -> None:
        self._students = students
        counts = Counter(word for label in labels for word in set(_words(label)))
        common = {word for word, count in counts.items() if 2 * count > len(labels) and count > 2}
        self._titles = list(map(words_of, titles))
        self._of_assignment = common.union(*self._titles)

    def owners(self, label: str) -> list[Student]:
        """Those whose id or whole name it has, with no word beside it that may be of another person's."""
        if called := [*self._students.with_id(label), *self._students.with_name(label)]:
            return called
        return [one for one, rest in self._mentions(label).items() if self._is_only_about(one, label, rest)]

    def resembling(self, label: str) -> list[Student]:
        """Those who share a word with it, also beside initials as in `rsmith`. The likeliest are first."""
        counts = Counter(self.mentioned(label))
        for word in self.personal_words(label):
            bare = word.strip("0123456789")
            parts = [part for part in (bare, bare[1:], bare[2:], bare[:-1], bare[:-2]) if len(part) > 2]
            for part in dict.fromkeys([word, *parts]):
                counts.update(self._students.with_word(part))
        return [student for student, _ in counts.most_common()]

    def mentioned(self, label: str) -> list[Student]:
        """Those whose id or whole name is in it, whatever else is."""
        return list(self._mentions(label))

    def is_title(self, label: str) -> bool:
        return words_of(label) in self._titles

    def personal_words(self, label: str) -> list[str]:
        return [word for word in _words(label) if not self._is_neutral(word)]

    def _mentions(self, label: str) -> dict[Student, list[str]]:
        """Each student whose id or whole name is in it, with the words that are left."""
        words = _words(label)
        spans = [
            (start, end)
            for start in range(len(words))
            for end in range(start + 1, len(words[:_MOST_WORDS]) + 1)
        ]
        covered: dict[Student, set[int]] = {}
        for start, end in spans:
            for student in self._spelled(words[start:end]):
                covered.setdefault(student, set()).update(range(start, end))
        return {one: [word for at, word in enumerate(words) if at not in own] for one, own in covered.items()}

    def _spelled(self, words: list[str]) -> Iterator[Student]:
        yield from self._students.with_name(" ".join(words))
        if not all(map(self._is_neutral, words)):
            for separator in ("", "-", "_", "."):
                yield from self._students.with_id(separator.join(words))

    def _is_only_about(self, student: Student, label: str, rest: list[str]) -> bool:
        own = self._students.words_of(student)
        foreign = [word for word in rest if id_key(word) not in own and not self._is_neutral(word)]
        if any(map(self._students.with_word, foreign)):
            return False
        # A word that differs from the student's id only in its digits may be a namesake's.
        patterns = {_without_digits(id.partition("@")[0]) for id in self._students.ids_of(student)}
        if any(_without_digits(word) in patterns and not _YEAR.fullmatch(word) for word in foreign):
            return False
        if any(student in self._students.with_id(one) and _is_telling(one, student) for one in _words(label)):
            return True
        # Only a word next to the name can make it another, longer name.
        named = [phrase for phrase in self._phrases(label) if not set(phrase) <= set(foreign)]
        return all(set(phrase).isdisjoint(foreign) for phrase in named)

    def _phrases(self, label: str) -> Iterator[list[str]]:
        """The runs of words between dashes, brackets, numbers and words about the work."""

        def is_break(word: str) -> bool:
            return word.isdigit() or self._is_neutral(word) or bool(_CODE.fullmatch(word))

        for part in _PHRASE_END.split(label):
            yield from (list(run) for breaks, run in groupby(_words(part), is_break) if not breaks)

    def _is_neutral(self, word: str) -> bool:
        """Whether it is about the assignment or the attempt, and so about no person."""
        if word.isdigit() and len(word) < 3:
            return True
        is_of_work = word in self._of_assignment or TASK_WORD.fullmatch(word) or _FILLER.fullmatch(word)
        return bool(is_of_work) and not self._students.with_word(word)


def _words(label: str) -> list[str]:
    return words_of(_DIGITS_MEET_SCRIPT.sub(" ", label))


def _without_digits(id: str) -> str:
    return re.sub(r"\d", "#", id.casefold())


def _is_telling(id: str, student: Student) -> bool:
    """Whether it can be nothing but an id, as `s1007` or `jdoe`. `alex` may be a name, and 2026 the year."""
    if len(id) < 4 or _YEAR.fullmatch(id):
        return False
    pairs = permutations(words_of(student.name)[:_MOST_WORDS], 2)
    return any(map(str.isdigit, id)) or any(id == first[0] + last for first, last in pairs)
