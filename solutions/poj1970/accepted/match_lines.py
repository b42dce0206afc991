"""Writes out every line of the board as text, and searches it with a regular expression."""

import re
import sys

SIZE = 19
FIVE = re.compile("(?<!1)1{5}(?!1)|(?<!2)2{5}(?!2)")


def all_lines() -> list[list[tuple[int, int]]]:
    """The points of each row, column and diagonal, from left to right and then from top to bottom."""
    lines: dict[tuple[str, int], list[tuple[int, int]]] = {}
    for col in range(SIZE):
        for row in range(SIZE):
            for key in ("row", row), ("column", col), ("falling", row - col), ("rising", row + col):
                lines.setdefault(key, []).append((row, col))
    return list(lines.values())


def main() -> None:
    lines = all_lines()
    cells = iter(sys.stdin.read().split())
    for _ in range(int(next(cells))):
        board = [[next(cells) for _ in range(SIZE)] for _ in range(SIZE)]
        for line in lines:
            if five := FIVE.search("".join(board[row][col] for row, col in line)):
                row, col = line[five.start()]
                print(board[row][col])
                print(row + 1, col + 1)
                break
        else:
            print(0)


main()
