"""Too slow: it tries every set of five stones of a colour, and 100 stones have 75 million of those."""

from itertools import combinations

STEPS = ((1, 0), (0, 1), (1, 1), (1, -1))


def solve(board: list[list[str]]) -> str:
    for colour in "12":
        stones = [(x, y) for x in range(19) for y in range(19) if board[y][x] == colour]
        for five in combinations(stones, 5):
            x, y = five[0]
            for dx, dy in STEPS:
                before, *line, after = [(x + k * dx, y + k * dy) for k in range(-1, 6)]
                if list(five) == line and before not in stones and after not in stones:
                    return f"{colour}\n{y + 1} {x + 1}"
    return "0"


for _ in range(int(input())):
    print(solve([input().split() for _ in range(19)]))
