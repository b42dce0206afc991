"""The state that all probes share: the draft so far, the validator, and the time that is left."""

import time
from collections.abc import Callable

from ojharness.inference.domains import Domain
from ojharness.inference.draft import Draft
from ojharness.inference.facts import Side, Source
from ojharness.inference.merge import merge
from ojharness.inference.spec_text import named
from ojharness.inference.terms import Term

Accepts = Callable[[bytes], bool]


class Prober:
    """The base of both kinds of probing. `draft` is the loosest that the validator has agreed to so far."""

    def __init__(self, draft: Draft, accepts: Accepts, seconds: float) -> None:
        self.draft, self.accepts = draft, accepts
        self._deadline = time.monotonic() + seconds
        merged = merge(draft)
        self._case_count = merged.case_count and merged.case_count.subject
        self._pins = {domain.subject: named(draft, domain.pin) for domain in merged.ranges}

    @property
    def is_out_of_time(self) -> bool:
        return time.monotonic() > self._deadline

    def range_of(self, subject: Term) -> Domain:
        return merge(self.draft).range_of(subject)

    def counts_cases(self, subject: Term | None) -> bool:
        """Whether the subject is the number of cases."""
        return subject is not None and subject == self._case_count

    def pin_for(self, subject: Term) -> str:
        """The name under which the generator pins a subject."""
        return self._pins[subject]


def with_constant(draft: Draft, subject: Term, side: Side, limit: int) -> Draft:
    """Move a guessed constant outward to `limit`. One that is stated, or further out already, stays."""
    end = merge(draft).range_of(subject).ends[side]
    is_looser = limit < end.number if side == "low" else limit > end.number
    if end.is_stated or not is_looser:
        return draft
    return draft.with_guessed_constant(end.constant, limit, Source.PROBES)
