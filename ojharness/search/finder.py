"""From the first failing file of a search to the counterexample that is reported."""

from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ojharness.base.atomic_files import keep_evidence
from ojharness.base.blobs import PathName
from ojharness.errors import JudgeFault, UsageError
from ojharness.execution.launchers import warm_launcher
from ojharness.grading.jobs import compile_source
from ojharness.grading.submissions import load_program, reference_of
from ojharness.grading.time_limit import settle_limits
from ojharness.judging.legality import Legality
from ojharness.judging.problem_types import type_of
from ojharness.model import Problem, Source, Verdict
from ojharness.results import SHOWN_BYTES, SHOWN_LINES, Failure, StressResult
from ojharness.search.batch import Lead
from ojharness.search.differential import ProgramPair, blank_test
from ojharness.search.driver import Search
from ojharness.search.minimize import UNSTEADY, Counterexample, confirm, minimize
from ojharness.search.saving import save_counterexample
from ojharness.session import Options, Session, require_within

SHRINK_S = 20.0


_FURTHER_FILES = 500  # Where nothing can shrink, so many more files are tried for a smaller one.


class CounterexampleFinder:
    """The best counterexample so far, which outlives an interrupt."""

    def __init__(
        self,
        problem: Problem,
        submission: PathName,
        options: Options,
        against: PathName | None,
        lang: str | None,
        legality: Legality,
        shrink_seconds: float,
    ) -> None:
        require_within("--shrink-time", shrink_seconds)
        self.notes: list[str] = []
        source = load_program(problem, submission, lang, self.notes)
        oracle = load_program(problem, against, None, self.notes) if against else reference_of(problem)
        if oracle is None and type_of(problem).has_answers:
            raise UsageError(f"{problem.id} has no reference solution: name a right program with --against")
        self.problem = settle_limits(problem, options)
        self.pair = ProgramPair(source, oracle, blank_test(problem), brute=against is not None)
        self.sources = [source, oracle] if oracle else [source]
        self.legality, self.shrink_seconds = legality, shrink_seconds
        self.found: Counterexample | None = None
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
        if verdict := outcomes[0].verdict:
            self.found = Counterexample(
                b"", Failure(verdict=verdict, message=outcomes[0].message, hint=outcomes[0].hint)
            )
        return self.found is None

    def adopt(self, found: Counterexample | None) -> None:
        self.found, self.original_bytes = found, len(found.data) if found else 0

    def follow(self, session: Session, search: Search) -> None:
        while self.found is None and (lead := search.next_lead()):
            self._unconfirmed = lead.data
            self.adopt(self._check(session, search, lead))
            self._unconfirmed = None
        if self.found and self.found.failure.verdict != Verdict.JE and not self.legality.can_vouch:
            self._keep_smallest(session, search, self.found)
        else:
            self.make_smaller(session)

    def _check(self, session: Session, search: Search, lead: Lead) -> Counterexample | None:
        session.report("confirming")
        verdict = lead.failure.verdict
        if verdict == Verdict.JE and not lead.data:
            raise JudgeFault(f"{lead.failure.message} (seed {search.schedule.seed})")
        if lead.illegal:
            return Counterexample(lead.data, lead.failure)
        found = session.here.call(
            confirm, self.pair, lead.data, verdict if verdict == Verdict.TLE else None, False
        )
        if found or verdict == Verdict.TLE:
            return found  # Otherwise it was our own load that made it slow.
        if search.pair.warm and any(warm_launcher(source.language).is_warm for source in self.sources):
            search.pair = self.pair = replace(self.pair, warm=False)
            session.note(
                "a failure on the fork server did not recur in a new interpreter, "
                "so the search went on without it"
            )
            return None
        return Counterexample(
            lead.data,
            replace(lead.failure, diagnosis="" if verdict == Verdict.JE else UNSTEADY),
            lead.failure.expected.encode(),
        )

    def _keep_smallest(self, session: Session, search: Search, found: Counterexample) -> None:
        session.note(
            "without a contract or a validator nothing is shrunk: "
            "this is the smallest failing input that was met"
        )
        verdict = found.failure.verdict
        search.stop_within(
            _FURTHER_FILES if verdict in (Verdict.WA, Verdict.RTE) else 10, self.shrink_seconds
        )
        search.prefer_smaller_than(len(found.data))
        while lead := search.next_lead():
            if lead.failure.verdict == verdict and len(lead.data) < len(found.data):
                self.found = found = session.here.call(confirm, self.pair, lead.data, verdict, False) or found
                search.prefer_smaller_than(len(found.data))
        self.found = session.here.call(confirm, self.pair, found.data, verdict) or found

    def make_smaller(self, session: Session) -> None:
        if self.found is None or self.found.failure.verdict == Verdict.JE:
            return

        def on_better(data: bytes) -> None:
            self._unconfirmed = data
            session.report("shrinking", detail=f"{self.original_bytes:,} to {len(data):,} bytes")

        session.report("shrinking")
        listener = None if session.options.scheduler else on_better
        self.found = session.here.call(
            minimize, self.pair, self.legality, self.found, self.shrink_seconds, listener
        )
        self._unconfirmed = None

    def salvage(self, session: Session) -> None:
        self.interrupted = True
        session.stop_all()
        if self._unconfirmed is not None:
            verdict = self.found.failure.verdict if self.found else None
            self.found = (
                session.here.call(confirm, self.pair, self._unconfirmed, verdict, False) or self.found
            )

    def result(self, session: Session, save: bool, otherwise: str, **figures: Any) -> StressResult:
        found, path = self.found, self.pair.submission.path
        has_input = found is not None and found.failure.verdict != Verdict.CE
        saved, kept = [], None
        if found and has_input and save:
            saved = save_counterexample(self.problem, Path(path).stem, found)
        elif found and has_input:
            is_long = len(found.data) > SHOWN_BYTES or found.data.count(b"\n") > SHOWN_LINES
            kept = keep_evidence(found.data) if is_long or found.failure.verdict == Verdict.JE else None
        return StressResult(
            problem=self.problem.id,
            isolation=session.isolation,
            submission=path,
            counterexample=found.failure if found else None,
            message=found.failure.message if found else otherwise,
            minimal=bool(found and found.minimal),
            interrupted=self.interrupted,
            original_bytes=self.original_bytes,
            saved=saved,
            kept=kept,
            notes=[*session.notes, *self.notes],
            **figures,
        )
