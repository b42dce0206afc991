"""Wrong: pieces are stored by kind, so the second chariot, horse or cannon replaces the first."""

import sys


def hits(kind: str, x: int, y: int, where: dict[str, tuple[int, int]]) -> bool:
    r, c = where[kind]
    if kind == "H":
        leg = (r + int((x - r) / 2), c + int((y - c) / 2))
        return abs((x - r) * (y - c)) == 2 and leg not in where.values()
    if (r == x) == (c == y):
        return False
    low, high = sorted([(r, c), (x, y)])
    between = [p for p in where.values() if low < p < high and (p[0] == r == x or p[1] == c == y)]
    return len(between) == (kind == "C")


data = iter(sys.stdin.read().split())
while n := int(next(data)):
    gx, gy = int(next(data)), int(next(data))
    where = {next(data): (int(next(data)), int(next(data))) for _ in range(n)}
    moves = [(x, y) for x in (1, 2, 3) for y in (4, 5, 6) if abs(x - gx) + abs(y - gy) == 1]
    print("YES" if all(any(hits(k, x, y, where) for k in where) for x, y in moves) else "NO")
