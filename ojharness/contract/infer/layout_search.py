"""The cheapest layouts that parse some examples, by a best-first search through all of them at once."""

from __future__ import annotations

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, takewhile
from typing import NamedTuple

from ojharness.contract.infer.formulas import MARK, Formula, is_position, position_in
from ojharness.contract.infer.line_shapes import (
    CHEAPEST_LINE,
    FIXED_COUNT,
    Sample,
    counts_over,
    is_closing,
    line_shapes,
    tagged_shape,
)
from ojharness.contract.infer.shapes import (
    BLANK,
    Layout,
    LineShape,
    ListShape,
    Rest,
    Shape,
    Until,
    counts_in,
    lists_in,
)
from ojharness.contract.infer.walk import Misfit, Walker

_LIST, _BLOCK, _SENTINEL, _EOF = 0.3, 0.7, 1.2, 2.2
_SHARED_COUNT = 1.2
_SQUARE, _SECOND_JOB = 0.2, 0.6
_PAST_THE_END = 1.0  # For a line that some examples do not have.
_STRAY_CLOSING = 1.3  # For taking a last line such as `0 0` for plain values.
_STRAY_ONE = 0.8  # For taking a first line `1` for a plain value, and not for the number of cases.
_UNREAD = 6.0  # What the whole of the examples is expected to cost, so that progress is tried first.
_UNREAD_LATER = 3.0  # The first layout to read everything is often a catch-all, and a better one is slower.
_SLACK = 2.5  # Layouts that cost so much more than the cheapest are still weighed against it.
_DOUBT = 2  # How much harder to look while all that has been found is a catch-all.
_MOST_LAYOUTS, _MOST_ITEMS, _MOST_DEPTH = 40, 14, 3
_WAYS_TO_A_PLACE = 4  # Layouts that have read the same lines are much alike in what can follow.
_MOST_WORK, _WORK_FOR_RIVALS, _WORK_OF_MOVES = 12_000, 1200, 8  # In shapes tried.
_LINES_PER_WORK = 1000
_SAMPLED_ROWS = 60
_FEWEST_FIXED_ROWS = 4


class _Place(NamedTuple):
    """How far one example has been read."""

    lines: list[bytes]
    at: int
    numbers: dict[str, int]

    def tokens(self, ahead: int = 0) -> list[bytes]:
        return self.lines[self.at + ahead].split() if ahead < self.left else []

    @property
    def left(self) -> int:
        return len(self.lines) - self.at


class _Partial(NamedTuple):
    """The start of a layout. Inside a block, it has read the first row of each example's block."""

    items: Layout
    places: tuple[_Place, ...]
    outside: _Partial | None = None  # What came before the block.
    extent: Formula | Until | None = None  # Of the block.
    rows: int = 1  # The most that it may have.

    @property
    def next_name(self) -> str:
        return f"{self.outside.next_name + '_' if self.outside else MARK}{len(self.items)}"

    @property
    def depth(self) -> int:
        return self.outside.depth + 1 if self.outside else 0

    @property
    def used(self) -> frozenset[str]:
        own = [*counts_in(self.items), *([self.extent] if isinstance(self.extent, Formula) else [])]
        outer = self.outside.used if self.outside else frozenset()
        return outer.union(name for formula in own for name in formula.names)

    @property
    def position(self) -> object:
        opened = self.outside and self.extent and (self.outside.position, self.extent.text)
        return opened, tuple(place.at for place in self.places)


class _Rows(NamedTuple):
    """A list whose rows have not been looked at, since most lists never come within reach."""

    extent: Formula | Until
    lengths: Sequence[int]


_Move = tuple[float, _Partial, Shape | _Rows | None]  # A cost, and what to append, which may not fit.


def cheapest_layouts(examples: Sequence[list[bytes]]) -> list[tuple[float, Layout]]:
    """With their costs. Nothing if none was found within a fixed amount of work."""
    start = _Partial((), tuple(_Place(lines, 0, {}) for lines in examples))
    order = count()
    frontier: list[tuple[float, int, _Move]] = [(0.0, next(order), (0.0, start, None))]
    visits: Counter[object] = Counter()
    found: list[tuple[float, Layout]] = []
    work, most_work, unread = 0, _MOST_WORK, _UNREAD
    bar = math.inf  # What costs more is of no interest.
    work_of_a_list = sum(map(len, examples)) // _LINES_PER_WORK
    while frontier and work < most_work and len(found) < _MOST_LAYOUTS:
        promise, _, (cost, before, addition) = heapq.heappop(frontier)
        if promise > bar:
            break
        moves: Iterable[_Move] = ()
        work += 1 + work_of_a_list * isinstance(addition, ListShape | _Rows)
        if isinstance(addition, _Rows):
            work += _WORK_OF_MOVES
            moves = _lists(before, addition)
        elif (partial := _extended(before, addition) if addition else before) is None:
            continue
        elif partial.outside is None and not any(place.left for place in partial.places):
            found.append((cost, partial.items))
            doubt = _DOUBT if _takes_any_lines(partial.items) else 1
            bar, most_work = (
                min(bar, cost + _SLACK * doubt),
                min(most_work, work + _WORK_FOR_RIVALS * doubt**2),
            )
            if unread != (unread := _UNREAD_LATER):
                frontier = sorted((_promise(move, unread), at, move) for _, at, move in frontier)
        else:
            visits[position := partial.position] += 1
            if visits[position] <= _WAYS_TO_A_PLACE:
                work += _WORK_OF_MOVES
                moves = _moves(partial)
        for more, following, next_addition in moves:
            move = cost + more, following, next_addition
            heapq.heappush(frontier, (_promise(move, unread), next(order), move))
    return found


def _takes_any_lines(layout: Layout) -> bool:
    rows = [node.row for node in lists_in(layout) if isinstance(node, ListShape) and node.row]
    return any(row.run and row.run.extent in (Rest.TEXT, Rest.VALUES) for row in rows)


def _promise(move: _Move, unread: float) -> float:
    return move[0] + unread * _share_unread(*move[1:])


def _share_unread(partial: _Partial, addition: Shape | _Rows | None) -> float:
    """Of all lines, roughly, after a move. The other rows of a block are taken to be like its first."""
    if isinstance(addition, ListShape):
        return 0.0  # Its `_Rows` has waited for its turn already.
    lines = sum(len(place.lines) for place in partial.places) or 1
    ahead = sum(addition.lengths) if isinstance(addition, _Rows) else len(partial.places) * bool(addition)
    unread = sum(place.left for place in partial.places) - ahead
    if partial.outside:
        unread -= (sum(place.left for place in partial.outside.places) - unread) * (partial.rows - 1)
    return max(unread, 0) / lines


def _extended(partial: _Partial, shape: Shape) -> _Partial | None:
    places = []
    for lines, at, numbers in partial.places:
        walker, known = Walker(lines, at), dict(numbers)
        try:
            walker.read((shape,), known, {})
        except Misfit:
            return None
        places.append(_Place(lines, walker.at, known))
    return partial._replace(items=(*partial.items, shape), places=tuple(places))


def _moves(partial: _Partial) -> Iterator[_Move]:
    items, outside = partial.items, partial.outside
    if outside and partial.extent and (len(items) > 1 or (items and isinstance(items[0], ListShape))):
        yield 0.0, outside, ListShape(outside.next_name, partial.extent, items)
    if len(items) >= _MOST_ITEMS:
        return
    name, used = partial.next_name, partial.used
    samples = [Sample(place.tokens(), place.numbers) for place in partial.places]
    stray = _stray_cost(partial, samples)
    yield from ((cost + stray, partial, line) for cost, line in line_shapes(samples, name, used))
    for cost, extents, lengths in _extents(partial):
        for extra, extent in extents:
            yield _LIST + cost + extra + CHEAPEST_LINE, partial, _Rows(extent, lengths)
            if partial.depth < _MOST_DEPTH and (isinstance(extent, Until) or cost + extra < 1.05):
                inside = tuple(
                    place._replace(numbers=place.numbers | {position_in(name): 1})
                    for place, length in zip(partial.places, lengths, strict=True)
                    if length
                )
                yield _BLOCK + cost + extra, _Partial((), inside, partial, extent, max(lengths)), None


def _stray_cost(partial: _Partial, samples: Sequence[Sample]) -> float:
    if partial.outside or not partial.items:
        return 0.0
    if not all(place.left for place in partial.places):
        return _PAST_THE_END
    if all(place.at == 1 and place.lines[0].split() == [b"1"] and place.left > 1 for place in partial.places):
        return _STRAY_ONE
    ends_all = all(place.left == 1 for place in partial.places)
    return _STRAY_CLOSING if ends_all and all(is_closing(sample.tokens) for sample in samples) else 0.0


_Extents = list[tuple[float, Formula | Until]]


def _extents(partial: _Partial) -> Iterator[tuple[float, _Extents, Sequence[int]]]:
    """Where a list could end here. Extents that agree on how many rows each example has come together."""
    places = partial.places
    counts: dict[tuple[int, ...], _Extents] = {}
    shortest = min(places, key=lambda place: place.left)
    for cost, formula in counts_over([place.numbers for place in places], partial.used):
        if not 0 <= (formula.value(shortest.numbers) or 0) <= shortest.left:
            continue
        lengths = tuple(formula.value(place.numbers) or 0 for place in places)
        if any(lengths) and all(0 <= n <= place.left for n, place in zip(lengths, places, strict=True)):
            counts.setdefault(lengths, []).append((cost, formula))
    yield from ((0.0, alike[:3], lengths) for lengths, alike in counts.items())
    if (alike := min(map(_lines_alike, places))) >= _FEWEST_FIXED_ROWS:
        yield FIXED_COUNT, [(0.0, Formula.constant(alike, 0))], [alike] * len(places)
    if rows := _equal_share(partial):
        yield _SHARED_COUNT, [(0.0, Formula.constant(rows, 0))], [rows] * len(places)
    ahead = (shortest.tokens(line) for line in range(shortest.left))
    for words in list(dict.fromkeys(tuple(tokens) for tokens in ahead if is_closing(tokens)))[:3]:
        ends = [_lines_before(place, words) for place in places]
        if min(ends) >= 0 and max(ends) > 0:
            yield _SENTINEL, [(0.0, Until(words))], ends
    if partial.outside is None:
        yield _EOF, [(0.0, Until())], [place.left for place in places]


def _equal_share(partial: _Partial) -> int | None:
    """The lines of each row of a counted block, if the rest of every file divides into just so many."""
    if partial.items or not isinstance(partial.extent, Formula):
        return None
    shares = {place.left / (partial.extent.value(place.numbers) or 1) for place in partial.places}
    return (
        int(share)
        if len(shares) == 1 and (share := shares.pop()) % 1 == 0 and share >= _FEWEST_FIXED_ROWS
        else None
    )


def _lines_alike(place: _Place) -> int:
    width = len(place.tokens())
    return len([*takewhile(lambda line: len(place.tokens(line)) == width, range(min(place.left, 200)))])


def _lines_before(place: _Place, words: tuple[bytes, ...]) -> int:
    return next((line for line in range(place.left) if tuple(place.tokens(line)) == words), -1)


def _rows(partial: _Partial, lengths: Sequence[int]) -> list[Sample]:
    """Some of the lines of a list, if each of its rows is one. The last are the first to show a bad count."""
    share, position = max(_SAMPLED_ROWS // len(lengths), 4), position_in(partial.next_name)
    return [
        Sample(place.tokens(line), place.numbers | {position: line + 1})
        for place, length in zip(partial.places, lengths, strict=True)
        for line in dict.fromkeys([*range(length - 1, -1, -1 - length // share), *range(min(length, 2))])
    ]


def _lists(partial: _Partial, pending: _Rows) -> Iterator[_Move]:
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


def _explains_nothing(partial: _Partial, line: LineShape) -> bool:
    """Lines of any numbers up to the end fit every file. They are a layout only if no line is a heading."""
    if line.run is None or line.run.extent is not Rest.VALUES:
        return False
    return bool(partial.items) or len({len(place.tokens()) for place in partial.places}) == 1
