"""Where each name stands in a layout, and whether the layout is a file of cases."""

from collections.abc import Iterator
from typing import NamedTuple

from ojharness.inference.draft import Cases
from ojharness.inference.facts import length_of
from ojharness.inference.layout.formulas import Formula, position_in
from ojharness.inference.layout.shapes import (
    BLANK,
    Layout,
    LineShape,
    ListShape,
    Run,
    TaggedShape,
    Until,
    counts_in,
)
from ojharness.inference.layout.walk import FILE, variant_name
from ojharness.inference.terms import Name, Term, call


class Place(NamedTuple):
    """A name of values, with what holds them."""

    name: str
    table: str  # The name under which the survey has its table.
    holder: Run | ListShape | None  # The innermost list, the cases aside.
    run: Run | None = None  # If it is the run of its line.

    @property
    def in_array(self) -> bool:
        return isinstance(self.holder, Run)

    @property
    def length(self) -> Term:
        """The subject of the bounds on its length, if it is a word."""
        if isinstance(self.holder, Run) and not isinstance(self.holder.extent, Formula):
            return call("width", Name(self.name))
        return length_of(self.name)

    @property
    def own_counts(self) -> tuple[str, ...]:
        """The names that count the list which holds it."""
        return self.holder.extent.names if self.holder and isinstance(self.holder.extent, Formula) else ()


def places_in(layout: Layout, table: str = FILE, holder: ListShape | None = None) -> Iterator[Place]:
    """The place of each value of a layout, in reading order."""
    for shape in layout:
        if isinstance(shape, ListShape):
            yield from places_in(shape.body, shape.name, shape)
        elif isinstance(shape, TaggedShape):
            for tag, line in shape.variants:
                yield from places_in((line,), variant_name(table, tag), holder)
        else:
            yield from (Place(name, table, holder) for name in shape.head)
            run = shape.run
            if run and run.is_array:
                yield Place(run.name, run.name, run, run)
            elif run:
                yield Place(run.name, table, holder, run)
            yield from (Place(name, table, holder) for name in shape.tail)


def as_cases(layout: Layout) -> tuple[Cases, Layout] | None:
    """The frame and the layout of one case, if the file is nothing but a list that could be cases."""
    rows = layout[-1] if layout else None
    if not isinstance(rows, ListShape) or rows.picture or isinstance(rows.body[0], TaggedShape):
        return None
    if isinstance(rows.extent, Until):
        count, opening = "", Layout()
    elif rows.extent.is_name:
        count, opening = rows.extent.names[0], (LineShape(rows.extent.names),)
    else:
        return None
    used = {name for formula in counts_in(rows.body) for name in formula.names}
    if layout[:-1] != opening or used & {count, position_in(rows.name)}:
        return None
    if rows.body[0] == BLANK and rows.body[1:]:
        return Cases(rows, count, "before"), rows.body[1:]
    if rows.body[-1] == BLANK and rows.body[1:]:
        has_closing_line = opening == () and rows.extent != Until()
        return Cases(rows, count, "after" if has_closing_line else "between"), rows.body[:-1]
    return Cases(rows, count), rows.body
