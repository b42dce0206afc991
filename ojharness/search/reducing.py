"""`reduce`: make an input that is known to fail as small as it can be."""

from __future__ import annotations

import math
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality
from ojharness.model import Source, Test, Verdict
from ojharness.search.compiling import Compiling
from ojharness.search.confirm import confirm
from ojharness.search.counterexample import Counterexample, SearchState
from ojharness.search.matchup import ANY_FAILURE, Goal, Matchup
from ojharness.search.setup import NO_ORACLE, SearchSetup
from ojharness.search.tuning import TUNING
from ojharness.suites.run.failing_lines import compile_ahead

if TYPE_CHECKING:
    from ojharness.search.caution import Restraint


class FailingInput(Struct, frozen=True):
    """An input on which a submission is said to fail."""

    submission: Source
    data: bytes  # As programs get it.
    test: Test | None = None  # The stored test that it is. For a part of one, leave out the answer.
    verdict: Verdict | None = None  # With one, no other failure will do.
    companions: tuple[Source, ...] = ()  # Further programs that fail on it, and must go on failing.

    @property
    def stored(self) -> tuple[Test, bytes] | None:
        return (self.test, self.data) if self.test else None


def reduce(
    setup: SearchSetup, failing: FailingInput, seconds: float, state: SearchState | None = None
) -> Counterexample | None:
    """Confirm a failure and shrink it, on all cores. None if the submission passes."""
    state, submission = state or SearchState(), failing.submission
    compiling = Compiling(setup, submission)
    compiling.await_others(may_replace_oracle=setup.problem.input is None)
    if not (found := compiling.submissions_failure()):
        setup.choose_oracle()
        matchup = setup.matchup(submission, stored=failing.stored)
        found = setup.session.here.call(confirm, matchup, failing.data, failing.verdict)
    if found:
        state.best = Counterexample(found, found.input, failing.test)
        state.best = shrunk(setup, submission, state.best, seconds, state, is_asked_for=True)
    return state.best


def reduce_each(
    setup: SearchSetup, failing: Sequence[FailingInput], seconds: float
) -> Iterator[Counterexample | None]:
    """As `reduce`, for many compiled submissions, with a core for each. None where nothing shrinks."""
    can_shrink = prepare_to_reduce(setup, [one.data for one in failing])
    if not can_shrink or any(setup.bar_to_new_inputs(one.submission) for one in failing):
        return iter([None] * len(failing))

    def matchup_of(one: FailingInput) -> Matchup:
        matchup = setup.matchup(one.submission, Goal(companions=one.companions), one.stored)
        if one.test and setup.problem.input:  # It stays in that test's group.
            return matchup.trusting(legality=Legality.of_test(setup.problem, one.test))
        return matchup

    # Many tests show enough for an input within their envelope to be trusted. A sample stays as it is.
    is_stored = bool(setup.caution and setup.caution.has_few_tests)
    restraint_of = partial(_restraint, setup, is_stored=is_stored, is_asked_for=True)
    jobs = [(matchup_of(one), one, seconds, restraint_of(one.data)) for one in failing]
    return setup.session.pool.map(_confirm_and_shrink, jobs)


def prepare_to_reduce(setup: SearchSetup, inputs: Sequence[bytes]) -> bool:
    """Settle the oracle, the contract and the witnesses for legal inputs. Says whether they can be shrunk."""
    setup.choose_oracle()
    if setup.lacks_oracle:
        return False
    setup.cover(inputs)
    setup.call_witnesses(is_proven=True)
    return setup.legality.can_vouch


def _restraint(setup: SearchSetup, data: bytes, *, is_stored: bool, is_asked_for: bool) -> Restraint | None:
    caution = setup.caution
    return caution.restraint(data, is_stored=is_stored, is_asked_for=is_asked_for) if caution else None


def _confirm_and_shrink(
    context: WorkerContext,
    matchup: Matchup,
    failing: FailingInput,
    seconds: float,
    restraint: Restraint | None,
) -> Counterexample | None:
    from ojharness.search.reduction.pipeline import minimize

    if matchup.trust.legality.relaxed().contracts_objection(failing.data, strict=True):
        return None
    found = confirm(context, matchup, failing.data, failing.verdict)
    if found is None or found.verdict == Verdict.JE:
        return None
    best = minimize(context, matchup, Counterexample(found, found.input, failing.test), seconds, restraint)
    return best if best.blames_submission else None


def shrunk(
    setup: SearchSetup,
    submission: Source,
    found: Counterexample,
    seconds: float,
    state: SearchState,
    goal: Goal = ANY_FAILURE,
    examples: Iterable[bytes] = (),
    *,
    is_asked_for: bool = False,
) -> Counterexample:
    """A confirmed counterexample, made smaller if anything can vouch for a smaller one.

    `examples` are further legal inputs, which are looked at only if a contract must be inferred.
    With `is_asked_for`, the user wants it small more than sure.
    """
    session, verdict = setup.session, found.evidence.verdict
    if not found.blames_submission:
        return found
    if setup.lacks_oracle and verdict == Verdict.WA:
        state.diagnostics.note(
            f"a wrong answer cannot be shrunk without the answers to smaller inputs: {NO_ORACLE}"
        )
        return found

    if bar := setup.bar_to_new_inputs(submission):
        state.diagnostics.note(f"nothing is shrunk: {bar}")
        return found

    def show(data: bytes) -> None:
        if state.is_shown and (session.failing is None or found is state.best):
            session.failing = verdict, data
        session.report("shrinking", detail=f"{len(found.original):,} to {len(data):,} bytes")

    # Debug builds would slow a short shrink down, and after a long one they should be ready.
    compile_at = (
        time.monotonic() + TUNING.compile_ahead_s if state.is_shown and not session.failing else math.inf
    )

    def on_better(data: bytes) -> None:
        nonlocal compile_at
        if time.monotonic() >= compile_at:
            compile_at = math.inf
            compile_ahead(session, submission, found.evidence)
        state.unconfirmed = replace(found, evidence=replace(found.evidence, input=data))
        show(data)

    show(found.evidence.input)
    if not found.is_ours:
        setup.cover([found.evidence.input], examples)
    if not setup.legality.can_vouch:
        return found
    setup.call_witnesses(is_proven=found.test is not None)
    from ojharness.search.reduction.pipeline import minimize

    show(found.evidence.input)
    listener, workers = (None, None) if session.options.scheduler else (on_better, session.pool)
    matchup, data = setup.matchup(submission, goal, found.stored), found.evidence.input
    restraint = _restraint(setup, data, is_stored=found.test is not None, is_asked_for=is_asked_for)
    best = session.here.call(minimize, matchup, found, seconds, restraint, listener, workers)
    state.unconfirmed = None
    return best
