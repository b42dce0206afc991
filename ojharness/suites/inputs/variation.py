"""Small inputs that the contract's usual draws seldom give. This runs in a worker."""

from collections.abc import Callable, Sequence
from enum import Enum
from functools import partial
from random import Random

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.base.encodings import to_unix
from ojharness.contract import Case, Contract, InputError, read, write
from ojharness.contract.analysis.sizes import sizes_of
from ojharness.contract.edit.mutate.cuts import Window, cut
from ojharness.contract.edit.mutate.editor import REPEATING, Editor
from ojharness.contract.edit.mutate.edits import mutated
from ojharness.contract.generate.generator import generate
from ojharness.contract.generate.spans import spans_in
from ojharness.contract.language.inventory import Inventory
from ojharness.errors import UsageError
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality
from ojharness.suites.inputs.generators import GeneratedFile, Refused

_SIZES = (1, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, 8, 10, 12, 16, 20, 30, 50)
_EDITS = (1, 1, 1, 2, 2, 3, 4, 6)
_DENSE_SIZE = 8
_ATTEMPTS = 8
_EDITABLE_BYTES = 1500  # A larger input is cut before it is edited.
# Cutting a large input is slow, so these cuts are kept, and others are made from them.
_FIRST_CUTS = (
    *((60, Window(at)) for at in (0.0, 0.5, 1.0)),
    (14, Window(0.0, True)),
    (14, Window(0.5, True)),
)
_REMEMBERED = 1000


class Way(Enum):
    """How a variation comes about."""

    SCALED = "drawn at a random scale"
    EDITED = "a stored test with a few changes"
    CUT = "a part of a stored test"
    BRED = "an earlier input with a few changes"
    REPEATED = "an input with repeated lines or tokens"
    POWER = "an input with a perfect power"
    LOOSE = "an input changed without regard to the guessed rules"


def vary(
    context: WorkerContext, legality: Legality, way: Way, parent: Blob | None, seed: int
) -> GeneratedFile:
    """A file that keeps the contract and its check. Raises Refused."""
    contract, rng = legality.contract, Random(seed)
    assert contract
    if parent is None and way not in (Way.REPEATED, Way.POWER):
        return first_legal(legality, partial(_scaled, contract, rng))
    return first_legal(legality, partial(_varied, context, contract, way, parent, rng))


def first_legal(
    legality: Legality, attempt: Callable[[], Sequence[Case]], attempts: int = _ATTEMPTS
) -> GeneratedFile:
    """The first of a few attempts that keeps the contract and its check. Raises Refused."""
    assert legality.contract
    refusals = 0
    for _ in range(attempts):
        try:
            if cases := attempt():
                file = checked_file(legality, write(legality.contract, cases))
                return replace(file, refusals=refusals) if refusals else file
        except Refused as refusal:
            refusals += bool(refusal.by)
        except InputError:
            continue
    raise Refused("the check" if refusals else "")


def checked_file(legality: Legality, data: bytes) -> GeneratedFile:
    """An input of our own making. Raises Refused unless it keeps the contract and its check."""
    assert legality.contract
    try:
        cases = read(legality.contract, data, strict=True)
    except InputError:
        raise Refused() from None
    if legality.check_hook and legality.contracts_objection(data, strict=False):
        raise Refused("the check")
    return GeneratedFile(data, len(cases), spans=spans_in(legality.contract, cases))


def _scaled(contract: Contract, rng: Random) -> list[Case]:
    """All values share one scale, so that they can meet: a price and a budget, a length and a position."""
    spans = [max(map(abs, node.domain.widest_steps)) for node in Inventory(contract.body).values]
    bits = max(spans, default=1).bit_length()
    magnitude = int(2 ** rng.uniform(1, min(rng.choice((5, 12, bits, bits)), max(bits, 2), 1000)))
    most = min(contract.max_cases or 4, 4)
    count = rng.randint(least := max(contract.min_cases, 1), max(least, most))
    size, pins = rng.choice(_SIZES), {}
    sizes = [node.name for node in Inventory(contract.body).fields if node.name in sizes_of(contract).names]
    if sizes[1:] and size <= _DENSE_SIZE and rng.random() < 0.4:  # Many edges, or queries, on few nodes.
        size, pins = size * size, {sizes[0]: str(size)}
    try:
        return generate(contract, rng, size=size, magnitude=magnitude, cases=count, pins=pins, tries=6)
    except UsageError:
        return []


def small_cases(
    context: WorkerContext, contract: Contract, parent: Blob | None, rng: Random, *, is_cut: bool = False
) -> list[Case]:
    """Cases that are small enough to edit: those of the parent or a part of it, or else new ones."""
    if parent is None:
        return _scaled(contract, rng)
    is_large = parent.size > _EDITABLE_BYTES
    cases = _cases_of(context, contract, parent, rng.choice(_FIRST_CUTS) if is_large else None)
    if cases and (is_cut or is_large):
        return cut(contract, cases, rng, rng.choice(_SIZES), Window(is_roomy=rng.random() < 0.5))
    return list(cases)


def _varied(
    context: WorkerContext, contract: Contract, way: Way, parent: Blob | None, rng: Random
) -> list[Case]:
    cases = small_cases(context, contract, parent, rng, is_cut=way is Way.CUT)
    if way is Way.REPEATED:
        return mutated(contract, cases, rng, rng.choice(_EDITS[:5]), REPEATING)
    if way is Way.POWER:
        return mutated(contract, cases, rng, rng.choice(_EDITS[:4]), [Editor.make_power])
    return mutated(contract, cases, rng, rng.choice(_EDITS) * (way is not Way.CUT or rng.random() < 0.5))


def whole_cases(contract: Contract, parent: Blob) -> list[Case]:
    """None, if the contract does not read it."""
    try:
        return read(contract, to_unix(parent.read()), strict=False)
    except InputError:
        return []


def _cases_of(
    context: WorkerContext, contract: Contract, parent: Blob, first: tuple[int, Window] | None
) -> Sequence[Case]:
    known: dict[object, Sequence[Case]] = context.memo.setdefault(("parents", contract), {})
    if len(known) > _REMEMBERED:
        known.clear()
    if (key := (parent.name or parent.digest, first)) not in known:
        cases = whole_cases(contract, parent)
        known[key] = cut(contract, cases, Random(0), *first) if cases and first else cases
    return known[key]
