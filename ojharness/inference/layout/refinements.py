"""What a layout says better once the examples have been read by it."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from ojharness.base.encodings import is_utf8
from ojharness.inference.layout.formulas import LESS_ONE, Formula
from ojharness.inference.layout.line_shapes import LONGEST_TAG
from ojharness.inference.layout.shapes import (
    Layout,
    LineShape,
    ListShape,
    Rest,
    Run,
    Shape,
    TaggedShape,
    lists_in,
)
from ojharness.inference.layout.walk import Table, as_integer, walk_file

_MOST_KINDS = 4
_MANY_ROWS = 12  # So many rows with few first values are queries, even with no data before them.


def refined(layout: Layout, examples: Sequence[list[bytes]]) -> Layout:
    """Adjust a layout by its values: rows may be kinds of query, and a text may be a list of words."""
    columns: dict[str, list[bytes]] = defaultdict(list)

    def see(table: Table) -> None:
        for name, tokens in table.columns.items():
            columns[name] += tokens

    for lines in examples:
        walk_file(layout, lines, see)
    return _refined(layout, columns)


def _refined(layout: Layout, columns: dict[str, list[bytes]]) -> Layout:
    shapes: list[Shape] = []
    for shape in layout:
        if isinstance(shape, ListShape) and not shape.picture:
            tagged = _as_queries(shape, columns, follows_data=any(lists_in(tuple(shapes))))
            shape = replace(shape, body=(tagged,) if tagged else _refined(shape.body, columns))
        elif isinstance(shape, LineShape) and shape.run and _is_words(shape.run, columns):
            shape = replace(shape, run=replace(shape.run, extent=Rest.VALUES))
        shapes.append(shape)
    return tuple(shapes)


def _is_words(run: Run, columns: dict[str, list[bytes]]) -> bool:
    """Whether a text is a list of words: it never starts with a space or has two in a row."""
    return run.extent is Rest.TEXT and all(b" ".join(text.split()) == text for text in columns[run.name])


def _as_queries(rows: ListShape, columns: dict[str, list[bytes]], follows_data: bool) -> TaggedShape | None:
    """Split rows such as `1 i x` and `2 l r` into kinds, each with its own bounds, if they have any."""
    row = rows.row
    if not row or row.run or len(row.head) < 2:
        return None
    first = columns[row.head[0]]
    tags = sorted(set(first))
    if not 2 <= len(tags) <= _MOST_KINDS or len(first) <= len(tags):
        return None
    if all(tag.isdigit() for tag in tags):
        is_tree = isinstance(rows.extent, Formula) and rows.extent.template is LESS_ONE
        if is_tree or len(row.head) < 3 or b"".join(tags) not in b"01234":
            return None
        # The first ends of a few edges are small too, but then so are the second.
        is_wider = any((as_integer(token) or 0) > int(tags[-1]) + 1 for token in columns[row.head[1]])
        if not is_wider or not (follows_data or len(first) >= _MANY_ROWS):
            return None
    elif not all(map(_is_word_tag, tags)) or not follows_data:
        return None
    return TaggedShape(
        tuple(
            (tag, LineShape(tuple(f"{name}v{index}" for name in row.head[1:])))
            for index, tag in enumerate(tags)
        )
    )


def _is_word_tag(tag: bytes) -> bool:
    if not is_utf8(tag) or tag[-1:].isdigit():
        return False
    return tag.decode().isprintable() and len(tag.decode()) <= LONGEST_TAG
