"""The one loop of every search: choose a source, have its candidate tried, and learn from what came of it."""

import math
import time
from collections import Counter
from collections.abc import Callable, Container, Iterable
from operator import attrgetter

from msgspec import Struct, field

from ojharness.judging.context import WorkerContext
from ojharness.scheduling.pool import Pool
from ojharness.search.agreement import Agreement
from ojharness.search.candidate import Candidate, InputSource, Observation, Origin, Outcome
from ojharness.search.corpus import Corpus
from ojharness.search.costs import Costs
from ojharness.search.differential import ENDINGS
from ojharness.search.matchup import Matchup
from ojharness.search.oracle_limits import OracleLimits
from ojharness.search.tally import Budget, Tally
from ojharness.search.tuning import TUNING
from ojharness.search.workload import Entry, Workload

_TURN = attrgetter("turn")

OnProgress = Callable[[Tally, Budget], None]
OnPass = Callable[[InputSource, Candidate, Observation], None]


class _Account(Struct):
    """What one source has cost and yielded. The one with the earliest `turn` proposes next."""

    source: InputSource
    turn: float
    proposed: int = 0
    observed: int = 0
    mean_cost: float = 1.0  # Of its recent candidates, in runs on a tiny input.
    mean_bytes: float = 0.0
    fruitful: float = 1.0  # The share of its recent candidates that were judged.
    agreement: Agreement = field(default_factory=Agreement)

    def charge(self, cost: float) -> None:
        """Put off its next turn: the more, the fewer of its inputs are new and legal."""
        self.turn += cost / (self.source.share * max(self.fruitful, TUNING.least_yield))

    def add(self, seen: Observation) -> None:
        self.observed += 1
        weight = 1 / min(self.observed, TUNING.memory_files)
        self.mean_cost += weight * (seen.cost - self.mean_cost)
        self.mean_bytes += weight * (len(seen.data) - self.mean_bytes)
        self.fruitful += (seen.was_judged - self.fruitful) / min(self.observed + 4, TUNING.memory_files)
        self.agreement.add(seen)

    @property
    def is_large(self) -> bool:
        return self.mean_bytes > TUNING.large_bytes or self.mean_cost > TUNING.large_cost


class Scheduler:
    """Shares the runs out among some sources, and decides in order what each observation means.

    None of its choices depends on the number of workers. Nor does any depend on the clock, unless the corpus
    minds times and some inputs are large or slow.
    """

    def __init__(
        self,
        pool: Pool[WorkerContext],
        sources: Iterable[InputSource],
        corpus: Corpus,
        *,
        tally: Tally | None = None,
        is_remote: bool = False,
        on_progress: OnProgress | None = None,
        on_pass: OnPass | None = None,
    ) -> None:
        self.tally, self.oracle_limits, self.sources = tally or Tally(), OracleLimits(), list[InputSource]()
        self._corpus, self._on_progress, self._on_pass = corpus, on_progress, on_pass
        self._costs = Costs(minds_times=corpus.minds_times)
        batch_s = TUNING.remote_batch_s if is_remote else TUNING.batch_s
        self._workload = Workload(pool, batch_s, self._screen, overtakes=corpus.minds_times)
        self._accounts: dict[InputSource, _Account] = {}  # Of those that have not ended.
        self._matchup: Matchup | None = None
        self._taken, self._timeouts = 0, Counter[int]()  # The oracle's, for each step.
        self.reporter: InputSource | None = None  # The source of the latest report.
        self.is_complete = False  # Whether every input that the sources had was dealt with.
        self.all_inputs = 0  # How many legal inputs there are, once each has passed. That ends the search.
        self.add(sources)

    @property
    def was_cut(self) -> bool:
        """Whether a run was stopped at the deadline."""
        return self._workload.was_cut

    def add(self, sources: Iterable[InputSource]) -> None:
        """Let further sources take part from now on."""
        now = min((account.turn for account in self._accounts.values()), default=0.0)
        for account in self._accounts.values():
            if account.source.rank and not account.proposed:
                account.turn = now  # A step must not wait for a bolder one.
        for source in sources:
            self.sources.append(source)
            self._accounts[source] = _Account(source, now + source.delay, mean_cost=source.first_cost)

    def end(self, source: InputSource) -> None:
        """Take no more from a source, nor what it has proposed already."""
        if self._accounts.pop(source, None):
            self._workload.cancel(source)

    def end_steps(self, ranks: Container[int]) -> None:
        """End the sources of some steps beyond the tests."""
        for source in self.sources:
            if source.rank in ranks:
                self.end(source)

    def next_report(
        self, matchup: Matchup | None, budget: Budget, deadline: float = math.inf
    ) -> tuple[Candidate, Observation] | None:
        """The next candidate on which something went wrong, or None once the budget or the sources end.

        Without a matchup, inputs are only made, and each is reported. The workers are idle when it returns,
        so that the caller can time a run. The time between two calls does not count. Soon after the
        `deadline`, on the monotonic clock, runs that are under way are stopped.
        """
        self._workload.cutoff = deadline + TUNING.overrun_s
        if matchup != self._matchup:
            self._workload.forget_runs()  # One worker would not have made them yet.
        self._matchup, tally = matchup, self.tally
        started, report = time.monotonic() - tally.seconds, None

        def show_progress() -> None:
            tally.seconds = time.monotonic() - started
            if self._on_progress:
                self._on_progress(tally, budget)

        try:
            while report is None and tally.spent < budget.files and tally.tries < budget.tries:
                self._propose()
                if self.all_inputs:
                    break
                end = min(started + tally.seconds_allowed(budget), deadline)
                entry = self._workload.take(matchup, budget.files - tally.spent, end, show_progress)
                if entry is None or entry.seen is None:
                    self.is_complete = not (self._workload or self._workload.has_holes)
                    break
                self._taken += 1
                if self._observe(entry, entry.seen):
                    report, self.reporter = (entry.candidate, entry.seen), entry.source
            self._workload.wait_for_jobs()
        finally:
            tally.seconds = time.monotonic() - started
        return report

    def _propose(self) -> None:
        """Fill the workload up to its lead. That depends only on how many candidates have been taken."""
        lead = min(max(self._taken * TUNING.lead_share, TUNING.least_lead), TUNING.most_lead)
        while len(self._workload) < lead:
            passed_over = []
            for account in sorted(self._accounts.values(), key=_TURN):
                if not self._must_wait(account) and (candidate := account.source.propose()):
                    break
                passed_over.append(account)
            else:
                return
            for idle in passed_over:  # It has missed this turn, and cannot save it up.
                idle.turn = account.turn + 1 / idle.source.share
                if idle.source.all_inputs and not self._corpus.has_unchecked:
                    self.all_inputs = idle.source.all_inputs
            self._workload.add(self._entry(account, candidate))

    def _must_wait(self, account: _Account) -> bool:
        """Whether too little is known yet of what a source's candidates cost, to give it another."""
        if not self._taken:
            return False
        if self._costs.minds_times and not account.source.is_small:
            return account.proposed - account.observed > account.observed // 2
        return not account.observed and account.proposed >= TUNING.trial_files

    def _entry(self, account: _Account, candidate: Candidate) -> Entry:
        """Charge a candidate to its source, at what that source's candidates usually cost."""
        account.proposed += 1
        is_on_trial = account.proposed < TUNING.trial_files and not self._costs.minds_times
        cost = account.source.first_cost if is_on_trial else account.mean_cost
        account.charge(cost)
        is_large = account.is_large if account.observed else not account.source.is_small
        origin, matchup = candidate.origin, self._matchup
        may_skip = origin.is_ours and origin.legality.validators and matchup and not matchup.goal.is_slowest
        skips_validators = bool(may_skip) and account.agreement.passes_over_next()
        return Entry(account.source, candidate, is_large, skips_validators, cost)

    def _screen(self, candidate: Candidate, seen: Observation) -> None:
        """Give an input that should not be run its outcome, by all that has been observed so far."""
        origin, goal = candidate.origin, self._matchup.goal if self._matchup else None
        if seen.data in self._corpus and not origin.is_listed:
            seen.outcome = Outcome.REPEAT
        elif goal and len(seen.data) > min(goal.most_bytes, goal.most_case_bytes * seen.cases):
            seen.outcome = Outcome.UNWANTED
        elif not origin.is_listed and self.oracle_limits.rule_out(seen):
            if origin.needs_answer:
                seen.outcome = Outcome.BEYOND_ORACLE
            elif not origin.legality.is_inferred or self._is_brute:
                seen.skips_oracle = True

    def _observe(self, entry: Entry, seen: Observation) -> bool:
        """Tell everybody what came of a candidate. Says whether the caller must hear of it."""
        source, candidate = entry.source, entry.candidate
        if source not in self._accounts:
            return False
        if seen.cases:
            self._screen_again(candidate, seen)
        seen.cost = self._costs.of(seen, is_shaped=bool(candidate.shaped))
        source.observe(candidate, seen)
        if seen.outcome in (Outcome.NO_MORE, Outcome.STARVED):
            self.tally.starvation = self.tally.starvation or seen.reason
            self.end(source)
            return False
        account = self._accounts[source]
        if self._costs.minds_times:
            account.charge(seen.cost - entry.charged)
        account.add(seen)
        self._corpus.add(candidate, seen)
        self.oracle_limits.learn(candidate.origin, seen)
        self.tally.add(seen)
        limit_s = self._matchup.programs.limits.time_s if self._matchup else math.inf
        if seen.cpu_s and seen.cpu_s > TUNING.nearly_too_slow * limit_s:
            self.tally.slow_s += seen.cpu_s
        if seen.overwhelmed_oracle and TUNING.steps[source.rank].is_bold:
            self._timeouts[source.rank] += 1
            if self._timeouts[source.rank] == TUNING.timeouts_of_a_step:
                self.end_steps([source.rank])
        if self._on_pass and seen.outcome is Outcome.PASSED:
            self._on_pass(source, candidate, seen)
        if seen.evidence is None:
            return seen.outcome is Outcome.MADE
        return not self._is_excused(candidate.origin, seen)

    def _screen_again(self, candidate: Candidate, seen: Observation) -> None:
        """Forget a run that a single worker would not have made, since it would have known better by then."""
        fresh = Observation(data=seen.data, cases=seen.cases)
        self._screen(candidate, fresh)
        is_ending = seen.evidence and seen.evidence.verdict in ENDINGS
        if fresh.outcome is not Outcome.PENDING:
            seen.forget_run()
            seen.outcome = fresh.outcome
        elif fresh.skips_oracle and seen.was_judged and not is_ending:
            cpu_s = seen.cpu_s
            seen.forget_run()
            seen.outcome, seen.cpu_s = Outcome.PASSED, cpu_s

    def _is_excused(self, origin: Origin, seen: Observation) -> bool:
        """Whether a search goes on after trouble that is not the submission's."""
        if origin.test:
            return seen.outcome in (Outcome.ILLEGAL, Outcome.BEYOND_ORACLE)
        if seen.outcome is not Outcome.BEYOND_ORACLE:
            return False
        if origin.is_guess:
            return True
        return self._is_brute and not self.oracle_limits.is_broken

    @property
    def _is_brute(self) -> bool:
        return self._matchup is not None and self._matchup.trust.is_brute
