"""The slowest input that a search met, timed alone and described."""

from pathlib import Path

from ojharness.base.text import decode
from ojharness.commands.stress.describe import shape_of
from ojharness.commands.stress.growth import Growth, growth_of, time_alone
from ojharness.commands.stress.result import in_cache, shape_of_counterexample
from ojharness.model import Source, Verdict
from ojharness.results import Slowest
from ojharness.search.counterexample import SearchState
from ojharness.search.setup import SearchSetup
from ojharness.suites.build.saving import save_slowest


def slowest_of(setup: SearchSetup, submission: Source, state: SearchState, save: bool) -> Slowest | None:
    """The timeout, or else the slowest run that passed. Runs under load are timed again alone."""
    session, contract, matchup = setup.session, setup.legality.contract, setup.matchup(submission)
    session.report("timing", detail="the slowest inputs, alone")
    timeout = state.best if state.best and state.best.evidence.verdict == Verdict.TLE else None
    if timeout:
        data, shaped = timeout.evidence.input, timeout.shaped
        cpu_s, shape = setup.problem.limits.time_s, shape_of_counterexample(setup, timeout)
    elif state.corpus and state.corpus.slowest:
        runs = [
            run._replace(cpu_s=session.here.call(time_alone, matchup, run.data) or run.cpu_s)
            for run in state.corpus.slowest
        ]
        cpu_s, data, candidate = max(runs, key=lambda run: run.cpu_s)
        shaped, test = candidate.shaped, candidate.origin.test
        shape = shape_of(contract, data, shaped)
        shape = f"the stored test {test.name}{shape and ': '}{shape}" if test else shape
    else:
        return None
    session.report("timing", detail="the same shape at smaller sizes")
    growth: Growth = session.here.call(growth_of, matchup, shaped or data)
    if not timeout and growth.times and growth.times[-1].cpu_s > cpu_s:
        data, cpu_s = growth.last_input, growth.times[-1].cpu_s
        shape = shape_of(contract, data, shaped)
    is_saved = save and not timeout
    return Slowest(
        input=decode(data),
        cpu_s=round(cpu_s, 4),
        exponent=growth.exponent,
        shape=shape,
        grows_with=growth.names,
        times=list(growth.times),
        file=save_slowest(Path(submission.path).stem, data) if is_saved else in_cache(session, data),
    )
