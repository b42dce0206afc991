"""The oracle, the witnesses, the legality and the time limit of a problem's searches."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.encodings import to_unix
from ojharness.errors import UsageError
from ojharness.judging.cases import cases_in
from ojharness.judging.legality import Legality
from ojharness.judging.problem_types import type_of
from ojharness.judging.testdata import blank_test, legal_tests
from ojharness.model import Problem, Source, Test
from ojharness.options import Options, with_limits
from ojharness.search.matchup import ANY_FAILURE, CrossChecks, Goal, Matchup, Programs, Trust
from ojharness.search.right_solutions import Vetted, by_speed, candidates_of, starts_quickly, vetted
from ojharness.search.sample_comparison import fit_to_samples, what_is_unchecked
from ojharness.search.stored_answers import needs_stored_answers, why_only_stored_tests
from ojharness.search.time_allowed import TimeAllowed
from ojharness.search.tuning import TUNING
from ojharness.session import Session
from ojharness.suites.inputs.generators import GeneratorCall, inferred_generator
from ojharness.suites.run.jobs import compile_source
from ojharness.suites.run.submissions import own_solutions, reference_of
from ojharness.suites.run.time_limit import settle_limits

if TYPE_CHECKING:
    from ojharness.contract import Contract
    from ojharness.search.caution import Caution
    from ojharness.suites.inputs.inference import Inference

NO_ORACLE = "name a right program with --against"


def with_time_limit(problem: Problem, options: Options, *, for_now: bool) -> Problem:
    """The problem with its limits. Measuring a package's can take minutes, so `for_now` takes the least."""
    problem = with_limits(problem, options)
    if for_now and (rule := problem.time_inference):
        return replace(problem, limits=replace(problem.limits, time_s=rule.resolution))
    return settle_limits(problem, options)


def right_programs(problem: Problem, given: Sequence[Source], accused: Source | None) -> list[Source]:
    """The programs that a search may ask for answers: those `given`, and then the problem's own."""
    if problem.input is None:
        return list(dict.fromkeys([*given, *candidates_of(problem, accused)]))
    return list(given) or list(filter(None, [reference_of(problem)]))


class SearchSetup:
    """The oracle, the witnesses, the legality and the time limit, each worked out when it is first needed.

    With a written contract they are all given. One setup serves any number of submissions.
    """

    def __init__(
        self,
        session: Session,
        right: Sequence[Source] = (),
        *,
        accused: Source | None = None,
        is_brute: bool = True,
        legality: Legality | None = None,
        explains_marks: bool = False,
        time_allowed: TimeAllowed | None = None,
    ) -> None:
        """The first of `right` is the oracle, which may be a brute force. The others must agree with it.

        Without any, the problem's own are asked, but not the `accused` while there is another.
        One that `explains_marks` compares as strictly as they were given, if the oracle allows.
        """
        self.session, self.problem = session, session.problem
        self.time_allowed = time_allowed or TimeAllowed()
        self.legality = legality or Legality.of_any_group(self.problem)
        self.is_brute = is_brute and bool(right)
        programs = right_programs(self.problem, right, accused)
        self.oracle = programs[0] if programs else None
        self.witnesses = tuple(programs[1 : len(right)])
        self.inference: Inference | None = None
        self.cold_only: set[Source] = set()  # Submissions about which a warm launcher has misled us.
        self._spare = programs[1 + len(self.witnesses) :]  # They have yet to be vetted.
        self._accused, self._is_given, self._has_chosen_oracle = accused, bool(right), False
        self.is_cautious = True  # Whether to keep near the tests. That would give hidden ones away.
        self._caution: Caution | None = None
        self._cross_checks: CrossChecks | None = None
        self._needs_oracle = self._needs_stored_answers = False
        self._tried_without_answers: set[Source] = set()
        self._called = [one for one in (accused, *programs) if one and one.call]
        self._has_widened, self._explains_marks = False, explains_marks

    def matchup(
        self, submission: Source, goal: Goal = ANY_FAILURE, stored: tuple[Test, bytes] | None = None
    ) -> Matchup:
        """All that is known by now, for a job. `stored` is a test that is being tried, with its input."""
        test = blank_test(self.problem, stored[0] if stored else None)
        if self.problem.leaves_comparison_open:  # Workers know only the comparison that they began with.
            test = replace(test, comparison=self.problem.comparison)
        witnesses = tuple(one for one in self.witnesses if one.path != submission.path)
        is_warm = submission not in self.cold_only
        trust = Trust(
            self.legality, self.is_brute, witnesses, is_warm, self._cross_checks, self._needs_oracle
        )
        limits = (stored and stored[0].limits) or self.problem.limits
        programs = Programs(submission, self.oracle, test, limits, stored)
        return Matchup(programs, trust.of_known_input() if stored else trust, goal)

    @property
    def caution(self) -> Caution | None:
        """What the tests show, if legality is in part a guess from them."""
        if self._caution is None and self.is_cautious and self.inference and self.legality.is_guess:
            from ojharness.search.caution import Caution, hints_of

            if envelope := self.inference.envelope():
                hints = hints_of(self.oracle, self._accused)
                self._caution = Caution(envelope, self.legality, legal_tests(self.problem), hints)
        return self._caution

    def assumptions_of(self, data: bytes, *, is_new: bool) -> list[str]:
        """What must be so for an input to be legal. One that `is_new` is no part of a stored test."""
        return self.caution.assumptions(data, is_new=is_new) if self.caution else []

    def contract_for(self, data: bytes) -> Contract | None:
        """The contract by which to read an input of this search, which may go beyond the inferred one."""
        return (self.caution and self.caution.contract_for(data)) or self.legality.contract

    def debug_oracle(self) -> bool:
        """Have the oracle pass the sanitizers on each further failing input. Says whether that is new."""
        if (checks := self._cross_checks) is None or checks.debugs_oracle:
            return False
        self._cross_checks = replace(checks, debugs_oracle=True)
        return True

    @property
    def lacks_oracle(self) -> bool:
        return self.oracle is None and type_of(self.problem).has_answers

    @property
    def why_no_answers(self) -> str:
        """What the user must supply where it `lacks_oracle`, or where several answers are right."""
        if choice := self.problem.comparison.free_choice:
            return what_is_unchecked(choice)
        return f"{self.problem.id} has no reference solution: {NO_ORACLE}"

    def bar_to_new_inputs(self, submission: Source) -> str:
        """Why only whole stored tests can be judged, if that is so."""
        program = self.oracle or submission
        if not self._needs_stored_answers and program not in self._tried_without_answers:
            self._tried_without_answers.add(program)
            self._needs_stored_answers = needs_stored_answers(self.session, program)
        return why_only_stored_tests(self.problem) if self._needs_stored_answers else ""

    @property
    def obstacle(self) -> str:
        """Why no contract could be inferred, if that was tried."""
        return self.inference.obstacle if self.inference else ""

    def choose_oracle(self) -> None:
        """Without a contract, take the first right solution that passes some small tests.

        One that fails them would have right programs accused.
        """
        if self._has_chosen_oracle or self.oracle is None or self.problem.input:
            return
        self._has_chosen_oracle = True
        candidates = [self.oracle] if self._is_given else [self.oracle, *self._spare]
        tried = by_speed(self.session, candidates)
        if self.is_brute:
            if fault := self._fit_comparison(tried[0]):
                raise UsageError(f"{fault}; so it cannot give the answers")
            return
        for one in tried:
            if one.fault:
                self.session.note(f"{one.fault}; so it is not asked for answers")
        sound = [one.source for one in tried if not one.fault]
        if not self._is_given:
            self._spare = sound[1:] + candidates[len(tried) :]
        self.oracle = sound[0] if sound else None

    def _fit_comparison(self, oracle: Vetted) -> str:
        """Compare as the samples and the user's right solution call for. Gives its fault, if it has one."""
        fit = fit_to_samples(self.session, oracle, explains_marks=self._explains_marks)
        self.problem = replace(self.problem, comparison=fit.comparison)
        self.session.note(*filter(None, [fit.note]))
        return fit.fault

    def prefer_quicker_oracle(self) -> None:
        """Take the quickest right solution of a Kattis package with a contract, which names no reference.

        One that the user named is kept, and only tells how to compare.
        """
        if self.oracle and self.is_brute and self.problem.leaves_comparison_open and not self.problem.input:
            self._fit_comparison(by_speed(self.session, [self.oracle])[0])
        is_open = self.problem.kind == "kattis" and not (self._is_given or self._spare)
        if self._has_chosen_oracle or self.oracle is None or not is_open:
            return
        self._has_chosen_oracle = True
        others = [one for one in candidates_of(self.problem, self._accused) if one != self.oracle]
        sound = [one.source for one in by_speed(self.session, [self.oracle, *others]) if not one.fault]
        self.oracle = sound[0] if sound else self.oracle

    def call_witnesses(self, *, is_proven: bool) -> None:
        """Vet further right solutions. Unless the fault `is_proven` by a test, all that start quickly."""
        if self._spare and not self.lacks_oracle:
            self.session.report("compiling")
            quick = 0 if is_proven else sum(map(starts_quickly, self._spare))
            tried = vetted(self.session, self._spare, max(TUNING.witnesses, quick))
            self.witnesses += tuple(one.source for one in tried if not one.fault)
            self._spare = []

    def sound_among(self, solutions: Sequence[Source]) -> list[Source]:
        """Those of some right solutions that run here, and pass a few small tests."""
        return [one.source for one in vetted(self.session, solutions, len(solutions)) if not one.fault]

    def begin_inference(self) -> Inference:
        from ojharness.suites.inputs.inference import Inference

        self.inference = self.inference or Inference(self.session, self.legality)
        return self.inference

    def inferred_generators(self, pins: Mapping[str, object]) -> list[GeneratorCall]:
        """The inferred contract's generator, or none if there is an `obstacle`."""
        self.choose_oracle()
        if not self.legality.is_inferred:
            self._infer(pins)
        if self.inference and self.caution:
            small = [
                one
                for one in self.inference.smallest(TUNING.vetting_tests)
                if one.size <= TUNING.small_test_bytes
            ]
            if small and self._cross_checks is None:
                self._cross_checks = CrossChecks(tuple(to_unix(one.blob.read()) for one in small))
            self._needs_oracle = self.legality.voucher == "guessed" and not pins
        return [inferred_generator(self.legality, pins)] if self.legality.contract else []

    def cover(self, failing: Sequence[bytes], others: Iterable[bytes] = ()) -> None:
        """Make sure of a contract that reads the `failing` inputs, if one can be inferred.

        `others` are further legal inputs, which are looked at only then.
        """
        if self.problem.input:
            return
        known = replace(self.problem, input=self.legality.contract)
        if not (unread := [data for data in failing if not cases_in(known, data)]):
            return
        made = list(others)  # Making them takes the pool, which inference is about to give jobs.
        inference = self.begin_inference()
        for number, data in enumerate(made, 1):
            inference.add(f"generated file {number}", data)
        for data in unread:
            inference.require(data)
        self._infer({})

    def widen(self) -> None:
        """Ask the validators how large an input may be, since the tests may all be far below the bounds."""
        if self.inference and self.legality.is_inferred and not self._has_widened:
            seconds = min(TUNING.widening_s, self.time_allowed.part(TUNING.stated_probing_share))
            self.legality, self._has_widened = self.inference.widen(seconds), True

    def without_guessed_rules(self) -> Legality | None:
        return self.inference.without_rules() if self.inference else None

    def _infer(self, pins: Mapping[str, object]) -> None:
        right = (self.oracle, blank_test(self.problem)) if self.oracle else None
        seconds = min(TUNING.probing_s, self.time_allowed.part(TUNING.stated_probing_share))
        inference = self.begin_inference()
        self.legality = inference.conclude(right, pins, seconds)
        if self.legality.is_inferred and self.legality.contract and (self.problem.function or self._called):
            from ojharness.search.called_inputs import obstacle_to_calls

            if obstacle := obstacle_to_calls(self.legality.contract, self._called):
                self.legality = inference.withdraw(obstacle)
        self._caution = None
        if self.obstacle:
            self.session.note(f"no contract could be inferred: {self.obstacle}")

    def raise_time_limit(self, test: Test | None) -> bool:
        """Raise a provisional limit to what the right solutions need on one test. Says whether it rose.

        That is far quicker to find than the real limit. Without a test it takes the largest.
        Raises OutOfTime.
        """
        test = test or max(legal_tests(self.problem), key=lambda one: one.input.size, default=None)
        if not (self.problem.time_inference and test):
            return False
        with self.time_allowed.paused():
            timed = (one.source for one in own_solutions(self.problem, Diagnostics()) if one.sets_time_limit)
            list(self.session.pool.map(compile_source, ((source,) for source in timed)))
        alone, options = replace(self.problem, tests=(test,)), replace(self.session.options, listener=None)
        limits = settle_limits(alone, options, self.time_allowed.deadline).limits
        has_risen = limits.time_s > self.problem.limits.time_s
        if has_risen:
            self.problem = replace(self.problem, limits=limits)
        return has_risen

    def settle_time_limit(self) -> None:
        """Measure the real limit, in place of a provisional one."""
        if self.problem.time_inference:
            self.session.report("timing", detail="the right solutions, to infer the time limit")
            self.problem = settle_limits(self.problem, replace(self.session.options, listener=None))
            self.session.note(*self.problem.notes)
