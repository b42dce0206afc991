"""Canvas: `NAME_[LATE_]USER_UPLOAD_FILE`, where a file that was uploaded before has gained `-1`, `-2`..."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ojharness.classroom.files import Entry, File, stem_of
from ojharness.classroom.hand_in import Found, HandIn, renamed
from ojharness.classroom.versions import TASK_WORD

_UPLOAD = r"_(?:(?P<number>\d+)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
_FORMS = (
    re.compile(rf"(?P<name>)(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]{{5}}){_UPLOAD}"),
    re.compile(
        r"(?P<name>(?:(?!_\d+_).)*?)(?P<late>)_?(?P<id>\d+)"
        r"_question_\d+_(?P<number>\d+)_(?P<file>.+)(?P<typed>)"
    ),
    re.compile(rf"(?P<name>\D*?(?:team|group)_\d\d?)(?P<late>_LATE)?_(?P<id>\d+){_UPLOAD}"),
    re.compile(rf"(?P<name>.*?)(?P<late>[_-](?i:late))?_(?P<id>\d+){_UPLOAD}"),
)
# After the seventh time, Canvas adds a UUID instead of a number.
_AGAIN = re.compile(r"(.+?)-(?:[1-9][0-9]?|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})")


class _Upload(NamedTuple):
    """One file of the download. Of two, the later is the greater."""

    late: bool
    number: int
    file: str
    student: str
    entry: Entry


def read(entries: Sequence[Entry]) -> Found:
    by_id: dict[str, list[_Upload]] = {}
    others = []
    for entry in entries:
        if parts := next(filter(None, (form.fullmatch(entry.name) for form in _FORMS)), None):
            file = parts["file"] or parts["typed"]
            upload = _Upload(bool(parts["late"]), int(parts["number"] or 0), file, parts["name"], entry)
            by_id.setdefault(parts["id"], []).append(upload)
        else:
            others.append(entry)
    uploads = [upload for own in by_id.values() for upload in own]
    # In `alice_2026_10_01.py`, the year would pass for everybody's id.
    names = {upload.student for upload in uploads}
    is_dated = len(names) >= 2 * len(by_id)
    # In `lab_1_2001_ann.py`, the assignment would pass for a student.
    is_titled = len(names) == 1 and all(
        name and (len(by_id) > 2 or TASK_WORD.fullmatch(name)) for name in names
    )
    if is_dated or is_titled or all(upload.entry.is_folder for upload in uploads):
        return [], list(entries)
    return [_hand_in(id, sorted(own, key=lambda one: one[:3])) for id, own in by_id.items()], others


def _hand_in(id: str, uploads: list[_Upload]) -> HandIn:
    names = {upload.file for upload in uploads}
    by_name: dict[str, list[_Upload]] = {}
    for upload in uploads:
        by_name.setdefault(_original_name(upload.file, names), []).append(upload)
    notes = []
    for name, (*earlier, latest) in by_name.items():
        if earlier:
            passed_over = ", ".join(one.file for one in earlier)
            notes.append(f"took {latest.file} as the latest upload of {name}, and not {passed_over}")
        elif latest.file != name and len(by_name) > 1:
            notes.append(f"took {latest.file} as {name}")
    last = uploads[-1]
    label = f"{last.student or 'anon'}_{id}"
    return HandIn(
        id=id,
        name=last.student,
        label=label,
        entries=tuple(upload.entry.name for upload in uploads),
        files=partial(_files, {name: alike[-1] for name, alike in by_name.items()}),
        late=last.late,
        notes=tuple(notes),
        page=f"{label}_{last.number}_feedback" if last.number else "",
    )


def _original_name(file: str, beside: set[str]) -> str:
    stem = stem_of(file)
    if not (again := _AGAIN.fullmatch(stem)):
        return file
    original = again[1] + file[len(stem) :]
    return file if TASK_WORD.fullmatch(again[1]) and original not in beside else original


def _files(latest: dict[str, _Upload]) -> Iterator[File]:
    for name, upload in latest.items():
        for file in renamed(upload.entry, name):
            yield file._replace(is_late=upload.late, number=upload.number)
