"""Wrong: any five stones in a line win, even inside a longer run."""

from itertools import product


def winner(board: list[list[int]]) -> str:
    for c, r, (dr, dc) in product(range(19), range(19), [(0, 1), (1, 0), (1, 1), (-1, 1)]):
        fits = board[r][c] and 0 <= r + 4 * dr < 19 and c + 4 * dc < 19
        if fits and len({board[r + k * dr][c + k * dc] for k in range(5)}) == 1:
            return f"{board[r][c]}\n{r + 1} {c + 1}"
    return "0"


for _ in range(int(input())):
    print(winner([list(map(int, input().split())) for _ in range(19)]))
