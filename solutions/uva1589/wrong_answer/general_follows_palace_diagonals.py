"""Wrong: the general may also step along the diagonals drawn in the palace, as an adviser does."""

import sys
from itertools import product

Cell = tuple[int, int]
CENTRE = (2, 5)


def adjacent(a: Cell, b: Cell) -> bool:
    distance = abs(a[0] - b[0]) + abs(a[1] - b[1])
    return distance == 1 or (distance == 2 and CENTRE in (a, b))


def threatens(kind: str, a: Cell, b: Cell, cells: list[Cell]) -> bool:
    dr, dc = b[0] - a[0], b[1] - a[1]
    if kind == "H":
        return dr * dr + dc * dc == 5 and (a[0] + int(dr / 2), a[1] + int(dc / 2)) not in cells
    if a == b or dr * dc:
        return False
    axis = 0 if dr == 0 else 1
    return sum(c[axis] == a[axis] and min(a, b) < c < max(a, b) for c in cells) == int(kind == "C")


tokens = sys.stdin.read().split()
at = 0
while (n := int(tokens[at])) > 0:
    king, *cells = [(int(tokens[i + 1]), int(tokens[i + 2])) for i in range(at, at + 3 * n + 3, 3)]
    kinds = tokens[at + 3 : at + 3 * n + 3 : 3]
    at += 3 * n + 3
    for to in product((1, 2, 3), (4, 5, 6)):
        if adjacent(king, to) and not any(threatens(kinds[i], cells[i], to, cells) for i in range(n)):
            print("NO")
            break
    else:
        print("YES")
