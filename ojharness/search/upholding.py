"""From what a worker saw to a counterexample: cold runs must show it, and the right solutions must agree."""

from msgspec.structs import replace

from ojharness.base.units import show_seconds
from ojharness.judging.evidence import Evidence
from ojharness.model import Source, Verdict
from ojharness.scheduling.pool import OutOfTime
from ojharness.search.confirm import UNSTEADY, confirm, dispute
from ojharness.search.counterexample import Counterexample, SearchState
from ojharness.search.differential import ENDINGS
from ojharness.search.jobs import RIGHT_SOLUTIONS
from ojharness.search.setup import SearchSetup
from ojharness.search.tally import Tally
from ojharness.search.tuning import TUNING


def upheld(
    setup: SearchSetup, submission: Source, met: Counterexample, state: SearchState, tally: Tally
) -> Evidence | None:
    """The failure as it may be reported, or None if it does not hold up."""
    if met.evidence.verdict == Verdict.TLE and setup.problem.time_inference:
        if not (again := _under_a_likely_limit(setup, submission, met, state)):
            return None
        met = replace(met, evidence=again)
    return _under_the_real_limit(setup, submission, met, state, tally)


def _under_a_likely_limit(
    setup: SearchSetup, submission: Source, met: Counterexample, state: SearchState
) -> Evidence | None:
    """What is left of a timeout under a provisional limit, once that is raised by one test."""
    try:
        if not setup.raise_time_limit(met.test):
            return met.evidence
    except OutOfTime:
        where = f"the test {met.test.name}" if met.test else "a new input"
        state.diagnostics.note(
            f"it took more than {show_seconds(setup.problem.limits.time_s)} on {where}, and there was no "
            "time to measure whether the limit is higher; pass --time-limit, or allow more with --time"
        )
        return None
    return setup.session.here.call(confirm, setup.matchup(submission, stored=met.stored), met.evidence.input)


def _under_the_real_limit(
    setup: SearchSetup, submission: Source, met: Counterexample, state: SearchState, tally: Tally
) -> Evidence | None:
    seen, here = met.evidence, setup.session.here
    if seen.verdict == Verdict.TLE:
        setup.settle_time_limit()
    # Many timeouts do not recur alone, and then no witness has to be compiled.
    found = _confirmed(setup, submission, met, state) if met.test or seen.verdict == Verdict.TLE else seen
    if found is None or met.test:
        return found
    setup.call_witnesses(is_proven=False)
    is_costly = seen.verdict in (Verdict.TLE, Verdict.MLE)
    is_quick = setup.matchup(submission).trust.expects_quick_oracle
    is_disputable = bool(setup.witnesses) or (is_costly and setup.legality.is_inferred and is_quick)
    if met.is_ours and setup.caution and setup.caution.rank_of(seen.input) >= TUNING.first_debugged_step:
        is_disputable |= setup.debug_oracle()
    if is_disputable and (reason := here.call(dispute, setup.matchup(submission), seen)):
        tally.discard(RIGHT_SOLUTIONS, reason)
        return None
    if seen.verdict != Verdict.TLE:
        found = _confirmed(setup, submission, met, state)
    if found and found.verdict == Verdict.JE and met.is_ours and setup.legality.is_inferred:
        tally.discard(RIGHT_SOLUTIONS, found.message)
        return None
    return found


def _confirmed(
    setup: SearchSetup, submission: Source, met: Counterexample, state: SearchState
) -> Evidence | None:
    """The failure in a cold run. One that does not recur is put down to a warm launcher, if there was one."""
    setup.session.report("confirming")
    seen, matchup, here = met.evidence, setup.matchup(submission, stored=met.stored), setup.session.here
    is_timeout = seen.verdict == Verdict.TLE
    found = here.call(confirm, matchup, seen.input, Verdict.TLE if is_timeout else None)
    if found and found.verdict == Verdict.JE and seen.verdict in ENDINGS and not setup.legality.is_inferred:
        found = here.call(confirm, matchup, seen.input, seen.verdict)  # It needs no answer.
    if found or is_timeout:
        return found  # Otherwise it was our own load that made it slow.
    if seen.is_from_warm_run and (matchup.trusting(warm=True).runs_warm or setup.problem.checkers):
        setup.cold_only.add(submission)
        state.diagnostics.note(
            "a failure in a warm process did not recur in a new one, so the search went on cold"
        )
        return None
    return replace(seen, diagnosis="" if seen.verdict == Verdict.JE else UNSTEADY)
