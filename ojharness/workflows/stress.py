"""`stress` and `shrink`: find an input that breaks a submission, and make it as small as it can be."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ojharness.blobs import Blob
from ojharness.checking.cases import cases_in
from ojharness.checking.legality import as_fed, contracts_objection, objection_to
from ojharness.errors import JudgeFault, UsageError
from ojharness.formats.plan import REGRESSIONS
from ojharness.model import Problem, Source, Verdict
from ojharness.results import SHOWN_BYTES, SHOWN_LINES, Failure, StressResult
from ojharness.text import count_of
from ojharness.workflows.duel import Pairing, blank_test
from ojharness.workflows.entrants import PathName, load_program, reference_of
from ojharness.workflows.generate import new_seed
from ojharness.workflows.marking import compile_source
from ojharness.workflows.minimize import UNSTEADY, Found, can_shrink, confirm, minimize
from ojharness.workflows.recipes import default_mix, find_recipe
from ojharness.workflows.scales import Schedule
from ojharness.workflows.search import Search
from ojharness.workflows.session import Options, Session, require_within
from ojharness.workflows.staging import Staging, keep_evidence
from ojharness.workflows.time_limit import settle_limits
from ojharness.workflows.trial import Lead

SHRINK_S = 20.0
_FURTHER_FILES = 500  # Where nothing can shrink, so many more files are tried for a smaller one.


def stress(
    problem: Problem,
    submission: PathName,
    options: Options,
    *,
    against: PathName | None = None,
    generator: str | None = None,
    args: Mapping[str, object] | None = None,
    seed: int | None = None,
    seconds: float | None = None,
    files: int | None = None,
    shrink_seconds: float = SHRINK_S,
    lang: str | None = None,
    save: bool = False,
) -> StressResult:
    require_within("--time", seconds)
    require_within("--files", files)
    hunt = _Hunt(problem, submission, options, against, lang, shrink_seconds)
    recipes = [find_recipe(problem, generator, args or {})] if generator or args else default_mix(problem)
    schedule = Schedule.of(problem, recipes, new_seed() if seed is None else seed)
    programs = [recipe.program for recipe in recipes if recipe.program]
    with Session(hunt.problem, options, hunt.sources + programs, units=files, generates=True) as session:
        search = Search(session, hunt.pairing, schedule, seconds, files)
        try:
            if hunt.compiles(session, programs):
                hunt.follow(session, search)
        except KeyboardInterrupt:
            hunt.salvage(session)
        session.notes += search.notes()
        tried = f"{count_of(search.cases, 'case')} in {count_of(search.files, 'file')}"
        complete = search.complete and not (search.unanswered or hunt.found)
        return hunt.result(
            session,
            save,
            f"all that {recipes[0].name} makes has passed: {tried}"
            if complete
            else f"nothing found in {tried}",
            seed=schedule.seed,
            files=search.files,
            cases=search.cases,
            seconds=round(search.seconds, 3),
            complete=complete,
            situations=dict(search.situations),
        )


def shrink(
    problem: Problem,
    submission: PathName,
    file: PathName,
    options: Options,
    *,
    against: PathName | None = None,
    shrink_seconds: float = SHRINK_S,
    lang: str | None = None,
    save: bool = False,
) -> StressResult:
    blob = Blob.snapshot(file)
    data = as_fed(problem, blob.read())
    if not can_shrink(problem):
        raise UsageError(
            f"{problem.id} has no contract and no validator, so nothing could vouch for a smaller input"
        )
    advisory = any(test.advisory and test.input.digest == Blob.of(data).digest for test in problem.tests)
    if objection := contracts_objection(problem, blob.read(), strict=False, advisory=advisory):
        raise UsageError(objection.at(blob.name))
    hunt = _Hunt(problem, submission, options, against, lang, shrink_seconds)
    with Session(hunt.problem, options, hunt.sources, units=1) as session:
        if not advisory and problem.validators and (objection := session.here.call(objection_to, data)):
            raise UsageError(objection.at(blob.name))
        try:
            if hunt.compiles(session, []):
                hunt.adopt(session.here.call(confirm, hunt.pairing, data, None, False))
                hunt.make_smaller(session)
        except KeyboardInterrupt:
            hunt.salvage(session)
        cases = len(cases_in(problem, data)) or 1
        return hunt.result(
            session,
            save,
            f"it passes on {blob.name}, so there is nothing to shrink",
            seed=None,
            files=1,
            cases=cases,
        )


def save_counterexample(problem: Problem, label: str, found: Found) -> list[str]:
    """As a regression test if it can be one, and else in the current folder."""
    name = f"{re.sub(r'[^A-Za-z0-9_-]+', '_', label)[:60]}-{Blob.of(found.data).digest[:8]}"
    has_answer = found.failure.verdict != Verdict.JE
    is_test = has_answer and contracts_objection(problem, found.data, strict=True) is None
    folder = (
        Path(problem.tests_folder, REGRESSIONS)
        if is_test and problem.in_workspace and problem.tests_folder
        else Path()
    )
    for twin in sorted(folder.glob(f"*-{name[-8:]}.in")):
        name = twin.stem
    with Staging(folder) as staging:
        staging.add_test(name, found.data, found.answer if has_answer else None)
        staging.commit()
    return sorted((str(folder / file) for file in staging.digests), reverse=True)


class _Hunt:
    """The best counterexample so far, which outlives an interrupt."""

    def __init__(
        self,
        problem: Problem,
        submission: PathName,
        options: Options,
        against: PathName | None,
        lang: str | None,
        shrink_seconds: float,
    ) -> None:
        require_within("--shrink-time", shrink_seconds)
        self.notes: list[str] = []
        source = load_program(problem, submission, lang, self.notes)
        oracle = load_program(problem, against, None, self.notes) if against else reference_of(problem)
        if oracle is None and not problem.interactor:
            raise UsageError(f"{problem.id} has no reference solution: name a right program with --against")
        self.problem = settle_limits(problem, options)
        self.pairing = Pairing(source, oracle, blank_test(problem), brute=against is not None)
        self.sources = [source, oracle] if oracle else [source]
        self.shrink_seconds = shrink_seconds
        self.found: Found | None = None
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
            if compiled.verdict and source is not self.pairing.submission:
                role = "reference" if source is self.pairing.oracle else "generator"
                raise JudgeFault(f"the {role} {source.path} does not compile:\n{compiled.message}")
        if verdict := outcomes[0].verdict:
            self.found = Found(
                b"", Failure(verdict=verdict, message=outcomes[0].message, hint=outcomes[0].hint)
            )
        return self.found is None

    def adopt(self, found: Found | None) -> None:
        self.found, self.original_bytes = found, len(found.data) if found else 0

    def follow(self, session: Session, search: Search) -> None:
        while self.found is None and (lead := search.next_lead()):
            self._unconfirmed = lead.data
            self.adopt(self._check(session, search, lead))
            self._unconfirmed = None
        if self.found and self.found.failure.verdict != Verdict.JE and not can_shrink(self.problem):
            self._keep_smallest(session, search, self.found)
        else:
            self.make_smaller(session)

    def _check(self, session: Session, search: Search, lead: Lead) -> Found | None:
        session.report("confirming")
        verdict = lead.failure.verdict
        if verdict == Verdict.JE and not lead.data:
            raise JudgeFault(f"{lead.failure.message} (seed {search.schedule.seed})")
        if lead.illegal:
            return Found(lead.data, lead.failure)
        found = session.here.call(
            confirm, self.pairing, lead.data, verdict if verdict == Verdict.TLE else None, False
        )
        if found or verdict == Verdict.TLE:
            return found  # Otherwise it was our own load that made it slow.
        if search.pairing.warm and any(source.language.fork_server for source in self.sources):
            search.pairing = self.pairing = replace(self.pairing, warm=False)
            session.note(
                "a failure on the fork server did not recur in a new interpreter, "
                "so the search went on without it"
            )
            return None
        return Found(
            lead.data,
            replace(lead.failure, diagnosis="" if verdict == Verdict.JE else UNSTEADY),
            lead.failure.expected.encode(),
        )

    def _keep_smallest(self, session: Session, search: Search, found: Found) -> None:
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
                self.found = found = (
                    session.here.call(confirm, self.pairing, lead.data, verdict, False) or found
                )
                search.prefer_smaller_than(len(found.data))
        self.found = session.here.call(confirm, self.pairing, found.data, verdict) or found

    def make_smaller(self, session: Session) -> None:
        if self.found is None or self.found.failure.verdict == Verdict.JE:
            return

        def on_better(data: bytes) -> None:
            self._unconfirmed = data
            session.report("shrinking", detail=f"{self.original_bytes:,} to {len(data):,} bytes")

        session.report("shrinking")
        listener = None if session.options.scheduler else on_better
        self.found = session.here.call(minimize, self.pairing, self.found, self.shrink_seconds, listener)
        self._unconfirmed = None

    def salvage(self, session: Session) -> None:
        self.interrupted = True
        session.stop_all()
        if self._unconfirmed is not None:
            verdict = self.found.failure.verdict if self.found else None
            self.found = (
                session.here.call(confirm, self.pairing, self._unconfirmed, verdict, False) or self.found
            )

    def result(self, session: Session, save: bool, otherwise: str, **figures: Any) -> StressResult:
        found, path = self.found, self.pairing.submission.path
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
