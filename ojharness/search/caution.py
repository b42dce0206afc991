"""How a search treats a guessed contract: how far it may go, and what each of its findings assumes."""

from collections.abc import Collection

from msgspec import Struct

from ojharness.contract import Contract
from ojharness.inference.assumptions import Assumption, OutOfRange, no_promise_in_words
from ojharness.inference.envelope import Envelope
from ojharness.inference.facts import Source as FactSource
from ojharness.inference.sources.programs import Hints
from ojharness.judging.legality import Legality
from ojharness.model import Source, Test, Verdict
from ojharness.results import READABLE_BYTES
from ojharness.search.leads import Doubts, doubts_about
from ojharness.search.steps import Steps
from ojharness.search.tuning import TUNING


class Restraint(Struct, frozen=True):
    """What shrinking may do to one input."""

    envelope: Envelope
    only_drops_cases: bool = False
    for_readability: frozenset[Assumption] = frozenset()  # Allowed if it would stay too long to read.


class Caution:
    """The envelope of a problem's tests, and the steps that lead out of it."""

    def __init__(self, envelope: Envelope, legality: Legality, tests: Collection[Test], hints: Hints) -> None:
        self.envelope, self._has_tests, self._has_unread = envelope, bool(tests), bool(legality.unread)
        self._has_statement = FactSource.STATEMENT in envelope.draft.sources  # A few typed bounds are none.
        is_little = sum(test.input.size for test in tests) <= TUNING.sample_bytes
        self.has_few_tests = len(tests) < TUNING.many_tests
        self._are_samples = is_little or self.has_few_tests
        self.steps = Steps(envelope, hints, are_samples=self._are_samples)

    def assumptions(self, data: bytes, *, is_new: bool) -> list[str]:
        """What must be so for an input to be legal. One that `is_new` is no part of a stored test."""
        words = [*dict.fromkeys(map(self.envelope.in_words, self.envelope.assumptions_of(data) or ()))]
        if is_new and not words and not self._has_statement:
            return [no_promise_in_words(self.envelope.noun)]
        return words

    def rank_of(self, data: bytes) -> int:
        """The first step that allows all that an input assumes."""
        return self.steps.rank_of(self.envelope.assumptions_of(data) or ())

    def doubts_about(self, data: bytes, verdict: Verdict) -> Doubts:
        return doubts_about(self.steps, self.envelope.assumptions_of(data) or (), verdict)

    def contract_for(self, data: bytes) -> Contract | None:
        """The narrowest contract that reads both the tests and this input."""
        assumed = self.envelope.assumptions_of(data)
        return None if assumed is None else self.envelope.contract(assumed)

    def restraint(self, data: bytes, *, is_stored: bool, is_asked_for: bool) -> Restraint | None:
        """None where there is no test to keep near.

        A stored test is proof of a fault, so it is changed only where it is too long to be of use. It gains
        an assumption only if its shrinking `is_asked_for`.
        """
        if not self._has_tests:
            return None
        may_hide_promise = self._has_unread or not self._has_statement
        longest = TUNING.small_test_bytes if self._are_samples and not is_asked_for else READABLE_BYTES
        if is_stored and may_hide_promise and len(data) <= longest:
            return Restraint(self.envelope, only_drops_cases=True)
        if is_stored and not is_asked_for:
            return Restraint(self.envelope)
        mild = [one for step in self.steps.all if not step.reach.is_bold for one in step.assumed]
        smaller = frozenset(one for one in mild if isinstance(one, OutOfRange) and one.side == "low")
        return Restraint(self.envelope, for_readability=smaller)


def hints_of(right: Source | None, submission: Source | None) -> Hints:
    def text_of(program: Source | None) -> str:
        files = program.files if program else ()
        return "\n".join(blob.read().decode(errors="replace") for _, blob in files)

    # Python's lists grow as they are read, so one of a fixed size is a table of values.
    is_python = submission is not None and submission.language.family == "python"
    return Hints.of(text_of(right), "" if is_python else text_of(submission))
