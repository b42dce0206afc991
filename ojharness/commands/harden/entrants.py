"""The programs that a suite is hardened against: named ones, a class, the problem's own, and mutants."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.blobs import PathName
from ojharness.base.diagnostics import Diagnostics
from ojharness.classroom.download import open_download
from ojharness.classroom.entry_point import Programs
from ojharness.classroom.marks import as_solution, choose
from ojharness.classroom.reading import read_programs
from ojharness.errors import UsageError
from ojharness.execution.programs.languages import load_languages
from ojharness.model import Problem, Solution, Test
from ojharness.problems.formats.solutions import FOLDERS
from ojharness.results import SubmissionResult
from ojharness.session import Session
from ojharness.suites.mutants.programs import mutate_reference
from ojharness.suites.run.kept_results import KeptResults
from ojharness.suites.run.submissions import collect, own_solutions


class Entrant(Struct, eq=False):
    """One row of the report."""

    path: str
    solution: Solution | None = None  # None if it is not to be run.
    message: str = ""  # Why not.
    diff: str = ""  # Of a mutant.
    before: SubmissionResult | None = None  # On the stored tests.
    after: SubmissionResult | None = None  # With the new tests, if they may have changed anything.
    tried: int = 0  # The new inputs that it has passed.
    rivals: Programs | None = None  # A student's programs, of which the tests must pick one.

    @property
    def latest(self) -> SubmissionResult | None:
        return self.after or self.before


def gather(
    problem: Problem, paths: Sequence[PathName], lang: str | None, diagnostics: Diagnostics
) -> list[Entrant]:
    """Without `paths`, the problem's own solutions. A file that cannot be read costs only its own row."""
    if not paths:
        return [Entrant(one.source.path, one) for one in own_solutions(problem, diagnostics, lang)]
    entrants: dict[str, Entrant] = {}
    for path in paths:
        try:
            found = _class_at(problem, path, lang, diagnostics) or list(
                _named(problem, path, lang, diagnostics)
            )
        except UsageError as error:
            if not (paths[1:] and os.path.exists(path)):
                raise
            found = [Entrant(os.fspath(path), message=str(error).removeprefix(f"{os.fspath(path)}: "))]
        entrants |= {one.path: one for one in found if one.path not in entrants}
    if not any(one.solution for one in entrants.values()):
        first = next(iter(entrants.values()))
        raise UsageError(f"none of the programs can be read: {first.path}: {first.message}")
    return list(entrants.values())


def _named(problem: Problem, path: PathName, lang: str | None, diagnostics: Diagnostics) -> Iterator[Entrant]:
    unopened: dict[str, str] = {}
    yield from (
        Entrant(one.source.path, one) for one in collect(problem, [path], lang, diagnostics, unopened)
    )
    yield from (Entrant(name, message=why) for name, why in unopened.items())


def _class_at(problem: Problem, path: PathName, lang: str | None, diagnostics: Diagnostics) -> list[Entrant]:
    """An entrant for each student, if the path is the download of a course's system."""
    languages, entrants = load_languages(problem.own_setup), []
    dialect = languages.named(lang) if lang else None
    with contextlib.ExitStack() as stack:
        try:
            ignored = tuple(map(os.path.realpath, problem.folders))
            download = stack.enter_context(open_download(Path(path), languages, ignored))
        except UsageError:
            return []  # What is wrong with it shows when it is read as plain files.
        for hand_in in download.hand_ins if download.layout != "plain" else ():
            folder = os.path.join(download.path, hand_in.label)
            programs = read_programs(hand_in.files, folder, problem, languages, dialect, hand_in.starter)
            if programs.candidates and not hand_in.is_aside:
                first = as_solution(problem, programs.candidates[0], bool(dialect), diagnostics)
                entrants.append(Entrant(first.source.path, first, rivals=programs))
            elif not hand_in.is_aside:
                entrants.append(Entrant(folder, message=programs.message))
    return entrants


def choose_programs(
    session: Session, entrants: Sequence[Entrant], tests: Sequence[Test], lang: str | None, kept: KeptResults
) -> None:
    """Of each student's programs, take the one that `grade` would."""
    for entrant in entrants:
        if (programs := entrant.rivals) and programs.candidates[1:]:
            solutions = [
                as_solution(session.problem, one, bool(lang), session.diagnostics)
                for one in programs.candidates
            ]
            entrant.solution = solutions[choose(session, programs, solutions, tests, kept)[0]]
            entrant.path = entrant.solution.source.path


def mutants(session: Session, tests: Sequence[Test]) -> list[Entrant]:
    """Those that the tests reject have no solution, and need no further run."""
    if (mutation := mutate_reference(session, tests)) is None:
        raise UsageError(
            "--mutants needs a reference that passes the tests; `judge verify` shows where it fails"
        )
    stem, ending = os.path.splitext(mutation.subject.path)
    accepted, entrants = set(mutation.accepted), []
    for number, mutant in enumerate(mutation.mutants, 1):
        path = f"{os.path.basename(stem)}-mutant-{number}{ending}"
        solution = (
            Solution(replace(mutant, path=path), (FOLDERS["rejected"],)) if mutant in accepted else None
        )
        entrants.append(Entrant(path, solution, diff=mutation.diff_of(mutant)))
    return entrants
