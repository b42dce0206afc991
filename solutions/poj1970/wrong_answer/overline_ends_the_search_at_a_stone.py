"""Wrong: `break` for `continue`. After an overline from a stone, its other directions are not tried."""

from dataclasses import dataclass


@dataclass
class Board:
    rows: list[list[int]]

    def get(self, r: int, c: int) -> int:
        return self.rows[r - 1][c - 1] if 1 <= r <= 19 and 1 <= c <= 19 else 0

    def wins_from(self, r: int, c: int) -> bool:
        colour = self.get(r, c)
        for dr, dc in (0, 1), (1, 0), (1, 1), (-1, 1):
            if self.get(r - dr, c - dc) == colour:
                continue
            count = next(k for k in range(1, 20) if self.get(r + k * dr, c + k * dc) != colour)
            if count > 5:
                break
            if count == 5:
                return True
        return False


for _ in range(int(input())):
    board = Board([list(map(int, input().split())) for _ in range(19)])
    starts = [(r, c) for r in range(1, 20) for c in range(1, 20) if board.get(r, c) and board.wins_from(r, c)]
    print(board.get(*starts[0]) if starts else 0)
    if starts:
        print(*starts[0])
