"""How long a search may go on, and what it has done so far."""

import math
from collections import Counter

from msgspec import Struct, field

from ojharness.contract.generate.spans import Spans, extend
from ojharness.search.candidate import ENDLESS, Doubt, Observation, Outcome
from ojharness.search.tuning import TUNING

_MISSES = (Outcome.REPEAT, Outcome.REFUSED, Outcome.BEYOND_ORACLE)


class Budget(Struct, frozen=True):
    """When a search stops. The figures count from its start."""

    seconds: float = math.inf
    files: int = ENDLESS
    refunds: int = 0  # At most so many seconds are added: one for each timeout of the oracle, and `slow_s`.
    tries: int = ENDLESS  # Candidates of any outcome, repeats included.


class Tally(Struct):
    """What a search has done so far."""

    seconds: float = 0.0
    spent: int = 0  # The files that count against the budget.
    tries: int = 0
    files: int = 0  # Those on which the submission was judged.
    cases: int = 0
    answered: int = 0  # Those whose output was checked.
    misses: Counter[Outcome] = field(default_factory=Counter)  # Those that were not run, or not judged.
    oracle_timeouts: int = 0
    slow_s: float = 0.0  # What the submission has taken on inputs that brought it near its limit.
    situations: Counter[str] = field(default_factory=Counter)
    largest_bytes: int = 0
    largest_answered_bytes: int = 0
    largest_case_bytes: int = 0  # On average over a file.
    spans: Spans = {}  # The least and the most of each name in the files that were judged and measured.
    largest_unmeasured: bytes = b""  # Of the other judged files. A report reads it.
    discarded: Counter[str] = field(default_factory=Counter)  # By who refused them.
    reasons: dict[str, str] = {}  # The first that each of those gave.
    doubted: dict[str, tuple[Doubt, bytes]] = {}  # For each sign of illegality, the shortest failing input.
    largest_refused_bytes: int = 0  # Of the cases that the check refused.
    starvation: str = ""  # Why the contract's generator was given up, if it was.

    def add(self, seen: Observation) -> None:
        self.tries += 1
        if seen.doubt:
            self._add_doubted(seen.doubt, seen.data)
        self.oracle_timeouts += seen.overwhelmed_oracle
        if seen.refusals:
            self.discarded["the check"] += seen.refusals
            self.largest_refused_bytes = max(self.largest_refused_bytes, seen.refused_bytes)
        if seen.refuser:
            self.discard(seen.refuser, seen.reason)
        if seen.cpu_s is not None:
            self.largest_bytes = max(self.largest_bytes, len(seen.data))
        if seen.was_judged:
            self._add_judged(seen)
        if seen.outcome in _MISSES and not seen.doubt:  # That one has cost its runs.
            self.misses[seen.outcome] += 1
            if self.misses.total() <= TUNING.free_misses * (self.files + TUNING.trial_files):
                return
        self.spent += 1

    def discard(self, refuser: str, reason: str) -> None:
        self.discarded[refuser] += 1
        self.reasons.setdefault(refuser, reason)

    def _add_doubted(self, doubt: Doubt, data: bytes) -> None:
        known = self.doubted.get(doubt.sign)
        if known is None or len(data) < len(known[1]):
            self.doubted[doubt.sign] = doubt, data

    def _add_judged(self, seen: Observation) -> None:
        self.files += 1
        self.cases += seen.cases
        self.largest_case_bytes = max(self.largest_case_bytes, len(seen.data) // seen.cases)
        if seen.answer is not None:
            self.answered += 1
            self.largest_answered_bytes = max(self.largest_answered_bytes, len(seen.data))
        if seen.spans is not None:
            extend(self.spans, seen.spans)
        elif len(seen.data) > len(self.largest_unmeasured):
            self.largest_unmeasured = seen.data
        if seen.situations:
            self.situations.update(seen.situations)

    def seconds_allowed(self, budget: Budget) -> float:
        return budget.seconds + min(self.oracle_timeouts + self.slow_s, budget.refunds)

    def share_of(self, budget: Budget) -> float:
        """How much of the budget is used, from 0 to 1."""
        return max(self.seconds / self.seconds_allowed(budget), self.spent / budget.files)

    def further(self, budget: Budget, files: int, seconds: float = math.inf) -> Budget:
        """A part of `budget` that allows at most so much more."""
        seconds = min(self.seconds_allowed(budget), self.seconds + seconds)
        return Budget(seconds, min(budget.files, self.spent + files))
