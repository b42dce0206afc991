"""A layout with nothing known of its values: how many tokens each line has, and how many lines each list."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto

from msgspec import Struct

from ojharness.contract.language.pictures import Picture
from ojharness.inference.layout.formulas import Formula


class Until(Struct, frozen=True):
    """The end of a list: these words, or with none the end of the file."""

    words: tuple[bytes, ...] = ()

    @property
    def text(self) -> str:
        return f"until {b' '.join(self.words).decode() or 'EOF'}"


class Rest(Enum):
    """What runs to the end of its line."""

    VALUES = auto()
    TEXT = auto()
    WORD = auto()  # One word, or none.


class Run(Struct, frozen=True):
    """The part of a line that has no fixed number of single values."""

    name: str
    extent: Formula | Until | Rest

    @property
    def is_array(self) -> bool:
        return self.extent not in (Rest.TEXT, Rest.WORD)


class LineShape(Struct, frozen=True):
    """Single values, perhaps with a run among them. With neither, it is a blank line."""

    head: tuple[str, ...] = ()
    run: Run | None = None
    tail: tuple[str, ...] = ()
    picture: Picture | None = None  # If it is one value or array on a line such as `a = [1,2], k = 3`.

    @property
    def singles(self) -> tuple[str, ...]:
        """The names that hold one value each."""
        return (*self.head, *([self.run.name] if self.run and not self.run.is_array else []), *self.tail)


class TaggedShape(Struct, frozen=True):
    """A line whose first token picks the shape of the rest."""

    variants: tuple[tuple[bytes, LineShape], ...]


class ListShape(Struct, frozen=True):
    """Rows of one or more lines each."""

    name: str
    extent: Formula | Until
    body: tuple[Shape, ...]
    picture: Picture | None = None  # If its rows are on one line, as in `[[1,2],[3,4]]`.

    @property
    def row(self) -> LineShape | None:
        """The shape of a row, if that is one plain line."""
        return self.body[0] if len(self.body) == 1 and isinstance(self.body[0], LineShape) else None


Shape = LineShape | TaggedShape | ListShape
Layout = tuple[Shape, ...]

BLANK = LineShape()


def by_lines(layout: Layout) -> Iterator[Shape | list[LineShape | ListShape]]:
    """The shapes of a layout, with those that share a line with brackets or commas as one list."""
    shared: list[LineShape | ListShape] = []
    for shape in layout:
        if isinstance(shape, TaggedShape) or not shape.picture:
            yield shape
            continue
        shared.append(shape)
        if shape.picture.after is not None:
            yield shared
            shared = []


def nodes_in(layout: Layout) -> Iterator[LineShape | ListShape]:
    """Every line and list of a layout, at any depth, in reading order."""
    for shape in layout:
        if isinstance(shape, TaggedShape):
            yield from (line for _, line in shape.variants)
        else:
            yield shape
            yield from nodes_in(shape.body if isinstance(shape, ListShape) else ())


def lists_in(layout: Layout) -> Iterator[Run | ListShape]:
    """Every array and list of rows, at any depth."""
    for node in nodes_in(layout):
        if isinstance(node, ListShape):
            yield node
        elif node.run and node.run.is_array:
            yield node.run


def counts_in(layout: Layout) -> list[Formula]:
    """The count of each list that has one."""
    return [node.extent for node in lists_in(layout) if isinstance(node.extent, Formula)]
