"""One student's files, judged on their own, as in an autograder."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.blobs import PathName
from ojharness.base.diagnostics import Diagnostics
from ojharness.classroom.entry_point import Candidate, Programs
from ojharness.classroom.feedback.advisor import Advisor, without_program
from ojharness.classroom.feedback.disclosure import Feedback
from ojharness.classroom.files import ARCHIVES, Entry, File, entry_at
from ojharness.classroom.marks import as_solution, choose, judge_for_marks, mark_of
from ojharness.classroom.reading import read_programs
from ojharness.errors import UsageError
from ojharness.execution.isolation.view import is_within
from ojharness.execution.programs.hidden_files import private_files, screened_for_students
from ojharness.execution.programs.languages import Languages, load_languages
from ojharness.execution.programs.sources import load_source, without_files
from ojharness.model import Problem, Solution, Source, Test
from ojharness.session import Session
from ojharness.suites.run.kept_results import KeptResults
from ojharness.suites.run.progress import SubmissionProgress
from ojharness.suites.run.submissions import load_program


class OneStudent:
    """Finds the student's program, judges it for a mark, and passes the feedback on."""

    def __init__(
        self,
        problem: Problem,
        paths: Sequence[PathName],
        lang: str | None,
        diagnostics: Diagnostics,
        on_feedback: Callable[[Feedback], None],
        against: PathName | None,
    ) -> None:
        """Where there is no program, the student is told so before UsageError is raised."""
        if missing := next((path for path in paths if not os.path.lexists(path)), None):
            raise UsageError(f"{missing}: there is no such file or folder")
        self._right = [load_program(problem, against, None, diagnostics)] if against else []
        if against:
            problem = replace(problem, folders=(*problem.folders, os.path.realpath(against)))
        screened = screened_for_students(problem, own_work=[os.fspath(path) for path in paths])
        self.problem = replace(screened, folders=(*problem.folders, *map(os.path.abspath, paths)))
        self._on_feedback = on_feedback
        self._programs = _programs_in(
            problem, list(map(Path, paths)), load_languages(problem.own_setup), lang
        )
        if not self._programs.candidates:
            on_feedback(without_program(problem, f"{self._programs.status}: {self._programs.message}"))
            raise UsageError(f"{paths[0]}: {self._programs.status}: {self._programs.message}")
        self.candidates = [
            as_solution(problem, one, bool(lang), diagnostics) for one in self._programs.candidates
        ]

    def judge(
        self,
        session: Session,
        solutions: Sequence[Solution],
        tests: Sequence[Test],
        kept: KeptResults | None,
        *,
        every_test: bool,
    ) -> SubmissionProgress:
        """`solutions` are the candidates, as they are to be built."""
        chosen, self._notes = choose(session, self._programs, solutions, tests, kept)
        self._name = self._programs.candidates[chosen].name
        session.note(*self._notes)
        return judge_for_marks(session, [solutions[chosen]], tests, kept, every_test=every_test)[0]

    def tell(self, session: Session, progress: SubmissionProgress) -> None:
        result = progress.result(session.problem)
        score = mark_of(session.problem, progress.tests, result)
        with contextlib.closing(KeptResults(session.problem, session.isolation, reuse=False)) as kept:
            feedback = Advisor(session, kept, self._right).feedback(progress, result, score, self._name)
        self._on_feedback(replace(feedback, notes=self._notes))


def _programs_in(problem: Problem, paths: list[Path], languages: Languages, lang: str | None) -> Programs:
    dialect = languages.named(lang) if lang else None
    only = paths[0] if len(paths) == 1 else None
    if only and only.is_file() and not only.is_symlink() and not only.name.lower().endswith(ARCHIVES):
        with contextlib.suppress(UsageError):  # A file that is named outright is the entry point.
            source = replace(load_source(only, languages, dialect, own_folder=True), path=str(only))
            source = _without_private_files(source, problem)
            return Programs("graded", "", [Candidate(only.name, source, {only.name}, False)])

    def files() -> Iterator[File]:
        for entry in (entry_at(path, follow_link=path is only and path.is_dir()) for path in paths):
            prefix = f"{entry.name}/" if entry.is_folder and not only else ""
            own = (file for file in entry.files() if not _is_the_problems(entry, file, problem))
            yield from (file._replace(name=prefix + file.name) for file in own)

    folder = str(only or paths[0].parent)
    return read_programs(files, folder, problem, languages, dialect)


def _without_private_files(source: Source, problem: Problem) -> Source:
    """A file that lies beside the problem could import its generators, or include a test."""
    private, home = private_files(problem), os.path.dirname(source.path)
    names = [
        name
        for name, blob in source.files
        if name != source.main and os.path.realpath(os.path.join(home, blob.name)) in private
    ]
    return without_files(source, names)


def _is_the_problems(entry: Entry, file: File, problem: Problem) -> bool:
    """A repository may hold the problem too, whose reference must not be graded."""
    home = os.path.realpath(entry.place or "")
    inner = (folder for folder in map(os.path.realpath, problem.folders) if not is_within(home, folder))
    return entry.is_folder and any(is_within(f"{home}/{file.name}", folder) for folder in inner)
