"""The layout that a format block draws, as in `N`, then `A_1 A_2 ... A_N`, then rows around a `:`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ojharness.inference.layout.shapes import Rest
from ojharness.inference.sources.statement.arithmetic import NotUnderstood, count_between
from ojharness.inference.sources.statement.formulas import expression_in
from ojharness.inference.sources.statement.sketch import Described, Item, Kinds, Line, Rows, Value, described
from ojharness.inference.sources.statement.tokens import DOTS, Token, tokens_of, without_fonts
from ojharness.inference.terms import Name, Term, call

_GAP = Value(DOTS)
_GAP_LINE = Line((_GAP,))
_VARIABLE = re.compile(
    r"([^\W\d_]+)(?:_?(\d+)|_\{((?:[^{}]|\{[^{}]*\})*)\}|_([^\W\d_]+?)(?=[^\W\d_]_|\W|$))?"
)
_MOST_LINES, _LONGEST_ROW = 60, 5
_STANDS_FOR_A_BLOCK = re.compile(r"(?i)case|test|query|queries|event|operation|op$|クエリ")


class _Span(NamedTuple):
    """How the subscripts of a first and a last element differ."""

    rest: str  # What they share.
    size: Term
    first: int


def layouts_drawn(blocks: Sequence[str], kinds: Kinds | None) -> Iterator[Described]:
    """What an input section's blocks may mean, the likeliest first. `kinds` are the queries in the text."""
    drawn = []
    for block in blocks[: _LONGEST_ROW + 1]:
        with suppress(NotUnderstood):
            drawn.append(_items_of(block))
    for items, has_cases in _combinations(drawn, kinds) if drawn else ():
        for reading in dict.fromkeys([items, tuple(map(_with_words, items))]):
            with suppress(NotUnderstood):
                yield described(reading, has_cases=has_cases)


def _with_words(item: Item) -> Item:
    """Read each lone array as one word, since a row of characters is often drawn with spaces."""
    if isinstance(item, Rows):
        return item._replace(body=tuple(map(_with_words, item.body)))
    if isinstance(item, Line) and len(item.values) == 1:
        [value] = item.values
        if not isinstance(value.size, Rest | None):
            return Line((value._replace(size=None, length=value.size),))
    return item


def _combinations(
    drawn: list[tuple[Item, ...]], kinds: Kinds | None
) -> Iterator[tuple[tuple[Item, ...], bool]]:
    """The ways to put the blocks together, each with whether it is a file of cases.

    A later block may spell out a row of the first, such as `case_i` or `query_i`.
    """
    first, *others = drawn
    *opening, last = first
    if isinstance(last, Rows) and kinds and _is_placeholder(last):
        yield (*opening, last._replace(body=(kinds,))), False
    if isinstance(last, Rows) and others and _is_placeholder(last):
        lines = [item for block in others for item in block if isinstance(item, Line)]
        if len(lines) > 1 and all(line.values[0].subscript and not line.values[0].letter for line in lines):
            variants = tuple((line.values[0].subscript, Line(line.values[1:])) for line in lines)
            yield (*opening, last._replace(body=(Kinds(variants),))), False
        is_counted_first = len(opening) == 1 and isinstance(opening[0], Line) and len(opening[0].values) == 1
        yield (*opening, last._replace(body=others[0])), is_counted_first
        return
    if others and not opening and isinstance(last, Line) and len(last.values) == 1:
        yield (last, Rows(Name(last.values[0].letter), others[0])), True
    yield first, False
    if others:
        yield tuple(item for block in drawn for item in block), False


def _is_placeholder(rows: Rows) -> bool:
    line = rows.body[0]
    is_one_word = len(rows.body) == 1 and isinstance(line, Line) and len(line.values) == 1
    return is_one_word and isinstance(line, Line) and bool(_STANDS_FOR_A_BLOCK.search(line.values[0].letter))


def _items_of(block: str) -> tuple[Item, ...]:
    lines = [tokens for line in without_fonts(block).split("\n") if (tokens := tokens_of(line))]
    if not 0 < len(lines) <= _MOST_LINES:
        raise NotUnderstood
    items: list[Item] = [_line_of(tokens) for tokens in lines]
    # Several lines of dots in a row are one gap.
    before = [None, *items]
    items = [item for at, item in enumerate(items) if item != _GAP_LINE or before[at] != _GAP_LINE]
    while _GAP_LINE in items:
        items = _with_one_gap_closed(items)
    return tuple(items)


def _line_of(tokens: list[Token]) -> Line:
    """Read one line of a block, with each `a_1 ... a_n` as one array."""
    if all(token.is_sign(DOTS, ":", ".", "：", "*", "・") for token in tokens):
        return _GAP_LINE
    values = [_value_of(word) for word in _words_of(tokens)]
    while _GAP in values:
        start = end = values.index(_GAP)
        letter = values[start - 1].letter if start else ""
        while start and values[start - 1].letter == letter:
            start -= 1
        while end + 1 < len(values) and values[end + 1].letter in (letter, DOTS):
            end += 1
        if not letter or values[end] == _GAP:
            raise NotUnderstood
        span = _span(values[start].subscript, values[end].subscript)
        values[start : end + 1] = [Value(letter, span.rest, span.size, values[start].length, span.first)]
    return Line(tuple(values))


def _words_of(tokens: list[Token]) -> list[str]:
    """What stands between the spaces of a line. The word `s_1s_2 ... s_n` has spaces of its own."""
    words: list[str] = []
    depth = 0
    for token in tokens:
        is_continued = words and (depth or token.is_sign("_", "{") or words[-1].endswith("_"))
        is_within_word = (
            words and (token.is_sign(DOTS) or words[-1].endswith(DOTS)) and _is_unfinished(words[-1])
        )
        if not words or (token.is_spaced and not is_continued and not is_within_word):
            words.append("")
        words[-1] += token.text
        depth += token.is_sign("{") - token.is_sign("}")
    return words


def _is_unfinished(word: str) -> bool:
    """Whether it is characters side by side, whose last is still to come."""
    before, dots, after = word.partition(DOTS)
    return not after and len(_VARIABLE.findall(before)) > (0 if dots else 1)


def _value_of(word: str) -> Value:
    """A variable; a word such as `s_1s_2...s_n`; or else a value without a name, such as a tag."""
    if not word.strip(".:"):
        return _GAP
    variables = _VARIABLE.findall(word)
    letters = {letter for letter, *_ in variables}
    subscripts = ["".join(spellings) for _, *spellings in variables]
    if len(letters) != 1 or word[0].isdigit():
        return Value(subscript=word)
    if len(variables) == 1:
        return Value(letters.pop(), "" if subscripts[0] in ("i", "j") else subscripts[0])
    if "|" in subscripts[-1]:
        return Value(letters.pop())
    span = _span(subscripts[0], subscripts[-1])
    return Value(letters.pop(), span.rest, length=span.size, first_index=span.first)


def _span(first: str, last: str) -> _Span:
    """Find the index that runs, the rightmost first: `11` and `1W` share a row and have W columns."""
    for digit in reversed([*re.finditer(r"\d", first)]):
        before, after = first[: digit.start()], first[digit.end() :]
        if last.startswith(before) and last.endswith(after) and first != last:
            end = expression_in(tokens_of(f"${last[len(before) : len(last) - len(after)]}$"))
            if end is not None:
                return _Span((before + after).strip(", "), count_between(int(digit[0]), end), int(digit[0]))
    raise NotUnderstood


def _with_one_gap_closed(items: list[Item]) -> list[Item]:
    """Turn the rows around one ellipsis into a list. Inner lists have the shorter rows, so they go first."""
    gaps = [at for at, item in enumerate(items) if item == _GAP_LINE]
    for height in range(1, _LONGEST_ROW + 1):
        for gap in (gap for gap in gaps if gap >= height):
            row = [*map(_outline, items[gap - height : gap])]
            start, end = gap, gap + 1
            while start >= height and [*map(_outline, items[start - height : start])] == row:
                start -= height
            while [*map(_outline, items[end : end + height])] == row:
                end += height
            if end > gap + 1:
                first, last = items[start : start + height], items[end - height : end]
                with suppress(NotUnderstood):
                    return [*items[:start], _rows(first, last), *items[end:]]
    raise NotUnderstood


def _outline(item: Item) -> object:
    if isinstance(item, Line):
        return [(value.letter, value.size is None) for value in item.values]
    return ("rows", *map(_outline, item.body)) if isinstance(item, Rows) else None


def _rows(first: Sequence[Item], last: Sequence[Item]) -> Rows:
    """The list that has these lines as its first row and its last."""
    spans: list[_Span] = []

    def row_value(top: Value, bottom: Value) -> Value:
        with suppress(NotUnderstood):
            spans.append(_span(top.subscript, bottom.subscript))
            return top._replace(subscript=spans[-1].rest, size=_row_count(top, bottom))
        return top._replace(subscript=top.subscript.rpartition(",")[2])

    def row_item(top: Item, bottom: Item) -> Item:
        if isinstance(top, Line) and isinstance(bottom, Line):
            return Line(tuple(map(row_value, top.values, bottom.values)))
        assert isinstance(top, Rows) and isinstance(bottom, Rows)
        return top._replace(body=tuple(map(row_item, top.body, bottom.body)))

    body = tuple(map(row_item, first, last))
    if not spans:
        raise NotUnderstood
    return Rows(spans[0].size, body, spans[0].first)


def _row_count(top: Value, bottom: Value) -> Term | None:
    """The length of an array in row i, from the first row and the last.

    The rows of a triangle grow or shrink by one.
    """
    if top.size is None or isinstance(top.size, Rest):
        return None
    if isinstance(top.size, int) and not isinstance(bottom.size, int):
        return call("+", Name("i"), top.size - 1)
    if bottom.size == 1 and top.size != 1:
        return call("+", call("-", top.size, Name("i")), 1)
    return top.size
