"""How long a search may go on, and what it has done so far."""

import math
from collections import Counter

from msgspec import Struct, field

from ojharness.search.distinct_count import DistinctCount
from ojharness.search.strategy import ENDLESS, Observation, Outcome

SLOWEST_KEPT = 3
_REFUND_S = 1.0
_FREE_DISCARDS = 20  # For each file that was judged. Past that they count, so that a starved search ends.


class Budget(Struct, frozen=True):
    """When a search stops. The figures count from its start."""

    seconds: float = math.inf
    files: int = ENDLESS
    most_bytes: float = math.inf  # Larger files are skipped.
    refunds: int = 0  # So many times, a strategy's RETRY adds a second.


class Tally(Struct):
    """What a search has done so far."""

    seconds: float = 0.0
    proposed: int = 0  # The files that count against the budget, skipped ones included.
    files: int = 0  # Those on which the submission was judged.
    cases: int = 0
    retries: int = 0
    situations: Counter[str] = field(default_factory=Counter)
    digests: DistinctCount = field(default_factory=DistinctCount)
    largest_bytes: int = 0
    largest_answered_bytes: int = 0
    largest_case_bytes: int = 0  # On average over a file.
    discarded: Counter[str] = field(default_factory=Counter)  # By who refused them.
    reasons: dict[str, str] = {}  # The first that each of those gave.
    largest_refused_bytes: int = 0  # Of the cases that the check refused.
    answered: int = 0  # The files whose output was checked.
    slowest: list[Observation] = []  # Only in a search for slow inputs, which sends their data.

    def add(self, observation: Observation) -> None:
        if observation.refusals:
            self.discarded["the check"] += observation.refusals
            self.largest_refused_bytes = max(self.largest_refused_bytes, observation.refused_bytes)
        if observation.outcome is Outcome.DISCARDED:
            self.discard(observation.refuser, observation.reason)
            self.proposed += self.discarded[observation.refuser] > _FREE_DISCARDS * (self.files + 10)
            return
        self.proposed += 1
        if observation.has_run:
            self.largest_bytes = max(self.largest_bytes, observation.size)
        if observation.outcome in (Outcome.PASSED, Outcome.FAILED):
            self._add_judged(observation)

    def discard(self, refuser: str, reason: str) -> None:
        self.discarded[refuser] += 1
        self.reasons.setdefault(refuser, reason)

    def _add_judged(self, observation: Observation) -> None:
        self.files += 1
        self.cases += observation.cases
        self.digests.add(observation.digest)
        self.largest_bytes = max(self.largest_bytes, observation.size)
        self.largest_case_bytes = max(self.largest_case_bytes, observation.size // max(observation.cases, 1))
        if observation.data and observation.outcome is Outcome.PASSED and not observation.is_answered:
            self.slowest = sorted([*self.slowest, observation], key=lambda one: one.cpu_s)[-SLOWEST_KEPT:]
        if observation.is_answered:
            self.answered += 1
            self.largest_answered_bytes = max(self.largest_answered_bytes, observation.size)
        if observation.situations:
            self.situations.update(observation.situations)

    def seconds_allowed(self, budget: Budget) -> float:
        return budget.seconds + _REFUND_S * min(self.retries, budget.refunds)

    def share_of(self, budget: Budget) -> float:
        """How much of the budget is used, from 0 to 1."""
        return max(self.seconds / self.seconds_allowed(budget), self.proposed / budget.files)

    def further(self, budget: Budget, files: int, seconds: float) -> Budget:
        """A budget for at most so much more."""
        seconds = min(self.seconds_allowed(budget), self.seconds + seconds)
        return Budget(seconds, min(budget.files, self.proposed + files), budget.most_bytes)
