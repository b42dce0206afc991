"""`shrink`: make an input that is known to fail as small as it can be."""

from collections.abc import Callable

from ojharness.base.blobs import Blob, PathName
from ojharness.base.diagnostics import Diagnostics
from ojharness.commands.stress.result import result_of, with_line
from ojharness.errors import UsageError
from ojharness.judging.cases import cases_in
from ojharness.judging.legality import Legality, objection_to
from ojharness.judging.testdata import stored_as
from ojharness.model import Problem
from ojharness.options import SHRINK_S, Options, require_within
from ojharness.problems.overrides import with_own_statement
from ojharness.results import StressResult
from ojharness.search import FailingInput, SearchSetup, SearchState, reduce
from ojharness.search.setup import right_programs, with_time_limit
from ojharness.search.shortfall import note_on_free_choice, unchecked_outputs
from ojharness.session import Session
from ojharness.suites.run.submissions import load_program


def shrink(
    problem: Problem,
    submission: PathName,
    file: PathName,
    options: Options,
    *,
    against: PathName | None = None,
    shrink_seconds: float = SHRINK_S,
    lang: str | None = None,
    save: bool = False,
    on_found: Callable[[StressResult], None] | None = None,
) -> StressResult:
    require_within("--shrink-time", shrink_seconds)
    problem = with_own_statement(problem, options)
    blob, notes = Blob.snapshot(file), Diagnostics()
    legality = Legality.of_any_group(problem)
    data = legality.as_fed(blob.read())
    stored = next(stored_as(problem, [blob])) or [
        test for test in problem.tests if test.input.size == len(data) and test.input.read() == data
    ]
    legality = Legality.of_tests(problem, stored) if stored else legality
    advisory = any(test.advisory for test in stored)
    if objection := legality.relaxed(advisory).contracts_objection(blob.read(), strict=False):
        raise UsageError(objection.at(blob.name))
    source = load_program(problem, submission, lang, notes)
    right = [load_program(problem, against, None, notes)] if against else []
    problem = with_time_limit(problem, options, for_now=False)
    with Session(
        problem, options, [source, *right_programs(problem, right, source)], is_urgent=True
    ) as session:
        session.diagnostics.extend(notes)
        setup, state = (
            SearchSetup(session, right, accused=source, legality=legality),
            SearchState(is_shown=True),
        )
        if setup.lacks_oracle and not problem.free_choice:
            raise UsageError(setup.why_no_answers)
        is_bound = legality.validators and not advisory
        if is_bound and (objection := session.here.call(objection_to, legality, data)):
            raise UsageError(objection.at(blob.name))
        with state.outlasting_interrupt(setup, source):
            reduce(setup, FailingInput(source, data, stored[-1] if stored else None), shrink_seconds, state)
        if setup.problem.free_choice and not (state.best or state.was_interrupted):
            raise UsageError(f"no crash or timeout showed on {blob.name}, but {unchecked_outputs(setup)}")
        session.note(*note_on_free_choice(setup))
        if setup.obstacle and not setup.legality.can_vouch:
            raise UsageError(
                f"nothing could vouch for a smaller input, since {setup.obstacle}: "
                "describe the input in a spec or with --contract"
            )
        result = result_of(
            setup,
            source,
            state,
            save,
            f"it passes on {blob.name}, so there is nothing to shrink",
            given=data,
            seed=None,
            files=1,
            cases=len(cases_in(problem, data)) or 1,
            distinct=1,
            largest_bytes=len(data),
            largest_answered_bytes=len(data),
        )
        return with_line(result, setup, source, state, on_found)
