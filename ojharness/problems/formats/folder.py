"""Pairing inputs with answers in a folder, under any of the usual naming schemes."""

import os
import re
from collections.abc import Sequence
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
_RARE_ANSWERS = ("ok", "sol", "res", "exp")
_DATA_FILE = re.compile(r"(?i)[^.]*|.*\.(txt|dat|[0-9][0-9_-]*[a-z]?|(in|out)[0-9]+)")


def find_tests(folder: Path, diagnostics: Diagnostics) -> tuple[list[Test], list[str]]:
    """The tests in natural order, and a fault for each answer that lacks an input."""
    with reading_tests_in(folder):
        return _paired(folder, diagnostics)


def _paired(folder: Path, diagnostics: Diagnostics) -> tuple[list[Test], list[str]]:
    inputs: dict[str, tuple[str, bool]] = {}
    answers: dict[str, list[tuple[str, str, bool]]] = {}
    names = _files_under(folder)
    for name in names:
        if (role := _classify(name, names)) is None:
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


def _classify(name: str, names: dict[str, None]) -> tuple[str, str, bool] | None:
    """What a test's files have in common, the word that marks this one, and whether it is surely a test's."""
    *folders, file = name.split("/")
    marked = [match[1].lower() for folder in folders if (match := _FOLDER.fullmatch(folder))]
    place = "/".join("*" if _FOLDER.fullmatch(folder) else folder for folder in folders)
    if match := _ENDING.search(file):
        return f"{place}/{file[: match.start()]}.*", match[1].lower(), True
    if file.lower().endswith(".a") and (file[:-2].isdigit() or name[:-2] in names):
        return f"{place}/{file[:-2]}.*", "ans", True
    if name + ".a" in names or name + ".A" in names:
        return f"{place}/{file}.*", "in", True
    if paired := _by_its_partner(name, names):
        return f"{place}/{file.rpartition('.')[0]}.*", paired, True
    if not _DATA_FILE.fullmatch(file):
        return None
    if matches := list(_WORD.finditer(file)):
        last = matches[-1]
        numbered = last.start() == 0 and any(map(str.isdigit, file))
        return f"{place}/{file[: last.start()]}*{file[last.end() :]}".lower(), last[1].lower(), numbered
    return (f"{place}/{file}", marked[-1], False) if marked else None


def _by_its_partner(name: str, names: dict[str, None]) -> str | None:
    """The word for a file whose ending marks a test only beside the other half, as `1.ok` beside `1.in`."""
    stem, _, ending = name.rpartition(".")

    def has(*endings: str) -> bool:
        return any(f"{stem}.{spelled}" in names for one in endings for spelled in (one, one.upper()))

    if ending.lower() in _RARE_ANSWERS and has("in", "inp", "dat") and not has("ans", "out"):
        return "out"
    if ending.lower() == "dat" and has("ans", "out", *_RARE_ANSWERS) and not has("in", "inp"):
        return "in"
    return None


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
