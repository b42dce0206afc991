"""What a search stands on: who gives the answers, who says that an input is legal, and the time limit.

With a written contract all of that is given. Without one it is worked out, each part when it is first needed.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ojharness.errors import UsageError
from ojharness.judging.cases import cases_in
from ojharness.judging.checkers import lack_of_checker
from ojharness.judging.legality import Legality
from ojharness.judging.problem_types import type_of
from ojharness.model import Problem, Source, Test
from ojharness.options import Options, with_limits
from ojharness.search.differential import ProgramPair, blank_test
from ojharness.search.right_solutions import WITNESSES, by_speed, candidates_of, starts_quickly, vetted
from ojharness.session import Session
from ojharness.suites.run.submissions import reference_of
from ojharness.suites.run.time_limit import settle_limits

if TYPE_CHECKING:
    from ojharness.suites.inputs.inference import Inference

NO_ORACLE = "name a right program with --against"


def with_time_limit(problem: Problem, options: Options, *, for_now: bool) -> Problem:
    """Measuring a package's time limit can take minutes. `for_now`, the least that it could be will do."""
    problem = with_limits(problem, options)
    if for_now and (rule := problem.time_inference):
        return replace(problem, limits=replace(problem.limits, time_s=rule.resolution))
    return settle_limits(problem, options)


class Grounds:
    """`pair` and `legality` are as good as has been worked out so far."""

    def __init__(
        self,
        problem: Problem,
        submission: Source,
        against: Source | None,
        legality: Legality,
        like: Test | None = None,
    ) -> None:
        """`like` is the stored test whose arguments and files apply, if the input is one."""
        self.problem, self.legality = problem, legality
        self._spare = [] if problem.input or problem.free_choice else candidates_of(problem, submission)
        oracle = against or (self._spare.pop(0) if self._spare else reference_of(problem))
        oracle = None if problem.free_choice else oracle  # Its answers could show no output to be wrong.
        self.pair = ProgramPair(submission, oracle, blank_test(problem, like), brute=against is not None)
        self.sources = [submission, *filter(None, [oracle]), *self._spare]
        self.inference: Inference | None = None

    @classmethod
    def with_answers_by(cls, right: Sequence[Source], problem: Problem, submission: Source) -> Grounds:
        """The first of `right` is the oracle, and the others must agree. Without any, the problem's own."""
        grounds = cls(problem, submission, next(iter(right), None), Legality.of_any_group(problem))
        grounds.pair = replace(grounds.pair, witnesses=tuple(right[1:]))
        return grounds

    @property
    def lacks_oracle(self) -> bool:
        return self.pair.oracle is None and type_of(self.problem).has_answers

    @property
    def why_no_answers(self) -> str:
        """What the user must supply where it `lacks_oracle`."""
        if self.problem.free_choice:
            return lack_of_checker(self.problem)
        return f"{self.problem.id} has no reference solution: {NO_ORACLE}"

    @property
    def can_shrink(self) -> bool:
        return self.legality.can_vouch

    def begin_inference(self, session: Session) -> Inference:
        from ojharness.suites.inputs.inference import Inference

        self.inference = self.inference or Inference(session, self.legality)
        return self.inference

    def choose_oracle(self, session: Session) -> None:
        """One that fails a small test would have right programs accused."""
        if self.pair.oracle is None:
            return
        candidates = [self.pair.oracle] if self.pair.brute else [self.pair.oracle, *self._spare]
        tried = by_speed(session, candidates)
        for one in tried:
            if one.fault and self.pair.brute:
                raise UsageError(f"{one.fault}; so it cannot give the answers")
            if one.fault:
                session.note(f"{one.fault}; so it is not asked for answers")
        sound = [one.source for one in tried if not one.fault]
        self._spare = self._spare if self.pair.brute else sound[1:] + candidates[len(tried) :]
        self.pair = replace(self.pair, oracle=sound[0] if sound else None)

    def prefer_quicker_oracle(self, session: Session) -> None:
        """A Kattis package names no reference, so any of its right solutions will do."""
        if self.problem.kind != "kattis" or self.pair.brute or not self.pair.oracle or self._spare:
            return
        others = [one for one in candidates_of(self.problem, self.pair.submission) if one != self.pair.oracle]
        sound = [one.source for one in by_speed(session, [self.pair.oracle, *others]) if not one.fault]
        self.pair = replace(self.pair, oracle=sound[0] if sound else self.pair.oracle)

    def infer(self, session: Session, pins: Mapping[str, object]) -> None:
        right = (self.pair.oracle, self.pair.test) if self.pair.oracle else None
        self.legality = self.begin_inference(session).conclude(right, pins)
        self.pair = replace(self.pair, inferred=self.legality.contract)

    def widen(self, session: Session, seconds: float) -> None:
        if self.inference and self.legality.is_inferred:
            self.legality = self.inference.widen(seconds)
            self.pair = replace(self.pair, inferred=self.legality.contract)

    def call_witnesses(self, session: Session, *, is_proven: bool) -> None:
        """Unless the submission `is_proven` wrong by a stored test, all that start quickly are asked."""
        if self._spare and not self.lacks_oracle:
            session.report("compiling")
            wanted = WITNESSES if is_proven else max(WITNESSES, sum(map(starts_quickly, self._spare)))
            sound = [one.source for one in vetted(session, self._spare, wanted) if not one.fault]
            self.pair, self._spare = replace(self.pair, witnesses=tuple(sound)), []

    def cover(self, session: Session, failing: Sequence[bytes], others: Iterable[bytes] = ()) -> None:
        """Make sure of a contract that reads these inputs, if one can be inferred."""
        known = replace(self.problem, input=self.legality.contract)
        if self.problem.input or not (unread := [data for data in failing if not cases_in(known, data)]):
            return
        made = list(others)  # Making them takes the pool, which inference is about to give jobs.
        inference = self.begin_inference(session)
        for number, data in enumerate(made, 1):
            inference.add(f"generated file {number}", data)
        for data in unread:
            inference.require(data)
        self.infer(session, {})
        if inference.obstacle:
            session.note(f"no contract could be inferred: {inference.obstacle}")

    def for_test(self, submission: Source, test: Test) -> tuple[ProgramPair, Legality]:
        """For shrinking another program's failure on a stored test."""
        witnesses = tuple(one for one in self.pair.witnesses if one.path != submission.path)
        pair = replace(self.pair, submission=submission, test=test, witnesses=witnesses, starts_legal=True)
        return pair, Legality.of_test(self.problem, test) if self.problem.input else self.legality

    def raise_time_limit(self, session: Session, test: Test) -> bool:
        """To what the right solutions need on one test, which is far quicker to find than the real limit."""
        if not self.problem.time_inference:
            return False
        alone = replace(self.problem, tests=(test,))
        limits = settle_limits(alone, replace(session.options, listener=None)).limits
        if limits.time_s <= (self.pair.limits or self.problem.limits).time_s:
            return False
        self.pair = replace(self.pair, limits=limits)
        return True

    def settle_time_limit(self, session: Session) -> None:
        if self.problem.time_inference:
            session.report("timing", detail="the right solutions, to infer the time limit")
            self.problem = settle_limits(self.problem, replace(session.options, listener=None))
            self.pair = replace(self.pair, limits=self.problem.limits)
            session.note(*self.problem.notes)
