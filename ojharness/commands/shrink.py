"""`shrink`: make an input that is known to fail as small as it can be."""

from ojharness.base.blobs import Blob, PathName
from ojharness.base.diagnostics import Diagnostics
from ojharness.errors import UsageError
from ojharness.judging.cases import cases_in
from ojharness.judging.legality import Legality, objection_to
from ojharness.judging.testdata import stored_as
from ojharness.model import Problem
from ojharness.options import Options
from ojharness.problems.overrides import with_own_statement
from ojharness.results import StressResult
from ojharness.search.compiling import Compiling
from ojharness.search.confirm import confirm
from ojharness.search.finder import SHRINK_S, CounterexampleFinder
from ojharness.search.grounds import Grounds, with_time_limit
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
) -> StressResult:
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
    brute = load_program(problem, against, None, notes) if against else None
    problem = with_time_limit(problem, options, for_now=False)
    grounds = Grounds(problem, source, brute, legality, *stored[-1:])
    finder = CounterexampleFinder(grounds, shrink_seconds)
    if grounds.lacks_oracle and not problem.free_choice:
        raise UsageError(grounds.why_no_answers)
    with Session(problem, options, grounds.sources, is_urgent=True) as session:
        session.diagnostics.extend(notes)
        is_bound = legality.validators and not advisory
        if is_bound and (objection := session.here.call(objection_to, legality, data)):
            raise UsageError(objection.at(blob.name))
        try:
            compiling = Compiling(session, grounds, [])
            compiling.await_others()
            if finder.compiles(compiling):
                finder.adopt(session.here.call(confirm, grounds.pair, data, None, False))
                finder.make_smaller(session)
                finder.find_line(session)
        except KeyboardInterrupt:
            finder.salvage(session)
        if problem.free_choice and not (finder.found or finder.interrupted):
            raise UsageError(
                f"no crash or timeout showed on {blob.name}, but its output was not checked: "
                + grounds.why_no_answers
            )
        if grounds.inference and grounds.inference.obstacle and not grounds.can_shrink:
            raise UsageError(
                f"nothing could vouch for a smaller input, since {grounds.inference.obstacle}: "
                "describe the input in a spec or with --contract"
            )
        return finder.result(
            session,
            save,
            f"it passes on {blob.name}, so there is nothing to shrink",
            seed=None,
            files=1,
            cases=len(cases_in(problem, data)) or 1,
            distinct=1,
            largest_bytes=len(data),
            largest_answered_bytes=len(data),
        )
