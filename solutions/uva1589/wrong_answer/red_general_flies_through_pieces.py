"""Wrong: the red general covers its whole column, whatever stands in the way."""

import sys


class Position:
    def __init__(self, pieces: list[list[str]]) -> None:
        self.kinds = {(int(r), int(c)): kind for kind, r, c in pieces}

    def count(self, r: int, c: int, x: int, y: int) -> int:
        box = [(i, j) for i in range(min(r, x), max(r, x) + 1) for j in range(min(c, y), max(c, y) + 1)]
        return sum(point in self.kinds for point in box[1:-1])

    def covers(self, r: int, c: int, x: int, y: int) -> bool:
        kind = self.kinds[r, c]
        if kind == "G":
            return c == y
        if kind == "H":
            leg = r + int((x - r) / 2), c + int((y - c) / 2)
            return abs((x - r) * (y - c)) == 2 and leg not in self.kinds
        return (r == x) != (c == y) and self.count(r, c, x, y) == "RC".index(kind)

    def safe(self, x: int, y: int) -> bool:
        return x in (1, 2, 3) and y in (4, 5, 6) and not any(self.covers(r, c, x, y) for r, c in self.kinds)


lines = iter([line.split() for line in sys.stdin if line.strip()])
for header in lines:
    n, x, y = map(int, header)
    if n:
        p = Position([next(lines) for _ in range(n)])
        print("NO" if p.safe(x - 1, y) or p.safe(x + 1, y) or p.safe(x, y - 1) or p.safe(x, y + 1) else "YES")
