"""The slowest input that a search met, timed alone and described."""

from pathlib import Path

from ojharness.base.text import decode
from ojharness.model import Verdict
from ojharness.results import Slowest
from ojharness.search.finder import CounterexampleFinder, in_cache
from ojharness.search.growth import Growth, growth_of, time_alone
from ojharness.search.portrayal import shape_of
from ojharness.search.saving import save_slowest
from ojharness.search.strategy import Observation
from ojharness.session import Session

_GROWTH_S = 20.0


def slowest_of(
    session: Session, finder: CounterexampleFinder, runs: list[Observation], save: bool
) -> Slowest | None:
    """`runs` are the slowest that passed. They were timed under load, so they are timed again."""
    grounds, found = finder.grounds, finder.found
    pair, legality = grounds.pair, grounds.legality
    session.report("timing", detail="the slowest inputs, alone")
    is_timeout = found is not None and found.verdict == Verdict.TLE
    if found and is_timeout:
        data, shaped = found.input, finder.shaped
        cpu_s, shape = (pair.limits or grounds.problem.limits).time_s, finder.shape
    else:
        timed = [(session.here.call(time_alone, pair, run.data) or run.cpu_s, run) for run in runs]
        if not timed:
            return None
        cpu_s, run = max(timed, key=lambda one: one[0])
        data, shaped = run.data, run.shaped
        shape = shape_of(legality.contract, data, shaped)
        shape = f"the stored test {run.test.name}{shape and ': '}{shape}" if run.test else shape
    growth = Growth()
    if not finder.interrupted:
        session.report("timing", detail="the same shape at smaller sizes")
        growth = session.here.call(growth_of, pair, legality, shaped or data, _GROWTH_S)
    if not is_timeout and growth.times and growth.times[-1].cpu_s > cpu_s:
        data, cpu_s = growth.last_input, growth.times[-1].cpu_s
        shape = shape_of(legality.contract, data, shaped)
    return Slowest(
        input=decode(data),
        cpu_s=round(cpu_s, 4),
        exponent=growth.exponent,
        shape=shape,
        grows_with=growth.names,
        times=list(growth.times),
        file=save_slowest(Path(pair.submission.path).stem, data)
        if save and not is_timeout
        else in_cache(session, data),
    )
