"""What a teacher wants to know of a class as a whole."""

import statistics
from collections import Counter
from typing import NamedTuple

from ojharness.base.text import count_of
from ojharness.model import Verdict
from ojharness.results import GradeResult, StudentResult

LAYOUTS = {
    "canvas": "a Canvas download",
    "moodle": "a Moodle download",
    "blackboard": "a Blackboard download",
    "github": "GitHub Classroom repositories",
    "plain": "a folder or file for each student",
}

_BINS = 10


class Bar(NamedTuple):
    """The students in one range of scores."""

    label: str
    students: list[StudentResult]


class HardTest(NamedTuple):
    """Tests on which every student fares alike, with the verdicts of those who fail them."""

    names: list[str]
    failures: Counter[Verdict]
    ran: int


def headcount(result: GradeResult) -> str:
    counts = Counter("no mark" if one.score is None else one.status for one in result.students)
    parts = [f"{counts[one]} {one}" for one in ("graded", "missing") if counts[one]]
    parts += [f"{counts[one]} with {one}" for one in ("no program", "no mark") if counts[one]]
    late = sum(one.late for one in result.students)
    return f"{count_of(len(result.students), 'student')}: {', '.join(parts)}" + f"; {late} late" * bool(late)


def averages(result: GradeResult) -> str:
    """Of those who sent a program."""
    if not (scores := [one.score for one in _marked(result) if one.score is not None]):
        return ""
    median, mean = (f"{round(of(scores), 1):g}" for of in (statistics.median, statistics.mean))
    if result.max_score is None:
        return f"median {median}, mean {mean}"
    full = sum(score >= result.max_score for score in scores)
    return f"median {median}, mean {mean} of {result.max_score:g}; {full} with full marks"


def spread(result: GradeResult) -> list[Bar]:
    """Tenths of the full marks, which have a bar of their own."""
    marked = _marked(result)
    if not (top := max([result.max_score or 0, *(one.score or 0 for one in marked)])) or not marked:
        return []
    bars = [Bar(f"{round(top * step / _BINS, 2):g}" + "+" * (step < _BINS), []) for step in range(_BINS + 1)]
    for one in marked:
        bars[max(0, int((one.score or 0) * _BINS / top + 1e-9))].students.append(one)
    return bars


def hardest_tests(result: GradeResult) -> list[HardTest]:
    verdicts: dict[str, list[Verdict | None]] = {name: [] for name in result.test_names}
    for submission in filter(None, (one.submission for one in result.students)):
        own = {test.name: test.verdict for test in (*submission.tests, *submission.advisories)}
        for name, column in verdicts.items():
            column.append(own.get(name))
    alike: dict[tuple[Verdict | None, ...], list[str]] = {}
    for name, column in verdicts.items():
        alike.setdefault(tuple(column), []).append(name)
    hard = [
        HardTest(names, Counter(one for one in column if one and one != Verdict.AC), sum(map(bool, column)))
        for column, names in alike.items()
    ]
    return sorted((test for test in hard if test.failures), key=lambda test: -test.failures.total())


def needing_a_look(result: GradeResult) -> list[StudentResult]:
    return [one for one in result.students if one.submission is None or one.score is None or one.notes]


def _marked(result: GradeResult) -> list[StudentResult]:
    return [one for one in result.students if one.submission and one.score is not None]
