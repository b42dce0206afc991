"""`harden`, from its arguments to its record."""

import contextlib
import os
from collections.abc import Sequence

from msgspec.structs import replace

from ojharness.base.blobs import PathName
from ojharness.base.diagnostics import Diagnostics
from ojharness.commands.harden import entrants as entering
from ojharness.commands.harden.hardener import Hardener
from ojharness.commands.harden.result import dispute_of, programs_of, test_of
from ojharness.commands.harden.saving import save_tests
from ojharness.errors import UsageError
from ojharness.execution.programs.hidden_files import screened_for_students
from ojharness.model import Problem
from ojharness.options import Options, require_within
from ojharness.problems.overrides import with_own_statement
from ojharness.results import HardenResult
from ojharness.session import Session
from ojharness.suites.inputs.generators import new_seed
from ojharness.suites.run.kept_results import kept_results
from ojharness.suites.run.submissions import load_program
from ojharness.suites.run.suite import account_for_missing_answers, prepare_tests, select_tests
from ojharness.suites.run.time_limit import settle_limits


def harden(
    problem: Problem,
    paths: Sequence[PathName],
    options: Options,
    *,
    against: PathName | None = None,
    seconds: float | None = None,
    seed: int | None = None,
    mutants: bool = False,
    save: bool = False,
    lang: str | None = None,
    fresh: bool = False,
) -> HardenResult:
    require_within("--time", seconds)
    problem, diagnostics = with_own_statement(problem, options), Diagnostics()
    for path in filter(os.path.exists, paths):
        problem = screened_for_students(problem, download=os.fspath(path))
    entrants = entering.gather(problem, paths, lang, diagnostics)
    if not entrants:
        raise UsageError(f"{problem.id} has no solutions of its own; name the programs to harden it against")
    right = [load_program(problem, against, None, diagnostics)] if against else []
    tests, seed = select_tests(problem, ()), new_seed() if seed is None else seed
    problem = settle_limits(problem, options)
    sources = [*right, *(one.solution.source for one in entrants if one.solution)]
    is_interrupted, write_errors = False, []
    with Session(problem, options, sources, generates=True) as session, contextlib.ExitStack() as stack:
        session.diagnostics.extend(diagnostics)
        tests = prepare_tests(session, tests)
        account_for_missing_answers(session, tests)
        session.problem = replace(problem, tests=tuple(tests))
        kept = stack.enter_context(contextlib.closing(kept_results(session, reuse=not fresh)))
        hardener = Hardener(session, entrants, right, kept, seed)
        try:
            entering.choose_programs(session, entrants, tests, lang, kept)
            entrants += entering.mutants(session, tests) if mutants else []
            hardener.judge(entrants, kept)
            hardener.harden(seconds)
        except KeyboardInterrupt:
            is_interrupted = True
            session.stop_all()
        if save and is_interrupted:
            session.note("nothing is saved, since the command was interrupted")
        elif save:
            try:
                save_tests(session, hardener.new)
            except UsageError as error:
                write_errors.append(str(error))
        return HardenResult(
            problem=problem.id,
            isolation=session.isolation,
            seed=seed,
            stored_tests=len(tests),
            max_score=problem.scoring.points if problem.scoring else None,
            programs=programs_of(entrants, hardener),
            tests=[test_of(problem, one) for one in hardener.new],
            disputes=[dispute_of(one) for one in hardener.disputed],
            interrupted=is_interrupted,
            write_errors=write_errors,
            notes=session.notes,
        )
