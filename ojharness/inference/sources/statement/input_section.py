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
        self._least_cost = 4.0  # A layout further from the words than this is not theirs.
        self.best: Described | None = None

    def extend(self, items: tuple[Item, ...], done: int, cost: float) -> None:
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
                if not samples.lack_a_value:
                    self.best, self._least_cost = found, cost + more

    def _framings(self, items: tuple[Item, ...]) -> Iterator[tuple[tuple[Item, ...], bool, float]]:
        """The lines as one case, or as one of many."""
        first, *rest = items
        unsaid = 0.0 if self._says_cases else 1.0
        is_counted = isinstance(first, Line) and len(first.values) == 1 and first.values[0].size is None
        if isinstance(first, Line) and is_counted and rest:
            counter = first.values[0]._replace(letter=first.values[0].letter or "cases")
            is_listed = len(rest) == 1 and isinstance(rest[0], Rows) and rest[0].size == _variable(counter)
            if is_listed and self._says_cases:
                yield items, True, 0.0
            yield (Line((counter,)), Rows(_variable(counter), tuple(rest))), True, unsaid
        yield items, False, 0.5 - unsaid / 2
        if isinstance(first, Line):
            for closing in {tuple(lines[-1].split()) for lines in self._samples if lines}:
                if set(closing) <= {b"0", b"-1", b"#", b"END"}:
                    yield (Rows(Until(closing), items),), True, 0.3 + unsaid
            yield (Rows(Until(), items),), True, 0.7 + 2 * unsaid

    def _choices(self, piece: Piece, before: tuple[Item, ...]) -> Iterator[_Choice]:
        sizes = [_variable(value) for value in _singles(before) if value.letter][-4:]
        yield _Choice((), 1.5 if piece.values else 0.6 if piece.rows is not None else 0.0)
        if piece.rows is not None:
            yield from (_Choice((Rows(piece.rows, (kinds,)),), -0.2) for kinds in self._kinds(piece))
        for values, cost in _value_lists(piece, sizes):
            for items, more in _broken_into_lines(values):
                if piece.rows is None:
                    yield _Choice(items, cost + more)
                    continue
                yield _Choice((Rows(piece.rows, items),), cost + more)
                if isinstance(piece.rows, int) or self._says_cases:
                    yield _Choice(items, cost + more + 0.4)
                if len(items) > 1:  # What follows the rows was not given a line of its own.
                    yield _Choice((Rows(piece.rows, items[:1]), *items[1:]), cost + more + 0.1)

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
        yield named[:length], 0.5 * (len(named) - length)
    for at in range(len(named) - 1):
        yield named[:at] + named[at + 1 :], 0.7
    for length in range(1, len(piece.others) + 1):
        yield named + piece.others[:length], 0.3 + 0.05 * length
    for more in range(1, _WIDEST_LINE - len(named)):
        is_said = len(named) + more == piece.width
        yield named + (unnamed,) * more, -0.1 if is_said else 0.6 + 0.3 * bool(named)
        if named:
            yield (unnamed,) * more + named, 0.2 if is_said else 1.0
    *head, last = named or (unnamed,)
    if last.size is None and last.length is None:
        is_likely = last.letter in piece.indexed and piece.rows is None
        own = [_variable(value) for value in head if value.letter and value.size is None][-1:]
        for rank, size in enumerate(own + sizes[::-1]):
            cost = (-0.1 if is_likely else 0.5) + 0.02 * rank + 0.05 * (size != Name("n"))
            yield (*head, last._replace(size=size)), cost
            yield (*head, last._replace(size=call("-", size, 1))), cost + 0.5
        yield (*head, last._replace(size=Rest.WORD)), 0.4
        yield (*head, last._replace(size=Rest.TEXT)), 1.2 if piece.has_text else 3.5
    if last.length is not None:
        yield (*head, last._replace(size=last.length, length=None)), 0.2
    elif last.size is not None and not isinstance(last.size, Rest):
        yield (*head, last._replace(size=None, length=last.size)), 0.3
    if named and last.size is None:
        yield (*named, unnamed._replace(size=_variable(last))), 1.0


def _broken_into_lines(values: tuple[Value, ...]) -> Iterator[tuple[tuple[Item, ...], float]]:
    """On one line; on two or three; or with a list that has a line for each element."""
    yield (Line(values),), 0.0
    for cut in range(1, len(values)):
        yield (Line(values[:cut]), Line(values[cut:])), 0.3
        for second in islice(range(cut + 1, len(values)), 2):
            yield (Line(values[:cut]), Line(values[cut:second]), Line(values[second:])), 0.7
    for at, value in enumerate(values):
        if value.size is not None and not isinstance(value.size, Rest):
            row = Line((value._replace(size=None), *values[at + 1 :]))
            yield (*([Line(values[:at])] if at else []), Rows(value.size, (row,), value.first_index)), 0.4
            break
