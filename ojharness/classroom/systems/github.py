"""GitHub Classroom: a repository `ASSIGNMENT-USER` for each student, which began with the starter files."""

import re
from collections import Counter
from collections.abc import Sequence

from ojharness.classroom.files import Entry
from ojharness.classroom.hand_in import Found, HandIn, longer_ids, shared_start
from ojharness.classroom.starter_files import STARTER_NAME, starter_digests
from ojharness.classroom.versions import TASK_WORD
from ojharness.execution.programs.languages import Languages


def read(entries: Sequence[Entry], download: str, languages: Languages, *, is_told: bool = False) -> Found:
    """`download` is the name of the folder that holds them, which `gh classroom clone` ends in a set way."""
    folders = [entry for entry in entries if entry.is_folder]
    given = [entry for entry in folders if STARTER_NAME.fullmatch(entry.name)]
    folders = [entry for entry in folders if entry not in given]
    are_cloned = 2 * sum(entry.is_repository for entry in folders) > len(folders)
    start = _assignment(folders, download.removesuffix("submissions"))
    repositories = [entry for entry in folders if entry.name.startswith(start)]
    first_word = start.partition("-")[0]
    are_numbered = all(entry.name.removeprefix(start).isdigit() for entry in repositories)
    # Three of four students may be called Nguyen.
    is_task = len(repositories) == len(folders) or re.search(r"\d", start) or TASK_WORD.fullmatch(first_word)
    is_titled = start and not are_numbered and (start in download or (len(repositories) > 2 and is_task))
    if not (is_told or are_cloned or is_titled):
        return [], list(entries)
    given += [entry for entry in folders if f"{entry.name}-" == start]
    starter = starter_digests(repositories, given, languages)
    hand_ins = [
        HandIn(
            id=entry.name.removeprefix(start),
            aliases=longer_ids(entry.name, start, "-"),
            label=entry.name,
            entries=(entry.name,),
            files=entry.files,
            starter=starter,
        )
        for entry in repositories
    ]
    taken = {entry.name for entry in repositories}
    hand_ins += [
        HandIn(
            id=one.name, label=one.name, entries=(one.name,), files=one.files, is_stray=True, is_aside=True
        )
        for one in given
    ]
    taken |= {entry.name for entry in given}
    return hand_ins, [entry for entry in entries if entry.name not in taken]


def _assignment(folders: Sequence[Entry], stated: str) -> str:
    """How the names begin, with the hyphen. Empty where the folders are named after the students."""
    names = [entry.name for entry in folders]
    if stated.endswith("-") and 2 * sum(name.startswith(stated) for name in names) > len(names):
        return stated
    first_words = Counter(name.partition("-")[0] for name in names if "-" in name)
    word, count = first_words.most_common(1)[0] if first_words else ("", 0)
    if 3 * count < 2 * len(names) or (count == 1 and not re.search(r"\d", word)):
        return ""
    return shared_start([name for name in names if name.startswith(f"{word}-")], "-")
