"""`Crowd`: one search for many programs, in which each input is made and answered once."""

from __future__ import annotations

import math
import time
from collections import Counter, deque
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ojharness.errors import JudgeFault
from ojharness.judging.evidence import Evidence
from ojharness.model import Source, Verdict
from ojharness.search.candidate import ENDLESS, Candidate, InputSource, Observation, Outcome
from ojharness.search.counterexample import Counterexample, SearchState
from ojharness.search.finding import find, get_ready
from ojharness.search.matchup import Goal
from ojharness.search.phases import Phases
from ojharness.search.plan import Plan
from ojharness.search.scheduler import Scheduler
from ojharness.search.setup import SearchSetup
from ojharness.search.sources.stored import AnsweredInput
from ojharness.search.tally import Budget
from ojharness.search.trials import fall_to_find, first_failure, follow_alarm
from ojharness.search.tuning import TUNING

_ANSWERS = Goal(only_answers=True)
_FAR_FETCHED = [rank for rank, step in enumerate(TUNING.steps) if step.is_far_fetched]


class _Alarm(NamedTuple):
    """An input that a program has failed in a warm run."""

    program: Source
    input: AnsweredInput
    verdict: Verdict
    wall_s: float

    @property
    def counterexample(self) -> Counterexample:
        data, is_ours = self.input.data, self.input.candidate.origin.is_ours
        evidence = Evidence(verdict=self.verdict, input=data)
        return Counterexample(evidence, data, None, is_ours, not is_ours, self.input.candidate.shaped)


class Crowd:
    """Programs that compile and pass the plan's tests, and what the search has found against them.

    It goes in *rounds*. The usual sources make some inputs, and the oracle answers them. Then each program
    that is still *standing* runs on them in one job, until it fails one. That is an *alarm*: the program is
    tried on the finds so far, and if it passes those, that input is confirmed and shrunk. If time is left
    for it, each survivor ends with a search of its own, which its own constants and times can steer.

    The budget's seconds are for all together, and its files for each. The fields hold after an interrupt.
    """

    def __init__(self, setup: SearchSetup, programs: Sequence[Source], plan: Plan) -> None:
        self._setup, self.programs = setup, list(programs)
        self._plan = replace(plan, passes_tests=True, goal=Goal(is_for_suite=True))
        self.broken: dict[Source, Counterexample] = {}  # A cold run has confirmed each.
        self.finds: list[Counterexample] = []  # Several programs may have fallen to one.
        self.tried = Counter[Source]()  # The new inputs that each has passed.
        self.alarms: list[AnsweredInput] = []  # Like the next, they may not have met the validators yet.
        self.small_inputs: list[AnsweredInput] = []  # The first few.
        self.is_done = (
            False  # Whether the search has ended by itself, so that all that stand pass every find.
        )
        self.faults: list[Evidence] = []  # Legal inputs on which the oracle or the checker failed.
        self.state = SearchState()  # Of the search that makes the inputs.
        self._new_inputs: list[AnsweredInput] = []  # Of the round.
        self._false_alarms = Counter[Source]()
        self._boldest: dict[Source, int] = {}  # The last step whose inputs a program still gets.
        self._room: dict[Source, int] = {}  # How many inputs it may be expected to get through in a turn.
        self._faults_of = Counter[InputSource | None]()
        self._round_files = TUNING.first_round_files

    @property
    def standing(self) -> list[Source]:
        return [one for one in self.programs if one not in self.broken]

    def search(self) -> None:
        setup, plan = self._setup, replace(self._plan, peers=self.programs, on_pass=self._keep)
        get_ready(setup, self.programs[0], plan, self.state).submissions_failure()
        phases = Phases(setup, self.programs[0], plan, self.state)
        self.state.scheduler = phases.new
        for scheduler, budget in phases:
            scheduler.end_steps(_FAR_FETCHED)
            while self._in_rounds() and self._round(scheduler, budget):
                pass
            if not self._in_rounds():
                break
        if self.state.makes_inputs and plan.budget.files == ENDLESS:
            self._search_each()
        self.is_done = True

    def _in_rounds(self) -> list[Source]:
        """The programs that get the next round, which are none once their own searches are due."""
        standing, seconds = self.standing, self._plan.budget.seconds
        is_due = len(standing) * TUNING.least_own_s <= self._seconds_left <= TUNING.own_share * seconds
        if is_due and self.tried and self._plan.budget.files == ENDLESS:
            return []
        return [one for one in standing if self._false_alarms[one] < TUNING.most_false_alarms]

    @property
    def _seconds_left(self) -> float:
        assert self.state.scheduler
        return self._plan.budget.seconds - self.state.scheduler.tally.seconds

    def _keep(self, source: InputSource, candidate: Candidate, seen: Observation) -> None:
        assert seen.answer is not None
        answered = AnsweredInput(seen.data, seen.answer, seen.cases, candidate, source.rank)
        self._new_inputs.append(answered)
        if len(seen.data) <= TUNING.vetting_bytes and len(self.small_inputs) < TUNING.first_look_files:
            self.small_inputs.append(answered)

    def _round(self, scheduler: Scheduler, budget: Budget) -> bool:
        """Make some inputs, and try the programs on them. Says whether the phase has room for more."""
        tally, programs, pool = scheduler.tally, self._in_rounds(), self._setup.session.pool
        tries = tally.tries
        round_s = min(self._plan.budget.seconds * TUNING.round_share, self._seconds_left)
        # However short the time is, every program gets a first round.
        least_s = TUNING.least_turn_s if tries else TUNING.first_turn_s
        part = tally.further(budget, self._round_files, max(2 * round_s / (2 + len(programs)), least_s / 4))
        inputs = self._answer(
            scheduler, replace(part, seconds=part.seconds if tries else least_s, tries=budget.tries)
        )
        started = time.monotonic()
        turn_s = max(round_s * min(pool.size / len(programs), 1), least_s)
        alarms = self._sweep(programs, inputs, turn_s) if inputs else []
        failing_s = sum(alarm.wall_s for alarm in alarms) / min(pool.size, len(alarms) or 1)
        tally.seconds += max(time.monotonic() - started - failing_s, 0)  # Failures cost the budget nothing.
        self._round_files = min(4 * self._round_files, TUNING.most_round_files)
        self._follow_up(alarms)
        is_over = scheduler.all_inputs or tally.tries >= budget.tries or tally.share_of(budget) >= 1
        return not (is_over or (scheduler.is_complete and tally.tries == tries))

    def _answer(self, scheduler: Scheduler, budget: Budget) -> list[AnsweredInput]:
        """New inputs with their answers, the smallest first."""
        matchup = self._setup.matchup(self.programs[0], _ANSWERS)
        deadline = time.monotonic() + max(self._seconds_left, TUNING.first_turn_s)
        while report := scheduler.next_report(matchup, budget, deadline):
            seen, source = report[1], scheduler.reporter
            assert seen.evidence and source
            if seen.outcome is Outcome.ILLEGAL or not seen.cases:
                raise JudgeFault(f"{seen.evidence.message} (seed {self._plan.seed})")
            self.faults.append(seen.evidence)
            self._faults_of[source] += 1
            if self._faults_of[source] >= TUNING.most_false_alarms:
                scheduler.end(source)
        inputs, self._new_inputs = self._new_inputs, []
        return sorted(inputs, key=lambda one: len(one.data))

    def _sweep(self, programs: list[Source], inputs: list[AnsweredInput], seconds: float) -> list[_Alarm]:
        """The first input that each program fails, if it fails one within so long."""
        setup, alarms = self._setup, []
        shares = [self._share_of(program, inputs) for program in programs]
        jobs = (
            (setup.matchup(program), [(one.data, one.answer) for one in share], seconds)
            for program, share in zip(programs, shares, strict=True)
        )
        results = setup.session.pool.map(first_failure, jobs)
        for program, share, (passed, failure) in zip(programs, shares, results, strict=True):
            self._report("searching")
            self.tried[program] += passed
            if failure:
                alarms.append(_Alarm(program, share[passed], failure.verdict, failure.wall_s))
            else:
                self._room[program] = (
                    passed if passed < len(share) else 4 * max(passed, self._room.get(program, 0))
                )
        return alarms

    def _share_of(self, program: Source, inputs: list[AnsweredInput]) -> list[AnsweredInput]:
        """The inputs that a program gets. One that is too slow for all gets some of each size."""
        allowed = [one for one in inputs if one.rank <= self._boldest.get(program, one.rank)]
        stride = math.ceil(len(allowed) / (self._room.get(program) or ENDLESS)) or 1
        return allowed[(len(allowed) - 1) % stride :: stride]

    def _follow_up(self, alarms: list[_Alarm]) -> None:
        """Turn alarms into finds, and try the new finds on all that still stand.

        The largest comes first: what shows a rare fault, or is too much for one, often serves for others.
        """
        alarms.sort(key=lambda alarm: -len(alarm.input.data))
        self.alarms += [alarm.input for alarm in alarms]
        known = len(self.finds)
        if alarms and not self._setup.legality.is_guess:
            self._setup.call_witnesses(is_proven=False)
            self._follow_side_by_side(alarms, known)
        for alarm in alarms:
            if alarm.program not in self.broken:
                self._try_finds([alarm.program], self.finds[known:])
            if alarm.program not in self.broken:
                self._follow_with_search(alarm)
        self._try_finds(self.standing, self.finds[known:])

    def _follow_side_by_side(self, alarms: Sequence[_Alarm], known: int) -> None:
        """Each gets a core, and first meets the finds after the `known` ones."""
        pool, running = self._setup.session.pool, deque[tuple[Source, int]]()

        def collect() -> None:
            program, ticket = running.popleft()
            self._record(program, pool.result_of(ticket))

        for alarm in alarms:
            self._report("shrinking")
            matchup = self._setup.matchup(alarm.program, self._plan.goal)
            finds, seconds = _answered(self.finds[known:]), self._plan.shrink_seconds
            running.append(
                (alarm.program, pool.submit(follow_alarm, matchup, finds, alarm.counterexample, seconds))
            )
            if len(running) == pool.size:
                collect()
        while running:
            collect()

    def _follow_with_search(self, alarm: _Alarm) -> None:
        """For what needs all of `find`: a guess, or a failure that did not hold up at once."""
        assert self.state.scheduler
        self._report("shrinking")
        started, budget = time.monotonic(), Budget(TUNING.follow_up_s, TUNING.first_look_files)
        if not self._search_one(alarm.program, replace(self._plan, suspects=[alarm.input], budget=budget)):
            self.state.scheduler.tally.seconds += time.monotonic() - started
            if alarm.input.rank:
                self._boldest[alarm.program] = alarm.input.rank - 1
            else:
                self._false_alarms[alarm.program] += 1

    def _search_each(self) -> None:
        assert self.state.scheduler
        if self.state.scheduler.all_inputs and not self._false_alarms:
            return
        waiting = self.standing
        while waiting and (seconds := self._seconds_left / len(waiting)) >= TUNING.least_turn_s:
            program = waiting.pop(0)
            self._report("searching")
            started = time.monotonic()
            plan = replace(self._plan, seed=self._plan.seed + 1 + len(waiting), budget=Budget(seconds))
            if self._search_one(program, plan):
                self._try_finds(self.standing, [self.broken[program]])
                waiting = [one for one in waiting if one not in self.broken]
            self.state.scheduler.tally.seconds += min(time.monotonic() - started, seconds)

    def _search_one(self, program: Source, plan: Plan) -> bool:
        """Says whether the program fell."""
        found = find(self._setup, program, plan, state := SearchState())
        self.tried[program] += state.scheduler.tally.files if state.scheduler else 0
        self._record(program, found)
        return program in self.broken

    def _try_finds(self, programs: Sequence[Source], finds: Sequence[Counterexample]) -> None:
        if finds := _answered(finds):
            jobs = ((self._setup.matchup(program), finds) for program in programs)
            for program, found in zip(
                programs, self._setup.session.pool.map(fall_to_find, jobs), strict=True
            ):
                self._record(program, found)

    def _record(self, program: Source, found: Counterexample | None) -> None:
        if found is None:
            return
        if not found.blames_submission:
            self.faults.append(found.evidence)
            return
        self.broken[program] = found
        if all(one.evidence.input != found.evidence.input for one in self.finds):
            self.finds.append(found)

    def _report(self, stage: str) -> None:
        assert self.state.scheduler
        done, tally = len(self.broken), self.state.scheduler.tally
        detail = f"{done} of {len(self.programs)} broken, {tally.files:,} inputs"
        self._setup.session.report(stage, min(tally.share_of(self._plan.budget), 1), 1, detail)


def _answered(finds: Sequence[Counterexample]) -> list[Counterexample]:
    return [one for one in finds if not one.evidence.unanswered]
