"""Wrong: along a row, any piece in a column between the two ends counts as a blocker, whatever its row."""

import sys
from typing import NamedTuple


class Piece(NamedTuple):
    kind: str
    x: int
    y: int


def attacks(p: Piece, x: int, y: int, pieces: list[Piece]) -> bool:
    if p.kind == "H":
        leg = (p.x + int((x - p.x) / 2), p.y + int((y - p.y) / 2))
        return abs((x - p.x) * (y - p.y)) == 2 and all((q.x, q.y) != leg for q in pieces)
    if p.y == y and p.x != x:
        blockers = sum(q.y == y and min(x, p.x) < q.x < max(x, p.x) for q in pieces)
    elif p.x == x and p.y != y:
        blockers = sum(min(y, p.y) < q.y < max(y, p.y) for q in pieces)
    else:
        return False
    return blockers == (1 if p.kind == "C" else 0)


tokens = iter(sys.stdin.read().split())
while count := int(next(tokens)):
    bx, by = int(next(tokens)), int(next(tokens))
    red = [Piece(next(tokens), int(next(tokens)), int(next(tokens))) for _ in range(count)]
    answer = "YES"
    for x, y in (bx - 1, by), (bx + 1, by), (bx, by - 1), (bx, by + 1):
        if 1 <= x <= 3 and 4 <= y <= 6 and not any(attacks(p, x, y, red) for p in red):
            answer = "NO"
    print(answer)
