"""Putting inputs that break one demand of a contract to the validators. This runs in a worker."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from random import Random

from msgspec import Struct

from ojharness.base.alarm import Alarm, alarm_after
from ojharness.commands.verify.demands import CASES, Demand, compiled
from ojharness.contract import Case, Contract, InputError, read, require_legal, write
from ojharness.contract.edit.mutate.edits import mutated, with_value
from ojharness.contract.generate.generator import generate
from ojharness.contract.generate.spans import spans_in
from ojharness.contract.language.inventory import Inventory, scalars_of
from ojharness.errors import UsageError
from ojharness.inference.rounding import Number, number_text
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality

_DRAWS = 60  # From each looser contract.
_MOST_FAILURES = 3  # In a row, for one way to draw. Such inputs then hardly exist.
_TRIED = 16  # Of those that break the demand. A validator may catch some ways to break it, and miss others.
_SMALL_BYTES, _LARGE_TRIED = 20_000, 3  # Of larger inputs, only so many are made.
_DRAW_S = 5.0
_SIZES, _MAGNITUDES = (2, 3, 4, 5, 6), (9, 9, 100)
_AT_A_VALUE = 12  # Small inputs, to see how the validators take one value.
_MOST_LINES = 8  # Numbers of a validator that are tried as such a line.


class Breach(Struct, frozen=True):
    """An input that the contract forbids, and that the validators accept."""

    data: bytes
    cause: str


class Refusal(Struct, frozen=True):
    """That the validators draw a bound tighter than the contract does."""

    accepted: Number
    refused: Number
    message: str


def accepted_breach(
    context: WorkerContext, validators: Legality, contract: Contract, demand: Demand, samples: Sequence[bytes]
) -> Breach | None:
    """The smallest of a few that the validators let through. The `samples` are small legal inputs."""
    breaches: dict[bytes, str] = {}
    for block in demand.loosened:
        with contextlib.suppress(UsageError):  # It may contradict another rule, or take too long.
            made = _breaches(contract, compiled(block), demand, samples)
            breaches |= dict(islice(made, _TRIED // len(demand.loosened) + 1))
    for data in sorted(breaches, key=len):
        if validators.validators_objection(context.warm(), data, hasty=True) is None:
            return Breach(data, breaches[data])
    return None


def cause_against(contract: Contract, data: bytes) -> str:
    """Why the contract forbids an input, however it is spaced, or nothing."""
    try:
        require_legal(contract, data, strict=False)
    except InputError as error:
        return error.message
    return ""


def _breaches(
    contract: Contract, looser: Contract, demand: Demand, samples: Sequence[bytes]
) -> Iterator[tuple[bytes, str]]:
    """Different inputs that keep the looser contract and break the real one, each with how."""
    ways: list[Callable[[Random], list[Case]]] = [
        lambda rng: _pinned(looser, demand, rng),
        lambda rng: _edited(looser, demand, _drawn(looser, rng), rng),
    ]
    if samples:  # A changed sample keeps promises that no draw knows of.
        ways.append(lambda rng: _edited(looser, demand, _cases_of(looser, rng.choice(samples)), rng))
    seen, large, failures = set(), 0, Counter[object]()
    for turn, way in zip(range(_DRAWS), cycle(ways)):
        if failures[way] >= _MOST_FAILURES:
            continue
        cases = way(Random(turn))
        failures[way] = 0 if cases else failures[way] + 1
        data = _written(looser, cases) if cases or demand.cases == 0 else None
        if data is not None and data not in seen and (cause := cause_against(contract, data)):
            seen.add(data)
            yield data, cause
        large += len(data or b"") > _SMALL_BYTES
        if large == _LARGE_TRIED:
            return


def _pinned(looser: Contract, demand: Demand, rng: Random) -> list[Case]:
    cases = _drawn(looser, rng, demand.pins, demand.cases)
    if not cases and demand.limit is not None and demand.part == "high":  # Many edges need many nodes, say.
        return _drawn(looser, rng, demand.pins, demand.cases, is_small=False)
    return cases


def _edited(looser: Contract, demand: Demand, cases: list[Case], rng: Random) -> list[Case]:
    """Legal cases, changed in a way that may break the demand."""
    if demand.cases is not None:
        return []
    if cases and demand.limit is not None:
        return _with_one(looser, cases, rng, demand.subject, demand.limit + demand.step)
    return mutated(looser, cases, rng, rng.randint(0, 3))


def _drawn(
    contract: Contract,
    rng: Random,
    pins: dict[str, str] | None = None,
    cases: int | None = None,
    *,
    is_small: bool = True,
) -> list[Case]:
    """If it `is_small`, only what is pinned may be large. Raises UsageError if that takes too long."""
    counter, pins = contract.frame.counter, pins or {}
    if cases is None and not (counter and counter.name in pins):
        cases = max(contract.min_cases, 1)
    # Modest values keep clear of any other bound that the validators draw differently.
    size, magnitude = rng.choice(_SIZES) if is_small else None, rng.choice(_MAGNITUDES)
    try:
        with alarm_after(_DRAW_S), contextlib.suppress(UsageError):
            return generate(contract, rng, size=size, magnitude=magnitude, cases=cases, pins=pins, tries=10)
    except Alarm:
        raise UsageError("such an input takes too long to make") from None
    return []


def _cases_of(contract: Contract, data: bytes) -> list[Case]:
    with contextlib.suppress(InputError):
        return read(contract, data, strict=False)
    return []


def _with_one(contract: Contract, cases: list[Case], rng: Random, name: str, value: Number) -> list[Case]:
    """The cases with one value of a name changed. A length is not."""
    domain = next(node.domain for node in Inventory(contract.body).values if node.name == name)
    return [] if domain.length else with_value(contract, cases, rng, name, domain.to_steps(value))


def _written(contract: Contract, cases: list[Case]) -> bytes | None:
    """None unless they keep the contract."""
    with contextlib.suppress(InputError):
        data = write(contract, cases)
        return None if cause_against(contract, data) else data
    return None


def refused_bound(
    context: WorkerContext, validators: Legality, contract: Contract, demand: Demand, hints: Sequence[int]
) -> Refusal | None:
    """Whether the validators draw a line short of a bound. `hints` are the numbers in their sources.

    A promise that the contract lacks may have any input refused. So all beyond the line must be refused, and
    most of those at the two values within it accepted.
    """
    assert demand.limit is not None
    limit, step, rng = demand.limit, demand.step, Random(0)

    def objections(value: Number) -> Iterator[str]:
        """Why each of some inputs with this value is refused, or nothing."""
        for turn in range(1, _AT_A_VALUE + 1):
            if (data := _input_with(contract, demand, value, rng)) is None:
                raise UsageError("no such input can be made")
            objection = validators.validators_objection(context.warm(), data, hasty=True)
            yield objection.message if objection else ""
            if len(data) > _SMALL_BYTES and turn > _LARGE_TRIED:
                return

    def is_accepted(value: Number) -> bool:
        said = list(objections(value))
        return 2 * said.count("") > len(said)

    with contextlib.suppress(UsageError):
        if not all(objections(limit)):
            return None
        near = {line for hint in hints for line in (hint, hint - step, -hint) if (limit - line) * step > 0}
        for line in sorted({limit - step, *near}, reverse=step > 0)[:_MOST_LINES]:
            if is_accepted(line):
                beyond = list(objections(line + step))
                return (
                    Refusal(line, line + step, beyond[0])
                    if all(beyond) and is_accepted(line - step)
                    else None
                )
    return None


def _input_with(contract: Contract, demand: Demand, value: Number, rng: Random) -> bytes | None:
    """A small legal input in which the subject of a bound has this value: in a list, only once."""
    if demand.subject == CASES:
        cases = _drawn(contract, rng, cases=int(value))
        return _written(contract, cases) if len(cases) == value else None
    inventory = Inventory(contract.body)
    is_listed = any(demand.subject == one.name for node in inventory.lists for one in scalars_of(node))
    is_plain = demand.subject in demand.pins and demand.subject not in inventory.steering_names
    for _ in range(len(_SIZES)):
        if not (is_listed and is_plain):
            cases = _drawn(contract, rng, dict.fromkeys(demand.pins, number_text(value)))
        elif cases := _drawn(contract, rng):
            cases = _with_one(contract, cases, rng, demand.subject, value)
        if cases and (data := _written(contract, cases)):
            # An edit gives way to the other bounds.
            return (
                data
                if not (is_listed and is_plain) or _holds(contract, cases, demand.subject, value)
                else None
            )
    return None


def _holds(contract: Contract, cases: list[Case], name: str, value: Number) -> bool:
    """Whether the least or the most of a name is this value."""
    return value in spans_in(contract, cases).get(name, ())
