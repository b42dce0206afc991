"""`stress`: search for an input that breaks a submission, and make it as small as it can be."""

from collections.abc import Mapping

from ojharness.base.blobs import PathName
from ojharness.base.text import count_of
from ojharness.generation.generators import default_mix, find_generator, new_seed
from ojharness.judging.legality import Legality
from ojharness.model import Problem
from ojharness.results import StressResult
from ojharness.search.driver import Search
from ojharness.search.finder import SHRINK_S, CounterexampleFinder
from ojharness.search.size_schedule import SizeSchedule
from ojharness.session import Options, Session, require_within


def stress(
    problem: Problem,
    submission: PathName,
    options: Options,
    *,
    against: PathName | None = None,
    generator: str | None = None,
    args: Mapping[str, object] | None = None,
    seed: int | None = None,
    seconds: float | None = None,
    files: int | None = None,
    shrink_seconds: float = SHRINK_S,
    lang: str | None = None,
    save: bool = False,
) -> StressResult:
    require_within("--time", seconds)
    require_within("--files", files)
    finder = CounterexampleFinder(
        problem, submission, options, against, lang, Legality.of_any_group(problem), shrink_seconds
    )
    calls = [find_generator(problem, generator, args or {})] if generator or args else default_mix(problem)
    schedule = SizeSchedule.of(problem, calls, new_seed() if seed is None else seed)
    programs = [call.program for call in calls if call.program]
    with Session(finder.problem, options, finder.sources + programs, units=files, generates=True) as session:
        search = Search(session, finder.pair, schedule, seconds, files)
        try:
            if finder.compiles(session, programs):
                finder.follow(session, search)
        except KeyboardInterrupt:
            finder.salvage(session)
        session.notes += search.notes()
        tried = f"{count_of(search.cases, 'case')} in {count_of(search.files, 'file')}"
        complete = search.complete and not (search.unanswered or finder.found)
        return finder.result(
            session,
            save,
            f"all that {calls[0].name} makes has passed: {tried}"
            if complete
            else f"nothing found in {tried}",
            seed=schedule.seed,
            files=search.files,
            cases=search.cases,
            seconds=round(search.seconds, 3),
            complete=complete,
            situations=dict(search.situations),
        )
