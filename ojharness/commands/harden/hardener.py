"""Hardening one scope after another: search, choose the tests, and judge on them."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.alarm import Alarm, alarm_after
from ojharness.commands.harden.choosing import Chooser, Dispute, Killer
from ojharness.commands.harden.cover import fewest_tests
from ojharness.commands.harden.entrants import Entrant
from ojharness.commands.harden.scopes import Scope, place_on_disk, scopes_of, with_tests
from ojharness.commands.harden.votes import Voters
from ojharness.errors import UsageError
from ojharness.judging.evidence import Evidence
from ojharness.model import Solution, Source, Test, Verdict
from ojharness.results import GUESSES, Voucher, judge_errors
from ojharness.search import Budget, Plan, SearchSetup
from ojharness.search.crowd import Crowd
from ojharness.search.right_solutions import candidates_of, starts_quickly, texts_of, vetted
from ojharness.search.shortfall import note_on_free_choice, notes_on, require_a_search
from ojharness.session import Session
from ojharness.suites.inputs.generators import script_generators
from ojharness.suites.run.grader import grade
from ojharness.suites.run.kept_results import KeptResults, kept_results
from ojharness.suites.run.progress import EVERY_TEST, FIRST_FAILURE, results_of
from ojharness.suites.run.suite import keep

# Without --time, for each scope.
_BASE_S, _S_PER_PROGRAM, _MOST_S = 10.0, 0.5, 300.0
_SHRINK_S, _SALVAGE_S = 5.0, 1.5

_Copies = dict[Source, list[Entrant]]  # For each program, all that have its text.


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
        self._session, self._entrants, self._right = session, entrants, right
        self._kept, self._seed = kept, seed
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
        accepting = [scope for scope in scopes_of(self._problem) if self._accepted_by(scope)]
        scopes = [scope for scope in accepting if scope.takes_tests]
        unsearched = ", ".join(scope.name for scope in accepting if not scope.takes_tests)
        why = f"nothing says what keeps the inputs of {unsearched} apart from those of a larger group"
        for done, scope in enumerate(scopes):
            started = time.monotonic()
            if alike := self._accepted_by(scope):
                usual = min(_BASE_S / len(scopes) + _S_PER_PROGRAM * len(alike), _MOST_S)
                share = usual if seconds is None else seconds / (len(scopes) - done)
                self._harden(scope, alike, share)
                seconds = seconds and seconds - min(time.monotonic() - started, share)
        if unsearched and not (self.new or self.disputed or any(one.tried for one in self._entrants)):
            raise UsageError(f"no program was searched: {why}; state the constraints of each subtask")
        if unsearched:
            self._session.note(f"no new test goes in {unsearched}: {why}")
        for one in self._entrants:
            was_partial = one.before and one.before.as_expected and one.before.expected != "AC"
            if was_partial and one.after and not one.after.as_expected:
                self._session.note(f"with the new tests, {one.path} no longer gets what is expected of it")

    def _accepted_by(self, scope: Scope) -> _Copies:
        """The programs that pass it. One stands for all that have the same text."""
        alike: dict[object, list[Entrant]] = {}
        for one in self._entrants:
            if one.solution and one.latest and scope.accepts(one.latest) and not judge_errors(one.latest):
                source = one.solution.source
                alike.setdefault((source.language, texts_of(source)), []).append(one)
        return {_solution_of(copies[0]).source: copies for copies in alike.values()}

    def _harden(self, scope: Scope, alike: _Copies, seconds: float) -> None:
        session = self._session.seeing(replace(self._session.problem, tests=scope.examples))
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
            script_generators=script_generators(session.problem, scope.examples),
            tests=scope.examples,
            shrink_seconds=_SHRINK_S,
        )
        crowd, voters = Crowd(setup, list(alike), plan), _voters(setup, alike)
        try:
            crowd.search()
            chooser = Chooser(setup, crowd, voters)
            new = self._proven(scope, setup, alike, chooser.choose(), chooser.finds)
        except KeyboardInterrupt:
            self._salvage(scope, setup, alike, crowd, voters)
            raise
        self._account(setup, crowd, alike, chooser.disputes)
        if not (crowd.broken or crowd.faults):
            require_a_search(setup, crowd.state)
        self.new += (new := sorted(new, key=lambda one: place_on_disk(self._problem, one.test)))
        if new:
            self._problem = with_tests(self._problem, scope, [one.test for one in new])
            killed = [entrant for entrant in self._entrants if any(entrant in one.kills for one in new)]
            # It needs only results that this run has just kept, so even a fresh one reuses them.
            with contextlib.closing(kept_results(self._session, reuse=True)) as kept:
                self.judge(self._entrants if scope.group else killed, kept)

    def _salvage(
        self, scope: Scope, setup: SearchSetup, alike: _Copies, crowd: Crowd, voters: Voters
    ) -> None:
        """After an interrupt, keep the finds so far. The vote on them is held if that is quick."""
        session, chooser = setup.session, Chooser(setup, crowd, voters)
        session.stop_all()
        session.pool = session.here
        try:
            with alarm_after(_SALVAGE_S):
                chooser.settle_disputes()
        except Alarm:
            session.note("the programs had no time to vote, so the reference may be the one that is wrong")
        self._account(setup, crowd, alike, chooser.disputes)
        for find in chooser.finds:
            self.new.append(new := self._hardening(scope, setup, find))
            for program, found in crowd.broken.items():
                if found.evidence.input == find.data:
                    new.kills |= dict.fromkeys(alike[program], found.evidence)

    def _proven(
        self,
        scope: Scope,
        setup: SearchSetup,
        alike: _Copies,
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

    def _record_kills(self, new: Sequence[Hardening], alike: _Copies) -> None:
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
        is_guess = legality in GUESSES
        assumes = setup.assumptions_of(killer.data, is_new=True) if is_guess else []
        return Hardening(scope, test, legality, assumes, list(setup.legality.unread) if is_guess else [])

    def _account(
        self,
        setup: SearchSetup,
        crowd: Crowd,
        alike: _Copies,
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


def _voters(setup: SearchSetup, alike: _Copies) -> Voters:
    unlabelled = [
        one for one, copies in alike.items() if all(_solution_of(copy).is_meant_to_pass for copy in copies)
    ]
    by_text = {texts_of(program): program for program in alike}
    own = [one for one in candidates_of(setup.problem, setup.oracle) if not _is_oracle(setup, one)]
    present = [by_text[texts_of(one)] for one in own if texts_of(one) in by_text]
    absent = [one for one in own if texts_of(one) not in by_text]
    absent = [one for one in absent if starts_quickly(one)] or absent
    return Voters(setup, unlabelled, [*present, *setup.sound_among(absent)])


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
