"""What one student sent, as a download tells it."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain

from msgspec import Struct

from ojharness.classroom.files import Entry, File


class HandIn(Struct, frozen=True, kw_only=True, eq=False):
    """One student's files, under their original names, and who the download says that the student is."""

    id: str
    name: str = ""  # Where the download has one besides the id.
    aliases: tuple[str, ...] = ()  # What else the id may be, where its start is in doubt.
    label: str  # Stands for the student's folder in paths.
    entries: tuple[str, ...]  # The files or folders of the download that it was made from.
    files: Callable[[], Iterable[File]]
    late: bool = False
    notes: tuple[str, ...] = ()  # What had to be chosen.
    starter: frozenset[str] = frozenset()  # The digests of the files that every student was given.
    page: str = ""  # The name under which its system takes a feedback file back.
    is_stray: bool = False  # It counts as a student's only if the roster says so.
    is_aside: bool = False  # It is a loose document or the starter code, and so no student's program.


Found = tuple[list[HandIn], list[Entry]]  # What one system makes of a download, and the entries left over.


def files_of(entries: Sequence[Entry]) -> Callable[[], Iterable[File]]:
    return lambda: chain.from_iterable(entry.files() for entry in entries)


def renamed(entry: Entry, name: str) -> list[File]:
    """A folder in the place of a file is a zip that the teacher has opened."""
    return [file._replace(name=f"{name}/{file.name}" if entry.is_folder else name) for file in entry.files()]


def shared_start(names: Sequence[str], separator: str) -> str:
    """The longest run of words that all the names begin with, and that leaves each a word of its own."""
    shared = []
    for words in zip(*(name.split(separator)[:-1] for name in names), strict=False):
        if len(set(words)) > 1:
            break
        shared.append(words[0] + separator)
    return "".join(shared)


def longer_ids(name: str, start: str, separator: str) -> tuple[str, ...]:
    """The ids of a class may themselves begin alike, as `s-1` and `s-2` do."""
    words = name.split(separator)
    return tuple(separator.join(words[skipped:]) for skipped in range(start.count(separator)))
