"""A class as it was downloaded: a folder or a zip, in whichever system's naming."""

import contextlib
import os
import re
import zipfile
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple, get_args

from ojharness.base.text import natural_key
from ojharness.classroom.files import DAMAGE, Entry, entries_among, entry_at, files_in_zip, is_passed_over
from ojharness.classroom.hand_in import HandIn
from ojharness.classroom.systems import blackboard, canvas, github, moodle, plain
from ojharness.errors import UsageError
from ojharness.execution.programs.languages import Languages
from ojharness.results import ClassLayout

MAX_ENTRIES = 200_000

_SYSTEMS = {"blackboard": blackboard.read, "moodle": moodle.read, "canvas": canvas.read}
_SECTION = re.compile(
    r"(?i)(?:sec|sect|section|period|tutorial|cohort)(?:[\W_]+\w{1,3}|\d+\w?|(?-i:[A-Z]\d*))"
)
_NOT_HIDDEN = (". ", ".NET ")  # One who has a single name is given "." for the other.


class Download(NamedTuple):
    """Every entry of a class belongs to one hand-in, which may be a stray."""

    layout: ClassLayout
    path: str  # Of the folder that holds the entries.
    hand_ins: list[HandIn]


@contextlib.contextmanager
def open_download(
    path: Path, languages: Languages, ignored: Collection[str] = (), layout: ClassLayout | None = None
) -> Iterator[Download]:
    """`ignored` are the real paths of the teacher's own files, such as the roster."""
    if layout not in (None, *get_args(ClassLayout)):
        raise UsageError(f"--layout: '{layout}' is none of {', '.join(get_args(ClassLayout))}")
    with contextlib.ExitStack() as stack:
        try:
            if path.is_dir():
                entries = _entries_in(path, ignored)
            else:
                entries = entries_among(*files_in_zip(_zip_at(path, stack)))
            shown, entries = _unwrapped(str(path), entries, languages, ignored)
        except DAMAGE as error:
            cause = error.strerror if isinstance(error, OSError) and error.strerror else error
            raise UsageError(f"{path}: cannot read the class: {cause}") from None
        if len(entries) > MAX_ENTRIES:
            raise UsageError(f"{path}: it has more than the limit of {MAX_ENTRIES:,} files and folders")
        yield _sorted_out(shown, entries, languages, layout)


def _zip_at(path: Path, stack: contextlib.ExitStack) -> zipfile.ZipFile:
    if path.exists() and not (path.is_file() and (path.suffix.lower() == ".zip" or zipfile.is_zipfile(path))):
        raise UsageError("it is neither a folder nor a zip; `judge run` judges a single program")
    # Unbuffered, since the forked processes that read it move its position.
    return stack.enter_context(zipfile.ZipFile(stack.enter_context(path.open("rb", buffering=0))))


def _entries_in(folder: Path, ignored: Collection[str]) -> list[Entry]:
    return [entry_at(path) for path in folder.iterdir() if os.path.realpath(path) not in ignored]


def _unwrapped(
    shown: str, entries: list[Entry], languages: Languages, ignored: Collection[str]
) -> tuple[str, list[Entry]]:
    """Zipping or unzipping a class often leaves one folder around it."""
    entries = [one for one in entries if one.name.startswith(_NOT_HIDDEN) or not is_passed_over(one.name)]
    entries.sort(key=lambda entry: natural_key(entry.name))
    folders = [entry for entry in entries if plain.is_bundle(entry) or plain.is_source(entry, languages)]
    if len(folders) != 1 or not (only := folders[0]).is_folder or only.is_repository or _system_of(entries):
        return shown, entries
    inner = _entries_in(only.place, ignored) if only.place else entries_among(only.files())
    inner_shown, inner = _unwrapped(os.path.join(shown, only.name), inner, languages, ignored)
    bundles, sources = sum(map(plain.is_bundle, inner)), sum(plain.is_source(one, languages) for one in inner)
    is_namesake = only.name == Path(shown).stem
    if is_namesake or _system_of(inner) or bundles > max(sources, 1) or sources > 3:
        beside = [entry._replace(name=f"../{entry.name}") for entry in entries if entry is not only]
        return inner_shown, inner + beside
    return shown, entries


def _system_of(entries: list[Entry]) -> tuple[ClassLayout, list[HandIn], list[Entry]] | None:
    for layout in ("blackboard", "moodle", "canvas"):
        hand_ins, others = _SYSTEMS[layout](entries)
        # One plain name may look like a system's by chance.
        if hand_ins and sum(map(plain.is_bundle, others)) <= len(hand_ins) >= len(others) / 4:
            return layout, hand_ins, others
    return None


def _sorted_out(shown: str, entries: list[Entry], languages: Languages, told: ClassLayout | None) -> Download:
    layout, hand_ins, others = told or "github", list[HandIn](), entries
    if told in _SYSTEMS:
        hand_ins, others = _SYSTEMS[layout](entries)
    elif not told and (found := _system_of(entries)):
        layout, hand_ins, others = found
    elif told != "plain":
        if not told:
            _refuse_sections(shown, entries)
        name = os.path.basename(os.path.abspath(shown))
        hand_ins, others = github.read(entries, name, languages, is_told=bool(told))
    if hand_ins:
        return Download(layout, shown, hand_ins + plain.read(others, languages, are_strays=True))
    if told not in (None, "plain"):
        raise UsageError(f"{shown}: nothing in it is named as --layout {told} expects")
    return Download("plain", shown, plain.read(entries, languages))


def _refuse_sections(shown: str, entries: list[Entry]) -> None:
    """Each would get the mark of one of its students."""

    def is_section(entry: Entry) -> bool:
        with contextlib.suppress(*DAMAGE):
            inner = _entries_in(entry.place, ()) if entry.place else entries_among(entry.files())
            return bool(inner[1:] and (_SECTION.fullmatch(entry.name) or _holds_a_class(inner)))
        return False

    folders = [entry for entry in entries if entry.is_folder]
    if folders and all(map(is_section, folders)):
        raise UsageError(
            f"{shown}: {folders[0].name} seems to hold a section and not one student's work: "
            "grade each section by itself, or pass --layout plain"
        )


def _holds_a_class(entries: list[Entry]) -> bool:
    found = _system_of(entries)
    return bool(found and found[1][1:])
