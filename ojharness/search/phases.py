"""The order of a search: which inputs are tried when, and for how long."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ojharness.judging.context import WorkerContext
from ojharness.model import Source, Test
from ojharness.scheduling.pool import Pool
from ojharness.search.candidate import InputSource
from ojharness.search.corpus import Corpus
from ojharness.search.counterexample import SearchState
from ojharness.search.plan import Plan
from ojharness.search.scheduler import Scheduler
from ojharness.search.setup import SearchSetup
from ojharness.search.sources import large_sources, script_sources, small_sources
from ojharness.search.sources.rare import RareSources
from ojharness.search.sources.stored import EarlierCounterexample, StoredTests, Suspect
from ojharness.search.tally import Budget, Tally
from ojharness.search.tuning import TUNING
from ojharness.suites.run.twins import Twins

if TYPE_CHECKING:
    from ojharness.search.history import Earlier

Phase = tuple[Scheduler, Budget]


class Phases:
    """The phases of one search. Each is to be run to its end before the next is asked for."""

    def __init__(self, setup: SearchSetup, submission: Source, plan: Plan, state: SearchState) -> None:
        self._setup, self._submission, self._plan, self._state = setup, submission, plan, state
        self.budget = (setup.lacks_oracle and plan.budget_without_oracle) or plan.budget  # For new inputs.
        self._is_remote = bool(setup.session.options.scheduler)
        minds_times = plan.goal.is_slowest or self.budget.seconds < math.inf
        self._corpus = state.corpus = Corpus(plan.tests, minds_times=minds_times)
        self._rare = rare = RareSources(setup, plan, self._corpus, submission)
        self.large: list[InputSource] = []  # The sources that have joined after the first look.
        self.new = Scheduler(
            setup.session.pool,
            small_sources(setup, plan, state.generators, self._corpus, rare) if state.generators else (),
            self._corpus,
            is_remote=self._is_remote,
            on_progress=plan.on_progress,
            on_pass=plan.on_pass,
        )
        self._has_looked = False
        if state.makes_inputs:
            self.new.add(script_sources(setup, plan, large=False))

    def __iter__(self) -> Iterator[Phase]:
        """What is known to fail or is quick to try comes first, and new inputs of all sizes last."""
        setup, plan, budget = self._setup, self._plan, self.budget
        tests = [test for test in Twins(plan.tests).first_of_each() if test.answer or not setup.lacks_oracle]
        tests = [] if plan.passes_tests else sorted(tests, key=lambda test: test.input.size)
        small = sum(test.input.size <= TUNING.small_test_bytes for test in tests)
        self._state.untried_tests = len(tests)
        here = min(small, TUNING.tests_run_here)  # This process shrinks, so it starts the programs anyway.
        before, after = (
            plan.history.to_try(self._submission, repeats=plan.repeats) if plan.history else ([], [])
        )
        if plan.suspects:
            suspects = map(Suspect, plan.suspects)
            yield Scheduler(setup.session.here, suspects, Corpus(), is_remote=self._is_remote), Budget()
        if setup.caution:  # A test that fails is surer than any input whose legality is a guess.
            small = len(tests)
        else:
            yield from self._try_again(before)
        yield from self._replay(tests[:here], setup.session.here)
        yield from self._replay(tests[here:small], setup.session.pool)
        if setup.caution:
            yield from self._try_again(before)
        setup.time_allowed.leave_some()
        files = 0 if plan.goal.is_slowest else TUNING.first_look_files
        seconds = budget.seconds * TUNING.first_look_share
        look = self.new.tally.further(budget, min(files, math.ceil(budget.files / 2)), seconds)
        # Few inputs may lie near the samples, and repeats of them must not hold up the bold steps.
        yield self.new, replace(look, tries=TUNING.first_look_tries * look.files) if setup.caution else look
        # Large tests may take long, so they take turns with new inputs.
        for turn, phase in enumerate(self._replay(tests[small:], setup.session.pool, seconds)):
            if turn:
                self._add_large_sources()
                yield self.new, self.new.tally.further(budget, budget.files, seconds)
            yield phase
        self._add_large_sources()
        yield self.new, budget
        if after:
            setup.time_allowed.leave_some()
            yield from self._try_again(after)

    def _add_large_sources(self) -> None:
        setup, plan, new, calls = self._setup, self._plan, self.new, self._state.generators
        if (
            self._has_looked
            or new.all_inputs
            or not self._state.makes_inputs
            or new.tally.share_of(self.budget) >= 1
        ):
            return
        self._has_looked = True
        self.large = large_sources(setup, plan, calls, self._corpus, self._rare) if calls else []
        self.large += script_sources(setup, plan, large=True)
        new.add(self.large)

    def _try_again(self, earlier: list[Earlier]) -> Iterator[Phase]:
        """A phase of earlier counterexamples. Those that pass are forgotten, so that they steer nothing."""
        if earlier and self._state.makes_inputs:
            sources = [EarlierCounterexample(self._setup, one) for one in earlier]
            budget = Budget(self.budget.seconds * TUNING.stated_replay_share)
            yield Scheduler(self._setup.session.here, sources, Corpus(), is_remote=self._is_remote), budget

    def _replay(
        self, tests: list[Test], pool: Pool[WorkerContext], turn_s: float = math.inf
    ) -> Iterator[Phase]:
        """Phases of stored tests, each of `turn_s` at most. All tests share one budget."""
        if not tests:
            return
        state, source = self._state, StoredTests(self._setup.problem, tests, self._state.diagnostics)
        allowed, seconds = self._setup.time_allowed, self.budget.seconds
        if state.makes_inputs:
            seconds = min(seconds * TUNING.replay_share, allowed.part(TUNING.stated_replay_share))

        def show_progress(tally: Tally, _: Budget) -> None:
            self._setup.session.report("replaying", tally.spent, len(self._plan.tests))

        scheduler = Scheduler(
            pool,
            [source],
            self._corpus,
            tally=state.replays,
            is_remote=self._is_remote,
            on_progress=show_progress,
        )
        while True:
            until = min(state.replays.seconds + turn_s, seconds)
            yield scheduler, Budget(until)
            if source.tried == len(tests) or state.replays.seconds < until or until == seconds:
                break
        state.was_cut |= scheduler.was_cut
        state.untried_tests -= source.tried
