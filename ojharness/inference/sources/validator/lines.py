"""The layout of an input, from the order in which a validator reads values and white space."""

from collections.abc import Sequence
from typing import NamedTuple

from ojharness.inference.layout.formulas import Formula
from ojharness.inference.layout.shapes import Layout, LineShape, ListShape, Run, Shape, Until
from ojharness.inference.sources.validator.script import Gap, Skip


class ByTurn(NamedTuple):
    """What a loop reads at one place in its first turn, in those between, and in its last."""

    first: tuple[Gap, ...]
    middle: tuple[Gap, ...]
    last: tuple[Gap, ...]


# A string is the name of a single value. A ListShape lacks its last newline, which follows it.
Piece = str | Run | ListShape | Gap | ByTurn | Skip


def loop_pieces(name: str, extent: Formula | Until | None, body: Sequence[Piece]) -> list[Piece]:
    """What a loop reads in all: an array or rows, with the white space around. None is an unknown extent."""
    first, middle, last = (_in_turn(body, turn) for turn in range(len(ByTurn._fields)))
    values = [piece for piece in middle if not isinstance(piece, Gap)]
    if isinstance(extent, Formula) and len(values) == 1 and isinstance(value := values[0], str):
        whole, start = [*first, *middle, *last], first.index(value)
        array: list[Piece] = [value, Gap.SPACE, value, Gap.SPACE, value]
        if whole[start : start + len(array)] == array:
            return [*whole[:start], Run(value, extent), *whole[start + len(array) :]]
    is_rows = first == middle and middle[-1:] == [Gap.NEWLINE] and last in (middle, middle[:-1])
    if extent is None or not is_rows or not (row := layout_of(middle)):
        return [Skip()]
    return [ListShape(name, extent, row), *([Gap.NEWLINE] if last == middle else [])]


def layout_of(pieces: Sequence[Piece]) -> Layout | None:
    """The layout that these pieces make. None unless they are whole lines, with single spaces."""
    shapes: list[Shape] = []
    line: list[Piece] = []
    for piece in pieces:
        if piece is not Gap.NEWLINE:
            line.append(piece)
        elif shape := _shape_of(line):
            shapes.append(shape)
            line = []
        else:
            return None
    return None if line else tuple(shapes)


def _in_turn(body: Sequence[Piece], turn: int) -> list[Piece]:
    return [one for piece in body for one in (piece[turn] if isinstance(piece, ByTurn) else [piece])]


def _shape_of(line: list[Piece]) -> Shape | None:
    if len(line) == 1 and isinstance(line[0], ListShape):
        return line[0]
    if any(gap is not Gap.SPACE for gap in line[1::2]) or (line and len(line) % 2 == 0):
        return None
    head: list[str] = []
    tail: list[str] = []
    run: Run | None = None
    for piece in line[::2]:
        if isinstance(piece, str) and (not run or run.is_array):
            (tail if run else head).append(piece)
        elif isinstance(piece, Run) and not run:
            run = piece
        else:
            return None
    return LineShape(tuple(head), run, tuple(tail))
