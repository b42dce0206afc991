"""The ways in which a layout could go on, each with its cost. What real formats seldom do costs more."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile

from ojharness.inference.layout.formulas import Formula, is_position, position_in
from ojharness.inference.layout.line_shapes import (
    CHEAPEST_LINE,
    FIXED_COUNT,
    Sample,
    counts_over,
    is_closing,
    line_shapes,
    tagged_shape,
)
from ojharness.inference.layout.partial_layouts import Move, Partial, Position, Rows
from ojharness.inference.layout.shapes import (
    BLANK,
    Layout,
    LineShape,
    ListShape,
    Rest,
    Shape,
    Until,
    lists_in,
)

_LIST, _BLOCK, _SENTINEL, _EOF = 0.3, 0.7, 1.2, 2.2
_SHARED_COUNT = 1.2  # For a fixed number of lines that follows from the number of blocks.
_BARE_BLOCK = 0.7
_SQUARE, _SECOND_JOB = 0.2, 0.6
_PAST_THE_END = 1.0  # For a line that some examples do not have.
_STRAY_CLOSING = 1.3  # For taking a last line such as `0 0` for plain values.
_STRAY_WORD = 0.5  # For each word of such a line that a counted list takes for its last row.
_STRAY_ONE = 0.8  # For taking a first line `1` for a plain value, and not for the number of cases.
_MOST_ITEMS, _MOST_DEPTH = 14, 3
_SAMPLED_ROWS = 60
_FEWEST_FIXED_ROWS = 4


def moves_from(partial: Partial) -> Iterator[Move]:
    items, outside = partial.items, partial.outside
    is_block = len(items) > 1 or (items and isinstance(items[0], ListShape))
    # Only a list of their own sets cases apart from rows that take several lines.
    if outside and partial.extent and is_block and (not partial.is_cases or any(lists_in(items))):
        yield _BARE_BLOCK * _is_bare(items), outside, ListShape(outside.next_name, partial.extent, items)
    if len(items) >= _MOST_ITEMS:
        return
    name, used = partial.next_name, partial.used
    samples = [Sample(place.tokens(), place.numbers) for place in partial.places]
    stray = _stray_cost(partial, samples)
    yield from ((cost + stray, partial, line) for cost, line in line_shapes(samples, name, used))
    for cost, extents, lengths in _extents(partial):
        for extra, extent in extents:
            yield _LIST + cost + extra + CHEAPEST_LINE, partial, Rows(extent, lengths)
            if partial.depth < _MOST_DEPTH and (isinstance(extent, Until) or cost + extra < 1.05):
                inside = tuple(
                    place._replace(numbers=place.numbers | {position_in(name): 1})
                    for place, length in zip(partial.places, lengths, strict=True)
                    if length
                )
                block = Partial((), inside, partial, extent, max(lengths))
                if _could_be_cases(partial, extent):
                    unaware = tuple(place._replace(numbers={}) for place in inside)
                    yield cost + extra, block._replace(places=unaware, is_cases=True), None
                yield _BLOCK + cost + extra, block, None


def _could_be_cases(partial: Partial, extent: Formula | Until) -> bool:
    """Whether the file would be nothing but this list, and its count or its closing line."""
    if partial.outside or extent == Until():
        return False
    if isinstance(extent, Until):
        return not partial.items
    return extent.is_name and partial.items == (LineShape(extent.names),)


def _is_bare(items: Layout) -> bool:
    """A block that is one list, and takes that list's count from outside, is seldom meant."""
    return (
        len(items) == 1
        and isinstance(only := items[0], ListShape)
        and isinstance(only.extent, Formula)
        and bool(only.extent.names)
    )


def _stray_cost(partial: Partial, samples: Sequence[Sample]) -> float:
    if partial.outside or not partial.items:
        return 0.0
    if not all(place.left for place in partial.places):
        return _PAST_THE_END
    if all(place.at == 1 and place.lines[0].split() == [b"1"] and place.left > 1 for place in partial.places):
        return _STRAY_ONE
    ends_all = all(place.left == 1 for place in partial.places)
    return _STRAY_CLOSING if ends_all and all(is_closing(sample.tokens) for sample in samples) else 0.0


_Extents = list[tuple[float, Formula | Until]]


def _extents(partial: Partial) -> Iterator[tuple[float, _Extents, Sequence[int]]]:
    """Where a list could end here. Extents that agree on how many rows each example has come together."""
    places = partial.places
    counts: dict[tuple[int, ...], _Extents] = {}
    shortest = min(places, key=lambda place: place.left)
    all_numbers = [shortest.numbers, *(place.numbers for place in places)]
    for cost, formula in counts_over(all_numbers, partial.used, range(shortest.left + 1)):
        lengths = tuple(formula.value(place.numbers) or 0 for place in places)
        if any(lengths) and all(0 <= n <= place.left for n, place in zip(lengths, places, strict=True)):
            counts.setdefault(lengths, []).append((cost, formula))
    endings = {tuple(place.tokens(place.left - 1)) if place.left else () for place in places}
    stray = _STRAY_WORD * min(len(min(endings)), 2) if len(endings) == 1 and is_closing(min(endings)) else 0.0
    to_the_end = tuple(place.left for place in places)
    yield from ((stray * (lengths == to_the_end), rivals[:3], lengths) for lengths, rivals in counts.items())
    if (alike := min(map(_lines_alike, places))) >= _FEWEST_FIXED_ROWS:
        yield FIXED_COUNT, [(0.0, Formula.of(alike))], [alike] * len(places)
    if rows := _equal_share(partial):
        yield _SHARED_COUNT, [(0.0, Formula.of(rows))], [rows] * len(places)
    ahead = (shortest.tokens(line) for line in range(shortest.left))
    for words in list(dict.fromkeys(tuple(tokens) for tokens in ahead if is_closing(tokens)))[:3]:
        ends = [_lines_before(place, words) for place in places]
        if min(ends) >= 0 and max(ends) > 0:
            yield _SENTINEL, [(0.0, Until(words))], ends
    if partial.outside is None:
        yield _EOF, [(0.0, Until())], [place.left for place in places]


def _equal_share(partial: Partial) -> int | None:
    """The lines of each row of a counted block, if the rest of every file divides into just so many."""
    if partial.items or not isinstance(partial.extent, Formula):
        return None
    shares = {place.left / (partial.extent.value(place.numbers) or 1) for place in partial.places}
    return (
        int(share)
        if len(shares) == 1 and (share := shares.pop()) % 1 == 0 and share >= _FEWEST_FIXED_ROWS
        else None
    )


def _lines_alike(place: Position) -> int:
    width = len(place.tokens())
    return len([*takewhile(lambda line: len(place.tokens(line)) == width, range(min(place.left, 200)))])


def _lines_before(place: Position, words: tuple[bytes, ...]) -> int:
    return next((line for line in range(place.left) if tuple(place.tokens(line)) == words), -1)


def _rows(partial: Partial, lengths: Sequence[int]) -> list[Sample]:
    """Some of the lines of a list, if each of its rows is one. The last are the first to show a bad count."""
    share, position = max(_SAMPLED_ROWS // len(lengths), 4), position_in(partial.next_name)
    return [
        Sample(place.tokens(line), place.numbers | {position: line + 1})
        for place, length in zip(partial.places, lengths, strict=True)
        for line in dict.fromkeys([*range(length - 1, -1, -1 - length // share), *range(min(length, 2))])
    ]


def lists_for(partial: Partial, pending: Rows) -> Iterator[Move]:
    """Each way to read the rows as single lines. The cheapest line has been paid for."""
    name, extent, rows = partial.next_name, pending.extent, _rows(partial, pending.lengths)
    used = partial.used.union(extent.names if isinstance(extent, Formula) else ())
    shapes: list[tuple[float, Shape]] = [
        (cost + _coincidence(line, rows, used), line)
        for cost, line in line_shapes(rows, f"{name}_0", used)
        if line != BLANK and not (extent == Until() and _explains_nothing(partial, line))
    ]
    for cost, row in [*shapes, *filter(None, [tagged_shape(rows, f"{name}_0", used)])]:
        yield cost - CHEAPEST_LINE, partial, ListShape(name, extent, (row,))


def _coincidence(line: LineShape, rows: Sequence[Sample], used: frozenset[str]) -> float:
    """Three queries of three values each are no matrix: a count that has its job already seldom has two."""
    count = line.run.extent if line.run and not line.head else None
    widths = {len(row.tokens) for row in rows}
    if not isinstance(count, Formula) or used.isdisjoint(count.names) or len(widths) > 1 or max(widths) > 4:
        return 0.0
    return (
        _SQUARE if len(used) == 1 == sum(not is_position(name) for name in rows[0].numbers) else _SECOND_JOB
    )


def _explains_nothing(partial: Partial, line: LineShape) -> bool:
    """Lines of any numbers up to the end fit every file. They are a layout only if no line is a heading."""
    if line.run is None or line.run.extent is not Rest.VALUES:
        return False
    return bool(partial.items) or len({len(place.tokens()) for place in partial.places}) == 1
