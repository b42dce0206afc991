"""`find`: search for an input on which a submission fails, and make it small."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ojharness.errors import JudgeFault
from ojharness.model import Source, Verdict
from ojharness.results import READABLE_BYTES
from ojharness.search.candidate import InputSource, Outcome
from ojharness.search.compiling import Compiling
from ojharness.search.confirm import confirm, verdict_on
from ojharness.search.counterexample import Counterexample, SearchState
from ojharness.search.differential import PLAIN_FAILURES
from ojharness.search.matchup import Goal
from ojharness.search.phases import Phases
from ojharness.search.plan import Plan
from ojharness.search.reducing import shrunk
from ojharness.search.scheduler import Scheduler
from ojharness.search.setup import SearchSetup
from ojharness.search.sources.draws import Draws, drawn_files
from ojharness.search.sources.stored import EarlierCounterexample
from ojharness.search.tally import Budget
from ojharness.search.tuning import TUNING, Reach
from ojharness.search.upholding import upheld

if TYPE_CHECKING:
    from ojharness.search.caution import Caution


def find(
    setup: SearchSetup, submission: Source, plan: Plan, state: SearchState | None = None
) -> Counterexample | None:
    """The smallest counterexample that the plan's budget finds. A failure to compile counts as one."""
    state = state or SearchState()
    compiling = get_ready(setup, submission, plan, state)
    search = _Search(setup, submission, plan, state)
    with setup.time_allowed.paused():
        failure = compiling.submissions_failure()
    if failure:
        state.best = Counterexample(failure, b"")
    else:
        search.run()
    return state.best


def get_ready(setup: SearchSetup, submission: Source, plan: Plan, state: SearchState) -> Compiling:
    """Settle the oracle and the generators, while the submission compiles."""
    compiling = Compiling(setup, submission, [call.program for call in plan.generators if call.program])
    if not plan.generators and setup.inference is None:
        setup.begin_inference().read_examples()  # It shares the cores with the compilers.
    with setup.time_allowed.paused():
        compiling.await_others(may_replace_oracle=not plan.generators)
    if not compiling.has_failed:
        if plan.generators:
            setup.prefer_quicker_oracle()
        generators = plan.generators or setup.inferred_generators(plan.pins)
        with setup.time_allowed.paused():
            state.bar = setup.bar_to_new_inputs(submission)
        if not state.bar:
            state.generators, state.makes_inputs = generators, bool(generators or plan.script_generators)
    return compiling


class _Search:
    """One run of `find`, from the stored tests to the second look."""

    def __init__(self, setup: SearchSetup, submission: Source, plan: Plan, state: SearchState) -> None:
        self._setup, self._submission, self._plan, self._state = setup, submission, plan, state
        self._phases = Phases(setup, submission, plan, state)
        self._new, self._budget = self._phases.new, self._phases.budget
        self._fully_shrunk: Counterexample | None = None
        self._reporter: InputSource | None = None  # The source of the latest failure.

    def run(self) -> None:
        self._state.scheduler = self._new
        self._tell_of_last_failure()
        self._find_first()
        if self._state.best and self._state.best.blames_submission:
            self._state.best = best = self._shrunk(self._state.best)
            if best.is_ours and self._setup.caution:
                best = self._safest(best, self._setup.caution)
            if best.is_generated and not self._setup.legality.can_vouch:
                self._look_for_smaller_file(best)
            elif files := self._files_for_second_look(best):
                self._take_second_look(best, files)

    def _tell_of_last_failure(self) -> None:
        """Say at once how the submission does on the last counterexample, to whoever is watching."""
        plan, setup = self._plan, self._setup
        if plan.on_last_failure and plan.history and (data := plan.history.last):
            verdict = setup.session.here.call(verdict_on, setup.matchup(self._submission), data)
            if verdict != Verdict.JE:
                plan.on_last_failure(verdict)

    def _find_first(self) -> None:
        state, goal = self._state, self._plan.goal
        for scheduler, budget in self._phases:
            while found := self._next_counterexample(scheduler, budget, goal):
                is_final = not goal.is_slowest or found.evidence.verdict in (Verdict.TLE, Verdict.JE)
                if state.best is None or found.blames_submission:
                    state.best = found
                if is_final:
                    return
                goal = replace(goal, only_timeouts=True)  # The crash is reported if no timeout follows.

    def _next_counterexample(self, scheduler: Scheduler, budget: Budget, goal: Goal) -> Counterexample | None:
        """The next failure that holds up, or the judge's own. None once the budget is spent."""
        setup, state = self._setup, self._state
        allowed = setup.time_allowed
        while report := scheduler.next_report(
            setup.matchup(self._submission, goal), budget, allowed.deadline
        ):
            (candidate, seen), self._reporter = report, scheduler.reporter
            origin = candidate.origin
            assert seen.evidence
            if seen.evidence.verdict == Verdict.JE and state.best:
                state.diagnostics.note(f"the search ended early: {seen.evidence.message}")
                return None
            if not seen.cases:
                raise JudgeFault(f"{seen.evidence.message} (seed {self._plan.seed})")
            is_generated = not (origin.is_ours or origin.test)
            met = Counterexample(
                seen.evidence, seen.data, origin.test, origin.is_ours, is_generated, candidate.shaped
            )
            met = replace(met, is_earlier=isinstance(self._reporter, EarlierCounterexample))
            if seen.outcome is Outcome.ILLEGAL:
                return met
            if seen.evidence.verdict not in PLAIN_FAILURES and self._is_lead(met):
                continue  # It would take long to confirm, and is not shrunk.
            state.unconfirmed = met
            found = upheld(setup, self._submission, met, state, scheduler.tally)
            likely = found and self._unless_lead(replace(met, evidence=found))
            state.unconfirmed = None
            if likely:
                return likely
        return None

    def _bold_step_of(self, found: Counterexample) -> Reach | None:
        """The step that a failure comes from, if that is a bold one."""
        source, caution = self._reporter, self._setup.caution
        if (
            not (source and caution and found.is_ours and found.blames_submission)
            or self._plan.goal.is_slowest
        ):
            return None
        return TUNING.steps[source.rank] if TUNING.steps[source.rank].is_bold else None

    def _unless_lead(self, found: Counterexample) -> Counterexample | None:
        """A failure of a bold step is shrunk here, since only then does it show what it needs."""
        reach = self._bold_step_of(found)
        if reach is None or found.evidence.verdict not in PLAIN_FAILURES:
            return found
        small = self._shrunk(found, TUNING.doubt_s if reach.is_far_fetched else math.inf)
        if not self._is_lead(small):
            return small
        self._setup.session.failing = None
        return None

    def _is_lead(self, found: Counterexample) -> bool:
        """Whether a failure is probably illegal. If so it is kept, and the steps that give such end."""
        setup, caution, evidence = self._setup, self._setup.caution, found.evidence
        if not (caution and self._reporter and self._bold_step_of(found)):
            return False
        from ojharness.search.leads import overflows

        doubts = caution.doubts_about(evidence.input, evidence.verdict)
        needs = doubts.always
        if doubts.unless_overflow and not needs:
            programs = setup.matchup(self._submission).programs
            needs = [] if setup.session.here.call(overflows, programs, evidence) else doubts.unless_overflow
        if needs:
            words = [*dict.fromkeys(map(caution.envelope.in_words, needs))]
            self._state.leads.append((evidence.verdict, evidence.input, words))
            self._new.end_steps([self._reporter.rank, *caution.steps.allowing(needs)])
        return bool(needs)

    def _safest(self, best: Counterexample, caution: Caution) -> Counterexample:
        """Go on with the steps that assume less than a counterexample, for as long as they give another."""
        while rank := caution.rank_of(best.evidence.input):
            self._new.end_steps(range(rank, len(TUNING.steps)))
            is_bold = rank >= len(TUNING.steps) or TUNING.steps[rank].is_bold
            files = TUNING.safer_files if is_bold else TUNING.nearer_files
            budget = self._new.tally.further(self._budget, files, self._budget.seconds * TUNING.safer_share)
            goal = replace(self._plan.goal, only_timeouts=self._plan.goal.is_slowest)
            found = self._next_counterexample(self._new, budget, goal)
            if not (found and found.blames_submission):
                break
            found = self._shrunk(found)
            if not found.blames_submission or caution.rank_of(found.evidence.input) >= rank:
                break
            self._state.best = best = found
        return best

    def _take_second_look(self, best: Counterexample, files: int) -> None:
        for source in self._phases.large:
            self._new.end(source)
        goal = replace(self._plan.goal, most_case_bytes=min(len(best.evidence.input) - 1, READABLE_BYTES))
        found = self._next_counterexample(self._new, self._new.tally.further(self._budget, files), goal)
        if found and found.evidence.verdict in PLAIN_FAILURES:
            other = self._shrunk(found)
            if other.blames_submission:
                self._state.keep_if_shorter(other)

    def _shrunk(self, found: Counterexample, most_s: float = math.inf) -> Counterexample:
        """One that has had its full time already is left as it is."""
        if found is self._fully_shrunk:
            return found
        plan, seconds = self._plan, min(self._plan.shrink_seconds, most_s)
        examples = self._generated_files() if found.is_generated else ()
        with self._setup.time_allowed.paused():
            found = shrunk(self._setup, self._submission, found, seconds, self._state, plan.goal, examples)
        if seconds == plan.shrink_seconds or found.is_minimal:
            self._fully_shrunk = found
        return found

    def _generated_files(self) -> Iterator[bytes]:
        if not self._plan.generators:
            return  # A script made the failing input, and its tests are examples enough.
        draws = Draws(self._plan.generators, self._plan.seed)
        budget = Budget(TUNING.examples_s, TUNING.example_files)
        for made in drawn_files(self._setup.session, draws, budget):
            if not made.evidence:
                yield made.data

    def _files_for_second_look(self, best: Counterexample) -> int:
        """How many new inputs to try for a better start than a stored test or a large shape.

        Shrinking only goes downhill, so from such a start it may stop far above an ordinary small input.
        """
        from ojharness.search.reduction.passes import shortest_length

        setup, length = self._setup, len(best.evidence.input)
        is_readable = length <= READABLE_BYTES
        is_after_test = best.test is not None and best.evidence.verdict in PLAIN_FAILURES
        if self._plan.goal.is_for_suite and best.evidence.verdict == Verdict.TLE:
            return 0
        if self._plan.goal.is_slowest or not (is_after_test or (self._phases.large and not is_readable)):
            return 0
        if length <= TUNING.glance_bytes or (is_readable and setup.legality.is_guess):
            return 0
        if setup.caution and best.test:
            return 0  # A part of a test is likelier to be legal than a new input.
        contract = (setup.without_guessed_rules() or setup.legality).contract
        contract = setup.caution.contract_for(best.evidence.input) if setup.caution else contract
        shortest = shortest_length(contract, best.evidence.input) if best.is_minimal and contract else 0
        if shortest >= length or shortest > READABLE_BYTES:
            return 0
        if is_readable:
            return TUNING.second_look_files
        return TUNING.long_look_files if is_after_test else TUNING.first_look_files

    def _look_for_smaller_file(self, best: Counterexample) -> None:
        """Where nothing can be shrunk, go on drawing, and keep the smallest file that fails alike."""
        state, verdict = self._state, best.evidence.verdict
        state.diagnostics.note("nothing is shrunk: this is the smallest failing input that was met")
        files = TUNING.smaller_files if verdict in PLAIN_FAILURES else TUNING.timeouts_waited_for
        budget = self._new.tally.further(self._budget, files, self._plan.shrink_seconds)
        goal = replace(self._plan.goal, most_bytes=len(best.evidence.input) - 1)
        while found := self._next_counterexample(self._new, budget, goal):
            if found.evidence.verdict == verdict:
                state.best = best = found
                goal = replace(goal, most_bytes=len(best.evidence.input) - 1)
        matchup, here = self._setup.matchup(self._submission), self._setup.session.here
        if diagnosed := here.call(confirm, matchup, best.evidence.input, verdict, diagnoses=True):
            state.best = replace(best, evidence=diagnosed)
