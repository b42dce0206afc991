"""`stress`: search for an input that breaks a submission, and make it as small as it can be."""

import math
import os
from collections.abc import Mapping
from functools import partial

from ojharness.base.blobs import PathName
from ojharness.base.text import count_of
from ojharness.generation.generators import default_mix, find_generator, new_seed
from ojharness.judging.cases import situation_names
from ojharness.judging.legality import Legality
from ojharness.model import Problem
from ojharness.results import StressResult
from ojharness.search.driver import BATCH_S, REMOTE_BATCH_S, Budget, Driver, Tally
from ojharness.search.finder import SHRINK_S, CounterexampleFinder
from ojharness.search.strategies.draws import Draws
from ojharness.search.strategies.size_schedule import SizeSchedule
from ojharness.search.strategy import ENDLESS
from ojharness.session import Options, Session, require_within

DEFAULT_S = 10.0
_MOST_REFUNDS = 10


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
    draws = Draws(schedule, brute_force=os.fspath(against) if against else "")
    programs = [call.program for call in calls if call.program]
    with Session(finder.problem, options, finder.sources + programs, units=files, generates=True) as session:
        situations = situation_names(problem)
        driver = Driver(
            session.pool,
            [draws],
            batch_s=REMOTE_BATCH_S if options.scheduler else BATCH_S,
            on_progress=partial(_show_progress, session, situations) if options.listener else None,
        )
        try:
            if finder.compiles(session, programs):
                finder.search(session, driver, _budget(seconds, files, calls[0].finite), schedule.seed)
        except KeyboardInterrupt:
            finder.salvage(session)
        session.note(*draws.notes())
        tally = driver.tally
        tried = f"{count_of(tally.cases, 'case')} in {count_of(tally.files, 'file')}"
        complete = driver.is_complete and not (draws.unanswered or finder.found)
        return finder.result(
            session,
            save,
            f"all that {calls[0].name} makes has passed: {tried}"
            if complete
            else f"nothing found in {tried}",
            seed=schedule.seed,
            files=tally.files,
            cases=tally.cases,
            seconds=round(tally.seconds, 3),
            complete=complete,
            situations=dict.fromkeys(situations, 0) | tally.situations,
        )


def _budget(seconds: float | None, files: int | None, is_finite: bool) -> Budget:
    if seconds is None and files is None and not is_finite:
        # Nobody asked for this budget, so it need not pay for learning the brute force's limits.
        return Budget(DEFAULT_S, refunds=_MOST_REFUNDS)
    return Budget(seconds or math.inf, files or ENDLESS)


def _show_progress(session: Session, situations: list[str], tally: Tally, budget: Budget) -> None:
    rate = tally.cases / max(tally.seconds, 0.001)
    detail = f"{tally.files:,} files, {tally.cases:,} cases, {rate:,.0f} cases/s"
    if known := {*situations, *tally.situations}:
        detail += f", {len(tally.situations)} of {len(known)} situations"
    share = tally.share_of(budget)
    session.report("searching", share, 1 if share > 1e-9 else None, detail)
