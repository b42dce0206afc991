"""`shrink`: make an input that is known to fail as small as it can be."""

from ojharness.base.blobs import Blob, PathName
from ojharness.errors import UsageError
from ojharness.judging.cases import cases_in
from ojharness.judging.legality import Legality, objection_to
from ojharness.judging.testdata import stored_as
from ojharness.model import Problem
from ojharness.results import StressResult
from ojharness.search.confirm import confirm
from ojharness.search.finder import SHRINK_S, CounterexampleFinder
from ojharness.session import Options, Session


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
    blob = Blob.snapshot(file)
    legality = Legality.of_any_group(problem)
    data = legality.as_fed(blob.read())
    if not legality.can_vouch:
        raise UsageError(
            f"{problem.id} has no contract and no validator, so nothing could vouch for a smaller input"
        )
    stored = next(stored_as(problem, [blob])) or [
        test for test in problem.tests if test.input.size == len(data) and test.input.read() == data
    ]
    legality = Legality.of_tests(problem, stored) if stored else legality
    advisory = any(test.advisory for test in stored)
    if objection := legality.relaxed(advisory).contracts_objection(blob.read(), strict=False):
        raise UsageError(objection.at(blob.name))
    finder = CounterexampleFinder(
        problem, submission, options, against, lang, legality, shrink_seconds, *stored[-1:]
    )
    with Session(finder.problem, options, finder.sources, units=1) as session:
        if (
            not advisory
            and legality.validators
            and (objection := session.here.call(objection_to, legality, data))
        ):
            raise UsageError(objection.at(blob.name))
        try:
            if finder.compiles(session, []):
                finder.adopt(session.here.call(confirm, finder.pair, data, None, False))
                finder.make_smaller(session)
        except KeyboardInterrupt:
            finder.salvage(session)
        cases = len(cases_in(problem, data)) or 1
        return finder.result(
            session,
            save,
            f"it passes on {blob.name}, so there is nothing to shrink",
            seed=None,
            files=1,
            cases=cases,
        )
