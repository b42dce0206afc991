"""`.interaction` files: the sample conversations of interactive and multi-pass problems."""

from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from ojharness.base.blobs import Blob
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import natural_key
from ojharness.errors import UsageError
from ojharness.execution.programs.source_files import is_litter
from ojharness.model import Problem
from ojharness.problems.formats.statements.editions import find_editions
from ojharness.problems.formats.statements.files import is_within

_SAMPLE_NAMES = ("sample", "example")


class Turn(NamedTuple):
    """Lines that one side sends in a row."""

    by_program: bool
    text: str


def find_interactions(problem: Problem) -> dict[str, Blob]:
    """The samples' conversations in order, each under its test's name. One may have no test."""
    if problem.kind == "polygon" and problem.interactor:
        return _from_examples(problem)
    found: dict[str, Path] = {}
    if problem.folders:
        home = Path(problem.folders[0])
        root = home / "data" if problem.kind == "kattis" else Path(problem.tests_folder or home).absolute()
        for entry in root.glob("*"):
            if entry.name.lower().startswith(_SAMPLE_NAMES):
                for path in [entry, *entry.rglob("*")]:
                    if path.suffix.lower() == ".interaction" and not is_litter(path.name):
                        found[path.relative_to(root).with_suffix("").as_posix()] = path
    for test in problem.tests:
        if test.input.path and (test.is_sample or test.name.lower().startswith(_SAMPLE_NAMES)):
            path = Path(test.input.path).with_suffix(".interaction")
            if path.is_file():
                found = {name: other for name, other in found.items() if other.resolve() != path.resolve()}
                found[test.name] = path
    return {
        name: Blob.file(found[name])
        for name in sorted(found, key=natural_key)
        if found[name].is_file() and is_within(found[name], *problem.folders)
    }


def _from_examples(problem: Problem) -> dict[str, Blob]:
    """Polygon shows two columns. They tell the order only if each is blank where the other has a line."""
    try:
        examples = [
            pair
            for edition in find_editions(problem, Diagnostics())[:1]
            for pair in edition.read(Diagnostics()).examples
        ]
    except UsageError:
        return {}
    found = {}
    for test, columns in zip((test for test in problem.tests if test.is_sample), examples, strict=False):
        rows = list(zip_longest(*(map(str.rstrip, column.split("\n")) for column in columns), fillvalue=""))
        if all(map(str.strip, columns)) and not any(map(all, rows)):
            lines = [f"<{read}\n" if read else f">{written}\n" for read, written in rows if read or written]
            found[test.name] = Blob.of("".join(lines).encode(), f"{test.name}.interaction")
    return found


def read_interaction(text: str) -> list[list[Turn]]:
    """The turns of each pass. A line that names no sender raises ValueError."""
    passes: list[list[Turn]] = [[]]
    for number, line in enumerate(text.split("\n"), 1):
        turns = passes[-1]
        if line.strip() == "---":
            passes.append([])
        elif line.startswith(("<", ">")):
            turn = Turn(line[0] == ">", line[1:])
            if turns and turns[-1].by_program == turn.by_program:
                turn = turn._replace(text=f"{turns.pop().text}\n{turn.text}")
            turns.append(turn)
        elif line.strip():
            raise ValueError(f"line {number} starts with neither < nor >")
    return [turns for turns in passes if turns]
