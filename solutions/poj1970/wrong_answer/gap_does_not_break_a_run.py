"""Wrong: stones are grouped by line and colour, and empty points between them go unnoticed."""

import sys
from itertools import groupby

KEYS = ((1, 0), (0, 1), (1, -1), (1, 1))


def solve(stones: list[tuple[int, int, str]]) -> str:
    for a, b in KEYS:
        in_lines = sorted((a * row + b * col, col, row, colour) for row, col, colour in stones)
        for _, group in groupby(in_lines, key=lambda stone: (stone[0], stone[3])):
            run = list(group)
            if len(run) == 5:
                _, col, row, colour = run[0]
                return f"{colour}\n{row} {col}"
    return "0"


for _ in range(int(sys.stdin.readline())):
    rows = [sys.stdin.readline().split() for _ in range(19)]
    print(solve([(r, c, v) for r, row in enumerate(rows, 1) for c, v in enumerate(row, 1) if v != "0"]))
