"""Too slow: a chess engine that searches ten moves deep, without pruning, where two would do."""

import sys
from collections.abc import Iterator

Point = tuple[int, int]
WAYS = ((-1, 0), (1, 0), (0, -1), (0, 1))
DEPTH = 10


def red_moves(red: dict[Point, str], king: Point) -> Iterator[tuple[Point, Point]]:
    for (r, c), kind in red.items():
        for dr, dc in WAYS:
            if kind == "H":
                if (r + dr, c + dc) not in red and (r + dr, c + dc) != king:
                    yield from (((r, c), (r + 2 * dr + s * dc, c + 2 * dc + s * dr)) for s in (1, -1))
                continue
            jumped = 0
            for k in range(1, 10):
                to = (r + k * dr, c + k * dc)
                if to == king and jumped == (kind == "C"):
                    yield (r, c), to
                if to in red or to == king:
                    jumped += 1
                elif not jumped and (kind != "G" or (k == 1 and to[0] >= 8 and 4 <= to[1] <= 6)):
                    yield (r, c), to


def survives(red: dict[Point, str], king: Point, depth: int) -> int:
    """How many moves black, who is to move, can last."""
    best = 0
    for dr, dc in WAYS if depth else ():
        to = (king[0] + dr, king[1] + dc)
        if not (1 <= to[0] <= 3 and 4 <= to[1] <= 6):
            continue
        left = {p: kind for p, kind in red.items() if p != to}
        worst = depth
        for a, b in red_moves(left, to):
            if b == to:
                worst = 0
            elif b not in left and 1 <= b[0] <= 10 and 1 <= b[1] <= 9:
                after = {b if p == a else p: kind for p, kind in left.items()}
                worst = min(worst, 2 + survives(after, to, depth - 2))
        best = max(best, worst)
    return best


words = iter(sys.stdin.read().split())
while n := int(next(words)):
    general = int(next(words)), int(next(words))
    pieces = [(next(words), int(next(words)), int(next(words))) for _ in range(n)]
    print("NO" if survives({(r, c): kind for kind, r, c in pieces}, general, DEPTH) else "YES")
