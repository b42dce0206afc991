"""The one loop of every search: choose a source, have its candidate tried, and learn from what came of it."""

import time
from collections import Counter
from collections.abc import Callable, Container, Iterable
from operator import attrgetter

from msgspec import Struct

from ojharness.judging.context import WorkerContext
from ojharness.scheduling.pool import Pool
from ojharness.search.candidate import Candidate, InputSource, Observation, Origin, Outcome
from ojharness.search.corpus import Corpus
from ojharness.search.differential import ENDINGS
from ojharness.search.matchup import Matchup
from ojharness.search.oracle_limits import OracleLimits
from ojharness.search.tally import Budget, Tally
from ojharness.search.tuning import TUNING
from ojharness.search.workload import Workload

_TURN = attrgetter("turn")

OnProgress = Callable[[Tally, Budget], None]


class _Account(Struct):
    """What one source has cost and yielded. The one with the earliest `turn` proposes next."""

    source: InputSource
    turn: float
    proposed: int = 0
    observed: int = 0
    bytes_made: int = 0
    fruitful: float = 1.0  # The share of its recent candidates that were judged.

    @property
    def mean_bytes(self) -> float:
        return self.bytes_made / max(self.observed, 1)

    def charge(self) -> None:
        """Put off its next turn: the more, the larger its files are and the fewer are new and legal."""
        self.proposed += 1
        cost = 1.0
        if self.proposed >= TUNING.trial_files:
            cost += self.mean_bytes / TUNING.bytes_per_run
        self.turn += cost / (self.source.share * max(self.fruitful, TUNING.least_yield))

    def add(self, seen: Observation) -> None:
        self.observed += 1
        self.bytes_made += len(seen.data)
        self.fruitful += (seen.was_judged - self.fruitful) / TUNING.memory_files


class Scheduler:
    """Shares the runs out among some sources, and decides in order what each observation means.

    None of its choices depends on the clock or on the number of workers.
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
        on_pass: Callable[[Candidate, Observation], None] | None = None,
    ) -> None:
        self.tally, self.oracle_limits, self.sources = tally or Tally(), OracleLimits(), list[InputSource]()
        self._corpus, self._on_progress, self._on_pass = corpus, on_progress, on_pass
        self._workload = Workload(pool, TUNING.remote_batch_s if is_remote else TUNING.batch_s, self._screen)
        self._accounts: dict[InputSource, _Account] = {}  # Of those that have not ended.
        self._matchup: Matchup | None = None
        self._taken, self._timeouts = 0, Counter[int]()  # The oracle's, for each step.
        self.reporter: InputSource | None = None  # The source of the latest report.
        self.is_complete = False  # Whether every input that the sources had was dealt with.
        self.add(sources)

    def add(self, sources: Iterable[InputSource]) -> None:
        """Let further sources take part from now on."""
        now = min((account.turn for account in self._accounts.values()), default=0.0)
        for account in self._accounts.values():
            if account.source.rank and not account.proposed:
                account.turn = now  # A step must not wait for a bolder one.
        for source in sources:
            self.sources.append(source)
            self._accounts[source] = _Account(source, now + source.delay)

    def end(self, source: InputSource) -> None:
        """Take no more from a source, nor what it has proposed already."""
        if self._accounts.pop(source, None):
            self._workload.cancel(source)

    def end_steps(self, ranks: Container[int]) -> None:
        """End the sources of some steps beyond the tests."""
        for source in self.sources:
            if source.rank in ranks:
                self.end(source)

    def next_report(self, matchup: Matchup | None, budget: Budget) -> tuple[Candidate, Observation] | None:
        """The next candidate on which something went wrong, or None once the budget or the sources end.

        Without a matchup, inputs are only made, and each is reported. The workers are idle when it returns,
        so that the caller can time a run. The time between two calls does not count.
        """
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
                deadline = started + tally.seconds_allowed(budget)
                entry = self._workload.take(matchup, budget.files - tally.spent, deadline, show_progress)
                if entry is None or entry.seen is None:
                    self.is_complete = not (self._workload or self._workload.has_holes)
                    break
                self._taken += 1
                if self._observe(entry.source, entry.candidate, entry.seen):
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
                is_unknown = account.proposed >= TUNING.trial_files and not account.observed
                if not (is_unknown and self._taken) and (candidate := account.source.propose()):
                    break
                passed_over.append(account)
            else:
                return
            for idle in passed_over:  # It has missed this turn, and cannot save it up.
                idle.turn = account.turn + 1 / idle.source.share
            account.charge()
            is_large = (
                account.mean_bytes > TUNING.bytes_per_run if account.observed else bool(candidate.shaped)
            )
            self._workload.add(account.source, candidate, is_large=is_large)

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

    def _observe(self, source: InputSource, candidate: Candidate, seen: Observation) -> bool:
        """Tell everybody what came of a candidate. Says whether the caller must hear of it."""
        if source not in self._accounts:
            return False
        if seen.cases:
            self._screen_again(candidate, seen)
        source.observe(candidate, seen)
        if seen.outcome in (Outcome.NO_MORE, Outcome.STARVED):
            self.tally.starvation = self.tally.starvation or seen.reason
            self.end(source)
            return False
        self._accounts[source].add(seen)
        self._corpus.add(candidate, seen)
        self.oracle_limits.learn(candidate.origin, seen)
        self.tally.add(seen)
        if seen.overwhelmed_oracle and TUNING.steps[source.rank].is_bold:
            self._timeouts[source.rank] += 1
            if self._timeouts[source.rank] == TUNING.timeouts_of_a_step:
                self.end_steps([source.rank])
        if self._on_pass and seen.outcome is Outcome.PASSED:
            self._on_pass(candidate, seen)
        if seen.evidence is None:
            return seen.outcome is Outcome.MADE
        return not self._is_excused(candidate.origin, seen)

    def _screen_again(self, candidate: Candidate, seen: Observation) -> None:
        """Forget a run that a single worker would not have made, since it would have known better by then."""
        fresh = Observation(data=seen.data, cases=seen.cases)
        self._screen(candidate, fresh)
        is_ending = seen.evidence and seen.evidence.verdict in ENDINGS
        if fresh.outcome is not Outcome.PENDING:
            seen.outcome, seen.cpu_s, seen.refuser, seen.doubt = fresh.outcome, None, "", None
        elif fresh.skips_oracle and seen.was_judged and not is_ending:
            seen.outcome = Outcome.PASSED
        else:
            return
        seen.evidence, seen.answer, seen.reason, seen.overwhelmed_oracle = None, None, "", False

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
