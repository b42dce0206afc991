"""No system: a folder, an archive or a source file for each student, named after the student."""

import re
from collections.abc import Sequence
from pathlib import Path

from ojharness.classroom.files import ARCHIVES, UNOPENED, Entry, is_data, is_document, stem_of
from ojharness.classroom.hand_in import HandIn, files_of
from ojharness.classroom.starter_files import STARTER_NAME
from ojharness.classroom.versions import version_of
from ojharness.execution.programs.languages import OTHER_LANGUAGES, Languages

_TEACHERS_FOLDER = re.compile(r"(?i)tests|testcases|feedback")


def read(entries: Sequence[Entry], languages: Languages, *, are_strays: bool = False) -> list[HandIn]:
    """Loose sources are students only where they outnumber the folders. Any other loose file is a stray."""
    by_name: dict[str, list[Entry]] = {}
    for entry in entries:
        by_name.setdefault(_name_of(entry), []).append(entry)
    bundled = {name for name, own in by_name.items() if any(map(is_bundle, own))}
    loose = {name for name, own in by_name.items() if any(is_source(one, languages) for one in own)} - bundled
    students = set() if are_strays else bundled | loose if len(loose) >= len(bundled) else bundled
    return [
        _hand_in(id, [by_name[name] for name in names], is_stray=names[-1] not in students)
        for id, names in _versions_among(list(by_name), students).items()
    ]


def _versions_among(names: list[str], students: set[str]) -> dict[str, list[str]]:
    """Each student's attempts, the latest last, as in `ann.zip`, `ann_v2.zip`."""
    alike: dict[str, list[str]] = {}
    for name in names:
        version = version_of(name)
        is_version = name in students and version.base and not version.is_bare
        alike.setdefault(version.base if is_version else name, []).append(name)
    if len(students) > 3 and max(map(len, alike.values())) == len(
        students
    ):  # A browser numbers downloads so.
        return {name: [name] for name in names}
    return {
        base if own[1:] else own[0]: sorted(own, key=lambda name: (name in students, version_of(name).order))
        for base, own in alike.items()
    }


def _hand_in(id: str, attempts: list[list[Entry]], *, is_stray: bool) -> HandIn:
    *earlier, latest = attempts
    passed_over = [entry.name for attempt in earlier for entry in attempt]
    first = latest[0]
    names = [one.name for one in latest]
    has_no_program = not any(map(is_bundle, latest)) and all(is_document(n) or is_data(n) for n in names)
    is_teachers = bool(STARTER_NAME.fullmatch(id) or _TEACHERS_FOLDER.fullmatch(id))
    return HandIn(
        id=id,
        label=first.name if len(latest) == 1 and is_bundle(first) else _name_of(first),
        entries=(*names, *passed_over),
        files=files_of(latest),
        notes=(f"took {first.name} as the latest attempt, and not {', '.join(passed_over)}",) * bool(earlier),
        is_stray=is_stray,
        is_aside=has_no_program or is_teachers,
    )


def _name_of(entry: Entry) -> str:
    return entry.name if entry.is_folder else stem_of(entry.name)


def is_bundle(entry: Entry) -> bool:
    is_link_to_folder = entry.place is not None and entry.place.is_dir()
    return entry.is_folder or is_link_to_folder or entry.name.lower().endswith(ARCHIVES + UNOPENED)


def is_source(entry: Entry, languages: Languages) -> bool:
    path = Path(entry.name)
    return not entry.is_folder and bool(languages.of_file(path) or path.suffix.lower() in OTHER_LANGUAGES)
