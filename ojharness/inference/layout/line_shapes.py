"""The shapes that some lines could share, each with its cost. Likelier shapes cost less."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from ojharness.base.encodings import is_utf8
from ojharness.inference.layout.formulas import COUNTS, Formula, Numbers, Template, formulas, is_position
from ojharness.inference.layout.shapes import LineShape, Rest, Run, TaggedShape, Until
from ojharness.inference.layout.walk import note_integers

NUMBER = re.compile(rb"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
FIXED_COUNT = 2.0
CHEAPEST_LINE = 0.7

_CLOSING = re.compile(rb"0|-1|0\.0+|[#*$.]+|END|end|End|STOP|QUIT|EXIT")
_LINE, _VALUE, _ARRAY = 0.4, 0.3, 0.4
_USUAL_WIDTH = 4  # Each further single value costs double.
_WIDEST = 12
_MOST_HEAD, _MOST_TAIL = 5, 2
_MOST_TAGS = 12
_COUNTING_NAMES = 4  # Of the names so far, the first and the last so many may be in a count.
_SAME_LINE, _AFTER_OTHERS, _BEFORE_OTHERS = 0.5, 1.0, 0.9
_REST_COSTS = {Rest.WORD: 1.0, Rest.TEXT: 2.2, Rest.VALUES: 3.4}
_SENTINEL, _TAGS = 1.6, 0.6
_MOST_COUNTS = 16  # Of those that fit a line. Where more do, the dearer ones are coincidences.


class Sample(NamedTuple):
    """A line, with the integers that come before it."""

    tokens: list[bytes]
    numbers: Numbers


class _Count(NamedTuple):
    """A formula over some of a row of numbers, whatever they are called."""

    rank: int  # It decides between counts of equal cost.
    template: Template
    places: tuple[int, ...]


def is_closing(tokens: Sequence[bytes]) -> bool:
    """Whether these look like the words that end a list."""
    return 0 < len(tokens) <= 8 and len(set(tokens)) == 1 and bool(_CLOSING.fullmatch(tokens[0]))


def counts_over(
    all_numbers: Sequence[Numbers], used: frozenset[str], lengths: range
) -> list[tuple[float, Formula]]:
    """The counts that come to one of these lengths for the first of the numbers, the cheapest first.

    Names tend to be used once each, and in their order.
    """
    names = [name for name in all_numbers[0] if all(name in numbers for numbers in all_numbers[1:])]
    names = list(dict.fromkeys(names[:_COUNTING_NAMES] + names[-_COUNTING_NAMES:]))
    costs = [
        0.01 * order + (0.8 if is_position(name) else 0.1 if name in used else 0)
        for order, name in enumerate(names)
    ]
    values, counts = _counts_by_value(tuple(all_numbers[0][name] for name in names))
    fitting = counts[bisect_left(values, lengths.start) : bisect_left(values, lengths.stop)]
    priced = sorted((one.template.cost + sum(costs[at] for at in one.places), one) for one in fitting)
    return [(cost, Formula(one.template, tuple(names[at] for at in one.places))) for cost, one in priced]


@lru_cache(maxsize=2048)
def _counts_by_value(numbers: tuple[int, ...]) -> tuple[list[int], list[_Count]]:
    """Every count over some numbers, and before those their values, in the order of the values."""
    counts = _counts_over_places(len(numbers))
    valued = sorted((one.template.compute(*[numbers[at] for at in one.places]), one) for one in counts)
    return [value for value, _ in valued], [one for _, one in valued]


@cache
def _counts_over_places(places: int) -> list[_Count]:
    every = formulas(COUNTS, [*map(str, range(places))])
    return [_Count(rank, one.template, tuple(map(int, one.names))) for rank, one in enumerate(every)]


def line_shapes(
    samples: Sequence[Sample], place: str, used: frozenset[str]
) -> Iterator[tuple[float, LineShape]]:
    """The values of a shape are named after `place`. `used` are the names that count something already."""
    widths = {len(sample.tokens) for sample in samples}
    least, most = min(widths), max(widths)
    names = tuple(f"{place}_{index}" for index in range(min(most, _WIDEST)))
    if least == most <= _WIDEST:
        yield _singles_cost(samples, most), LineShape(names)
    if least == most > _USUAL_WIDTH:
        yield _LINE + FIXED_COUNT + 0.6, LineShape((), Run(f"{place}r", Formula.of(most)))
    if most == 0:
        return
    for head in range(min(least, _MOST_HEAD) + 1):
        cost, run = _singles_cost(samples, head), f"{place}r"
        for count_cost, count, tail in _counts(samples, names[:head], used):
            after = tuple(f"{place}t{index}" for index in range(tail))
            shape = LineShape(names[:head], Run(run, count), after)
            yield cost + _ARRAY + count_cost + _BEFORE_OTHERS * tail, shape
        for rest_cost, extent in _open_ends([sample.tokens[head:] for sample in samples]):
            is_explained = extent is Rest.WORD or isinstance(extent, Until)
            # Values of one kind are all one list, but a number before a text is a value of its own.
            cost_of_head = cost if is_explained else _LINE + head * (-0.1 if extent is Rest.TEXT else 0.3)
            if extent is not Rest.TEXT or _are_numbers(samples, head):
                yield cost_of_head + rest_cost, LineShape(names[:head], Run(run, extent))


def tagged_shape(
    samples: Sequence[Sample], place: str, used: frozenset[str]
) -> tuple[float, TaggedShape] | None:
    """For lines whose first tokens are few, and tell how they go on."""
    by_tag: dict[bytes, list[Sample]] = {}
    for tokens, numbers in samples:
        by_tag.setdefault(tokens[0] if tokens else b"", []).append(Sample(tokens[1:], numbers))
    if (
        not 2 <= len(by_tag) <= _MOST_TAGS
        or b"" in by_tag
        or max(len(tag.decode(errors="replace")) for tag in by_tag) > 20
    ):
        return None
    if not all(is_utf8(tag) and tag.decode().isprintable() for tag in by_tag):
        return None
    if len({_outline(group) for group in by_tag.values()}) == 1:
        return None
    costs, variants = [], []
    for index, tag in enumerate(sorted(by_tag, key=lambda tag: (len(tag) * tag.isdigit(), tag))):
        if not (shapes := [*line_shapes(by_tag[tag], f"{place}v{index}", used)]):
            return None
        cost, shape = min(shapes, key=lambda pair: pair[0])
        costs.append(cost)
        variants.append((tag, shape))
    # Numbers are tags only if they are the first few: other lines may be two lists, or have counts.
    is_usual = all(not NUMBER.fullmatch(tag) or tag in b"0123456789" for tag in by_tag)
    cost = _TAGS + max(costs) + len(costs) * (0.2 if is_usual else 1.0)
    return cost, TaggedShape(tuple(variants))


def _outline(samples: Sequence[Sample]) -> frozenset[tuple[bool, ...]]:
    return frozenset(
        tuple(bool(NUMBER.fullmatch(token)) for token in one.tokens[:_WIDEST]) for one in samples
    )


def _are_numbers(samples: Sequence[Sample], width: int) -> bool:
    return all(NUMBER.fullmatch(token) for sample in samples for token in sample.tokens[:width])


def _singles_cost(samples: Sequence[Sample], width: int) -> float:
    words = sum(not NUMBER.fullmatch(token) for token in samples[0].tokens[:width])
    return _LINE + _VALUE * (width + max(width - _USUAL_WIDTH, 0) + 3 * max(words - 2, 0))


def _counts(
    samples: Sequence[Sample], head: tuple[str, ...], used: frozenset[str]
) -> Iterator[tuple[float, Formula, int]]:
    """The counts of an array that follows `head`, each with how many single values it leaves after it."""

    def room_and_numbers(sample: Sample) -> tuple[int, Numbers]:
        numbers = dict(sample.numbers)
        note_integers(head, sample.tokens, numbers)
        return len(sample.tokens) - len(head), numbers

    # The widest line rules out nearly every count.
    room, numbers = room_and_numbers(max(samples, key=lambda sample: len(sample.tokens)))
    counts = counts_over([numbers], used, range(max(room - _MOST_TAIL, 1), room + 1))
    standing = [(cost, count, room - (count.value(numbers) or 0)) for cost, count in counts]
    for spare, known in map(room_and_numbers, samples):
        if not (standing := [one for one in standing if one[1].value(known) == spare - one[2] >= 0]):
            return
    for cost, count, tail in standing[:_MOST_COUNTS]:
        is_own = not set(head).isdisjoint(count.names)
        yield cost + (_SAME_LINE if is_own else _AFTER_OTHERS * bool(head)), count, tail


def _open_ends(rests: list[list[bytes]]) -> Iterator[tuple[float, Until | Rest]]:
    filled = [rest for rest in rests if rest]
    if not filled:
        return
    last = filled[0][-1]
    if is_closing([last]) and all(rest[-1:] == [last] and rest.count(last) == 1 for rest in rests):
        yield _SENTINEL, Until((last,))
    numeric = [all(map(NUMBER.fullmatch, rest[:_WIDEST])) for rest in filled]
    if max(map(len, rests)) == 1 and len(filled) < len(rests) and not all(numeric):
        yield _REST_COSTS[Rest.WORD], Rest.WORD
    if all(numeric):
        yield _REST_COSTS[Rest.VALUES], Rest.VALUES
    elif sum(numeric) <= 0.3 * len(numeric):
        yield _REST_COSTS[Rest.TEXT], Rest.TEXT
