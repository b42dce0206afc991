"""What a caller asks of one search."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from ojharness.model import Source, Test, Verdict
from ojharness.options import SHRINK_S
from ojharness.search.matchup import ANY_FAILURE, Goal
from ojharness.search.tally import Budget
from ojharness.suites.inputs.generators import GeneratorCall

if TYPE_CHECKING:
    from ojharness.search.history import History
    from ojharness.search.scheduler import OnPass, OnProgress
    from ojharness.search.sources.stored import AnsweredInput


class Plan(Struct, frozen=True, kw_only=True):
    """The inputs, the goal and the budget of a search."""

    seed: int
    repeats: bool = False  # Whether the user chose the seed, and expects what it gave before.
    budget: Budget
    generators: Sequence[GeneratorCall] = ()  # Without any, the inferred contract's generator gets `pins`.
    # Those of a package's script. Their inputs resemble its tests, so not everybody may see them.
    script_generators: Sequence[GeneratorCall] = ()
    pins: Mapping[str, object] = {}
    is_chosen: bool = False  # Whether the user chose the generator or pins, and wants no other inputs.
    tests: Sequence[Test] = ()  # They are run first, and new inputs are made from them.
    passes_tests: bool = False  # Whether the submission is known to, so that they need not be run.
    goal: Goal = ANY_FAILURE
    shrink_seconds: float = SHRINK_S
    budget_without_oracle: Budget | None = None
    suspects: Sequence[AnsweredInput] = ()  # Inputs on which the submission seemed to fail. They come first.
    peers: Sequence[Source] = ()  # Further programs that the inputs are for, whose constants count too.
    history: History | None = None  # Its counterexamples are tried too.
    on_last_failure: Callable[[Verdict], None] | None = None  # It is told the verdict on the last of those.
    on_progress: OnProgress | None = None
    on_pass: OnPass | None = None
