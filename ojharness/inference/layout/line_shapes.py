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
_GRID_ROW = re.compile(rb"(?=.*[.#].*[.#]).{3,}")  # Such a word is no tag.
_LINE, _VALUE, _ARRAY = 0.4, 0.3, 0.4  # The costs of a line, and of each thing on it.
_FIXED_ARRAY = 0.6  # For an array of constant length, beside FIXED_COUNT.
# For each name in a count: by its place among the names, if it is a position, and if it is used already.
_LATER_NAME, _POSITION_NAME, _USED_NAME = 0.01, 0.8, 0.1
# For each single value before an open end. Values of one kind are all one list, but a number before a text is
# a value of its own.
_BEFORE_VALUES, _BEFORE_TEXT = 0.3, -0.1
_USUAL_TAG, _ODD_TAG = 0.2, 1.0  # For each kind of tagged line.
_NUMERIC_TEXT = 0.3  # The largest share of lines of text that may be nothing but numbers.
_USUAL_WIDTH = 4  # Each further single value costs double.
_WIDEST = 12  # A line of more tokens is not taken for single values.
_MOST_HEAD, _MOST_TAIL = 5, 2  # Single values before an array, and after it.
_MOST_TAGS = 12
LONGEST_TAG = 20  # Characters.
_LONGEST_CLOSING = 8  # Tokens, as in `0 0 0`.
_COUNTING_NAMES = 4  # Of the names so far, the first and the last so many may be in a count.
# For an array: after its own count, after other values, and for each value that follows it.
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
    return (
        0 < len(tokens) <= _LONGEST_CLOSING and len(set(tokens)) == 1 and bool(_CLOSING.fullmatch(tokens[0]))
    )


def counts_over(
    all_numbers: Sequence[Numbers], used: frozenset[str], lengths: range
) -> list[tuple[float, Formula]]:
    """The counts that come to one of these lengths for the first of the numbers, the cheapest first.

    Names tend to be used once each, and in their order.
    """
    names = [name for name in all_numbers[0] if all(name in numbers for numbers in all_numbers[1:])]
    names = list(dict.fromkeys(names[:_COUNTING_NAMES] + names[-_COUNTING_NAMES:]))
    costs = [_LATER_NAME * order + _name_cost(name, used) for order, name in enumerate(names)]
    values, counts = _counts_by_value(tuple(all_numbers[0][name] for name in names))
    fitting = counts[bisect_left(values, lengths.start) : bisect_left(values, lengths.stop)]
    priced = sorted((one.template.cost + sum(costs[at] for at in one.places), one) for one in fitting)
    return [(cost, Formula(one.template, tuple(names[at] for at in one.places))) for cost, one in priced]


def _name_cost(name: str, used: frozenset[str]) -> float:
    if is_position(name):
        return _POSITION_NAME
    return _USED_NAME if name in used else 0.0


@lru_cache(maxsize=2048)
def _counts_by_value(numbers: tuple[int, ...]) -> tuple[list[int], list[_Count]]:
    """Compute every count over some numbers. Returns the values, sorted, and the count of each."""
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
    """Each shape that all these lines could have, with its cost.

    The values of a shape are named after `place`. `used` are the names that count something already.
    """
    widths = {len(sample.tokens) for sample in samples}
    least, most = min(widths), max(widths)
    names = tuple(f"{place}_{index}" for index in range(min(most, _WIDEST)))
    has_one_width = least == most
    if has_one_width and most <= _WIDEST:
        yield _singles_cost(samples, most), LineShape(names)
    if has_one_width and most > _USUAL_WIDTH:
        yield _LINE + FIXED_COUNT + _FIXED_ARRAY, LineShape((), Run(f"{place}r", Formula.of(most)))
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
            for_each = _BEFORE_TEXT if extent is Rest.TEXT else _BEFORE_VALUES
            cost_of_head = cost if is_explained else _LINE + head * for_each
            if extent is not Rest.TEXT or _are_numbers(samples, head):
                yield cost_of_head + rest_cost, LineShape(names[:head], Run(run, extent))


def tagged_shape(
    samples: Sequence[Sample], place: str, used: frozenset[str]
) -> tuple[float, TaggedShape] | None:
    """The shape and cost of lines whose first token picks what follows. None if they are not such."""
    by_tag: dict[bytes, list[Sample]] = {}
    for tokens, numbers in samples:
        by_tag.setdefault(tokens[0] if tokens else b"", []).append(Sample(tokens[1:], numbers))
    if (
        not 2 <= len(by_tag) <= _MOST_TAGS
        or b"" in by_tag
        or max(len(tag.decode(errors="replace")) for tag in by_tag) > LONGEST_TAG
    ):
        return None
    if not all(is_utf8(tag) and tag.decode().isprintable() for tag in by_tag):
        return None
    if any(_GRID_ROW.fullmatch(tag) for tag in by_tag):
        return None
    if len({_outline(group) for group in by_tag.values()}) == 1:
        return None
    costs, variants = [], []
    ordered = sorted(by_tag, key=lambda tag: (len(tag) if tag.isdigit() else 0, tag))  # Words, then numbers.
    for index, tag in enumerate(ordered):
        shapes = list(line_shapes(by_tag[tag], f"{place}v{index}", used))
        if not shapes:
            return None
        cost, shape = min(shapes, key=lambda pair: pair[0])
        costs.append(cost)
        variants.append((tag, shape))
    # Numbers are tags only if they are the first few: other lines may be two lists, or have counts.
    is_usual = all(not NUMBER.fullmatch(tag) or tag in b"0123456789" for tag in by_tag)
    cost = _TAGS + max(costs) + len(costs) * (_USUAL_TAG if is_usual else _ODD_TAG)
    return cost, TaggedShape(tuple(variants))


def _outline(samples: Sequence[Sample]) -> frozenset[tuple[bool, ...]]:
    return frozenset(
        tuple(bool(NUMBER.fullmatch(token)) for token in one.tokens[:_WIDEST]) for one in samples
    )


def _are_numbers(samples: Sequence[Sample], width: int) -> bool:
    return all(NUMBER.fullmatch(token) for sample in samples for token in sample.tokens[:width])


def _singles_cost(samples: Sequence[Sample], width: int) -> float:
    """The cost of a line of so many single values. More than two words are likelier a text."""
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
        standing = [
            (cost, count, tail)
            for cost, count, tail in standing
            if tail <= spare and count.value(known) == spare - tail
        ]
        if not standing:
            return
    for cost, count, tail in standing[:_MOST_COUNTS]:
        if not set(head).isdisjoint(count.names):
            cost += _SAME_LINE
        elif head:
            cost += _AFTER_OTHERS
        yield cost, count, tail


def _open_ends(rests: list[list[bytes]]) -> Iterator[tuple[float, Until | Rest]]:
    """The ways in which these ends of lines could be a run without a count, each with its cost."""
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
    elif sum(numeric) <= _NUMERIC_TEXT * len(numeric):
        yield _REST_COSTS[Rest.TEXT], Rest.TEXT
