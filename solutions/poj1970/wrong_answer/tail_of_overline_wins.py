"""Wrong: runs are measured from every stone, not just the first, so the last five of a longer run win."""

import sys


def length(board: list[str], r: int, c: int, dr: int, dc: int) -> int:
    nr, nc = r + dr, c + dc
    if 0 <= nr < 19 and nc < 19 and board[nr][nc] == board[r][c]:
        return 1 + length(board, nr, nc, dr, dc)
    return 1


lines = [line.replace(" ", "") for line in sys.stdin.read().splitlines()]
for case in range(int(lines[0])):
    board = lines[1 + 19 * case : 20 + 19 * case]
    wins = [
        (r, c)
        for r in range(19)
        for c in range(19)
        if board[r][c] != "0" and 5 in [length(board, r, c, *d) for d in ((0, 1), (1, 0), (1, 1), (-1, 1))]
    ]
    if wins:
        r, c = wins[0]
        print(board[r][c])
        print(r + 1, c + 1)
    else:
        print(0)
