"""`grade` in a terminal: the shared faults, a row for each student, and what was left over."""

from ojharness.base.text import clip, count_of, printable
from ojharness.reports.class_figures import LAYOUTS, averages, headcount
from ojharness.reports.terminal.failure import show_failure
from ojharness.reports.terminal.screen import Screen, Styled, badge, table, text
from ojharness.reports.wording import conditions, doubts, outcome_of, score_of
from ojharness.results import GradeResult, SharedFault, StudentResult

_FAULTS, _LISTED = 3, 8


def show_grades(screen: Screen, result: GradeResult) -> None:
    """The totals come last, so that they are what stays on the screen."""
    _show_faults(screen, result)
    screen.line((result.problem, "bold"), (f"  {conditions(result)}", "dim"))
    screen.line((f"read as {LAYOUTS[result.layout]}", "dim"))
    screen.line()
    has_ids = any(one.id != one.name for one in result.students)
    faults = {path: number for number, group in _shared(result) for path in group.submissions}
    grid = table("student", *["id"] * has_ids, ">score", ">passed", "")
    for one in result.students:
        tests = f"{one.passed}/{result.counted_tests}" if one.submission else ""
        names = [clip(printable(name, ""), 32) for name in (one.name, *[one.id] * has_ids)]
        grid.add_row(*map(text, names), score_of(one.score, None), tests, text(*_remarks(one, faults)))
    screen.show(grid)
    remarks = [(one.name, note) for one in result.students for note in one.notes]
    remarks += [(one.name, outcome_of(one)) for one in result.students if _is_unusual(one)]
    if remarks or result.unmatched:
        screen.line()
    for name, remark in remarks:
        screen.line((f"{printable(name, '')}: ", "bold"), remark)
    for stray in result.unmatched:
        screen.line(("no student's: ", "bold yellow"), f"{stray.path}: {stray.reason}")
    screen.line()
    screen.line((headcount(result), "bold"))
    for line in filter(None, (averages(result), result.written and f"wrote {', '.join(result.written)}")):
        screen.line(str(line))


def _is_unusual(student: StudentResult) -> bool:
    return student.score is None or student.status in ("no program", "unreadable")


def _remarks(student: StudentResult, faults: dict[str, int]) -> list[Styled]:
    parts: list[Styled] = [("no mark" if student.score is None else student.status, "yellow")]
    if submission := student.submission:
        fault = faults.get(submission.path)
        parts = [badge(submission.verdict), (f" fault {fault}" if fault else "", "dim")]
    return [*parts, (" late" * student.late, "yellow")]


def _shared(result: GradeResult) -> list[tuple[int, SharedFault]]:
    """With the numbers that they have on the class page."""
    return [(number, group) for number, group in enumerate(result.groups, 1) if group.students[1:]]


def _show_faults(screen: Screen, result: GradeResult) -> None:
    """Only the most common; the class page has them all."""
    names = {one.id: one.name for one in result.students}
    for number, group in reversed(_shared(result)[:_FAULTS]):
        rest = f" and {len(group.students) - _LISTED} more" if group.students[_LISTED:] else ""
        screen.line(
            (f"fault {number}, shared by {count_of(len(group.students), 'student')}: ", "bold"),
            "; ".join(names[id] for id in group.students[:_LISTED]) + rest,
        )
        if group.counterexample:
            show_failure(screen, result.problem, group.counterexample, assumes=group.assumes)
        for doubt in doubts(group):
            screen.line((doubt, "yellow"))
        screen.line()
