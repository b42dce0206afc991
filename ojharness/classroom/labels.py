"""Reading the name of a folder or a file that a person chose, such as `Jane Doe hw1` or `1007_jane`."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from ojharness.classroom.class_list import ClassList, Student, id_key
from ojharness.classroom.names import words_of
from ojharness.classroom.versions import TASK_WORD

_FILLER = re.compile(r"v\d+|final|fixed|late|main|code|solutions?|(?:re)?submissions?|attempt\d*|try\d*|作业")
_YEAR = re.compile(r"(?:19|20)\d\d")
_DIGITS_MEET_SCRIPT = re.compile(r"(?<=\d)(?=[^\x00-\x7f])|(?<=[^\x00-\x7f])(?=\d)")  # As in 2021001李伟.
_MOST_WORDS = 16


class Labels:
    """Tells whom the names of one download's folders and files stand for. `titles` are the problem's."""

    def __init__(self, students: ClassList, labels: Collection[str], titles: Collection[str]) -> None:
        self._students = students
        counts = Counter(word for label in labels for word in set(_words(label)))
        common = {word for word, count in counts.items() if 2 * count > len(labels) and count > 2}
        self._of_assignment = common.union(*map(words_of, titles))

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
        # A number is harmless unless it has the length of the student's, and so may be a namesake's.
        lengths = {len(id) for id in self._students.ids_of(student) if id.isdigit()}
        numbers = [word for word in foreign if word.isdigit()]
        if any(len(word) in lengths and not _YEAR.fullmatch(word) for word in numbers):
            return False
        has_number = any(
            student in self._students.with_id(word) for word in _words(label) if _is_telling(word)
        )
        return foreign == numbers or has_number

    def _is_neutral(self, word: str) -> bool:
        """Whether it is about the assignment or the attempt, and so about no person."""
        if word.isdigit() and len(word) < 3:
            return True
        is_of_work = word in self._of_assignment or TASK_WORD.fullmatch(word) or _FILLER.fullmatch(word)
        return bool(is_of_work) and not self._students.with_word(word)


def _words(label: str) -> list[str]:
    return words_of(_DIGITS_MEET_SCRIPT.sub(" ", label))


def _is_telling(id: str) -> bool:
    """Whether it can be nothing but an id. `alex` may begin another's name, and 2026 may be the year."""
    return len(id) > 3 and any(map(str.isdigit, id)) and not _YEAR.fullmatch(id)
