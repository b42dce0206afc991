"""The sources of new inputs, and which of them a search gets. A new source is listed here."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ojharness.search.candidate import InputSource
from ojharness.search.corpus import Corpus
from ojharness.search.plan import Plan
from ojharness.search.setup import SearchSetup
from ojharness.search.sources.draws import Draws
from ojharness.search.tuning import TUNING
from ojharness.suites.inputs.generators import DEFAULT, GeneratorCall, generator_functions

if TYPE_CHECKING:
    from ojharness.search.sources.rare import RareSources
    from ojharness.search.steps import Steps


def small_sources(
    setup: SearchSetup, plan: Plan, calls: Sequence[GeneratorCall], corpus: Corpus, rare: RareSources
) -> list[InputSource]:
    """The sources that a search begins with. `calls` are its generators."""
    legality = setup.legality
    if steps := _steps_of(setup, plan, calls):
        from ojharness.search.sources.stepped import mild_sources

        return mild_sources(steps, calls[0], corpus, plan, rare)
    if plan.goal.is_slowest:
        return [Draws(calls, plan.seed, TUNING.shapes_share)]
    if plan.is_chosen or setup.lacks_oracle or not can_make_own_inputs(setup, calls):
        return [Draws(calls, plan.seed)]
    # From here on there is a contract and an oracle, and the user has left the choice of inputs to us.
    from ojharness.search.sources.variations import Variations
    from ojharness.suites.inputs.variation import Way

    draws_share = TUNING.guessed_draws_share if legality.is_inferred else TUNING.draws_share
    ways = Way.SCALED, Way.EDITED, Way.CUT, Way.BRED
    share = (1 - draws_share) / len(ways)
    sources: list[InputSource] = [Draws(calls, plan.seed, draws_share)]
    sources += [Variations(way, legality, corpus, plan.seed, share) for way in ways]
    if loose := setup.without_guessed_rules():
        sources.append(Variations(Way.LOOSE, legality, corpus, plan.seed, share, loose))
    return sources + rare.within(legality)


def large_sources(
    setup: SearchSetup, plan: Plan, calls: Sequence[GeneratorCall], corpus: Corpus, rare: RareSources
) -> list[InputSource]:
    """The sources that join after the first look. They need a contract that we may draw from."""
    if steps := _steps_of(setup, plan, calls):
        from ojharness.search.sources.stepped import bold_sources

        return bold_sources(steps, calls[0], corpus, plan, rare)
    own_calls, written = [call for call in calls if call.is_blind], setup.problem.input
    is_large = written is not None and written.largest_size > TUNING.small_contract
    if not (own_calls or (is_large and not plan.is_chosen and can_make_own_inputs(setup, calls))):
        return []
    from ojharness.search.sources.shapes import shapes_at_each_size

    setup.widen()
    call = (
        replace(own_calls[0], legality=setup.legality)
        if own_calls
        else GeneratorCall(DEFAULT, setup.legality)
    )
    shapes = shapes_at_each_size(call, corpus, plan.seed, plan.goal)
    is_held_back = plan.is_chosen or setup.legality.is_guess or plan.goal.most_bytes < math.inf
    return shapes if is_held_back else shapes + rare.large()


def script_sources(setup: SearchSetup, plan: Plan, *, large: bool) -> list[InputSource]:
    """The generators of a package's script whose tests are `large`, or the others. They need no contract."""
    calls = [call for call in plan.script_generators if (call.usual_bytes > TUNING.large_bytes) == large]
    if not calls:
        return []
    from ojharness.search.sources.scripts import ScriptDraws

    return [ScriptDraws(calls, setup.legality, plan.seed, large=large)]


def _steps_of(setup: SearchSetup, plan: Plan, calls: Sequence[GeneratorCall]) -> Steps | None:
    """The steps beyond the tests, if the choice of inputs is ours and their legality a guess."""
    is_ours = not plan.is_chosen and all(call.is_blind for call in calls)
    return setup.caution.steps if is_ours and setup.caution else None


def can_make_own_inputs(setup: SearchSetup, calls: Sequence[GeneratorCall]) -> bool:
    """Whether what keeps the contract can be taken for legal, or something will say if it is not.

    A problem that replaces the contract's generator, and has no check, has promises that we cannot see.
    """
    legality = setup.legality
    if legality.is_inferred and not any(call.is_blind for call in calls):
        return False  # It was inferred only to shrink what the problem's own generators made.
    is_checked = bool(legality.check_hook or legality.validators)
    return legality.contract is not None and (is_checked or DEFAULT not in generator_functions(setup.problem))
