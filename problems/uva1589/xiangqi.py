"""The Xiangqi board, and how its pieces attack."""

from __future__ import annotations

from functools import cache
from typing import TypedDict

Point = tuple[int, int]
Pieces = dict[Point, str]

NAMES = {"G": "red general", "R": "chariot", "H": "horse", "C": "cannon"}
POINTS = tuple((row, col) for row in range(1, 11) for col in range(1, 10))
BLACK_PALACE = tuple((row, col) for row in (1, 2, 3) for col in (4, 5, 6))
RED_PALACE = tuple((row, col) for row in (8, 9, 10) for col in (4, 5, 6))


class Piece(TypedDict):
    kind: str
    row: int
    col: int


class Case(TypedDict):
    n: int
    black_row: int
    black_col: int
    pieces: list[Piece]


def unpack(case: Case) -> tuple[Point, Pieces]:
    """The black general's point, and the red pieces in input order."""
    red = {(piece["row"], piece["col"]): piece["kind"] for piece in case["pieces"]}
    return (case["black_row"], case["black_col"]), red


def pack(general: Point, red: Pieces) -> Case:
    pieces: list[Piece] = [{"kind": kind, "row": row, "col": col} for (row, col), kind in red.items()]
    return {"n": len(pieces), "black_row": general[0], "black_col": general[1], "pieces": pieces}


@cache
def steps(general: Point) -> tuple[Point, ...]:
    """The points of the palace next to the black general."""
    return tuple(p for p in BLACK_PALACE if abs(p[0] - general[0]) + abs(p[1] - general[1]) == 1)


@cache
def path(kind: str, source: Point, target: Point) -> tuple[Point, ...] | None:
    """The points that an attack passes, from its source; None if the piece does not move that way."""
    row, col = source
    down, right = target[0] - row, target[1] - col
    if kind == "H":
        return ((row + int(down / 2), col + int(right / 2)),) if abs(down * right) == 2 else None
    if (down == 0) == (right == 0) or (kind == "G" and right != 0):
        return None
    distance = abs(down + right)
    return tuple((row + i * down // distance, col + i * right // distance) for i in range(1, distance))


def screens_needed(kind: str) -> int:
    return 1 if kind == "C" else 0


def attackers(red: Pieces, target: Point) -> list[Point]:
    """The red pieces that could capture on `target`, once the black general has left its own point."""
    found = []
    for source, kind in red.items():
        between = path(kind, source, target)
        if between is not None and len(red.keys() & between) == screens_needed(kind):
            found.append(source)
    return found


def escapes(general: Point, red: Pieces) -> list[Point]:
    return [step for step in steps(general) if not attackers(red, step)]


def generals_face(general: Point, red: Pieces) -> bool:
    return any(red[source] == "G" for source in attackers(red, general))
