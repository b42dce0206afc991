"""Wrong: the set of occupied points is never emptied, so pieces of earlier cases still block and screen."""

import sys

occupied: set[tuple[int, int]] = set()


def reaches(kind: str, r: int, c: int, x: int, y: int) -> bool:
    if kind == "H":
        if (abs(x - r), abs(y - c)) == (2, 1):
            return ((r + x) // 2, c) not in occupied
        return (abs(x - r), abs(y - c)) == (1, 2) and (r, (c + y) // 2) not in occupied
    if r == x and c != y:
        path = {(r, j) for j in range(min(c, y) + 1, max(c, y))}
    elif c == y and r != x:
        path = {(i, c) for i in range(min(r, x) + 1, max(r, x))}
    else:
        return False
    return len(path & occupied) == (1 if kind == "C" else 0)


get = iter(sys.stdin.read().split()).__next__
while n := int(get()):
    gx, gy = int(get()), int(get())
    pieces = [(get(), int(get()), int(get())) for _ in range(n)]
    occupied.update((r, c) for _, r, c in pieces)
    ways_out = 0
    for x, y in (gx + 1, gy), (gx - 1, gy), (gx, gy + 1), (gx, gy - 1):
        if 1 <= x <= 3 and 4 <= y <= 6:
            ways_out += not any(reaches(kind, r, c, x, y) for kind, r, c in pieces)
    print("NO" if ways_out else "YES")
