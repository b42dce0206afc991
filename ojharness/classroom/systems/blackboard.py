"""Blackboard: `ASSIGNMENT_USER_attempt_TIME_FILE`, with a receipt `ASSIGNMENT_USER_attempt_TIME.txt`."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from functools import partial

from ojharness.base.encodings import to_unix
from ojharness.base.text import count_of
from ojharness.classroom.files import DAMAGE, Entry, File
from ojharness.classroom.hand_in import Found, HandIn, longer_ids, renamed, shared_start

# The word for "attempt" is in the teacher's language, and so are the receipt's labels.
_FORM = re.compile(r"(?P<who>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
_STUDENT = re.compile(r"[^:：\n]+[:：]\s*(?P<name>.*?)\s*\((?P<id>[^()\n]+)\)\s*$", re.MULTILINE)
_LABELLED = re.compile(r"^[ \t]*[^:：\n]+[:：][ \t]*(.+?)[ \t]*$", re.MULTILINE)
_RECEIPT_BYTES = 1 << 18

_Attempt = list[tuple[Entry, str]]  # Each entry with the name of its file, which is empty for the receipt.


def read(entries: Sequence[Entry]) -> Found:
    attempts: dict[str, dict[str, _Attempt]] = {}
    others = []
    for entry in entries:
        if parts := _FORM.fullmatch(entry.name):
            attempt = attempts.setdefault(parts["who"], {}).setdefault(parts["time"], [])
            attempt.append((entry, parts["file"] or ""))
        else:
            others.append(entry)
    # Both the assignment's title and a user name may hold underscores.
    title = shared_start(list(attempts), "_")
    return [_hand_in(who, title, own) for who, own in attempts.items()], others


def _hand_in(who: str, title: str, attempts: dict[str, _Attempt]) -> HandIn:
    time = max(attempts)
    receipt = _receipt_in(attempts[time])
    student = _STUDENT.match(receipt)
    is_named = student and who.endswith(f"_{student['id']}")
    id = student["id"] if student and is_named else who.removeprefix(title)
    when = f"{time[:10]} {time[11:].replace('-', ':')}"
    choice = f"took the latest of {count_of(len(attempts), 'attempt')}, that of {when}"
    return HandIn(
        id=id,
        name=student["name"] if student else "",
        aliases=() if is_named else longer_ids(who, title, "_"),
        label=id,
        entries=tuple(entry.name for attempt in attempts.values() for entry, _ in attempt),
        files=partial(_files, attempts[time]),
        notes=(choice,) if len(attempts) > 1 else (),
    )


def _receipt_in(attempt: _Attempt) -> str:
    for entry, name in attempt:
        with contextlib.suppress(*DAMAGE):  # The names of the files say nearly as much.
            for file in () if name else entry.files():
                return to_unix(file.read(_RECEIPT_BYTES)).decode(errors="replace")
    return ""


def _files(attempt: _Attempt) -> Iterator[File]:
    """Blackboard respells odd characters in a name. Its receipt has the original on the line above."""
    values = _LABELLED.findall(_receipt_in(attempt))
    originals = dict(zip(values[1:], values, strict=False))
    if not any(name for _, name in attempt):  # What the student typed is in the receipt.
        yield from renamed(attempt[0][0], "typed text.txt")
    for entry, name in attempt:
        original = re.split(r"[/\\]", originals.get(entry.name, ""))[-1]
        is_plausible = original.rpartition(".")[2] == name.rpartition(".")[2]
        yield from renamed(entry, original if is_plausible else name) if name else ()
