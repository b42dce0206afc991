"""Hardening one scope after another: search, choose the tests, and judge on them."""

from __future__ import annotations

import time
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from ojharness.commands.harden.choosing import Chooser, Dispute, Killer
from ojharness.commands.harden.cover import fewest_tests
from ojharness.commands.harden.entrants import Entrant
from ojharness.commands.harden.scopes import Scope, scopes_of, with_tests
from ojharness.commands.harden.votes import Voters
from ojharness.errors import UsageError
from ojharness.judging.evidence import Evidence
from ojharness.model import Solution, Source, Test, Verdict
from ojharness.results import Voucher, judge_errors
from ojharness.search import Budget, Plan, SearchSetup
from ojharness.search.crowd import Crowd
from ojharness.search.right_solutions import candidates_of, texts_of, vetted
from ojharness.search.shortfall import note_on_free_choice, notes_on, require_a_search
from ojharness.session import Session
from ojharness.suites.run.grader import grade
from ojharness.suites.run.kept_results import KeptResults
from ojharness.suites.run.progress import EVERY_TEST, FIRST_FAILURE, results_of
from ojharness.suites.run.suite import keep

# Without --time, for each scope.
_BASE_S, _S_PER_PROGRAM, _MOST_S = 10.0, 0.5, 300.0
_SHRINK_S = 5.0


class Hardening(Struct, eq=False):
    """A new test, and the programs that fail on it."""

    scope: Scope
    test: Test
    legality: Voucher
    assumes: list[str]
    unread: list[str]
    kills: dict[Entrant, Evidence] = {}
    saved: str | None = None


class Disputed(Struct, frozen=True):
    """A legal input on which the reference is outvoted, or gives no answer."""

    evidence: Evidence
    programs: list[Entrant]  # Those that agree with each other.
    reference: str


class Hardener:
    """One run of `harden`. What its fields hold is true after an interrupt too."""

    def __init__(
        self,
        session: Session,
        entrants: Sequence[Entrant],
        right: Sequence[Source],
        kept: KeptResults,
        seed: int,
    ) -> None:
        """The session's problem has its tests ready to run. Any `right` program gives the answers."""
        self._session, self._entrants, self._right, self._kept, self._seed = (
            session,
            entrants,
            right,
            kept,
            seed,
        )
        self._problem = session.problem  # With the new tests so far.
        self.new: list[Hardening] = []
        self.disputed: list[Disputed] = []
        self.oracles: set[Entrant] = set()  # Those that gave the answers, and so were not searched.

    def judge(self, entrants: Sequence[Entrant], kept: KeptResults) -> None:
        """Give each its result on the suite as it now is."""
        entrants = [one for one in entrants if one.solution]
        solutions = [one.solution for one in entrants if one.solution]
        session = self._session.seeing(self._problem)
        graded = grade(session, solutions, self._problem.tests, FIRST_FAILURE, kept, explain=False)
        self._session.diagnostics.extend(session.diagnostics)
        for entrant, result in zip(entrants, results_of(self._problem, graded), strict=True):
            if entrant.before:
                entrant.after = result
            else:
                entrant.before = result

    def harden(self, seconds: float | None) -> None:
        """`seconds` are for all the searches together."""
        scopes = scopes_of(self._problem, self._session.diagnostics)
        scopes = [scope for scope in scopes if self._accepted_by(scope)]
        for done, scope in enumerate(scopes):
            started = time.monotonic()
            if alike := self._accepted_by(scope):
                usual = min(_BASE_S / len(scopes) + _S_PER_PROGRAM * len(alike), _MOST_S)
                share = usual if seconds is None else seconds / (len(scopes) - done)
                self._harden(scope, alike, share)
                seconds = seconds and seconds - min(time.monotonic() - started, share)

    def _accepted_by(self, scope: Scope) -> dict[Source, list[Entrant]]:
        """The programs that pass it. One stands for all that have the same text."""
        alike: dict[object, list[Entrant]] = {}
        for one in self._entrants:
            if one.solution and one.latest and scope.accepts(one.latest) and not judge_errors(one.latest):
                alike.setdefault((one.solution.source.language, texts_of(one.solution.source)), []).append(
                    one
                )
        return {_solution_of(copies[0]).source: copies for copies in alike.values()}

    def _harden(self, scope: Scope, alike: dict[Source, list[Entrant]], seconds: float) -> None:
        session = self._session.seeing(replace(self._session.problem, tests=scope.tests))
        session.diagnostics = self._session.diagnostics
        setup = SearchSetup(session, self._right, legality=scope.legality)
        generators = scope.generators(self._session.problem)
        _require_oracle(setup, self._entrants, has_generators=bool(generators))
        for program in [one for one in alike if _is_oracle(setup, one)]:
            self.oracles.update(alike.pop(program))
        if not alike:
            return
        plan = Plan(
            seed=self._seed,
            budget=Budget(seconds),
            generators=generators,
            tests=scope.tests,
            shrink_seconds=_SHRINK_S,
        )
        crowd, voters = Crowd(setup, list(alike), plan), self._voters(setup, alike)
        chooser = None
        try:
            crowd.search()
            chooser = Chooser(setup, crowd, voters)
            new = self._proven(scope, setup, alike, chooser.choose(), chooser.finds)
        except KeyboardInterrupt:
            new = [self._hardening(scope, setup, one) for one in Chooser(setup, crowd, voters).chosen]
            for one in new:
                fallen = (it for it in crowd.broken.items() if it[1].evidence.input == one.test.input.read())
                one.kills = {copy: found.evidence for program, found in fallen for copy in alike[program]}
            self.new += new
            raise
        finally:
            self._account(setup, crowd, alike, chooser.disputes if chooser else [])
        if not (crowd.broken or crowd.faults):
            require_a_search(setup, crowd.state)
        self.new += new
        if new:
            self._problem = with_tests(self._problem, scope, [one.test for one in new])
            self.judge(
                self._entrants if scope.group else [*{copy: 0 for one in new for copy in one.kills}],
                self._kept,
            )

    def _voters(self, setup: SearchSetup, alike: dict[Source, list[Entrant]]) -> Voters:
        by_text = {texts_of(program): program for program in alike}
        own = [one for one in candidates_of(setup.problem, setup.oracle) if not _is_oracle(setup, one)]
        everyone = {
            program
            for program, copies in alike.items()
            if all(_solution_of(one).is_meant_to_pass for one in copies)
        }
        return Voters(everyone, [by_text.get(texts_of(one), one) for one in own])

    def _proven(
        self,
        scope: Scope,
        setup: SearchSetup,
        alike: dict[Source, list[Entrant]],
        chosen: Sequence[Killer],
        finds: Sequence[Killer],
    ) -> list[Hardening]:
        """Judge on the chosen inputs as `run` would. A program that passes them all gets its find instead."""
        new = [self._hardening(scope, setup, one) for one in chosen]
        self._record_kills(new, alike)
        for find in finds:
            killed = {copy for one in new for copy in one.kills}
            spared = {program: alike[program] for program in find.kills if alike[program][0] not in killed}
            if spared and all(one.data != find.data for one in chosen):
                new.append(self._hardening(scope, setup, find))
                self._record_kills(new[-1:], alike)
        return fewest_tests({one: one.kills.keys() for one in new}, {one: one.test.input.size for one in new})

    def _record_kills(self, new: Sequence[Hardening], alike: dict[Source, list[Entrant]]) -> None:
        solutions, tests = [_solution_of(copies[0]) for copies in alike.values()], [one.test for one in new]
        unscored = self._session.seeing(replace(self._problem, scoring=None))
        for progress in grade(unscored, solutions, tests, EVERY_TEST, self._kept) if new else ():
            for index, outcome in progress.counted():
                if outcome.verdict not in (Verdict.AC, Verdict.JE):
                    evidence = outcome.evidence or Evidence(verdict=outcome.verdict, message=outcome.message)
                    new[index].kills |= dict.fromkeys(alike[progress.source], evidence)

    def _hardening(self, scope: Scope, setup: SearchSetup, killer: Killer) -> Hardening:
        like = setup.matchup(next(iter(killer.kills))).programs.test
        answer = None if killer.answer is None else keep(killer.answer, "a new answer")
        test = scope.new_test(like, keep(killer.data, "a new input"), answer)
        legality = killer.found.voucher(setup.legality) if killer.found else setup.legality.voucher
        is_guess = legality in ("guessed", "statement")
        assumes = setup.assumptions_of(killer.data, is_new=True) if is_guess else []
        return Hardening(scope, test, legality, assumes, list(setup.legality.unread) if is_guess else [])

    def _account(
        self,
        setup: SearchSetup,
        crowd: Crowd,
        alike: dict[Source, list[Entrant]],
        disputes: Sequence[Dispute],
    ) -> None:
        """Keep what a search has shown besides its tests."""
        for program, copies in alike.items():
            for copy in copies:
                copy.tried += crowd.tried[program]
        reference = setup.oracle.path if setup.oracle else ""
        for dispute in disputes:
            agreeing = [copy for program in dispute.programs for copy in alike.get(program, ())]
            self.disputed.append(Disputed(dispute.evidence, agreeing, reference))
        if crowd.faults:
            self.disputed.append(Disputed(min(crowd.faults, key=lambda one: len(one.input)), [], reference))
        self._session.note(*notes_on(setup, crowd.state), *note_on_free_choice(setup))


def _solution_of(entrant: Entrant) -> Solution:
    assert entrant.solution
    return entrant.solution


def _is_oracle(setup: SearchSetup, program: Source) -> bool:
    return setup.oracle is not None and texts_of(program) == texts_of(setup.oracle)


def _require_oracle(setup: SearchSetup, entrants: Sequence[Entrant], *, has_generators: bool) -> None:
    """Settle which program gives the answers. One that fails the tests would have right programs accused."""
    if has_generators:
        setup.prefer_quicker_oracle()
    else:
        setup.choose_oracle()
    if setup.lacks_oracle:
        raise UsageError(setup.why_no_answers)
    faults = [
        f"{one.path} gets WA on {one.before.failure.test}"
        for one in entrants
        if one.before and one.before.failure and one.before.verdict == Verdict.WA
        if _is_oracle(setup, _solution_of(one).source)
    ]
    if setup.oracle and setup.problem.input:  # Any other has been vetted as it was chosen.
        faults += [one.fault for one in vetted(setup.session, [setup.oracle], 1) if one.fault]
    if faults:
        raise UsageError(f"{faults[0]}; so it cannot give the answers")
