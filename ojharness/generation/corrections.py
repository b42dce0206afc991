"""Having validators and a right solution correct an inferred contract. This runs in a worker."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from ojharness.contract import Contract, InputError, clean, write
from ojharness.contract.generate.generator import generate
from ojharness.contract.infer.draft import Draft
from ojharness.contract.infer.probing import probed
from ojharness.contract.infer.spec_text import contract_of, layout_text
from ojharness.errors import JudgeFault, UsageError
from ojharness.execution.toolchains import MissingToolchain
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality
from ojharness.judging.oracle import Oracle
from ojharness.model import Source, Test

_DRAWS = 8  # From each of the layouts to choose among.
_JUNK = b"1 1 1 1 1 1 1 1\n" * 8


def corrected(
    context: WorkerContext,
    drafts: Sequence[Draft],
    legality: Legality,
    examples: Sequence[bytes],
    right: tuple[Source, Test] | None,
    seconds: float,
) -> tuple[Draft, list[str]]:
    """The best of the drafts, less the guesses that the validators refute; and what is left in doubt."""
    context = context.warm()
    accepts = partial(_accepts, context, legality)
    is_plausible = accepts if legality.validators else right and partial(_reads_it_all, context, *right)
    draft, notes = _chosen(drafts, is_plausible)
    return (probed(draft, examples, accepts, seconds) if legality.validators else draft), notes


def _chosen(drafts: Sequence[Draft], is_plausible: Callable[[bytes], bool] | None) -> tuple[Draft, list[str]]:
    if len(drafts) == 1:
        return drafts[0], []
    files = [_draws(contract_of(draft)) for draft in drafts]
    scores = [sum(map(is_plausible, draws)) if is_plausible else 0 for draws in files]
    best = scores.index(max(scores))
    return drafts[best], [
        f"the inputs fit `{layout_text(drafts[best])}`, which was taken, and `{layout_text(rival)}` as well; "
        "one more sample would settle it"
        for rival, score in zip(drafts, scores, strict=True)
        if score == scores[best] and not all(_fits(contract_of(rival), data) for data in files[best])
    ][:1]


def _draws(contract: Contract) -> list[bytes]:
    files = []
    for seed in range(_DRAWS):
        try:
            cases = generate(contract, Random(seed), size=6, cases=max(contract.min_cases, 1), tries=20)
        except UsageError:
            continue
        files.append(write(contract, cases))
    return files


def _fits(contract: Contract, data: bytes) -> bool:
    try:
        return clean(contract, data) == data
    except InputError:
        return False


def _accepts(context: WorkerContext, legality: Legality, data: bytes) -> bool:
    try:
        return legality.validators_objection(context, data, hasty=True) is None
    except JudgeFault:
        return False


def _reads_it_all(context: WorkerContext, source: Source, test: Test, data: bytes) -> bool:
    """A program that wants more than a file holds fails on it, or answers differently when it gets more."""
    try:
        solve = partial(Oracle(context, source, brute=True).solve, test, hasty=True)
        return solve(data).read() == solve(data + _JUNK).read()
    except (JudgeFault, MissingToolchain):
        return False
