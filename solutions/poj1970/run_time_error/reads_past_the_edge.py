"""Crashes: a run is followed without a check for the bottom and right edges, which raises IndexError."""


def solve(board: list[list[str]]) -> str:
    for r in range(19):
        for c in range(19):
            colour = board[r][c]
            for dr, dc in ((0, 1), (1, 0), (1, 1), (-1, 1)) if colour != "0" else ():
                if r - dr >= 0 and c - dc >= 0 and board[r - dr][c - dc] == colour:
                    continue
                n = 1
                while r + n * dr >= 0 and board[r + n * dr][c + n * dc] == colour:
                    n += 1
                if n == 5:
                    return f"{colour}\n{r + 1} {c + 1}"
    return "0"


for _ in range(int(input())):
    print(solve([input().split() for _ in range(19)]))
