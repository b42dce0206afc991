"""The sources of a search by a guessed contract: draws, variations and shapes for each of its steps."""

from msgspec.structs import replace

from ojharness.search.candidate import InputSource
from ojharness.search.corpus import Corpus
from ojharness.search.plan import Plan
from ojharness.search.sources.draws import Draws
from ojharness.search.sources.rare import RareSources
from ojharness.search.sources.variations import Variations
from ojharness.search.steps import Step, Steps
from ojharness.search.tuning import TUNING
from ojharness.suites.inputs.generators import GeneratorCall
from ojharness.suites.inputs.variation import Way

_WAYS = (Way.SCALED, Way.EDITED, Way.CUT, Way.BRED)


def mild_sources(
    steps: Steps, call: GeneratorCall, corpus: Corpus, plan: Plan, rare: RareSources
) -> list[InputSource]:
    """The small inputs of the steps that are not bold."""
    mild = [step for step in steps.all if not step.reach.is_bold]
    sources = [source for step in mild for source in _small(steps, step, call, corpus, plan)]
    return sources + _rare(steps, mild[-1], call, plan, rare)


def bold_sources(
    steps: Steps, call: GeneratorCall, corpus: Corpus, plan: Plan, rare: RareSources
) -> list[InputSource]:
    """Shapes for the last mild step, and all the inputs of the bold ones."""
    last_mild = [step for step in steps.all if not step.reach.is_bold][-1]
    sources = _shapes(steps, last_mild, call, corpus, plan)
    for step in steps.all[steps.all.index(last_mild) + 1 :]:
        if not plan.goal.is_slowest:
            sources += _small(steps, step, call, corpus, plan)
        if step.reach.seeks_rare:
            sources += _rare(steps, step, call, plan, rare)
        if step.reach.has_shapes:
            sources += _shapes(steps, step, call, corpus, plan)
    return sources


def _small(steps: Steps, step: Step, call: GeneratorCall, corpus: Corpus, plan: Plan) -> list[InputSource]:
    if (own := _call_of(steps, step, call)) is None:
        return []
    seed, share = plan.seed + step.rank, step.reach.share
    if plan.goal.is_slowest:
        return _of_step([Draws([own], seed, share * TUNING.shapes_share)], step)
    each = share * (1 - TUNING.guessed_draws_share) / len(_WAYS)
    variations = [Variations(way, own.legality, corpus, seed, each) for way in _WAYS]
    return _of_step([Draws([own], seed, share * TUNING.guessed_draws_share), *variations], step)


def _rare(steps: Steps, step: Step, call: GeneratorCall, plan: Plan, rare: RareSources) -> list[InputSource]:
    if plan.goal.is_slowest or (own := _call_of(steps, step, call)) is None:
        return []
    return _of_step(rare.within(own.legality, step.reach.share), step)


def _shapes(steps: Steps, step: Step, call: GeneratorCall, corpus: Corpus, plan: Plan) -> list[InputSource]:
    from ojharness.search.sources.shapes import shapes_at_each_size

    if (own := _call_of(steps, step, call)) is None:
        return []
    sources = shapes_at_each_size(
        own, corpus, plan.seed, plan.goal, is_guess=own.legality.voucher == "guessed"
    )
    return _of_step(sources, step) if step.reach.is_bold else [_ranked(one, step) for one in sources]


def _call_of(steps: Steps, step: Step, call: GeneratorCall) -> GeneratorCall | None:
    contract = steps.contract(step)
    return replace(call, legality=replace(call.legality, contract=contract)) if contract else None


def _of_step(sources: list[InputSource], step: Step) -> list[InputSource]:
    for source in sources:
        source.delay += step.reach.delay
    return [_ranked(source, step) for source in sources]


def _ranked(source: InputSource, step: Step) -> InputSource:
    source.rank = step.rank
    return source
