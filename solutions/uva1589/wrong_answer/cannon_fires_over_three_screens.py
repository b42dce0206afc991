"""Wrong: each piece in a cannon's way flips a flag, so a third screen arms it again."""

import sys
from collections.abc import Iterator

Square = tuple[int, int]


def targets(board: dict[Square, str], r: int, c: int) -> Iterator[Square]:
    for dr, dc in (-1, 0), (1, 0), (0, -1), (0, 1):
        ray = [(r + k * dr, c + k * dc) for k in range(1, 10)]
        if board[r, c] == "H":
            if ray[0] not in board:
                yield ray[1][0] + dc, ray[1][1] + dr
                yield ray[1][0] - dc, ray[1][1] - dr
        elif board[r, c] == "C":
            armed = False
            for square in ray:
                if armed:
                    yield square
                if square in board:
                    armed = not armed
        else:
            for square in ray:
                yield square
                if square in board:
                    break


stream = iter(sys.stdin.read().split())
while n := int(next(stream)):
    row, col = int(next(stream)), int(next(stream))
    triples = [(next(stream), int(next(stream)), int(next(stream))) for _ in range(n)]
    board = {(r, c): kind for kind, r, c in triples}
    covered = {square for r, c in board for square in targets(board, r, c)}
    steps = {(r, c) for r in range(1, 4) for c in range(4, 7) if abs(r - row) + abs(c - col) == 1}
    print("YES" if steps <= covered else "NO")
