"""Wrong: the branch for a vertical five forgets to note the win, so a 0 follows the answer."""

import sys


def five(grid: dict[tuple[int, int], int], r: int, c: int, dr: int, dc: int) -> bool:
    same = [grid.get((r + k * dr, c + k * dc)) == grid[r, c] for k in range(-1, 6)]
    return all(same[1:6]) and not same[0] and not same[6]


numbers = map(int, sys.stdin.read().split())
for _ in range(next(numbers)):
    grid = {(r, c): stone for r in range(1, 20) for c in range(1, 20) if (stone := next(numbers))}
    won = False
    for (r, c), colour in grid.items():
        if five(grid, r, c, 0, 1):
            print(f"{colour}\n{r} {c}")
            won = True
        if five(grid, r, c, 1, 0):
            print(f"{colour}\n{r} {c}")
        if five(grid, r, c, 1, 1) or five(grid, r, c, -1, 1):
            print(f"{colour}\n{r} {c}")
            won = True
    if not won:
        print(0)
