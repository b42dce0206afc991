"""The layout that an input section describes in words.

The section is cut where it turns to a new line. Each piece names some values, and could be a few different
lines. The samples decide among those, one piece after another.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ojharness.inference.layout.shapes import Rest, Until
from ojharness.inference.layout.walk import Misfit, Walker
from ojharness.inference.samples import Samples
from ojharness.inference.sources.statement.arithmetic import NotUnderstood
from ojharness.inference.sources.statement.kinds import kinds_in
from ojharness.inference.sources.statement.mentions import Piece, pieces_of, says_cases
from ojharness.inference.sources.statement.sentences import Sentence
from ojharness.inference.sources.statement.sketch import Described, Item, Kinds, Line, Rows, Value, described
from ojharness.inference.terms import Name, Term, call

_MOST_TRIES = 1500
_WIDEST_LINE = 8
_RECENT_SIZES = 4  # So many of the latest single values are tried as the length of a list.

# The cost of each way in which a layout departs from the words. One below 0 is for what the words confirm.
_MOST_COST = 4.0  # A layout further from the words than this is not theirs.
_UNSAID_CASES, _IGNORED_CASES = 1.0, 0.5
_CLOSING_LINE, _UNTIL_EOF = 0.3, 0.7
_SKIPPED_VALUES, _SKIPPED_ROWS = 1.5, 0.6  # For a piece that gives no line.
_KINDS_OF_ROW, _ROWS_AS_ONE, _ROWS_THEN_LINES = -0.2, 0.4, 0.1
_DROPPED_LAST, _DROPPED_INNER = 0.5, 0.7  # For a name that is left out.
_IN_PASSING, _EACH_IN_PASSING = 0.3, 0.05  # For taking names that are only mentioned.
_SAID_AFTER, _UNSAID_AFTER, _AFTER_NAMED = -0.1, 0.6, 0.3  # For unnamed values that end a line,
_SAID_BEFORE, _UNSAID_BEFORE = 0.2, 1.0  # or begin it.
_INDEXED_ARRAY, _PLAIN_ARRAY, _UNNAMED_ARRAY = -0.1, 0.5, 1.0
_OLDER_SIZE, _SIZE_NOT_N, _SIZE_LESS_ONE = 0.02, 0.05, 0.5
_OPTIONAL_WORD, _SAID_TEXT, _UNSAID_TEXT = 0.4, 1.2, 3.5
_WORD_AS_ARRAY, _ARRAY_AS_WORD = 0.2, 0.3
_TWO_LINES, _THREE_LINES, _ARRAY_AS_ROWS = 0.3, 0.7, 0.4


class _Choice(NamedTuple):
    """One way to take a piece."""

    items: tuple[Item, ...]
    cost: float


def layout_described(sentences: Sequence[Sentence], samples: Sequence[list[bytes]]) -> Described | None:
    """The layout that fits the samples and is closest to the words."""
    section = [one for one in sentences if one.part == "input"]
    search = _Search(pieces_of(section), sentences, samples, says_cases(section))
    search.extend((), 0, 0.0)
    return search.best


class _Search:
    """Depth first through the choices for each piece, dropping those that the samples' first lines refute."""

    def __init__(
        self,
        pieces: list[Piece],
        sentences: Sequence[Sentence],
        samples: Sequence[list[bytes]],
        says_cases: bool,
    ) -> None:
        self._pieces, self._sentences = pieces, sentences
        self._samples, self._says_cases = samples, says_cases
        self._tries = 0
        self._least_cost = _MOST_COST
        self.best: Described | None = None

    def extend(self, items: tuple[Item, ...], done: int, cost: float) -> None:
        """Try each way to go on from `items`, which stand for the first `done` pieces."""
        if done == len(self._pieces):
            self._finish(items, cost)
            return
        piece = self._pieces[done]
        for choice in sorted(self._choices(piece, items), key=lambda one: one.cost):
            if cost + choice.cost >= self._least_cost or self._tries > _MOST_TRIES:
                return
            self._tries += 1
            if not choice.items or self._begins_samples((*items, *choice.items)):
                self.extend((*items, *choice.items), done + 1, cost + choice.cost)

    def _begins_samples(self, items: tuple[Item, ...]) -> bool:
        try:
            layout = described(items).layout
            for lines in self._samples:
                Walker(lines, 0).read(layout, {}, {})
        except (NotUnderstood, Misfit):
            return False
        return True

    def _finish(self, items: tuple[Item, ...], cost: float) -> None:
        for whole, has_cases, more in self._framings(items) if items else ():
            if cost + more < self._least_cost:
                try:
                    found = described(whole, has_cases=has_cases)
                    samples = Samples(found.layout, False, self._samples)
                except (NotUnderstood, Misfit):
                    continue
                if not samples.has_empty_value:
                    self.best, self._least_cost = found, cost + more

    def _framings(self, items: tuple[Item, ...]) -> Iterator[tuple[tuple[Item, ...], bool, float]]:
        """Take the lines as one case, or as one of many: the items, whether it has cases, and the cost."""
        first, *rest = items
        unsaid = 0.0 if self._says_cases else _UNSAID_CASES
        is_counted = isinstance(first, Line) and len(first.values) == 1 and first.values[0].size is None
        if isinstance(first, Line) and is_counted and rest:
            counter = first.values[0]._replace(letter=first.values[0].letter or "cases")
            is_listed = len(rest) == 1 and isinstance(rest[0], Rows) and rest[0].size == _variable(counter)
            if is_listed and self._says_cases:
                yield items, True, 0.0
            yield (Line((counter,)), Rows(_variable(counter), tuple(rest))), True, unsaid
        yield items, False, _IGNORED_CASES if self._says_cases else 0.0
        if isinstance(first, Line):
            for closing in {tuple(lines[-1].split()) for lines in self._samples if lines}:
                if set(closing) <= {b"0", b"-1", b"#", b"END"}:
                    yield (Rows(Until(closing), items),), True, _CLOSING_LINE + unsaid
            yield (Rows(Until(), items),), True, _UNTIL_EOF + 2 * unsaid

    def _choices(self, piece: Piece, before: tuple[Item, ...]) -> Iterator[_Choice]:
        sizes = [_variable(value) for value in _singles(before) if value.letter][-_RECENT_SIZES:]
        if piece.values:
            yield _Choice((), _SKIPPED_VALUES)
        else:
            yield _Choice((), 0.0 if piece.rows is None else _SKIPPED_ROWS)
        if piece.rows is not None:
            yield from (_Choice((Rows(piece.rows, (kinds,)),), _KINDS_OF_ROW) for kinds in self._kinds(piece))
        for values, cost in _value_lists(piece, sizes):
            for items, more in _broken_into_lines(values):
                if piece.rows is None:
                    yield _Choice(items, cost + more)
                    continue
                yield _Choice((Rows(piece.rows, items),), cost + more)
                if isinstance(piece.rows, int) or self._says_cases:
                    yield _Choice(items, cost + more + _ROWS_AS_ONE)
                if len(items) > 1:  # What follows the rows was not given a line of its own.
                    yield _Choice((Rows(piece.rows, items[:1]), *items[1:]), cost + more + _ROWS_THEN_LINES)

    def _kinds(self, piece: Piece) -> Iterator[Kinds]:
        later = [one for one in self._sentences if one.part == "input" and one.number >= piece.sentence]
        story = [one for one in self._sentences if one.part == "story"]
        yield from filter(None, (kinds_in(sentences, self._samples) for sentences in (later, story)))


def _variable(value: Value) -> Term:
    return call("sub", Name(value.letter), Name(value.subscript)) if value.subscript else Name(value.letter)


def _singles(items: Sequence[Item]) -> Iterator[Value]:
    for item in items:
        if isinstance(item, Line):
            yield from (value for value in item.values if value.size is None and value.length is None)


def _value_lists(piece: Piece, sizes: list[Term]) -> Iterator[tuple[tuple[Value, ...], float]]:
    """The values that a piece may stand for, with how far each list is from its words."""
    unnamed = Value(sentence=piece.sentence)
    named = piece.values[:_WIDEST_LINE]
    for length in range(len(named), 0, -1):
        yield named[:length], _DROPPED_LAST * (len(named) - length)
    for at in range(len(named) - 1):
        yield named[:at] + named[at + 1 :], _DROPPED_INNER
    for length in range(1, len(piece.others) + 1):
        yield named + piece.others[:length], _IN_PASSING + _EACH_IN_PASSING * length
    for more in range(1, _WIDEST_LINE - len(named)):
        is_said = len(named) + more == piece.width
        unsaid = _UNSAID_AFTER + _AFTER_NAMED if named else _UNSAID_AFTER
        yield named + (unnamed,) * more, _SAID_AFTER if is_said else unsaid
        if named:
            yield (unnamed,) * more + named, _SAID_BEFORE if is_said else _UNSAID_BEFORE
    *head, last = named or (unnamed,)
    if last.size is None and last.length is None:
        is_likely = last.letter in piece.indexed and piece.rows is None
        own = [_variable(value) for value in head if value.letter and value.size is None][-1:]
        for rank, size in enumerate(own + sizes[::-1]):
            cost = (_INDEXED_ARRAY if is_likely else _PLAIN_ARRAY) + _OLDER_SIZE * rank
            if size != Name("n"):
                cost += _SIZE_NOT_N
            yield (*head, last._replace(size=size)), cost
            yield (*head, last._replace(size=call("-", size, 1))), cost + _SIZE_LESS_ONE
        yield (*head, last._replace(size=Rest.WORD)), _OPTIONAL_WORD
        yield (*head, last._replace(size=Rest.TEXT)), _SAID_TEXT if piece.has_text else _UNSAID_TEXT
    if last.length is not None:
        yield (*head, last._replace(size=last.length, length=None)), _WORD_AS_ARRAY
    elif last.size is not None and not isinstance(last.size, Rest):
        yield (*head, last._replace(size=None, length=last.size)), _ARRAY_AS_WORD
    if named and last.size is None:
        yield (*named, unnamed._replace(size=_variable(last))), _UNNAMED_ARRAY


def _broken_into_lines(values: tuple[Value, ...]) -> Iterator[tuple[tuple[Item, ...], float]]:
    """Lay values out on one line, on two or three, or with a line for each element of a list."""
    yield (Line(values),), 0.0
    for cut in range(1, len(values)):
        yield (Line(values[:cut]), Line(values[cut:])), _TWO_LINES
        for second in islice(range(cut + 1, len(values)), 2):
            yield (Line(values[:cut]), Line(values[cut:second]), Line(values[second:])), _THREE_LINES
    for at, value in enumerate(values):
        if value.size is not None and not isinstance(value.size, Rest):
            row = Line((value._replace(size=None), *values[at + 1 :]))
            heading = [Line(values[:at])] if at else []
            yield (*heading, Rows(value.size, (row,), value.first_index)), _ARRAY_AS_ROWS
            break
