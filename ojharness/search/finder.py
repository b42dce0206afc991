"""From the first failing file of a search to the counterexample that is reported."""

from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ojharness.base.atomic_files import keep_input
from ojharness.base.blobs import PathName
from ojharness.errors import JudgeFault, MachineFault, UsageError
from ojharness.execution.launchers import warm_launcher
from ojharness.grading.jobs import compile_source
from ojharness.grading.submissions import load_program, reference_of
from ojharness.grading.time_limit import settle_limits
from ojharness.judging.evidence import Evidence
from ojharness.judging.legality import Legality
from ojharness.judging.problem_types import type_of
from ojharness.model import Problem, Source, Test, Verdict
from ojharness.results import SHOWN_BYTES, SHOWN_LINES, StressResult
from ojharness.search.confirm import UNSTEADY, confirm
from ojharness.search.differential import ProgramPair, blank_test
from ojharness.search.driver import Budget, Driver
from ojharness.search.minimize import minimize
from ojharness.search.saving import save_counterexample
from ojharness.search.strategy import Outcome
from ojharness.session import Options, Session, require_within

SHRINK_S = 20.0


_FURTHER_FILES = 500  # Where nothing can shrink, so many more files are tried for a smaller one.


class CounterexampleFinder:
    """Confirms and shrinks one submission's failure. Its best so far outlives an interrupt."""

    def __init__(
        self,
        problem: Problem,
        submission: PathName,
        options: Options,
        against: PathName | None,
        lang: str | None,
        legality: Legality,
        shrink_seconds: float,
        like: Test | None = None,
    ) -> None:
        """`like` is the stored test whose arguments and files apply, if the input is one."""
        require_within("--shrink-time", shrink_seconds)
        self.notes: list[str] = []
        source = load_program(problem, submission, lang, self.notes)
        oracle = load_program(problem, against, None, self.notes) if against else reference_of(problem)
        if oracle is None and type_of(problem).has_answers:
            raise UsageError(f"{problem.id} has no reference solution: name a right program with --against")
        self.problem = settle_limits(problem, options)
        self.pair = ProgramPair(source, oracle, blank_test(problem, like), brute=against is not None)
        self.sources = [source, oracle] if oracle else [source]
        self.legality, self.shrink_seconds = legality, shrink_seconds
        self.found: Evidence | None = None
        self.minimal = False
        self.original_bytes = 0
        self.interrupted = False
        self._unconfirmed: bytes | None = None

    def compiles(self, session: Session, generators: list[Source]) -> bool:
        session.report("compiling")
        sources = self.sources + generators
        outcomes = list(session.pool.map(compile_source, ((source,) for source in sources)))
        for source, compiled in zip(sources, outcomes, strict=True):
            if compiled.missing:
                raise UsageError(f"{source.path}: {compiled.message}")
            if compiled.verdict and source is not self.pair.submission:
                role = "reference" if source is self.pair.oracle else "generator"
                raise JudgeFault(f"the {role} {source.path} does not compile:\n{compiled.message}")
        self.found = outcomes[0].evidence()
        return self.found is None

    def adopt(self, found: Evidence | None) -> None:
        self.found, self.original_bytes = found, len(found.input) if found else 0

    def search(self, session: Session, driver: Driver, budget: Budget, seed: int) -> None:
        """Until a failure is confirmed, which is then made small."""
        while self.found is None and (report := driver.next_report(self.pair, budget)):
            assert report.evidence
            if report.evidence.verdict == Verdict.JE and not report.evidence.input:
                raise JudgeFault(f"{report.evidence.message} (seed {seed})")
            self._unconfirmed = report.evidence.input
            self.adopt(
                report.evidence
                if report.outcome is Outcome.ILLEGAL
                else self._confirmed(session, report.evidence)
            )
            self._unconfirmed = None
        if self.found and self.found.verdict != Verdict.JE and not self.legality.can_vouch:
            self._search_for_smaller(session, driver, budget, self.found)
        else:
            self.make_smaller(session)

    def _confirmed(self, session: Session, seen: Evidence) -> Evidence | None:
        session.report("confirming")
        is_timeout = seen.verdict == Verdict.TLE
        found = session.here.call(confirm, self.pair, seen.input, Verdict.TLE if is_timeout else None, False)
        if found or is_timeout:
            return found  # Otherwise it was our own load that made it slow.
        if self.pair.warm and any(warm_launcher(source.language).is_warm for source in self.sources):
            self.pair = replace(self.pair, warm=False)
            session.note(
                "a failure on the fork server did not recur in a new interpreter, "
                "so the search went on without it"
            )
            return None
        return replace(seen, diagnosis="" if seen.verdict == Verdict.JE else UNSTEADY)

    def _search_for_smaller(self, session: Session, driver: Driver, budget: Budget, found: Evidence) -> None:
        session.note(
            "without a contract or a validator nothing is shrunk: "
            "this is the smallest failing input that was met"
        )
        verdict = found.verdict
        files = _FURTHER_FILES if verdict in (Verdict.WA, Verdict.RTE) else 10
        budget = driver.tally.further(budget, files, self.shrink_seconds)
        while report := driver.next_report(self.pair, replace(budget, most_bytes=len(found.input) - 1)):
            if (seen := report.evidence) and seen.verdict == verdict and len(seen.input) < len(found.input):
                self.found = found = (
                    session.here.call(confirm, self.pair, seen.input, verdict, False) or found
                )
        self.found = session.here.call(confirm, self.pair, found.input, verdict) or found

    def make_smaller(self, session: Session) -> None:
        if self.found is None or self.found.verdict == Verdict.JE:
            return

        def on_better(data: bytes) -> None:
            self._unconfirmed = data
            session.report("shrinking", detail=f"{self.original_bytes:,} to {len(data):,} bytes")

        session.report("shrinking")
        listener = None if session.options.scheduler else on_better
        best = session.here.call(
            minimize, self.pair, self.legality, self.found, self.shrink_seconds, listener
        )
        self.found, self.minimal, self._unconfirmed = best.evidence, best.minimal, None

    def salvage(self, session: Session) -> None:
        """After an interrupt: confirm the smallest failing input that was met."""
        self.interrupted = True
        session.stop_all()
        if self._unconfirmed is not None:
            verdict = self.found.verdict if self.found else None
            self.found = (
                session.here.call(confirm, self.pair, self._unconfirmed, verdict, False) or self.found
            )

    def result(self, session: Session, save: bool, otherwise: str, **figures: Any) -> StressResult:
        found, path = self.found, self.pair.submission.path
        has_input = found is not None and found.verdict != Verdict.CE
        saved, kept, write_errors = [], None, []
        if found and has_input and save:
            try:
                saved = save_counterexample(self.problem, Path(path).stem, found)
            except UsageError as error:
                write_errors.append(str(error))
        if found and has_input and not saved:
            is_long = len(found.input) > SHOWN_BYTES or found.input.count(b"\n") > SHOWN_LINES
            try:
                kept = keep_input(found.input) if is_long or save or found.verdict == Verdict.JE else None
            except MachineFault as fault:
                session.note(f"the input is not kept in a file: {fault}")
        session.note(*self.notes)
        return StressResult(
            problem=self.problem.id,
            isolation=session.isolation,
            submission=path,
            counterexample=found.as_failure() if found else None,
            message=found.message if found else otherwise,
            minimal=self.minimal,
            interrupted=self.interrupted,
            original_bytes=self.original_bytes,
            saved=saved,
            write_errors=write_errors,
            kept=kept,
            notes=session.notes,
            **figures,
        )
