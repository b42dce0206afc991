"""The state of one reduction, which every pass works on."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ojharness.contract import Case, Contract
from ojharness.contract.edit.shrink.state import OutOfTime
from ojharness.judging.attempt import Attempt
from ojharness.judging.cases import cases_in
from ojharness.judging.context import WorkerContext
from ojharness.scheduling.pool import Pool
from ojharness.search.counterexample import Counterexample
from ojharness.search.reduction.lookahead import Lookahead
from ojharness.search.reduction.predicate import Predicate
from ojharness.search.tuning import TUNING
from ojharness.suites.inputs.shaped import ShapedFile

if TYPE_CHECKING:
    from ojharness.search.caution import Restraint

OnBetter = Callable[[bytes], None]


class Reducer:
    """The best failing input so far, and the gate that every candidate must pass."""

    def __init__(
        self,
        context: WorkerContext,
        predicate: Predicate,
        start: Counterexample,
        on_better: OnBetter | None = None,
        workers: Pool[WorkerContext] | None = None,
        restraint: Restraint | None = None,
    ) -> None:
        self.restraint = restraint
        self.context, self.legality, self.is_ours = context, predicate.matchup.trust.legality, start.is_ours
        self.data, self.shaped = start.evidence.input, start.shaped  # `shaped` makes these very bytes.
        self.steps = [self.data]  # Some of the inputs on the way, well apart.
        self.is_minimal = False  # Whether no pass of the contract's shrinker can improve it.
        self.failing_run: Attempt | None = None  # The latest that was made in this process.
        self.deadline = 0.0
        self._predicate, self._on_better, self._workers = predicate, on_better, workers
        self._fails = predicate.open(context, self._keep)
        self._cases: list[Case] | None = None
        self._gained_at, self._gained_to = time.monotonic(), len(self.data)

    @property
    def cases(self) -> list[Case]:
        """The best input as the contract reads it. There are none if it cannot."""
        if self._cases is None:
            self._cases = cases_in(replace(self.context.problem, input=self.legality.contract), self.data)
        return self._cases

    @property
    def halfway(self) -> float:
        """The deadline for a pass that must leave time for those after it."""
        return (time.monotonic() + self.deadline) / 2

    def run(self, passes: Iterable[Callable[[Reducer], None]], deadline: float) -> None:
        """Run the passes in order, until the deadline."""
        self.deadline, alone = deadline, self._fails
        with Lookahead(self._predicate, alone, self._workers) as shared, contextlib.suppress(OutOfTime):
            self._fails = shared
            for one in passes:
                one(self)
        self._fails = alone

    def keep_to(self, contract: Contract) -> None:
        """Have the passes make their candidates by another contract, which reads the best input."""
        self.legality, self._cases = replace(self.legality, contract=contract), None

    def watch_clock(self) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfTime

    def attempt(self, candidate: bytes, shaped: ShapedFile | None = None) -> bool:
        """Make `candidate` the best if it is legal and fails. Raises OutOfTime after a long stall."""
        is_unreadable = self.is_ours and self._gained_to > TUNING.unreadable_bytes
        if shaped:
            self._gained_at = time.monotonic()  # Remaking it at another size is worth the wait.
        elif is_unreadable and time.monotonic() > self._gained_at + TUNING.stall_s:
            raise OutOfTime
        if not self._fails(candidate):
            return False
        self.data, self.shaped, self._cases = candidate, shaped, None
        if len(self.steps) > 1 and len(self.steps[-1]) > TUNING.real_gain * len(self.steps[-2]):
            self.steps.pop()  # A large input may take thousands.
        self.steps.append(candidate)
        if len(candidate) < TUNING.real_gain * self._gained_to:
            self._gained_at, self._gained_to = time.monotonic(), len(candidate)
        if self._on_better:
            self._on_better(candidate)
        return True

    def _keep(self, attempt: Attempt) -> None:
        self.failing_run = attempt
