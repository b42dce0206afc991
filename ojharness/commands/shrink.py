"""`shrink`: make an input that is known to fail as small as it can be."""

from ojharness.base.blobs import Blob, PathName
from ojharness.errors import UsageError
from ojharness.judging.cases import cases_in
from ojharness.judging.legality import as_fed, contracts_objection, objection_to
from ojharness.model import Problem
from ojharness.results import StressResult
from ojharness.search.finder import SHRINK_S, CounterexampleFinder
from ojharness.search.minimize import can_shrink, confirm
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
    data = as_fed(problem, blob.read())
    if not can_shrink(problem):
        raise UsageError(
            f"{problem.id} has no contract and no validator, so nothing could vouch for a smaller input"
        )
    advisory = any(test.advisory and test.input.digest == Blob.of(data).digest for test in problem.tests)
    if objection := contracts_objection(problem, blob.read(), strict=False, advisory=advisory):
        raise UsageError(objection.at(blob.name))
    finder = CounterexampleFinder(problem, submission, options, against, lang, shrink_seconds)
    with Session(finder.problem, options, finder.sources, units=1) as session:
        if not advisory and problem.validators and (objection := session.here.call(objection_to, data)):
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
