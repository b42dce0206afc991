"""What a search has found, and its state as far as a report needs it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct, field
from msgspec.structs import replace

from ojharness.base.alarm import Alarm, alarm_after
from ojharness.base.diagnostics import Diagnostics
from ojharness.judging.evidence import Evidence
from ojharness.judging.legality import Legality
from ojharness.model import Source, Test, Verdict
from ojharness.results import GUESSES, Voucher
from ojharness.search.confirm import confirm, dispute
from ojharness.search.tally import Tally
from ojharness.search.tuning import TUNING

if TYPE_CHECKING:
    from ojharness.search.corpus import Corpus
    from ojharness.search.scheduler import Scheduler
    from ojharness.search.setup import SearchSetup
    from ojharness.suites.inputs.generators import GeneratorCall
    from ojharness.suites.inputs.shaped import ShapedFile


class Counterexample(Struct, frozen=True):
    """A failure that a cold run has confirmed, with its whole input and where that came from."""

    evidence: Evidence
    original: bytes  # The failing input before it was shrunk.
    test: Test | None = None  # The stored test that `original` is.
    is_ours: bool = False  # Whether we made `original`.
    is_generated: bool = False  # Whether a generator of the user's did.
    shaped: ShapedFile | None = None  # What makes this very input, if a recipe does.
    is_earlier: bool = False  # Whether an earlier search found `original`.
    is_minimal: bool = False  # Whether shrinking reached its fixed point.

    @property
    def stored(self) -> tuple[Test, bytes] | None:
        return (self.test, self.original) if self.test else None

    @property
    def blames_submission(self) -> bool:
        """Whether the submission ran and failed, and not the judge or the compiler."""
        return self.evidence.verdict not in (Verdict.JE, Verdict.CE)

    def voucher(self, legality: Legality) -> Voucher:
        """Who answers for its legality. A generator does for its very own bytes, if nothing surer can."""
        is_as_made = self.is_generated and self.evidence.input == self.original
        return "generator" if is_as_made and legality.voucher in GUESSES else legality.voucher


class SearchState(Struct):
    """How far `find` or `reduce` has come. Its caller can report it, even after an interrupt."""

    is_shown: bool = False  # Whether the failing input may be shown in reports of progress.
    best: Counterexample | None = None
    unconfirmed: Counterexample | None = None  # What only warm runs have shown so far.
    leads: list[tuple[Verdict, bytes, list[str]]] = []  # Failures, each with its far-fetched assumptions.
    diagnostics: Diagnostics = field(default_factory=Diagnostics)
    generators: Sequence[GeneratorCall] = ()
    makes_inputs: bool = False  # Whether it has those, or the generators of a package's script.
    bar: str = ""  # Why no new input can be judged.
    corpus: Corpus | None = None
    scheduler: Scheduler | None = None  # Of the new inputs, once the search has begun.
    replays: Tally = field(default_factory=Tally)  # Of the stored tests.
    untried_tests: int = 0
    was_cut: bool = False  # Whether the run on one of them was stopped because time ran out.
    was_interrupted: bool = False

    def keep_if_shorter(self, found: Counterexample) -> None:
        if self.best is None or len(found.evidence.input) < len(self.best.evidence.input):
            self.best = found

    @contextlib.contextmanager
    def outlasting_interrupt(self, setup: SearchSetup, submission: Source) -> Iterator[None]:
        """End the block on Ctrl-C, and confirm the smallest failing input that was met if that is quick."""
        try:
            yield
        except KeyboardInterrupt:
            self.was_interrupted = True
            setup.session.stop_all()
            try:
                if self.unconfirmed:
                    with alarm_after(TUNING.salvage_s):
                        self._salvage(setup, submission, self.unconfirmed)
            except Alarm:
                setup.session.stop_all()

    def _salvage(self, setup: SearchSetup, submission: Source, met: Counterexample) -> None:
        matchup, here = setup.matchup(submission, stored=met.stored), setup.session.here
        found = here.call(confirm, matchup, met.evidence.input, met.evidence.verdict)
        if found is None or (found.verdict == Verdict.TLE and setup.problem.time_inference):
            return  # The time limit was only provisional.
        objection = here.call(dispute, matchup, found) if matchup.trust.witnesses else ""
        if not objection:
            self.keep_if_shorter(replace(met, evidence=found, shaped=None))
