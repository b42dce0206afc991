"""The order of a search: the small stored tests, a first look at new inputs, the large tests, and then
shapes up to the full size in turn with more small inputs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from ojharness.judging.testdata import legal_tests
from ojharness.model import Verdict
from ojharness.results import READABLE_BYTES
from ojharness.search.cold_sample import OPENING_FILES
from ojharness.search.driver import BATCH_S, REMOTE_BATCH_S, Driver
from ojharness.search.finder import CounterexampleFinder
from ojharness.search.minimize import is_always_long
from ojharness.search.strategies.draws import Draws
from ojharness.search.strategies.replay import Replay
from ojharness.search.strategies.size_schedule import SizeSchedule
from ojharness.search.strategy import ENDLESS, FIRST_ROUND, Strategy
from ojharness.search.tally import Budget, Tally
from ojharness.session import Session
from ojharness.suites.inputs.generators import DEFAULT, GeneratorCall, generator_functions

_REPLAY_SHARE = 3  # The tests may take so many times the time of the search, and none of it.
_FIRST_LOOK_FILES, _FIRST_SHAPES = 600, 120
_SMALL_CONTRACT = 50
_TURN_SHARE, _LONGEST_TURN_S = 0.25, 5.0
_WIDENING_SHARE, _LONGEST_WIDENING_S = 0.3, 15.0
_FIRST_DRAWS = 200  # A written contract and its generators know best, so they go first.
_SECOND_LOOK_FILES = 5000
_PLAIN_FAILURES = (Verdict.WA, Verdict.RTE)
_PASSED_OVER = (*_PLAIN_FAILURES, Verdict.MLE, Verdict.OLE)
_EXAMPLES = Budget(seconds=1.5, files=40)


class Stages:
    """The drivers of one search, whose tallies say how far it went."""

    def __init__(
        self,
        session: Session,
        finder: CounterexampleFinder,
        calls: Sequence[GeneratorCall],
        seed: int,
        *,
        is_free: bool,
        on_progress: Callable[[Tally, Budget], None] | None,
    ) -> None:
        """Without `calls` it only replays. Unless it `is_free`, the user has chosen the inputs."""
        self._session, self._finder, self._seed = session, finder, seed
        grounds, problem = finder.grounds, session.problem
        batch_s = REMOTE_BATCH_S if session.options.scheduler else BATCH_S
        self.replay = Replay(
            problem if is_free else replace(problem, tests=()), has_oracle=not grounds.lacks_oracle
        )
        # Most wrong programs fail a small test. This process shrinks, so it must start them anyway.
        self.replaying = Driver(
            session.pool,
            [self.replay],
            batch_s=batch_s,
            on_progress=self._show_replay,
            first_pool=session.here if self.replay.small else None,
            opening_files=0 if calls else OPENING_FILES,
        )
        self.schedule = SizeSchedule.of(problem, list(calls), seed) if calls else None
        explores = is_free and calls and not (grounds.lacks_oracle or grounds.pair.only_timed)
        variations = self._variations() if explores else []
        oracle = grounds.pair.oracle
        may_be_slow = oracle and (grounds.pair.brute or grounds.legality.is_inferred)
        slow, self.draws = oracle.path if oracle and may_be_slow else "", None
        first_turn = FIRST_ROUND if grounds.legality.is_inferred else _FIRST_DRAWS
        if self.schedule:
            self.draws = Draws(
                self.schedule, brute_force=slow, first_turn=first_turn * bool(variations), may_starve=True
            )
        strategies = [self.draws, *variations] if self.draws else []
        self.tally = Tally()  # Of the new inputs, small and large.
        self._driver = partial(
            Driver, session.pool, batch_s=batch_s, on_progress=on_progress, tally=self.tally
        )
        self.searching = self._driver(strategies)
        self._calls, self._is_free = calls, is_free
        self.shapes: Strategy | None = None

    @property
    def _may_draw_blind(self) -> bool:
        """A problem that replaces the contract's generator, and has no check, has unseen promises."""
        problem, legality = self._session.problem, self._finder.grounds.legality
        is_watched = legality.check_hook or legality.validators or DEFAULT not in generator_functions(problem)
        return bool(legality.contract and is_watched)

    def _variations(self) -> list[Strategy]:
        problem, legality = self._session.problem, self._finder.grounds.legality
        if not (self._may_draw_blind and problem.tests):
            return []
        from ojharness.search.strategies.variations import Variations

        inference = self._finder.grounds.inference
        return [
            Variations(
                legality, inference.without_rules() if inference else None, legal_tests(problem), self._seed
            )
        ]

    def run(self, budget: Budget) -> None:
        """Until a failure has been found and made small, or the budget is spent."""
        session, finder = self._session, self._finder
        for driver, allowed in self._steps(budget):
            if self._has_final_failure(driver, allowed):
                break
        finder.make_smaller(session, self._generated_files())
        if self._may_find_shorter():
            rest = self.tally.further(budget, _SECOND_LOOK_FILES, budget.seconds)
            if finder.search(session, self.searching, replace(rest, most_bytes=READABLE_BYTES), self._seed):
                finder.make_smaller(session, self._generated_files())
        is_stuck = finder.is_generated and not finder.grounds.can_shrink
        if finder.found and finder.found.verdict != Verdict.JE and is_stuck:
            finder.search_for_smaller(session, self.searching, budget)

    def _has_final_failure(self, driver: Driver, budget: Budget) -> bool:
        """A search for the slowest input keeps a crash for the report, and goes on for a timeout."""
        finder, grounds = self._finder, self._finder.grounds
        while finder.search(self._session, driver, budget, self._seed):
            if not (grounds.pair.only_timed and finder.found and finder.found.verdict in _PASSED_OVER):
                return True
            grounds.pair = replace(grounds.pair, only_timeouts=True)
        return False

    def _steps(self, budget: Budget) -> Iterator[tuple[Driver, Budget]]:
        """A turn ends after so many files, so that a seed repeats; or sooner, where files take long."""
        tally, is_timed = self.tally, self._finder.grounds.pair.only_timed
        replays = Budget(budget.seconds * (_REPLAY_SHARE if self.draws else 1))
        turn_s = min(budget.seconds * _TURN_SHARE, _LONGEST_TURN_S)
        if self.replay.small:
            yield self.replaying, Budget(min(2 * turn_s, replays.seconds), self.replay.small)
        first_files = min(_FIRST_LOOK_FILES // (20 if is_timed else 1), budget.files - budget.files // 4)
        yield self.searching, tally.further(budget, first_files, turn_s)
        yield self.replaying, self.replaying.tally.further(replays, ENDLESS, turn_s)
        large = self._large_driver(budget) if tally.share_of(budget) < 1 else None
        if large:
            yield large, tally.further(budget, _FIRST_SHAPES, turn_s)
        yield self.replaying, replays
        small_files, large_files = _FIRST_LOOK_FILES, _FIRST_SHAPES
        while large and not large.has_ended and tally.share_of(budget) < 1:
            small_files, large_files = small_files * 4, large_files * 2
            if not is_timed:
                yield self.searching, tally.further(budget, small_files, turn_s)
            yield large, tally.further(budget, large_files, turn_s)
        yield self.searching, budget

    def _large_driver(self, budget: Budget) -> Driver | None:
        """Shapes come from the contract, so a generator of the user's choice leaves no room for them."""
        grounds, blind = self._finder.grounds, [call for call in self._calls if call.is_blind]
        # Where every case is small, a problem's own generators reach the full size, and know better.
        contract = self._session.problem.input
        is_large = contract is not None and contract.largest_size > _SMALL_CONTRACT
        if not (blind or (self._is_free and is_large and self._may_draw_blind)):
            return None
        from ojharness.search.strategies.shapes import Shapes

        grounds.widen(self._session, min(max(budget.seconds * _WIDENING_SHARE, 5), _LONGEST_WIDENING_S))
        call = (
            replace(blind[0], legality=grounds.legality)
            if blind
            else GeneratorCall(DEFAULT, grounds.legality)
        )
        limit_s = (grounds.pair.limits or grounds.problem.limits).time_s
        self.shapes = Shapes(call, self._seed, limit_s, seeks_slowest=grounds.pair.only_timed)
        return self._driver([self.shapes], opening_files=0)

    def _may_find_shorter(self) -> bool:
        """A test that was built to be hard may not shrink, where an ordinary small input would do as well."""
        finder, found = self._finder, self._finder.found
        if (
            not (found and finder.origin and found.verdict in _PLAIN_FAILURES)
            or finder.grounds.pair.only_timed
        ):
            return False
        if len(found.input) <= READABLE_BYTES:
            return False
        inference = finder.grounds.inference
        contract = ((inference and inference.without_rules()) or finder.grounds.legality).contract
        return not (finder.minimal and contract and is_always_long(contract, found.input))

    def _generated_files(self) -> Iterator[bytes]:
        if self.schedule and self._finder.is_generated:
            driver = Driver(self._session.pool, [Draws(self.schedule)])
            while made := driver.next_report(None, _EXAMPLES):
                yield from [] if made.evidence else [made.data]

    def _show_replay(self, tally: Tally, budget: Budget) -> None:
        self._session.report("replaying", tally.proposed, len(self.replay.tests))
