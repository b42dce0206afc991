"""The order of the passes, and the checks on what they end with."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ojharness.errors import JudgeFault
from ojharness.execution.streams import Output
from ojharness.judging.context import WorkerContext
from ojharness.judging.evidence import Evidence
from ojharness.judging.legality import Legality
from ojharness.model import Verdict
from ojharness.scheduling.pool import InlinePool, Pool
from ojharness.search.confirm import UNSTEADY, confirm, dispute
from ojharness.search.counterexample import Counterexample
from ojharness.search.differential import DifferentialTest
from ojharness.search.matchup import Matchup
from ojharness.search.reduction.assuming import cut_within_envelope, shrink_within_envelope
from ojharness.search.reduction.passes import cut, drop_shapes, regrow, shrink_cases
from ojharness.search.reduction.predicate import Predicate
from ojharness.search.reduction.reducer import OnBetter, Reducer
from ojharness.search.reduction.text import shrink_text
from ojharness.search.tuning import TUNING

if TYPE_CHECKING:
    from ojharness.search.caution import Restraint

_PASSES = (regrow, cut, shrink_cases, shrink_text)
_PASSES_ON_A_GUESS = (regrow, shrink_within_envelope)


def minimize(
    context: WorkerContext,
    matchup: Matchup,
    start: Counterexample,
    seconds: float,
    restraint: Restraint | None = None,
    on_better: OnBetter | None = None,
    workers: Pool[WorkerContext] | None = None,
) -> Counterexample:
    """The smallest failing input that holds up in cold runs. That is `start`, if no other does.

    `workers` must be idle. They change only how soon it is done.
    """
    deadline, found = time.monotonic() + seconds, start.evidence
    if found.verdict == Verdict.TLE and matchup.goal.is_for_suite:
        return start
    if found.verdict == Verdict.TLE:
        reducer = Reducer(
            context, Predicate(matchup, Verdict.TLE, cold=True), start, on_better, None, restraint
        )
        _reduce_timeout(reducer, matchup, start, deadline, workers)
        best = _upheld_timeout(context, matchup, reducer) if reducer.data != found.input else found
        return (
            replace(start, evidence=best, is_minimal=reducer.is_minimal, shaped=reducer.shaped)
            if best
            else start
        )
    for predicate in _retry_predicates(context, matchup, found):
        reducer = Reducer(context, predicate, start, on_better, workers, restraint)
        least_time = time.monotonic() + seconds / 2  # A retry is not left without any.
        reducer.run(_passes_of(reducer), max(deadline, least_time))
        if best := _upheld(
            context, matchup.trusting(legality=reducer.legality), found, reducer.data, workers
        ):
            if found.diagnosis == UNSTEADY and not best.diagnosis:
                best = replace(best, diagnosis=UNSTEADY)
            is_minimal = reducer.is_minimal and best.diagnosis != UNSTEADY
            return replace(start, evidence=best, is_minimal=is_minimal, shaped=reducer.shaped)
    return start


def _passes_of(reducer: Reducer) -> Sequence[Callable[[Reducer], None]]:
    return _PASSES_ON_A_GUESS if reducer.restraint else _PASSES


def _retry_predicates(context: WorkerContext, matchup: Matchup, found: Evidence) -> Iterator[Predicate]:
    """Ever stricter tests: without witnesses, with them, then cold. Each follows a result that failed."""
    if matchup.runs_warm and not _fails_warm(context, matchup, found):
        matchup = matchup.trusting(warm=False)  # Warm runs would pass every smaller input too.
    predicate, validators = (
        Predicate(matchup, found.verdict, pace=found.pace),
        matchup.trust.legality.validators,
    )
    if matchup.trust.witnesses and validators:  # On legal inputs, right solutions seldom disagree.
        yield replace(predicate, matchup=matchup.trusting(witnesses=()))
    if matchup.trust.cross_checks:  # They seldom object to a part of an input that they have passed.
        yield replace(predicate, matchup=matchup.trusting(cross_checks=None))
    yield predicate
    if matchup.runs_warm or validators:
        yield replace(predicate, cold=True)


def _fails_warm(context: WorkerContext, matchup: Matchup, found: Evidence) -> bool:
    answer = None if found.unanswered else Output(found.answer)
    try:
        return DifferentialTest(context, matchup).judge(found.input, answer).verdict == found.verdict
    except JudgeFault:
        return False


def _upheld(
    context: WorkerContext,
    matchup: Matchup,
    found: Evidence,
    data: bytes,
    workers: Pool[WorkerContext] | None,
) -> Evidence | None:
    """The failure on a shrunk input, if cold runs show it and no validator or witness objects."""
    helpers, objections = workers if workers and workers.size > 1 else InlinePool(context), []
    if data != found.input and matchup.trust.legality.validators:
        objections.append(helpers.submit(_is_refused, matchup.trust.legality, data))
    if data != found.input and (matchup.trust.witnesses or matchup.trust.cross_checks):
        objections.append(helpers.submit(dispute, matchup, replace(found, input=data)))
    best = confirm(context, matchup, data, found.verdict, diagnoses=not matchup.goal.is_for_suite)
    objected = [helpers.result_of(ticket) for ticket in objections]
    return None if any(objected) else best


def _is_refused(context: WorkerContext, legality: Legality, data: bytes) -> bool:
    """Ask the validators cold, since the passes only asked them warm."""
    return legality.validators_objection(context.cold(), data) is not None


def _reduce_timeout(
    slow: Reducer,
    matchup: Matchup,
    start: Counterexample,
    deadline: float,
    workers: Pool[WorkerContext] | None,
) -> None:
    """Each try under the real limit costs all of it. So a huge input is only made smaller roughly, and a
    small one is first shrunk under a very short limit, which shows an endless loop just as well.
    """

    def soon(stages: int = 1) -> float:
        return min((time.monotonic() + deadline) / 2, time.monotonic() + stages * TUNING.stall_s)

    if len(slow.data) > TUNING.huge_bytes and slow.shaped:
        slow.run([partial(regrow, exact=False)], deadline)
        slow.run([drop_shapes], soon())
    elif not slow.restraint:
        slow.run([cut], soon(2))
    elif len(slow.data) > TUNING.huge_bytes:
        slow.run([cut_within_envelope], soon(2))
    if len(slow.data) > TUNING.huge_bytes and slow.legality.contract:
        return
    start = replace(start, evidence=replace(start.evidence, input=slow.data), shaped=None)
    stuck = Reducer(
        slow.context,
        Predicate(matchup, Verdict.TLE, time_s=TUNING.slack_s),
        start,
        None,
        workers,
        slow.restraint,
    )
    stuck.run(_passes_of(stuck), soon())
    if stuck.data == slow.data:
        slow.is_minimal = stuck.is_minimal
    elif slow.attempt(stuck.data):
        if not stuck.is_minimal:
            stuck.run(_passes_of(stuck), deadline)
        slow.is_minimal = (stuck.data == slow.data or slow.attempt(stuck.data)) and stuck.is_minimal
    else:  # It is slow and not stuck, so back up to the last step that is too slow, and go on from there.
        patience = max(TUNING.timeouts_waited_for * matchup.programs.limits.time_s, TUNING.stall_s)
        deadline = min(deadline, time.monotonic() + patience)
        good, bad = 0, len(stuck.steps) - 1
        while bad - good > 1 and time.monotonic() < deadline:
            middle = (good + bad) // 2
            good, bad = (middle, bad) if slow.attempt(stuck.steps[middle]) else (good, middle)
        slow.run(_passes_of(slow), deadline)


def _upheld_timeout(context: WorkerContext, matchup: Matchup, reducer: Reducer) -> Evidence | None:
    """The reducer's last run was cold and had the machine to itself, so no other need be waited for."""
    best = confirm(context, matchup, reducer.data, Verdict.TLE, diagnoses=True, timed=reducer.failing_run)
    holds = best and best.verdict == Verdict.TLE and not _is_refused(context, reducer.legality, reducer.data)
    return best if holds else None
