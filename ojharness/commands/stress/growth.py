"""How a program's time grows with the size of one kind of input."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import takewhile
from random import Random
from statistics import linear_regression, median
from typing import NamedTuple

from msgspec.structs import replace

from ojharness.contract import Case, Contract, InputError, read
from ojharness.contract.analysis.portrait import sizes_in
from ojharness.contract.analysis.sizes import sizes_of
from ojharness.contract.edit.mutate.cuts import Window, as_legal_file, halvings
from ojharness.contract.generate.pins import length_name
from ojharness.contract.generate.shapes.subjects import CASES, Kind, subjects_of
from ojharness.contract.language.domains.drawer import parse_span
from ojharness.contract.language.inventory import Inventory
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality
from ojharness.model import Verdict
from ojharness.results import TimeAtSize
from ojharness.search.differential import DifferentialTest
from ojharness.search.matchup import Matchup
from ojharness.search.tuning import TUNING
from ojharness.suites.inputs.shaped import UNBOUNDED_CASES, ShapedFile

Ladder = Iterator[tuple[int, Callable[[], bytes | None]]]  # Ever larger sizes, each with a way to its input.


class Growth(NamedTuple):
    """The times along one ladder."""

    names: str = ""  # What was made to grow.
    times: Sequence[TimeAtSize] = ()
    exponent: float | None = None
    last_input: bytes = b""


def time_alone(context: WorkerContext, matchup: Matchup, data: bytes) -> float | None:
    """The least time of a few cold runs, since noise only adds. None if it does not end well."""
    differential, times = DifferentialTest(context, matchup, cold=True), list[float]()
    while len(times) < TUNING.timing_turns and sum(times) < TUNING.repeat_s:
        if (attempt := differential.judge(data, None)).verdict != Verdict.AC:
            return None
        times.append(attempt.stats.cpu_s)
    return min(times)


def growth_of(context: WorkerContext, matchup: Matchup, slow: ShapedFile | bytes) -> Growth:
    """Time an input's shape at ever larger sizes. If that shows nothing, at ever larger values."""
    deadline, first = time.monotonic() + TUNING.growth_s, None
    legality = matchup.trust.legality
    ladders = _regrown(context, slow) if isinstance(slow, ShapedFile) else _cut(context, legality, slow)
    for names, ladder in ladders:
        times, last_input = _times_along(DifferentialTest(context, matchup, cold=True), ladder, deadline)
        growth = Growth(names, times, exponent_of(times), last_input)
        if growth.exponent is not None:
            return growth
        first = first or growth
    return first or Growth()


def _times_along(
    differential: DifferentialTest, ladder: Ladder, deadline: float
) -> tuple[list[TimeAtSize], bytes]:
    """The times up to the slowest size that ends well. The machine's speed drifts, so sizes take turns."""
    times: dict[int, float] = {}
    inputs: dict[int, bytes] = {}
    for size, make in takewhile(lambda _: time.monotonic() < deadline, ladder):
        if (data := make()) is None:
            continue
        if (attempt := differential.judge(data, None)).verdict != Verdict.AC:
            break
        times[size], inputs[size] = attempt.stats.cpu_s, data
    deadline = min(deadline, time.monotonic() + max(TUNING.timing_s, 3 * sum(times.values())))
    for size in takewhile(lambda _: time.monotonic() < deadline, TUNING.timing_turns * [*times][::-1]):
        times[size] = min(times[size], differential.judge(inputs[size], None).stats.cpu_s)
    while len(times) > 1 and times[max(times)] < max(times.values()) / 2:
        del times[max(times)]  # The shape bites only up to some size.
    measured = [TimeAtSize(size=size, cpu_s=round(cpu_s, 5)) for size, cpu_s in times.items()]
    return measured, inputs[max(times)] if times else b""


def exponent_of(times: list[TimeAtSize]) -> float | None:
    """The slope of time against size on a log-log plot. None if the times are lost in the start-up."""
    least = min((one.cpu_s for one in times), default=0)
    start_up = median(
        [one.cpu_s for one in times[: TUNING.start_up_sizes] if one.cpu_s < 1.5 * least] or [least]
    )
    noise = max(TUNING.noise_s, TUNING.noise_share * start_up)
    clear = [one for one in times if one.cpu_s - start_up > noise][-TUNING.fitted_sizes :]
    if len(clear) < 2 or clear[-1] != times[-1]:
        return None
    sizes, spent = [math.log(one.size) for one in clear], [math.log(one.cpu_s - start_up) for one in clear]
    return round(linear_regression(sizes, spent).slope, 2)


def _regrown(context: WorkerContext, slow: ShapedFile) -> Iterator[tuple[str, Ladder]]:
    for spans in _things_to_grow(slow):
        yield ", ".join(spans), _halves(context, slow, spans)


def _things_to_grow(slow: ShapedFile) -> Iterator[dict[str, int]]:
    """Groups of names that grow together, each with the most that it can be."""
    contract, shapes = slow.contract, dict(slow.recipe.shapes)
    inventory, pinned = Inventory(contract.body), dict(slow.call.args)
    most = {name: high for name, (_, high) in _declared_spans(contract).items()}
    pinned_spans = _pinned_spans(slow)
    most |= {name: min(most[name], high) for name, (_, high) in pinned_spans.items() if name in most}
    subjects = subjects_of(contract)
    shaped = {one.name: shapes.get(one.name, one.shapes[0]) for one in subjects}
    sizes = [
        one.name
        for one in subjects
        if one.kind is Kind.SIZE and (one.name in pinned_spans or shaped[one.name] not in ("min", "small"))
    ]
    if shaped.get(CASES) in ("many", "packed"):
        sizes = [CASES, *(name for name in sizes if name in contract.shared or name in pinned_spans)]
    elif CASES in pinned_spans:
        sizes.append(CASES)
    large = [
        name
        for name in sizes
        if most[name] > TUNING.constant_size or 10 * most[name] >= max(map(most.__getitem__, sizes))
    ]
    indices = sizes_of(contract).indexed
    numbers = {node.name for node in inventory.values if node.domain.symbol.kind != "word"} - indices.keys()
    values = [one.name for one in subjects if one.kind in (Kind.VALUE, Kind.ELEMENTS) and one.name in numbers]
    free = [name for name in large if pinned.get(name, "max") == "max"]
    ranges = [name for name, (low, high) in pinned_spans.items() if low < high]
    free_values = [name for name in values if name in ranges or pinned.get(name, "max") == "max"]
    for names in (free or [name for name in large if name in pinned_spans], free_values):
        if spans := {name: most[name] for name in names if most[name] > 4}:
            yield spans


def _pinned_spans(slow: ShapedFile) -> dict[str, tuple[int, int]]:
    """The ends of each pin that is a whole number or a range of them."""
    spans = {name: parse_span(text, ("integer",)) for name, text in slow.call.args}
    return {name: (int(span[0]), int(span[1])) for name, span in spans.items() if span}


def _declared_spans(contract: Contract) -> dict[str, tuple[int, int]]:
    """The least and the most of each name, by the contract."""
    inventory = Inventory(contract.body)
    spans = {CASES: (max(contract.min_cases, 1), contract.max_cases or UNBOUNDED_CASES)}
    spans |= {node.name: node.domain.widest_steps for node in inventory.values}
    spans |= {length_name(node.name): (node.extent.least, node.extent.most) for node in inventory.lists}
    for node in inventory.values:
        if ends := node.domain.length:
            spans[length_name(node.name)] = ends[0].least, ends[1].most
    return spans


def _halves(context: WorkerContext, slow: ShapedFile, spans: dict[str, int]) -> Ladder:
    """A ladder on which each size is about half the next. The size is that of the first name.

    A pinned name climbs up to its pin.
    """
    (first, top), *_ = spans.items()
    declared, pinned = _declared_spans(slow.contract), _pinned_spans(slow).keys() & spans.keys()
    ratio = 2 if top > TUNING.short_range else math.sqrt(2)
    held = [pin for pin in slow.call.args if pin[0] not in spans]
    shares = {round(top / ratio**step): ratio**-step for step in range(2 * top.bit_length(), -1, -1)}
    for size, share in shares.items():
        if size < max(declared[first][0], 1):
            continue
        pins = [(name, _rung(slow, name, declared[name][0], spans[name] * share)) for name in sorted(pinned)]
        recipe = replace(
            slow.recipe, size=None, room=None, scaled=frozenset(spans.keys() - pinned), share=share
        )
        file = ShapedFile(replace(slow.call, args=(*held, *pins)), recipe, slow.seed)
        yield size, partial(file.make_legal, context)


def _rung(slow: ShapedFile, name: str, least: int, size: float) -> str:
    """A pin that ends at `size`. One that was a range stays a range."""
    (low, high), top = _pinned_spans(slow)[name], max(round(size), least)
    return f"{min(low, top) if low < high else top}..{top}"


def _cut(context: WorkerContext, legality: Legality, data: bytes) -> Iterator[tuple[str, Ladder]]:
    """A ladder of the leading parts of an input that no recipe made."""
    if (contract := legality.contract) is None:
        return
    try:
        whole = read(contract, data, strict=False)
    except InputError:
        return
    if sizes := sizes_in(contract, whole):
        name = max(sizes, key=sizes.__getitem__)
        parts = {
            sizes_in(contract, part).get(name, 0): part
            for part in halvings(contract, whole, Random(0), Window(0.0))
        }
        ordered = sorted((parts | {sizes[name]: whole}).items())
        yield (
            name,
            (
                (size, partial(_if_legal, context, legality, contract, part))
                for size, part in ordered
                if size > 0
            ),
        )


def _if_legal(
    context: WorkerContext, legality: Legality, contract: Contract, cases: list[Case]
) -> bytes | None:
    data = as_legal_file(contract, cases)
    return None if data is None or legality.objection(context.warm(), data) else data
