"""The tests that Hydro finds by their names, where config.yaml lists none."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import natural_key
from ojharness.errors import UsageError
from ojharness.problems.formats.accounting import report_ignored
from ojharness.problems.formats.solutions import entries_of

_DIGITS = "0123456789"
_NUMBERED = re.compile(r"(?a)([\w.-]*[0-9])\.(in|IN|txt|TXT|in\.txt|IN\.TXT)")  # a1.in, 2-1.in, input3.txt
_NUMBER_LAST = re.compile(r"([^0-9]*)\.(in|IN)([0-9]+)")  # sum.in1
_ANY_PREFIX = re.compile(r"([^0-9]*([0-9]+)[-_]([0-9]+))\.(in|IN)")  # Such as one in Chinese, then 2-1.in.
_NUMBER_FIRST = re.compile(r"(([0-9]+)[-_].*)\.(in|IN)")  # 1-small.in
_ANSWER_ENDINGS = ("out", "OUT", "out.txt", "OUT.TXT", "ans", "ANS", "ans.txt", "ANS.TXT")
_HALF_OF_A_TEST = re.compile(r"(?i).*\.(in|out|ou|ans)[0-9]*(\.txt)?|(in|out)put.*[0-9]\.txt")


class FoundTest(NamedTuple):
    """A test, with the number of its subtask if its name has one."""

    input: str
    answer: str
    number: int
    subtask: int | None = None


def find_tests(folder: Path, others: Collection[str], diagnostics: Diagnostics) -> list[FoundTest]:
    """In Hydro's order. `others` are the files that the settings name. Half a numbered test is an error."""
    names = sorted((path.name for path in entries_of(folder) if path.is_file()), key=natural_key)
    for inner in (path for place in entries_of(folder) for path in entries_of(place)):
        if _HALF_OF_A_TEST.fullmatch(inner.name):
            raise UsageError(
                f"{inner}: Hydro finds no tests in a folder; move them up, or list them in config.yaml"
            )
    present, found = set(names), []
    for name in names:
        readings = (one for one in _readings(name) if one.answer in present and one.answer != name)
        if test := next(readings, None):
            found.append(test)
    used = {*others, *(name for test in found for name in (test.input, test.answer))}
    stems = {Path(test.input).stem for test in found}
    for name in filter(_HALF_OF_A_TEST.fullmatch, names):
        if name in used or Path(name).stem in stems:
            continue
        if re.search("[0-9]", name):
            raise UsageError(
                f"{folder / name}: Hydro would leave it out, since it is not one of a pair such as "
                "a1.in and a1.out, named in ASCII; complete or rename it, or list the tests in config.yaml"
            )
        report_ignored(diagnostics, folder / name, "Hydro finds only the tests whose names have a number")
    return sorted(found, key=lambda test: test.number)


def _readings(name: str) -> Iterator[FoundTest]:
    """The file as an input, with each name that its answer may have, the likeliest first."""
    if match := _NUMBERED.fullmatch(name):
        stem = match[1]
        head = stem.rstrip(_DIGITS)
        before = head[:-1] if head.endswith(("-", "_")) else ""
        subtask = before[len(before.rstrip(_DIGITS)) :]
        answers = [one for ending in _ANSWER_ENDINGS for one in _spellings(f"{stem}.{ending}")]
        answers += [f"{stem}.txt".replace("input", "output")] if "input" in stem else []
        for answer in answers:
            yield FoundTest(name, answer, int(stem[len(head) :]), int(subtask) if subtask else None)
    if match := _NUMBER_LAST.fullmatch(name):
        for ending in ("ou", "out") if match[2] == "in" else ("OU", "OUT"):
            for answer in _spellings(f"{match[1]}.{ending}{match[3]}"):
                yield FoundTest(name, answer, int(match[3]))
    for ending in ("out", "ans", "OUT", "ANS"):
        if match := _ANY_PREFIX.fullmatch(name):
            yield FoundTest(name, f"{match[1]}.{ending}", int(match[3]), int(match[2]))
        elif match := _NUMBER_FIRST.fullmatch(name):
            yield FoundTest(name, f"{match[1]}.{ending}", int(match[2]))


def _spellings(answer: str) -> tuple[str, str]:
    return answer, answer.replace("input", "output").replace("INPUT", "OUTPUT")
