"""Having validators and a right solution correct an inferred contract. This runs in a worker."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random

from ojharness.contract import Contract, InputError, clean, read, write
from ojharness.contract.analysis.sizes import sizes_of
from ojharness.contract.edit.mutate.cuts import as_legal_file
from ojharness.contract.edit.mutate.edits import mutated, with_value
from ojharness.contract.generate.generator import generate
from ojharness.errors import JudgeFault, UsageError
from ojharness.execution.toolchains import MissingToolchain
from ojharness.inference.draft import Draft
from ojharness.inference.sources.probes.loosening import probed
from ojharness.inference.spec_text import contract_of, layout_text
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality
from ojharness.judging.oracle import Oracle
from ojharness.model import Source, Test

_DRAWS = 8  # From each of the layouts to choose among.
_LARGEST_SOURCE = 20_000  # Bytes. A larger file is a library such as testlib.
_CLEAR_LEAD = 2
_JUNK = b"1 1 1 1 1 1 1 1\n" * 8


def corrected(
    context: WorkerContext,
    drafts: Sequence[Draft],
    close: int,
    legality: Legality,
    examples: Sequence[bytes],
    right: tuple[Source, Test] | None,
    seconds: float,
) -> tuple[Draft, list[str]]:
    """The best of the drafts, less the guesses that the validators refute; and what is left in doubt.

    The first `close` drafts are about equally likely.
    """
    context = context.warm()
    accepts = partial(_accepts, context, legality)
    if legality.validators:
        draft, notes = _chosen(drafts, close, examples, accepts)
        return probed(draft, examples, accepts, seconds), notes
    # A program may put up with much that is illegal, so it only chooses among equals.
    return _chosen(
        drafts[:close], close, examples, partial(_reads_it_all, context, *right) if right else lambda _: True
    )


def widened(context: WorkerContext, draft: Draft, legality: Legality, seconds: float) -> Draft:
    """With its ceilings raised to the validators' own, which their sources usually spell out."""
    from ojharness.inference.sources.probes.ceilings import with_true_ceilings
    from ojharness.inference.sources.programs import numbers_in

    hints = {number for _, text in sources_of_validators(legality) for number in numbers_in(text)}
    return with_true_ceilings(draft, hints, partial(_accepts, context.warm(), legality), seconds)


def answers_cases_apart(
    context: WorkerContext, contract: Contract, right: tuple[Source, Test], examples: Sequence[bytes]
) -> bool:
    """Whether a right solution answers the first and the last case of an example alone as it does there."""
    solve = partial(Oracle(context.warm(), right[0], brute=True).solve, right[1], hasty=True)
    try:
        for data in examples:
            if len(cases := read(contract, data, strict=False)) > 1:
                files = data, write(contract, cases[:1]), write(contract, cases[-1:])
                whole, first, last = (solve(file).read().split() for file in files)
                # The last answer may begin with the number of its case.
                return bool(first) and whole[: len(first)] == first and whole[-1:] == last[-1:]
    except (JudgeFault, MissingToolchain, InputError):
        return False
    return True


def sources_of_validators(legality: Legality) -> list[tuple[str, str]]:
    """The name and the text of each of the validators' own files."""
    files = [file for one in legality.validators for file in one.source.files]
    return [
        (name, blob.read().decode(errors="replace")) for name, blob in files if blob.size < _LARGEST_SOURCE
    ]


def _chosen(
    drafts: Sequence[Draft], close: int, examples: Sequence[bytes], is_plausible: Callable[[bytes], bool]
) -> tuple[Draft, list[str]]:
    """A rival wins by plausible files that the leader cannot read, unless the leader has more such files."""
    if len(drafts) == 1:
        return drafts[0], []
    contracts = [contract_of(draft) for draft in drafts]
    files = [[*_draws(contract), *_grown(contract, examples)] for contract in contracts]
    # What every layout reads cannot tell them apart.
    telling = [
        [data for data in made if not all(_fits(other, data) for other in contracts)] for made in files
    ]
    plausible = [[*filter(is_plausible, made)] for made in telling]

    def beyond(one: int, other: int) -> int:
        return sum(not _fits(contracts[other], data) for data in plausible[one])

    best = 0
    for rival in range(1, len(drafts)):
        best = rival if beyond(rival, best) >= beyond(best, rival) + _CLEAR_LEAD else best
    return drafts[best], [
        f"the inputs fit `{layout_text(drafts[best])}`, which was taken, "
        f"and `{layout_text(drafts[rival])}` as well; one more sample would settle it"
        for rival in range(close)
        if beyond(rival, best)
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


def _grown(contract: Contract, examples: Sequence[bytes]) -> Iterator[bytes]:
    """The examples with one size changed, and a few values. They keep promises that draws break."""
    rng, sizes = Random(0), sorted(sizes_of(contract).names)
    for turn in range(_DRAWS if examples and sizes else 0):
        if cases := read(contract, examples[turn % len(examples)], strict=False):
            resized = with_value(contract, cases, rng, sizes[turn % len(sizes)], rng.randint(2, 3))
            yield from filter(None, [as_legal_file(contract, mutated(contract, resized, rng, 1 + turn // 2))])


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
