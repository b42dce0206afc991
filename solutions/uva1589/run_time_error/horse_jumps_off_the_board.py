"""Crashes: a horse's jumps are painted without a bounds check, so one near the edge raises IndexError."""

import sys

WAYS = ((-1, 0), (1, 0), (0, -1), (0, 1))
words = iter(sys.stdin.read().split())
while n := int(next(words)):
    x, y = int(next(words)), int(next(words))
    pieces = [(next(words), int(next(words)), int(next(words))) for _ in range(n)]
    taken = {(r, c) for _, r, c in pieces}
    hit = [[False] * 10 for _ in range(11)]
    for kind, r, c in pieces:
        for dr, dc in WAYS:
            if kind == "H":
                if (r + dr, c + dc) not in taken:
                    hit[r + 2 * dr + dc][c + 2 * dc + dr] = True
                    hit[r + 2 * dr - dc][c + 2 * dc - dr] = True
                continue
            i, j, passed = r + dr, c + dc, 0
            while 1 <= i <= 10 and 1 <= j <= 9:
                hit[i][j] |= passed == (kind == "C")
                passed += (i, j) in taken
                i, j = i + dr, j + dc
    steps = [(x + dr, y + dc) for dr, dc in WAYS]
    print("YES" if all(hit[r][c] for r, c in steps if 1 <= r <= 3 and 4 <= c <= 6) else "NO")
