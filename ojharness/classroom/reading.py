"""Finding the programs in one student's files, so that no archive can cost more than that student's row."""

from collections.abc import Callable, Collection, Iterable
from functools import partial

from ojharness.classroom.entry_point import Calls, Programs, find_programs
from ojharness.classroom.files import File
from ojharness.classroom.starter_files import drop_problems_own
from ojharness.classroom.work import Work, within_limits
from ojharness.errors import JudgeFault, MachineFault, UsageError
from ojharness.execution.programs.languages import Languages
from ojharness.model import Language, Problem
from ojharness.suites.run.calling import offers_function


def read_programs(
    files: Callable[[], Iterable[File]],
    folder: str,
    problem: Problem,
    languages: Languages,
    dialect: Language | None,
    starter: Collection[str] = (),
) -> Programs:
    """`folder` begins each program's path. `starter` has the digests of the files that all were given."""

    def read() -> Programs:
        work = Work(files, languages)
        drop_problems_own(work, problem)
        calls = Calls(partial(offers_function, problem), is_required=bool(problem.function))
        return find_programs(work, folder, (problem.id, problem.name), languages, dialect, starter, calls)

    try:
        return within_limits(read)
    except MachineFault:
        raise
    except JudgeFault:  # A damaged archive can raise any error at all in the library that reads it.
        return Programs("unreadable", "the files cannot be opened: they seem to be damaged")
    except UsageError as error:
        return Programs("unreadable", f"the files cannot be opened: {error}")
