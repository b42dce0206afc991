"""From a download to the marks, the shared faults and each student's feedback."""

import contextlib
import os
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import asdict, replace

from ojharness.base.blobs import PathName
from ojharness.base.diagnostics import Diagnostics
from ojharness.classroom.class_list import Student
from ojharness.classroom.download import open_download
from ojharness.classroom.fault_groups import group_by_fault
from ojharness.classroom.feedback.advisor import Advisor, without_program
from ojharness.classroom.feedback.disclosure import Feedback
from ojharness.classroom.hand_in import HandIn
from ojharness.classroom.mark_column import MarkColumn, awaits_grading
from ojharness.classroom.marks import full_marks
from ojharness.classroom.matching import match
from ojharness.classroom.roster import Roster
from ojharness.commands.grade.marking import Marked, Marker
from ojharness.errors import JudgeError, MachineFault, UsageError
from ojharness.execution.programs.calls.wrapping import without_driver
from ojharness.execution.programs.languages import load_languages
from ojharness.judging.problem_types import type_of
from ojharness.model import Problem, Source, Verdict
from ojharness.options import Options
from ojharness.results import ClassLayout, GradeResult, SharedFault, StudentResult, Unmatched
from ojharness.search.right_solutions import candidates_of, starts_quickly
from ojharness.search.tuning import TUNING
from ojharness.session import Session
from ojharness.suites.run.kept_results import KeptResults, kept_results
from ojharness.suites.run.submissions import load_program
from ojharness.suites.run.suite import account_for_missing_answers, prepare_tests, select_tests
from ojharness.suites.run.time_limit import settle_limits

OnFeedback = Callable[[Student, Feedback], str | None]  # It returns where it has put the feedback.

_WITHOUT_PROGRAM = ("missing", "no program")


class GradedClass(NamedTuple):
    """A result, with what the teacher's files need besides."""

    result: GradeResult
    rows: list[list[int]]  # Each student's, in the roster.
    sources: dict[str, Source]  # By path.


def grade_class(
    problem: Problem,
    folder: PathName,
    options: Options,
    *,
    layout: ClassLayout | None = None,
    roster: Roster | None = None,
    column: MarkColumn | None = None,
    on_feedback: OnFeedback | None = None,
    own_files: Collection[PathName] = (),
    strict: bool = False,
    globs: Sequence[str] = (),
    lang: str | None = None,
    against: PathName | None = None,
    fresh: bool = False,
    groups: bool = True,
) -> GradedClass:
    """`own_files` are the teacher's: they are not looked for among the students', nor shown to programs."""
    if problem.bar_to_marks:
        raise UsageError(f"no marks can be given: {problem.bar_to_marks}; mend the scores, or write a spec")
    languages, diagnostics = load_languages(problem.own_setup), Diagnostics()
    if roster:
        diagnostics.note(*roster.notes)
    dialect = languages.named(lang) if lang else None
    named = [load_program(problem, against, None, diagnostics)] if against else []
    tests = select_tests(problem, globs)
    private = tuple(map(os.path.realpath, (*own_files, *filter(None, [against]))))
    ignored = (*private, *map(os.path.realpath, problem.folders))
    with open_download(Path(folder), languages, ignored, layout) as download:
        students, strays = match(download, roster, (problem.id, problem.name))
        if not students:
            raise UsageError(f"{folder}: no student's work is in it")
        for student in students:
            if roster and column and not student.hand_in and awaits_grading(roster, column, student.rows[0]):
                student.doubt = (
                    student.doubt or "the gradebook has an attempt of theirs, but the download has not"
                )
        problem = settle_limits(problem, options)
        problem = replace(problem, folders=(*problem.folders, os.path.abspath(folder), *private))
        with (
            Session(problem, options, generates=bool(on_feedback)) as session,
            contextlib.closing(kept_results(session, reuse=not fresh)) as kept,
        ):
            session.diagnostics.extend(diagnostics)
            tests = prepare_tests(session, tests, strict=strict)
            account_for_missing_answers(session, tests)
            hand_ins = list(dict.fromkeys(student.hand_in for student in students if student.hand_in))
            by_hand_in = Marker(session, download, tests, kept, languages, dialect).mark(hand_ins)
            marked = {one: _mark_of(one, by_hand_in) for one in students}
            right = named
            if not named and (on_feedback or groups):
                right = _accepted_stand_ins(session, list(by_hand_in.values()))
            pages = {}
            if on_feedback:
                advisor = Advisor(session, kept, right, are_students=bool(right and not named))
                pages = _give_feedback(session, advisor, marked, on_feedback)
            # Only now: this shrinks hidden tests in warm processes, where a program could remember them.
            faults = _shared_faults(session, marked, kept, right) if groups else []
            if not hand_ins:
                session.note(f"nothing in {folder} matches the roster: is it this course's?")
            elif strays and any(one.doubt and not one.hand_in for one in students):
                session.note(
                    "give unmatched work its student's id as its name, or move it away, and grade again"
                )
            result = GradeResult(
                problem=problem.id,
                max_score=full_marks(problem),
                students=[_result(one, own, pages.get(one)) for one, own in marked.items()],
                groups=faults,
                unmatched=[
                    Unmatched(path=os.path.normpath(os.path.join(download.path, name)), reason=reason)
                    for hand_in, reason in strays
                    for name in hand_in.entries
                ],
                layout=download.layout,
                isolation=session.isolation,
                checker=type_of(replace(problem, tests=tuple(tests))).judge_name(),
                time_limit_s=problem.limits.time_s,
                memory_limit_bytes=problem.limits.memory_bytes,
                test_names=[test.name for test in tests],
                counted_tests=sum(not test.advisory for test in tests),
                notes=session.notes,
            )
    sources = {
        one.progress.source.path: without_driver(one.progress.source)
        for one in marked.values()
        if one.progress
    }
    return GradedClass(result, [student.rows for student in students], sources)


def _mark_of(student: Student, by_hand_in: dict[HandIn, Marked]) -> Marked:
    """A student's mark, which is withheld where work that was not graded may have earned more."""
    if student.hand_in is None:
        marked = Marked(status="missing", message="" if student.doubt else "nothing was handed in", notes=[])
    else:
        marked = by_hand_in[student.hand_in]
    if student.other_work and marked.result and marked.result.verdict != Verdict.AC:
        message = f"{marked.program} fails tests, but other work in their name was not graded"
        return Marked(status="unreadable", message=message, notes=[], score=None)
    return replace(marked, score=None) if student.doubt and marked.status in _WITHOUT_PROGRAM else marked


def _result(student: Student, marked: Marked, page: str | None) -> StudentResult:
    doubt = student.doubt if marked.status in _WITHOUT_PROGRAM else ""
    return StudentResult(
        id=student.id,
        name=student.name,
        late=student.late,
        score=marked.score,
        passed=marked.passed,
        status=marked.status,
        message="; ".join(filter(None, (marked.message, doubt))),
        notes=[*student.notes, *marked.notes],
        submission=marked.result,
        feedback=page,
    )


def _accepted_stand_ins(session: Session, marked: Sequence[Marked]) -> list[Source]:
    """For a problem with no solution of its own. One student may be wrong where no test looks, so two or
    three different programs must agree on each answer.
    """
    problem = session.problem
    if candidates_of(problem, None) or not type_of(problem).has_answers:
        return []
    passed = [one.progress.source for one in marked if one.progress and one.result and _is_right(one)]
    different = {tuple(blob.digest for _, blob in source.files): source for source in passed}
    chosen = sorted(different.values(), key=lambda source: not starts_quickly(source))[: 1 + TUNING.witnesses]
    if len(chosen) < 2:
        return []
    if len(passed) < sum(bool(one.result) for one in marked):
        session.note(
            f"{problem.id} has no reference, so the answers to new inputs are those on which "
            f"{len(chosen)} accepted students agree; --against names a right program"
        )
    return chosen


def _is_right(marked: Marked) -> bool:
    return marked.result is not None and marked.result.verdict == Verdict.AC and not marked.result.advisories


def _shared_faults(
    session: Session, marked: dict[Student, Marked], kept: KeptResults, right: Sequence[Source]
) -> list[SharedFault]:
    ids: dict[str, list[str]] = {}
    for student, one in marked.items():
        if one.progress:
            ids.setdefault(one.progress.source.path, []).append(student.id)
    graded = list(dict.fromkeys(one.progress for one in marked.values() if one.progress))
    try:
        groups = group_by_fault(session, graded, kept, right)
    except MachineFault:
        raise
    except JudgeError as error:  # The marks stand without them.
        session.note(f"the faults are not grouped, since {error}")
        return []
    return [
        SharedFault(**asdict(group), students=[id for path in group.submissions for id in ids[path]])
        for group in groups
    ]


def _give_feedback(
    session: Session, advisor: Advisor, marked: dict[Student, Marked], on_feedback: OnFeedback
) -> dict[Student, str | None]:
    pages = {}
    advisor.expect(one.progress for one in marked.values() if one.progress)
    for done, (student, one) in enumerate(marked.items()):
        session.report("writing feedback", done, len(marked), student.name)
        if one.progress and one.result:
            feedback = advisor.feedback(one.progress, one.result, one.score, one.program)
        elif one.status == "missing":  # The name of a file that may be theirs may be another's.
            feedback = without_program(session.problem, "nothing of yours was found", one.score)
        else:
            feedback = without_program(session.problem, f"{one.status}: {one.message}", one.score)
        feedback = replace(feedback, student=student.name, late=student.late, notes=one.notes)
        pages[student] = on_feedback(student, feedback)
    return pages
