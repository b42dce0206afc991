"""From the first failing file of a search to the counterexample that is reported."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from ojharness.base.atomic_files import keep_input
from ojharness.base.blobs import Blob
from ojharness.errors import JudgeFault, MachineFault, UsageError
from ojharness.judging.evidence import Evidence
from ojharness.model import Test, Verdict
from ojharness.options import require_within
from ojharness.results import SHOWN_BYTES, SHOWN_LINES, StressResult, Voucher
from ojharness.search.compiling import Compiling
from ojharness.search.confirm import UNSTEADY, confirm, dispute
from ojharness.search.differential import ENDINGS, ProgramPair, blank_test
from ojharness.search.driver import Driver
from ojharness.search.grounds import NO_ORACLE, Grounds
from ojharness.search.minimize import minimize
from ojharness.search.saving import save_counterexample, save_original
from ojharness.search.strategy import Observation, Outcome
from ojharness.search.tally import Budget, Tally
from ojharness.session import Session
from ojharness.suites.run.failing_lines import compile_ahead, with_failing_line

if TYPE_CHECKING:
    from ojharness.suites.inputs.shaped import ShapedFile

SHRINK_S = 20.0

_FURTHER_FILES = 500  # Where nothing can shrink, so many more files are tried for a smaller one.


class CounterexampleFinder:
    """Confirms and shrinks one submission's failure. Its best so far outlives an interrupt."""

    def __init__(self, grounds: Grounds, shrink_seconds: float) -> None:
        require_within("--shrink-time", shrink_seconds)
        self.grounds, self.shrink_seconds = grounds, shrink_seconds
        self.found: Evidence | None = None
        self.minimal = self.interrupted = False
        self.original = b""  # The failing input before it was shrunk.
        self.origin: str | None = None  # The stored test that it was.
        self.is_generated = False  # Whether a generator of the user's made that.
        self.shaped: ShapedFile | None = None  # What makes the failing input, if a recipe does.
        self._is_blind = False  # Whether we made it ourselves.
        self._unconfirmed: bytes | None = None

    def compiles(self, compiling: Compiling) -> bool:
        self.found = compiling.submissions_failure()
        return self.found is None

    def adopt(self, found: Evidence | None) -> None:
        self.found, self.original = found, found.input if found else b""

    def search(self, session: Session, driver: Driver, budget: Budget, seed: int) -> bool:
        """Until a failure is confirmed, or the budget is spent. Says whether there is a new one."""
        while report := driver.next_report(self.grounds.pair, budget):
            assert report.evidence
            if report.evidence.verdict == Verdict.JE and not report.evidence.input:
                raise JudgeFault(f"{report.evidence.message} (seed {seed})")
            self._unconfirmed = report.evidence.input
            is_illegal = report.outcome is Outcome.ILLEGAL
            found = report.evidence if is_illegal else self._upheld(session, report, driver.tally)
            self._unconfirmed = None
            is_better = self.found is None or (found and found.verdict != Verdict.JE)
            if found and is_better and len(found.input) <= budget.most_bytes:
                self.adopt(found)
                self.origin = report.test.name if report.test else None
                self._is_blind, self.shaped = report.is_blind, report.shaped
                self.is_generated = not (report.is_blind or report.test)
                return True
        return False

    def _upheld(self, session: Session, report: Observation, tally: Tally) -> Evidence | None:
        grounds, seen = self.grounds, report.evidence
        assert seen
        if report.test:
            return self._upheld_on_test(session, report.test, seen)
        if seen.verdict == Verdict.TLE:
            grounds.settle_time_limit(session)
        # Many timeouts do not recur alone, and then no witness has to be compiled.
        found = self._confirmed(session, grounds.pair, seen) if seen.verdict == Verdict.TLE else seen
        if found is None:
            return None
        grounds.call_witnesses(session, is_proven=False)
        pair, is_costly = grounds.pair, seen.verdict in (Verdict.TLE, Verdict.MLE)
        is_disputable = pair.witnesses or (is_costly and pair.inferred and not pair.brute)
        if is_disputable and (reason := session.here.call(dispute, pair, seen)):
            tally.discard("the right solutions", reason)
            return None
        found = self._confirmed(session, grounds.pair, seen) if found is seen else found
        if found and found.verdict == Verdict.JE and report.is_blind and grounds.legality.is_inferred:
            tally.discard("the right solutions", found.message)
            return None
        return found

    def _upheld_on_test(self, session: Session, test: Test, seen: Evidence) -> Evidence | None:
        grounds = self.grounds
        stored = {
            "test": blank_test(grounds.problem, test),
            "stored": test,
            "stored_input": Blob.of(seen.input),
        }
        if seen.verdict == Verdict.TLE and grounds.raise_time_limit(session, test):
            if not (
                again := session.here.call(confirm, replace(grounds.pair, **stored), seen.input, None, False)
            ):
                return None
            seen = again
        if seen.verdict == Verdict.TLE:
            grounds.settle_time_limit(session)
        if found := self._confirmed(session, replace(grounds.pair, **stored), seen):
            grounds.pair = replace(grounds.pair, **stored)
        return found

    def _confirmed(self, session: Session, pair: ProgramPair, seen: Evidence) -> Evidence | None:
        session.report("confirming")
        is_timeout = seen.verdict == Verdict.TLE
        found = session.here.call(confirm, pair, seen.input, Verdict.TLE if is_timeout else None, False)
        if found and found.verdict == Verdict.JE and seen.verdict in ENDINGS and not pair.inferred:
            found = session.here.call(confirm, pair, seen.input, seen.verdict, False)  # It needs no answer.
        if found or is_timeout:
            return found  # Otherwise it was our own load that made it slow.
        if seen.is_from_warm_run and (pair.has_warm_launcher or self.grounds.problem.checkers):
            self.grounds.pair = replace(self.grounds.pair, warm=False)
            session.note("a failure in a warm process did not recur in a new one, so the search went on cold")
            return None
        return replace(seen, diagnosis="" if seen.verdict == Verdict.JE else UNSTEADY)

    def search_for_smaller(self, session: Session, driver: Driver, budget: Budget) -> None:
        """For where nothing can be shrunk."""
        assert self.found
        found, pair = self.found, self.grounds.pair
        session.note("nothing is shrunk: this is the smallest failing input that was met")
        verdict = found.verdict
        files = _FURTHER_FILES if verdict in (Verdict.WA, Verdict.RTE) else 10
        budget = driver.tally.further(budget, files, self.shrink_seconds)
        while report := driver.next_report(pair, replace(budget, most_bytes=len(found.input) - 1)):
            if (seen := report.evidence) and seen.verdict == verdict and len(seen.input) < len(found.input):
                self.found = found = session.here.call(confirm, pair, seen.input, verdict, False) or found
        self.found = session.here.call(confirm, pair, found.input, verdict) or found

    def make_smaller(self, session: Session, examples: Iterable[bytes] = ()) -> None:
        """`examples` are further legal inputs, which are looked at only if a contract must be inferred."""
        grounds = self.grounds
        if self.found is None or self.found.verdict in (Verdict.JE, Verdict.CE):
            return
        if grounds.lacks_oracle and self.found.verdict == Verdict.WA:
            session.note(
                f"a wrong answer cannot be shrunk without the answers to smaller inputs: {NO_ORACLE}"
            )
            return
        verdict = self.found.verdict
        if session.failing is None:
            compile_ahead(session, grounds.pair.submission, self.found)
        session.failing = verdict, self.found.input
        session.report("shrinking")
        grounds.cover(session, [self.found.input], examples)
        if not grounds.can_shrink:
            return
        grounds.call_witnesses(session, is_proven=self.origin is not None)

        def on_better(data: bytes) -> None:
            self._unconfirmed, session.failing = data, (verdict, data)
            session.report("shrinking", detail=f"{len(self.original):,} to {len(data):,} bytes")

        session.report("shrinking")
        listener, workers = (None, None) if session.options.scheduler else (on_better, session.pool)
        pair = replace(grounds.pair, starts_legal=not self._is_blind)
        best = session.here.call(
            minimize, pair, grounds.legality, self.found, self.shrink_seconds, listener, self.shaped, workers
        )
        self.found, self.minimal, self.shaped, self._unconfirmed = (
            best.evidence,
            best.minimal,
            best.shaped,
            None,
        )
        if grounds.inference and (rule := grounds.inference.habit_broken_by(self.found.input)):
            session.note(f"the validator accepts this input, but every test keeps {rule}, and it does not")

    def find_line(self, session: Session) -> None:
        if self.found:
            pair = self.grounds.pair
            self.found = with_failing_line(session, pair.submission, pair.test, self.found)

    def salvage(self, session: Session) -> None:
        """After an interrupt: confirm the smallest failing input that was met."""
        self.interrupted = True
        session.stop_all()
        if self._unconfirmed is not None:
            verdict = self.found.verdict if self.found else None
            found = session.here.call(confirm, self.grounds.pair, self._unconfirmed, verdict, False)
            if found and self.grounds.pair.witnesses and session.here.call(dispute, self.grounds.pair, found):
                found = None
            is_hasty = found and found.verdict == Verdict.TLE and self.grounds.problem.time_inference
            self.found = self.found if is_hasty else found or self.found

    @property
    def shape(self) -> str:
        """The sizes and shapes of the counterexample, where they explain it or it is too long to show."""
        found = self.found
        if not found or found.verdict in (Verdict.JE, Verdict.CE):
            return ""
        if not (found.verdict == Verdict.TLE or _is_long(found.input)):
            return ""
        from ojharness.search.portrayal import shape_of

        return shape_of(self.grounds.legality.contract, found.input, self.shaped)

    def _voucher(self) -> Voucher:
        legality = self.grounds.legality
        is_as_made = self.found is None or self.found.input == self.original or not legality.can_vouch
        return (
            "generator"
            if legality.voucher in ("guessed", "statement") and self.is_generated and is_as_made
            else legality.voucher
        )

    def result(self, session: Session, save: bool, otherwise: str, **figures: Any) -> StressResult:
        problem, pair, found, voucher = self.grounds.problem, self.grounds.pair, self.found, self._voucher()
        legality = self.grounds.legality
        saved, kept, original, write_errors = [], None, None, []
        if found and found.verdict != Verdict.CE:
            is_cut = found.input != self.original
            found = found if is_cut else replace(found, test=self.origin)
            keeps_original = voucher != "generator" and legality.is_guess and is_cut and bool(self.original)
            try:
                if save:
                    label = Path(pair.submission.path).stem
                    is_guess = voucher in ("guessed", "statement")
                    saved = save_counterexample(problem, label, found, is_guess=is_guess)
                    original = save_original(saved[0], self.original) if keeps_original else None
            except UsageError as error:
                write_errors.append(str(error))
            if found.unanswered and pair.oracle:
                session.note(f"this input has no answer, since {found.unanswered}")
            if not saved and (_is_long(found.input) or save or found.verdict == Verdict.JE):
                kept = in_cache(session, found.input)
            if keeps_original and not original:
                original = in_cache(session, self.original)
        return StressResult(
            problem=problem.id,
            isolation=session.isolation,
            submission=pair.submission.path,
            counterexample=found.as_failure() if found else None,
            message=found.message if found else otherwise,
            minimal=self.minimal,
            interrupted=self.interrupted,
            original_bytes=len(self.original),
            saved=saved,
            write_errors=write_errors,
            kept=kept,
            legality=voucher,
            unread=list(legality.unread),
            assumes=legality.assumptions if voucher == "statement" else [],
            origin=self.origin,
            original=original,
            shape=self.shape or None,
            notes=session.notes,
            **figures,
        )


def _is_long(data: bytes) -> bool:
    return len(data) > SHOWN_BYTES or data.count(b"\n") > SHOWN_LINES


def in_cache(session: Session, data: bytes) -> str | None:
    try:
        return keep_input(data)
    except MachineFault as fault:
        session.note(f"the input is not kept in a file: {fault}")
        return None
