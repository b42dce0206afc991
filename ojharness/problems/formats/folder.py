"""Pairing inputs with answers in a folder, under any of the usual naming schemes."""

import os
import re
from collections.abc import Collection, Sequence
from os.path import basename
from pathlib import Path

from ojharness.base.blobs import Blob, start_of
from ojharness.base.boundary import is_inside, reading_tests_in, require_inside
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import natural_key
from ojharness.errors import UsageError
from ojharness.execution.programs.source_files import MAX_LINKED_FILES, is_litter
from ojharness.model import Test

_INPUT_WORDS = ("in", "inp", "input", "inputs")
_WORDS = "input|inp|in|output|out|answer|ans|expected"
_ENDING = re.compile(rf"(?i)\.({_WORDS})(?:\.txt)?$")  # 01.in
_WORD = re.compile(rf"(?i)(?<![a-z])({_WORDS})(?![a-z])")  # input1.txt, a.in.1, sample_output_1.txt
_FOLDER = re.compile(rf"(?i)({_WORDS})s?")  # input/1.txt
_LETTERED = re.compile(r"(?i)(|.*\.)([io])(\.?[0-9]+[a-z]?)")  # I.1, sum.i1
_RARE_ANSWERS = ("ok", "sol", "res", "exp")
_USUAL_ANSWERS = ("ans", "answer", "out", "output", "expected")
# Marks that other files have too. Each has its word, those of its partners, and those that come before it.
_PARTNERS = {
    "dat": ("in", (*_USUAL_ANSWERS, *_RARE_ANSWERS), _INPUT_WORDS),
    **dict.fromkeys(_RARE_ANSWERS, ("out", (*_INPUT_WORDS, "dat"), _USUAL_ANSWERS)),
    "i#": ("in", ("o#",), ()),
    "o#": ("out", ("i#",), ()),
}
_DATA_FILE = re.compile(r"(?i)[^.]*|.*\.(txt|dat|[0-9][0-9_-]*[a-z]?|(in|out)[0-9]+)")

# What a test's files have in common, this one's word, and whether that is sure.
_Role = tuple[str, str, bool]


def find_tests(folder: Path, diagnostics: Diagnostics) -> tuple[list[Test], list[str]]:
    """The tests in natural order, and a fault for each answer that lacks an input."""
    with reading_tests_in(folder):
        return _paired(folder, diagnostics)


def _paired(folder: Path, diagnostics: Diagnostics) -> tuple[list[Test], list[str]]:
    inputs: dict[str, tuple[str, bool]] = {}
    answers: dict[str, list[tuple[str, str, bool]]] = {}
    names = _files_under(folder)
    paired, lone = _by_partners(names)
    for name in names:
        if (role := paired.get(name) or _classify(name, names) or lone.get(name)) is None:
            continue
        key, word, certain = role
        if word == "out" and _is_executable(folder / name):  # As `g++ -o sol.out` leaves one.
            continue
        if word not in _INPUT_WORDS:
            answers.setdefault(key, []).append((word, name, certain))
        elif key in inputs:
            raise UsageError(f"{folder / inputs[key][0]} and {folder / name} are both the input of one test")
        else:
            inputs[key] = name, certain
    tests, faults = [], []
    root = os.path.abspath(folder)
    shown = "" if str(folder) == "." else f"{folder}/"

    def blob(name: str) -> Blob:
        if not is_inside(f"{root}/{name}"):  # Text is quicker than a Path, over thousands of tests.
            require_inside(folder / name)
        return Blob(shown + name, f"{root}/{name}")

    for key, (name, certain) in inputs.items():
        # Beside an `.ans`, an `.out` is an example to display, or some program's output.
        found = answers.pop(key, [])
        found = [answer for answer in found if answer[0].startswith("ans")] or found
        if len(found) > 1:
            raise UsageError(
                f"{folder / found[0][1]} and {folder / found[1][1]} are both the answer to {name}"
            )
        if found or certain:
            tests.append(Test(_test_name(name), blob(name), blob(found[0][1]) if found else None))
        else:
            diagnostics.warning(f"skipped {folder / name}: it is named like an input, but has no answer")
    for _, name, certain in (orphan for orphans in answers.values() for orphan in orphans):
        if certain and os.path.basename(name) != "a.out":
            faults.append(f"{folder / name}: an answer without an input")
        else:
            diagnostics.warning(f"skipped {folder / name}: it is named like an answer, but has no input")
    if len({test.name for test in tests}) < len(tests):
        tests = [
            Test(os.path.relpath(test.input.path or "", root), test.input, test.answer) for test in tests
        ]
    return sorted(tests, key=lambda test: natural_key(test.name)), faults


def _files_under(folder: Path) -> dict[str, None]:
    names: dict[str, None] = {}
    seen = set()

    def refuse(error: OSError) -> None:
        raise UsageError(f"{error.filename}: cannot read it: {error.strerror}")

    for parent, folders, files in os.walk(folder, followlinks=True, onerror=refuse):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(real)
        if len(names) + len(seen) > MAX_LINKED_FILES:  # A link may lead to the whole disk.
            require_inside(Path(parent))
        folders[:] = sorted(name for name in folders if not is_litter(name))
        prefix = os.path.relpath(parent, folder) + "/"
        names |= {prefix.removeprefix("./") + name: None for name in sorted(files) if not is_litter(name)}
    return names


def _classify(name: str, names: dict[str, None]) -> _Role | None:
    """The role of a file that is marked by a word, or by the ending `.a`."""
    *folders, file = name.split("/")
    marked = [match[1].lower() for folder in folders if (match := _FOLDER.fullmatch(folder))]
    place = _place_of(name)
    if match := _ENDING.search(file):
        return f"{place}/{file[: match.start()]}.*", match[1].lower(), True
    if file.lower().endswith(".a") and (file[:-2].isdigit() or name[:-2] in names):
        return f"{place}/{file[:-2]}.*", "ans", True
    if name + ".a" in names or name + ".A" in names:
        return f"{place}/{file}.*", "in", True
    if match := re.fullmatch(r"(?i)([io])(\.[0-9]+)", file):
        return f"{place}/*{match[2]}", "in" if match[1] in "iI" else "out", True
    if not _DATA_FILE.fullmatch(file):
        return None
    if matches := list(_WORD.finditer(file)):
        last = matches[-1]
        numbered = last.start() == 0 and any(map(str.isdigit, file))
        return f"{place}/{file[: last.start()]}*{file[last.end() :]}".lower(), last[1].lower(), numbered
    return (f"{place}/{file}", marked[-1], False) if marked else None


def _place_of(name: str) -> str:
    """A file's folder, with a star for each part that is named like `input/` or `output/`."""
    return "/".join("*" if _FOLDER.fullmatch(folder) else folder for folder in name.split("/")[:-1])


def _by_partners(names: Collection[str]) -> tuple[dict[str, _Role], dict[str, _Role]]:
    """The roles of files that belong to a test only beside the other half, as `1.ok` does beside `1.in`.

    Then those of the files that lack it, where others with their ending have it. One that is also numbered
    like those is surely half a test.
    """
    marks: dict[str, set[str]] = {}
    marked = {name: found for name in names if (found := _mark_of(name))}
    for key, mark in marked.values():
        marks.setdefault(key, set()).add(mark)
    paired: dict[str, _Role] = {}
    lone: dict[str, _Role] = {}
    for name, (key, mark) in marked.items():
        if mark not in _PARTNERS:
            continue
        word, partners, rivals = _PARTNERS[mark]
        if marks[key].isdisjoint(rivals):
            (lone if marks[key].isdisjoint(partners) else paired)[name] = key, word, True
    endings = {(_place_of(name), marked[name][1]) for name in paired}
    shapes = set(map(_shape_of, paired))
    return paired, {
        name: (key, word, _shape_of(name) in shapes)
        for name, (key, word, _) in lone.items()
        if (_place_of(name), marked[name][1]) in endings or _shape_of(name) in shapes
    }


def _mark_of(name: str) -> tuple[str, str] | None:
    """What a file would have in common with its partner, and the ending or letter that marks it."""
    place, file = _place_of(name), basename(name)
    if match := _ENDING.search(file):
        return f"{place}/{file[: match.start()]}.*", match[1].lower()
    if match := _LETTERED.fullmatch(file):
        return f"{place}/{match[1]}*{match[3]}".lower(), f"{match[2].lower()}#"
    stem, dot, ending = file.rpartition(".")
    return (f"{place}/{stem}.*", ending.lower()) if dot else None


def _shape_of(name: str) -> str:
    return re.sub("[0-9]+", "#", name.lower())


def themis_files(tests: Sequence[Test]) -> tuple[str, str]:
    """The files that programs may use, where each test is a folder with the same two, as for Themis."""
    pairs = {(basename(test.input.name), basename(test.answer.name)) for test in tests if test.answer}
    reads, writes = pairs.pop() if len(pairs) == 1 else ("", "")
    return (reads, writes) if reads.lower().endswith(".inp") else ("", "")


def _is_executable(path: Path) -> bool:
    return os.access(path, os.X_OK) and start_of(path, 4) in (b"\x7fELF", b"\xcf\xfa\xed\xfe")


def _test_name(name: str) -> str:
    *folders, file = name.split("/")
    stem = _ENDING.sub("", file) if _ENDING.search(file) else re.sub(r"(?i)\.txt$", "", file)
    return "/".join([*(folder for folder in folders if not _FOLDER.fullmatch(folder)), stem])
