"""A layout as a statement describes it, and its translation into shapes that can read the samples."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from ojharness.inference.layout.formulas import Formula, position_in
from ojharness.inference.layout.shapes import (
    Layout,
    LineShape,
    ListShape,
    Rest,
    Run,
    Shape,
    TaggedShape,
    Until,
)
from ojharness.inference.sources.statement.arithmetic import NotUnderstood, simplified
from ojharness.inference.sources.statement.formulas import base_of, subscripts_of
from ojharness.inference.sources.statement.names import Declared, Names, is_index
from ojharness.inference.terms import Call, Name, Term, call


class Value(NamedTuple):
    """A single value, or with a `size` a list on one line. It need not have a name."""

    letter: str = ""
    subscript: str = ""
    size: Term | Rest | None = None
    length: Term | None = None  # Of a word that is given character by character.
    first_index: int = 1
    sentence: int = -1


class Line(NamedTuple):
    """The values of one line."""

    values: tuple[Value, ...]


class Kinds(NamedTuple):
    """A line whose first token picks what follows."""

    variants: tuple[tuple[str, Line], ...]


class Rows(NamedTuple):
    """Lines that repeat."""

    size: Term | Until
    body: tuple[Item, ...]
    first_index: int = 1


Item = Line | Kinds | Rows


class Described(NamedTuple):
    """A layout, with the statement's names for its values."""

    layout: Layout
    declared: tuple[Declared, ...]
    lengths: tuple[tuple[str, Term], ...] = ()  # Of words, by their slots.
    has_cases: bool = False


def described(items: Sequence[Item], *, has_cases: bool = False) -> Described:
    """Translate a sketch into a layout, with the names of its values.

    Raises NotUnderstood if a count uses a name that has not been read, or a line has two lists.
    """
    builder = _Builder()
    layout = builder.shapes(items)
    return Described(layout, tuple(builder.names.declared), tuple(builder.lengths), has_cases)


class _Builder:
    """Gives each value and list a slot, in reading order."""

    def __init__(self) -> None:
        self.names = Names()
        self.lengths: list[tuple[str, Term]] = []
        self._slots = (f"v{number}" for number in count())
        self._open: list[tuple[str, int]] = []  # The lists around the present line, with their first indices.
        self._readable: set[str] = set()  # The slots that a count may use here.

    def shapes(self, items: Sequence[Item]) -> Layout:
        return tuple(map(self._shape, items))

    def _shape(self, item: Item) -> Shape:
        if isinstance(item, Line):
            return self._line(item)
        if isinstance(item, Kinds):
            return TaggedShape(tuple((tag.encode(), self._line(line, tag)) for tag, line in item.variants))
        extent = item.size if isinstance(item.size, Until) else Formula.of(self._amount(item.size))
        slot, outside = next(self._slots), set(self._readable)
        self._open.append((slot, item.first_index))
        body = self.shapes(item.body)
        self._open.pop()
        self._readable = outside
        return ListShape(slot, extent, body)

    def _line(self, line: Line, tag: str = "") -> LineShape:
        head: list[str] = []
        tail: list[str] = []
        run = None
        for value in line.values:
            slot = next(self._slots)
            if value.length is not None:
                self.lengths.append((slot, self._amount(value.length)))
            if value.size is None:
                (tail if run else head).append(slot)
                self._readable.add(slot)
            elif run:
                raise NotUnderstood
            else:
                run = Run(
                    slot,
                    value.size if isinstance(value.size, Rest) else Formula.of(self._amount(value.size)),
                )
            is_array = value.size not in (None, Rest.TEXT, Rest.WORD)
            first = value.first_index
            if self._open and not is_array and value.length is None:
                _, first = self._open[-1]
            is_listed = is_array or bool(self._open) or value.length is not None
            self.names.declared.append(
                Declared(slot, value.letter, value.subscript, is_listed, value.sentence, first, tag)
            )
        return LineShape(tuple(head), run, tuple(tail))

    def _amount(self, term: Term) -> Term:
        return simplified(self._in_slots(term))

    def _in_slots(self, term: Term) -> Term:
        """Restate a count in slots. Raises NotUnderstood for a name that is not known here."""
        letter = base_of(term)
        if not letter and isinstance(term, Call):
            return Call(term.function, tuple(map(self._in_slots, term.operands)))
        if not letter:
            return term
        if found := [one for one in self.names.find(term) if one.declared.slot in self._readable]:
            return Name(found[-1].declared.slot)
        if is_index(term) and self._open and len(letter) == 1:
            slot, first = self._open[-1]
            return call("+", Name(position_in(slot)), first - 1)
        if len(letter) == 2 and not subscripts_of(term):
            return call("*", *(self._in_slots(Name(one)) for one in letter))
        raise NotUnderstood
