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
from ojharness.inference.layout.partial_layouts import Move, Partial, PendingList, Progress, SharedLine
from ojharness.inference.layout.punctuated_lines import punctuated_layout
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

# For a list, for one whose rows take several lines, and for ending at a closing line or with the file.
_LIST, _BLOCK, _SENTINEL, _EOF = 0.3, 0.7, 1.2, 2.2
_SHARED_COUNT = 1.2  # For a fixed number of lines that follows from the number of blocks.
_BARE_BLOCK = 0.7
_SQUARE, _SECOND_JOB = 0.2, 0.6  # For a count that gives a width too: if it is the only number, and if not.
_DEAREST_BLOCK_COUNT = 1.05  # A count that costs more is not tried for a block.
_MOST_RIVALS = 3  # Of the counts that give the same lengths, and of the lines that could close a list.
_WIDEST_QUERY = 4  # Wider rows are not as wide as a count by chance.
_MOST_FIXED_ROWS = 200
_PAST_THE_END = 1.0  # For a line that some examples do not have.
_STRAY_CLOSING = 1.3  # For taking a last line such as `0 0` for plain values.
_STRAY_WORD = 0.5  # For each word of such a line that a counted list takes for its last row.
_STRAY_ONE = 0.8  # For taking a first line `1` for a plain value, and not for the number of cases.
_MOST_ITEMS, _MOST_DEPTH = 14, 3
_SAMPLED_ROWS = 60
_FEWEST_FIXED_ROWS = 4


def closings_of(partial: Partial) -> Iterator[Move]:
    """The move that closes the block of a partial layout, if it is in one that can end here."""
    items, outside = partial.items, partial.outside
    is_block = len(items) > 1 or (items and isinstance(items[0], ListShape))
    # Only a list of their own sets cases apart from rows that take several lines.
    if outside and partial.extent and is_block and (not partial.is_cases or any(lists_in(items))):
        closing_cost = _BARE_BLOCK if _is_bare(items) else 0.0
        yield closing_cost, outside, ListShape(outside.next_name, partial.extent, items)


def moves_from(partial: Partial) -> Iterator[Move]:
    """Each way to go further from a partial layout: add a line or a list, or open a block."""
    items, outside = partial.items, partial.outside
    if len(items) >= _MOST_ITEMS or not partial.has_room:
        return
    name, used = partial.next_name, partial.used
    samples = [Sample(example.tokens(), example.numbers) for example in partial.examples]
    stray = _stray_cost(partial, samples)
    lines, numbers = [b" ".join(one.tokens) for one in samples], [one.numbers for one in samples]
    has_twin = b"," in lines[0] and _has_twin(partial.examples[0])
    if shared := punctuated_layout(lines, numbers, name, is_repeated=outside is not None, has_twin=has_twin):
        yield shared[0], partial, SharedLine(shared[1])
    yield from ((cost + stray, partial, line) for cost, line in line_shapes(samples, name, used))
    for cost, extents, lengths in _extents(partial):
        for extra, extent in extents:
            yield _LIST + cost + extra + CHEAPEST_LINE, partial, PendingList(extent, lengths)
            if partial.depth < _MOST_DEPTH and (
                isinstance(extent, Until) or cost + extra < _DEAREST_BLOCK_COUNT
            ):
                inside = tuple(
                    example._replace(numbers=example.numbers | {position_in(name): 1})
                    for example, length in zip(partial.examples, lengths, strict=True)
                    if length
                )
                block = Partial((), inside, partial, extent, max(lengths))
                if _could_be_cases(partial, extent):
                    unaware = tuple(example._replace(numbers={}) for example in inside)
                    yield cost + extra, block._replace(examples=unaware, is_cases=True), None
                yield _BLOCK + cost + extra, block, None


def _has_twin(example: Progress) -> bool:
    """Whether the next line has as many commas as one beside it."""
    near = example.lines[max(example.at - 1, 0) : example.at + 2]
    return [line.count(b",") for line in near].count(example.lines[example.at].count(b",")) > 1


def _could_be_cases(partial: Partial, extent: Formula | Until) -> bool:
    """Whether the file would be nothing but this list, and its count or its closing line."""
    if partial.outside or extent == Until():
        return False
    if isinstance(extent, Until):
        return not partial.items
    return extent.is_name and partial.items == (LineShape(extent.names),)


def _is_bare(items: Layout) -> bool:
    """Whether a block is just one list that takes its count from outside, which is seldom meant."""
    match items:
        case [ListShape(extent=Formula(names=names))]:
            return bool(names)
    return False


def _stray_cost(partial: Partial, samples: Sequence[Sample]) -> float:
    """The extra cost of reading the next line as plain values, where it looks like something else."""
    if partial.outside or not partial.items:
        return 0.0
    if not all(example.left for example in partial.examples):
        return _PAST_THE_END
    if all(
        example.at == 1 and example.lines[0].split() == [b"1"] and example.left > 1
        for example in partial.examples
    ):
        return _STRAY_ONE
    ends_all = all(example.left == 1 for example in partial.examples)
    return _STRAY_CLOSING if ends_all and all(is_closing(sample.tokens) for sample in samples) else 0.0


_Extents = list[tuple[float, Formula | Until]]


def _extents(partial: Partial) -> Iterator[tuple[float, _Extents, Sequence[int]]]:
    """Where a list could end here. Extents that agree on how many rows each example has come together."""
    examples = partial.examples
    counts: dict[tuple[int, ...], _Extents] = {}
    shortest = min(examples, key=lambda example: example.left)
    all_numbers = [shortest.numbers, *(example.numbers for example in examples)]
    for cost, formula in counts_over(all_numbers, partial.used, range(shortest.left + 1)):
        lengths = tuple(formula.value(example.numbers) or 0 for example in examples)
        if any(lengths) and all(0 <= n <= example.left for n, example in zip(lengths, examples, strict=True)):
            counts.setdefault(lengths, []).append((cost, formula))
    endings = {tuple(example.tokens(example.left - 1)) if example.left else () for example in examples}
    stray = 0.0
    if len(endings) == 1 and is_closing(min(endings)):
        stray = _STRAY_WORD * min(len(min(endings)), 2)
    to_the_end = tuple(example.left for example in examples)
    for lengths, rivals in counts.items():
        yield (stray if lengths == to_the_end else 0.0), rivals[:_MOST_RIVALS], lengths
    alike = min(map(_lines_alike, examples))
    if alike >= _FEWEST_FIXED_ROWS:
        yield FIXED_COUNT, [(0.0, Formula.of(alike))], [alike] * len(examples)
    if rows := _equal_share(partial):
        yield _SHARED_COUNT, [(0.0, Formula.of(rows))], [rows] * len(examples)
    ahead = (shortest.tokens(line) for line in range(shortest.left))
    closings = dict.fromkeys(tuple(tokens) for tokens in ahead if is_closing(tokens))
    # A row of a maze, such as `####`, looks like a closing line too.
    for words in sorted(closings, key=lambda words: (words not in endings, len(words[0])))[:_MOST_RIVALS]:
        ends = [_lines_before(example, words) for example in examples]
        if min(ends) >= 0 and max(ends) > 0:
            yield _SENTINEL, [(0.0, Until(words))], ends
    if partial.outside is None:
        yield _EOF, [(0.0, Until())], [example.left for example in examples]


def _equal_share(partial: Partial) -> int | None:
    """The lines of each row of a counted block, if the rest of every file divides into just so many."""
    if partial.items or not isinstance(partial.extent, Formula):
        return None
    shares = {example.left / (partial.extent.value(example.numbers) or 1) for example in partial.examples}
    if len(shares) != 1:
        return None
    share = shares.pop()
    return int(share) if share % 1 == 0 and share >= _FEWEST_FIXED_ROWS else None


def _lines_alike(example: Progress) -> int:
    """How many lines from here on have as many tokens as the next."""
    width, ahead = len(example.tokens()), range(min(example.left, _MOST_FIXED_ROWS))
    return len(list(takewhile(lambda line: len(example.tokens(line)) == width, ahead)))


def _lines_before(example: Progress, words: tuple[bytes, ...]) -> int:
    return next((line for line in range(example.left) if tuple(example.tokens(line)) == words), -1)


def _rows(partial: Partial, lengths: Sequence[int]) -> list[Sample]:
    """Sample the lines of a list of one-line rows, from the end, where a bad count shows first."""
    share, position = max(_SAMPLED_ROWS // len(lengths), 4), position_in(partial.next_name)
    return [
        Sample(example.tokens(line), example.numbers | {position: line + 1})
        for example, length in zip(partial.examples, lengths, strict=True)
        for line in dict.fromkeys([*range(length - 1, -1, -1 - length // share), *range(min(length, 2))])
    ]


def lists_for(partial: Partial, pending: PendingList) -> Iterator[Move]:
    """Each way to read the rows as single lines. The cheapest line has been paid for."""
    name, extent, rows = partial.next_name, pending.extent, _rows(partial, pending.lengths)
    used = partial.used.union(extent.names if isinstance(extent, Formula) else ())
    lines, numbers = [b" ".join(row.tokens) for row in rows], [row.numbers for row in rows]
    if shared := punctuated_layout(lines, numbers, f"{name}_0", is_repeated=True):
        yield shared[0] - CHEAPEST_LINE, partial, ListShape(name, extent, shared[1])
    shapes: list[tuple[float, Shape]] = [
        (cost + _coincidence(line, rows, used), line)
        for cost, line in line_shapes(rows, f"{name}_0", used)
        if line != BLANK and not (extent == Until() and _explains_nothing(partial, line))
    ]
    for cost, row in [*shapes, *filter(None, [tagged_shape(rows, f"{name}_0", used)])]:
        yield cost - CHEAPEST_LINE, partial, ListShape(name, extent, (row,))


def _coincidence(line: LineShape, rows: Sequence[Sample], used: frozenset[str]) -> float:
    """The extra cost of short rows whose width is given by a name that counts something else already.

    Three queries of three values each are no matrix.
    """
    count = line.run.extent if line.run and not line.head else None
    if not isinstance(count, Formula) or used.isdisjoint(count.names):
        return 0.0
    widths = {len(row.tokens) for row in rows}
    if len(widths) > 1 or max(widths) > _WIDEST_QUERY:
        return 0.0
    numbers_read = sum(not is_position(name) for name in rows[0].numbers)
    return _SQUARE if len(used) == 1 and numbers_read == 1 else _SECOND_JOB


def _explains_nothing(partial: Partial, line: LineShape) -> bool:
    """Whether rows of this shape, up to the end of the file, would be a mere catch-all.

    Lines of any numbers up to the end fit every file. They are a layout only if no line is a heading.
    """
    if line.run is None or line.run.extent is not Rest.VALUES:
        return False
    return bool(partial.items) or len({len(example.tokens()) for example in partial.examples}) == 1
