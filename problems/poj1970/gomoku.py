"""The board of The Game, as one integer of bits for each colour.

Point (row, col) is bit (row - 1) * 20 + (col - 1). The twentieth bit of a row is always clear, so a shift
moves every stone one step along a line, and no run wraps round an edge.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, TypedDict

Point = tuple[int, int]

SIZE = 19
STRIDE = SIZE + 1
BLACK, WHITE = 1, 2
COLOURS = {BLACK: "black", WHITE: "white"}
# Each direction leads away from the stone that the answer names.
DIRECTIONS = {"horizontal": (0, 1), "vertical": (1, 0), "falling": (1, 1), "rising": (-1, 1)}
SHIFTS = {name: abs(down * STRIDE + right) for name, (down, right) in DIRECTIONS.items()}
WHOLE_BOARD = sum(((1 << SIZE) - 1) << row * STRIDE for row in range(SIZE))
# Tables that turn the cells of a board into the binary digits of one colour.
DIGITS = {BLACK: bytes.maketrans(b"\0\1\2", b"010"), WHITE: bytes.maketrans(b"\0\1\2", b"001")}


class Case(TypedDict):
    board: list[list[int]]


class Run(NamedTuple):
    """Stones of one colour in a line, which no further stone of that colour extends."""

    colour: int
    direction: str
    start: Point
    length: int

    def point(self, index: int) -> Point:
        """The point `index` steps from the start. It may lie outside the run, or off the board."""
        down, right = DIRECTIONS[self.direction]
        return self.start[0] + index * down, self.start[1] + index * right

    def points(self) -> list[Point]:
        return [self.point(index) for index in range(self.length)]


def on_board(point: Point) -> bool:
    return 1 <= point[0] <= SIZE and 1 <= point[1] <= SIZE


def bit(point: Point) -> int:
    return 1 << ((point[0] - 1) * STRIDE + point[1] - 1)


def unpack(case: Case) -> dict[int, int]:
    """The stones of each colour."""
    cells = b"\0".join(map(bytes, case["board"]))[::-1]
    return {colour: int(cells.translate(digits), 2) for colour, digits in DIGITS.items()}


def pack(stones: dict[int, int]) -> Case:
    # Reading binary digits as hexadecimal gives every point a digit of its own to add in.
    digits = int(f"{stones[BLACK]:b}", 16) + 2 * int(f"{stones[WHITE]:b}", 16)
    cells = f"{digits:0{SIZE * STRIDE}x}".encode()[::-1].translate(bytes.maketrans(b"012", b"\0\1\2"))
    return {"board": [list(cells[start : start + SIZE]) for start in range(0, SIZE * STRIDE, STRIDE)]}


def fives_along(stones: int, shift: int) -> int:
    """The lowest bit of every run of exactly five in one direction."""
    pairs = stones & (stones >> shift)
    five_or_more = pairs & (pairs >> 2 * shift) & (pairs >> 3 * shift)
    return five_or_more and five_or_more & ~(five_or_more << shift) & ~(five_or_more >> shift)


def runs(stones: dict[int, int], shortest: int) -> Iterator[Run]:
    """Every run of at least `shortest` stones."""
    for colour, own in stones.items():
        for direction, shift in SHIFTS.items():
            heads = own & ~(own << shift)
            for index in range(1, shortest):
                heads &= own >> index * shift
            while heads:
                head = (heads & -heads).bit_length() - 1
                heads &= heads - 1
                length = shortest
                while own >> (head + length * shift) & 1:
                    length += 1
                # The lowest bit of a rising run is its top stone, and the run starts at the other end.
                row, col = divmod(head + (length - 1) * shift if direction == "rising" else head, STRIDE)
                yield Run(colour, direction, (row + 1, col + 1), length)


def fives(stones: dict[int, int]) -> list[Run]:
    return [run for run in runs(stones, 5) if run.length == 5]
